"""A belief outlives a new reading that gives its quote's turn more words."""

import pytest

from amnesia.core import strip
from amnesia.core.strip import pastes, paths
from tests.builders import ClaudeSession
from tests.habits import proposal

BELIEF = "Leave name resolution to the VPN."


@pytest.mark.parametrize(
    "said", ["never edit /etc/hosts by hand", "always start with\n```\nmake vpn\n```\nand wait"]
)
def test_what_an_earlier_release_lost_returns_to_the_quote(
    home, amnesia, distil, monkeypatch, said
):
    session = ClaudeSession(home).prompt(said).reply("I will.")
    session.write()
    with monkeypatch.context() as earlier:
        earlier.setattr(strip, "VERSION", 2)
        earlier.setattr(paths, "is_standard", lambda _: False)
        earlier.setattr(pastes, "is_command", lambda *_: False)
        (damaged,) = amnesia.texts(session)
        assert distil(proposal(BELIEF, (session, damaged)))["added"] == 1
    amnesia("run")
    (restored,) = amnesia.texts(session)
    assert ("[" in damaged, "[" in restored) == (True, False)
    assert [item["quote"] for item in amnesia.beliefs()[BELIEF]["evidence"]] == [restored]
