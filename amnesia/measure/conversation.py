"""Counts of sessions and prompts, and of interruptions, refusals, failures and usage limits."""

from dataclasses import replace

import polars as pl

from amnesia.core.timeline import Kind
from amnesia.measure import intervals
from amnesia.measure.facts import Basis, Fact, median_length
from amnesia.measure.summaries import is_kind
from amnesia.measure.window import Window


def sessions(window: Window) -> Fact[int]:
    found = window.sessions
    rule = "Your sessions with any work in the period. A subagent is part of its session."
    return Fact(found.height, window.basis(rule, found, "sessions"))


def automated_sessions(window: Window) -> Fact[int]:
    found = (
        window.rows_of(window.frames.summary.activity, automated=True).select("session").unique()
    )
    rule = "Sessions that the client marks as started by a program, and that show no typing."
    return Fact(found.height, window.basis(rule, found, "sessions"))


def untimed_sessions(window: Window) -> Fact[int]:
    found = window.sessions.filter("untimed")
    rule = "Sessions whose client recorded no times. Their hours are unknown, and in no figure."
    return Fact(found.height, window.basis(rule, found, "sessions"))


def prompts(window: Window) -> Fact[int]:
    rule = "What you typed to an agent, once each. Commands and machine text are not prompts."
    return Fact(window.prompts.height, window.basis(rule, window.prompts, "prompts"))


def prompts_per_session(window: Window) -> Fact[float]:
    counts = window.prompts.group_by("session").agg(length=pl.len())
    rule = "The median over the sessions that have a prompt."
    return Fact(median_length(counts), window.basis(rule, counts, "sessions"))


def prompt_characters(window: Window) -> Fact[float]:
    rule = "The median length of a prompt as it is stored, without its pasted code."
    return Fact(median_length(window.prompts), window.basis(rule, window.prompts, "prompts"))


def interruptions(window: Window) -> Fact[int]:
    found = window.actions.filter(is_kind(Kind.INTERRUPT))
    rule = (
        "Times that you stopped an agent in the middle of its turn, in the clients that record it."
    )
    basis = window.basis(rule, found, "interruptions")
    return _where_recorded(window, "records_interruptions", found.height, basis)


def refusals(window: Window) -> Fact[int]:
    found = window.actions.filter(is_kind(Kind.TOOL))
    rule = "Tool calls that you refused, in the clients that record it."
    basis = window.basis(rule, found, "refusals")
    return _where_recorded(window, "records_refusals", found.height, basis)


def tool_failures(window: Window) -> Fact[int]:
    calls = window.activity
    count = int(calls["failed"].sum()) if calls["ended"].sum() else None
    rule = "Tool calls that ended in an error or a non-zero exit, of those with a known outcome."
    return Fact(count, window.basis(rule, calls, "tool calls", "ended"))


def limit_stops(window: Window) -> Fact[int]:
    """Count stops at a usage limit. Notices close together are one stop, repeated by retries."""
    notices = window.rows_of(window.frames.summary.notices).join(window.sessions, on="session")
    reaches = notices.select("client", start="at", end=pl.col("at") + window.frames.idle_limit)
    rule = (
        "Times that a client reported its usage limit, in the clients that record it. "
        f"Notices within {window.idle_minutes} of each other are one stop."
    )
    stops = intervals.union(reaches, "client").height
    return _where_recorded(window, "records_limits", stops, window.basis(rule, notices, "notices"))


def _where_recorded(window: Window, capability: str, count: int, basis: Basis) -> Fact[int]:
    """Make a fact of a count, noting how many sessions could not have recorded what it counts."""
    silent = window.sessions.filter(~pl.col(capability) | pl.col("untimed"))
    unrecorded = len(set(silent["id"]) - set(basis.sessions))
    is_unknown = not count and 0 < unrecorded == window.sessions.height
    return Fact(None if is_unknown else count, replace(basis, unrecorded=unrecorded))
