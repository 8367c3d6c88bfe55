"""Measurement: pure functions from frames to facts, with no store, clock, network or model."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

import polars as pl

from amnesia.measure import conversation, hours, profile, rhythm
from amnesia.measure.facts import Fact
from amnesia.measure.summaries import TOKEN_COLUMNS
from amnesia.measure.window import Window

_MAX_PROGRAMS = 25


@dataclass(frozen=True, slots=True)
class Previous:
    since: date
    until: date
    active_hours: float | None
    hands_on_hours: float | None
    sessions: int | None
    prompts: int | None
    active_hours_change: float | None
    """The relative change: 0.25 is a quarter more. None without all the hours to compare."""
    partly_covered: list[str]
    """Clients in use now whose history starts too late to cover that period."""


@dataclass(frozen=True, slots=True)
class ModelTokens:
    model: str | None
    responses: int
    input: int
    output: int
    cache_read: int
    cache_write: int


@dataclass(frozen=True, slots=True)
class Program:
    program: str
    calls: int
    sessions: int


@dataclass(frozen=True)
class Measurements:
    """Every figure. These names, and those within the values, are the report's JSON keys."""

    sessions: Fact[int]
    prompts: Fact[int]
    active_hours: Fact[float]
    hands_on_hours: Fact[float]
    automated_hours: Fact[float]
    automated_sessions: Fact[int]
    untimed_sessions: Fact[int]
    previous: Fact[Previous]
    chronotype: Fact[profile.Chronotype]
    stretches: Fact[rhythm.Lengths]
    breaks: Fact[rhythm.Lengths]
    streaks: Fact[rhythm.Streaks]
    project_switches: Fact[int]
    client_switches: Fact[int]
    parallel_hours: Fact[float]
    most_at_once: Fact[int]
    prompts_per_session: Fact[float]
    prompt_characters: Fact[float]
    interruptions: Fact[int]
    refusals: Fact[int]
    tool_failures: Fact[int]
    limit_stops: Fact[int]
    projects: Fact[list[hours.Share]]
    clients: Fact[list[hours.Share]]
    programs: Fact[list[Program]]
    tokens: Fact[list[ModelTokens]]
    automated_tokens: Fact[list[ModelTokens]]
    weekdays: Fact[list[profile.Weekday]]
    hours_of_day: Fact[list[profile.HourOfDay]]
    days: Fact[list[hours.Day]]

    def by_name(self) -> dict[str, Fact[object]]:
        return dict(vars(self))


def measure(window: Window, history_starts: Mapping[str, int], now: int) -> Measurements:
    """Compute every figure. The window's frames must also hold the period before it."""
    return Measurements(
        sessions=conversation.sessions(window),
        prompts=conversation.prompts(window),
        active_hours=hours.active_hours(window),
        hands_on_hours=hours.hands_on_hours(window),
        automated_hours=hours.automated_hours(window),
        automated_sessions=conversation.automated_sessions(window),
        untimed_sessions=conversation.untimed_sessions(window),
        previous=_previous(window, history_starts, now),
        chronotype=profile.chronotype(window),
        stretches=rhythm.stretches(window),
        breaks=rhythm.breaks(window),
        streaks=rhythm.streaks(window),
        project_switches=rhythm.switches(window, "project"),
        client_switches=rhythm.switches(window, "client"),
        parallel_hours=hours.parallel_hours(window),
        most_at_once=hours.most_at_once(window),
        prompts_per_session=conversation.prompts_per_session(window),
        prompt_characters=conversation.prompt_characters(window),
        interruptions=conversation.interruptions(window),
        refusals=conversation.refusals(window),
        tool_failures=conversation.tool_failures(window),
        limit_stops=conversation.limit_stops(window),
        projects=hours.shares(window, "project"),
        clients=hours.shares(window, "client"),
        programs=_programs(window),
        tokens=_tokens(window),
        automated_tokens=_tokens(window, automated=True),
        weekdays=profile.weekdays(window),
        hours_of_day=profile.hours_of_day(window),
        days=hours.days(window),
    )


def _previous(window: Window, history_starts: Mapping[str, int], now: int) -> Fact[Previous]:
    """Compare with the period before. `history_starts` has each client's first stored moment."""
    period, remaining = window.period.previous(), window.period.end - now
    is_unfinished = window.period.start <= now < window.period.end
    earlier = Window(window.frames, period, period.end - remaining if is_unfinished else None)
    basis = earlier.basis(
        "The same number of days just before, if the stored history reaches back to their start. "
        "While the period is not over, they are cut off at the same point.",
        earlier.sessions,
        "sessions",
    )
    covering = {c for c, at in history_starts.items() if period.zone.day(at) <= period.first}
    if not covering:
        return Fact(None, basis)
    before, after = hours.active_hours(earlier).value, hours.active_hours(window).value
    uncovered = sorted(set(window.sessions["client"]) - covering)
    found = Previous(
        period.first,
        period.last,
        before,
        hours.hands_on_hours(earlier).value,
        conversation.sessions(earlier).value,
        conversation.prompts(earlier).value,
        round(after / before - 1, 4) if before and after is not None and not uncovered else None,
        uncovered,
    )
    return Fact(found, basis)


def _programs(window: Window) -> Fact[list[Program]]:
    ranked = (
        window.rows_of(window.frames.summary.programs)
        .group_by("program")
        .agg(calls=pl.sum("calls"), sessions=pl.col("session").n_unique())
        .sort("calls", "program", descending=[True, False])
    )
    rule = (
        f"The {_MAX_PROGRAMS} programs in the most shell calls. "
        "Those that only filter a pipe are left out."
    )
    top = [Program(*row) for row in ranked.head(_MAX_PROGRAMS).iter_rows()]
    return Fact(top, window.basis(rule, window.activity, "shell calls", "shell_calls"))


def _tokens(window: Window, *, automated: bool = False) -> Fact[list[ModelTokens]]:
    responses = window.rows_of(window.frames.summary.tokens, automated=automated)
    by_model = (
        responses.group_by(pl.col("model").replace("", None))
        .agg(pl.sum("responses", *TOKEN_COLUMNS))
        .sort("output_tokens", "model", descending=[True, False])
    )
    where = " in automated sessions" if automated else ""
    rule = (
        f"As the client recorded them{where}, each response once, "
        "subagents included. Input leaves out what was read from or written to cache."
    )
    rows = [ModelTokens(*row) for row in by_model.iter_rows()]
    return Fact(rows, window.basis(rule, responses, "responses", "responses"))
