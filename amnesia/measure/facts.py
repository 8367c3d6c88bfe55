"""A fact: a figure with its basis, which is the rule and the sample that it came from."""

from dataclasses import dataclass
from typing import Generic, TypeVar

import polars as pl

from amnesia.core.timeline import HOUR, MINUTE

Value_co = TypeVar("Value_co", covariant=True)

_MIN_FOR_A_MEDIAN = 3


@dataclass(frozen=True, slots=True)
class Basis:
    rule: str
    sample: int
    sample_of: str
    """What `sample` counts."""
    sessions: list[str]
    unrecorded: int = 0
    """How many sessions are left out because their client did not record this."""


@dataclass(frozen=True, slots=True)
class Fact(Generic[Value_co]):
    value: Value_co | None
    """The figure, or None when there is not enough data, which is never the same as zero."""
    basis: Basis


def in_hours(milliseconds: float) -> float:
    return round(milliseconds / HOUR, 4)


def in_minutes(milliseconds: float) -> float:
    return round(milliseconds / MINUTE, 1)


def median_length(sample: pl.DataFrame) -> float | None:
    enough = sample.height >= _MIN_FOR_A_MEDIAN
    return float(sample.select(pl.median("length")).item()) if enough else None
