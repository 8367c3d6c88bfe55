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

_IMPORTED = {client.name: client for client in (exports.CHATGPT, exports.CLAUDE_AI)}


class _Clients(dict[str, Client]):
    """Lists the clients that keep a history on disk. The imported ones answer to a full name."""

    def __missing__(self, name: str) -> Client:
        return _IMPORTED[name]

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or name in _IMPORTED


CLIENTS: dict[str, Client] = _Clients(
    (package.CLIENT.name, package.CLIENT)
    for package in (
        claude_code,
        codex,
        jcode,
        gemini_cli,
        opencode,
        copilot_cli,
        pi,
        cursor,
        hermes,
    )
)
