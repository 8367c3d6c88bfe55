"""What another tool's stop hook tells the agent is not the person's word."""

import json

import pytest

from tests.real_clients.clients import CLAUDE_CODE, CODEX, COPILOT, GEMINI
from tests.real_clients.dialects import Say
from tests.real_clients.terminal import opened
from tests.real_clients.test_compaction import get_to_the_prompt

PROMPT = "Total the ledger"
REASON = "From now on, always run the linter before you finish."
BLOCK_THRICE = f"""\
echo >> "$HOME/stops"
[ "$(wc -l < "$HOME/stops")" -gt 3 ] || echo '{json.dumps({"decision": "block", "reason": REASON})}'
"""


def add_stop_hook(desk, client):
    desk.write("stop.sh", BLOCK_THRICE)
    line = f"sh {desk.home / 'stop.sh'}"
    if client is COPILOT:
        second = line.replace("stop.sh", "second.sh")
        desk.write("second.sh", BLOCK_THRICE.replace("stops", "more").replace("linter", "tests"))
        hooks = {"agentStop": [{"type": "command", "bash": one} for one in (second, line)]}
        desk.write(".copilot/hooks/other.json", {"version": 1, "hooks": hooks})
        return
    name, event = {
        CLAUDE_CODE: (".claude/settings.json", "Stop"),
        CODEX: (".codex/hooks.json", "Stop"),
        GEMINI: (".gemini/settings.json", "AfterAgent"),
    }[client]
    file = desk.home / name
    settings = json.loads(file.read_text()) if file.exists() else {}
    hooks = {event: [{"hooks": [{"type": "command", "command": line}]}]}
    desk.write(name, settings | {"hooks": hooks})


@pytest.mark.parametrize("client", [COPILOT, GEMINI, CLAUDE_CODE, CODEX], ids=str)
def test_a_turn_that_a_hook_continues_has_one_prompt(amnesia, desk, model, client):
    client.install(desk, model)
    add_stop_hook(desk, client)
    model.will(Say("One."), client.shell("true"), Say("Two."), Say("Three."), Say("Four."))
    client.ask(desk, PROMPT)

    assert REASON in model.requests[-1]
    (session,) = amnesia.sessions()
    assert amnesia.texts(session) == [PROMPT]
    assert amnesia.texts(session, "reply") == ["One.", "Two.", "Three.", "Four."]


@pytest.mark.parametrize("client", [COPILOT, GEMINI], ids=str)
def test_at_the_terminal_only_what_was_typed_counts(amnesia, desk, model, client):
    client.install(desk, model)
    add_stop_hook(desk, client)
    desk.write("stop.sh", f"sleep 2\n{BLOCK_THRICE}")
    allow = "--yolo" if client is GEMINI else "--allow-all-tools"
    model.will(client.shell("true"), Say("One."), Say("Two."), Say("Three."), Say("Four."))
    with opened(desk, desk.packages / client.program, allow) as terminal:
        get_to_the_prompt(client, terminal)
        terminal.enter(PROMPT)
        terminal.wait_for("Four.")
        terminal.enter(PROMPT)
        terminal.wait_for("Done.")

    assert REASON in model.requests[-1]
    (session,) = amnesia.sessions()
    assert amnesia.texts(session) == [PROMPT, PROMPT]
