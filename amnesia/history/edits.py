"""The sessions that edited a file."""

import os
from dataclasses import replace

from amnesia.core.errors import UsageError
from amnesia.core.strip.edited import edit_key, path_key
from amnesia.core.strip.stripper import Stripper
from amnesia.history.live import LiveProject
from amnesia.history.repository import is_home_like
from amnesia.history.selection import Selection
from amnesia.store import Store, search


def narrow_to_file(store: Store, selection: Selection, path: str) -> tuple[Selection, set[str]]:
    """Keep the sessions that edited a file. Also return the ids of those matched by name alone.

    The path is read as the shell would. Where that leads to no known project, or to another than
    the one selected, it is taken as a path from a project's top.
    """
    if not path.strip() or os.path.isdir(path):  # noqa: PTH112 - never raises
        raise UsageError(f"--file takes the path of a file, such as src/app.py, not {path!r}.")
    whole = os.path.abspath(os.path.expanduser(path))  # noqa: PTH100, PTH111 - links stay as typed
    here = _project_around(store, whole)
    sessions, key = selection.sessions, path_key(path)
    if here and (selection.project is None or selection.project.key == here.project):
        top = here.place.repository.top if here.place.repository else here.place.folder
        key = edit_key(whole, top, (top,))
        sessions = [session for session in sessions if session.project_key == here.project]
    elif os.path.isabs(path):  # noqa: PTH117
        raise UsageError(f"{path} is in no project selected. Give its path from the project's top.")
    period = selection.period
    found = search.editors(store, key, Stripper().file_names((path,)), period.start, period.end)
    kept = [session for session in sessions if session.number in found]
    return replace(selection, sessions=kept), {s.id for s in kept if not found[s.number]}


def _project_around(store: Store, path: str) -> LiveProject | None:
    """Find the file's repository or, without one, the nearest folder that is a project."""
    while path != (path := os.path.dirname(path)):  # noqa: PTH120
        here = LiveProject(store, path)
        if here.project is not None:
            return None if is_home_like(here.place.folder) else here
        if here.place.repository:
            break
    return None
