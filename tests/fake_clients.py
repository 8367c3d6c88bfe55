"""Scripts that stand in for `claude` and `codex` on PATH."""

import json
import os
import shlex
import sys
import time
from pathlib import Path

import pytest


class Fakes:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        (folder / "runs.jsonl").touch()
        self.will()

    def install(self, *names):
        for name in names:
            fake = Path(__file__).parent / "model" / "fake_client.py"
            command = shlex.join((sys.executable, "-I", str(fake), name, str(self.folder)))
            (self.folder / name).write_text(f'#!/bin/sh\nexec {command} "$@"\n')
            (self.folder / name).chmod(0o700)

    def will(self, *steps):
        (self.folder / "script.json").write_text(json.dumps(steps))

    @property
    def runs(self):
        return list(map(json.loads, (self.folder / "runs.jsonl").read_text().splitlines()))


@pytest.fixture
def fakes(home, monkeypatch):
    monkeypatch.setenv("PATH", str(home / "bin"), prepend=os.pathsep)
    return Fakes(home / "bin")


@pytest.fixture(params=["claude", "codex"])
def client(request, fakes):
    fakes.install(request.param)
    return fakes


@pytest.fixture
def claude(fakes):
    fakes.install("claude")
    return fakes


def found(*proposals):
    return {"answer": {"beliefs": proposals}}


def wait_for(condition):
    """Give up before a hung fake ends by itself."""
    for _ in range(450):
        if condition():
            return True
        time.sleep(0.1)
    return False
