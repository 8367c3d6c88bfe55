"""Reading a database on a full or read-only disk.

A reader in WAL mode first makes a file to share with other processes. Where it cannot, the
database is read without that file, and so without locks.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from amnesia.core.errors import AmnesiaError

_WITHOUT_LOCKS = "win32-none" if os.name == "nt" else "unix-none"


@contextmanager
def connect(path: Path) -> Iterator[sqlite3.Connection]:
    """Open a database without writing a byte. Raise at the end if a writer got in meanwhile."""
    log = path.with_name(f"{path.name}-wal")
    before = _stamp(path), _stamp(log)
    # `immutable` needs no log, but would miss the commits in one.
    how = f"vfs={_WITHOUT_LOCKS}" if before[1] else "immutable=1"
    address = f"{path.absolute().as_uri()}?mode=ro&{how}"
    try:
        db = sqlite3.connect(address, isolation_level=None, uri=True, check_same_thread=False)
        with closing(db):
            db.execute("PRAGMA locking_mode = EXCLUSIVE")  # keeps the log's index in memory
            db.execute("PRAGMA temp_store = MEMORY")
            db.execute("PRAGMA trusted_schema = ON")
            yield db
    finally:
        if (_stamp(path), _stamp(log)) != before:
            raise AmnesiaError(
                f"{path} changed while it was read, so the result may be wrong. Run this again."
            )


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        found = file.stat()
    except FileNotFoundError:
        return None
    return (found.st_size, found.st_mtime_ns) if found.st_size else None
