"""What `amnesia setup` promises, whichever the client."""

import os
import stat
import sys
from pathlib import Path

import pytest

from amnesia.serving.setup.clients import clients
from amnesia.serving.setup.plans import plan_install
from tests.habits import say

SECRET = "correct horse"
SETTINGS = ".claude/settings.json"
THEIR_HOOK = {"matcher": "x", "hooks": [{"type": "command", "command": "amnesia run && notify"}]}
LIVED_IN = {
    ".claude.json": f'{{"key":"{SECRET}","mcpServers":{{"other":{{"command":"{SECRET}"}}}}}}',
    SETTINGS: {"hooks": {"Stop": [THEIR_HOOK]}, "permissions": {"allow": []}, "key": SECRET},
    ".codex/config.toml": f"# mine\r\n[mcp_servers.other]\r\nkey = '{SECRET}'",
    ".jcode/mcp.json": {"servers": {"other": {"command": SECRET}}},
    ".jcode/config.toml": f"[hooks]\npre_tool = '{SECRET}'\n\n# mine\n[ui]\n",
    ".jcode/prompt-overlay.md": f"My password is {SECRET}",
    ".gemini/settings.json": f'\ufeff{{\r\n\t"key": "{SECRET}" // mine\r\n}}',
    ".config/opencode/opencode.jsonc": f'{{\n  // mine\n  "key": "{SECRET}",\n}}\n',
    ".hermes/config.yaml": f"hooks: {{}} # mine\nmcp_servers: {{other: {{key: {SECRET}}}}}\n",
    ".cursor/mcp.json": "",
}
posix_only = pytest.mark.skipif(os.name != "posix", reason="modes and links")


@pytest.fixture
def everyone():
    return [client.name for client in clients()]


@pytest.fixture
def lived_in(files):
    for name, content in LIVED_IN.items():
        files.write(name, content)


def test_an_empty_home_is_wired_and_left_empty_again(wire, files, everyone):
    assert {c["status"] for c in wire(*everyone).values()} == {"wired"}
    assert list(wire(remove=True)) == everyone
    assert files.snapshot() == {}


@pytest.mark.usefixtures("lived_in")
def test_twice_is_once_and_removal_restores_every_byte(wire, files, everyone):
    before = files.snapshot()
    wire(*everyone)
    wired = files.snapshot()
    assert {c["status"] for c in wire().values()} == {"already wired"}
    assert files.snapshot() == wired
    wire(remove=True)
    assert files.snapshot() == before
    assert wire(remove=True) == {}


@pytest.mark.usefixtures("lived_in")
def test_comments_line_ends_and_other_entries_stay(wire, files):
    wire()
    for name, content in LIVED_IN.items():
        assert ("mine" in files.read(name)) == ("mine" in content)
        assert (SECRET in files.read(name)) == (SECRET in str(content))
    assert files.json(SETTINGS)["hooks"]["Stop"][0] == THEIR_HOOK
    assert files.read(".gemini/settings.json").startswith("\ufeff")
    for name in (".gemini/settings.json", ".codex/config.toml"):
        assert "\n" not in files.read(name).replace("\r\n", "")


@pytest.mark.usefixtures("lived_in")
def test_no_diff_shows_the_persons_values(amnesia):
    for options in ((), ("--remove",)):
        ran = amnesia("setup", "--yes", *options)
        assert "amnesia hook codex stop" in ran.out
        assert "horse" not in ran.out + ran.err


@pytest.mark.usefixtures("lived_in")
def test_a_moved_python_is_updated_and_not_doubled(wire, files, everyone, monkeypatch):
    before, python = files.snapshot(), sys.executable
    wire(*everyone)
    expected = files.snapshot()
    monkeypatch.setattr("sys.executable", str(Path("/my old venv/it's/python3.11").absolute()))
    assert {c["status"] for c in wire().values()} == {"wired"}
    monkeypatch.setattr("sys.executable", python)
    wire()
    assert files.snapshot() == expected
    wire(remove=True)
    assert files.snapshot() == before


