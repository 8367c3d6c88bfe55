"""Worker processes for work on a long history."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.context import SpawnContext, SpawnProcess
from pathlib import Path

_SAFE_PATH = "PYTHONSAFEPATH"
_STARTING = threading.Lock()
_WORTH_PROCESSES = 8 << 20
_MAX_WORKERS = 6
"""The most worker processes. More would only wait for the one process that writes."""


def worker_count(unread_bytes: int) -> int:
    return 1 if unread_bytes < _WORTH_PROCESSES else cores()


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(usable or 1, _MAX_WORKERS)


@contextmanager
def executor(workers: int, *, may_fork: bool = True) -> Iterator[Executor]:
    pool: Executor = ThreadPoolExecutor(1)
    if workers > 1:
        with suppress(OSError, NotImplementedError):  # some sandboxes have no semaphores to give
            forks = may_fork and _can_fork()
            context = multiprocessing.get_context("fork") if forks else _SpawnContext()
            with _starting_python():  # it starts a helper, which tracks semaphores
                pool = ProcessPoolExecutor(workers, context, _start_worker)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


class _SpawnProcess(SpawnProcess):
    def start(self) -> None:
        with _starting_python():
            super().start()


class _SpawnContext(SpawnContext):
    Process = _SpawnProcess


@contextmanager
def _starting_python() -> Iterator[None]:
    """Keep a new Python from importing what lies in the working folder, and from seeing Ctrl-C."""
    with _STARTING, ExitStack() as stack:
        if not os.environ.get(_SAFE_PATH):
            os.environ[_SAFE_PATH] = "1"
            stack.callback(os.environ.pop, _SAFE_PATH)
        if sys.platform != "win32":
            before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


def _can_fork() -> bool:
    """Tell whether this is the only thread. A fork starts at once, but is only safe then."""
    threads = Path("/proc/self/task")
    return threads.is_dir() and len(list(threads.iterdir())) == 1


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides how to stop
    gc.set_threshold(1_000_000)  # parsing makes millions of objects and hardly a cycle
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
