import os

import pytest

from tests.ops.schedule.machine import Machine


@pytest.fixture(autouse=True)
def machine(tmp_path, home, monkeypatch):
    if os.name != "posix":
        pytest.skip("the stand-in schedulers are shell scripts")
    made = Machine(tmp_path / "machine", home)
    monkeypatch.setenv("PATH", str(made.programs))
    monkeypatch.setattr("psutil.process_iter", lambda _fields: made.processes)
    return made


@pytest.fixture
def install(amnesia):
    def with_scheduler(name):
        return amnesia.json("schedule", "install", "--yes", "--with", name)

    return with_scheduler
