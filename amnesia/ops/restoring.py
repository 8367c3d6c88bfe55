"""Putting a damaged store back together."""

from dataclasses import dataclass
from pathlib import Path

from amnesia.core import phrases
from amnesia.core.files import put_in_place
from amnesia.core.period import Zone
from amnesia.core.settings import Settings
from amnesia.memory.write_log import refresh
from amnesia.serving.guards.matching import narrow_prefilter
from amnesia.store import erasure, folders, health, open_store, recovery
from amnesia.store.backup import copies, user_edits
from amnesia.store.backup.backup_policy import note_restore
from amnesia.store.database import FILE_NAME, DamagedStoreError


@dataclass(slots=True)
class Restored:
    kept: list[str]
    """Where the damaged files now are."""
    restored: bool = False
    backup_at: str | None = None
    """When the backup was made, or None if none was sound."""
    recovered_changes: int | None = None
    """How many acts since the backup were recovered. None without saved user edits."""
    recovered_imports: bool = False
    """Whether the rules imported since the backup were saved too."""


def restore(home: Path, settings: Settings, zone: Zone) -> Restored:
    """Rebuild the store if it is damaged, leaving it untouched until its successor is whole."""
    done = Restored([])
    try:
        folders.load(home)
    except DamagedStoreError:  # the next ingest makes it again
        _set_aside(home, folders.path(home), done)
    if _is_sound(home, settings):
        return done
    with copies.locked(home, "backup"), copies.draft(home) as draft:
        with recovery.newest_sound(home, settings, draft) as (store, backup), store.writing():
            if saved := user_edits.load(home):
                done.recovered_changes, touched = recovery.catch_up(store, saved)
                done.recovered_imports = "imported" in saved
                for key in touched:
                    refresh(store, key)
            note_restore(store)
        _set_aside(home, home / FILE_NAME, done)
        put_in_place(draft / FILE_NAME, home / FILE_NAME)
    with open_store(home, settings) as store:
        erasure.finish(store)
        narrow_prefilter(store)
    done.restored, done.backup_at = True, zone.iso(backup.at) if backup else None
    return done


def _is_sound(home: Path, settings: Settings) -> bool:
    try:
        with open_store(home, settings) as store:
            health.require_sound(store)
    except DamagedStoreError:
        return False
    return True


def _set_aside(home: Path, database: Path, done: Restored) -> None:
    if kept := recovery.set_aside(home, database):
        done.kept.append(phrases.printable(kept))
