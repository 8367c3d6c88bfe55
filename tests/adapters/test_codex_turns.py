"""What Codex's records say about a turn, in each generation of the format."""

import json

import pytest

from tests.builders import CodexSession

FULL = {"primary": {"used_percent": 100.0, "window_minutes": 300}, "secondary": None}
NO_USAGE = (0, 0, 0, 0)


@pytest.fixture(params=["bare", "legacy", "paginated"])
def any_generation(request, home):
    return CodexSession(home, generation=request.param)


@pytest.fixture(params=["legacy", "paginated"])
def timed(request, home):
    return CodexSession(home, generation=request.param)


@pytest.fixture
def legacy(home):
    return CodexSession(home, generation="legacy").prompt("add a retry").wait(seconds=1)


def test_what_is_logged_twice_counts_once(amnesia, any_generation, kinds, calls):
    session = any_generation.prompt("add a retry").shell("make", ok=False)
    session.edit("/home/pat/shop/cart.py").shell("git status").reply("Done.")
    session.end_turn(last_agent_message="Done.").write()

    assert kinds(session) == ["prompt", "tool", "tool", "tool", "reply"]
    assert calls(session, "programs", "files", "outcome") == [
        (["make"], [], "failed"),
        ([], ["cart.py"], "ok"),
        (["git status"], [], "ok"),
    ]
    assert amnesia.sessions()[session.session_id]["project"] == "shop"


def test_injected_context_is_no_prompt(amnesia, any_generation):
    for opening in (
        "# AGENTS.md instructions for shop",
        "<INSTRUCTIONS>",
        "<user_instructions>",
        "<recommended_plugins>",
        "<skill>",
        "<subagent_notification>",
        "<hook_prompt id='1'>",
        "<goal_context>",
        "<permissions instructions>",
        "<heartbeat>",
        "Warning: apply_patch was requested",
    ):
        any_generation.prompt(f"  {opening} and so on").wait(seconds=1)
    any_generation.item("message", role="developer", content="context from a hook")
    any_generation.prompt("what is a <skill>?").write()

    assert amnesia.texts(any_generation) == ["what is a <skill>?"]


@pytest.mark.parametrize("heading", ["## My request for Codex:", "## My request:"])
def test_the_request_is_taken_from_an_ide_preamble(amnesia, timed, heading):
    timed.prompt(f"# Context from my IDE setup:\n\n## Open tabs:\n- a.py\n\n{heading}\nfix it")
    timed.write()

    assert amnesia.texts(timed) == ["fix it"]


def test_without_prompt_events_each_block_of_an_item_is_judged(amnesia, home):
    session = CodexSession(home).user("<environment_context></environment_context>", "fix it")
    labels = {"content_item_kinds": ["compaction.summary"]}
    session.item(
        "message", role="user", content="So far", internal_chat_message_metadata_passthrough=labels
    ).write()

    assert amnesia.texts(session) == ["fix it"]


def test_an_aborted_prompt_survives_a_resume_in_a_newer_build(amnesia, home):
    session = CodexSession(home).user("add a retry").interrupt().wait(days=9)
    session.prompt("where were we?").write()

    assert amnesia.texts(session) == ["add a retry", "where were we?"]


def test_the_same_words_twice_are_two_prompts(amnesia, any_generation):
    for _ in range(2):
        any_generation.prompt("continue").reply("Done.").wait(seconds=1)
    any_generation.write()

    assert amnesia.texts(any_generation) == ["continue", "continue"]


def test_only_the_first_prompt_resent_after_an_abort_is_a_repeat(amnesia, timed):
    for words in ("add a retry", "add a retry", "continue", "continue"):
        timed.prompt(words).wait(seconds=1).interrupt().wait(seconds=1)
    timed.write()

    assert amnesia.texts(timed) == ["add a retry", "continue", "continue"]
    assert len(amnesia.events(timed, "interrupt")) == 4


def test_a_replaced_turn_is_no_interruption(legacy, kinds):
    legacy.event("turn_aborted", reason="replaced").write()

    assert kinds(legacy) == ["prompt"]


def test_a_review_is_a_command_and_its_brief_is_no_prompt(amnesia, legacy):
    legacy.event("entered_review_mode").prompt("Review the current code changes")
    legacy.event("exited_review_mode").wait(seconds=1).prompt("fix those").write()

    assert amnesia.texts(legacy) == ["add a retry", "fix those"]
    assert amnesia.texts(legacy, "command") == ["/review"]


