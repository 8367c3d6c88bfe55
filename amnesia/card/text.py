"""The card as Markdown."""

import math

from amnesia.card import wording
from amnesia.card.facts import Card
from amnesia.report.markdown import escape

_BARS = "·▁▂▃▄▅▆▇█"
_AXIS = "".join(f"{hour:02}".ljust(6) for hour in range(0, 24, 3)).rstrip()


def markdown(card: Card) -> str:
    figures = [wording.active_time(card), *wording.rhythm(card)]
    table = (
        [figure.label.capitalize() for figure in figures],
        [":-:"] * len(figures),
        [f"**{escape(value)}**" if value else wording.UNKNOWN for value, _ in figures],
    )
    basis, parts = wording.client_mix(card)
    mix = " · ".join(filter(None, (", ".join(map(str, parts)), wording.client_switches(card))))
    blocks = (
        f"# Working style: {' '.join(wording.title(card))}",
        " ".join(wording.reasons(card)),
        escape(wording.projects([_on_one_line(name) for name in card.projects or ()])),
        "\n".join(f"| {' | '.join(row)} |" for row in table),
        _hour_chart(card),
        escape(f"Clients {basis}: {mix or wording.UNKNOWN}"),
        escape(f"{wording.scope(card)} · {wording.sample(card)} · measured by Amnesia"),
    )
    return "\n\n".join(filter(None, blocks)) + "\n"


def _hour_chart(card: Card) -> str:
    times = [hour.hands_on_hours for hour in card.hours_of_day]
    if not any(times):
        return f"Hands-on time by hour: {wording.UNKNOWN}"
    bars = "".join(_BARS[math.ceil(time / max(times) * (len(_BARS) - 1))] * 2 for time in times)
    return f"Hands-on time by hour:\n\n```text\n{bars}\n{_AXIS}\n```"


def _on_one_line(name: str) -> str:
    return "".join(character if character.isprintable() else " " for character in name)
