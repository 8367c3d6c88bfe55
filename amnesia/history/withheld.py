"""What is stored, but must not leave the machine, since it comes from an excluded folder."""

from collections import defaultdict
from typing import NamedTuple

from amnesia.history.ingest.exclusion import ExcludedFolders, expanded
from amnesia.history.ingest.places import Place, Places
from amnesia.history.repository import folder_alias, is_home_like, locate
from amnesia.store import Store, beliefs, folders, history, projects, tombstones

_NEVER = 1 << 62


class Withheld(NamedTuple):
    sessions: frozenset[str] = frozenset()
    """The ids of the withheld sessions."""
    session_numbers: frozenset[int] = frozenset()
    beliefs: frozenset[int] = frozenset()
    projects: frozenset[int] = frozenset()


def withheld(store: Store) -> Withheld:
    """Find what no model, agent or sync may be given. It follows the setting, and erases nothing.

    A session is withheld whole if any of its stored events is from an excluded folder.
    """
    if not store.settings.exclude:
        return Withheld()
    excluded = ExcludedFolders(store.settings)
    known = {key: folder.path for key, folder in folders.load(store.home).items()}
    paths: dict[int | None, set[str]] = defaultdict(set)
    for path in known.values():
        paths[projects.project_of(store, folder_alias(path).key)].add(path)
    places = Places(store)
    for path in map(expanded, store.settings.exclude):  # a project may have no session here
        paths[places.project(Place.at(path))].add(path)
    gone = frozenset(
        project for project, its in paths.items() if project and _is_whole(its, excluded)
    )
    entered = excluded.first_entered(store.home)
    found = {
        session.id: session.number
        for session in history.locations(store)
        if session.project in gone
        or (session.folder is not None and excluded.may_cover(known.get(session.folder, "")))
        or (entered and entered.get(tombstones.session_key(session.id), _NEVER) <= session.ended_at)
    }
    drawn = beliefs.drawn_from(store, found, gone)
    return Withheld(frozenset(found), frozenset(found.values()), frozenset(drawn), gone)


def from_embeddings(store: Store) -> Withheld:
    """Find what must not be embedded. A model on this machine may read everything."""
    return withheld(store) if store.settings.embeddings.endpoint else Withheld()


def _is_whole(paths: set[str], excluded: ExcludedFolders) -> bool:
    """Tell whether a project's folders exclude all of it, and not one subfolder or one clone.

    A folder that is gone does not count against that: it may have been a worktree.
    """
    inside = set(filter(excluded.may_cover, paths))
    outside = [path for path in paths - inside if not is_home_like(path)]
    if not inside or any(i.startswith(f"{path}/") for path in outside for i in inside):
        return False
    if any(around and not excluded.cover(around.top, around) for around in map(locate, inside)):
        return False
    return not any(map(locate, outside))
