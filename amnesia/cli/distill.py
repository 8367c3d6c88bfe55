"""`amnesia distill`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from amnesia.adapters import CLIENTS
from amnesia.cli import output, questions
from amnesia.cli.beliefs import offer_review
from amnesia.cli.help import examples
from amnesia.cli.next_steps import connected_clients
from amnesia.cli.opening import no_history, opened
from amnesia.cli.options import Json, NoIngest, Yes
from amnesia.core import phrases
from amnesia.core.errors import AmnesiaError, UsageError
from amnesia.memory import views
from amnesia.model.access import Models
from amnesia.model.own_plan import OwnPlan
from amnesia.store import Store, beliefs, distilled, history

if TYPE_CHECKING:
    from amnesia.distill.tasks import Distilled


_SEE_REQUESTS = "`amnesia distill --dry-run` prints the exact requests."
_WITHDRAW_COMMAND = "`amnesia distill --withdraw`"


@examples(
    "distill --dry-run   # read what would be sent",
    "distill --requests work   # have any model answer the files, then:",
    "distill --answers work   # and repeat until none is left",
)
def distill(
    yes: Yes = False,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Print the exact requests, and send nothing.")
    ] = False,
    retry: Annotated[
        bool,
        Option("--retry", help="Try again the sessions that were given up on, and a used-up plan."),
    ] = False,
    again: Annotated[
        bool,
        Option("--again", help="Read all sessions once more, after showing what that takes."),
    ] = False,
    hourly: Annotated[
        bool,
        Option("--hourly", help="Agree that the pass may distil unattended. Sends nothing."),
    ] = False,
    withdraw: Annotated[
        bool, Option("--withdraw", help="Withdraw your consent, and send nothing.")
    ] = False,
    requests: Annotated[
        Path | None,
        Option(metavar="DIR", help="Write requests there for any model to answer. Sends nothing."),
    ] = None,
    answers: Annotated[
        Path | None, Option(metavar="DIR", help="Take the answers to those requests.")
    ] = None,
    as_json: Json = False,
    no_ingest: NoIngest = False,
) -> None:
    """Have a model read your sessions for lasting beliefs. Each must cite its evidence.

    With no key, it offers to use your own Claude Code or Codex.
    """
    from amnesia.distill.tasks import Distilled

    if [dry_run, hourly, withdraw, bool(requests or again), bool(answers)].count(True) > 1:
        raise UsageError(
            "Give only one of --dry-run, --hourly, --withdraw, --requests and --answers. "
            "Give --again alone or with --requests."
        )
    with opened(catch_up=not (no_ingest or hourly or withdraw or answers)) as store:
        models = Models(store, "distill")
        if retry and not dry_run:
            distilled.clear_failures(store)
            models.end_pause()
        if again and (requests or models.has_credentials):
            _make_unread(store, models, yes=yes)
        if requests:
            _write_requests(store, requests.expanduser().absolute(), as_json)
        elif answers:
            _take_answers(store, answers.expanduser().absolute(), as_json)
        elif withdraw:
            models.withdraw_consent()
            output.reply(Distilled(), "Nothing more will be sent to a model.", as_json)
        elif dry_run:
            _print_plan(store, models, as_json)
        elif not models.has_credentials:
            raise AmnesiaError(models.how_to_add_key)
        elif hourly:
            output.reply(Distilled(), output.wrapped(_allow_hourly(store, yes=yes)), as_json)
        else:
            _send(store, models, yes=yes, as_json=as_json)


def _make_unread(store: Store, models: Models, *, yes: bool) -> None:
    from amnesia.distill import offer

    with store.supposing():
        distilled.read_again(store)
        cost = offer.estimate(store, models)
    output.warn(output.wrapped(f"{cost} What is known stays, and is not added twice."))
    questions.require_yes("Read them all again?", yes=yes, otherwise="Nothing was changed.")
    with store.writing():
        distilled.read_again(store)


def _send(store: Store, models: Models, *, yes: bool, as_json: bool) -> None:
    from amnesia.distill.batches import due
    from amnesia.distill.offer import NOTHING_DUE
    from amnesia.distill.tasks import Distilled
    from amnesia.ops import hourly

    is_first = not any(progress.until for progress in distilled.by_session(store).values())
    if models.plan and not models.has_consent:
        if not due(store):  # there is nothing to offer
            said = NOTHING_DUE if history.clients(store) else no_history(store.settings)
            output.reply(Distilled(), said, as_json)
            return
        if not hourly.last_pass(store.home):
            hourly.learn_without_a_model(store)
    _require_consent(store, models, yes=yes)
    done = _distill_and_tell(store, models, as_json=as_json)
    if not as_json:
        if done.sessions or done.added:
            show_latest_brief(store)
        offer_review(store)
        if is_first and (done.sessions or done.added):
            _offer_next_step(store)
    if done.failed:
        raise typer.Exit(1)


def _distill_and_tell(store: Store, models: Models, *, as_json: bool) -> "Distilled":
    from amnesia.distill.batches import due
    from amnesia.ops.sync.distilling import distill_in_turn

    with _progress(lambda: len(due(store))) as announce:
        done = distill_in_turn(store, models, announce)
    for warning in filter(None, (*done.bad_answers, done.stopped)):
        output.warn(output.wrapped(f"warning: {warning}"))
    output.reply(done, output.wrapped(_summary(done)), as_json)
    return done


@contextmanager
def _progress(count_waiting: Callable[[], int]) -> Iterator[Callable[[int], None]]:
    """Print a line for each request, and on a terminal a clock, since one can take minutes."""
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    console = output.console(stderr=True)
    columns = SpinnerColumn("line"), "Ctrl-C keeps what is done.", TimeElapsedColumn()
    clock = Progress(*columns, console=console, transient=True, redirect_stdout=False)
    clock.add_task("", total=None)

    def announce(sessions: int) -> None:
        sent = "the beliefs, to be tidied"
        if sessions:
            sent = f"{phrases.counted(sessions, 'session')} of the {count_waiting():,} unread"
        console.print(f"Sending {sent} ...")

    with clock if console.is_terminal else nullcontext():
        yield announce


def show_latest_brief(store: Store) -> None:
    from amnesia.serving.brief.compose import of_latest_project

    name, text = of_latest_project(store)
    if text:
        output.say(f"\nThe brief for {name or 'any project'}:\n")
        output.say(output.wrapped(text, hanging="  "))


def _offer_next_step(store: Store) -> None:
    steps = ["`amnesia why ID` shows a belief's evidence, and `amnesia correct ID` overrules it."]
    if not beliefs.count_waiting(store) and views.unconfirmed(store):
        steps.append("`amnesia review` lets you confirm what the model put into service.")
    if not Models(store, "distill", unasked=True).has_consent:
        steps.append("`amnesia distill --hourly` keeps this up to date as sessions end.")
    if not connected_clients():
        steps.append("Next: `amnesia setup` gives your agents this memory.")
    output.warn(output.wrapped("\n" + "\n".join(steps)))


def _write_requests(store: Store, folder: Path, as_json: bool) -> None:
    from amnesia.distill.request_files import write_requests

    listed = [
        {
            **its._asdict(),
            "request": phrases.printable(its.request),
            "answer": phrases.printable(its.answer),
        }
        for its in write_requests(store, folder)
    ]
    lines = [
        f"{its['request']}  (about {its['estimated_tokens']:,} tokens)\n  answer in {its['answer']}"
        for its in listed
    ]
    then = "Have a model answer each, then run `amnesia distill --answers` on that folder."
    none = "No request is left. A session is due once it has ended, or been quiet for a while."
    output.reply({"requests": listed}, "\n".join((*lines, then)) if listed else none, as_json)


def _take_answers(store: Store, folder: Path, as_json: bool) -> None:
    from amnesia.distill.request_files import read_answers

    done = read_answers(store, folder)
    for warning in done.bad_answers:
        output.warn(f"warning: {warning}")
    taken = _summary(done) if done.requests else "No answer was taken."
    output.reply(done, f"{taken}\nRun --requests again, until it has none left.", as_json)
    if (done.sessions or done.added or done.merged) and not (done.waiting or as_json):
        show_latest_brief(store)


def _print_plan(store: Store, models: Models, as_json: bool) -> None:
    from amnesia.distill.distiller import planned
    from amnesia.distill.offer import NOTHING_DUE

    plan = list(planned(store, models))
    tokens = sum(entry.estimated_tokens for entry in plan)
    counts = {"added": 0, "dropped": 0, "requests": 0, "estimated_tokens": tokens}
    listed = {
        "planned": [entry for entry in plan if entry.sessions],
        "consolidation": next((entry for entry in plan if not entry.sessions), None),
    }
    for reply in [counts | listed] if as_json else [entry.request for entry in plan]:
        output.as_json(reply)
    if not plan:
        output.warn(f"Nothing was sent. {NOTHING_DUE}")
        return
    sessions = phrases.counted(sum(entry.sessions for entry in plan), "session")
    (output.warn if as_json else output.say)(
        f"Nothing was sent. {phrases.counted(len(plan), 'request')} of about {tokens:,} tokens in "
        f"all would take {sessions} to {models.destination}."
    )


def _summary(done: "Distilled") -> str:
    from amnesia.distill.offer import outcome

    return outcome(done) + (" --retry tries again." if done.given_up else "")


def _require_consent(store: Store, models: Models, *, yes: bool) -> None:
    from amnesia.distill import offer

    if models.has_consent:
        return
    covered = offer.what_consent_covers(models, _WITHDRAW_COMMAND)
    said = f"{offer.WHAT_IS_SENT} {_SEE_REQUESTS} {covered}"
    if models.plan:
        said = f"{_describe_own_plan(store, models, models.plan)}\n\n{said}"
    questions.require_consent(models, said, yes=yes)


def _allow_hourly(store: Store, *, yes: bool) -> str:
    """Ask whether the pass may distil unattended, and return what then holds."""
    from amnesia.distill import offer

    models = Models(store, "distill", unasked=True)
    said = f"{_unattended_terms(models)}\n\n{offer.WHAT_IS_SENT} {_SEE_REQUESTS}"
    questions.require_consent(models, said, yes=yes)
    starts = "One starts" if connected_clients() else "After `amnesia setup`, one starts"
    return (
        f"Each pass will send unread sessions to {models.destination}, within "
        f"{models.ceiling.tokens:,} tokens a day. {starts} whenever a session ends."
    )


def learn_and_keep_learning(store: Store) -> None:
    """Ask the one question of `setup` and, on a yes, distil what is there."""
    from amnesia.distill import offer

    models = Models(store, "distill", unasked=True)
    if not models.has_credentials:
        output.warn(output.wrapped(f"\nNo model will read your history. {models.how_to_add_key}"))
        return
    if not models.has_consent:
        now = Models(store, "distill")
        found = _describe_own_plan(store, now, now.plan) if now.plan else offer.estimate(store, now)
        parts = found, _unattended_terms(models), offer.WHAT_IS_SENT, models.consent_notice
        output.warn(output.wrapped("\n" + "\n\n".join(parts)))
        if not questions.agrees(f"Learn now and keep learning, with {models.destination}?"):
            output.warn("Nothing was sent. `amnesia setup` asks again.")
            return
        models.record_consent()
    _distill_and_tell(store, Models(store, "distill"), as_json=False)


def _unattended_terms(models: Models) -> str:
    plan, ceiling = models.plan, models.ceiling
    said = (
        f"Whenever a session of any client ends, Amnesia would send its new turns to "
        f"{models.destination}, unasked, until {_WITHDRAW_COMMAND}. It stops at "
        f"{ceiling.tokens:,} tokens a day ({ceiling.setting} under [model] in config.toml)."
    )
    return f"{said}\n\n{plan.on_a_timer} Read the terms: {plan.terms}" if plan else said


def _describe_own_plan(store: Store, models: Models, plan: OwnPlan) -> str:
    """Say what was found, whose sessions would go to whom, and what that would take."""
    from amnesia.distill import offer

    lines = [f"Found {plan.label}, which can read your history for Amnesia. No key is needed."]
    lines += (
        f'For {CLIENTS[name].label} instead, set provider = "{name}" under [model] in config.toml.'
        for name in models.clients_found[1:]
    )
    return "\n".join((*lines, "", offer.estimate(store, models)))
