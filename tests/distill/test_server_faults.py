"""A server that cannot do the job fails the run, and no session pays for it."""

import pytest
from freezegun import freeze_time

from amnesia.serving.opening import open_user_store
from amnesia.store import distilled
from amnesia.store.distilled import Progress
from tests.habits import proposal, say

NOTHING = {"beliefs": []}
RULE = "Money is kept in whole cents."
RUNS = 6


@pytest.fixture
def server(amnesia, gemini):
    amnesia.configure(gemini.openai_settings)
    return gemini


def cut_to(server, tokens):
    server.context = tokens
    server.answer(NOTHING, times=RUNS)


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (lambda s: s.fail(400, "It exceeds the context size", times=RUNS), "OLLAMA_CONTEXT_LENGTH"),
        (lambda s: s.fail(422, "No such response_format", times=RUNS), "json_schema"),
        (lambda s: cut_to(s, 1024), "read only 1,024 of about"),
        (lambda s: s.cut_off(times=RUNS), "OLLAMA_CONTEXT_LENGTH"),
        (lambda s: s.answer("Sure! Here you go.", times=RUNS), "no usable answer"),
        (lambda s: s.fail(500, times=3 * RUNS), "overloaded or failing"),
    ],
)
def test_every_run_fails_until_the_server_is_mended(home, amnesia, server, fault, said):
    session = say(home, "a", "money in whole cents")
    fault(server)
    for _ in range(RUNS):
        done = amnesia.json("distill", "--yes", status=1)
        assert said in done["stopped"]
        assert (done["sessions"], done["waiting"], done["given_up"]) == (0, 1, 0)
    server.context = 16_384
    server.answer({"beliefs": [proposal(RULE, (session, "whole cents"))]})
    assert amnesia.json("distill")["added"] == 1


def test_a_rejected_session_holds_up_no_other_and_is_never_given_up_on(home, amnesia, server):
    say(home, "long", "too much", day=1)
    for day in range(2, RUNS):
        server.fail(400, "The prompt is too long")
        done = amnesia.json("distill", "--yes", status=1)
        assert (done["sessions"], done["waiting"], done["given_up"]) == (int(day > 2), 1, 0)
        say(home, f"short{day}", "keep money in cents", day=day)
        server.answer(NOTHING)


def test_a_failed_run_does_not_call_itself_done(home, amnesia, server):
    say(home, "a", "keep money in cents")
    cut_to(server, 512)
    assert amnesia("distill", "--yes", status=1).out.startswith("Read 0 sessions")


def test_the_hourly_pass_reports_the_fault(home, amnesia, server):
    amnesia("distill", "--yes")
    say(home, "a", "keep money in cents")
    cut_to(server, 512)
    assert "context is too small" in amnesia.json("run", status=1)["distill"]["error"]


def test_the_hourly_pass_does_not_pay_all_day_for_unusable_answers(home, amnesia, server):
    amnesia("distill", "--yes")
    say(home, "a", "keep money in cents")
    server.answer("Sure!", times=3).answer(NOTHING)
    with freeze_time("2026-04-01 10:00"):
        for _ in range(3):
            amnesia("run", status=1)
        assert "unusable" in amnesia.json("run")["distill"]["skipped"]
    with freeze_time("2026-04-02 11:00"):
        assert amnesia.json("run")["distill"]["sessions"] == 1


def test_a_rejected_consolidation_is_tried_again(home, amnesia, server):
    session = say(home, "a", "money in whole cents, and tabs")
    rules = proposal(RULE, (session, "whole cents")), proposal("Use tabs.", (session, "and tabs"))
    server.answer({"beliefs": rules}).fail(400, "The prompt is too long").answer(NOTHING)
    assert amnesia.json("distill", "--yes", status=1)["added"] == 2
    amnesia("distill")
    assert '"guesses"' in server.requests[2].text


def test_what_an_older_version_gave_up_on_for_a_servers_fault_is_read(home, amnesia, server):
    reasons = {"a": "rejected", "b": "no answer", "c": "blocked", "d": "cut off"}
    for name in reasons:
        say(home, name, f"keep money in cents {name}")
    amnesia("ingest")
    with open_user_store() as store, store.writing():
        old = [(f"claude-code:{name}", Progress(0, 4, why)) for name, why in reasons.items()]
        distilled.save(store, old)
    server.answer(NOTHING)
    done = amnesia.json("distill", "--yes")
    assert (done["sessions"], done["given_up"], done["requests"]) == (3, 1, 1)


def test_a_session_whose_answers_never_end_is_still_given_up_on(home, amnesia, gemini):
    say(home, "endless", "on and on", day=1)
    gemini.cut_off()
    amnesia("distill", "--yes", status=1)
    for day in (2, 3):
        say(home, f"short{day}", "keep money in cents", day=day)
        gemini.answer(NOTHING).cut_off()
        done = amnesia.json("distill")
    assert (done["waiting"], done["given_up"]) == (0, 1)
