"""A lease that lets one machine distil at a time, and the daily spending that all share."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from amnesia.core.errors import AlreadyRunningError, OfflineError

if TYPE_CHECKING:
    from amnesia.store.cloud.firestore import Firestore

LEASE_SECONDS = 20 * 60
_MAX_TRIES = 10
_TAKEN = "Another machine is distilling. Its beliefs arrive with the next sync."


@contextmanager
def lease(database: "Firestore") -> Iterator[Callable[[], None]]:
    """Take the lease, and yield a function that renews it. It lapses if its holder dies."""
    held = database.control("lease")
    if held.fields.get("holder") and held.age_seconds < LEASE_SECONDS:
        raise AlreadyRunningError(_TAKEN)

    def renew() -> None:
        nonlocal held
        # A new value each time, since a write that changes nothing keeps its old time.
        renewed = database.swap(held, {"holder": os.urandom(8).hex()})
        if renewed is None:
            raise AlreadyRunningError(_TAKEN)
        held = renewed

    renew()
    try:
        yield renew
    finally:
        with suppress(OfflineError):
            database.swap(held, {"holder": ""})


def spend(
    database: "Firestore", day: str, tokens: int, most_requests: int, most_tokens: int
) -> bool:
    """Book one request, unless that would pass a ceiling."""
    for _ in range(_MAX_TRIES):
        ledger = database.control("spend")
        today = ledger.fields if ledger.fields.get("day") == day else {}
        booked = {
            "requests": today.get("requests", 0) + 1,
            "tokens": today.get("tokens", 0) + tokens,
        }
        if booked["requests"] > most_requests or booked["tokens"] > most_tokens:
            return False
        if database.swap(ledger, {"day": day, **booked}):
            return True
    return False
