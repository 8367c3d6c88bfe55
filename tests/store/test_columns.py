"""A new field needs a column of its name, and no code in the store."""

from dataclasses import dataclass

import pytest

from amnesia.core.belief import Author, Origin
from amnesia.core.settings import Settings
from amnesia.store import beliefs, log, open_store
from amnesia.store.backup import user_edits
from amnesia.store.columns import from_row, to_row


@dataclass(frozen=True)
class Grown:
    project: int | None
    tags: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    origin: Origin | None = None
    pinned: bool = False
    weight: int = 7


@pytest.mark.parametrize(
    "record", [Grown(None), Grown(3, ("a", "b"), ("my file.py", "b.py"), Origin.STATED, True, 0)]
)
def test_a_record_comes_back_whatever_the_order_of_the_columns(tmp_path, record):
    with open_store(tmp_path / "store", Settings()) as store:
        store.execute("CREATE TABLE grown (weight, pinned, unused, origin, links, tags, alias)")
        store.insert("grown", to_row(record))
        (row,) = store.rows("SELECT * FROM grown")
    assert repr(from_row(Grown, row)) == repr(record)


def test_a_row_from_before_a_column_was_added_gets_the_default():
    assert from_row(Grown, {"alias": 3, "weight": None}) == Grown(3, weight=7)


def test_forgetting_removes_the_draft_of_a_killed_writer(amnesia):
    belief = amnesia.remember("Deploy from the zanzibar branch")
    saved = user_edits.path(amnesia.folder)
    saved.with_name(f".{saved.name}.0a1b2c3d.tmp").write_bytes(saved.read_bytes())
    amnesia("forget", belief, "--yes")
    assert b"zanzibar" not in amnesia.stored_bytes()


def test_an_author_is_stored_as_plain_text_and_comes_back_as_an_author(amnesia):
    amnesia.remember("Use uv")
    with open_store(amnesia.folder, Settings()) as store:
        assert store.column("SELECT author FROM beliefs") == ["person"]
        (belief,) = beliefs.with_status(store)
        (change,) = log.history(store, belief.key)
    assert {type(record.author) for record in (belief, change, change.claim)} == {Author}
