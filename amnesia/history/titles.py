"""A title for a session that its client gave none: a model's, or its first real request."""

import re
from collections.abc import Iterable

from amnesia.core import language
from amnesia.core.language import asking_words, only_agrees
from amnesia.store import Store, history, readings
from amnesia.store.history import StoredSession

_MAX_CHARS = 80
_LONGEST_WORD = 30
_LINK = re.compile(r"\[([^\[\]]+)\]\(\w+://[^\s)]*\)")
_SCHEME = re.compile(r"\bhttps?://(?:www\.)?")
# Greetings and the routine of git open many sessions, and say nothing of the work.
_ROUTINE = """
    hi hello hey hm hmm oh lets get back switch checkout check out main master branch pull push
    commit merge merged rebase fetch sync git pr create open new latest current changes work
    everything where left off
"""
_ROUTINE_WORDS = frozenset(_ROUTINE.split())


def title(store: Store, session: StoredSession) -> str:
    """Return a session's given title, else its first request. Empty if nothing was asked."""
    return given(store, session) or first_request(
        store, session, session.started_at, session.ended_at + 1
    )


def given(store: Store, session: StoredSession) -> str:
    """Return the title that the client gave a session, else a model's, else nothing."""
    return session.title or readings.title(store, session.id)


def first_request(store: Store, session: StoredSession, start: int, end: int) -> str:
    """Find the first request in a stretch of time that has a subject, else any but a go-ahead."""
    lesser = ""
    for typed in history.requests(store, session, start, end):
        text = _SCHEME.sub("", _LINK.sub(r"\1", language.MARKER.sub(_kept_marker, typed)))
        words = asking_words(language.MARKER.sub(" ", text))
        if len(words) > 1 and not is_routine(words):
            return _cut(text)
        lesser = lesser or (text if words else "")
    return _cut(lesser)


def is_routine(words: Iterable[str]) -> bool:
    """Tell whether words only greet, agree, or ask for the routine of git."""
    return all(word in _ROUTINE_WORDS or only_agrees(word) for word in words)


def _kept_marker(marker: re.Match[str]) -> str:
    """Keep a marker that stands for a word of the sentence, and drop one for a block."""
    return marker[0] if marker[0] in {"[path]", "[secret]", "[private]", "[forgotten]"} else " "


def _cut(text: str) -> str:
    text = " ".join(text.split()).lstrip("#>*- ")
    if len(text) <= _MAX_CHARS:
        return text.rstrip(": ")
    # An address is cut between its parts, and a script without spaces anywhere.
    ends = (text.rfind(mark, _MAX_CHARS - _LONGEST_WORD, _MAX_CHARS) for mark in " /")
    end = next((at for at in ends if at > 0), _MAX_CHARS - 1)
    return text[:end].rstrip(" ,;:.-") + "…"
