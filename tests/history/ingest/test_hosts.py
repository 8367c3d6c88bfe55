"""Sessions that come through Claude Code's SDK: a person's in a host, or a program's."""

import pytest

from tests.builders.claude_code import ClaudeSession
from tests.history.ingest.test_own_words import unmended

RULE = "Never use default exports in this repository."
TYPED = [RULE, "Looks good, open the pull request."]


def through_the_sdk(home, follow_ups, pause=40, entrypoint="sdk-ts", name="s1"):
    session = ClaudeSession(home, name, headless=True)
    session.envelope["entrypoint"] = entrypoint
    for text in ("Implement task 12", *follow_ups):
        session.prompt(text).wait(seconds=30).reply("Done.").wait(seconds=pause)
    session.write()
    return session


def is_automated(amnesia):
    return amnesia.sessions()["claude-code:s1"]["automated"]


@pytest.mark.parametrize(
    ("follow_ups", "pause", "automated"),
    [
        (TYPED, 40, False),
        (["Where is the plan?"], 40, False),
        (["now push it"], 40, False),
        ([], 40, True),
        (TYPED, 0.2, True),
        (["Fix the failing tests."] * 5, 40, True),
        ([f"Implement task {number}" for number in range(5)], 300, True),
        ([f"{verb} this. {'It is long. ' * 60}" for verb in ("Review", "Test")], 40, True),
    ],
)
def test_a_person_is_told_from_a_program(amnesia, home, follow_ups, pause, automated):
    through_the_sdk(home, follow_ups, pause)
    assert is_automated(amnesia) is automated


def test_an_interruption_is_a_sign_of_a_person(amnesia, home):
    session = through_the_sdk(home, [RULE])
    assert is_automated(amnesia)
    session.interrupt().prompt(TYPED[1]).write()
    assert not is_automated(amnesia)


def test_a_script_around_the_command_line_stays_automated(amnesia, home):
    through_the_sdk(home, TYPED, entrypoint="sdk-cli")
    assert is_automated(amnesia)


def test_a_typed_session_is_learned_from_and_stays_the_persons(amnesia, home):
    session = through_the_sdk(home, TYPED)
    amnesia("run")
    assert any("default exports" in text for text in amnesia.beliefs())
    session.reply("And pushed.").write()
    assert not is_automated(amnesia)


def test_a_stored_session_is_recognised_without_its_transcript(amnesia, home, monkeypatch):
    session = through_the_sdk(home, TYPED)
    with unmended(monkeypatch):
        assert is_automated(amnesia)
    session.path.unlink()
    assert not is_automated(amnesia)


@pytest.mark.parametrize("command", [["ingest"], ["report", "--all"], ["doctor"]])
def test_the_rest_are_counted_with_how_to_claim_them(amnesia, home, command):
    for name in ("s1", "s2"):
        through_the_sdk(home, [], name=name)
    through_the_sdk(home, TYPED, name="s3")
    if command != ["ingest"]:
        amnesia("ingest")
    said = " ".join(amnesia(*command).out.split())
    assert "Left out as automated: 2 sessions" in said
    assert 'claim = ["sdk-ts"]' in said
