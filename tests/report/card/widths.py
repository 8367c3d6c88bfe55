"""Write the table of the fonts' widths: `python -m tests.report.card.widths`."""

import json

from fontTools.ttLib import TTFont

from amnesia.report.card.typeface import DISPLAY, TEXT, WIDTHS_FILE


def measured():
    return {face.family: _measure(face.file) for face in (DISPLAY, TEXT)}


def _measure(file):
    with TTFont(file) as font:
        widths = {chr(code): font["hmtx"][glyph][0] for code, glyph in font.getBestCmap().items()}
        return {"em": font["head"].unitsPerEm, "widths": widths}


if __name__ == "__main__":
    WIDTHS_FILE.write_text(json.dumps(measured(), separators=(",", ":")) + "\n")
