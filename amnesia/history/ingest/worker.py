"""Reading and stripping sources. It runs in worker processes, and raw text goes no further."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from amnesia.adapters import CLIENTS
from amnesia.adapters.contract import Client, Reading
from amnesia.core import strip
from amnesia.core.lazy import pattern
from amnesia.core.settings import Settings
from amnesia.core.strip.secrets import without_values
from amnesia.core.strip.stripper import Stripper
from amnesia.core.strip.wrappers import own_words
from amnesia.core.timeline import Bookmark, Kind, Session, StrippedSession, digest
from amnesia.history import repository
from amnesia.history.ingest.discovery import FoundSource
from amnesia.history.ingest.exclusion import ExcludedFolders, expanded
from amnesia.history.ingest.places import Place
from amnesia.history.ingest.problems import why_unreadable
from amnesia.history.repository import Locate

_UNSAFE_IN_ID = pattern(r"[^\w.:@+-]")
_MAX_ID_CHARS = 200


class ReadTask(NamedTuple):
    found: FoundSource
    revision: int
    bookmark: Bookmark | None

    @property
    def unread(self) -> int:
        return max(0, self.found.size - (self.bookmark.offset if self.bookmark else 0))


class Entered(NamedTuple):
    """A session's move to a folder or, at time 0, its start in an excluded one."""

    session: str
    folder: str
    at: int
    is_excluded: bool


@dataclass(frozen=True, slots=True)
class ReadResult:
    task: ReadTask
    reading: Reading = field(default_factory=Reading)
    """What the adapter returned, without its raw sessions."""
    sessions: list[tuple[StrippedSession, Place]] = field(default_factory=list)
    entered: list[Entered] = field(default_factory=list)
    error: str = ""
    """Why nothing could be read. The source is tried again by the next run."""

    @property
    def weight(self) -> int:
        return 1 + sum(len(session.events) for session, _ in self.sessions)


def parser_version(client: Client, settings: Settings) -> int:
    """Return a hash that changes whenever a client's files must all be read again."""
    return digest(client.version, strip.VERSION, *sorted(map(expanded, settings.exclude)))


def read_all(tasks: list[ReadTask], settings: Settings) -> list[ReadResult]:
    locate = cache(repository.locate)  # most files share a folder with others
    excluded = ExcludedFolders(settings)
    return [_read(task, settings, excluded, locate) for task in tasks]


def _read(
    task: ReadTask, settings: Settings, excluded: ExcludedFolders, locate: Locate
) -> ReadResult:
    source = task.found.source
    try:
        reading = CLIENTS[source.client].read(source, task.bookmark)
        kept, entered = [], []
        for session in reading.sessions:
            place, session_id = (
                Place.of(session, locate),
                _safe_id(session.client, session.native_id),
            )
            if excluded.cover(place.folder, place.repository):
                if not session.secondhand:
                    entered.append(Entered(session_id, place.folder, 0, is_excluded=True))
                continue
            entered += (Entered(session_id, *move) for move in excluded.moves(session, locate))
            excluded.cut_short(session, locate)
            kept.append((strip_session(session, place, settings), place))
    except OSError as error:
        return ReadResult(task, error=why_unreadable(error))
    except Exception as error:  # noqa: BLE001 - one file must not stop the others
        cause = type(error).__name__
        return ReadResult(task, error=f"hit a fault in Amnesia ({cause}); please report it")
    is_whole = len(kept) == len(reading.sessions) and not any(e.is_excluded for e in entered)
    if not (is_whole or reading.shared):
        # No bookmark: it would keep an excluded folder's path, or let a later read miss the move.
        return ReadResult(task, Reading(resumed=reading.resumed and bool(kept)), kept, entered)
    unknown: Counter[str] = Counter()
    for name, count in reading.unknown.items():
        unknown[Stripper().label(name)] += count
    return ReadResult(task, replace(reading, sessions=[], unknown=unknown), kept, entered)


def stripper_for(session: Session, place: Place, settings: Settings) -> Stripper:
    tops = (place.repository.top, place.repository.main) if place.repository else ()
    folders = tuple(dict.fromkeys(filter(None, (session.folder, *tops))))
    return Stripper(folders, settings.keep_relative_paths, tops)


def strip_session(session: Session, place: Place, settings: Settings) -> StrippedSession:
    stripper = stripper_for(session, place, settings)
    _keep_own_words(session)
    events, told = stripper.events(session.events.values())
    return StrippedSession(
        id=_safe_id(session.client, session.native_id),
        client=session.client,
        title=without_values(stripper.label(session.title), told),
        branch=stripper.label(session.branch),
        launcher=stripper.label(session.launcher),
        secondhand=session.secondhand,
        forked_from=_safe_id(session.client, session.forked_from) if session.forked_from else "",
        background=session.background,
        opened_at=session.opened_at,
        untimed=session.untimed,
        approximate=session.approximate,
        events=events,
        retracted=list(session.retracted),
        told=frozenset(told),
    )


def _keep_own_words(session: Session) -> None:
    prompt = Kind.PROMPT
    for event in [e for e in session.events.values() if e.kind is prompt and e.text]:
        event.text = own_words(event.text)
        if not event.text:
            session.retract(event.key)


def _safe_id(client: str, native_id: str) -> str:
    """Make an id from a file safe to print and to paste into a shell."""
    return f"{client}:{_UNSAFE_IN_ID.sub('_', native_id[:_MAX_ID_CHARS])}"
