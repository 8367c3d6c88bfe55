"""What the tokens would cost at list price, by model, project and day.

A response is priced at the rate of its day, with its long-context tier, the duration of its cache
writes, and its service tier. Where a client recorded only totals there is no long-context tier, and
where no tier or duration is stored, the standard five-minute rate applies.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import polars as pl

from amnesia.adapters import CLIENTS
from amnesia.core.timeline import MINUTE
from amnesia.measure import local_time
from amnesia.measure.facts import Fact
from amnesia.measure.summaries import TOKEN_COLUMNS
from amnesia.measure.window import Window
from amnesia.model.prices import MILLION, Rates

RatesAt = Callable[[str, int, str], list[Rates]]
"""Gives a model's rates at a time and service tier."""

_UNNAMED = "(unnamed)"
_PRICE_STEP = 30 * MINUTE
"""The stretch of time with one price: rates change at midnight UTC, or on a half hour."""
_PRICED_BY = pl.Schema({"model": pl.String(), "step": pl.Int64(), "service_tier": pl.String()})
_RATES = pl.Schema(
    {**_PRICED_BY, "above": pl.Int64()} | dict.fromkeys(Rates._fields[1:], pl.Float64())
)
_RULE = (
    "What the recorded tokens would cost at the list price of their day, subagents and automated "
    "sessions included. A subscriber pays otherwise. A model with no price is left out and named."
)


@dataclass(frozen=True, slots=True)
class ModelCost:
    model: str
    dollars: float | None


@dataclass(frozen=True, slots=True)
class ProjectCost:
    project: str | None
    dollars: float | None
    unpriced: list[str]


@dataclass(frozen=True, slots=True)
class DayCost:
    date: date
    dollars: float | None
    unpriced: list[str]


@dataclass(frozen=True, slots=True)
class Cost:
    """A period's cost. Every `dollars` leaves out `unpriced` models, and is None if all are."""

    dollars: float | None
    unpriced: list[str]
    automated_dollars: float | None
    """The part spent in automated sessions."""
    models: list[ModelCost]
    projects: list[ProjectCost]
    days: list[DayCost]


def cost(window: Window, rates_at: RatesAt) -> Fact[Cost]:
    responses = pl.concat(
        window.rows_of(window.frames.summary.tokens, automated=automated)
        for automated in (False, True)
    ).join(window.frames.sessions.select("session", "client", "project", "automated"), on="session")
    priced = local_time.locate(_priced(responses, rates_at), window.period.zone)
    automated = priced.filter("automated")
    dollars, unpriced = priced.select(_sums()).row(0)
    found = Cost(
        dollars,
        unpriced,
        automated.select(_sums()).item(0, "dollars") if automated.height else 0.0,
        [ModelCost(*row[:2]) for row in _dearest_first(priced, "model")],
        [ProjectCost(*row) for row in _dearest_first(priced, "project")],
        [DayCost(*row) for row in priced.group_by("date").agg(_sums()).sort("date").rows()],
    )
    silent = window.prompts.join(responses, on="session", how="anti")["session"].n_unique()
    basis = window.basis(_RULE, responses, "responses", "responses")
    return Fact(found, replace(basis, unrecorded=silent))


def _priced(responses: pl.DataFrame, rates_at: RatesAt) -> pl.DataFrame:
    """Add each row's `dollars`, which are null where its model has no price."""
    fresh, output, read, written = map(pl.col, TOKEN_COLUMNS)
    # A whole session's total says nothing of how long any one request was.
    sums_up = pl.col("client").is_in([c.name for c in CLIENTS.values() if c.sums_tokens])
    responses = responses.with_columns(
        pl.col("model").replace("", _UNNAMED),
        step=pl.col("at") // _PRICE_STEP * _PRICE_STEP,
        size=pl.when(sums_up).then(0).otherwise("size"),
    )
    keys = list(_PRICED_BY)
    rows = [(*key, *r) for key in responses.select(keys).unique().rows() for r in rates_at(*key)]
    rates = pl.DataFrame(rows, _RATES, orient="row").sort("above")
    for_an_hour = pl.col("cache_write_1h_tokens")
    spent = (
        fresh * pl.col("input")
        + output * pl.col("output")
        + read * pl.col("cache_read")
        + (written - for_an_hour) * pl.col("cache_write")
        + for_an_hour * pl.col("cache_write_1h")
    )
    return (
        responses.sort("size")
        .join_asof(rates, left_on="size", right_on="above", by=keys, check_sortedness=False)
        .select("at", "model", "project", "automated", dollars=spent / MILLION)
    )


def _sums() -> list[pl.Expr]:
    dollars = pl.col("dollars")
    # Rounded twice, so that the order of adding cannot tip a sum that ends in a half.
    return [
        pl.when(dollars.count() > 0).then(dollars.sum().round(8).round(6)).alias("dollars"),
        pl.col("model").filter(dollars.is_null()).unique().sort().implode().alias("unpriced"),
    ]


def _dearest_first(priced: pl.DataFrame, by: str) -> list[tuple[Any, ...]]:
    grouped = priced.group_by(name=by).agg(_sums())
    return grouped.sort("dollars", "name", descending=[True, False], nulls_last=True).rows()
