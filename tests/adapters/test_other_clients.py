"""The clients besides Claude Code, Codex and jcode: what all do, and each one's traps."""

import hashlib
import json
from datetime import UTC, datetime, timedelta

import pytest

from amnesia.history.live import LiveProject
from amnesia.serving.opening import load_home
from amnesia.store import open_store
from tests.adapters.samples import plain_work
from tests.builders import json_lines
from tests.builders.databases import CursorSession, HermesSession, OpenCode2Session, OpenCodeSession
from tests.builders.others import AntigravitySession, CopilotSession, GeminiSession, PiSession

WITH_SUBAGENTS = (
    GeminiSession,
    AntigravitySession,
    OpenCodeSession,
    OpenCode2Session,
    CursorSession,
    HermesSession,
)
ALL = (*WITH_SUBAGENTS, CopilotSession, PiSession)


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2), "utf-8")


@pytest.mark.parametrize("builder", ALL)
def test_a_session_is_read_without_reasoning_output_or_injected_text(
    amnesia, home, calls, spent, builder
):
    session = plain_work(builder(home))
    session.write()

    assert amnesia.json("ingest")["problems"] == []
    assert amnesia.texts(session) == ["add a retry to the café's cart", "and log it"]
    assert amnesia.texts(session, "reply") == ["Done."]
    assert calls(session, "programs", "files", "outcome") == [
        (["make"], [], "failed"),
        ([], ["cart.py"], "ok"),
    ]
    assert amnesia.sessions()[session.session_id]["project"] == "shop"
    assert amnesia.report()["active_hours"] == 0.05
    assert spent() == (100, 20)
    assert b"UNSEEN" not in amnesia.stored_bytes()


@pytest.mark.parametrize("builder", ALL)
def test_a_session_that_goes_on_adds_only_what_is_new(amnesia, home, builder):
    session = plain_work(builder(home))
    session.write()
    amnesia("ingest")
    session.wait(minutes=1).prompt("and log it").write()

    assert amnesia.json("ingest")["new_events"] == 1
    assert amnesia.json("ingest")["files_read"] == 0


@pytest.mark.parametrize(
    "builder", [CopilotSession, OpenCodeSession, OpenCode2Session, HermesSession]
)
def test_a_headless_run_is_automated(amnesia, home, builder):
    builder(home, headless=True).prompt("count the items").write()

    assert [session["automated"] for session in amnesia.sessions().values()] == [True]


@pytest.mark.parametrize("builder", WITH_SUBAGENTS)
def test_a_subagent_gives_its_parent_tokens_and_no_words(amnesia, home, spent, builder):
    parent = builder(home).prompt("look into it")
    options = {"kind": "subagent"} if builder is GeminiSession else {}
    child = builder(home, "child", **options).wait(seconds=5).prompt("UNSEEN").reply("UNSEEN")
    parent.children, child.parent, child.file_name = ["child"], "s1", "s1/child.jsonl"
    parent.write()
    child.write()

    assert [(s["id"], s["prompts"]) for s in amnesia.sessions().values()] == [
        (parent.session_id, 1)
    ]
    assert spent() == (100, 20)
    assert b"UNSEEN" not in amnesia.stored_bytes()


def test_gemini_keeps_only_the_typed_part_of_a_prompt(amnesia, home):
    session = GeminiSession(home).prompt("<session_context>\nUNSEEN")
    session.prompt("<hook_context>UNSEEN</hook_context>\n\nfix it")
    session.prompt("<scratchpad>UNSEEN</scratchpad>\n<state_snapshot>UNSEEN</state_snapshot>")
    session.prompt("see @a.py\n--- Content from referenced files ---\nUNSEEN").write()

    assert amnesia.texts(session) == ["fix it", "see @a.py"]
    assert len(amnesia.events(session, "compaction")) == 1


def test_an_older_gemini_document_finds_its_folder_and_merges_with_its_migration(amnesia, home):
    session = plain_work(GeminiSession(home))
    header, *messages = session.records
    project = hashlib.sha256(session.cwd.encode()).hexdigest()
    put(home / ".gemini/projects.json", {"projects": {session.cwd: "shop"}})
    put(home / f".gemini/tmp/{project}/chats/session-1.json", header | {"messages": messages})

    assert [(s["project"], s["prompts"]) for s in amnesia.sessions().values()] == [("shop", 2)]
    session.write()
    assert amnesia.json("ingest")["new_events"] == 0


def test_older_copilot_totals_are_not_added_to_each_messages_tokens(amnesia, home, spent):
    session = CopilotSession(home)
    usage = {"inputTokens": 130, "cacheReadTokens": 30, "outputTokens": 25}
    for _ in range(2):
        session.prompt("go").wait(minutes=3).row("assistant.message", outputTokens=20)
        session.wait(minutes=9).row("session.shutdown", modelMetrics={"gpt-5": {"usage": usage}})
        session.wait(hours=1)
    session.write()

    assert amnesia.report()["active_hours"] == 0.1
    assert spent() == (200, 50)


def test_a_pi_fork_holds_only_what_is_new(amnesia, home):
    parent = plain_work(PiSession(home, "z"))
    fork = PiSession(home, "a", parent=parent, start="2026-03-03T09:00:00Z").prompt("try again")
    fork.write()
    amnesia("ingest")
    parent.write()

    assert {name: s["prompts"] for name, s in amnesia.sessions().items()} == {"pi:z": 2, "pi:a": 1}


