"""Forgetting here what was forgotten elsewhere."""

from collections.abc import Sequence

from amnesia.memory import forget
from amnesia.ops.exchange.shapes import Tombstone
from amnesia.store import Store, beliefs, erasure, history, projects, rows, tombstones


def apply(store: Store, arrived: Sequence[Tombstone]) -> int:
    """Forget each as if it were asked here, so that what only this store drew from it goes too."""
    known = tombstones.among(store, [tombstone.key for tombstone in arrived])
    new = [t for t in arrived if _is_news(t, known.get(t.key))]
    for tombstone in new:
        if tombstone.kind == "belief" and (belief := beliefs.get(store, tombstone.key)):
            forget.carry_out(store, forget.for_belief(store, belief), tombstone.at)
    times = {t.key: t.at for t in new if t.kind == "session"}
    sessions = history.sessions(store) if times else []
    if going := [s for s in sessions if tombstones.session_key(s.id) in times]:
        forget.carry_out(store, forget.for_sessions(store, going), max(times.values()))
    for tombstone in new:
        if tombstone.kind == "project":
            _forget_project(store, tombstone)
        tombstones.add(store, tombstone.kind, [tombstone.key], tombstone.at)
        text = rows.text_of(store, tombstone.key) if tombstone.kind == "words" else None
        if text and tombstones.FORGOTTEN not in text:  # which words they were is not known here
            forget.carry_out(store, forget.for_turn(store, tombstone.key), tombstone.at)
    if new:
        erasure.erase_titles_by_key(store, {t.key: t.at for t in new if t.kind == "words"})
        rows.delete_events(store, [tombstone.key for tombstone in new if tombstone.kind == "event"])
        erasure.erase_beliefs(store, [t.key for t in new if t.kind == "belief"])
        erasure.mark(store)
    return len(new)


def _is_news(tombstone: Tombstone, known: tuple[str, int] | None) -> bool:
    if known is None:
        return True
    kind, at = known
    return (kind, tombstone.kind) == ("words", "event") or (kind == "project" and at < tombstone.at)


def _forget_project(store: Store, tombstone: Tombstone) -> None:
    """Forget a project, keeping the work that began there since."""
    key = projects.project_of(store, tombstone.key)
    if key is None:
        return
    project = projects.Project(key, "")
    sessions = history.sessions(store, project=project.key)
    earlier = [session for session in sessions if session.started_at <= tombstone.at]
    whole = forget.for_sessions(store, earlier, project)
    going = [b for b in whole.beliefs if b.created_at <= tombstone.at or b.project != project.key]
    is_all = len(earlier) == len(sessions) and len(going) == len(whole.beliefs)
    plan = whole if is_all else forget.ForgetPlan(going, [], earlier, None, whole.weakened)
    forget.carry_out(store, plan, tombstone.at)
