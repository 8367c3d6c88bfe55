"""Removing rows for good, and then every trace of them from the files."""

from collections.abc import Callable, Collection, Iterable, Mapping

from amnesia.core import phrases
from amnesia.core.belief import Evidence
from amnesia.core.errors import DiskError, StoreBusyError, TracesRemainError
from amnesia.store import derived, folders, followed_imports, projects, readings, team, tombstones
from amnesia.store.backup import backup_policy
from amnesia.store.database import LISTED, Store, disk_explained, json_list, scrub
from amnesia.store.history import StoredSession, numbers

_CITING = "SELECT DISTINCT belief FROM evidence JOIN changes ON key = change"
_UNSCRUBBED = "unscrubbed"
_COPIES_WHILE_SCRUBBING = 3
"""The free space that scrubbing needs, in store sizes: a backup, and `VACUUM`'s draft and log."""


def citing(store: Store, sessions: Collection[StoredSession]) -> list[int]:
    """Return the beliefs that have evidence from these sessions."""
    return store.column(
        f"{_CITING} WHERE session IN {LISTED}", (json_list([session.id for session in sessions]),)
    )


def quoting(store: Store, quotes: Collection[Evidence]) -> list[int]:
    """Return the beliefs that have evidence from the same turns."""
    return store.column(
        f"{_CITING} WHERE event IN {LISTED}", (json_list(quote.event for quote in quotes),)
    )


def erase_sessions(store: Store, sessions: Collection[StoredSession], at: int) -> None:
    chosen, ids = (numbers(sessions),), [session.id for session in sessions]
    keys = store.column(f"SELECT key FROM events WHERE session IN {LISTED}", chosen)
    tombstones.add(store, "session", map(tombstones.session_key, ids), at)
    tombstones.add(store, "event", keys, at)
    readings.forget_words(store, readings.forks_that_read(store, keys), at)
    store.execute(f"DELETE FROM copies WHERE key IN {LISTED}", (json_list(keys),))
    store.execute(f"DELETE FROM copies WHERE session IN {LISTED}", chosen)
    store.execute(f"DELETE FROM events WHERE session IN {LISTED}", chosen)
    store.execute(f"DELETE FROM sessions WHERE number IN {LISTED}", chosen)
    for table in ("evidence", "distilled", "served", "refusals", "checkpoints"):
        store.execute(f"DELETE FROM {table} WHERE session IN {LISTED}", (json_list(ids),))
    # A quote may have been filed under a fork, before the original was read.
    store.execute(f"DELETE FROM evidence WHERE event IN {LISTED}", (json_list(keys),))


def erase_project(store: Store, project: int, at: int) -> None:
    """Erase what is left of a project once its sessions and beliefs are gone."""
    aliases = projects.aliases_of(store, project)
    tombstones.add(store, "project", aliases, at)
    store.execute(f"DELETE FROM sessions WHERE alias IN {LISTED}", (json_list(aliases),))
    store.execute(f"DELETE FROM checkpoints WHERE alias IN {LISTED}", (json_list(aliases),))
    team.unfollow(store, aliases)
    followed_imports.unfollow(store, aliases)
    store.execute("DELETE FROM aliases WHERE project = ?", (project,))


def erase_beliefs(store: Store, keys: Collection[int]) -> None:
    chosen = (json_list(keys),)
    store.execute(
        f"DELETE FROM evidence WHERE change IN (SELECT key FROM changes WHERE belief IN {LISTED})",
        chosen,
    )
    for table in ("changes", "served", "refusals", "anchors", "imported"):
        store.execute(f"DELETE FROM {table} WHERE belief IN {LISTED}", chosen)
    store.execute(f"DELETE FROM beliefs WHERE key IN {LISTED}", chosen)
    store.execute(f"DELETE FROM belief_words WHERE rowid IN {LISTED}", chosen)


