"""Listing, renaming and merging projects."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from amnesia.core import phrases
from amnesia.core.errors import UsageError
from amnesia.core.period import Zone, now
from amnesia.core.strip.stripper import Stripper
from amnesia.store import Store, folders, history, paging, projects
from amnesia.store.history import StoredSession
from amnesia.store.projects import Project


@dataclass(frozen=True, slots=True)
class ProjectSummary:
    id: str
    name: str
    sessions: int
    clients: list[str]
    started_at: str
    ended_at: str
    folders: list[str]
    """Its folders on this machine, the most recently used first."""


def list_projects(store: Store, zone: Zone) -> list[ProjectSummary]:
    """List the projects, the most recently used first."""
    paths = {
        key: phrases.printable(folder.path) for key, folder in folders.load(store.home).items()
    }
    grouped: dict[Project, list[StoredSession]] = defaultdict(list)
    for session in sorted(history.sessions(store), key=lambda session: -session.ended_at):
        if session.project:
            grouped[session.project].append(session)
    return [
        ProjectSummary(
            id=project.id,
            name=project.name,
            sessions=len(sessions),
            clients=sorted({session.client for session in sessions}),
            started_at=zone.iso(min(session.started_at for session in sessions)),
            ended_at=zone.iso(sessions[0].ended_at),
            folders=list(dict.fromkeys(paths[s.folder] for s in sessions if s.folder in paths)),
        )
        for project, sessions in grouped.items()
    ]


def last_own_session(store: Store) -> StoredSession | None:
    """Return the latest session in a project that the person ran themselves."""
    own = (s for s in history.sessions(store) if not s.automated and s.project)
    return max(own, key=lambda session: session.ended_at, default=None)


def labels_for_namesakes(store: Store) -> dict[str, str]:
    """Label the projects whose names are alike by their folders, where this machine has them."""
    alike = defaultdict(list)
    for project in projects.by_key(store).values():
        alike[projects.without_id(project.name).casefold()].append(project)
    labels = {}
    for namesakes in (group for group in alike.values() if group[1:]):
        known = folders.load(store.home)
        for project in namesakes:
            paths = (
                known[key].path for key in paging.folders_of(store, project.key) if key in known
            )
            if path := next(paths, ""):
                short = phrases.printable(path).replace(f"{Path.home()}{os.sep}", f"~{os.sep}", 1)
                labels[project.name] = f"{projects.without_id(project.name)} ({short})"
    # A folder that was used for two repositories tells neither from the other.
    uses = Counter(labels.values())
    return {name: label for name, label in labels.items() if uses[label] == 1}


def rename_project(store: Store, wanted: str, name: str) -> Project:
    stripped = Stripper().label(name)
    if not stripped or stripped != " ".join(name.split()):
        raise UsageError("Choose a short name that is not empty and holds no path or secret.")
    with store.writing():
        project = projects.find(store, wanted)
        if any(p.name == stripped and p != project for p in projects.by_key(store).values()):
            raise UsageError(
                f"Another project is named {stripped!r}. Choose another name or, if they are the "
                "same, use `amnesia projects merge`."
            )
        projects.rename(store, project.key, stripped, now())
        return projects.by_key(store)[project.key]


def merge_projects(store: Store, wanted: Sequence[str]) -> Project:
    """Merge projects under the first one's name. A name that several share means them all."""
    with store.writing():
        first, *others = dict.fromkeys(p for name in wanted for p in _namesakes(store, name))
        if not others:
            raise UsageError(f"That names only {first.name}. Give two or more projects to merge.")
        projects.merge(store, [project.key for project in (first, *others)])
        projects.rename(store, first.key, projects.without_id(first.name), now())
        return projects.find(store, first.id)


def _namesakes(store: Store, name: str) -> list[Project]:
    sharing = [p for p in projects.by_key(store).values() if projects.without_id(p.name) == name]
    return sharing or [projects.find(store, name)]
