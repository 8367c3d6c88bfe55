"""Handing requests to a model that Amnesia does not call itself, and taking its answers later."""

from collections.abc import Iterator
from typing import NamedTuple

from amnesia.core.errors import AmnesiaError
from amnesia.core.period import now
from amnesia.core.timeline import digest, hexadecimal
from amnesia.distill import consolidation, distiller, extraction
from amnesia.distill.batches import batches
from amnesia.distill.gate import ModelAnswer
from amnesia.distill.tasks import Distilled, Manifest, StaleError, Task
from amnesia.model.errors import BadAnswerError
from amnesia.model.messages import as_text, tokens_in
from amnesia.store import Store, ledger, requests
from amnesia.store.requests import StoredRequest

MAX_ANSWER_CHARS = 1_000_000

_ID_CHARS = 10


class OfflineRequest(NamedTuple):
    id: str
    text: str
    """The instructions, the answer's schema and the data, which need nothing else."""
    sessions: int
    """How many sessions it covers. It is 0 for a consolidation."""


class UnusableAnswerError(AmnesiaError):
    """An answer cannot be taken. The message is worded to follow the answer's name."""


def next_round(
    store: Store, batch_tokens: int, project: int | None = None
) -> Iterator[OfflineRequest]:
    """Yield the requests that can be answered side by side. Unanswered, they keep their ids.

    A project's next batch waits for the round after, so that it knows what this one found.
    """
    taken: set[int | None] = set()
    for batch in batches(store, batch_tokens, project):
        if free := [unread for unread in batch if unread.session.project_key not in taken]:
            taken.update(unread.session.project_key for unread in free)
            yield _hand_out(store, extraction.task(store, free, batch_tokens))
    if not taken and (tidying := next_consolidation(store, batch_tokens, project)):
        yield tidying


def next_consolidation(
    store: Store, batch_tokens: int, project: int | None
) -> OfflineRequest | None:
    task = consolidation.task(store, batch_tokens, project)
    return _hand_out(store, task) if task else None


def take_answer(store: Store, request_id: str, text: str, model: str, done: Distilled) -> None:
    """Put an answer through the gate and into the ledger. An unusable one changes nothing."""
    if len(text) > MAX_ANSWER_CHARS:
        raise UnusableAnswerError(f"is over {MAX_ANSWER_CHARS:,} characters. Give only the JSON.")
    stale = "is stale: what it covers was read, changed or forgotten since. Ask for new requests."
    with store.writing():
        if (request := requests.get(store, request_id)) is None:
            raise UnusableAnswerError("is stale: this store has no such request. Ask for new ones.")
        if request.answered:
            raise UnusableAnswerError("is repeated: it was taken before, and counts once.")
        try:
            answer = ModelAnswer.parse(text)
            distiller.take(
                store, Manifest.model_validate_json(request.manifest), answer, model, done
            )
        except BadAnswerError as error:
            raise UnusableAnswerError(
                f'is malformed: {error.detail}. Give one JSON object, {{"beliefs": [...]}}.'
            ) from None
        except StaleError:
            raise UnusableAnswerError(stale) from None
        requests.save(store, request._replace(answered=True))
        usage = ledger.Usage(request.tokens, tokens_in(text))
        row = ledger.reserve(store, now(), "distill", model, usage)
        ledger.settle(store, row, ledger.ANSWERED, usage)
    done.requests += 1


def _hand_out(store: Store, task: Task) -> OfflineRequest:
    request, manifest = task
    covered = manifest.parts or manifest.beliefs
    request_id = hexadecimal(digest(*covered))[:_ID_CHARS]
    text = (
        f"{request.system}\nThe answer is that JSON object and nothing else, in this schema:\n\n"
        f"{as_text(request.schema or {})}\n\n# The document\n\n{request.messages[0]}\n"
    )
    with store.writing():
        stored = StoredRequest(request_id, now(), manifest.model_dump_json(), tokens_in(text))
        requests.save(store, stored)
    return OfflineRequest(request_id, text, len(manifest.parts))
