"""`amnesia run`."""

import os
import sys
from contextlib import ExitStack, nullcontext
from typing import Annotated

import typer
from typer import Option

from amnesia.cli import output, questions
from amnesia.cli.beliefs import offer_review
from amnesia.cli.next_steps import how_to_learn
from amnesia.cli.opening import ingest_with_progress, measuring, no_history, opened
from amnesia.cli.options import Json
from amnesia.cli.review import go_through
from amnesia.core.belief import CURRENT, PERSON, Belief, Status
from amnesia.core.errors import AlreadyRunningError, AmnesiaError
from amnesia.core.phrases import counted
from amnesia.core.settings import amnesia_home
from amnesia.history.ingest.pipeline import Ingested
from amnesia.memory import views
from amnesia.memory.scope import current_author
from amnesia.ops import hourly
from amnesia.ops.pass_summary import summarize
from amnesia.store import Store, history
from amnesia.store.beliefs import keys_with

_SHOWN = 3


def run(
    as_json: Json = False,
    scheduled: Annotated[bool, Option("--scheduled", hidden=True)] = False,
    background: Annotated[bool, Option("--background", hidden=True)] = False,
    home: Annotated[str | None, Option(hidden=True)] = None,
) -> None:
    """Read new transcripts and learn from them. It needs no key, and hooks start it for you."""
    from amnesia.ops.schedule.job import time_limit

    if home:
        os.environ["AMNESIA_HOME"] = home
    try:
        if background:
            _run_for_a_hook()
            return
        if scheduled:
            from amnesia.ops.schedule.install_record import restore_environment

            restore_environment(amnesia_home())
        with time_limit() if scheduled else nullcontext(), opened(catch_up=False) as store:
            is_first = hourly.last_pass(store.home) is None
            stages = _run_pass(store)
            failed = any("error" in outcome for outcome in stages.values())
            if not scheduled or as_json:  # cron would mail anything that is printed
                output.reply(stages, output.wrapped("\n".join(summarize(stages))), as_json)
            if not (scheduled or as_json or failed):
                _offer_next_step(store, is_first=is_first)
    except AlreadyRunningError as error:
        output.reply({"skipped": str(error)}, str(error), as_json)
        return
    except AmnesiaError as error:
        hourly.record_failed_start(amnesia_home(), error)
        raise
    if failed:
        raise typer.Exit(1)


def _run_for_a_hook() -> None:
    """Run a pass at low priority, after any that is running. Its errors go to its log."""
    from amnesia.ops.schedule.job import MAX_HOURS, NICENESS, time_limit
    from amnesia.serving.opening import open_user_store

    if sys.platform != "win32":  # there the hook sets the priority
        os.nice(NICENESS)
    with hourly.next_turn(amnesia_home(), MAX_HOURS * 3600), time_limit():  # noqa: SIM117
        # Only now, to take in what hooks noted during the wait.
        with open_user_store() as store:
            hourly.run_pass(store, by_a_hook=True)


def _run_pass(store: Store) -> dict[str, hourly.Outcome]:
    with ExitStack() as shown:

        def read(store: Store) -> Ingested:
            try:
                return ingest_with_progress(store)
            finally:
                shown.enter_context(measuring())  # once the bar is gone

        return hourly.run_pass(store, read)


def _offer_next_step(store: Store, *, is_first: bool) -> None:
    if is_first and (waiting := views.listed(store, views.Filter([Status.SUGGESTED]))):
        _lead_into_review(store, waiting)
    elif keys_with(store, CURRENT):
        output.warn("\n`amnesia beliefs` lists what is known.")
        offer_review(store)
    elif history.clients(store):
        output.warn(output.wrapped(f"\nNothing to believe yet. {how_to_learn(store)}"))
    else:
        output.warn(f"\n{no_history(store.settings)}")


def _lead_into_review(store: Store, waiting: list[Belief]) -> None:
    output.warn("\n`amnesia beliefs` lists what is known. These may be rules of yours, too:")
    # One rule can wait in two projects.
    for text in list(dict.fromkeys(belief.text for belief in waiting))[:_SHOWN]:
        output.warn(f"  {text}")
    is_watched = all(s and s.isatty() for s in (sys.stdin, sys.stdout, sys.stderr))
    if is_watched and current_author() == PERSON:
        suggestions = counted(len(waiting), "suggestion")
        typed = questions.answer(
            f"\nAgents get only those you confirm. Review {suggestions} now? [Y/n]"
        )
        if typed is not None and typed.lower() in {"", "y", "yes"}:
            go_through(store)
            return
    offer_review(store)
