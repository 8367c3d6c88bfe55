"""What is really drawn."""

import base64
import json
import re
from dataclasses import replace
from datetime import date
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree as ET

import pytest
import resvg_py

from amnesia.cli.options import ScopeOptions
from amnesia.measure.hours import Share
from amnesia.measure.rhythm import Lengths, Streaks
from amnesia.report import card
from amnesia.report.card.palette import PALETTES
from amnesia.report.card.typeface import DISPLAY, TEXT, WIDTHS_FILE
from tests.habits import work
from tests.report.card import pixels, widths

SVG = "{http://www.w3.org/2000/svg}"
LIGHT = PALETTES["light"]


def texts(file):
    return [text.text for text in ET.parse(file).iter(f"{SVG}text")]


@pytest.mark.parametrize("theme", PALETTES)
def test_the_words_and_the_clock_are_drawn(home, amnesia, theme):
    for day in (2, 3, 4):
        work(home, f"s{day}", start=f"2026-03-0{day}T15:00Z")
    amnesia("card", "--all", "--theme", theme)
    drawn, palette = pixels.decode(Path("amnesia-card.png").read_bytes()), PALETTES[theme]
    assert drawn.count(palette.ink, 60, 90, 660, 185) > 3000  # the name's first word
    assert drawn.count(palette.accent, 60, 185, 660, 285) > 3000  # and its second
    assert drawn.count(palette.muted, 60, 560, 660, 590) > 100  # the sample, in the other font
    assert drawn.count(palette.ink, 850, 240, 970, 300) > 200  # the active hours
    afternoon = drawn.count(palette.accent, 700, 282, 908, 490)
    assert afternoon == drawn.count(palette.accent, 700, 80, 1110, 490) > 2000


def test_the_table_of_widths_is_that_of_the_fonts():
    assert json.loads(WIDTHS_FILE.read_bytes()) == widths.measured()


def test_the_svg_needs_no_font_but_its_own(amnesia):
    for file in ("card.svg", "card.png"):
        amnesia("card", "--demo", "--until", "yesterday", "--out", file)
    svg = Path("card.svg").read_text(encoding="utf-8")
    Path("fonts").mkdir()
    for number, data in enumerate(re.findall(r"base64,([^)]+)", svg)):
        Path("fonts", f"{number}.ttf").write_bytes(base64.b64decode(data))
    drawn = resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=True, font_dirs=["fonts"])
    assert drawn == Path("card.png").read_bytes()
    assert not any("[?]" in text for text in texts("card.svg"))


def test_a_name_is_never_markup(home, amnesia):
    work(home, cwd="/home/pat/R&D <b>*x*")
    for file in ("card.svg", "card.md", "card.png"):
        amnesia("card", "--all", "--show-projects", "--out", file)
    assert "In R&D <b>*x*" in texts("card.svg")
    assert r"In R&D \<b>\*x\*" in Path("card.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "shown"),
    [("日本語-app", "[?]-app"), ("cafe\u0301", "caf\xe9"), ("Привет", "Привет")],
)
def test_what_the_font_lacks_is_marked_and_reported(home, amnesia, name, shown):
    work(home, cwd=f"/home/pat/{name}")
    ran = amnesia("card", "--all", "--show-projects", "--out", "card.svg")
    assert f"In {shown}" in texts("card.svg")
    assert ("cannot draw" in ran.err) == ("[?]" in shown)


@pytest.fixture
def enormous():
    """No transcript could be made to hold these figures in a test's time."""
    with ScopeOptions(demo=True).selected() as (store, selection):
        return replace(
            card.build(store, selection),
            since=date(2001, 11, 28),
            client="claude-code",
            one_project=True,
            sessions=123_456_789,
            prompts=98_765_432_100,
            active_hours=1_234_567.8,
            stretches=Lengths(9, 70_000, 70_000),
            streaks=Streaks(9000, 8888, date(2002, 1, 1), 1),
            project_switches=12_345_678,
            client_switches=2_345_678,
            clients=tuple(Share(f"Client number {n}", n, 1, 1) for n in range(1, 12)),
            projects=("W" * 300, "bell\a\x1b", "M" * 40, "more"),
            project_count=4,
        )


def test_large_figures_and_long_names_stay_in_their_column(enormous):
    drawn = pixels.decode(card.png(enormous))
    assert drawn.is_blank(LIGHT.paper, 0, 0, 56, 630)
    assert drawn.is_blank(LIGHT.paper, 658, 0, 674, 630)
    assert drawn.is_blank(LIGHT.paper, 1144, 0, 1200, 630)


def test_no_text_runs_into_its_neighbour(enormous):
    faces, extents = {face.family: face for face in (DISPLAY, TEXT)}, []
    for text in ET.fromstring(card.svg(enormous)).findall(f"{SVG}text"):
        width = faces[text.get("font-family")].width(text.text, float(text.get("font-size")))
        before = {"start": 0, "middle": width / 2, "end": width}[text.get("text-anchor")]
        left = float(text.get("x")) - before
        extents.append((text.get("y"), left, left + width))
    for (line, _, end), (next_line, start, _) in pairwise(sorted(extents)):
        assert line != next_line or end < start


@pytest.mark.parametrize("face", [DISPLAY, TEXT])
def test_measured_widths_are_those_of_the_renderer(face):
    text = "HHHH 0000 mmmm H"
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="500" height="50">'
        f'<rect width="500" height="50" fill="#fff"/>'
        f'<text y="40" font-size="40" font-family="{face.family}">{text}</text></svg>'
    )
    png = resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=True, font_files=[str(face.file)])
    drawn, end = pixels.decode(png), round(face.width(text, 40))
    assert drawn.is_blank("#ffffff", end + 1, 0, 500, 50)
    assert not drawn.is_blank("#ffffff", end - 8, 0, end, 50)
