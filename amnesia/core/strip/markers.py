"""Knowing a stripped text again in one that has lost less."""

import re

from amnesia.core.lazy import pattern

_MARKER = pattern(r"(\[(?:path|secret|pasted [^\]]{1,40})\])")
_WORD = r"\S{1,400}"
_WORDS = rf"{_WORD}(?: {_WORD}){{0,8}}?"
_PASTE = r"(?:\[pasted [^\]]{1,40}\]|`[^\n]{1,400}`)"
_MAX_MARKERS = 8


def fuller(stripped: str, text: str) -> str:
    """Return the passage of a text that reads as `stripped` but for its markers, or nothing."""
    parts = _MARKER.split(stripped)
    if len(parts) > 2 * _MAX_MARKERS + 1 or not all(part in text for part in parts[::2]):
        return ""
    parts[::2] = map(re.escape, parts[::2])
    parts[1::2] = (_PASTE if marker.startswith("[pasted") else _WORDS for marker in parts[1::2])
    if not parts[0] and parts[1:2] == [_WORDS]:
        parts[1] = _WORD  # or it would take in the words before it
    # Each marker is settled with the words after it, so that no failure is tried twice.
    settled = (
        f"(?>{marker}{words})" for marker, words in zip(parts[1::2], parts[2::2], strict=True)
    )
    found = re.search(parts[0] + "".join(settled), text)
    return found[0] if found else ""
