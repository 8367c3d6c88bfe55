"""Editing a file of the person's, or Amnesia's marked block in it, so that nothing else changes."""

import codecs
import json
import os
import re
import stat
from collections.abc import Callable
from pathlib import Path

from amnesia.core.errors import AmnesiaError, UneditableError
from amnesia.core.files import PRIVATE, atomic_write

_UNSAFE_IN_PATH = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")


def read(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def as_text(content: bytes, errors: str = "strict") -> str:
    """Decode a file that is meant for Amnesia, also as Notepad or PowerShell saves it."""
    return content.decode(json.detect_encoding(content), errors)


def decoded(content: bytes | None) -> str:
    """Decode a file that a client reads too, and so must be UTF-8.

    A byte order mark is dropped and, unless line ends are mixed, so are those of Windows.
    """
    try:
        text = (content or b"").decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise UneditableError("is not UTF-8 text. Save it as UTF-8.") from error
    return text.replace("\r\n", "\n") if _has_windows_line_ends(content or b"") else text


def edited(content: bytes, edit: Callable[[str], str]) -> bytes:
    """Apply an edit to a file's text, keeping its byte order mark and line ends."""
    text = edit(decoded(content))
    if _has_windows_line_ends(content):
        text = text.replace("\n", "\r\n")
    return text.encode("utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "utf-8")


def require_writable(path: Path) -> None:
    """Refuse a read-only file, which a rename would replace against its owner's wish."""
    if path.exists() and not os.access(path, os.W_OK):
        raise UneditableError("is read-only. Make it writable, or edit what generates it.")


def write(path: Path, content: bytes) -> None:
    """Write a file atomically. A link stays a link and the mode is kept; a new file is private."""
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else PRIVATE
    with atomic_write(target, mode) as file:
        file.write(content)


def _has_windows_line_ends(content: bytes) -> bool:
    return 0 < content.count(b"\r\n") == content.count(b"\n")


def require_plain(*paths: Path, reader: str) -> None:
    """Refuse a path that cannot be written into another program's settings."""
    for path in map(str, paths):
        if _UNSAFE_IN_PATH.search(path):
            raise AmnesiaError(
                f"No {reader} can take {path!r}: it holds a control character or is not valid "
                "text. Rename the folder."
            )


def has_block(text: str, name: str) -> bool:
    return _find_block(text, name) is not None


def with_block(text: str, name: str, body: str) -> str:
    """Replace the block where it stands, or else add it at the end."""
    begin, end = _markers(name)
    block = f"{begin}\n{body.strip()}\n{end}\n"
    if span := _find_block(text, name):
        return text[: span[0]] + block + text[span[1] :]
    if not text:
        return block
    return text.removesuffix("\n") + "\n\n" + block


def without_block(text: str, name: str) -> str:
    if not (span := _find_block(text, name)):
        return text
    before, after = text[: span[0]], text[span[1] :]
    if before.endswith("\n\n") and after[:1] in {"", "\n"}:  # the blank line that came with it
        before = before[:-1]
    return before + after


def _markers(name: str) -> tuple[str, str]:
    return f"<!-- amnesia:{name}:begin -->", f"<!-- amnesia:{name}:end -->"


def _find_block(text: str, name: str) -> tuple[int, int] | None:
    """Find the block. A marker counts only on a line of its own, so prose may mention one."""
    begin, end = _markers(name)
    found = list(
        re.finditer(
            rf"^[ \t]*({re.escape(begin)}|{re.escape(end)})[ \t\r]*$\n?", text, re.MULTILINE
        )
    )
    if not found:
        return None
    if [marker[1] for marker in found] != [begin, end]:
        raise UneditableError(
            f"should have one {begin} and after it one {end}. Mend or delete those lines."
        )
    return found[0].start(), found[1].end()