def test_what_the_person_changed_since_outlives_removal(wire, files):
    mine = {"hooks": {"Stop": []}, "permissions": {"allow": ["mcp__amnesia__recall"]}}
    files.write(SETTINGS, mine)
    wire()
    settings = files.json(SETTINGS)
    settings["hooks"]["SessionStart"][0]["hooks"] += THEIR_HOOK["hooks"]
    files.write(SETTINGS, settings)
    files.write(".claude.json", files.json(".claude.json") | {"theme": "dark"})
    wire(remove=True)
    mine["hooks"]["SessionStart"] = [{"hooks": THEIR_HOOK["hooks"]}]
    assert files.json(SETTINGS) == mine
    assert files.json(".claude.json") == {"theme": "dark"}


def test_a_file_saved_while_the_person_reads_the_diff_loses_nothing(amnesia, files):
    [plan] = plan_install(amnesia.folder, ["claude-code"])
    files.write(".claude.json", {"theme": "dark"})
    plan.apply()
    assert list(files.json(".claude.json")) == ["theme", "mcpServers"]


@pytest.mark.parametrize(
    ("options", "typed", "status"),
    [(["--dry-run", "--yes"], None, 0), ([], None, 1), ([], "n\n", 1)],
)
def test_nothing_is_written_without_a_yes(amnesia, files, options, typed, status):
    ran = amnesia("setup", "--client", "codex", *options, typed=typed, status=status)
    assert "+ [mcp_servers.amnesia]" in ran.out
    assert files.snapshot() == {}
    assert not amnesia.folder.exists()


def test_at_a_terminal_with_no_model_it_still_learns_what_was_said_outright(home, amnesia):
    say(home, "a", "Never commit generated files")
    ran = amnesia("setup", "--client=codex", typed="y\n")
    assert ("Never commit generated files" in ran.out, "No model will read" in ran.err) == (
        True,
        True,
    )


@pytest.mark.parametrize(
    ("client", "name", "content", "hint"),
    [
        ("claude-code", SETTINGS, '{\n"a": 1\n"b": 2}', "(line 3). Mend that line"),
        ("claude-code", SETTINGS, "[]", "does not hold named settings"),
        ("claude-code", SETTINGS, {"hooks": {"Stop": "x"}}, "hooks.Stop that is not a list"),
        ("claude-code", SETTINGS, "{}".encode("utf-16"), "Save it as UTF-8"),
        ("codex", ".codex/config.toml", "[a", "not valid TOML"),
        ("hermes", ".hermes/config.yaml", f"a: [{SECRET}\nb: 1", "Mend line 2"),
        ("cursor", ".cursor/mcp.json", {"mcpServers": {"amnesia": {"url": "x"}}}, "Rename"),
        ("opencode", ".config/opencode/plugins/amnesia.js", "mine", "Rename"),
    ],
)
def test_a_file_that_cannot_be_edited_stops_only_its_client(
    wire, files, client, name, content, hint
):
    files.write(name, content)
    before = files.snapshot()
    reply = wire(client, "pi", status=1)
    assert hint in reply[client]["problems"][0]
    assert SECRET not in str(reply)
    assert reply["pi"]["status"] == "wired"
    wire("pi", remove=True)
    assert files.snapshot() == before


@posix_only
def test_links_and_modes_are_kept_and_backups_are_private(wire, files, amnesia):
    target = files.write("dotfiles/codex.toml", "# mine\n")
    target.chmod(0o640)
    link = files.path / ".codex" / "config.toml"
    link.parent.mkdir()
    link.symlink_to(target)
    wire()
    assert link.is_symlink()
    assert "amnesia" in target.read_text()
    assert stat.S_IMODE(target.stat().st_mode) == 0o640
    [backup] = (amnesia.folder / "local").rglob("*.original")
    assert backup.read_text() == "# mine\n"
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600


def test_an_unknown_client_is_wrong_usage(amnesia):
    assert "claude-code, codex" in amnesia("setup", "--client", "claude", status=2).err


def test_setting_up_again_adds_the_tools_that_a_hook_lacks(home, amnesia):
    amnesia("setup", "--client", "claude-code", "--yes")
    wired = (file := home / ".claude" / "settings.json").read_text()
    file.write_text(wired.replace("|PowerShell|Monitor", ""))
    assert "PreToolUse" in amnesia("doctor").out
    amnesia("setup", "--client", "claude-code", "--yes")
    assert file.read_text() == wired != wired.replace("|PowerShell|Monitor", "")
