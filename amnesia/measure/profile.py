"""When in the day and in the week the person works."""

import cmath
import math
from dataclasses import dataclass

import polars as pl

from amnesia.core.phrases import WEEKDAYS
from amnesia.core.timeline import HOUR
from amnesia.measure.facts import Fact, in_hours
from amnesia.measure.window import Window, sums

_LENGTH = pl.col("length").sum()
_HOURS = 24
_RADIANS_PER_HOUR = math.tau / _HOURS
_MIN_DAYS = 3
_MIN_TIME = 3 * HOUR
_CORE_SHARE = 2 / 3
_MIN_FOCUS = 0.3
"""How concentrated the hours must be to have a midpoint: 1 is one hour, and 0 an even spread."""
_NAMES = ((4, "night owl"), (11, "early bird"), (17, "day worker"), (21, "evening worker"))
"""The name for a midpoint before each hour. After the last it is night again."""
_DEAD_OF_NIGHT = 2
"""Someone whose core hours include this one has stayed up late, and not got up early."""


@dataclass(frozen=True, slots=True)
class HourOfDay:
    hour: int
    active_hours: float
    hands_on_hours: float


@dataclass(frozen=True, slots=True)
class Weekday:
    weekday: str
    active_hours: float
    hands_on_hours: float


@dataclass(frozen=True, slots=True)
class Chronotype:
    name: str
    midpoint: str | None
    """The middle of the core hours, as `23:40`. Work spread round the clock has none."""
    from_hour: int
    to_hour: int
    share: float
    """The share of hands-on time between those hours."""


def hours_of_day(window: Window) -> Fact[list[HourOfDay]]:
    rows = [HourOfDay(hour, *hours) for hour, hours in _by(window, pl.col("hour"), _HOURS)]
    return window.timed_fact(rows, "Time by the local hour that it lay in.")


def weekdays(window: Window) -> Fact[list[Weekday]]:
    found = _by(window, pl.col("date").dt.weekday() - 1, len(WEEKDAYS))
    rows = [Weekday(WEEKDAYS[number], *hours) for number, hours in found]
    return window.timed_fact(rows, "Time by the local weekday that it lay in.")


def chronotype(window: Window) -> Fact[Chronotype]:
    """Name the person's usual hours from hands-on time, so that agents left running don't count."""
    days = window.local_hands_on.select("date").unique()
    by_hour = sums(window.local_hands_on, "hour", _LENGTH)
    time = [by_hour.get(hour, 0) for hour in range(_HOURS)]
    enough = days.height >= _MIN_DAYS and sum(time) >= _MIN_TIME
    rule = (
        "The fewest hours in a row that hold two thirds of hands-on time, named for their circular "
        f"mean. Hours that include {_DEAD_OF_NIGHT:02}:00 are never an early bird's. "
        f"It takes {_MIN_TIME // HOUR} hours over {_MIN_DAYS} days."
    )
    return Fact(_chronotype(time) if enough else None, window.basis(rule, days, "days"))


def _by(window: Window, key: pl.Expr, count: int) -> list[tuple[int, list[float]]]:
    parts = [sums(time, key, _LENGTH) for time in (window.local_active, window.local_hands_on)]
    return [(n, [in_hours(part.get(n, 0)) for part in parts]) for n in range(count)]


def _chronotype(time: list[int]) -> Chronotype:
    start, end, share = _core_hours(time)
    if abs(_circular_mean(time)) < _MIN_FOCUS:
        return Chronotype("round the clock", None, start, end, share)
    # Of the core hours alone, so that a stray morning cannot pull the name away from them.
    width = (end - start) % _HOURS
    core = [t if (hour - start) % _HOURS < width else 0 for hour, t in enumerate(time)]
    hour, minute = divmod(
        round(cmath.phase(_circular_mean(core)) / _RADIANS_PER_HOUR * 60) % (_HOURS * 60), 60
    )
    name = next((name for before, name in _NAMES if hour < before), _NAMES[0][1])
    if name == "early bird" and (_DEAD_OF_NIGHT - start) % _HOURS < width:
        name = "night owl"
    return Chronotype(name, f"{hour:02}:{minute:02}", start, end, share)


def _circular_mean(time: list[int]) -> complex:
    """Average hours on a circle, so that the mean of 23:00 and 01:00 is midnight and not noon."""
    return sum(
        cmath.rect(t, (hour + 0.5) * _RADIANS_PER_HOUR) for hour, t in enumerate(time)
    ) / sum(time)


def _core_hours(time: list[int]) -> tuple[int, int, float]:
    twice_round = time * 2
    runs = (
        (length, -sum(twice_round[start : start + length]) / sum(time), start)
        for length in range(1, _HOURS + 1)
        for start in range(_HOURS)
    )
    length, share, start = min(run for run in runs if -run[1] >= _CORE_SHARE)
    return start, (start + length) % _HOURS, round(-share, 3)
