"""The plugin in this repository: it matches setup, never doubles it, and is known to doctor."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from amnesia.adapters.wiring import PLUGIN_ID
from tests.serving.conftest import Server

REPOSITORY = Path(__file__).parents[3]
PLUGIN = REPOSITORY / "plugins" / "amnesia"
SHELLS = {name: shutil.which(name) for name in ("sh", "bash", "zsh", "pwsh")}
SETTINGS = {"claude-code": ".claude/settings.json", "codex": ".codex/hooks.json"}
RULE = "Deploy with helm"

each_client = pytest.mark.parametrize("client", SETTINGS)
needs_posix = pytest.mark.skipif(os.name == "nt", reason="the program is a shell script")


def read(file):
    return json.loads(file.read_text("utf-8"))


def manifest(client):
    return read(PLUGIN / f".{client.removesuffix('-code')}-plugin" / "plugin.json")


def hooks(client):
    return read(PLUGIN / manifest(client)["hooks"])["hooks"]


@pytest.fixture(autouse=True)
def _nothing_on_the_path(monkeypatch, tmp_path, search_path):
    """Here git and the shell's tools are needed, so only an installed Amnesia is hidden."""
    kept = [f for f in search_path.split(os.pathsep) if not shutil.which("amnesia", path=f)]
    monkeypatch.setenv("PATH", os.pathsep.join([str(tmp_path / "bin"), *kept]))


@pytest.fixture
def on_path(tmp_path):
    """Put the program where the plugin looks for it."""
    (program := tmp_path / "bin" / "amnesia").parent.mkdir(exist_ok=True)
    program.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m amnesia "$@"\n')
    program.chmod(0o700)
    return program


@pytest.fixture
def install(files):
    """Leave what a client's own command does. It gives the copy of the plugin."""

    def run(client, enabled=True):
        if client == "codex":
            setting = f'[plugins."{PLUGIN_ID}"]\nenabled = {json.dumps(enabled)}\n'
            folder = files.write(".codex/config.toml", setting).parent
        else:
            folder = files.write(SETTINGS[client], {"enabledPlugins": {PLUGIN_ID: enabled}}).parent
        return shutil.copytree(PLUGIN, folder / "plugins/cache/amnesia/amnesia/local")

    return run


@pytest.fixture
def answers(amnesia, shop):
    """Tell whether a hook prints the rule, which a guard also carries."""
    amnesia("guard", amnesia.remember(RULE), "--command", "kubectl apply", "--yes")

    def run(client, event, *options, **fields):
        given = {"cwd": str(shop), "tool_name": "Bash", "tool_input": {"command": "kubectl apply"}}
        environment = os.environ | {"AMNESIA_HOOK_SECONDS": "60"}
        process = amnesia.spawn("hook", client, event, *options, stdin=-1, env=environment)
        return RULE in process.communicate(json.dumps(given | fields))[0]

    return run


@pytest.fixture
def checked(amnesia):
    def run(client, status=0):
        checks = amnesia.json("doctor", status=status)["wiring"]
        return next(check for check in checks if check["client"] == client)

    return run


def test_the_marketplace_offers_the_plugin_under_the_id_that_amnesia_looks_for():
    marketplace = read(REPOSITORY / ".claude-plugin" / "marketplace.json")
    [offered] = marketplace["plugins"]
    assert REPOSITORY / offered["source"] == PLUGIN
    names = {offered["name"], *(manifest(client)["name"] for client in SETTINGS)}
    assert {f"{name}@{marketplace['name']}" for name in names} == {PLUGIN_ID}


@each_client
def test_the_plugins_hooks_are_those_that_setup_wires(wire, files, client):
    """If this fails, make the same change in plugins/amnesia/hooks."""
    wire(client)
    ours, setups = hooks(client), files.json(SETTINGS[client])["hooks"]
    assert ours.keys() == setups.keys()
    for event, [group] in setups.items():
        [handler], [our_handler] = group["hooks"], ours[event][0]["hooks"]
        call = handler.pop("command").partition(" -m ")[2].partition(" --home")[0]
        for line in filter(
            None, (our_handler.pop("command"), our_handler.pop("commandWindows", ""))
        ):
            assert line.count(f"{call} --plugin") == line.count("amnesia hook") > 0
    assert ours == setups


@needs_posix
@each_client
@pytest.mark.parametrize("shell", SHELLS)
def test_each_shell_runs_the_hooks_or_says_that_the_program_is_missing(on_path, client, shell):
    if not SHELLS[shell]:
        pytest.skip(f"{shell} is not on PATH")
    (root := on_path.parent / "My Plugin").symlink_to(PLUGIN)

    def printed(event):
        [handler] = hooks(client)[event][0]["hooks"]
        line = handler["command"]
        if shell == "pwsh":  # for which Claude Code rewrites the variable
            line = handler.get("commandWindows") or line.replace("${CLAUDE", "${env:CLAUDE")
        environment = os.environ | {"CLAUDE_PLUGIN_ROOT": str(root)}
        command = [SHELLS[shell], "-c", line]
        return subprocess.check_output(command, input="given\n", text=True, env=environment)

    on_path.write_text('#!/bin/sh\nread -r line; echo "$line $*"\n')
    assert printed("SessionStart") == f"given hook {client} session-start --plugin\n"
    assert printed("Stop") == f"given hook {client} stop --plugin\n"
    on_path.write_text("#!/bin/sh\nexit 2\n")  # another program of that name must block no call
    assert printed("PreToolUse") == ""
    on_path.unlink()
    assert "uv tool install" in json.loads(printed("SessionStart"))["systemMessage"]
    assert printed("PreToolUse") == ""


