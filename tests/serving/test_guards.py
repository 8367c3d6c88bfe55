"""Guards and reminders, through the command line and the hook."""

import json
import subprocess
import sys

import pytest

from tests.builders import CodexSession
from tests.repositories import git, repository

pytestmark = pytest.mark.usefixtures("shop")

RULE = "Use pnpm, never npm."
SHELLS = {"claude-code": "Bash", "codex": "Bash", "gemini-cli": "run_shell_command"}


@pytest.fixture
def guarded(amnesia, shop):  # noqa: ARG001 - it is saved for the working folder
    saved = amnesia.remember(RULE)
    amnesia("guard", saved, "--command", "npm install", "--path", "package-lock.json", "--yes")
    return saved


@pytest.fixture
def call(hook):
    """What the hook answers to a shell command, or to another tool with these arguments."""

    def run(command, client="claude-code", event="tool", **fields):
        given = {"command": command} if isinstance(command, str) else command
        out = hook(event, client, **{"tool_name": SHELLS[client], "tool_input": given} | fields)
        reply = json.loads(out or "{}")
        return reply.get("hookSpecificOutput", reply)

    return run


@pytest.fixture
def refused(call):
    return lambda *given, **fields: call(*given, **fields).get("permissionDecision") == "deny"


@pytest.mark.parametrize("client", SHELLS)
def test_each_client_is_refused_in_its_own_form_with_the_belief(guarded, call, client):
    reply = call("cd web && CI=1 npm install", client)
    reason = reply.pop("reason" if client == "gemini-cli" else "permissionDecisionReason")
    assert f"[{guarded[:8]}] {RULE}" in reason
    denial = {"hookEventName": "PreToolUse", "permissionDecision": "deny"}
    assert reply == ({"decision": "deny"} if client == "gemini-cli" else denial)
    assert call('pnpm install; git commit -m "npm install"', client) == {}


@pytest.mark.usefixtures("guarded")
def test_an_edit_is_refused_and_a_read_is_not(shop, refused):
    lock = {"file_path": str(shop / "web" / "package-lock.json")}
    patch = "*** Begin Patch\n*** Update File: {}\n+package-lock.json\n*** End Patch"
    assert refused(lock, tool_name="Edit")
    assert not refused(lock, tool_name="Read")
    assert refused(patch.format("package-lock.json"), "codex", tool_name="apply_patch")
    assert not refused(patch.format(".gitignore"), "codex", tool_name="apply_patch")


@pytest.mark.usefixtures("guarded")
def test_a_guard_holds_where_its_project_is(home, shop, refused):
    blog = repository(home / "blog")
    git(shop, "worktree", "add", "-q", "../second")
    assert refused("npm install", cwd=str(home / "second"))
    assert refused("cd ~/shop && npm install", cwd=str(home))
    assert not refused("npm install", cwd=str(blog))
    assert not refused("cd ../blog && npm install")


@pytest.mark.usefixtures("guarded")
def test_it_holds_past_the_deadline_and_without_its_filter(amnesia, refused):
    assert refused("npm install", seconds=0)
    (amnesia.folder / "local" / "prefilter").unlink()
    assert refused("npm install", seconds=0)


@pytest.mark.usefixtures("guarded")
def test_it_fails_open(amnesia, hook, call):
    for stdin in ("", "[1]", '{"tool_input": 3}', '{"tool_name": 1, "tool_input": {"cmd": []}}'):
        assert hook("tool", stdin=stdin) == ""
    for file in (amnesia.folder / "amnesia.db", amnesia.folder / "local" / "prefilter"):
        file.write_text("garbage" * 200)
    assert call("npm install") == {}


@pytest.mark.usefixtures("guarded")
def test_an_excluded_folder_is_left_alone(amnesia, call):
    amnesia.configure('exclude = ["shop"]')
    assert call("npm install") == {}


@pytest.mark.usefixtures("guarded")
def test_a_call_that_nothing_could_match_imports_next_to_nothing(shop):
    def imported(*arguments, given=""):
        command = [sys.executable, "-X", "importtime", *arguments]
        ran = subprocess.run(command, input=given, capture_output=True, text=True, check=True)
        return {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}

    given = {"tool_name": "Bash", "tool_input": {"command": "pnpm install"}, "cwd": str(shop)}
    loaded = imported("-m", "amnesia", "hook", "codex", "tool", given=json.dumps(given))
    extra = {name for name in loaded - imported("-c", "import runpy") if "amnesia" not in name}
    assert extra <= {"_json", "gc"}


