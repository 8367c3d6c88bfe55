"""Finding and opening clients' files."""

import os
from collections.abc import Collection, Iterator
from io import BufferedIOBase, BufferedReader, FileIO
from pathlib import Path

from amnesia.adapters.contract import OnError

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
    return BufferedReader(FileIO(path), buffer_size=1 << 20)
