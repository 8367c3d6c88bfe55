"""What --help prints. Typer's own pages show Python's types, so a flag seems to take a <bool>."""

from collections import defaultdict
from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption

Parameter = TyperArgument | TyperOption

_NARROWEST_TERM = 8

EXAMPLES = {
    "": (
        "report --demo   # see a made-up month",
        "report          # see your own",
        "run             # learn from your history; then: amnesia beliefs",
        "setup           # give your clients that memory",
        "search --help   # any command's options and examples",
    ),
    "report": ("report --days 7", "report --all --project shop --markdown"),
    "stuck": ("stuck --all",),
    "card": ("card --all --theme dark --out card.svg",),
    "sessions": ("sessions --since yesterday --client codex",),
    "show": ("show 4d9d5603",),
    "search": ("search redirect loop --project shop", "search -- --force-with-lease"),
    "sql": ('sql "SELECT client, sum(prompts) FROM sessions GROUP BY ALL"',),
    "beliefs": ("beliefs --project shop", "beliefs --status suggested"),
    "recall": ('recall "how do we run the tests?"',),
    "ask": ('ask "where did I lose time this week?"',),
    "remember": (
        'remember "Keep answers short" --global',
        'remember "Totals are in cents" --file src/cart.py',
    ),
    "correct": ('correct 3f784475 "Use uv, never pip"', "correct 3f784475   # only retract it"),
    "link": ("link 3f784475 src/cart.py::Cart.total",),
    "distill": ("distill --dry-run   # read what would be sent",),
    "setup": ("setup --dry-run", "setup --client codex", "setup --remove"),
    "handoff": ('handoff note "The migration is written, not run"', "handoff save before-rebase"),
    "import": ("import   # AGENTS.md and the like, here", "import chatgpt-export.zip"),
    "export": ("export everything.jsonl", "export AGENTS.md --no-global"),
    "prune": ("prune --older-than 180   # a preview; add --yes",),
}


class Command(TyperCommand):
    """Here and below, the context and the formatter are of classes that typer keeps private."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:  # noqa: ANN401, ARG002
        return ["[OPTIONS]", *(spelling(p) for p in shown(self) if isinstance(p, TyperArgument))]

    def format_help(self, ctx: Any, formatter: Any) -> None:  # noqa: ANN401
        _write_page(self, ctx, formatter)


class Group(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:  # noqa: ANN401
        _write_page(self, ctx, formatter)


def shown(command: Command | Group) -> list[Parameter]:
    return [p for p in command.params if isinstance(p, Parameter) and not p.hidden]


def spelling(parameter: Parameter) -> str:
    """As it is typed: `--all`, `--days N`, `-y, --yes`, `[ID]` or `TEXT...`."""
    value = parameter.metavar or parameter.name.upper()
    if isinstance(parameter, TyperArgument):
        value += "..." * (parameter.nargs != 1)
        return value if parameter.required else f"[{value}]"
    names = ", ".join(sorted(parameter.opts, key=len))
    return names if parameter.is_flag else f"{names} {value}"


def meaning(parameter: Parameter) -> str:
    choices = ", ".join(map(str, parameter.type_descriptor.choices or ()))
    default = f"Default: {parameter.default}." if parameter.default else ""
    return " ".join(filter(None, (parameter.help, choices and f"One of: {choices}.", default)))


def _write_page(command: Command | Group, context: Any, formatter: Any) -> None:  # noqa: ANN401
    command.format_usage(context, formatter)
    command.format_help_text(context, formatter)
    sections = defaultdict(list)
    for name, listed in getattr(command, "commands", {}).items():
        first_sentence = listed.help.partition(". ")[0].removesuffix(".")
        sections[listed.rich_help_panel or "Commands"].append((name, f"{first_sentence}."))
    for parameter in shown(command):
        usual = "Arguments" if isinstance(parameter, TyperArgument) else "Options"
        row = spelling(parameter), meaning(parameter)
        sections[parameter.rich_help_panel or usual].append(row)
    for title, rows in sections.items():
        with formatter.section(title):
            formatter.write_dl([(term.ljust(_NARROWEST_TERM), text) for term, text in rows])
    if examples := EXAMPLES.get(context.command_path.partition(" ")[2]):
        with formatter.section("Examples"):
            formatter.write("".join(f"  amnesia {example}\n" for example in examples))
