"""The person's own commits in each project, read from git."""

import os
import shutil
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from amnesia.core.period import Period
from amnesia.core.strip.stripper import Stripper
from amnesia.core.timeline import DAY, SECOND
from amnesia.history.ingest.places import Place, Places
from amnesia.history.repository import Repository, git
from amnesia.store import Store, folders
from amnesia.store.history import StoredSession

_GIT_SECONDS = 20
_MARGIN = 90 * DAY
"""How far before the period to read.

Git stops at the first commit older than it was asked for, and dates can be out of order.
"""
# The bare `--all` leaves each worktree's HEAD, without stashes, notes or other tools' refs.
_BRANCHES = ("--exclude=refs/*", "--all", "--branches", "--remotes", "--tags")
_PLAIN = ("--no-merges", "--no-show-signature", "--no-notes", "--encoding=UTF-8", "-z")

_GONE = "the repository is not on this machine"
_NO_GIT = "git is not installed"
_NO_AUTHOR = "git does not know who you are; set user.email"
_UNREADABLE = "git could not read the repository"


class Commit(NamedTuple):
    at: int
    """When it was written, which a rebase does not change."""
    hash: str
    subject: str


class Commits(NamedTuple):
    found: list[Commit]
    unknown: str = ""
    """Why they could not be read."""


def commits_by_project(
    store: Store, sessions: Collection[StoredSession], period: Period
) -> dict[str | None, Commits]:
    """Read each project's commits, oldest first. A plain folder, with no repository, has none."""
    known, places = folders.load(store.home), Places(store)
    clones: dict[str | None, dict[str, Repository]] = {}
    for project, key in {(s.project, s.folder or 0) for s in sessions if s.project}:
        folder = known.get(key)
        place = Place.at(folder.path) if folder else None
        # The folder may hold another repository by now.
        if place and place.repository and places.project(place) == project.key:
            clones.setdefault(project.name, {})[place.repository.git_directory] = place.repository
        elif not folder or folder.in_repository or not os.path.isdir(folder.path):  # noqa: PTH112 - never raises
            clones.setdefault(project.name, {})
    with ThreadPoolExecutor() as pool:
        read = pool.map(lambda found: _commits(found.values(), period), clones.values())
        return dict(zip(clones, read, strict=True))


def _commits(clones: Collection[Repository], period: Period) -> Commits:
    if not clones:
        return Commits([], _GONE)
    if not shutil.which("git"):
        return Commits([], _NO_GIT)
    # A rebased or cherry-picked commit keeps its time and subject. The newest copy comes first.
    distinct: dict[tuple[int, str], Commit] = {}
    since = f"--since=@{(period.start - _MARGIN) // SECOND} +0000"
    for top in sorted(clone.top for clone in clones):
        arguments = ["log", *_BRANCHES, *_PLAIN, since, "--format=%at%n%h%n%aN <%aE>%n%s"]
        if (log := git(top, arguments, _GIT_SECONDS)) is None:
            return Commits([], _UNREADABLE)
        if not (author := _author(top)):
            return Commits([], _NO_AUTHOR)
        for commit in _written_by(author, log, period):
            distinct.setdefault((commit.at, commit.subject), commit)
    return Commits(sorted(distinct.values(), key=lambda commit: -commit.at)[::-1])


def _author(top: str) -> str:
    """Return the `Name <address>` that a commit made there would show, after `.mailmap`."""
    identity = git(top, ["var", "GIT_AUTHOR_IDENT"], _GIT_SECONDS) or ""
    own = "".join(identity.rpartition(">")[:2])
    return own and (git(top, ["check-mailmap", "--", own], _GIT_SECONDS) or own).strip()


def _written_by(author: str, log: str, period: Period) -> Iterator[Commit]:
    """Keep the commits with this name or address: a forge merges under an address of its own."""
    name, _, address = author.casefold().rpartition("<")
    start, end, label = period.start, period.end, Stripper().label
    for entry in filter(None, log.split("\0")):
        seconds, short_hash, written_by, subject = entry.split("\n", 3)
        its_name, _, its_address = written_by.casefold().rpartition("<")
        at = int(seconds or 0) * SECOND
        if start <= at < end and (its_name == name or its_address == address):
            yield Commit(at, short_hash, label(subject))
