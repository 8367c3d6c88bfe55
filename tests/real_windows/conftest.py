"""These tests run only under `make real-windows`, on the wheel that it installs."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

_IS_WANTED = os.environ.get("AMNESIA_REAL_WINDOWS")  # read before the environment is emptied


@pytest.fixture(autouse=True)
def _as_on_windows(home, monkeypatch):
    if not _IS_WANTED:
        pytest.skip("needs Windows: run `make real-windows`")
    assert "Zoë Smith" in str(home)
    for name in ("HOME", "HERMES_HOME", "PYTHONUTF8", "TZ"):  # nobody has these there
        monkeypatch.delenv(name)
    monkeypatch.setenv("APPDATA", str(home / "AppData/Roaming"))
    monkeypatch.setenv("LOCALAPPDATA", str(home / "AppData/Local"))
    monkeypatch.setenv("CLAUDE_CODE_GIT_BASH_PATH", r"C:\Git\Library\usr\bin\bash.exe")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent};{os.environ['PATH']}")


@pytest.fixture
def start():
    """Starts a program as a client does, with no window, and gives what it printed."""

    def run(command, given="", status=0):
        done = subprocess.run(
            command,
            input=given.encode(),
            capture_output=True,
            creationflags=subprocess.CREATE_NO_WINDOW,  # PowerShell needs a console
            check=False,
        )
        assert done.returncode == status, done
        return done.stdout.decode(errors="replace")

    return run


@pytest.fixture
def installed(start):
    """The installed `amnesia.exe`, with its reply in JSON."""
    return lambda *words, status=0: json.loads(start(["amnesia", *words, "--json"], status=status))
