"""The clients that Amnesia reads. No code outside this package knows a client's format."""

from amnesia.adapters import claude_code, codex, jcode
from amnesia.adapters.contract import Client

CLIENTS: dict[str, Client] = {
    client.name: client
    for client in (
        claude_code.CLIENT,
        codex.CLIENT,
        jcode.CLIENT,
    )
}
