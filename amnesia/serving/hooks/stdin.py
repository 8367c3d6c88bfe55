"""Reading a hook's input, and ending at once if it is a tool call that no belief is about.

This runs before every command and edit, so it imports only what Python has already loaded.
"""

import _thread
import os
import time
from _json import make_scanner  # `json` imports `re`, which adds half to such a call's time

from amnesia.serving.guards import prefilter

MAX_SECONDS = 4
"""How long a hook may take over what it owes. Plugins end a hook after five."""
_MAX_BYTES = 8 << 20
_read: list[dict[str, object] | None] = []


class _Decoding:
    """The settings with which `json.loads` makes the same scanner."""

    strict = True
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


def end_unless_watched() -> None:
    if not os.environ.get("AMNESIA_HOOK_PROBE"):
        _thread.start_new_thread(_end_without_input, ())
        if not prefilter.is_watched(given() or {}):
            os._exit(0)


def given() -> dict[str, object] | None:
    """Return the JSON object on standard input, or None if it holds anything else."""
    if not _read:
        _read.append(_read_object())
    return _read[0]


def _end_without_input() -> None:
    time.sleep(MAX_SECONDS)
    if not _read:
        os._exit(0)


def _read_object() -> dict[str, object] | None:
    """Read one object, and no further: some clients never close the pipe."""
    data = bytearray()
    while len(data) < _MAX_BYTES and (chunk := _chunk()):
        data += chunk
        if not data[-64:].rstrip(b" \t\r\n\0").endswith(b"}"):  # UTF-16 pads with zeros
            continue
        if isinstance(value := _parsed(data), dict):
            return {**extra, **value} if isinstance(extra := value.get("extra"), dict) else value
    return None


def _chunk() -> bytes:
    try:
        return os.read(0, 1 << 20)
    except OSError:  # the client closed it
        return b""


def _parsed(data: bytearray) -> object:
    try:
        return make_scanner(_Decoding)(data.decode(), 0)[0]  # type: ignore[arg-type]
    except Exception:  # noqa: BLE001 - unfinished, or in another encoding
        import json

        try:
            return json.loads(data)
        except (ValueError, RecursionError):
            return None
