"""A change in a client's format is noticed, and what is normal raises no alarm."""

import pytest

from tests.adapters.samples import SAMPLES
from tests.builders import BUILDERS, ClaudeSession, CodexSession, JcodeSession


def test_unknown_record_types_are_counted(amnesia, home):
    ClaudeSession(home).prompt("add a retry").row("hologram").row("hologram").write()
    codex = CodexSession(home).prompt("add a retry").row("hologram", {})
    codex.item("hologram").event("hologram").completed("Hologram").write()
    JcodeSession(home).prompt("add a retry").message("assistant", {"type": "hologram"}).write()

    done = amnesia.json("ingest")
    assert done["problems"] == []
    assert done["unknown_records"] == {
        "claude-code": {"hologram": 2},
        "codex": {"hologram": 1, "item/hologram": 1, "event/hologram": 1, "Hologram": 1},
        "jcode": {"block/hologram": 1},
    }


@pytest.mark.parametrize("builder", BUILDERS)
def test_turns_without_a_prompt_raise_a_warning(amnesia, home, builder):
    path = builder(home).reply("Done.").write()

    (problem,) = amnesia.json("ingest")["problems"]
    assert problem["file"].endswith(path.name)
    assert "no prompt" in problem["reason"]


@pytest.mark.parametrize("builder", BUILDERS)
def test_a_reply_read_later_than_its_prompt_raises_none(amnesia, home, builder):
    session = builder(home).prompt("add a retry")
    session.write()
    amnesia("ingest")
    session.reply("Done.").write()

    assert amnesia.json("ingest")["problems"] == []


def test_turns_known_to_need_no_prompt_raise_none(amnesia, home):
    for session in (
        ClaudeSession(home, "plan").user("Implement the following plan: retry"),
        ClaudeSession(home, "command").user("<command-name>/review</command-name>"),
        ClaudeSession(home, "timer").row("system", subtype="scheduled_task_fire").user("check"),
        CodexSession(home, "heartbeat").prompt("<heartbeat>check</heartbeat>"),
        CodexSession(home, "goal").start_turn().user("<goal_context>go on</goal_context>"),
        JcodeSession(home, "ambient").user("Begin your ambient cycle."),
    ):
        session.reply("Done.").write()

    assert amnesia.json("ingest")["problems"] == []


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_full_session_has_nothing_unknown(amnesia, home, sample):
    sample(home).write()

    done = amnesia.json("ingest")
    assert (done["problems"], done["unknown_records"]) == ([], {})
