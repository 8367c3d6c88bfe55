"""Timing whole commands, Amnesia's and its peers'. Linux and macOS only; the peers need Linux."""

import os
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

_BYTES_PER_RSS_UNIT = 1 if sys.platform == "darwin" else 1024
_PEER_SECONDS = 300
_PEER_SETTINGS = {
    "AGENTSVIEW_NO_DAEMON": "1",
    "AGENTSVIEW_TELEMETRY_ENABLED": "0",
    "AGENTSVIEW_DISABLE_UPDATE_CHECK": "1",
}


class Cost(NamedTuple):
    seconds: float
    """Infinite for a command that was stopped."""
    megabytes: float
    """The peak of the largest process. A child inherits ours, so this module imports little."""


class Command(NamedTuple):
    arguments: tuple[str, ...]
    environment: dict[str, str]
    stdin: bytes = b""
    most_seconds: float = 3600

    def cost(self) -> Cost:
        start = time.perf_counter()
        process = subprocess.Popen(
            self.arguments,
            env=self.environment,
            cwd=self.environment["HOME"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
        )
        limit = threading.Timer(self.most_seconds, process.kill)
        limit.daemon = True
        limit.start()
        assert process.stdin  # noqa: S101
        with process.stdin:
            process.stdin.write(self.stdin)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        limit.cancel()
        if seconds >= self.most_seconds:
            seconds = float("inf")
        elif process.returncode:
            sys.exit(f"{' '.join(self.arguments)} failed")
        return Cost(seconds, usage.ru_maxrss * _BYTES_PER_RSS_UNIT / 1e6)


class Bench(NamedTuple):
    """A history, which is only read, and a scratch folder for all that is written."""

    home: Path
    scratch: Path

    @property
    def store(self) -> Path:
        return self.scratch / "amnesia"

    def python(self, *arguments: str, stdin: bytes = b"") -> Command:
        environment = {"HOME": str(self.home), "AMNESIA_HOME": str(self.store), "PATH": os.defpath}
        environment["AMNESIA_BACKGROUND"] = "0"
        return Command((sys.executable, *arguments), environment, stdin)

    def amnesia(self, *arguments: str, stdin: bytes = b"") -> Command:
        return self.python(str(Path(sys.executable).with_name("amnesia")), *arguments, stdin=stdin)

    def peer(self, program: Path, *arguments: str) -> Command:
        """Build a peer's command: no network, and a home that links to the clients' folders."""
        home = self.scratch / f"home-of-{program.name}"
        if not home.exists():
            home.mkdir()
            for folder in filter(Path.exists, (self.home / ".claude", self.home / ".codex")):
                (home / folder.name).symlink_to(folder)
        isolated = ("unshare", "--map-root-user", "--net", str(program.absolute()), *arguments)
        environment = {"HOME": str(home), "PATH": os.defpath, **_PEER_SETTINGS}
        return Command(isolated, environment, most_seconds=_PEER_SECONDS)


class Results:
    def __init__(self) -> None:
        self._costs: dict[str, list[Cost]] = {}

    def take_turns(self, commands: Mapping[str, Command], rounds: int = 1) -> None:
        """Time the commands in turn, so that a busy moment on the machine slows them all alike."""
        for _ in range(rounds):
            for name, command in commands.items():
                self._costs.setdefault(name, []).append(command.cost())

    def seconds(self, name: str) -> float:
        return statistics.median(cost.seconds for cost in self._costs[name])

    def show(self, against: str) -> None:
        for name, costs in self._costs.items():
            seconds, peak = self.seconds(name), max(cost.megabytes for cost in costs)
            ratio = seconds / self.seconds(against)
            print(f"{name:<36}{seconds:>9.3f} s{peak:>7.0f} MB{ratio:>8.2f} x", flush=True)
