"""How much time there was, and where it went."""

from dataclasses import dataclass
from datetime import date

import polars as pl

from amnesia.measure import intervals, local_time
from amnesia.measure.facts import Fact, in_hours
from amnesia.measure.window import Window, sums

_LENGTH = pl.col("length").sum()


@dataclass(frozen=True, slots=True)
class Day:
    date: date
    active_hours: float | None
    """None on a day whose only work was in sessions with no times."""
    hands_on_hours: float | None
    prompts: int


@dataclass(frozen=True, slots=True)
class Share:
    """One project's or one client's part."""

    name: str | None
    """The project or client, or None for sessions whose folder was not recorded."""
    active_hours: float | None
    sessions: int
    prompts: int


def active_hours(window: Window) -> Fact[float]:
    return window.timed_fact(
        in_hours(intervals.total(window.active)),
        f"The time in which a session had no gap over {window.idle_minutes} between its events. "
        "A longer gap counts nothing, and sessions that overlap count once.",
    )


def hands_on_hours(window: Window) -> Fact[float]:
    return window.timed_fact(
        in_hours(intervals.total(window.hands_on)),
        f"Active time within {window.idle_minutes} after you typed, interrupted or refused.",
    )


def automated_hours(window: Window) -> Fact[float]:
    spans = window.automated_spans
    rule = "Active time of the sessions that a program started. Otherwise they count only in cost."
    return Fact(
        in_hours(intervals.total(intervals.union(spans))), window.basis(rule, spans, "spans")
    )


def parallel_hours(window: Window) -> Fact[float]:
    overlaps = intervals.depths(window.spans).filter(pl.col("depth") > 1)
    return window.timed_fact(
        in_hours(intervals.total(overlaps)),
        "Active time with two or more sessions active. A subagent is part of its session.",
    )


def most_at_once(window: Window) -> Fact[int]:
    deepest: int | None = intervals.depths(window.spans).select(pl.max("depth")).item()
    return window.timed_fact(deepest, "The most sessions that were active at one moment.")


def days(window: Window) -> Fact[list[Day]]:
    active = sums(window.local_active, "date", _LENGTH)
    hands_on = sums(window.local_hands_on, "date", _LENGTH)
    prompts = sums(
        local_time.locate(window.prompts.select("at"), window.period.zone), "date", pl.len()
    )
    untimed = local_time.locate(window.actions.filter("untimed").select("at"), window.period.zone)
    unknown = {day for day in untimed["date"].unique() if not active.get(day)}
    rows = [
        Day(day, None, None, prompts.get(day, 0))
        if day in unknown
        else Day(
            day, in_hours(active.get(day, 0)), in_hours(hands_on.get(day, 0)), prompts.get(day, 0)
        )
        for day in window.period.days()
    ]
    return Fact(rows, window.basis("Time is split at local midnight.", window.spans, "spans"))


def by_day_and_project(window: Window) -> dict[tuple[date, str | None], float]:
    """Split each project's own active hours at local midnight."""
    found: dict[tuple[date, str | None], float] = {}
    for (name,), spans in window.spans.group_by("project"):
        pieces = local_time.split(intervals.union(spans), window.period.zone)
        found |= {(day, name): in_hours(ms) for day, ms in sums(pieces, "date", _LENGTH).items()}
    return found


def shares(window: Window, of: str) -> Fact[list[Share]]:
    """Split the time by `project` or by `client`, the largest share first."""
    time = sums(intervals.union(window.spans, of), of, intervals.LENGTH.sum())
    sessions = sums(window.sessions, of, pl.len())
    prompts = sums(window.prompts, of, pl.len())
    timed = {*time, *window.sessions.filter(~pl.col("untimed"))[of].unique()}
    found = [
        Share(
            name,
            in_hours(time.get(name, 0)) if name in timed else None,
            sessions.get(name, 0),
            prompts.get(name, 0),
        )
        for name in {*time, *sessions}
    ]
    found.sort(key=lambda share: (-(share.active_hours or 0), -share.prompts, share.name or ""))
    rule = f"Each {of}'s own active time. Work at the same time in two counts for both."
    return Fact(found, window.basis(rule, window.sessions, "sessions"))
