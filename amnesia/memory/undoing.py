"""Taking a change back, unless that would lose a later one or put two wordings in force."""

from collections.abc import Iterator
from contextlib import contextmanager

from amnesia.core.belief import CURRENT, PERSON, Author, Belief, Origin
from amnesia.core.errors import AmnesiaError
from amnesia.core.timeline import hexadecimal
from amnesia.memory import state
from amnesia.memory.write_log import Act
from amnesia.store import Store, beliefs, log


def take_back(
    store: Store, belief: Belief | None, author: Author, change: str | None
) -> list[Belief]:
    """Undo the latest act, or the latest on a belief, which `change` must name if it is given.

    The caller's transaction is to be rolled back on a refusal.
    """
    last = log.last_act(store, belief.key if belief else None)
    if change is not None and change != (last and hexadecimal(last[0])):
        raise AmnesiaError(
            "Nothing was undone, since that is no longer the latest change. "
            "See how the belief stands now."
        )
    if last is None:
        raise AmnesiaError("Nothing to undo. To drop what was learned, use `amnesia correct`.")
    undone, its_author, keys = last
    if its_author == PERSON and author != PERSON:
        raise AmnesiaError("Only you can undo what you did. Run this outside an agent's shell.")
    touched = {belief.key: belief for belief in beliefs.with_keys(store, keys)}
    for key, latest in log.last_acts(store, keys).items():
        if latest != undone:
            raise AmnesiaError(
                f"Nothing was undone, since {_named(touched[key])} was changed afterwards. "
                "Undo that change first."
            )
    act = Act(store, author)
    for key in keys:
        if (wrong := touched.get(touched[key].replaces or 0)) and wrong.overruled:
            _drop_reinforcements(store, act, key, undone)
    restored = [act.undo(key, undone) for key in keys]
    for now in restored:
        before = touched[now.key]
        if before.overruled and now.status in CURRENT and (rival := in_its_place(store, before)):
            raise AmnesiaError(
                f"Nothing was undone, since {_named(rival)} now stands in its place. "
                "Correct that instead."
            )
    return restored


def in_its_place(store: Store, belief: Belief) -> Belief | None:
    """Find the current belief that followed from one, or has taken its topic or its words."""
    seen = {belief.key}
    successor = beliefs.get(store, belief.replaced_by)
    while successor and successor.key not in seen:
        if successor.status in CURRENT:
            return successor
        seen.add(successor.key)
        successor = beliefs.get(store, successor.replaced_by)
    same = beliefs.same_as(store, belief.topic, belief.text)
    rivals = (b for b in same if b.key != belief.key and b.project == belief.project)
    return next((b for b in rivals if b.status in CURRENT), None)


@contextmanager
def noting_changes(store: Store) -> Iterator[list[str]]:
    """Collect the ids of the changes made in this block, for an undo to name.

    They are read before each commit, since afterwards the latest may be another process's.
    """
    made: list[str] = []

    def note(_: Store) -> None:
        if last := log.last_act(store, None):
            made.append(hexadecimal(last[0]))

    store.before_commit.append(note)
    try:
        yield made
    finally:
        store.before_commit.remove(note)


def _drop_reinforcements(store: Store, act: Act, correction: int, undone: int) -> None:
    """Take back the evidence that passes added to a correction, or it would live on as a guess."""
    live = state.not_undone(log.history(store, correction))
    for added in {c.act for c in live if c.claim and c.claim.origin is Origin.INFERRED} - {undone}:
        act.undo(correction, added)


def _named(belief: Belief) -> str:
    return f'"{belief.text}" ({belief.short_id})'
