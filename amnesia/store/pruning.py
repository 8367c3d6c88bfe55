"""Dropping the text of events while their rows, and so the figures, stay."""

from collections.abc import Collection

from amnesia.store.database import LISTED, Store, json_list
from amnesia.store.history import StoredSession, numbers

# A bare command such as `/clear` is nobody's words.
_DROPPABLE = f"""
    session IN {LISTED} AND key NOT IN {LISTED}
    AND text != '' AND (kind != 'command' OR instr(text, ' '))
"""


def pinned(store: Store) -> list[str]:
    return store.column("SELECT id FROM sessions WHERE pinned ORDER BY started_at")


def set_pinned(store: Store, session: StoredSession, *, to: bool) -> None:
    store.execute("UPDATE sessions SET pinned = ? WHERE number = ?", (to, session.number))


def is_pruned(store: Store, session: StoredSession) -> bool:
    return any(
        store.column("SELECT pruned_until FROM sessions WHERE number = ?", (session.number,))
    )


def cited(store: Store) -> list[int]:
    return store.column("SELECT DISTINCT event FROM evidence")


def shared_with(store: Store, sessions: Collection[StoredSession]) -> list[int]:
    """Return the turns that these sessions hold as copies, such as a fork's beginning."""
    return store.column(f"SELECT key FROM copies WHERE session IN {LISTED}", (numbers(sessions),))


def holders(store: Store, keys: Collection[int]) -> set[int]:
    """Return the numbers of the sessions that hold these turns."""
    return set(
        store.column(f"SELECT session FROM events WHERE key IN {LISTED}", (json_list(keys),))
    )


def droppable(
    store: Store, sessions: Collection[StoredSession], kept: Collection[int]
) -> dict[int, tuple[int, int]]:
    """Map each session's number to how many turns, and bytes of text, pruning would drop."""
    rows = store.execute(
        "SELECT session, count(*), sum(length(CAST(text AS BLOB))) FROM events"
        f" WHERE {_DROPPABLE} GROUP BY session",
        (numbers(sessions), json_list(kept)),
    )
    return {session: (turns, size) for session, turns, size in rows}


def drop_text(store: Store, sessions: Collection[StoredSession], kept: Collection[int]) -> None:
    store.execute(
        f"UPDATE events SET pruned_length = length(text), text = '' WHERE {_DROPPABLE}",
        (numbers(sessions), json_list(kept)),
    )
    store.execute(
        f"UPDATE sessions SET pruned_until = ended_at WHERE number IN {LISTED}",
        (numbers(sessions),),
    )
