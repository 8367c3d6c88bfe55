"""Memory follows the person's work with no command typed, and they see it do so."""

import json
import os
import time
from types import SimpleNamespace

import pytest

from amnesia.core import journal
from amnesia.core.errors import AlreadyRunningError
from amnesia.core.locks import exclusive
from amnesia.serving.hooks import background, events
from amnesia.serving.hooks.context import HookCall
from tests.fake_clients import found, wait_for
from tests.habits import proposal

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the fakes are shell scripts")

SAID = "no, put the migration in its own commit please"
RULE = "Commit each migration by itself."


def passes(amnesia):
    return [e for e in journal.read(amnesia.folder, journal.PASSES) if e["ended_at"]]


def is_waiting(amnesia):
    try:
        with exclusive(amnesia.folder, "next pass"):
            return False
    except AlreadyRunningError:
        return True


def notice(output):
    return json.loads(output or "{}").get("systemMessage", "")


@pytest.fixture
def ends(amnesia, hook, monkeypatch):
    """Ends a session, and waits for the pass that this starts."""

    def end(session):
        session.write()
        before = len(passes(amnesia))
        with monkeypatch.context() as background:
            background.delenv("AMNESIA_BACKGROUND")
            assert hook("session-end", "claude-code", session_id=session.id) == ""
        assert wait_for(lambda: len(passes(amnesia)) > before)

    return end


def test_without_consent_a_session_is_stored_and_nothing_is_sent(amnesia, lately, claude, ends):
    amnesia("distill", "--yes")
    ends(lately("today", minutes=1).prompt(SAID).reply("Done."))
    assert (list(amnesia.sessions("--no-ingest")), claude.runs) == (["claude-code:today"], [])


def test_consent_to_a_key_is_not_widened_to_passes_that_hooks_start(amnesia, lately, gemini, ends):
    amnesia("distill", "--yes")
    ends(lately("today", minutes=1).prompt(SAID).reply("Done."))
    assert gemini.requests == []


def test_a_correction_reaches_the_next_session_and_the_person_hears_once(
    amnesia, lately, claude, ends, hook
):
    amnesia("distill", "--hourly", "--yes")
    session = lately("today", minutes=1).prompt(SAID).reply("Done.")
    claude.will(found(proposal(RULE, (session, "its own commit"), basis="corrected")))
    ends(session)
    assert len(claude.runs) == 1  # one new belief is not worth a consolidation

    first = hook("session-start", session_id="next")
    assert RULE in json.loads(first)["hookSpecificOutput"]["additionalContext"]
    assert f'learned "{RULE[:-1]}". If that is wrong, run `amnesia correct' in notice(first)
    hook("prompt", session_id="next", prompt="hello")
    assert notice(hook("session-start", session_id="third")) == ""


def test_a_rule_said_outright_is_learned_by_each_pass_and_unlearns_nothing(amnesia, lately, ends):
    rules = ["Never commit generated files", "Always run the linter before pushing"]
    for name, rule in zip("ab", rules, strict=True):
        ends(lately(name, minutes=1).prompt(rule).reply("Done."))
    assert sorted(amnesia.beliefs("--origin", "inferred")) == sorted(rules)


def test_a_session_of_mere_chores_is_not_paid_for(amnesia, lately, claude, ends):
    amnesia("distill", "--hourly", "--yes")
    ends(lately("today", minutes=1).prompt("commit and push").reply("Done.").prompt("continue"))
    assert claude.runs == []


def test_hooks_during_a_pass_make_one_more_that_misses_nothing(amnesia, lately, hook, monkeypatch):
    amnesia("run")
    monkeypatch.delenv("AMNESIA_BACKGROUND")
    with exclusive(amnesia.folder, "pass"):
        hook("session-end", "claude-code", session_id="a")
        assert wait_for(lambda: is_waiting(amnesia))
        assert amnesia.json("run", "--background") == {
            "skipped": "Another next pass is running. Let it finish."
        }
        lately("b").prompt(SAID).write()
    assert wait_for(lambda: len(passes(amnesia)) == 2)
    assert list(amnesia.sessions("--no-ingest")) == ["claude-code:b"]


@pytest.mark.parametrize("toml", ["background = false", 'exclude = ["shop"]', "backgrond = false"])
def test_no_pass_is_started_against_a_setting(amnesia, toml, monkeypatch):
    started = []
    monkeypatch.setattr(background, "start_pass_if_due", lambda *given: started.append(given))
    call = HookCall("codex", "a", "/home/pat/shop")
    events.handle(hook := SimpleNamespace(home=amnesia.folder, event="session-end", call=call))
    amnesia.configure(toml)
    events.handle(hook)
    assert len(started) == 1


