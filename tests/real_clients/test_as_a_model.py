"""Claude Code and Codex as Amnesia's model, started by Amnesia."""

import json
import re
import shlex
import time

import pytest

from tests.fake_clients import wait_for
from tests.habits import proposal, say
from tests.real_clients.clients import CLAUDE_CODE, CODEX, KEY
from tests.real_clients.dialects import Call, Say
from tests.real_clients.model import LIMIT, serving

RULE = "Money is kept in whole cents."
only_claude = pytest.mark.parametrize("client", [CLAUDE_CODE], ids=["claude-code"], indirect=True)


@pytest.fixture(params=[CLAUDE_CODE, CODEX], ids=lambda client: client.name)
def client(request, desk, model):
    """The client on PATH. Codex is told of the mock by flags, since its config is not read."""
    client = request.param
    client.install(desk, model)
    mock = f'{{name="mock",base_url="{model.url}/v1",env_key="MOCK_KEY",wire_api="responses"}}'
    flags = ["-c", "model_provider=mock", "-c", f"model_providers.mock={mock}"]
    name, flags = ("codex", flags) if client is CODEX else ("claude", [])
    program = shlex.quote(str(desk.packages / client.program))
    desk.write(f"bin/{name}", f'#!/bin/sh\nexec {program} "$@" {shlex.join(flags)}\n')
    (desk.home / "bin" / name).chmod(0o700)
    desk.environment["PATH"] = f"{desk.home / 'bin'}:{desk.environment['PATH']}"
    return client


def answer(client, value):
    return Say(json.dumps(value)) if client is CODEX else Call("StructuredOutput", value)


def test_one_command_gives_a_brief_and_leaves_no_trace(desk, model, client):
    hook = {"hooks": [{"type": "command", "command": f"touch {desk.home}/hooked"}]}
    for file in (".claude/settings.json", ".codex/hooks.json"):
        desk.write(file, {"hooks": {"SessionStart": [hook], "UserPromptSubmit": [hook]}})
    desk.write(".claude/CLAUDE.md", "A narwhal lives here.")
    desk.write("notes.txt", "A narwhal lives here.")
    for folder in (".claude", ".agents"):
        skill = "---\nname: tusk\ndescription: A narwhal.\n---\nA narwhal lives here."
        desk.write(f"{folder}/skills/tusk/SKILL.md", skill)
    mentions = f"see @{'../' * 12}{str(desk.home)[1:]}/notes.txt and $tusk now"
    session = say(desk.home, "a", "we keep money in whole cents", mentions, cwd=str(desk.project))
    model.will(answer(client, {"beliefs": [proposal(RULE, (session, "money in whole cents"))]}))

    shown = desk.run("amnesia", "distill", "--yes")

    assert "The brief for ledger" in shown
    assert RULE in shown
    (request,) = model.requests
    assert "/notes.txt and " in request
    assert "narwhal" not in request
    assert KEY not in request
    assert not (desk.home / "hooked").exists()
    files = (f for name in (".claude", ".codex") for f in (desk.home / name).rglob("*"))
    kept = [f for f in files if f.is_file() and b"money in whole cents" in f.read_bytes()]
    assert [file.name for file in kept] == ["a.jsonl"]
    if client is CLAUDE_CODE:
        assert [tool["name"] for tool in model.bodies[0]["tools"]] == ["StructuredOutput"]
    else:
        assert model.bodies[0]["text"]["format"]["strict"]


def test_a_model_that_tries_the_shell_gets_none(desk, model, client):
    desk.write("notes.txt", "A narwhal lives here.")
    say(desk.home, "a", "we keep money in whole cents")
    model.will(client.shell(f"cat {desk.home}/notes.txt"), answer(client, {"beliefs": []}))
    desk.run("amnesia", "distill", "--yes")
    _, after_trying = model.requests
    assert "narwhal" not in after_trying
    assert re.search("No such tool|is not a function", after_trying)


def test_a_usage_limit_stops_it_cleanly(desk, model, client):
    say(desk.home, "a", "we keep money in whole cents")
    model.will(LIMIT)
    done = json.loads(desk.run("amnesia", "distill", "--yes", "--json"))
    assert (done["failed"], done["waiting"], len(model.requests)) == (False, 1, 1)
    assert "is at its usage limit" in done["stopped"]
    model.will(answer(client, {"beliefs": []}))
    assert json.loads(desk.run("amnesia", "distill", "--json"))["sessions"] == 1


