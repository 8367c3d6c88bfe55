"""A session's title: its client's, a model's, its plan's heading, or its first real request."""

import re
from collections.abc import Iterable, Iterator

from amnesia.core import language
from amnesia.core.language import asking_words, only_agrees
from amnesia.store import Store, history, readings
from amnesia.store.history import StoredSession

_MAX_CHARS = 80
_LONGEST_WORD = 30
_LINK = re.compile(r"\[([^\[\]]+)\]\(\w+://[^\s)]*\)")
_SCHEME = re.compile(r"\bhttps?://(?:www\.)?")
_HEADING = re.compile(r"\s*#{1,3} +(.+)")
_PLAN_LABEL = re.compile(
    r"^(?:implementation )?plan\s*(?:[:：]|[—–-] )\s*|(?:\s+[—–-]|:)?\s+implementation plan$"
    r"|(?:(?<=feature)|(?<=review)|(?<=fix)) plan\b",
    re.IGNORECASE,
)
_SECTION = re.compile(
    r"(?:(?:the|proposed|implementation|final|revised) )?"
    r"(?:plan|summary|context|overview|goals?|background|problem|steps)",
    re.IGNORECASE,
)
"""Matches a heading that any plan could have."""
# Greetings and the routine of git open many sessions, and say nothing of the work.
_ROUTINE = """
    hi hello hey hm hmm oh lets get back switch checkout check out main master branch pull push
    commit merge merged rebase fetch sync git pr create open new latest current changes work
    everything where left off
"""
_ROUTINE_WORDS = frozenset(_ROUTINE.split())


def title(store: Store, session: StoredSession) -> str:
    """Return a session's written title, else its first request. Empty if it has neither."""
    return written(store, session) or first_request(
        store, session, session.started_at, session.ended_at + 1
    )


def written(store: Store, session: StoredSession) -> str:
    """Return a session's given title, else the heading of its first plan, else nothing."""
    return given(store, session) or next(
        iter(plan_headings(store, session, session.started_at, session.ended_at + 1)), ""
    )


def given(store: Store, session: StoredSession) -> str:
    """Return the title that the client gave a session, else a model's, else nothing."""
    return next(all_given(store, session), "")


def all_given(store: Store, session: StoredSession) -> Iterator[str]:
    """Yield the client's title for a session and then a model's, where there is one."""
    if session.title:
        yield session.title
    if by_model := readings.title(store, session.id):
        yield by_model


def plan_headings(store: Store, session: StoredSession, start: int, end: int) -> list[str]:
    """List the headings of the plans that were proposed or approved in a stretch of time."""
    found = filter(None, map(_HEADING.match, history.plans(store, session, start, end)))
    plain = (_PLAN_LABEL.sub("", without_links(h[1]).replace("**", "").strip()) for h in found)
    return [_cut(text, readings.MAX_TITLE_CHARS) for text in plain if not _SECTION.fullmatch(text)]


def first_request(store: Store, session: StoredSession, start: int, end: int) -> str:
    """Find the first request in a stretch of time that has a subject, else any but a go-ahead."""
    lesser = ""
    for typed in history.requests(store, session, start, end):
        text = _SCHEME.sub("", without_links(language.MARKER.sub(_kept_marker, typed)))
        words = asking_words(language.MARKER.sub(" ", text))
        if len(words) > 1 and not is_routine(words):
            return _cut(text)
        lesser = lesser or (text if words else "")
    return _cut(lesser)


def without_links(text: str) -> str:
    """Replace each Markdown link with its words."""
    return _LINK.sub(r"\1", text)


def is_routine(words: Iterable[str]) -> bool:
    """Tell whether words only greet, agree, or ask for the routine of git."""
    return all(word in _ROUTINE_WORDS or only_agrees(word) for word in words)


def _kept_marker(marker: re.Match[str]) -> str:
    """Keep a marker that stands for a word of the sentence, and drop one for a block."""
    return marker[0] if marker[0] in {"[path]", "[secret]", "[private]", "[forgotten]"} else " "


def _cut(text: str, most: int = _MAX_CHARS) -> str:
    text = " ".join(text.split()).lstrip("#>*- ")
    if len(text) <= most:
        return text.rstrip(": ")
    # An address is cut between its parts, and a script without spaces anywhere.
    ends = (text.rfind(mark, most - _LONGEST_WORD, most) for mark in " /")
    end = next((at for at in ends if at > 0), most - 1)
    return text[:end].rstrip(" ,;:.-") + "…"
