"""Gemini CLI and Antigravity CLI, which share a folder."""

import json

import pytest

from tests.builders import json_lines
from tests.builders.others import AntigravitySession, GeminiSession


def compressed(home):
    session = GeminiSession(home)
    for text in ("one", "two", "go on"):
        session.prompt(text).reply(f"Did {text}.").wait(minutes=1)
    session.prompt("never answered").wait(minutes=1)
    session.compress("two", "Did two.", "go on", "Did go on.", "never answered").wait(minutes=1)
    return session.prompt("go on").reply("Did more.")


TYPED = ["one", "two", "go on", "never answered", "go on"]
REPLIES = ["Did one.", "Did two.", "Did go on.", "Did more."]


def test_turns_that_a_compression_writes_again_count_once(amnesia, home, kinds):
    (session := compressed(home)).write()

    assert amnesia.json("ingest")["unknown_records"] == {}
    assert (amnesia.texts(session), amnesia.texts(session, "reply")) == (TYPED, REPLIES)
    assert kinds(session).count("compaction") == 1


def test_copies_that_were_stored_before_are_taken_out(amnesia, home, monkeypatch):
    (session := compressed(home)).write()
    with monkeypatch.context() as earlier:
        earlier.setattr("amnesia.adapters.gemini_cli.reader._is_copy", lambda _reply: False)
        earlier.setattr("amnesia.core.strip.VERSION", 2)  # so that its files are read again
        assert len(amnesia.texts(session)) == 8

    assert (amnesia.texts(session), amnesia.texts(session, "reply")) == (TYPED, REPLIES)


def test_copies_in_a_whole_list_of_messages_count_once(amnesia, home):
    session = compressed(home)
    whole = [record for record in session.records[9:] if "type" in record]
    session.records[9:] = [{"$set": {"messages": whole[:-3]}}, *whole[-2:]]
    session.add({"$set": {"messages": whole[:-3] + whole[-2:]}}).write()

    assert (amnesia.texts(session), amnesia.texts(session, "reply")) == (TYPED, REPLIES)


def test_chats_from_the_macos_sandbox_are_read(amnesia, home):
    GeminiSession(home / ".cache").prompt("add a retry").write()

    assert [(s["project"], s["prompts"]) for s in amnesia.sessions().values()] == [("shop", 1)]


@pytest.mark.parametrize(
    ("retention", "days"),
    [
        ({}, "30 days"),
        ({"maxAge": "2w"}, "2 weeks"),
        ({"maxAge": "3650d"}, None),
        ({"enabled": False}, None),
    ],
)
def test_doctor_warns_that_chats_are_deleted(amnesia, home, retention, days):
    GeminiSession(home).prompt("add a retry").write()
    settings = json.dumps({"general": {"sessionRetention": retention}}, indent=2)
    (home / ".gemini/settings.json").write_text(f"// mine\n{settings}", "utf-8-sig")

    advice = [line for client in amnesia.json("doctor")["clients"] for line in client["advice"]]
    assert [line.partition(".")[0] for line in advice] == [
        f"Gemini CLI deletes chats after {days}"
    ] * bool(days)


def test_antigravitys_folder_is_not_taken_for_gemini_cli(amnesia, home):
    AntigravitySession(home).prompt("add a retry").write()

    assert f"Gemini CLI: {home / '.gemini'}" in " ".join(amnesia("doctor").out.split())
    assert not any(client["detected"] for client in amnesia.json("doctor")["wiring"])
    GeminiSession(home).prompt("and log it").write()
    assert [c["client"] for c in amnesia.json("doctor")["wiring"] if c["detected"]] == [
        "gemini-cli"
    ]


def test_antigravitys_short_transcript_gives_the_same_events(amnesia, home, calls):
    session = AntigravitySession(home, cwd="/home/pat/my shop").prompt("build it")
    session.transcript = "transcript.jsonl"
    session.calls(("run_command", {"CommandLine": '"go build ./..."'})).result("").write()
    assert calls(session, "programs") == [(["go build"],)]

    session.transcript = "transcript_full.jsonl"
    session.write()
    assert amnesia.json("ingest")["new_events"] == 0
    assert amnesia.sessions()[session.session_id]["project"] == "my shop"


def test_antigravitys_results_find_their_calls_in_any_order(home, calls):
    session = AntigravitySession(home).prompt("build it")
    session.calls(*(("run_command", {"CommandLine": name}) for name in ("make", "ls", "npm", "go")))
    session.result("The command exited with code 2.\nOutput:\n")
    session.result("The command completed successfully.\nOutput:\nThe command exited with code 2.")
    session.result("Sent to the background", status="RUNNING").result("", exit_code=1)
    prompt, asked, first, second, third, fourth = session.records
    session.records = [prompt, second, asked, fourth, first, third]
    session.write()

    assert calls(session, "outcome") == [("failed",), ("ok",), ("unknown",), ("failed",)]


def test_antigravity_keeps_a_rewound_turn_and_tells_compactions_and_limits(home, kinds):
    session = AntigravitySession(home).prompt("use redis").wait(minutes=1).prompt("use sqlite")
    session.records[1]["step_index"] = 0
    session.wait(seconds=1).step("SYSTEM", "CHECKPOINT", "{{ CHECKPOINT 0 }}")
    session.wait(seconds=1).step("SYSTEM", "CHECKPOINT", "{{ CHECKPOINT 1 }}")
    session.wait(seconds=1).step("SYSTEM", "ERROR_MESSAGE", error="RESOURCE_EXHAUSTED").write()

    assert kinds(session) == ["prompt", "prompt", "compaction", "limit"]


def test_antigravity_without_its_index_still_knows_folders_and_subagents(amnesia, home):
    parent, child = AntigravitySession(home).prompt("look"), AntigravitySession(home, "child")
    parent.indexed = child.indexed = False
    (listed := parent.write().parents[1] / "subagents").mkdir()
    (listed / "child.json").write_text("{}")
    child.prompt("UNSEEN").reply("UNSEEN").write()
    typed = {"display": "look", "workspace": parent.cwd, "conversationId": parent.id}
    (parent.root / "history.jsonl").write_bytes(json_lines(typed))

    assert [(s["project"], s["prompts"]) for s in amnesia.sessions().values()] == [("shop", 1)]
    assert b"UNSEEN" not in amnesia.stored_bytes()
