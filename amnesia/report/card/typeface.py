"""The two fonts that ship with the card: what they can draw, and how wide it comes out."""

import base64
import json
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path

WIDTHS_FILE = Path(__file__).with_name("fonts") / "widths.json"
STAND_IN = "[?]"
"""For each run of characters that a font lacks. A renderer would draw boxes, or nothing."""


@dataclass(frozen=True)
class Typeface:
    family: str

    @property
    def file(self) -> Path:
        return WIDTHS_FILE.with_name(f"{self.family}.ttf")

    @cached_property
    def css(self) -> str:
        data = base64.b64encode(self.file.read_bytes()).decode()
        return f"@font-face{{font-family:{self.family};src:url(data:font/ttf;base64,{data})}}"

    def can_draw(self, text: str) -> bool:
        return set(_composed(text)) <= self._advances.keys()

    def drawable(self, text: str) -> str:
        runs = groupby(_composed(text), self._advances.__contains__)
        return "".join("".join(run) if known else STAND_IN for known, run in runs)

    def width(self, text: str, size: float) -> float:
        """Measure text without kerning, which nearly always narrows it."""
        return size * sum(self._advances[character] for character in self.drawable(text))

    def shortened(self, text: str, size: float, room: float) -> str:
        text = self.drawable(text)
        if self.width(text, size) <= room:
            return text
        room -= self.width("…", size)
        kept = ""
        for character in text:
            room -= self.width(character, size)
            if room < 0:
                break
            kept += character
        return f"{kept.rstrip()}…"

    @cached_property
    def _advances(self) -> dict[str, float]:
        """The width of each character, in ems."""
        font = json.loads(WIDTHS_FILE.read_bytes())[self.family]
        return {character: units / font["em"] for character, units in font["widths"].items()}


DISPLAY = Typeface("Fraunces")
TEXT = Typeface("Inter")


def _composed(text: str) -> str:
    """Join letters and their accents, which macOS may keep apart in a folder's name."""
    return unicodedata.normalize("NFC", text)
