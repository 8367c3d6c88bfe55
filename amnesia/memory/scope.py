"""Where a command was run, and by whom."""

import os

from amnesia.adapters import CLIENTS
from amnesia.core.belief import PERSON, Author
from amnesia.history.ingest.places import Place, Places
from amnesia.history.repository import is_home_like
from amnesia.store import Store


def project_at(store: Store, folder: str) -> int | None:
    """Look up a folder's project, without creating one."""
    return next((project for project, _ in Places(store).around(Place.at(folder))), None)


def project_for(store: Store, folder: str) -> int | None:
    """Find or create a folder's project, in the caller's transaction. A home folder has none."""
    place, places = Place.at(folder), Places(store)
    if is_home_like(place.folder):
        return None
    if places.project(place) is None:
        places.assign(place)
        places.save()
    return places.project(place)


def working_folder() -> str:
    """Return the working folder, or nothing if it has been deleted."""
    try:
        return os.getcwd()  # noqa: PTH109
    except OSError:
        return ""


def current_author() -> Author:
    """Name the author: an agent if this process runs in a client's shell, else the person."""
    inside = (c.name for c in CLIENTS.values() if any(map(os.environ.get, c.shell_variables)))
    return next((Author.agent(client) for client in inside), PERSON)
