"""`amnesia remember`, `correct`, `confirm`, `undo` and `review`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from amnesia.cli import belief_listings, output, questions
from amnesia.cli.help import argument, examples
from amnesia.cli.opening import opened
from amnesia.cli.options import BeliefId, Json, OtherProject, ProjectName, chosen_zone
from amnesia.core import phrases
from amnesia.core.belief import PERSON, Belief, Status, Type
from amnesia.core.errors import AmnesiaError, UsageError
from amnesia.history.ingest.places import Place
from amnesia.memory import commands, guards, views
from amnesia.memory.code_links import links, scan
from amnesia.memory.code_links.checkout import Checkout
from amnesia.memory.scope import current_author, working_folder
from amnesia.store import Store, beliefs, projects

if TYPE_CHECKING:
    from amnesia.memory.instruction_files.conflicts import Conflict


@examples(
    'remember "Keep answers short" --global', 'remember "Totals are in cents" --file src/cart.py'
)
def remember(
    text: Annotated[list[str], argument("TEXT...")],
    everywhere: Annotated[bool, Option("--global", help="For every project.")] = False,
    project: OtherProject = None,
    kind: Annotated[
        Type | None,
        Option("--type", case_sensitive=False, help="Otherwise its wording decides."),
    ] = None,
    tag: Annotated[
        list[str] | None, Option("--tag", metavar="TAG", help="Tag it. Repeatable.")
    ] = None,
    topic: Annotated[
        str, Option(metavar="NAME", help="Saving the same topic again updates the belief.")
    ] = "",
    file: Annotated[
        list[str] | None,
        Option("--file", metavar="PATH", help="A file or folder that it is about. Repeatable."),
    ] = None,
    symbol: Annotated[
        list[str] | None,
        Option("--symbol", metavar="NAME", help="A function, class or the like. Repeatable."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Save a belief for this folder's project.

    TEXT is one thing that your agents should know.
    """
    from amnesia.serving.brief import remarks

    if project and everywhere:
        raise UsageError("Give either --project or --global.")
    with opened(catch_up=False) as store:
        scope: str | int | None = None if everywhere else working_folder()
        if project:
            scope = projects.find(store, project).key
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
            links=_links(store, scope, file or [], symbol or []),
        )
        said = remarks.on_saving(store, saved, " ".join(text), working_folder())
        _announce(store, "Remembered", saved, as_json, said=said)


@examples('correct 3f784475 "Use uv, never pip"', "correct 3f784475   # only retract it")
def correct(
    belief: BeliefId,
    text: Annotated[list[str] | None, argument("TEXT...")] = None,
    as_json: Json = False,
) -> None:
    """Overrule a belief. No later pass brings it back.

    TEXT is what is true instead. Without it, the belief with this ID is only retracted.
    """
    from amnesia.memory.instruction_files.conflicts import conflicts
    from amnesia.serving.brief import remarks

    with opened(catch_up=False) as store:
        had = beliefs.find(store, belief).guards
        now = commands.correct(
            store, belief, " ".join(text) if text else None, author=current_author()
        )
        lines = [] if now.status is Status.SUGGESTED else conflicts(store, working_folder(), now)
        said = [f"The guard went with the old belief: {guards.options(had)}"] if had else []
        said += remarks.on_stripping(now, " ".join(text or ()))
        said += remarks.on_opposites(store, now)
        _announce(store, "Corrected" if text else "Retracted", now, as_json, lines, said)


def confirm(belief: BeliefId, as_json: Json = False) -> None:
    """Stand behind a suggested or inferred belief, or say that a stale one still holds.

    ID is a belief's id, or any unambiguous part of it.
    """
    from amnesia.serving.brief import remarks

    with opened(catch_up=False) as store:
        scan.keep_current(store, working_folder(), beliefs.find(store, belief).project)
        now = commands.confirm(store, belief, author=current_author())
        _announce(store, "Confirmed", now, as_json, said=remarks.on_opposites(store, now))


