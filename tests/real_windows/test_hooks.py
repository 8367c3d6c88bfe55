"""Each hook, by the line that setup wrote and in each shell that its client may use."""

import json
import os
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from amnesia.adapters import CLIENTS
from amnesia.core import journal
from amnesia.serving.setup.checks import check
from amnesia.serving.setup.shells import spelled
from tests.builders import ClaudeSession
from tests.fake_clients import wait_for

RULE = "Write the café's prices in €, never in 円."
PLUGIN = Path(__file__).parents[2] / "plugins/amnesia"
SHELLS = {
    "bash": lambda line: [os.environ["CLAUDE_CODE_GIT_BASH_PATH"], "-c", line],
    "powershell": lambda line: ["pwsh", "-NoProfile", "-NonInteractive", "-Command", line],
    "cmd": lambda line: f'cmd.exe /C "{line}"',
    "none": lambda line: [word.strip('"') for word in shlex.split(line, posix=False)],
}
FILES = {
    "claude-code": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini-cli": ".gemini/settings.json",
    "copilot-cli": ".copilot/hooks/amnesia.json",
    "cursor": ".cursor/hooks.json",
    "hermes": "AppData/Local/hermes/config.yaml",
    "jcode": ".jcode/config.toml",
}


def lines_in(file, key="command"):
    """The line for each of a client's events."""
    parse = {".json": json.loads, ".toml": tomllib.loads, ".yaml": YAML().load}[file.suffix]
    lines = {}
    for event, entry in parse(file.read_text("utf-8"))["hooks"].items():
        if isinstance(entry, str):
            lines[event] = entry
            continue
        [handler] = entry[0].get("hooks", entry)
        lines[event] = handler.get(key) or handler.get("powershell") or handler["command"]
    return lines


@pytest.fixture
def cafe(home, monkeypatch):
    (folder := home / "le café").mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def wired(amnesia, home):
    def wire(client):
        amnesia.json("setup", "--yes", "--client", client)
        return lines_in(home / FILES[client])

    return wire


@pytest.fixture
def call(start, cafe):
    def run(shell, line, **fields):
        given = {"session_id": "new", "cwd": str(cafe), **fields}
        out = start(SHELLS[shell](line), json.dumps(given, ensure_ascii=False))
        return json.dumps(json.loads(out), ensure_ascii=False) if out.strip() else ""

    return run


@pytest.mark.parametrize(
    ("client", "shell"),
    [
        *(("claude-code", shell) for shell in ("bash", "powershell", "cmd")),
        *(("codex", shell) for shell in ("powershell", "cmd")),
        *((client, "powershell") for client in ("gemini-cli", "copilot-cli", "cursor")),
        *((client, "none") for client in ("hermes", "jcode")),
    ],
)
def test_every_hook_runs(amnesia, wired, start, call, monkeypatch, client, shell):
    amnesia.remember(RULE)
    lines, dialect = wired(client), CLIENTS[client].dialect
    if dialect.replies:
        assert RULE in call(shell, lines[dialect.events[next(iter(dialect.replies))]], prompt="hi")
    assert set(lines) == set(dialect.events.values())
    # A hook that has nothing to say looks the same as a line that started nothing.
    monkeypatch.setenv("AMNESIA_HOOK_PROBE", "1")
    assert {start(SHELLS[shell](line)).strip() for line in lines.values()} == {"ok"}


@pytest.mark.parametrize("shell", ["bash", "powershell", "cmd"])
def test_a_guard_refuses_an_edit_at_a_windows_path(amnesia, wired, call, cafe, shell):
    amnesia("guard", amnesia.remember(RULE), "--path", "menü/*.csv", "--yes")
    edit = {"tool_name": "Edit", "tool_input": {"file_path": str(cafe / "menü" / "prices.csv")}}
    assert '"deny"' in call(shell, wired("claude-code")["PreToolUse"], **edit)


@pytest.mark.parametrize("client", ["claude-code", "codex"])
def test_the_plugins_lines_run_in_powershell(amnesia, call, start, monkeypatch, client):
    """In bash they need a fork, which hangs under Wine."""
    shell = "powershell"
    amnesia.remember(RULE)
    lines = lines_in(PLUGIN / f"hooks/{client}.json", "commandWindows")
    assert RULE in call(shell, lines["SessionStart"])
    monkeypatch.setenv("AMNESIA_HOOK_PROBE", "1")
    assert {start(SHELLS[shell](line)).strip() for line in lines.values()} == {"ok"}