def test_the_preview_counts_what_it_would_have_refused(home, amnesia, lately):
    lately("a").prompt("go").shell("npm install").shell("CI=1 npm install").shell("npm ci").write()
    lately("b", client=CodexSession).prompt("go").shell(f"npm i {home}/secret/x").write()
    lately("c", cwd=repository(home / "blog")).prompt("go").shell("npm install").write()
    saved = amnesia.remember(RULE)
    ran = amnesia("guard", saved, "--command", "npm install", typed="n\n", status=1)
    assert "would have refused 3 calls in 2 sessions" in ran.err
    assert "2  npm install\n      1  npm i [path]\n" in ran.err
    assert "add --yes" in amnesia("guard", saved, "--command", "npm install", status=1).err
    assert amnesia.json("guard", saved)["guards"] == []
    ran = amnesia("guard", saved, "--command", "npm install", typed="y\n")
    assert ran.out == f"{saved[:8]} refuses `npm install` in shop.\n"
    assert "Run `amnesia setup`" in ran.err


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--command", "", "not one plain command"),
        ("--command", "npm install | cat", "not one plain command"),
        ("--command", "npm *", "not one plain command"),
        ("--command", "echo 'a", "never closed"),
        ("--command", "rm -rf /home/ada/work", "no secret or absolute path"),
        ("--command", "npm " + "x " * 200, "at most 200"),
        ("--path", "/etc/passwd", "no path within a project"),
        ("--path", "../x", "no path within a project"),
        ("--path", "*.{js,ts}", "no braces"),
    ],
)
def test_a_pattern_that_could_not_work_is_refused(amnesia, option, value, cause):
    ran = amnesia("guard", amnesia.remember(RULE), option, value, "--yes", status=2)
    assert cause in ran.err


def test_lifting_and_undoing(amnesia, guarded, refused):
    left = amnesia.json("guard", guarded, "--remove", "--command", " npm  install ")["guards"]
    assert (left, refused("npm install")) == (["path:package-lock.json"], False)
    assert "has only --path" in amnesia("guard", guarded, "--remove", "--path=x", status=2).err
    amnesia("undo")
    assert refused("npm install")
    assert amnesia.json("guard", guarded, "--remove")["guards"] == []


@pytest.mark.parametrize("how", [("correct",), ("forget", "--yes")])
def test_a_guard_goes_with_its_belief(amnesia, guarded, refused, how):
    assert refused("npm install")
    amnesia(how[0], guarded, *how[1:])
    assert not refused("npm install")
    assert amnesia.json("guard")["beliefs"] == []


def test_a_new_wording_keeps_the_guard_and_so_does_its_undo(amnesia, guarded, refused, call):
    reworded = amnesia.json("correct", guarded, "Packages come through pnpm alone")
    assert reworded["guards"] == ["command:npm install", "path:package-lock.json"]
    assert "pnpm alone" in call("npm install")["permissionDecisionReason"]
    amnesia("undo")
    assert refused("npm install")
    assert [belief["text"] for belief in amnesia.json("guard")["beliefs"]] == [RULE]


def test_a_correction_says_that_the_guard_stays(amnesia, guarded):
    said = amnesia("correct", guarded, "We moved back to npm")
    assert "--remove` lifts that" in " ".join((said.out + said.err).split())


def test_confirming_an_agents_wording_keeps_a_guard_set_since(amnesia, refused, monkeypatch):
    rule = amnesia.remember(RULE)
    with monkeypatch.context() as inside:
        inside.setenv("CLAUDECODE", "1")
        wording = amnesia.json("correct", rule, "Packages come through pnpm alone")["id"]
    amnesia("guard", rule, "--command", "npm install", "--yes")
    assert amnesia.json("confirm", wording)["guards"] == ["command:npm install"]
    assert refused("npm install")


def test_no_agent_sets_or_lifts_one(amnesia, guarded, refused, start, monkeypatch):
    assert "has a guard" in start()("correct", id=guarded, text="Use npm")
    monkeypatch.setenv("CLAUDECODE", "1")
    assert "Only you" in amnesia("guard", guarded, "--command=ls", "--yes", status=1).err
    assert "Only you" in amnesia("guard", guarded, "--remove", status=1).err
    assert "Only you" in amnesia("undo", status=1).err
    assert "has a guard" in amnesia("forget", guarded, "--yes", status=2).err
    assert refused("npm install")


