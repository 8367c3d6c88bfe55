"""jcode: snapshot plus journal, unmarked machine text, and children that clone their parent."""

import pytest

from tests.builders import JcodeSession, json_lines


@pytest.fixture
def session(home):
    return JcodeSession(home, "p1").prompt("add a retry").reply("Done.").wait(minutes=1)


class TestFiles:
    def test_the_journal_extends_the_snapshot(self, amnesia, session):
        session.fold().write()
        session.meta["custom_title"] = "Retries"
        session.journal.write_bytes(session.prompt("and log it").content())

        assert amnesia.texts(session) == ["add a retry", "and log it"]
        listed = amnesia.sessions()["jcode:p1"]
        assert (listed["title"], listed["branch"], listed["project"]) == ("Retries", "main", "shop")

    def test_folding_the_journal_in_adds_nothing(self, amnesia, session):
        journal = session.write().read_bytes()
        amnesia("ingest")
        session.fold().write()
        assert amnesia.json("ingest")["new_events"] == 0

        session.journal.write_bytes(journal)  # as it is just before jcode deletes it
        amnesia.start_afresh()
        assert amnesia.texts(session) == ["add a retry"]

    def test_a_journal_is_read_without_its_snapshot(self, amnesia, session):
        session.write()
        session.snapshot.unlink()

        assert amnesia.json("ingest")["problems"] == []
        assert amnesia.texts(session) == ["add a retry"]
        assert amnesia.sessions()["jcode:p1"]["project"] == "shop"

    def test_the_backup_stands_in_for_a_broken_snapshot(self, amnesia, session):
        saved = session.fold().write().read_bytes()
        session.snapshot.with_suffix(".bak").write_bytes(saved)
        session.snapshot.write_bytes(saved[:50])

        (problem,) = amnesia.json("ingest")["problems"]
        assert problem["file"].endswith("p1.json")
        assert amnesia.texts(session) == ["add a retry"]

    def test_other_files_are_not_read(self, amnesia, session):
        folder = session.write().parent
        for name in ("p1.bak", "p1.journal.corrupt.jsonl", "p2.tmp.1.2", "p2.json.pre-wipe-1.bak"):
            (folder / name).write_bytes(b"not JSON\n")

        done = amnesia.json("ingest")
        assert (done["files_found"], done["problems"]) == (1, [])

    def test_a_journal_line_may_hold_only_metadata(self, amnesia, session):
        session.write().write_bytes(session.content() + json_lines({"meta": {"title": "Retries"}}))

        assert amnesia.sessions()["jcode:p1"]["title"] == "Retries"

    def test_a_rewind_removes_no_history(self, amnesia, session):
        session.prompt("a bad idea").write()
        amnesia("ingest")
        session.records.pop()
        session.fold().write()

        assert amnesia.texts(session) == ["add a retry", "a bad idea"]

    def test_before_timestamps_the_time_is_in_the_id(self, amnesia, session):
        for message in session.prompt("and log it").records:
            del message["timestamp"]
        session.fold().write()

        assert amnesia.events(session)[-1]["at"].startswith("2026-03-02T09:01:00")

    def test_a_session_with_only_its_context_is_not_listed(self, amnesia, home):
        JcodeSession(home).write()

        assert amnesia.sessions() == {}


class TestPrompts:
    def test_automatic_follow_ups_are_no_prompts(self, amnesia, session):
        for text in (
            "",
            "<system-reminder>a memory</system-reminder>",
            "[System reminder: your reply was cut short]",
            "[NOTIFICATION] from fox",
            "[Scheduled task] check the build",
            "**Background task** done",
            "[auto] keep going",
            "You have 2 incomplete todos. Go on, or update the todo tool.",
            "All todos are done. Todo confidence summary: fine",
            "Reassess the user's request using the policy",
            "Continue working toward the active Jcode mission.",
            "Fix the cart.\nSWARM COMPLETION REPORT REQUIRED",
        ):
            session.user(text)
        session.user("the task ended", display_role="background_task")
        session.prompt("You have missed a case").write()

        assert amnesia.texts(session) == ["add a retry", "You have missed a case"]

    def test_an_expanded_slash_command_is_a_command(self, amnesia, session):
        session.user("You are entering planning mode.\nGoal: split the cart\nDo not edit.")
        session.user("Make interactive, logical commits for the work.").write()

        assert amnesia.texts(session, "command") == ["/plan split the cart", "/commit"]

    def test_dictation_is_a_prompt(self, amnesia, session):
        session.user("[transcription] and log it").write()

        assert amnesia.texts(session)[1] == "and log it"

    def test_reasoning_is_no_reply(self, amnesia, session):
        session.message("assistant", {"type": "reasoning", "text": "Let me think."}).write()

        assert amnesia.texts(session, "reply") == ["Done."]

    def test_one_interruption_with_several_marks_counts_once(self, amnesia, session):
        session.call("bash", command="make")
        for _ in range(2):
            session.result("[Skipped: user interrupted]", error=True).wait(seconds=1)
        session.interrupt().write()

        assert len(amnesia.events(session, "interrupt")) == 1


