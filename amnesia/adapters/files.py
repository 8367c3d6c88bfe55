"""Finding and opening clients' files."""

import os
import sys
from collections.abc import Collection, Iterator
from io import BufferedIOBase, BufferedReader, FileIO
from pathlib import Path

from amnesia.adapters.contract import OnError, Source

COMPRESSED = ".zst"


class DamagedError(Exception):
    """Compressed data cannot be read any further."""


def root_from(variable: str, default: str) -> Path:
    """The folder named by a client's own environment variable, else `default` under home."""
    return Path(os.environ.get(variable) or Path.home() / default).expanduser()


def walk(
    folder: str, on_error: OnError, *, depth: int, skip: Collection[str] = ()
) -> Iterator[os.DirEntry[str]]:
    """The files at most `depth` folders down, in name order. Links are followed."""
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError as error:
        on_error(error)
        return
    for entry in entries:
        try:
            is_file, is_folder = entry.is_file(), entry.is_dir()
        except OSError as error:
            on_error(error)
            continue
        if is_file:
            yield entry
        elif is_folder and depth and entry.name not in skip:
            yield from walk(entry.path, on_error, depth=depth - 1, skip=skip)


def open_transcript(path: str) -> BufferedIOBase:
    if path.endswith(COMPRESSED):
        from amnesia.adapters.compressed import CompressedFile

        return CompressedFile(path)
    return BufferedReader(FileIO(path), buffer_size=1 << 17)


def ignore(_error: OSError) -> None:
    """For hooks: an ingest reports what cannot be read."""


def is_file(path: Path, on_error: OnError) -> bool:
    try:
        return path.is_file()
    except OSError as error:
        on_error(error)
        return False


def app_data() -> Path:
    """Where desktop apps keep their files."""
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Application Support"
    if sys.platform == "win32":
        return root_from("APPDATA", "AppData/Roaming")
    return Path.home() / ".config"


def file_at(client: str, root: str, path: str) -> Source:
    """A transcript known by its path below the root."""
    return Source(client, root, path[len(root) + 1 :], path)


def database_at(client: str, root: str, path: Path) -> Source:
    """An SQLite file, whose newest rows may be only in its write-ahead log."""
    log = f"{path}-wal"
    try:
        companions = (log,) if Path(log).stat().st_size else ()
    except OSError:
        companions = ()
    return Source(client, root, str(path.relative_to(root)), str(path), companions, in_place=True)


def modified_at(path: str) -> int:
    """Dates a transcript that has no times of its own."""
    return Path(path).stat().st_mtime_ns // 1_000_000
