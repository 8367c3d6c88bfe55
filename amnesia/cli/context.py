"""`amnesia context`."""

from typing import Annotated

from typer import Option

from amnesia.adapters import served_client
from amnesia.cli import output
from amnesia.cli.opening import opened
from amnesia.cli.options import Json, OtherProject
from amnesia.history.live import ProjectContext
from amnesia.memory.scope import working_folder
from amnesia.serving.brief import preview
from amnesia.store import projects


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
            here = ProjectContext.of_project(store, projects.find(store, project).key)
        else:
            here = ProjectContext(store, working_folder())
        text = preview(here, client, files=file or ()).text
    if as_json or text:
        output.reply({"text": text}, text, as_json)
    else:
        output.warn(
            f"Nothing to tell yet in this {'project' if project else 'folder'}. `amnesia beliefs` "
            "lists what is known of every project, and `amnesia distill` or `amnesia run` learns "
            "more."
        )
