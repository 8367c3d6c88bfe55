import os
import shutil
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from tests.habits import say

collect_ignore_glob = [] if hasattr(os, "fork") else ["test_killed.py", "test_full_disk.py"]


@pytest.fixture
def killed(amnesia, home, tmp_path):
    """Yields after each death of a command. Both homes are then put back, and it dies one later."""

    def deaths(*arguments, statements="COMMIT|VACUUM"):
        saved = {folder: tmp_path / f"{folder.name} before" for folder in (home, amnesia.folder)}
        for folder, copy in saved.items():
            folder.mkdir(exist_ok=True)
            shutil.copytree(folder, copy)
        command = [sys.executable, Path(__file__).with_name("mortal.py"), statements, *arguments]
        with subprocess.Popen(command, stdin=-1, stdout=-1, text=True) as mortal:
            for point in count():
                print(point, file=mortal.stdin, flush=True)
                if (status := int(mortal.stdout.readline())) != -signal.SIGKILL:
                    break
                yield point
                for folder, copy in saved.items():
                    shutil.rmtree(folder)
                    shutil.copytree(copy, folder)
        assert (status, point > 3) == (0, True)

    return deaths


@pytest.fixture
def lived_in(home, amnesia):
    """A backed-up store with a session and a belief of the person's. Gives its file."""
    say(home, "a", "the zebra stripes are too wide")
    amnesia("run")
    amnesia.remember("Use tabs", "--global")
    return amnesia.folder / "amnesia.db"
