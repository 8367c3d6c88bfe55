"""The person's later word wins, however each word reached the memory."""

import pytest
from freezegun import freeze_time

from tests.habits import proposal, say
from tests.repositories import repository

ALWAYS, NEVER = "Always delete old migrations", "Never delete old migrations"


@pytest.fixture
def shop(home, monkeypatch):
    monkeypatch.chdir(folder := repository(home / "shop"))
    return folder


def served(amnesia):
    return set(amnesia.beliefs("--status", "active", "--origin", "inferred")) | set(
        amnesia.beliefs("--status", "active", "--origin", "stated")
    )


@pytest.mark.parametrize("passes", ["one", "in order", "the later one first"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (ALWAYS, NEVER),
        (NEVER, ALWAYS),
        ("Always indent with tabs.", "From now on, indent with spaces."),
        ("Always keep lines under 80 characters.", "Always keep lines under 120 characters."),
    ],
)
def test_what_was_said_later_wins_whenever_it_is_read(home, amnesia, shop, old, new, passes):
    told = [("a", old, 2), ("b", new, 9)]
    for name, text, day in told[::-1] if passes == "the later one first" else told:
        say(home, name, text, day=day, cwd=shop)
        if passes != "one":
            amnesia("run")
    amnesia("run")
    ((_, winner),) = amnesia.beliefs("--status", "active", "--origin", "inferred").items()
    assert [item["session"] for item in winner["evidence"]] == ["claude-code:b"]
    ((_, loser),) = amnesia.beliefs("--status", "superseded").items()
    assert (loser["reason"], loser["replaced_by"]) == ("reversed on 2026-03-09", winner["id"])
    assert [item["session"] for item in loser["evidence"]] == ["claude-code:a"]
    assert "reversed on 2026-03-09 (your later word)" in amnesia("why", loser["id"]).out


def test_going_back_to_the_first_view_brings_it_back(home, amnesia, shop):
    for day, text in enumerate((ALWAYS, NEVER, ALWAYS), 2):
        say(home, f"s{day}", text, day=day, cwd=shop)
        amnesia("run")
        assert served(amnesia) == {text}


@pytest.mark.usefixtures("shop")
@pytest.mark.parametrize(
    "pair",
    [
        ("Always run the tests before a commit.", "Never run the tests against production."),
        ("Use pytest for unit tests.", "Use Playwright for browser tests."),
        ("Follow ADR 7.", "Follow ADR 12."),
        ("Never push to main.", "Always push to your own branch."),
    ],
)
def test_rules_that_are_merely_alike_both_stay(amnesia, pair):
    for text in pair:
        amnesia.remember(text)
    assert served(amnesia) == set(pair)


@pytest.mark.usefixtures("shop")
def test_saving_the_opposite_says_so_and_either_step_can_be_undone(amnesia):
    old = amnesia.remember(ALWAYS)
    assert f"It replaces {old[:8]}" in amnesia("remember", NEVER).out
    assert served(amnesia) == {NEVER}
    amnesia("undo")
    assert served(amnesia) == {ALWAYS}

    amnesia.remember(NEVER)
    amnesia("undo", old)  # the person says that both hold
    amnesia("run")
    assert served(amnesia) == {ALWAYS, NEVER}


def test_a_confirmed_suggestion_replaces_the_rule_that_it_opposes(home, amnesia, shop, distil):
    with freeze_time("2026-03-01"):
        amnesia.remember(ALWAYS)
    said = say(home, "a", "oh, I needed those migrations", cwd=shop)
    distil(proposal(NEVER, (said, "I needed those migrations"), confidence=0.4))
    assert served(amnesia) == {ALWAYS}
    assert "It replaces" in amnesia("review", typed="y\n").out
    assert served(amnesia) == {NEVER}


def test_a_guess_waits_before_a_rule_that_the_person_saved(home, amnesia, shop, distil):
    with freeze_time("2026-03-01"):
        amnesia.remember(ALWAYS)
    said = say(home, "a", "oh, I needed those migrations", cwd=shop)
    distil(proposal(NEVER, (said, "I needed those migrations")))
    assert (served(amnesia), list(amnesia.beliefs("--status", "suggested"))) == ({ALWAYS}, [NEVER])


def test_a_project_sets_a_general_rule_aside_for_itself_alone(home, amnesia, shop, monkeypatch):
    amnesia.remember(ALWAYS, "--global")
    amnesia.remember(NEVER)
    here = amnesia("context").out
    assert (ALWAYS in here, NEVER in here, amnesia.recall("migrations")) == (False, True, [NEVER])
    monkeypatch.chdir(repository(home / "blog"))
    there = amnesia("context").out
    assert (ALWAYS in there, NEVER in there) == (True, False)
    monkeypatch.chdir(shop)
    amnesia("undo")
    assert ALWAYS in amnesia("context").out


@pytest.mark.usefixtures("shop")
def test_an_agent_cannot_withdraw_or_reverse_what_the_person_stated(amnesia, monkeypatch):
    rule = amnesia.remember(NEVER)
    with monkeypatch.context() as shell:
        shell.setenv("CLAUDECODE", "1")
        assert "the person's own word" in amnesia("correct", rule, status=2).err
        assert "the person's own word" in amnesia("forget", rule, "--yes", status=2).err
        assert "Nothing has changed yet" in amnesia("remember", ALWAYS).out
        better = amnesia.json("correct", rule, "Squash old migrations")
    assert (better["status"], served(amnesia)) == ("suggested", {NEVER})
    amnesia("confirm", better["id"])
    assert list(amnesia.beliefs("--status", "active")) == ["Squash old migrations"]
