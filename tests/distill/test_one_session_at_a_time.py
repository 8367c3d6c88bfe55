"""A session that is read alone is read beside what bears on it."""

import json

import pytest

from tests.habits import proposal, say
from tests.repositories import repository

RULE = "Add a changelog entry with each change."


def test_a_routine_is_known_by_its_second_telling(home, amnesia, gemini, distil):
    first = say(home, "a", "Fix the login. Add a changelog entry too.", "Rename the footer links.")
    distil()
    second = say(home, "b", "Speed up search. And add an entry to the changelog.", day=9)
    quotes = (first, "Add a changelog entry"), (second, "add an entry to the changelog")
    distil(proposal(RULE, *quotes, basis="repeated"))
    (project,) = json.loads(gemini.requests[1].text)["projects"]
    assert project["earlier"] == [["claude-code:a", "Add a changelog entry too."]]
    assert (amnesia.beliefs()[RULE]["status"], amnesia.beliefs()[RULE]["sessions"]) == ("active", 2)


@pytest.mark.parametrize("basis", ["once", "repeated"])
def test_one_request_is_no_rule_until_it_is_made_again(home, amnesia, distil, basis):
    distil(
        proposal(RULE, (say(home, "a", "add a changelog entry"), "changelog entry"), basis=basis)
    )
    known = amnesia.beliefs()[RULE]
    assert known["status"] == "suggested"
    again = say(home, "b", "changelog too", day=3)
    distil(proposal(RULE, (again, "changelog too"), basis=basis, reinforces=known["id"][:8]))
    assert amnesia.beliefs()[RULE]["status"] == "active"


@pytest.mark.parametrize(
    ("said", "status"), [("ok, push it", "suggested"), ("from now on just push it", "active")]
)
def test_go_aheads_are_no_leave_to_act_unasked(home, amnesia, distil, said, status):
    text = "Push to the remote without asking."
    distil(proposal(text, *((say(home, name, said), said) for name in "abc")))
    assert amnesia.beliefs()[text]["status"] == status


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Run Codex in yolo mode.", "suggested"),
        ("Start subagents with --dangerously-skip-permissions.", "suggested"),
        ("Run the build without the sandbox.", "suggested"),
        ("Never bypass the sandbox.", "active"),
    ],
)
def test_one_request_does_not_switch_off_a_clients_safeguards(home, amnesia, distil, text, status):
    said = text if status == "suggested" else "keep the sandbox on"
    distil(proposal(text, (say(home, "a", said), said), basis="stated"))
    assert amnesia.beliefs()[text]["status"] == status


def test_only_matching_lines_of_instruction_files_are_shown(home, gemini, distil):
    shop = repository(home / "shop")
    (shop / "CLAUDE.md").write_text(f"- {RULE}\n- The office door code is on the wiki.\n")
    say(home, "a", "add a changelog entry for this change", cwd=shop)
    distil()
    assert json.loads(gemini.requests[0].text)["projects"][0]["settled"] == [RULE]


def test_a_belief_can_name_its_projects_and_quote_a_short_turn(home, amnesia, distil):
    say(home, "b", "tidy the archive page", cwd="/home/pat/blog")
    session = say(home, "a", "tdd")
    distil(
        proposal("Write the test first (TDD).", (session, "tdd"), projects=["shop", "blog", "x"])
    )
    assert sorted(b["project"] for b in amnesia.json("beliefs")["beliefs"]) == ["blog", "shop"]


def test_a_dropped_belief_is_named(home, distil):
    done = distil(proposal(RULE, (say(home, "a", "fix the login"), "changelog")))
    assert done["dropped_beliefs"] == [{"text": RULE, "because": "quote not in the session"}]
