"""The brief: what a new session needs, and no more."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from amnesia.adapters import client_named
from amnesia.adapters.dialects import Dialect
from amnesia.core import phrases
from amnesia.core.belief import PERSON, Belief
from amnesia.core.period import now
from amnesia.core.timeline import DAY, hexadecimal
from amnesia.history.live import LiveSession, ProjectContext
from amnesia.memory.instruction_files import already_read
from amnesia.serving import handoff, layout, spool, usefulness
from amnesia.serving.frame import ServedText
from amnesia.serving.invitation import invitation
from amnesia.serving.pending_rules import note_rules, noted_beliefs, outdated
from amnesia.serving.ready import Ready, Scope
from amnesia.store import Store, beliefs, checkpoints, folders

_NOTE_KEEPS_FOR = 30 * DAY


class Carried(NamedTuple):
    """What is carried over from earlier sessions."""

    text: str = ""
    once: tuple[str, ...] = ()
    """The names of the parts that only one session is told."""


def brief(
    here: ProjectContext,
    client: str = "",
    *,
    carried: Carried | None = None,
    shown: Collection[int] = (),
    about_files: Sequence[Belief] = (),
) -> ServedText:
    """Compose the brief within its size limit.

    Beliefs fill what `carried` leaves: `about_files`, then the most useful.
    """
    text, once = carried or Carried()
    known, unlisted = _candidates(here, client)
    entries = {e.key: e for e in (*known, *usefulness.about_files(about_files))}
    unshown = (entry for key, entry in entries.items() if key not in shown)
    return layout.compose(unshown, _max_bytes(here, client), text, unlisted)._replace(once=once)


def for_subagent(here: ProjectContext, client: str) -> ServedText:
    """Compose the rules alone. A subagent has its own task, and no use for a handoff."""
    known, unlisted = _candidates(here, client)
    return layout.compose(layout.without_counts(known), _max_bytes(here, client), "", unlisted)


def preview(
    here: ProjectContext,
    client: str = "",
    *,
    besides: str = "",
    deliver: bool = False,
    files: Sequence[str] = (),
) -> ServedText:
    """Compose the whole brief, with no deadline, after checking beliefs against the code.

    With `files`, what is known about them takes the place of the handoff and of what is known about
    other files.
    """
    from amnesia.memory.code_links import scan

    scan.keep_current(here.store, here.place.folder)
    if files:
        found, about_others = scan.about(here.store, here.place.folder, files)
        found = [belief for belief in found if belief.key not in here.withheld.beliefs]
        return brief(here, client, shown=about_others, about_files=found)
    recent = here.latest(besides=besides)
    note_rules(here, recent)
    served = brief(here, client, carried=carried_over(here, recent))
    if deliver:
        spool.note_told(here.store.home, served.once)
    return served


def of_latest_project(store: Store) -> tuple[str, str]:
    """Return the name of the project last worked in, and its brief without a handoff."""
    from amnesia.history.projects import last_own_session

    latest = last_own_session(store)
    folder = folders.load(store.home).get(latest.folder or 0) if latest else None
    here = ProjectContext(store, folder.path if folder else "")
    here.project = latest.project_key if latest else None  # its folder may be gone
    return (latest and latest.project_name) or "", brief(here).text


def carried_over(
    here: ProjectContext, recent: list[LiveSession], git_seconds: float = 10
) -> Carried:
    """Word any waiting note, and a handoff if one is due. Nothing is used up by this."""
    once = invitation(here)
    for note in checkpoints.of_project(here.store, here.project):
        name, age = f"note {note.key}", now() - note.at
        if not (note.label or age > _NOTE_KEEPS_FOR or spool.was_told(here.store, name)):
            writer = "the person" if note.author == PERSON else "an agent"
            once[name] = (
                f"Note for this session, left by {writer} {phrases.age(age)} ago: {note.text}"
            )
    parts = list(once.values())
    found = handoff.latest(here, recent)
    if found and found.is_due:
        tree = handoff.look_at_worktree(here, found.events[0].at, git_seconds)
        parts += handoff.describe(found, tree), "Go on with that work only if the person asks."
    return Carried("\n".join(parts), tuple(once))


def _max_bytes(here: ProjectContext, client: str) -> int:
    known = client_named(client)
    dialect = known.dialect if known else Dialect(events={})
    return min(here.store.settings.brief_bytes, dialect.max_bytes)


def _candidates(here: ProjectContext, client: str) -> Scope:
    stored, unlisted = _stored(here)
    noted = noted_beliefs(here)
    lost = outdated(here.store, noted, stored)
    fresh = usefulness.ranked(here.store, noted, [belief.key for belief in noted])
    known = [entry for entry in (*fresh, *stored) if entry.key not in lost]
    said = already_read.already_said(client, here.place) if known else ""
    return Scope([entry for entry in known if not already_read.says(said, entry.text)], unlisted)


def _stored(here: ProjectContext) -> Scope:
    """Rank a project's beliefs, unless that is done already."""
    store, ready = here.store, Ready(str(here.store.home))
    scope, is_sure = ready.scope_at(here.place.folder)
    is_current = ready.index.beliefs == beliefs.fingerprint(store)
    is_ours = is_sure and scope == hexadecimal(here.project or 0)
    if is_current and is_ours and (found := ready.served_in(scope)):
        return found
    served = [
        b for b in beliefs.served_in(store, here.project) if b.key not in here.withheld.beliefs
    ]
    own, shared = [b for b in served if b.project], [b for b in served if not b.project]
    return Scope([*usefulness.ranked(store, own), *usefulness.ranked(store, shared)])