def undo(
    belief: Annotated[str | None, argument("ID")] = None,
    change: Annotated[
        str | None,
        Option("--change", metavar="ID", help="Only if this, a belief's `change`, is the last."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Take back the last remember, correct, confirm or guard.

    With an ID, it is the last change to that belief, also by a model or a change of mind.
    """
    with opened(catch_up=False) as store:
        restored = commands.undo(store, belief, author=current_author(), change=change)
        shown = views.show(store, restored, chosen_zone(None))
    lines = (f"{view.id[:8]} is now {view.status} ({view.origin}): {view.text}" for view in shown)
    output.reply({"beliefs": shown}, "\n".join(("Undone.", *lines)), as_json)


def review(project: ProjectName = None) -> None:
    """Go through the beliefs that wait for you, one key each."""
    if current_author() != PERSON:
        raise AmnesiaError("Only you can review suggestions. Run this outside an agent's shell.")
    with opened(catch_up=False) as store:
        go_through(store, None if project is None else projects.find(store, project).key)


def go_through(store: Store, project: int | None = None) -> None:
    """Ask about each suggestion, best first, and then fill the room that this has made."""
    if not (waiting := views.waiting(store, project)):
        output.say("No suggestions are waiting. `amnesia run` looks for new ones.")
        return
    choices = []
    shown = views.show(store, waiting, chosen_zone(None))
    for number, (belief, view) in enumerate(zip(waiting, shown, strict=True), 1):
        output.say(f"\n{number} of {len(waiting)}")
        belief_listings.print_beliefs([view])
        belief_listings.print_quotes(view.evidence, most=2)
        if opposite := beliefs.get(store, belief.replaced_by or belief.replaces):
            output.say(f"  It would replace: {opposite.text}")
        choices.append(_settle(store, view.id))
        if choices[-1] == "q":
            break
    settled = sum(choice in "yne" for choice in choices)
    kept = sum(c in "ye" and not b.is_doubted for c, b in zip(choices, waiting, strict=False))
    output.say(f"\nSettled {settled} of {len(waiting)}. `amnesia undo` takes back the last.")
    if kept:
        output.say(f"Your agents are told {phrases.counted(kept, 'more belief')} from now on.")
    if settled:
        from amnesia.distill.offline.learning import learn_from_words

        learn_from_words(store)
        if new := {b.key for b in views.waiting(store, project)} - {b.key for b in waiting}:
            more = phrases.counted(len(new), "more suggestion")
            output.say(f"That made room for {more}: run `amnesia review` again.")


def _settle(store: Store, belief_id: str) -> str:
    """Ask about one suggestion, apply the answer, and return its first letter."""
    from amnesia.serving.brief import remarks

    while True:
        typed = questions.answer("Is it right? [y]es, [n]o, [e]dit, [s]kip, [q]uit:")
        choice = "q" if typed is None else typed.lower()[:1] or "s"
        try:
            if choice == "y":
                confirmed = commands.confirm(store, belief_id, author=PERSON)
                for remark in remarks.on_opposites(store, confirmed):
                    output.say(remark)
            elif choice in {"n", "e"}:
                better = questions.answer("What is true instead?") or "" if choice == "e" else None
                commands.correct(store, belief_id, better, author=PERSON)
        except AmnesiaError as error:
            output.warn(str(error))
            continue
        if choice in "ynesq":
            return choice


def _links(
    store: Store, scope: str | int | None, files: list[str], symbols: list[str]
) -> list[str]:
    if not (files or symbols):
        return []
    if isinstance(scope, str):
        return links.resolve(Checkout(Place.at(scope)), files, symbols)
    for checkout in scan.at_hand(store, working_folder(), scope).values() if scope else ():
        return links.resolve(checkout, files, symbols)
    raise UsageError("Only a project's belief has links. Run this in its folder, without --global.")


def _announce(
    store: Store,
    done: str,
    belief: Belief,
    as_json: bool,
    against: Sequence["Conflict"] = (),
    said: Sequence[str] = (),
) -> None:
    if belief.project:
        scan.keep_current(store, working_folder(), belief.project)
    belief = beliefs.get(store, belief.key) or belief
    (view,) = views.show(store, [belief], chosen_zone(None))
    scope = f"in {view.project}" if view.project else "everywhere"
    done = "Suggested" if belief.status is Status.SUGGESTED else done
    lines = [f"{done} {belief.short_id} ({view.type}, {scope}): {view.text}"]
    if PERSON != belief.author == current_author() and belief.status is Status.ACTIVE:
        lines.append(f"It is an agent's word until you run `amnesia confirm {belief.short_id}`.")
    if view.links:
        lines.append(f"Linked to {phrases.listed(view.links)}.")
    places = {f"{_nearby(found.file)}:{found.line}": found.text for found in against}
    lines += (f"{place} still says otherwise, so edit it: {text}" for place, text in places.items())
    view = replace(view, contradicts=list(places), remarks=list(said))
    output.reply(view, "\n".join((*lines, *said)), as_json)


def _nearby(file: str) -> str:
    path, here = Path(file), working_folder()
    return (
        path.relative_to(here).as_posix()
        if here and path.is_relative_to(here)
        else phrases.printable(file)
    )
