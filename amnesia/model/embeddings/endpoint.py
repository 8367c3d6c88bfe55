"""A server that speaks OpenAI's embeddings, such as Ollama or llama.cpp."""

import os
from collections.abc import Sequence
from http import HTTPStatus

import httpx2
import numpy as np

from amnesia.core.errors import AmnesiaError
from amnesia.core.settings import EmbeddingSettings
from amnesia.model import http, keys
from amnesia.model.embeddings.arrays import Matrix

KEY_VARIABLE = "AMNESIA_EMBEDDINGS_KEY"  # its own, since the chat model may be at another host
_HINT = f"Check the server, [embeddings] in config.toml and, if it wants a key, {KEY_VARIABLE}."


class Endpoint:
    def __init__(self, settings: EmbeddingSettings, timeout: float) -> None:
        self._url = http.route(settings.endpoint, "/embeddings")
        self._model = settings.model
        self._timeout = timeout
        self._client = http.client_for(self._url)

    def __call__(self, texts: Sequence[str]) -> Matrix:
        key = os.environ.get(KEY_VARIABLE, "").strip()
        headers = {"Authorization": f"Bearer {keys.checked(key, KEY_VARIABLE)}"} if key else {}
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
