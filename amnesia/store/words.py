"""What the full-text index takes for a word."""

import re

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul, where spaces do not set words apart.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
    "\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af]+"
)
# The tokenizer keeps combining marks for Indic scripts, and would glue these to the next word.
_EMOJI_SELECTORS = re.compile("[\ufe0e\ufe0f\u20e3]")


def searchable(text: str) -> str:
    """Text with each unspaced character set apart, so that any run of them is found as a phrase.

    The index can only forget a text given the same words: a change here needs a migration.
    """
    if text.isascii():
        return text
    return _UNSPACED.sub(lambda run: f" {' '.join(run[0])} ", _EMOJI_SELECTORS.sub(" ", text))
