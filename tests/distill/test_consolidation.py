"""Tidying what was inferred, and how a model's answer meets the beliefs that are already there."""

import json

import pytest

from tests.builders import ClaudeSession
from tests.habits import proposal, say
from tests.repositories import repository

TESTS, SUITE = "Run the tests before a commit.", "Never commit without running the suite."
ONE = "Run the whole test suite before every commit."


def short(amnesia, text):
    return amnesia.beliefs()[text]["id"][:8]


def guesses_in(request):
    document = json.loads(request.text)
    scopes = [document["everywhere"], *document["projects"]]
    return {guess["text"]: guess for scope in scopes for guess in scope["guesses"]}


def merging(text, *sources, **more):
    def answer(request):
        ids = [guesses_in(request)[source]["id"] for source in sources]
        return {
            "beliefs": [{"from": ids, "text": text, "type": "preference", "confidence": 0.9} | more]
        }

    return answer


def retiring(text, reason="not lasting"):
    return lambda request: {
        "beliefs": [],
        "retire": [{"id": guesses_in(request)[text]["id"], "reason": reason}],
    }


@pytest.fixture
def twins(home):
    """Two proposals that say the same, from two sessions."""

    def build(**where):
        one = say(home, "a", "run the tests first")
        other = say(home, "b", "you skipped the suite", day=3, **where)
        return (
            proposal(TESTS, (one, "run the tests first"), kind="preference"),
            proposal(SUITE, (other, "skipped the suite"), kind="preference"),
        )

    return build


def test_twins_become_one_with_all_the_evidence_and_can_be_parted_again(
    home, amnesia, gemini, distil, twins
):
    done = distil(*twins(), tidy=merging(ONE, TESTS, SUITE))
    assert guesses_in(gemini.requests[1])[SUITE]["quotes"] == ["skipped the suite"]
    assert (done["merged"], list(amnesia.beliefs())) == (1, [ONE])
    assert amnesia.beliefs()[ONE]["sessions"] == 2
    assert amnesia.json("distill")["requests"] == 0
    assert "merged" in amnesia("why", amnesia.beliefs("--status", "superseded")[SUITE]["id"]).out

    amnesia("undo", status=1)  # without an id it takes back only what the person did
    amnesia("undo", short(amnesia, ONE))
    assert {text: b["sessions"] for text, b in amnesia.beliefs().items()} == {TESTS: 1, SUITE: 1}
    later = say(home, "c", "use tabs, and short names", day=4)
    distil(
        proposal("Use tabs.", (later, "use tabs")), proposal("Short names.", (later, "short names"))
    )
    assert set(guesses_in(gemini.requests[-1])) == {"Use tabs.", "Short names."}


def test_a_merged_twin_that_is_found_again_feeds_the_survivor(home, amnesia, distil, twins):
    distil(*twins(), tidy=merging(ONE, TESTS, SUITE))
    for day, text in enumerate((SUITE, TESTS), 4):
        again = say(home, f"s{day}", "the suite, please", day=day)
        distil(proposal(text, (again, "the suite"), kind="preference"))
    assert {text: b["sessions"] for text, b in amnesia.beliefs().items()} == {ONE: 4}


def test_overruling_or_forgetting_the_survivor_reaches_its_twins(home, amnesia, distil, twins):
    distil(*twins(), tidy=merging(ONE, TESTS, SUITE))
    wrong = short(amnesia, ONE)
    amnesia("correct", wrong)
    again = say(home, "c", "the suite, please", day=4)
    assert distil(proposal(SUITE, (again, "the suite"), kind="preference"))["dropped"] == 1
    amnesia("forget", wrong, "--yes")
    assert SUITE.encode() not in amnesia.stored_bytes()


def test_what_holds_in_two_projects_is_lifted_only_if_the_model_says_so(amnesia, distil, twins):
    pair = twins(cwd="/home/pat/blog")

    def both_ways(request):
        plain, lifted = (
            merging(ONE, TESTS, SUITE, scope=s)(request) for s in ("project", "everywhere")
        )
        return {"beliefs": plain["beliefs"] + lifted["beliefs"]}

    assert distil(*pair, tidy=both_ways)["dropped_because"] == {"from different projects": 1}
    (belief,) = amnesia.beliefs().values()
    assert (belief["project"], belief["sessions"]) == (None, 2)


def test_the_persons_own_beliefs_cannot_be_touched_or_revived(amnesia, distil, twins):
    pair = twins()
    amnesia("ingest")
    own = amnesia.remember("Run the linter before a commit.", "--project", "shop")[:8]
    amnesia("correct", amnesia.remember("Deploy on Fridays.", "--project", "shop"))

    def hostile(request):
        revived = merging("Deploy on Fridays.", TESTS)(request)["beliefs"][0]
        ids = [own, guesses_in(request)[SUITE]["id"]]
        return {
            "beliefs": [revived, revived | {"from": ids, "text": ONE}],
            "retire": [{"id": own, "reason": "reversed"}, 7],
        }

    assert distil(*pair, tidy=hostile)["dropped"] == 4
    assert set(amnesia.beliefs()) == {TESTS, SUITE, "Run the linter before a commit."}


def test_only_the_near_lines_of_instruction_files_are_shown(
    home, amnesia, gemini, distil, tmp_path
):
    folder = repository(tmp_path / "shop")
    (folder / "CLAUDE.md").write_text(
        "- Run all tests before each commit\n- The mascot is a walrus\n"
    )
    session = say(home, "a", "run the tests first, and use tabs", cwd=str(folder))
    found = (
        proposal(TESTS, (session, "run the tests")),
        proposal("Use tabs.", (session, "use tabs")),
    )
    assert distil(*found, tidy=retiring(TESTS, "already settled"))["retired"] == 1
    assert json.loads(gemini.requests[1].text)["projects"][0]["settled"] == [
        "Run all tests before each commit"
    ]
    assert list(amnesia.beliefs()) == ["Use tabs."]


