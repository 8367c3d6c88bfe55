"""Requests for a model that were handed out, and the folders in which forgetting must find them."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from amnesia.core.files import atomic_write, local, make_private_folder
from amnesia.core.timeline import DAY
from amnesia.core.user_files import as_text
from amnesia.store.columns import from_row, to_row
from amnesia.store.database import Store

REQUEST, ANSWER = ".request.txt", ".answer.json"

_KEPT_FOR = 30 * DAY


class StoredRequest(NamedTuple):
    id: str
    at: int
    manifest: str
    tokens: int
    answered: bool = False


def save(store: Store, request: StoredRequest) -> None:
    store.execute("DELETE FROM requests WHERE at < ?", (request.at - _KEPT_FOR,))
    store.insert("requests", to_row(request), "REPLACE")


def get(store: Store, request_id: str) -> StoredRequest | None:
    rows = store.rows("SELECT * FROM requests WHERE id = ?", (request_id,))
    return next((from_row(StoredRequest, row) for row in rows), None)


def note_folder(home: Path, folder: Path) -> None:
    """Remember that requests were written to a folder."""
    if folder not in (known := _folders(home)):
        make_private_folder(_folder_list(home).parent)
        with atomic_write(_folder_list(home)) as file:
            file.write(json.dumps([str(its) for its in (*known, folder) if its.is_dir()]).encode())


def ids_in(folder: Path) -> set[str]:
    return {f.name.removesuffix(end) for end in (REQUEST, ANSWER) for f in folder.glob(f"*{end}")}


def files(folder: Path, request_id: str) -> tuple[Path, Path]:
    return folder / f"{request_id}{REQUEST}", folder / f"{request_id}{ANSWER}"


def holding(home: Path, has_it: Callable[[str], bool]) -> Iterator[Path]:
    """Yield each request together with its answer, if either passes the test."""
    for folder in _folders(home):
        for request_id in sorted(ids_in(folder)):
            pair = [file for file in files(folder, request_id) if file.is_file()]
            if any(has_it(_text(file)) for file in pair):
                yield from pair


def _text(file: Path) -> str:
    """Read a file, without the escapes by which JSON would hide a sentence."""
    with suppress(OSError):
        text = as_text(file.read_bytes(), "replace")
        with suppress(ValueError, RecursionError):
            text = json.dumps(json.loads(text), ensure_ascii=False)
        return text.replace("\\n", " ").replace("\\t", " ")
    return ""


def _folder_list(home: Path) -> Path:
    return local(home, "request-folders.json")


def _folders(home: Path) -> list[Path]:
    try:
        return list(map(Path, json.loads(_folder_list(home).read_bytes())))
    except (FileNotFoundError, TypeError, ValueError):
        return []
