"""Whether each client's wiring works, found out by running it."""

import json
import os
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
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
from amnesia.serving.setup.commands import Call, Command, action_of
from amnesia.serving.setup.formats.values import Value, value_at
from amnesia.serving.setup.marketplace import PROGRAM, plugin_events
from amnesia.serving.setup.shells import invocation

_AT_ONCE = 4
NONE_GUARDING = "No client is wired to ask before a tool call yet. Run `amnesia setup`."
_REWIRE = "{} Run `amnesia setup --client {}`."

PATIENCE_SECONDS = 20.0

# The least that a client passes on, so that what works only in this shell fails here too.
_BARE_ENVIRONMENT = (
    *("HOME", "PATH", "LANG"),
    *("USERPROFILE", "APPDATA", "LOCALAPPDATA", "SYSTEMROOT", "TEMP", "PATHEXT"),
)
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
    distinct = list({call for _, calls in found for call in calls})
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        faults = dict(zip(distinct, pool.map(probe, distinct), strict=True))
    for result, calls in found:
        for fault in dict.fromkeys(filter(None, map(faults.get, calls))):
            result["problems"].append(_REWIRE.format(fault, result["client"]))
            result["dead"] = True
    return [result for result, _ in found]


def guarding_clients(home: Path) -> list[str]:
    """Name the clients that are wired to ask before a tool call."""
    asking = (client for client in clients() if TOOL in client.dialect.events)
    return [c.label for c in asking if any(TOOL in call.command for call in _read(c, home)[1])]


def _read(client: Client, home: Path) -> tuple[WiringCheck, list[Call]]:
    if events := plugin_events(client):
        return _read_plugin(client, events)
    calls: list[Call] = []
    missing: list[str] = []
    problems: list[str] = []
    wired = dead = False
    for part in parts_of(client):
        try:
            with naming(part.path):
                text = user_files.decoded(user_files.read(part.path))
                calls += part.calls(text)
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
        others = sorted({_home_of(call.command) for call in calls} - {home})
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
    return result, calls


def _read_plugin(client: Client, events: list[str]) -> tuple[WiringCheck, list[Call]]:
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
    return result, [*map(Call, [(PROGRAM, "mcp"), *hooks])] if is_found else []


def _home_of(command: Command) -> Path:
    return Path(command[-1]) if command[-2] == "--home" else Path.home() / ".amnesia"


def probe(call: Call) -> str | None:
    """Run a wired command as a client would, and return what is wrong with it, if anything."""
    program = call.command[0]
    if action_of(call.command) == "mcp":
        return _run_probe(call.command, program, _lists_tools, "The MCP server")
    # A shell would only say in its own words that a program is gone.
    is_line = call.line and shutil.which(os.path.expandvars(os.path.expanduser(program)))  # noqa: PTH111
    if start := invocation(call.line, call.shells) if is_line else call.command:
        return _run_probe(start, program, _says_ok, "A hook")
    return "Its hooks need PowerShell, which is not on PATH. Put it there."


def _run_probe(
    start: Sequence[str], program: str, works: Callable[[IO[bytes], IO[bytes]], bool], what: str
) -> str | None:
    environment = {name: os.environ[name] for name in _BARE_ENVIRONMENT if name in os.environ}
    with tempfile.TemporaryFile() as complaints:
        try:
            process = subprocess.Popen(  # noqa: S603 - only Amnesia's own commands come here
                start,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=complaints,
                env=environment | {"AMNESIA_HOOK_PROBE": "1"},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),  # as clients start it
            )
        except OSError as error:
            return f"{program} cannot be started: {error.strerror}."
        started = time.monotonic()
        deadline = threading.Timer(PATIENCE_SECONDS, _end, [process.pid])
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


def _end(pid: int) -> None:
    """End a process and its descendants, which would keep a shell's output open."""
    import psutil

    with suppress(psutil.Error):
        top = psutil.Process(pid)
        for process in (top, *top.children(recursive=True)):
            with suppress(psutil.Error):
                process.kill()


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
