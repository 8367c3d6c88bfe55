"""Whatever is corrected and undone, in whatever order, one wording is in force at most."""

import random

import pytest

from amnesia.core.belief import PERSON, Author, Status
from amnesia.core.errors import AmnesiaError
from amnesia.memory import commands
from amnesia.serving.opening import open_user_store
from amnesia.store import beliefs
from tests.habits import say


def test_an_undo_behind_a_later_correction_is_refused(amnesia):
    first = amnesia.remember("Use npm")
    second = amnesia.json("correct", first, "Use yarn")["id"]
    amnesia("correct", second, "Use pnpm")
    assert f'"Use yarn" ({second[:8]}) was changed' in amnesia("undo", first, status=1).err
    assert list(amnesia.beliefs()) == ["Use pnpm"]
    amnesia("undo", second)
    amnesia("undo", first)
    assert list(amnesia.beliefs()) == ["Use npm"]


@pytest.mark.parametrize("again", [("Use pnpm", "--topic", "packages"), ("use npm",)])
def test_a_retraction_stays_once_its_place_is_taken(amnesia, again):
    first = amnesia.remember("Use npm", "--topic", "packages")
    amnesia("correct", first)
    amnesia.remember(*again)
    assert "now stands in its place" in amnesia("undo", first, status=1).err
    assert list(amnesia.beliefs()) == [again[0]]


def test_an_undone_correction_goes_with_the_evidence_it_gathered(home, amnesia):
    first = amnesia.remember("Commit straight to main", "--global")
    amnesia("correct", first, "We always use pnpm here.")
    say(home, "a", "We always use pnpm here.")
    amnesia("run")
    assert amnesia.beliefs()["We always use pnpm here."]["evidence"]
    amnesia("undo")
    assert list(amnesia.beliefs()) == ["Commit straight to main"]


def test_a_named_change_is_undone_only_while_it_is_the_latest(amnesia):
    belief = amnesia.remember("Use npm")
    change = amnesia.json("correct", belief)["change"]
    amnesia("undo", belief, "--change", change)
    assert "no longer the latest" in amnesia("undo", belief, "--change", change, status=1).err
    assert list(amnesia.beliefs()) == ["Use npm"]


def test_an_overruled_belief_takes_a_wording_later(amnesia):
    wrong = amnesia.remember("Use npm")
    amnesia("correct", wrong)
    right = amnesia.json("correct", wrong, "Use pnpm")
    assert amnesia.json("why", wrong)["replaced_by"]["id"] == right["id"]
    assert amnesia.recall("npm") == ["Use pnpm"]
    amnesia("undo")
    assert amnesia.beliefs() == {}
    assert amnesia.json("why", wrong)["belief"]["overruled"]


def test_an_undone_correction_cannot_be_corrected(amnesia):
    right = amnesia.json("correct", amnesia.remember("Use npm"), "Use yarn")["id"]
    amnesia("undo")
    assert '"Use npm"' in amnesia("correct", right, "Use pnpm", status=2).err


@pytest.mark.parametrize("seed", range(12))
def test_no_order_of_changes_puts_two_wordings_in_force(seed):
    chance = random.Random(seed)
    with open_user_store() as store:
        commands.remember(store, "Use tool0", author=PERSON, scope=None)
        done = 0
        for number in range(1, 80):
            belief = chance.choice(beliefs.with_status(store)[-4:]).id
            author = chance.choice([PERSON, PERSON, Author.agent("codex")])
            step = chance.choice(["reword", "reword", "retract", "confirm", "undo", "undo"])
            try:
                if step == "undo":
                    commands.undo(store, belief, author=author)
                elif step == "confirm":
                    commands.confirm(store, belief, author=author)
                else:
                    text = f"Use tool{number}" if step == "reword" else None
                    commands.correct(store, belief, text, author=author)
                done += 1
            except AmnesiaError:
                pass
            assert len(beliefs.with_status(store, [Status.ACTIVE])) <= 1
    assert done > 5