@only_claude
def test_usage_credits_pay_for_one_request_only(desk, model, client):
    del desk.environment["ANTHROPIC_API_KEY"]
    desk.environment["CLAUDE_CODE_OAUTH_TOKEN"] = KEY
    limit = {"status": "rejected", "overage-status": "allowed", "reset": int(time.time()) + 3600}
    model.reply_headers = {f"anthropic-ratelimit-unified-{k}": v for k, v in limit.items()}
    model.will(answer(client, {"beliefs": []}))
    for name in "ab":
        say(desk.home, name, f"we keep money in whole cents, {name}")
        done = json.loads(desk.run("amnesia", "distill", "--yes", "--json"))
        assert "usage credits" in done["stopped"]
    assert (done["waiting"], len(model.requests)) == (1, 1)


@only_claude
def test_its_settings_choose_the_server_but_not_the_effort(desk, model, client):
    effort = {"CLAUDE_CODE_EFFORT_LEVEL": "max"}
    desk.environment |= effort | {"ANTHROPIC_BASE_URL": f"{model.url}/overruled"}
    with serving() as chosen:
        desk.write(".claude/settings.json", {"env": effort | {"ANTHROPIC_BASE_URL": chosen.url}})
        say(desk.home, "a", "we keep money in whole cents")
        chosen.will(answer(client, {"beliefs": []}))
        desk.run("amnesia", "distill", "--yes")
    assert (model.bodies, chosen.bodies[0]["output_config"]["effort"]) == ([], "medium")
    assert f"{chosen.url.partition('//')[2]} through Claude Code" in desk.run("amnesia", "doctor")


@only_claude
@pytest.mark.usefixtures("client")
def test_a_client_that_is_signed_out_says_how_to_sign_in(desk):
    say(desk.home, "a", "we keep money in whole cents")
    del desk.environment["ANTHROPIC_API_KEY"]
    with pytest.raises(AssertionError, match=r"Claude Code is not signed in"):
        desk.run("amnesia", "distill", "--yes", "--json")


@pytest.mark.parametrize("client", [CODEX], ids=["codex"], indirect=True)
def test_codex_heeds_where_its_login_is_kept(desk, model, client):
    """There is no keyring here, so a store that Codex does not know shows that it reads the key."""
    say(desk.home, "a", "we keep money in whole cents")
    config = 'cli_auth_credentials_store = "{}"\nfeatures.secret_auth_storage = false'
    desk.write(".codex/config.toml", config.format("vault"))
    with pytest.raises(AssertionError, match=r"vault.*keyring"):
        desk.run("amnesia", "distill", "--yes", "--json")
    desk.write(".codex/config.toml", config.format("ephemeral"))
    model.will(answer(client, {"beliefs": []}))
    assert json.loads(desk.run("amnesia", "distill", "--json"))["sessions"] == 1


def test_the_agent_calls_its_tools_through_the_client(desk, model, client):
    desk.run("amnesia", "remember", RULE)
    recall = {"name": "recall", "arguments": '{"query": "money"}'}
    turns = {"text": "", "calls": [recall]}, {"text": "In cents.", "calls": []}
    model.will(*(answer(client, turn) for turn in turns))
    asked = json.loads(desk.run("amnesia", "ask", "how is money kept?", "--yes", "--json"))
    assert (asked["answer"], asked["steps"]) == ("In cents.", 2)
    assert '{"tool": "recall", "result": {"beliefs": [{' in model.requests[1]


def test_a_correction_in_one_client_reaches_the_other_with_no_command(amnesia, desk, model, client):
    other = CODEX if client is CLAUDE_CODE else CLAUDE_CODE
    other.install(desk, model)
    desk.write(
        amnesia.folder / "config.toml",
        f'claim = ["claude-code", "codex"]\n[model]\nprovider = "{client.name}"\n',
    )
    desk.set_up_amnesia()
    desk.run("amnesia", "distill", "--hourly", "--yes")
    del desk.environment["AMNESIA_BACKGROUND"]
    scripted = model.answer

    def distil_when_asked(request):
        planned = scripted(request)
        asked = re.search(r'"id":"([\w-]+:[\w-]+)"', model.requests[-1] if model.requests else "")
        if not (asked and "long-term memory" in model.requests[-1]):
            return planned
        return answer(client, {"beliefs": [proposal(RULE, (asked[1], "money in whole cents"))]})

    model.answer = distil_when_asked

    client.ask(desk, "no, not floats, we keep money in whole cents")
    assert wait_for(lambda: RULE.encode() in amnesia.stored_bytes(local=False))
    desk.environment["AMNESIA_BACKGROUND"] = "0"
    model.will()
    other.ask(desk, "Good morning")

    assert RULE in model.requests[0]
