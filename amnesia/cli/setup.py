"""`amnesia setup`."""

import textwrap
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from amnesia.adapters import label_of
from amnesia.cli import output
from amnesia.cli.help import examples
from amnesia.cli.options import DryRun, Json, Yes
from amnesia.cli.questions import is_terminal, require_yes
from amnesia.core import phrases
from amnesia.core.belief import PERSON
from amnesia.core.errors import AmnesiaError
from amnesia.core.settings import Settings, amnesia_home
from amnesia.memory.scope import current_author
from amnesia.serving.setup.backups import backup_folder
from amnesia.serving.setup.plans import ClientPlan, plan_install, plan_remove
from amnesia.store import Store, distilled, history
from amnesia.store.database import open_for_reading

Clients = Annotated[
    list[str] | None,
    Option("--client", metavar="NAME", help="Only this client, found or not. Repeatable."),
]
Remove = Annotated[bool, Option("--remove", help="Take out what setup put in.")]


@examples("setup --dry-run", "setup --client codex", "setup --remove")
def setup(
    names: Clients = None,
    remove: Remove = False,
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Connect your AI clients, and learn from your history. It shows each step, and asks."""
    home = amnesia_home()
    plans = (plan_remove if remove else plan_install)(home, names or ())
    show = output.warn if as_json else output.say
    for plan in plans:
        for change in plan.changes:
            show(f"{plan.client.label}: {change.action} {change.path}")
            show(f"{textwrap.indent(change.diff, '    ')}\n")
    if any(plan.changes for plan in plans) and not dry_run:
        if not yes:  # the answer may depend on them
            _warn_of_problems(plans, "Skipping ")
        require_yes("Make these changes?", yes=yes, otherwise="Nothing was changed.")
        for plan in plans:
            plan.apply()

    changed = any(plan.changed for plan in plans)
    reply = {"changed": changed, "clients": [_as_json(plan, remove=remove) for plan in plans]}
    output.reply(reply, _in_words(plans, home, remove=remove), as_json)
    _warn_of_problems(plans, "amnesia: ")
    is_attended = is_terminal() and current_author() == PERSON
    if is_attended and not (remove or yes or as_json or dry_run):
        _learn()
    elif changed and not remove:
        _mention_next_steps(home, show)
    if any(plan.problems for plan in plans):
        raise typer.Exit(1)


def _warn_of_problems(plans: list[ClientPlan], prefix: str) -> None:
    for plan in plans:
        for problem in plan.problems:
            output.warn(f"{prefix}{plan.client.label}: {problem}")


def _status(plan: ClientPlan, *, remove: bool) -> str:
    if plan.problems:
        return "failed"
    if not plan.changes:
        return "already wired"
    done = "removed" if remove else "wired"
    return done if plan.changed else f"would be {done}"


def _as_json(plan: ClientPlan, *, remove: bool) -> dict[str, object]:
    return {
        "client": plan.client.name,
        "label": plan.client.label,
        "status": _status(plan, remove=remove),
        "changes": [
            {"file": output.harmless(str(c.path)), "action": c.action, "diff": c.diff}
            for c in plan.changes
        ],
        "notes": plan.notes,
        "problems": list(map(output.harmless, plan.problems)),
    }


def _in_words(plans: list[ClientPlan], home: Path, *, remove: bool) -> str:
    if not plans and remove:
        return "There is nothing to remove."
    if not plans:
        return "No client was found. Start yours once, or name it, as in --client claude-code."
    width = max(len(plan.client.label) for plan in plans) + 2
    lines = []
    for plan in plans:
        parts = ", ".join(part.title for part in plan.parts if not remove)
        status = ": ".join(filter(None, (_status(plan, remove=remove), parts)))
        lines.append(output.wrapped(f"{plan.client.label:<{width}}{status}", "", " " * width))
        lines += (output.wrapped(note, " " * width) for note in plan.notes)
    if any(plan.changed for plan in plans):
        lines += ["", "Restart any client that is running."]
        if any(change.action != "create" for plan in plans for change in plan.changes):
            lines.append(f"Backups are in {backup_folder(home)}.")
    elif any(plan.changes for plan in plans):
        lines += ["", "Nothing was changed."]
    return "\n".join(lines)


def _mention_next_steps(home: Path, show: Callable[[str], None]) -> None:
    """Name the next commands without running them, since --yes never agrees to a model."""
    with suppress(AmnesiaError), open_for_reading(home, Settings()) as store:
        if not distilled.by_session(store):
            show("To have a model learn from your history, run `amnesia distill`.")
        if not distilled.is_unattended(store):
            show("`amnesia distill --hourly` lets it go on learning as sessions end.")


def _learn() -> None:
    """Read the history and the person's own files, offer a model, and show the brief."""
    from amnesia.cli.distill import learn_and_keep_learning, show_latest_brief
    from amnesia.cli.opening import opened
    from amnesia.ops import hourly

    with opened() as store:
        counts = Counter(s.client for s in history.sessions(store) if not s.automated)
        found = [phrases.counted(n, f"{label_of(c)} session") for c, n in counts.most_common()]
        output.say(f"\nFound {phrases.listed(found) or 'no session yet'}.")
        _import(store)
        hourly.learn_without_a_model(store)
        learn_and_keep_learning(store)
        show_latest_brief(store)


def _import(store: Store) -> None:
    """Import the person's own instruction files, so that every client gets what one was told."""
    from amnesia.memory import following_imports
    from amnesia.memory.instruction_files import sources
    from amnesia.memory.instruction_files.importing import import_own

    if sources.own_files():
        added = import_own(store).added
        following_imports.start_own(store)
        if added:
            rules = phrases.counted(added, "rule")
            output.say(f"Imported {rules} from your own instruction files, and will follow them.")
