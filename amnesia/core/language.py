"""Splitting short texts into words and sentences, and comparing them, in any language."""

import re
import sys
import unicodedata
from functools import cache, lru_cache
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from itertools import dropwhile
from typing import Any

from amnesia.core.lazy import pattern

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul, where spaces do not set words apart.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
    "\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af"
)
_WORD = pattern(r"[^\W_]+(?:'[a-z]+)?")
# Hebrew's points and accents, and Arabic's vowel marks and stretching stroke.
_VOWEL_MARKS = pattern(
    "[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670"
    "\u06d6-\u06dc\u06df-\u06e4\u06e7\u06e8\u06ea-\u06ed]"
)
_MARKED_ALEF = pattern("[\u0622\u0623\u0625\u0671]")
_SENTENCE_END = pattern(
    r"(?<=[.?!])(?<!\b[Ee]\.g\.)(?<!\b[Ii]\.e\.)(?<!\bvs\.)\s+|(?<=[。？！])(?![。？！])|\n"
)
MARKER = pattern(
    r"\[(?:…|(?:path|secret|private|forgotten|image|document|script|pasted)\b[^\]]{0,40})\]"
)
"""Matches what stands where something was stripped."""
PASTE = pattern(r"\[pasted \d+ lines? #(\w+)\]")
"""Matches what stands for a paste, and captures its fingerprint."""
NEGATION = r"\b(?:not|cannot|never|no(?= )|avoid|stop|dont|\w*n['’]t)\b"
_CONTRAST = r"\b(?:instead of|rather than|over|without)\b"
_DENIED = pattern(
    rf"(?:{NEGATION}|{_CONTRAST})(.*?)(?=[,;]|[.!?](?: |$)|\bbut\b|$)|\bfrom((?: \S+){{1,3}}?) to\b"
)
# Words that frame a claim and say nothing of its subject.
_FRAMING = """
    user person developer prefers preference likes wants uses always never project repository repo
    codebase rather instead over must
"""

_FILLERS = """
    a about all also am an and any anything are as at be been being but by can could did do does
    doing for from had has have he her here him his how i i'd i'll i'm i've if in into is it it's
    its just let let's me might my now of ok okay on one or our please she should so some something
    than that that's the their them then there these they this those to too up us was we we'll
    we're we've were what what's when where which while who why will with would yes you you're your
"""
STOP_WORDS = frozenset(_FILLERS.split())

_GO_ON = """
    go ahead continue proceed resume carry keep going next try again retry yeah yep yup sure right
    fine good great nice perfect cool sounds looks lgtm agree agreed approve approved confirm
    confirmed thanks thank pls done option both first second
"""
_GO_ON_WORDS = frozenset(_GO_ON.split())
_GO_ON_UNSPACED = pattern(
    r"[请請]?(?:继续|繼續|好的?|可以|是的?|同意|确认|確認|はい|続けて)[吧啊]?"
)


def normal(text: str) -> str:
    """Normalise white space, case and apostrophes."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())


def unmarked(text: str) -> str:
    """Put a text in one Unicode composition, without the marks that most writers leave out."""
    if text.isascii():
        return text
    return _MARKED_ALEF.sub("\u0627", _VOWEL_MARKS.sub("", unicodedata.normalize("NFKC", text)))


def folded(text: str) -> str:
    """Return a text as search compares it: unmarked, and with no case."""
    return unmarked(text).casefold()


def sentence_key(text: str) -> str:
    return normal(text).rstrip(".!。 ")


def sentences(text: str) -> list[str]:
    """Split a text into trimmed sentences. A line break ends one, and "e.g." does not."""
    return [sentence for part in _SENTENCE_END.split(text) if (sentence := part.strip())]


def sentence_around(text: str, start: int, end: int) -> str:
    """Return the whole sentence, or sentences, in which a stretch of a text stands."""
    opening = _SENTENCE_END.split(text[:start])[-1]
    is_whole = text[:end].endswith(tuple(".?!。？！"))
    return (
        opening + text[start:end] + ("" if is_whole else _SENTENCE_END.split(text[end:])[0])
    ).strip()


def words(text: str) -> list[str]:
    """Split a text into words. In an unspaced script, each pair of characters is a word."""
    found = _WORD.findall(normal(unmarked(text)))
    return found if text.isascii() else [part for word in found for part in _split_unspaced(word)]


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in STOP_WORDS]


def asking_words(text: str) -> list[str]:
    """Return the content words, from the first that does more than agree or pick an option."""
    words = content_words(_GO_ON_UNSPACED.sub(" ", text))
    return list(dropwhile(only_agrees, words))


def only_agrees(word: str) -> bool:
    """Tell whether a word is a mere go-ahead, such as "continue" or the number of an option."""
    return word in _GO_ON_WORDS or len(word) == 1 or word.isdigit()


def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, content_words(text)))


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """Reduce an English word to its stem: `commits` and `committed` to `commit`."""
    return str(_english_stemmer()().stemWord(word))  # a stemmer has state, so threads share none


@cache
def _english_stemmer() -> Any:  # noqa: ANN401
    """Load Snowball's English stemmer without its other languages."""
    # This takes 1 ms, and `import snowballstemmer` 19 ms of the prompt hook's 100 or so.
    package = find_spec("snowballstemmer")
    assert package  # noqa: S101 - a dependency
    sys.modules["_snowball"] = module_from_spec(package)
    return import_module("_snowball.english_stemmer").EnglishStemmer


def subject(text: str) -> frozenset[str]:
    """Return the stems that say what a claim is about."""
    return stems(text) - _framing()


@cache
def _framing() -> frozenset[str]:
    return stems(_FRAMING)


def denied_parts(text: str) -> list[str]:
    """List what follows each denial, as "npm" does in "use pnpm, not npm"."""
    return [found[1] or found[2] or "" for found in _DENIED.finditer(normal(text))]


def dice_similarity(one: frozenset[str], other: frozenset[str]) -> float:
    """Return the share of words that two sets have in common. It sees no contradiction."""
    return 2 * len(one & other) / (len(one) + len(other)) if one or other else 0.0


def find_quote(quote: str, text: str) -> str | None:
    """Find a quote in a text, ignoring white space and case, and return it as written."""
    found = quote_pattern(quote).search(text)
    return found[0] if found and found[0] else None


def quote_pattern(quote: str) -> re.Pattern[str]:
    """Make a pattern for a quote that starts with a word: "npm" is not found in "pnpm"."""
    # An accent may be one character with its letter, or follow it.
    forms = dict.fromkeys((quote, *(unicodedata.normalize(f, quote) for f in ("NFC", "NFD"))))
    spaced = "|".join(r"\s*".join(map(re.escape, form.split())) for form in forms)
    return re.compile(rf"(?!(?<=[a-z])[a-z])(?:{spaced})", re.IGNORECASE)


def _split_unspaced(word: str) -> list[str]:
    parts: list[str] = []
    for position, run in enumerate(re.split(f"([{UNSPACED}]+)", word)):
        if position % 2 and len(run) > 1:
            parts += (run[start : start + 2] for start in range(len(run) - 1))
        elif run:
            parts.append(run)
    return parts
