"""Telling that a server's context is too small, from its complaint or from its count of tokens."""

import re

from amnesia.model.messages import Request, estimate_tokens, message_texts

TOO_LONG = re.compile(
    r"too long|too large|context.(window|length|size)|maximum number of tokens", re.IGNORECASE
)

_MAX_CHARS_A_TOKEN = 6
"""More than any tokenizer reaches over a whole request. English takes about four."""
_REPEATS = re.compile(r"(.)\1{2,}", re.DOTALL)
_CUT_SIZES = frozenset(2**power + more for power in range(9, 18) for more in (-1, 0, 1, 2))
"""Ollama cuts to its context, or to half of it and two tokens."""


def was_cut(request: Request, reported: int, cached: int = 0) -> bool:
    """Tell whether a server that reports so many tokens of input read only part of the request.

    Tokenizers differ too much for a small cut to show, unless it leaves a context's usual size.
    `cached` is added because some servers leave it out of their count.
    """
    if reported in _CUT_SIZES:
        return reported < estimate_tokens(request)
    # Without the schema and the tools, which a server need not show to the model.
    text = _REPEATS.sub(r"\1", "".join(message_texts(request)))
    return reported + cached < len(text) // _MAX_CHARS_A_TOKEN
