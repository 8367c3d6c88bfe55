"""How a stuck thread ended, judged by what followed it. No claim of the agent's outranks that."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from itertools import takewhile

from amnesia.core.timeline import HOUR, TYPED_KINDS
from amnesia.measure.stuck import signs
from amnesia.measure.stuck.signs import TIES
from amnesia.measure.stuck.threads import ASKS_AFTERWARDS, Inference, Thread
from amnesia.measure.stuck.turns import AskTurn, supposed_turns

_ONGOING_WITHIN = HOUR
_MOVED_ON_AFTER = 2


class Ending(StrEnum):
    RESOLVED = "resolved"
    UNRESOLVED = "unresolved"
    ONGOING = "ongoing"
    UNKNOWN = "unknown"


def ending(
    thread: Thread, now: int, next_asks: Callable[[], list[tuple[int, str]]] = list
) -> Ending:
    """Judge how a thread ended.

    `next_asks` reads the time and text of the asks in the project's next session. It is called only
    if the thread's own session leaves the ending open.
    """
    if thread.inference:
        return _inferred(thread, thread.inference, now, next_asks)
    return _counted(thread, now, next_asks)


def _inferred(
    thread: Thread, told: Inference, now: int, next_asks: Callable[[], list[tuple[int, str]]]
) -> Ending:
    """Take a model's word for the ending, unless what followed speaks against it."""
    if told.outcome != Ending.RESOLVED or not told.shown_by:
        unread = thread.afterwards[:1] and thread.afterwards[0].at > told.read_until
        if unread and thread.afterwards[0].said.satisfied:
            return Ending.RESOLVED
        if told.outcome == Ending.UNKNOWN and _counted(thread, now, list) is Ending.ONGOING:
            return Ending.ONGOING
        return Ending(told.outcome)
    if told.shown_by.kind in TYPED_KINDS:
        return Ending.RESOLVED
    since = [turn for turn in thread.afterwards if turn.at > told.shown_by.at]
    if len(thread.afterwards) < _MOVED_ON_AFTER:
        since += supposed_turns(next_asks()[:ASKS_AFTERWARDS])
    since = list(takewhile(lambda turn: not turn.said.satisfied, since))
    recurs = any(_returns_to(ask, since) for ask in thread.turns)
    return Ending.UNKNOWN if recurs or any(t.said.persists for t in since[:1]) else Ending.RESOLVED


def _counted(thread: Thread, now: int, next_asks: Callable[[], list[tuple[int, str]]]) -> Ending:
    last, afterwards, failed = thread.turns[-1], thread.afterwards, thread.kept_failing
    if any(turn.said.gives_up for turn in (last, *afterwards[:1])):
        return Ending.UNRESOLVED
    if _was_fixed(last, afterwards, failed):
        return Ending.RESOLVED
    moved_on = len(afterwards) >= _MOVED_ON_AFTER or any(
        turn.said.routine or turn.committed for turn in afterwards
    )
    if now - thread.ended_at <= _ONGOING_WITHIN and not moved_on:
        return Ending.ONGOING
    untried = not (last.answered or any(turn.files for turn in afterwards))
    if untried or failed.intersection(last.failing):
        return Ending.UNRESOLVED
    if not last.files or _returns_to(last, afterwards):
        return Ending.UNKNOWN
    kept = _was_kept(thread) if moved_on else _was_left_behind(last, next_asks())
    return Ending.RESOLVED if kept else Ending.UNKNOWN


def _was_fixed(last: AskTurn, afterwards: Sequence[AskTurn], failed: set[str]) -> bool:
    """Tell whether the person said that it works, or the failing command passed."""
    passed = any(failed & turn.passing and not turn.failing for turn in (last, *afterwards))
    return passed or any(turn.said.satisfied for turn in afterwards)


def _was_kept(thread: Thread) -> bool:
    """Tell whether the person had the last fix committed, or left it alone for other work."""
    if any(turn.committed for turn in thread.afterwards if not turn.said.troubled):
        return True
    files = {name for turn in thread.turns for name in turn.files}
    work = next((turn for turn in thread.afterwards if not turn.said.routine), None)
    return work is not None and not work.said.troubled and files.isdisjoint(work.files)


def _was_left_behind(last: AskTurn, next_asks: list[tuple[int, str]]) -> bool:
    """Tell whether the next session got on with other work. After a commit, a new fault counts."""
    turns = supposed_turns(next_asks[:ASKS_AFTERWARDS])
    if len(turns) < _MOVED_ON_AFTER or _returns_to(last, turns):
        return False
    return last.committed or not turns[0].said.troubled


def _returns_to(last: AskTurn, later: Sequence[AskTurn]) -> bool:
    return any(TIES.intersection(signs.in_turn(turn, [last])) for turn in later)
