"""`amnesia remember`, `correct`, `confirm` and `undo`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from amnesia.cli import output
from amnesia.cli.help import argument, examples
from amnesia.cli.opening import opened
from amnesia.cli.options import BeliefId, Json, OtherProject, chosen_zone
from amnesia.core import phrases
from amnesia.core.belief import PERSON, Belief, Origin, Status, Type
from amnesia.core.errors import UsageError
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
        output.reply(*_described(store, "Remembered", saved, said=said), as_json)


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
        lost = () if now.guards else had
        said = [f"The guard went with the old belief: {guards.options(lost)}"] if lost else []
        if had and now.guards:
            said.append(
                f"It keeps the guard {guards.options(now.guards)}. "
                f"`amnesia guard {now.short_id} --remove` lifts that."
            )
        said += remarks.on_stripping(now, " ".join(text or ()))
        said += remarks.on_opposites(store, now)
        done = "Corrected" if text else "Retracted"
        output.reply(*_described(store, done, now, lines, said), as_json)


@examples("confirm 3f784475", "confirm 3f784475 9c01d2aa   # several at once")
def confirm(ids: Annotated[list[str], argument("ID...")], as_json: Json = False) -> None:
    """Stand behind suggested or inferred beliefs, or say that stale ones still hold.

    ID is a belief's id, or any unambiguous part of it. If one is refused, none is confirmed.
    """
    from amnesia.serving.brief import remarks

    with opened(catch_up=False) as store:
        for project in {beliefs.find(store, belief).project for belief in ids}:
            scan.keep_current(store, working_folder(), project)
        told = [
            _described(store, "Confirmed", now, said=remarks.on_opposites(store, now))
            for now in commands.confirm_all(store, ids, author=current_author())
        ]
    shown, texts = zip(*told, strict=True)
    output.reply({"beliefs": shown} if ids[1:] else shown[0], "\n".join(texts), as_json)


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


def _described(
    store: Store,
    done: str,
    belief: Belief,
    against: Sequence["Conflict"] = (),
    said: Sequence[str] = (),
) -> tuple[views.BeliefView, str]:
    """Describe a belief that was just changed, as JSON and in words."""
    if belief.project:
        scan.keep_current(store, working_folder(), belief.project)
    belief = beliefs.get(store, belief.key) or belief
    (view,) = views.show(store, [belief], chosen_zone(None))
    scope = f"in {view.project}" if view.project else "everywhere"
    done = "Suggested" if belief.status is Status.SUGGESTED else done
    lines = [f"{done} {belief.short_id} ({view.type}, {scope}): {view.text}"]
    is_unconfirmed = belief.origin is Origin.INFERRED and belief.status is Status.ACTIVE
    if is_unconfirmed and PERSON != belief.author == current_author():
        lines.append(f"It is an agent's word until you run `amnesia confirm {belief.short_id}`.")
    if view.links:
        lines.append(f"Linked to {phrases.listed(view.links)}.")
    places = {f"{_nearby(found.file)}:{found.line}": found.text for found in against}
    lines += (f"{place} still says otherwise, so edit it: {text}" for place, text in places.items())
    view = replace(view, contradicts=list(places), remarks=list(said))
    return view, "\n".join((*lines, *said))


def _nearby(file: str) -> str:
    path, here = Path(file), working_folder()
    return (
        path.relative_to(here).as_posix()
        if here and path.is_relative_to(here)
        else phrases.printable(file)
    )
