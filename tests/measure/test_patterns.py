"""Chronotype, rhythm, switches, friction and change."""

import pytest
from freezegun import freeze_time

from tests.builders import ClaudeSession, CodexSession, JcodeSession
from tests.habits import work


def daily(home, clock, days=(2, 3, 4), minutes=120):
    for day in days:
        work(home, f"{day}-{clock[:2]}", start=f"2026-03-{day:02}T{clock}Z", minutes=minutes)


@pytest.mark.parametrize(
    ("clock", "name", "midpoint", "core"),
    [
        ("23:00", "night owl", "00:00", (23, 1)),
        ("06:00", "early bird", "07:00", (6, 8)),
        ("13:00", "day worker", "14:00", (13, 15)),
        ("18:00", "evening worker", "19:00", (18, 20)),
    ],
)
def test_the_chronotype_is_circular(home, amnesia, clock, name, midpoint, core):
    daily(home, clock)
    found = amnesia.report()["chronotype"]
    assert (found["name"], found["midpoint"]) == (name, midpoint)
    assert (found["from_hour"], found["to_hour"], found["share"]) == (*core, 1)


@pytest.mark.parametrize(("clock", "name"), [("01:00", "night owl"), ("04:00", "early bird")])
def test_working_through_the_night_is_not_getting_up_early(home, amnesia, clock, name):
    daily(home, clock, minutes=9 * 60)
    assert amnesia.report()["chronotype"]["name"] == name


def test_opposite_hours_have_no_midpoint(home, amnesia):
    daily(home, "08:00")
    daily(home, "20:00")
    found = amnesia.report()["chronotype"]
    assert (found["name"], found["midpoint"]) == ("round the clock", None)


def test_one_short_session_is_not_enough_for_a_habit(home, amnesia):
    work(home, minutes=5)
    report = amnesia.report()
    unknown = ("chronotype", "breaks", "prompts_per_session", "prompt_characters", "tool_failures")
    assert [report[name] for name in unknown] == [None] * len(unknown)
    assert report["stretches"] == {"count": 1, "typical_minutes": None, "longest_minutes": 5}
    assert "not enough data" in amnesia("report", "--all").out


def test_profiles_by_hour_and_weekday(home, amnesia):
    work(home, start="2026-03-08T23:30Z")
    report = amnesia.report()
    hours = {r["hour"]: r["active_hours"] for r in report["hours_of_day"] if r["active_hours"]}
    days = {r["weekday"]: r["hands_on_hours"] for r in report["weekdays"] if r["active_hours"]}
    assert (hours, days) == ({0: 0.5, 23: 0.5}, {"Monday": 0.5, "Sunday": 0.5})


def test_stretches_reach_across_sessions_and_a_night_is_no_break(home, amnesia):
    plan = [("02T09:00", 30), ("02T09:40", 20), ("02T10:30", 10), ("02T11:40", 90)]
    for start, minutes in [*plan, ("02T13:30", 5), ("03T09:00", 20)]:
        work(home, start.replace(":", ""), start=f"2026-03-{start}Z", minutes=minutes)
    report = amnesia.report()
    assert report["stretches"] == {"count": 5, "typical_minutes": 20, "longest_minutes": 90}
    assert report["breaks"] == {"count": 3, "typical_minutes": 30, "longest_minutes": 60}


@pytest.mark.parametrize(("today", "current"), [(9, 2), (10, 2), (11, 0)])
def test_streaks(home, amnesia, today, current):
    daily(home, "09:00", days=(2, 3, 4, 8, 9), minutes=5)
    with freeze_time(f"2026-03-{today:02} 12:00"):
        found = amnesia.json("report")["streaks"]
    assert found == {
        "active_days": 5,
        "longest": 3,
        "longest_from": "2026-03-02",
        "current": current,
    }


def test_a_change_of_project_after_a_break_is_no_switch(home, amnesia):
    ClaudeSession(home, "a").prompt("one").wait(minutes=10).prompt("three").write()
    CodexSession(home, "b", start="2026-03-02T09:05Z", cwd="/home/pat/blog").prompt("two").write()
    CodexSession(home, "c", start="2026-03-02T09:12Z").prompt("four").write()
    CodexSession(home, "d", start="2026-03-02T14:00Z", cwd="/home/pat/blog").prompt("five").write()
    report = amnesia.report()
    assert (report["project_switches"], report["client_switches"]) == (2, 3)


def test_typical_session_and_prompt_are_medians(home, amnesia):
    for name, prompts in {
        "a": ["ab"],
        "b": ["abc", "数据库"],
        "c": ["a" * n for n in (4, 9, 90)],
    }.items():
        session = ClaudeSession(home, name)
        for prompt in prompts:
            session.wait(minutes=1).prompt(prompt)
        session.write()
    report = amnesia.report()
    assert (report["prompts_per_session"], report["prompt_characters"]) == (2, 3.5)


