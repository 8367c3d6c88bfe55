"""Codex's threads: copies of other threads, subagents, and files that move or are rewritten."""

import json

import pytest

from amnesia.adapters.compressed import zstd
from tests.builders import CodexSession


@pytest.fixture(params=["legacy", "paginated"])
def parent(request, home):
    session = CodexSession(home, "p1", generation=request.param)
    return session.prompt("add a retry").shell("make").reply("Done.").end_turn().wait(minutes=5)


def compress(path):
    packed = path.with_name(f"{path.name}.zst")
    packed.write_bytes(zstd.compress(path.read_bytes()))
    path.unlink()
    return packed


class TestForks:
    def test_turn_ids_end_the_replay_even_within_its_burst(self, amnesia, parent, kinds):
        parent.write()
        fork = parent.fork("f1").prompt("try a decorator").reply("Tried.")
        fork.write()

        assert kinds(fork) == ["prompt", "reply"]
        assert amnesia.texts(fork) == ["try a decorator"]
        assert amnesia.sessions()["codex:f1"]["forked_from"] == "codex:p1"

    def test_the_parent_may_be_compressed(self, amnesia, parent):
        compress(parent.write())
        parent.fork("f1").prompt("try a decorator").reply("Tried.").write()

        assert amnesia.texts("codex:f1") == ["try a decorator"]

    def test_the_parent_may_be_newer_than_the_last_ingest(self, amnesia, parent):
        CodexSession(parent.home, "other").fork("f0").write()
        amnesia("ingest")
        parent.write()
        parent.fork("f1").prompt("try a decorator").reply("Tried.").write()

        assert amnesia.texts("codex:f1") == ["try a decorator"]

    def test_a_second_header_alone_marks_a_replay(self, amnesia, parent):
        parent.write()
        parent.fork("f1", forked_from_id=None).prompt("try a decorator").write()

        assert amnesia.texts("codex:f1") == ["try a decorator"]

    @pytest.mark.parametrize("pause", [0, 30])
    def test_without_the_parent_timing_ends_the_replay(self, amnesia, parent, pause):
        fork = parent.fork("f1").wait(seconds=pause).prompt("try a decorator")
        fork.wait(seconds=5).reply("Tried.").write()

        assert [event["text"] for event in amnesia.events(fork)] == ["try a decorator", "Tried."]

    def test_turn_ids_invented_by_a_migration_prove_nothing(self, amnesia, home):
        parent = CodexSession(home, "p1").prompt("add a retry", turn="rollout-1").reply("Done.")
        fork = parent.wait(minutes=5).fork("f1").wait(seconds=30)
        parent.prompt("and log it", turn="rollout-2").write()
        fork.prompt("try a decorator", turn="rollout-2").write()

        assert amnesia.texts(fork) == ["try a decorator"]

    def test_a_fork_that_refers_to_its_history_is_all_its_own(self, amnesia, home):
        header = {"forked_from_id": "p1", "history_base": {"thread_id": "p1"}}
        CodexSession(home, "f1", header=header).prompt("try a decorator").reply("Tried.").write()

        assert amnesia.texts("codex:f1") == ["try a decorator"]


class TestSubagents:
    @pytest.mark.parametrize(
        "header",
        [
            {},
            {"source": {"subagent": "review"}, "parent_thread_id": "p1"},
            {"source": {"internal": "memory"}, "session_id": "p1"},
            {"source": "cli", "thread_source": "guardian_review", "parent_thread_id": "p1"},
        ],
        ids=["spawned", "review", "internal", "guardian"],
    )
    def test_only_their_work_joins_the_session(self, amnesia, parent, header):
        parent.write()
        child = parent.subagent(**header).prompt("find the marmot").shell("ls")
        child.reply("One marmot.").interrupt().write()

        assert amnesia.json("ingest")["problems"] == []
        assert list(amnesia.sessions()) == ["codex:p1"]
        assert [(e["kind"], e["subagent"]) for e in amnesia.events(parent)][3:] == [("tool", True)]
        assert b"marmot" not in amnesia.stored_bytes()

    def test_a_grandchild_works_for_the_top_session(self, amnesia, parent):
        child = parent.subagent()
        for each in (parent, child, child.subagent("a2").shell("ls")):
            each.write()

        assert list(amnesia.sessions()) == ["codex:p1"]

    def test_an_ordinal_ends_the_inherited_history(self, home, calls):
        parent = CodexSession(home, "p1").prompt("add a retry").shell("make")
        start = 1 + len(parent.records)
        child = parent.fork("a1", thread_source="subagent", subagent_history_start_ordinal=start)
        child.shell("ls").write()

        assert calls(parent, "programs") == [(["ls"],)]


