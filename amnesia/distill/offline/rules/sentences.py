"""Cutting a prompt into sentences and clauses, which stand in it verbatim but for wrapped lines."""

import re
from collections.abc import Iterator

from amnesia.core import language
from amnesia.core.lazy import pattern
from amnesia.memory.authorship import looks_pasted

MAX_SENTENCE_CHARS = 240
_MAX_TYPED_CHARS = 1500
"""The longest prompt that is searched for rules. A longer one is mostly pasted."""

_NOT_OWN_LINE = (">", "|", "#", "//", "/*", "$", "+", "{", "<", "⏺", "⎿")
# A long line that breaks off, and goes on in lower case: indented, as a terminal wraps it, or after
# a word that cannot end a sentence.
_WRAP = pattern(
    r"(?<=[^\n]{59}[\w,`])(?: *\r?\n +|(?:(?<=,)|(?<= a)|(?<= the)|(?<= to)|(?<= of)|(?<= and)"
    r"|(?<= or)) *\r?\n)(?=[a-z])"
)
_CLAUSE_END = pattern(r"[,;:] +| [-–—]+ |[，；：]| (?:and|but|so|then) ")
_LEAD_IN = pattern(
    r"""(?:[-*•\s]+ | \d+[.)]\s
      | (?:ok(?:ay)?|yes|yeah|yep|nope|oh|hey|hmm+|btw|fyi|also|and|but|so|then|now|please|pls
          |plz|just|actually|anyway|by\ the\ way|thanks|finally)\b[\s,:!]+
      | (?:no|right|good|great|cool|nice|well|sure|fine|again|stop|wait|first|note|important|ps
          |remember|reminder|rule|to\ be\ clear|for\ the\ record|for\ future\ reference
          |in\ general|one\ more\ thing)\s*(?:[,:!]|\ -)
      | (?:sim|sí|ja|oui|да|agora|ahora|por\ favor|好的?|对|嗯|はい|네)\s*[,，、]
      | (?:e|y|und|et|и)\ | 然后|另外|还有|并且|あと、|また、
      | (?:remember|note|keep\ in\ mind)\ (?:that\ |(?=we\ |i\ |always\ |never\ ))
    )*""",
    re.IGNORECASE | re.VERBOSE,
)
_REQUEST = pattern(
    r"""(?:(?:can|could|would|will)\ (?:you|u|we) | let'?s | you\ (?:should|must|can)
      | (?:you|we)\ (?:need|have)\ to | i(?:\ want|\ need|'d\ like)\ you\ to
      | (?:remember|make\ sure|be\ sure|don'?t\ forget|i\ told\ you)\ to
      | make\ sure\ (?:that\ )?you | i\ said
    )\ (?:(?:please|also|just)\ )*""",
    re.IGNORECASE | re.VERBOSE,
)
_TRAILER = pattern(r"(?:,? (?:please|pls|plz|thanks|thx|as well|too))?[\s.,;:!?\\。！？，、；]*\Z")


def sentences(text: str) -> Iterator[str]:
    """Yield the person's own sentences: none from code, a quotation or a table."""
    if len(text) > _MAX_TYPED_CHARS or looks_pasted(text):
        return
    for outside_fence in (_WRAP.sub(" ", text) if "\n" in text else text).split("```")[::2]:
        for line in map(str.strip, outside_fence.splitlines()):
            if line and not line.startswith(_NOT_OWN_LINE):
                yield from (s for s in language.sentences(line) if len(s) <= MAX_SENTENCE_CHARS)


def as_typed(part: str, prompt: str) -> str:
    """Give a part of a sentence the line breaks that it has in the prompt."""
    if part in prompt:
        return part
    found = re.search(r"\s+".join(map(re.escape, part.split())), prompt)
    return found[0] if found else part


def clause_spans(sentence: str) -> Iterator[tuple[int, int]]:
    start = 0
    for end in _CLAUSE_END.finditer(sentence):
        # A lone verb belongs with the next: "lint and format the code".
        if end[0] != " and " or " " in without_lead_in(sentence[start : end.start()]):
            yield start, end.start()
            start = end.end()
    yield start, len(sentence)


def without_lead_in(text: str) -> str:
    return text[lead_in.end() :] if (lead_in := _LEAD_IN.match(text)) else text


def without_opening(text: str) -> str:
    """Drop a lead-in and a polite opening: "ok, can you keep it short" gives "keep it short"."""
    text = without_lead_in(text)
    return text[request.end() :] if (request := _REQUEST.match(text)) else text


def is_question(sentence: str) -> bool:
    """Tell a question from a request such as "can you be brief?"."""
    asks = sentence.rstrip("!！ ").endswith(("?", "？", "吗", "嗎", "呢"))
    return asks and without_opening(sentence) == without_lead_in(sentence)


def has_gap(text: str) -> bool:
    """Tell whether text leans on a link, or on something that was stripped from it."""
    return "://" in text or language.MARKER.search(text) is not None


def tidy(text: str) -> str:
    text = _TRAILER.sub("", " ".join(text.replace("**", "").split()), count=1)
    return text[:1].upper() + text[1:]
