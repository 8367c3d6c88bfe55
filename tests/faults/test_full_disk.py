"""No file may grow past a limit, which is raised until the command succeeds."""

import gzip
import json
import os
import resource
import shutil
import subprocess

import pytest
from freezegun import freeze_time

from amnesia.core.errors import AmnesiaError
from amnesia.core.settings import Settings
from amnesia.store import open_store, read_only
from amnesia.store.backup import copies
from tests.conftest import Ran
from tests.habits import say, work
from tests.store.test_released_stores import STORES


def limited(limit, amnesia, *arguments, given=None):
    process = amnesia.spawn(
        *arguments,
        stdin=subprocess.PIPE,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1", "AMNESIA_HOOK_SECONDS": "60"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    out, err = process.communicate(given)
    assert "Traceback" not in err
    return Ran(process.returncode, out, err)


def within(limit, amnesia, *arguments):
    ran = limited(limit, amnesia, *arguments)
    assert ran.status == 0 or "disk" in ran.err, ran
    return ran.status == 0


@pytest.mark.usefixtures("lived_in")
def test_an_ingest_goes_on_once_there_is_room(home, amnesia):
    work(home, minutes=2000)
    limits = (0, 40_000, 120_000, 10_000_000)
    assert [within(limit, amnesia, "ingest") for limit in limits] == [False, False, False, True]
    assert amnesia.report("--no-ingest")["prompts"] == 402
    assert amnesia.json("doctor")["faults"] == []


@pytest.mark.usefixtures("lived_in")
def test_a_belief_is_saved_exactly_when_the_command_says_so(amnesia):
    saved = {
        f"Rule {limit}": within(limit, amnesia, "remember", f"Rule {limit}", "--global")
        for limit in (0, 34_000, 100_000, 1_000_000)
    }
    assert set(saved.values()) == {False, True}
    assert set(amnesia.beliefs()) == {"Use tabs", *filter(saved.get, saved)}


def test_a_forget_without_room_for_a_backup_keeps_the_old_one_and_ends_later(amnesia, lived_in):
    before = copies.listed(amnesia.folder)
    assert not within(before[0].bytes - 4096, amnesia, "forget", "claude-code:a", "--yes")
    assert copies.listed(amnesia.folder) == before
    lived_in.write_bytes(b"and then it was damaged")
    amnesia("doctor", "--restore")
    assert amnesia.sessions() == {}
    assert b"zebra" not in amnesia.stored_bytes()


def test_a_backup_that_does_not_fit_fails_no_command_and_leaves_nothing(amnesia):
    with freeze_time("2020-03-02"):
        amnesia("run")
    before = copies.listed(amnesia.folder)
    assert within(before[0].bytes - 4096, amnesia, "remember", "Use tabs", "--global")
    assert copies.listed(amnesia.folder) == before
    assert not (copies.folder(amnesia.folder) / "draft").exists()


@pytest.mark.parametrize(
    "command", ["sessions --all", "show claude-code:a", "search zebra", "beliefs", "recall tabs"]
)
@pytest.mark.usefixtures("lived_in")
def test_reading_needs_no_room(amnesia, command):
    arguments = (*command.split(), "--json")
    assert limited(0, amnesia, *arguments).out == amnesia(*arguments).out


@pytest.mark.usefixtures("lived_in")
def test_an_export_and_a_brief_need_no_room_for_the_store(amnesia, tmp_path):
    amnesia("export", "with room.jsonl")
    assert within(30_000, amnesia, "export", "without.jsonl")  # SQLite's shared file takes 32 kB
    assert (tmp_path / "without.jsonl").read_text() == (tmp_path / "with room.jsonl").read_text()
    (amnesia.folder / "local" / "prefilter").unlink()
    start = json.dumps({"session_id": "new", "cwd": str(tmp_path)})
    assert "Use tabs" in limited(0, amnesia, "hook", "codex", "session-start", given=start).out


@pytest.mark.parametrize("limit", [0, 40_000])
@pytest.mark.usefixtures("lived_in")
def test_a_read_says_that_it_could_not_take_in_new_lines(home, amnesia, limit):
    work(home, minutes=2000)
    ran = limited(limit, amnesia, "sessions", "--all", "--json")
    assert [session["id"] for session in json.loads(ran.out)["sessions"]] == ["claude-code:a"]
    assert "newest lines may be missing" in ran.err


def test_a_read_finds_what_a_crash_left_in_the_log(amnesia, lived_in, tmp_path):
    with open_store(amnesia.folder, Settings()):  # which keeps the log from being emptied
        assert within(1 << 30, amnesia, "remember", "Squash before merging", "--global")
        shutil.copytree(amnesia.folder, tmp_path / "amnesia+")
    amnesia.start_afresh()
    (amnesia.folder / f"{lived_in.name}-shm").unlink()
    assert "Squash before merging" in limited(0, amnesia, "beliefs").out


def test_a_read_without_locks_notices_a_writer(amnesia, lived_in):
    with (
        pytest.raises(AmnesiaError, match="changed while"),
        read_only.connect(lived_in),
    ):
        amnesia.remember("Squash before merging", "--global")


@pytest.mark.parametrize("limit", [0, 40_000])
def test_a_store_that_cannot_be_upgraded_is_read_and_left_as_it_is(amnesia, limit):
    amnesia.folder.mkdir()
    released = gzip.decompress((STORES[0] / "amnesia.db.gz").read_bytes())
    (amnesia.folder / "amnesia.db").write_bytes(released)
    listed = json.loads(limited(limit, amnesia, "beliefs", "--json").out)["beliefs"]
    assert not within(limit, amnesia, "remember", "Squash before merging", "--global")
    (fault,) = json.loads(limited(limit, amnesia, "doctor", "--json").out)["faults"]
    assert "can be read, but not written to" in fault
    assert (amnesia.folder / "amnesia.db").read_bytes() == released
    assert {belief["text"] for belief in listed} == set(amnesia.beliefs()) != set()


@pytest.mark.usefixtures("lived_in")
def test_a_forget_says_how_far_it_came_and_running_it_again_finishes(home, amnesia):
    forget = ("forget", "claude-code:a", "--yes")
    nearly = copies.listed(amnesia.folder)[0].bytes - 4096
    assert not within(0, amnesia, *forget)
    assert list(amnesia.sessions()) == ["claude-code:a"]
    for _ in range(2):
        ran = limited(nearly, amnesia, *forget)
        assert (ran.status, "still in the store's files or backups" in ran.err) == (1, True)
    assert b"zebra" in amnesia.stored_bytes()
    assert "still in the store's files" in amnesia.json("doctor", status=1)["faults"][0]
    say(home, "claude-code:ab", "a newer session, whose id holds the other's")
    assert "Forgotten" in amnesia(*forget).out
    assert b"zebra" not in amnesia.stored_bytes()
    assert amnesia.json("doctor")["faults"] == []
    assert len(amnesia.sessions()) == 1


@pytest.mark.usefixtures("lived_in")
def test_a_forget_that_another_command_finished_is_not_called_unknown(amnesia):
    forget = ("forget", "claude-code:a", "--yes")
    assert not within(copies.listed(amnesia.folder)[0].bytes - 4096, amnesia, *forget)
    amnesia("ingest")
    assert "Forgotten" in amnesia(*forget).out
    assert "is no belief" in amnesia(*forget, status=2).err


def test_a_read_only_file_is_read_and_doctor_says_so(amnesia, lived_in):
    lived_in.chmod(0o400)
    if os.access(lived_in, os.W_OK):
        pytest.skip("root may write to any file")
    assert list(amnesia.sessions()) == ["claude-code:a"]
    assert "read-only" in amnesia("remember", "Use spaces", "--global", status=1).err
    assert "read-only" in amnesia.json("doctor", status=1)["faults"][0]
