"""GitHub Copilot CLI: one JSON Lines file of events a session."""

from collections.abc import Collection, Iterator
from pathlib import Path

from amnesia.adapters.contract import Client, OnError, Source, deferred
from amnesia.adapters.files import root_from, walk

NAME = "copilot-cli"
EVENTS = "events.jsonl"


def _find(root: str, on_error: OnError) -> Iterator[Source]:
    sessions = str(Path(root, "session-state"))
    for file in walk(sessions, on_error, depth=1):
        is_flat = file.name.endswith(".jsonl") and file.path[len(sessions) + 1 :] == file.name
        if is_flat or file.name == EVENTS:
            yield _source_at(root, file.path)


def _recent(root: str, _folders: Collection[str]) -> Iterator[Source]:
    """Without listing each session's folder."""
    sessions = Path(root, "session-state").glob("*")
    return (_source_at(root, str(session / EVENTS)) for session in sessions)


def _source_at(root: str, path: str) -> Source:
    return Source(NAME, root, path[len(root) + 1 :], path)


CLIENT = Client(
    name=NAME,
    label="Copilot CLI",
    version=1,
    roots=lambda: [root_from("COPILOT_HOME", ".copilot")],
    find=_find,
    read=deferred(f"{__name__}.reader", "Reader.read"),
    glance=deferred(f"{__name__}.reader", "Reader.glance"),
    recent=_recent,
    source_at=_source_at,
    resume="copilot --resume",
    shell_variables=("COPILOT_CLI",),
)
