"""Running a query in a process of its own, which is ended when it takes too much.

DuckDB builds a single value before it counts its memory, and cannot be interrupted meanwhile.
"""

import pickle
import subprocess
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import IO, Any, NamedTuple

import psutil

from amnesia.core.errors import AmnesiaError
from amnesia.core.period import Zone
from amnesia.measure.sql import limits
from amnesia.store import Store

_SECONDS_BETWEEN_CHECKS = 0.01
_UNCOUNTED_BYTES = 128_000_000
"""Room for what DuckDB's own limit leaves out, such as its threads' stacks."""


class QueryResult(NamedTuple):
    columns: list[str]
    rows: list[tuple[Any, ...]]


def ask(store: Store, query: str, zone: Zone) -> QueryResult:
    """Answer one SELECT. `engine.answer` lists the messages that its process sends."""
    command = [sys.executable, "-P", "-m", f"{__package__}.engine"]
    with (
        subprocess.Popen(  # noqa: S603
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Ctrl-C is for this process alone, which then ends the other.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        ) as engine,
        ThreadPoolExecutor(1) as reader,
    ):
        try:
            assert engine.stdin and engine.stdout  # noqa: S101, PT018 - both are pipes
            pickle.dump((store.home, store.settings, query, zone), engine.stdin)
            engine.stdin.flush()
            pid, max_bytes = _receive(engine.stdout)
            computed = reader.submit(_receive, engine.stdout)
            with suppress(psutil.NoSuchProcess):
                _watch(psutil.Process(pid), max_bytes + _UNCOUNTED_BYTES, computed)
            return QueryResult(computed.result(), _receive(engine.stdout))
        finally:
            engine.kill()


def _watch(engine: psutil.Process, max_bytes: int, computed: Future[Any]) -> None:
    deadline = time.monotonic() + limits.MAX_SECONDS
    while not wait([computed], _SECONDS_BETWEEN_CHECKS).done:
        if engine.memory_info().rss > max_bytes:
            raise limits.out_of_memory()
        if time.monotonic() > deadline:
            raise limits.exceeded(f"A query may run for {limits.MAX_SECONDS} seconds.")


def _receive(pipe: IO[bytes]) -> Any:  # noqa: ANN401
    try:
        message = pickle.load(pipe)  # noqa: S301 - from our own process
    except (EOFError, pickle.UnpicklingError):
        raise limits.exceeded("The query was ended, perhaps for want of memory.") from None
    if isinstance(message, AmnesiaError):
        raise message
    return message
