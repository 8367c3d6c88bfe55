"""Blanking what settings files add to JSON, such as comments, without moving any other text."""

import re

_STRING = r'("[^"\\]*(?:\\.[^"\\]*)*")'
_COMMENT = re.compile(rf"{_STRING}|//[^\n]*|/\*[\s\S]*?\*/")
_TRAILING_COMMA = re.compile(rf"{_STRING}|,(?=\s*[}}\]])")


def without_comments(text: str) -> str:
    return _blank(_COMMENT, text)


def without_trailing_commas(code: str) -> str:
    return _blank(_TRAILING_COMMA, code)


def _blank(pattern: re.Pattern[str], text: str) -> str:
    """Replace matches outside strings with spaces."""
    return pattern.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)
