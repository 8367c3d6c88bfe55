"""The ways in which an ask returns to an earlier one, and how much each says of being stuck."""

from enum import Enum
from itertools import takewhile

from amnesia.language import STOP_WORDS, likeness
from amnesia.stuck.turns import Turn
from amnesia.stuck.wording import Wording
from amnesia.timeline import MINUTE

_QUICK = 2 * MINUTE
_NEARLY_THE_SAME = 0.6
_SAME_REPORT = 0.45
_SAME_TOPIC = 0.25
_SMALLEST_SUBJECT = 3
_WIDEST_SLOT = 4


class Link(Enum):
    """In order of strength."""

    SAME_ERROR = "same error"
    SAME_FAILURE = "same failure"
    REPEATED = "repeated"
    PERSISTS = "persists"
    REWORDED = "reworded"
    PUSHES_BACK = "pushes back"
    NEW_ERROR = "new error"
    """It keeps a thread together, but a different error is progress."""

    @property
    def weight(self) -> float:
        return _WEIGHTS.get(self, 1)


_WEIGHTS = {Link.REWORDED: 0.75, Link.PUSHES_BACK: 0.5, Link.NEW_ERROR: 0}


def is_resend(earlier: Turn, later: Turn) -> bool:
    """The same ask, perhaps edited, before the agent had a fair try at it."""
    one, other = earlier.said, later.said
    alike = likeness(frozenset(one.words), frozenset(other.words)) >= _NEARLY_THE_SAME
    if not (alike or one.errors & other.errors):
        return False
    return not earlier.answered or (later.at - earlier.at < _QUICK and not earlier.files)


def by_content(earlier: Turn, later: Turn) -> Link | None:
    """How two asks of one session show, by what is in them, that they are about one problem."""
    one, other = earlier.said, later.said
    if one.errors & other.errors:
        return Link.SAME_ERROR
    if _fail_alike(earlier, later):
        return Link.SAME_FAILURE
    if other.moves_on or one.routine or other.routine or (one.errors and other.errors):
        return None
    if _repeats(earlier, later):
        return Link.REPEATED
    shared, alike = len(one.subject & other.subject), likeness(one.subject, other.subject)
    if other.persists and (shared > 1 or alike >= _SAME_TOPIC):
        return Link.PERSISTS
    if other.troubled and shared > 1 and alike >= _SAME_TOPIC and not _fills_a_slot(one, other):
        return Link.REWORDED
    return None


def by_position(previous: Turn, later: Turn) -> Link | None:
    """How an ask reacts to the attempt just before it. "Still nothing" names no subject."""
    one, other = previous.said, later.said
    if other.moves_on or one.routine:
        return None
    if one.errors and other.errors:
        return Link.NEW_ERROR
    bare = len(other.subject) < _SMALLEST_SUBJECT
    related = bool(one.subject & other.subject or previous.files & later.files)
    if other.persists and (bare or related or one.troubled) and not _is_a_list(one, other):
        return Link.PERSISTS
    if other.complains and not (other.subject or other.errors):
        return Link.PERSISTS
    if other.complains and one.troubled and not _fills_a_slot(one, other):
        if one.subject & other.subject:
            return Link.REWORDED
        if related:
            return Link.PUSHES_BACK
    if other.exasperated and (one.troubled or related):
        return Link.PUSHES_BACK
    return None


def across_sessions(earlier: Turn, later: Turn) -> Link | None:
    """Stricter, since many sessions open alike: "review this branch"."""
    one, other = earlier.said, later.said
    if later.at - earlier.at < _QUICK:  # one task handed to several agents at once
        return None
    if one.errors & other.errors:
        return Link.SAME_ERROR
    if one.routine or other.routine or (one.errors and other.errors):
        return None
    if len(one.subject & other.subject) < _SMALLEST_SUBJECT - other.persists:
        return None
    alike = likeness(one.subject, other.subject)
    if other.persists and alike >= _SAME_TOPIC and not _is_a_list(one, other):
        return Link.PERSISTS
    if _fills_a_slot(one, other) or earlier.committed:
        return None
    if (one.troubled or other.troubled) and alike >= _SAME_REPORT:
        return Link.REPEATED if alike >= _NEARLY_THE_SAME else Link.PERSISTS
    # With no cue to go by, a report typed afresh differs from a stock opening by not being a copy.
    retyped = one.words != other.words and alike >= _NEARLY_THE_SAME
    return Link.REPEATED if retyped and not _is_english(other) else None


def _fail_alike(earlier: Turn, later: Turn) -> bool:
    """A failure that the person commits over is one they live with."""
    if earlier.committed or later.committed:
        return False
    return not set(earlier.failing.values()).isdisjoint(later.failing.values())


def _repeats(earlier: Turn, later: Turn) -> bool:
    one, other = earlier.said, later.said
    if len(other.subject) < _SMALLEST_SUBJECT or _fills_a_slot(one, other):
        return False
    if likeness(one.subject, other.subject) < _NEARLY_THE_SAME:
        return False
    # Without a word of complaint, it is a chore if the work moved on in between.
    elsewhere = earlier.files and later.files and earlier.files.isdisjoint(later.files)
    return other.troubled or not (earlier.committed or later.committed or elsewhere)


def _is_a_list(one: Wording, other: Wording) -> bool:
    """Such as "the header is still blue", then "the footer is still blue"."""
    return one.persists and _fills_a_slot(one, other)


def _fills_a_slot(one: Wording, other: Wording) -> bool:
    """One sentence with another thing in it: "translate page 3", "translate page 4"."""
    head = _common_start(one.words, other.words)
    tail = _common_start(one.words[head:][::-1], other.words[head:][::-1])
    slot = max(len(one.words), len(other.words)) - head - tail
    swapped = one.subject - other.subject and other.subject - one.subject
    return bool(swapped) and slot <= min(_WIDEST_SLOT, head + tail)


def _common_start(one: tuple[str, ...], other: tuple[str, ...]) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))


def _is_english(said: Wording) -> bool:
    return all(map(str.isascii, said.words)) and len(STOP_WORDS.intersection(said.words)) > 0
