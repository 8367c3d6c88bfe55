"""`amnesia guard`."""

from typing import Annotated

from rich.text import Text
from typer import Option

from amnesia.cli import belief_listings, output, questions
from amnesia.cli.help import argument, examples
from amnesia.cli.opening import opened
from amnesia.cli.options import Json, Yes, chosen_zone
from amnesia.core import phrases
from amnesia.core.belief import Belief
from amnesia.core.errors import UsageError
from amnesia.memory import guards, views
from amnesia.memory.scope import current_author
from amnesia.serving.brief import effect
from amnesia.serving.guards import trial
from amnesia.serving.setup.checks import NONE_GUARDING, guarding_clients
from amnesia.store import Store, beliefs

_NONE_YET = "No guard is set. `amnesia guard ID --command WORDS` or `--path GLOB` sets one."


@examples(
    'guard 3f784475 --command "npm install"',
    'guard 3f784475 --path ".env*"',
    "guard   # list the guards, and those that Amnesia proposes",
)
def guard(
    belief: Annotated[str | None, argument("ID")] = None,
    command: Annotated[
        list[str] | None,
        Option("--command", metavar="WORDS", help="Refuse this command. Repeatable."),
    ] = None,
    path: Annotated[
        list[str] | None,
        Option("--path", metavar="GLOB", help="Refuse changes to these files. Repeatable."),
    ] = None,
    remove: Annotated[
        bool, Option("--remove", help="Lift the guards named, or else all of the belief's.")
    ] = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Turn a belief into a refusal of a command or an edit, after a preview.

    ID is a belief's id. Without one, it lists the guards that are set and those proposed.
    """
    wanted = guards.checked(command or (), path or ())
    if belief is None and (wanted or remove):
        raise UsageError("Give the id of the belief that is the reason. `amnesia beliefs` has it.")
    with opened(catch_up=False) as store:
        if belief is None:
            _list(store, as_json)
            return
        if remove:
            changed = guards.lift(store, belief, wanted, author=current_author())
        elif wanted:
            output.warn(
                _preview(store, guards.guardable(store, belief, author=current_author()), wanted)
            )
            questions.require_yes("Set the guard?", yes=yes, otherwise="No guard was set.")
            changed = guards.add(store, belief, wanted, author=current_author())
        else:
            changed = beliefs.find(store, belief)
        (view,) = views.show(store, [changed], chosen_zone(None))
        output.reply(view, _standing(changed, view.project), as_json)
        if changed.guards and not guarding_clients(store.home):
            output.warn(NONE_GUARDING)


def _preview(store: Store, belief: Belief, wanted: list[str]) -> str:
    output.warn(f"{belief.short_id}  {belief.text}\nTrying it on your transcripts...")
    tried = trial.preview(store, belief, wanted, chosen_zone(None))
    calls = (f"  {times:>5,}  {call}" for call, times in tried.commonest)
    return "\n".join(filter(None, (tried.summary, *calls, tried.caveat)))


def _standing(belief: Belief, project: str | None) -> str:
    if not belief.guards:
        return f"{belief.short_id} has no guard: {belief.text}"
    refused = phrases.listed(list(map(guards.in_words, belief.guards)))
    return f"{belief.short_id} refuses {refused} {f'in {project}' if project else 'everywhere'}."


def _list(store: Store, as_json: bool) -> None:
    found = effect.guarded_or_proposed(store)
    shown = views.show(store, [belief for belief, _ in found], chosen_zone(None))
    if as_json:
        proposed = [result for _, result in found if result.proposed_guards]
        output.as_json({"beliefs": [view for view in shown if view.guards], "proposed": proposed})
        return
    for view, (_, result) in zip(shown, found, strict=True):
        belief_listings.print_beliefs([view])
        output.hang(output.console(), Text(" " * 10), Text(result.with_next_step))
        if result.proposal:
            output.say(f"{'':10}Proposed: {result.proposal}")
    if not found:
        output.warn(_NONE_YET)
