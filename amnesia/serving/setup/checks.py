"""Whether each client's wiring works, found out by running it."""

import json
import os
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import IO, TypedDict

from amnesia import __version__
from amnesia.adapters.contract import Client
from amnesia.adapters.dialects import TOOL
from amnesia.core import phrases, user_files
from amnesia.core.errors import AmnesiaError, naming
from amnesia.serving.setup.clients import clients, is_detected, is_last_step_due, parts_of
from amnesia.serving.setup.commands import Command, action_of
from amnesia.serving.setup.formats.values import Value, value_at
from amnesia.serving.setup.marketplace import PROGRAM, plugin_events

_AT_ONCE = 4
NONE_GUARDING = "No client is wired to ask before a tool call yet. Run `amnesia setup`."
_REWIRE = "{} Run `amnesia setup --client {}`."

PATIENCE_SECONDS = 20.0

# The least that a client passes on, so that what works only in this shell fails here too.
_BARE_ENVIRONMENT = ("HOME", "PATH", "LANG", "USERPROFILE", "APPDATA", "SYSTEMROOT", "TEMP")
_HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "amnesia-doctor", "version": __version__},
}


class WiringCheck(TypedDict):
    client: str
    label: str
    detected: bool
    wired: bool
    plugin: bool
    """Whether it is the marketplace's plugin that wires the client, and not setup."""
    problems: list[str]
    dead: bool
    """Whether the client is wired to something that does not run."""


def check(home: Path) -> list[WiringCheck]:
    """Check every known client's wiring. Not being wired is no problem."""
    found = [_read(client, home) for client in clients()]
    distinct = list({command for _, commands in found for command in commands})
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        faults = dict(zip(distinct, pool.map(probe, distinct), strict=True))
    for result, commands in found:
        for fault in dict.fromkeys(filter(None, map(faults.get, commands))):
            result["problems"].append(_REWIRE.format(fault, result["client"]))
            result["dead"] = True
    return [result for result, _ in found]


def guarding_clients(home: Path) -> list[str]:
    """Name the clients that are wired to ask before a tool call."""
    asking = (client for client in clients() if TOOL in client.dialect.events)
    return [c.label for c in asking if any(TOOL in command for command in _read(c, home)[1])]


def _read(client: Client, home: Path) -> tuple[WiringCheck, list[Command]]:
    if events := plugin_events(client):
        return _read_plugin(client, events)
    commands: list[Command] = []
    missing: list[str] = []
    problems: list[str] = []
    wired = dead = False
    for part in parts_of(client):
        try:
            with naming(part.path):
                text = user_files.decoded(user_files.read(part.path))
                commands += part.commands(text)
                if part.is_in(text):
                    wired = True
                    if part.is_dead(text):
                        dead = True
                        missing.append(f"This version does not load {part.path}.")
                    if added := part.lacking(text):
                        missing.append(f"There is more to wire: {phrases.listed(added)}.")
                elif part.is_needed and not part.obstacle(text):
                    missing.append(f"{part.path} lacks Amnesia's {part.title}.")
        except AmnesiaError as error:
            problems.append(str(error))
    if wired:
        others = sorted({_home_of(command) for command in commands} - {home})
        elsewhere = [f"It is served from {other}, not from {home}." for other in others]
        problems += [_REWIRE.format(fault, client.name) for fault in (*missing, *elsewhere)]
        if is_last_step_due(client):
            problems.append(client.last_step)
    result = WiringCheck(
        client=client.name,
        label=client.label,
        detected=is_detected(client),
        wired=wired,
        plugin=False,
        problems=list(dict.fromkeys(problems)),
        dead=dead,
    )
    return result, commands


def _read_plugin(client: Client, events: list[str]) -> tuple[WiringCheck, list[Command]]:
    problems = []
    if not (is_found := bool(shutil.which(PROGRAM))):
        problems.append(
            f"The plugin starts `{PROGRAM}`, which is not on PATH. Put it there, or run "
            f"`amnesia setup --client {client.name}`."
        )
    if added := [theirs for ours, theirs in client.dialect.events.items() if ours not in events]:
        problems.append(f"The plugin lacks the hooks for {phrases.listed(added)}. Update it.")
    if is_last_step_due(client, for_plugin=True):
        problems.append(client.last_step)
    result = WiringCheck(
        client=client.name,
        label=client.label,
        detected=True,
        wired=True,
        plugin=True,
        problems=problems,
        dead=not is_found,
    )
    hooks = [(PROGRAM, "hook", client.name, event) for event in events]
    return result, [(PROGRAM, "mcp"), *hooks] if is_found else []


def _home_of(command: Command) -> Path:
    return Path(command[-1]) if command[-2] == "--home" else Path.home() / ".amnesia"


def probe(command: Command) -> str | None:
    """Run a wired command as a client would, and return what is wrong with it, if anything."""
    if action_of(command) == "mcp":
        return _run_probe(command, _lists_tools, "The MCP server")
    return _run_probe(command, _says_ok, "A hook")


def _run_probe(
    command: Command, works: Callable[[IO[bytes], IO[bytes]], bool], what: str
) -> str | None:
    environment = {name: os.environ[name] for name in _BARE_ENVIRONMENT if name in os.environ}
    with tempfile.TemporaryFile() as complaints:
        try:
            process = subprocess.Popen(  # noqa: S603 - only Amnesia's own commands come here
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=complaints,
                env=environment | {"AMNESIA_HOOK_PROBE": "1"},
            )
        except OSError as error:
            return f"{command[0]} cannot be started: {error.strerror}."
        started = time.monotonic()
        deadline = threading.Timer(PATIENCE_SECONDS, process.kill)
        deadline.start()
        worked = False
        with suppress(OSError), process:  # a pipe breaks when the process ends early
            worked = bool(process.stdin and process.stdout and works(process.stdin, process.stdout))
        process.wait()
        deadline.cancel()
        if worked and process.returncode == 0:
            return None
        if time.monotonic() - started >= PATIENCE_SECONDS:
            return f"{what} did not finish within {PATIENCE_SECONDS:g} seconds."
        complaints.seek(0)
        last_words = complaints.read().decode(errors="replace").strip().rpartition("\n")[2]
        return f"{what} failed: {last_words[:200].rstrip('.') or 'it gave no proper answer'}."


def _says_ok(requests: IO[bytes], replies: IO[bytes]) -> bool:
    requests.close()
    return replies.read().strip() == b"ok"


def _lists_tools(requests: IO[bytes], replies: IO[bytes]) -> bool:
    def send(**message: object) -> None:
        requests.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        requests.flush()

    def result() -> Value:
        for line in replies:
            if value_at(message := json.loads(line), ("id",)) is not None:
                return message.get("result")
        return None

    try:
        send(id=1, method="initialize", params=_HELLO)
        if not result():
            return False
        send(method="notifications/initialized")
        send(id=2, method="tools/list")
        return bool(value_at(result(), ("tools",)))
    except ValueError:  # stray output, which breaks a client too
        return False
