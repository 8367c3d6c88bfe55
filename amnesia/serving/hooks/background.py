"""Starting work that outlives the hook: the pass, and the upgrade of an older store."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from amnesia.adapters.dialects import END, START, STOP
from amnesia.core import journal
from amnesia.core.period import now
from amnesia.core.timeline import MINUTE, SECOND

_PAUSE_BEFORE = {END: 0, START: 5 * MINUTE, STOP: 30 * MINUTE}
"""How long ago the last pass must be. A turn's end starts one for sessions that went quiet."""
_UPGRADE_SECONDS = 3


def start_pass_if_due(home: Path, event: str) -> None:
    if event not in _PAUSE_BEFORE or os.environ.get("AMNESIA_BACKGROUND") == "0":
        return
    with suppress(OSError):  # there has been no pass yet
        last = journal.path(home, journal.PASSES).stat().st_mtime * SECOND
        if 0 <= now() - last < _PAUSE_BEFORE[event]:
            return
    with suppress(OSError):  # a machine that is out of processes must still get its answer
        _detached("amnesia", "run", "--background", "--home", str(home))


def upgrade_store() -> None:
    """Have a process of its own open the store, which goes on if that takes too long."""
    with suppress(subprocess.TimeoutExpired):
        _detached("amnesia.serving.opening").wait(_UPGRADE_SECONDS)


def _detached(module: str, *arguments: str) -> subprocess.Popen[bytes]:
    """Start a module apart from the client's streams, process group, console and folder."""

    def start(flags: int) -> subprocess.Popen[bytes]:
        return subprocess.Popen(  # noqa: S603
            [sys.executable, "-P", "-m", module, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=Path(sys.executable).anchor,
            start_new_session=True,
            creationflags=flags,
        )

    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        flags |= subprocess.BELOW_NORMAL_PRIORITY_CLASS
        with suppress(PermissionError):  # a client's job ends with it, and may forbid leaving
            return start(flags | subprocess.CREATE_BREAKAWAY_FROM_JOB)
    return start(flags)
