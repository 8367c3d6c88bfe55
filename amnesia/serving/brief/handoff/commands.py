"""Showing a handoff, saving and pulling checkpoints, and leaving a note."""

from dataclasses import dataclass, field

from amnesia.core import phrases
from amnesia.core.belief import Author
from amnesia.core.errors import AmnesiaError, UsageError
from amnesia.core.period import Zone, now
from amnesia.core.strip.plain import shorten
from amnesia.core.strip.stripper import Stripper
from amnesia.core.timeline import TYPED_KINDS, Kind, StrippedEvent
from amnesia.history.live import LiveProject
from amnesia.memory.scope import project_for
from amnesia.memory.write_log import unique_key
from amnesia.serving.brief import handoff
from amnesia.store import checkpoints, cloud
from amnesia.store.checkpoints import Checkpoint

_NO_SESSION = (
    "No session of yours has worked in this project. "
    "`amnesia handoff note TEXT` leaves word for the first."
)
_NO_CHECKPOINT = "No checkpoint is saved here. `amnesia handoff save LABEL` saves one."
_TURNS_SAVED = 12
_MAX_TURN_CHARS = 500
_MAX_NOTE_CHARS = 2000


@dataclass(frozen=True, slots=True)
class Saved:
    label: str
    at: str
    session: str


@dataclass(frozen=True)  # the MCP SDK derives no schema from one with slots
class HandoffReply:
    text: str
    session: str | None = None
    ended: str | None = None
    checkpoints: list[Saved] = field(default_factory=list)


def show(here: LiveProject, besides: str = "") -> HandoffReply:
    """Show the latest work here, finished or not."""
    found = handoff.latest(here, here.latest(besides=besides))
    notes = [f"Note left for the next session: {c.text}" for c in _saved(here) if not c.label]
    if found is None:
        return HandoffReply("\n".join(notes) or _NO_SESSION)
    text = handoff.describe(found, handoff.look_at_worktree(here, found.events[0].at))
    return HandoffReply("\n".join((text, *notes)), found.session.id, found.ending)


def save(here: LiveProject, label: str, author: Author) -> HandoffReply:
    label = Stripper().label(label)
    if not label:
        raise UsageError("Give the checkpoint a label.")
    found = handoff.latest(here, here.latest())
    if found is None:
        raise AmnesiaError(
            "No session of yours has worked in this project, so there is nothing to save."
        )
    turns = [e for e in found.events if e.text and e.kind in {*TYPED_KINDS, Kind.REPLY}]
    ending = map(_as_line, turns[-_TURNS_SAVED:])
    text = "\n".join(
        (*handoff.describe_work(found, to_store=True), "The end of the conversation:", *ending)
    )
    _keep(here, label, found.session.id, author, text)
    return HandoffReply(f"Saved {label!r}, from {found.session.id}.", found.session.id)


def note(here: LiveProject, text: str, author: Author) -> HandoffReply:
    """Leave a note that is served once, replacing any earlier one."""
    text = Stripper((here.place.folder,), here.store.settings.keep_relative_paths).text(text)
    if not 0 < len(text) <= _MAX_NOTE_CHARS:
        raise UsageError(f"Give a note of up to {_MAX_NOTE_CHARS:,} characters.")
    _keep(here, "", "", author, text)
    return HandoffReply(f"The next session here will get this note: {text}")


def listed(here: LiveProject, zone: Zone) -> HandoffReply:
    saved = [Saved(c.label, zone.iso(c.at), c.session) for c in _saved(here) if c.label]
    lines = [f"{s.at[:16].replace('T', ' ')}  {s.label}  ({s.session})" for s in saved]
    return HandoffReply("\n".join(lines) or _NO_CHECKPOINT, checkpoints=saved)


def pull(here: LiveProject, label: str) -> HandoffReply:
    """Fetch a handoff by its label or a unique part of it, or else the newest."""
    saved = [checkpoint for checkpoint in _saved(here) if checkpoint.label]
    if not saved:
        raise UsageError(_NO_CHECKPOINT)
    matching = [c for c in saved if c.label == label] or [
        c for c in saved if label.lower() in c.label.lower()
    ]
    if not matching or (label and len(matching) > 1):
        known = ", ".join(checkpoint.label for checkpoint in matching or saved)
        raise UsageError(f"{label!r} names no single checkpoint here. There are: {known}.")
    found = matching[0]
    tree = handoff.look_at_worktree(here, found.at)
    opening = (
        f"Checkpoint {found.label!r}, saved {phrases.age(now() - found.at)} ago ({found.session})"
    )
    state = handoff.describe_worktree(tree) if tree else ()
    return HandoffReply("\n".join((opening, found.text, *state)), found.session)


def _as_line(turn: StrippedEvent) -> str:
    speaker = "Agent" if turn.kind == Kind.REPLY else "Person"
    return f"- {speaker}: {shorten(' '.join(turn.text.split()), _MAX_TURN_CHARS)}"


def _saved(here: LiveProject) -> list[Checkpoint]:
    saved = checkpoints.of_project(here.store, here.project)
    return [its for its in saved if not (its.session and its.session in here.withheld.sessions)]


def _keep(here: LiveProject, label: str, session: str, author: Author, text: str) -> None:
    if cloud.is_hosted():
        raise UsageError(
            "A hosted Amnesia would lose this, since notes and checkpoints are not synced. "
            "Run `amnesia handoff` on your machine."
        )
    with here.store.writing():
        here.project = project_for(here.store, here.place.folder)
        if here.project is None:
            raise UsageError("A home folder is no project. Run this in the project's folder.")
        checkpoints.save(
            here.store, Checkpoint(unique_key(), here.project, label, session, author, now(), text)
        )
