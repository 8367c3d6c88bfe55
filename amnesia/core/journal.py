"""Logs and spools under `local/`, which work when the store does not. No log holds a prompt."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson

from amnesia.core.files import append, local, make_private_folder

PASSES = "passes"
_MAX_BYTES = 256 << 10


def path(home: Path, name: str) -> Path:
    return local(home, f"{name}.jsonl")


def add(home: Path, name: str, entry: object) -> None:
    """Append an entry, ignoring any OS error. A full log is rotated; a spool never is."""
    file = path(home, name)
    with suppress(OSError):
        make_private_folder(file.parent)
        if "/" not in name and file.exists() and file.stat().st_size > _MAX_BYTES:
            file.replace(file.with_suffix(".old"))
        append(file, b"\n" + orjson.dumps(entry))


def read(home: Path, name: str) -> list[dict[str, Any]]:
    """Read the entries, oldest first, skipping any that a crash tore."""
    entries = []
    with suppress(OSError):
        for line in path(home, name).read_bytes().splitlines():
            with suppress(orjson.JSONDecodeError):
                entries.append(orjson.loads(line))
    return [entry for entry in entries if isinstance(entry, dict)]


def describe(error: BaseException) -> str:
    """Describe a fault by its type and place, since its message could quote a transcript."""
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    place = f" at {Path(trace.tb_frame.f_code.co_filename).name}:{trace.tb_lineno}" if trace else ""
    return f"a fault in Amnesia ({type(error).__name__}{place}); please report it"
