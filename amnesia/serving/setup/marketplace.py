"""The plugin that Claude Code and Codex install from this repository, and how it meets setup.

Where both are wired, setup's entry does the work, since it names the program and its home exactly.
"""

import shutil
from collections.abc import Iterator
from contextlib import suppress

from amnesia.adapters import served_client
from amnesia.adapters.contract import Client
from amnesia.adapters.wiring import Hooks, Server, Wiring
from amnesia.core import user_files
from amnesia.core.errors import AmnesiaError
from amnesia.serving.setup.clients import parts_of
from amnesia.serving.setup.commands import Command
from amnesia.serving.setup.entries import read_setting

PROGRAM = "amnesia"
"""What the plugin looks for on PATH."""


def plugin_events(client: Client) -> list[str]:
    """List the events that the plugin hooks, if it is enabled and setup has wired no hook."""
    if not client.plugin_setting:
        return []
    file, keys = client.plugin_setting
    if read_setting(client.home / file, keys) is not True or any(_wired(client, Hooks)):
        return []
    # Settings that were copied from another machine enable a plugin that is not installed.
    copies = client.home.glob(f"plugins/cache/amnesia/amnesia/*/hooks/{client.name}.json")
    tables = [table for copy in copies if isinstance(table := read_setting(copy, ("hooks",)), dict)]
    events = client.dialect.events
    return [ours for ours in events if any(events[ours] in table for table in tables)]


def setup_runs_hook(client: str, event: str) -> bool:
    return any(event in c and shutil.which(c[0]) for c in _wired(served_client(client), Hooks))


def setup_runs_server(client: str) -> bool:
    return any(shutil.which(command[0]) for command in _wired(served_client(client), Server))


def _wired(client: Client, kind: type[Wiring]) -> Iterator[Command]:
    for part in parts_of(client):
        if isinstance(part, kind):
            with suppress(AmnesiaError, OSError):  # the client cannot read that file either
                yield from part.commands(user_files.decoded(user_files.read(part.path)))
