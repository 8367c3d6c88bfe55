"""The first and last steps: unprintable characters, private blocks and length."""

import re

from amnesia.core.injected import INJECTED_TAG
from amnesia.core.lazy import pattern

_CUT = " […] "
_MAX_WORD_CHARS = 40

# Narrower than the standard, so that a sequence cut short does not bite into a key or a path.
_ESCAPE_SEQUENCE = pattern(r"\x1b(?:\[[0-?]*+(?:[@-~]| q)|\][^\x07\x1b\n]*+|[()][0-B]|[0-~])")
# Joiners and direction marks stay: Persian, Hebrew and emoji need them.
_UNPRINTABLE = pattern(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2060\u2066-\u2069\ud800-\udfff\ufeff]"
)
# A client that wraps it may escape its brackets.
_INJECTED = pattern(
    rf"(?:<|&lt;){INJECTED_TAG}(?:>|&gt;)\s+(?:Recalled|Requested)"
    rf".*?(?:(?:<|&lt;)/{INJECTED_TAG}(?:>|&gt;)|\Z)",
    re.DOTALL,
)
_PRIVATE_TAG = pattern(r"<(/?)private(?:\s[^<>]{0,200})?>", re.IGNORECASE)


def printable(text: str) -> str:
    """Remove what could drive a terminal, reorder a line or hide a secret from a pattern."""
    if text.replace("\n", " ").isprintable():  # far quicker than the pattern
        return text
    if "\x1b" in text:
        text = _ESCAPE_SEQUENCE.sub("", text)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return _UNPRINTABLE.sub("", text)


def strip_private(text: str, *, keep_lines: bool = False) -> str:
    """Replace private blocks and drop Amnesia's own. They nest, and if unclosed run to the end.

    With `keep_lines`, a block leaves only its line breaks, so that line numbers stay.
    """
    if INJECTED_TAG in text:
        text = _INJECTED.sub(blank if keep_lines else "", text)
    if "<" not in text:
        return text
    kept: list[str] = []
    position = depth = 0
    for tag in _PRIVATE_TAG.finditer(text):
        if not tag[1]:
            if not depth:
                kept += text[position : tag.start()], "" if keep_lines else "[private]"
                position = tag.start()
            depth += 1
        elif depth:
            depth -= 1
            if keep_lines:
                kept.append("\n" * text.count("\n", position, tag.end()))
            position = tag.end()
    return "".join(kept) + ("" if depth else text[position:])


def blank(found: re.Match[str]) -> str:
    """Reduce a match to its line breaks."""
    return "\n" * found[0].count("\n")


def shorten(text: str, limit: int) -> str:
    """Cut the middle out of a long text: a request or a conclusion tends to come last."""
    text = text.strip()
    if len(text) <= limit:
        return text
    half = (limit - len(_CUT)) // 2
    head, tail = text[:half], text[-half:]
    if (space := head.rfind(" ", -_MAX_WORD_CHARS)) > 0:
        head = head[:space]
    tail = tail[tail.find(" ", 0, _MAX_WORD_CHARS) + 1 :]
    return head.rstrip() + _CUT + tail.lstrip()
