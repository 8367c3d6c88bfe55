"""Claude Code and Codex as the model, played by scripts."""

import json
import os
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

import httpx2
import pytest
from freezegun import freeze_time

from tests.builders import CodexSession
from tests.fake_clients import found, wait_for
from tests.habits import proposal, say

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the fakes are shell scripts")

RULE = "Money is kept in whole cents."


def flat(text):
    return " ".join(text.split())


def has_ended(process):
    command = ["ps", "-o", "stat=", "-p", str(process)]
    state = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    return state.strip()[:1] in {"", "Z"}


def test_no_test_can_find_a_real_client():
    assert [shutil.which(name) for name in ("claude", "codex")] == [None, None]


def test_one_command_and_one_yes_give_the_latest_projects_brief(home, amnesia, client):
    old = say(home, "old", "posts are written in markdown", cwd="/home/pat/blog")
    new = say(home, "new", "money in whole cents", day=3, cwd="/home/pat/till")
    rule = proposal(RULE, (new, "whole cents"), scope=None, programs=None, replaces=None)
    client.will(found(rule, proposal("Posts are Markdown.", (old, "written in markdown"))))
    ran = amnesia("distill", typed="y\n")
    brief = ran.out.partition("The brief for till:")[2]
    assert (RULE in brief, "Markdown" in brief) == (True, False)
    assert ran.err.count("[y/N]") == 1
    assert "Sending 2 sessions of the 2 unread" in ran.err
    assert "Next: `amnesia setup`" in ran.err
    extraction, consolidation = client.runs
    assert '"guesses"' in consolidation["input"]
    assert (extraction["files"], Path(extraction["cwd"]).exists()) == ([], False)
    assert "cents" not in str(extraction["arguments"])
    assert amnesia.json("doctor")["model"]["spending"]["tokens_today"] == 2 * 730


@pytest.mark.parametrize(
    ("config", "kept"),
    [
        (
            """cli_auth_credentials_store = "keyring"
            model_provider = "mine"
            features = { secret_auth_storage = true, hooks = true }""",
            ["cli_auth_credentials_store=keyring", "features.secret_auth_storage=true"],
        ),
        ('cli_auth_credentials_store = "a & b"\nfeatures = 3', []),
        ("not toml", []),
    ],
)
def test_codex_is_told_where_its_login_is_kept(home, amnesia, fakes, monkeypatch, config, kept):
    fakes.install("codex")
    monkeypatch.setenv("CODEX_HOME", str(home))
    (home / "config.toml").write_text(config)
    say(home, "a", "hello")
    amnesia("distill", "--yes")
    words = fakes.runs[0]["arguments"]
    assert [word for word in words if "auth_" in word or word.endswith(("true", "mine"))] == kept


def test_the_offer_says_what_goes_to_whom_and_sends_nothing(home, amnesia, fakes, monkeypatch):
    fakes.install("claude", "codex")
    say(home, "a", "hello")
    for name in "bc":
        say(home, name, f"hello {name}", client=CodexSession)
    offer = flat(amnesia("distill", typed="\n", status=1).err)
    assert "2 Codex sessions and 1 Claude Code session would go to OpenAI" in offer
    for words in ("tokens of your ChatGPT plan", '"claude-code"', "instruction files"):
        assert words in offer
    monkeypatch.setenv("CODEX_API_KEY", "made-up")
    assert "billed by the token" in flat(amnesia("distill", status=1).err)
    assert fakes.runs == []


def test_the_client_that_was_agreed_to_stays_and_no_other_inherits(home, amnesia, claude):
    say(home, "a", "hello")
    amnesia("distill", "--yes")
    claude.install("codex")
    for name in "bc":
        say(home, name, f"hello {name}", client=CodexSession)
    amnesia("distill")
    (claude.folder / "claude").unlink()
    say(home, "d", "hello d")
    amnesia("distill", status=1)
    amnesia("distill", "--withdraw")
    claude.install("claude")
    amnesia("distill", status=1)
    assert [run["program"] for run in claude.runs] == ["claude", "claude"]


