"""Finding a sentence-embedding model in ONNX form, and running it on this machine's processor."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Padding, Tokenizer, Truncation

from amnesia.core.errors import AmnesiaError
from amnesia.model.embeddings.arrays import Matrix

_MAX_TOKENS = 128
_FATAL_ONLY = 4

_TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_CHECK_SETTING = "Check model under [embeddings] in config.toml."


class LocalModel:
    def __init__(self, weights: Path, tokenizer: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.log_severity_level = _FATAL_ONLY
        # Or its threads would keep a core busy while an MCP server waits.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        onnxruntime.disable_telemetry_events()
        with _explained():
            editable = Tokenizer.from_file(str(tokenizer))
            editable.truncation, editable.padding = Truncation(_MAX_TOKENS), Padding()
            self._tokenizer = editable.compile()
            self._session = onnxruntime.InferenceSession(
                str(weights), options, ["CPUExecutionProvider"]
            )

    def __call__(self, texts: Sequence[str]) -> Matrix:
        with _explained():
            encoded = self._tokenizer.encode_batch(list(texts))
            ids = np.array([each.ids for each in encoded], np.int64)
            mask = np.array([each.attention_mask for each in encoded], np.int64)
            known = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
            inputs = {wanted.name: known[wanted.name] for wanted in self._session.get_inputs()}
            output = self._session.run(None, inputs)[0]
            if output.ndim > mask.ndim:  # a vector for each token: their sum points as their mean
                output = np.einsum("btd,bt->bd", output, mask.astype(np.float32))
            return np.asarray(output, np.float32)


load = lru_cache(maxsize=1)(LocalModel)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # both libraries raise plain exceptions
        reason = " ".join(str(error).split())[:200].rstrip(".")
        raise AmnesiaError(
            f"Cannot run the embedding model: {reason}. Check that model under [embeddings] in "
            "config.toml is a sentence-embedding model in ONNX form, and that its files are whole."
        ) from error


def find_files(model: str, home: Path, *, fetch: bool) -> tuple[Path, Path]:
    """Find the weights and the tokenizer. A relative folder is taken from `home`."""
    folder = home / os.path.expanduser(model)  # noqa: PTH111 - never raises
    if folder.is_dir():
        return _in_folder(folder)
    if not _HUB_NAME.fullmatch(model):
        raise AmnesiaError(
            f"{model} is neither a folder nor a name such as owner/model. {_CHECK_SETTING}"
        )
    if cached := _in_cache(model):
        return cached
    if not fetch:
        raise AmnesiaError(f"{model} is not on this machine. `amnesia embed` fetches it.")
    return _download(model, _WEIGHTS), _download(model, (_TOKENIZER,))


def _in_folder(folder: Path) -> tuple[Path, Path]:
    weights = next((folder / name for name in _WEIGHTS if (folder / name).is_file()), None)
    if not (weights and (folder / _TOKENIZER).is_file()):
        raise AmnesiaError(f"{folder} must hold {_TOKENIZER} and model.onnx. {_CHECK_SETTING}")
    return weights, folder / _TOKENIZER


def _in_cache(model: str) -> tuple[Path, Path] | None:
    from huggingface_hub import try_to_load_from_cache

    def first(*names: str) -> Path | None:
        paths = (try_to_load_from_cache(model, name) for name in names)
        return next((Path(path) for path in paths if isinstance(path, str)), None)

    try:
        weights, tokenizer = first(*_WEIGHTS), first(_TOKENIZER)
    except ValueError as error:
        raise AmnesiaError(f"{model} cannot be a name at Hugging Face. {_CHECK_SETTING}") from error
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
    raise AmnesiaError(f"{model} has no {names[-1]}, so it is not an ONNX model. {_CHECK_SETTING}")
