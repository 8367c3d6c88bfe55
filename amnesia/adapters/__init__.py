"""The one description of each client. A new client is a module with a `CLIENT`, and a row here."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from amnesia.adapters.dialects import AROUND_TOOLS, Dialect
from amnesia.core.errors import UsageError

if TYPE_CHECKING:
    from amnesia.adapters.contract import Client

_WITH_HISTORY = (
    "claude-code",
    "codex",
    "jcode",
    "gemini-cli",
    "antigravity-cli",
    "opencode",
    "copilot-cli",
    "pi",
    "cursor",
    "hermes",
)
_READ_ONLY = ("antigravity-cli",)
_WIRED_ONLY = ("windsurf", "vscode")
_ARCHIVES = ("chatgpt", "claude-ai")


@cache
def client_named(name: str) -> "Client | None":
    if name in _ARCHIVES:
        from amnesia.adapters import exports

        return exports.CHATGPT if name == exports.CHATGPT.name else exports.CLAUDE_AI
    is_known = name in {*_WITH_HISTORY, *_WIRED_ONLY}
    return import_module(f"{__name__}.{name.replace('-', '_')}").CLIENT if is_known else None


class _Clients(Mapping[str, "Client"]):
    """Clients by name. Each is imported once it is asked for, since a hook needs only its own."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names

    def __getitem__(self, name: str) -> "Client":
        if client := client_named(name) if name in self._names else None:
            return client
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


CLIENTS = _Clients((*_WITH_HISTORY, *_ARCHIVES))
"""The clients that a session can come from, by name."""
LOCAL_CLIENTS = _Clients(_WITH_HISTORY).values()
_SERVED = _Clients([name for name in (*_WITH_HISTORY, *_WIRED_ONLY) if name not in _READ_ONLY])


def served_clients() -> list["Client"]:
    """List the clients that can be wired, including those whose history is not read."""
    return list(_SERVED.values())


def dialect_of(name: str) -> Dialect:
    """Return a client's dialect, which is empty if it has no hooks or is not known."""
    if name in AROUND_TOOLS:
        return AROUND_TOOLS[name]
    return client.dialect if (client := client_named(name)) else Dialect(events={})


def label_of(name: str) -> str:
    return CLIENTS[name].label if name in CLIENTS else name


def served_client(name: str) -> "Client":
    """Return the client that the person named, or refuse the name."""
    if name not in _SERVED:
        raise UsageError(f"{name} is not a known client. Use one of: {', '.join(_SERVED)}.")
    return _SERVED[name]
