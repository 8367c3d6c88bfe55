"""Gemini CLI: one JSON Lines file a session, or one JSON document in older versions."""

from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path

from amnesia.adapters.contract import Client, Instructions, OnError, Source, deferred
from amnesia.adapters.dialects import (
    NO_KNOWN_LIMIT,
    PROMPT,
    RESULT,
    START,
    STOP,
    TOOL,
    Dialect,
    ShellResults,
    nested_reply,
)
from amnesia.adapters.files import file_at, ignore, walk
from amnesia.adapters.gemini_cli import layout
from amnesia.adapters.wiring import HOOK_SECONDS, Hooks, Server

NAME = "gemini-cli"
_HANDLER = {"type": "command", "timeout": HOOK_SECONDS * 1000}
SHELL = ShellResults(
    failure_mark=r"(?m)^Exit Code: [1-9]",
    wrapping=r"(?m)\A(?:<untrusted_context>\n)?Output: |^</untrusted_context>\Z"
    r"|^(?:Process Group PGID|Background PIDs): .*$",
)


def _find(root: str, on_error: OnError, depth: int = 1) -> Iterator[Source]:
    for chats in sorted(Path(root, "tmp").glob("*/chats")):
        for file in walk(str(chats), on_error, depth=depth):
            if file.name.endswith((".json", ".jsonl")):
                yield file_at(NAME, root, file.path)


def _recent(root: str, _folders: Collection[str]) -> Iterator[Source]:
    return (source for source in _find(root, ignore, depth=0) if source.path.endswith(".jsonl"))


CLIENT = Client(
    name=NAME,
    label="Gemini CLI",
    version=4,
    homes=lambda: [layout.home()],
    variables=(layout.VARIABLE,),
    is_own=layout.is_own,
    history_roots=layout.roots,
    advice=layout.retention_advice,
    find=_find,
    read=deferred(f"{__name__}.reader", "Reader.read"),
    read_tail=deferred(f"{__name__}.reader", "Reader.read_tail"),
    recent=_recent,
    source_at=partial(file_at, NAME),
    resume="gemini --resume",
    shell_variables=("GEMINI_CLI",),
    instructions=Instructions(own=("GEMINI.md",), project=("GEMINI.md",)),
    dialect=Dialect(
        events={
            START: "SessionStart",
            PROMPT: "BeforeAgent",
            TOOL: "BeforeTool",
            RESULT: "AfterTool",
            STOP: "AfterAgent",
        },
        replies=dict.fromkeys((START, PROMPT, RESULT), nested_reply),
        context_tag="hook_context",
        max_bytes=NO_KNOWN_LIMIT,
        refusal=lambda _event, reason: {"decision": "deny", "reason": reason},
        # It takes no text before a call, so a reminder comes with the result.
        tools=dict.fromkeys((TOOL, RESULT), ("run_shell_command", "write_file", "replace")),
        shell=SHELL,
        shows_notices=True,
    ),
    wiring=lambda home: [
        Server(path=home / "settings.json"),
        Hooks(path=home / "settings.json", extra=_HANDLER, grouped=True, powershell=True),
    ],
    program="gemini",
)
