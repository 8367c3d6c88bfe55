"""Telling the sessions that a person types through a host, such as T3 Code, from programs'.

Both reach Claude Code through its SDK, and are marked alike. A program sends one prompt, or answers
at once, at length or in the same words each time. A person reads first, and then says a little.
"""

from collections import Counter
from collections.abc import Collection, Iterable

import orjson

from amnesia.core import phrases
from amnesia.core.lazy import pattern
from amnesia.core.timeline import PERSON_KINDS, SECOND, Kind, StrippedSession
from amnesia.store import Store, history, rows
from amnesia.store.database import Row
from amnesia.store.history import StoredSession

_LAUNCHERS = frozenset({"sdk-ts", "sdk-py"})
_MIN_PAUSE = 5 * SECOND
_MAX_TYPED_CHARS = 500
_SIGNS_NEEDED = 2
_OPENING_WORDS = 3
_WORD = pattern(r"[^\W\d]+")


def recognise(store: Store, numbers: Collection[int]) -> None:
    """Make those of these sessions the person's that they typed, in the caller's transaction."""
    for session in history.with_numbers(store, numbers):
        if session.launcher in _LAUNCHERS and _was_typed(rows.events(store, session.number)):
            rows.clear_launcher(store, session.number)


def as_recognised(store: Store, session: StrippedSession) -> StrippedSession:
    """Keep a new read from marking a session as a program's again."""
    stored = rows.session(store, session.id) if session.launcher in _LAUNCHERS else None
    is_own = stored and stored["firsthand"] and not stored["launcher"]
    return session._replace(launcher="") if is_own else session


def how_to_claim(store: Store, among: Iterable[StoredSession]) -> str:
    """Say how many sessions are left out that a person may have typed, and how to claim them."""
    left_out = Counter(s.launcher for s in among if s.automated and s.launcher in _LAUNCHERS)
    if not left_out:
        return ""
    claim = orjson.dumps([*store.settings.claim, *sorted(left_out)]).decode()
    count, them = left_out.total(), "it" if left_out.total() == 1 else "them"
    return (
        f"Left out as automated: {phrases.counted(count, 'session')} from Claude Code's SDK. If "
        f"you typed {them} in a host such as T3 Code, set `claim = {claim}` in config.toml."
    )


def _was_typed(events: Iterable[Row]) -> bool:
    """Tell whether a session shows enough signs of a person, a follow-up among them.

    The signs are a short follow-up in new words after a pause, its being a question or opening in
    lower case, and an interruption.
    """
    signs, worked_until, was_interrupted = 0, 0, False
    openings: set[tuple[str, ...]] = set()
    for event in events:
        kind, at, text = event["kind"], event["at"], event.get("text", "")
        if kind not in PERSON_KINDS and not event.get("subagent"):
            worked_until = max(worked_until, at, event.get("ended_at", 0))
        elif kind == Kind.INTERRUPT:
            was_interrupted = True
        elif kind == Kind.PROMPT and text:
            opening = tuple(_WORD.findall(text[:_MAX_TYPED_CHARS].lower())[:_OPENING_WORDS])
            is_new = opening not in openings and len(text) <= _MAX_TYPED_CHARS
            if is_new and 0 < worked_until <= at - _MIN_PAUSE:
                signs += 1 + (text[0].islower() or text.endswith(("?", "\uff1f")))
                if signs + was_interrupted >= _SIGNS_NEEDED:
                    return True
            openings.add(opening)
    return False