def test_a_key_or_a_named_provider_comes_first(home, amnesia, gemini, claude, monkeypatch):
    say(home, "a", "hello")
    gemini.answer({"beliefs": []})
    amnesia("distill", "--yes")
    monkeypatch.delenv("GEMINI_API_KEY")
    for provider, said in (("gemini", "no Gemini key"), ("codex", "`codex` is not on PATH")):
        amnesia.configure(f'[model]\nprovider = "{provider}"')
        assert said in amnesia("distill", "--yes", status=1).err
    assert (len(gemini.requests), claude.runs) == (1, [])


def test_with_no_history_there_is_nothing_to_agree_to(amnesia, claude):
    assert "No transcripts were found" in amnesia("distill").out
    assert claude.runs == []


def test_hourly_use_is_a_second_yes_with_a_lower_ceiling(home, amnesia, claude):
    say(home, "a", "hello")
    amnesia("distill", "--yes")
    say(home, "b", "we keep money in whole cents")
    assert "--hourly" in amnesia.json("run")["distill"]["skipped"]
    asked = flat(amnesia("distill", "--hourly", typed="y\n").err)
    assert ("https://code.claude.com" in asked, "250,000 tokens" in asked) == (True, True)
    claude.will(found() | {"tokens": 240_000})
    assert amnesia.json("run")["distill"]["sessions"] == 1
    say(home, "c", "we indent with tabs in this project")
    assert "hourly_pass_tokens" in amnesia.json("run")["distill"]["stopped"]
    assert amnesia.json("distill")["sessions"] == 1
    amnesia("distill", "--withdraw")
    assert "skipped" in amnesia.json("run")["distill"]


def test_the_ceiling_takes_the_newest_and_leaves_room_to_consolidate(home, amnesia, claude):
    amnesia.configure("[model]\nbatch_tokens = 1000\ndaily_tokens = 75_000")
    words = "many words " * 130
    say(home, "old", f"old {words}", day=1)
    new = say(home, "new", f"money in whole cents, and tabs {words}", day=9)
    rules = proposal(RULE, (new, "whole cents")), proposal("Indent with tabs.", (new, "and tabs"))
    claude.will(found(*rules) | {"tokens": 45_000})
    done = amnesia.json("distill", "--yes")
    assert (done["sessions"], done["waiting"], done["failed"]) == (1, 1, False)
    assert "ceiling" in done["stopped"]
    assert '"guesses"' in claude.runs[1]["input"]


@pytest.mark.parametrize(
    ("step", "status", "said"),
    [
        ({"error": "You\u2019ve hit your usage limit. Try again at 3pm."}, 0, "at 3pm"),
        ({"error": "You've hit your weekly limit", "status": 429}, 0, "usage limit"),
        ({"error": "Not logged in"}, 1, "is not signed in"),
        ({"error": "Credit balance is too low", "status": 400}, 1, "Credit balance"),
        ({"crash": "error: unknown option '--x'\nSee --help."}, 1, "unknown option"),
    ],
)
def test_a_client_that_cannot_answer_stops_the_run_and_blames_no_session(
    home, amnesia, client, step, status, said
):
    say(home, "a", "hello")
    client.will(step, step)
    for tries in (1, 2):
        done = amnesia.json("distill", "--yes", status=status)
        assert said in done["stopped"]
        assert (done["waiting"], done["given_up"], len(client.runs)) == (1, 0, tries)
    assert amnesia.json("distill")["sessions"] == 1


def test_a_hung_client_is_ended_with_what_it_started(home, amnesia, claude):
    amnesia.configure("[model]\ntimeout_seconds = 3")
    say(home, "a", "hello")
    claude.will({"hang": True})
    assert "did not answer in time" in amnesia.json("distill", "--yes", status=1)["stopped"]
    assert has_ended(claude.runs[0]["child"])


@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM", "SIGKILL"])
def test_the_client_ends_with_amnesia(home, amnesia, claude, name):
    say(home, "a", "hello")
    claude.will({"hang": True})
    with amnesia.spawn("distill", "--yes") as process:
        wait_for(lambda: claude.runs or process.poll() is not None)
        process.send_signal(getattr(signal, name))
    (run,) = claude.runs
    assert wait_for(lambda: has_ended(run["child"]) and not Path(run["cwd"]).parent.exists())
    assert amnesia.json("distill")["sessions"] == 1


