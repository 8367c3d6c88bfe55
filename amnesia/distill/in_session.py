"""Distilling inside a session: the person's own agent reads requests piece by piece, and answers.

Only answers are kept, so the agent can stop at any step, and the next one goes on from there.
"""

from collections import Counter
from dataclasses import dataclass, field

from amnesia.adapters import CLIENTS
from amnesia.core import phrases
from amnesia.core.belief import CURRENT, Origin, Status
from amnesia.core.errors import UsageError
from amnesia.distill import handout
from amnesia.distill.batches import batches, due
from amnesia.distill.handout import OfflineRequest, UnusableAnswerError
from amnesia.distill.tasks import Distilled
from amnesia.memory import views
from amnesia.model.messages import tokens_in
from amnesia.store import Store, beliefs

_BATCH_TOKENS = 40_000
_MAX_TOKENS_READ = 100_000
"""The most tokens of history that one conversation reads.

With the last batch's excess, the answers and the tidying, this fits a context of 200,000.
"""
_MAX_CONSOLIDATIONS = 2
_MAX_LISTED = 15


@dataclass(slots=True)
class InSessionDistill:
    client: str
    project: int | None
    """The project whose sessions are read, or None for every project."""
    piece_bytes: int
    done: Distilled = field(default_factory=Distilled)
    request: OfflineRequest | None = None
    pieces_left: int = 0
    tokens_read: int = 0
    consolidations: int = 0
    known: dict[int, str] = field(default_factory=dict)
    """The words of the beliefs that there were at the start."""

    def opening(self, store: Store) -> tuple[str, bool] | None:
        """Say what would be read, and whether that needs a yes. None if there is nothing to do."""
        self.known = {belief.key: belief.text for belief in beliefs.with_status(store, CURRENT)}
        if self._next(store) is None:
            return None
        if not (waiting := self._waiting(store)):
            return "Every session is read. What was learned has yet to be tidied.", False
        tokens = 0
        for batch in batches(store, self._batch_tokens(store), self.project):
            tokens += sum(unread.tokens for unread in batch)
            if tokens >= _MAX_TOKENS_READ:
                break
        by_client = ", ".join(f"{n:,} from {_label(name)}" for name, n in waiting.most_common())
        notice = (
            f"{phrases.counted(waiting.total(), 'session')} of "
            f"{'this project' if self.project else 'all projects'} can be learned from "
            f"({by_client}). Their text, stripped of secrets, code and paths, comes into this "
            f"conversation: about {max(round(tokens, -3), 1000):,} tokens "
            f"{'for the newest of them' if tokens >= _MAX_TOKENS_READ else 'in all'}, "
            "paid for as this conversation is."
        )
        if others := [_label(name) for name in waiting if name != self.client]:
            notice += (
                f" So what was said in {', '.join(others)} goes to this agent's model provider, "
                "which may not have seen it before."
            )
        return notice, bool(others) or self.project is None

    def piece(self, store: Store, number: int) -> tuple[int, list[str]] | None:
        """Return the number of the piece to read, and all the request's pieces. None at the end.

        The request is made afresh, so that nothing is served after it was forgotten.
        """
        before, self.request = self.request, self._next(store)
        if self.request is None:
            return None
        pieces = _in_pieces(self.request.text, self.piece_bytes)
        number = number if self.request == before and number <= len(pieces) else 1
        self.pieces_left = len(pieces) - number
        return number, pieces

    def take(self, store: Store, answer: str) -> None:
        if (request := self.request) is None or self.pieces_left:
            raise UsageError("The request is not read to its end. Call again without `answer`.")
        try:
            handout.take_answer(store, request.id, answer, self.client, self.done)
        except UnusableAnswerError as error:
            again = "The same step without `answer` shows the request as it is now."
            raise UsageError(f"The answer {error} {again}") from None
        self.request = None
        self.tokens_read += tokens_in(request.text)
        self.consolidations += 0 if request.sessions else 1

    def account(self, store: Store) -> str:
        """Say what was read and learned, and what is left."""
        new = [
            belief
            for belief in views.listed(store, views.Filter(origin=Origin.INFERRED))
            if self.known.get(belief.key) != belief.text
        ]
        served = [belief for belief in new if belief.status is Status.ACTIVE]
        read = phrases.counted(self.done.sessions, "session")
        lines = [
            f"Read {read}, and learned {phrases.counted(len(served), 'belief')}.",
            *(f"- [{belief.short_id}] {belief.text}" for belief in served[:_MAX_LISTED]),
        ]
        if len(served) > _MAX_LISTED:
            lines.append(f"`amnesia beliefs` lists the other {len(served) - _MAX_LISTED}.")
        if unsure := len(new) - len(served):
            lines.append(f"`amnesia review` shows {phrases.counted(unsure, 'suggestion')}.")
        if dropped := self.done.dropped_because:
            lines.append(f"Dropped: {', '.join(f'{n} ({why})' for why, n in dropped.items())}.")
        if left := self._waiting(store).total():
            lines.append(
                f"Still unread: {phrases.counted(left, 'session')}. Asking again goes on from "
                "here, best in a new conversation; `amnesia distill` in a terminal needs none."
            )
        return "\n".join(lines)

    def _next(self, store: Store) -> OfflineRequest | None:
        size = self._batch_tokens(store)
        if self.tokens_read < _MAX_TOKENS_READ and not self.consolidations:
            return next(handout.next_round(store, size, self.project), None)
        if self.consolidations < _MAX_CONSOLIDATIONS:
            return handout.next_consolidation(store, size, self.project)
        return None

    def _waiting(self, store: Store) -> Counter[str]:
        return Counter(s.client for s, _ in due(store) if self.project in {None, s.project_key})

    def _batch_tokens(self, store: Store) -> int:
        return min(store.settings.model.batch_tokens or _BATCH_TOKENS, _BATCH_TOKENS)


def _label(client: str) -> str:
    return CLIENTS[client].label if client in CLIENTS else client


def _in_pieces(text: str, most_bytes: int) -> list[str]:
    """Cut between lines, each of which is a whole turn or belief."""
    pieces, size = [""], 0
    for line in text.splitlines(keepends=True):
        size += len(line.encode())
        if size > most_bytes:
            pieces.append("")
            size = len(line.encode())
        pieces[-1] += line
    return pieces
