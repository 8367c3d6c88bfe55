"""Sessions as they are this moment: what is stored, plus a capped look at what is not yet.

Nothing here writes, so it works while an ingest holds the lock. What reads and strips a transcript
is imported only once there is something unread, since most hooks find nothing.
"""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from amnesia.adapters import CLIENTS, LOCAL_CLIENTS
from amnesia.adapters.contract import Client, Reading, Source
from amnesia.adapters.files import ignore
from amnesia.core.period import now
from amnesia.core.timeline import (
    DAY,
    SECOND,
    Bookmark,
    Event,
    Kind,
    Session,
    StrippedEvent,
    retellings,
)
from amnesia.history.ingest.discovery import FoundSource, roots, stat
from amnesia.history.ingest.exclusion import ExcludedFolders
from amnesia.history.ingest.places import Place, Places
from amnesia.history.repository import GIT_SECONDS, locate
from amnesia.history.withheld import Withheld, withheld
from amnesia.store import Store, folders, history, sources, tombstones
from amnesia.store.history import StoredSession
from amnesia.store.sources import Stamp

if TYPE_CHECKING:
    from amnesia.core.strip.stripper import Stripper

_MAX_UNREAD_BYTES = 1 << 20
_MAX_UNSEEKABLE_BYTES = 4 << 20
_MAX_END_BYTES = 3 << 20
_MAX_NAMESAKES = 3
_ID_CHARS_IN_A_NAME = 8
_MAX_COMPARED = 500
_MAX_FILES = 30
_MAX_NEW_WORK = 300
_RECENT = 7 * DAY


class LiveSession(NamedTuple):
    id: str
    client: str
    title: str
    branch: str
    automated: bool
    stored: StoredSession | None
    newer: list[StrippedEvent]
    """The events that are not stored yet, or have changed since."""
    folder: str = ""
    """Where it ran, if its transcript was read."""

    @property
    def ended_at(self) -> int:
        times = (max(event.at, event.ended_at) for event in self.newer)
        return max([*times, self.stored.ended_at if self.stored else 0])


class TranscriptEnd(NamedTuple):
    """A session's latest tool calls by key, raw: nothing of them may be stored."""

    calls: dict[int, Event]
    stripper: "Stripper"
    mid_turn: bool = False
    given_plan: str = ""


def no_transcript() -> TranscriptEnd:
    from amnesia.core.strip.stripper import Stripper

    return TranscriptEnd({}, Stripper())


