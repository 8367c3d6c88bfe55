"""Where Amnesia keeps its files, and the settings in `config.toml`."""

import codecs
import os
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from amnesia.errors import AmnesiaError, UsageError
from amnesia.period import Zone
from amnesia.timeline import MINUTE

LONGEST_IDLE_MINUTES = 240
_BRIEF_BYTES = range(1000, 9901)
PROVIDERS = ("gemini", "vertex", "openai")


@dataclass(frozen=True, slots=True)
class ModelSettings:
    """The `[model]` table. What is left empty takes the provider's default."""

    provider: str = "gemini"
    chain: list[str] = field(default_factory=list)
    endpoint: str = ""
    project: str = ""
    location: str = "global"
    api_version: str = ""
    daily_requests: int = 100
    daily_tokens: int = 2_000_000
    batch_tokens: int | None = None
    timeout_seconds: float | None = None


@dataclass(frozen=True, slots=True)
class EmbeddingSettings:
    """The `[embeddings]` table. `model` is a folder, or a name at Hugging Face or `endpoint`."""

    model: str = ""
    endpoint: str = ""


class SyncSettings(NamedTuple):
    """The `[sync]` table."""

    project: str = ""
    database: str = "(default)"
    exclude: Collection[str] = ()


@dataclass(frozen=True, slots=True)
class Settings:
    idle_minutes: float = 15
    timezone: str = ""
    keep_relative_paths: bool = True
    brief_bytes: int = 6000
    exclude: list[str] = field(default_factory=list)
    claim: list[str] = field(default_factory=list)
    roots: dict[str, list[str]] = field(default_factory=dict)
    sync: SyncSettings = field(default_factory=SyncSettings)
    model: ModelSettings = field(default_factory=ModelSettings)
    embeddings: EmbeddingSettings = field(default_factory=EmbeddingSettings)

    @property
    def idle_limit(self) -> int:
        return round(self.idle_minutes * MINUTE)


def amnesia_home() -> Path:
    return Path(os.environ.get("AMNESIA_HOME") or "~/.amnesia").expanduser().absolute()


class _Value(NamedTuple):
    is_valid: Callable[[Any], object]
    expected: str


class _Table(NamedTuple):
    """A table of the file. `conflict` says what is wrong with its values taken together."""

    build: Callable[..., Any]
    entries: Mapping[str, "_Value | _Table"]
    conflict: Callable[[Any], str] = lambda _: ""


def _number(least: int, most: int) -> _Value:
    return _Value(
        lambda value: type(value) in {int, float} and least <= value <= most,
        f"a number from {least} to {most}, without quotes",
    )


def _count(least: int) -> _Value:
    return _Value(
        lambda value: type(value) is int and value >= least,
        f"a whole number, {least} or more, without quotes",
    )


def _name(expected: str) -> _Value:
    """A name that becomes part of an address."""
    return _Value(
        lambda value: isinstance(value, str) and re.fullmatch(r"[a-z0-9][a-z0-9.:-]*", value),
        expected,
    )


def _is_text_list(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) and item for item in value)


def _is_time_zone(value: object) -> bool:
    try:
        return isinstance(value, str) and bool(Zone.named(value))
    except UsageError:
        return False


def is_web_address(value: object) -> bool:
    """Without a password or query, so that it is safe to show and a path can be added."""
    host = r"(?:[\w-]+(?:\.[\w-]+)*|\[[0-9a-fA-F:]+\])"
    pattern = rf"https?://{host}(?::\d{{1,5}})?(?:/[^\s?#]*)?"
    return isinstance(value, str) and bool(re.fullmatch(pattern, value, re.ASCII))


def _model_conflict(model: ModelSettings) -> str:
    # An endpoint that was ignored would send to Google what was meant to stay at home.
    if model.endpoint and model.provider != "openai":
        return 'has an endpoint that would not be used. Add provider = "openai", or remove it'
    if model.project and model.provider != "vertex":
        return 'has a project that would not be used. Add provider = "vertex", or remove it'
    if model.provider == "openai" and not model.endpoint:
        return 'names no server. Add a line such as endpoint = "http://localhost:11434/v1"'
    if model.provider == "openai" and not model.chain:
        return 'names no model. Add a line such as chain = ["qwen3:8b"]'
    if model.provider == "vertex" and not model.project:
        return 'names no Google Cloud project. Add a line such as project = "my-project"'
    return ""


