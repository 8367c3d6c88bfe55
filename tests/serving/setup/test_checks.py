"""The wiring is checked by running it."""

import sys

import pytest

from amnesia.serving.setup.checks import check
from tests.builders.databases import OpenCode2Session

MORE = ("stop; notify", "stop;notify", "stop&&notify", "stop|notify", "$(notify)", "stop>log")
needs_a_shebang = pytest.mark.skipif(
    sys.platform == "win32", reason="a script stands in for Python"
)


@pytest.fixture
def problems(amnesia):
    return lambda name: next(c["problems"] for c in check(amnesia.folder) if c["client"] == name)


@pytest.fixture
def wire_to(wire, files, monkeypatch):
    """Wire a client to a script that stands where Python should."""

    def run(client, script):
        python = files.write("bin/python", f"#!{sys.executable}\n{script}")
        python.chmod(0o755)
        monkeypatch.setattr("sys.executable", str(python))
        wire(client)
        return python

    return run


def test_an_unwired_client_has_no_problem(amnesia, files):
    files.write(".codex/config.toml", "")
    [found] = [result for result in check(amnesia.folder) if result["detected"]]
    assert found == {
        "client": "codex",
        "label": "Codex",
        "detected": True,
        "wired": False,
        "plugin": False,
        "problems": [],
        "dead": False,
    }


def test_the_real_hooks_and_server_answer(amnesia, wire):
    wire("claude-code", "opencode")
    wired = {c["client"]: c["problems"] for c in check(amnesia.folder) if c["wired"]}
    assert wired == {"claude-code": [], "opencode": []}


@needs_a_shebang
def test_a_python_that_is_gone(wire_to, problems):
    wire_to("cursor", "").unlink()
    [problem] = problems("cursor")
    assert "cannot be started" in problem
    assert "amnesia setup --client cursor" in problem


@needs_a_shebang
@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("raise SystemExit('No module named amnesia')", "failed: No module named amnesia."),
        ("print('Welcome!')", "no proper answer"),
    ],
)
def test_a_command_that_fails(wire_to, problems, script, expected):
    wire_to("cursor", script)
    assert [expected in problem for problem in problems("cursor")] == [True, True]


@needs_a_shebang
def test_a_command_that_hangs_is_ended(wire_to, problems, monkeypatch):
    monkeypatch.setattr("amnesia.serving.setup.checks.PATIENCE_SECONDS", 0.1)
    wire_to("windsurf", "import signal; signal.pause()")
    assert "did not finish" in problems("windsurf")[0]


@needs_a_shebang
def test_a_hook_that_hangs_is_ended_with_its_shell(wire_to, problems, monkeypatch):
    monkeypatch.setattr("amnesia.serving.setup.checks.PATIENCE_SECONDS", 0.5)
    wire_to("cursor", "import os, signal; os.fork(); signal.pause()")
    assert "A hook did not finish" in problems("cursor")[1]


@pytest.mark.skipif(sys.platform == "win32", reason="there the line is right")
def test_a_line_that_the_shell_refuses_is_found_though_its_words_run(wire, files, problems):
    wire("cursor")
    hooks = files.json(".cursor/hooks.json")
    hooks["hooks"]["stop"][0]["command"] = "& " + hooks["hooks"]["stop"][0]["command"]
    files.write(".cursor/hooks.json", hooks)
    [problem] = problems("cursor")
    assert problem.startswith("A hook failed")
    wire("cursor")
    assert problems("cursor") == []


def test_only_amnesias_own_commands_are_run(amnesia, wire, files, monkeypatch):
    theirs = [{"command": "notify"}, *({"command": f"amnesia hook cursor {s}"} for s in MORE)]
    files.write(".cursor/hooks.json", {"version": 1, "hooks": {"stop": theirs}})
    wire()
    ran = []
    monkeypatch.setattr("amnesia.serving.setup.checks.probe", ran.append)
    check(amnesia.folder)
    assert [call.command[1:4] for call in ran] == [("-P", "-m", "amnesia")] * 5


def test_what_running_cannot_show(amnesia, wire, files, problems, monkeypatch):
    monkeypatch.setattr("amnesia.serving.setup.checks.probe", lambda _: None)
    wire("codex")
    assert "Hooks need review" in problems("codex")[0]
    trust = '[hooks.state.a]\ntrusted_hash = "b"\n'
    files.write(".codex/config.toml", files.read(".codex/config.toml") + trust)
    assert problems("codex") == []
    amnesia.start_afresh()
    files.write(".codex/config.toml", trust)
    missing, elsewhere = problems("codex")
    assert "lacks Amnesia's MCP server" in missing
    assert "It is served from" in elsewhere


def test_hooks_that_came_after_setup_are_more_to_wire(wire, files, problems, monkeypatch):
    monkeypatch.setattr("amnesia.serving.setup.checks.probe", lambda _: None)
    wire("claude-code")
    settings = files.json(".claude/settings.json")
    released = {
        name: settings["hooks"][name] for name in ("SessionStart", "UserPromptSubmit", "Stop")
    }
    files.write(".claude/settings.json", settings | {"hooks": released})
    [problem] = problems("claude-code")
    assert problem.startswith("There is more to wire: SubagentStart")
    assert problem.endswith("Run `amnesia setup --client claude-code`.")
    wire("claude-code")
    assert problems("claude-code") == []
    assert released.items() <= files.json(".claude/settings.json")["hooks"].items()


def test_a_plugin_in_the_older_form_is_dead_once_opencode_2_has_run(
    amnesia, home, wire, files, monkeypatch
):
    monkeypatch.setattr("amnesia.serving.setup.checks.probe", lambda _: None)
    wire("opencode")
    plugin = ".config/opencode/plugins/amnesia.js"
    files.write(plugin, files.read(plugin).partition("// OpenCode 2")[0])
    amnesia("doctor")
    OpenCode2Session(home).prompt("add a retry").write()

    assert "OpenCode's wiring is dead" in amnesia("doctor", status=1).out
    wire("opencode")
    amnesia("doctor")