class LiveProject:
    """A folder's project, whether or not the store has heard of it."""

    def __init__(
        self, store: Store, folder: str, git_seconds: float = GIT_SECONDS, *, may_read: bool = True
    ) -> None:
        self.store, self.place, self.places = store, Place.at(folder), Places(store, git_seconds)
        self.may_read = may_read
        """Whether transcripts may be read, or only what is stored."""
        self._listed: dict[tuple[str, frozenset[str]], list[Source]] = {}

    @cached_property
    def projects(self) -> list[int]:
        """The projects whose beliefs hold here, innermost first."""
        return [project for project, _ in self.places.around(self.place)]

    @property
    def project(self) -> int | None:
        return next(iter(self.projects), None)

    @project.setter
    def project(self, project: int | None) -> None:
        if project != self.project:
            self.projects = [project] if project else []

    @classmethod
    def of_project(cls, store: Store, project: int | None) -> "LiveProject":
        """Stand where a project was last worked on, if that was on this machine."""
        from amnesia.store import paging

        known = folders.load(store.home)
        keys = [] if project is None else paging.folders_of(store, project)
        here = cls(store, next((known[key].path for key in keys if key in known), ""))
        here.project = project  # its folder may be gone
        return here

    @cached_property
    def withheld(self) -> Withheld:
        return withheld(self.store)

    def holds(self, place: Place) -> bool:
        ours, theirs = self.place.repository, place.repository
        if ours and place.remote and ours.remotes and not Places.still_there(place):
            return place.remote in ours.remotes
        if ours and theirs and ours.git_directory == theirs.git_directory:
            return True
        if place.folder == self.place.folder:
            return bool(place.folder)
        return self.project is not None and self.places.project(place) == self.project

    def shares_worktree(self, session: LiveSession) -> bool:
        folder = session.folder or self.places.path_of(session.stored and session.stored.folder)
        ours, theirs = self.place.repository, locate(folder)
        return ours.top == theirs.top if ours and theirs else folder == self.place.folder

    def events(self, session: LiveSession) -> list[StrippedEvent]:
        """Return all that the person typed, and the latest of the rest, in order."""
        stored = history.recent_events(self.store, session.stored) if session.stored else []
        merged = {event.key: event for event in stored}
        for event in session.newer:
            # The result of a call that was stored earlier knows nothing else about that call.
            known = merged.get(event.key)
            if known and known.tool and not event.tool:
                merged[event.key] = known._replace(
                    ended_at=event.ended_at,
                    outcome=event.outcome,
                    failure=event.failure,
                    errors=event.errors,
                )
            else:
                merged[event.key] = event
        events = sorted(merged.values(), key=lambda event: event.at)
        retold = retellings(events)
        return [event._replace(text="") if event.key in retold else event for event in events]

    def latest(self, *, besides: str = "", deadline: float = float("inf")) -> list[LiveSession]:
        """Return the person's recent sessions in this project, newest first.

        `deadline` is a time on `time.monotonic`, after which no further file is opened.
        """
        stored = history.latest(self.store, self.project) if self.project else []
        found = {session.id: _as_stored(session) for session in stored}
        for candidate in self._changed()[:_MAX_FILES]:
            if time.monotonic() > deadline:
                break
            if self._may_hold(candidate):
                found |= {live.id: live for live in self._read(candidate, only_here=True)}
        unwanted = {besides, *self.withheld.sessions}
        own = (live for live in found.values() if not live.automated and live.id not in unwanted)
        return sorted(own, key=lambda live: -live.ended_at)

    def session(self, client: str, native_id: str, transcript: str = "") -> LiveSession | None:
        """Find the session that a hook was called for."""
        session_id = f"{client}:{native_id}"
        if client in CLIENTS and (
            found := self._transcript(CLIENTS[client], native_id, transcript)
        ):
            for live in self._read(found, only_here=False):
                if live.id == session_id:
                    return live
        stored = history.session(self.store, session_id)
        return _as_stored(stored) if stored else None

    def stored_session(self, number: int) -> LiveSession:
        return _as_stored(history.with_numbers(self.store, [number])[0])

    def transcript_end(self, session: LiveSession) -> TranscriptEnd:
        """Read a session's latest tool calls again, for what the store does not keep of them."""
        from amnesia.history.ingest.worker import stripper_for

        native_id = session.id.partition(":")[2]
        folder = session.folder or self.places.path_of(session.stored and session.stored.folder)
        recent = self._recent(CLIENTS[session.client], *filter(None, [folder]))
        named = [s for s in recent if s.in_place or native_id[:_ID_CHARS_IN_A_NAME] in s.name]
        named.sort(key=lambda source: (native_id not in source.name, len(source.name)))
        for found in filter(None, (stat(source, ignore) for source in named[:_MAX_NAMESAKES])):
            reading = _read_end(found, None, _MAX_END_BYTES)
            for raw in reading.sessions:
                if raw.id == session.id and not raw.secondhand:
                    ExcludedFolders(self.store.settings).cut_short(raw)
                    events = (e for e in raw.events.values() if e.at > reading.gap_at)
                    calls = {e.key: e for e in events if e.kind is Kind.TOOL}
                    stripper = stripper_for(raw, Place.of(raw), self.store.settings)
                    return TranscriptEnd(calls, stripper, raw.mid_turn, raw.given_plan)
        return no_transcript()

    def _transcript(self, client: Client, native_id: str, path: str) -> FoundSource | None:
        for root in map(str, roots(client, self.store.settings)):
            if client.source_at and path.startswith(root + os.sep):
                return stat(client.source_at(root, path), ignore)
        named = (
            source for source in self._recent(client) if source.in_place or native_id in source.name
        )
        return next(filter(None, (stat(source, ignore) for source in named)), None)

    def _recent(self, client: Client, *others: str) -> list[Source]:
        tops = (
            (self.place.repository.top, self.place.repository.main) if self.place.repository else ()
        )
        places = frozenset({self.place.folder, *tops, *others})
        if (client.name, places) not in self._listed:
            self._listed[client.name, places] = [
                source
                for root in map(str, roots(client, self.store.settings))
                for source in (
                    client.recent(root, places) if client.recent else client.find(root, ignore)
                )
            ]
        return self._listed[client.name, places]

    def _changed(self) -> list[FoundSource]:
        listed = [source for client in LOCAL_CLIENTS for source in self._recent(client)]
        since, times = (now() - _RECENT) / SECOND, map(_modified_at, listed)
        recent = [pair for pair in zip(times, listed, strict=True) if pair[0] > since]
        # After a restore or a copy, every file is recent.
        newest = sorted(recent, key=itemgetter(0), reverse=True)[:_MAX_COMPARED]
        found = {f.key: f for _, source in newest if (f := stat(source, ignore))}
        stamps = sources.stamps(self.store, found)
        return [f for key, f in found.items() if stamps.get(key, Stamp()).signature != f.signature]

    def _may_hold(self, found: FoundSource) -> bool:
        """Tell from a file's first lines whether it may belong to this project."""
        folder_of = CLIENTS[found.source.client].folder_of
        folder = folder_of(found.source) if folder_of else ""
        return not folder or self.holds(Place.at(folder))

    def _read(self, found: FoundSource, *, only_here: bool) -> Iterator[LiveSession]:
        excluded = ExcludedFolders(self.store.settings)
        for session in self._unread(found) if self.may_read else ():
            place = Place.of(session)
            if session.secondhand or excluded.cover(place.folder, place.repository):
                continue
            if tombstones.session_key(session.id) in excluded.first_entered(self.store.home):
                continue  # the move may lie in the part of the file that is not read here
            excluded.cut_short(session)
            if not only_here or self.holds(place):
                yield from self._stripped(session, place)

    def _unread(self, found: FoundSource) -> list[Session]:
        client = CLIENTS[found.source.client]
        stamp = sources.stamp(self.store, found.key)
        if stamp.signature == found.signature:
            return []
        from amnesia.history.ingest.worker import parser_version

        bookmark: Bookmark | None = None
        if stamp.parser_version == parser_version(client, self.store.settings):
            bookmark = self.places.bookmark(found.key)
        return _read_end(found, bookmark, _MAX_UNREAD_BYTES).sessions

    def _stripped(self, session: Session, place: Place) -> Iterator[LiveSession]:
        from amnesia.history.ingest.hosts import as_recognised
        from amnesia.history.ingest.mending import without_wrappers
        from amnesia.history.ingest.repeats import continued_in_haste
        from amnesia.history.ingest.worker import strip_session
        from amnesia.store import prompts

        session.keep_latest(_MAX_NEW_WORK)
        stripped = as_recognised(self.store, strip_session(session, place, self.store.settings))
        if tombstones.forgotten_at(self.store, stripped, self.places.alias_keys(place)):
            return
        stripped = without_wrappers(
            continued_in_haste(self.store, stripped), prompts.templates(self.store)
        )
        if stripped.title and tombstones.has_lost_title(self.store, stripped.id):
            stripped = stripped._replace(title="")
        stored = history.session(self.store, stripped.id)
        claims = self.store.settings.claim
        yield LiveSession(
            stripped.id,
            stripped.client,
            stripped.title or (stored.title if stored else ""),
            stripped.branch or (stored.branch if stored else ""),
            history.is_automated(stripped.launcher, stripped.id, claims),
            stored,
            tombstones.survivors(self.store, stripped.events),
            place.folder,
        )


def _modified_at(source: Source) -> float:
    try:
        at = os.stat(source.path).st_mtime  # noqa: PTH116 - twice as fast
        return max(at, *map(os.path.getmtime, source.companions)) if source.companions else at
    except OSError:
        return 0


def _read_end(found: FoundSource, bookmark: Bookmark | None, max_bytes: int) -> Reading:
    client = CLIENTS[found.source.client]
    with suppress(OSError):
        if client.read_tail:
            return client.read_tail(found.source, bookmark, max_bytes)
        if found.size < _MAX_UNSEEKABLE_BYTES:
            return client.read(found.source, None)
    return Reading()


def _as_stored(session: StoredSession) -> LiveSession:
    s = session
    return LiveSession(s.id, s.client, s.title, s.branch, s.automated, session, [])
