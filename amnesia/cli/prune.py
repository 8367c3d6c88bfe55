"""`amnesia prune` and `pin`."""

from typing import Annotated

from typer import Option

from amnesia.cli import output
from amnesia.cli.help import argument, examples
from amnesia.cli.opening import opened
from amnesia.cli.options import Json, ProjectName
from amnesia.core import phrases
from amnesia.core.errors import AmnesiaError, UsageError
from amnesia.core.period import now
from amnesia.core.timeline import DAY
from amnesia.history.selection import short_session_id
from amnesia.ops import pruning
from amnesia.store import health, projects
from amnesia.store import pruning as marks

_REASONS = {
    "newest": "of your newest",
    "pinned": "pinned",
    "stuck": "needed by `amnesia stuck`",
    "undistilled": "waiting for `amnesia distill`",
}


@examples("prune --older-than 180   # a preview; add --yes")
def prune(
    older_than: Annotated[
        int, Option(min=0, metavar="DAYS", help="Only sessions that ended this long ago.")
    ] = 90,
    project: ProjectName = None,
    yes: Annotated[bool, Option("--yes", "-y", help="Do it. Otherwise it is a preview.")] = False,
    as_json: Json = False,
) -> None:
    """Drop the text of old sessions, and keep their figures."""
    before = now() - older_than * DAY
    with opened(catch_up=False) as store:
        key = None if project is None else projects.find(store, project).key
        size = health.size(store)
        plan, is_compact = (
            pruning.prune(store, before, key) if yes else (pruning.plan(store, before, key), True)
        )
        freed = max(0, size - health.size(store)) if yes else None
    result = {
        "pruned": yes,
        "sessions": len(plan.sessions),
        "turns": plan.turns,
        "text_bytes": plan.bytes,
        "freed_bytes": freed,
        "spared": plan.spared,
    }
    output.reply(result, output.wrapped(_in_words(plan, older_than, freed)), as_json)
    if not is_compact:
        raise AmnesiaError(
            "Another process is reading the store, so the space is not free yet. "
            "The next `amnesia ingest` frees it."
        )


def pin(
    session: Annotated[str | None, argument("SESSION")] = None,
    remove: Annotated[bool, Option("--remove", help="Let it be pruned again.")] = False,
    as_json: Json = False,
) -> None:
    """Keep a session's text from being pruned.

    SESSION is any unambiguous part of its id. Without one, the pinned are listed.
    """
    if remove and session is None:
        raise UsageError("Give the session to unpin. `amnesia pin` lists them.")
    with opened(catch_up=not (remove or session is None)) as store:
        if session is None:
            said = "\n".join(map(short_session_id, marks.pinned(store)))
            said = said or "Nothing is pinned. Give a session's id."
        elif remove:
            said = (
                f"{short_session_id(pruning.pin(store, session, to=False).id)} is not pinned now."
            )
        else:
            found = pruning.pin(store, session, to=True)
            said = f"Pinned {short_session_id(found.id)}."
            if marks.is_pruned(store, found):
                said += " What was pruned from it before does not come back."
        output.reply({"pinned": marks.pinned(store)}, said, as_json)


def _in_words(plan: pruning.PrunePlan, days: int, freed: int | None) -> str:
    age = f"older than {phrases.counted(days, 'day')}"
    spared = [f"{count:,} {_REASONS[reason]}" for reason, count in plan.spared.items() if count]
    whole = [f"Old sessions that stay whole: {phrases.listed(spared)}."] if spared else []
    if not plan.sessions:
        return "\n".join((f"Nothing {age} is left to prune. --older-than sets the age.", *whole))
    what = (
        f"the text of {phrases.counted(plan.turns, 'turn')} ({phrases.size(plan.bytes)}) in "
        f"{phrases.counted(len(plan.sessions), 'session')} {age}"
    )
    if freed is not None:
        return "\n".join((f"Dropped {what}. The store is {phrases.size(freed)} smaller.", *whole))
    lines = (
        f"This would drop {what}. Their figures and every cited turn stay.",
        *whole,
        "That text can then no longer be searched, shown or distilled, and does not come back.",
        "Nothing was changed. Add --yes to prune, or keep a session with `amnesia pin ID`.",
    )
    return "\n".join(lines)
