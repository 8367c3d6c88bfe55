"""What one ask says, as far as its text alone can tell."""

import re
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from amnesia.core import language
from amnesia.core.lazy import pattern
from amnesia.measure.stuck import cues

MIN_SUBJECT_WORDS = 3
_MAX_REMARK_CHARS = 600
_MAX_LEAD_CHARS = 200
_MAX_ECHO_CHARS = 1500
_ECHO_WORDS = 5
_STEM_CHARS = 5
_ERROR_WORDS = range(3, 13)
"""How many last words identify an error: the command before them changes between tries."""

_URL = pattern(r"https?://\S+")
_ERROR = pattern(
    r"(?:[Ee]rror|ERROR|Exception|fatal|panic)(?:\[\w+\]| [A-Z]+\d+)?: \S.*|\b(?:FAILED|ERR!) .*"
)
_ANY_FAILURE = pattern(
    r"exit(?:ed with)? (?:code|status)|(?:build|command) failed\W*$", re.IGNORECASE
)
_VARYING_NUMBER = pattern(r"\b(?:0x[\da-f]+|\d[\d.]*\s?m?s)\b|(?<=:)\d+|\bline \d+|\b\d{4,}\b")
_REVIEW = pattern(
    r"\bseverity\b|\[p[0-3]\]|^\W*(?:\d\W+)?(?:high|medium|low|critical|major|minor|nit|findings?)"
    r"\W*[:—-]|\breview(?:er)? (?:comments?|findings?|feedback|says|said)\W*:",
    re.IGNORECASE | re.MULTILINE,
)
_BUT = pattern(r"\b(?:but|however|except|aber|mais|pero|mas|но)\b|但|不过|でも|けど|하지만")
_LETTERS = pattern(r"[^\W\d_]+")
_GRAMMAR = pattern(r"[a-zà-ÿ]{1,2}|.?[ぁ-ん].?")
"""Matches what is rarely a subject in any language: a tiny word, or a Japanese ending."""
_EMPTY_WORDS = """
    not nope don't doesn't didn't isn't work working fix fixed try again error issue problem
    same get getting see happen exist make thing broken fail fails failed look like seem really
"""
_EMPTY_STEMS = frozenset(word[:_STEM_CHARS] for word in _EMPTY_WORDS.split())


class Wording(NamedTuple):
    """What an ask is about, and what it says of how the work is going."""

    words: tuple[str, ...]
    """Its first words, in order. In an unspaced script, each character."""
    subject: frozenset[str]
    """The stems that say what it is about."""
    errors: frozenset[str]
    """The fingerprints of its pastes, and the endings of its error lines."""
    passages: frozenset[int] = frozenset()
    """The hash of each run of a few words, by which output pasted as plain text is known again."""
    persists: bool = False
    complains: bool = False
    satisfied: bool = False
    gives_up: bool = False
    routine: bool = False
    enquires: bool = False

    @property
    def troubled(self) -> bool:
        return self.persists or self.complains or bool(self.errors)


@lru_cache(maxsize=1 << 12)
def read(text: str) -> Wording:
    if _REVIEW.search(text):  # another agent's findings, full of complaints that are not theirs
        return Wording((), frozenset(), frozenset(), routine=True)
    prose = _URL.sub(" ", language.MARKER.sub(" ", text))
    passages = _passages(prose)
    errors = frozenset(language.PASTE.findall(text)).union(
        filter(None, map(_last_words, _ERROR.findall(prose)))
    )
    prose = _ERROR.sub(" ", prose).strip()
    sentences = list(map(language.normal, language.sentences(_remark(prose).replace("; ", ";\n"))))
    remark = " ".join(sentences)
    persists = any(cues.PERSISTS(part) and not cues.LOOKS_AHEAD(part) for part in sentences)
    complains = cues.TROUBLE(remark)
    opening = language.normal(prose[:_MAX_REMARK_CHARS])
    about = cues.PERSISTS.removed_from(opening) if persists else opening
    return Wording(
        _words(opening),
        _subject(about),
        errors,
        passages,
        persists=persists,
        complains=complains,
        satisfied=not persists and _is_satisfied(sentences),
        gives_up=cues.GIVES_UP(remark),
        routine=not (persists or complains or errors) and cues.ROUTINE(opening),
        enquires=opening.endswith("?") and not opening.startswith("why"),
    )


def headline(text: str) -> str:
    """Return an ask as a title without its markers, or nothing if it names no subject, like "yes".

    Text around a paste counts as terminal output, unless it complains or asks a question.
    """
    words = " ".join(language.MARKER.sub(" ", text).split())
    said = read(words)
    if said.complains or said.persists:
        telling = bool(said.subject)
    else:
        is_output = language.PASTE.search(text) and not words.endswith("?")
        telling = len(said.subject) >= MIN_SUBJECT_WORDS and not is_output
    return words.rstrip(": ") if telling else ""


def _words(text: str) -> tuple[str, ...]:
    apart = text if text.isascii() else re.sub(f"[{language.UNSPACED}]", r" \g<0> ", text)
    return tuple(language.words(apart))


def _subject(text: str) -> frozenset[str]:
    """Stem by keeping each word's start, which is quick and serves every language alike."""
    words = language.content_words(text)
    return frozenset(w[:_STEM_CHARS] for w in words if not _GRAMMAR.fullmatch(w)) - _EMPTY_STEMS


def _passages(prose: str) -> frozenset[int]:
    ends = f"{prose[:_MAX_ECHO_CHARS]} {prose[_MAX_ECHO_CHARS:][-_MAX_ECHO_CHARS:]}"
    words = _LETTERS.findall(ends.lower())
    runs = zip(*(words[start:] for start in range(_ECHO_WORDS)), strict=False)
    return frozenset(crc32(" ".join(run).encode()) for run in runs)


def _remark(prose: str) -> str:
    """Return the part of an ask to search for cues: all of a short one, or a short first line."""
    if len(prose) <= _MAX_REMARK_CHARS:
        return prose
    lead = prose.partition("\n")[0]
    return lead if len(lead) <= _MAX_LEAD_CHARS else ""


def _is_satisfied(sentences: list[str]) -> bool:
    """Tell whether an ask opens by saying that it works, with no "but"."""
    first = sentences[0] if sentences else ""
    hedged = first.endswith("?") or cues.TROUBLE(first) or _BUT.search(" ".join(sentences[:2]))
    return not hedged and cues.WORKS(first)


def _last_words(error: str) -> str:
    if _ANY_FAILURE.search(error):
        return ""
    words = language.words(_VARYING_NUMBER.sub(" ", error))
    return " ".join(words[-_ERROR_WORDS[-1] :]) if len(words) >= _ERROR_WORDS[0] else ""
