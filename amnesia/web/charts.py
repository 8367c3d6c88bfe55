"""The numbers behind the overview's pictures. The templates draw them."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby

import polars as pl

from amnesia.core import phrases
from amnesia.core.period import Period
from amnesia.core.timeline import HOUR
from amnesia.measure import intervals, local_time
from amnesia.measure.facts import in_hours
from amnesia.measure.hours import Day
from amnesia.measure.window import Window, sums

_SHADES = 4
_MAX_DAYS = 366
_MAX_LANES = 14
_MAX_TICKS = 8


@dataclass(frozen=True, slots=True)
class Cell:
    hours: float | None
    shade: int
    """From 0 for nothing to 4 for the most."""


@dataclass(frozen=True, slots=True)
class Week:
    first: date
    month: date | None
    """A day of its month, if the week is the first that is shown of that month."""
    days: list[tuple[date, Cell] | None]


@dataclass(frozen=True, slots=True)
class Lane:
    hours: float
    bars: list[tuple[float, float]]
    """The left edge and the width of each, in percent."""


@dataclass(frozen=True, slots=True)
class Timeline:
    sessions: dict[str, Lane]
    """Each session's lane by its id, in the order that the sessions began."""
    shortest: set[str]
    """The ids of the shortest sessions, which are drawn only on request if there are very many."""
    summed_hours: float
    union: Lane
    parallel: Lane
    ticks: list[tuple[float, str]]


def calendars(days: Sequence[Day]) -> list[list[Week]]:
    """Arrange the days in weeks. Past a year of them, each year with work gets a calendar."""
    most = max((day.active_hours or 0 for day in days), default=0)
    if len(days) <= _MAX_DAYS:
        return [_weeks(days, most)]
    years = [list(year) for _, year in groupby(days, lambda day: day.date.year)]
    return [_weeks(year, most) for year in years if any(day.active_hours for day in year)]


def hours_by_weekday(window: Window) -> dict[str, list[Cell]]:
    keys = window.local_active.group_by(pl.col("date").dt.weekday(), "hour")
    time = {(day, hour): in_hours(n) for day, hour, n in keys.agg(pl.sum("length")).iter_rows()}
    most = max(time.values(), default=0)
    return {
        name: [_cell(time.get((day, hour), 0), most) for hour in range(24)]
        for day, name in enumerate(phrases.WEEKDAYS, 1)
    }


def fullest_day(window: Window) -> date:
    """Pick the day to draw: the one with the most time in parallel, else the busiest."""
    overlaps = local_time.split(_overlaps(window.spans), window.period.zone)
    time = sums(overlaps if overlaps.height else window.local_active, "date", pl.sum("length"))
    return max(time, key=lambda day: (time[day], day), default=window.period.last)


def timeline(window: Window, day: date) -> Timeline | None:
    """Lay out a day's sessions, from its first active hour to its last."""
    period = Period(day, day, window.period.zone)
    spans = Window(window.frames, period).spans.sort("start")
    if spans.is_empty():
        return None
    first, last = spans.select(pl.min("start"), pl.max("end")).row(0)
    start = first - (first - period.start) % HOUR
    hours = math.ceil((last - start) / HOUR)

    def lane(pairs: Sequence[tuple[int, ...]]) -> Lane:
        unit = hours * HOUR / 100
        bars = [(round((a - start) / unit, 2), round((b - a) / unit, 2)) for a, b in pairs]
        return Lane(in_hours(sum(b - a for a, b in pairs)), bars)

    by_session = defaultdict(list)
    for session, *pair in spans.select("id", "start", "end").iter_rows():
        by_session[session].append(tuple(pair))
    lanes = {session: lane(pairs) for session, pairs in by_session.items()}
    return Timeline(
        lanes,
        set(sorted(lanes, key=lambda session: -lanes[session].hours)[_MAX_LANES:]),
        in_hours(intervals.total(spans)),
        lane(intervals.union(spans).select("start", "end").rows()),
        lane(_overlaps(spans).select("start", "end").rows()),
        [
            (round(100 * n / hours, 2), f"{period.zone.local(start + n * HOUR):%H}")
            for n in range(0, hours + 1, math.ceil(hours / _MAX_TICKS))
        ],
    )


def _weeks(days: Sequence[Day], most: float) -> list[Week]:
    drawn, month = [], 0
    for _, week in groupby(days, lambda day: day.date.isocalendar()[:2]):
        cells = {day.date.weekday(): (day.date, _cell(day.active_hours, most)) for day in week}
        (first, _), (last, _) = cells[min(cells)], cells[max(cells)]
        begun = None if last.month == month else last
        drawn.append(Week(first, begun, [cells.get(n) for n in range(7)]))
        month = last.month
    return drawn


def _overlaps(spans: pl.DataFrame) -> pl.DataFrame:
    return intervals.union(intervals.depths(spans).filter(pl.col("depth") > 1))


def _cell(hours: float | None, most: float) -> Cell:
    return Cell(hours, math.ceil(_SHADES * hours / most) if hours else 0)
