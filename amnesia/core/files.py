"""Amnesia's own folders, and writing a file whole or not at all."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

PRIVATE = 0o600
_LOCKED_BYTE = 1 << 30  # far past the end, since Windows lets nobody read a locked byte
_LOCK_TRIES = 500
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8) if sys.platform == "win32" else ()


def local(home: Path, *names: str) -> Path:
    """Return a path under `local/`, which is never sent, synced or exported."""
    return home.joinpath("local", *names)


def make_private_folder(folder: Path) -> None:
    """Create a folder and any that are missing above it, open to their owner alone."""
    if not folder.parent.exists():
        make_private_folder(folder.parent)
    folder.mkdir(mode=0o700, exist_ok=True)


@contextmanager
def atomic_write(path: Path, mode: int = PRIVATE) -> Iterator[BinaryIO]:
    """Open a draft that takes the place of `path` once it is written whole and on disk."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with open(draft, "xb", opener=_open_private) as file:
            yield file
        draft.chmod(mode)
        put_in_place(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def append(path: Path, content: bytes) -> None:
    """Add to the end of a private file, without writing over what another process is adding."""
    with open(path, "ab", opener=_open_private) as file, _turn_to_append(file):
        file.write(content)
        file.flush()


def _open_private(name: str, flags: int) -> int:
    return os.open(name, flags, PRIVATE)


@contextmanager
def _turn_to_append(file: BinaryIO) -> Iterator[None]:
    """Take turns on Windows, where appending is a seek and then a write."""
    with ExitStack() as stack:
        if sys.platform == "win32":
            import msvcrt

            def lock(mode: int) -> None:
                file.seek(_LOCKED_BYTE)
                msvcrt.locking(file.fileno(), mode, 1)

            for _ in range(_LOCK_TRIES):  # its own waiting is in whole seconds
                with suppress(OSError):
                    lock(msvcrt.LK_NBLCK)
                    stack.callback(lock, msvcrt.LK_UNLCK)
                    break
                time.sleep(0.002)
        yield


def remove_drafts(path: Path) -> None:
    """Delete the drafts that killed writers left. The caller keeps other writers out."""
    for draft in (path.with_suffix(".draft"), *path.parent.glob(f".{path.name}.*.tmp")):
        draft.unlink(missing_ok=True)


def put_in_place(written: Path, target: Path) -> None:
    """Rename a finished file over `target`, so that a power cut leaves the old or the new one."""
    with written.open("r+b") as file:
        os.fsync(file.fileno())
    _replace(written, target)
    with suppress(OSError):  # Windows cannot open a folder
        handle = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _replace(written: Path, target: Path) -> None:
    """Rename, and wait a little on Windows, which refuses while anyone is reading either file."""
    for seconds in _PAUSES:
        with suppress(PermissionError):
            written.replace(target)
            return
        time.sleep(seconds)
    written.replace(target)
