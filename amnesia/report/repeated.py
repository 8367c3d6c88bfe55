"""What the person keeps saying: the beliefs that they typed in several sessions of a period.

A turn counts once, if it is cited for the belief or has nearly its words and takes the same side.
Quotations, pasted text and automated sessions never count.
"""

from collections.abc import Collection
from dataclasses import dataclass

from amnesia.core.belief import CURRENT, Belief, Origin, Status, Type
from amnesia.core.timeline import digest
from amnesia.history.selection import Selection
from amnesia.memory.views import Quote
from amnesia.serving.brief.occurrences import occurrences
from amnesia.store import Store, beliefs, derived, projects

_MIN_SESSIONS = 3
_MAX_SEARCHED = 200
"""How many beliefs are searched for: those that quote the most sessions, then the newest."""
_NOT_INSTRUCTIONS = frozenset({Type.PITFALL, Type.EVENT})
"""The types that are left out, since what they quote is mostly an error or a report of one."""


@dataclass(frozen=True, slots=True)
class Repeated:
    id: str
    text: str
    """The belief's text, which the person may never have typed in just these words."""
    status: Status
    project: str | None
    """The project's name, or None for everywhere."""
    times: int
    sessions: list[str]
    clients: list[str]
    occurrences: list[Quote]


def repeated_in(store: Store, selection: Selection) -> list[Repeated]:
    """List the beliefs, served or waiting, that were said in several sessions. Most said first."""
    period, names = selection.period, sorted(projects.by_key(store).values())
    known = beliefs.fingerprint(store), derived.stamp_of(store, selection.sessions), names
    stamp = digest(*known, period.start, period.end, period.zone.name)
    return derived.one(store, "repeated", stamp, lambda: _repeated_in(store, selection))


def _repeated_in(store: Store, selection: Selection) -> list[Repeated]:
    scopes = {session.project_key for session in selection.sessions}
    current = [
        belief
        for belief in beliefs.with_status(store, CURRENT)
        if belief.origin is not Origin.MEASURED
        and belief.type not in _NOT_INSTRUCTIONS
        and (belief.project is None or belief.project in scopes)
    ]
    likeliest = sorted(current, key=lambda belief: (belief.sessions, belief.fresh_at))
    counted = times_said(store, likeliest[-_MAX_SEARCHED:], selection)
    found = (r for r in counted if len(r.sessions) >= _MIN_SESSIONS)
    return sorted(found, key=lambda repeated: (-repeated.times, repeated.text))


def times_said(store: Store, chosen: Collection[Belief], selection: Selection) -> list[Repeated]:
    """Count how often each belief was said in a selection of history."""
    period, names = selection.period, projects.by_key(store)
    near = [
        s for s in selection.sessions if s.started_at < period.end and s.ended_at >= period.start
    ]
    clients, said = {s.id: s.client for s in near}, occurrences(store, chosen, near)
    found = []
    for belief in chosen:
        within = [item for item in said[belief.key] if period.start <= item.at < period.end]
        sessions = sorted({item.session for item in within})
        repeated = Repeated(
            belief.id,
            belief.text,
            belief.status,
            names[belief.project].name if belief.project in names else None,
            len(within),
            sessions,
            sorted({clients[session] for session in sessions}),
            [Quote(item.session, period.zone.iso(item.at), item.quote) for item in within],
        )
        found.append(repeated)
    return found
