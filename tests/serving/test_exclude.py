"""What comes from an excluded folder reaches no model and no agent, whenever it was stored."""

import json
import shutil

import pytest

from tests.builders import ClaudeSession, CodexSession
from tests.builders.others import CopilotSession
from tests.habits import proposal, say
from tests.repositories import git, repository

SECRET = "the zorblatt merger closes in May"


@pytest.fixture
def nda(home):
    return repository(home / "zorblatt-nda")


@pytest.fixture
def exclude(amnesia):
    return lambda entry="*-nda": amnesia.configure(f"exclude = ['{entry}']")


def would_send(amnesia, *options):
    return amnesia("distill", "--dry-run", *options).out.lower()


def move(session, folder):
    if isinstance(session, ClaudeSession):
        session.envelope["cwd"] = str(folder)
    elif isinstance(session, CodexSession):
        session.row("turn_context", {"cwd": str(folder)})
    else:
        session.row("session.context_changed", cwd=str(folder))
    return session


def test_what_was_stored_before_is_not_distilled_until_the_setting_goes(
    home, amnesia, shop, nda, exclude, tmp_path
):
    say(home, "a", SECRET, "From now on always encrypt zorblatt files in all projects.", cwd=nda)
    say(home, "b", "hello shop", cwd=shop)
    amnesia("run")
    assert any("zorblatt" in text and not b["project"] for text, b in amnesia.beliefs().items())
    shutil.rmtree(home / ".claude")
    exclude()
    sent = would_send(amnesia)
    assert ("hello shop" in sent, "zorblatt" in sent) == (True, False)
    amnesia("distill", "--requests", tmp_path / "out")
    (request,) = (tmp_path / "out").iterdir()
    assert "zorblatt" not in request.read_text()
    assert amnesia.json("search", "merger")["hits"]
    amnesia.configure("")
    assert SECRET.lower() in would_send(amnesia)


def test_a_consolidation_shows_neither_its_beliefs_nor_its_quotes(
    home, amnesia, shop, nda, exclude, tmp_path
):
    there = say(home, "a", SECRET, "zorblatt wants short answers", cwd=nda)
    here = say(home, "b", "I want short answers", "we deploy with helm", cwd=shop)
    both = (there, "zorblatt wants short answers"), (here, "I want short answers")
    found = [
        proposal("The zorblatt merger closes in May", (there, SECRET), kind="fact"),
        proposal("Wants short answers", *both, kind="preference", scope="everywhere"),
        proposal("Deploys go with helm", (here, "we deploy with helm")),
    ]
    amnesia("distill", "--requests", folder := tmp_path / "out")
    (request,) = folder.iterdir()
    answer = folder / request.name.replace("request.txt", "answer.json")
    answer.write_text(json.dumps({"beliefs": found}))
    amnesia("distill", "--answers", folder)
    assert "zorblatt wants" in would_send(amnesia)
    exclude()
    sent = would_send(amnesia)
    assert ("i want short answers" in sent, "zorblatt" in sent) == (True, False)


@pytest.mark.parametrize("client", [ClaudeSession, CodexSession, CopilotSession])
def test_a_session_is_stored_only_until_it_moves_there(home, amnesia, shop, nda, exclude, client):
    exclude()
    session = say(home, "a", "hello shop", cwd=shop, client=client)
    amnesia("ingest")
    move(session, nda / "docs").prompt(SECRET).wait(minutes=1).write()
    amnesia("ingest")
    move(session, shop).prompt("back here, sum up zorblatt").write()
    assert amnesia.texts(session) == ["hello shop"]
    assert "hello shop" in would_send(amnesia)
    assert b"zorblatt" not in amnesia.stored_bytes()
    amnesia.configure("")
    assert SECRET.lower() in would_send(amnesia)


def test_a_move_that_was_stored_before_is_known_without_its_transcript(
    home, amnesia, shop, nda, exclude
):
    session = say(home, "a", "hello shop", cwd=shop)
    session.add({"type": "relocated", "relocatedCwd": str(nda)}).prompt(SECRET).write()
    amnesia("ingest")
    session.path.unlink()
    amnesia("forget", amnesia.remember("Tidies the list of folders"), "--yes")
    exclude("another")
    assert "zorblatt" in would_send(amnesia)
    exclude()
    assert "zorblatt" not in would_send(amnesia)


