"""When the store is backed up, and how an erasure reaches the copies."""

import shutil
from contextlib import suppress
from pathlib import Path

from amnesia.core.errors import AmnesiaError
from amnesia.store import schema
from amnesia.store.backup import copies, user_edits
from amnesia.store.backup.copies import Backup
from amnesia.store.database import DamagedStoreError, Store, explained

_FORGOTTEN_BEFORE = "forgotten before the last restore"


def before_migrating(store: Store) -> None:
    """Back up before an upgrade.

    Raise if the store is empty but has backups, since new, empty backups would replace them.
    """
    was_backed_up = bool(copies.listed(store.home)) or user_edits.path(store.home).exists()
    if schema.version(store.connection, store.path):
        copies.take(store)
    elif was_backed_up:
        raise DamagedStoreError(
            f"{store.path} is missing or empty, but it has backups. Run `amnesia doctor "
            f"--restore`, or delete {copies.folder(store.home)} to start afresh."
        )
    else:
        copies.begin(store.home)


def after_writing(store: Store) -> None:
    """Save the user edits, and back up weekly. A failure here does not fail the command."""
    with suppress(AmnesiaError, OSError), explained(store.path):
        user_edits.save(store)
        if copies.is_due(store.home, copies.WEEKLY):
            copies.take(store)


def after_importing(store: Store) -> None:
    """Back up sessions that no transcript can give back. A failure does not fail the import."""
    with suppress(AmnesiaError, OSError):
        copies.take(store)


def back_up_daily(store: Store) -> Backup | None:
    user_edits.save(store)
    is_due = not copies.listed(store.home) or copies.is_due(store.home, copies.DAILY)
    return copies.take(store) if is_due else None


def after_erasing(store: Store) -> None:
    """Replace the backups, so that none holds what was erased.

    The user edits are saved first, since their tombstones make an old backup safe to restore.
    After a `forget` the damaged files are deleted too, as nothing can be cut out of them for sure.
    """
    user_edits.save(store)
    if damaged_files(store.home) and store.recorded(_FORGOTTEN_BEFORE) != _forgotten(store):
        shutil.rmtree(copies.damaged_folder(store.home))
    copies.replace_all(store)


def note_restore(store: Store) -> None:
    """Record what was forgotten so far, so that only a later `forget` deletes the damaged files."""
    store.record(_FORGOTTEN_BEFORE, _forgotten(store))


def damaged_files(home: Path) -> list[Path]:
    return sorted(copies.damaged_folder(home).glob("*/*.db"))


def _forgotten(store: Store) -> str:
    """Return a value that changes with each `forget`, but not with the tombstones of an ingest."""
    query = "SELECT count(DISTINCT at), max(at), sum(kind = 'belief') FROM tombstones"
    return str(store.execute(query).fetchone())
