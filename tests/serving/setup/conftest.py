"""No client installed on this machine is found, and no scheduler is reached."""

import json
import os
import shutil
from pathlib import Path

import pytest

POWERSHELL = os.name == "nt" and (shutil.which("powershell") or shutil.which("pwsh"))


@pytest.fixture(autouse=True)
def _nothing_on_the_path(monkeypatch, tmp_path):
    shells = [str(Path(POWERSHELL).parent)] if POWERSHELL else []  # which runs hooks on Windows
    monkeypatch.setenv("PATH", os.pathsep.join([str(tmp_path / "bin"), *shells]))


class Home:
    def __init__(self, path):
        self.path = path

    def write(self, name, content):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        text = json.dumps(content, indent=2) if isinstance(content, dict) else content
        file.write_bytes(text.encode() if isinstance(text, str) else text)
        return file

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def json(self, name):
        return json.loads(self.read(name))

    def snapshot(self):
        return {path: path.is_file() and path.read_bytes() for path in self.path.rglob("*")}


@pytest.fixture
def files(home):
    return Home(home)


@pytest.fixture
def wire(amnesia):
    """Run setup for these clients. The reply is by client."""

    def run(*names, remove=False, status=0):
        options = [f"--client={name}" for name in names] + ["--remove"] * remove
        reply = amnesia.json("setup", "--yes", *options, status=status)
        return {client["client"]: client for client in reply["clients"]}

    return run
