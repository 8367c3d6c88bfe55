"""The clock by which a guess ages. It runs only on days of work in the belief's scope.

Being recalled never refreshes a guess, or a wrong one would keep itself alive.
"""

from bisect import bisect_right
from datetime import timedelta

from amnesia.core.belief import HALF_LIFE_DAYS, Belief, Origin
from amnesia.core.period import Zone, now
from amnesia.core.timeline import DAY
from amnesia.store import Store
from amnesia.store.work_days import work_days


class WorkClock:
    """Reads each scope's days once, and only when a guess asks for them."""

    def __init__(self, store: Store) -> None:
        self._store, self._now = store, now()
        ahead = Zone.named(store.settings.timezone).local(self._now).utcoffset() or timedelta()
        self._offset = ahead // timedelta(milliseconds=1)
        self._days: dict[int | None, list[int]] = {}

    def age(self, belief: Belief) -> int:
        """Count the days of work after that of a guess's newest evidence. Nothing else ages."""
        if belief.origin is not Origin.INFERRED:
            return 0
        if belief.project not in self._days:
            self._days[belief.project] = work_days(self._store, belief.project, self._offset)
        today, then = (
            bisect_right(self._days[belief.project], (at + self._offset) // DAY)
            for at in (self._now, belief.fresh_at)
        )
        return max(0, today - then)

    def confidence(self, belief: Belief) -> float:
        return float(belief.confidence * 0.5 ** (self.age(belief) / HALF_LIFE_DAYS))
