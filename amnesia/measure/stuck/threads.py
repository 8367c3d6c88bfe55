"""Gathering setbacks into threads. Each session is read alone, and only openings are compared."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from amnesia.core.timeline import DAY, MINUTE
from amnesia.measure.stuck import signs
from amnesia.measure.stuck.signs import OUTRIGHT, TIES, Sign, Signs
from amnesia.measure.stuck.turns import AskTurn

_ASKS_BACK = 6
_MAX_TURNS_APART = 2
_OPENINGS_BACK = 40
_MAX_PAUSE_MS = 2 * DAY
_SHORTEST = 3 * MINUTE
_FEWEST_ASKS = 3
_OUTRIGHT_POINTS = 5
"""For any of the outright signs. Every other sign is one point."""
_SETBACK_AT = 2
_STUCK_AT = 11
"""Two outright setbacks with one more sign, or one among several weaker ones."""


@dataclass(slots=True, eq=False)
class Thread:
    """The asks about one problem, and the signs in those that were setbacks."""

    turns: list[AskTurn]
    setbacks: list[Signs] = field(default_factory=list)

    @property
    def is_stuck(self) -> bool:
        return (
            len(self.turns) >= _FEWEST_ASKS
            and self.turns[-1].at - self.turns[0].at >= _SHORTEST
            and sum(map(_points, self.setbacks)) >= _STUCK_AT
        )


def in_session(turns: Sequence[AskTurn]) -> list[Thread]:
    """Find the threads of one session, oldest first."""
    threads: list[Thread] = []
    is_open = False
    for turn, before in _with_attempts_before(turns):
        found = signs.in_turn(turn, before)
        is_open = is_open and not turn.said.satisfied
        if _points(found) < _SETBACK_AT:
            continue
        raised = {earlier for sign, earlier in found.items() if sign in TIES}
        if not (is_open and _continues(threads[-1], turn, raised)):
            if not raised:
                continue
            threads.append(Thread([t for t in before if t in raised and not t.said.routine]))
            is_open = True
        threads[-1].turns.append(turn)
        threads[-1].setbacks.append(found)
    return threads


def across_sessions(sessions: Iterable[Sequence[AskTurn]]) -> list[Thread]:
    """Find the faults with which more than one of a project's sessions opened."""
    openings = (turns[0] for turns in sessions if turns and turns[0].said.troubled)
    thread_of: dict[AskTurn, Thread] = {}
    recent: deque[AskTurn] = deque(maxlen=_OPENINGS_BACK)
    for turn in sorted(openings, key=lambda turn: (turn.at, turn.session)):
        for earlier in reversed(recent):
            if _is_attempt(earlier, turn) and (sign := signs.starts_over(earlier, turn)):
                thread = thread_of[turn] = thread_of.setdefault(earlier, Thread([earlier]))
                thread.turns.append(turn)
                thread.setbacks.append(dict.fromkeys((sign, Sign.TROUBLE), earlier))
                break
        recent.append(turn)
    return list(dict.fromkeys(thread_of.values()))


def joined(within: Iterable[Thread], across: Sequence[Thread]) -> list[Thread]:
    """Let a thread across sessions take in the threads that grew from its openings."""
    starting_at = {thread.turns[0]: thread for thread in within}
    whole = []
    for thread in across:
        parts = [thread, *(starting_at.pop(t) for t in thread.turns if t in starting_at)]
        turns = dict.fromkeys(turn for part in parts for turn in part.turns)
        setbacks = [found for part in parts for found in part.setbacks]
        whole.append(Thread(sorted(turns, key=lambda turn: turn.at), setbacks))
    return sorted([*whole, *starting_at.values()], key=lambda thread: thread.turns[0].at)


def may_hold_one(turns: Sequence[AskTurn]) -> bool:
    """Tell from its asks whether a session could be stuck, whatever the agent did."""
    found = (signs.in_turn(turn, before) for turn, before in _with_attempts_before(turns))
    return len(turns) >= _FEWEST_ASKS and any(map(TIES.intersection, found))


def _continues(thread: Thread, turn: AskTurn, raised: set[AskTurn]) -> bool:
    """Tell whether a setback points into a thread, or comes hard on its heels."""
    last = thread.turns[-1]
    follows = (
        turn.position - last.position <= _MAX_TURNS_APART and turn.at - last.at <= _MAX_PAUSE_MS
    )
    return follows or not raised.isdisjoint(thread.turns[-_ASKS_BACK:])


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
