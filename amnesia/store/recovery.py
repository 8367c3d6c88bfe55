"""Rebuilding a damaged store from a backup and the saved user edits."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from amnesia.core.belief import Evidence
from amnesia.core.files import make_private_folder
from amnesia.core.settings import Settings
from amnesia.store import erasure, health, history, projects, readings, schema, tombstones, vectors
from amnesia.store.backup import copies
from amnesia.store.backup.copies import Backup
from amnesia.store.backup.user_edits import LEARNERS, Rows
from amnesia.store.database import (
    FILE_NAME,
    LISTED,
    DamagedStoreError,
    Store,
    json_list,
    migrate,
    open_as_it_is,
)

_SAVED_WHOLE = (
    *("changes", "evidence", "imported", "checkpoints"),
    *("tombstones", "aliases", "meta", "ledger"),
)


@contextmanager
def newest_sound(
    home: Path, settings: Settings, draft: Path
) -> Iterator[tuple[Store, Backup | None]]:
    """Open a store in `draft` from the newest sound backup or, failing that, an empty one."""
    usable = (b for b in copies.listed(home) if b.format <= len(schema.MIGRATIONS))
    backup = next((backup for backup in usable if _copies_soundly(backup, settings, draft)), None)
    with open_as_it_is(draft, settings) as store:
        migrate(store)
        yield store, backup


def catch_up(store: Store, saved: dict[str, Rows]) -> tuple[int, list[int]]:
    """Add the saved user edits. Return how many acts were new, and the beliefs to refresh."""
    has_forgotten = _forget_again(store, saved["tombstones"])
    known = set(store.column("SELECT key FROM changes"))
    changes = [row for row in saved["changes"] if row["key"] not in known]
    for table in ("checkpoints", "meta WHERE name LIKE '%consent%'"):
        store.execute(f"DELETE FROM {table}")  # noqa: S608
    store.execute(
        f"DELETE FROM evidence WHERE change IN {LISTED}",  # noqa: S608
        (json_list(row["key"] for row in saved["changes"]),),
    )
    for table in _SAVED_WHOLE:
        for row in saved.get(table, ()):
            store.insert(table, row, "REPLACE")
    readings.erase_forgotten(store)
    for row in saved.get("embeddings", ()):  # the choice is also the consent to an endpoint
        if row["value"] != vectors.source(store):
            vectors.change_source(store, row["value"])
    store.execute("UPDATE sessions SET pinned = 0")
    store.execute_many(
        "INSERT INTO sessions (id, client, pinned) VALUES (:id, :client, 1)"
        " ON CONFLICT (id) DO UPDATE SET pinned = 1",
        saved["pins"],
    )
    touched = {row["belief"] for row in changes}
    if has_forgotten:  # any belief's index may hold a forgotten quote
        touched.update(store.column("SELECT key FROM beliefs"))
    acts = {row["act"] for row in changes if not row["author"].startswith(LEARNERS)}
    return len(acts), sorted(touched)


def set_aside(home: Path, database: Path) -> Path | None:
    """Move a database and its log to where damaged files are kept. None if there was nothing."""
    if not (database.exists() and database.stat().st_size):
        return None
    places = (copies.damaged_folder(home) / str(number) for number in count(1))
    place = next(place for place in places if not place.exists())
    make_private_folder(place)
    # The log first: it must never be left beside another database.
    for name in (f"{database.name}-wal", f"{database.name}-shm", database.name):
        if database.with_name(name).exists():
            database.with_name(name).replace(place / name)
    return place / database.name


def _copies_soundly(backup: Backup, settings: Settings, draft: Path) -> bool:
    shutil.copy(backup.path, draft / FILE_NAME)
    try:
        with open_as_it_is(draft, settings) as store:
            health.require_sound(store)
            if schema.version(store.connection, store.path):
                return True
    except DamagedStoreError:
        pass
    (draft / FILE_NAME).unlink()
    return False


def _forget_again(store: Store, saved: Rows) -> bool:
    """Erase what was forgotten after the backup, by a `forget` that failed to replace it."""
    had = tombstones.among(store, [row["key"] for row in saved])
    new = {r["key"]: r for r in saved if had.get(r["key"]) != (r["kind"], r["at"])}
    for session in history.sessions(store):
        if row := new.get(tombstones.session_key(session.id)):
            erasure.erase_sessions(store, [session], row["at"])
    erasure.erase_beliefs(store, [key for key, row in new.items() if row["kind"] == "belief"])
    erasure.erase_titles_by_key(store, {key: row["at"] for key, row in new.items()})
    for key, row in new.items():
        if row["kind"] == "words":  # which words is not known, so the whole turn goes
            for text in store.column("SELECT text FROM events WHERE key = ?", (key,)):
                erasure.erase_words(store, Evidence("", key, 0, text), row["at"])
        elif row["kind"] == "project" and (project := projects.project_of(store, key)):
            aliases = json_list(projects.aliases_of(store, project))
            own = store.column(f"SELECT key FROM beliefs WHERE alias IN {LISTED}", (aliases,))  # noqa: S608
            erasure.erase_beliefs(store, own)
            erasure.erase_project(store, project, row["at"])
    if new:
        erasure.mark(store)
    return bool(new)
