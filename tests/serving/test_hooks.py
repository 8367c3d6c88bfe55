import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.builders import ClaudeSession, CodexSession, JcodeSession
from tests.repositories import repository

RULE = "We always use pnpm here."


def failures(amnesia, status=0):
    return [failure["fault"] for failure in amnesia.json("doctor", status=status)["hook_failures"]]


@pytest.mark.parametrize(
    ("client", "event", "keys"),
    [
        ("claude-code", "session-start", ["hookSpecificOutput"]),
        ("gemini-cli", "session-start", ["hookSpecificOutput"]),
        ("copilot-cli", "session-start", ["additionalContext"]),
        ("cursor", "session-start", ["additional_context"]),
        ("hermes", "prompt", ["context"]),
    ],
)
def test_each_client_gets_only_its_own_form(amnesia, hook, client, event, keys):
    amnesia.remember("Deploy with helm")
    out = hook(event, client, prompt="hello")
    assert (list(json.loads(out)), "Deploy with helm" in out) == (keys, True)
    assert hook("stop", client) == ""


def test_cursor_gets_the_brief_and_a_note_with_its_first_prompt_too(amnesia, hook):
    amnesia.remember("Deploy with helm")
    amnesia("handoff", "note", "Mind the till")
    assert "Mind the till" in hook("session-start", "cursor")
    reply = json.loads(hook("prompt", "cursor", prompt="hello"))
    assert reply["continue"] is True
    assert all(text in reply["additional_context"] for text in ("with helm", "Mind the till"))
    assert hook("prompt", "cursor", prompt="hello again") == ""
    assert "Mind the till" not in hook("session-start", "cursor", session_id="next")


def test_cursors_windows_folder_is_the_project_that_other_clients_know(amnesia, hook, home):
    ClaudeSession(home, cwd="C:\\Users\\ann\\shop").prompt("hello").write()
    amnesia("ingest")
    amnesia.remember("Deploy with helm", "--project", "shop")
    out = hook("session-start", "cursor", cwd="", workspace_roots=["/c:/Users/ann/shop"])
    assert "Deploy with helm" in out


@pytest.mark.parametrize(
    "stdin", ["", "[1]", "{", '{"cwd": 3, "session_id": {}, "prompt": "\\ud83d"}']
)
def test_garbage_gets_nothing(hook, stdin):
    assert hook("prompt", stdin=stdin) == ""


def test_a_brief_glued_to_the_prompt_is_not_taken_for_the_prompt(amnesia, told):
    amnesia.remember("Deploy with helm")
    amnesia.remember("Invoices are numbered yearly")
    prompt = "<hook_context>Invoices are numbered yearly</hook_context>\n\nDeploy it with helm"
    said = told("prompt", "gemini-cli", prompt=prompt)
    assert ("Deploy with helm" in said, "Invoices" in said) == (True, False)


@pytest.mark.parametrize("lines", [1, 2000])
def test_only_the_persons_words_in_a_prompt_recall_beliefs(amnesia, told, lines):
    amnesia.remember("Deploy with helm")
    amnesia.remember("Invoices are numbered yearly")
    block = "Invoices are numbered yearly\n" * lines
    block = f"<system_instruction>\n{block}</system_instruction>\n"
    assert told("prompt", prompt=block) == ""
    said = told("prompt", prompt=f"{block}<Cart> is done, deploy it with helm")
    assert ("Deploy with helm" in said, "Invoices" in said) == (True, False)


def test_a_mistyped_deadline_does_no_harm(hook):
    assert hook("prompt", seconds="1s") == ""


def test_with_no_store_nothing_is_said_or_made(amnesia, hook):
    assert hook("session-start") == ""
    assert not amnesia.folder.exists()


def test_a_corrupt_store_is_told_to_the_person_and_logged(amnesia, hook):
    amnesia.folder.mkdir()
    (amnesia.folder / "amnesia.db").write_text("garbage" * 200)
    assert "doctor --restore" in json.loads(hook("session-start"))["systemMessage"]
    assert hook("session-start", "cursor") == hook("prompt") == hook("nonsense") == ""
    assert "is damaged" in failures(amnesia, status=1)[0]


def test_a_locked_store_still_answers(amnesia, told):
    amnesia.remember("Deploy with helm")
    with closing(sqlite3.connect(amnesia.folder / "amnesia.db", isolation_level=None)) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        assert "Deploy with helm" in told("session-start")


def test_input_that_never_ends_meets_the_deadline(amnesia):
    with amnesia.spawn("hook", "codex", "prompt", stdin=subprocess.PIPE) as process:
        assert (process.wait(), process.stdout.read()) == (0, "")
    assert failures(amnesia) == ["it ran out of time"]


@pytest.mark.parametrize("event", ["session-start", "prompt", "stop"])
def test_no_heavy_library_is_on_the_path(amnesia, lately, shop, event):
    amnesia.remember("Deploy the shop with helm")
    lately("new").prompt(RULE).limit().write()
    lately().prompt(RULE).limit().write()
    given = json.dumps({"session_id": "new", "cwd": str(shop), "prompt": "deploy with helm"})
    command = [sys.executable, "-X", "importtime", "-m", "amnesia", "hook", "claude-code", event]
    environment = os.environ | {"AMNESIA_HOOK_SECONDS": "60"}
    ran = subprocess.run(
        command, input=given, capture_output=True, text=True, check=True, env=environment
    )
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in ran.stderr.splitlines()}
    assert "sqlite3" in loaded
    assert not loaded & {"typer", "rich", "pydantic", "polars", "duckdb", "google", "mcp"}
    assert failures(amnesia) == []