def test_each_command_names_a_tool_of_the_server(start):
    tools = {tool["name"] for tool in start().ask("tools/list")["tools"]}
    skills = {file.parent.name: file.read_text("utf-8") for file in PLUGIN.glob("skills/*/*.md")}
    assert skills.keys() == {"learn", "remember", "handoff"}
    assert {text.partition("Call the `")[2].partition("`")[0] for text in skills.values()} <= tools


@each_client
@pytest.mark.parametrize("event", ["session-start", "tool"])
def test_the_plugins_hook_stands_back_for_setups(wire, answers, client, event):
    wire(*SETTINGS.keys() - {client})
    assert answers(client, event, "--plugin")
    wire(client)
    assert not answers(client, event, "--plugin")
    assert answers(client, event)


def test_the_plugin_answers_where_setups_hook_is_missing_dead_or_unreadable(wire, files, answers):
    wire("codex")
    whole = files.read(SETTINGS["codex"])
    files.write(SETTINGS["codex"], whole.replace("PreToolUse", "PreCompact"))
    assert answers("codex", "tool", "--plugin")
    assert not answers("codex", "session-start", "--plugin")
    for text in (whole.replace(Path(sys.executable).as_posix(), "/gone/python"), whole[:-9]):
        files.write(SETTINGS["codex"], text)
        assert answers("codex", "session-start", "--plugin")


@pytest.mark.parametrize("options", [(), ("--plugin",)])
def test_in_cursor_claude_codes_hook_stands_back_for_cursors_own(wire, answers, options):
    in_cursor = {"cursor_version": "3.18.0"}
    assert answers("claude-code", "session-start", *options, **in_cursor)
    wire("cursor")
    assert not answers("claude-code", "session-start", *options, **in_cursor)
    assert answers("cursor", "session-start", **in_cursor)
    assert answers("claude-code", "tool", *options, **in_cursor)  # it has no hook of its own there
    assert answers("claude-code", "session-start", *options)


def test_the_plugins_server_offers_nothing_beside_setups(amnesia, wire):
    def offered():
        arguments = manifest("claude-code")["mcpServers"]["amnesia"]["args"]
        with amnesia.spawn(*arguments, stdin=subprocess.PIPE) as process:
            server = Server(process, "claude-code")
            return bool(server.ask("tools/list")["tools"]), "instructions" in server.hello

    assert offered() == (True, True)
    wire("claude-code")
    assert offered() == (False, False)


@each_client
def test_setup_leaves_a_client_to_the_plugin_unless_it_is_named(install, wire, files, client):
    install(client)
    before = files.snapshot()
    left = wire()[client]
    assert (left["status"], files.snapshot()) == ("already wired", before)
    assert f"--client {client}" in left["notes"][0]
    assert wire(client)[client]["status"] == "wired"
    assert "The plugin" not in str(wire()[client]["notes"])
    wire(remove=True)
    assert "The plugin" in wire()[client]["notes"][0]


@each_client
@pytest.mark.parametrize("enabled", [True, False], ids=["not-installed", "disabled"])
def test_a_plugin_that_does_not_run_is_no_wiring(install, wire, checked, client, enabled):
    copy = install(client, enabled)
    if enabled:
        shutil.rmtree(copy)
    assert not checked(client)["wired"]
    assert wire()[client]["status"] == "wired"


@needs_posix
def test_doctor_runs_the_plugins_commands(amnesia, install, on_path, checked):
    copy = install("claude-code")
    assert "Claude Code: wired by the plugin, and its commands answer." in amnesia("doctor").out
    guarded = amnesia("guard", amnesia.remember(RULE, "--global"), "--command", "rm x", "--yes")
    assert "No client is wired" not in guarded.err

    file = copy / "hooks" / "claude-code.json"
    file.write_text(file.read_text().replace("SubagentStart", "Setup"))
    on_path.write_text("#!/bin/sh\necho Another amnesia\n")
    outdated, *failed = checked("claude-code", status=1)["problems"]
    assert outdated == "The plugin lacks the hooks for SubagentStart. Update it."
    assert ["no proper answer" in problem for problem in failed] == [True, True]
    on_path.unlink()
    assert "not on PATH" in checked("claude-code", status=1)["problems"][0]


@needs_posix
@pytest.mark.usefixtures("on_path")
def test_codex_trusts_the_plugins_hooks_apart_from_setups(
    install, wire, files, checked, monkeypatch
):
    def trust(hook):
        entry = f'\n[hooks.state."{hook}:stop:0:0"]\ntrusted_hash = "a"\n'
        files.write(".codex/config.toml", files.read(".codex/config.toml") + entry)

    monkeypatch.setattr("amnesia.serving.setup.checks.probe", lambda _: None)
    install("codex")
    assert "Hooks need review" in checked("codex")["problems"][0]
    trust(f"{PLUGIN_ID}:hooks/codex.json")
    assert checked("codex")["problems"] == []
    wire("codex")
    assert "Hooks need review" in checked("codex")["problems"][0]
    trust("/.codex/hooks.json")
    assert checked("codex")["problems"] == []


def test_what_follows_the_remember_command_is_the_persons_own_word(amnesia, start, lately):
    typed = f"<command-name>/amnesia:remember</command-name>\n<command-args>{RULE}</command-args>"
    lately(minutes=1).prompt(typed).reply("Saved.").write()
    start("claude-code")("remember", text=RULE, quote=RULE)
    amnesia("run")
    assert amnesia.beliefs()[RULE]["origin"] == "stated"
