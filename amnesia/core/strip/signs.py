"""Finding which of many short strings a text holds, so that most rules need not read it at all."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ahocorasick_rs import BytesAhoCorasick


class Signs:
    """Lower-case strings to look for, all in one pass over a text."""

    def __init__(self, signs: Iterable[str]) -> None:
        self._signs = list(dict.fromkeys(signs))

    def found_in(self, text: str) -> set[str]:
        """Return the signs that a text holds, whatever its case."""
        data = _folded_once(text).encode(errors="replace")  # a transcript may hold a lone surrogate
        matches = self._searcher.find_matches_as_indexes(data, overlapping=True)
        return {self._signs[index] for index, _, _ in matches}

    @cached_property
    def _searcher(self) -> "BytesAhoCorasick":
        from ahocorasick_rs import BytesAhoCorasick  # not every hook strips a text

        return BytesAhoCorasick([_folded(sign).encode() for sign in self._signs])


def starts(text: str, signs: set[str]) -> list[int]:
    """Return where these signs stand in a text, whatever its case, in order."""
    lowered, found = _folded_once(text) if signs else "", set()
    for sign in map(_folded, signs):
        start = -1
        while (start := lowered.find(sign, start + 1)) >= 0:
            found.add(start)
    return sorted(found)


def _folded(text: str) -> str:
    """Lower a text as a pattern that ignores case reads it, and keep its length."""
    return text.replace("İ", "i").lower().replace("ı", "i").replace("ſ", "s").replace("ς", "σ")


_folded_once = lru_cache(maxsize=1)(_folded)  # several rules read the same text
