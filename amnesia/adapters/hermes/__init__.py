"""Hermes: one SQLite file a profile, and a file for each session in older versions."""

import sys
from collections.abc import Iterator
from pathlib import Path

from amnesia.adapters.contract import Client, OnError, Source, deferred
from amnesia.adapters.dialects import PROMPT, Dialect, reply_under
from amnesia.adapters.files import database_at, file_at, ignore, is_file, root_from, walk
from amnesia.adapters.instructions import Files, Instructions
from amnesia.adapters.wiring import HOOK_SECONDS, Hooks, Server

NAME = "hermes"


def _homes() -> list[Path]:
    default = ".hermes"
    if sys.platform == "win32":
        default = str(root_from("LOCALAPPDATA", "AppData/Local") / "hermes")
    return [root_from("HERMES_HOME", default)]


def _profiles(root: str) -> list[Path]:
    return [Path(root), *sorted(Path(root, "profiles").glob("*"))]


def _databases(root: str, on_error: OnError) -> Iterator[Source]:
    files = (profile / "state.db" for profile in _profiles(root))
    return (database_at(NAME, root, file) for file in files if is_file(file, on_error))


def _find(root: str, on_error: OnError) -> Iterator[Source]:
    yield from _databases(root, on_error)
    for profile in _profiles(root):
        for file in walk(str(profile / "sessions"), on_error, depth=0):
            is_log = file.name.startswith("session_") and file.name.endswith(".json")
            if is_log or file.name.endswith(".jsonl"):
                yield file_at(NAME, root, file.path)


CLIENT = Client(
    name=NAME,
    label="Hermes",
    homes=_homes,
    variables=("HERMES_HOME",),
    sums_tokens=True,
    find=_find,
    read=deferred(f"{__name__}.reader", "read"),
    read_tail=deferred(f"{__name__}.reader", "Reader.read_tail"),
    try_database=deferred(f"{__name__}.reader", "Reader.try_out"),
    recent=lambda root, _folders: _databases(root, ignore),
    resume="hermes --resume",
    records_limits=False,
    records_refusals=False,
    records_interruptions=False,
    instructions=Instructions(files=(Files(("AGENTS.md",), "working folder"),)),
    dialect=Dialect(events={PROMPT: "pre_llm_call"}, replies={PROMPT: reply_under("context")}),
    wiring=lambda home: [
        Server(path=home / "config.yaml", table="mcp_servers"),
        Hooks(path=home / "config.yaml", extra={"timeout": HOOK_SECONDS}, shells=()),
    ],
    last_step="Start Hermes in a terminal once, and allow Amnesia's hook when it asks.",
)
