"""What sessions and the person were told, and which calls guards refused."""

from collections import defaultdict
from collections.abc import Iterable

from amnesia.core.timeline import digest
from amnesia.store import tombstones
from amnesia.store.database import Store


def add(store: Store, session: str, beliefs: Iterable[int], at: int) -> None:
    if not tombstones.among(store, [tombstones.session_key(session)]):
        store.execute_many(
            "INSERT OR IGNORE INTO served SELECT ?, key, ? FROM beliefs WHERE key = ?",
            [(session, at, belief) for belief in beliefs],
        )


def to_session(store: Store, session: str) -> dict[int, int]:
    """Return when a session first got each of its beliefs."""
    return dict(store.execute("SELECT belief, at FROM served WHERE session = ?", (session,)))


def by_belief(store: Store, only: int | None = None) -> dict[int, dict[str, int]]:
    """Return each belief's sessions, and when each got it."""
    found: dict[int, dict[str, int]] = defaultdict(dict)
    rows = store.rows("SELECT * FROM served WHERE belief = coalesce(?, belief)", (only,))
    for row in rows:
        found[row["belief"]][row["session"]] = row["at"]
    return found


def add_refusal(store: Store, session: str, belief: int, at: int) -> None:
    if not tombstones.among(store, [tombstones.session_key(session)]):
        store.execute(
            "INSERT OR IGNORE INTO refusals SELECT key, ?, ? FROM beliefs WHERE key = ?",
            (session, at, belief),
        )


def refusals_by_belief(store: Store) -> dict[int, int]:
    return dict(store.execute("SELECT belief, count(*) FROM refusals GROUP BY belief"))


def is_first_time(store: Store, name: str) -> bool:
    """Record a name, and tell whether it was new."""
    return bool(
        store.execute("INSERT OR IGNORE INTO surfaced VALUES (?)", (digest(name),)).rowcount
    )


def was_told(store: Store, name: str) -> bool:
    return bool(store.column("SELECT 1 FROM surfaced WHERE key = ?", (digest(name),)))
