"""Which model makes the vectors, and whether it is the one that the person agreed to."""

import os
import re
from collections.abc import Callable, Sequence
from http import HTTPStatus
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import httpx2
import numpy as np

from amnesia.core.errors import AmnesiaError
from amnesia.core.settings import EmbeddingSettings
from amnesia.core.timeline import digest, hexadecimal
from amnesia.model import http, keys
from amnesia.model.embeddings.arrays import Matrix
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

_KEY_VARIABLE = "AMNESIA_EMBEDDINGS_KEY"  # its own, since the chat model may be at another host
_HINT = f"Check the server, [embeddings] in config.toml and, if it wants a key, {_KEY_VARIABLE}."

_TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_CHECK = "Check model under [embeddings] in config.toml."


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
        encode: Encoder = Endpoint(settings, _PATIENT_SECONDS if patient else _HURRIED_SECONDS)
    else:
        from amnesia.model.embeddings import local

        encode = local.load(*_find(model_name(settings), store.home, fetch=fetch))
    return lambda texts: unit_rows(encode([text[:_MAX_TEXT_CHARS] for text in texts]))


def _require(*modules: str) -> None:
    if missing := [name for name in modules if not find_spec(name)]:
        raise AmnesiaError(
            f"Search by meaning needs {', '.join(missing)}. Install Amnesia with its `embeddings` "
            "extra: in its folder, pip install '.[embeddings]'."
        )


class Endpoint:
    def __init__(self, settings: EmbeddingSettings, timeout: float) -> None:
        self._url = http.route(settings.endpoint, "/embeddings")
        self._model = settings.model
        self._timeout = timeout
        self._client = http.client_for(self._url)

    def __call__(self, texts: Sequence[str]) -> Matrix:
        key = os.environ.get(_KEY_VARIABLE, "").strip()
        headers = {"Authorization": f"Bearer {keys.checked(key, _KEY_VARIABLE)}"} if key else {}
        body = {"model": self._model, "input": list(texts)}
        try:
            reply = self._client.post(self._url, json=body, headers=headers, timeout=self._timeout)
        except (httpx2.RequestError, httpx2.InvalidURL) as error:
            reason = http.quoted(error, key) or type(error).__name__
            raise AmnesiaError(f"{self._url} did not answer ({reason}). {_HINT}") from None
        if reply.status_code != HTTPStatus.OK:
            said = http.quoted(reply.text, key)
            raise AmnesiaError(f"{self._url} answered {reply.status_code}: {said}. {_HINT}")
        rows = _rows(reply)
        if rows is None or len(rows) != len(texts):
            raise AmnesiaError(f"{self._url} did not send a vector for each text. {_HINT}")
        return rows


def _rows(reply: httpx2.Response) -> Matrix | None:
    try:
        data = sorted(reply.json()["data"], key=lambda entry: entry.get("index", 0))
        rows = np.array([entry["embedding"] for entry in data], np.float32)
        _, size = rows.shape
    except (ValueError, LookupError, TypeError, AttributeError):
        return None
    return rows if size and np.isfinite(rows).all() else None


def _find(model: str, home: Path, *, fetch: bool) -> tuple[Path, Path]:
    """Find the weights and the tokenizer. A relative folder is taken from `home`."""
    folder = home / os.path.expanduser(model)  # noqa: PTH111 - never raises
    if folder.is_dir():
        return _in_folder(folder)
    if not _NAME.fullmatch(model):
        raise AmnesiaError(f"{model} is neither a folder nor a name such as owner/model. {_CHECK}")
    if cached := _in_cache(model):
        return cached
    if not fetch:
        raise AmnesiaError(f"{model} is not on this machine. `amnesia embed` fetches it.")
    return _download(model, _WEIGHTS), _download(model, (_TOKENIZER,))


def _in_folder(folder: Path) -> tuple[Path, Path]:
    weights = next((folder / name for name in _WEIGHTS if (folder / name).is_file()), None)
    if not (weights and (folder / _TOKENIZER).is_file()):
        raise AmnesiaError(f"{folder} must hold {_TOKENIZER} and model.onnx. {_CHECK}")
    return weights, folder / _TOKENIZER


def _in_cache(model: str) -> tuple[Path, Path] | None:
    from huggingface_hub import try_to_load_from_cache

    def first(*names: str) -> Path | None:
        paths = (try_to_load_from_cache(model, name) for name in names)
        return next((Path(path) for path in paths if isinstance(path, str)), None)

    try:
        weights, tokenizer = first(*_WEIGHTS), first(_TOKENIZER)
    except ValueError as error:
        raise AmnesiaError(f"{model} cannot be a name at Hugging Face. {_CHECK}") from error
    return (weights, tokenizer) if weights and tokenizer else None


def _download(model: str, names: tuple[str, ...]) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError

    for name in names:
        try:
            return Path(hf_hub_download(model, name))
        except RemoteEntryNotFoundError:
            continue
        except Exception as error:  # its errors and its HTTP library's share no base
            raise AmnesiaError(
                f"Cannot fetch {model} from Hugging Face ({type(error).__name__}). Check the "
                "connection and the name, or set model under [embeddings] to a folder."
            ) from error
    raise AmnesiaError(f"{model} has no {names[-1]}, so it is not an ONNX model. {_CHECK}")
