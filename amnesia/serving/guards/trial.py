"""How often guards would have refused a call, going by the transcripts that are still on disk."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from amnesia.adapters import CLIENTS
from amnesia.adapters.contract import Source
from amnesia.adapters.files import ignore
from amnesia.core import phrases, workers
from amnesia.core.belief import CONFIRMED_ORIGINS, Belief
from amnesia.core.calls.actions import Run, ToolAction, actions_of
from amnesia.core.period import Zone
from amnesia.core.settings import Settings
from amnesia.core.timeline import Event, Kind, Session
from amnesia.history.ingest.discovery import discover
from amnesia.history.ingest.exclusion import is_excluded
from amnesia.history.ingest.places import Place, Places
from amnesia.history.ingest.worker import stripper_for
from amnesia.serving.guards import matching, prefilter
from amnesia.serving.guards.matching import ToolRule
from amnesia.store import Store, tombstones

_FILES_AT_A_TIME = 16
_MAX_EXAMPLES = 5


class WouldRefuse(NamedTuple):
    key: int
    session: str
    at: int
    place: Place
    call: str
    """The command or the file, stripped. It is only shown."""


class Preview(NamedTuple):
    """What the person is shown before guards are set."""

    summary: str
    commonest: list[tuple[str, int]]
    """Each call, and how often it was made. The rest are counted as "others"."""
    caveat: str


def preview(store: Store, belief: Belief, guards: Sequence[str], zone: Zone) -> Preview:
    calls, refused = replay(store, belief.project, guards), "no call."
    if calls:
        sessions = phrases.counted(len({call.session for call in calls}), "session")
        last = phrases.day(zone.day(calls[-1].at))
        refused = f"{phrases.counted(len(calls), 'call')} in {sessions}, the last on {last}:"
    commonest = Counter(call.call for call in calls).most_common(_MAX_EXAMPLES)
    if others := len(calls) - sum(times for _, times in commonest):
        commonest.append(("others", others))
    return Preview(
        f"In the transcripts still on disk, it would have refused {refused}",
        commonest,
        "" if belief.origin in CONFIRMED_ORIGINS else "Guarding this belief also confirms it.",
    )


def replay(store: Store, project: int | None, guards: Sequence[str]) -> list[WouldRefuse]:
    """List the calls in a project that these guards match, oldest first. A copy counts once."""
    files = list(discover(store.settings, ignore))
    read = partial(_in_source, [ToolRule(g, is_guard=True) for g in guards], store.settings)
    with workers.executor(workers.worker_count(sum(file.size for file in files))) as pool:
        by_source = pool.map(read, [file.source for file in files], chunksize=_FILES_AT_A_TIME)
        calls = [call for found in by_source for call in found]
    around = cache(Places(store).around)
    forgotten = tombstones.among(store, [call.key for call in calls])
    own = (c for c in calls if project is None or project in dict(around(c.place)))
    return sorted({c.key: c for c in own if c.key not in forgotten}.values(), key=lambda c: c.at)


def _in_source(guards: list[ToolRule], settings: Settings, source: Source) -> list[WouldRefuse]:
    may_match, found = partial(prefilter.may_match, matching.prefilter_for(guards)), []
    for session in _sessions(source):
        if is_excluded(place := Place.of(session), settings):
            continue
        stripper = stripper_for(session, place, settings)
        own_top = place.repository.top if place.repository else session.folder
        for event in session.events.values():
            for action in _actions(event, session.folder, may_match):
                top = matching.top_for(action, session.folder)
                if any(guard.matches(action, top) for guard in guards):
                    shown = (
                        " ".join(action.words) if isinstance(action, Run) else action.within(top)
                    )
                    # The session's own place knows its remote, even if the folder is gone.
                    is_own = top == own_top and Path(action.folder).is_relative_to(top)
                    where = place if is_own else Place.at(action.folder)
                    label = stripper.label(shown)
                    found.append(WouldRefuse(event.key, session.id, event.at, where, label))
    return found


def _actions(
    event: Event, folder: str, may_match: Callable[[str, str, str], bool]
) -> list[ToolAction]:
    is_call = event.kind is Kind.TOOL and may_match(event.shell, "\n".join(event.files), folder)
    return actions_of(event.shell, event.files, folder) if is_call else []


def _sessions(source: Source) -> Iterator[Session]:
    read, bookmark = CLIENTS[source.client].read, None
    with suppress(OSError):  # `doctor` reports what cannot be read
        while True:
            reading = read(source, bookmark)
            yield from reading.sessions
            if reading.finished or not (bookmark := reading.bookmark):
                return
