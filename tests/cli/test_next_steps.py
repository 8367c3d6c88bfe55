"""A message advises a step only until it is done."""

from pathlib import Path

import pytest

from tests.builders import ClaudeSession
from tests.habits import proposal


def said(amnesia, *command):
    ran = amnesia(*command)
    return " ".join((ran.out + ran.err).split())


@pytest.fixture
def session(home):
    session = ClaudeSession(home).prompt("money is kept in cents").wait(minutes=1).reply("Done.")
    session.write()
    return session


@pytest.mark.parametrize("command", ["beliefs", "recall x", "review", "context", "export a.md"])
@pytest.mark.usefixtures("session")
def test_an_empty_memory_names_only_the_ways_of_learning_that_are_left(amnesia, distil, command):
    def advised():
        text = said(amnesia, *command.split())
        return [step for step in ("run", "distill", "remember") if f"`amnesia {step}`" in text]

    assert advised() == ["run", "remember"]
    amnesia("run")
    assert advised() == ["distill", "remember"]
    distil()
    assert advised() == ["remember"]


@pytest.mark.parametrize("is_set_up", [False, True])
def test_distilling_advises_setup_only_before_it(amnesia, session, gemini, is_set_up):
    if is_set_up:
        amnesia("setup", "--yes")
    gemini.answer({"beliefs": [proposal("Keep money in cents.", (session, "kept in cents"))]})
    assert ("`amnesia setup`" in said(amnesia, "distill", "--yes")) != is_set_up
    assert ("`amnesia setup`" in said(amnesia, "distill", "--hourly", "--yes")) != is_set_up


@pytest.mark.usefixtures("session")
def test_the_doctor_advises_no_schedule_where_hooks_start_the_pass(amnesia):
    assert "schedule install" in said(amnesia, "doctor")
    amnesia("setup", "--yes")
    assert "schedule install" not in said(amnesia, "doctor")


@pytest.mark.usefixtures("session")
def test_transcripts_that_were_read_and_left_out_are_not_to_be_read_again(amnesia):
    amnesia.configure('exclude = ["/home/pat/shop"]')
    assert "`amnesia ingest`" in said(amnesia, "sessions", "--no-ingest")
    after = said(amnesia, "sessions")
    assert ("`amnesia ingest`" in after, "`exclude`" in after) == (False, True)


def test_an_agent_is_not_told_to_have_confirmed_what_is(amnesia, monkeypatch):
    with monkeypatch.context() as shell:
        shell.setenv("CLAUDECODE", "1")
        assert "amnesia confirm" in said(amnesia, "remember", "Deploy on Tuesdays")
    amnesia("confirm", amnesia.beliefs()["Deploy on Tuesdays"]["id"])
    monkeypatch.setenv("CLAUDECODE", "1")
    assert "amnesia confirm" not in said(amnesia, "remember", "Deploy on Tuesdays")


@pytest.mark.parametrize("what", [(), ("--global",), ("AGENTS.md",)])
def test_an_agent_is_not_told_to_have_followed_what_is(amnesia, home, monkeypatch, what):
    (home / "shop").mkdir()
    monkeypatch.chdir(home / "shop")
    Path("AGENTS.md").write_text("- Keep money in cents\n", "utf-8")

    def advises():
        with monkeypatch.context() as shell:
            shell.setenv("CLAUDECODE", "1")
            return "run this once" in said(amnesia, "import", *what)

    assert advises()
    amnesia("import", *what)
    assert not advises()
