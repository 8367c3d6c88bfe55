"""Running a client so that it never outlives its time limit, or Amnesia itself."""

import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_WATCH = 'read -r group && ! read -r _ && kill -s KILL -- "-$group"; rm -rf -- "$1"'
"""Learns a process group on its input, and ends it when that input closes."""


def run(start: Callable[[], subprocess.Popen[bytes]], timeout: float, scratch: Path) -> int:
    """Start a child, which must lead a session of its own, and return its exit status."""
    with _watcher(scratch) as watch:
        child = start()
        try:
            watch(child.pid)
            return child.wait(timeout)
        except BaseException:
            _end_with_descendants(child)
            raise


@contextmanager
def _watcher(scratch: Path) -> Iterator[Callable[[int], object]]:
    """Keep a shell that ends the child and removes `scratch` if this process dies.

    A signal handler would miss SIGKILL, and could not be set from the page's worker thread.
    """
    if sys.platform == "win32":  # a console that closes ends all its processes
        yield lambda _group: None
        return
    with subprocess.Popen(  # noqa: S603 - the script is fixed
        ["/bin/sh", "-c", _WATCH, "amnesia-watcher", scratch],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd="/",
        start_new_session=True,
    ) as shell:
        try:
            yield lambda group: shell.stdin and shell.stdin.write(b"%d\n" % group)
        finally:
            shell.kill()


def _end_with_descendants(child: subprocess.Popen[bytes]) -> None:
    """End the whole tree: what is on PATH is often only a script that starts the real program."""
    with suppress(OSError):
        if sys.platform == "win32":
            command = ["taskkill", "/T", "/F", "/PID", str(child.pid)]
            subprocess.run(command, capture_output=True, check=False)  # noqa: S603
        else:
            os.killpg(child.pid, signal.SIGKILL)
    child.kill()
    child.wait()
