"""Which model makes the vectors, and whether it is the one that the person agreed to."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING

from amnesia.core.errors import AmnesiaError
from amnesia.core.settings import EmbeddingSettings
from amnesia.core.timeline import digest, hexadecimal
from amnesia.store import Store, vectors

if TYPE_CHECKING:
    from amnesia.model.embeddings.arrays import Matrix


DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_LOCAL_LIBRARIES = ("onnxruntime", "tokenizers", "huggingface_hub")
_MAX_TEXT_CHARS = 1000
_PATIENT_SECONDS = 300
_HURRIED_SECONDS = 10

Encoder = Callable[[Sequence[str]], "Matrix"]
"""Gives a row of unit length for each text."""


def model_name(settings: EmbeddingSettings) -> str:
    return settings.model or DEFAULT_MODEL


def is_chosen(store: Store) -> bool:
    """Tell whether the configured model and address are those that the person agreed to."""
    return vectors.source(store) == identity(store.settings.embeddings)


def identity(settings: EmbeddingSettings) -> str:
    """Hash the model and its address, since it may be a folder and the store holds no path."""
    return hexadecimal(digest(f"{settings.endpoint} {model_name(settings)}"))


def chosen_encoder(store: Store, *, patient: bool) -> Encoder:
    if not is_chosen(store):
        raise AmnesiaError("[embeddings] in config.toml has changed. Run `amnesia embed`.")
    return encoder(store, patient=patient)


def encoder(store: Store, *, patient: bool, fetch: bool = False) -> Encoder:
    """Load the configured model. Nothing is downloaded without `fetch`."""
    settings = store.settings.embeddings
    _require("numpy", *(() if settings.endpoint else _LOCAL_LIBRARIES))
    from amnesia.model.embeddings.arrays import unit_rows

    if settings.endpoint:
        from amnesia.model.embeddings.endpoint import Endpoint

        encode: Encoder = Endpoint(settings, _PATIENT_SECONDS if patient else _HURRIED_SECONDS)
    else:
        from amnesia.model.embeddings import local

        encode = local.load(*local.find_files(model_name(settings), store.home, fetch=fetch))
    return lambda texts: unit_rows(encode([text[:_MAX_TEXT_CHARS] for text in texts]))


def _require(*modules: str) -> None:
    if missing := [name for name in modules if not find_spec(name)]:
        raise AmnesiaError(
            f"Search by meaning needs {', '.join(missing)}. Install Amnesia with its `embeddings` "
            "extra: in its folder, pip install '.[embeddings]'."
        )
