"""The full-text index holds just the stored texts, however one batch changes its own events."""

import pytest

from amnesia.core.settings import Settings
from amnesia.core.timeline import LEARNING_TOOL, Event, Kind, Session
from amnesia.history.ingest.places import Place
from amnesia.history.ingest.worker import strip_session
from amnesia.store import open_store, writer

AT = 1_750_000_000_000


def read(*events, **fields):
    session = Session("claude-code", "one", events={e.key: e for e in events}, **fields)
    return strip_session(session, Place.of(session), Settings())


def reply(key, text):
    return Event(key, Kind.REPLY, AT + key, text)


CHANGES = {
    "rewritten": [read(reply(1, "zebra")), read(reply(1, "otter"))],
    "retracted": [read(reply(1, "zebra")), read(reply(2, "otter"), retracted={1})],
    "a placeholder": [
        read(reply(1, "zebra"), secondhand=True, untimed=True),
        read(reply(2, "otter")),
    ],
    "retold": [
        read(reply(1, "otter"), Event(2, Kind.TOOL, AT + 2, tool=LEARNING_TOOL), reply(3, "zebra"))
    ],
}


@pytest.mark.parametrize("reads", CHANGES.values(), ids=CHANGES)
def test_a_text_that_goes_within_a_batch_leaves_no_word_in_the_index(tmp_path, reads):
    with open_store(tmp_path / "store", Settings()) as store:
        with store.writing(), writer.Batch(store) as batch:
            for session in reads:
                batch.save(session, None, None, resumed=False)
        store.execute("CREATE VIRTUAL TABLE temp.terms USING fts5vocab(main, event_words, row)")
        assert store.execute("SELECT term, doc FROM terms").fetchall() == [("otter", 1)]
