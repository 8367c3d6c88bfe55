"""What a model says of a session passes a gate, and then stands in for the counting."""

import pytest
from freezegun import freeze_time

from amnesia.serving.opening import open_user_store
from amnesia.store import distilled
from tests.builders import ClaudeSession
from tests.measure.stuck.history import LOGIN, ask, found, paste
from tests.readings import (
    ASKS,
    PROBLEM,
    THANKS,
    TITLE,
    TRIED,
    answer,
    entry,
    episode,
    invoices,
    title,
)


def quoted(shown):
    return tuple(quote["text"] for quote in shown["quotes"])


def go_on(session, *asks):
    for text in asks:
        session.wait(minutes=4).prompt(text).wait(minutes=1).reply("I changed it once more.")
    session.write()


def test_a_model_finds_what_the_counting_misses(home, amnesia):
    ask(home, ASKS[0], "add a footer", *ASKS[1:], THANKS)
    assert found(amnesia) == []
    done = answer(amnesia, entry(episode(outcome="resolved", ending="Signed it OFF")))
    (shown,) = found(amnesia)
    assert (done["dropped"], quoted(shown), shown["title"]) == (0, ASKS, ASKS[0])
    assert (shown["inferred"], shown["problem"], shown["tried"]) == (True, PROBLEM, [TRIED])
    assert (shown["minutes"], shown["asks"], shown["outcome"]) == (16, 4, "resolved")
    assert amnesia.report()["stuck"] == [shown]
    assert "inferred by a model" in amnesia("stuck", "--all").out
    assert f"(inferred) {PROBLEM}" in amnesia("report", "--all", "--markdown").out


def test_only_a_session_with_an_entry_loses_its_counted_episode(home, amnesia):
    ask(home, *LOGIN)
    ask(home, *LOGIN, name="s2", start="2026-03-09T09:00Z")
    assert len(found(amnesia)) == 2
    answer(amnesia, {"id": "claude-code:s1"})
    (shown,) = found(amnesia)
    assert (shown["session"], shown["inferred"], shown["problem"]) == (
        "claude-code:s2",
        False,
        None,
    )


def test_an_episode_that_both_find_is_shown_once_under_the_same_id(home, amnesia):
    ask(home, *LOGIN)
    (counted,) = found(amnesia)
    answer(amnesia, entry(episode(*LOGIN), episode(*LOGIN)))
    assert [(e["id"], e["inferred"]) for e in found(amnesia)] == [(counted["id"], True)]


@pytest.mark.parametrize(
    "asks",
    [
        ASKS[:2],
        (*ASKS[:2], "words that nobody typed"),
        (*ASKS[:2], "I changed the thing, attempt 3"),
        ("make the invoice", "match the ledger", ASKS[1]),
        (ASKS[0], ASKS[0], ASKS[0]),
        ("the", "are a", "where"),
        ("", None, 7),
    ],
)
def test_an_episode_needs_three_turns_that_the_person_typed(home, amnesia, asks):
    invoices(home)
    done = answer(amnesia, entry(episode(*asks)))
    assert done["dropped_because"] == {"episode with too few asks": 1}
    assert (found(amnesia), title(amnesia)) == ([], TITLE)


def test_a_misquoted_episode_does_not_clear_a_session(home, amnesia):
    ask(home, *LOGIN)
    answer(amnesia, entry(episode("one thing", "another thing", "a third thing")))
    assert [shown["inferred"] for shown in found(amnesia)] == [False]


def test_words_that_stand_in_many_turns_are_taken_from_those_closest_together(home, amnesia):
    ask(home, "why?", "add a footer", "why?", ASKS[1], "why?", "add a header", "why?")
    answer(amnesia, entry(episode("why?", "never typed", ASKS[1], "why?")))
    (shown,) = found(amnesia)
    assert [quote["at"][11:16] for quote in shown["quotes"]] == ["09:10", "09:15", "09:20"]


def test_a_marker_may_be_quoted_once_for_each_turn(home, amnesia):
    session = ask(home, *[paste("KeyError: 'total'")] * 3)
    markers = amnesia.texts(session)
    answer(amnesia, entry(episode(*markers, markers[0])))
    (shown,) = found(amnesia)
    assert (shown["inferred"], shown["reason"]) == (True, "the same error, pasted 3 times")


def test_a_slash_command_may_be_an_ask(home, amnesia):
    command = "<command-name>/debug</command-name><command-args>the tax is off</command-args>"
    ask(home, *ASKS[:2], command)
    answer(amnesia, entry(episode(*ASKS[:2], "the tax is off")))
    assert quoted(*found(amnesia)) == (*ASKS[:2], "/debug the tax is off")


@pytest.mark.parametrize(
    ("said", "ending", "outcome"),
    [
        ("resolved", THANKS, "resolved"),
        ("Resolved.", "attempt 3", "resolved"),
        ("resolved", "attempt 2", "unknown"),
        ("resolved", ASKS[2], "unknown"),
        ("resolved", "words that nobody wrote", "unknown"),
        ("resolved", None, "unknown"),
        ("unresolved", ASKS[2], "unresolved"),
        ("unresolved", ASKS[0], "unknown"),
    ],
)
def test_an_outcome_needs_a_quote_from_after_the_asks(home, amnesia, said, ending, outcome):
    invoices(home, THANKS)
    done = answer(amnesia, entry(episode(outcome=said, ending=ending)))
    assert [shown["outcome"] for shown in found(amnesia)] == [outcome]
    assert done["dropped"] == (outcome == "unknown")


