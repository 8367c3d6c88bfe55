"""A bare `amnesia` says how things stand and names one step, and changes nothing."""

import os
import re
from datetime import UTC, datetime, timedelta

import pytest
from freezegun import freeze_time

from tests.builders import ClaudeSession
from tests.habits import proposal

RULE = "Keep money in whole cents."


def said(amnesia):
    return " ".join(amnesia().out.split())


def next_step(amnesia):
    steps = re.findall(r"Next: .*?`amnesia ([^`]+)`", said(amnesia))
    assert len(steps) <= 1
    return "".join(steps)


@pytest.fixture
def session(home):
    session = ClaudeSession(home).prompt("money is kept in cents, floats bit us")
    session.wait(minutes=1).reply("Done.").write()
    return session


def test_with_no_history_it_offers_the_demo_and_makes_no_store(amnesia):
    assert "knows nothing yet" in said(amnesia)
    assert next_step(amnesia) == "report --demo"
    assert not amnesia.folder.exists()


def test_each_step_gives_way_to_the_next_until_none_is_left(amnesia, session, distil):
    assert "waiting to be read" in said(amnesia)
    assert next_step(amnesia) == "setup"
    assert not amnesia.folder.exists()
    amnesia("setup", "--yes")
    assert next_step(amnesia) == "run"
    amnesia("run")
    assert next_step(amnesia) == "distill"
    unsure = proposal("Avoid floats.", (session, "floats bit us"), confidence=0.4)
    distil(proposal(RULE, (session, "kept in cents")), unsure)
    assert "review` asks you about 1 suggestion" in said(amnesia)
    amnesia("review", typed="n\nq\n")
    assert next_step(amnesia) == "distill --hourly"
    amnesia("distill", "--hourly", "--yes")
    assert "review` goes through 1 rule" in said(amnesia)
    amnesia("review", typed="y\n")
    assert next_step(amnesia) == ""
    for part in ("read 1 session, and knows 1 rule.", RULE, "keeping up", "to Claude Code."):
        assert part in said(amnesia)


@pytest.mark.usefixtures("session")
def test_with_no_model_to_be_had_it_does_not_advise_one(amnesia):
    amnesia("setup", "--yes")
    amnesia("run")
    assert "No model has read your sessions. There is nothing that you need to do." in said(amnesia)


@pytest.mark.usefixtures("session")
def test_it_reads_no_transcript_and_writes_nothing(amnesia, home):
    amnesia("run")
    ClaudeSession(home, "later").prompt("add a basket").write()

    def files():  # SQLite's readers share these two, which hold no data here
        found = (f for f in amnesia.folder.rglob("*") if not f.name.endswith(("-shm", "-wal")))
        return {file: file.is_file() and file.read_bytes() for file in found}

    before = files()
    assert "read 1 session," in said(amnesia)
    assert files() == before


def test_work_that_no_pass_has_read_shows_as_behind_and_an_idle_week_does_not(amnesia, session):
    amnesia("setup", "--yes")
    amnesia("run")
    later = datetime.now(UTC) + timedelta(days=3, hours=1)
    with freeze_time(later):
        assert "It is keeping up, and last caught up 3 days ago." in said(amnesia)
        os.utime(session.path, (later.timestamp(),) * 2)
        assert "It is behind" in said(amnesia)
        assert next_step(amnesia) == "run"


@pytest.mark.usefixtures("session")
def test_a_failed_pass_leads_to_the_doctor(amnesia):
    amnesia("run")
    amnesia.configure("nonsense")
    amnesia("run", status=1)
    assert "config.toml" in amnesia(status=1).err
    amnesia.configure("")
    assert next_step(amnesia) == "doctor"


def test_lately_is_a_week_and_shows_three_beliefs(amnesia):
    with freeze_time("2026-03-02"):
        amnesia.remember("Deploy on Tuesdays")
    with freeze_time("2026-03-20") as clock:
        assert "last learned something on 2 Mar 2026" in said(amnesia)
        for name in ("ant", "bee", "cat", "dog"):
            amnesia.remember(f"The {name} server " + "is very far away and " * 20)
            clock.tick(60)
        assert "learned 4 beliefs" in said(amnesia)
        assert re.findall(r"The (\w+) server", said(amnesia)) == ["dog", "cat", "bee"]
        assert len(amnesia().out.splitlines()) < 16


@pytest.mark.usefixtures("session")
def test_a_lost_store_is_not_taken_for_a_new_one(amnesia):
    amnesia("run")
    (amnesia.folder / "amnesia.db").unlink()
    assert next_step(amnesia) == "doctor --restore"
