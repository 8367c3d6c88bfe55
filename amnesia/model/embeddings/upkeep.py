"""Turning embeddings on and off, and giving a vector to each text that lacks one."""

import math
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass

from amnesia.core.locks import exclusive
from amnesia.model.embeddings import source
from amnesia.store import Store, search, vectors

_BATCH = 32
_SORTED_TOGETHER = 16 * _BATCH

Save = Callable[[Store, Iterable[vectors.Embedded]], int]


@dataclass(frozen=True, slots=True)
class Embedded:
    embedded: int = 0
    waiting: int = 0


def turn_on(store: Store) -> None:
    """Record the model that the person agreed to. Old vectors go only once it has answered."""
    with exclusive(store.home, "embedding"):
        source.encoder(store, patient=True, fetch=True)(["test"])
        if not source.is_chosen(store):
            with store.writing():
                vectors.change_source(store, source.identity(store.settings.embeddings))


def turn_off(store: Store) -> None:
    with store.writing():
        vectors.change_source(store, "")


def catch_up(
    store: Store,
    without_beliefs: Collection[int],
    without_sessions: Collection[int],
    seconds: float = math.inf,
    on_progress: Callable[[int, int], None] = lambda _done, _total: None,
) -> Embedded:
    """Embed the texts that lack a vector. Each batch commits alone, so it can be stopped."""
    deadline = time.monotonic() + seconds
    with exclusive(store.home, "embedding"):
        encode = source.chosen_encoder(store, patient=True)
        from amnesia.model.embeddings import arrays

        beliefs = vectors.beliefs_waiting(store, without_beliefs)
        turns = vectors.turns_waiting(store, without_sessions)
        done, total = 0, len(beliefs) + len(turns)
        for save, texts in _batches(store, beliefs, turns):
            if time.monotonic() > deadline:
                break
            rows = encode(list(texts.values()))
            with store.writing():
                if not source.is_chosen(store):  # turned off meanwhile
                    break
                arrays.require_size(rows, vectors.vector_size(store))
                done += save(store, zip(texts, texts.values(), arrays.packed(rows), strict=True))
            on_progress(done, total)
    return Embedded(done, total - done)


def _batches(
    store: Store, beliefs: dict[int, str], turns: list[int]
) -> Iterator[tuple[Save, dict[int, str]]]:
    for texts in _by_length(beliefs):
        yield vectors.save_beliefs, texts
    for start in range(0, len(turns), _SORTED_TOGETHER):
        some = search.turns(store, turns[start : start + _SORTED_TOGETHER])
        for texts in _by_length({turn.number: turn.text for turn in some}):
            yield vectors.save_turns, texts


def _by_length(texts: dict[int, str]) -> Iterator[dict[int, str]]:
    """Batch texts of like length, since a batch costs as if all were as long as its longest."""
    ordered = sorted(texts.items(), key=lambda entry: len(entry[1]))
    return (dict(ordered[start : start + _BATCH]) for start in range(0, len(ordered), _BATCH))