_MODEL = _Table(
    ModelSettings,
    {
        "provider": _Value(lambda value: value in PROVIDERS, '"gemini", "vertex" or "openai"'),
        "chain": _Value(
            lambda value: value and _is_text_list(value),
            'a list of models to try in turn, such as ["gemini-3.8-flash"]',
        ),
        "endpoint": _Value(is_web_address, 'an address such as "http://localhost:11434/v1"'),
        "project": _name('the id of a Google Cloud project, such as "my-project"'),
        "location": _name('a Google Cloud location, such as "global" or "europe-west4"'),
        "api_version": _name('a version such as "v1" or "v1beta"'),
        "daily_requests": _count(0),
        "daily_tokens": _count(0),
        "batch_tokens": _count(1000),
        "timeout_seconds": _number(1, 3600),
    },
    _model_conflict,
)

_EMBEDDINGS = _Table(
    EmbeddingSettings,
    {
        "model": _Value(
            lambda value: isinstance(value, str) and value.strip() and value.isprintable(),
            'a folder, or a name such as "Xenova/all-MiniLM-L6-v2"',
        ),
        "endpoint": _Value(is_web_address, 'an address such as "http://localhost:11434/v1"'),
    },
    lambda table: (
        'names no model. Add a line such as model = "all-minilm"'
        if table.endpoint and not table.model
        else ""
    ),
)

_SYNC = _Table(
    SyncSettings,
    {
        "project": _name('the id of a Google Cloud project, such as "my-project"'),
        "database": _name('the id of a Firestore database, such as "amnesia"'),
        "exclude": _Value(_is_text_list, 'a list of projects by name, such as ["client-site"]'),
    },
)

_FILE = _Table(
    Settings,
    {
        "idle_minutes": _number(1, LONGEST_IDLE_MINUTES),
        "timezone": _Value(_is_time_zone, 'a time zone such as "Europe/Oslo"'),
        "keep_relative_paths": _Value(
            lambda value: isinstance(value, bool), "true or false, without quotes"
        ),
        "brief_bytes": _Value(
            lambda value: type(value) is int and value in _BRIEF_BYTES,
            "a whole number from 1000 to 9900, since clients cut what is longer",
        ),
        "exclude": _Value(_is_text_list, 'a list of folders, such as ["~/clients"]'),
        "claim": _Value(
            _is_text_list, 'a list of launchers, clients or session ids, such as ["sdk-ts"]'
        ),
        "roots": _Value(
            lambda value: isinstance(value, dict) and all(map(_is_text_list, value.values())),
            'a table with a list of folders for each client, such as codex = ["/mnt/old/.codex"]',
        ),
        "model": _MODEL,
        "sync": _SYNC,
        "embeddings": _EMBEDDINGS,
    },
)


def load_settings(home: Path, clients: Collection[str]) -> Settings:
    """The settings in `home`, checked. `clients` are the names that `[roots]` may use."""
    path = home / "config.toml"
    settings: Settings = _checked(path, _read_toml(path), _FILE)
    _refuse_unknown(path, settings.roots, clients, "client under [roots]")
    return settings


def _checked(path: Path, values: Mapping[str, Any], table: _Table, heading: str = "") -> Any:  # noqa: ANN401 - whatever the table builds
    under = f" under [{heading}]" if heading else ""
    _refuse_unknown(path, values, table.entries, f"setting{under}")
    fields = dict(values)
    for name, value in values.items():
        entry = table.entries[name]
        if isinstance(entry, _Table) and isinstance(value, dict):
            fields[name] = _checked(path, value, entry, name)
        elif isinstance(entry, _Table):
            raise AmnesiaError(f"{path}: {name} is {value!r}. Make it a table, headed [{name}].")
        elif not entry.is_valid(value):
            raise AmnesiaError(f"{path}: {name}{under} is {value!r}. Make it {entry.expected}.")
    built = table.build(**fields)
    if conflict := table.conflict(built):
        raise AmnesiaError(f"{path}: [{heading}] {conflict}.")
    return built


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        data = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise AmnesiaError(f"Cannot read {path}: {error.strerror}.") from error
    import tomllib

    # Windows PowerShell and Notepad save with a byte order mark.
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return tomllib.loads(data.decode("utf-16" if utf16 else "utf-8-sig"))
    except UnicodeDecodeError as error:
        raise AmnesiaError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        hint = " Put Windows paths in 'single quotes'." if b":\\" in data else ""
        raise AmnesiaError(f"{path} is not valid TOML: {error}. Mend that line.{hint}") from error


def _refuse_unknown(
    path: Path, values: Mapping[str, object], known: Collection[str], what: str
) -> None:
    for name in values:
        if name not in known:
            from difflib import get_close_matches

            close = get_close_matches(name, list(known), n=1)
            cure = f"Did you mean {close[0]}?" if close else f"Use one of: {', '.join(known)}."
            raise AmnesiaError(f"{path}: {name} is not a known {what}. {cure}")
