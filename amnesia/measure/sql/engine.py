"""The process in which DuckDB answers one query. It speaks to `supervisor` in pickles."""

import os
import pickle
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import psutil

from amnesia.core import phrases
from amnesia.core.errors import AmnesiaError, UsageError
from amnesia.core.period import Zone
from amnesia.core.settings import Settings
from amnesia.measure.sql import limits
from amnesia.measure.sql.tables import TABLES
from amnesia.store import Store, history, open_store

_SEALED: dict[str, Any] = {
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "temp_directory": "",
    "disabled_optimizers": "expression_rewriter",  # it builds constants outside the memory limit
}
_READING = {"SELECT", "MULTI"}  # a PIVOT is a MULTI


def answer(home: Path, settings: Settings, query: str, zone: Zone) -> Iterator[object]:
    """Yield this process's id and allowed size, then the computed result's columns and rows."""
    with duckdb.connect(config=_SEALED) as database, _explained():
        statements = database.extract_statements(query)
        if len(statements) != 1 or statements[0].type.name not in _READING:
            raise UsageError("Give one SELECT statement: the tables can only be read.")
        database.execute("SET enable_progress_bar = false")  # it would be drawn among the pickles
        with open_store(home, settings) as store, store.snapshot():
            _copy_tables(store, database, query)
        if zone.info:
            database.execute("SET TimeZone = ?", [zone.name])
        allowed = _limit_memory(database)
        database.execute("SET lock_configuration = true")
        yield os.getpid(), psutil.Process().memory_info().rss + allowed
        yield _compute(database, query)
        yield database.execute("FROM answer").fetchall()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except duckdb.OutOfMemoryException as error:
        raise limits.out_of_memory() from error
    except duckdb.PermissionException as error:
        raise UsageError("A query cannot use files, the network or extensions.") from error
    except OverflowError as error:
        raise UsageError(f"A value is out of range ({error}). Cast it to TEXT.") from error
    except duckdb.Error as error:
        raise UsageError(f"{error}\n`amnesia sql` lists the tables and columns.") from error


def _limit_memory(database: duckdb.DuckDBPyConnection) -> int:
    ((used,),) = database.execute("SELECT sum(memory_usage_bytes) FROM duckdb_memory()").fetchall()
    limit: int = limits.MEMORY_PER_TABLE_BYTE * used + limits.SPARE_MEMORY_BYTES
    database.execute("SET memory_limit = ?", [f"{limit}B"])
    return limit


def _compute(database: duckdb.DuckDBPyConnection, query: str) -> list[str]:
    """Fill the table `answer` and return its columns. It is measured here, where rows are small."""
    result = database.sql(_without_semicolons(query))
    result.limit(limits.MAX_ROWS + 1).to_table("answer")
    ((rows, widest),) = database.execute(
        "SELECT count(*), max(strlen(concat(*COLUMNS(*)))) FROM"
        " (SELECT COLUMNS(*)::TEXT FROM answer)"
    ).fetchall()
    if rows > limits.MAX_ROWS:
        raise limits.exceeded(f"A result has at most {limits.MAX_ROWS:,} rows.")
    if rows and widest > limits.MAX_ROW_BYTES:
        raise limits.exceeded(f"A row holds at most {phrases.size(limits.MAX_ROW_BYTES)}.")
    return result.columns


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


def _exit_with_supervisor() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _send(message: object) -> None:
    pickle.dump(message, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def main() -> None:
    request = pickle.load(sys.stdin.buffer)  # noqa: S301 - from our own process
    threading.Thread(target=_exit_with_supervisor, daemon=True).start()
    try:
        for message in answer(*request):
            _send(message)
    except AmnesiaError as error:
        _send(error)


if __name__ == "__main__":
    main()
