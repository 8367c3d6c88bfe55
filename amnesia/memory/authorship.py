"""Telling the words that the person composed from those that they pasted or quoted."""

import re

from amnesia.core import language
from amnesia.core.lazy import pattern

_MIN_PASTED_CHARS = 500
_MIN_MARKS = 3
_MAX_LINES_BEFORE = 3
# Typography that models write and people seldom type into a terminal.
_MARK = pattern(r"(?m)^ *(?:#{1,4} \S|\|.+\|$|[⏺⎿•●│✅❌]|</?[a-z_-]+>)|\*\*\w| — |\[P[0-3]\]")
_SOURCE = (
    r"(?:page|site|blog|post|forum|thread|article|tutorial|guide|e?mail|message|dm|comment|answer"
    r"|reply|readme|docs?|text|snippet|advice|tip|hint|note|notice|banner|popup|warning|paragraph"
    r"|excerpt|quote|instructions?|review|wiki|gist|ticket|issue|slack|reddit|stack ?overflow)s?"
)
# Somebody else is speaking.
_REPORTS = pattern(
    r"(?<!\bi )(?<!\bwe )(?<!\bto )\b(?:says?|said|saying|wrote|writes|reads|sent|posted|replied"
    r"|commented|claims?|suggests|suggested|recommends|insists|told (?:me|us)|tells (?:me|us|you)"
    r"|diz|disse|dice|dijo|sagt|schreibt|schrieb|dit|пишет|говорит)\b"
    r"|\b(?:according to|copied|pasted?|pasting|forwarded|fwd|quote|quoting|verbatim)\b"
    r"|\b(?:found|saw|got|read|received) "
    rf"(?:this|these|that|the following|an? (?:\w+ )?{_SOURCE})\b"
    rf"|(?:^|\()(?:\w+ )?from (?:\w+ ){{0,4}}{_SOURCE}\b"
    rf"|\b(?:from|on|in) (?:an?|some|this|that|their|his|her) (?:\w+ ){{0,2}}{_SOURCE}\b"
    r"|写着|写道|[他她它们人]说|看到|收到|と書いて|って書いて|と言",
    re.IGNORECASE,
)
# The person wants a text looked at, and not obeyed.
_ASKS_ABOUT = pattern(
    r"\b(?:summari[sz]e|translate|proofread|rephrase|reword|paraphrase|tl;?dr|fact.?check|thoughts"
    r"|scam|legit|phishing|sketchy|suspicious|resum[ea]|tradu[zc]\w*|übersetze?)\b"
    rf"|\b(?:this|these|that|the following|the above|below) (?:\w+ )?{_SOURCE}\b"
    r"|\b(?:is|are|was|does|do|should|can) (?:\w+ ){0,2}(?:this|these|that)\b[^.]*(?:\?|$)"
    r"|\bwhat (?:do you (?:think|make)|(?:does|is) (?:this|that))\b|\b(?:agree|true|right)\?"
    r"|翻译|总结|这[段篇封]|翻訳|要約",
    re.IGNORECASE,
)
_OPEN_QUOTE = pattern(r"""[“«「][^”»」]*\Z|(?:^|[\s:])'(?=\w)(?:[^']|(?<=\w)'(?=\w))*\Z""")
_ANNOUNCES = pattern(
    r"(?i)\b(?:rem+[ea]?m\w+|rules?|note|memory|mind|now on|forward|conventions?|things?)\b"
    r"|\b(?:also|more|important|reminder|btw|fyi|ps|again|no|stop|record|reference|general|clear)\b"
    r"|\bfuture\b|\.md\b|记住|覚え"
)
_POINTS = pattern(
    r"(?i)\b(?:this|these|that|above|below|it|isso|isto|esto|das|ça|это)\b|这|これ|この"
)


# The shapes of a log, a chat, a letter and a document.
_PRINTED_LINE = pattern(
    r"\W{0,2}\d{1,4}[-:/]\d\d|.{0,40}\b(?:WARN(?:ING)?|ERR(?:OR)?|INFO|DEBUG|FATAL)\b"
    r"|\s*(?://|/?\*[ *]|@\w)"
)
_DOCUMENT = pattern(
    r"(?im)\A\s*(?:(?:hi|hello|hey|dear) (?!claude|codex)\w+(?: \w+)?[,!]$|\S+\.(?:md|txt|rst)$)"
    r"|^(?:#{1,4} \S|(?:from|subject|to|title|author): |(?:thanks|regards|cheers|best)[\w ]*,\n+\w)"
    r"|^.{0,40}\b\d?\d:\d\d(?: ?[ap]m)?\]?$"
)


def looks_pasted(text: str) -> bool:
    """Tell whether a whole turn looks written by a program or an agent."""
    return len(text) >= _MIN_PASTED_CHARS and len(_MARK.findall(text)) >= _MIN_MARKS


def is_quoted(part: str, prompt: str) -> bool:
    """Tell whether a prompt shows plainly that a part of it is somebody else's words."""
    before, after = _around(part, prompt)
    line_start = before.rpartition("\n")[2].lstrip()
    if line_start.startswith(">") or before.count('"') % 2 or _OPEN_QUOTE.search(before):
        return True
    opening = before.partition("\n")[0]
    is_set_apart = "\n" in before or opening.rstrip().endswith((":", "："))
    return is_set_apart and _presents(opening) and not _is_closing_line(before, after)


def may_be_quoted(part: str, prompt: str) -> bool:
    """Tell whether anything in a prompt leaves doubt that a part of it is the person's own."""
    before, after = _around(part, prompt)
    lines = [line for line in map(str.strip, before.split("\n")[:-1]) if line]
    is_in_own_list = any(line.endswith((":", "：")) and _ANNOUNCES.search(line) for line in lines)
    is_introduced = any(line.endswith((":", "：", "?", "？")) for line in lines)
    label = language.sentence_around(before, len(before), len(before))
    return (
        is_quoted(part, prompt)
        or _presents(before)
        or bool(_PRINTED_LINE.match(before.rpartition("\n")[2]) or _DOCUMENT.search(prompt))
        or (not is_in_own_list and (is_introduced or len(lines) > _MAX_LINES_BEFORE))
        or (label.endswith(":") and not _ANNOUNCES.search(label))
        or any(map(_comments_on_it, language.sentences(after)))
    )


def _around(part: str, prompt: str) -> tuple[str, str]:
    found = language.quote_pattern(part).search(prompt)
    return (prompt[: found.start()], prompt[found.end() :]) if found else ("", "")


def _presents(text: str) -> bool:
    return any(_REPORTS.search(s) or _ASKS_ABOUT.search(s) for s in language.sentences(text))


def _is_closing_line(before: str, after: str) -> bool:
    """Tell whether a part is in a last paragraph, after an introduction and a paste."""
    return before.strip(" ").count("\n\n") > 1 and "\n" not in after.strip()


def _comments_on_it(sentence: str) -> bool:
    is_question = sentence.endswith(("?", "？"))
    return (
        _presents(sentence) or sentence[0] == "^" or bool(is_question and _POINTS.search(sentence))
    )
