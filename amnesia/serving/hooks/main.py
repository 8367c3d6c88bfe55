"""A hook from start to end. It always exits 0, in time, having printed only what is accepted.

Most calls around a tool need no store, and end here before it is imported.
"""

import gc
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from amnesia import adapters
from amnesia.adapters.dialects import EVENTS, RESULT, TOOL, Dialect
from amnesia.core.errors import AmnesiaError
from amnesia.serving.guards import prefilter
from amnesia.serving.hooks import stdin
from amnesia.serving.hooks.context import HookCall, HookContext

_TAIL_BYTES = 1 << 18
_CHARS_AT_EACH_END = 50_000


def main(arguments: Sequence[str]) -> NoReturn:
    gc.disable()  # the process is too short-lived for it to pay
    name, event, *_ = *arguments, "", ""
    hook = HookContext(name, event, adapters.dialect_of(name if event in EVENTS else ""))
    try:
        _require_known(hook)
        if os.environ.get("AMNESIA_HOOK_PROBE"):
            sys.stdout.buffer.write(b"ok\n")
            hook.answer()
        hook.read_call()
        if event == RESULT:
            hook.call = hook.call._replace(output=_failed_output(hook.call, hook.dialect))
        if _has_work(hook) and not _is_repeat(hook, is_plugin="--plugin" in arguments):
            from amnesia.serving.hooks.events import handle

            handle(hook)
    except BaseException as error:  # noqa: BLE001 - a client must never see a hook fail
        hook.fail(error)
    hook.answer()


def _require_known(hook: HookContext) -> None:
    if not hook.dialect.events:
        clients = ", ".join(c.name for c in adapters.served_clients() if c.dialect.events)
        sys.stderr.write(f"Give a client ({clients}) and an event ({', '.join(EVENTS)}).\n")
        raise AmnesiaError("it was called with a client or event that it does not know")


def _has_work(hook: HookContext) -> bool:
    """Tell whether an event needs the store. A result does if it failed, or brings a reminder."""
    if hook.event == TOOL:
        return hook.call.tool in hook.dialect.tools.get(TOOL, ())
    if hook.event != RESULT or hook.call.output:
        return True
    return hook.dialect.reminds_late and prefilter.is_watched(stdin.given() or {})


def _failed_output(call: HookCall, dialect: Dialect) -> str:
    """Return what a shell call printed, or nothing if it is known to have succeeded."""
    output = call.output if call.command else ""
    if len(output) > 2 * _CHARS_AT_EACH_END:
        output = f"{output[:_CHARS_AT_EACH_END]}\n{output[-_CHARS_AT_EACH_END:]}"
    failure_mark, success_mark, wrapping = dialect.shell
    if not re.search(failure_mark, output) or (success_mark and _is_marked(call, success_mark)):
        return ""
    return re.sub(wrapping, "", output) if wrapping else output


def _is_marked(call: HookCall, mark: str) -> bool:
    """Tell whether the transcript's record of the call holds a mark."""
    with suppress(OSError, ValueError), open(call.transcript, "rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
        lines = file.read(_TAIL_BYTES).decode(errors="replace").split("\n")
        return any(f'"{call.call_id}"' in line and re.search(mark, line) for line in lines)
    return False


def _is_repeat(hook: HookContext, *, is_plugin: bool) -> bool:
    """Tell whether a hook that setup wired answers this same call, so that this one must not."""
    others = [n for n, key in hook.dialect.also_run_by.items() if key in (stdin.given() or ())]
    if is_plugin:
        others.append(hook.call.client)
    if not (others := [name for name in others if _mentions_hook(name, hook.event)]):
        return False
    from amnesia.serving.setup.marketplace import setup_runs_hook

    return any(setup_runs_hook(name, hook.event) for name in others)


def _mentions_hook(name: str, event: str) -> bool:
    """Search the client's settings as bytes, which spares most calls the parsers."""
    from amnesia.adapters.wiring import Hooks

    client = adapters.served_client(name)
    for part in client.wiring(client.home):
        with suppress(OSError):
            if isinstance(part, Hooks) and f"{name} {event}".encode() in part.path.read_bytes():
                return True
    return False
