import os
import shutil
from contextlib import redirect_stderr
from pathlib import Path

import pytest
from freezegun import freeze_time
from rich.cells import cell_len
from rich.text import Text

from amnesia.cli import run
from tests.builders import ClaudeSession
from tests.conftest import Terminal
from tests.habits import work

FIXTURES = Path(__file__).parents[2] / "fixtures"


def test_the_sample_home_gives_the_figures_worked_out_in_its_readme(home, amnesia):
    shutil.copytree(FIXTURES / "home", home, dirs_exist_ok=True)
    report = amnesia.report()
    names = ("sessions", "prompts", "active_hours", "hands_on_hours", "automated_hours")
    assert [report[name] for name in names] == [3, 7, 1.25, 1.0, 0.1]
    assert [day["active_hours"] for day in report["days"]] == [1.0, 0.25]
    assert amnesia.json("doctor")["problems"] == []


def test_the_screen_has_a_headline_a_calendar_a_chart_and_tables(home, amnesia):
    work(home, minutes=200)
    work(home, "b", start="2026-03-04T09:00Z", minutes=30, cwd="/home/pat/blog")
    lines = amnesia("report", "--all").out.splitlines()
    assert lines[2].startswith(
        "You worked with your agents for 3.8 hours on 2 of 3 days, mostly on shop."
    )
    calendar = [line[:12].rstrip() for line in lines if line.startswith(("Mon", "Tue", "Wed"))]
    assert calendar == ["Mon ▓▓ 3.3 h", "Tue ·  0.0 h", "Wed ░░ 0.5 h"]
    assert any("peak 1.5 h at 09:00" in line for line in lines)
    assert ["blog", "30", "min", "7"] in [line.split() for line in lines]


@pytest.mark.parametrize("columns", [40, 60, 80, 200])
@pytest.mark.parametrize("days", [1, 30, 150, 900])
def test_the_screen_fits_the_terminal(home, amnesia, monkeypatch, columns, days):
    work(home, cwd="/home/pat/" + "数据库" * 20)
    monkeypatch.setenv("COLUMNS", str(columns))
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    out = Text.from_ansi(amnesia("report", "--until", "2026-03-02", "--days", days).out).plain
    assert max(map(cell_len, out.splitlines())) <= columns


def test_a_pipe_gets_no_colour_and_an_ascii_terminal_still_gets_charts(home, amnesia):
    work(home)
    out = amnesia("report", "--all", encoding="ascii").out
    assert "\x1b" not in out
    assert "?" not in out
    assert "##" in out


def test_names_stay_text(home, amnesia):
    work(home, cwd="/home/pat/[red]a|<b>*x*:smile:")
    assert "[red]a|<b>*x*:smile:" in amnesia("report", "--all").out
    markdown = amnesia("report", "--all", "--markdown").out
    assert r"| [red]a\|\<b>\*x\*\:smile: | 1.0 h | 13 |" in markdown


def test_markdown_gives_the_rule_behind_each_figure(home, amnesia):
    work(home)
    markdown = amnesia("report", "--all", "--markdown").out
    assert "**1.0 h** active" in markdown
    assert "| Prompts | 13 prompts | What you typed" in markdown


@freeze_time("2026-06-01")
def test_an_empty_period_points_to_older_history(home, amnesia):
    work(home)
    assert "history from 2 Mar 2026 (1 session): see it with --all" in amnesia("report").out
    assert amnesia.json("report")["sessions"] == 0


def test_without_history_it_says_where_it_looked(home, amnesia):
    out = amnesia("report").out
    assert all(str(home / folder) in out for folder in (".claude", ".codex", ".jcode"))
    assert "--demo" in out


def test_only_automated_sessions(home, amnesia):
    work(home, headless=True)
    assert "Only programs started sessions" in amnesia("report", "--all").out


def test_a_lone_prompt_has_no_time(home, amnesia):
    ClaudeSession(home).prompt("hello").write()
    assert "You typed 1 prompt, with no stretch" in amnesia("report", "--all").out


@pytest.mark.parametrize("now", ["2026-03-29 00:10", "2026-12-24 23:00"])
def test_the_demo_is_a_full_month_and_touches_nothing(home, amnesia, now):
    work(home)
    with freeze_time(now):
        report = amnesia.json("report", "--demo", "--tz", "Europe/Oslo")
    assert {row["name"] for row in report["clients"]} == {"claude-code", "codex", "jcode"}
    assert 30 < report["hands_on_hours"] < report["active_hours"] < 120
    assert [name for name in report["basis"] if report[name] is None] == []
    assert "shop" not in {row["name"] for row in report["projects"]}
    assert not amnesia.folder.exists()


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar(home, amnesia):
    ClaudeSession(home).prompt("go").shell("make", output="x" * 2_000_000).write()
    ours, theirs = os.openpty()
    with amnesia.spawn("ingest", stderr=theirs, env=os.environ | {"TERM": "xterm"}) as run:
        assert "new events" in run.stdout.read()
    shown = os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)
    assert b"Reading transcripts" in shown


def test_a_closed_pipe_gives_no_traceback(home, amnesia):
    work(home)
    with amnesia.spawn("report", "--all") as run:
        run.stdout.close()
        assert run.stderr.read() == ""


def test_a_rise_from_very_little_is_not_a_percentage(home, amnesia):
    work(home, "a", start="2026-03-01T09:00Z", minutes=5)
    work(home, "b", start="2026-03-02T09:00Z", minutes=360)
    shown = " ".join(amnesia("report", "--since", "2026-03-02", "--days", "1").out.split())
    assert "Active time is up from 5 min the day before." in shown


@pytest.mark.parametrize("command", ["report --all", "stuck --all", "run"])
def test_only_a_terminal_is_shown_that_work_goes_on(home, amnesia, monkeypatch, command):
    ClaudeSession(home).prompt("fix the login").wait(minutes=1).reply("Done.").write()
    assert "Working through" not in amnesia(*command.split()).err
    monkeypatch.setenv("TERM", "xterm")
    with redirect_stderr(terminal := Terminal()), pytest.raises(SystemExit):
        run(command.split())
    assert "Working through the sessions" in terminal.getvalue()
