"""Every test runs in a scratch home, and drives the real command line."""

import io
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import polars as pl
import pytest
from hypothesis import HealthCheck, settings

from amnesia.cli import run

pytest_plugins = ["tests.model_server", "tests.distilling", "tests.fake_clients"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")

# Polars keeps the `date` class that it first meets, which under a frozen clock is a fake.
pl.DataFrame([(date.min,)], {"day": pl.Date}, orient="row").to_dicts()

_CLIENTS = {"claude", "codex"}
_INHERITED = {"PATH", "TMPDIR", "LD_LIBRARY_PATH"}
_INHERITED |= {"SYSTEMROOT", "SYSTEMDRIVE", "COMSPEC", "PATHEXT", "TEMP", "TMP"}  # for Windows
_INHERITED |= {"PROCESSOR_ARCHITECTURE"}


@pytest.fixture(scope="session")
def search_path(tmp_path_factory):
    """PATH without Claude Code or Codex, which Amnesia would otherwise start, at someone's cost.

    A folder that holds one is replaced by links to its other programs, such as git.
    """
    folders = []
    for folder in filter(Path.is_absolute, map(Path, os.get_exec_path())):
        if not any(shutil.which(name, path=folder) for name in _CLIENTS):
            folders.append(folder)
            continue
        folders.append(links := tmp_path_factory.mktemp("programs"))
        for program in folder.iterdir():
            if program.stem.lower() not in _CLIENTS:
                with suppress(OSError):  # Windows may not allow links
                    (links / program.name).symlink_to(program)
    return os.pathsep.join(map(str, folders))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, search_path):
    """An empty home folder. No variable of the real environment points a client elsewhere."""
    for name in set(os.environ) - _INHERITED:
        if not name.startswith(("PYTEST_", "WINE")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", search_path)
    scratch = tmp_path / "home"
    scratch.mkdir()
    monkeypatch.setenv("HOME", str(scratch))
    monkeypatch.setenv("USERPROFILE", str(scratch))
    if sys.platform == "win32":  # where the builders write, though its default differs there
        monkeypatch.setenv("HERMES_HOME", str(scratch / ".hermes"))
    monkeypatch.setenv("AMNESIA_HOME", str(tmp_path / "amnesia"))
    monkeypatch.setenv("AMNESIA_BACKGROUND", "0")
    monkeypatch.setenv("TZ", "UTC")
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("PYTHONUTF8", "1")
    if hasattr(time, "tzset"):
        time.tzset()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("amnesia.model.own_plan.MANAGED_FOLDER", scratch / "managed")
    return scratch


@dataclass(frozen=True)
class Ran:
    status: int
    out: str
    err: str


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Amnesia:
    """The command line, run in this process so that a frozen clock applies."""

    def __init__(self, folder, monkeypatch):
        self.folder = folder
        self._monkeypatch = monkeypatch

    def __call__(self, *arguments, status=0, encoding="utf-8", typed=None):
        """`typed` is what the person enters at a terminal. Without it there is no terminal."""
        self._monkeypatch.setattr("sys.stdin", io.StringIO() if typed is None else Terminal(typed))
        out, err = (io.TextIOWrapper(io.BytesIO(), encoding, newline="\n") for _ in range(2))
        with redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as ended:
            run([str(argument) for argument in arguments])
        ran = Ran(ended.value.code, *(s.detach().getvalue().decode(encoding) for s in (out, err)))
        assert ran.status == status, ran
        return ran

    def json(self, *arguments, status=0):
        return json.loads(self(*arguments, "--json", status=status).out)

    def report(self, *arguments):
        return self.json("report", "--all", *arguments)

    def sessions(self, *arguments):
        """By id."""
        return {s["id"]: s for s in self.json("sessions", "--all", *arguments)["sessions"]}

    def events(self, session, *kinds):
        """The events of a builder's session, or of the one with this id."""
        shown = self.json("show", getattr(session, "session_id", session))["events"]
        return [event for event in shown if event["kind"] in kinds or not kinds]

    def texts(self, session, kind="prompt"):
        return [event["text"] for event in self.events(session, kind)]

    def beliefs(self, *filters):
        """By text."""
        return {belief["text"]: belief for belief in self.json("beliefs", *filters)["beliefs"]}

    def recall(self, question, *options):
        return [belief["text"] for belief in self.json("recall", question, *options)["beliefs"]]

    def remember(self, *arguments):
        return self.json("remember", *arguments)["id"]

    def configure(self, toml):
        self.folder.mkdir(exist_ok=True)
        (self.folder / "config.toml").write_text(toml, encoding="utf-8")

    def start_afresh(self):
        """Go on with a new, empty store."""
        self.folder = self.folder.with_name(f"{self.folder.name}+")
        self._monkeypatch.setenv("AMNESIA_HOME", str(self.folder))

    def stored_bytes(self, *, local=True):
        files = (file for file in self.folder.rglob("*") if file.is_file())
        files = (file for file in files if file.name != "config.toml")
        return b"".join(
            f.read_bytes() for f in files if local or self.folder / "local" not in f.parents
        )

    @staticmethod
    def spawn(*arguments, **options):
        """Start the command as a process of its own."""
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen([sys.executable, "-m", "amnesia", *arguments], **pipes | options)


@pytest.fixture
def amnesia(tmp_path, monkeypatch):
    return Amnesia(tmp_path / "amnesia", monkeypatch)
