"""`amnesia serve`, `mcp` and `hook`: the ways in which other programs are answered."""

import os
import secrets
import signal
import sys
import threading
import webbrowser
from contextlib import ExitStack, suppress
from typing import Annotated

from typer import Option

from amnesia.cli import output
from amnesia.cli.help import argument
from amnesia.cli.opening import opened
from amnesia.cli.options import Demo, NoIngest
from amnesia.store import Store, beliefs

_DEFAULT_PORT = 8377
_SECONDS_FOR_A_BROWSER = 2


def serve(
    port: Annotated[
        int, Option(min=0, max=65535, metavar="N", help="On 127.0.0.1. With 0, any free one.")
    ] = _DEFAULT_PORT,
    no_open: Annotated[bool, Option("--no-open", help="Do not start a browser.")] = False,
    no_ingest: NoIngest = False,
    demo: Demo = False,
) -> None:
    """Open a page where you can trace and overrule beliefs, with a REST API and MCP behind it."""
    from amnesia.ops.demo.store import demo_home
    from amnesia.web import app, create_app
    from amnesia.web.guard import LOOPBACK

    token, code = secrets.token_urlsafe(32), "" if no_open else secrets.token_urlsafe(32)
    # As on Ctrl-C, so that the demo's folder is removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), app.listen(port) as listener, ExitStack() as stack:
        site = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        output.say(f"{site}?token={token}")
        sys.stdout.flush()
        if not demo:
            with opened(catch_up=not no_ingest) as store:
                if not no_ingest:
                    _learn_if_new(store)
        if not no_open:
            _start_browser(f"{site}#token={code}")
        if demo:
            stack.enter_context(demo_home())
        output.warn("Whoever has this address can read and change your memory. Ctrl-C stops it.")
        app.run(create_app(token, LOOPBACK, demo=demo, one_time_code=code), listener)
    # A slow request may still be finishing. Interrupting the wait for it would print a traceback.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_DFL)


def mcp(
    home: Annotated[str | None, Option(hidden=True)] = None,
    plugin: Annotated[str | None, Option(hidden=True)] = None,
) -> None:
    """Serve memory over MCP on stdio. `setup` wires this."""
    if home:
        os.environ["AMNESIA_HOME"] = home
    from amnesia.serving.mcp.server import build, build_for_plugin

    (build_for_plugin(plugin) if plugin else build()).run()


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


def _learn_if_new(store: Store) -> None:
    """Give a newcomer's first screen something to review."""
    from amnesia.ops import hourly

    if not (hourly.last_pass(store.home) or beliefs.keys_with(store)):
        hourly.learn_without_a_model(store)


def _start_browser(address: str) -> None:
    """Open the address before the demo hides the browser's profile. A text one never returns."""
    starting = threading.Thread(target=webbrowser.open, args=(address,), daemon=True)
    starting.start()
    starting.join(_SECONDS_FOR_A_BROWSER)
