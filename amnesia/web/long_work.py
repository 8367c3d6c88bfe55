"""Running work that waits for a model, so that it cannot hold up a server that is stopping."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import TypeVar

from amnesia.core.errors import AmnesiaError

_Result = TypeVar("_Result")


async def until_shutdown(work: Callable[[], _Result]) -> _Result:
    """Work in a thread that ends with the process. The server's own would send on after Ctrl-C."""
    outcome: Future[_Result] = Future()

    def attempt() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:  # noqa: BLE001 - raised again below
            outcome.set_exception(error)

    outcome.set_running_or_notify_cancel()
    Thread(target=attempt, daemon=True).start()
    try:
        return await asyncio.wrap_future(outcome)
    except asyncio.CancelledError:
        raise AmnesiaError("Amnesia was stopped. What it had learned by then is kept.") from None
