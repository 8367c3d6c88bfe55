"""Assigning sessions to projects."""

import posixpath
from collections.abc import Iterable
from functools import cache, cached_property, partial
from pathlib import PurePosixPath
from typing import NamedTuple

from amnesia.core.timeline import Alias, Bookmark, Session, digest
from amnesia.history import repository
from amnesia.history.repository import Locate, Repository, locate
from amnesia.store import Store, folders, projects, sources
from amnesia.store.folders import Folder, Visit
from amnesia.store.tombstones import session_key

MAX_FOLDER_CHARS = 4096


class Place(NamedTuple):
    """Where a session worked: what the client recorded, and what is there today."""

    folder: str
    remote: str
    had_branch: bool
    repository: Repository | None

    @classmethod
    def of(cls, session: Session, locate: Locate = locate) -> "Place":
        folder = repository.tidy(session.folder[:MAX_FOLDER_CHARS])
        return cls(
            folder,
            repository.normal_remote(session.remote[:MAX_FOLDER_CHARS]),
            had_branch=session.branch not in {"", "HEAD"},
            repository=locate(folder),
        )

    @classmethod
    def at(cls, folder: str) -> "Place":
        return cls.of(Session("", "", folder=folder))


def folder_key(folder: str) -> int:
    return digest("path", folder)


class Places:
    """The folders that one run meets. Each is looked into once."""

    def __init__(self, store: Store, git_seconds: float = repository.GIT_SECONDS) -> None:
        self._store = store
        self._unsaved: dict[int, Folder] = {}
        self._unsaved_visits: list[Visit] = []
        self._first_commit = cache(partial(repository.first_commit, seconds=git_seconds))
        self._aliases = cache(self._find_aliases)
        self._learned: set[Place] = set()

    @cached_property
    def _known(self) -> dict[int, Folder]:
        return folders.load(self._store.home)

    def bookmark(self, source: int) -> Bookmark | None:
        """Return a source's stored position, with the path of its folder put back."""
        at = sources.position(self._store, source)
        if at is None or (at.folder and at.folder not in self._known):
            return None
        folder = self._known[at.folder].path if at.folder else ""
        return Bookmark(at.offset, at.line, at.checksum, at.state, folder)

    def path_of(self, folder: int | None) -> str:
        return self._known[folder].path if folder in self._known else ""

    def look_into(self, places: Iterable[Place]) -> None:
        """Find the places' aliases, which is slow, before the write lock is taken."""
        for place in places:
            self._aliases(place)

    def alias_keys(self, place: Place) -> list[int]:
        return [alias.key for alias in self._aliases(place)]

    def project(self, place: Place) -> int | None:
        """Return the project that `assign` would join a place to, if any, without writing."""
        store = self._store
        remote = next(iter(place.repository.remotes), "") if place.repository else ""
        if remote and (
            found := projects.project_of(store, repository.remote_aliases(remote, "")[0].key)
        ):
            return found  # without waiting for git
        aliases = self._aliases(place)
        is_identified = any(alias.strong for alias in aliases)
        for alias in aliases:
            found = projects.project_of(store, alias.key)
            if found and (
                alias.strong or not (is_identified and projects.is_identified(store, found))
            ):
                return found
        outer = None if place.repository else self._repository_above(place.folder)
        return projects.project_of(store, repository.folder_alias(outer).key) if outer else None

    def around(self, place: Place) -> list[tuple[int, str]]:
        """List the known projects whose beliefs hold in a place, innermost first, with their tops.

        Besides its own, those are a submodule's parent, and the folders above one without git.
        """
        inner = place.repository
        project, top = self.project(place), inner.top if inner else place.folder
        parent = posixpath.dirname(top)
        is_nested = inner is None or "/.git/modules/" in inner.git_directory
        has_outer = is_nested and parent != top and not repository.is_home_like(parent)
        outer = dict(self.around(Place.at(parent))) if has_outer else {}
        return [*([(project, top)] if project and project not in outer else []), *outer.items()]

    def assign(self, place: Place) -> tuple[int | None, int | None]:
        """Learn a place's aliases. Return the keys of the strongest, and of its folder."""
        aliases = self._aliases(place)
        in_repository = bool(place.repository or place.remote or place.had_branch)
        folder = self.note(Folder(place.folder, in_repository))
        if aliases and place not in self._learned:
            self._learned.add(place)
            projects.learn(
                self._store, [*map(stripped_alias, aliases)], seen_now=self.still_there(place)
            )
            if not place.repository:
                self._join_nested(place.folder)
        return aliases[0].key if aliases else None, folder

    def note(self, folder: Folder) -> int | None:
        if not folder.path:
            return None
        key = folder_key(folder.path)
        known = self._known.get(key)
        if known is None or (folder.in_repository and not known.in_repository):
            self._known[key] = self._unsaved[key] = folder
        return key

    def note_visit(self, session_id: str, folder: str, at: int, *, keep_path: bool) -> None:
        """Note when a stored session entered a folder, which may come to be excluded."""
        path = folder if keep_path else ""
        self._unsaved_visits.append(Visit(session_key(session_id), folder_key(folder), at, path))

    def save(self) -> None:
        """Save new folders. Call it before the store commits, which may refer to them."""
        if self._unsaved or self._unsaved_visits:
            folders.save(self._store.home, self._unsaved, self._unsaved_visits)
            self._unsaved.clear()
            self._unsaved_visits.clear()

    @staticmethod
    def still_there(place: Place) -> bool:
        """Tell whether the repository in the folder today can be the one that the session saw."""
        if place.repository is None:
            return False
        names = set(map(repository.remote_name, place.repository.remotes))
        return not (place.remote and names) or repository.remote_name(place.remote) in names

    def _find_aliases(self, place: Place) -> list[Alias]:
        aliases = repository.remote_aliases(place.remote, place.folder) if place.remote else []
        if place.repository and self.still_there(place):
            commit = self._first_commit(place.repository)
            aliases += repository.repository_aliases(place.repository, commit)
        if place.folder:
            aliases.append(repository.folder_alias(place.folder))
        return aliases

    def _join_nested(self, folder: str) -> None:
        """Join nested folders into one project: with the repository gone, only nesting shows it."""
        below = [f.path for f in self._known.values() if f.path.startswith(f"{folder}/")]
        for inner in (folder, *below):
            outer = self._repository_above(inner)
            if outer and repository.locate(inner) is None:
                pair = map(repository.folder_alias, (outer, inner))
                projects.learn(self._store, [stripped_alias(alias) for alias in pair])

    def _repository_above(self, folder: str) -> str | None:
        for parent in map(str, PurePosixPath(folder).parents):
            known = self._known.get(folder_key(parent))
            if known and known.in_repository and not repository.is_home_like(parent):
                return parent
        return None


def stripped_alias(alias: Alias) -> Alias:
    from amnesia.core.strip.stripper import Stripper  # a lookup needs none of it

    return alias._replace(name=Stripper().label(alias.name) or "unnamed")
