"""Which of Claude Code's user records a person typed."""

import pytest

from tests.builders import ClaudeSession

NOTIFICATION = "<task-notification>\n<task-id>a1</task-id>\n</task-notification>"


@pytest.fixture
def session(home):
    return ClaudeSession(home).prompt("add a retry").wait(seconds=5)


def text(words):
    return {"type": "text", "text": words}


def test_unflagged_machine_text_is_no_prompt(session, kinds):
    for opening in (
        "<local-command-stdout>",
        "<local-command-caveat>",
        "<bash-stdout>",
        "<bash-stderr>",
        "Caveat: The messages below",
        "This session is being continued",
        "<task-notification>",
        "Stop hook feedback:",
        "<user-prompt-submit-hook>",
        '<teammate-message teammate_id="t">',
        "<agent-message>",
        "<cross-session-message>",
        "Another Claude session sent",
        "<tick>",
        "Base directory for this skill:",
        "[Image: source:",
        "Operation stopped by hook:",
        "<system-reminder>mind the rules</system-reminder><ide_selection>",
    ):
        session.user(f"{opening} and so on").user([text(f"\n{opening} and so on")])
    session.write()

    assert kinds(session) == ["prompt"]


def test_flagged_machine_text_is_no_prompt_whatever_it_says(amnesia, session):
    session.user("the body of a command", isMeta=True)
    session.user("a message from a peer", origin={"kind": "peer"})
    session.user("a nudge", promptSource="system")
    session.user("a brief for a subagent", isSidechain=True)
    session.add({"type": "last-prompt", "lastPrompt": "add a retry"}).write()

    assert amnesia.texts(session) == ["add a retry"]


def test_a_prompt_may_quote_a_machine_tag(amnesia, session):
    session.user("what does <task-notification> mean?").write()

    assert amnesia.texts(session)[1] == "what does <task-notification> mean?"


@pytest.mark.parametrize(
    "content",
    [
        "<ide_opened_file>cart.py</ide_opened_file>\n<system-reminder>x</system-reminder> fix it",
        [text("<ide_selection>lines 1 to 9</ide_selection>"), text("fix it")],
        "fix it\n<system-reminder>context from a hook</system-reminder>",
    ],
)
def test_a_prompt_is_found_among_the_clients_context(amnesia, session, content):
    session.user(content).write()

    assert amnesia.texts(session) == ["add a retry", "fix it"]


def test_an_image_alone_is_a_prompt(amnesia, session):
    session.user([{"type": "image", "source": {"data": "iVBORw0KGgo"}}]).write()

    assert amnesia.texts(session)[1] == "[image]"


def test_both_branches_of_a_rewind_count(amnesia, session):
    root = session.records[0]["uuid"]
    session.user("with a loop", parentUuid=root).user("with a decorator", parentUuid=root).write()

    assert amnesia.texts(session) == ["add a retry", "with a loop", "with a decorator"]


def test_slash_commands_are_rebuilt_wherever_they_are_logged(amnesia, session):
    session.user("<command-name>/tidy</command-name><command-args>the cart</command-args>")
    session.user("<command-message>review</command-message><command-name>/review</command-name>")
    session.row("system", subtype="local_command", content="<command-name>/context</command-name>")
    session.write()

    assert amnesia.texts(session, "command") == ["/tidy the cart", "/review", "/context"]


def test_a_shell_escape_keeps_only_its_program(amnesia, session):
    session.user("<bash-input>git status --short</bash-input>").write()

    (command,) = amnesia.events(session, "command")
    assert command["programs"] == ["git status"]
    assert b"--short" not in amnesia.stored_bytes()


def test_a_timers_prompt_is_not_the_persons(amnesia, session):
    session.row("system", subtype="scheduled_task_fire").user("check the build").reply("Green.")
    session.user("thanks").write()

    assert amnesia.texts(session) == ["add a retry", "thanks"]


