"""The calendar and the hour-of-day chart. Their shapes carry the data, so colour is optional."""

import math
from bisect import bisect_right
from datetime import date, timedelta

from rich.text import Text

from amnesia.core import phrases
from amnesia.measure.hours import Day
from amnesia.measure.profile import HourOfDay

ACCENT = "cyan"

_SHADES = "░▒▓█"
_SHADE_STEPS = (1, 3, 6)
"""The hours at which the next shade begins. Fixed, so that two calendars can be compared."""
_EIGHTHS = " ▁▂▃▄▅▆▇█"
_BAR_ROWS = 7
_WEEK = 7
_WEEKS_IN_A_MONTH = 6
_MARGINS = len("Mon ") + len(" 1,000.0 h")
_LEGEND = "░ <1  ▒ <3  ▓ <6  █ 6+ h"


def calendar(days: list[Day], width: int) -> Text:
    """Draw a column a week and a row a weekday, with totals. Old weeks go if need be."""
    room = max(width - _MARGINS, 1)
    weeks = _weeks(days)
    shown = weeks[-room:]
    cell = min(room // len(shown), 3 if len(shown) <= _WEEKS_IN_A_MONTH else 2)
    heading = "Active hours by day" + ("" if shown == weeks else f", last {len(shown)} weeks")
    lines = [Text(heading, "bold"), Text(f"    {_month_labels(shown, cell)}", "dim")]
    totals = [
        sum(day.active_hours or 0 for week in shown if (day := week[weekday]))
        for weekday in range(_WEEK)
    ]
    figures = [f"{total:,.1f} h" for total in totals]
    for weekday, name in enumerate(phrases.WEEKDAYS):
        cells = (_cell(week[weekday], cell) for week in shown)
        total = figures[weekday].rjust(max(map(len, figures)) + (1 if cell == 1 else 0))
        lines.append(Text.assemble((f"{name[:3]} ", "dim"), *cells, (total, "dim")))
    has_unknown = any(day and day.active_hours is None for week in shown for day in week)
    return Text("\n").join([*lines, Text(_LEGEND + ("  ? unknown" if has_unknown else ""), "dim")])


def _weeks(days: list[Day]) -> list[list[Day | None]]:
    padded: list[Day | None] = [None] * days[0].date.weekday()
    padded += *days, *[None] * (_WEEK - 1 - days[-1].date.weekday())
    return [padded[start : start + _WEEK] for start in range(0, len(padded), _WEEK)]


def _cell(day: Day | None, width: int) -> tuple[str, str]:
    if day and day.active_hours is None:
        return "?".ljust(width), ACCENT
    if day is None or not (day.active_hours or day.prompts):
        return ("·" if day else "").ljust(width), "dim"
    shade = _SHADES[bisect_right(_SHADE_STEPS, day.active_hours or 0)]
    return (shade * max(1, width - 1)).ljust(width), ACCENT


def _month_labels(weeks: list[list[Day | None]], cell: int) -> str:
    """Name each month over the week in which it begins, the first only if there is room."""
    ends: list[date] = [max(day.date for day in week if day) for week in weeks]
    labels = ""
    for number, end in enumerate(ends):
        begins = end.month != ends[number - 1].month if number else _has_room(end, cell)
        if begins and len(labels) <= number * cell:
            labels = labels.ljust(number * cell) + f"{phrases.month(end)} "
    return labels.rstrip() or phrases.month(ends[0])


def _has_room(first: date, cell: int) -> bool:
    return (first + timedelta(weeks=len("Jan") // cell)).month == first.month


def hour_chart(hours: list[HourOfDay], cell: int = 2) -> Text:
    """Draw a bar for each hour of the day, `cell` characters wide."""
    time = [hour.hands_on_hours for hour in hours]
    peak = max(time)
    full = len(_EIGHTHS) - 1
    heights = [math.ceil(t / peak * _BAR_ROWS * full) if peak else 0 for t in time]
    lines = [Text("Hands-on time by hour", "bold"), Text()]
    for row in reversed(range(_BAR_ROWS)):
        bars = (_EIGHTHS[max(0, min(full, height - row * full))] * cell for height in heights)
        lines.append(Text("".join(bars).rstrip(), ACCENT))
    if peak:
        lines[1] = Text(f"peak {phrases.hours(peak)} at {time.index(peak):02}:00", "dim")
    axis = "".join(f"{hour:02}".ljust(6) for hour in range(0, len(time), 6 // cell)).rstrip()
    return Text("\n").join([*lines, Text(axis, "dim")])
