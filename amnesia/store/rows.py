"""Whole rows, for exchange with other stores."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from amnesia.core.timeline import StrippedEvent
from amnesia.store.database import LISTED, Row, Store, json_list


def of(store: Store, table: str, condition: str = "1", *parameters: object) -> list[Row]:
    """Return a table's matching rows. `table` and `condition` go into the SQL as they are."""
    return store.rows(f"SELECT * FROM {table} WHERE {condition}", parameters)  # noqa: S608


def grouped(rows: Iterable[Row], by: str) -> dict[Any, list[Row]]:
    """Group rows by a column, which is removed from each."""
    groups = defaultdict(list)
    for row in rows:
        groups[row.pop(by)].append(row)
    return groups


def insert(store: Store, table: str, row: Mapping[str, object]) -> bool:
    """Insert those of a row's values that the table has columns for. False if it exists."""
    names = store.column("SELECT name FROM pragma_table_info(?)", (table,))
    return store.insert(table, {name: row[name] for name in names if name in row}, "IGNORE")


def sessions(store: Store, *, only_unsynced: bool = False) -> list[Row]:
    return of(store, "sessions", f"{'unsynced' if only_unsynced else 1} ORDER BY ended_at DESC, id")


def session(store: Store, session_id: str) -> Row | None:
    return next(iter(of(store, "sessions", "id = ?", session_id)), None)


def events(store: Store, number: int) -> list[Row]:
    """Return a session's events in time order, without their empty fields."""
    found = of(store, "events", "session = ? ORDER BY at, number", number)
    names = (*StrippedEvent._fields, "pruned_length")
    return [{name: row[name] for name in names if row[name] or name == "key"} for row in found]


def retractions(store: Store, number: int) -> list[int]:
    return store.column(
        "SELECT key FROM retractions r WHERE session = ?"
        " AND NOT EXISTS (SELECT 1 FROM events WHERE key = r.key AND session = r.session)",
        (number,),
    )


def set_unsynced(store: Store, session_id: str, count: int, *, only_if: int | None = None) -> None:
    store.execute(
        "UPDATE sessions SET unsynced = ? WHERE id = ? AND unsynced = coalesce(?, unsynced)",
        (count, session_id, only_if),
    )


def text_of(store: Store, event: int) -> str | None:
    return next(iter(store.column("SELECT text FROM events WHERE key = ?", (event,))), None)


def set_text(store: Store, event: int, text: str) -> None:
    store.execute("UPDATE events SET text = ? WHERE key = ?", (text, event))


def delete_events(store: Store, keys: Collection[int]) -> None:
    chosen = (json_list(keys),)
    owners = store.column(f"SELECT DISTINCT session FROM events WHERE key IN {LISTED}", chosen)  # noqa: S608
    for table, column in (("copies", "key"), ("events", "key"), ("evidence", "event")):
        store.execute(f"DELETE FROM {table} WHERE {column} IN {LISTED}", chosen)  # noqa: S608
    refresh_times(store, owners)


def refresh_times(store: Store, sessions: Iterable[int]) -> None:
    store.execute_many(
        "UPDATE sessions SET (started_at, ended_at) ="
        " (SELECT min(at), max(max(at, e.ended_at)) FROM events e WHERE session = ?1)"
        " WHERE number = ?1",
        [(number,) for number in sessions],
    )


def choose_name(store: Store, alias: int, name: str, at: int) -> None:
    """Name a project, unless a later choice is known. Ties go by name, so all stores agree."""
    store.execute(
        "UPDATE aliases SET chosen_name = ?2, chosen_at = ?3 WHERE key = ?1"
        " AND (chosen_at IS NULL OR (chosen_at, chosen_name) < (?3, ?2))",
        (alias, name, at),
    )


def pin(store: Store, session_id: str) -> None:
    store.execute("UPDATE sessions SET pinned = 1 WHERE id = ?", (session_id,))


def clear_launcher(store: Store, number: int) -> None:
    store.execute("UPDATE sessions SET launcher = '' WHERE number = ?", (number,))


def set_pruned_length(store: Store, event: int, length: int) -> None:
    store.execute(
        "UPDATE events SET pruned_length = ? WHERE key = ? AND text = ''", (length, event)
    )
    store.execute(
        "UPDATE sessions SET pruned_until = max(pruned_until, at) FROM events"
        " WHERE events.key = ? AND text = '' AND sessions.number = session",
        (event,),
    )
