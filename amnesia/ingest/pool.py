"""Worker processes for a large ingest."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager, suppress

_WORTH_PROCESSES = 8 << 20
_MOST_WORKERS = 6
"""With more, they would only wait for the one process that writes."""


def worker_count(unread_bytes: int) -> int:
    if unread_bytes < _WORTH_PROCESSES:
        return 1
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(cores or 1, _MOST_WORKERS)


@contextmanager
def executor(workers: int) -> Iterator[Executor]:
    pool: Executor = ThreadPoolExecutor(1)
    if workers > 1:
        # Some sandboxes have no semaphores to give. Spawned, because forking threads is unsafe.
        with suppress(OSError, NotImplementedError):
            pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides how to stop
    gc.set_threshold(200_000)  # parsing makes millions of objects and hardly a cycle
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
