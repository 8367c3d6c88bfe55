"""`amnesia serve`."""

import secrets
import signal
import sys
import threading
import webbrowser
from contextlib import ExitStack, suppress
from typing import Annotated

from typer import Option

from amnesia.cli import output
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
    from amnesia.ops.demo.sandbox import demo_home
    from amnesia.web import create_app, server
    from amnesia.web.guard import LOOPBACK

    token, code = secrets.token_urlsafe(32), "" if no_open else secrets.token_urlsafe(32)
    # As on Ctrl-C, so that the demo's folder is removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), server.listen(port) as listener, ExitStack() as stack:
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
        server.run(create_app(token, LOOPBACK, demo=demo, one_time_code=code), listener)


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
