"""Claude Code runs into its limit, and Codex carries on."""

from tests.real_clients.clients import CLAUDE_CODE, CODEX
from tests.real_clients.dialects import Say
from tests.real_clients.model import LIMIT
from tests.real_clients.terminal import opened

OBJECTIVE = "Add a CSV export of the quarterly invoices"
RULE = "Never use floats for money"
LAST_PROMPT = "Now give the export a header row"
CARRY_ON = "Carry on where we left off"


def work_in_claude_code_until_the_limit(desk, model):
    model.will(CLAUDE_CODE.shell("touch export.py"), Say("The export is started."), LIMIT)
    with opened(desk, desk.packages / CLAUDE_CODE.program) as terminal:
        terminal.wait_for("auto mode your default", "for shortcuts")
        terminal.press("Escape")
        terminal.wait_for("for shortcuts")
        terminal.enter(f"{OBJECTIVE}. {RULE}.")
        terminal.wait_for("The export is started.")
        terminal.enter(LAST_PROMPT)
        terminal.wait_for("quota is used up")
        terminal.quit()


def carry_on_in_codex(desk, model):
    model.will(Say("Carrying on."))
    with opened(desk, desk.packages / CODEX.program) as terminal:
        terminal.wait_for("Hooks need review")
        terminal.press("Down")  # to "Trust all and continue"
        terminal.press("Enter")
        terminal.wait_for("for shortcuts")
        terminal.enter(CARRY_ON)
        terminal.wait_for("Carrying on.")
        terminal.quit()


def test_codex_takes_over_from_claude_code_at_its_limit(amnesia, desk, model):
    CLAUDE_CODE.install(desk, model)
    CODEX.install(desk, model)
    desk.set_up_amnesia()

    work_in_claude_code_until_the_limit(desk, model)
    carry_on_in_codex(desk, model)

    request = model.requests[0]
    for handed_over in (RULE, OBJECTIVE, LAST_PROMPT, "The export is started.", "export.py"):
        assert handed_over in request
    assert "reported its usage limit" in request
    (transcript,) = desk.home.glob(".codex/sessions/**/*.jsonl")
    assert RULE in transcript.read_text("utf-8")  # so the next pass does meet the injected text

    amnesia("run")

    sessions = {session["client"]: session for session in amnesia.sessions().values()}
    first, second = sessions["claude-code"], sessions["codex"]
    assert not second["automated"]  # so it would be learned from
    assert amnesia.texts(second["id"]) == [CARRY_ON]
    assert RULE not in str(amnesia.events(second["id"]))
    beliefs = amnesia.beliefs()
    assert list(beliefs) == [RULE]
    assert [seen["session"] for seen in beliefs[RULE]["evidence"]] == [first["id"]]
    assert beliefs[RULE]["id"][:6] in request  # served as a belief, not just quoted in the handoff
