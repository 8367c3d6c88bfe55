"""The card's words, which the picture also uses, and the card as Markdown."""

import math
from collections.abc import Callable
from typing import NamedTuple

from amnesia.adapters import label_of
from amnesia.core import phrases
from amnesia.measure.rhythm import Lengths
from amnesia.report.card.facts import Card
from amnesia.report.markdown import escape

UNKNOWN = "not enough data"
BY_TIME = "by active time"
NAMED_PROJECTS = 3

_NO_STYLE = ("Too Soon", "to Tell")
_WHY_NO_STYLE = ("A working style takes 3 hands-on hours,", "in 3 stretches, over 3 days.")
_MINUTES = 60
_MAX_CLIENTS = 4
_TENTHS_BELOW = 1000

_BARS = "·▁▂▃▄▅▆▇█"
_AXIS = "".join(f"{hour:02}".ljust(6) for hour in range(0, 24, 3)).rstrip()


class Figure(NamedTuple):
    value: str | None
    label: str


class ClientShare(NamedTuple):
    label: str
    share: float

    def __str__(self) -> str:
        return f"{self.label} {phrases.percent(self.share, 1)}"


def title(card: Card) -> tuple[str, str]:
    return (card.style.when, card.style.how) if card.style else _NO_STYLE


def reasons(card: Card) -> tuple[str, str]:
    return card.style.reasons if card.style else _WHY_NO_STYLE


def scope(card: Card) -> str:
    parts = (
        "Made-up demo" if card.demo else None,
        phrases.days(card.since, card.until),
        card.client and f"{label_of(card.client)} only",
        "one project" if card.one_project else None,
    )
    return " · ".join(filter(None, parts))


def sample(card: Card) -> str:
    days = (card.until - card.since).days + 1
    parts = [phrases.counted(card.sessions, "session"), phrases.counted(card.prompts, "prompt")]
    if card.streaks and days > 1:
        parts.append(f"active on {card.streaks.active_days:,} of {days:,} days")
    return " · ".join(parts)


def active_time(card: Card) -> Figure:
    """Word the active time. That of lone prompts is unknown, not zero."""
    hours = card.active_hours
    if not hours:
        return Figure(None, "active hours")
    if (minutes := round(hours * _MINUTES)) < _MINUTES:
        return Figure(str(minutes or "<1"), _noun(max(minutes, 1), "active minute"))
    hours = round(hours, 1 if hours < _TENTHS_BELOW else 0)
    return Figure(phrases.number(hours), _noun(hours, "active hour"))


def rhythm(card: Card) -> list[Figure]:
    streak, switches = card.streaks, card.project_switches
    return [
        Figure(_typical(card.stretches), "typical stretch"),
        Figure(_typical(card.breaks), "typical break"),
        Figure(phrases.counted(streak.longest, "day") if streak else None, "longest streak"),
        Figure(
            None if switches is None else phrases.number(switches),
            "project switch" if switches == 1 else "project switches",
        ),
    ]


def client_mix(card: Card) -> tuple[str, list[ClientShare]]:
    """Return the measure used and each client's share: active time, unless some is unknown."""
    by_time = all(client.active_hours is not None for client in card.clients) and card.active_hours
    amounts = {
        label_of(client.name or ""): (client.active_hours or 0) if by_time else client.sessions
        for client in card.clients
    }
    total = sum(amounts.values())
    parts = [ClientShare(label, amount / total) for label, amount in amounts.items() if amount]
    parts.sort(key=lambda part: -part.share)
    if len(parts) > _MAX_CLIENTS:
        rest = parts[_MAX_CLIENTS - 1 :]
        parts[_MAX_CLIENTS - 1 :] = [ClientShare(f"{len(rest)} others", sum(p.share for p in rest))]
    return BY_TIME if by_time else "by sessions", parts


def client_switches(card: Card) -> str:
    if card.client_switches is None or len(card.clients) <= 1:
        return ""
    return phrases.counted(card.client_switches, "client switch", "client switches")


def projects(card: Card, written: Callable[[str], str]) -> str:
    """Name the first few projects, each as `written`, and count the rest."""
    named = [written(name) for name in (card.projects or ())[:NAMED_PROJECTS]]
    rest = (card.project_count or 0) - len(named)
    return "In " + phrases.listed([*named, *([f"{rest:,} more"] if rest else [])]) if named else ""


def markdown(card: Card) -> str:
    figures = [active_time(card), *rhythm(card)]
    table = (
        [figure.label.capitalize() for figure in figures],
        [":-:"] * len(figures),
        [f"**{escape(value)}**" if value else UNKNOWN for value, _ in figures],
    )
    basis, parts = client_mix(card)
    mix = " · ".join(filter(None, (", ".join(map(str, parts)), client_switches(card))))
    blocks = (
        f"# Working style: {' '.join(title(card))}",
        " ".join(reasons(card)),
        escape(projects(card, _printable)),
        "\n".join(f"| {' | '.join(row)} |" for row in table),
        _hour_chart(card),
        escape(f"Clients {basis}: {mix or UNKNOWN}"),
        escape(f"{scope(card)} · {sample(card)} · measured by Amnesia"),
    )
    return "\n\n".join(filter(None, blocks)) + "\n"


def _hour_chart(card: Card) -> str:
    times = [hour.hands_on_hours for hour in card.hours_of_day]
    if not any(times):
        return f"Hands-on time by hour: {UNKNOWN}"
    bars = "".join(_BARS[math.ceil(time / max(times) * (len(_BARS) - 1))] * 2 for time in times)
    return f"Hands-on time by hour:\n\n```text\n{bars}\n{_AXIS}\n```"


def _noun(count: float, noun: str) -> str:
    return noun if count == 1 else f"{noun}s"


def _typical(lengths: Lengths | None) -> str | None:
    if lengths is None or lengths.typical_minutes is None:
        return None
    return phrases.minutes(lengths.typical_minutes)


def _printable(name: str) -> str:
    return "".join(c if c.isprintable() else " " for c in name)
