"""Whole copies of the store, and the damaged files that they have replaced."""

import os
import shutil
import sqlite3
from collections import deque
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from amnesia.core import locks
from amnesia.core.errors import AmnesiaError, StoreBusyError
from amnesia.core.files import PRIVATE, local, make_private_folder, put_in_place
from amnesia.core.lazy import pattern
from amnesia.core.period import now
from amnesia.core.timeline import DAY, SECOND
from amnesia.store import schema
from amnesia.store.database import DamagedStoreError, Store, explained

DAILY = DAY
WEEKLY = 7 * DAY

_KEPT = 2
_NAME = pattern(r"(\d+)-format(\d+)\.db")
_WAIT_SECONDS = 120

_TEXT_COLUMNS = """
    SELECT t.name, group_concat('coalesce("' || c.name || '", '''')', ' || ')
    FROM sqlite_master t, pragma_table_info(t.name) c
    WHERE t.type = 'table' AND c.type = 'TEXT' GROUP BY t.name
"""
_SEARCH_INDEXES = "SELECT name FROM sqlite_master WHERE sql LIKE '%USING fts5%'"


class Backup(NamedTuple):
    number: int
    """Its place in the order of backups. Times are not used, since a clock can be wrong."""
    format: int
    path: Path
    at: int
    bytes: int


def folder(home: Path) -> Path:
    return home / "backups"


def damaged_folder(home: Path) -> Path:
    return local(home, "damaged")


def listed(home: Path) -> list[Backup]:
    """List the backups, newest first."""
    found = []
    for path in folder(home).glob("*.db"):
        if named := _NAME.fullmatch(path.name):
            with suppress(FileNotFoundError):
                size = path.stat().st_size
                found.append(Backup(int(named[1]), int(named[2]), path, _made_at(path), size))
    return sorted(found, reverse=True)


def begin(home: Path) -> None:
    """Record when a new store was made, from which its first backup falls due."""
    make_private_folder(folder(home))
    _set_time(folder(home) / "begun")


def is_due(home: Path, every: int) -> bool:
    """Tell whether a backup is due. One dated in the future is stale too: a clock was wrong."""
    try:
        last = next((backup.at for backup in listed(home)), 0) or _made_at(folder(home) / "begun")
    except FileNotFoundError:
        return True
    return abs(now() - last) >= every


def take(store: Store) -> Backup:
    """Back up the store. Keep the newest two, and the newest from before a migration."""
    with locked(store.home, "backup"):
        fresh = _copy(store)
        everything = listed(store.home)
        earlier_format = [backup for backup in everything if backup.format < fresh.format][:1]
        for backup in set(everything[_KEPT:]) - set(earlier_format):
            backup.path.unlink()
    return fresh


def replace_all(store: Store) -> None:
    """Leave only a copy of the store as it is now. The old ones go once that is safe on disk."""
    with locked(store.home, "backup"):
        old = listed(store.home)
        _copy(store)
        for backup in old:
            backup.path.unlink()


@contextmanager
def draft(home: Path) -> Iterator[Path]:
    """Make a scratch folder to build a store in. The caller holds the `backup` lock."""
    path = _clear_draft(home)
    make_private_folder(path)
    try:
        yield path
    finally:
        _clear_draft(home)


def locked(home: Path, name: str) -> AbstractContextManager[None]:
    busy = StoreBusyError("Another process is backing the store up. Let it finish.")
    return locks.locked(folder(home) / f"{name}.lock", _WAIT_SECONDS, busy)


def _copy(store: Store) -> Backup:
    """Copy by `VACUUM INTO`, which blocks no writer and skips free pages with deleted text."""
    number = max((backup.number for backup in listed(store.home)), default=0) + 1
    with draft(store.home) as scratch:
        copy = scratch / "copy.db"
        copy.touch(mode=PRIVATE)
        try:
            with explained(store.path):
                store.execute("VACUUM INTO CAST(? AS TEXT)", (os.fsencode(copy),))
                with closing(sqlite3.connect(copy)) as connection:
                    # A bad copy must never push out a good one.
                    require_sound(connection, store.path, quick=True)
                    version = schema.version(connection, copy)
        except DamagedStoreError:
            raise
        except AmnesiaError as error:
            raise type(error)(f"The store could not be backed up. {error}") from error
        _set_time(copy)
        put_in_place(copy, folder(store.home) / f"{number:04}-format{version}.db")
    return listed(store.home)[0]


def _clear_draft(home: Path) -> Path:
    path = folder(home) / "draft"
    with suppress(FileNotFoundError):
        shutil.rmtree(path)
    return path


def _set_time(path: Path) -> None:
    """Set a file's time from this machine's clock, since a file server's may differ."""
    path.touch(mode=PRIVATE)
    os.utime(path, (now() / SECOND,) * 2)


def _made_at(path: Path) -> int:
    return round(path.stat().st_mtime * SECOND)


def require_sound(db: sqlite3.Connection, path: Path, *, quick: bool = False) -> None:
    """Read the whole file, and raise if damaged. `quick` does not compare indexes with tables."""
    with explained(path):
        if db.execute(f"PRAGMA {'quick' if quick else 'integrity'}_check(1)").fetchone() != ("ok",):
            raise DamagedStoreError.of(path)
        # SQLite does not check that text is UTF-8, nor, before 3.44, the inside of a search index.
        for table, texts in db.execute(_TEXT_COLUMNS).fetchall():
            deque(db.execute(f'SELECT {texts} FROM "{table}"'), maxlen=0)  # noqa: S608
        if db.execute("PRAGMA query_only").fetchone()[0]:
            return  # a copy in memory, which allows no temporary table
        for (index,) in db.execute(_SEARCH_INDEXES).fetchall():
            db.execute(f"CREATE VIRTUAL TABLE temp.terms USING fts5vocab (main, {index}, row)")
            db.execute("SELECT count(*) FROM temp.terms").fetchall()
            db.execute("DROP TABLE temp.terms")
