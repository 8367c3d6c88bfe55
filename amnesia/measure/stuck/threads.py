"""Gathering a session's setbacks into threads, one for each problem, and keeping the stuck ones."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import NamedTuple

from amnesia.core.language import asking_words
from amnesia.core.timeline import DAY, MINUTE, Kind, StrippedEvent, digest, hexadecimal
from amnesia.measure.stuck import signs
from amnesia.measure.stuck.attempts import describe_attempt
from amnesia.measure.stuck.features import headline
from amnesia.measure.stuck.signs import OUTRIGHT, TIES, Sign, Signs
from amnesia.measure.stuck.turns import AskTurn

MIN_ASKS = 3
ASKS_AFTERWARDS = 4
"""How many of the asks that follow a thread are read to judge its ending."""
_ASKS_BACK = 6
_MAX_TURNS_APART = 2
_MAX_PAUSE_MS = 2 * DAY
_MIN_LENGTH_MS = 3 * MINUTE
_OUTRIGHT_POINTS = 5
"""The points for a turn with any of the outright signs. Every other sign adds one."""
_SETBACK_POINTS = 2
_STUCK_POINTS = 11
"""The points at which a thread is stuck, such as two outright setbacks and one more sign."""
_TIMES = ("twice", *(f"{n} times" for n in ("three", "four", "five", "six", "seven", "eight")))
_REASONS = {Sign.SAME_FAILURE: "the same tool failure", Sign.REPEATED: "nearly the same thing"}


class Inference(NamedTuple):
    """What a model said of a thread. Its words are empty once they are forgotten."""

    problem: str
    tried: list[str]
    outcome: str
    shown_by: StrippedEvent | None
    """The turn that shows the outcome."""
    read_until: int


class Thread(NamedTuple):
    """The asks about a problem on which a session got stuck, with all that the session shows."""

    title: str
    """The first ask that says what it is about, or the reason if they only pasted."""
    reason: str
    turns: list[AskTurn]
    attempts: list[str]
    """What the agent tried in each of those turns. Empty where that is not known."""
    kept_failing: set[str]
    """The programs that failed in the same way from one turn to another."""
    afterwards: list[AskTurn]
    """The session's next few turns."""
    ended_at: int
    minutes: int
    inference: Inference | None = None
    """None if the thread was found by counting signs."""

    @property
    def id(self) -> str:
        """A hash of its first ask's key, so it stays the same as the thread grows."""
        return hexadecimal(digest("stuck", self.turns[0].key))

    @property
    def asks(self) -> int:
        """How many asks lie from the first about the problem to the last."""
        return self.turns[-1].position - self.turns[0].position + 1

    @property
    def tried(self) -> list[str]:
        told = self.inference.tried if self.inference else []
        return told or list(dict.fromkeys(filter(None, self.attempts)))


def stuck_threads(session: Sequence[AskTurn], idle_limit: int) -> list[Thread]:
    """Find the stuck threads among a session's turns, oldest first."""
    return [
        describe(turns, setbacks, session, idle_limit)
        for turns, setbacks in _by_problem(session)
        if _is_stuck(turns, setbacks)
    ]


def may_be_stuck(session: Sequence[AskTurn]) -> bool:
    """Tell from its asks whether a session could be stuck, whatever the agent did."""
    found = (signs.in_turn(turn, before) for turn, before in _with_attempts_before(session))
    return len(session) >= MIN_ASKS and any(map(TIES.intersection, found))


def _by_problem(session: Sequence[AskTurn]) -> list[tuple[list[AskTurn], list[Signs]]]:
    """Give each problem's turns, and the signs in those of them that were setbacks."""
    problems = []
    turns: list[AskTurn] = []
    setbacks: list[Signs] = []
    is_open = False
    for turn, before in _with_attempts_before(session):
        found = signs.in_turn(turn, before)
        is_open = is_open and not turn.said.satisfied
        if _points(found) < _SETBACK_POINTS:
            continue
        raised = {earlier for sign, earlier in found.items() if sign in TIES}
        if not (is_open and _continues(turns, turn, raised)):
            if not raised:
                continue
            turns, setbacks = [t for t in before if t in raised and not t.said.routine], []
            problems.append((turns, setbacks))
            is_open = True
        turns.append(turn)
        setbacks.append(found)
    return problems


def _continues(turns: list[AskTurn], turn: AskTurn, raised: set[AskTurn]) -> bool:
    """Tell whether a setback points back to one of a problem's turns, or closely follows them."""
    last = turns[-1]
    follows = (
        turn.position - last.position <= _MAX_TURNS_APART and turn.at - last.at <= _MAX_PAUSE_MS
    )
    return follows or not raised.isdisjoint(turns[-_ASKS_BACK:])


