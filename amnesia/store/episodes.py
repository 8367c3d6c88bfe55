"""Queries that show whether a session may be stuck, without reading all its events."""

from amnesia.store.database import Store
from amnesia.store.history import StoredSession


def asks(store: Store, session: StoredSession) -> list[tuple[int, str]]:
    """Return the time and text of a session's prompts and feedback, in order."""
    query = (
        "SELECT at, text FROM events WHERE session = ? AND kind IN ('prompt', 'feedback')"
        " AND text != '' AND NOT subagent ORDER BY at, number"
    )
    return store.execute(query, (session.number,)).fetchall()


def has_recurring_failure(store: Store, session: StoredSession) -> bool:
    """Tell whether a session's shell calls failed the same way three times or more."""
    query = (
        "SELECT 1 FROM events WHERE session = ? AND failure != '' AND programs != ''"
        " AND NOT subagent GROUP BY failure HAVING count(*) >= 3"
    )
    return bool(store.column(query, (session.number,)))
