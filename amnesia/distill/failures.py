"""A run's failed requests: whose fault they are, and what they cost the sessions in them."""

from dataclasses import dataclass, field

from amnesia.core.period import now
from amnesia.core.timeline import DAY
from amnesia.distill.batches import Batch, due
from amnesia.model.errors import BadAnswerError
from amnesia.store import Store, distilled, history, ledger
from amnesia.store.distilled import MAX_FAILURES, SERVER_FAULTS, Progress

_MAX_IN_A_ROW = 3


@dataclass(slots=True)
class Failures:
    """The requests that failed in a run.

    Sessions are blamed only for an unusable answer, from a model that gave usable ones too.
    """

    batches: list[tuple[Batch, str]] = field(default_factory=list)
    """Each failed batch, with the reason. A consolidation's is empty."""
    model_works: bool = False
    in_a_row: int = 0
    server_fault: str = ""

    def add(self, batch: Batch, error: BadAnswerError) -> None:
        # A stored "cut off" is an older version's, and is given back.
        self.batches.append((batch, "long answer" if error.reason == "cut off" else error.reason))
        self.in_a_row += 1
        if error.reason in SERVER_FAULTS:
            self.server_fault = str(error)

    @property
    def are_too_many(self) -> bool:
        return self.in_a_row >= _MAX_IN_A_ROW

    def verdict(self) -> str:
        """Say why the run counts as failed. Empty if it does not."""
        if self.server_fault:
            return f"{self.server_fault} Nothing is lost: the next run tries again."
        if self.are_too_many:
            return f"{self.in_a_row} answers in a row were unusable."
        if self.in_a_row and not self.model_works:
            return "The model gave no usable answer. Nothing is lost: the next run tries again."
        return ""

    def set_back(self, store: Store) -> None:
        """Send the failed sessions to the back of the queue, where batches are smaller."""
        if not self.batches:
            return
        with store.writing():
            # Read afresh: a session may have been advanced by a sync, or forgotten, meanwhile.
            current, stored = distilled.by_session(store), history.ids(store)
            for batch, reason in self.batches:
                cost = 1 if len(batch) > 1 else MAX_FAILURES // 2
                for session in stored & {unread.session.id for unread in batch}:
                    until, before, _ = current.get(session, Progress())
                    count = max(before, min(before + cost, self._most(reason)))
                    distilled.save(store, [(session, Progress(until, count, reason))])

    def _most(self, reason: str) -> int:
        """Return the highest count of failures that a failure for this reason can lead to."""
        if reason in SERVER_FAULTS:
            could_be_the_size = self.model_works or reason == "no answer"
            return MAX_FAILURES - 1 if could_be_the_size else 1
        return MAX_FAILURES if self.model_works else 1


def would_pay_in_vain(store: Store) -> bool:
    """Tell whether all that is left has just had unusable answers, several times in a row."""
    latest = ledger.entries(store, now() - DAY)[-_MAX_IN_A_ROW:]
    unusable = [entry for entry in latest if entry.outcome in {"blocked", "cut off", "malformed"}]
    if len(unusable) < _MAX_IN_A_ROW:
        return False
    return bool(waiting := due(store)) and all(progress.failures for _, progress in waiting)