@pytest.mark.parametrize("where", ["same session", "next session"])
def test_the_agents_claim_stands_only_until_the_request_recurs(home, amnesia, where):
    session = invoices(home)
    answer(amnesia, entry(episode(outcome="resolved", ending="attempt 3")))
    assert found(amnesia)[0]["outcome"] == "resolved"
    again = "customers abroad are still a cent short"
    if where == "same session":
        go_on(session, again)
    else:
        ask(home, again, name="s2", start="2026-03-03T09:00Z")
    assert found(amnesia)[0]["outcome"] == "unknown"


def test_an_open_episode_is_ongoing_and_then_ends_on_the_persons_word(home, amnesia):
    session = invoices(home)
    with freeze_time("2026-03-02 09:50"):
        answer(amnesia, entry(episode()))
        assert found(amnesia)[0]["outcome"] == "ongoing"
    assert found(amnesia)[0]["outcome"] == "unknown"
    go_on(session, "that works, thanks")
    assert found(amnesia)[0]["outcome"] == "resolved"


def test_a_bad_item_costs_only_itself_and_is_counted(home, amnesia):
    invoices(home)
    odd = episode(problem=7, tried="Cleared the cache.", outcome=["resolved"])
    done = answer(amnesia, 7, {"id": 7}, entry(session="codex:x"), entry(None, {"asks": 3}, odd))
    assert done["dropped_because"] == {
        "malformed session": 2,
        "session not in the batch": 1,
        "malformed episode": 2,
    }
    (shown,) = found(amnesia)
    assert (shown["problem"], shown["tried"]) == (None, ["Cleared the cache."])


@pytest.mark.parametrize("sessions", [None, "none", 3, {"s1": {}}])
def test_an_answer_with_no_list_of_sessions_is_still_taken(home, amnesia, sessions):
    ask(home, *LOGIN)
    assert answer(amnesia, sessions=sessions)["sessions"] == 1
    assert [shown["inferred"] for shown in found(amnesia)] == [False]


def test_the_models_words_are_stripped_and_bounded(home, amnesia):
    invoices(home)
    text = "Totals\n\x1b[2J break with DB_PASSWORD=swordfish in /home/pat/x.py " + "again " * 200
    tried = [f"{number} {text}" for number in range(50)]
    answer(amnesia, entry(episode(problem=text, tried=tried), title=text))
    (shown,) = found(amnesia)
    assert len(shown["tried"]) == 8
    for line in (title(amnesia), shown["problem"], *shown["tried"]):
        assert len(line) <= 200
        assert line.isprintable()
    assert b"swordfish" not in amnesia.stored_bytes()
    assert b"/home/pat" not in amnesia.stored_bytes(local=False)


def test_what_a_session_gains_is_counted_until_it_is_read(home, amnesia):
    session = invoices(home)
    answer(amnesia, entry(episode()))
    go_on(session.wait(days=3), *LOGIN)
    assert {quoted(e): e["inferred"] for e in found(amnesia)} == {ASKS: True, LOGIN: False}
    done = answer(amnesia, entry(episode(), title="A later title"))
    assert done["dropped_because"] == {"episode with too few asks": 1}
    assert title(amnesia) == TITLE
    assert {quoted(e): e["inferred"] for e in found(amnesia)} == {ASKS: True, LOGIN: False}


def test_a_thread_that_goes_on_after_its_verdict_is_counted_from_there(home, amnesia):
    session = ask(home, *LOGIN)
    answer(amnesia, entry())
    go_on(session, "the login page is still blank", "still blank", "no change")
    (shown,) = found(amnesia)
    assert (shown["inferred"], shown["started_at"][11:16]) == (False, "09:15")
    answer(amnesia, entry())
    assert found(amnesia) == []


def test_a_thread_that_no_model_saw_enough_of_stays_counted(home, amnesia):
    session = ask(home, *LOGIN[:2])
    answer(amnesia, entry())
    go_on(session, LOGIN[2])
    answer(amnesia, entry())
    assert [(quoted(e), e["inferred"]) for e in found(amnesia)] == [(LOGIN, False)]


def test_reading_again_replaces_the_verdict_and_keeps_the_title(home, amnesia):
    session = invoices(home)
    with freeze_time("2026-04-01"):
        answer(amnesia, entry(episode()))
    assert len(found(amnesia)) == 1
    go_on(session, THANKS)
    with open_user_store() as store, store.writing():
        distilled.save(store, [(session.session_id, distilled.Progress())])
    with freeze_time("2026-03-20"):
        answer(amnesia, entry(title=None))
    assert (found(amnesia), title(amnesia)) == ([], TITLE)


def test_the_title_is_shown_as_text_until_the_client_gives_one(home, amnesia):
    session = invoices(home)
    named = "[bold]Cents[/] <b>*off*</b>"
    answer(amnesia, entry(title=named))
    for command in (("sessions", "--all"), ("show", "s1"), ("search", "ledger")):
        assert named[:15] in amnesia(*command).out, command
    assert named in amnesia("log", "2026-03-02").out
    assert r"\<b>\*off\*" in amnesia("log", "2026-03-02", "--markdown").out
    session.add({"type": "ai-title", "aiTitle": "Invoice totals"}).write()
    assert (
        title(amnesia) == amnesia.json("search", "ledger")["hits"][0]["title"] == "Invoice totals"
    )


def test_no_title_is_stored_for_a_session_that_has_one(home, amnesia):
    session = ClaudeSession(home).prompt(ASKS[0]).reply("Done.")
    session.add({"type": "ai-title", "aiTitle": "Invoice totals"}).write()
    answer(amnesia, entry())
    assert TITLE.encode() not in amnesia.stored_bytes()
