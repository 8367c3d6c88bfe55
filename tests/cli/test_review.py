"""Confirming what was learned: in `review`, and several at once with `confirm`."""

from pathlib import Path

import pytest

from tests.builders import ClaudeSession
from tests.habits import proposal

RULE, UNSURE = "Keep money in whole cents.", "Name tables in the plural."
DECISION = "Jobs are queued in Postgres, not Redis."


@pytest.fixture
def learned(home, amnesia, distil, monkeypatch):
    """The ids of a rule, a suggestion and a decision that a model found in this folder."""
    (shop := home / "shop").mkdir()
    monkeypatch.chdir(shop)
    session = ClaudeSession(home, cwd=shop)
    session.prompt("money is kept in cents. name tables in the plural. queue jobs in postgres")
    session.wait(minutes=1).reply("Done.").write()
    distil(
        proposal(DECISION, (session, "queue jobs in postgres"), kind="decision"),
        proposal(RULE, (session, "kept in cents")),
        proposal(UNSURE, (session, "name tables in the plural"), confidence=0.4),
    )
    return {text: belief["id"] for text, belief in amnesia.beliefs().items()}


def confirmed(amnesia):
    return set(amnesia.beliefs("--origin", "stated"))


@pytest.mark.usefixtures("learned")
def test_a_review_gives_the_export_something_to_write(amnesia):
    assert "Left out 2 rules that you have not confirmed" in amnesia("export", "AGENTS.md").err
    shown = amnesia("review", typed="n\ny\n\n").out
    assert shown.index(UNSURE) < shown.index(RULE)
    assert "more belief" not in shown
    assert amnesia("export", "AGENTS.md").err == ""
    assert RULE in Path("AGENTS.md").read_text("utf-8")


@pytest.mark.usefixtures("learned")
def test_decisions_and_pitfalls_are_shown_only_to_whoever_asks(amnesia):
    shown = amnesia("review", typed="y\ny\n\n").out
    assert ("1 decision or pitfall" in shown, DECISION in shown) == (True, False)
    assert "Settled 2 of 2" in shown
    amnesia("review", typed="y\ny\n")
    assert confirmed(amnesia) == {RULE, UNSURE, DECISION}
    assert "nothing to review" in amnesia("review").out


@pytest.mark.usefixtures("learned")
def test_quitting_asks_nothing_more_and_offers_no_undo(amnesia):
    ran = amnesia("review", typed="q\ny\ny\n")
    assert (ran.err.count("?"), "undo" in ran.out, confirmed(amnesia)) == (1, False, set())


@pytest.mark.usefixtures("learned")
def test_this_folders_rules_come_before_those_of_other_projects(home, amnesia, distil):
    blog = [ClaudeSession(home, name, cwd="/home/pat/blog") for name in ("b1", "b2")]
    for session in blog:
        session.prompt(f"posts are written in markdown, {session.id}").reply("Done.").write()
    distil(proposal("Write posts in Markdown.", *((s, "written in markdown") for s in blog)))
    shown = amnesia("review", typed="s\ns\ns\n").out
    assert shown.index(RULE) < shown.index("Write posts")
    assert RULE not in amnesia("review", "--project", "blog", typed="s\n").out


def test_a_rule_that_an_earlier_answer_replaced_is_not_asked_about(home, amnesia, distil):
    old = ClaudeSession(home, "old").prompt("we delete old migrations").reply("Done.")
    new = ClaudeSession(home, "new", start="2026-03-09T09:00Z").prompt("keep those migrations")
    old.write()
    new.reply("Done.").write()
    distil(
        proposal("Always delete old migrations.", (old, "delete old migrations")),
        proposal("Never delete old migrations.", (new, "keep those migrations"), confidence=0.4),
    )
    assert "Settled 1 of 1" in amnesia("review", typed="y\ny\n").out
    assert list(amnesia.beliefs()) == ["Never delete old migrations."]


def test_several_are_confirmed_as_one_change(amnesia, learned):
    reply = amnesia.json("confirm", learned[RULE], learned[UNSURE][:8], learned[RULE])
    assert [belief["text"] for belief in reply["beliefs"]] == [RULE, UNSURE]
    assert confirmed(amnesia) == {RULE, UNSURE}
    amnesia("undo")
    assert confirmed(amnesia) == set()
    assert amnesia("confirm", *learned.values()).out.count("Confirmed ") == 3


def test_one_refusal_confirms_none_and_names_the_belief(amnesia, learned):
    amnesia("correct", learned[UNSURE])
    assert learned[UNSURE][:8] in amnesia("confirm", learned[RULE], learned[UNSURE], status=1).err
    assert "'zzz'" in amnesia("confirm", learned[RULE], "zzz", status=2).err
    assert confirmed(amnesia) == set()
