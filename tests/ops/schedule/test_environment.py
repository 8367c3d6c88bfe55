"""The job gets the shell's variables, and nobody else gets its secrets."""

import os
import time
from unittest import mock

import pytest

from amnesia.adapters import CLIENTS
from amnesia.model.keys import find_key, key_path, save_key
from amnesia.ops.schedule.health import status
from amnesia.ops.schedule.install_record import capture_variables, restore_environment
from tests.ops.schedule.machine import NAMES


@pytest.mark.parametrize("name", NAMES)
def test_secrets_stand_only_in_private_files(amnesia, monkeypatch, tmp_path, name):
    monkeypatch.setenv("GEMINI_API_KEY", "hunter2-gemini")
    monkeypatch.setenv("AMNESIA_MODEL_KEY", "hunter2-endpoint")
    monkeypatch.setenv("HTTPS_PROXY", "http://ada:hunter2@proxy.invalid")
    ran = amnesia("schedule", "install", "--yes", "--json", "--with", name)
    assert "hunter2" not in ran.out + ran.err
    assert "The Gemini key from this shell" in ran.err
    files = (path for path in tmp_path.rglob("*") if path.is_file())
    telling = [path for path in files if b"hunter2" in path.read_bytes().replace(b"\0", b"")]
    modes = {path.name: path.stat().st_mode & 0o777 for path in telling}
    assert modes == {"model.key": 0o600, "schedule.json": 0o600}
    assert amnesia.folder.stat().st_mode & 0o777 == 0o700
    assert amnesia.json("schedule", "install")["steps"] == []


def test_what_is_needed_is_restored(amnesia, machine, install, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", f".:{machine.programs}")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", "work, ~/play")
    monkeypatch.setenv("TZ", "JST-9")
    monkeypatch.setenv("GEMINI_API_KEY", "made-up")
    monkeypatch.setenv("CODEX_THREAD_ID", "of no use to the job")
    install("cron")
    with mock.patch.dict(os.environ, clear=True):
        restore_environment(amnesia.folder)
        assert dict(os.environ) == {
            "AMNESIA_HOME": str(amnesia.folder),
            "PATH": str(machine.programs),
            "HOME": str(machine.home),
            "USERPROFILE": str(machine.home),
            "CLAUDE_CONFIG_DIR": f"{tmp_path / 'work'},~/play",
            "TZ": "JST-9",
        }
        assert time.localtime(0).tm_hour == 9
        assert find_key(amnesia.folder) == "made-up"


@pytest.mark.parametrize("client", CLIENTS.values(), ids=CLIENTS)
def test_every_variable_that_moves_a_client_is_saved(client, monkeypatch):
    with mock.patch.object(os.environ, "get", wraps=os.environ.get) as get:
        client.roots()
    asked = {call.args[0] for call in get.call_args_list}
    for name in asked:
        monkeypatch.setenv(name, "/elsewhere")
    assert asked <= set(capture_variables()), "add it to amnesia/ops/schedule/variables.py"


def test_a_changed_variable_rewrites_only_the_private_file(amnesia, install, monkeypatch):
    install("systemd")
    before = status(amnesia.folder)
    monkeypatch.setenv("CODEX_HOME", "/elsewhere")
    (step,) = install("systemd")["steps"]
    assert "/elsewhere" in step["detail"]
    assert status(amnesia.folder) == before


def test_a_file_opened_to_others_is_noticed_and_closed(amnesia, install):
    install("cron")
    (amnesia.folder / "local" / "schedule.json").chmod(0o644)
    assert "open to other users" in status(amnesia.folder).problems[0]
    assert install("cron")["problems"] == []


@pytest.mark.parametrize("theirs", ["never", "before", "after"])
def test_remove_deletes_only_a_key_that_install_put_there(amnesia, install, monkeypatch, theirs):
    if theirs == "before":
        save_key(amnesia.folder, "first")
    for key in ("first", "second", ""):
        monkeypatch.setenv("GEMINI_API_KEY", key)
        install("cron")
    assert find_key(amnesia.folder) == "second"
    if theirs == "after":
        save_key(amnesia.folder, "third")
    amnesia("schedule", "remove", "--yes")
    assert key_path(amnesia.folder).exists() == (theirs != "never")


def test_a_variable_in_exclude_is_restored_and_never_passed_over(amnesia, install, monkeypatch):
    amnesia.configure("exclude = ['$WORK/nda', '//server/c$/nda']")
    assert "variable WORK, which is not set" in amnesia("ingest", status=1).err
    monkeypatch.setenv("WORK", "/srv/work")
    install("cron")
    monkeypatch.delenv("WORK")
    with mock.patch.dict(os.environ):
        restore_environment(amnesia.folder)
        assert os.environ["WORK"] == "/srv/work"
        amnesia("ingest")
