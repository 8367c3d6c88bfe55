"""One period of the timeline, and the views of it that several facts share."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import Any, TypeVar

import polars as pl

from amnesia.core.period import Period
from amnesia.core.timeline import MINUTE, Kind
from amnesia.measure import intervals, local_time
from amnesia.measure.facts import Basis, Fact
from amnesia.measure.summaries import Summary, is_kind

Value = TypeVar("Value")

_NUMBER, _TEXT, _FLAG = pl.Int64(), pl.String(), pl.Boolean()
SESSION_SCHEMA = pl.Schema(
    {"session": _NUMBER, "id": _TEXT, "client": _TEXT, "project": _TEXT}
    | dict.fromkeys(("automated", "untimed"), _FLAG)
    | dict.fromkeys(("records_limits", "records_refusals", "records_interruptions"), _FLAG)
)


def sums(frame: pl.DataFrame, key: str | pl.Expr, amount: pl.Expr) -> dict[Any, int]:
    return dict(frame.group_by(key).agg(amount=amount).iter_rows())


@dataclass(frozen=True)
class Frames:
    """The summary of some sessions, and a frame that describes each of them."""

    summary: Summary
    sessions: pl.DataFrame
    idle_limit: int
    _known_ids: dict[bytes, list[str]] = field(default_factory=dict)

    def ids_in(self, rows: pl.DataFrame) -> list[str]:
        """List the ids of some rows' sessions, in order. Many figures share one such list."""
        is_among = self._by_id["session"].is_in(rows["session"].unique().implode()).to_list()
        if (chosen := bytes(is_among)) not in self._known_ids:
            self._known_ids[chosen] = list(compress(self._ids, chosen))
        return self._known_ids[chosen]

    @cached_property
    def _by_id(self) -> pl.DataFrame:
        return self.sessions.select("session", "id").sort("id")

    @cached_property
    def _ids(self) -> list[str]:
        return self._by_id["id"].to_list()

    @cached_property
    def spans(self) -> pl.DataFrame:
        """The spans of every session whose client recorded times, with that session's columns."""
        return self.summary.spans.join(self.sessions, on="session").filter(~pl.col("untimed"))

    @cached_property
    def actions(self) -> pl.DataFrame:
        """All that the person did, in order, with its session's columns."""
        own = self.sessions.filter(~pl.col("automated"))
        return self.summary.actions.join(own, on="session").sort("at", "id")


@dataclass(frozen=True)
class Window:
    """Views of one period. They leave out automated sessions, unless the name says otherwise."""

    frames: Frames
    period: Period
    cut_off: int | None = None
    """Where it ends, if that is before the end of its last day."""

    @property
    def end(self) -> int:
        return self.cut_off or self.period.end

    @property
    def idle_minutes(self) -> str:
        return f"{self.frames.idle_limit / MINUTE:g} minutes"

    @cached_property
    def activity(self) -> pl.DataFrame:
        return self.rows_of(self.frames.summary.activity)

    @cached_property
    def sessions(self) -> pl.DataFrame:
        worked_in = self.activity.select(pl.col("session").filter("is_work"))
        return self.frames.sessions.join(worked_in, on="session", how="semi")

    @cached_property
    def actions(self) -> pl.DataFrame:
        return self.frames.actions.filter(self._within)

    @cached_property
    def prompts(self) -> pl.DataFrame:
        return self.actions.filter(is_kind(Kind.PROMPT))

    @cached_property
    def spans(self) -> pl.DataFrame:
        return self._spans(automated=False)

    @cached_property
    def automated_spans(self) -> pl.DataFrame:
        return self._spans(automated=True)

    @cached_property
    def active(self) -> pl.DataFrame:
        return intervals.union(self.spans)

    @cached_property
    def hands_on(self) -> pl.DataFrame:
        attention = self.frames.actions.filter(~pl.col("untimed")).select(
            start="at", end=pl.col("at") + self.frames.idle_limit
        )
        return intervals.intersection(self.active, attention)

    @cached_property
    def local_active(self) -> pl.DataFrame:
        return local_time.split(self.active, self.period.zone)

    @cached_property
    def local_hands_on(self) -> pl.DataFrame:
        return local_time.split(self.hands_on, self.period.zone)

    @cached_property
    def is_timed(self) -> bool:
        """False when there are sessions and none has times: the hours are then unknown."""
        return self.sessions.is_empty() or not self.sessions["untimed"].all()

    def basis(self, rule: str, sample: pl.DataFrame, sample_of: str, count: str = "") -> Basis:
        """Describe a figure's sample: its rows or, if it names one, the sum of column `count`.

        A sample without a `session` column is drawn from all spans.
        """
        size = int(sample[count].sum()) if count else sample.height
        sources = sample.filter(pl.col(count) > 0) if count else sample
        sources = sources if "session" in sample.columns else self.spans
        return Basis(rule, size, sample_of, self.frames.ids_in(sources))

    def timed_fact(self, value: Value | None, rule: str) -> Fact[Value]:
        return Fact(value if self.is_timed else None, self.basis(rule, self.spans, "spans"))

    @property
    def _within(self) -> pl.Expr:
        return pl.col("at").is_between(self.period.start, self.end, closed="left")

    def rows_of(self, part: pl.DataFrame, *, automated: bool = False) -> pl.DataFrame:
        """Pick this period's rows from a part of the summary."""
        sessions = self.frames.sessions.filter(pl.col("automated") == automated)
        # Unlike a join, a filter that keeps every row copies none.
        chosen = pl.col("session").is_in(sessions["session"].implode())
        return part.filter(self._within, chosen)

    def _spans(self, *, automated: bool) -> pl.DataFrame:
        spans = self.frames.spans.filter(pl.col("automated") == automated)
        return intervals.clip(spans, self.period.start, self.end)
