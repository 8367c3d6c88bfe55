"""A failure that was met and resolved before is answered with what resolved it."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.builders import ClaudeSession, CodexSession
from tests.repositories import repository

STORE = " ERR_PNPM_UNEXPECTED_STORE  Unexpected store location for these dependencies"
CAUSE = "The store location moved when pnpm was upgraded, so I will pin it."
FLAG = "unknown flag: --stat\n\nUsage:  gh pr diff [flags]\n"
WATCHERS = "Error: ENOSPC: System limit for number of file watchers reached"


@pytest.fixture
def fails(told):
    """What Claude Code is told after a command has failed."""

    def run(command, output, **fields):
        given = {"tool_input": {"command": command}, "error": f"Exit code 1\n{output}"}
        return told("tool-result", "claude-code", **given, **fields)

    return run


def store_was_pinned(session, output=STORE, said=CAUSE, *, ok=True):
    session.prompt("Add zod").shell("pnpm add zod", ok=False, output=output)
    session.reply(said).edit(".npmrc").shell("pnpm add zod", ok=ok).write()


def retried(session, failed, passed, output=""):
    session.prompt("Review it").shell(failed, ok=False, output=FLAG)
    session.shell(passed, output=output).write()


@pytest.mark.parametrize("client", [ClaudeSession, CodexSession])
def test_the_cause_and_the_files_are_told_once_in_a_session(amnesia, lately, fails, client):
    store_was_pinned(lately(client=client, minutes=3 * 24 * 60 + 30))
    amnesia("ingest")

    said = fails("pnpm add dayjs", STORE)

    for part in ("3 days ago", "`pnpm add` then passed", CAUSE, "Files changed: .npmrc"):
        assert part in said
    assert fails("pnpm add dayjs", STORE) == ""
    assert CAUSE in fails("pnpm add dayjs", STORE, session_id="another")


def test_a_plan_is_no_account_of_a_fix(amnesia, lately, fails):
    session = lately().prompt("Add zod").shell("pnpm add zod", ok=False, output=STORE)
    refusal = "The user doesn't want to proceed with this tool use."
    session.call("ExitPlanMode", plan=CAUSE).result(refusal, error=True)
    session.edit(".npmrc").shell("pnpm add zod").write()
    amnesia("ingest")
    assert CAUSE not in fails("pnpm add dayjs", STORE)


def test_a_fix_outlasts_its_transcript(amnesia, home, lately, fails):
    store_was_pinned(lately())
    amnesia("ingest")
    (transcript,) = home.glob(".claude/projects/*/*.jsonl")
    transcript.unlink()
    assert CAUSE in fails("pnpm add dayjs", STORE)


@pytest.mark.parametrize(
    "history",
    [
        {"ok": False},
        {"said": "That unexpected store location is pre-existing."},
        {"said": "Now for the checkout form."},
        {"output": f"{STORE}\nFAILED tests/test_store.py::test_location\n1 failed"},
        {"output": "src/a.ts(3,1): error TS2304: Cannot find the store location in pnpm"},
        {"output": 'error: script "store-location" exited with code 1'},
        {"output": "12 store location checks run in 3m: 2 pending, 10 done"},
    ],
    ids=["unresolved", "left alone", "no cause", "a test", "a compiler", "any cause", "a report"],
)
def test_nothing_is_said_without_a_fix_that_is_likely_to_apply(amnesia, lately, fails, history):
    store_was_pinned(lately(), **history)
    amnesia("ingest")
    assert fails("pnpm add zod", history.get("output", STORE)) == ""


def test_a_fix_is_for_its_own_project_and_program_and_for_other_sessions(
    amnesia, home, lately, fails
):
    store_was_pinned(lately("old"))
    amnesia("ingest")
    assert fails("pnpm add zod", STORE, cwd=str(repository(home / "blog"))) == ""
    assert fails("cat build.log", STORE) == ""
    assert fails("pnpm add zod", STORE, session_id="old") == ""
    assert CAUSE in fails("pnpm add zod", STORE)


@pytest.mark.parametrize("client", [ClaudeSession, CodexSession])
def test_a_corrected_command_is_shown_stripped_and_never_stored(amnesia, lately, fails, client):
    secret = "ghp_" + "a1B2c3D4e5F6" * 3
    start = f"GH_TOKEN={secret} gh pr diff 7 --repo /srv/private/shop"
    note = " --body \"$(cat <<'EOF'\nthe merger closes Friday\nEOF\n)\" 2>&1"
    retried(lately(client=client), f"{start} --stat{note}", f"{start} --name-only{note}")
    amnesia("ingest")

    said = fails("gh pr diff 9 --stat", FLAG)

    failed, passed = (line for line in said.split("\n") if line.startswith("- "))
    assert failed.endswith("--stat --body …")
    assert passed.endswith("--name-only --body …")
    assert not any(private in said for private in (secret, "/srv", "merger"))
    assert b"name-only" not in amnesia.stored_bytes()


@pytest.mark.parametrize(
    ("passed", "output"),
    [
        ("gh pr diff 7 --stat", ""),
        ("gh pr diff 7 --stat --force", ""),
        ("gh pr diff 7 --stat || true", ""),
        ("gh pr diff 8 --stat 2>&1 | cat", FLAG),
        ("gh pr view 7 --stat", ""),
        ("gh pr diff 8 --stat", ""),
        ("gh pr diff 7 --help", ""),
    ],
    ids=[
        "unchanged",
        "forced",
        "status hidden",
        "failed in a pipe",
        "another program",
        "another number",
        "help",
    ],
)
def test_not_every_later_success_is_a_correction(amnesia, lately, fails, passed, output):
    retried(lately(), "gh pr diff 7 --stat", passed, output)
    amnesia("ingest")
    assert fails("gh pr diff 9 --stat", FLAG) == ""


def test_a_change_that_the_command_already_has_is_not_offered(amnesia, lately, fails):
    retried(lately(), "gh pr diff 7 --stat", "gh pr diff 7 --stat --patch")
    amnesia("ingest")
    assert fails("gh pr diff 9 --stat --patch", FLAG) == ""
    assert "--patch" in fails("gh pr diff 9 --stat", FLAG)


@pytest.mark.parametrize(
    ("answer", "is_fix"), [("thanks, that fixed it", True), ("still broken", False)]
)
def test_a_pasted_error_gets_the_reply_that_ended_it(amnesia, lately, told, answer, is_fix):
    paste = f"```\n{WATCHERS}\n    at FSWatcher.start (node:fs:%d:19)\n    at watch (fs:1:2)\n```"
    session = lately().prompt(f"the dev server dies:\n{paste % 247}").edit("vite.config.ts")
    session.reply("The watcher walked the coverage folder. It is now ignored.")
    session.prompt(answer).write()
    amnesia("ingest")

    said = told("prompt", prompt=f"what is this?\n{paste % 251}")

    assert ("coverage folder" in said, "vite.config.ts" in said) == (is_fix, is_fix)


def test_a_distilled_pitfall_comes_before_the_reply(amnesia, lately, fails, tmp_path):
    store_was_pinned(lately(minutes=600))
    amnesia("ingest")
    with closing(sqlite3.connect(amnesia.folder / "amnesia.db")) as store:
        (failure,) = store.execute("SELECT max(failure) FROM events").fetchone()
    pitfall = "After upgrading pnpm, pin store-dir in .npmrc."
    evidence = [{"session": "claude-code:old", "quote": CAUSE}]
    belief = {"text": pitfall, "type": "pitfall", "confidence": 0.9, "evidence": evidence}
    (request,) = amnesia.json("distill", "--requests", str(tmp_path / "ask"))["requests"]
    answer = json.dumps({"beliefs": [belief | {"failure": failure}]})
    (tmp_path / request["answer"]).write_text(answer, "utf-8")
    amnesia("distill", "--answers", str(tmp_path / "ask"))

    said = fails("pnpm add dayjs", STORE)

    assert (pitfall in said, CAUSE in said, "Files changed: .npmrc" in said) == (True, False, True)


@pytest.mark.parametrize("code", [0, 1])
def test_codex_and_gemini_are_answered_only_after_a_failure(amnesia, lately, told, tmp_path, code):
    retried(lately(), "gh pr diff 7 --stat", "gh pr diff 7 --name-only")
    amnesia("ingest")
    call = {"tool_input": {"command": "gh pr diff 9 --stat"}, "tool_use_id": "c1"}
    rollout = tmp_path / "rollout.jsonl"
    rollout.write_text(f'{{"id":"c0","exit_code":0}}\n{{"id":"c1","exit_code":{code}}}\n', "utf-8")
    status = "Exit Code: 1\n" * code
    content = (
        f"<untrusted_context>\nOutput: {FLAG}{status}Process Group PGID: 9\n</untrusted_context>"
    )

    codex = told("tool-result", "codex", **call, tool_response=FLAG, transcript_path=str(rollout))
    gemini = told("tool-result", "gemini-cli", **call, tool_response={"llmContent": content})

    assert ("--name-only" in codex, "--name-only" in gemini) == (bool(code), bool(code))


@pytest.mark.parametrize(
    "output", [None, 3, [], {"llmContent": [{}]}, "\ud83d", "x: " * 500_000], ids=range(6)
)
def test_odd_results_get_nothing_and_are_no_fault(amnesia, hook, output):
    amnesia("ingest")
    assert hook("tool-result", tool_input="ls", tool_response=output) == ""
    assert amnesia.json("doctor")["hook_failures"] == []
