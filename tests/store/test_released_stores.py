"""What a released Amnesia stored opens whole, and answers as it did then."""

import gzip
import json
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from freezegun import freeze_time

STORES = sorted((Path(__file__).parents[2] / "fixtures" / "stores").iterdir())
WITH_READINGS = STORES[0].with_name("format-21")
# Format 11 aged its guesses by six days of the calendar. Only one of those was a day of work.
AGED_BY_WORK = {0.477: 0.496, 0.429: 0.447, 0.191: 0.198}


def unpack(released, amnesia):
    amnesia.folder.mkdir()
    store = amnesia.folder / "amnesia.db"
    store.write_bytes(gzip.decompress((released / "amnesia.db.gz").read_bytes()))
    return store


def corrected(answer):
    if answer.get("sessions_since") == 0:  # format 18 gave 0 for what was not known
        return answer | {"said_since": None}
    was = answer.get("confidence")
    return answer | {"confidence": AGED_BY_WORK[was]} if was in AGED_BY_WORK else answer


def as_far_as(answer, expected):
    """An answer without the keys that later releases have added."""
    if isinstance(expected, dict) and isinstance(answer, dict):
        return {key: as_far_as(answer[key], expected[key]) for key in expected if key in answer}
    if isinstance(expected, list) and isinstance(answer, list) and len(answer) == len(expected):
        return list(map(as_far_as, answer, expected))
    return answer


@freeze_time("2026-03-10 12:00")
@pytest.mark.parametrize("released", STORES, ids=lambda folder: folder.name)
def test_it_opens_whole(amnesia, released):
    unpack(released, amnesia)
    answers = json.loads((released / "answers.json").read_text("utf-8"), object_hook=corrected)
    assert len(answers) > 10
    for command, expected in answers:
        assert as_far_as(amnesia.json(*command), expected) == expected, command
    assert amnesia.json("doctor")["faults"] == []
    assert amnesia.json("undo")["beliefs"] != []


@pytest.mark.parametrize("released", STORES, ids=lambda folder: folder.name)
def test_a_hook_that_meets_it_has_it_migrated(amnesia, released, monkeypatch, home):
    unpack(released, amnesia)
    monkeypatch.setenv("AMNESIA_HOOK_SECONDS", "30")
    call = {"tool_name": "Bash", "tool_input": {"command": "git status"}}
    payload = json.dumps(
        {"session_id": "new", "cwd": str(home), "prompt": "Never use tabs here"} | call
    )
    heard = [
        amnesia.spawn("hook", "claude-code", event, stdin=subprocess.PIPE).communicate(payload)[0]
        for event in ("session-start", "prompt", "tool", "stop")
    ]
    assert amnesia.json("doctor")["hook_failures"] == []
    everywhere = [b for b in amnesia.beliefs("--origin", "stated").values() if not b["project"]]
    assert everywhere[0]["text"] in heard[0]


@pytest.mark.parametrize("released", STORES, ids=lambda folder: folder.name)
def test_a_bare_amnesia_leaves_it_as_it_is_and_names_a_step_that_works(amnesia, released):
    store = unpack(released, amnesia)
    before = store.read_bytes()
    assert "Next: `amnesia " in amnesia().out
    assert store.read_bytes() == before
    amnesia("run")
    assert "Amnesia has read" in amnesia().out


@freeze_time("2026-03-10 12:00")
def test_what_a_model_found_outlasts_a_pass_and_is_not_paid_for_again(amnesia):
    unpack(WITH_READINGS, amnesia)
    amnesia("run")
    assert amnesia.json("distill", "--dry-run")["planned"] == []
    assert "Postgres" in amnesia.recall("background jobs", "--project", "shop")[0]
    assert amnesia.sessions()["claude-code:invoices"]["title"] == "Rounding of zanzibar invoices"
    (episode,) = amnesia.json("stuck", "--all")["stuck"]
    assert episode["problem"] == "Zanzibar totals are a cent off"
    assert amnesia.texts("claude-code:given-plan", "reply")[0].startswith("# Retry failed receipts")


def test_editor_sessions_that_were_stored_as_automated_become_the_persons(amnesia):
    store = unpack(STORES[0], amnesia)
    with closing(sqlite3.connect(store)) as connection, connection:
        connection.execute("UPDATE sessions SET launcher = 'claude-vscode'")
    assert {session["automated"] for session in amnesia.sessions().values()} == {False}
