"""Working through many sessions in batches, in worker processes if one process proves slow."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from amnesia.core.errors import AmnesiaError
from amnesia.core.settings import Settings
from amnesia.store import history
from amnesia.store.database import Store, open_as_it_is
from amnesia.store.history import StoredSession

Value = TypeVar("Value")
Work = Callable[[Store, list[StoredSession]], Value]

SESSIONS_AT_ONCE = 50
WORTH_PROCESSES_SECONDS = 2.0
"""How much work must be left for workers to be started. Each takes about half a second to start."""


def batched(sessions: list[StoredSession]) -> list[list[StoredSession]]:
    starts = range(0, len(sessions), SESSIONS_AT_ONCE)
    return [sessions[start : start + SESSIONS_AT_ONCE] for start in starts]


def in_batches(store: Store, sessions: list[StoredSession], work: Work[Value]) -> Iterator[Value]:
    """Yield what `work` makes of a few sessions at a time, as the caller's snapshot has them.

    `work` may only read, and it and its result must be fit to pickle.
    """
    batches, spent = batched(sessions), 0.0
    for done, batch in enumerate(batches, 1):
        began = time.monotonic()
        value = work(store, batch)
        # The first batch pays for imports and patterns, and tells little about the others.
        spent += time.monotonic() - began if done > 1 else 0
        yield value
        if spent / done * (len(batches) - done) > WORTH_PROCESSES_SECONDS and not store.unwritable:
            yield from _in_workers(store, batches[done:], work)
            return


def _in_workers(
    store: Store, batches: list[list[StoredSession]], work: Work[Value]
) -> Iterator[Value]:
    from concurrent.futures import BrokenExecutor

    from amnesia.core import workers

    left = deque(batches)
    # Never forked, since a child must not share this process's open connection.
    with (
        suppress(BrokenExecutor, OSError, AmnesiaError),  # what they cannot do is done here
        workers.executor(workers.cores(), may_fork=False) as executor,
    ):
        in_worker = partial(_in_worker, store.home, store.settings, work)
        for revisions, value in executor.map(in_worker, batches):
            yield value if revisions == history.revisions(store, left[0]) else work(store, left[0])
            left.popleft()
    yield from (work(store, batch) for batch in left)


def _in_worker(
    home: Path, settings: Settings, work: Work[Value], batch: list[StoredSession]
) -> tuple[dict[int, int], Value]:
    """Do the work in a worker's own snapshot. Return the revisions that it saw, and the result."""
    with open_as_it_is(home, settings) as store, store.snapshot():
        return history.revisions(store, batch), work(store, batch)
