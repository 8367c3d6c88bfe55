"""Where the Gemini key comes from: the environment, or else a file for scheduled jobs."""

import os
import re
import stat
from pathlib import Path

from amnesia.core.errors import AmnesiaError
from amnesia.core.files import atomic_write, local, make_private_folder
from amnesia.core.user_files import as_text
from amnesia.model.errors import ModelUnavailableError

VARIABLES = ("GEMINI_API_KEY", "GOOGLE_API_KEY")
ENDPOINT_VARIABLE = "AMNESIA_MODEL_KEY"  # its own, so that the Gemini key goes to Google alone


def key_path(home: Path) -> Path:
    return local(home, "model.key")


def key_from_environment() -> str:
    return next(filter(None, (os.environ.get(name, "").strip() for name in VARIABLES)), "")


def find_key(home: Path) -> str:
    """Return the key, or raise an error that says how to add one."""
    if key := key_from_environment() or _saved_key(key_path(home)):
        return checked(key, "The Gemini key")
    raise ModelUnavailableError(
        "There is no Gemini key. Get a key at https://aistudio.google.com/apikey and set "
        f"GEMINI_API_KEY, or put it in {key_path(home)}, readable by you alone."
    )


def has_key(home: Path) -> bool:
    """Say whether the person has given a key, usable or not."""
    return bool(key_from_environment()) or os.path.lexists(key_path(home))


def problem_with_key(home: Path) -> str:
    """Say why no key can be used, and how to add one. Empty if there is one."""
    try:
        find_key(home)
    except ModelUnavailableError as error:
        return str(error)
    return ""


def checked(key: str, called: str) -> str:
    """Refuse what cannot go in a header: the HTTP library's own complaint would quote it."""
    if not re.fullmatch(r"[!-~]+", key):
        raise ModelUnavailableError(
            f"{called} is empty, or holds a space or a character that no key has. Copy it again."
        )
    return key


def save_key(home: Path, key: str) -> Path:
    """Write the key to a file that only its owner can read, and return the file."""
    path = key_path(home)
    key = checked(key.strip(), "The Gemini key")
    try:
        make_private_folder(path.parent)
        with atomic_write(path) as file:
            file.write(f"{key}\n".encode())
    except OSError as error:
        raise AmnesiaError(
            f"Cannot write {path}: {error.strerror}. Check that you may write to its folder."
        ) from error
    return path


def _saved_key(path: Path) -> str:
    try:
        mode = path.stat().st_mode
        text = as_text(path.read_bytes(), "replace")
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError as error:
        raise ModelUnavailableError(
            f"Cannot read {path}: {error.strerror}. Mend that, or set GEMINI_API_KEY."
        ) from error
    # Windows has no such bits: there the profile folder's access list keeps others out.
    if os.name == "posix" and mode & (stat.S_IRWXG | stat.S_IRWXO):
        raise ModelUnavailableError(
            f"The key in {path} is open to other users, so it was not used. Run chmod 600 on it."
        )
    return text.strip()
