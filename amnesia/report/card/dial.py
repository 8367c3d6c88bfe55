"""The 24-hour clock: midnight at the top, a petal for each hour, the active hours inside."""

import math
from collections.abc import Iterator

from amnesia.report.card import labels
from amnesia.report.card.facts import Card
from amnesia.report.card.palette import Palette, Pen, element
from amnesia.report.card.typeface import DISPLAY

_HOURS = 24
_INNER, _OUTER, _LABELS = 96, 198, 220
_ROUNDING = 3
_GAP = 4


def dial(card: Card, palette: Palette) -> Iterator[str]:
    """Draw the clock, centred on the origin."""
    for hour in range(_HOURS):
        yield _petal(hour, 1, palette.faint)
    peak = max((row.hands_on_hours for row in card.hours_of_day), default=0)
    for row in card.hours_of_day:
        if row.hands_on_hours:
            colour = palette.accent if _is_core(card, row.hour) else palette.second
            yield _petal(row.hour, row.hands_on_hours / peak, colour)

    label = Pen(16, palette.muted, anchor="middle")
    for hour in range(0, _HOURS, 3):
        x, y = _point(hour, _LABELS)
        yield label.write(f"{hour:02}", x, y + 6, 30)

    value, name = labels.active_time(card)
    if value:
        yield Pen(62, palette.ink, DISPLAY, "middle").write(value, 0, 10, 146)
    else:
        yield label.write(labels.UNKNOWN, 0, -2, 146)
    yield Pen(18, palette.muted, anchor="middle").write(name, 0, 38 if value else 24, 130)


def _is_core(card: Card, hour: int) -> bool:
    """Tell whether the card names this hour. If it names none, all count."""
    found = card.chronotype
    if found is None or found.midpoint is None:
        return True
    return (hour - found.from_hour) % _HOURS < (found.to_hour - found.from_hour) % _HOURS


def _petal(hour: int, share: float, colour: str) -> str:
    """Draw one hour's petal: small, with a thick outline that rounds its corners."""
    near = _INNER + _ROUNDING
    far = max(near + 0.1, _INNER + share * (_OUTER - _INNER) - _ROUNDING)

    def corner(radius: float, side: int) -> str:
        inset = math.asin((_GAP / 2 + _ROUNDING) / radius) * _HOURS / math.tau
        x, y = _point(hour + 0.5 + side * (0.5 - inset), radius)
        return f"{x:.1f} {y:.1f}"

    outline = (
        f"M{corner(near, -1)}L{corner(far, -1)}A{far:.1f} {far:.1f} 0 0 1 {corner(far, 1)}"
        f"L{corner(near, 1)}A{near} {near} 0 0 0 {corner(near, -1)}Z"
    )
    return element(
        "path",
        d=outline,
        fill=colour,
        stroke=colour,
        stroke_width=2 * _ROUNDING,
        stroke_linejoin="round",
    )


def _point(hour: float, radius: float) -> tuple[float, float]:
    angle = hour / _HOURS * math.tau
    return radius * math.sin(angle), -radius * math.cos(angle)
