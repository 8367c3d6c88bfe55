"""Boiling sessions' events down to the few rows that every figure is added up from.

Counts are by the quarter of an hour, since every period, local day and price begins on one.
"""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from amnesia.core.timeline import LIST_SEPARATOR, PERSON_KINDS, Kind, Outcome
from amnesia.measure import intervals
from amnesia.measure.local_time import QUARTER

_NUMBER, _TEXT = pl.Int64(), pl.String()
TOKEN_COLUMNS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")
EVENT_SCHEMA = pl.Schema(
    dict.fromkeys(("session", "at", "ended_at", "subagent", "length", *TOKEN_COLUMNS), _NUMBER)
    | dict.fromkeys(("kind", "programs", "outcome", "model", "service_tier"), _TEXT)
    | dict.fromkeys(("cache_write_1h_tokens", "approves"), _NUMBER)
)


def is_kind(*kinds: Kind) -> pl.Expr:
    return pl.col("kind").is_in([kind.value for kind in kinds])


def _has_outcome(*outcomes: Outcome) -> pl.Expr:
    return pl.col("outcome").is_in([outcome.value for outcome in outcomes])


# A client warms its subagents up whenever it is opened, which leaves only their token counts.
_IS_WORK = ~is_kind(Kind.USAGE) | (pl.col("subagent") == 0)
_IS_SHELL_CALL = (pl.col("programs") != "") & ~_has_outcome(Outcome.REFUSED)


class Summary(NamedTuple):
    """What the figures need of some sessions, as frames.

    Each row has a `session`, and depends on no other. A count's `at` is its first event's time.
    """

    spans: pl.DataFrame
    """The `start` and `end` of each stretch of active time."""
    actions: pl.DataFrame
    """Each thing that the person did: `at`, `kind`, and the `length` of a prompt."""
    notices: pl.DataFrame
    """The `at` of each notice of a usage limit."""
    activity: pl.DataFrame
    """By `is_work`: counts of `shell_calls`, and of the tool calls that `ended` and `failed`."""
    programs: pl.DataFrame
    """By `program`: the count of `calls`."""
    tokens: pl.DataFrame
    """By `model`, `service_tier` and `size`: the count of `responses`, and their tokens."""


def summarize(events: pl.DataFrame, idle_limit: int, size_steps: Sequence[int]) -> Summary:
    """Summarize whole sessions. `size_steps` are the sizes of request at which a price changes."""
    by_person = (is_kind(*PERSON_KINDS) | (pl.col("approves") == 1)) & (pl.col("subagent") == 0)
    programs = events.filter(_IS_SHELL_CALL).select(
        "session", "at", program=pl.col("programs").str.split(LIST_SEPARATOR)
    )
    return Summary(
        spans=_spans(events, idle_limit),
        actions=events.filter(by_person | _has_outcome(Outcome.REFUSED)).select(
            "session", "kind", "length", at=pl.max_horizontal("at", "ended_at")
        ),
        notices=events.filter(is_kind(Kind.LIMIT)).select("session", "at"),
        activity=_by_quarter(
            events.with_columns(is_work=_IS_WORK),
            ["is_work"],
            shell_calls=_IS_SHELL_CALL.sum(),
            ended=_has_outcome(Outcome.OK, Outcome.FAILED).sum(),
            failed=_has_outcome(Outcome.FAILED).sum(),
        ),
        programs=_by_quarter(programs.explode("program"), ["program"], calls=pl.len()),
        tokens=_tokens(events, size_steps),
    )


def _spans(events: pl.DataFrame, idle_limit: int) -> pl.DataFrame:
    began = events.select("session", "at", "ended_at", is_work=_IS_WORK)
    results = began.filter(pl.col("ended_at") > 0).with_columns(at="ended_at")
    moments = pl.concat([began, results]).drop("ended_at")
    return intervals.spans(moments, idle_limit, pl.col("is_work"))


def _tokens(events: pl.DataFrame, size_steps: Sequence[int]) -> pl.DataFrame:
    fresh, _, read, written = map(pl.col, TOKEN_COLUMNS)
    passed = (pl.when(fresh + read + written > step).then(step) for step in size_steps)
    responses = events.filter(pl.sum_horizontal(TOKEN_COLUMNS) > 0).with_columns(
        size=pl.max_horizontal(0, *passed),
        cache_write_1h_tokens=pl.min_horizontal(written, "cache_write_1h_tokens"),
    )
    sums = {name: pl.sum(name) for name in (*TOKEN_COLUMNS, "cache_write_1h_tokens")}
    return _by_quarter(responses, ["model", "service_tier", "size"], responses=pl.len(), **sums)


def _by_quarter(events: pl.DataFrame, keys: list[str], **sums: pl.Expr) -> pl.DataFrame:
    grouped = events.group_by("session", *keys, quarter=pl.col("at") // QUARTER)
    return grouped.agg(pl.min("at"), **sums).drop("quarter")