def test_the_last_quarter_of_the_plan_is_left_to_the_person(amnesia, lately, claude):
    amnesia("distill", "--hourly", "--yes")
    limit = {"utilization": 0.8, "resetsAt": int(time.time()) + 3600}
    claude.will(found() | {"limit": limit})
    for name in ("a", "b"):
        lately(name, minutes=60).prompt(f"{SAID} {name}").reply("Done.").write()
        outcome = amnesia.json("run")["distill"]
    assert (len(claude.runs), "last quarter" in outcome["stopped"]) == (1, True)
    assert amnesia.json("distill")["sessions"] == 1


def test_the_person_hears_once_that_the_pass_keeps_failing(amnesia, lately, claude, hook):
    amnesia("distill", "--hourly", "--yes")
    claude.will(*[{"error": "Please log in", "status": 401}] * 4)
    lately(minutes=60).prompt(SAID).reply("Done.").write()
    heard = []
    for name in "abcd":
        amnesia("run", status=1)
        heard.append(notice(hook("session-start", session_id=name)))
        hook("prompt", session_id=name, prompt="hello")
    assert [bool(line) for line in heard] == [False, False, True, False]
    assert "sign in" in heard[2]


def test_a_prompt_that_opposes_a_rule_stops_its_reminders_in_that_session(amnesia, told):
    rule = amnesia.remember("Always sign each `git tag`")
    tag = {"tool_name": "Bash", "tool_input": {"command": "git tag v1"}}
    said = told("prompt", prompt="no, don't sign the tag")
    assert (rule[:8] in said, "`correct`" in said) == (True, True)
    assert told("tool", **tag) == ""
    assert rule[:8] in told("tool", session_id="other", **tag)


def test_the_person_hears_once_that_a_rule_need_not_be_said(amnesia, hook):
    amnesia.remember("Run the linter before each commit")
    heard = []
    for session in ("a", "b"):
        hook("session-start", session_id=session)
        assert (
            hook("prompt", session_id=session, prompt="why is the linter slow before a commit?")
            == ""
        )
        heard.append(
            notice(hook("prompt", session_id=session, prompt="run the linter before the commit"))
        )
    assert ("need not say it" in heard[0], heard[1]) == (True, "")


@pytest.mark.usefixtures("claude")
def test_the_agent_is_asked_to_save_a_correction_that_no_model_will_read(amnesia, lately, told):
    correction = "no, don't use mocks, always write integration tests"
    assert told("prompt", prompt="the button should be blue") == ""
    assert "`remember`" in told("prompt", prompt=correction)
    assert (
        told("prompt", prompt=correction) == told("prompt", prompt=correction, session_id="b") == ""
    )
    for twenty, is_asked in (("c", True), ("d", False)):
        session = lately(twenty)
        for number in range(20):
            session.prompt(f"step {number}").wait(minutes=1)
        session.write()
        amnesia("ingest")
        assert bool(told("prompt", prompt=correction, session_id=f"{twenty}2")) is is_asked
        amnesia("distill", "--hourly", "--yes")


@pytest.mark.parametrize("answer", ["y", "n"])
def test_setup_at_a_terminal_goes_all_the_way_on_one_yes_to_a_model(
    home, amnesia, lately, claude, answer
):
    session = lately(minutes=60).prompt(SAID).reply("Done.")
    session.write()
    (home / ".claude" / "CLAUDE.md").write_text("- Answer briefly\n")
    claude.will(found(proposal(RULE, (session, "its own commit"))))
    ran = amnesia("setup", "--client", "claude-code", typed=f"y\n{answer}\n")
    asked = " ".join(ran.err.split())
    assert all(part in asked for part in ("Anthropic", "250,000 tokens a day", "https://"))
    assert ("Found 1 Claude Code session" in ran.out, "Answer briefly" in ran.out) == (True, True)
    assert (RULE in ran.out, "skipped" not in amnesia.json("run")["distill"]) == (
        answer == "y",
    ) * 2
    (home / ".claude" / "CLAUDE.md").write_text("- Spell out units\n")
    amnesia("run")
    assert "Spell out units" in amnesia.beliefs()


def test_setup_with_yes_never_agrees_to_a_model(amnesia, lately, claude):
    lately(minutes=60).prompt(SAID).reply("Done.").write()
    amnesia("setup", "--client", "claude-code", "--yes", typed="y\n")
    amnesia("run")
    assert claude.runs == []
