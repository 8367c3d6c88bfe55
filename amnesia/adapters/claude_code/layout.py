"""Where Claude Code keeps transcripts, and for how long."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from amnesia.adapters.contract import OnError, Source
from amnesia.adapters.fields import count
from amnesia.adapters.files import app_data, ignore, is_file, split_paths, walk
from amnesia.adapters.jsonl import decode

NAME = "claude-code"
VARIABLE = "CLAUDE_CONFIG_DIR"
HISTORY = "history.jsonl"

_NOT_TRANSCRIPT_FOLDERS = frozenset({"memory", "model-calls", "tool-results"})
_MAX_SLUG_CHARS = 200
_DEFAULT_RETENTION_DAYS = 30
_AMPLE_RETENTION_DAYS = 365


def configured_homes() -> list[Path]:
    # Other readers of these transcripts take a list here, so people set one.
    return [Path(home).expanduser() for home in split_paths(os.environ.get(VARIABLE, ""), ",")]


def roots() -> list[Path]:
    home = Path.home()
    return configured_homes() or [home / ".claude", home / ".config/claude", *_desktop_roots()]


def slug(folder: str) -> str:
    """Return the name that a project folder is filed under."""
    return re.sub(r"[^A-Za-z0-9]", "-", folder)


def _desktop_roots() -> list[Path]:
    """List the roots that the desktop app makes, one for each of its agent sessions."""
    sessions = app_data() / "Claude" / "local-agent-mode-sessions"
    return sorted(root for depth in range(1, 5) for root in sessions.glob("*/" * depth + ".claude"))


def find(root: str, on_error: OnError) -> Iterator[Source]:
    projects = str(Path(root, "projects"))
    for entry in walk(projects, on_error, depth=6, skip=_NOT_TRANSCRIPT_FOLDERS):
        if entry.name.endswith(".jsonl") and entry.name != "journal.jsonl":
            yield source_at(root, entry.path)
    if is_file(history := Path(root, HISTORY), on_error):
        yield Source(NAME, root, f"../{HISTORY}", str(history))


def is_history(source: Source) -> bool:
    return source.name == f"../{HISTORY}"


def recent(root: str, folders: Collection[str]) -> Iterator[Source]:
    slugs = tuple(slug(folder)[:_MAX_SLUG_CHARS] for folder in folders)
    for project in Path(root, "projects").glob("*"):
        if project.name.startswith(slugs):
            files = walk(str(project), ignore, depth=0)
            yield from (
                source_at(root, file.path) for file in files if file.name.endswith(".jsonl")
            )


def source_at(root: str, path: str) -> Source:
    return Source(NAME, root, path[len(root) + len("/projects/") :], path)


def owner(source: Source) -> tuple[str, bool]:
    """Return the id of the session that a file belongs to, and whether the file is a subagent's.

    The id is empty for a 2.0 subagent, which lies beside its session and names it in its records.
    """
    path = Path(source.name)
    if "subagents" in path.parts[1:]:
        return path.parts[path.parts.index("subagents", 1) - 1], True
    return ("", True) if path.name.startswith("agent-") else (path.stem, False)


def retention_advice(root: Path) -> str | None:
    settings = root / "settings.json"
    try:
        found, _ = decode(settings.read_bytes())
    except OSError:
        found = []
    days = count(found[0].get("cleanupPeriodDays")) if found else 0
    if days >= _AMPLE_RETENTION_DAYS:
        return None
    return (
        f"Claude Code deletes transcripts after {days or _DEFAULT_RETENTION_DAYS} days. Amnesia "
        "keeps what it has read by then. To keep the transcripts too, set "
        f'"cleanupPeriodDays": 3650 in {settings} (never 0).'
    )
