"""Secrets that need no context: providers' keys, and strings too random to be anything else."""

import re
from functools import lru_cache

from amnesia.core.lazy import pattern
from amnesia.core.strip.providers import provider_keys
from amnesia.core.strip.values import SECRET, without

_MIN_RANDOM_CHARS = 20
_MIN_SWITCHES = 0.2
_MAX_WORDS = 0.62
_MIN_FOLDERS = 2

# Every key is a long run of these characters, and finding runs is far cheaper than finding keys.
_IN_RUN = bytes(b < 128 and (chr(b).isalnum() or chr(b) in "_+/=.:~|%-") for b in range(256))  # noqa: PLR2004
_SHORTEST_RUN = b"\1" * 16
_MAY_HOLD_KEY = pattern(r"\d|(?<![A-Za-z])[A-Za-z]{16}")
_ENCODED = pattern(r"[A-Za-z\d_+/-]{20,}={0,2}")
_IDENTIFIER = pattern(
    r"""
    (?<![A-Za-z\d]) (?:
        (?:0x)? (?: [\da-f]{4,}+ | [\dA-F]{4,}+ )           # a hash, or part of a UUID
      | \d++T\d++Z? | 0[0-7][\dA-HJKMNP-TV-Z]{24}           # a time, a ULID
    ) (?![A-Za-z\d])
    """,
    re.VERBOSE,
)
_FOLDER = pattern(r"(?<![^/])[A-Za-z][a-z]{2,}+(?=/)")
_SWITCH = pattern(r"[a-z](?=[A-Z\d])|[A-Z](?=\d|[A-Z][a-z])|\d(?=[A-Za-z])")
_WORD = pattern(r"[A-Z]?[a-z]{2,}|[A-Z][a-z](?=[A-Z][a-z])")
_VOWEL = pattern(r"[aeiouyAEIOUY]")
_PUNCTUATION = str.maketrans("", "", "_+/=-")


def strip_keys(text: str) -> str:
    mask = text.encode("ascii", "replace").translate(_IN_RUN) + b"\0"
    kept: list[str] = []
    end = 0
    while (start := mask.find(_SHORTEST_RUN, end)) >= 0:
        kept.append(text[end:start])
        end = mask.find(0, start)
        kept.append(_strip_run(text[start:end]))
    return "".join(kept) + text[end:]


@lru_cache(maxsize=4096)  # a session names the same identifiers again and again
def _strip_run(run: str) -> str:
    if _MAY_HOLD_KEY.search(run):
        run = without(run, provider_keys(run))
    return (
        _ENCODED.sub(_strip_random, run)
        if len(run) >= _MIN_RANDOM_CHARS and _SWITCH.search(run)
        else run
    )


def _strip_random(encoded: re.Match[str]) -> str:
    """Redact random text. A slash is a digit of Base64, but separates a path's or URL's parts."""
    text = encoded[0]
    after_host = encoded.string.endswith(".", 0, encoded.start()) or text.startswith("//")
    if after_host or len(_FOLDER.findall(text)) >= _MIN_FOLDERS:
        return "/".join(SECRET if _is_random(part) else part for part in text.split("/"))
    return SECRET if any(map(_is_random, {text, *text.split("/")})) else text


def _is_random(text: str) -> bool:
    """Tell whether text keeps switching between cases and digits without spelling words.

    Entropy per character cannot tell: at these lengths an identifier scores as high as a key.
    """
    if len(text) < _MIN_RANDOM_CHARS:
        return False
    text = _IDENTIFIER.sub("", text)
    length = len(text.translate(_PUNCTUATION))
    if length < _MIN_RANDOM_CHARS or len(_SWITCH.findall(text)) < _MIN_SWITCHES * length:
        return False
    if text.isalnum() and text.islower():  # nothing sets words apart, so any would be by chance
        return True
    spelled = sum(len(word) for word in _WORD.findall(text) if _VOWEL.search(word))
    return spelled < _MAX_WORDS * length
