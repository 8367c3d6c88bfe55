"""Search by meaning. It is off until `amnesia embed`, and importing this loads no library."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from amnesia.core.errors import AmnesiaError
from amnesia.store import Store, vectors

if TYPE_CHECKING:
    from amnesia.model.embeddings.meaning import Meaning

ALIKE = 0.3
"""The cosine from which a text is a hit with none of the query's words. It suits MiniLM."""


def is_on(store: Store) -> bool:
    return bool(vectors.source(store))


def meaning_of(store: Store, query: str) -> "Meaning | None":
    """Embed a query. Return None while embeddings are off, or with a warning if they fail."""
    if not is_on(store):
        return None
    from amnesia.model.embeddings.source import chosen_encoder

    try:
        encode = chosen_encoder(store, patient=False)
        from amnesia.model.embeddings.meaning import Meaning

        return Meaning(store, encode, query.encode("utf-8", "ignore").decode())
    except AmnesiaError as error:
        _warn(error)
        return None


def similarity_of_beliefs(
    store: Store, question: str, project: int | None, without: Collection[int]
) -> dict[int, float]:
    """Score beliefs by key against a question. Empty while embeddings are off or fail."""
    meaning = meaning_of(store, question)
    try:
        return meaning.similarity_of_beliefs(project, without) if meaning else {}
    except AmnesiaError as error:
        _warn(error)
        return {}


def _warn(error: AmnesiaError) -> None:
    import logging

    logging.getLogger(__name__).warning("warning: going by words alone. %s", error)
