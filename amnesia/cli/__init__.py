"""The command line. Commands hold no rules, and import heavy libraries only when they run."""

import sys
from collections.abc import Sequence
from importlib import import_module
from keyword import iskeyword
from typing import Annotated

import typer

from amnesia import __version__
from amnesia.cli import output
from amnesia.errors import AmnesiaError, UsageError

# Under each heading of --help: a command, and the module of this package that defines it.
_COMMANDS = {
    "See how you work": {
        "report": "report",
        "stuck": "stuck",
        "card": "card",
        "sessions": "browse",
        "show": "browse",
        "search": "browse",
        "sql": "sql",
    },
    "See and change what is believed": {
        "beliefs": "beliefs",
        "recall": "beliefs",
        "why": "beliefs",
        "ask": "ask",
        "serve": "serve",
        "remember": "changes",
        "correct": "changes",
        "confirm": "changes",
        "review": "changes",
        "browse": "tui",
        "undo": "changes",
        "link": "scan",
        "scan": "scan",
        "import": "transfer",
        "export": "transfer",
        "forget": "forget",
    },
    "Serve it to your agents": {
        "setup": "setup",
        "context": "serving",
        "handoff": "serving",
        "mcp": "serving",
        "hook": "serving",
    },
    "Across machines": {"sync": "sync", "hosted": "sync"},
    "Learn": {"run": "run", "distill": "distill", "embed": "embed", "schedule": "schedule"},
    "Look after the store": {
        "ingest": "ingest",
        "projects": "projects",
        "doctor": "doctor",
        "prune": "housekeeping",
        "pin": "housekeeping",
        "unpin": "housekeeping",
    },
}


def run(arguments: Sequence[str] | None = None) -> None:
    """Exits with 0 when done, 1 on failure and 2 on wrong usage."""
    arguments = sys.argv[1:] if arguments is None else arguments
    output.tolerate_any_encoding()
    try:
        build_app(only=next(iter(arguments), ""))(arguments, prog_name="amnesia")
    except AmnesiaError as error:
        output.warn(f"amnesia: {error}")
        raise SystemExit(2 if isinstance(error, UsageError) else 1) from None
    except OSError as error:
        subject = f"Cannot use {error.filename}" if error.filename else "Cannot go on"
        output.warn(f"amnesia: {subject}: {error.strerror or error}.")
        raise SystemExit(1) from None


def build_app(only: str = "") -> typer.Typer:
    """With every command, unless `only` names one: no command pays for importing the others."""
    app = typer.Typer(
        callback=_options,
        epilog="Start with `amnesia report`, or `amnesia report --demo` to see a made-up month.",
        no_args_is_help=True,
        pretty_exceptions_enable=False,  # they can print variables, which hold transcript text
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    listed = [(panel, *entry) for panel, entries in _COMMANDS.items() for entry in entries.items()]
    for panel, name, module in [entry for entry in listed if entry[1] == only] or listed:
        command = getattr(import_module(f"{__name__}.{module}"), name + "_" * iskeyword(name))
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, rich_help_panel=panel)
        else:
            app.command(name, rich_help_panel=panel)(command)
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        output.say(f"amnesia {__version__}")
        raise typer.Exit


def _options(
    _version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """Reads your AI coding agents' transcripts and reports how you work."""
