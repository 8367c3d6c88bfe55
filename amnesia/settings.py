"""Where Amnesia keeps its files, and the settings in `config.toml`."""

import codecs
import os
import tomllib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from amnesia.errors import AmnesiaError, UsageError
from amnesia.period import Zone
from amnesia.timeline import MINUTE

LONGEST_IDLE_MINUTES = 240


@dataclass(frozen=True, slots=True)
class Settings:
    idle_minutes: float = 15
    timezone: str = ""
    keep_relative_paths: bool = True
    exclude: list[str] = field(default_factory=list)
    claim: list[str] = field(default_factory=list)
    roots: dict[str, list[str]] = field(default_factory=dict)

    @property
    def idle_limit(self) -> int:
        return round(self.idle_minutes * MINUTE)


def amnesia_home() -> Path:
    return Path(os.environ.get("AMNESIA_HOME") or "~/.amnesia").expanduser().absolute()


def _is_text_list(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) and item for item in value)


def _is_time_zone(value: object) -> bool:
    try:
        return isinstance(value, str) and bool(Zone.named(value))
    except UsageError:
        return False


_EXPECTED: dict[str, tuple[Callable[[Any], bool], str]] = {
    "idle_minutes": (
        lambda value: type(value) in {int, float} and 1 <= value <= LONGEST_IDLE_MINUTES,
        f"a number from 1 to {LONGEST_IDLE_MINUTES}, without quotes",
    ),
    "timezone": (_is_time_zone, 'a time zone such as "Europe/Oslo"'),
    "keep_relative_paths": (lambda value: isinstance(value, bool), "true or false, without quotes"),
    "exclude": (_is_text_list, 'a list of folders, such as ["~/clients"]'),
    "claim": (_is_text_list, 'a list of launchers, clients or session ids, such as ["sdk-ts"]'),
    "roots": (
        lambda value: isinstance(value, dict) and all(map(_is_text_list, value.values())),
        'a table with a list of folders for each client, such as codex = ["/mnt/old/.codex"]',
    ),
}


def load_settings(home: Path, clients: Collection[str]) -> Settings:
    """The settings in `home`, checked. `clients` are the names that `[roots]` may use."""
    path = home / "config.toml"
    values = _read_toml(path)
    _refuse_unknown(path, values, _EXPECTED, "setting")
    for name, value in values.items():
        is_valid, expected = _EXPECTED[name]
        if not is_valid(value):
            raise AmnesiaError(f"{path}: {name} is {value!r}. Make it {expected}.")
    _refuse_unknown(path, values.get("roots", {}), clients, "client under [roots]")
    return Settings(**values)


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        data = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise AmnesiaError(f"Cannot read {path}: {error.strerror}.") from error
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
