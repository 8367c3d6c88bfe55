"""Where Amnesia keeps its files, and the settings in `config.toml`."""

import os
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from amnesia.core.errors import AmnesiaError
from amnesia.core.home import home_folder
from amnesia.core.period import Zone
from amnesia.core.settings.values import (
    FOLDER_PATTERN,
    TABLES,
    EmbeddingSettings,
    ModelSettings,
    Settings,
)
from amnesia.core.user_files import as_text

__all__ = ["EmbeddingSettings", "ModelSettings", "Settings"]

_VARIABLE = r"(?<![^/\\])(?:\$\{?([A-Za-z_]\w*)|%([A-Za-z_]\w*)%)"


def amnesia_home() -> Path:
    return Path(home_folder())


def load_settings(home: Path, clients: Collection[str]) -> Settings:
    """Read and validate the settings. `clients` are the names that `[roots]` may use."""
    path = home / "config.toml"
    if not (values := _read(path)):
        return Settings()
    from amnesia.core.settings.validation import validate

    return _with_variables_set(validate(path, values, clients))


def load_hook_settings(home: Path, clients: Collection[str]) -> tuple[Settings, bool]:
    """Read the settings, and tell whether they are sound. If not, only `exclude` is kept.

    Importing pydantic would take all of a hook's time, so only what a hook uses is checked.
    """
    try:
        values = _read(home / "config.toml")
    except AmnesiaError:
        return Settings(), False
    given = values.get("exclude", [])
    listed = given if isinstance(given, list) else [given]
    exclude = [f for f in listed if isinstance(f, str) and re.fullmatch(FOLDER_PATTERN, f)]
    with suppress(TypeError, AmnesiaError):  # an unknown name, which may be a misspelt `exclude`
        tables = {name: table(**values.pop(name, {})) for name, table in TABLES.items()}
        settings = Settings(**values, **tables)
        Zone.named(settings.timezone)
        if (
            isinstance(settings.keep_relative_paths, bool)
            and isinstance(settings.background, bool)
            and isinstance(settings.brief_bytes, int)
            and isinstance(settings.claim, list)
            and settings.idle_limit > 0
            and given == exclude
            and all(name in clients for name in settings.roots)
        ):
            return _with_variables_set(settings), True
    return Settings(exclude=exclude), False


def variables_in_exclude(settings: Settings) -> list[str]:
    """List the environment variables that the `exclude` setting names."""
    found = (match for entry in settings.exclude for match in re.finditer(_VARIABLE, entry))
    return [match[1] or match[2] for match in found]


def _with_variables_set(settings: Settings) -> Settings:
    """Refuse an entry that would exclude nothing here, as in a job that lacks the shell's."""
    for name in variables_in_exclude(settings):
        if not os.environ.get(name):
            raise AmnesiaError(
                f"exclude in config.toml names the variable {name}, which is not set here. Write "
                "the folder out, with ? for a $ in its name, or set the variable. For the hourly "
                "pass, then run `amnesia schedule install` again."
            )
    return settings


def _read(path: Path) -> dict[str, Any]:
    try:
        data = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise AmnesiaError(f"Cannot read {path}: {error.strerror}.") from error
    import tomllib

    try:
        return tomllib.loads(as_text(data))
    except UnicodeDecodeError as error:
        raise AmnesiaError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        hint = " Put Windows paths in 'single quotes'." if b":\\" in data else ""
        raise AmnesiaError(f"{path} is not valid TOML: {error}. Mend that line.{hint}") from error
