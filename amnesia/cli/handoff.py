"""`amnesia context` and `handoff`: what the next session is told."""

from collections.abc import Callable
from typing import Annotated

import typer
from typer import Option

from amnesia.adapters import served_client
from amnesia.cli import output
from amnesia.cli.help import argument, epilog
from amnesia.cli.opening import opened
from amnesia.cli.options import Json, OtherProject, chosen_zone
from amnesia.core.belief import CURRENT
from amnesia.history.live import LiveProject
from amnesia.memory.scope import current_author, working_folder
from amnesia.serving.brief.compose import preview
from amnesia.serving.brief.handoff import commands
from amnesia.serving.brief.handoff.commands import HandoffReply
from amnesia.store import Store, beliefs, projects


def context(
    client: Annotated[
        str, Option(metavar="NAME", help="Leave out what this client's instruction files say.")
    ] = "",
    file: Annotated[
        list[str] | None,
        Option("--file", metavar="PATH", help="Put first what is known about it. Repeatable."),
    ] = None,
    project: OtherProject = None,
    as_json: Json = False,
) -> None:
    """Print the brief that a new session in this folder, or another project, gets."""
    if client:
        served_client(client)
    with opened(catch_up=False) as store:
        if project:
            here = LiveProject.of_project(store, projects.find(store, project).key)
        else:
            here = LiveProject(store, working_folder())
        text = preview(here, client, files=file or ()).text
        if as_json or text:
            output.reply({"text": text}, text, as_json)
        else:
            output.warn(output.wrapped(_nothing_to_tell(store, "project" if project else "folder")))


def _nothing_to_tell(store: Store, place: str) -> str:
    from amnesia.cli.next_steps import how_to_learn

    is_any_known = beliefs.keys_with(store, CURRENT)
    elsewhere = "`amnesia beliefs` lists what is known of every project. " if is_any_known else ""
    return f"Nothing to tell yet in this {place}. {elsewhere}{how_to_learn(store)}"


handoff = typer.Typer(
    epilog=epilog('handoff note "The migration is written, not run"', "handoff save before-rebase")
)


@handoff.callback(invoke_without_command=True)
def _show(context: typer.Context, as_json: Json = False) -> None:
    """Show where the last session here left off, or leave something for the next."""
    if context.invoked_subcommand is None:
        _answer(commands.show, as_json)
    elif as_json:
        context.fail(f"Put --json after {context.invoked_subcommand}.")


@handoff.command()
def save(label: Annotated[str, argument("LABEL")], as_json: Json = False) -> None:
    """Save the handoff and the end of the conversation under a label."""
    _answer(lambda here: commands.save(here, label, current_author()), as_json)


@handoff.command("list")
def _list(as_json: Json = False) -> None:
    """List this project's checkpoints."""
    _answer(lambda here: commands.listed(here, chosen_zone(None)), as_json)


@handoff.command()
def pull(label: Annotated[str, argument("LABEL")] = "", as_json: Json = False) -> None:
    """Print a checkpoint, beside the worktree as it is now.

    Without a LABEL, it is the newest.
    """
    _answer(lambda here: commands.pull(here, label), as_json)


@handoff.command()
def note(text: Annotated[list[str], argument("TEXT...")], as_json: Json = False) -> None:
    """Leave an exact note for the next session here."""
    _answer(lambda here: commands.note(here, " ".join(text), current_author()), as_json)


def _answer(action: Callable[[LiveProject], HandoffReply], as_json: bool) -> None:
    with opened(catch_up=False) as store:
        reply = action(LiveProject(store, working_folder()))
    output.reply(reply, reply.text, as_json)
