"""How far a model has read each session."""

from collections.abc import Iterable
from typing import NamedTuple

from amnesia.store.database import Store


class Progress(NamedTuple):
    until: int = 0
    failures: int = 0
    reason: str = ""


def by_session(store: Store) -> dict[str, Progress]:
    rows = store.execute("SELECT session, until, failures, reason FROM distilled")
    return {session: Progress(*progress) for session, *progress in rows}


def save(store: Store, progress: Iterable[tuple[str, Progress]]) -> None:
    rows = [(session, *its) for session, its in progress]
    store.execute_many("INSERT OR REPLACE INTO distilled VALUES (?, ?, ?, ?)", rows)


def clear_failures(store: Store) -> None:
    store.execute("UPDATE distilled SET failures = 0, reason = '' WHERE failures")


def advance(store: Store, session: str, until: int) -> None:
    """Another machine has read so far."""
    store.execute(
        "INSERT INTO distilled VALUES (?, ?, 0, '') ON CONFLICT (session) DO UPDATE"
        " SET until = excluded.until, failures = 0, reason = '' WHERE excluded.until > until",
        (session, until),
    )
