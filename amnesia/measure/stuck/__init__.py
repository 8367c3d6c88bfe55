"""Where effort stopped turning into progress. No store, clock or model, and quick to import.

A session's events become `turns`, each an ask and the agent's attempt at it. `signs` finds what
marks a turn as a setback, `threads` gathers the setbacks by problem, and `endings` judges how a
thread ended. `measure.episodes` shows a stuck thread as an episode.
"""

from collections.abc import Sequence

from amnesia.core.timeline import MINUTE, StrippedEvent
from amnesia.measure.stuck.endings import Ending, Verdict, ending
from amnesia.measure.stuck.threads import Thread, stuck_threads
from amnesia.measure.stuck.turns import AskTurn, turns_of

__all__ = ["AskTurn", "Ending", "Thread", "Verdict", "ending", "find", "judge"]

_IDLE_LIMIT = 15 * MINUTE


def find(events: Sequence[StrippedEvent], *, idle_limit: int = _IDLE_LIMIT) -> list[Thread]:
    """Find the stuck threads in one session's events, oldest first."""
    return stuck_threads(turns_of(events), idle_limit)


def judge(events: Sequence[StrippedEvent], *, idle_limit: int = _IDLE_LIMIT) -> Thread | None:
    """Find the thread that a session is stuck in as of its last event. Its tail is enough."""
    now = max((event.at for event in events), default=0)
    found = find(events, idle_limit=idle_limit)
    return next((t for t in found if ending(t, now).outcome is Ending.ONGOING), None)
