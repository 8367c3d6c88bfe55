"""OpenCode: one SQLite file or, in older versions, a JSON file for each message and part."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from amnesia.adapters.contract import Client, OnError, Source, deferred
from amnesia.adapters.dialects import PLUGIN_DIALECT
from amnesia.adapters.files import database_at, ignore, root_from, walk
from amnesia.adapters.instructions import Files, Instructions
from amnesia.adapters.wiring import Plugin, Server, Wiring

NAME = "opencode"
NEW_SESSIONS = "session_v2"
_DATABASE_VARIABLE = "OPENCODE_DB"


def _data_folder() -> Path:
    return root_from("XDG_DATA_HOME", ".local/share") / "opencode"


def _chosen_database() -> Path:
    return _data_folder() / (os.environ.get(_DATABASE_VARIABLE) or "opencode.db")


def _databases(root: str, on_error: OnError) -> Iterator[Source]:
    chosen = _chosen_database().name
    for file in walk(root, on_error, depth=0):
        if file.name == chosen or (file.name.startswith("opencode") and file.name.endswith(".db")):
            yield database_at(NAME, root, Path(file.path))


def _refuses(plugin: str) -> bool:
    """Tell whether version 2 is in use, and the plugin has only the form that version 1 takes."""
    from amnesia.adapters.database import opened

    with suppress(OSError), opened(str(_chosen_database()), ()) as database:
        return "export default" not in plugin and database.has_table(NEW_SESSIONS)
    return False


def _find(root: str, on_error: OnError) -> Iterator[Source]:
    yield from _databases(root, on_error)
    for file in walk(str(Path(root, "storage", "session")), on_error, depth=1):
        messages = Path(root, "storage", "message", file.name.removesuffix(".json"))
        if file.name.endswith(".json"):
            yield Source(NAME, root, file.name, file.path, (str(messages),))


def _homes() -> list[Path]:
    default = root_from("XDG_CONFIG_HOME", ".config").absolute() / "opencode"
    return [root_from("OPENCODE_CONFIG_DIR", str(default))]


def _wiring(home: Path) -> list[Wiring]:
    settings = next(home.glob("opencode.jsonc"), home / "opencode.json")
    extra = {"type": "local", "enabled": True}
    return [
        Server(path=settings, table="mcp", extra=extra, has_args=False),
        Plugin(
            path=home / "plugins/amnesia.js",
            script=Path(__file__).with_name("plugin.js"),
            is_refused=_refuses,
        ),
    ]


CLIENT = Client(
    name=NAME,
    label="OpenCode",
    version=5,
    homes=_homes,
    variables=("OPENCODE_CONFIG_DIR",),
    verbatim_variables=(_DATABASE_VARIABLE,),
    history_roots=lambda: list(dict.fromkeys((_data_folder(), _chosen_database().parent))),
    find=_find,
    read=deferred(f"{__name__}.reader", "read"),
    read_tail=deferred(f"{__name__}.reader", "Reader.read_tail"),
    try_database=deferred(f"{__name__}.reader", "Reader.try_out"),
    recent=lambda root, _folders: _databases(root, ignore),
    resume="opencode --session",
    shell_variables=("OPENCODE",),
    instructions=Instructions(
        files=(
            Files(("AGENTS.md",), "own"),
            Files(("AGENTS.md",), "top down"),
            Files(("CLAUDE.md",), "top down", at_start=False),  # only version 1 falls back on it
        ),
    ),
    dialect=PLUGIN_DIALECT,
    wiring=_wiring,
    program="opencode",
)
