"""The store's size and soundness."""

import sqlite3
from contextlib import suppress
from dataclasses import dataclass

from amnesia import phrases
from amnesia.errors import AmnesiaError
from amnesia.store import folders, schema
from amnesia.store.database import MOVE_ASIDE, Store


@dataclass(frozen=True, slots=True)
class Health:
    path: str
    bytes: int
    format: int
    sqlite: str
    events: int


def check(store: Store) -> Health:
    """Reads the whole file, and raises if it is damaged."""
    size = 0
    for path in (store.path, store.path.with_name(f"{store.path.name}-wal")):
        with suppress(FileNotFoundError):
            size += path.stat().st_size
    if store.column("PRAGMA quick_check(1)") != ["ok"]:
        raise AmnesiaError(f"{store.path} is damaged. {MOVE_ASIDE}")
    folders.load(store.home)
    (events,) = store.column("SELECT count(*) FROM events")
    version = schema.version(store.connection, store.path)
    return Health(phrases.path(store.path), size, version, sqlite3.sqlite_version, events)