def test_a_deleted_worktree_goes_with_its_repository(home, amnesia, nda, exclude):
    git(nda, "worktree", "add", str(tree := home / "tree"))
    say(home, "a", SECRET, cwd=tree)
    amnesia("ingest")
    shutil.rmtree(tree)
    exclude(nda)
    assert "zorblatt" not in would_send(amnesia)


def test_sessions_whose_folders_are_lost_or_were_imported_stay_too(
    home, amnesia, nda, exclude, tmp_path
):
    say(home, "a", SECRET, cwd=nda)
    amnesia("export", tmp_path / "all.jsonl")
    shutil.rmtree(amnesia.folder / "local")
    exclude()
    assert "zorblatt" not in would_send(amnesia, "--no-ingest")
    amnesia.start_afresh()
    amnesia("import", tmp_path / "all.jsonl")
    exclude()
    assert "zorblatt" not in would_send(amnesia)


def test_ask_is_told_nothing_of_it(home, amnesia, gemini, lately, nda, exclude, monkeypatch):
    lately("a", cwd=nda).prompt(SECRET).wait(minutes=5).reply("Noted.").write()
    monkeypatch.chdir(nda)
    amnesia.remember("The zorblatt merger is secret")
    amnesia("ingest")
    calls = ("search", {"query": "merger"}), ("recall", {"query": "merger"}), ("check_stuck", {})
    for entry, is_sent in ("another", True), ("*-nda", False):
        exclude(entry)
        for folder in nda, home:
            monkeypatch.chdir(folder)
            gemini.call(*calls).answer("Well.")
            amnesia("ask", "what about the merger?", "--yes")
            assert ("zorblatt" in json.dumps(gemini.requests[-1].json)) == is_sent


def test_agents_get_the_rest_of_a_project_without_its_excluded_subfolder(
    amnesia, shop, lately, exclude, start, told
):
    (inner := shop / "legal-nda").mkdir()
    lately("a", 60).prompt("We always use pnpm here.").reply("Done.").write()
    secret = lately("b", 10, cwd=inner).prompt("We always encrypt zorblatt merger files here.")
    secret.prompt(f"draft the letter, {SECRET}").edit(inner / "letter.md").write()
    amnesia("run")
    amnesia("handoff", "save", "lunch")
    assert "zorblatt" in told("session-start")
    assert "zorblatt" in amnesia("handoff", "pull").out
    exclude()
    for _ in range(2):  # from the store, and then from what a command has made ready
        brief = told("session-start")
        assert ("pnpm" in brief, "zorblatt" in brief) == (True, False)
        amnesia("run")
    server = start()
    replies = [
        told("prompt", prompt="encrypt the merger files"),
        server("search", query="merger", all_projects=True),
        server("recall", query="merger files"),
        server("handoff"),
        server("handoff", action="pull"),
        server("context"),
    ]
    assert "zorblatt" not in json.dumps(replies)
    assert "has excluded" in server("read_session", session=secret.session_id)


def test_a_project_that_was_only_worked_in_there_keeps_its_own_rules(
    home, amnesia, shop, exclude, told
):
    (inner := shop / "legal-nda").mkdir()
    say(home, "a", SECRET, cwd=inner)
    amnesia("ingest")
    amnesia.remember("Deploy with helm")
    exclude(inner)
    assert "helm" in told("session-start")


def test_a_project_with_beliefs_alone_is_withheld(amnesia, nda, exclude, start, monkeypatch):
    monkeypatch.chdir(nda)
    amnesia.remember("The zorblatt merger is secret")
    amnesia("forget", amnesia.remember("Tidies the list of folders"), "--yes")
    assert start()("recall", query="merger", folder=str(nda))["beliefs"]
    exclude(nda)
    assert start()("recall", query="merger", folder=str(nda))["beliefs"] == []
