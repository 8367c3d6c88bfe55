"""The command line. Commands hold no rules, and import heavy libraries only when they run."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from keyword import iskeyword
from typing import Annotated

import typer

from amnesia import __version__
from amnesia.cli import output
from amnesia.cli.help import Command, Group
from amnesia.core.errors import AmnesiaError, UsageError

_COMPLETING = "_AMNESIA_COMPLETE"
# Under each heading of --help: a command, and the module of this package that defines it.
_COMMANDS = {
    "See how you work": {
        "report": "report",
        "log": "report",
        "stuck": "stuck",
        "card": "card",
        "sessions": "history",
        "show": "history",
        "search": "history",
        "sql": "sql",
    },
    "Learn from it": {"run": "run", "distill": "distill", "embed": "embed", "schedule": "schedule"},
    "See what is believed": {
        "beliefs": "beliefs",
        "recall": "beliefs",
        "why": "beliefs",
        "ask": "ask",
        "browse": "beliefs",
        "serve": "serve",
    },
    "Change what is believed": {
        "remember": "remember",
        "correct": "remember",
        "confirm": "remember",
        "review": "review",
        "undo": "remember",
        "guard": "guard",
        "link": "scan",
        "scan": "scan",
        "forget": "forget",
    },
    "Give it to your agents": {"setup": "setup", "context": "handoff", "handoff": "handoff"},
    "Move it in and out": {
        "import": "import_export",
        "export": "import_export",
        "share": "share",
        "sync": "sync",
    },
    "Look after the store": {
        "doctor": "doctor",
        "ingest": "ingest",
        "prune": "prune",
        "pin": "prune",
        "projects": "projects",
    },
    "Started by other programs": {"mcp": "serve", "hook": "serve", "hosted": "sync"},
}


def run(arguments: Sequence[str] | None = None) -> None:
    """Run a command, and exit with 0 when done, 1 on failure and 2 on wrong usage."""
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments and arguments[0] == "help":
        arguments = [*arguments[1:], "--help"]
    output.tolerate_any_encoding()
    try:
        if arguments or _COMPLETING in os.environ:
            command = _being_completed() or "".join(arguments[:1])
            build_app(only=command)(arguments, prog_name="amnesia")
        else:
            from amnesia.cli import overview

            overview.show()
            raise SystemExit(0)
    except AmnesiaError as error:
        output.warn(f"amnesia: {error}")
        raise SystemExit(2 if isinstance(error, UsageError) else 1) from None
    except OSError as error:
        subject = f"Cannot use {error.filename}" if error.filename else "Cannot go on"
        output.warn(f"amnesia: {subject}: {error.strerror or error}.")
        raise SystemExit(1) from None


def build_app(only: str = "") -> typer.Typer:
    """Build the app with every command, or with `only` one, which spares importing the others."""
    listed = [(panel, *entry) for panel, entries in _COMMANDS.items() for entry in entries.items()]
    chosen = [entry for entry in listed if entry[1] == only]
    app = typer.Typer(
        cls=Group,
        callback=_options,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,  # they can print variables, which hold transcript text
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for panel, name, module in chosen or listed:
        function = f"{name}_" if iskeyword(name) else name
        command = getattr(import_module(f"{__name__}.{module}"), function)
        if isinstance(command, typer.Typer):
            for subcommand in command.registered_commands:
                subcommand.cls = Command
            app.add_typer(command, name=name, rich_help_panel=panel)
        else:
            examples = vars(command).get("epilog")
            app.command(name, cls=Command, epilog=examples, rich_help_panel=panel)(command)
    return app


def _being_completed() -> str:
    """Return the command on the line where Tab was pressed. The shell passes it in a variable."""
    line = os.environ.get("_TYPER_COMPLETE_ARGS") or os.environ.get("COMP_WORDS", "")
    return "".join(line.split()[1:2]) if _COMPLETING in os.environ else ""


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
    """Read your AI coding agents' transcripts, report how you work, and remember it.

    With no command, it says what is known and what to do next.
    """
