"""The card's colours, and the SVG elements that it is drawn with."""

from dataclasses import dataclass
from html import escape
from typing import Literal

from amnesia.report.card.typeface import TEXT, Typeface

Theme = Literal["light", "dark"]

_MIN_TEXT_SCALE = 0.5


@dataclass(frozen=True, slots=True)
class Palette:
    paper: str
    ink: str
    muted: str
    """For small text: like `ink` and `accent`, it has a contrast of 4.5 or more on `paper`."""
    faint: str
    """For rules, and for the empty part of a chart."""
    accent: str
    second: str
    """For what a chart shows beside its subject."""

    @property
    def series(self) -> tuple[str, ...]:
        return self.accent, self.second, self.ink, self.muted


PALETTES: dict[Theme, Palette] = {
    "light": Palette(
        paper="#faf6ee",
        ink="#1b1d2b",
        muted="#666573",
        faint="#eee7d9",
        accent="#c4431a",
        second="#8b9bbd",
    ),
    "dark": Palette(
        paper="#11131f",
        ink="#f5f0e6",
        muted="#9a9db3",
        faint="#1e2133",
        accent="#ffa45c",
        second="#6273a8",
    ),
}


@dataclass(frozen=True, slots=True)
class Pen:
    """Draws text. All text passes through here, so all of it is drawable, escaped and fitted."""

    size: float
    colour: str
    face: Typeface = TEXT
    anchor: str = "start"

    def width(self, text: str) -> float:
        return self.face.width(text, self.size)

    def write(self, text: str, x: float, y: float, room: float) -> str:
        """Draw text. If it is too wide it is set smaller and, past half its size, cut short."""
        if not text:
            return ""
        scale = room / self.width(text)
        size = self.size * min(1, max(scale, _MIN_TEXT_SCALE))
        if scale < _MIN_TEXT_SCALE:
            text = self.face.shortened(text, size, room)
        return element(
            "text",
            escape(self.face.drawable(text)),
            x=x,
            y=y,
            fill=self.colour,
            font_family=self.face.family,
            font_size=size,
            text_anchor=self.anchor,
        )


def element(tag: str, markup: str = "", **attributes: str | float) -> str:
    written = "".join(
        f' {k.replace("_", "-")}="{_attribute_value(v)}"' for k, v in attributes.items()
    )
    return f"<{tag}{written}>{markup}</{tag}>" if markup else f"<{tag}{written}/>"


def _attribute_value(value: str | float) -> str:
    return escape(value) if isinstance(value, str) else f"{round(value, 2):g}"
