"""The code that beliefs are linked to in this machine's checkouts, and what was imported here."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from amnesia.core.belief import Belief, Link, basis_of
from amnesia.core.timeline import digest
from amnesia.store.beliefs import OWN
from amnesia.store.columns import from_row, to_row
from amnesia.store.database import LISTED, Store, json_list


class Anchor(NamedTuple):
    link: str
    """The link as it was first known. `path` and `symbol` follow renames."""
    given: bool
    """Whether the person or an agent gave it, rather than the belief's text naming it."""
    path: str = ""
    symbol: str = ""
    content: int = 0
    """A hash of the code when the belief was last known to hold. 0 if it was not there."""
    distinctive: bool = False
    """Whether no code beside it had the same content, so that a rename can be followed."""
    seen_in: str = ""
    """The commit that was checked out when it was last found."""
    checkout: int = 0
    """The key of the folder in which it was last checked."""
    stale: str = ""

    @property
    def place(self) -> Link:
        return Link(self.path, self.symbol)


def current(store: Store, chosen: Collection[Belief]) -> dict[int, list[Anchor]]:
    """Return each belief's anchors. One not checked since it last changed has no entry."""
    bases = {belief.key: belief.basis for belief in chosen}
    found: dict[int, list[Anchor]] = defaultdict(list)
    for row in store.rows(
        f"SELECT * FROM anchors WHERE belief IN {LISTED} ORDER BY link",  # noqa: S608
        (json_list(bases),),
    ):
        if row["basis"] == bases[row["belief"]]:
            found[row["belief"]] += [from_row(Anchor, row)] if row["link"] else []
    return dict(found)


def due_for_check(store: Store, project: int) -> tuple[set[int], dict[int, str]]:
    """Return the keys of a project's beliefs that must be checked, and the texts of the others.

    The others had no link at their last check, and are unchanged. Measured beliefs are in neither.
    """
    checked = "(SELECT group_concat(basis, ' ') FROM anchors WHERE belief = key)"
    is_linked = "links != '' OR key IN (SELECT belief FROM anchors WHERE link != '')"
    columns = store.columns(
        ("key", "text", "affirmed", checked, f"({is_linked})"),
        f"FROM beliefs WHERE origin != 'measured' AND {OWN}",
        [project],
    )
    unlinked = {
        key: text
        for key, text, affirmed, bases, has_links in zip(*columns, strict=True)
        if not has_links and str(basis_of(text, affirmed)) in (bases or "").split()
    }
    return set(columns[0]) - unlinked.keys(), unlinked


def earlier(store: Store, belief: Belief) -> dict[str, Anchor]:
    """Return the newest anchor for each link of a belief, or of the one that it replaced."""
    rows = store.rows(
        "SELECT * FROM anchors WHERE belief IN (?, ?) AND link != '' ORDER BY rowid",
        (belief.key, belief.replaces),
    )
    return {row["link"]: from_row(Anchor, row) for row in rows}


def save(store: Store, belief: Belief, anchors: Iterable[Anchor]) -> None:
    owner = {"belief": belief.key, "basis": belief.basis}
    store.execute("DELETE FROM anchors WHERE belief = :belief AND basis = :basis", owner)
    for anchor in (Anchor("", given=False), *anchors):
        store.insert("anchors", owner | to_row(anchor))


def why_stale(store: Store, belief: Belief) -> str:
    held = current(store, [belief]).get(belief.key, ())
    reasons = (a.stale for a in held if a.stale and (a.link in belief.links or not a.given))
    return "; ".join(dict.fromkeys(reasons))


def note_imported(store: Store, belief: int, source: str) -> None:
    store.execute("INSERT OR IGNORE INTO imported VALUES (?, ?)", (belief, digest(source)))


def was_imported(store: Store, belief: int, source: str) -> bool:
    query = "SELECT 1 FROM imported WHERE belief = ? AND source = ?"
    return bool(store.column(query, (belief, digest(source))))
