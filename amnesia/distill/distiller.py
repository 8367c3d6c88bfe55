"""Having the configured model read the due sessions, and then tidy what it found."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from amnesia.core import language
from amnesia.core.locks import exclusive
from amnesia.distill import consolidation, extraction, merging, related
from amnesia.distill.batches import Batch, batches, due
from amnesia.distill.failures import Failures
from amnesia.distill.gate import ModelAnswer
from amnesia.distill.tasks import Distilled, Manifest, StaleError, StoppedError, Task
from amnesia.history import titles
from amnesia.model.access import Models
from amnesia.model.errors import (
    BadAnswerError,
    CeilingError,
    ModelUnavailableError,
    RequestFailedError,
)
from amnesia.model.messages import estimate_tokens
from amnesia.store import Store, distilled
from amnesia.store.distilled import SERVER_FAULTS

_SECONDS_FOR_A_REQUEST = 120
_SURELY_ENOUGH = 3
"""While the ceiling has room for this many full requests, one is sent without being measured."""
_WORTH_TIDYING = 8
"""An unattended run consolidates only once so many guesses are new."""
_CONSOLIDATE_AT = 30
"""From this many untidied guesses on, tidying comes first, or a backlog would put it off."""


@dataclass(frozen=True, slots=True)
class Planned:
    sessions: int
    estimated_tokens: int
    request: dict[str, object]


def planned(store: Store, models: Models) -> Iterator[Planned]:
    """List what would be sent. A real request also shows what those before it added."""
    size = models.batch_tokens
    tasks = [extraction.task(store, batch, size) for batch in batches(store, size)]
    for request, manifest in filter(None, (*tasks, consolidation.task(store, size))):
        yield Planned(len(manifest.parts), estimate_tokens(request), models.wire_form(request))


def distill(
    store: Store,
    models: Models,
    on_batch: Callable[[int], None] = lambda _sessions: None,
    deadline: float = math.inf,
) -> Distilled:
    """Send each task in turn. `on_batch` hears how many sessions it has: 0 for a consolidation."""
    done, failures = Distilled(), Failures()
    with exclusive(store.home, "distillation"):
        for task, batch in _tasks(store, models, done):
            if why := models.pause or _out_of_time(deadline):
                done.stopped = why
                break
            try:
                on_batch(len(batch))
                reply = models.ask(task.request, deadline=deadline)
                answer = ModelAnswer.parse(reply.text)
                with store.writing():
                    take(store, task.manifest, answer, reply.model, done)
                failures.model_works, failures.in_a_row = True, 0
            except StaleError:
                continue
            except StoppedError as error:
                done.stopped = str(error)
                break
            except ModelUnavailableError as error:
                done.stopped, done.failed = str(error), not isinstance(error, CeilingError)
                if isinstance(error, RequestFailedError):
                    failures.batches.append((batch, "no answer"))
                break
            except BadAnswerError as error:
                failures.add(batch, error)
                _note_bad_answer(store, task.manifest, error, done)
                if failures.are_too_many:
                    break
        failures.set_back(store)
    done.stopped = done.stopped or models.pause  # credits may have paid for the last request
    if verdict := failures.verdict():
        done.stopped, done.failed = " ".join(filter(None, (verdict, done.stopped))), True
    done.requests = models.requests
    return with_backlog(store, done)


def _out_of_time(deadline: float) -> str:
    is_late = deadline - time.monotonic() < _SECONDS_FOR_A_REQUEST
    return "There is too little time left for another request." if is_late else ""


def _note_bad_answer(
    store: Store, manifest: Manifest, error: BadAnswerError, done: Distilled
) -> None:
    if error.reason in SERVER_FAULTS:
        return  # the run's verdict names it, once
    done.bad_answers.append(str(error))
    if not manifest.parts:  # a consolidation is tried again when its project next changes
        with store.writing():
            merging.mark_reviewed(store, manifest.beliefs)


def take(
    store: Store, manifest: Manifest, answer: ModelAnswer, model: str, done: Distilled
) -> None:
    """Take the answer to a task of either kind, in the caller's transaction."""
    (extraction.take if manifest.parts else merging.take)(store, manifest, answer, model, done)


def with_backlog(store: Store, done: Distilled) -> Distilled:
    """Add the counts of the sessions that are left."""
    progress = distilled.by_session(store).values()
    done.waiting = len(due(store))
    done.given_up = sum(1 for its in progress if its.is_given_up)
    return done


def _tasks(store: Store, models: Models, done: Distilled) -> Iterator[tuple[Task, Batch]]:
    """Make each task only when its turn comes, so that it shows what the earlier ones found."""
    size = models.batch_tokens
    if len(consolidation.unreviewed(store)) >= _CONSOLIDATE_AT:
        yield from _consolidations(store, size)
    for batch in batches(store, size):
        if models.is_unattended and not _may_teach(batch):
            continue  # it stays due, and goes with the next session that says something
        # A part is left out if the one before it failed, or another machine has read it.
        read = distilled.by_session(store, [unread.session.id for unread in batch])
        fresh = [u for u in batch if read.get(u.session.id, u.progress).until == u.progress.until]
        if not fresh:
            continue
        task = extraction.task(store, fresh, size)
        if models.requests and not _leaves_room_to_consolidate(store, models, task):
            done.stopped = (
                f"The daily ceiling of {models.ceiling.tokens:,} tokens has no room for more "
                f"sessions. Go on tomorrow, or raise {models.ceiling.setting} under [model] in "
                "config.toml."
            )
            break
        yield task, fresh
    if not models.is_unattended or len(consolidation.unreviewed(store)) >= _WORTH_TIDYING:
        yield from _consolidations(store, size)


def _may_teach(batch: Batch) -> bool:
    """Tell whether the person said more than "go on" or "commit and push", or objected."""
    said = map(language.asking_words, related.typed_sentences(batch))
    speakers = {turn.speaker for unread in batch for turn in unread.turns}
    return not all(map(titles.is_routine, said)) or bool(speakers & {"did", "plan"})


def _leaves_room_to_consolidate(store: Store, models: Models, task: Task) -> bool:
    """Say whether the ceiling allows a batch and the tidying after it, which matters more."""
    if models.tokens_left > _SURELY_ENOUGH * (models.batch_tokens + task.request.max_output_tokens):
        return True
    tasks = filter(None, (task, consolidation.task(store, models.batch_tokens)))
    needed = sum(estimate_tokens(its.request) + its.request.max_output_tokens for its in tasks)
    return needed <= models.tokens_left


def _consolidations(store: Store, size: int) -> Iterator[tuple[Task, Batch]]:
    """Yield what there is to tidy. A task that comes again has failed, so it has to wait."""
    last = None
    while (task := consolidation.task(store, size)) and task.manifest != last:
        last = task.manifest
        yield task, []
