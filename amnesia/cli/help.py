"""The parts of --help that commands share."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar

from typer import Argument
from typer.core import TyperCommand, TyperGroup

_Command = TypeVar("_Command", bound=Callable[..., None])

_DAILY = {
    "search": "Find what was said in any past session.",
    "log": "List what you worked on, day by day.",
    "report": "See how you work. Add --demo for a made-up month.",
    "beliefs": "List what is known about you and your projects.",
    "remember": "Save something that your agents should know.",
    "correct": "Overrule a belief that is wrong.",
    "review": "Confirm or dismiss what was learned.",
    "serve": "Do all of this in your browser.",
}
_FIRST = {"setup": "Connect your clients and learn from your history. You need it only once."}


class Command(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:  # noqa: ANN401
        """Leave out the braces that typer puts round a required argument."""
        return [
            piece.replace("{", "").replace("}", "") for piece in super().collect_usage_pieces(ctx)
        ]


class Group(TyperGroup):
    """The program itself, whose --help leads with the daily commands."""

    def format_options(self, ctx: Any, formatter: Any) -> None:  # noqa: ANN401
        others: dict[str, list[str]] = defaultdict(list)
        for name, command in self.commands.items():
            if name not in _DAILY | _FIRST:
                others[str(vars(command)["rich_help_panel"])].append(name)
        options = filter(None, (option.get_help_record(ctx) for option in self.get_params(ctx)))
        sections = {
            "Every day": _DAILY.items(),
            "To begin": _FIRST.items(),
            "Other commands": [(heading, ", ".join(names)) for heading, names in others.items()],
            "Options": options,
        }
        for title, rows in sections.items():
            with formatter.section(title):
                formatter.write_dl(list(rows))
        formatter.write_paragraph()
        formatter.write_text("`amnesia COMMAND --help` shows a command's options and examples.")


def argument(metavar: str) -> Any:  # noqa: ANN401
    """Declare an argument that the command's docstring explains: typer would list its type."""
    return Argument(metavar=metavar, hidden=True)


def epilog(*examples: str) -> str:
    """Lay out example command lines. The backspace tells typer not to refill them."""
    return "\b\nExamples:" + "".join(f"\n  amnesia {example}" for example in examples)


def examples(*lines: str) -> Callable[[_Command], _Command]:
    """Give a command the examples that end its --help."""

    def decorate(command: _Command) -> _Command:
        vars(command)["epilog"] = epilog(*lines)
        return command

    return decorate