def test_a_prompt_gets_only_what_is_strongly_relevant_and_not_yet_shown(amnesia, told):
    amnesia.remember("Shown in the brief: restart the queue worker after a deploy")
    told("session-start")
    amnesia.remember("The payment webhook needs the raw request body")
    assert told("prompt", prompt="rename the request helper") == ""
    assert told("prompt", prompt="restart the queue worker") == ""
    assert "raw request body" in told("prompt", prompt="why does the payment webhook fail?")
    amnesia("ingest")
    assert told("prompt", prompt="the payment webhook again") == ""
    assert "raw request" in told("prompt", prompt="fix the payment webhook", session_id="other")


def test_being_stuck_is_said_once_while_it_happens(amnesia, lately, told):
    session = lately("new", minutes=25, client=CodexSession)
    ask = "the label printer still returns a 500"
    for step in range(3):
        session.prompt(ask).wait(minutes=3).edit(f"printer{step}.py").reply("Fixed.").wait(
            minutes=4
        )
        session.write()
        if step == 0:
            amnesia("ingest")
    warning = told("prompt", prompt=ask, transcript_path=str(session.path))
    assert ("looks stuck" in warning, "printer2.py" in warning) == (True, True)
    assert told("prompt", prompt=ask) == ""


@pytest.mark.parametrize("client", [ClaudeSession, CodexSession, JcodeSession])
def test_a_rule_is_in_the_next_brief_without_a_pass(
    amnesia, lately, hook, told, shop, monkeypatch, client
):
    session = lately(client=client).prompt(f"Fix the cart. {RULE}").reply("Done.")
    session.write()
    monkeypatch.setenv("JCODE_HOOK_SESSION_ID", "old")
    monkeypatch.setenv("JCODE_HOOK_CWD", str(shop))
    hook("stop", session.client, session_id="old")
    session.path.unlink()
    line = next(line for line in told("session-start").splitlines() if "pnpm" in line)
    assert "pnpm" not in told("session-start", cwd=str(repository(shop.with_name("blog"))))
    session.write()
    amnesia("run")
    (belief,) = amnesia.beliefs().values()
    assert (f"[{belief['id'][:8]}]" in line, len(belief["evidence"])) == (True, 1)


def test_an_overruled_rule_is_not_noted_again(amnesia, lately, told):
    lately().prompt(RULE).reply("Done.").write()
    assert "pnpm" in told("session-start")
    amnesia("correct", next(iter(amnesia.beliefs().values()))["id"])
    assert told("session-start") == ""


def test_a_huge_unread_transcript_is_read_at_both_ends(lately, told):
    session = lately().prompt("migrate the orders table to Postgres")
    for _ in range(60):
        session.shell("make", output="x" * 100_000)
    session.prompt("now the invoices too").limit().write()
    brief = told("session-start")
    assert ("migrate the orders" in brief, "now the invoices" in brief) == (True, True)


def test_an_excluded_folder_gets_nothing_and_leaves_nothing(amnesia, lately, hook):
    amnesia.configure('exclude = ["shop"]')
    lately().prompt(RULE).limit().write()
    assert hook("session-start") == hook("stop", "claude-code", session_id="old") == ""
    assert amnesia.stored_bytes() == b""


@pytest.mark.parametrize(
    "toml",
    [
        'exlude = ["shop"]',
        'exclude = "shop"',
        'exclude = ["sho\\t"]',
        "exclude = [1]",
        'exclude = ["shop"',
        '[model]\nexclude = ["shop"]',
        '[roots]\nexclude = ["shop"]',
        'exclude = ["shop"]\nidle_minutes = 0',
        'keep_relative_paths = "false"',
    ],
)
def test_a_wrong_setting_never_lets_an_excluded_folder_in(amnesia, lately, hook, toml):
    amnesia.remember("Never use yarn in this repo")
    assert "yarn" in hook("session-start")
    amnesia.configure(toml)
    lately().prompt(RULE).limit().write()
    assert hook("stop", "claude-code", session_id="old") == ""
    assert "pnpm" not in hook("session-start")
    assert RULE.encode() not in amnesia.stored_bytes()


@pytest.mark.parametrize(
    "toml", ["idle_minute = 20", "brief_bytes = 'big'", "timezone = 'Mars'", "[model", "roots = 1"]
)
def test_a_wrong_setting_is_told_and_costs_neither_the_brief_nor_a_guard(amnesia, hook, toml):
    amnesia("guard", amnesia.remember("Never use yarn"), "--command", "yarn", "--yes")
    amnesia.configure(toml)
    reply = json.loads(hook("session-start"))
    assert "Never use yarn" in reply["hookSpecificOutput"]["additionalContext"]
    assert "config.toml has a wrong setting" in reply["systemMessage"]
    assert '"deny"' in hook("tool", tool_name="Bash", tool_input={"command": "yarn add x"})


def test_injected_text_is_never_read_back(amnesia, lately, told):
    amnesia.remember("Never use yarn in this repo")
    brief = told("session-start")
    session = lately().prompt(f"{brief}\nfix the cart")
    session.write()
    assert amnesia.texts(session) == ["fix the cart"]
