"""The command line. Commands hold no rules, and import heavy libraries only when they run."""

from collections.abc import Sequence
from typing import Annotated

import typer

from amnesia import __version__
from amnesia.cli import browse, doctor, ingest, output, projects, report, sql
from amnesia.errors import AmnesiaError, UsageError

app = typer.Typer(
    help="Reads your AI coding agents' transcripts and reports how you work.",
    epilog="Start with `amnesia report`, or `amnesia report --demo` to see a made-up month.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,  # they can print variables, which hold transcript text
    context_settings={"help_option_names": ["-h", "--help"]},
)

_LOOK, _UPKEEP = "See how you work", "Look after the store"
for _command in (report.report, browse.sessions, browse.show, browse.search, sql.sql):
    app.command(rich_help_panel=_LOOK)(_command)
for _upkeep in (ingest.ingest, doctor.doctor):
    app.command(rich_help_panel=_UPKEEP)(_upkeep)
app.add_typer(projects.app, name="projects", rich_help_panel=_UPKEEP)


def _print_version(wanted: bool) -> None:
    if wanted:
        output.say(f"amnesia {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """Holds the options that come before a command."""


def run(arguments: Sequence[str] | None = None) -> None:
    """Exits with 0 when done, 1 on failure and 2 on wrong usage."""
    output.tolerate_any_encoding()
    try:
        app(arguments, prog_name="amnesia")
    except AmnesiaError as error:
        output.warn(f"amnesia: {error}")
        raise SystemExit(2 if isinstance(error, UsageError) else 1) from None