def test_friction_and_programs(home, amnesia):
    session = ClaudeSession(home).prompt("go").shell("git status && uv run pytest -k x", ok=False)
    session.shell("uv run pytest | tail").interrupt().wait(minutes=1).prompt("on").refuse("make")
    session.call("Read", file_path="never-answered.py").write()
    report = amnesia.report()
    assert (report["interruptions"], report["refusals"], report["tool_failures"]) == (1, 1, 1)
    assert report["basis"]["tool_failures"]["sample"] == 2
    assert report["programs"] == [
        {"program": "uv run pytest", "calls": 2, "sessions": 1},
        {"program": "git status", "calls": 1, "sessions": 1},
    ]


def test_one_spent_quota_is_one_stop(home, amnesia):
    first = ClaudeSession(home, "a").prompt("go").limit().wait(minutes=2).prompt("again").limit()
    first.wait(hours=6).prompt("later").limit().write()
    ClaudeSession(home, "b").prompt("elsewhere").limit().write()
    assert amnesia.report()["limit_stops"] == 2


def test_what_a_client_never_records_is_unknown(home, amnesia):
    work(home, client=JcodeSession)
    report = amnesia.report()
    assert report["limit_stops"] is report["refusals"] is None


def test_a_count_says_when_some_sessions_could_not_show_it(home, amnesia):
    work(home, "bare", client=CodexSession, generation="bare", minutes=10)
    report = amnesia.report()
    assert report["interruptions"] is report["refusals"] is report["limit_stops"] is None
    session = ClaudeSession(home, start="2026-03-04T09:00Z").prompt("go").wait(minutes=6)
    session.reply("On it.", model="claude-sonnet-4-5").interrupt().write()
    report = amnesia.report()
    assert [report["basis"][name]["unrecorded"] for name in ("interruptions", "cost")] == [1, 1]
    assert [day["active_hours"] for day in report["days"][:3]] == [None, 0, 0.1]
    shown = " ".join(amnesia("report", "--all").out.split())
    assert "Interruptions at least 1" in shown
    assert "Refused tool calls none where recorded" in shown
    assert "That leaves out 1 session with no tokens recorded." in shown
    assert "? unknown" in shown


def test_tokens_by_model(home, amnesia):
    session = ClaudeSession(home).prompt("go").reply("a", model="big", tokens=(1, 20, 300, 4000))
    session.reply("b", model="big", tokens=(1, 20, 300, 0)).reply("c", model="small").write()
    assert [tuple(row.values()) for row in amnesia.report()["tokens"]] == [
        ("big", 2, 2, 40, 600, 4000),
        ("small", 1, 100, 20, 0, 0),
    ]


@freeze_time("2026-03-15 12:00")
def test_the_change_from_the_period_before(home, amnesia):
    work(home, "before", start="2026-03-02T09:00Z")
    work(home, "now", start="2026-03-09T09:00Z", minutes=90, client=CodexSession)
    previous = amnesia.json("report", "--days", 7)["previous"]
    assert (previous["active_hours_change"], previous["partly_covered"]) == (None, ["codex"])
    said = " ".join(amnesia("report", "--days", 7).out.split())
    assert "Active time in the 7 days before was at least 1.0 h." in said
    assert "history of Codex starts later" in said
    work(home, "long ago", start="2026-02-02T09:00Z", client=CodexSession)
    previous = amnesia.json("report", "--days", 7)["previous"]
    assert (previous["since"], previous["until"]) == ("2026-03-02", "2026-03-08")
    assert (previous["active_hours"], previous["active_hours_change"]) == (1, 0.5)
    said = " ".join(amnesia("report", "--days", 7).out.split())
    assert "up 50% on the 7 days before (1.0 h)" in said


@freeze_time("2026-03-15 12:00")
def test_no_change_is_claimed_when_history_starts_within_the_period_before(home, amnesia):
    daily(home, "09:00", days=(7, 12))
    assert amnesia.json("report", "--days", 7)["previous"] is None


@freeze_time("2026-03-03 10:00")
def test_an_unfinished_day_is_compared_with_the_same_part_of_the_one_before(home, amnesia):
    work(home, "yesterday", minutes=300)
    work(home, "today", start="2026-03-03T09:00Z")
    assert amnesia.json("report", "--days", 1)["previous"]["active_hours_change"] == 0


def test_a_stray_morning_does_not_change_the_chronotype(home, amnesia):
    daily(home, "19:00")
    daily(home, "03:00", days=(5,))
    assert amnesia.report()["chronotype"]["name"] == "evening worker"
