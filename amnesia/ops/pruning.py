"""Choosing the old text that can go without changing a figure or weakening a belief."""

from collections.abc import Iterator
from dataclasses import dataclass

from amnesia.core.belief import CURRENT, Origin
from amnesia.core.period import PeriodOptions, Zone
from amnesia.distill.offline.learning import claims_in
from amnesia.history.selection import select
from amnesia.history.withheld import withheld
from amnesia.measure import stuck
from amnesia.measure.episodes import episodes_in
from amnesia.model.access import Models
from amnesia.serving.brief.occurrences import occurrences
from amnesia.store import Store, beliefs, distilled, erasure, history, pruning
from amnesia.store.distilled import Progress
from amnesia.store.history import StoredSession

NEWEST_KEPT = 10


@dataclass(frozen=True, slots=True)
class PrunePlan:
    sessions: list[StoredSession]
    """The sessions that lose text."""
    turns: int
    bytes: int
    kept_turns: set[int]
    spared: dict[str, int]
    """How many old sessions stay whole, by reason."""


def plan(store: Store, before: int, project: int | None = None) -> PrunePlan:
    """Work out what to prune from the sessions that ended before a time. This only reads."""
    with store.snapshot():
        everyone = history.sessions(store)
        old = [s for s in everyone if s.ended_at < before and project in {None, s.project_key}]
        reasons = {
            "pinned": set(pruning.pinned(store)),
            "newest": _newest(everyone),
            "stuck": _stuck(store),
            "undistilled": _undistilled(store, old),
        }
        pinned = [session for session in everyone if session.id in reasons["pinned"]]
        kept = {*_cited(store, everyone), *pruning.shared_with(store, pinned)}
        spared = {}
        for reason, ids in reasons.items():
            spared[reason] = sum(session.id in ids for session in old)
            old = [session for session in old if session.id not in ids]
        while misleading := _stuck_once_pruned(store, old, kept):
            spared["stuck"] += len(misleading)
            old = [session for session in old if session.id not in misleading]
        found = pruning.droppable(store, old, kept)
    return PrunePlan(
        [session for session in old if session.number in found],
        sum(count for count, _ in found.values()),
        sum(size for _, size in found.values()),
        kept,
        spared,
    )


def prune(store: Store, before: int, project: int | None = None) -> tuple[PrunePlan, bool]:
    """Prune, and return what went and whether the space has been given back yet.

    The plan is made under the write lock, so that nothing cited or pinned meanwhile is lost.
    """
    with store.writing():
        going = plan(store, before, project)
        if going.sessions:
            pruning.drop_text(store, going.sessions, going.kept_turns)
            erasure.mark(store)
    return going, erasure.finish(store)


def pin(store: Store, part_of_id: str, *, to: bool) -> StoredSession:
    with store.writing():
        session = history.find_session(store, part_of_id)
        pruning.set_pinned(store, session, to=to)
    return session


def _newest(everyone: list[StoredSession]) -> set[str]:
    """Return the newest sessions. A burst of automated ones does not push out the person's own."""
    newest = sorted(everyone, key=lambda session: -session.ended_at)
    own = [session for session in newest if not session.automated]
    return {session.id for session in (*newest[:NEWEST_KEPT], *own[:NEWEST_KEPT])}


def _stuck(store: Store) -> set[str]:
    """Return the sessions with a stuck episode, which is read from the whole conversation."""
    episodes = episodes_in(store, select(store, PeriodOptions(everything=True), Zone()))
    return {episode.session for episode in episodes}


def _stuck_once_pruned(store: Store, old: list[StoredSession], kept: set[int]) -> set[str]:
    """Find the sessions whose kept turns would look like one ask made again and again."""
    holders = pruning.holders(store, kept)
    found = set()
    for session in old:
        if session.number in holders and not session.automated:
            events = history.events(store, session)
            if stuck.find([e if e.key in kept else e._replace(text="") for e in events]):
                found.add(session.id)
    return found


def _undistilled(store: Store, old: list[StoredSession]) -> set[str]:
    """Return the sessions that a model has yet to read, if the person uses one."""
    if not Models(store, "prune").has_consent:
        return set()
    held = withheld(store).sessions
    old = [session for session in old if session.id not in held]
    read, spoken = distilled.by_session(store), history.last_typed(store, old)
    return {
        session.id
        for session in old
        if not (session.automated or (progress := read.get(session.id, Progress())).is_given_up)
        and spoken.get(session.number, 0) > progress.until
    }


def _cited(store: Store, everyone: list[StoredSession]) -> Iterator[int]:
    """Yield the turns cited by a belief, by what the next pass would learn, or by the report."""
    yield from pruning.cited(store)
    for claim in claims_in(store, everyone):
        yield from (item.event for item in claim.evidence)
    rules = [b for b in beliefs.with_status(store, CURRENT) if b.origin is not Origin.MEASURED]
    for said in occurrences(store, rules, everyone).values():
        yield from (item.event for item in said)
