"""Finding an export's files of conversations, in whichever way it was packed or unpacked.

Claude.ai sends a manifest that links to numbered zips. OpenAI's privacy portal sends a zip with
ChatGPT's own zips inside.
"""

import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from amnesia.adapters.fields import records, string
from amnesia.adapters.jsonl import decode
from amnesia.core import phrases
from amnesia.core.errors import AmnesiaError
from amnesia.core.lazy import pattern

MAX_INNER_ZIP_BYTES = 2 << 30
"""The limit on a zip inside a zip, which has to be unpacked several times over."""
MAX_INFLATION = 100
"""How many times its own size a zip may unpack to. Only repeated filler packs that well."""

_ALWAYS_UNPACKED_BYTES = 4 << 20
MEMBER = pattern(r"conversations(?:-\d+)?\.json")
# A browser numbers a second download, and Safari unpacks it. Other zips are the person's uploads.
_PART = pattern(r"(?i)conversations(?:_.*chatgpt)?-\d+(?: ?\(\d+\)|[ -]\d+)?(?:\.zip)?")
_PORTAL_FOLDER = "User Online Activity"
_CHATGPT_MANIFEST = "export_manifest.json"
_MAX_MANIFEST_BYTES = 1 << 20


class Member(NamedTuple):
    size: int
    open: Callable[[], IO[bytes]]


def members(path: Path, stack: ExitStack) -> Iterator[Member]:
    """List the files of conversations. `stack` closes the zips that hold them."""
    if path.is_dir():
        for held in (*loose_files(path), *parts_in(path)):
            yield from members(held, stack)
    elif path.suffix.lower() == ".zip" or zipfile.is_zipfile(path):
        yield from _zipped(path, stack)
    elif path.name == _CHATGPT_MANIFEST:
        yield from members(path.parent, stack)
    elif names := _listed_parts(path):
        for part in _downloads(path, names):
            yield from members(part, stack)
    else:
        yield Member(path.stat().st_size, lambda: path.open("rb"))


def loose_files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.glob("*.json") if MEMBER.fullmatch(file.name))


def parts_in(folder: Path) -> list[Path]:
    """List the numbered zips of conversations in a folder, whether packed or unpacked."""
    held = (*folder.glob("*"), *folder.glob(f"{_PORTAL_FOLDER}/*"))
    parts = (path for path in held if _PART.fullmatch(path.name))
    return sorted(path for path in parts if path.suffix or loose_files(path))


def is_manifest(path: Path) -> bool:
    return path.name == _CHATGPT_MANIFEST or bool(_listed_parts(path))


def _zipped(path: Path, stack: ExitStack) -> list[Member]:
    outer = stack.enter_context(zipfile.ZipFile(path))
    found = list(_members_of(outer))
    inner_bytes = 0
    for entry in outer.infolist():
        if entry.is_dir() or not _PART.fullmatch(PurePosixPath(entry.filename).name):
            continue
        if entry.file_size > MAX_INNER_ZIP_BYTES:
            raise AmnesiaError(
                f"{path.name} holds a zip of {phrases.size(entry.file_size)}, and the limit is "
                f"{MAX_INNER_ZIP_BYTES >> 30} GiB. Unpack it and import the folder."
            )
        _check_inflation(path, inner_bytes := inner_bytes + entry.file_size)
        packed = stack.enter_context(outer.open(entry))
        found += _members_of(stack.enter_context(zipfile.ZipFile(packed)))
    _check_inflation(path, sum(member.size for member in found))
    return found


def _check_inflation(path: Path, unpacked: int) -> None:
    packed = path.stat().st_size
    if unpacked > max(MAX_INFLATION * packed, _ALWAYS_UNPACKED_BYTES):
        raise AmnesiaError(
            f"{path.name} is {phrases.size(packed)} and unpacks to {phrases.size(unpacked)}, but "
            f"the limit is {MAX_INFLATION} times its size. If it is a real export, unpack it and "
            "import the folder."
        )


def _members_of(archive: zipfile.ZipFile) -> Iterator[Member]:
    for entry in archive.infolist():
        if MEMBER.fullmatch(PurePosixPath(entry.filename).name):
            yield Member(
                entry.file_size, partial(archive.open, entry)
            )  # it reads no more than this


def _listed_parts(path: Path) -> list[str]:
    """Name the zips of conversations that a Claude.ai manifest lists. Any other file lists none."""
    if path.stat().st_size > _MAX_MANIFEST_BYTES:
        return []
    found, _ = decode(path.read_bytes())
    listed = records(found[0].get("data_files")) if found else []
    return [name for entry in listed if _PART.fullmatch(name := string(entry.get("filename")))]


def _downloads(manifest: Path, names: list[str]) -> list[Path]:
    """Find the listed zips beside a manifest. Every export uses the same names, so copies count."""
    beside = parts_in(manifest.parent)
    found = {n: [p for p in beside if p.name.startswith(Path(n).stem)] for n in names}
    if missing := [phrases.printable(name) for name in names if not found[name]]:
        raise AmnesiaError(
            f"{manifest.name} holds only links, and its folder lacks {phrases.listed(missing)}. "
            "Open each one's export_url in your browser, save it beside the manifest, and import "
            "again. A zip can also be imported by itself."
        )
    return sorted({part for parts in found.values() for part in parts})
