"""How far a model has read each session."""

import json
from collections.abc import Collection, Iterable
from typing import NamedTuple

from amnesia.core.timeline import MINUTE
from amnesia.store.columns import from_row, to_row
from amnesia.store.database import LISTED, Store, json_list
from amnesia.store.history import StoredSession, numbers

QUIET = 30 * MINUTE
"""After this long without an event, a session is taken to be over."""
UNATTENDED_CONSENT = "consent to hourly use of"
_ENDED = "sessions ended"
MAX_FAILURES = 4
"""How often distilling a session may fail before it is given up on."""
SERVER_FAULTS = ("no answer", "rejected", "small context")
"""The reasons for a failure that are never a session's fault."""
_RETRIED_REASONS = (*SERVER_FAULTS, "cut off")
"""The reasons for which older versions wrongly gave up on a session, which is then tried again.

They also wrote "cut off" where the context was too small.
"""


class Progress(NamedTuple):
    until: int = 0
    failures: int = 0
    reason: str = ""

    @property
    def is_given_up(self) -> bool:
        return self.failures >= MAX_FAILURES


def by_session(store: Store, among: Collection[str] | None = None) -> dict[str, Progress]:
    """Return where a model would take up each session: after what was read, or was pruned."""
    chosen, listed = ("NOTNULL", ()) if among is None else (f"IN {LISTED}", (json_list(among),))
    rows = store.rows(f"SELECT * FROM distilled WHERE session {chosen}", listed)  # noqa: S608
    found = {row["session"]: from_row(Progress, row) for row in rows}
    # Older stores hold sessions that were given up on for a server's fault.
    found |= {
        session: Progress(its.until)
        for session, its in found.items()
        if its.is_given_up and its.reason in _RETRIED_REASONS
    }
    # What pruning leaves is no conversation, and a model must not be paid to read it.
    pruned = f"SELECT id, pruned_until FROM sessions WHERE pruned_until AND id {chosen}"  # noqa: S608
    for session, until in store.execute(pruned, listed):
        if until > found.get(session, Progress()).until:
            found[session] = Progress(until)
    return found


def read_until(store: Store) -> dict[str, int]:
    """Return, for each session that a model has read, the time up to which it has."""
    return dict(store.execute("SELECT session, until FROM distilled WHERE until"))


def save(store: Store, progress: Iterable[tuple[str, Progress]]) -> None:
    for session, its in progress:
        store.insert("distilled", to_row(its) | {"session": session}, "REPLACE")


def clear_failures(store: Store) -> None:
    store.execute("UPDATE distilled SET failures = 0, reason = '' WHERE failures")


def advance(store: Store, session: str, until: int) -> None:
    """Record how far another machine has read a session."""
    store.execute(
        "INSERT INTO distilled (session, until, failures, reason)"
        " VALUES (?, ?, 0, '') ON CONFLICT (session) DO UPDATE"
        " SET until = excluded.until, failures = 0, reason = '' WHERE excluded.until > until",
        (session, until),
    )


def read_again(store: Store) -> None:
    """Make every session unread. What was pruned stays out."""
    store.execute("DELETE FROM distilled")


def sessions_by_failure(
    store: Store, among: Collection[StoredSession], least: int
) -> dict[str, int]:
    """Count, for each failed command of some sessions, all the sessions that it struck."""
    failed = "FROM events WHERE failure != '' AND programs != '' AND NOT subagent"
    query = (
        f"SELECT failure, count(DISTINCT session) AS struck {failed}"
        f" AND failure IN (SELECT failure {failed} AND session IN {LISTED})"
        " GROUP BY failure HAVING struck >= ?"
    )
    return dict(store.execute(query, (numbers(among), least)))


def ended(store: Store) -> dict[int, int]:
    """Map the hashed ids of the sessions whose client has lately ended them to when it did."""
    return dict(json.loads(store.recorded(_ENDED) or "[]"))


def note_ended(store: Store, session: int, at: int) -> None:
    """Record a session's end. An older one is dropped, since that session is due anyway."""
    known = {key: then for key, then in ended(store).items() if then > at - QUIET}
    store.record(_ENDED, json.dumps([*(known | {session: max(at, known.get(session, 0))}).items()]))


def is_unattended(store: Store) -> bool:
    """Tell whether the person has agreed that some model reads their sessions unasked."""
    return any(map(store.recorded, store.recorded_names(UNATTENDED_CONSENT)))


def is_set_up(store: Store) -> bool:
    """Tell whether a model has read any session, or the person was asked about one."""
    return bool(
        store.column(
            "SELECT 1 FROM distilled UNION ALL SELECT 1 FROM meta"
            " WHERE name LIKE 'consent to %' AND name NOT LIKE 'consent to sync %' LIMIT 1"
        )
    )


def sessions_in(store: Store, project: int) -> int:
    """Count the sessions that the person started in a project."""
    (count,) = store.column(
        "SELECT count(*) FROM sessions WHERE started_at AND launcher = ''"
        " AND alias IN (SELECT key FROM aliases WHERE project = ?)",
        (project,),
    )
    return int(count)
