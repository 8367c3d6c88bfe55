"""Every setting: its default, its meaning and what it may be. The manual's table comes from here.

Hooks load this file, so it imports no pydantic, which finds its constraints in the metadata.
"""

# ruff: noqa: ANN401, FBT003, RUF009 - the helpers below return dataclass fields

from dataclasses import dataclass, field
from typing import Annotated, Any

from amnesia.core.timeline import MINUTE

# In double quotes, the backslash and the t of a Windows `temp` folder are read as a tab.
FOLDER_PATTERN = r"^[^\x00-\x1f]+$"
_NAME = "[a-z0-9][a-z0-9.:-]*"  # it becomes part of an address
_HOST = r"(?:[A-Za-z0-9_-]+(?:\.[A-Za-z0-9_-]+)*|\[[0-9a-fA-F:]+\])"
# With no password or query, an address is safe to show and a path can be added.
_ADDRESS = rf"^https?://{_HOST}(?::[0-9]{{1,5}})?(?:/[^\s?#]*)?$"
_PROJECT = 'the id of a Google Cloud project, such as "my-project"'
_RATE = {"strict": True, "ge": 0, "le": 1_000_000}
_QUOTING = ", with Windows paths in 'single quotes'"


class _Matching:
    """A pattern for the items of a list, which a field's metadata does not reach."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    def __get_pydantic_core_schema__(self, *_: object) -> dict[str, str]:
        return {"type": "str", "pattern": self.pattern}


_Text = Annotated[str, _Matching(".")]
_Folder = Annotated[str, _Matching(FOLDER_PATTERN)]


def _setting(default: object, meaning: str, expected: str, **constraints: object) -> Any:
    """Declare a setting. `expected` finishes the sentence "Make it ..." of a refusal."""
    metadata = {"meaning": meaning, "expected": expected, "strict": True, **constraints}
    if callable(default):
        return field(default_factory=default, metadata=metadata)
    return field(default=default, metadata=metadata)


def _number(default: float | None, meaning: str, least: int, most: int) -> Any:
    expected = f"a number from {least} to {most}, without quotes"
    return _setting(default, meaning, expected, ge=least, le=most)


def _count(default: int | None, meaning: str, least: int) -> Any:
    return _setting(default, meaning, f"a whole number, {least} or more, without quotes", ge=least)


def _name(default: str, meaning: str, expected: str) -> Any:
    return _setting(default, meaning, expected, pattern=f"^{_NAME}$")


def _address(meaning: str) -> Any:
    return _setting("", meaning, 'an address such as "http://localhost:11434/v1"', pattern=_ADDRESS)


@dataclass(frozen=True, slots=True)
class ModelSettings:
    """The `[model]` table. What is left empty takes the provider's default."""

    provider: str = _name(
        "",
        "Who answers; unless set, `gemini` or, with no key, your own client",
        'the name of a provider, such as "openai"',
    )
    chain: list[_Text] = _setting(
        list,
        "The models; required for `openai`, otherwise the provider's own",
        'a list of models to try in turn, such as ["gemini-3.8-flash"]',
        min_length=1,
    )
    endpoint: str = _address("The server, required for `openai`")
    project: str = _name("", "Required for `vertex`", _PROJECT)
    location: str = _name(
        "global", "For `vertex`", 'a Google Cloud location, such as "europe-west4"'
    )
    api_version: str = _name("", "Of Google's API", 'a version such as "v1" or "v1beta"')
    daily_requests: int = _count(100, "The ceiling on requests", 0)
    daily_tokens: int = _count(2_000_000, "The ceiling on input and output together", 0)
    hourly_pass_tokens: int = _count(
        250_000, "The lower daily ceiling at which `run` stops using your own client", 0
    )
    batch_tokens: int | None = _count(None, "The input size that a batch aims for", 1000)
    timeout_seconds: float | None = _number(None, "The longest wait for an answer", 1, 3600)


@dataclass(frozen=True, slots=True)
class EmbeddingSettings:
    """The `[embeddings]` table. `model` is a folder, or a name at Hugging Face or `endpoint`."""

    model: str = _setting(
        "",
        "The model for search by meaning",
        'a folder, or a name such as "Xenova/all-MiniLM-L6-v2"',
        pattern=r"^ *[^\s\p{C}]\P{C}*$",
    )
    endpoint: str = _address("An OpenAI-compatible server that runs it")


@dataclass(frozen=True, slots=True)
class SyncSettings:
    """The `[sync]` table."""

    project: str = _name("", "Unless `AMNESIA_FIRESTORE_PROJECT` is set", _PROJECT)
    database: str = _setting(
        "(default)",
        "Where the copy is kept",
        'the id of a Firestore database, such as "amnesia"',
        pattern=rf"^(\(default\)|{_NAME})$",
    )
    exclude: list[_Text] = _setting(
        list,
        "What this machine does not push",
        'a list of projects by name, such as ["client-site"]',
    )


@dataclass(frozen=True, slots=True)
class Price:
    """One model under `[prices]`, in dollars for a million tokens."""

    input: float = field(metadata=_RATE)
    output: float = field(metadata=_RATE)
    cache_read: float | None = field(default=None, metadata=_RATE)
    cache_write: float | None = field(default=None, metadata=_RATE)
    cache_write_1h: float | None = field(default=None, metadata=_RATE)


@dataclass(frozen=True, slots=True)
class Settings:
    """The whole of `config.toml`."""

    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    idle_minutes: float = _number(15, "The longest gap that counts as work", 1, 240)
    timezone: str = _setting("", "Instead of the system's", 'a time zone such as "Europe/Oslo"')
    keep_relative_paths: bool = _setting(
        True, "Whether relative paths that you typed are stored", "true or false, without quotes"
    )
    background: bool = _setting(
        True, "Whether hooks start the pass when a session ends", "true or false, without quotes"
    )
    brief_bytes: int = _setting(
        14_000,
        "The largest brief, or 9,900 for a client that cuts what is longer",
        "a whole number from 1000 to 100000",
        ge=1000,
        le=100_000,
    )
    exclude: list[_Folder] = _setting(
        list,
        "Sessions there are not stored, and those stored earlier are not sent",
        f'a list of folders, such as ["~/clients"]{_QUOTING}',
    )
    claim: list[_Text] = _setting(
        list,
        "Automated sessions that count as yours",
        'a list of launchers, clients or session ids, such as ["sdk-ts"]',
    )
    roots: dict[str, list[_Folder]] = _setting(
        dict,
        "More places to read",
        f'a table of folders by client, such as codex = ["/mnt/old/.codex"]{_QUOTING}',
    )
    prices: dict[str, Price] = _setting(
        dict,
        "Dollars for a million tokens, instead of the list price",
        'a table by quoted model name, such as "gpt-5.5" = { input = 5, output = 30 }, with '
        "cache_read, cache_write and cache_write_1h if they differ",
    )
    model: ModelSettings = field(default_factory=ModelSettings)
    sync: SyncSettings = field(default_factory=SyncSettings)
    embeddings: EmbeddingSettings = field(default_factory=EmbeddingSettings)

    @property
    def idle_limit(self) -> int:
        return round(self.idle_minutes * MINUTE)


TABLES: dict[str, Any] = {
    "model": ModelSettings,
    "sync": SyncSettings,
    "embeddings": EmbeddingSettings,
}
