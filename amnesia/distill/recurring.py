"""The failures that keep coming back, and that no belief explains yet."""

from collections import Counter
from collections.abc import Collection
from functools import cached_property

from amnesia.core.belief import CURRENT
from amnesia.memory.triggers import FAILURE
from amnesia.store import Store, beliefs, distilled
from amnesia.store.history import StoredSession

_MIN_SESSIONS = 3
_MAX_SHOWN = 4
"""How often one run shows the same failure. The agent seldom says all of the cause at once."""


class RecurringFailures:
    def __init__(self, store: Store, unread: Collection[StoredSession]) -> None:
        self._store, self._unread = store, unread
        self._shown: Counter[str] = Counter()

    def to_show(self, failure: str) -> int:
        """Return how many sessions a failure struck, or 0 if it is rare or was shown enough."""
        self._shown[failure] += 1
        return self._sessions.get(failure, 0) if self._shown[failure] <= _MAX_SHOWN else 0

    @cached_property
    def _sessions(self) -> dict[str, int]:
        found = distilled.sessions_by_failure(self._store, self._unread, _MIN_SESSIONS)
        known = beliefs.with_status(self._store, CURRENT) if found else []
        explained = {trigger for belief in known for trigger in belief.triggers}
        return {failure: n for failure, n in found.items() if FAILURE + failure not in explained}
