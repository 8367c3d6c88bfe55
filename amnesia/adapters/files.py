"""Finding and opening clients' files."""

import os
import sys
from collections.abc import Collection, Iterator
from io import BufferedIOBase, BufferedReader, FileIO
from pathlib import Path

from amnesia.adapters.contract import OnError, Source

COMPRESSED = ".zst"


def root_from(variable: str, default: str) -> Path:
    """Return the folder that an environment variable names, else `default` under home."""
    return Path(os.environ.get(variable) or Path.home() / default).expanduser()


def split_paths(value: str, separator: str) -> list[str]:
    """Split a variable's list of paths, unless the whole of it names a folder."""
    paths = [value] if Path(value).is_dir() else map(str.strip, value.split(separator))
    return list(filter(None, paths))


def walk(
    folder: str, on_error: OnError, *, depth: int, skip: Collection[str] = ()
) -> Iterator[os.DirEntry[str]]:
    """Yield the files at most `depth` folders down, in name order. Links are followed."""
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
    """Drop an error that a hook meets: the next ingest reports it."""


def is_file(path: Path, on_error: OnError) -> bool:
    try:
        return path.is_file()
    except OSError as error:
        on_error(error)
        return False


def app_data() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Application Support"
    if sys.platform == "win32":
        return root_from("APPDATA", "AppData/Roaming")
    return root_from("XDG_CONFIG_HOME", ".config")


def file_at(client: str, root: str, path: str) -> Source:
    return Source(client, root, path[len(root) + 1 :], path)


def database_at(client: str, root: str, path: Path) -> Source:
    """Describe an SQLite file, with the write-ahead log that may hold its newest rows."""
    log = f"{path}-wal"
    try:
        companions = (log,) if Path(log).stat().st_size else ()
    except OSError:
        companions = ()
    return Source(client, root, str(path.relative_to(root)), str(path), companions, in_place=True)


def modified_at(path: str) -> int:
    """Return when a file last changed, to date a transcript that has no times of its own."""
    return Path(path).stat().st_mtime_ns // 1_000_000
