"""The store's size and soundness."""

import sqlite3
from contextlib import suppress
from dataclasses import dataclass

from amnesia.store import schema
from amnesia.store.database import Store


@dataclass(frozen=True, slots=True)
class Health:
    path: str
    bytes: int
    format: int
    sqlite: str
    events: int
    faults: list[str]


def check(store: Store) -> Health:
    size = 0
    for path in (store.path, store.path.with_name(f"{store.path.name}-wal")):
        with suppress(FileNotFoundError):
            size += path.stat().st_size
    faults = [fault for fault in store.column("PRAGMA quick_check(5)") if fault != "ok"]
    (events,) = [0] if faults else store.column("SELECT count(*) FROM events")
    version = schema.version(store.connection, store.path)
    return Health(str(store.path), size, version, sqlite3.sqlite_version, events, faults)