def test_the_javascript_plugin_briefs(amnesia, installed, start, home, cafe):
    amnesia.remember(RULE)
    installed("setup", "--yes", "--client", "opencode")
    (cafe / "plugin.mjs").write_bytes((home / ".config/opencode/plugins/amnesia.js").read_bytes())
    script = """
        const hooks = await (await import("./plugin.mjs")).Amnesia({ directory: process.cwd() });
        const parts = [{ type: "text", text: "hello" }];
        await hooks["chat.message"]({ sessionID: "s" }, { message: { id: "m" }, parts });
        (await import("node:fs")).writeFileSync("told", parts[1].text);"""
    start(["node", "--input-type=module", "-e", script])
    assert RULE in (cafe / "told").read_text("utf-8")


@pytest.mark.parametrize("shell", ["bash", "powershell", "cmd"])
def test_a_sessions_end_starts_a_pass_that_outlives_the_shell(
    amnesia, wired, call, home, cafe, monkeypatch, shell
):
    line = wired("claude-code")["SessionEnd"]
    ClaudeSession(home, cwd=cafe).prompt("Never commit generated files").reply("Done.").write()
    monkeypatch.delenv("AMNESIA_BACKGROUND")
    call(shell, line, session_id="s1")

    def passes():
        return [entry for entry in journal.read(amnesia.folder, "passes") if entry["ended_at"]]

    assert wait_for(passes)
    assert [entry["errors"] for entry in passes()] == [{}]
    assert list(amnesia.sessions("--no-ingest")) == ["claude-code:s1"]
    assert "Never commit generated files" in amnesia.beliefs("--origin", "inferred")


@pytest.mark.parametrize("name", ["Zoë Smith", "O'Brien & (Co)", "$a `b' c"])
@pytest.mark.parametrize("has_short_names", [True, False])
def test_any_folders_name_arrives_whole(start, home, monkeypatch, name, has_short_names):
    folder = home / name
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    (home / "echo.py").write_text("import sys; print(ascii(sys.argv[1]))")
    words = [path.as_posix() for path in (folder / "Scripts/python.exe", home / "echo.py", folder)]
    if not has_short_names:
        monkeypatch.setattr("amnesia.serving.setup.shells._short_path", lambda path: path)
    for shells, shell in [
        (("git-bash", "powershell"), "bash"),
        (("git-bash", "powershell"), "powershell"),
        (("powershell", "cmd"), "powershell"),
        (("powershell",), "powershell"),
        (("cmd",), "cmd"),
    ]:
        assert start(SHELLS[shell](spelled(words, shells))).strip() == ascii(words[-1])


def problems(checkup):
    return {wiring["client"]: wiring["problems"] for wiring in checkup["wiring"] if wiring["wired"]}


def test_doctor_hears_every_client_and_removal_leaves_nothing(
    installed, amnesia, home, monkeypatch
):
    monkeypatch.setattr("amnesia.serving.setup.checks.PATIENCE_SECONDS", 120)  # Wine is slow
    clients = [*FILES, "opencode", "pi"]
    installed("setup", "--yes", *(f"--client={client}" for client in clients))
    wired = [wiring for wiring in check(amnesia.folder) if wiring["wired"]]
    assert [wiring["problems"] for wiring in wired if wiring["dead"]] == []
    assert {wiring["client"] for wiring in wired} == set(clients)
    installed("setup", "--remove", "--yes")
    assert [file for file in FILES.values() if (home / file).exists()] == []


def test_doctor_finds_a_line_that_cmd_cannot_run_and_setup_mends_it(
    installed, wired, home, monkeypatch
):
    monkeypatch.setenv("PATH", os.environ["PATH"].replace("PowerShell", "Gone"))
    lines, file = wired("codex"), home / FILES["codex"]
    earlier = Path(sys.executable).as_posix().replace("/", '/\\"', 1) + '\\"'
    file.write_text(file.read_text("utf-8").replace(lines["Stop"].split()[0], earlier), "utf-8")
    assert "A hook failed" in problems(installed("doctor", status=1))["codex"][-1]
    assert wired("codex") == lines
    installed("doctor")
