"""Which folders the `exclude` setting covers, and cutting a session short where it enters one."""

import os
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from amnesia.core.settings import Settings
from amnesia.core.timeline import Session
from amnesia.history import repository
from amnesia.history.ingest.places import MAX_FOLDER_CHARS, Place
from amnesia.history.repository import Locate, Repository
from amnesia.store import folders


class ExcludedFolders:
    def __init__(self, settings: Settings) -> None:
        self._patterns = [pattern for entry in settings.exclude for pattern in _patterns(entry)]
        self._verdicts: dict[str, bool] = {}

    def cover(self, folder: str, around: Repository | None) -> bool:
        """Tell whether a folder is excluded, or the repository of which it is a worktree."""
        # Case is ignored: on macOS and Windows it varies, and to read too much is the worse fault.
        candidates = [f"{f}/".casefold() for f in (folder, around and around.main) if f]
        return any(fnmatchcase(f, pattern) for f in candidates for pattern in self._patterns)

    def moves(self, session: Session, locate: Locate) -> Iterator[tuple[str, int, bool]]:
        """Yield each folder that a session went on to, when, and whether it is excluded."""
        for written, at in session.moves.items():
            folder = repository.tidy(written[:MAX_FOLDER_CHARS])
            yield folder, at, bool(self._patterns) and self.cover(folder, locate(folder))

    def cut_short(self, session: Session, locate: Locate = repository.locate) -> None:
        """Drop all that a session holds from its first move to an excluded folder on.

        To leave that folder again changes nothing, since the agent still knows what it saw there.
        """
        if times := [at for _, at, is_excluded in self.moves(session, locate) if is_excluded]:
            first, events = min(times), session.events.items()
            session.events = {key: e for key, e in events if max(e.at, e.ended_at) < first}
            session.title = session.branch = ""

    def may_cover(self, folder: str) -> bool:
        """Tell whether a stored folder is excluded. One whose path is not known counts as such."""
        if folder not in self._verdicts:
            self._verdicts[folder] = (
                not folder
                or self.cover(folder, None)
                or self.cover(folder, repository.locate(folder))
            )
        return self._verdicts[folder]

    def first_entered(self, home: Path) -> dict[int, int]:
        """Map the keys of stored sessions to when they first entered an excluded folder."""
        visits = sorted(folders.visits(home), key=lambda visit: -visit.at) if self._patterns else []
        known = {key: folder.path for key, folder in folders.load(home).items()} if visits else {}
        return {
            v.session: v.at for v in visits if self.may_cover(v.path or known.get(v.folder, ""))
        }


def is_excluded(place: Place, settings: Settings) -> bool:
    return ExcludedFolders(settings).cover(place.folder, place.repository)


def expanded(entry: str) -> str:
    """Spell an entry of the setting as folders are, with `~` and variables filled in."""
    return repository.tidy(os.path.expandvars(os.path.expanduser(entry)))  # noqa: PTH111 - never raises


def _patterns(entry: str) -> set[str]:
    """Make patterns for a folder and all below it. A relative entry matches anywhere."""
    written = expanded(entry)
    if written.startswith("/") or written[1:2] == ":":
        spellings = {written, repository.tidy(os.path.realpath(written))}
    else:
        spellings = {"*/" + written.replace("\\", "/").removeprefix("./")}
    # Only `*` and `?` are wild: brackets are common in folders' names.
    return {f"{path.rstrip('/')}/*".replace("[", "[[]").casefold() for path in spellings}
