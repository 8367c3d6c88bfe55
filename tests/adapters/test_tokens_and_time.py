"""Each response's tokens count once, and copies and waits add no time."""

import pytest

from tests.builders import BUILDERS, ClaudeSession, CodexSession, JcodeSession

SMALL, LARGE = (3, 5, 0, 0), (10, 61, 800, 90)
BOTH = (13, 66, 800, 90)


@pytest.fixture
def spent(amnesia):
    """`(input, output, cache_read, cache_write)` over all models."""

    def total(which="tokens"):
        rows = amnesia.report()[which]
        fields = ("input", "output", "cache_read", "cache_write")
        return tuple(sum(row[field] for row in rows) for field in fields)

    return total


@pytest.mark.parametrize("builder", BUILDERS)
class TestEveryClient:
    def test_tokens_go_to_the_model_of_their_time(self, amnesia, home, builder):
        session = builder(home).prompt("add a retry").reply("One.", model="small", tokens=SMALL)
        session.reply("Two.", model="large", tokens=LARGE).write()

        assert {
            row["model"]: (row["input"], row["output"], row["cache_read"], row["cache_write"])
            for row in amnesia.report()["tokens"]
        } == {"small": SMALL, "large": LARGE}

    def test_a_fork_adds_only_its_own_tokens_and_time(self, amnesia, home, builder, spent):
        parent = builder(home, "a1").prompt("add a retry").wait(minutes=6)
        parent.reply("Done.", tokens=SMALL).wait(hours=1).write()
        fork = parent.fork("f1").wait(minutes=10).prompt("try a decorator").wait(minutes=6)
        fork.reply("Tried.", tokens=LARGE).write()

        assert spent() == BOTH
        assert amnesia.report()["active_hours"] == pytest.approx(0.2)

    def test_the_wait_before_a_resume_is_no_work(self, amnesia, home, builder):
        session = builder(home).prompt("add a retry").wait(minutes=6).reply("Done.").wait(days=3)
        session.prompt("and log it").wait(minutes=6).reply("Logged.").write()

        assert amnesia.report()["active_hours"] == pytest.approx(0.2)

    def test_a_headless_run_is_reported_apart(self, amnesia, home, builder, spent):
        session = builder(home, headless=True).prompt("summarise").wait(minutes=6)
        session.reply("Small.", tokens=SMALL).write()

        report = amnesia.report()
        assert (report["prompts"], report["automated_hours"]) == (0, pytest.approx(0.1))
        assert spent("automated_tokens") == SMALL


@pytest.mark.parametrize("builder", [ClaudeSession, CodexSession])
def test_a_subagent_adds_its_tokens_but_not_its_overlapping_time(amnesia, home, builder, spent):
    parent = builder(home).prompt("add a retry")
    parent.subagent().prompt("find it").wait(minutes=3).reply("Found.", tokens=LARGE).write()
    parent.wait(minutes=6).reply("Done.", tokens=SMALL).write()

    assert spent() == BOTH
    assert amnesia.report()["active_hours"] == pytest.approx(0.1)


class TestClaudeCode:
    @pytest.fixture
    def session(self, home):
        return ClaudeSession(home).prompt("add a retry")

    def test_the_line_with_the_most_output_speaks_for_a_response(self, session, spent):
        for tokens in (SMALL, LARGE, SMALL):
            session.reply("On it.", response="r1", tokens=tokens).shell("ls")
        session.write()

        assert spent() == LARGE

    def test_side_questions_and_progress_repeat_usage(self, session, spent):
        session.reply("Done.", response="r1", tokens=LARGE, requestId="q1")
        aside = session.subagent().reply("Done.", response="r1", tokens=LARGE, requestId="q2")
        aside.reply("By the way.", tokens=SMALL).write()
        session.row("progress", data={"type": "agent_progress", "message": aside.records[-1]})
        session.write()

        assert spent() == BOTH


class TestCodex:
    @pytest.fixture
    def session(self, home):
        return CodexSession(home).prompt("add a retry")

    def test_a_total_sent_again_adds_nothing(self, session, spent):
        resent = session.reply("Done.", tokens=LARGE).records[-1]["payload"]
        session.wait(seconds=1).row("event_msg", resent).event("token_count", info=None).write()

        assert spent() == LARGE

    def test_totals_alone_give_their_differences(self, session, spent):
        for tokens in (SMALL, LARGE):
            del session.token_count(tokens).records[-1]["payload"]["info"]["last_token_usage"]
        session.write()

        assert spent() == BOTH

    @pytest.mark.parametrize("record_first", [True, False])
    def test_usage_records_replace_the_totals_of_their_turn(self, session, spent, record_first):
        session.reply("Done.", tokens=SMALL).wait(days=9).prompt("resumed in a newer build")
        sources = [session.token_count, session.usage_record]
        for log in reversed(sources) if record_first else sources:
            log(LARGE)
        session.write()

        assert spent() == BOTH


class TestJcode:
    def test_other_providers_count_the_cache_as_input(self, home, spent):
        session = JcodeSession(home, meta={"provider_key": "openai"}).prompt("add a retry")
        session.reply("Done.", tokens=(900, 40, 800, 0)).write()

        assert spent() == (100, 40, 800, 0)

    def test_a_result_written_with_the_next_prompt_adds_no_time(self, amnesia, home):
        session = JcodeSession(home).prompt("build it").wait(minutes=6).call("bash", command="make")
        session.wait(minutes=6).result("Tool output missing (session interrupted)", error=True)
        session.write()

        assert amnesia.report()["active_hours"] == pytest.approx(0.1)
