"""What is kept ready for hooks under `local/ready/`, so that they need not open the store.

There is an index of folders, and the brief and watches of each scope: a project, or everywhere.
`upkeep` writes them. They are in `marshal` form and read with `os` alone, since any library costs
more to import than all of this takes.
"""

import marshal
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from amnesia.core.checkouts import checkout_of
from amnesia.serving.layout import Entry

FORMAT = 2
FOLDER = ("local", "ready")
INDEX, EVERYWHERE = "index", "everywhere"
WATCHES = "-watches"
SETTINGS_FILE = "config.toml"

Stamp = tuple[int, int] | None


class KnownFolder(NamedTuple):
    scope: str
    """The name of its project's file. Empty if the project has no belief of its own."""
    is_top: bool
    """Whether it is the top of a repository, so that the folders below it are the same project."""
    witness: str
    """A file that changes when the folder may have become another project."""
    stamp: Stamp


class Index(NamedTuple):
    format: int = FORMAT
    beliefs: str = ""
    """The fingerprint of the beliefs that it was made from."""
    surroundings: str = ""
    """That of all else which it depends on."""
    settings: Stamp = None
    has_exclusions: bool = True
    brief_bytes: int = 0
    dialects: Mapping[str, tuple[Any, ...]] = {}
    folders: Mapping[str, tuple[Any, ...]] = {}


class Scope(NamedTuple):
    """The content of a scope's file."""

    entries: list[Entry]
    unlisted: int = 0
    """How many less useful beliefs there are."""


class Ready:
    def __init__(self, home: str) -> None:
        self._home = home
        found = self._load(INDEX)
        self.index = Index(*found) if found and found[0] == FORMAT else Index()

    def scope_at(self, folder: str) -> tuple[str, bool]:
        """Name a folder's scope, and tell whether that is sure, and the folder not excluded."""
        folder = spelled(folder)
        is_exact = folder in self.index.folders
        found = self.index.folders.get(folder if is_exact else _repository_of(folder))
        known = KnownFolder(*found) if found else None
        if not known or not (is_exact or known.is_top):
            return "", False
        return known.scope, (
            stamp(known.witness) == known.stamp
            and stamp(os.path.join(self._home, SETTINGS_FILE)) == self.index.settings
            and (is_exact or not self.index.has_exclusions)
        )

    def served_in(self, scope: str) -> Scope | None:
        """Return a scope's beliefs with those for everywhere, or None if they are not ready."""
        parts = [self._load(name) for name in (self._everywhere(scope), scope) if name]
        found = [Scope(*part) for part in parts if part]
        if not self.index.beliefs or len(found) < len(parts):
            return None
        entries = [Entry(*entry) for part in found for entry in part.entries]
        return Scope(entries, sum(part.unlisted for part in found))

    def watched_in(self, scope: str) -> list[tuple[Any, ...]] | None:
        """Return a scope's watches, then those for everywhere, or None if they are not ready."""
        parts = [self._load(name + WATCHES) for name in (scope, self._everywhere(scope)) if name]
        return None if None in parts else [watch for part in parts for watch in part or ()]

    def _everywhere(self, scope: str) -> str:
        """Name the file for everywhere. A project that has set some of it aside has its own."""
        own = scope + EVERYWHERE
        return own if os.path.exists(os.path.join(self._home, *FOLDER, own)) else EVERYWHERE

    def _load(self, name: str) -> tuple[Any, ...] | None:
        try:
            with open(os.path.join(self._home, *FOLDER, name), "rb") as file:
                found = marshal.loads(file.read())  # noqa: S302 - Amnesia's own private file
        except (OSError, EOFError, ValueError, TypeError):
            return None
        return found if isinstance(found, tuple) else None


def spelled(folder: str) -> str:
    return os.path.normcase(os.path.normpath(folder))


def stamp(path: str) -> Stamp:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


def _repository_of(folder: str) -> str:
    """Find the top of the repository around a folder or, for a worktree, of its main one."""
    if not (folder := checkout_of(folder)):
        return ""
    try:
        with open(os.path.join(folder, ".git"), "rb") as file:
            target = os.fsdecode(file.read(4096)).removeprefix("gitdir:").strip()
    except OSError:  # a folder, as usual
        return folder
    main, is_worktree, _ = target.partition("/.git/worktrees/")
    return spelled(os.path.join(folder, main)) if is_worktree else folder
