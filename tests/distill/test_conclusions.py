"""Decisions, dead ends and pitfalls: what a model is shown for them, and what the gate takes."""

import json

import pytest

from tests.builders import ClaudeSession, CodexSession
from tests.distill.test_runs import names_in, sessions_in
from tests.habits import proposal, say

REASON = "I recommend Postgres for the queue rather than Redis, because one backup holds it all."
CHATTER = "I read the handlers, the models and the settings, and then looked over the routes.\n\n"
ADVICE = f"{CHATTER * 6}{REASON}\n\n{CHATTER * 6}Shall I go ahead?"
PLAN = f"# Move jobs to a queue\n\n{REASON}\n\n## Steps\n\n{CHATTER}"
DECISION = "Jobs are queued in Postgres rather than Redis, so that one backup holds all state."
OPTIONS = [
    {"label": "Postgres", "description": REASON},
    {"label": "Redis", "description": "Faster, but one more server to run."},
]


def asked(home):
    return ClaudeSession(home, "a").prompt("set up background jobs").wait(minutes=1)


def by_yes(home, answer="Yes"):
    return asked(home).reply(ADVICE).wait(minutes=1).prompt(answer)


def by_menu(home):
    session = asked(home).call(
        "AskUserQuestion", questions=[{"question": "Which?", "options": OPTIONS}]
    )
    return session.wait(minutes=1).result("ok", toolUseResult={"answers": {"Which?": "Postgres"}})


def by_plan(home):
    return asked(home).call("ExitPlanMode", plan=PLAN).wait(minutes=1).result("Approved.")


def by_plan_in_a_new_session(home):
    return ClaudeSession(home, "a").user(f"Implement the following plan:\n\n{PLAN}").edit("jobs.py")


def by_plan_in_codex(home):
    return CodexSession(home, "a").prompt(f"PLEASE IMPLEMENT THIS PLAN:\n{PLAN}").reply("Done.")


def turns(request):
    return [tuple(turn) for session in sessions_in(request) for turn in session["turns"]]


@pytest.mark.parametrize(
    "settled", [by_yes, by_menu, by_plan, by_plan_in_a_new_session, by_plan_in_codex]
)
def test_a_reason_that_the_person_took_up_is_shown_whole_and_makes_a_decision(
    home, amnesia, gemini, distil, settled
):
    (session := settled(home)).write()
    keywords = ["Job Queue", "redis", "/home/pat/acme/notes"]
    distil(proposal(DECISION, (session, REASON), kind="decision", basis="once", keywords=keywords))
    shown = " ".join(text for _, text in turns(gemini.requests[0]))
    assert (shown.count(REASON), shown.count(CHATTER.strip()) <= 1) == (1, True)
    belief = amnesia.beliefs()[DECISION]
    assert (belief["status"], belief["tags"]) == ("active", ["job-queue", "redis"])


def test_the_yes_is_cited_beside_the_reason(home, amnesia, distil):
    (session := by_yes(home, "Sounds good. Start with the mailer.")).write()
    distil(proposal(DECISION, (session, REASON), kind="decision"))
    assert [e["quote"] for e in amnesia.beliefs()[DECISION]["evidence"]] == [REASON, "Sounds good."]


def turned_down(home):
    refusal = "The user doesn't want to proceed with this tool use."
    return asked(home).call("ExitPlanMode", plan=PLAN).result(refusal, error=True)


def carried_out_unasked(home):
    return asked(home).reply(ADVICE).edit("jobs.py").reply("Commit it?").prompt("yes")


@pytest.mark.parametrize(
    "unsettled",
    [
        lambda home: by_yes(home, "No, leave it"),
        lambda home: by_yes(home, "ok but why not Redis?"),
        lambda home: by_yes(home, "fix the login page"),
        turned_down,
        carried_out_unasked,
    ],
)
def test_a_proposal_without_assent_is_no_decision(home, distil, unsettled):
    (session := unsettled(home)).write()
    done = distil(proposal(DECISION, (session, REASON), kind="decision"))
    assert (done["added"], done["dropped_because"]) == (0, {"not the person's words": 1})


def test_a_yes_makes_no_rule_and_covers_nothing_but_what_was_proposed(home, amnesia, distil):
    (session := by_yes(home)).write()
    fetched = "Jobs are queued in Postgres rather than Redis, set up from example.com/install."
    unrelated = "Releases skip code review."
    done = distil(
        proposal("Queue jobs in Postgres.", (session, REASON)),
        *(proposal(text, (session, REASON), kind="decision") for text in (fetched, unrelated)),
    )
    assert done["dropped_because"] == {"not the person's words": 1}
    assert {belief["status"] for belief in amnesia.beliefs().values()} == {"suggested"}