def test_the_client_ends_with_the_pages_server(home, amnesia, claude):
    say(home, "a", "hello")
    claude.will({"hang": True})
    with amnesia.spawn("serve", "--port", "0", "--no-open") as server, ThreadPoolExecutor() as pool:
        try:
            site, token = server.stdout.readline().strip().split("/?token=")
            options = {"headers": {"authorization": f"Bearer {token}"}, "timeout": 60}
            pool.submit(httpx2.post, f"{site}/api/distill", json={"consent": True}, **options)
            wait_for(lambda: claude.runs)
        finally:
            server.terminate()
    assert wait_for(lambda: has_ended(claude.runs[0]["child"]))


def test_what_was_set_for_other_work_is_not_inherited(home, amnesia, client, monkeypatch):
    is_claude = (client.folder / "claude").exists()
    name = "CLAUDE_CODE_EFFORT_LEVEL" if is_claude else "OPENAI_BASE_URL"
    for variable in (name, "UNRELATED"):
        monkeypatch.setenv(variable, "max")
    say(home, "a", "hello")
    amnesia("distill", "--yes")
    assert {name, "UNRELATED"}.intersection(client.runs[0]["variables"]) == {"UNRELATED"}


def on_credits(flag="isUsingOverage", **more):
    return found() | {"limit": {flag: True, **more}}


@pytest.fixture
def three_batches(home, amnesia):
    amnesia.configure("[model]\nbatch_tokens = 1000")
    for name in "abc":
        say(home, name, f"{name} {'many words ' * 130}")


@pytest.mark.usefixtures("three_batches")
@pytest.mark.parametrize("flag", ["isUsingOverage", "overageInUse"])
def test_usage_credits_stop_everything_until_the_plan_resets(amnesia, claude, flag):
    amnesia("distill", "--hourly", "--yes")
    reset = int(datetime(2026, 4, 1, 15, tzinfo=UTC).timestamp())
    claude.will(found() | {"limit": {flag: False}}, on_credits(flag, resetsAt=reset))
    with freeze_time("2026-04-01 10:00"):
        done = amnesia.json("distill")
        assert (done["sessions"], done["waiting"], done["failed"]) == (2, 1, False)
        assert "until 2026-04-01 15:00" in done["stopped"]
        assert "usage credits" in amnesia.json("run")["distill"]["stopped"]
        assert "usage credits" in amnesia.json("distill")["stopped"]
        assert "usage credits" in flat(amnesia("ask", "hi", "--yes", status=1).err)
    assert len(claude.runs) == 2
    with freeze_time("2026-04-01 15:01"):
        assert amnesia.json("run")["distill"]["sessions"] == 1


@pytest.mark.usefixtures("three_batches")
def test_with_no_known_reset_the_hourly_pass_still_pays_only_once(amnesia, claude):
    amnesia("distill", "--hourly", "--yes")
    claude.will(on_credits(), on_credits())
    assert amnesia.json("distill")["sessions"] == 1
    assert [amnesia.json("run")["distill"]["sessions"] for _ in range(2)] == [1, 0]
    assert amnesia.json("distill", "--retry")["sessions"] == 1


def set_up_claude(home, monkeypatch, place, settings):
    if place == "shell":
        for name, value in settings["env"].items():
            monkeypatch.setenv(name, value)
    else:
        (home / place).parent.mkdir(parents=True, exist_ok=True)
        (home / place).write_text(json.dumps(settings))


USER = ".claude/settings.json"
GATEWAY = {"ANTHROPIC_BASE_URL": "https://pat:walrus@llm.example/v1"}


