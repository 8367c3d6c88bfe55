"""Tokens at list price. The expected dollars are worked out from each model's rates."""

import json
import re
import tomllib
from datetime import UTC, datetime
from pathlib import Path

import pytest
from genai_prices import Usage, calc_price
from hypothesis import given
from hypothesis import strategies as st

from amnesia.core.timeline import SECOND
from amnesia.model import prices
from tests.builders import ClaudeSession, CodexSession

MEGA = 1_000_000
OUTPUT = (0, MEGA, 0, 0)


def spend(home, name, model, tokens=OUTPUT, **options):
    session = ClaudeSession(home, name, **options).prompt("add a retry")
    session.reply("Done.", model=model, tokens=tokens).write()
    return session


def usage(session):
    return session.records[-1]["message"]["usage"]


def dollars(amnesia):
    return amnesia.report()["cost"]["dollars"]


def test_by_model_project_and_local_day(home, amnesia):
    spend(home, "a", "claude-sonnet-4-5", start="2026-03-02T23:30Z")
    spend(home, "b", "claude-haiku-4-5", cwd="/home/pat/blog", headless=True)
    spend(home, "c", "my-own-model", cwd="/home/pat/blog", start="2026-03-04T09:00Z")
    assert amnesia.report("--tz", "oslo")["cost"] == {
        "dollars": 20,
        "unpriced": ["my-own-model"],
        "automated_dollars": 5,
        "models": [
            {"model": "claude-sonnet-4-5", "dollars": 15},
            {"model": "claude-haiku-4-5", "dollars": 5},
            {"model": "my-own-model", "dollars": None},
        ],
        "projects": [
            {"project": "shop", "dollars": 15, "unpriced": []},
            {"project": "blog", "dollars": 5, "unpriced": ["my-own-model"]},
        ],
        "days": [
            {"date": "2026-03-02", "dollars": 5, "unpriced": []},
            {"date": "2026-03-03", "dollars": 15, "unpriced": []},
            {"date": "2026-03-04", "dollars": None, "unpriced": ["my-own-model"]},
        ],
    }
    shown = " ".join(amnesia("report", "--all").out.split())
    assert "would cost $20.00, $5.00 of it in automated sessions. A subscriber pays" in shown
    assert "my-own-model unpriced" in shown
    assert "| blog | $5.00 + unpriced |" in amnesia("report", "--all", "--markdown").out


@pytest.mark.parametrize(
    ("model", "start", "tokens", "expected"),
    [
        ("claude-sonnet-4-5", "2026-03-02", (1000, 1000, 199_000, 0), 0.003 + 0.015 + 0.0597),
        ("claude-sonnet-4-5", "2026-03-02", (1000, 1000, 198_000, 2000), 0.006 + 0.0225 + 0.1338),
        ("claude-opus-4-6", "2026-03-12", (MEGA, 0, 0, 0), 10),
        ("claude-opus-4-6", "2026-03-13", (MEGA, 0, 0, 0), 5),
        ("anthropic/claude-haiku-4.5", "2026-03-02", OUTPUT, 5),
        ("us.anthropic.claude-haiku-4-5-20251001-v1:0", "2026-03-02", OUTPUT, 5),
        ("deepseek-r1:8b", "2026-03-02", OUTPUT, None),
    ],
)
def test_the_rate_follows_length_date_and_name(home, amnesia, model, start, tokens, expected):
    spend(home, "a", model, tokens, start=f"{start}T23:59Z")
    assert dollars(amnesia) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("claude-opus-5-6", 20),
        ("gpt-6.3-astra", 40),
        ("gpt-6.3-astra-xhigh", 40),
        ("openai/GPT-6.3-astra:high", 40),
        ("gpt-6.3-astra (medium)", 40),
        ("gpt-5.3-codex-low", 14),
        ("gpt-5.3-codex-high-fast", 28),
        ("gpt-5.1-codex-max-high", 10),
        ("gpt-5.1-codex-mini-high", 2),
        ("claude-4.5-sonnet-thinking", 15),
        ("claude-opus-4.8-fast", 50),
        ("gemini-3-pro-high", 12),
        ("grok-code-fast-1", 1.5),
        ("gpt-99-high", None),
        ("deepseek-r1:high", None),
    ],
)
def test_the_clients_defaults_and_names_with_an_effort_are_priced(home, amnesia, model, expected):
    spend(home, "a", model, start="2026-12-28T09:00Z")
    assert dollars(amnesia) == pytest.approx(expected)


def test_a_price_that_is_set_holds_for_every_effort_without_its_own(home, amnesia):
    for effort in "low", "high":
        spend(home, effort, f"gpt-99-{effort}")
    amnesia.configure(
        "[prices]\ngpt-99 = { input = 0, output = 1 }\ngpt-99-high = { input = 0, output = 10 }"
    )
    assert dollars(amnesia) == 11


def test_newer_prices_need_no_release_of_ours():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    (needed,) = (d for d in project["project"]["dependencies"] if d.startswith("genai-prices"))
    assert re.fullmatch(r"genai-prices>=[\d.]+", needed)


