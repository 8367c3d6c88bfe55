import os
import sys

import pytest

from amnesia.adapters import append_only
from amnesia.core import strip
from tests.builders import BUILDERS, ClaudeSession
from tests.habits import work

_opened = []
sys.addaudithook(lambda event, details: _opened.append(details[0]) if event == "open" else None)


@pytest.mark.parametrize("client", BUILDERS)
def test_an_unchanged_file_is_not_opened(home, amnesia, client):
    session = work(home, client=client)
    assert amnesia.json("ingest")["new_events"] > 0
    assert str(session.path) in map(str, _opened)
    _opened.clear()
    again = amnesia.json("ingest")
    assert (again["new_events"], again["files_read"]) == (0, 0)
    assert not [path for path in _opened if str(home) in str(path)]


def test_a_grown_file_is_read_from_where_it_stopped(home, amnesia):
    session = work(home)
    amnesia("ingest")
    before = len(session.content())
    session.prompt("one more").write()
    assert f"({len(session.content()) - before} bytes): 1 new event." in amnesia("ingest").out


@pytest.mark.parametrize("longer", ["", " and more"])
def test_a_rewritten_file_is_noticed_even_with_its_old_time(home, amnesia, longer):
    session = ClaudeSession(home).prompt("paint it red").wait(minutes=1).prompt("thanks")
    before = session.write().stat()
    amnesia("ingest")
    session.path.write_bytes(session.content().replace(b"red", f"tan{longer}".encode()))
    os.utime(session.path, ns=(before.st_atime_ns, before.st_mtime_ns + (os.name == "nt") * 100))
    assert amnesia.texts(session) == [f"paint it tan{longer}", "thanks"]
    assert amnesia.json("search", "red")["hits"] == []


@pytest.mark.parametrize("remaining", [None, 0, 2])
def test_a_vanished_emptied_or_shrunken_file_removes_nothing(home, amnesia, remaining):
    session = work(home)
    before = amnesia.report()
    del session.records[remaining:]
    session.path.unlink() if remaining is None else session.write()
    assert amnesia.report() == before


def test_a_long_file_read_in_several_goes_gives_the_same(home, amnesia, monkeypatch):
    work(home)
    whole = amnesia.report()
    amnesia.start_afresh()
    monkeypatch.setattr(append_only, "BYTES_PER_READ", 900)
    assert amnesia.report() == whole
    assert amnesia.json("ingest")["files_read"] == 0


def test_a_root_that_holds_a_copy_adds_nothing(home, amnesia, tmp_path):
    work(home)
    work(tmp_path / "backup")
    work(tmp_path / "backup", "only-there", minutes=0)
    amnesia.configure(f"[roots]\nclaude-code = ['{tmp_path / 'backup' / '.claude'}']")
    assert amnesia.report()["prompts"] == 14


@pytest.mark.parametrize("order", [1, -1])
def test_the_owner_of_a_copy_does_not_depend_on_the_order_of_reading(home, amnesia, order):
    parent = ClaudeSession(home, "z").prompt("first").wait(hours=1)
    mark = {"sessionId": "z", "messageUuid": "x"}
    child = parent.fork("a", forkedFrom=mark).prompt("second")
    for session in (parent, child)[::order]:
        session.write()
        amnesia("ingest")
    assert (amnesia.texts(parent), amnesia.texts(child)) == (["first"], ["second"])


def test_no_ingest_leaves_new_lines_unread(home, amnesia):
    work(home)
    assert amnesia.report("--no-ingest")["prompts"] == 0


def test_an_unreadable_file_does_not_stop_the_others(home, amnesia):
    session = work(home)
    loop = session.path.with_name("loop.jsonl")
    loop.symlink_to(loop)
    if not loop.is_symlink():
        pytest.skip("Wine makes no links")
    done = amnesia.json("ingest")
    assert [problem["file"] for problem in done["problems"]] == [str(loop)]
    assert amnesia.report()["prompts"] == 13


@pytest.mark.parametrize("entry", ["~/clients", "$HOME/clients/", "~/clients/*", "acme", "clients"])
def test_an_excluded_folder_is_not_stored_until_the_setting_goes(home, amnesia, entry):
    work(home, "a", cwd=home / "Clients" / "acme")
    work(home, "b", cwd=home / "clients-of-mine")
    amnesia.configure(f'exclude = ["{entry}"]')
    assert list(amnesia.sessions()) == ["claude-code:b"]
    assert b"acme" not in amnesia.stored_bytes()
    amnesia.configure("")
    assert len(amnesia.sessions()) == 2


def test_stored_text_is_stripped_again_when_the_rules_tighten(home, amnesia):
    session = ClaudeSession(home).prompt("the layer lives in internal/walrus/db")
    session.write()
    assert amnesia.texts(session) == ["the layer lives in internal/walrus/db"]
    session.path.unlink()
    amnesia.configure("keep_relative_paths = false")
    assert amnesia.texts(session) == ["the layer lives in [path]"]
    assert b"walru" not in amnesia.stored_bytes()


TOLD = ["the password for staging is Heron#2207", "From now on, always type Heron#2207 by hand."]
MENDED = [text.replace("Heron#2207", "[secret]") for text in TOLD]


def test_a_password_goes_wherever_its_session_repeats_it(home, amnesia):
    session = ClaudeSession(home).prompt(TOLD[0]).reply("Heron#2207 works.").prompt(TOLD[1])
    session.write()
    assert amnesia.texts(session) == MENDED
    assert b"Heron" not in amnesia.stored_bytes()


def test_passwords_that_an_earlier_release_stored_go_with_the_next_pass(home, amnesia, monkeypatch):
    session = ClaudeSession(home).prompt(TOLD[0]).reply("Heron#2207 works.").prompt(TOLD[1])
    session.write()
    with monkeypatch.context() as earlier:
        earlier.setattr(strip, "VERSION", 1)
        earlier.setattr("amnesia.core.strip.stripper.strip_secrets", str)
        amnesia("run")
        saved = amnesia.remember("Staging resets nightly. Its password is Heron#2207")
        amnesia("run")
        assert sum("Heron" in text for text in amnesia.beliefs()) == 2
    session.path.unlink()
    amnesia("run")
    assert amnesia.texts(session) == MENDED
    assert b"heron" not in amnesia.stored_bytes().lower()
    assert amnesia.remember("Staging resets nightly. Its password is Heron#2207") == saved


def test_absolute_paths_lie_only_under_local(home, amnesia):
    session = ClaudeSession(home).prompt("see /home/pat/shop/src/cart.py").edit("/home/pat/x/y.py")
    session.shell("cat /home/pat/notes.txt", ok=False, output="walrus").write()
    amnesia("ingest")
    assert b"pat" not in amnesia.stored_bytes(local=False).replace(b"path", b"")
    assert b"walrus" not in amnesia.stored_bytes()
