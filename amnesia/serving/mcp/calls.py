"""What every MCP tool shares: its limits, the store, and who is calling."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult
from pydantic import Field

from amnesia.adapters import served_clients
from amnesia.core.errors import AmnesiaError, CannotWriteError
from amnesia.history.ingest.pipeline import ingest
from amnesia.history.live import LiveProject
from amnesia.memory.scope import working_folder
from amnesia.serving.opening import open_user_store
from amnesia.store import Store

_SECONDS_BETWEEN_INGESTS = 60

_MAX_ARGUMENT_CHARS = 100_000
_MAX_LIST_ITEMS = 1000

_WITH_OWN_LIMIT = {"answer"}  # a model's, to `learn_from_history`

Folder = Annotated[str, Field(description="The project's absolute path. Default: the server's.")]

_next_ingest: dict[Path, float] = {}


@contextmanager
def opened(folder: str) -> Iterator[LiveProject]:
    if folder and not Path(os.path.expanduser(folder)).is_absolute():  # noqa: PTH111 - never raises
        raise ToolError("Give `folder` as an absolute path.")
    told = (os.environ.get(c.project_variable) for c in served_clients() if c.project_variable)
    default = next(filter(None, told), "") or working_folder()
    try:
        with open_user_store() as store:
            yield LiveProject(store, os.path.expanduser(folder) or default)  # noqa: PTH111
    except AmnesiaError as error:
        raise ToolError(str(error)) from error


def catch_up(store: Store, *, unless_lately: bool = False) -> None:
    if unless_lately and time.monotonic() < _next_ingest.get(store.home, 0):
        return
    _next_ingest[store.home] = time.monotonic() + _SECONDS_BETWEEN_INGESTS
    with suppress(CannotWriteError), store.no_wait():
        ingest(store)


def calling_client(ctx: Context) -> str:
    """Identify the client by the name that it gave for itself, such as `codex-mcp-client`."""
    given = getattr(ctx.session.client_params, "client_info", None)
    name = re.sub(r"[^a-z0-9]+", "-", getattr(given, "name", "").lower()).strip("-")[:40]
    known = (c.name for c in served_clients() if f"-{c.name.removesuffix('-cli')}-" in f"-{name}-")
    return next(known, name or "mcp")


class LimitedServer(MCPServer):
    """A server that refuses oversized arguments before any tool works on them."""

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        for argument in arguments.keys() - _WITH_OWN_LIMIT:
            _require_small(argument, arguments[argument])
        return await super().call_tool(name, arguments, context)


def _require_small(argument: str, given: object) -> None:
    if isinstance(given, list) and len(given) > _MAX_LIST_ITEMS:
        raise ToolError(f"`{argument}` takes at most {_MAX_LIST_ITEMS:,} items. Send fewer.")
    if len(str(given)) > _MAX_ARGUMENT_CHARS:
        raise ToolError(
            f"`{argument}` takes at most {_MAX_ARGUMENT_CHARS:,} characters. Send less."
        )
