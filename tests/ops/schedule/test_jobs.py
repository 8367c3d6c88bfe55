"""What is handed to each scheduler is well formed, and starts a real pass."""

import os
import plistlib
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.habits import work
from tests.ops.schedule.machine import NAMES, TASK

ANALYZE = shutil.which("systemd-analyze")
AWKWARD = """Zoë's "100%h" $HOME & <日本> #1"""


@pytest.fixture(params=["plain", "Zoë 100%h", AWKWARD])
def paths(request, amnesia, monkeypatch, tmp_path):
    """Both the Amnesia home and Python lie in a folder of this name."""
    folder = tmp_path / request.param
    folder.mkdir()
    (folder / "venv").symlink_to(sys.prefix)
    python = folder / "venv" / Path(sys.executable).relative_to(sys.prefix)
    amnesia.folder = folder / "store"
    monkeypatch.setattr(sys, "executable", str(python))
    monkeypatch.setenv("AMNESIA_HOME", str(amnesia.folder))
    return request.param


@pytest.mark.parametrize("name", NAMES)
def test_the_job_runs_in_an_empty_environment(amnesia, machine, install, monkeypatch, paths, name):
    if name == "schtasks" and '"' in paths:
        pytest.skip("no Windows path holds a double quote")
    elsewhere = machine.state / "elsewhere"
    work(elsewhere)
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(elsewhere / ".claude"))
    install(name)
    # Every scheduler sets HOME. Without it, a failure to restore would read the real home folder.
    empty = {"HOME": str(machine.home)}
    done = subprocess.run(machine.command(name), env=empty, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr
    assert len(amnesia.sessions("--no-ingest")) == 1


@pytest.mark.skipif(not ANALYZE, reason="systemd-analyze is not installed")
@pytest.mark.usefixtures("paths")
def test_systemd_accepts_the_units(machine, install):
    install("systemd")
    done = subprocess.run(
        [ANALYZE, "--user", "--man=no", "verify", machine.unit("service"), machine.unit("timer")],
        env={**os.environ, "XDG_RUNTIME_DIR": str(machine.state)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    assert machine.unit("timer").stem not in done.stderr  # a bad line is only a warning


@pytest.mark.parametrize("name", ["systemd", "cron"])
def test_backslashes_arrive_whole(machine, install, monkeypatch, tmp_path, name):
    home = str(tmp_path / r"a\%b\\c\n")
    machine.program("python", 'printf %s "$6" > home')
    monkeypatch.setattr(sys, "executable", str(machine.programs / "python"))
    monkeypatch.setenv("AMNESIA_HOME", home)
    install(name)
    subprocess.run(machine.command(name), check=True)
    assert (machine.state / "home").read_text() == home


@pytest.mark.parametrize(("name", "folder"), [("cron", "two\nlines"), ("schtasks", "5% %Path%")])
def test_a_path_that_cannot_be_written_is_refused(amnesia, monkeypatch, tmp_path, name, folder):
    monkeypatch.setenv("AMNESIA_HOME", str(tmp_path / folder))
    assert "Rename" in amnesia("schedule", "install", "--yes", "--with", name, status=1).err


def test_a_pass_missed_in_sleep_is_made_up_for_except_by_cron(amnesia, machine, install):
    install("systemd")
    assert "Persistent=true" in machine.unit("timer").read_text()
    install("launchd")
    assert list(machine.agent()["StartCalendarInterval"]) == ["Minute"]
    install("schtasks")
    settings = machine.task().find("Settings", TASK)
    assert settings.findtext("StartWhenAvailable", namespaces=TASK) == "true"
    assert settings.findtext("DisallowStartIfOnBatteries", namespaces=TASK) == "false"
    assert "does not make up" in amnesia("schedule", "install", "--with", "cron", "--dry-run").out


def test_launchd_keeps_a_log_and_an_agent_without_one_is_to_be_installed_again(
    amnesia, install, home
):
    install("launchd")
    (file,) = (home / "Library/LaunchAgents").iterdir()
    agent = plistlib.loads(file.read_bytes())
    log = Path(agent.pop("StandardErrorPath"))
    assert (log.parent, log.parent.is_dir()) == (amnesia.folder / "local", True)
    file.write_bytes(plistlib.dumps(agent, sort_keys=False))
    assert "amnesia schedule install" in amnesia("schedule", "status").out


def test_a_scheduled_pass_that_hangs_is_ended_and_says_where(amnesia):
    hanging = """
import threading
from amnesia.cli import run
from amnesia.ops import hourly
from amnesia.ops.schedule import job
job.MAX_HOURS = 1e-4
hourly.run_pass = lambda *_: threading.Event().wait()
run(["run", "--scheduled"])
"""
    ran = subprocess.run([sys.executable, "-c", hanging], capture_output=True, check=False)
    assert (ran.returncode, ran.stderr[:7]) == (1, b"Timeout")
    assert "ingest" in amnesia.json("run")


def test_windows_gets_the_python_without_a_console(machine, install, monkeypatch):
    for program in ("python.exe", "pythonw.exe"):
        machine.program(program, "")
    monkeypatch.setattr(sys, "executable", str(machine.programs / "python.exe"))
    install("schtasks")
    assert machine.command("schtasks")[0].endswith("pythonw.exe")