@pytest.mark.parametrize(
    ("place", "settings", "recipient", "payer"),
    [
        ("shell", {"env": {"CLAUDE_CODE_USE_BEDROCK": "1"}}, "Amazon Bedrock", "Amazon Bedrock"),
        (USER, {"env": {"CLAUDE_CODE_USE_VERTEX": True}}, "Google's Vertex AI", "Google's"),
        (".claude.json", {"env": GATEWAY}, "llm.example", "llm.example"),
        ("managed/managed-settings.json", {"env": GATEWAY}, "llm.example", "llm.example"),
        ("shell", {"env": {"ANTHROPIC_AUTH_TOKEN": "walrus"}}, "Anthropic", "the key from ANTH"),
        (USER, {"env": {"ANTHROPIC_API_KEY": "walrus"}}, "Anthropic", "the key from ANTH"),
        (USER, {"apiKeyHelper": "echo walrus"}, "Anthropic", "the key from apiKeyHelper"),
    ],
)
def test_another_recipient_or_payer_is_named_and_agreed_to_anew(
    home, amnesia, claude, monkeypatch, place, settings, recipient, payer
):
    amnesia("distill", "--hourly", "--yes")
    say(home, "a", "hello")
    set_up_claude(home, monkeypatch, place, settings)
    asked = flat(amnesia("distill", typed="n\n", status=1).err)
    assert f"Send this to {recipient} through Claude Code?" in asked
    assert f"tokens of the account that you use with {payer}" in asked
    assert ("Claude plan" in asked, "walrus" in asked) == (False, False)
    assert "skipped" in amnesia.json("run")["distill"]
    assert claude.runs == []


@pytest.mark.parametrize("settings", [{"env": {"CLAUDE_CODE_USE_BEDROCK": "0"}}, {"env": 3}, []])
def test_settings_that_change_nothing_leave_the_plan(home, amnesia, claude, monkeypatch, settings):
    say(home, "a", "hello")
    set_up_claude(home, monkeypatch, USER, settings)
    assert "tokens of your Claude plan" in flat(amnesia("distill", status=1).err)
    assert claude.runs == []


def test_the_hourly_job_goes_on_without_the_shells_key(home, amnesia, claude, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")
    amnesia("distill", "--hourly", "--yes")
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    say(home, "a", "we keep money in whole cents")
    assert (amnesia.json("run")["distill"]["sessions"], len(claude.runs)) == (1, 1)


def test_codex_is_not_said_to_follow_an_address_that_it_ignores(home, amnesia, fakes, monkeypatch):
    fakes.install("codex")
    say(home, "a", "hello")
    monkeypatch.setenv("OPENAI_BASE_URL", "http://llm.example/v1")
    asked = flat(amnesia("distill", status=1).err)
    assert ("The text goes to OpenAI" in asked, "llm.example" in asked) == (True, False)


def test_after_a_yes_to_distilling_a_question_still_sends_nothing(amnesia, claude):
    amnesia.remember(RULE)
    amnesia("distill", "--hourly", "--yes")
    assert (RULE in amnesia("ask", "money").out, claude.runs) == (True, [])


def test_codex_gets_strict_schemas(home, amnesia, fakes):
    def objects(schema):
        if isinstance(schema, dict):
            yield from [schema] * (schema.get("type") == "object")
            schema = list(schema.values())
        for inner in schema if isinstance(schema, list) else ():
            yield from objects(inner)

    fakes.install("codex")
    a = say(home, "a", "money in whole cents, and tabs")
    fakes.will(found(proposal(RULE, (a, "whole cents")), proposal("Use tabs.", (a, "and tabs"))))
    amnesia("distill", "--yes")
    assert len(fakes.runs) == 2
    for its in objects([run["schema"] for run in fakes.runs]):
        assert (its["required"], its["additionalProperties"]) == (list(its["properties"]), False)


def test_ask_uses_tools_through_a_client(amnesia, client):
    amnesia.remember(RULE)
    recall = {"name": "recall", "arguments": '{"query": "money"}'}
    client.will({"answer": {"text": "", "calls": [recall]}}, {"answer": {"text": "In cents."}})
    asked = amnesia.json("ask", "how is money kept?", "--yes", "--steps", 2)
    assert asked["calls"] == [{"tool": "recall", "arguments": {"query": "money"}}]
    assert asked["answer"] == "In cents."
    assert RULE in client.runs[1]["input"].rpartition('"result"')[2]
    assert list(client.runs[1]["schema"]["properties"]) == ["text"]


def test_until_a_yes_every_command_points_to_the_client(amnesia, claude):
    amnesia.remember(RULE)
    asked = [amnesia("ask", "money", typed=typed) for typed in (None, "n\n")]
    assert all(RULE in ran.out for ran in asked)
    for ran in (*asked, amnesia("run"), amnesia("doctor")):
        said = flat(ran.out + ran.err)
        assert ("You have Claude Code" in said, "Gemini key" in said) == (True, False)
    assert claude.runs == []