def test_an_opencode_fork_holds_only_what_is_new(amnesia, home):
    parent = plain_work(OpenCodeSession(home))
    parent.write()
    fork = OpenCodeSession(home, "fork", start="2026-03-03T09:00:00Z").add(*parent.records)
    fork.prompt("try again").write()

    assert amnesia.texts(fork) == ["try again"]


def test_opencode_keeps_the_reason_for_a_refusal(amnesia, home, calls):
    error = "The user rejected permission to use this tool call with the following feedback: no npm"
    session = OpenCodeSession(home).prompt("go").call("bash", {}, status="error", error=error)
    session.write()

    assert calls(session, "outcome") == [("refused",)]
    assert amnesia.texts(session, "feedback") == ["no npm"]


def test_opencodes_older_files_merge_with_its_database(amnesia, home):
    session = plain_work(OpenCodeSession(home))
    storage = session.path.with_name("storage")
    for table, name, owner, *values in session.rows():
        data = {"directory": session.cwd} if table == "session" else values[-1]
        put(storage / table / (owner or "project") / f"{name}.json", data)

    assert amnesia.report()["prompts"] == 2
    session.write()
    assert amnesia.json("ingest")["new_events"] == 0


def test_hermes_counts_what_a_compaction_copied_once(amnesia, home):
    first = plain_work(HermesSession(home))
    first.ended_at = first.now.timestamp()
    sequel = HermesSession(home, "next", start=first.now).add(*first.records[-2:])
    sequel.parent = first.id
    first.write()
    sequel.prompt("[CONTEXT COMPACTION] So far").wait(minutes=1).prompt("ship it").write()

    assert amnesia.texts(sequel) == ["ship it"]
    assert amnesia.report()["prompts"] == 3


def test_hermess_older_files_count_once_and_give_way_to_its_database(amnesia, home):
    messages = [{"role": "user", "content": "and log it"}]
    put(home / ".hermes/sessions/session_s1.json", {"messages": messages})
    put(
        home / ".hermes/sessions/s1.jsonl", json_lines({"role": "session_meta"}, *messages).decode()
    )
    assert amnesia.report()["prompts"] == 1

    plain_work(HermesSession(home)).write()
    assert amnesia.report()["prompts"] == 2


CURSOR_TRANSCRIPTS = {
    "s1.txt": "user:\n<user_query>and log it</user_query>\nassistant:\nOK.\n[Thinking] UNSEEN\n",
    "s1/s1.jsonl": json_lines(
        {
            "role": "user",
            "message": {"content": "<a>UNSEEN</a><user_query>and log it</user_query>"},
        },
        {"role": "assistant", "message": {"content": [{"type": "text", "text": "OK."}]}},
        {"type": "turn_ended"},
    ).decode(),
}


@pytest.mark.parametrize("name", CURSOR_TRANSCRIPTS)
def test_a_cursor_transcript_has_unknown_hours_until_the_database_has_it(amnesia, home, name):
    (folder := home / "my-shop.v2").mkdir()
    slug = "-".join(folder.parts[1:]).replace(".", "-")
    transcript = home / ".cursor/projects" / slug / "agent-transcripts" / name
    put(transcript, CURSOR_TRANSCRIPTS[name])

    assert [event["text"] for event in amnesia.events("cursor:s1")] == ["and log it", "OK."]
    assert amnesia.sessions()["cursor:s1"]["project"] == "my-shop.v2"
    assert amnesia.report()["active_hours"] is None

    plain_work(CursorSession(home)).write()
    amnesia("ingest")
    put(transcript, CURSOR_TRANSCRIPTS[name] + "\n")
    report = amnesia.report()
    assert (report["prompts"], report["active_hours"]) == (2, 0.05)


@pytest.mark.parametrize("builder", ALL)
def test_a_hook_sees_a_session_that_is_not_stored_yet(amnesia, home, monkeypatch, builder):
    monkeypatch.setattr("amnesia.adapters.database._TAIL_SECONDS", 60)
    amnesia("ingest")
    session = plain_work(builder(home, start=datetime.now(UTC) - timedelta(minutes=5)))
    session.write()

    with open_store(*load_home()) as store:
        assert [live.id for live in LiveProject(store, session.cwd).latest()] == [
            session.session_id
        ]


def test_pi_counts_tokens_spent_outside_replies_but_not_as_time(amnesia, home, spent):
    used = {"input": 1000, "output": 1}
    session = PiSession(home).message("system", "UNSEEN").prompt("go").wait(minutes=3)
    session.reply("Done.").row("context_edit").row("compaction", usage=used)
    session.wait(minutes=5).row("usage", model="gpt-5", usage=used)
    session.wait(minutes=5).row("branch_summary", summary="UNSEEN").write()

    assert amnesia.json("ingest")["unknown_records"] == {}
    assert spent() == (2100, 22)
    assert amnesia.report()["active_hours"] == 0.05
    assert b"UNSEEN" not in amnesia.stored_bytes()


def test_pi_counts_the_calls_that_a_script_made(home, calls):
    session = PiSession(home).prompt("go").call("codemode", {})
    made = {"name": "bash", "arguments": {"command": "make"}, "status": "error"}
    session.records[-1]["message"]["nestedCalls"] = {"calls": [made]}
    session.write()

    assert calls(session, "programs", "outcome") == [([], "ok"), (["make"], "failed")]


def test_pis_sessions_are_found_where_its_variable_says(amnesia, home, monkeypatch):
    (moved := home / "chats").mkdir()
    PiSession(home).prompt("go").write().rename(moved / "2026_s1.jsonl")
    monkeypatch.setenv("PI_CODING_AGENT_SESSION_DIR", "~/chats")

    assert list(amnesia.sessions()) == ["pi:s1"]
