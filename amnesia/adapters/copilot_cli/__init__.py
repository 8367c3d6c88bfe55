"""GitHub Copilot CLI: one JSON Lines file of events a session."""

import sys
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path

from amnesia.adapters.contract import Client, OnError, Source, deferred
from amnesia.adapters.dialects import END, NO_KNOWN_LIMIT, PROMPT, START, STOP, Dialect, reply_under
from amnesia.adapters.files import file_at, root_from, walk
from amnesia.adapters.instructions import Files, Instructions
from amnesia.adapters.wiring import HOOK_SECONDS, Hooks, Server

NAME = "copilot-cli"
EVENTS = "events.jsonl"


def _find(root: str, on_error: OnError) -> Iterator[Source]:
    sessions = str(Path(root, "session-state"))
    for file in walk(sessions, on_error, depth=1):
        is_flat = file.name.endswith(".jsonl") and file.path[len(sessions) + 1 :] == file.name
        if is_flat or file.name == EVENTS:
            yield file_at(NAME, root, file.path)


def _recent(root: str, _folders: Collection[str]) -> Iterator[Source]:
    """List where each session's events would be, without opening its folder."""
    sessions = Path(root, "session-state").glob("*")
    return (file_at(NAME, root, str(session / EVENTS)) for session in sessions)


CLIENT = Client(
    name=NAME,
    label="Copilot CLI",
    version=5,
    homes=lambda: [root_from("COPILOT_HOME", ".copilot")],
    variables=("COPILOT_HOME",),
    sums_tokens=True,
    find=_find,
    read=deferred(f"{__name__}.reader", "Reader.read"),
    read_tail=deferred(f"{__name__}.reader", "Reader.read_tail"),
    recent=_recent,
    source_at=partial(file_at, NAME),
    resume="copilot --resume",
    shell_variables=("COPILOT_CLI",),
    instructions=Instructions(
        files=(
            Files(("copilot-instructions.md",), "own", includes="beside"),
            Files(("instructions/**/*.instructions.md",), "own", paths_key="applyTo"),
            Files(
                (".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md"),
                "top down",
                includes="beside",
            ),
            Files(("GEMINI.md",), "top down"),
            Files(
                (".github/instructions/**/*.instructions.md",),
                "top and working folder",
                paths_key="applyTo",
            ),
            Files((".claude/rules/**/*.md",), "top and working folder", paths_key="paths"),
        ),
    ),
    dialect=Dialect(
        events={
            START: "sessionStart",
            PROMPT: "userPromptSubmitted",
            STOP: "agentStop",
            END: "sessionEnd",
        },
        replies=dict.fromkeys((START, PROMPT), reply_under("additionalContext")),
        max_bytes=NO_KNOWN_LIMIT,
    ),
    wiring=lambda home: [
        Server(path=home / "mcp-config.json", extra={"type": "local", "tools": ["*"]}),
        Hooks(
            path=home / "hooks/amnesia.json",
            extra={"type": "command", "timeoutSec": HOOK_SECONDS},
            key="powershell" if sys.platform == "win32" else "bash",
            blank='{\n  "version": 1\n}\n',
        ),
    ],
)
