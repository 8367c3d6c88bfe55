"""The generated parts of docs/reference.md. `python -m tests.reference` rewrites them."""

import json
import re
from collections import Counter, defaultdict
from pathlib import Path

from typer.main import get_command

from amnesia.cli import build_app
from amnesia.core.settings.values import TABLES, Settings

PAGE = Path(__file__).parent.parent / "docs" / "reference.md"
_PART = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
_SHARED_BY = 3
_PERIOD = "--days --since --until --all --tz"


def commands():
    """Every command and subcommand, by what is typed after `amnesia`."""
    found = {}
    for name, command in get_command(build_app()).commands.items():
        found[name] = command
        found |= {f"{name} {sub}": c for sub, c in getattr(command, "commands", {}).items()}
    return found


def regenerated(page):
    parts = {"commands": _commands, "options": _shared_options, "settings": _settings}
    return _PART.sub(lambda part: f"{part[1]}{parts[part[2]]()}\n{part[3]}", page)


def _commands():
    listed, shared, sections = commands(), _shared(), defaultdict(list)
    for name, command in listed.items():
        heading = listed[name.split()[0]].rich_help_panel
        sections[heading].append(_command(name, command, shared))
    return "\n\n".join(
        f"### {heading}\n\n" + "\n".join(entries) for heading, entries in sections.items()
    )


def _command(name, command, shared):
    """Write the usage and purpose, then a line for each parameter that few commands have."""
    arguments = [spelling(p) for p in command.params if p.param_type_name == "argument"]
    common = [p.opts[0] for p in shown(command) if _described(p) in shared and p.opts[0][0] == "-"]
    options = " ".join(common).replace(_PERIOD, "PERIOD")
    usage = " ".join(filter(None, (name, *arguments, options and f"[{options}]")))
    purpose = " ".join(command.help.split())
    own = [_described(p) for p in shown(command) if _described(p) not in shared]
    return "\n".join((f"- `{usage}`: {purpose}", *(f"  {_item(*pair)}" for pair in own)))


def shown(command):
    return [parameter for parameter in command.params if not parameter.hidden]


def spelling(parameter):
    value = parameter.metavar or parameter.opts[0].lstrip("-").upper()
    if parameter.param_type_name == "argument":
        return value if parameter.required else f"[{value}]"
    names = ", ".join(sorted((*parameter.opts, *parameter.secondary_opts), key=len))
    return names if parameter.is_flag else f"{names} {value}"


def meaning(parameter):
    choices = ", ".join(map(str, getattr(parameter.type, "choices", ())))
    default = f"Default: {parameter.default}." if parameter.default else ""
    return " ".join(filter(None, (parameter.help, choices and f"One of: {choices}.", default)))


def _described(parameter):
    return spelling(parameter), meaning(parameter)


def _shared():
    used = Counter(_described(p) for command in commands().values() for p in shown(command))
    return [parameter for parameter, count in used.items() if count >= _SHARED_BY]


def _shared_options():
    items = "\n".join(_item(*pair) for pair in _shared())
    return f"`PERIOD` stands for `{_PERIOD}`.\n\n{items}"


def _item(term, text):
    return f"- `{term}`: {text}"


def _settings():
    return "\n".join(_setting_items(Settings))


def _setting_items(table, prefix=""):
    defaults = table()
    for name, entry in table.__dataclass_fields__.items():
        if table is Settings and name in TABLES:
            yield from _setting_items(TABLES[name], f"{name}.")
            continue
        default = getattr(defaults, name)
        term = f"{prefix}{name} = {json.dumps(default)}" if default else f"{prefix}{name}"
        value = re.sub(r", (without quotes|with Windows paths).*", "", entry.metadata["expected"])
        yield _item(term, f"{entry.metadata['meaning']} ({value}).")


if __name__ == "__main__":
    PAGE.write_text(regenerated(PAGE.read_text("utf-8")), "utf-8", newline="\n")
