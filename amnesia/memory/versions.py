"""Refusing a change that was decided on while the belief stood otherwise."""

from amnesia.core.belief import Belief
from amnesia.core.errors import AmnesiaError
from amnesia.core.timeline import digest, hexadecimal
from amnesia.store import Store, beliefs


def version_of(belief: Belief) -> str:
    """Hash all that a verdict on a belief rests on. More evidence alone leaves it the same."""
    standing = belief.status, belief.origin, belief.overruled, belief.replaced_by, belief.guards
    return hexadecimal(digest(belief.text, *standing))


def as_seen(store: Store, belief_id: str, version: str | None) -> Belief:
    """Find a belief, and refuse unless it has this version. The caller holds the write lock."""
    belief = beliefs.find(store, belief_id)
    if version not in {None, version_of(belief)}:
        raise AmnesiaError(
            "Nothing was done, since the belief has changed meanwhile. See how it stands now."
        )
    return belief
