"""Where each client is found, and what is particular to it."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from amnesia.adapters import CLIENTS
from amnesia.serving.setup.clients import parts_of
from amnesia.serving.setup.commands import Launcher, hook_in
from amnesia.serving.setup.shells import spelled

NODE = shutil.which("node")
PYTHON = Path(sys.executable).as_posix()


def test_no_client_is_no_failure(amnesia):
    assert "No client was found" in amnesia("setup").out


@pytest.mark.parametrize(
    ("client", "variable", "file"),
    [
        ("claude-code", "CLAUDE_CONFIG_DIR", ".claude.json"),
        ("codex", "CODEX_HOME", "hooks.json"),
        ("jcode", "JCODE_HOME", "prompt-overlay.md"),
        ("gemini-cli", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("copilot-cli", "COPILOT_HOME", "mcp-config.json"),
        ("opencode", "XDG_CONFIG_HOME", "opencode/opencode.json"),
        ("pi", "PI_CODING_AGENT_DIR", "extensions/amnesia.ts"),
        ("hermes", "HERMES_HOME", "config.yaml"),
    ],
)
def test_a_clients_own_variable_is_followed(wire, files, monkeypatch, client, variable, file):
    expected = files.path / "elsewhere" / file
    expected.parent.mkdir(parents=True)
    monkeypatch.setenv(variable, str(files.path / "elsewhere"))
    assert list(wire()) == [client]
    assert expected.exists()


@pytest.mark.parametrize(
    ("system", "folder"),
    [("linux", ".config"), ("darwin", "Library/Application Support"), ("win32", "AppData/Roaming")],
)
def test_vs_code_is_found_on_each_system(wire, files, monkeypatch, system, folder):
    files.write(f"{folder}/Code/User/settings.json", "{}")
    monkeypatch.setattr("amnesia.adapters.files.sys", type("System", (), {"platform": system}))
    assert list(wire()) == ["vscode"]
    assert files.read(f"{folder}/Code/User/prompts/amnesia.instructions.md").startswith("---\n")


def test_codex_hooks_never_change_for_that_would_lose_its_trust(wire, files, monkeypatch):
    monkeypatch.setenv("AMNESIA_HOME", str(files.path / ".amnesia"))
    monkeypatch.setattr("sys.executable", python := Path("/env/python").absolute().as_posix())
    assert "Hooks need review" in wire("codex")["codex"]["notes"][0]
    events = {"SessionStart": "session-start", "UserPromptSubmit": "prompt", "Stop": "stop"}
    for theirs, ours in events.items():
        command = f"{python} -P -m amnesia hook codex {ours}"
        handler = {"type": "command", "timeout": 10, "command": command}
        assert files.json(".codex/hooks.json")["hooks"][theirs] == [{"hooks": [handler]}]


def test_a_server_wired_by_hand_keeps_its_extras(wire, files, amnesia):
    by_hand = {"command": "amnesia", "args": ["mcp"], "env": {"A": "b"}}
    files.write(".cursor/mcp.json", {"mcpServers": {"amnesia": by_hand}})
    wire()
    args = ["-P", "-m", "amnesia", "mcp", "--home", amnesia.folder.as_posix()]
    server = files.json(".cursor/mcp.json")["mcpServers"]["amnesia"]
    assert server == by_hand | {"command": PYTHON, "args": args}


def test_jcode_keeps_the_persons_hook(wire, files):
    files.write(".jcode/config.toml", "[hooks]\nturn_end = 'notify'\n")
    assert "Your own turn_end hook stays" in wire()["jcode"]["notes"][0]
    assert tomllib.loads(files.read(".jcode/config.toml")) == {"hooks": {"turn_end": "notify"}}


def test_jcode_gets_to_import_the_servers_of_codex_first(wire, files):
    files.write(".codex/config.toml", "[mcp_servers.other]\ncommand = 'x'\n")
    assert "Start jcode once" in wire("jcode")["jcode"]["notes"][0]
    assert not (files.path / ".jcode/mcp.json").exists()
    files.write(".jcode/mcp.json", {"servers": {"other": {"command": "x"}}})
    wire("jcode")
    assert list(files.json(".jcode/mcp.json")["servers"]) == ["other", "amnesia"]


@pytest.mark.parametrize(
    ("shells", "folder", "start"),
    [
        (("git-bash", "powershell"), "My Tools", 'C:/"My Tools'),
        (("powershell",), "My Tools", '& "C:/My'),
        (("powershell",), "$Tools", "C:/'$Tools"),
        (("cmd",), "My Tools", '"C:/My'),
        ((), "My Tools", '"C:/My'),
    ],
)
def test_a_windows_command_is_quoted_for_its_shell(monkeypatch, shells, folder, start):
    monkeypatch.setattr("amnesia.serving.setup.commands.sys.platform", "win32")
    command = (f"C:/{folder}/python.exe", "-P", "-m", "amnesia", "hook", "cursor", "stop")
    line = spelled(command, shells)
    assert line.startswith(start)
    assert hook_in(line) == command


def test_a_windows_hook_that_was_written_with_backslashes_is_recognised(monkeypatch):
    monkeypatch.setattr("amnesia.serving.setup.commands.sys.platform", "win32")
    assert hook_in(r"C:\bin\amnesia.exe hook codex stop")[0] == r"C:\bin\amnesia.exe"


SHELLS = {name: shutil.which(name) for name in ("bash", "pwsh")}  # before a test narrows PATH


@pytest.mark.skipif(os.name == "nt", reason="the program is a shell script")
@pytest.mark.parametrize("shell", SHELLS)
def test_a_windows_command_with_a_space_runs_in_either_shell(monkeypatch, tmp_path, shell):
    if not (found := SHELLS[shell]):
        pytest.skip(f"{shell} is not on PATH")
    program = tmp_path / "My Tools" / "python"
    program.parent.mkdir()
    program.write_text('#!/bin/sh\nprintf "%s|" "$@"\n')
    program.chmod(0o700)
    with monkeypatch.context() as windows:
        windows.setattr("amnesia.serving.setup.commands.sys.platform", "win32")
        line = spelled((str(program), "-P", "--home", "C:/My Home"), ("git-bash", "powershell"))
    monkeypatch.setenv("PATH", os.defpath)
    assert subprocess.check_output([found, "-c", line], text=True) == "-P|--home|C:/My Home|"


DRIVERS = {
    "opencode": """
        const hooks = await plugin.Amnesia({ directory: "project" });
        const turn = async (text) => {
          const parts = [{ type: "text", text }];
          await hooks["chat.message"]({ sessionID: "s" }, { message: { id: "m" }, parts });
          await hooks.event({ event: { type: "session.idle", properties: { sessionID: "s" } } });
          await hooks.event({});
          return parts[1]?.text;
        };""",
    "pi": """
        const on = {};
        plugin.default({ on: (name, handler) => (on[name] = handler) });
        const sessionManager = { getSessionId: () => "s", getSessionFile: () => undefined };
        const turn = async (prompt) => {
          const reply = await on.before_agent_start({ prompt }, { cwd: "project", sessionManager });
          await on.agent_end();
          return reply?.message.content;
        };""",
}
ECHO = """import json, sys
given = json.load(sys.stdin)
print(sys.argv[6], *given.values())
"""


@pytest.mark.skipif(not NODE or sys.platform == "win32", reason="needs Node and a shebang")
@pytest.mark.parametrize("client", DRIVERS)
@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (ECHO, ["session-start s project startup\n\nprompt s project one", "prompt s project two"]),
        ("print('half'); raise SystemExit(1)", [None, None]),
        (None, [None, None]),
    ],
    ids=["working", "failing", "missing"],
)
def test_a_plugin_briefs_once_and_never_throws(files, client, script, expected):
    if script:
        files.write("python", f"#!{sys.executable}\n{script}").chmod(0o755)
    text = parts_of(CLIENTS[client])[-1].added("", Launcher(files.path / "python"))
    files.write("plugin.mjs", text)
    turns = 'console.log(JSON.stringify([await turn("one"), await turn("two")]));'
    main = files.write(
        "main.mjs", f'import * as plugin from "./plugin.mjs";{DRIVERS[client]}{turns}'
    )
    assert json.loads(subprocess.check_output([NODE, main])) == expected


def test_the_first_of_several_claude_folders_is_wired(wire, files, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", "~/work, ~/play")
    wire("claude-code")
    assert [path.name for path in files.path.iterdir()] == ["work"]
    assert "amnesia" in files.json("work/.claude.json")["mcpServers"]
