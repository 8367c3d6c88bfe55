"""Opening the store for a command, and bringing it up to date."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from itertools import groupby
from typing import TYPE_CHECKING

from amnesia.adapters import LOCAL_CLIENTS
from amnesia.cli import output
from amnesia.core import phrases
from amnesia.core.errors import AmnesiaError, DiskError, StoreBusyError, TracesRemainError
from amnesia.core.period import Zone
from amnesia.core.settings import Settings, amnesia_home
from amnesia.history.ingest.discovery import discover, roots
from amnesia.serving.opening import open_user_store
from amnesia.store import Store, sources
from amnesia.store.database import open_for_reading

if TYPE_CHECKING:
    from amnesia.history.ingest.pipeline import Ingested, OnProgress

_MAX_FILES_NAMED = 10
_LOCAL = Zone()
_WORTH_A_BAR = 1 << 20


@contextmanager
def opened(
    zone: Zone = _LOCAL, *, demo: bool = False, catch_up: bool = True, learned: bool = False
) -> Iterator[Store]:
    """Open the person's store or, for `demo`, a throwaway one with a made-up life in `zone`.

    `learned` gives the demo its beliefs too.
    """
    if demo:
        from amnesia.ops.demo.store import demo_store

        with demo_store(zone, learned=learned) as store:
            yield store
        return
    with open_user_store() as store:
        if catch_up:
            read_new_lines(store)
        yield store


def read_new_lines(store: Store) -> None:
    """Ingest, or warn if the store cannot be written to just now."""
    try:
        with store.no_wait():
            ingest_with_progress(store)
    except StoreBusyError:
        output.warn("warning: another process is writing, so the newest lines are missing.")
    except DiskError as error:
        output.warn(f"warning: the newest lines may be missing. {error}")
    except TracesRemainError as error:
        output.warn(f"warning: {error}")


def ingest_with_progress(store: Store) -> "Ingested":
    from amnesia.history.ingest.pipeline import ingest

    with _progress_bar() as on_progress:
        ingested = ingest(store, on_progress)
    by_file = [list(problems) for _, problems in groupby(ingested.problems, lambda p: p.file)]
    for first, *others in by_file[:_MAX_FILES_NAMED]:
        more = f" (and {len(others):,} more in this file)" if others else ""
        output.warn(f"warning: {first}{more}")
    if unnamed := by_file[_MAX_FILES_NAMED:]:
        files = phrases.counted(len(unnamed), "more file")
        output.warn(f"warning: {files} had problems. `amnesia doctor` lists them.")
    return ingested


def measuring() -> AbstractContextManager[object]:
    """Show a spinner at a terminal. The first look at a long history can take a minute."""
    if not sys.stderr.isatty():
        return nullcontext()
    return output.console(stderr=True).status("Working through the sessions", spinner="line")


def how_to_read(count: int, noun: str, *, demo: bool) -> str:
    command = "amnesia show ID --demo" if demo else "amnesia show ID"
    return f"{phrases.counted(count, noun)}. Read one with `{command}`."


def no_history(settings: Settings) -> str:
    """Say where Amnesia looked, and what to try next."""
    if next(discover(settings, lambda _error: None), None):
        cure = "Run `amnesia ingest`."
        with suppress(AmnesiaError), open_for_reading(amnesia_home(), settings) as store:
            if sources.stamps(store):  # they were read, so reading again would not help
                cure = "Check the `exclude` setting and `amnesia doctor`."
        return f"Transcripts were found, but nothing from them is stored. {cure}"
    places = (
        f"  {client.label:<15} {', '.join(map(str, roots(client, settings)))}"
        for client in LOCAL_CLIENTS
    )
    lines = (
        "No transcripts were found. Amnesia looks in:",
        *places,
        f"To add a folder, list it under [roots] in {amnesia_home() / 'config.toml'}.",
        "To see what you would get, run `amnesia report --demo`.",
    )
    return "\n".join(lines)


@contextmanager
def _progress_bar() -> Iterator["OnProgress"]:
    if not sys.stderr.isatty():
        yield lambda _done, _total: None
        return
    from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

    columns = "Reading transcripts", BarColumn(), DownloadColumn(), TimeRemainingColumn()
    bar = Progress(*columns, console=output.console(stderr=True), transient=True)
    task = bar.add_task("")

    def advance(done: int, total: int) -> None:
        bar.update(task, completed=done, total=total)
        if total >= _WORTH_A_BAR:
            bar.start()

    try:
        yield advance
    finally:
        if bar.live.is_started:
            bar.stop()
