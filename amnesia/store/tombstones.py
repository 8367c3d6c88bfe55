"""What was forgotten, as hashes, so that nothing brings it back."""

from collections.abc import Collection, Iterable
from typing import Literal

from amnesia.core.timeline import TYPED_KINDS, StrippedEvent, StrippedSession, digest
from amnesia.store.database import LISTED, Store, json_list

Kind = Literal["session", "event", "words", "belief", "project"]
"""What was forgotten. `words` marks a title, what a model wrote of a session, or a turn that stays
with a quote taken out.
"""

FORGOTTEN = "[forgotten]"


def session_key(session_id: str) -> int:
    return digest("session", session_id)


def title_key(session_id: str) -> int:
    return digest("title", session_id)


def reading_key(session_id: str) -> int:
    return digest("reading", session_id)


def has_lost_title(store: Store, session_id: str) -> bool:
    return bool(store.column("SELECT 1 FROM tombstones WHERE key = ?", (title_key(session_id),)))


def of_kind(store: Store, kind: Kind) -> set[int]:
    return set(store.column("SELECT key FROM tombstones WHERE kind = ?", (kind,)))


def add(store: Store, kind: Kind, keys: Iterable[int], at: int) -> None:
    store.execute_many(
        "INSERT INTO tombstones VALUES (?, ?, ?) ON CONFLICT (key) DO UPDATE"
        " SET kind = iif(kind = 'event', kind, excluded.kind), at = max(at, excluded.at)",
        [(key, kind, at) for key in keys],
    )


def among(store: Store, keys: Collection[int]) -> dict[int, tuple[Kind, int]]:
    """Return the kind and time of the tombstone of each key that has one."""
    if not store.column("SELECT 1 FROM tombstones LIMIT 1"):
        return {}
    rows = store.execute(
        f"SELECT key, kind, at FROM tombstones WHERE key IN {LISTED}",  # noqa: S608
        (json_list(keys),),
    )
    return {key: (kind, at) for key, kind, at in rows}


def fingerprint(store: Store) -> str:
    """Return a text that changes when anything is forgotten."""
    return str(store.execute("SELECT count(*), max(at) FROM tombstones").fetchone())


def forgotten_at(store: Store, session: StrippedSession, aliases: Collection[int]) -> int:
    """Return when a session was forgotten, or its project after it had begun; else 0."""
    found = among(store, [session_key(session.id), *aliases]).values()
    times = (event.at for event in session.events if found)
    began = min(filter(None, [session.opened_at, *times]), default=0) if found else 0
    return max((at for kind, at in found if kind == "session" or 0 < began <= at), default=0)


def covers(store: Store, session: StrippedSession, aliases: Collection[int]) -> bool:
    """Tell whether a session is forgotten. If so forget its new events, which a fork may copy."""
    if at := forgotten_at(store, session, aliases):
        keys = [event.key for event in session.events]
        query = f"SELECT key FROM events WHERE key IN {LISTED}"  # noqa: S608
        add(store, "session", [session_key(session.id)], at)
        add(store, "event", set(keys) - set(store.column(query, (json_list(keys),))), at)
    return bool(at)


def survivors(store: Store, events: list[StrippedEvent]) -> list[StrippedEvent]:
    """Drop the forgotten events, and the forgotten words of the others."""
    found = among(store, [event.key for event in events])
    if not found:
        return events
    kept, cut_at = [], 0
    for event in events:
        if event.kind in TYPED_KINDS:
            cut_at = found[event.key][1] if event.key in found else 0
        if event.key not in found:
            # A plan that answers forgotten words and was not stored then has never been searched.
            if not (event.is_plan_or_menu and event.at <= cut_at):
                kept.append(event)
        elif found[event.key][0] == "words":
            stored = store.column("SELECT text FROM events WHERE key = ?", (event.key,))
            kept.append(event._replace(text=stored[0] if stored else FORGOTTEN, errors=""))
    return kept
