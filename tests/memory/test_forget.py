import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from amnesia.memory import forget
from amnesia.serving.opening import open_user_store
from amnesia.store import beliefs, database, log
from tests.builders import ClaudeSession
from tests.habits import say, work
from tests.repositories import repository

RULE = "We always use zanzibar here."


def has_trace(amnesia):
    return b"zanzib" in amnesia.stored_bytes().lower()


@pytest.fixture(autouse=True)
def _other_history(home):
    work(home, "other", cwd="/home/pat/blog")


def test_nothing_goes_without_a_yes(amnesia):
    saved = amnesia.remember("Deploy to zanzibar")
    assert "add --yes" in amnesia("forget", saved, status=1).err
    assert "Deploy to zanzibar" in amnesia("forget", saved, typed="n\n", status=1).err
    assert has_trace(amnesia)
    amnesia("forget", saved, typed="y\n")
    assert not has_trace(amnesia)


def test_a_belief_goes_with_its_earlier_wordings_and_from_its_correction(amnesia):
    saved = amnesia.remember("Deploy to zanzibar", "--topic", "zanzibar", "--tag", "zanzibar")
    amnesia.remember("Deploy near zanzibar", "--topic", "zanzibar")
    amnesia("correct", saved, "Deploy to Oslo")
    amnesia("forget", saved, "--yes")
    assert amnesia.recall("deploy") == ["Deploy to Oslo"]
    amnesia("forget", amnesia.beliefs()["Deploy to Oslo"]["id"], "--yes")
    assert not has_trace(amnesia)


def test_a_learned_belief_takes_its_quote_along_and_is_not_learned_again(home, amnesia):
    session = say(home, "a", f"Fix the cart. {RULE}")
    amnesia("run")
    (belief,) = amnesia.beliefs("--origin", "inferred").values()
    amnesia("forget", belief["id"], "--yes")
    session.path.write_bytes(b"\n" + session.content())
    amnesia("run")
    assert amnesia.texts(session)[0].startswith("Fix the cart. [forgotten]")
    assert not has_trace(amnesia)
    say(home, "b", RULE, day=3)
    amnesia("run")
    assert amnesia.beliefs("--origin", "inferred") == {}


def test_a_session_stays_forgotten_when_it_grows_is_read_again_or_is_forked(home, amnesia):
    session = say(home, "a", RULE).add({"type": "ai-title", "aiTitle": "About zanzibar"})
    session.write()
    amnesia("run")
    gone = amnesia.json("forget", "claude-code:a", "--yes")
    assert (gone["sessions"], gone["beliefs"]) == (1, 1)
    assert not has_trace(amnesia)
    session.prompt("more on zanzibar").write()
    amnesia("run")
    fork = session.fork("fork").prompt("a new question")
    fork.write()
    amnesia("run")
    assert amnesia.texts(fork) == ["a new question"]
    assert "claude-code:a" not in amnesia.sessions()
    assert not has_trace(amnesia)


def test_a_belief_with_other_evidence_stays(home, amnesia):
    for day, name in enumerate("ab", 2):
        say(home, name, "We always use pnpm here.", day=day)
    amnesia("run")
    amnesia("forget", "claude-code:a", "--yes")
    (belief,) = amnesia.beliefs("--origin", "inferred").values()
    assert [item["session"] for item in belief["evidence"]] == ["claude-code:b"]


def test_a_project_goes_whole_but_later_work_there_is_read(home, amnesia):
    folder = "/home/pat/zanzibar"
    for name in "abc":
        ClaudeSession(home, name, cwd=folder).prompt(RULE).shell("pytest").write()
    amnesia("run")
    amnesia.remember("A secret plan", "--project", "zanzibar")
    amnesia("forget", "zanzibar", "--yes")
    say(home, "found-later", "an old session", cwd=folder)
    amnesia("run")
    assert list(amnesia.sessions()) == ["claude-code:other"]
    assert amnesia.beliefs() == {}
    assert not has_trace(amnesia)
    ClaudeSession(home, "new", cwd=folder, start="2090-01-01T00:00Z").prompt("again").write()
    assert "claude-code:new" in amnesia.sessions()


