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


def by_menu(home, answer="Postgres"):
    session = asked(home).call(
        "AskUserQuestion", questions=[{"question": "Which?", "options": OPTIONS}]
    )
    return session.wait(minutes=1).result("ok", toolUseResult={"answers": {"Which?": answer}})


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


@pytest.mark.parametrize(
    "settled",
    [
        lambda home: by_yes(home, "Yes. Don't forget the tests, but keep them short."),
        lambda home: by_menu(home, "Nightly\nRedis, Postgres"),
        lambda home: by_menu(home, ""),  # the transcript has lost which option it was
    ],
)
def test_a_yes_with_more_to_it_is_still_a_yes(home, amnesia, distil, settled):
    (session := settled(home)).write()
    distil(proposal(DECISION, (session, REASON), kind="decision"))
    assert amnesia.beliefs()[DECISION]["status"] == "active"


def test_a_plan_of_which_stripping_leaves_nothing_is_no_assent(home, distil):
    session = asked(home).reply(ADVICE).user("Implement the following plan:\n\n\x1b[0m")
    session.write()
    assert distil(proposal(DECISION, (session, REASON), kind="decision"))["added"] == 0


@pytest.mark.parametrize("keywords", ["redis, job queue", ["redis", None, 5, "job queue"]])
def test_odd_keywords_do_not_cost_the_belief(home, amnesia, distil, keywords):
    (session := by_yes(home)).write()
    distil(proposal(DECISION, (session, REASON), kind="decision", keywords=keywords))
    assert amnesia.beliefs()[DECISION]["tags"] == ["redis", "job-queue"]


def test_the_agents_own_account_does_not_retire_a_rule(home, amnesia, distil):
    rule, done = "Keep every job in Postgres.", "The mailer was moved to a Redis list."
    distil(
        proposal(rule, (say(home, "a", "we keep every job in Postgres"), "every job in Postgres"))
    )
    later = ClaudeSession(home, "b", start="2026-03-05T09:00Z").prompt("speed up the mailer")
    later.reply(done).write()
    distil(proposal(done, (later, done), kind="event", replaces=amnesia.beliefs()[rule]["id"][:8]))
    statuses = {text: belief["status"] for text, belief in amnesia.beliefs().items()}
    assert statuses == {rule: "active", done: "suggested"}


def test_a_secret_that_is_told_later_leaves_the_keywords(home, amnesia, distil):
    (session := by_yes(home, "Yes. Connect with Zanzibar7Quokka")).write()
    keywords = ["redis", "Zanzibar7Quokka", "Zanzibar7Quokka login"]
    distil(proposal(DECISION, (session, REASON), kind="decision", keywords=keywords))
    session.wait(minutes=1).prompt("the password is Zanzibar7Quokka").write()
    amnesia("ingest")
    assert amnesia.beliefs()[DECISION]["tags"] == ["redis"]
    assert b"zanzibar7quokka" not in amnesia.stored_bytes().lower()


def test_forgetting_reaches_the_copy_of_a_plan_that_opens_the_next_session(home, amnesia, distil):
    rule = "Never deploy the zanzibar service on Fridays."
    plan = f"{PLAN}On Fridays the zanzibar service is not to be deployed, so this waits."
    first = ClaudeSession(home, "a").prompt(rule).call("ExitPlanMode", plan=plan)
    first.write()
    ClaudeSession(home, "b").user(f"Implement the following plan:\n\n{plan}").edit("a.py").write()
    distil(proposal(rule, (first, rule)))
    amnesia("forget", amnesia.beliefs()[rule]["id"], "--yes")
    assert b"zanzibar" not in amnesia.stored_bytes()
    assert REASON.encode() in amnesia.stored_bytes()


def test_a_plan_that_is_first_read_after_forgetting_brings_nothing_back(home, amnesia, distil):
    rule = "Never deploy the zanzibar service on Fridays."
    (session := ClaudeSession(home, "a").prompt(rule).wait(minutes=1)).write()
    distil(proposal(rule, (session, rule)))
    amnesia("forget", amnesia.beliefs()[rule]["id"], "--yes")
    session.call("ExitPlanMode", plan=f"{PLAN}{rule}").write()
    amnesia.configure('exclude = ["/elsewhere"]')  # as an upgrade does, this reads all again
    amnesia("ingest")
    assert b"zanzibar" not in amnesia.stored_bytes()


def test_a_decision_may_quote_the_ban_that_led_to_it(home, amnesia, distil):
    chosen, ban = "GHCR was chosen over Docker Hub, because of rate limits.", "Don't use Docker Hub"
    distil(proposal(chosen, (say(home, "a", f"{ban}. It has rate limits."), ban), kind="decision"))
    assert amnesia.beliefs()[chosen]["status"] == "active"


@pytest.mark.parametrize("words", [112, 116, 120])
def test_a_plan_that_ends_a_long_session_is_not_left_out(home, amnesia, gemini, distil, words):
    amnesia.configure("[model]\nbatch_tokens = 1000")
    session = ClaudeSession(home, "a")
    for name in ("one", "two"):
        session.prompt(f"{name} " + "many words " * words).wait(minutes=1)
    session.call("ExitPlanMode", plan=PLAN).wait(minutes=1).result("Approved.").write()
    distil()
    assert any(REASON in request.text for request in gemini.requests)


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
        lambda home: by_yes(home, "Ok. But use Redis instead."),
        lambda home: by_yes(home, "Makes sense.\nActually no, leave it for now"),
        lambda home: by_yes(home, "ok forget it"),
        lambda home: by_yes(home, "按钮的颜色太深了"),
        lambda home: by_menu(home, "Neither, we need no queue"),
        lambda home: turned_down(home).prompt("Let's try a different approach"),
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


def test_keywords_are_stripped_again_when_the_rules_tighten(home, amnesia, distil):
    (session := by_yes(home)).write()
    keywords = ["redis", "acme/billing/jobs.py"]
    distil(proposal(DECISION, (session, REASON), kind="decision", keywords=keywords))
    assert amnesia.beliefs()[DECISION]["tags"] == keywords
    amnesia.configure("keep_relative_paths = false")
    amnesia("ingest")
    assert amnesia.beliefs()[DECISION]["tags"] == ["redis"]
    assert b"acme/billing" not in amnesia.stored_bytes()