class TestTools:
    def test_outcomes(self, session, calls):
        session.shell("make", ok=False).shell("cat log", output="Exit code: 1\nand more")
        session.call("shell", command="make").result(
            "no rule\nExit code: 2\n--- Command finished with exit code: 2 ---"
        )
        session.edit("/home/pat/shop/cart.py").call("read").result("no such file", error=True)
        session.call("bash").result("Tool output missing (session interrupted)", error=True).write()

        assert calls(session, "tool", "files", "outcome") == [
            ("bash", [], "failed"),
            ("bash", [], "ok"),
            ("bash", [], "failed"),
            ("edit", ["cart.py"], "ok"),
            ("read", [], "failed"),
            ("bash", [], "unknown"),
        ]

    def test_each_call_of_a_batch_has_its_own_outcome(self, session, calls):
        nested = [{"tool": "bash", "parameters": {"command": name}} for name in ("make", "ls")]
        session.call("batch", tool_calls=nested).result(
            "--- [1] bash ---\nno rule\n\nExit code: 2\n\n--- [2] bash ---\ncart.py\n\n"
            "Completed: 2 succeeded, 0 failed"
        ).write()

        assert calls(session, "programs", "outcome") == [(["make"], "failed"), (["ls"], "ok")]

    def test_output_that_only_looks_like_a_batch(self, session, calls):
        session.shell("cat log", output="--- [1] bash ---\nError: long ago").write()

        assert calls(session, "outcome") == [("ok",)]


class TestChildren:
    @pytest.mark.parametrize("parent_exists", [True, False])
    def test_a_fork_holds_only_what_is_new(self, amnesia, session, parent_exists):
        if parent_exists:
            session.write()
        session.fork("f1").prompt("try a decorator").write()

        assert [event["text"] for event in amnesia.events("jcode:f1")] == ["try a decorator"]
        assert amnesia.sessions()["jcode:f1"]["forked_from"] == "jcode:p1"

    @pytest.mark.parametrize("title", ["review", "autojudge", "Fix the cart (@general swarm)"])
    def test_only_a_helpers_work_joins_the_session(self, amnesia, session, title):
        session.write()
        helper = session.fork("h1", title=title).user("find the marmot").shell("ls")
        helper.reply("One marmot.").interrupt().write()

        assert list(amnesia.sessions()) == ["jcode:p1"]
        assert [(e["kind"], e["subagent"]) for e in amnesia.events(session)][2:] == [("tool", True)]
        assert b"marmot" not in amnesia.stored_bytes()

    @pytest.mark.parametrize("parent_exists", [True, False])
    def test_a_recovery_skips_its_restamped_copy(self, amnesia, session, parent_exists):
        if parent_exists:
            session.write()
        recovery = JcodeSession(
            session.home, "session_recovery_1", start=session.now, meta={"parent_id": "p1"}
        )
        recovery.user("Recovered from crashed session p1").user("add a retry").reply("Done.")
        recovery.wait(minutes=1).prompt("and log it").write()

        assert [event["text"] for event in amnesia.events(recovery)] == ["and log it"]

    @pytest.mark.parametrize(
        ("name", "meta"), [("imported_codex_1", {}), ("s1", {"provider_key": "claude-code"})]
    )
    def test_an_import_keeps_only_what_followed(self, amnesia, home, name, meta):
        session = JcodeSession(home, name, meta=meta).user("[Imported session: 160 messages]")
        session.user("typed elsewhere", id="msg_1").prompt("carry on").write()

        assert amnesia.texts(session) == ["carry on"]

    @pytest.mark.parametrize(
        ("meta", "opening"),
        [
            ({"is_debug": True}, "fix the cart"),
            ({"parent_id": "p1", "title": "Overnight run"}, "You are the Overnight Coordinator"),
            ({"parent_id": "p1", "title": "Check the build"}, "[Scheduled task] Check the build"),
            ({}, "Fix the cart.\nSWARM COMPLETION REPORT REQUIRED"),
        ],
        ids=["headless", "overnight", "scheduled", "swarm"],
    )
    def test_a_session_that_jcode_started_is_automated(self, amnesia, home, meta, opening):
        JcodeSession(home, meta=meta).user(opening).reply("Done.").write()

        assert amnesia.sessions()["jcode:s1"]["automated"]