def test_a_price_list_that_has_changed_its_form_costs_only_the_prices(home, amnesia, monkeypatch):
    spend(home, "a", "claude-sonnet-4-5")
    spend(home, "b", "own")
    amnesia.configure("[prices]\nown = { input = 0, output = 1 }")
    Path("genai_prices").mkdir()
    Path("genai_prices/__init__.py").touch()
    monkeypatch.setenv("PYTHONPATH", str(Path.cwd()))
    with amnesia.spawn("report", "--all", "--json") as report:
        cost = json.loads(report.communicate()[0])["cost"]
    assert (cost["dollars"], cost["unpriced"]) == (1, ["claude-sonnet-4-5"])
    monkeypatch.delenv("PYTHONPATH")
    assert dollars(amnesia) == 16


def test_an_off_peak_rate_holds_for_its_hours_alone(home, amnesia):
    hours = [datetime(2025, 8, 4, hour, tzinfo=UTC) for hour in (9, 20)]
    for when in hours:
        spend(home, f"at-{when.hour}", "deepseek-chat", start=when.isoformat())
    usage = Usage(input_tokens=0, output_tokens=MEGA)
    peak, off_peak = (
        float(calc_price(usage, "deepseek-chat", genai_request_timestamp=when).total_price)
        for when in hours
    )
    assert peak > off_peak
    assert dollars(amnesia) == dollars(amnesia) == pytest.approx(peak + off_peak)


def test_both_cache_rates_and_fast_mode_survive_an_export(home, amnesia):
    session = spend(home, "a", "claude-opus-4-8", (0, 0, 0, 3 * MEGA))
    usage(session).update(speed="fast", cache_creation={"ephemeral_1h_input_tokens": MEGA})
    session.write()
    assert dollars(amnesia) == 2 * 12.5 + 20
    amnesia("export", "all.jsonl")
    session.path.unlink()
    amnesia.start_afresh()
    amnesia("import", "all.jsonl")
    assert dollars(amnesia) == 2 * 12.5 + 20


@pytest.mark.parametrize("start", ["2026-03-02T09:00Z", "2026-11-02T09:00Z"])
def test_codex_priority_lasts_until_it_is_turned_off(home, amnesia, start):
    session = CodexSession(home, start=start)
    for tier in "priority", "default":
        session.event("thread_settings_applied", thread_settings={"service_tier": tier}).write()
        amnesia("ingest")
        session.wait(minutes=1).prompt("go").reply("Done.", model="gpt-5.3-codex", tokens=OUTPUT)
    session.write()
    assert dollars(amnesia) == 28 + 14


def test_a_subagent_known_only_from_progress_counts_once(home, amnesia):
    session = ClaudeSession(home).prompt("add a retry")
    child = session.subagent().reply("Done.", tokens=OUTPUT)
    for _ in range(2):
        session.row("progress", data={"type": "agent_progress", "message": child.records[-1]})
    session.write()
    assert dollars(amnesia) == 15
    child.write()
    assert dollars(amnesia) == 15


def test_a_setting_overrides_a_price_or_gives_one(home, amnesia):
    spend(home, "a", "claude-sonnet-4-5")
    spend(home, "b", "Own-1.5", (MEGA, 0, MEGA, MEGA))
    amnesia.configure(
        "[prices]\nclaude-sonnet-4-5 = { input = 0, output = 0 }\n"
        '"own-1.5" = { input = 2, output = 9, cache_read = 0.5 }'
    )
    cost = amnesia.report()["cost"]
    assert ([row["dollars"] for row in cost["models"]], cost["unpriced"]) == ([4.5, 0], [])


@pytest.mark.parametrize(
    "line",
    [
        "gpt-5.5 = { input = 1, output = 2 }",
        "a = { input = 1 }",
        "a = { input = -1, output = 2 }",
        "a = { input = nan, output = 2 }",
        "a = { input = 1, output = 2, cached = 1 }",
        "a = 3",
    ],
)
def test_a_wrong_price_is_refused_with_an_example(amnesia, line):
    amnesia.configure(f"[prices]\n{line}")
    assert '"gpt-5.5" = { input = 5, output = 30 }' in amnesia("report", status=1).err


@given(
    st.sampled_from(["claude-opus-4-6", "gpt-5.5", "gemini-2.5-pro", "deepseek-chat", "grok-4"]),
    st.datetimes(datetime(2026, 1, 1), datetime(2027, 1, 1), timezones=st.just(UTC)),  # noqa: DTZ001
    st.sampled_from([0, 200_000, 200_001, 272_000, 272_001]) | st.integers(0, MEGA),
)
def test_one_request_costs_what_the_library_says(model, when, length):
    theirs = calc_price(
        Usage(input_tokens=length, output_tokens=500), model, genai_request_timestamp=when
    )
    ours = prices.cost(model, int(when.timestamp()) * SECOND, length, 500, {})
    assert ours == pytest.approx(float(theirs.total_price))
