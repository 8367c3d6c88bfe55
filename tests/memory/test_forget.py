import sqlite3
from contextlib import closing

import pytest

from amnesia.store import database
from tests.builders import ClaudeSession
from tests.habits import say, work

RULE = "We always use zanzibar here."


def has_trace(amnesia):
    return b"zanzib" in amnesia.stored_bytes().lower()


@pytest.fixture(autouse=True)
def _other_history(home):
    work(home, "other", cwd="/home/pat/blog")


def test_nothing_goes_without_a_yes(amnesia):
    saved = amnesia.remember("Deploy to zanzibar")
    assert "add --yes" in amnesia("forget", saved, status=1).err
    assert "Deploy to zanzibar" in amnesia("forget", saved, typed="n\n", status=1).err
    assert has_trace(amnesia)
    amnesia("forget", saved, typed="y\n")
    assert not has_trace(amnesia)


def test_a_belief_goes_with_its_earlier_wordings_and_from_its_correction(amnesia):
    saved = amnesia.remember("Deploy to zanzibar", "--topic", "zanzibar", "--tag", "zanzibar")
    amnesia.remember("Deploy near zanzibar", "--topic", "zanzibar")
    amnesia("correct", saved, "Deploy to Oslo")
    amnesia("forget", saved, "--yes")
    assert amnesia.recall("deploy") == ["Deploy to Oslo"]
    amnesia("forget", amnesia.beliefs()["Deploy to Oslo"]["id"], "--yes")
    assert not has_trace(amnesia)


def test_a_learned_belief_takes_its_quote_along_and_is_not_learned_again(home, amnesia):
    session = say(home, "a", f"Fix the cart. {RULE}")
    amnesia("run")
    (belief,) = amnesia.beliefs("--origin", "inferred").values()
    amnesia("forget", belief["id"], "--yes")
    session.path.write_bytes(b"\n" + session.content())
    amnesia("run")
    assert amnesia.texts(session)[0].startswith("Fix the cart. [forgotten]")
    assert not has_trace(amnesia)
    say(home, "b", RULE, day=3)
    amnesia("run")
    assert amnesia.beliefs("--origin", "inferred") == {}


def test_a_session_stays_forgotten_when_it_grows_is_read_again_or_is_forked(home, amnesia):
    session = say(home, "a", RULE).add({"type": "ai-title", "aiTitle": "About zanzibar"})
    session.write()
    amnesia("run")
    gone = amnesia.json("forget", "claude-code:a", "--yes")
    assert (gone["sessions"], gone["beliefs"]) == (1, 1)
    assert not has_trace(amnesia)
    session.prompt("more on zanzibar").write()
    amnesia("run")
    fork = session.fork("fork").prompt("a new question")
    fork.write()
    amnesia("run")
    assert amnesia.texts(fork) == ["a new question"]
    assert "claude-code:a" not in amnesia.sessions()
    assert not has_trace(amnesia)


def test_a_belief_with_other_evidence_stays(home, amnesia):
    for day, name in enumerate("ab", 2):
        say(home, name, "We always use pnpm here.", day=day)
    amnesia("run")
    amnesia("forget", "claude-code:a", "--yes")
    (belief,) = amnesia.beliefs("--origin", "inferred").values()
    assert [item["session"] for item in belief["evidence"]] == ["claude-code:b"]


def test_a_project_goes_whole_but_later_work_there_is_read(home, amnesia):
    folder = "/home/pat/zanzibar"
    for name in "abc":
        ClaudeSession(home, name, cwd=folder).prompt(RULE).shell("pytest").write()
    amnesia("run")
    amnesia.remember("A secret plan", "--project", "zanzibar")
    amnesia("forget", "zanzibar", "--yes")
    say(home, "found-later", "an old session", cwd=folder)
    amnesia("run")
    assert list(amnesia.sessions()) == ["claude-code:other"]
    assert amnesia.beliefs() == {}
    assert not has_trace(amnesia)
    ClaudeSession(home, "new", cwd=folder, start="2090-01-01T00:00Z").prompt("again").write()
    assert "claude-code:new" in amnesia.sessions()


def test_traces_that_a_reader_holds_go_with_the_next_ingest(amnesia, monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.05)
    saved = amnesia.remember("Deploy to zanzibar")
    with closing(sqlite3.connect(amnesia.folder / "amnesia.db", isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM beliefs").fetchall()
        assert "traces remain" in amnesia("forget", saved, "--yes", status=1).err
        reader.execute("COMMIT")
        amnesia("ingest")
        assert not has_trace(amnesia)


def test_search_still_works_afterwards(amnesia):
    amnesia("forget", amnesia.remember("Deploy to zanzibar"), "--yes")
    assert len(amnesia.json("search", "steps")["hits"]) == 10


def test_a_part_of_a_projects_name_is_not_enough(amnesia):
    assert "no belief, session or project" in amnesia("forget", "blo", "--yes", status=2).err
