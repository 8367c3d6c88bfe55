"""The change from the period before."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from amnesia.measure import conversation, hours
from amnesia.measure.facts import Fact
from amnesia.measure.window import Window


@dataclass(frozen=True, slots=True)
class Previous:
    since: date
    until: date
    active_hours: float | None
    hands_on_hours: float | None
    sessions: int | None
    prompts: int | None
    active_hours_change: float | None
    """The relative change: 0.25 is a quarter more. None without all the hours to compare."""
    partly_covered: list[str]
    """Clients in use now whose history starts too late to cover that period."""


def previous(window: Window, history_starts: Mapping[str, int], now: int) -> Fact[Previous]:
    """Compare with the period before. `history_starts` has each client's first stored moment."""
    period, remaining = window.period.previous(), window.period.end - now
    is_unfinished = window.period.start <= now < window.period.end
    earlier = Window(window.frames, period, period.end - remaining if is_unfinished else None)
    basis = earlier.basis(
        "The same number of days just before, if the stored history reaches back to their start. "
        "While the period is not over, they are cut off at the same point.",
        earlier.sessions,
        "sessions",
    )
    covering = {c for c, at in history_starts.items() if period.zone.day(at) <= period.first}
    if not covering:
        return Fact(None, basis)
    before, after = hours.active_hours(earlier).value, hours.active_hours(window).value
    uncovered = sorted(set(window.sessions["client"]) - covering)
    found = Previous(
        period.first,
        period.last,
        before,
        hours.hands_on_hours(earlier).value,
        conversation.sessions(earlier).value,
        conversation.prompts(earlier).value,
        round(after / before - 1, 4) if before and after is not None and not uncovered else None,
        uncovered,
    )
    return Fact(found, basis)
