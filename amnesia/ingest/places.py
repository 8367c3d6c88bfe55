"""Assigning sessions to projects."""

from dataclasses import dataclass
from functools import cache
from pathlib import PurePosixPath

from amnesia import repository
from amnesia.repository import Repository
from amnesia.store import Store, folders, projects
from amnesia.store.folders import Folder
from amnesia.strip import Stripper
from amnesia.timeline import Alias, Session, digest

_LONGEST_FOLDER = 4096


@dataclass(frozen=True, slots=True)
class Place:
    """Where a session worked: what the client recorded, and what is there today."""

    folder: str
    remote: str
    had_branch: bool
    repository: Repository | None

    @classmethod
    def of(cls, session: Session) -> "Place":
        folder = repository.tidy(session.folder[:_LONGEST_FOLDER])
        return cls(
            folder,
            repository.normal_remote(session.remote[:_LONGEST_FOLDER]),
            had_branch=session.branch not in {"", "HEAD"},
            repository=repository.locate(folder),
        )


def folder_key(folder: str) -> int:
    return digest("path", folder)


class Places:
    """The folders that one run meets. Each is looked into once."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._known = folders.load(store.home)
        self._unsaved: dict[int, Folder] = {}
        self._first_commit = cache(repository.first_commit)
        self._aliases = cache(self._find_aliases)
        self._learned: set[Place] = set()

    def path(self, key: int) -> str | None:
        return self._known[key].path if key in self._known else None

    def prepare(self, places: list[Place], bookmarked: list[str]) -> None:
        """Do all that is slow or local, before the write lock is taken."""
        for place in places:
            self._aliases(place)
            in_repository = bool(place.repository or place.remote or place.had_branch)
            self._note(Folder(place.folder, in_repository))
        for path in bookmarked:
            self._note(Folder(path, in_repository=False))
        if self._unsaved:
            folders.save(self._store.home, self._unsaved)
            self._unsaved.clear()

    def assign(self, place: Place) -> int | None:
        """Learn a place's aliases. Returns the key of the strongest."""
        aliases = self._aliases(place)
        if aliases and place not in self._learned:
            self._learned.add(place)
            projects.learn(self._store, aliases, seen_now=self._still_there(place))
            if not place.repository:
                self._join_nested(place.folder)
        return aliases[0].key if aliases else None

    def _note(self, folder: Folder) -> None:
        key = folder_key(folder.path)
        known = self._known.get(key)
        if folder.path and (known is None or folder.in_repository > known.in_repository):
            self._known[key] = self._unsaved[key] = folder

    @staticmethod
    def _still_there(place: Place) -> bool:
        """Whether the repository in the folder today can be the one that the session saw."""
        if place.repository is None:
            return False
        names = set(map(repository.remote_name, place.repository.remotes))
        return not (place.remote and names) or repository.remote_name(place.remote) in names

    def _find_aliases(self, place: Place) -> list[Alias]:
        aliases = repository.remote_aliases(place.remote, place.folder) if place.remote else []
        if place.repository and self._still_there(place):
            commit = self._first_commit(place.repository)
            aliases += repository.repository_aliases(place.repository, commit)
        if place.folder:
            aliases.append(repository.folder_alias(place.folder))
        return [_stripped(alias) for alias in aliases]

    def _join_nested(self, folder: str) -> None:
        """With the repository gone, only nesting shows that two folders were parts of one."""
        below = [f.path for f in self._known.values() if f.path.startswith(f"{folder}/")]
        for inner in (folder, *below):
            outer = self._repository_above(inner)
            if outer and repository.locate(inner) is None:
                pair = map(repository.folder_alias, (outer, inner))
                projects.learn(self._store, [_stripped(alias) for alias in pair])

    def _repository_above(self, folder: str) -> str | None:
        for parent in map(str, PurePosixPath(folder).parents):
            known = self._known.get(folder_key(parent))
            if known and known.in_repository and not repository.is_home_like(parent):
                return parent
        return None


def _stripped(alias: Alias) -> Alias:
    return alias._replace(name=Stripper().label(alias.name) or "unnamed")
