"""Writing what hooks find ready. `refresh` runs in every transaction that changes a belief."""

import marshal
import shutil
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from amnesia.adapters import CLIENTS, served_clients
from amnesia.core.belief import Belief, Status
from amnesia.core.errors import AmnesiaError
from amnesia.core.files import atomic_write, make_private_folder
from amnesia.core.period import now
from amnesia.core.settings import Settings, amnesia_home, load_hook_settings
from amnesia.core.timeline import DAY, digest, hexadecimal
from amnesia.history.ingest.places import Place, Places
from amnesia.history.ingest.worker import is_excluded
from amnesia.history.repository import is_home_like
from amnesia.history.withheld import withheld
from amnesia.serving import tool_filter, usefulness, watches
from amnesia.serving.ready import (
    EVERYWHERE,
    FOLDER,
    INDEX,
    SETTINGS_FILE,
    WATCHES,
    Index,
    KnownFolder,
    Ready,
    Scope,
    spelled,
    stamp,
)
from amnesia.serving.speech import Speech
from amnesia.store import Store, beliefs, folders, projects
from amnesia.store.database import open_for_reading

_MAX_ENTRIES = 300
_MARSHAL_VERSION = 2  # the last in which equal values give equal bytes


def refresh(store: Store) -> None:
    """Write all anew. The caller holds the write lock, so an older state never lands last.

    What cannot be written is deleted, and hooks then read the store.
    """
    folder = store.home.joinpath(*FOLDER)
    try:
        by_scope: dict[str, list[Belief]] = defaultdict(list, {EVERYWHERE: []})
        held = _withheld_beliefs(store)
        for belief in (b for b in beliefs.with_status(store, [Status.ACTIVE]) if b.key not in held):
            by_scope[hexadecimal(belief.project) if belief.project else EVERYWHERE].append(belief)
        for key, project in beliefs.set_aside(store):
            name = hexadecimal(project) + EVERYWHERE
            by_scope[name] = [b for b in by_scope.get(name, by_scope[EVERYWHERE]) if b.key != key]
        files = _scopes(store, by_scope)
        files[INDEX] = _index(store, by_scope)  # last, since it vouches for the others
        _write(folder, files)
    except (OSError, AmnesiaError):
        shutil.rmtree(folder, ignore_errors=True)


def follow_beliefs(store: Store) -> None:
    """Refresh if the open transaction has changed a belief."""
    if Ready(str(store.home)).index.beliefs != beliefs.fingerprint(store):
        refresh(store)


def catch_up(store: Store) -> None:
    """Refresh if anything is out of date, unless that means waiting for another writer."""
    index = Ready(str(store.home)).index
    with suppress(AmnesiaError), store.no_wait(0):
        known = (KnownFolder(*found) for found in index.folders.values())
        if (
            (index.beliefs, index.surroundings)
            != (beliefs.fingerprint(store), _surroundings(store))
            or index.settings != stamp(str(store.home / SETTINGS_FILE))
            or any(stamp(folder.witness) != folder.stamp for folder in known)
        ):
            with store.writing():
                refresh(store)


def stored_watches(folder: str) -> list[watches.Watch]:
    """Read a folder's watches from the store, for a hook that finds none ready."""
    home, place = amnesia_home(), Place.at(folder)
    if is_excluded(place, settings := load_hook_settings(home, CLIENTS)):
        return []
    with open_for_reading(home, settings) as store:
        found = beliefs.served_in(store, Places(store, ask_git=False).project(place))
        return watches.watches_of(found, usefulness.ranked(store, found))


def _scopes(store: Store, by_scope: dict[str, list[Belief]]) -> dict[str, tuple[object, ...]]:
    files: dict[str, tuple[object, ...]] = {}
    watched: list[watches.Watch] = []
    for name, found in by_scope.items():
        entries = usefulness.ranked(store, found)
        opening = [entry for entry in entries if entry.heading]
        files[name] = Scope(opening[:_MAX_ENTRIES], len(opening[_MAX_ENTRIES:]))
        files[name + WATCHES] = own = tuple(watches.watches_of(found, entries))
        watched += own
    return files | {tool_filter.FILE[-1]: watches.needles(watched)}


def _index(store: Store, scopes: Collection[str]) -> Index:
    # Read afresh, and after the stamp: a folder may have been excluded since the store was opened.
    settings_stamp = stamp(str(store.home / SETTINGS_FILE))
    settings = load_hook_settings(store.home, CLIENTS)
    return Index(
        beliefs=beliefs.fingerprint(store),
        surroundings=_surroundings(store),
        settings=settings_stamp,
        has_exclusions=bool(settings.exclude),
        brief_bytes=settings.brief_bytes,
        dialects=_dialects(),
        folders=dict(_known_folders(store, settings, scopes)),
    )


def _withheld_beliefs(store: Store) -> frozenset[int]:
    """Go by the settings as they are now, which may have changed since the store was opened."""
    return withheld(replace(store, settings=load_hook_settings(store.home, CLIENTS))).beliefs


def _dialects() -> dict[str, tuple[object, ...]]:
    return {client.name: Speech.of(client.dialect) for client in served_clients()}


def _surroundings(store: Store) -> str:
    """Fingerprint the projects, folders and dialects, and the day, since ranks fade."""
    known = sorted(folders.load(store.home)), sorted(_withheld_beliefs(store))
    return hexadecimal(digest(projects.fingerprint(store), known, _dialects(), now() // DAY))


def _known_folders(
    store: Store, settings: Settings, scopes: Collection[str]
) -> Iterator[tuple[str, KnownFolder]]:
    places = Places(store, ask_git=False)
    worked_in = {folder.path for folder in folders.load(store.home).values()}
    found = {path: Place.at(path) for path in worked_in if _is_there(path)}
    repositories = {place.repository for place in found.values() if place.repository}
    tops = {top for each in repositories for top in (each.top, each.main)} - found.keys()
    # The store forgets a folder in which no session is left, though its project has beliefs.
    earlier = Ready(str(store.home)).index.folders
    kept = {path for path, known in earlier.items() if KnownFolder(*known).scope in scopes}
    found |= {path: Place.at(path) for path in (tops | kept) - found.keys() if _is_there(path)}
    for path, place in sorted(found.items()):
        if not is_excluded(place, settings):
            repository = place.repository
            witness = f"{repository.git_directory}/config" if repository else f"{path}/.git"
            is_top = bool(repository and repository.top == place.folder)
            if repository and not is_top:
                continue  # found by way of its top, unless it has become a repository itself
            is_top &= not is_home_like(place.folder)
            name = hexadecimal(places.project(place) or 0)
            scope = name if name in scopes else ""
            yield spelled(path), KnownFolder(scope, is_top, witness, stamp(witness))


def _is_there(path: str) -> bool:
    with suppress(OSError, ValueError):  # a dead network share would hang
        return not path.startswith("//") and Path(path).is_absolute() and Path(path).is_dir()
    return False


def _write(folder: Path, files: dict[str, tuple[object, ...]]) -> None:
    make_private_folder(folder)
    for name, content in files.items():
        path, data = folder / name, marshal.dumps(_plain(content), _MARSHAL_VERSION)
        if not path.exists() or path.read_bytes() != data:
            with atomic_write(path) as file:
                file.write(data)
    for path in folder.iterdir():
        if path.name not in files:
            path.unlink()


def _plain(value: object) -> Any:  # noqa: ANN401
    """Turn named tuples, which `marshal` refuses, into plain ones."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return (tuple if isinstance(value, tuple) else list)(map(_plain, value))
    return value
