"""`amnesia forget`."""

from typing import Annotated

from amnesia.cli import output, questions
from amnesia.cli.help import argument
from amnesia.cli.opening import opened, read_new_lines
from amnesia.cli.options import Json, Yes
from amnesia.core import phrases
from amnesia.core.errors import AmnesiaError
from amnesia.core.period import Zone
from amnesia.history import titles
from amnesia.history.selection import short_session_id
from amnesia.memory import forget as forgetting
from amnesia.memory.scope import current_author
from amnesia.serving import notes
from amnesia.store import Store
from amnesia.store.backup.backup_policy import damaged_files
from amnesia.store.history import StoredSession

_MAX_NAMED = 10


def forget(
    what: Annotated[str, argument("WHAT")],
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Remove a belief, session or project for good, after a preview.

    WHAT is a belief's or session's id, or a project's whole name.
    """
    with opened(catch_up=False) as store:
        if forgetting.was_begun(store, what):
            output.warn("Finishing the earlier `amnesia forget`.")
            gone, is_scrubbed = forgetting.ForgetPlan([]), forgetting.finish(store)
        else:
            _ask(store, what, yes=yes)
            gone, is_scrubbed = forgetting.forget(store, what, current_author())
        left = forgetting.request_files(store, gone)
    counts = {
        "beliefs": len(gone.beliefs),
        "sessions": len(gone.sessions),
        "quotes": len(gone.quotes),
    }
    output.reply(counts, "Forgotten. Your clients' own transcripts were not touched.", as_json)
    if left:
        named = phrases.listed([phrases.printable(file) for file in left])
        raise AmnesiaError(f"Could not delete {named}, which still holds it. Delete that yourself.")
    if not is_scrubbed:
        raise AmnesiaError(
            "Another process is reading the store, so traces remain in its file. "
            "The next `amnesia ingest` removes them."
        )


def _ask(store: Store, what: str, *, yes: bool) -> None:
    store.require_writable()
    read_new_lines(store)
    notes.take_in(store)  # this time it must be, however long it takes
    output.warn(_preview(store, plan := forgetting.plan(store, what)))
    for file in forgetting.request_files(store, plan):
        output.warn(f"It also deletes {phrases.printable(file)}, of `distill --requests`.")
    for file in damaged_files(store.home):
        output.warn(f"It also deletes {file}, the damaged file that a restore kept.")
    questions.require_yes(
        "Forget it? This cannot be undone.", yes=yes, otherwise="Nothing was removed."
    )


def _described(store: Store, session: StoredSession) -> str:
    day = Zone.named(store.settings.timezone).day(session.started_at)
    return f"{short_session_id(session.id)}  {day}  {titles.title(store, session)}"


def _preview(store: Store, plan: forgetting.ForgetPlan) -> str:
    quotes = [
        f'"{" ".join(q.quote.split())}" in {short_session_id(q.session)}' for q in plan.quotes
    ]
    sections = (
        ("session", [_described(store, session) for session in plan.sessions]),
        ("belief", [f"{belief.short_id}  {belief.text}" for belief in plan.beliefs]),
        ("quote", quotes),
        ("title", [f'"{s.title}" of {short_session_id(s.id)}' for s in plan.titled]),
        ("description", [f"what a model wrote of {short_session_id(s)}" for s in plan.retold]),
    )
    lines = [
        f"This removes the project {plan.project.name}, and:" if plan.project else "This removes:"
    ]
    for noun, entries in sections:
        if entries:
            lines.append(f"  {phrases.counted(len(entries), noun)}")
            lines += [f"    {entry}".rstrip() for entry in entries[:_MAX_NAMED]]
            if len(entries) > _MAX_NAMED:
                lines.append("    ...")
    if plan.quotes or plan.titled or plan.retold:
        lines.append("The rest of those sessions stays.")
    if plan.weakened:
        kept = ", ".join(belief.short_id for belief in plan.weakened[:_MAX_NAMED])
        lines.append(f"Staying, without that evidence: {kept}.")
    if plan.project:
        lines.append("Later sessions there will be read, unless the `exclude` setting lists it.")
    return "\n".join(lines)
