"""Debian's cron starting the job. This runs only under `make real-cron`, in its namespaces."""

import os
import subprocess
import time
from itertools import count
from pathlib import Path

import pytest

from amnesia.ops import hourly
from amnesia.ops.schedule.job import Job, this_python
from tests.fake_clients import wait_for
from tests.habits import say

_SCRATCH = os.environ.get("AMNESIA_REAL_CRON")  # read before the environment is emptied
pytestmark = pytest.mark.skipif(not _SCRATCH, reason="needs a real cron: run `make real-cron`")

THEIRS = "SHELL=/bin/false\n@yearly date +\\%F\n"
INSTALL = "schedule", "install", "--yes", "--with", "cron"


def crontab(*arguments, text=None):
    command = ["crontab", *arguments]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def folder_due_soon(parent):
    """An awkwardly named folder whose job falls on a coming minute, so its line needs no edit."""
    minute = time.localtime(time.time() + 75).tm_min or 1
    folders = (parent / f"Zoë's 100% \\ {n}" for n in count())
    return next(folder for folder in folders if Job(folder, this_python()).minute == minute)


def has_finished_a_pass(folder):
    return (last := hourly.last_pass(folder)) and last.ended_at


def test_cron_starts_the_very_line_that_was_installed(amnesia, tmp_path, monkeypatch):
    import pwd

    home = Path(pwd.getpwuid(os.getuid()).pw_dir)
    assert home == Path(_SCRATCH, "home"), "The machine's own crontab is in reach."
    monkeypatch.setenv("HOME", str(home))
    # Cron passes on no variable, so the job finds this only through what the install saved.
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "elsewhere/.claude"))
    say(tmp_path / "elsewhere", "a", "From now on, always keep money in whole cents.")
    crontab("-", text=THEIRS)
    monkeypatch.setenv("AMNESIA_HOME", str(folder := folder_due_soon(tmp_path)))

    without_daemon = amnesia(*INSTALL, status=1)
    assert "no cron daemon is running" in without_daemon.err
    assert "Installed" not in without_daemon.out

    with subprocess.Popen(["cron", "-f"]) as daemon:
        try:
            assert amnesia(*INSTALL).out == "Already installed with cron.\n"
            assert any(wait_for(lambda: has_finished_a_pass(folder)) for _ in range(5))
        finally:
            daemon.kill()

    monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    assert hourly.last_pass(folder).errors == {}
    assert any("whole cents" in belief for belief in amnesia.beliefs())
    amnesia("schedule", "remove", "--yes")
    assert crontab("-l") == THEIRS
