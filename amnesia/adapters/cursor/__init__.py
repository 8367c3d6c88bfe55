"""Cursor: the editor's SQLite file, and the agent transcripts that stand in for it."""

from collections.abc import Iterator
from pathlib import Path

from amnesia.adapters.contract import Client, OnError, Source, deferred
from amnesia.adapters.dialects import END, PROMPT, START, STOP, Dialect, reply_under
from amnesia.adapters.files import app_data, database_at, file_at, ignore, is_file, walk
from amnesia.adapters.instructions import Files, Instructions
from amnesia.adapters.wiring import HOOK_SECONDS, Hooks, Server

NAME = "cursor"
_BLANK = '{\n  "version": 1\n}\n'


def _databases(root: str, on_error: OnError) -> list[Source]:
    file = Path(root, "User", "globalStorage", "state.vscdb")
    return [database_at(NAME, root, file)] if is_file(file, on_error) else []


def _find(root: str, on_error: OnError) -> Iterator[Source]:
    yield from _databases(root, on_error)
    for folder in sorted(Path(root, "projects").glob("*/agent-transcripts")):
        for file in walk(str(folder), on_error, depth=1, skip=("subagents",)):
            if file.name.endswith((".jsonl", ".txt")):
                yield file_at(NAME, root, file.path)


CLIENT = Client(
    name=NAME,
    label="Cursor",
    version=3,
    homes=lambda: [Path.home() / ".cursor"],
    history_roots=lambda: [Path.home() / ".cursor", app_data() / "Cursor"],
    find=_find,
    read=deferred(f"{__name__}.reader", "read"),
    read_tail=deferred(f"{__name__}.reader", "Reader.read_tail"),
    try_database=deferred(f"{__name__}.reader", "Reader.try_out"),
    recent=lambda root, _folders: _databases(root, ignore),
    shell_variables=("CURSOR_AGENT",),
    records_limits=False,
    records_interruptions=False,
    instructions=Instructions(
        files=(
            Files(("AGENTS.md",), "working folder"),
            Files(
                (".cursorrules", ".cursor/rules/**/*.mdc", ".cursor/rules/**/*.md"),
                "top down",
                at_start=False,
            ),
        ),
    ),
    dialect=Dialect(
        events={
            START: "sessionStart",
            PROMPT: "beforeSubmitPrompt",
            STOP: "stop",
            END: "sessionEnd",
        },
        replies={
            START: reply_under("additional_context"),
            PROMPT: lambda _event, text: {"continue": True, "additional_context": text},
        },
        may_drop_start=True,
    ),
    wiring=lambda home: [
        Server(path=home / "mcp.json"),
        Hooks(path=home / "hooks.json", extra={"timeout": HOOK_SECONDS}, blank=_BLANK),
    ],
)