def _is_stuck(turns: list[AskTurn], setbacks: list[Signs]) -> bool:
    return (
        len(turns) >= MIN_ASKS
        and turns[-1].at - turns[0].at >= _MIN_LENGTH_MS
        and sum(map(_points, setbacks)) >= _STUCK_POINTS
    )


def _points(found: Signs) -> int:
    return len(found.keys() - OUTRIGHT) + _OUTRIGHT_POINTS * (not OUTRIGHT.isdisjoint(found))


def _with_attempts_before(turns: Sequence[AskTurn]) -> Iterator[tuple[AskTurn, list[AskTurn]]]:
    """Pair each ask with the few attempts before it, back to the last word that all was well."""
    recent: deque[AskTurn] = deque(maxlen=_ASKS_BACK)
    for turn, following in zip(turns, [*turns[1:], None], strict=False):
        if following and signs.is_resend(turn, following):
            continue
        if turn.said.satisfied:
            recent.clear()
        yield turn, [earlier for earlier in recent if _is_attempt(earlier, turn)]
        recent.append(turn)


def _is_attempt(earlier: AskTurn, turn: AskTurn) -> bool:
    return earlier.answered and turn.at - earlier.at <= _MAX_PAUSE_MS


def describe(
    turns: list[AskTurn], setbacks: list[Signs], session: Sequence[AskTurn], idle_limit: int
) -> Thread:
    """Make a thread of some of a session's turns, with its time counted from the events."""
    start, end = turns[0].position, turns[-1].position + 1
    events = [event for turn in session[start:end] for event in turn.events]
    moments = sorted(at for event in events for at in (event.at, event.ended_at) if at)
    gaps = (later - earlier for earlier, later in pairwise(moments))
    failed = (found[Sign.SAME_FAILURE] for found in setbacks if Sign.SAME_FAILURE in found)
    reason = _reason(turns, setbacks, end - start)
    return Thread(
        title=next(filter(None, (headline(turn.text) for turn in turns)), reason),
        reason=reason,
        turns=_without_events(turns),
        attempts=[describe_attempt(turn, _follow_ups(turn, turns, session)) for turn in turns],
        kept_failing={program for turn in failed for program in turn.failing},
        afterwards=_without_events(session[end : end + ASKS_AFTERWARDS]),
        ended_at=moments[-1],
        minutes=round(sum(gap for gap in gaps if gap <= idle_limit) / MINUTE),
    )


def _follow_ups(
    turn: AskTurn, turns: list[AskTurn], session: Sequence[AskTurn]
) -> Sequence[AskTurn]:
    """Return the turns up to a thread's next ask or, after its last, those that carry it on."""
    start = turn.position + 1
    if following := next((later for later in turns if later.position >= start), None):
        return session[start : following.position]

    def carries_on(later: AskTurn) -> bool:
        is_answer = later.events[0].kind == Kind.FEEDBACK or not asking_words(later.text)
        return is_answer or not session[later.position - 1].answered

    return list(takewhile(carries_on, session[start : start + ASKS_AFTERWARDS]))


def _without_events(turns: Sequence[AskTurn]) -> list[AskTurn]:
    """Copy turns without their events and replies, so that a thread is small enough to cache."""
    return [replace(turn, events=[], replies=[]) for turn in turns]


def _reason(turns: list[AskTurn], setbacks: list[Signs], among: int) -> str:
    """Say why a thread counts as stuck, naming a cause only if it holds for most of it.

    `among` is the number of asks from its first to its last, those on other subjects included.
    """

    def often(count: int, *, spelled: bool = True) -> str:
        if count < among:
            return f"in {count:,} of {among:,} asks"
        words = dict(enumerate(_TIMES if spelled else _TIMES[:1], start=2))
        return words.get(count, f"{count:,} times")

    asks = len(turns)
    pastes = Counter(error for turn in turns for error in turn.said.errors)
    if 2 * (most := max(pastes.values(), default=0)) > asks:
        return f"the same error, pasted {often(most, spelled=False)}"
    if all(turn.said.errors for turn in turns):
        return f"one error after another, pasted {often(asks, spelled=False)}"
    for sign, reason in _REASONS.items():
        count = sum(sign in found for found in setbacks)
        if 2 * count > len(setbacks):
            return f"{reason} {often(count + 1)}"
    return f"the same problem raised {often(asks)}"