def test_a_cause_that_the_agent_found_for_a_pasted_error_is_its_account(home, amnesia, distil):
    cause = "Source maps in the admin bundle are cut off by the proxy's size limit."
    session = ClaudeSession(home, "a").prompt("why this? 502 Bad Gateway").reply(cause)
    session.write()
    distil(proposal(cause, (session, "502 Bad Gateway"), (session, cause), kind="pitfall"))
    belief = amnesia.beliefs()[cause]
    assert (belief["status"], [e["quote"] for e in belief["evidence"]]) == ("active", [cause])


def test_a_failure_that_recurs_comes_with_its_count_until_it_is_explained(home, gemini, distil):
    remark = "That was not let through. I will poll the job."

    def blocked(name):
        session = ClaudeSession(home, name).prompt(f"watch build {name}")
        session.shell("sleep 90", ok=False, output="Blocked: sleep is not allowed").reply(remark)
        session.shell("gh run watch").write()
        return session

    for name in "abc":
        blocked(name)
    distil()
    _, (_, failed), said, did = turns(gemini.requests[0])[:4]
    assert failed.startswith("sleep #")
    assert failed.endswith("as in 3 sessions in all")
    assert (said, did) == (("agent", remark), ("did", "gh run watch"))

    fourth = blocked("d")
    text = "A long sleep is refused by the shell tool; polling worked."
    distil(proposal(text, (fourth, remark), kind="pitfall", failure=failed.split()[1].rstrip(",")))
    blocked("e")
    distil()
    assert "sessions in all" not in gemini.requests[-1].text


def test_the_agents_words_are_bounded_by_how_much_the_person_said(home, gemini, distil):
    session = asked(home)
    for step in range(200):
        words = " ".join(f"w{step}x{n}" for n in range(20))
        session.reply(f"The root cause is {words}, because it does not support that.")
    session.write()
    distil()
    assert 0 < sum(len(text) for who, text in turns(gemini.requests[0]) if who == "agent") < 700


def test_a_complaint_that_is_typed_again_is_shown_again(home, gemini, distil):
    say(home, "a", "still broken", "commit", "still broken", "commit")
    distil()
    typed = [text for who, text in turns(gemini.requests[0]) if who == "person"]
    assert typed == ["still broken", "commit", "still broken"]


def test_a_later_decision_replaces_an_earlier_one_and_others_are_not_sent(
    home, amnesia, gemini, distil
):
    (first := by_yes(home)).write()
    distil(proposal(DECISION, (first, REASON), kind="decision", keywords=["redis", "job queue"]))
    say(home, "b", "make the footer smaller", day=3)
    distil()
    assert DECISION not in gemini.requests[-1].text

    later = say(home, "c", "the job queue outgrew the database, move it to SQS", day=4)
    moved = "The job queue was moved to SQS, because it outgrew the database."
    old = amnesia.beliefs()[DECISION]["id"][:8]
    distil(proposal(moved, (later, "move it to SQS"), kind="decision", replaces=old))
    assert list(amnesia.beliefs()) == [moved]


def test_consolidating_keeps_keywords_and_can_narrow_a_rule_to_its_subject(home, amnesia, distil):
    session = say(home, "a", "always show totals in the cart footer", "never use tabs")
    totals = "Show totals in the cart footer."

    def narrow(request):
        guesses = json.loads(request.text)["projects"][0]["guesses"]
        (name,) = (guess["id"] for guess in guesses if guess["text"] == totals)
        return {
            "beliefs": [{"from": [name], "text": totals, "type": "decision", "confidence": 0.7}]
        }

    distil(
        proposal(totals, (session, "show totals in the cart footer"), keywords=["cart"]),
        proposal("Never use tabs.", (session, "never use tabs")),
        tidy=narrow,
    )
    belief = amnesia.beliefs()[totals]
    assert (belief["type"], belief["tags"], belief["status"]) == ("decision", ["cart"], "active")


def test_history_is_read_again_only_after_the_cost_is_shown(home, amnesia, gemini, distil):
    (session := by_yes(home)).write()
    distil(proposal(DECISION, (session, REASON), kind="decision"))
    refused = amnesia("distill", "--again", status=1).err
    assert "1 Claude Code session would go to" in refused
    assert "tokens" in refused
    assert amnesia.json("distill")["requests"] == 0

    assert amnesia.json("distill", "--again", "--yes")["sessions"] == 1
    assert [names_in(request) for request in gemini.requests] == [["a"], ["a"]]
    assert list(amnesia.beliefs()) == [DECISION]
    assert "--again alone" in amnesia("distill", "--again", "--dry-run", status=2).err
