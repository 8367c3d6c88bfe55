"""`amnesia doctor`."""

from typing import Annotated

import typer

from amnesia.adapters import CLIENTS
from amnesia.cli import output
from amnesia.cli.options import Json
from amnesia.core import phrases
from amnesia.core.belief import ANSWER_FILES
from amnesia.core.period import Zone
from amnesia.model.budget import Spent
from amnesia.ops.doctor import Checkup, ClientCheck, PassCheck, Root, examine
from amnesia.ops.restoring import Restored
from amnesia.ops.restoring import restore as restore_store
from amnesia.serving.opening import load_home

_MAX_PROBLEMS = 30
_MAX_LEDGER_ROWS = 7


def doctor(
    restore: Annotated[
        bool, typer.Option("--restore", help="Rebuild a damaged store from its backups.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Show what was found where, what could not be read, and the store's health."""
    home, settings = load_home()
    if restore:
        done = restore_store(home, settings, Zone.named(settings.timezone))
        output.reply(done, output.wrapped(_restored(done)), as_json)
        return
    checkup = examine(home, settings, Zone.named(settings.timezone))
    if as_json:
        output.as_json(checkup)
    else:
        wrong = [*checkup.faults, *checkup.broken]
        sections = [("Not working", wrong)] if wrong else []
        sections += _clients(checkup)
        sections += (
            ("Problems", _problems(checkup)),
            ("Wiring", _wiring(checkup)),
            ("Hourly pass", _hourly(checkup.hourly, checkup) if checkup.hourly else []),
            *([("Team rules", checkup.team)] if checkup.team else []),
            ("Model", _model(checkup)),
            ("Store", _store(checkup)),
        )
        console = output.console()
        for number, (title, lines) in enumerate(sections):
            console.print(f"\n{title}" if number else title, style="bold")
            for line in lines:
                output.say(output.wrapped(line, "  ", "  "))
    if checkup.faults or checkup.broken:
        raise typer.Exit(1)


def _restored(done: Restored) -> str:
    kept = [f"The damaged file is kept as {file}" for file in done.kept]
    if not done.restored:
        return "\n".join(("The store is sound, so it was left as it is.", *kept))
    source = "There was no sound backup, so this is a new store."
    if done.backup_at:
        source = f"Restored the backup of {done.backup_at[:16].replace('T', ' ')}."
    later = "No record of later changes to beliefs was found."
    if (changes := done.recovered_changes) is not None:
        later = f"Recovered {phrases.counted(changes, 'later change')} to your beliefs."
    then = ["Run `amnesia run` to read newer sessions again."]
    if not done.recovered_imports:
        then.append("Run `amnesia import` again wherever you ran it since the backup.")
    return "\n".join((source, later, *kept, *then))


def _clients(checkup: Checkup) -> list[tuple[str, list[str]]]:
    """Make a section for each client that left a trace, and a line for each of the others."""
    sections, absent = [], []
    for check in checkup.clients:
        label = CLIENTS[check.client].label
        if check.sessions or any(root.exists for root in check.roots):
            sections.append((label, _client(check, checkup)))
        else:
            absent.append(f"{label}: {', '.join(root.path for root in check.roots)}")
    return [*sections, ("Not found", absent)] if absent else sections


def _client(check: ClientCheck, checkup: Checkup) -> list[str]:
    lines = [f"{root.path}: {_contents(root)}" for root in check.roots]
    if check.since and check.until:
        sessions = phrases.counted(check.sessions, "session")
        lines.append(f"Stored: {sessions}, {phrases.days(check.since, check.until)}")
    if check.unread_transcripts and not (checkup.faults or check.unreadable):
        unread = phrases.counted(check.unread_transcripts, "transcript")
        lines.append(f"Not read to the end yet: {unread}. Run `amnesia ingest`.")
    if check.unknown_records:
        types = ", ".join(f"{name} ({n:,})" for name, n in check.unknown_records.most_common())
        lines.append(f"Skipped records of unknown type: {types}. A newer Amnesia may read them.")
    return lines + [f"Warning: {advice}" for advice in check.advice]


def _contents(root: Root) -> str:
    transcripts = phrases.counted(root.transcripts, "transcript")
    return f"{transcripts}, {phrases.size(root.bytes)}" if root.exists else "not there"


def _problems(checkup: Checkup) -> list[str]:
    lines = [str(problem) for problem in checkup.problems[:_MAX_PROBLEMS]]
    if unlisted := len(checkup.problems) - len(lines):
        lines.append(f"And {unlisted:,} more, which --json lists.")
    return lines or ["None."]


def _wiring(checkup: Checkup) -> list[str]:
    lines = []
    for check in checkup.wiring:
        if check["problems"]:
            lines += [f"{check['label']}: {problem}" for problem in check["problems"]]
        elif check["wired"]:
            how = " by the plugin" if check["plugin"] else ""
            lines.append(f"{check['label']}: wired{how}, and its commands answer.")
        elif check["detected"]:
            lines.append(f"{check['label']}: not wired. Run `amnesia setup`.")
    return (lines or ["No client was found to wire."]) + [
        f"The {failure.hook} hook failed {phrases.counted(failure.times, 'time')} this week, last "
        f"on {failure.last_at[:10]}: {failure.fault}"
        for failure in checkup.hook_failures
    ]


def _hourly(check: PassCheck, checkup: Checkup) -> list[str]:
    by = check.scheduler
    if by:
        lines = [f"Scheduled with {by}."]
    elif any(wiring["wired"] and not wiring["dead"] for wiring in checkup.wiring):
        lines = ["Not scheduled. Your clients' hooks start it as you work."]
    else:
        lines = ["Not scheduled: see `amnesia schedule install`."]
    if check.last_started_at is None:
        lines.append("It has never run. `amnesia run` runs it now.")
    else:
        ending = "" if check.finished else " It is still running, or was killed."
        lines.append(f"Last run: {check.last_started_at[:16].replace('T', ' ')}.{ending}")
    lines += [f"Failed in {stage}: {error}" for stage, error in check.errors.items()]
    if check.new_stuck:
        lines.append(
            f"It found {phrases.counted(check.new_stuck, 'new stuck episode')}: `amnesia stuck`."
        )
    if check.overdue:
        hint = "Unless this machine was asleep, install the schedule again." if by else "Run it."
        lines.append(f"Warning: it is overdue. {hint}")
    return lines + [f"Warning: {problem}" for problem in check.problems]


def _model(checkup: Checkup) -> list[str]:
    model = checkup.model
    if model is None:
        return ["Unknown, since the store cannot be read."]
    spent = model.spending
    consent = (
        "you have agreed to send to it" if model.consent else "nothing is sent until you agree"
    )
    requests = f"{spent.requests_today:,} of {spent.daily_requests:,} requests"
    lines = [
        f"{model.destination}: {consent if model.key else 'not set up, and not needed to start'}.",
        *filter(None, [model.advice]),
        f"Today: {requests}, {spent.tokens_today:,} of {spent.daily_tokens:,} tokens.",
    ]
    lines += map(_spent, spent.days[:_MAX_LEDGER_ROWS])
    if spent.cost:
        lines.append(f"Last 30 days: about {phrases.dollars(spent.cost)} at list price.")
    if unpriced := [model for model in spent.unpriced if model != ANSWER_FILES]:
        lines.append(f"Unpriced: {phrases.listed(unpriced)}.")
    return lines


def _spent(row: Spent) -> str:
    requests = phrases.counted(row.requests, "request")
    failed = f" ({row.failures} failed)" if row.failures else ""
    return (
        f"{row.day} {row.purpose}, {row.model}: {requests}{failed}, "
        f"{phrases.compact(row.input_tokens)} in, {phrases.compact(row.output_tokens)} out"
    )


def _store(checkup: Checkup) -> list[str]:
    store = checkup.store
    if store is None or checkup.faults:
        return ["Not working: see the top."]
    return [
        f"{store.path}: {phrases.size(store.bytes)}, {phrases.counted(store.events, 'event')}",
        f"Sound. Store format {store.format}, SQLite {store.sqlite}.",
        f"{phrases.counted(store.backups, 'backup')}, the newest of {store.backed_up_at[:10]}."
        if store.backed_up_at
        else "No backup yet. `amnesia run` makes one.",
        *(f"Kept from a restore, and yours to delete: {file}" for file in store.damaged_files),
    ]