def erase_words(store: Store, quote: Evidence, at: int) -> None:
    """Cut a quote out of its turn and of checkpoints, and drop the quotes that overlapped it."""
    tombstones.add(store, "words", [quote.event], at)
    words = {"event": quote.event, "old": quote.quote, "new": tombstones.FORGOTTEN}
    store.execute(
        "UPDATE events SET text = replace(text, :old, :new), errors = '' WHERE key = :event", words
    )
    store.execute(
        "DELETE FROM evidence WHERE event = :event"
        " AND NOT instr(coalesce((SELECT text FROM events WHERE key = :event), ''), quote)",
        words,
    )
    on_one_line = {**words, "old": " ".join(quote.quote.split())}
    store.execute("UPDATE checkpoints SET text = replace(text, :old, :new)", on_one_line)


def erase_titles(store: Store, sessions: Collection[str], at: int) -> None:
    """Erase these sessions' titles, and block any that their clients give them later."""
    tombstones.add(store, "words", map(tombstones.title_key, sessions), at)
    store.execute(f"UPDATE sessions SET title = '' WHERE id IN {LISTED}", (json_list(sessions),))


def erase_titles_by_key(store: Store, times: Mapping[int, int]) -> None:
    """Erase the titles that have one of these tombstones. `times` maps each key to its time."""
    for session in store.column("SELECT id FROM sessions WHERE title != ''") if times else ():
        if at := times.get(tombstones.title_key(session)):
            erase_titles(store, [session], at)


def erase_from_checkpoints(store: Store, find: Callable[[str], Iterable[str]]) -> None:
    for key, text in store.execute("SELECT key, text FROM checkpoints").fetchall():
        store.execute_many(
            "UPDATE checkpoints SET text = replace(text, ?, ?) WHERE key = ?",
            [(words, tombstones.FORGOTTEN, key) for words in find(text)],
        )


def sessions_with_cuts(store: Store) -> list[int]:
    return store.column(
        "SELECT DISTINCT session FROM tombstones JOIN events USING (key)"
        " WHERE tombstones.kind = 'words'"
    )


def mark(store: Store) -> None:
    """Note, in the transaction that removed something, that the files still hold its traces."""
    store.record(_UNSCRUBBED, "yes")


def what_is_left(store: Store) -> str:
    """Say what an unfinished erasure has left to do. Empty if there is none."""
    if not store.recorded(_UNSCRUBBED):
        return ""
    room = phrases.size(_COPIES_WHILE_SCRUBBING * store.path.stat().st_size)
    return (
        "Text that was forgotten or pruned is no longer shown, but is still in the store's files "
        f"or backups. Rewriting them takes about {room} of free space."
    )


def finish(store: Store) -> bool:
    """Scrub the files if an erasure is waiting for it. False if a reader still holds old pages.

    Deleted text stays in free pages, in the write-ahead log and in the segments of an index.
    """
    if not (left := what_is_left(store)):
        return True
    try:
        with disk_explained(store.path):
            return _scrub_files(store)
    except (DiskError, StoreBusyError) as error:
        raise TracesRemainError(f"{left} {error}") from error


def _scrub_files(store: Store) -> bool:
    derived.delete_all(store.home)
    with store.writing():
        store.execute("INSERT INTO event_words (event_words) VALUES ('delete-all')")
        store.execute(
            "INSERT INTO event_words (rowid, text)"
            " SELECT number, searchable(text) FROM events WHERE text != ''"
        )
        store.execute("INSERT INTO belief_words (belief_words) VALUES ('rebuild')")
        in_use = store.column("SELECT folder FROM sessions WHERE folder IS NOT NULL")
        sessions = map(tombstones.session_key, store.column("SELECT id FROM sessions"))
        folders_clean = folders.keep_only(
            store.home, [*in_use, *team.followed(store), *followed_imports.folders(store)], sessions
        )
    backup_policy.after_erasing(store)
    # Again, since a reader from before the erasure may have kept what it read.
    if not (scrub(store.connection) and folders_clean and derived.delete_all(store.home)):
        return False
    store.record(_UNSCRUBBED, "")
    return True
