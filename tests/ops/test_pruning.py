"""Old text goes, and nothing else changes."""

import pytest

from amnesia.core.timeline import StrippedSession
from amnesia.serving import notes
from amnesia.serving.opening import open_user_store
from amnesia.store import history, writer
from tests.builders import ClaudeSession
from tests.habits import proposal, say
from tests.measure.stuck.history import LOGIN


@pytest.fixture
def old(home, amnesia):
    """One session that is older than the newest ten."""
    for day in range(10, 20):
        say(home, f"new{day}", f"item{day}", day=day)
    session = say(home, "old", "the zebra stripes are too wide", "We always use pnpm here.")
    amnesia("ingest")
    return session


def test_it_previews_unless_told_to_go_ahead(amnesia, old):
    assert "Nothing was changed" in amnesia("prune").out
    preview = amnesia.json("prune")
    assert (preview["sessions"], preview["turns"], preview["spared"]["newest"]) == (1, 3, 10)
    assert "zebra" in amnesia.texts(old)[0]
    assert amnesia.json("prune", "--yes", "--older-than", 36500)["turns"] == 0


def test_the_text_leaves_every_file_and_cited_turns_stay(amnesia, old):
    amnesia("run")
    believed = amnesia.beliefs()
    amnesia("prune", "--yes")
    assert amnesia.texts(old) == ["", "We always use pnpm here."]
    assert b"zebra" not in amnesia.stored_bytes()
    assert amnesia.json("prune", "--yes")["turns"] == 0
    amnesia("run")
    assert amnesia.beliefs() == believed


@pytest.mark.usefixtures("old")
def test_the_report_is_the_same(home, amnesia):
    say(home, "stuck", "add a footer", *LOGIN, "that works, thanks", day=3)
    for day in range(4, 8):
        say(home, f"r{day}", f"task{day} " * 9, "run the linter before you commit", day=day)
    say(home, "plain", "is staging frozen on fridays?", day=8)
    belief = amnesia.remember("Staging frozen on fridays", "--global")
    key = int.from_bytes(bytes.fromhex(belief), signed=True)
    notes.note_served(amnesia.folder, "claude-code:new19", [key])
    amnesia("run")
    before = amnesia.report()
    assert all(before[part] for part in ("stuck", "repeated", "served"))
    assert amnesia.json("prune", "--yes")["sessions"] == 6
    assert amnesia.report() == before


def test_neither_a_fresh_read_nor_a_fork_brings_the_text_back(amnesia, old):
    amnesia("prune", "--yes")
    old.records.insert(0, {"type": "summary", "summary": "rewritten"})
    old.prompt("one more thing").write()
    old.fork("twin").prompt("and a fork").write()
    amnesia("ingest")
    assert amnesia.texts(old) == ["", "We always use pnpm here.", "one more thing"]
    assert amnesia.json("search", "zebra")["hits"] == []


def test_events_that_arrive_again_from_elsewhere_stay_pruned(amnesia, old):
    with open_user_store() as store:
        events = history.events(store, history.session(store, old.session_id))
    amnesia("prune", "--yes")
    again = StrippedSession(old.session_id, old.client, "", "", "", True, "", *[0] * 4, events, [])
    with open_user_store() as store, store.writing():
        assert writer.save_session(store, again, None, None, resumed=False) == 0
    assert b"zebra" not in amnesia.stored_bytes()


def test_show_says_that_a_session_was_pruned(amnesia, old):
    assert not amnesia.json("show", old.session_id)["pruned"]
    amnesia("prune", "--yes")
    assert amnesia.json("show", old.session_id)["pruned"]
    assert "Pruned" in amnesia("show", old.session_id).out


def test_a_pin_keeps_a_session_until_it_is_taken_out(amnesia, old):
    assert amnesia.json("pin", "old") == amnesia.json("pin") == {"pinned": [old.session_id]}
    assert amnesia.json("prune", "--yes")["turns"] == 0
    assert amnesia.json("pin", "old", "--remove") == {"pinned": []}
    assert amnesia.json("prune", "--yes")["turns"] == 3
    assert "does not come back" in amnesia("pin", "old").out
    assert "No session matches" in amnesia("pin", "nothing", status=2).err


def test_a_pinned_fork_keeps_what_it_copied(amnesia, old):
    old.fork("twin").prompt("and a fork").write()
    amnesia("pin", "twin")
    amnesia("prune", "--yes")
    assert "zebra" in amnesia.texts(old)[0]


def test_a_model_is_not_paid_to_read_what_is_left(amnesia, old, gemini):
    amnesia("prune", "--yes")
    gemini.answer({"beliefs": []})
    assert amnesia.json("distill", "--yes")["waiting"] == 0
    assert old.session_id not in gemini.requests[0].text


@pytest.mark.usefixtures("old")
def test_a_session_that_waits_for_the_model_is_spared_and_its_quote_kept(home, amnesia, gemini):
    gemini.answer({"beliefs": []})
    amnesia("distill", "--yes")
    late = say(home, "late", "the giraffe is tall", "unrelated", day=3)
    amnesia("ingest")
    assert amnesia.json("prune", "--yes")["spared"]["undistilled"] == 1
    gemini.answer({"beliefs": [proposal("Giraffes are tall.", (late, "the giraffe is tall"))]})
    amnesia("distill")
    amnesia("prune", "--yes")
    assert amnesia.texts(late) == ["the giraffe is tall", ""]


@pytest.mark.usefixtures("old")
def test_the_space_is_given_back(home, amnesia):
    wordy = ClaudeSession(home, "wordy")
    for step in range(100):
        wordy.prompt(f"p{step}").reply(" ".join(f"word{step}x{n}" for n in range(150)))
    wordy.write()
    amnesia("ingest")
    before = (amnesia.folder / "amnesia.db").stat().st_size
    done = amnesia.json("prune", "--yes")
    assert before - (amnesia.folder / "amnesia.db").stat().st_size > done["text_bytes"] > 100_000
