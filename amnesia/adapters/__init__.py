"""The clients that Amnesia reads. No code outside this package knows a client's format."""

from amnesia.adapters import (
    claude_code,
    codex,
    copilot_cli,
    cursor,
    exports,
    gemini_cli,
    hermes,
    jcode,
    opencode,
    pi,
)
from amnesia.adapters.contract import Client

_PACKAGES = (claude_code, codex, jcode, gemini_cli, opencode, copilot_cli, pi, cursor, hermes)

LOCAL_CLIENTS: list[Client] = [package.CLIENT for package in _PACKAGES]
"""Those that keep a history on this machine."""

CLIENTS = {client.name: client for client in (*LOCAL_CLIENTS, exports.CHATGPT, exports.CLAUDE_AI)}
