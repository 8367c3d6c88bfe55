"""A client is described once, and everything else follows from that."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import amnesia as package
from tests.repositories import repository

RULE = "Never deploy the shop on a Friday"
ACME = """
from pathlib import Path

from amnesia.adapters.contract import Client, Reading
from amnesia.adapters.files import file_at, root_from, walk
from amnesia.adapters.dialects import START, Dialect, reply_under
from amnesia.adapters.wiring import Hooks, Server
from amnesia.adapters.instructions import Files, Instructions
from amnesia.core.timeline import Event, Kind, Session


def _read(source, _bookmark):
    session = Session("acme", Path(source.path).stem)
    session.add(Event(1, Kind.PROMPT, 1_750_000_000_000, Path(source.path).read_text()))
    return Reading([session])


CLIENT = Client(
    name="acme",
    label="Acme",
    homes=lambda: [root_from("ACME_HOME", ".acme")],
    variables=("ACME_HOME",),
    find=lambda root, on_error: (
        file_at("acme", root, file.path) for file in walk(f"{root}/chats", on_error, depth=0)
    ),
    read=_read,
    instructions=Instructions((Files(("ACME.md",), "top down"),)),
    dialect=Dialect(events={START: "hello"}, replies={START: reply_under("note")}),
    wiring=lambda home: [Server(path=home / "acme.json"), Hooks(path=home / "acme.json")],
)
"""


def _write(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")


def test_a_new_client_is_one_file_and_one_row(tmp_path, home):
    adapters = (
        shutil.copytree(Path(package.__file__).parent, tmp_path / "copy/amnesia") / "adapters"
    )
    _write(adapters / "acme.py", ACME)
    table = adapters / "__init__.py"
    _write(table, table.read_text("utf-8").replace('"hermes",', '"hermes", "acme",'))
    _write(home / "moved/chats/first.txt", "add a retry")
    shop = repository(home / "shop")
    _write(shop / "ACME.md", f"- {RULE}\n")
    environment = os.environ | {
        "PYTHONPATH": str(tmp_path / "copy"),
        "ACME_HOME": str(home / "moved"),
        "AMNESIA_HOOK_SECONDS": "60",
    }

    def run(*arguments):
        command = [sys.executable, "-m", "amnesia", *arguments]
        return json.loads(subprocess.check_output(command, input=b"{}", cwd=shop, env=environment))

    assert [s["id"] for s in run("sessions", "--all", "--json")["sessions"]] == ["acme:first"]

    run("setup", "--client=acme", "--yes", "--json")
    settings = json.loads((home / "moved/acme.json").read_text())
    assert "mcp" in settings["mcpServers"]["amnesia"]["args"]
    assert "hook acme session-start" in settings["hooks"]["hello"][0]["command"]

    run("import", "--json")
    run("remember", "Prices are whole cents", "--json")
    note = run("hook", "acme", "session-start")["note"]
    assert "whole cents" in note
    assert RULE not in note
    assert RULE in run("hook", "cursor", "session-start")["additional_context"]


@pytest.mark.parametrize(
    ("client", "variable", "value", "file"),
    [
        ("claude-code", "CLAUDE_CONFIG_DIR", "~/moved, ~/other", "CLAUDE.md"),
        ("claude-code", "CLAUDE_CONFIG_DIR", "~/other,~/moved", "rules/deploys.md"),
        ("codex", "CODEX_HOME", "~/moved", "AGENTS.md"),
        ("gemini-cli", "GEMINI_CLI_HOME", "~/moved", ".gemini/GEMINI.md"),
        ("copilot-cli", "COPILOT_HOME", "~/moved", "copilot-instructions.md"),
        ("opencode", "XDG_CONFIG_HOME", "~/moved", "opencode/AGENTS.md"),
        ("pi", "PI_CODING_AGENT_DIR", "~/moved", "AGENTS.md"),
    ],
)
def test_a_moved_instruction_file_is_imported_and_not_repeated(
    amnesia, home, monkeypatch, client, variable, value, file
):
    _write(home / "moved" / file, f"- {RULE}\n")
    monkeypatch.setenv(variable, value)
    monkeypatch.setenv("AMNESIA_HOOK_SECONDS", "60")
    amnesia("import", "--global")

    def told(name):
        return amnesia.spawn("hook", name, "session-start", stdin=-1).communicate("{}")[0]

    assert RULE in told("cursor")
    assert RULE not in told(client)