def test_a_shell_escape_is_a_command_and_no_tool_call(amnesia, home, kinds):
    session = CodexSession(home).completed("CommandExecution", source="user_shell", exit_code=0)
    session.user("<user_shell_command><command>git status</command></user_shell_command>").write()

    assert kinds(session) == ["command"]
    assert amnesia.events(session)[0]["programs"] == ["git status"]


def test_a_compaction_summary_is_no_reply(timed, kinds):
    timed.prompt("add a retry").assistant("So far: a retry.")
    history = [{"type": "message", "role": "user", "content": "add a retry"}]
    timed.row(
        "compacted", {"message": "Handoff.\nSo far: a retry.", "replacement_history": history}
    )
    timed.event("context_compacted").write()

    assert kinds(timed) == ["prompt", "compaction"]


class TestTools:
    def test_the_outcome_comes_from_an_exit_code_or_is_unknown(self, legacy, calls):
        outcomes = {
            "Exit code: 2\nWall time: 1 seconds\nOutput:\nno rule": "failed",
            "Process exited with code 0\nOutput:\nProcess exited with code 1": "ok",
            json.dumps({"output": "no rule", "metadata": {"exit_code": 2}}): "failed",
            "exec command rejected by user": "refused",
            "aborted by user after 3.1s": "unknown",
            "anything else": "unknown",
        }
        for output in outcomes:
            legacy.call("shell_command", command="make").result(output)
        legacy.write()

        assert [outcome for (outcome,) in calls(legacy, "outcome")] == list(outcomes.values())

    @pytest.mark.parametrize("code", [2, 2.0, "2"])
    def test_an_end_event_adds_an_outcome_and_keeps_the_name(self, legacy, calls, code):
        legacy.call("shell", command=["bash", "-lc", "make"])
        legacy.event("exec_command_end", call_id=legacy.last_call, exit_code=code).result().write()

        assert calls(legacy, "tool", "programs", "outcome") == [("shell", ["make"], "failed")]

    def test_an_end_event_names_an_mcp_calls_server(self, legacy, calls):
        legacy.call("recall").event(
            "mcp_tool_call_end",
            call_id=legacy.last_call,
            invocation={"server": "notes", "tool": "recall"},
            result={"Err": "no such note"},
        ).write()

        assert calls(legacy, "tool", "outcome") == [("mcp__notes__recall", "failed")]

    def test_polls_end_the_call_that_they_poll(self, legacy, calls):
        running = "Process running with session ID 7\nOutput:\n"
        legacy.call("exec_command", cmd="make").result(running)
        legacy.call("write_stdin", session_id=7).result(running)
        legacy.call("write_stdin", session_id=7).result("Process exited with code 2\nOutput:\n")
        legacy.write()

        assert calls(legacy, "programs", "outcome") == [(["make"], "failed")]

    @pytest.mark.parametrize("itemised", [True, False])
    def test_a_scripts_command_counts_once(self, home, calls, itemised):
        session = CodexSession(home).prompt("build it")
        session.custom_call("exec", 'text(await tools.exec_command({"cmd": "make"}));')
        if itemised:
            session.completed("CommandExecution", id="exec-1", command=["make"], exit_code=2)
        session.result('Script completed\nOutput:\n{"exit_code":2,"output":"no rule"}').write()

        assert calls(session, "programs", "outcome") == [(["make"], "failed")]


class TestLimits:
    def test_a_stop_with_both_signs_counts_once(self, legacy, kinds):
        legacy.token_count(NO_USAGE, rate_limits=FULL).wait(seconds=1).limit().write()

        assert kinds(legacy) == ["prompt", "limit"]

    def test_a_full_window_is_no_stop_while_answers_come(self, legacy, kinds):
        legacy.reply("Done.").token_count(NO_USAGE, rate_limits=FULL)
        legacy.end_turn(last_agent_message="Done.").write()

        assert kinds(legacy) == ["prompt", "reply"]

    def test_a_full_window_and_no_answer_is_a_stop(self, legacy, kinds):
        legacy.token_count(NO_USAGE, rate_limits=FULL).end_turn(last_agent_message=None).write()

        assert kinds(legacy) == ["prompt", "limit"]

    def test_another_failure_is_an_error(self, legacy, kinds):
        info = {"http_connection_failed": {"http_status_code": 401}}
        legacy.end_turn(error={"message": "401", "codex_error_info": info}).write()

        assert kinds(legacy) == ["prompt", "error"]
