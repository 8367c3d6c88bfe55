"""The store's size and soundness."""

import sqlite3
from contextlib import suppress
from dataclasses import dataclass

from amnesia.core import phrases
from amnesia.core.period import Zone
from amnesia.store import folders, schema
from amnesia.store.backup import backup_policy, copies
from amnesia.store.database import Store

_MAX_QUICK_CHECK_BYTES = 10 << 20


@dataclass(frozen=True, slots=True)
class Health:
    path: str
    bytes: int
    format: int
    sqlite: str
    events: int
    backups: int
    backed_up_at: str | None
    damaged_files: list[str]
    """The files that a restore set aside."""


def check(store: Store, *, quick: bool = False) -> Health:
    """Check the store and describe it, or raise if damaged. `quick` skips reading a large one."""
    if not quick or size(store) <= _MAX_QUICK_CHECK_BYTES:
        require_sound(store)
    folders.load(store.home)
    (events,) = store.column("SELECT count(*) FROM events")
    backups = copies.listed(store.home)
    return Health(
        path=phrases.printable(store.path),
        bytes=size(store),
        format=schema.version(store.connection, store.path),
        sqlite=sqlite3.sqlite_version,
        events=events,
        backups=len(backups),
        backed_up_at=Zone.named(store.settings.timezone).iso(backups[0].at) if backups else None,
        damaged_files=[phrases.printable(file) for file in backup_policy.damaged_files(store.home)],
    )


def size(store: Store) -> int:
    total = 0
    for path in (store.path, store.path.with_name(f"{store.path.name}-wal")):
        with suppress(FileNotFoundError):
            total += path.stat().st_size
    return total


def require_sound(store: Store) -> None:
    copies.require_sound(store.connection, store.path)
