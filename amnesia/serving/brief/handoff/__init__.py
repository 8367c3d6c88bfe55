"""Carrying work across from one session to the next, with no goodbye from the one that ended."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from amnesia.adapters import CLIENTS
from amnesia.core import phrases
from amnesia.core.period import now
from amnesia.core.strip.stripper import Stripper
from amnesia.core.timeline import HOUR, MINUTE, SECOND, Kind, StrippedEvent
from amnesia.history import repository
from amnesia.history.live import LiveProject, LiveSession, TranscriptEnd, no_transcript
from amnesia.serving.brief.handoff.summary import (
    GIVEN_PLAN,
    CurrentTask,
    Ending,
    current_task,
    ending_of,
    summary,
)
from amnesia.serving.brief.handoff.work import Work
from amnesia.store.tombstones import FORGOTTEN

_OFFERED_FOR = 24 * HOUR
_MAYBE_RUNNING = 3 * MINUTE
_ENDINGS = {
    "limit": "the client reported its usage limit",
    "interrupt": "the person interrupted it",
    "finished": "the agent finished its turn",
    "unknown": "unknown; it stops in the middle of a turn, and may still be running",
}

_MAX_FILES = 15
_MAX_COMMITS = 5
_PATH_FIELD = {"1": 8, "2": 9, "u": 10, "?": 1}
"""Where the path stands in each kind of entry of `git status --porcelain=v2`."""


class Handoff:
    """A session to go on from. Its transcript is read only once its work is asked about."""

    def __init__(
        self,
        here: LiveProject,
        session: LiveSession,
        events: list[StrippedEvent],
        task: CurrentTask,
    ) -> None:
        self._here, self.session, self.events, self.task = here, session, events, task

    @cached_property
    def _end(self) -> TranscriptEnd:
        return self._here.transcript_end(self.session)

    @cached_property
    def work(self) -> Work:
        return Work(self.events, self._end)

    @property
    def ending(self) -> Ending:
        ending = ending_of(self.events)
        return "unknown" if ending == "finished" and self._end.mid_turn else ending

    @property
    def is_due(self) -> bool:
        """Tell whether to offer a handoff unasked: only for recent, unfinished work."""
        age = now() - self.session.ended_at
        if age >= _OFFERED_FOR:
            return False
        if self.ending == "finished":
            return self.work.last_test is not None and self.work.last_test[1].verdict == "failed"
        return self.ending != "unknown" or age > _MAYBE_RUNNING


def due(here: LiveProject, sessions: Sequence[LiveSession]) -> Handoff | None:
    """Find the handoff to give unasked: this worktree's own if that is due, else the project's."""
    own = filter(here.shares_worktree, sessions)
    found = (latest(here, among) for among in (own, sessions))
    return next((handoff for handoff in found if handoff and handoff.is_due), None)


def latest(here: LiveProject, sessions: Iterable[LiveSession]) -> Handoff | None:
    """Build a handoff from the first session in which the person asked for something."""
    for session in sessions:
        events = [event for event in here.events(session) if not event.is_plan_or_menu]
        if task := current_task(events):
            return Handoff(here, session, events, task)
        if any(e.kind == Kind.TOOL for e in events) and here.transcript_end(session).given_plan:
            return Handoff(here, session, events, GIVEN_PLAN)
    return None


class Worktree(NamedTuple):
    branch: str
    changed: list[str]
    """The first few changed files, of `changed_count`."""
    changed_count: int
    commits: list[str]
    """The newest few commits since the session began."""


def look_at_worktree(here: LiveProject, since: int, seconds: float = 10) -> Worktree | None:
    if here.place.repository is None:
        return None
    stripper = Stripper((here.place.folder,), here.store.settings.keep_relative_paths)
    return _read_worktree(here.place.repository.top, since, stripper, seconds)


def _read_worktree(folder: str, since: int, stripper: Stripper, seconds: float) -> Worktree | None:
    """Read a worktree's state. None if it is no repository, or git is too slow."""
    status = repository.git(folder, ["status", "--porcelain=v2", "--branch", "-z"], seconds / 2)
    if status is None:
        return None
    branch, changed = "", []
    entries = iter(status.split("\0"))
    for entry in entries:
        if entry.startswith("# branch.head "):
            branch = entry.removeprefix("# branch.head ")
        elif field := _PATH_FIELD.get(entry[:1]):
            changed.append(entry.split(" ", field)[-1])
            if entry[0] == "2":
                next(entries, None)  # its name before it was renamed
    log = [
        "log",
        f"-{_MAX_COMMITS}",
        f"--since={since // SECOND}",
        "--no-show-signature",
        "--format=%h %s",
    ]
    commits = (repository.git(folder, log, seconds / 2) or "").splitlines()
    return Worktree(
        stripper.label(branch),
        [stripper.label(_shown_path(path, stripper)) for path in changed[:_MAX_FILES]],
        len(changed),
        [stripper.label(commit) for commit in commits],
    )


def _shown_path(path: str, stripper: Stripper) -> str:
    return path if stripper.keep_relative_paths else path.rstrip("/").rpartition("/")[2]


def describe(handoff: Handoff, tree: Worktree | None) -> str:
    session = handoff.session
    age = phrases.age(now() - session.ended_at)
    opening = f"Handoff from {CLIENTS[session.client].label}, {age} ago ({session.id})"
    state = describe_worktree(tree, handoff) if tree else ()
    return "\n".join((opening, *describe_work(handoff), *state))


def describe_work(handoff: Handoff, *, to_store: bool = False) -> Iterator[str]:
    """Word the session's work. Text that is to be stored takes nothing from tool calls."""
    # A plan or a test's name may repeat words that the person has had forgotten.
    stored_only = to_store or any(FORGOTTEN in event.text for event in handoff.events)
    work = Work(handoff.events, no_transcript()) if stored_only else handoff.work
    points = (
        ("Ended", _ENDINGS[handoff.ending]),
        ("Title", handoff.session.title),
        *summary(handoff.task, handoff.events, work, handoff.work),
    )
    return (f"- {name}: {text}" for name, text in points if text)


def describe_worktree(tree: Worktree, handoff: Handoff | None = None) -> Iterator[str]:
    was = handoff.session.branch if handoff else ""
    moved = f" (that session was on {was})" if was not in {"", "HEAD", tree.branch} else ""
    unlisted = tree.changed_count - len(tree.changed)
    more = f" and {unlisted} more" if unlisted > 0 else ""
    yield "The worktree now, which wins over anything above:"
    yield f"- Branch: {tree.branch}{moved}"
    yield f"- Uncommitted: {', '.join(tree.changed) + more or 'nothing'}"
    yield f"- Commits since that work began: {'; '.join(tree.commits) or 'none'}"
    if handoff and handoff.work.edited() and not (tree.changed or tree.commits):
        yield "- That session's edits are not in this worktree."
