"""How a stuck thread ended, judged by what followed it. No claim of the agent's outranks that."""

from collections.abc import Callable, Sequence
from enum import Enum, StrEnum
from itertools import takewhile
from typing import NamedTuple

from amnesia.core.timeline import HOUR, TYPED_KINDS, StrippedEvent
from amnesia.measure.stuck import signs
from amnesia.measure.stuck.signs import TIES
from amnesia.measure.stuck.threads import ASKS_AFTERWARDS, Inference, Thread
from amnesia.measure.stuck.turns import AskTurn, supposed_turns

_ONGOING_WITHIN = HOUR
_MOVED_ON_AFTER = 2

Asks = Callable[[], list[tuple[int, str]]]
"""Reads the time and text of some asks, and is called only if they are needed."""


class Ending(StrEnum):
    RESOLVED = "resolved"
    UNRESOLVED = "unresolved"
    ONGOING = "ongoing"
    UNKNOWN = "unknown"


class Ground(Enum):
    """A sign of how a thread ended: the outcome that it suggests, and the words for it."""

    SAID_SO = Ending.RESOLVED, "You said that it works."
    PASSED = Ending.RESOLVED, "The command that kept failing passed."
    COMMITTED = Ending.RESOLVED, "A commit followed the last fix."
    MOVED_ON = Ending.RESOLVED, "Your next request left the files of the fix alone."
    NEXT_SESSION = Ending.RESOLVED, "Your next session did not start with the same ask."
    READ_AS_RESOLVED = Ending.RESOLVED, "A model took this turn to show that it was resolved."
    GAVE_UP = Ending.UNRESOLVED, "You gave up."
    FAILED = Ending.UNRESOLVED, "The command that kept failing failed on its last run too."
    UNTRIED = Ending.UNRESOLVED, "The agent did not finish an answer to your last ask."
    READ_AS_UNRESOLVED = Ending.UNRESOLVED, "A model took this turn to show that it was not fixed."
    RECENT = Ending.ONGOING, "You were still at it within the last hour."
    CAME_BACK = Ending.UNKNOWN, "A later ask looks like the same problem."
    NONE = Ending.UNKNOWN, "Nothing that followed shows whether the last attempt worked."


class Verdict(NamedTuple):
    """The sign that ended a thread, and the turn that shows it, if one does."""

    ground: Ground
    shown_by: AskTurn | StrippedEvent | None = None

    @property
    def outcome(self) -> Ending:
        return self.ground.value[0]

    @property
    def words(self) -> str:
        return self.ground.value[1]


def ending(thread: Thread, now: int, next_asks: Asks = list, later_asks: Asks = list) -> Verdict:
    """Judge how a thread ended.

    `next_asks` are those of the project's next session. `later_asks` are those of all its sessions
    in the hours after the thread: nothing counts as resolved if the same request is among them.
    """
    if thread.inference:
        verdict = _inferred(thread, thread.inference, now, next_asks)
    else:
        verdict = _counted(thread, now, next_asks)
    if verdict.outcome is Ending.RESOLVED or verdict.ground is Ground.NONE:
        # A turn that shows the fix to work outweighs a repeat that came before it.
        since = thread.turns[-1].at
        if verdict.shown_by and verdict.ground in {Ground.SAID_SO, Ground.READ_AS_RESOLVED}:
            since = verdict.shown_by.at
        later = supposed_turns(ask for ask in later_asks() if ask[0] > since)
        for turn in later:
            if any(signs.is_same_request(ask, turn) for ask in thread.turns):
                return Verdict(Ground.CAME_BACK, turn)
    return verdict


