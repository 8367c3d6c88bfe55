"""Stretches of work, the breaks between them, streaks of days, and switches of context."""

from dataclasses import dataclass
from datetime import date
from itertools import groupby

import polars as pl

from amnesia.core.timeline import HOUR
from amnesia.measure import intervals, local_time
from amnesia.measure.facts import Fact, in_minutes, median_length
from amnesia.measure.window import Window

_MAX_BREAK_MS = 4 * HOUR


@dataclass(frozen=True, slots=True)
class Lengths:
    count: int
    typical_minutes: float | None
    """The median."""
    longest_minutes: float


@dataclass(frozen=True, slots=True)
class Streaks:
    active_days: int
    longest: int
    longest_from: date
    current: int
    """The streak that reaches the period's last day or, as that may be today, the day before."""


def stretches(window: Window) -> Fact[Lengths]:
    found = _stretches(window).select(length="covered")
    rule = f"Active time with no pause over {window.idle_minutes} in any session."
    return Fact(_lengths(found), window.basis(rule, found, "stretches"))


def breaks(window: Window) -> Fact[Lengths]:
    pauses = _stretches(window).select(length=pl.col("start") - pl.col("end").shift())
    found = pauses.filter(pl.col("length") <= _MAX_BREAK_MS)
    rule = f"Pauses between stretches, of up to {_MAX_BREAK_MS // HOUR} hours."
    return Fact(_lengths(found), window.basis(rule, found, "breaks"))


def streaks(window: Window) -> Fact[Streaks]:
    actions = local_time.locate(window.actions.select("at"), window.period.zone)
    worked = sorted({*actions["date"].unique(), *window.local_active["date"].unique()})
    basis = window.basis(
        "Days in a row, within the period, with active time or something that you did.",
        window.sessions,
        "sessions",
    )
    if not worked:
        return Fact(None, basis)
    # Days in a row are all the same distance from their place in the list.
    grouped = groupby(enumerate(worked), lambda entry: entry[1].toordinal() - entry[0])
    runs = [[day for _, day in run] for _, run in grouped]
    longest = max(reversed(runs), key=len)
    current = len(runs[-1]) if (window.period.last - worked[-1]).days <= 1 else 0
    return Fact(Streaks(len(worked), len(longest), longest[0], current), basis)


def switches(window: Window, between: str) -> Fact[int]:
    """Count the switches from one `project`, or one `client`, to another."""
    pairs = (
        window.actions.filter(pl.col(between).is_not_null(), ~pl.col("untimed"))
        .with_columns(switched=pl.col(between) != pl.col(between).shift())
        .filter(pl.col("at").diff() <= window.frames.idle_limit)
    )
    rule = (
        f"Times that you did something in one {between} and then, within {window.idle_minutes}, "
        "in another."
    )
    count = int(pairs["switched"].sum()) if pairs.height else None
    return Fact(count, window.basis(rule, pairs, "pairs of actions"))


def _stretches(window: Window) -> pl.DataFrame:
    return intervals.stretches(window.active, window.frames.idle_limit)


def _lengths(found: pl.DataFrame) -> Lengths | None:
    if found.is_empty():
        return None
    median, longest = median_length(found), found.select(pl.max("length")).item()
    return Lengths(found.height, median and in_minutes(median), in_minutes(longest))
