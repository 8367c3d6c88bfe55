"""What is scheduled, whichever scheduler starts it."""

import faulthandler
import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from amnesia.core.errors import AmnesiaError
from amnesia.core.user_files import require_plain
from amnesia.ops.schedule.steps import call

DESCRIPTION = "Amnesia hourly pass"
NICENESS = 10
MAX_HOURS = 2  # a pass that hangs would hold the lock against every later one

_SET_BY_ANY_SCHEDULER = ("HOME", "USERPROFILE", "APPDATA", "SYSTEMROOT")


@dataclass(frozen=True)
class Job:
    home: Path
    python: Path

    @property
    def command(self) -> list[str]:
        return [str(self.python), "-m", "amnesia", "run", "--scheduled", "--home", str(self.home)]

    @property
    def name(self) -> str:
        """The job's name. Each home has its own, so a trial never displaces the real one."""
        return f"amnesia-{self._digest[:8]}"

    @property
    def minute(self) -> int:
        """The job's minute: off the hour, when other jobs start, and the same at each install."""
        return 1 + int(self._digest, 16) % 59

    @property
    def _digest(self) -> str:
        return hashlib.sha256(os.fsencode(self.home.resolve())).hexdigest()

    def check(self) -> None:
        """Refuse now what would otherwise fail every hour, unseen."""
        require_plain(self.home, self.python, reader="scheduler")
        bare = {name: os.environ[name] for name in _SET_BY_ANY_SCHEDULER if name in os.environ}
        command = str(self.python), "-c", "import amnesia.cli"
        if not (answer := call(*command, environment=bare, folder=self.python.anchor)).ok:
            raise AmnesiaError(
                f"{self.python} cannot start Amnesia outside this shell ({answer.complaint}). "
                "Install Amnesia into that Python, so that it needs no PYTHONPATH."
            )


@contextmanager
def time_limit() -> Iterator[None]:
    """End the process if it hangs, and say where. launchd and cron have no limit of their own."""
    faulthandler.dump_traceback_later(MAX_HOURS * 3600, exit=True, file=2)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()


def this_python() -> Path:
    """Return this interpreter, without following links, which lead out of a virtual environment."""
    python = Path(sys.executable).absolute()
    windowless = python.with_name("pythonw.exe")  # python.exe would open a console every hour
    return windowless if python.suffix.lower() == ".exe" and windowless.exists() else python
