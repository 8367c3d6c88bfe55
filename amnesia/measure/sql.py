"""The person's own questions, answered by DuckDB over a copy of the store in memory."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import duckdb
import polars as pl

from amnesia.core import phrases
from amnesia.core.errors import UsageError
from amnesia.core.period import Zone
from amnesia.core.timeline import LIST_SEPARATOR, MINUTE, StrippedEvent
from amnesia.measure import frames
from amnesia.store import Store, history
from amnesia.store.history import StoredSession

MAX_ROWS = 1_000_000
MAX_ROW_BYTES = 10_000_000
SPARE_MEMORY_BYTES = 256_000_000
"""What a query may use beyond `_MEMORY_PER_TABLE_BYTE` times the tables that it names."""

_MEMORY_PER_TABLE_BYTE = 4
_ASK_FOR_LESS = "Add a LIMIT or a WHERE, or query the file from `amnesia export timeline.parquet`."
_SEALED: dict[str, Any] = {
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "temp_directory": "",
    "disabled_optimizers": "expression_rewriter",  # it builds constants outside the memory limit
}
_READING = {"SELECT", "MULTI"}  # a PIVOT is a MULTI
_FLAG, _NUMBER, _TEXT = pl.Boolean(), pl.Int64(), pl.String()


class QueryResult(NamedTuple):
    columns: list[str]
    rows: list[tuple[Any, ...]]


def ask(store: Store, query: str, zone: Zone) -> QueryResult:
    with duckdb.connect(config=_SEALED) as database:
        try:
            statements = database.extract_statements(query)
            if len(statements) != 1 or statements[0].type.name not in _READING:
                raise UsageError("Give one SELECT statement: the tables can only be read.")
            _copy_tables(store, database, query)
            if zone.info:
                database.execute("SET TimeZone = ?", [zone.name])
            _limit_memory(database)
            database.execute("SET lock_configuration = true")
            return _answer(database, query)
        except duckdb.OutOfMemoryException as error:
            raise UsageError(
                f"A query may use {_MEMORY_PER_TABLE_BYTE} times the memory of its tables, and "
                f"{phrases.size(SPARE_MEMORY_BYTES)} more. This one needs more. {_ASK_FOR_LESS}"
            ) from error
        except duckdb.PermissionException as error:
            raise UsageError("A query cannot use files, the network or extensions.") from error
        except duckdb.Error as error:
            raise UsageError(f"{error}\n`amnesia sql` lists the tables and columns.") from error


def columns(store: Store) -> dict[str, list[str]]:
    return {name: load(store, []).columns for name, load in TABLES.items()}


def _limit_memory(database: duckdb.DuckDBPyConnection) -> None:
    ((used,),) = database.execute("SELECT sum(memory_usage_bytes) FROM duckdb_memory()").fetchall()
    limit = _MEMORY_PER_TABLE_BYTE * used + SPARE_MEMORY_BYTES
    database.execute("SET memory_limit = ?", [f"{limit}B"])


def _answer(database: duckdb.DuckDBPyConnection, query: str) -> QueryResult:
    """Measure the result inside DuckDB, since its rows take far more room as Python objects."""
    result = database.sql(_without_semicolons(query))
    result.limit(MAX_ROWS + 1).to_table("answer")
    ((rows, widest),) = database.execute(
        "SELECT count(*), max(strlen(concat(*COLUMNS(*)))) FROM"
        " (SELECT COLUMNS(*)::TEXT FROM answer)"
    ).fetchall()
    if rows > MAX_ROWS:
        raise UsageError(f"A result has at most {MAX_ROWS:,} rows. {_ASK_FOR_LESS}")
    if rows and widest > MAX_ROW_BYTES:
        raise UsageError(f"A row holds at most {phrases.size(MAX_ROW_BYTES)}. {_ASK_FOR_LESS}")
    return QueryResult(result.columns, database.execute("FROM answer").fetchall())


def _without_semicolons(query: str) -> str:
    """Blank the semicolons around a statement, so that it can stand inside another."""
    text = bytearray(query.encode())
    for start, _ in duckdb.tokenize(query):
        if text[start] == ord(";"):
            text[start] = ord(" ")
    return text.decode()


def _copy_tables(store: Store, database: duckdb.DuckDBPyConnection, query: str) -> None:
    """Copy the tables that the query names, or else all. Events can run to millions."""
    words = set(re.findall(r"\w+", query.lower()))
    sessions = history.sessions(store)
    for name in words & TABLES.keys() or TABLES:
        # An Arrow stream, so that neither side needs pyarrow.
        database.register("incoming", TABLES[name](store, sessions).__arrow_c_stream__())
        database.execute(f"CREATE TABLE {name} AS FROM incoming")
        database.unregister("incoming")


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
