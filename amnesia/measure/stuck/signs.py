"""The signs that an ask is a setback, in what the person said and in what the agent then did."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import takewhile

from amnesia.core import language
from amnesia.core.language import dice_similarity
from amnesia.core.timeline import MINUTE
from amnesia.measure.stuck import cues
from amnesia.measure.stuck.features import MIN_SUBJECT_WORDS, Wording
from amnesia.measure.stuck.turns import AskTurn

_RESEND_WITHIN = 2 * MINUTE
_NEARLY_THE_SAME = 0.6
_SAME_TOPIC = 0.25
_SHARED_PASSAGES = 3
_MAX_SLOT_WORDS = 4
_REPLY_CHARS = 300


class Sign(Enum):
    SAME_ERROR = auto()
    SAME_FAILURE = auto()
    REPEATED = auto()
    PERSISTS = auto()
    ECHO = auto()
    SAME_TOPIC = auto()
    TROUBLE = auto()
    SAME_FILE = auto()
    SAME_FILE_AGAIN = auto()
    DIAGNOSIS = auto()


OUTRIGHT = frozenset({Sign.SAME_ERROR, Sign.SAME_FAILURE, Sign.REPEATED, Sign.PERSISTS})
"""The signs that show by themselves that a problem came back. The others only add up."""
TIES = OUTRIGHT | {Sign.ECHO, Sign.SAME_TOPIC}
"""The signs that an ask is about an earlier one, and not about a fresh fault."""

Signs = dict[Sign, AskTurn]
"""The signs in a turn, each with the earlier turn that it points to, or else the turn itself."""


def in_turn(turn: AskTurn, before: Sequence[AskTurn]) -> Signs:
    """Find the signs in a turn, given the attempts just before it, oldest first."""
    said = turn.said
    if not before or said.satisfied:
        return {}
    found = {sign: earlier for earlier in before for sign in _ties(earlier, turn)}
    last = next((t for t in reversed(before) if t.said.troubled or t.said.subject), before[-1])
    if _persists(last.said, said):
        if len(said.subject) < MIN_SUBJECT_WORDS:  # "still nothing" can mean no other topic
            found.setdefault(Sign.SAME_TOPIC, last)
        related = last.said.troubled or not last.files.isdisjoint(turn.files)
        found[Sign.PERSISTS] = found.get(Sign.SAME_TOPIC, last if related else turn)
    if said.complains or said.errors or (Sign.PERSISTS in found and last.said.complains):
        found[Sign.TROUBLE] = last
    # What the agent does in a setback it also does in steady work, so alone that shows nothing.
    return found | dict.fromkeys(_in_attempt(turn, before), last) if found else found


def is_same_request(earlier: AskTurn, later: AskTurn) -> bool:
    """Tell whether an ask repeats another's error or words, which holds even across sessions."""
    return not {Sign.SAME_ERROR, Sign.REPEATED}.isdisjoint(_ties(earlier, later))


def is_resend(earlier: AskTurn, later: AskTurn) -> bool:
    """Tell whether an ask was sent again, perhaps edited, before the agent had a fair try."""
    if earlier.answered and (later.at - earlier.at >= _RESEND_WITHIN or earlier.files):
        return False
    one, other = earlier.said, later.said
    alike = dice_similarity(frozenset(one.words), frozenset(other.words)) >= _NEARLY_THE_SAME
    return alike or bool(one.errors & other.errors)


def _ties(earlier: AskTurn, later: AskTurn) -> Iterator[Sign]:
    one, other = earlier.said, later.said
    shipped = earlier.committed or later.committed
    if one.errors & other.errors:
        yield Sign.SAME_ERROR
    if not (shipped or set(earlier.failing.values()).isdisjoint(later.failing.values())):
        yield Sign.SAME_FAILURE
    if one.routine or other.routine:
        return
    if len(one.passages & other.passages) >= _SHARED_PASSAGES and not _is_stock(one, other):
        yield Sign.ECHO
    alike = dice_similarity(one.subject, other.subject)
    if alike < _SAME_TOPIC or _fills_a_slot(one, other):
        return
    if alike >= _NEARLY_THE_SAME and _repeats(earlier, later):
        yield from (Sign.REPEATED, Sign.SAME_TOPIC)
    elif other.troubled:
        yield Sign.SAME_TOPIC


def _is_stock(one: Wording, other: Wording) -> bool:
    """Recognise a request that is used again as it stands, or with a part changed."""
    return not other.troubled and (one.words == other.words or _fills_a_slot(one, other))


def _repeats(earlier: AskTurn, later: AskTurn) -> bool:
    """Tell whether an ask much like an earlier one is a retry, and not a habit."""
    one, other = earlier.said, later.said
    if len(other.subject) < MIN_SUBJECT_WORDS or (one.errors and other.errors):
        return False
    elsewhere = earlier.files and later.files and earlier.files.isdisjoint(later.files)
    habit = one.words == other.words or other.enquires or earlier.committed or later.committed
    return other.troubled or not (habit or elsewhere)


def _persists(last: Wording, said: Wording) -> bool:
    if said.persists:
        return not _is_a_list(last, said)
    return said.complains and not (said.subject or said.errors)  # a bare "doesn't work"


def _in_attempt(turn: AskTurn, before: Sequence[AskTurn]) -> Iterator[Sign]:
    again = [not turn.files.isdisjoint(earlier.files) for earlier in before if earlier.files]
    if again and again[-1]:
        yield Sign.SAME_FILE
    if sum(again) > 1:
        yield Sign.SAME_FILE_AGAIN
    told = " ".join(language.normal(reply[:_REPLY_CHARS]) for reply in turn.replies)
    if cues.DIAGNOSES(told):
        yield Sign.DIAGNOSIS


def _is_a_list(one: Wording, other: Wording) -> bool:
    """Recognise items of a list: "the header is still blue", "the footer is still blue".

    What changes after "still" is only how the fault is put: "the page is still blank", "…empty".
    """
    if not (one.persists and one.subject & other.subject and _fills_a_slot(one, other)):
        return False
    return not cues.PERSISTS(" ".join(one.words[: _common_start(one.words, other.words)]))


def _fills_a_slot(one: Wording, other: Wording) -> bool:
    """Recognise one sentence with a part changed: "translate page 3", "translate page 4"."""
    head = _common_start(one.words, other.words)
    tail = _common_start(one.words[head:][::-1], other.words[head:][::-1])
    old, new = (said.words[head : len(said.words) - tail] for said in (one, other))
    if max(len(old), len(new)) > min(_MAX_SLOT_WORDS, head + tail) or set(old) & set(new):
        return False
    return bool(old and new and one.subject - other.subject and other.subject - one.subject)


def _common_start(one: tuple[str, ...], other: tuple[str, ...]) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))
