"""Histories that are not in the default place."""

import pytest

from tests.builders import BUILDERS

FOLDERS = {"claude-code": ".claude", "codex": ".codex", "jcode": ".jcode"}
VARIABLES = {"claude-code": "CLAUDE_CONFIG_DIR", "codex": "CODEX_HOME", "jcode": "JCODE_HOME"}


@pytest.fixture(params=BUILDERS)
def client(request, home):
    """A client with one session in the default place and one under `~/old, kept`."""
    request.param(home, "default").prompt("add a retry").write()
    request.param(home / "old, kept", "other").prompt("and log it").write()
    return request.param.client


def test_the_clients_own_variable_moves_its_root(amnesia, home, monkeypatch, client):
    monkeypatch.setenv(VARIABLES[client], str(home / "old, kept" / FOLDERS[client]))

    assert list(amnesia.sessions()) == [f"{client}:other"]


def test_a_setting_adds_a_root(amnesia, client):
    amnesia.configure(f"[roots]\n{client} = ['~/old, kept/{FOLDERS[client]}']")

    assert len(amnesia.sessions()) == 2
