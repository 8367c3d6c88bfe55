"""Comparing one query with the stored vectors."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from amnesia.core.strip.stripper import Stripper
from amnesia.model.embeddings import arrays
from amnesia.model.embeddings.source import Encoder
from amnesia.store import Store, search, vectors
from amnesia.store.search import SearchScope

_SIFTED = 500
"""How many turns are compared exactly, after all are compared by their signs."""
_BATCH = 4096
_MAX_FRESH_BELIEFS = 32


class _Signs(NamedTuple):
    revision: tuple[int, int]
    numbers: NDArray[np.int64]
    bits: NDArray[np.uint64]


_loaded: dict[Path, _Signs] = {}  # a server reads them once: 56 bytes a turn with MiniLM


class Meaning:
    def __init__(self, store: Store, encode: Encoder, query: str) -> None:
        self._store = store
        self._encode = encode
        self._query = encode([_as_sent(store, query)])
        arrays.require_size(self._query, vectors.vector_size(store))

    def nearest_turns(self, scope: SearchScope, most: int) -> list[int]:
        if not (found := _signs(self._store)):
            return []
        _, numbers, bits = found
        if scope != SearchScope():
            inside = np.isin(numbers, search.all_within(self._store, scope))
            numbers, bits = numbers[inside], bits[inside]
        if len(numbers) > (sifted := max(_SIFTED, most)):
            asked = arrays.signs(arrays.unpacked(arrays.packed(self._query)))
            distances = np.einsum("ij->i", np.bitwise_count(bits ^ asked), dtype=np.int32)
            numbers = numbers[np.argpartition(distances, sifted)[:sifted]]
        similarity = self.similarity_of_turns(numbers.tolist())
        return sorted(similarity, key=similarity.__getitem__, reverse=True)[:most]

    def similarity_of_turns(self, numbers: Collection[int]) -> dict[int, float]:
        """Return the query's cosine with each of these turns that has a vector."""
        return self._cosines(vectors.of_turns(self._store, numbers))

    def similarity_of_beliefs(
        self, project: int | None, without: Collection[int]
    ) -> dict[int, float]:
        """Return its cosine with each served belief. The newest are embedded now, and not saved."""
        served = [row for row in vectors.of_beliefs(self._store, project) if row[0] not in without]
        known = {key: vector for key, _, vector in served if vector}
        fresh = dict(
            [(key, text) for key, text, vector in served if not vector][:_MAX_FRESH_BELIEFS]
        )
        if fresh:
            known |= zip(fresh, arrays.packed(self._encode(list(fresh.values()))), strict=True)
        return self._cosines(known)

    def _cosines(self, stored: Mapping[int, bytes]) -> dict[int, float]:
        if not stored:
            return {}
        rows = arrays.unit_rows(arrays.unpacked(stored.values()).astype(np.float32))
        return dict(zip(stored, (rows * self._query).sum(axis=1).tolist(), strict=True))


def _as_sent(store: Store, query: str) -> str:
    """Strip a query that goes to a server, as the stored text was."""
    if not store.settings.embeddings.endpoint:
        return query
    return Stripper(keep_relative_paths=store.settings.keep_relative_paths).text(query) or "?"


def _signs(store: Store) -> _Signs | None:
    count, _ = revision = vectors.revision(store)
    if not count:
        return None
    if store.path not in _loaded or _loaded[store.path].revision != revision:
        numbers, bits = [], []
        for rows in vectors.of_all_turns(store, _BATCH):
            numbers += [number for number, _ in rows]
            bits.append(arrays.signs(arrays.unpacked([vector for _, vector in rows])))
        _loaded[store.path] = _Signs(revision, np.array(numbers), np.concatenate(bits))
    return _loaded[store.path]
