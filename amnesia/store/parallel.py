"""Working through many sessions on every core, once that has proved slow on one."""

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
"""Starting a worker and importing what it needs takes about half a second."""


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
        apart = partial(_apart, store.home, store.settings, work)
        for revisions, value in executor.map(apart, batches):
            yield value if revisions == history.revisions(store, left[0]) else work(store, left[0])
            left.popleft()
    yield from (work(store, batch) for batch in left)


def _apart(
    home: Path, settings: Settings, work: Work[Value], batch: list[StoredSession]
) -> tuple[dict[int, int], Value]:
    """Do the work in a snapshot of its own, and tell which revisions it saw."""
    with open_as_it_is(home, settings) as store, store.snapshot():
        return history.revisions(store, batch), work(store, batch)
