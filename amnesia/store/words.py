"""What the full-text index takes for a word."""

from amnesia.language import UNSPACED
from amnesia.lazy import pattern

_UNSPACED = pattern(f"[{UNSPACED}]+")
# The tokenizer keeps combining marks for Indic scripts, and would glue these to the next word.
_EMOJI_SELECTORS = pattern("[\ufe0e\ufe0f\u20e3]")


def searchable(text: str) -> str:
    """Text with each unspaced character set apart, so that any run of them is found as a phrase.

    The index can only forget a text given the same words: a change here needs a migration.
    """
    if text.isascii():
        return text
    return _UNSPACED.sub(lambda run: f" {' '.join(run[0])} ", _EMOJI_SELECTORS.sub(" ", text))


def phrase(text: str) -> str:
    """Quoted, so that nothing in it is ever taken for FTS5 syntax."""
    return '"{}"'.format(searchable(text).replace('"', " "))
