"""Finding which of many short strings a text holds, so that most rules need not read it at all."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import filterfalse

_MAX_WORDS_KNOWN = 200_000
_MAX_WORD_BYTES = 40
_INDEXED_BYTES = 3
_EVERY_START = re.compile(rb"(?=(...))")
_NOT_LETTERS = bytes(byte for byte in range(128) if not chr(byte).isalpha())
_ONLY_LETTERS = bytes.maketrans(_NOT_LETTERS, b" " * len(_NOT_LETTERS)).lower()


class Signs:
    """Lower-case strings to look for, each with a letter in it.

    A history says the same words again and again, so a word that holds no sign is remembered.
    """

    def __init__(self, signs: Iterable[str]) -> None:
        self._signs = dict.fromkeys(signs)
        self._plain: set[bytes] = set()
        self._telling: dict[bytes, list[tuple[str, str]]] = {}

    def found_in(self, text: str) -> set[str]:
        """Return the signs that a text holds, whatever its case."""
        unusual = set(filterfalse(self._plain.__contains__, _words(text)))
        if not unusual:
            return set()
        possible: set[tuple[str, str]] = set()
        for word in unusual:
            possible.update(self._telling.get(word) or self._look_into(word))
        lowered = _lower(text) if any(part != sign for part, sign in possible) else ""
        return {sign for part, sign in possible if part == sign or sign in lowered}

    @cached_property
    def _by_start(self) -> dict[bytes, list[tuple[bytes, str]]]:
        """Index each sign, with its longest word, by how that word starts. Short ones are apart."""
        index: dict[bytes, list[tuple[bytes, str]]] = {b"": []}
        for sign in self._signs:
            longest = max(_words(sign), key=len)
            start = longest[:_INDEXED_BYTES] if len(longest) >= _INDEXED_BYTES else b""
            index.setdefault(start, []).append((longest, sign))
        return index

    def _look_into(self, word: bytes) -> list[tuple[str, str]]:
        lowered, index = word if word.isascii() else _lower(word.decode()).encode(), self._by_start
        starts_within = index.keys() & _EVERY_START.findall(lowered)
        possible = [
            (part.decode(), sign)
            for start in (b"", *starts_within)
            for part, sign in index[start]
            if lowered.find(part) >= 0
        ]
        has_room = len(self._plain) + len(self._telling) < _MAX_WORDS_KNOWN
        if has_room and len(word) <= _MAX_WORD_BYTES:
            if possible:
                self._telling[word] = possible
            else:
                self._plain.add(word)
        return possible


def starts(text: str, signs: set[str]) -> list[int]:
    """Return where these signs stand in a text, whatever its case, in order."""
    lowered, found = _lower(text) if signs else "", set()
    for sign in signs:
        start = -1
        while (start := lowered.find(sign, start + 1)) >= 0:
            found.add(start)
    return sorted(found)


@lru_cache(maxsize=1)  # several rules read the same text
def _lower(text: str) -> str:
    """Lower a text as a pattern that ignores case reads it, and keep its length."""
    return text.replace("İ", "i").lower().replace("ı", "i").replace("ſ", "s")


def _words(text: str) -> list[bytes]:
    return text.encode(errors="replace").translate(_ONLY_LETTERS).split()
