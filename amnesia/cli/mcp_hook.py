"""`amnesia mcp` and `hook`, which clients start."""

import os
from typing import Annotated

from typer import Option

from amnesia.cli.help import argument


def hook(
    client: Annotated[str, argument("CLIENT")],
    event: Annotated[str, argument("EVENT")],
) -> None:
    """Answer a client's hook, whose input is on stdin. `setup` wires this.

    CLIENT is a name such as claude-code or codex. EVENT is session-start, subagent-start, prompt,
    tool, tool-result or stop.
    """
    from amnesia.serving.hooks.main import main

    main([client, event])


def mcp(
    home: Annotated[str | None, Option(hidden=True)] = None,
    plugin: Annotated[str | None, Option(hidden=True)] = None,
) -> None:
    """Serve memory over MCP on stdio. `setup` wires this."""
    if home:
        os.environ["AMNESIA_HOME"] = home
    from amnesia.serving.mcp_server import build, build_for_plugin

    (build_for_plugin(plugin) if plugin else build()).run()
