"""Saved handoffs, and notes for the next session."""

from typing import NamedTuple

from amnesia.core.belief import Author
from amnesia.store.columns import from_row, to_row
from amnesia.store.database import Store


class Checkpoint(NamedTuple):
    key: int
    alias: int | None
    label: str
    """Its name, which is empty for a note."""
    session: str
    author: Author
    at: int
    text: str


def of_project(store: Store, project: int | None) -> list[Checkpoint]:
    """Return a project's checkpoints, newest first."""
    rows = store.rows(
        "SELECT checkpoints.* FROM checkpoints LEFT JOIN aliases ON aliases.key = alias"
        " WHERE coalesce(project, alias) = ? ORDER BY at DESC",
        (project,),
    )
    return [from_row(Checkpoint, row) for row in rows]


def save(store: Store, checkpoint: Checkpoint) -> None:
    """Save a checkpoint, replacing the project's other one with that label."""
    same = [(c.key,) for c in of_project(store, checkpoint.alias) if c.label == checkpoint.label]
    store.execute_many("DELETE FROM checkpoints WHERE key = ?", same)
    store.insert("checkpoints", to_row(checkpoint))
