"""When the store is backed up, and how an erasure reaches the copies."""

import shutil
from contextlib import suppress
from pathlib import Path

from amnesia.errors import AmnesiaError
from amnesia.store import backups, lifeline, schema
from amnesia.store.backups import Backup
from amnesia.store.database import DamagedError, Store, explained

_FORGOTTEN_BEFORE = "forgotten before the last restore"


def before_migrating(store: Store) -> None:
    """An empty store must not take the place of a lost one: its backups would push out theirs."""
    was_backed_up = bool(backups.listed(store.home)) or lifeline.path(store.home).exists()
    if schema.version(store.connection, store.path):
        backups.take(store)
    elif was_backed_up:
        raise DamagedError(
            f"{store.path} is missing or empty, but it has backups. Run `amnesia doctor "
            f"--restore`, or delete {backups.folder(store.home)} to start afresh."
        )
    else:
        backups.begin(store.home)


def after_writing(store: Store) -> None:
    """For those who never run the pass. Their command has succeeded, so this must not fail it."""
    with suppress(AmnesiaError, OSError), explained(store.path):
        lifeline.save(store)
        if backups.is_due(store.home, backups.WEEKLY):
            backups.take(store)


def back_up_daily(store: Store) -> Backup | None:
    lifeline.save(store)
    is_due = not backups.listed(store.home) or backups.is_due(store.home, backups.DAILY)
    return backups.take(store) if is_due else None


def after_erasing(store: Store) -> None:
    """The lifeline first: with its tombstones even an old backup is safe to restore.

    Nothing can be cut out of a damaged file for certain, so forgetting deletes those. Pruning
    and stripping again do not.
    """
    lifeline.save(store)
    if damaged_files(store.home) and store.recorded(_FORGOTTEN_BEFORE) != _forgotten(store):
        shutil.rmtree(backups.damaged_folder(store.home))
    backups.replace_all(store)


def note_restore(store: Store) -> None:
    store.record(_FORGOTTEN_BEFORE, _forgotten(store))


def damaged_files(home: Path) -> list[Path]:
    return sorted(backups.damaged_folder(home).glob("*/*.db"))


def _forgotten(store: Store) -> str:
    """Changes whenever something is forgotten, but not as ingest meets more of the same."""
    query = "SELECT count(DISTINCT at), max(at), sum(kind = 'belief') FROM tombstones"
    return str(store.execute(query).fetchone())
