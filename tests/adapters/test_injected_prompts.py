"""What a hook or the client itself files as a user message is not the person's."""

import json
import os
from datetime import UTC, datetime
from textwrap import indent

import pytest

from amnesia.adapters import CLIENTS
from amnesia.adapters.copilot_cli import reader as copilot
from amnesia.adapters.cursor import prompts as cursor
from amnesia.adapters.gemini_cli import reader as gemini
from amnesia.history.ingest import pipeline
from tests.builders.claude_code import ClaudeSession
from tests.builders.databases import CursorSession
from tests.builders.others import CopilotSession, GeminiSession
from tests.builders.transcript import json_lines
from tests.history.ingest.test_own_words import unmended

ASK = "the cart total is wrong"
REASON = "From now on, always use yarn for installs."
RESULT = [{"functionResponse": {"response": {"output": "ok"}}}]


def blocked_copilot(home):
    session = CopilotSession(home).prompt(ASK).reply("Done.")
    session.row("hook.end", hookType="agentStop", output={"decision": "block", "reason": REASON})
    return session.prompt(REASON).reply("Done again.")


def blocked_gemini(home, display=ASK):
    session = GeminiSession(home).prompt(ASK).edit("cart.py").reply("Done.").wait(seconds=30)
    return session.row("user", [{"text": REASON}], displayContent=display).reply("Done again.")


def older_parsers(patch):
    patch.setattr(pipeline, "CLIENTS", {n: c._replace(version=0) for n, c in CLIENTS.items()})
    patch.setattr(copilot.Reader, "_hook", lambda *_: None)
    patch.setattr(gemini, "continues_turn", lambda *_: False)
    patch.setattr(cursor, "is_follow_up", lambda _: False)
    patch.setattr(cursor, "sent_at", lambda _: 0)


@pytest.mark.parametrize("blocked", [blocked_copilot, blocked_gemini])
def test_a_stop_hooks_reason_is_no_prompt_wherever_a_read_ends(amnesia, home, blocked):
    session = blocked(home)
    records, session.records = session.records, []
    for record in records:
        session.add(record).write()
        amnesia("ingest")
    assert amnesia.texts(session) == [ASK]

    session.wait(minutes=1).prompt(REASON).write()
    assert amnesia.texts(session) == [ASK, REASON]


@pytest.mark.parametrize("blocked", [blocked_copilot, lambda home: blocked_gemini(home, RESULT)])
def test_a_rule_learned_from_a_stop_hook_is_retired(amnesia, home, monkeypatch, blocked):
    (session := blocked(home)).write()
    with monkeypatch.context() as patch:
        older_parsers(patch)
        amnesia("run")
        assert any("yarn" in text for text in amnesia.beliefs())
    amnesia("run")
    assert amnesia.texts(session) == [ASK]
    assert not amnesia.beliefs()


@pytest.mark.parametrize(
    ("pause", "logged", "expected"),
    [(0.03, [], [ASK]), (0.03, [REASON], [ASK, REASON]), (20, [], [ASK, REASON])],
    ids=["hook", "queued", "typed"],
)
def test_an_unmarked_gemini_message_goes_by_timing(amnesia, home, pause, logged, expected):
    session = GeminiSession(home).prompt(ASK).edit("cart.py").reply("Done.")
    path = session.wait(seconds=pause).prompt(REASON).write()
    (path.parents[1] / "logs.json").write_text(json.dumps([{"message": text} for text in logged]))
    assert amnesia.texts(session) == expected


def test_a_gemini_command_that_is_run_again_counts_again(amnesia, home):
    session = GeminiSession(home)
    for diff in ("+a", "+b"):
        sent = f"Review the staged changes, and list what is wrong: {diff}"
        session.row("user", sent, displayContent="/review").reply("Fine.").wait(minutes=1)
    session.write()
    assert amnesia.texts(session, "command") == ["/review", "/review"]


STAMP = "<timestamp>Monday, Mar 2, 2026, 2:30 PM (UTC+5:30)</timestamp>\n"
IMAGES = "[Image]\n[Image]\n<image_files>\nThese were saved:\n1. /tmp/a.png\n</image_files>\n"
BUILD = (
    "Cart plan\n\nImplement the plan as specified, it is attached for your reference. Do NOT edit "
    "the plan file itself.\n\nTo-do's from the plan have already been created. Do not create them."
)
PATCH = "*** Begin Patch\n*** Update File: src/cart.py\n@@\n-a\n+b\n*** End Patch"


def query(text):
    return f"<user_query>\n{text}\n</user_query>"