def _inferred(thread: Thread, told: Inference, now: int, next_asks: Asks) -> Verdict:
    """Take a model's word for the ending, unless what followed speaks against it."""
    if told.outcome != Ending.RESOLVED or not told.shown_by:
        unread = thread.afterwards[:1] and thread.afterwards[0].at > told.read_until
        if unread and thread.afterwards[0].said.satisfied:
            return Verdict(Ground.SAID_SO, thread.afterwards[0])
        if told.outcome == Ending.UNRESOLVED:
            return Verdict(Ground.READ_AS_UNRESOLVED, told.shown_by)
        is_recent = _counted(thread, now, list).ground is Ground.RECENT
        return Verdict(Ground.RECENT if is_recent else Ground.NONE)
    if told.shown_by.kind not in TYPED_KINDS:
        since = [turn for turn in thread.afterwards if turn.at > told.shown_by.at]
        if len(thread.afterwards) < _MOVED_ON_AFTER:
            since += supposed_turns(next_asks()[:ASKS_AFTERWARDS])
        since = list(takewhile(lambda turn: not turn.said.satisfied, since))
        persists = next((turn for turn in since[:1] if turn.said.persists), None)
        if again := persists or _return_to(thread.turns, since):
            return Verdict(Ground.CAME_BACK, again)
    return Verdict(Ground.READ_AS_RESOLVED, told.shown_by)


def _counted(thread: Thread, now: int, next_asks: Asks) -> Verdict:
    last, afterwards = thread.turns[-1], thread.afterwards
    if outright := _said_or_passed(thread):
        return outright
    moved_on = len(afterwards) >= _MOVED_ON_AFTER or any(
        turn.said.routine or turn.committed for turn in afterwards
    )
    if now - thread.ended_at <= _ONGOING_WITHIN and not moved_on:
        return Verdict(Ground.RECENT)
    is_untried = not (last.answered or any(turn.files for turn in afterwards))
    if is_untried or thread.kept_failing.intersection(last.failing):
        return Verdict(Ground.UNTRIED if is_untried else Ground.FAILED)
    if again := _return_to([last], afterwards):
        return Verdict(Ground.CAME_BACK, again)
    if not last.files:
        return Verdict(Ground.NONE)
    return _kept(thread) if moved_on else _left_behind(last, next_asks())


def _said_or_passed(thread: Thread) -> Verdict | None:
    """Look for the person's own word on the ending, or a pass of the failing command."""
    turns = thread.turns[-1], *thread.afterwards
    if gave_up := next((turn for turn in turns[:2] if turn.said.gives_up), None):
        return Verdict(Ground.GAVE_UP, gave_up)
    if satisfied := next((turn for turn in turns[1:] if turn.said.satisfied), None):
        return Verdict(Ground.SAID_SO, satisfied)
    if any(thread.kept_failing & turn.passing and not turn.failing for turn in turns):
        return Verdict(Ground.PASSED)
    return None


def _kept(thread: Thread) -> Verdict:
    """See whether the person had the last fix committed, or left it alone for other work."""
    if commit := next((t for t in thread.afterwards if t.committed and not t.said.troubled), None):
        return Verdict(Ground.COMMITTED, commit)
    files = {name for turn in thread.turns for name in turn.files}
    work = next((turn for turn in thread.afterwards if not turn.said.routine), None)
    if work and not work.said.troubled and files.isdisjoint(work.files):
        return Verdict(Ground.MOVED_ON, work)
    return Verdict(Ground.NONE)


def _left_behind(last: AskTurn, next_asks: list[tuple[int, str]]) -> Verdict:
    """See whether the next session got on with other work. After a commit, a new fault counts."""
    turns = supposed_turns(next_asks[:ASKS_AFTERWARDS])
    if again := _return_to([last], turns):
        return Verdict(Ground.CAME_BACK, again)
    if len(turns) >= _MOVED_ON_AFTER and (last.committed or not turns[0].said.troubled):
        return Verdict(Ground.NEXT_SESSION, turns[0])
    return Verdict(Ground.NONE)


def _return_to(asks: Sequence[AskTurn], later: Sequence[AskTurn]) -> AskTurn | None:
    """Find the first later turn that is tied to one of some asks."""
    tied = (t for t in later if any(TIES.intersection(signs.in_turn(t, [ask])) for ask in asks))
    return next(tied, None)
