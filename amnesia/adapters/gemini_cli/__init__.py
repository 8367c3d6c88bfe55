"""Gemini CLI: one JSON Lines file a session, or one JSON document in older versions."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from amnesia.adapters.contract import Client, OnError, Source, deferred
from amnesia.adapters.dialects import GEMINI_DIALECT
from amnesia.adapters.fields import mapping, string
from amnesia.adapters.files import file_at, ignore, root_from, walk
from amnesia.adapters.instructions import Files, Instructions
from amnesia.adapters.wiring import HOOK_SECONDS, Hooks, Server

NAME = "gemini-cli"
_HANDLER = {"type": "command", "timeout": HOOK_SECONDS * 1000}

_VARIABLE = "GEMINI_CLI_HOME"
_OWN_ENTRIES = {"tmp", "projects.json", "settings.json", "installation_id"}
_DEFAULT_AGE = "30d"
_UNITS = {"h": ("hour", 1 / 24), "d": ("day", 1), "w": ("week", 7), "m": ("month", 30)}
_AMPLE_RETENTION_DAYS = 365


def _find(root: str, on_error: OnError, depth: int = 1) -> Iterator[Source]:
    for chats in sorted(Path(root, "tmp").glob("*/chats")):
        for file in walk(str(chats), on_error, depth=depth):
            if file.name.endswith((".json", ".jsonl")):
                yield file_at(NAME, root, file.path)


def _recent(root: str, _folders: Collection[str]) -> Iterator[Source]:
    return (source for source in _find(root, ignore, depth=0) if source.path.endswith(".jsonl"))


def _home() -> Path:
    return root_from(_VARIABLE, "") / ".gemini"


def _is_own(folder: Path) -> bool:
    """Tell whether a folder is Gemini CLI's, and not just one that Antigravity made."""
    names = {entry.name for entry in folder.glob("*")}
    return bool(names & _OWN_ENTRIES) or not any(n.startswith("antigravity") for n in names)


def _retention_advice(root: Path) -> str | None:
    from amnesia.adapters.event_builder import embedded
    from amnesia.core import phrases
    from amnesia.core.json_comments import without_comments

    settings, retention = (_home() if root in _roots() else root) / "settings.json", {}
    with suppress(OSError):
        chosen = embedded(without_comments(settings.read_text("utf-8-sig", "replace")))
        retention = mapping(mapping(chosen.get("general")).get("sessionRetention"))
    age = string(retention.get("maxAge")) or _DEFAULT_AGE
    if retention.get("enabled") is False or not (age[:-1].isdecimal() and age[-1] in _UNITS):
        return None  # given an age that it cannot read, it deletes nothing
    number, (unit, days) = int(age[:-1][:9]), _UNITS[age[-1]]
    if number * days >= _AMPLE_RETENTION_DAYS:
        return None
    return (
        f"Gemini CLI deletes chats after {phrases.counted(number, unit)}. Amnesia keeps what it "
        "has read by then. To keep the chats too, set general.sessionRetention.enabled to "
        f"false in {settings}."
    )


def _roots() -> list[Path]:
    """List its home and, if it has run in the macOS sandbox, the folder that it uses there."""
    sandboxed = root_from(_VARIABLE, "") / ".cache" / ".gemini"
    return [_home(), sandboxed] if os.path.isdir(sandboxed) else [_home()]  # noqa: PTH112 - it never raises


def _reads_other_names(settings: str) -> bool:
    """Tell whether other names are set, which in older versions replace `GEMINI.md`."""
    is_set = '"fileName"' in settings or '"contextFileName"' in settings
    return is_set and '"GEMINI.md"' not in settings


CLIENT = Client(
    name=NAME,
    label="Gemini CLI",
    version=6,
    homes=lambda: [_home()],
    variables=(_VARIABLE,),
    is_own=_is_own,
    history_roots=_roots,
    advice=_retention_advice,
    find=_find,
    read=deferred(f"{__name__}.reader", "Reader.read"),
    read_tail=deferred(f"{__name__}.reader", "Reader.read_tail"),
    recent=_recent,
    source_at=partial(file_at, NAME),
    resume="gemini --resume",
    shell_variables=("GEMINI_CLI",),
    instructions=Instructions(
        files=(
            Files(("GEMINI.md",), "own", includes="beside"),
            Files(("GEMINI.md",), "top down", includes="beside"),
        ),
        settings=("settings.json",),
        is_altered=_reads_other_names,
    ),
    dialect=GEMINI_DIALECT,
    wiring=lambda home: [
        Server(path=home / "settings.json"),
        Hooks(path=home / "settings.json", extra=_HANDLER, grouped=True),
    ],
    program="gemini",
)
