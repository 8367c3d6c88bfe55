"""Counting a session's compactions, each of which throws away the reminders that it was given."""

from itertools import count

from amnesia.serving import notes
from amnesia.store import Store


def so_far(store: Store, session: str) -> int:
    return next(number for number in count() if not notes.was_told(store, _name(session, number)))


def note_one(store: Store, session: str) -> None:
    if session:
        notes.note_told(store.home, [_name(session, so_far(store, session))])


def _name(session: str, number: int) -> str:
    return f"compaction {session} {number}"
