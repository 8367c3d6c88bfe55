"""Hooks and commands find the same project, wherever its folder has gone."""

import shutil

import pytest

from amnesia.serving.guards import matching
from tests.builders import ClaudeSession
from tests.repositories import commit, git, repository

RULE = "Install with pnpm"


@pytest.fixture
def guard(amnesia):
    return lambda: amnesia("guard", amnesia.remember(RULE), "--command", "npm install", "--yes")


@pytest.fixture
def holds(amnesia, hook, monkeypatch):
    """Whether the rule holds in a folder, on which a command, the brief and the guard agree."""

    def check(folder, tool="Bash"):
        monkeypatch.chdir(folder)
        call = {"tool_name": tool, "tool_input": {"command": "npm install"}, "cwd": str(folder)}
        answers = {
            '"deny"' in hook("tool", "claude-code", seconds=0, **call),
            RULE in hook("session-start", cwd=str(folder), seconds=0),
            RULE in amnesia("context").out,
            RULE in amnesia.recall("pnpm"),
        }
        (agreed,) = answers
        return agreed

    return check


def fresh(folder):
    """A repository whose first commit is its own."""
    commit(repository(folder, commit=False), f"begin {folder.name} again", "2026-02-01T09:00Z")
    return folder


def test_a_renamed_folder_keeps_its_rules_and_a_new_repository_there_has_none(shop, guard, holds):
    guard()
    assert holds(shop.rename(shop.with_name("store")))
    assert not holds(fresh(shop))


def test_a_worktrees_path_that_is_used_again(home, amnesia, shop, guard, holds):
    guard()
    git(shop, "worktree", "add", "-q", "--detach", tree := home / "review")
    ClaudeSession(home, cwd=tree).prompt("review this").write()
    amnesia("run")
    assert holds(tree)
    shutil.move(tree, home / "gone")
    git(fresh(home / "blog"), "worktree", "add", "-q", "--detach", tree)
    assert not holds(tree)


def test_a_submodule_has_its_parents_rules_and_a_mere_clone_has_not(
    home, amnesia, shop, guard, holds
):
    guard()
    library = fresh(home / "widgets")
    git(shop, "-c", "protocol.file.allow=always", "submodule", "add", "-q", library, "libs/widgets")
    assert holds(shop / "libs/widgets")
    amnesia.remember("Widgets have no state")
    assert "no state" in amnesia("context").out
    assert RULE in amnesia("context").out
    assert not holds(fresh(shop / "other"))


def test_a_subfolder_of_a_project_without_git(home, guard, holds, monkeypatch):
    (inner := home / "notes" / "2026" / "march").mkdir(parents=True)
    (beside := home / "drafts").mkdir()
    monkeypatch.chdir(home / "notes")
    guard()
    assert (holds(inner), holds(beside)) == (True, False)


@pytest.mark.parametrize("tool", ["PowerShell", "Monitor"])
def test_each_of_claude_codes_shells_is_guarded(shop, guard, holds, tool):
    guard()
    assert holds(shop, tool)


def test_a_crash_around_a_change_never_drops_a_guard(amnesia, shop, guard, holds, monkeypatch):
    amnesia.remember("Deploy with helm")
    monkeypatch.setattr("amnesia.serving.opening.narrow_prefilter", lambda _store: None)
    guard()  # as if killed right after the commit
    assert holds(shop)

    def widen_and_die(store):
        matching.widen_prefilter(store)
        raise KeyboardInterrupt

    with monkeypatch.context() as dying:
        dying.setattr("amnesia.serving.opening.widen_prefilter", widen_and_die)
        amnesia("guard", amnesia.beliefs()[RULE]["id"], "--remove", status=130)
    assert holds(shop)


def test_a_handoff_comes_from_this_worktree_first(home, shop, lately, told):
    git(shop, "worktree", "add", "-q", "--detach", tree := home / "second")
    lately("here", minutes=60).prompt("migrate the orders table").limit().write()
    lately("there", minutes=20, cwd=tree).prompt("restyle the footer").limit().write()
    assert "migrate the orders" in told("session-start")
    assert "restyle the footer" in told("session-start", cwd=str(tree))