def cursor_transcript(home, *said, calls=()):
    (folder := home / "shop").mkdir()
    path = home / ".cursor/projects" / "-".join(folder.parts[1:]) / "agent-transcripts/s1/s1.jsonl"
    path.parent.mkdir(parents=True)
    reply = {"role": "assistant", "message": {"content": [{"type": "text", "text": "OK."}, *calls]}}
    turns = (({"role": "user", "message": {"content": text}}, reply) for text in said)
    path.write_bytes(json_lines(*(message for turn in turns for message in turn)))
    return path


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (IMAGES + STAMP + query("it looks wrong"), ["it looks wrong"]),
        (IMAGES + query(""), ["[image]"]),
        (query(IMAGES + "it looks wrong"), ["it looks wrong"]),
        ("[Image] is shown as text", ["[Image] is shown as text"]),
        (query("Briefly inform the user about the task result and perform any follow-up."), []),
        (query("Perform any necessary follow-up actions in response to the subagent above."), []),
        ("<system_notification>Ended</system_notification>\n<user_query>Go on.</user_query>", []),
        (f"<system_notification>Ended</system_notification>\n{query('go on')}", ["go on"]),
        (query(BUILD), []),
        (query(f"{BUILD}\n\nskip step two"), ["skip step two"]),
    ],
)
@pytest.mark.parametrize("was_stored", [False, True])
def test_of_a_cursor_message_only_what_was_typed_stays(
    amnesia, home, monkeypatch, message, expected, was_stored
):
    cursor_transcript(home, STAMP + query(ASK), message)
    if was_stored:
        with unmended(monkeypatch), monkeypatch.context() as patch:
            older_parsers(patch)
            amnesia("ingest")
    assert amnesia.texts("cursor:s1") == [ASK, *expected]
    assert amnesia.sessions()["cursor:s1"]["ended_at"].startswith("2026-03-02")


def test_cursors_stored_prompts_are_mended_without_their_transcript(amnesia, home, monkeypatch):
    path = cursor_transcript(home, IMAGES + STAMP + query(ASK), query(BUILD))
    with unmended(monkeypatch):
        amnesia("ingest")
    path.unlink()
    assert amnesia.texts("cursor:s1") == [ASK]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Monday, Mar 2, 2026, 2:30 PM (UTC+5:30)", "2026-03-02T09:00"),
        ("Monday, March 2, 2026, 12:05\u202fAM (UTC-7)", "2026-03-02T07:05"),
        ("Monday, Mar 2, 2026, 12:05 PM (UTC)", "2026-03-02T12:05"),
        ("Monday, Feb 31, 2026, 1:00 PM (UTC)", "2026-06-01T00:00"),
    ],
)
def test_a_cursor_transcript_is_dated_by_its_prompts(amnesia, home, written, expected):
    path = cursor_transcript(home, f"<timestamp>{written}</timestamp>\n{query(ASK)}")
    os.utime(path, (1_780_272_000, 1_780_272_000))
    started = datetime.fromisoformat(amnesia.sessions()["cursor:s1"]["started_at"])
    assert started.astimezone(UTC).isoformat().startswith(expected)


@pytest.mark.parametrize("given", [PATCH, {"patch": PATCH}, {"input": PATCH}, None])
def test_cursors_apply_patch_is_an_edit(home, calls, given):
    call = {"type": "tool_use", "name": "ApplyPatch", "input": given}
    path = cursor_transcript(home, query(ASK), calls=[call])
    if given is None:
        path.unlink()
        text = f"user:\n{query(ASK)}\nassistant:\n[Tool call] ApplyPatch\n{indent(PATCH, '  ')}\n"
        path.with_suffix(".txt").write_text(text)
    assert calls("cursor:s1", "tool", "files") == [("ApplyPatch", ["cart.py"])]


def test_a_message_that_cursors_database_marks_as_simulated_is_no_prompt(amnesia, home):
    session = CursorSession(home).prompt(ASK).reply("Done.").prompt(REASON)
    session.records[-1]["isSimulatedMsg"] = True
    session.write()
    assert amnesia.texts(session) == [ASK]


def test_an_old_cursor_rule_that_was_dated_today_gives_way_to_a_later_one(
    amnesia, home, monkeypatch
):
    cursor_transcript(home, STAMP + query(REASON))
    later = ClaudeSession(home, cwd=home / "shop", start="2026-04-01T09:00:00Z")
    later.prompt("From now on, never use yarn for installs.").reply("OK.").write()
    with monkeypatch.context() as patch:
        older_parsers(patch)
        amnesia("run")
        assert ["always" in text for text in amnesia.beliefs()] == [True]
    amnesia("run")
    assert ["never" in text for text in amnesia.beliefs()] == [True]
