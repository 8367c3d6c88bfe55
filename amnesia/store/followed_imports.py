"""What the person has imported here, for each pass to follow. Never synced or exported."""

import json
from collections.abc import Collection
from typing import NamedTuple

from amnesia.core.timeline import digest
from amnesia.store.database import LISTED, Store, json_list

_PREFIX = "followed import "


class Followed(NamedTuple):
    project: int | None
    """An alias of the project, or None for the person's own files."""
    homes: dict[str, int]
    """A hash of each client's home, as the import found it."""
    folders: tuple[int, ...] = ()
    """The keys of the folders to read it in. The first that is still there is used."""
    branch: int = 0
    """A hash of the branch that was checked out."""
    is_whole: bool = True
    """False if only single files were imported."""
    stamp: int = 0
    """A hash of the state in which the sources were last read."""


def save(store: Store, followed: Followed) -> None:
    store.record(f"{_PREFIX}{followed.project}", json.dumps(followed))


def load(store: Store) -> list[Followed]:
    saved = (json.loads(store.recorded(name)) for name in store.recorded_names(_PREFIX))
    return [Followed(key, homes, tuple(paths), *rest) for key, homes, paths, *rest in saved]


def folders(store: Store) -> list[int]:
    return [folder for followed in load(store) for folder in followed.folders]


def note_included(store: Store, project: int | None, source: str, *, is_included: bool) -> None:
    """Note whether a file was read only because another includes it, and so goes with that line."""
    if is_included != was_included(store, project, source):
        store.record(_included(project, source), "yes" if is_included else "")


def was_included(store: Store, project: int | None, source: str) -> bool:
    return bool(store.recorded(_included(project, source)))


def _included(project: int | None, source: str) -> str:
    return f"included {digest(str(project), source)}"


def unfollow(store: Store, aliases: Collection[int]) -> None:
    names = json_list([f"{_PREFIX}{alias}" for alias in aliases])
    store.execute(f"DELETE FROM meta WHERE name IN {LISTED}", (names,))  # noqa: S608