def test_an_exports_guards_are_set_once_the_person_agrees(
    amnesia, guarded, refused, tmp_path, monkeypatch
):
    amnesia("guard", guarded, "--command", "yarn", "--yes")
    amnesia("guard", guarded, "--command", "yarn", "--remove")
    amnesia("export", file := tmp_path / "all.jsonl")
    amnesia.start_afresh()
    told = amnesia("import", file).err
    assert ("refuses `npm install`" in told, "--yes" in told, "yarn" in told) == (True, True, False)
    with monkeypatch.context() as inside:
        inside.setenv("CLAUDECODE", "1")
        assert "only you can" in amnesia("import", file, "--yes").err
    amnesia("import", file, typed="n\n")
    assert not refused("npm install")
    amnesia("import", file, typed="y\n")
    assert refused("npm install")
    amnesia("guard", guarded, "--remove")
    assert not amnesia("import", file, "--yes").err
    assert not refused("npm install")


def test_an_import_lifts_none(amnesia, shop, refused):
    (shop / "AGENTS.md").write_text(f"- {RULE}\n")
    amnesia("import")
    amnesia("guard", amnesia.beliefs()[RULE]["id"], "--command", "npm", "--yes")
    (shop / "AGENTS.md").write_text("- Keep the changelog current.\n")
    amnesia("import")
    assert refused("npm install")


def test_a_reminder_comes_once_a_session_and_never_allows(amnesia, shop, call):
    amnesia.remember("Sign off each `git commit`")
    amnesia.remember("Keep *.sql files free of tabs")
    assert call("git status") == {}
    reply = call("git add . && git commit -m x")
    assert reply.keys() == {"hookEventName", "additionalContext"}
    assert ("Sign off" in reply["additionalContext"], "tabs" in str(reply)) == (True, False)
    amnesia("ingest")
    assert call("git commit") == {}
    assert "Sign off" in str(call("git commit", session_id="other"))
    assert "Sign off" in str(call("git commit", agent_id="helper"))
    assert "tabs" in str(call({"file_path": str(shop / "db" / "a.sql")}, tool_name="Write"))


def test_a_call_gets_two_lines_at_most(amnesia, call):
    for advice in ("lint", "test", "format"):
        amnesia.remember(f"Always {advice} before `git push`")
    given = [call("git push").get("additionalContext", "").count("\n- [") for _ in range(3)]
    assert given == [2, 1, 0]


def test_gemini_takes_a_reminder_only_with_the_result(amnesia, call):
    amnesia.remember("Sign off each `git commit`")
    assert call("git commit", "gemini-cli") == {}
    reply = call("git commit", "gemini-cli", "tool-result", tool_response={"llmContent": "ok"})
    assert (reply["hookEventName"], "Sign off" in str(reply)) == ("AfterTool", True)


def test_a_repeated_rule_gets_a_proposal_and_then_its_refusals_are_counted(
    amnesia, lately, told, refused
):
    rule = "Never run `git push --force`."
    lately("a", minutes=600).prompt(rule).reply("Done.").write()
    saved = amnesia.remember(rule)
    told("session-start", "claude-code", session_id="b")
    session = lately("b", minutes=-1).prompt("hi").reply("Done.")
    session.write()
    amnesia("ingest")
    assert amnesia.json("guard")["proposed"] == []
    session.prompt("I said never run git push --force!").write()
    assert "A guard could enforce 1 rule" in " ".join(amnesia("report", "--all").out.split())
    assert f"amnesia guard {saved[:8]} --command 'git push --force'" in amnesia("guard").out
    assert not refused("git push -f", session_id="b")

    amnesia("guard", saved, "--command", "git push --force", "--yes")
    assert refused("git push -f", session_id="b")
    assert refused("git push --force", session_id="b")
    (effect,) = amnesia.report()["served"]
    assert (effect["said_since"], effect["refusals"], effect["proposed_guards"]) == (1, 2, [])
    assert "| 1 of 1 | 1 of 1 | 2 |" in amnesia("report", "--all", "--markdown").out
    amnesia("forget", "claude-code:b", "--yes")
    assert amnesia.json("why", saved)["served"]["refusals"] == 0


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("Use pnpm, not npm.", ["command:npm"]),
        ("Use bun instead of npm or yarn", ["command:npm", "command:yarn"]),
        ("Never run npm install; use pnpm install.", ["command:npm install"]),
        ("Do not edit .env files by hand", ["path:.env"]),
        ("Don't run `git commit` unless I ask", []),
        ("Never put emoji in `git commit` messages", []),
        ("Always run `cargo fmt`", []),
        ("Do not make changes", []),
    ],
)
def test_only_what_is_forbidden_outright_is_proposed(amnesia, lately, told, rule, expected):
    amnesia.remember(rule, "--type", "convention")
    told("session-start", "claude-code", session_id="b")
    lately("b", minutes=-1).prompt(rule).reply("Done.").write()
    amnesia("ingest")
    assert [g for e in amnesia.json("guard")["proposed"] for g in e["proposed_guards"]] == expected
