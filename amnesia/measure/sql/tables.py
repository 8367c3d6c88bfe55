"""The tables that a query can name, as data frames."""

from collections.abc import Callable

import polars as pl

from amnesia.core.timeline import LIST_SEPARATOR, MINUTE, StrippedEvent
from amnesia.measure import frames
from amnesia.store import Store, history
from amnesia.store.history import StoredSession

_FLAG, _NUMBER, _TEXT = pl.Boolean(), pl.Int64(), pl.String()


def columns(store: Store) -> dict[str, list[str]]:
    return {name: load(store, []).columns for name, load in TABLES.items()}


def _sessions(store: Store, sessions: list[StoredSession]) -> pl.DataFrame:
    prompts = history.prompt_counts(store, sessions)
    schema = pl.Schema(
        dict.fromkeys(
            ("id", "client", "project", "title", "branch", "launcher", "forked_from"), _TEXT
        )
        | dict.fromkeys(("started_at", "ended_at", "prompts"), _NUMBER)
        | dict.fromkeys(("automated", "untimed"), _FLAG)
    )
    rows = [
        s._asdict() | {"project": s.project_name, "prompts": prompts.get(s.number, 0)}
        for s in sessions
    ]
    return _in_sql_form(
        pl.DataFrame({name: [row[name] for row in rows] for name in schema}, schema)
    )


def _events(store: Store, sessions: list[StoredSession]) -> pl.DataFrame:
    fields = {"session": int, **StrippedEvent.__annotations__}
    shown = {name: kind for name, kind in fields.items() if name not in {"key", "errors", "paths"}}
    schema = pl.Schema({name: _TEXT if kind is str else _NUMBER for name, kind in shown.items()})
    ids = {session.number: session.id for session in sessions}
    events = _in_sql_form(frames.events(store, sessions, schema))
    return events.with_columns(
        pl.col("session").replace_strict(ids, return_dtype=_TEXT),
        pl.col("subagent").cast(_FLAG),
        pl.col("programs", "files").str.split(LIST_SEPARATOR),
    )


def _spans(store: Store, sessions: list[StoredSession]) -> pl.DataFrame:
    spans = frames.load(store, sessions, *frames.ALL_TIME).spans.select(
        session="id",
        started_at="start",
        ended_at="end",
        minutes=(pl.col("end") - pl.col("start")) / MINUTE,
    )
    return _in_sql_form(spans)


def _in_sql_form(frame: pl.DataFrame) -> pl.DataFrame:
    """Convert to real timestamps, and to NULL for what does not apply."""
    return frame.with_columns(
        pl.col("^(started_|ended_)?at$").replace(0, None).cast(pl.Datetime("ms", "UTC")),
        pl.col(pl.String).replace("", None),
    )


TABLES: dict[str, Callable[[Store, list[StoredSession]], pl.DataFrame]] = {
    "sessions": _sessions,
    "events": _events,
    "spans": _spans,
}