def test_a_prompt_marked_as_typed_survives_a_timer(amnesia, session):
    session.row("system", subtype="scheduled_task_fire").prompt("stop the loop").write()

    assert amnesia.texts(session) == ["add a retry", "stop the loop"]


class TestTypedMidTurn:
    def test_an_attachment_counts_once(self, amnesia, session):
        session.queue("enqueue", "use backoff").wait(seconds=1).queue("remove")
        session.queued_command("use backoff").wait(seconds=1).reply("Done.").write()

        assert amnesia.texts(session) == ["add a retry", "use backoff"]

    def test_a_response_written_late_does_not_double_it(self, amnesia, session):
        session.queue("enqueue", "use backoff").wait(seconds=5).queue("remove")
        session.wait(seconds=-2).call("Bash", command="make").wait(seconds=2).result()
        session.queued_command("use backoff").write()

        assert amnesia.texts(session) == ["add a retry", "use backoff"]

    def test_one_that_waited_for_the_turn_to_end_counts_once(self, amnesia, session):
        session.queue("enqueue", "use backoff").wait(seconds=1).reply("Done.").queue("dequeue")
        session.user("use backoff", promptSource="queued").write()

        assert amnesia.texts(session) == ["add a retry", "use backoff"]

    def test_two_delivered_as_one_count_as_one(self, amnesia, session):
        session.queue("enqueue", "use backoff").queue("enqueue", "and log it").queue("dequeue")
        session.user("use backoff\nand log it").write()

        assert amnesia.texts(session) == ["add a retry", "use backoff\nand log it"]

    def test_one_that_only_the_queue_recorded_counts(self, amnesia, session):
        session.queue("enqueue", "yes").queue("remove").wait(seconds=1).reply("Done.")
        session.wait(minutes=1).prompt("yes").write()

        assert amnesia.texts(session) == ["add a retry", "yes", "yes"]

    def test_one_taken_back_to_be_edited_does_not_count(self, amnesia, session):
        session.queue("enqueue", "use bakcoff").write()
        amnesia("ingest")
        session.queue("popAll", "use bakcoff").write()

        assert amnesia.texts(session) == ["add a retry"]

    def test_notifications_use_the_same_records(self, amnesia, session):
        for notice in (NOTIFICATION, '{"task_id":"b1"}', "<agent-notification>"):
            session.queue("enqueue", notice).queued_command(notice)
        session.queued_command("the build ended", commandMode="task-notification")
        session.queued_command("hello from a peer", origin={"kind": "peer"}).write()

        assert amnesia.texts(session) == ["add a retry"]

    def test_an_attachment_needs_no_uuid(self, amnesia, session):
        session.queued_command([text("use backoff")])
        del session.records[-1]["uuid"]
        session.write()

        assert amnesia.texts(session) == ["add a retry", "use backoff"]


class TestWordsInsideToolResults:
    def test_the_reason_for_a_refusal_is_feedback(self, amnesia, session):
        session.refuse("npm install", "use pnpm\n\nNote: the user may correct you").write()

        assert amnesia.texts(session, "feedback") == ["use pnpm"]

    def test_an_answer_is_feedback_and_the_question_is_not(self, amnesia, session):
        answers = {"answers": {"Which queue?": "redis, as elsewhere"}}
        session.call("AskUserQuestion").result("answered", toolUseResult=answers).write()

        assert amnesia.texts(session, "feedback") == ["redis, as elsewhere"]

    def test_a_refusal_is_not_also_an_interruption(self, session, kinds, calls):
        session.refuse("rm -rf build").user([text("[Request interrupted by user for tool use]")])
        session.write()

        assert kinds(session) == ["prompt", "tool"]
        assert calls(session, "outcome") == [("refused",)]

    def test_an_interruption_of_the_next_response_counts(self, session, kinds):
        session.refuse("npm install", "use pnpm").reply("Switching to").interrupt().write()

        assert kinds(session)[-1] == "interrupt"
