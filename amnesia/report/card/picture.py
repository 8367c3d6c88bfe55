"""The card as SVG and PNG: words in a column on the left, the clock on the right."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from html import escape

import resvg_py

from amnesia.report.card import labels
from amnesia.report.card.dial import dial
from amnesia.report.card.facts import Card
from amnesia.report.card.palette import PALETTES, Palette, Pen, Theme, element
from amnesia.report.card.typeface import DISPLAY, TEXT

WIDTH, HEIGHT = 1200, 630

_LEFT, _RIGHT, _COLUMN = 64, WIDTH - 64, 590
_TOP, _BOTTOM = 68, 580
_DIAL_X, _DIAL_Y = 908, 282
_FACES = (DISPLAY, TEXT)


def svg(card: Card, theme: Theme = "light") -> str:
    """Draw the card as an SVG that holds its fonts and refers to nothing outside itself."""
    palette = PALETTES[theme]
    summary = " ".join((f"Working style: {' '.join(labels.title(card))}.", *labels.reasons(card)))
    parts = (
        element("title", escape(summary)),
        element("style", "".join(face.css for face in _FACES)),
        element("rect", width=WIDTH, height=HEIGHT, fill=palette.paper),
        *_frame(card, palette),
        *_headline(card, palette),
        *_rhythm(card, palette),
        *_clients(card, palette),
        element("g", "\n".join(dial(card, palette)), transform=f"translate({_DIAL_X} {_DIAL_Y})"),
    )
    return element(
        "svg",
        "\n".join(("", *filter(None, parts), "")),
        xmlns="http://www.w3.org/2000/svg",
        width=WIDTH,
        height=HEIGHT,
        viewBox=f"0 0 {WIDTH} {HEIGHT}",
        role="img",
        text_rendering="geometricPrecision",  # or a browser may round each letter's width
    )


def png(card: Card, theme: Theme = "light", scale: int = 1) -> bytes:
    """Draw the card as a PNG. The renderer ignores embedded fonts, so it gets their files."""
    files = [str(face.file) for face in _FACES]
    drawn = resvg_py.svg_to_bytes(
        svg_string=svg(card, theme), skip_system_fonts=True, font_files=files, zoom=scale
    )
    return bytes(drawn)


def undrawable(card: Card) -> list[str]:
    """List the names in which the picture shows a stand-in for some characters."""
    shown = (card.projects or ())[: labels.NAMED_PROJECTS]
    return [name for name in shown if not TEXT.can_draw(name)]


def _frame(card: Card, palette: Palette) -> Iterator[str]:
    label, small = Pen(19, palette.ink), Pen(17, palette.muted)
    indent = label.width("Working style") + 16
    yield label.write("Working style", _LEFT, _TOP, _COLUMN)
    yield Pen(19, palette.muted).write(labels.scope(card), _LEFT + indent, _TOP, _COLUMN - indent)
    yield small.write(labels.sample(card), _LEFT, _BOTTOM, _COLUMN)
    yield replace(small, anchor="middle").write("Hands-on time by hour", _DIAL_X, 540, 300)
    yield Pen(26, palette.ink, DISPLAY, "end").write("amnesia", _RIGHT, _BOTTOM, 200)


def _headline(card: Card, palette: Palette) -> Iterator[str]:
    """Draw the title, a little smaller when a line of projects must fit too."""
    size, top = (78, 152) if card.projects else (90, 164)
    leading = size * 1.06
    first, second = labels.title(card)
    emphasis = palette.accent if card.style else palette.muted
    yield Pen(size, palette.ink, DISPLAY).write(first, _LEFT - 3, top, _COLUMN)
    yield Pen(size, emphasis, DISPLAY).write(second, _LEFT - 3, top + leading, _COLUMN)
    y = top + leading + 50
    for line in labels.reasons(card):
        yield Pen(20, palette.ink).write(line, _LEFT, y, _COLUMN)
        y += 28
    if card.projects:
        pen = Pen(20, palette.muted)
        yield pen.write(_projects(card, pen), _LEFT, y, _COLUMN)


def _projects(card: Card, pen: Pen) -> str:
    """Fit the projects' names on one line, cutting the longest first."""
    for room in range(_COLUMN, 0, -10):
        line = labels.projects(card, partial(TEXT.shortened, size=pen.size, room=room))
        if pen.width(line) <= _COLUMN:
            break
    return line


def _rhythm(card: Card, palette: Palette) -> Iterator[str]:
    """Draw the row of figures, each as wide as it needs. If they crowd, all shrink alike."""
    label, least_gap = Pen(17, palette.muted), 28
    figures = labels.rhythm(card)
    for size in range(44, 12, -2):
        runs = [_figure(value, size, palette) for value, _ in figures]
        widths = [
            max(label.width(figure.label), sum(_advance(pen, word) for pen, word in run))
            for figure, run in zip(figures, runs, strict=True)
        ]
        gap = (_COLUMN - sum(widths)) / (len(figures) - 1)
        if gap >= least_gap:
            break
    left: float = _LEFT
    for figure, run, width in zip(figures, runs, widths, strict=True):
        x = left
        for pen, word in run:
            yield pen.write(word, x, 418, width)
            x += _advance(pen, word)
        yield label.write(figure.label, left, 444, width)
        left += width + gap


def _figure(value: str | None, size: float, palette: Palette) -> list[tuple[Pen, str]]:
    """Give each word of a figure its pen: numbers large, units small."""
    if value is None:
        return [(Pen(15, palette.ink), labels.UNKNOWN)]
    number = Pen(size, palette.ink, DISPLAY)
    unit = replace(number, size=size / 2)
    return [(unit if word.isalpha() else number, word) for word in value.split()]


def _advance(pen: Pen, word: str) -> float:
    """Measure a word and the gap after it. A unit sits closest to its own number."""
    return pen.width(word) + pen.size * (0.4 if word.isalpha() else 0.1)


def _clients(card: Card, palette: Palette) -> Iterator[str]:
    basis, parts = labels.client_mix(card)
    notes = ("" if basis == labels.BY_TIME else basis, labels.client_switches(card))
    note = " · ".join(filter(None, notes))
    # In ems: an entry has one for its dot, and one to set it apart from the next.
    needed = sum(TEXT.width(str(part), 1) + 2 for part in parts) + TEXT.width(note, 1)
    pen = Pen(min(17, _COLUMN / max(needed, 1)), palette.ink)
    thickness, gap, em = 10, 4, pen.size
    # Every part is at least a dot, so that a small one is still seen.
    spare = _COLUMN - len(parts) * (thickness + gap) + gap
    bar: float = _LEFT
    key: float = _LEFT
    for part, colour in zip(parts, palette.series, strict=False):
        width = thickness + spare * part.share
        yield element("rect", x=bar, y=486, width=width, height=thickness, rx=5, fill=colour)
        yield element("circle", cx=key + 0.3 * em, cy=525 - 0.36 * em, r=0.3 * em, fill=colour)
        yield pen.write(str(part), key + em, 525, _COLUMN)
        bar += width + gap
        key += pen.width(str(part)) + 2 * em
    aside = replace(pen, colour=palette.muted, anchor="end")
    yield aside.write(note, _LEFT + _COLUMN, 525, _COLUMN)
