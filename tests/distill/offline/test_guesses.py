"""The queue of suggestions, and what becomes of guesses that the learner no longer makes."""

import os

import pytest

from amnesia.core.belief import RECURRENCE, Author, Claim, Evidence, Status, Type
from amnesia.distill.offline import guesses
from amnesia.distill.offline.rules.topics import topic
from amnesia.memory import intake
from amnesia.serving.opening import open_user_store
from amnesia.store import history, tombstones, utterances
from benchmarks.rules.scoring import learned
from tests.habits import say

JUNK = "the build is failing"


def suggest(home, count):
    say(home, "many", *(f"use tool{n} instead of make{n}" for n in range(count)))


def waiting(amnesia):
    return amnesia.beliefs("--status", "suggested")


def all_said(store):
    return utterances.utterances(store, history.sessions(store))


def guess_from_the_first_prompt(amnesia, text, author=RECURRENCE, also=()):
    """Store a served guess, as an earlier release or a model would have."""
    amnesia("ingest")
    with open_user_store() as store, store.writing():
        said = all_said(store)[0]
        cited = (Evidence(said.session, said.event, said.at, said.text), *also)
        claim = Claim(text, Type.PREFERENCE, said.project, author, cited, topic=topic(text))
        return intake.Intake(store).admit(claim)[1].id


def status(amnesia, belief_id):
    return amnesia.json("why", belief_id)["belief"]["status"]


def test_twenty_wait_and_settling_one_makes_room_for_the_next(home, amnesia):
    suggest(home, 23)
    assert "learned 20 possible rules" in amnesia("run").out
    first = waiting(amnesia)
    assert len(first) == 20
    kept, dismissed, *_ = first.values()
    amnesia("confirm", kept["id"])
    amnesia("correct", dismissed["id"])
    amnesia("run")
    second = waiting(amnesia)
    assert len(second) == 20
    assert first.keys() - second.keys() == {kept["text"], dismissed["text"]}
    assert {*amnesia.json("run")["learn"].values()} == {0}


def test_a_review_fills_the_room_that_it_makes(home, amnesia):
    suggest(home, 23)
    amnesia("run")
    shown = amnesia("review", typed="y\nn\ny\nq\n").out
    assert "told 2 more beliefs" in shown
    assert "room for 3 more suggestions" in shown
    assert len(waiting(amnesia)) == 20


def test_a_better_suggestion_goes_first_and_the_last_returns_when_there_is_room(home, amnesia):
    suggest(home, 20)
    amnesia("run")
    before = waiting(amnesia)
    for day in (3, 12, 20):
        say(home, f"d{day}", "write the failing test first", day=day)
    amnesia("run")
    best, *rest = waiting(amnesia).values()
    assert (best["text"], len(rest)) == ("Write the failing test first", 19)
    amnesia("confirm", best["id"])
    amnesia("run")
    assert {b["id"] for b in waiting(amnesia).values()} == {b["id"] for b in before.values()}


def test_what_another_machine_outranked_is_not_restored_at_once(home, amnesia):
    suggest(home, 2)
    amnesia("run")
    with open_user_store() as store:
        guesses.settle(store, learned(all_said(store))[:1])
    amnesia("run")
    assert len(waiting(amnesia)) == 1


def test_an_old_guess_that_would_not_be_made_is_retired(home, amnesia):
    say(home, "a", JUNK)
    old = guess_from_the_first_prompt(amnesia, "Build failing")
    amnesia("run")
    assert amnesia.beliefs() == {}
    assert "no longer among the likeliest" in amnesia("why", old).out


def test_an_old_guess_that_is_only_likely_is_no_longer_served(home, amnesia):
    say(home, "a", "use bun not node")
    old = guess_from_the_first_prompt(amnesia, "Use bun not node")
    amnesia("run")
    assert [belief["id"] for belief in waiting(amnesia).values()] == [old]


@pytest.mark.parametrize("backer", ["person", "model", "another machine"])
def test_a_guess_with_more_behind_it_stays(home, amnesia, backer):
    say(home, "a", JUNK)
    elsewhere = [Evidence("codex:unseen", 7, 1, JUNK)] if backer == "another machine" else []
    old = guess_from_the_first_prompt(amnesia, "Build failing", also=elsewhere)
    if backer == "person":
        amnesia("confirm", old)
    elif backer == "model":
        say(home, "b", JUNK, day=1)
        assert guess_from_the_first_prompt(amnesia, "Build failing", Author.model("x")) == old
    amnesia("run")
    assert status(amnesia, old) == Status.ACTIVE


@pytest.mark.parametrize("verdict", ["confirm", "correct"])
def test_what_was_settled_in_other_words_is_not_asked_again(home, amnesia, verdict):
    say(home, "a", "ok, use bun not node")
    amnesia(verdict, guess_from_the_first_prompt(amnesia, "The runtime is Bun"))
    amnesia("run")
    assert waiting(amnesia) == {}


def test_dismissing_a_suggestion_does_not_silence_a_rule_said_later(home, amnesia):
    say(home, "a", "update the readme too")
    amnesia("run")
    amnesia("review", typed="n\n")
    say(home, "b", "update the readme", day=3)
    say(home, "c", "never update the readme without asking", day=4)
    amnesia("run")
    assert [*amnesia.beliefs()] == ["Never update the readme without asking"]


@pytest.mark.parametrize(
    ("released_topic", "prompt"),
    [
        ("descriptiv messag", "write descriptive messages from now on"),
        ("-amend -commit", "keep the history clean, never amend a commit"),
    ],
)
def test_a_tombstone_holds_though_the_sentence_is_now_cut_elsewhere(
    home, amnesia, released_topic, prompt
):
    say(home, "a", prompt)
    amnesia("ingest")
    with open_user_store() as store, store.writing():
        [claim] = learned(all_said(store))
        assert claim.topic != released_topic
        tombstones.add(store, "belief", [intake.derived_key(claim.project, released_topic)], 1)
    amnesia("run")
    assert amnesia.beliefs() == {}


def test_a_first_run_shows_the_best_and_asks_nothing_of_a_pipe(home, amnesia):
    suggest(home, 5)
    first = amnesia("run", typed="y\ny\n").err
    assert first.count("instead of") == 3
    assert "amnesia review" in first
    assert len(waiting(amnesia)) == 5
    assert "instead of" not in amnesia("run").err


def test_a_first_run_names_a_rule_of_two_projects_once(home, amnesia):
    for number, name in enumerate(("shop", "blog") * 2):
        say(home, f"s{number}", "use bun not node", cwd=f"/home/pat/{name}")
    assert amnesia("run").err.count("Use bun not node") == 1
    assert len(amnesia.json("beliefs", "--status", "suggested")["beliefs"]) == 2


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("typed", "left"), [(b"\ny\nq\n", 1), (b"n\n", 2)])
def test_a_first_run_at_a_terminal_leads_into_review(home, amnesia, typed, left):
    suggest(home, 2)
    ours, theirs = os.openpty()
    os.write(ours, typed)
    with amnesia.spawn("run", stdin=theirs, stdout=theirs, stderr=theirs) as run:
        assert run.wait(timeout=120) == 0
    os.close(ours)
    os.close(theirs)
    assert len(waiting(amnesia)) == left
