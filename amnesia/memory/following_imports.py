"""Keeping up with what the person has imported once: each pass reads again what has changed."""

import os
from contextlib import suppress
from pathlib import Path

from amnesia import __version__
from amnesia.adapters import served_clients
from amnesia.core.errors import AmnesiaError
from amnesia.core.timeline import digest
from amnesia.history.ingest.places import Places
from amnesia.history.repository import tidy
from amnesia.memory.code_links.checkout import Checkout
from amnesia.memory.code_links.scan import at_hand
from amnesia.memory.instruction_files import importing, sources
from amnesia.memory.instruction_files.importing import Imported, Selection
from amnesia.memory.team.branch import Branch
from amnesia.store import Store, folders, followed_imports, projects
from amnesia.store.folders import Folder
from amnesia.store.followed_imports import Followed


def start_own(store: Store) -> None:
    """Have each pass follow the person's own files."""
    with store.writing():
        followed_imports.save(store, Followed(None, _homes()))


def start(store: Store, folder: str, *, is_whole: bool = True) -> None:
    """Have each pass follow a project in this checkout, and no longer in another."""
    found = at_hand(store, folder)
    if not found and is_whole:  # a home folder, which means everywhere
        start_own(store)
    for project, checkout in found.items():
        repository = checkout.place.repository
        # The folder may be a worktree, which is soon removed.
        paths = (checkout.place.folder, *((repository.top, repository.main) if repository else ()))
        with store.writing():
            earlier = [f for f in followed_imports.load(store) if _project(store, f) == project]
            if not is_whole and any(followed.is_whole for followed in earlier):
                return
            places = Places(store)
            keys = [places.note(Folder(tidy(path), repository is not None)) for path in paths]
            places.save()
            followed_imports.unfollow(store, [followed.project or 0 for followed in earlier])
            known, branch = tuple(dict.fromkeys(filter(None, keys))), digest(_branch(checkout))
            followed_imports.save(store, Followed(project, _homes(), known, branch, is_whole))


def is_followed(store: Store, folder: str | None, *, is_whole: bool = True) -> bool:
    """Tell whether passes follow a folder's project or, with None, the person's own files."""
    wanted = next(iter(at_hand(store, folder)), None) if folder else None
    return any(
        _project(store, followed) == wanted and (followed.is_whole or not is_whole)
        for followed in followed_imports.load(store)
    )


def follow_all(store: Store) -> Imported:
    """Import again whatever is followed and has changed."""
    done = Imported()
    for followed in followed_imports.load(store):
        if not (selection := _selection(store, followed)):
            continue
        selection = _without_moved_clients(selection, followed)
        if (stamp := _stamp(selection)) != followed.stamp:
            problems = len(done.problems)
            importing.take(store, selection, done)
            with store.writing():
                # Meanwhile the person may have forgotten the project, or imported it elsewhere.
                if len(done.problems) == problems and followed in followed_imports.load(store):
                    followed_imports.save(store, followed._replace(stamp=stamp))
    return done


def _project(store: Store, followed: Followed) -> int | None:
    return followed.project and projects.project_of(store, followed.project)


def _selection(store: Store, followed: Followed) -> Selection | None:
    """Choose what to read. None if the project is excluded, or no longer where it was."""
    if followed.project is None:
        return importing.own_sources(store)
    known, project = folders.load(store.home), _project(store, followed)
    for path in (known[key].path for key in followed.folders if key in known):
        if project and (checkout := at_hand(store, path).get(project)):
            chosen = importing.project_sources(store, project, checkout, is_whole=followed.is_whole)
            if _is_on_agreed_branch(checkout, followed):
                return chosen
            return chosen.narrowed(lambda author: author.is_memory_file)._replace(history=None)
    return None


def _homes() -> dict[str, int]:
    return {c.name: digest(*map(os.path.realpath, c.homes())) for c in served_clients()}


def _without_moved_clients(selection: Selection, followed: Followed) -> Selection:
    """Leave a client's files alone if this pass, as in another profile, sees another home."""
    homes = _homes()
    moved = [c for c in served_clients() if followed.homes.get(c.name) != homes[c.name]]
    return selection.narrowed(
        lambda author: not any(sources.lies_with(c, author, selection.project) for c in moved)
    )


def _is_on_agreed_branch(checkout: Checkout, followed: Followed) -> bool:
    """Tell whether the imported or the default branch is out. Another may be a stranger's."""
    if digest(branch := _branch(checkout)) == followed.branch:
        return True
    with suppress(AmnesiaError):
        default = Branch.default(checkout)
        return bool(default and branch in {default.name, default.name.partition("/")[2]})
    return False


def _branch(checkout: Checkout) -> str:
    """Name the branch that is checked out or, if there is none, the commit."""
    if not checkout.place.repository:
        return ""
    return (checkout.git("symbolic-ref", "-q", "--short", "HEAD") or _head(checkout)).strip()


def _head(checkout: Checkout) -> str:
    return checkout.git("rev-parse", "HEAD") or ""


def _stamp(selection: Selection) -> int:
    head = _head(selection.history) if selection.history else ""
    return digest(__version__, head, *(f"{f.author} {_state(f.path)}" for f in selection.files))


def _state(file: Path) -> str:
    with suppress(OSError):
        status = file.stat()
        return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    return ""
