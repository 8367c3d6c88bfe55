"""The brief: what a new session needs, and no more."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from amnesia.adapters import dialect_of
from amnesia.adapters.dialects import TOOL
from amnesia.core import phrases
from amnesia.core.belief import PERSON, Belief, Link
from amnesia.core.period import now
from amnesia.core.timeline import DAY
from amnesia.history.live import LiveProject, LiveSession
from amnesia.memory import path_scopes
from amnesia.memory.instruction_files import already_read
from amnesia.serving import notes
from amnesia.serving.brief import layout, usefulness
from amnesia.serving.brief.layout import Entry
from amnesia.serving.brief.pending_rules import note_rules, noted_beliefs, outdated
from amnesia.serving.frame import ServedText
from amnesia.store import Store, beliefs, checkpoints, distilled, folders

_NOTE_KEEPS_FOR = 30 * DAY
_HANDOFF_KEEPS_FOR = DAY
_MAX_RANKED = 300
_MAX_SITUATIONAL = 8
_MAX_SITUATIONAL_RANKED = 60
_INVITATION = "history to learn from"
_MIN_SESSIONS_TO_INVITE = 10


class Carried(NamedTuple):
    """What is carried over from earlier sessions."""

    text: str = ""
    once: tuple[str, ...] = ()
    """The names of the parts that only one session is told."""


class Draft(NamedTuple):
    """All that a brief is composed of. Composing it needs no store."""

    entries: list[Entry]
    unlisted: int
    """How many further, less useful beliefs there are."""
    max_bytes: int
    recallable: dict[int, str]
    """The tags of each decision, pitfall and event, whether or not it is among the entries."""
    carried: Carried = Carried()

    @classmethod
    def of(cls, here: LiveProject, client: str = "", subagent: str | None = None) -> "Draft":
        store, unlisted = here.store, 0
        found: dict[int, Belief] = {}
        recallable: dict[int, str] = {}
        for project in (here.project, *here.projects[1:]):
            best, total = beliefs.likeliest_served(store, project, _MAX_RANKED)
            unlisted += total - len(best)
            best += beliefs.best_backed_situational(store, project, _MAX_SITUATIONAL_RANKED)
            found |= {b.key: b for b in best if b.key not in here.withheld.beliefs}
            recallable |= beliefs.situational_tags(store, project)
        found = {key: b for key, b in found.items() if not _waits_for_its_paths(b, here, client)}
        stored, noted = usefulness.ranked(store, list(found.values())), noted_beliefs(here)
        lost = outdated(store, noted, stored)
        fresh = usefulness.ranked(store, noted, [belief.key for belief in noted])
        entries = [entry for entry in (*fresh, *stored) if entry.key not in lost]
        said = already_read.already_said(client, here.place, subagent) if entries else ""
        worded = {key: path_scopes.unlabelled(belief) for key, belief in found.items()}
        unsaid = [e for e in entries if not already_read.says(said, worded.get(e.key, e.text))]
        surplus = [e for e in unsaid if e.heading and e.key in recallable][_MAX_SITUATIONAL:]
        known = {entry.key for entry in entries} - {entry.key for entry in unsaid}
        known |= {*lost, *here.withheld.beliefs}
        return cls(
            [entry for entry in unsaid if entry not in surplus],
            unlisted,
            min(store.settings.brief_bytes, dialect_of(client).max_bytes),
            {key: tags for key, tags in recallable.items() if key not in known},
        )

    def compose(
        self, shown: Collection[int] = (), about_files: Sequence[Belief] = ()
    ) -> ServedText:
        """Fill the room that is not carried over with `about_files`, then the most useful."""
        entries = {e.key: e for e in (*self.entries, *usefulness.about_files(about_files))}
        unshown = (entry for key, entry in entries.items() if key not in shown)
        # A resumed session was told what can be recalled when it began.
        recallable = {} if shown else self.recallable
        carried = self.carried.text
        served = layout.compose(unshown, self.max_bytes, carried, self.unlisted, recallable)
        return served._replace(once=self.carried.once)


def _waits_for_its_paths(belief: Belief, here: LiveProject, client: str) -> bool:
    """Tell whether a rule is left to a reminder. A client that takes none needs it at the start."""
    globs = path_scopes.of(belief.triggers)
    if not globs or (client and TOOL not in dialect_of(client).events):
        return False
    return not path_scopes.covers(globs, _from_top(here, path_scopes.ANY_FILE))


def _for_files(here: LiveProject, files: Sequence[str]) -> list[Belief]:
    """Find the rules whose scope holds one of some files."""
    paths = [_from_top(here, Link.parse(file).path) for file in files]
    paths += [f"{path}/{path_scopes.ANY_FILE}" for path in paths]  # it may be a folder
    keys = {
        key
        for key, triggers, _ in beliefs.tool_patterns(here.store)
        if any(path_scopes.covers(path_scopes.of(triggers.split("\n")), path) for path in paths)
    }
    return beliefs.served_in(here.store, here.project, keys)


def _from_top(here: LiveProject, path: str) -> str:
    folder, repository = here.place.folder, here.place.repository
    top = Path(repository.top if repository else folder)
    whole = Path(folder, path)
    return (whole.relative_to(top) if whole.is_relative_to(top) else whole).as_posix()


def brief(here: LiveProject, client: str = "") -> ServedText:
    """Compose the brief, without a handoff or note."""
    return Draft.of(here, client).compose()


def for_subagent(here: LiveProject, client: str, kind: str) -> ServedText:
    """Compose the rules alone. A subagent has its own task, and no use for a handoff."""
    draft = Draft.of(here, client, kind)
    return draft._replace(entries=layout.without_counts(draft.entries)).compose()


def preview(
    here: LiveProject,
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
        found += _for_files(here, files)
        about_others -= {belief.key for belief in found}
        found = [belief for belief in found if belief.key not in here.withheld.beliefs]
        return Draft.of(here, client).compose(about_others, found)
    recent = here.latest(besides=besides)
    note_rules(here, recent)
    served = Draft.of(here, client)._replace(carried=carried_over(here, recent)).compose()
    if deliver:
        notes.note_told(here.store.home, served.once)
    return served


def of_latest_project(store: Store) -> tuple[str, str]:
    """Return the name of the project last worked in, and its brief without a handoff."""
    from amnesia.history.projects import last_own_session

    latest = last_own_session(store)
    folder = folders.load(store.home).get(latest.folder or 0) if latest else None
    here = LiveProject(store, folder.path if folder else "")
    here.project = latest.project_key if latest else None  # its folder may be gone
    return (latest and latest.project_name) or "", brief(here).text


def carried_over(here: LiveProject, recent: list[LiveSession], git_seconds: float = 10) -> Carried:
    """Word any waiting note, and a handoff if one is due. Nothing is used up by this."""
    once = _invitation(here)
    for note in checkpoints.of_project(here.store, here.project):
        name, age = f"note {note.key}", now() - note.at
        if not (note.label or age > _NOTE_KEEPS_FOR or notes.was_told(here.store, name)):
            writer = "the person" if note.author == PERSON else "an agent"
            once[name] = (
                f"Note for this session, left by {writer} {phrases.age(age)} ago: {note.text}"
            )
    parts = list(once.values())
    if lately := [session for session in recent if now() - session.ended_at < _HANDOFF_KEEPS_FOR]:
        from amnesia.serving.brief import handoff

        if found := handoff.due(here, lately):
            tree = handoff.look_at_worktree(here, found.events[0].at, git_seconds)
            parts += handoff.describe(found, tree), "Go on with that work only if the person asks."
    return Carried("\n".join(parts), tuple(once))


def _invitation(here: LiveProject) -> dict[str, str]:
    """Return, under its name, the line that says that there is history to learn from, if due."""
    store = here.store
    if here.project is None or notes.was_told(store, _INVITATION) or distilled.is_set_up(store):
        return {}
    if (sessions := distilled.sessions_in(store, here.project)) < _MIN_SESSIONS_TO_INVITE:
        return {}
    line = (
        f"No model has read this project's {sessions:,} past sessions for rules. Mention once that "
        'they can say "learn from my history", or run `amnesia distill`.'
    )
    return {_INVITATION: line}
