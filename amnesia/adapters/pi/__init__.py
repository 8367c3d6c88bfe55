"""pi: one JSON Lines file a session, with all its branches."""

import os
import re
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path

from amnesia.adapters.contract import Client, OnError, Source, deferred
from amnesia.adapters.dialects import PLUGIN_DIALECT
from amnesia.adapters.files import file_at, ignore, root_from, walk
from amnesia.adapters.instructions import Files, Instructions
from amnesia.adapters.wiring import Plugin, Server

NAME = "pi"
_HOME_VARIABLE = "PI_CODING_AGENT_DIR"
_SESSIONS_VARIABLE = "PI_CODING_AGENT_SESSION_DIR"


def _home() -> Path:
    return root_from(_HOME_VARIABLE, ".pi/agent")


def _chosen_folders() -> list[Path]:
    """List the folder, if one is set, that holds all projects' sessions side by side."""
    return [root_from(_SESSIONS_VARIABLE, "")] if os.environ.get(_SESSIONS_VARIABLE) else []


def _roots() -> list[Path]:
    return [_home(), *(f for f in _chosen_folders() if f != _home() / "sessions")]


def _find(root: str, on_error: OnError, project: str = "") -> Iterator[Source]:
    folder = Path(root) if Path(root) in _chosen_folders() else Path(root, "sessions", project)
    files = walk(str(folder), on_error, depth=1)
    return (file_at(NAME, root, file.path) for file in files if file.name.endswith(".jsonl"))


def _recent(root: str, folders: Collection[str]) -> Iterator[Source]:
    if Path(root) in _chosen_folders():
        yield from _find(root, ignore)
    slugs = tuple("--" + re.sub(r"[/\\:]", "-", folder.lstrip("/\\")) for folder in folders)
    for project in Path(root, "sessions").glob("*"):
        if project.name.startswith(slugs):
            yield from _find(root, ignore, project.name)


CLIENT = Client(
    name=NAME,
    label="pi",
    version=3,
    homes=lambda: [_home()],
    variables=(_HOME_VARIABLE, _SESSIONS_VARIABLE),
    history_roots=_roots,
    find=_find,
    read=deferred(f"{__name__}.reader", "Reader.read"),
    read_tail=deferred(f"{__name__}.reader", "Reader.read_tail"),
    recent=_recent,
    source_at=partial(file_at, NAME),
    resume="pi --session",
    shell_variables=("PI_CODING_AGENT",),
    records_refusals=False,
    instructions=Instructions(
        files=(
            Files(("AGENTS.override.md", "AGENTS.md"), "own", first_only=True),
            Files(("AGENTS.override.md", "AGENTS.md", "CLAUDE.md"), "root down", first_only=True),
        ),
    ),
    dialect=PLUGIN_DIALECT,
    wiring=lambda home: [
        # Otherwise the model sees the tools only if it searches for them from a script.
        Server(path=home / "mcp.json", extra={"exposure": "direct"}),
        Plugin(path=home / "extensions/amnesia.ts", script=Path(__file__).with_name("plugin.js")),
    ],
)