def test_a_models_wording_wins_over_an_offline_one_for_good(home, amnesia, distil):
    session = say(home, "a", "From now on, always use pnpm")
    amnesia("run")
    (offline,) = amnesia.beliefs().values()
    better = "Install packages with pnpm."
    distil(proposal(better, (session, "always use pnpm"), reinforces=offline["id"][:8]))
    amnesia("distill", "--withdraw")
    say(home, "b", "From now on, always use pnpm", day=3)
    amnesia("run")
    assert {text: b["sessions"] for text, b in amnesia.beliefs().items()} == {better: 2}


@pytest.fixture
def count(home, amnesia):
    """Work with pytest in three sessions, and a way to add another."""

    def work(name, prompt="go on with the cart"):
        session = ClaudeSession(home, name).prompt(prompt).shell("pytest")
        session.write()
        amnesia("distill", "--withdraw")
        amnesia("run")
        return session

    for name in "abc":
        work(name)
    return work


def test_a_count_that_is_reinforced_stays_a_count(amnesia, distil, count):
    session = count("d", "pytest is what we use")
    (measured,) = amnesia.beliefs("--origin", "measured").values()
    distil(proposal("Use pytest.", (session, "pytest is what"), reinforces=measured["id"][:8]))
    assert amnesia.beliefs()[measured["text"]] == measured
    count("e")
    assert list(amnesia.beliefs("--origin", "measured")) == [
        "Runs tests with `pytest` here (5 of 5 sessions)"
    ]


def test_a_disputed_count_is_withheld_while_the_objection_stands(amnesia, distil, count):
    session = count("d", "bare pytest is a mistake of yours, it takes tox")
    (measured,) = amnesia.beliefs("--origin", "measured").values()
    distil(proposal("Test with tox.", (session, "it takes tox"), replaces=measured["id"][:8]))
    count("e")
    assert amnesia.beliefs("--origin", "measured") == {}
    amnesia("correct", short(amnesia, "Test with tox."))
    count("f")
    assert len(amnesia.beliefs("--origin", "measured")) == 1


def test_triggers_are_checked_and_a_failure_must_have_happened(home, amnesia, gemini):
    session = (
        ClaudeSession(home)
        .prompt("migrate")
        .shell("alembic upgrade", ok=False, output="Error: locked")
    )
    session.reply("It failed because the server holds the lock. Stop it. Done.").write()
    (failure,) = (event["failure"] for event in amnesia.events(session, "tool"))
    about = {"programs": ["alembic", "rm -rf /; x"], "paths": ["db/*.sql", "/etc/x", "../y"]}
    cited = (session, "the server holds the lock")
    found = [
        proposal("Stop the server first.", cited, kind="pitfall", failure=f"#{failure}", **about),
        proposal(
            "Run `uv run pytest` after editing schema.sql.", cited, kind="fact", failure="0badf00d"
        ),
    ]
    gemini.answer({"beliefs": found}).answer({"beliefs": []})
    amnesia("distill", "--yes")
    expected = [
        ["program:alembic", "path:db/*.sql", f"failure:{failure}"],
        ["program:uv run pytest", "path:schema.sql"],
    ]
    assert sorted(belief["triggers"] for belief in amnesia.beliefs().values()) == expected
    amnesia("export", "all.jsonl")
    amnesia.start_afresh()
    amnesia("import", "all.jsonl")
    assert sorted(belief["triggers"] for belief in amnesia.beliefs().values()) == expected


@pytest.mark.parametrize(
    ("text", "more", "why"),
    [
        ("Deploy on Fridays from a laptop.", {}, "does not follow from its guesses"),
        (f"{ONE} See https://example.com/x", {}, "does not follow from its guesses"),
        ("Never run the tests before a commit.", {}, "does not follow from its guesses"),
        (ONE, {"confidence": 0.1}, "too unsure to replace a served belief"),
    ],
)
def test_a_merge_passes_a_gate(amnesia, distil, twins, text, more, why):
    done = distil(*twins(), tidy=merging(text, TESTS, SUITE, **more))
    assert (done["dropped_because"], set(amnesia.beliefs())) == ({why: 1}, {TESTS, SUITE})


def test_a_sweeping_retirement_waits_for_the_person(amnesia, distil, twins):
    def everything(request):
        going = [{"id": g["id"], "reason": "not lasting"} for g in guesses_in(request).values()]
        return {"beliefs": [], "retire": going}

    done = distil(*twins(), tidy=everything)
    assert (done["retired"], done["doubted"]) == (0, 2)
    assert set(amnesia.beliefs("--status", "active")) == {TESTS, SUITE}
    assert "a model would retire it (not lasting)" in amnesia("review", typed="y\nn\n").out
    ((_, kept),) = amnesia.beliefs().items()
    assert (kept["origin"], kept["reason"]) == ("stated", "")
    assert "proposed for retirement as not lasting" in amnesia("why", kept["id"]).out


def test_a_retired_rule_that_is_said_again_comes_back_to_stay(home, amnesia, distil, twins):
    distil(*twins(), tidy=retiring(TESTS))
    assert list(amnesia.beliefs()) == [SUITE]
    again = say(home, "c", "I said to run the tests first", day=5)
    distil(proposal(TESTS, (again, "run the tests first"), kind="preference"), tidy=retiring(TESTS))
    assert amnesia.beliefs()[TESTS]["status"] == "active"