class TestImports:
    def test_imported_turns_are_skipped_and_later_ones_kept(self, amnesia, home):
        session = CodexSession(home).prompt("typed elsewhere", turn="external-import-turn-1")
        session.assistant("Said elsewhere.").assistant("<EXTERNAL SESSION IMPORTED>").end_turn()
        session.wait(minutes=1).prompt("carry on").write()

        assert [event["text"] for event in amnesia.events(session)] == ["carry on"]

    def test_the_ledger_marks_an_import_with_ordinary_turn_ids(self, amnesia, home):
        CodexSession(home, "earlier").prompt("before any import").write()
        amnesia("ingest")
        session = CodexSession(home).prompt("typed elsewhere").reply("Said elsewhere.")
        entry = {"imported_thread_id": session.id, "imported_at": int(session.now.timestamp())}
        ledger = home / ".codex" / "external_agent_session_imports.json"
        ledger.write_text(json.dumps({"records": [entry]}))
        session.wait(minutes=1).prompt("carry on").write()

        assert [event["text"] for event in amnesia.events(session)] == ["carry on"]


@pytest.mark.parametrize(
    ("header", "automated"),
    [
        ({"source": "exec"}, True),
        ({"source": "mcp"}, True),
        ({"originator": "codex_exec"}, True),
        ({"source": "vscode", "originator": "Codex Desktop"}, False),
    ],
)
def test_the_header_says_who_started_a_thread(amnesia, home, header, automated):
    CodexSession(home, header=header).prompt("add a retry").write()

    assert amnesia.sessions()["codex:s1"]["automated"] == automated


def test_a_thread_of_heartbeats_is_automated(amnesia, home):
    CodexSession(home).prompt("<heartbeat>check the build</heartbeat>").reply("Green.").write()

    assert amnesia.sessions()["codex:s1"]["automated"]


class TestFiles:
    def test_archiving_and_compressing_add_nothing(self, amnesia, home, parent):
        path = parent.write()
        before = amnesia.events(parent)
        archive = home / ".codex" / "archived_sessions"
        archive.mkdir()
        path = path.rename(archive / path.name)
        assert amnesia.events(parent) == before

        compress(path)
        assert amnesia.events(parent) == before
        amnesia.start_afresh()
        assert amnesia.events(parent) == before

    def test_a_resume_wins_over_the_compressed_copy(self, amnesia, parent):
        compress(parent.write())
        amnesia("ingest")
        parent.prompt("and log it").write()

        assert amnesia.texts(parent) == ["add a retry", "and log it"]

    def test_damaged_compressed_data_is_reported(self, amnesia, parent):
        packed = compress(parent.write())
        packed.write_bytes(packed.read_bytes()[:-20])

        (problem,) = amnesia.json("ingest")["problems"]
        assert "damaged" in problem["reason"]

    def test_the_file_of_a_revert_belongs_to_the_same_thread(self, amnesia, parent):
        path = parent.write()
        later = CodexSession(parent.home, "p1", start=parent.now).prompt("try a decorator")
        path.with_name(f"{path.stem}_r2.jsonl").write_bytes(later.content())

        assert amnesia.texts(parent) == ["add a retry", "try a decorator"]

    def test_a_migration_adds_nothing_and_keeps_rolled_back_turns(self, amnesia, home):
        def thread(generation):
            return CodexSession(home, generation=generation).prompt("add a retry").reply("Done.")

        old = thread("legacy").wait(minutes=1).prompt("a bad idea").event("thread_rolled_back")
        old.write()
        amnesia("ingest")
        thread("paginated").write()

        assert amnesia.json("ingest")["new_events"] == 0
        assert amnesia.texts(old) == ["add a retry", "a bad idea"]
