"""`amnesia remember`, `correct`, `confirm`, `undo` and `review`."""

from typing import Annotated

from typer import Argument, Option

from amnesia.belief import PERSON, Belief, Status, Type
from amnesia.cli import asking, output
from amnesia.cli.opening import opened
from amnesia.cli.options import BeliefId, Everywhere, Json, ProjectName, chosen_zone
from amnesia.errors import AmnesiaError, UsageError
from amnesia.memory import commands, views
from amnesia.memory.scope import current_author, working_folder
from amnesia.store import Store, projects


def remember(
    text: Annotated[list[str], Argument(help="One thing that your agents should know.")],
    everywhere: Everywhere = False,
    project: Annotated[
        str | None, Option(metavar="NAME", help="For this project, not this folder's.")
    ] = None,
    kind: Annotated[
        Type | None, Option("--type", case_sensitive=False, help="Default: from its wording.")
    ] = None,
    tag: Annotated[list[str] | None, Option("--tag", metavar="TAG", help="Repeatable.")] = None,
    topic: Annotated[
        str, Option(metavar="NAME", help="Saving the same topic again updates the belief.")
    ] = "",
    as_json: Json = False,
) -> None:
    """Save a belief for this folder's project."""
    if project and everywhere:
        raise UsageError("Give either --project or --global.")
    with opened(catch_up=False) as store:
        scope = (
            projects.find(store, project).key
            if project
            else None
            if everywhere
            else working_folder()
        )
        if scope == "":
            raise UsageError("This folder no longer exists. Give --project or --global.")
        saved = commands.remember(
            store,
            " ".join(text),
            author=current_author(),
            scope=scope,
            kind=kind,
            tags=tag or (),
            topic=topic,
        )
        _announce(store, "Remembered", saved, as_json)


def correct(
    belief: BeliefId,
    text: Annotated[
        list[str] | None, Argument(help="What is true instead. Without it, it is only retracted.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Overrule a belief. No later pass brings it back, in any words."""
    with opened(catch_up=False) as store:
        now = commands.correct(
            store, belief, " ".join(text) if text else None, author=current_author()
        )
        _announce(store, "Corrected" if text else "Retracted", now, as_json)


def confirm(belief: BeliefId, as_json: Json = False) -> None:
    """Stand behind a suggested or inferred belief."""
    with opened(catch_up=False) as store:
        _announce(
            store, "Confirmed", commands.confirm(store, belief, author=current_author()), as_json
        )


def undo(
    belief: Annotated[
        str | None, Argument(metavar="[ID]", help="Undo the last change to this belief.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Take back the last remember, correct or confirm."""
    with opened(catch_up=False) as store:
        restored = commands.undo(store, belief, author=current_author())
        shown = views.show(store, restored, chosen_zone(None))
    lines = (f"{view.id[:8]} is now {view.status} ({view.origin}): {view.text}" for view in shown)
    output.reply({"beliefs": shown}, "\n".join(("Undone.", *lines)), as_json)


def review(project: ProjectName = None) -> None:
    """Go through the suggested beliefs, one key each."""
    from amnesia.cli import belief_listings

    if current_author() != PERSON:
        raise AmnesiaError("Only you can review suggestions. Run this outside an agent's shell.")
    with opened(catch_up=False) as store:
        key = None if project is None else projects.find(store, project).key
        waiting = views.listed(store, views.Filter([Status.SUGGESTED], project=key))
        settled = 0
        for number, view in enumerate(views.show(store, waiting, chosen_zone(None)), 1):
            output.say(f"\n{number} of {len(waiting)}")
            belief_listings.print_beliefs([view])
            belief_listings.print_quotes(view.evidence, most=2)
            if (choice := _settle(store, view.id)) == "q":
                break
            settled += choice != "s"
    if waiting:
        output.say(f"\nSettled {settled} of {len(waiting)}. `amnesia undo` takes back the last.")
    else:
        output.say("No suggestions are waiting. `amnesia run` looks for new ones.")


def _settle(store: Store, belief_id: str) -> str:
    """Asks until it is understood. Returns the first letter of the choice."""
    while True:
        typed = asking.answer("Is it right? [y]es, [n]o, [e]dit, [s]kip, [q]uit:")
        choice = "q" if typed is None else typed.lower()[:1] or "s"
        try:
            if choice == "y":
                commands.confirm(store, belief_id, author=PERSON)
            elif choice in {"n", "e"}:
                better = asking.answer("What is true instead?") or "" if choice == "e" else None
                commands.correct(store, belief_id, better, author=PERSON)
        except AmnesiaError as error:
            output.warn(str(error))
            continue
        if choice in "ynesq":
            return choice


def _announce(store: Store, done: str, belief: Belief, as_json: bool) -> None:
    (view,) = views.show(store, [belief], chosen_zone(None))
    scope = f"in {view.project}" if view.project else "everywhere"
    lines = [f"{done} {belief.short_id} ({view.type}, {scope}): {view.text}"]
    if belief.author != PERSON and belief.author == current_author() and not belief.overruled:
        lines.append(f"It is an agent's word until you run `amnesia confirm {belief.short_id}`.")
    output.reply(view, "\n".join(lines), as_json)
