import pytest
from freezegun import freeze_time

from tests.builders import ClaudeSession
from tests.habits import proposal, say

SAID = "Money is  kept in CENTS, floats bit us once. Also name tables in the plural."
QUOTE = "money is kept in cents"
CENTS = "Store money as integer cents."


@pytest.fixture
def session(home):
    built = ClaudeSession(home, "a").prompt(SAID).reply("The tests need Docker running.")
    built.write()
    return built


def test_a_true_quote_passes_as_it_stands_in_the_session(amnesia, distil, session):
    with freeze_time("2026-03-02 09:45"):
        assert distil(proposal(CENTS, (session, QUOTE), confidence=1))["added"] == 1
        belief = amnesia.beliefs()[CENTS]
    at = "2026-03-02T09:00:00.000+00:00"
    assert belief["evidence"] == [
        {"session": "claude-code:a", "at": at, "quote": "Money is  kept in CENTS"}
    ]
    assert (belief["origin"], belief["project"], belief["confidence"]) == ("inferred", "shop", 0.5)


@pytest.mark.parametrize(
    ("evidence", "why"),
    [
        ([("claude-code:invented", QUOTE)], "session not in the batch"),
        ([("claude-code:robot", "robots keep euros")], "session not in the batch"),
        ([("claude-code:a", "money is kept in euros")], "quote not in the session"),
        ([("claude-code:a", "")], "quote not in the session"),
        ([("claude-code:a", "in the")], "quote not in the session"),
        ([("claude-code:a", ".*")], "quote not in the session"),
        ([("claude-code:a", "The tests need Docker")], "not the person's words"),
        ([], "no evidence"),
    ],
)
@pytest.mark.usefixtures("session")
def test_a_claim_without_true_evidence_is_dropped(home, amnesia, distil, evidence, why):
    say(home, "robot", "robots keep euros", headless=True)
    done = distil(proposal(CENTS, *evidence))
    assert (done["added"], done["dropped"], done["dropped_because"]) == (0, 1, {why: 1})
    assert amnesia.beliefs() == {}


def test_a_pitfall_may_rest_on_the_agents_words_and_false_quotes_fall_away(
    amnesia, distil, session
):
    distil(
        proposal("Start Docker.", (session, "tests need Docker"), (session, "nope"), kind="pitfall")
    )
    assert len(amnesia.beliefs()["Start Docker."]["evidence"]) == 1


def test_a_malformed_claim_costs_only_itself(distil, session):
    good = proposal(CENTS, (session, QUOTE))
    done = distil("text", None, good | {"type": "mood"}, good | {"text": "[secret]"}, good)
    assert (done["added"], done["dropped"]) == (1, 4)


def test_a_models_text_is_stripped(amnesia, distil, session):
    distil(proposal("Cents,\nsee /home/pat/acme/y \x1b[2J", (session, QUOTE), origin="corrected"))
    assert amnesia.beliefs()["Cents, see [path]"]["origin"] == "inferred"


@freeze_time("2026-03-02 09:45")
def test_more_sessions_raise_confidence_up_to_the_cap(home, amnesia, distil):
    confidences, known = [], {}
    for name in "abcd":
        session = say(home, name, SAID)
        distil(proposal(f"Cents, wording {name}.", (session, QUOTE), confidence=7, **known))
        (belief,) = amnesia.beliefs().values()
        known = {"reinforces": belief["id"][:8]}
        confidences.append(belief["confidence"])
    assert confidences == [0.5, 0.65, 0.75, 0.75]
    assert belief["text"] == "Cents, wording a."


@pytest.mark.parametrize(("day", "winner"), [(9, "Use decimals."), (1, CENTS)])
def test_of_two_contrary_guesses_the_newer_holds(home, amnesia, distil, session, day, winner):
    distil(proposal(CENTS, (session, QUOTE)))
    old = amnesia.beliefs()[CENTS]["id"]
    other = say(home, "b", "we keep money in decimals", day=day)
    distil(proposal("Use decimals.", (other, "money in decimals"), replaces=old[:8]))
    assert list(amnesia.beliefs()) == [winner]
    assert len(amnesia.beliefs("--status", "superseded")) == 1


def test_a_guess_against_the_persons_word_only_becomes_a_suggestion(amnesia, distil, session):
    amnesia("ingest")
    stated = amnesia.remember("Use decimals.", "--project", "shop")
    distil(proposal(CENTS, (session, QUOTE), replaces=stated[:8]))
    assert amnesia.beliefs()[CENTS]["status"] == "suggested"
    assert amnesia.recall("cents decimals", "--project", "shop") == ["Use decimals."]


def test_a_correction_holds_against_new_words(home, amnesia, gemini, distil, session):
    distil(proposal(CENTS, (session, QUOTE)))
    amnesia("correct", amnesia.beliefs()[CENTS]["id"], "Use Decimal for amounts.")
    session.wait(minutes=1).prompt("go on").write()
    other = say(home, "b", "cents again please", day=3)
    done = distil(
        proposal(
            "Amounts are whole numbers of the smallest unit.", (session, "kept in cents, floats")
        ),
        proposal("The user prefers storing money in integer cents", (other, "cents again")),
        proposal("Name tables in the plural.", (session, "name tables in the plural")),
    )
    assert (done["added"], done["dropped"]) == (1, 2)
    assert (
        f'{{"text":"{CENTS}","correction":"Use Decimal for amounts."}}' in gemini.requests[1].text
    )


def test_only_a_preference_can_be_for_everywhere(home, amnesia, distil, session):
    other = say(home, "b", SAID, cwd="/home/pat/blog")
    distil(
        proposal("Be brief.", (session, QUOTE), kind="preference", scope="everywhere"),
        proposal(CENTS, (session, QUOTE), (other, QUOTE), scope="everywhere"),
    )
    found = [(b["project"], b["sessions"]) for b in amnesia.json("beliefs")["beliefs"]]
    assert sorted(found, key=str) == [("blog", 1), ("shop", 1), (None, 1)]


def test_review_settles_suggestions(amnesia, distil, session):
    words = ("money is", "kept in cents", "floats bit", "name tables", "the plural")
    distil(*(proposal(f"Guess: {w}.", (session, w), confidence=0.4) for w in words))
    assert amnesia.recall("guess", "--project", "shop") == []
    assert "5 suggestions" in amnesia("beliefs").err
    assert "Settled 3 of 5" in amnesia("review", typed="y\nwhat\nn\ne\nBetter words\ns\n").out
    states = sorted((b["status"], b["origin"]) for b in amnesia.beliefs().values())
    assert states == [
        ("active", "corrected"),
        ("active", "stated"),
        *[("suggested", "inferred")] * 2,
    ]