def test_traces_that_a_reader_holds_go_with_the_next_ingest(amnesia, monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.05)
    saved = amnesia.remember("Deploy to zanzibar")
    with closing(sqlite3.connect(amnesia.folder / "amnesia.db", isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM beliefs").fetchall()
        assert "traces remain" in amnesia("forget", saved, "--yes", status=1).err
        reader.execute("COMMIT")
        amnesia("ingest")
        assert not has_trace(amnesia)


def test_search_still_works_afterwards(amnesia):
    amnesia("forget", amnesia.remember("Deploy to zanzibar"), "--yes")
    assert len(amnesia.json("search", "steps")["hits"]) == 10


def test_a_part_of_a_projects_name_is_not_enough(amnesia):
    assert "no belief, session or project" in amnesia("forget", "blo", "--yes", status=2).err


SENTENCE = "The customer Zanzibar must never be billed twice"


def titled(session, title):
    session.add({"type": "ai-title", "aiTitle": title}).write()
    return session


@pytest.fixture
def echoed(home, amnesia):
    """A session that states a rule, which its title and the agent repeat."""
    session = ClaudeSession(home, "a").prompt(f"Remember: {SENTENCE}").wait(minutes=1)
    session.reply(f"Noted: **{SENTENCE.lower()}**. The tests pass.").wait(minutes=1)
    titled(session, "Zanzibar billing")
    amnesia("run")
    return session


def the_rule(amnesia):
    return next(belief["id"] for text, belief in amnesia.beliefs().items() if "Zanzibar" in text)


def test_a_belief_leaves_titles_echoes_and_notes_for_good(home, amnesia, echoed, monkeypatch):
    echoed.reply("So I will see that Zanzibar is never billed twice. Next is the cart.").write()
    later = ClaudeSession(home, "b", cwd="/home/pat/blog").prompt("what are the rules?")
    titled(later.reply(f"One rule: {SENTENCE}."), "Listing rules")
    titled(say(home, "c", "hello"), SENTENCE)
    monkeypatch.chdir(repository(home / "notes"))
    amnesia("handoff", "note", f"Mind that {SENTENCE}")
    assert '"Zanzibar billing" of' in amnesia("forget", the_rule(amnesia), "--yes").err
    assert not has_trace(amnesia)
    for session in echoed, later:
        session.path.write_bytes(b"\n" + session.content())
    amnesia("run")
    assert not has_trace(amnesia)
    assert amnesia.texts(echoed, "reply") == [
        "Noted: **[forgotten]**. The tests pass.",
        "[forgotten] Next is the cart.",
    ]
    assert amnesia.sessions()[later.session_id]["title"] == "Listing rules"


def test_a_few_common_words_and_another_projects_rule_stay(home, amnesia):
    elsewhere = say(home, "a", RULE, cwd="/home/pat/blog")
    here = say(home, "b", RULE, "please run the tests again")
    amnesia("run")
    (own,) = amnesia.beliefs("--origin", "inferred", "--project", "shop").values()
    amnesia("forget", own["id"], "--yes")
    amnesia("forget", amnesia.remember("Run the tests", "--global"), "--yes")
    assert amnesia.texts(here) == ["[forgotten]", "please run the tests again"]
    assert amnesia.texts(elsewhere) == [RULE]


def test_a_correction_takes_its_first_wordings_along(amnesia, echoed):
    second = amnesia.json("correct", the_rule(amnesia), "Bill Zanzibar monthly")["id"]
    third = amnesia.json("correct", second, "Bill everyone monthly")["id"]
    assert amnesia.json("forget", third, "--yes")["beliefs"] == 3
    assert not has_trace(amnesia)
    assert echoed.session_id in amnesia.sessions()


def test_a_correction_that_was_undone_takes_nothing_along(amnesia):
    wrong = amnesia.json("correct", amnesia.remember("Deploy to Oslo"), "Deploy to zanzibar")["id"]
    amnesia("undo")
    amnesia("forget", wrong, "--yes")
    assert amnesia.recall("deploy") == ["Deploy to Oslo"]


@pytest.mark.parametrize("what", ["belief", "session"])
def test_request_files_that_hold_it_are_named_and_deleted(amnesia, echoed, tmp_path, what):
    amnesia.configure("[model]\nbatch_tokens = 1000")
    steps = (f"look at row {number} of the table once more, please" for number in range(100))
    say(echoed.home, "long", *steps, cwd="/home/pat/wiki", day=1)
    written = amnesia.json("distill", "--requests", tmp_path / "out")["requests"]
    holding = [its for its in written if "Zanzibar" in Path(its["request"]).read_text()]
    Path(answer := holding[0]["answer"]).write_text('{"beliefs": []}')
    wanted = the_rule(amnesia) if what == "belief" else echoed.session_id
    assert answer in amnesia("forget", wanted, "--yes").err
    left = {str(file) for file in (tmp_path / "out").iterdir()}
    assert left == {its["request"] for its in written if its not in holding} != set()


def test_what_an_earlier_release_left_behind_goes_too(amnesia, echoed):
    rule, first = the_rule(amnesia), amnesia.remember("Deploy to zanzibar")
    corrected = amnesia.json("correct", first, "Deploy to Oslo")["id"]
    with open_user_store() as store, store.writing():
        for belief in (beliefs.find(store, its) for its in (rule, corrected)):
            quotes = log.evidence_for(store, [belief.key])[belief.key]
            forget.carry_out(store, forget.ForgetPlan([belief], quotes), 1)
        store.execute("DELETE FROM meta WHERE name LIKE 'leftovers%'")
    assert has_trace(amnesia)
    amnesia("ingest")
    assert not has_trace(amnesia)
    assert amnesia.texts(echoed, "reply") == ["Noted: **[forgotten]**. The tests pass."]


def test_the_preview_says_which_session_it_is(home, amnesia):
    session = say(home, "abcdef", "move the invoices to the new ledger", day=4)
    amnesia("ingest")
    preview = amnesia("forget", session.session_id, status=1).err
    assert "2026-03-04  move the invoices to the new ledger" in preview
