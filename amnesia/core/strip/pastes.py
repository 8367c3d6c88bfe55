"""Pasted code and output, each replaced by a marker that holds its size and fingerprint."""

import re
from collections.abc import Iterator

from amnesia.core.lazy import pattern
from amnesia.core.strip.fingerprint import fingerprint
from amnesia.core.strip.lines import Look, is_command, looks
from amnesia.core.strip.secrets import strip_secrets

_MIN_LINES = 3
_MAX_DOUBTFUL_LINES = 8
_MAX_INLINE_CHARS = 60

_TAGGED = pattern(
    r"<pasted_content\b([^<>\n]{0,200})>(.*?)(?:</pasted_content(?:\1)?>|\Z)", re.DOTALL
)
# People also open a fence at the end of a sentence, and close it at the end of the code.
_OPENING = pattern(
    r"""
      ^ [ \t>]*+ (?P<own_line> `{3,}+ (?![^`\n]*+`) | ~{3,}+ (?=[\w+\#-]*+[ \t]*+$) )
    | (?<!`) (?P<inline> `{3,}+ (?P<code> (?: [^`\n]++ | ``?+(?!`) )*+ ) `{3,}+ )
    | (?<![`"']) (?<!`[ ]) (?P<mid_line> `{3,}+ ) (?= [ \t]*+\n | [^\s.,;:!?)] )
    | `++
    """,
    re.MULTILINE | re.VERBOSE,
)
_CLOSING = pattern(
    r"""
      ^ [ \t>]*+ (?P<own_line> `{3,}+ | ~{3,}+ ) (?P<language> [\w+\#-]++ [ \t]*+ $ )?
    | (?<!`) (?P<mid_line> `{3,}+ (?=[ \t]*+$) | (?<=[\w.!?;)]) `{3,}+ (?=[ ]) )
    """,
    re.MULTILINE | re.VERBOSE,
)
_LANGUAGE = pattern(r"[\w+#-]*+[ \t]*+\n")
_SECRET_SIGNS = ("pass", "pw", "secret", "://", " -p", " -u", "login")
_MAX_HASHED_CHARS = 600
_ERROR_NAME = pattern(r"(?:Error|Exception)\b|\AE[A-Z]{4,}\Z")


def strip_marked_pastes(text: str) -> str:
    """Replace what a client tagged as pasted, and fenced code. Unclosed, they run to the end.

    A fenced line that is one command becomes inline code.
    """
    if "<pasted_content" in text:
        text = _TAGGED.sub(lambda paste: _marker(paste[2]), text)
    return _strip_fenced(text) if "```" in text or "~~~" in text else text


def strip_unmarked_pastes(text: str) -> str:
    """Replace runs of lines that look like code or like a program's output."""
    lines = text.split("\n")
    if len(lines) < _MIN_LINES:
        return text
    kept: list[str] = []
    position = 0
    for run in _runs(lines):
        if len(run) >= _MIN_LINES:
            first, end = run[0], run[-1] + 1
            kept += *lines[position:first], _marker("\n".join(lines[first:end]))
            position = end
    return "\n".join(kept + lines[position:])


def _marker(paste: str) -> str:
    if not (paste := paste.strip()):
        return "[pasted 0 lines]"
    count = paste.count("\n") + 1
    size = f"{count} {'line' if count == 1 else 'lines'}"
    # A hash of a password can be guessed, and a paste's end is what gets hashed.
    end = paste[-_MAX_HASHED_CHARS:]
    if len(end.split(maxsplit=1)) == 1 and not _ERROR_NAME.search(end):
        return f"[pasted {size}]"
    lowered = end.lower()
    if any(sign in lowered for sign in _SECRET_SIGNS):
        paste = paste[: -len(end)] + strip_secrets(end)
    return f"[pasted {size} #{fingerprint(paste)}]"


def _strip_fenced(text: str) -> str:
    kept: list[str] = []
    position = 0
    for start, language, code, end in _fenced(text):
        line = code.strip()
        if is_command(line, language):
            left = f"`` {line} ``" if "`" in line else f"`{line}`"
        else:
            left = _marker(code)
        kept += text[position:start], left
        position = end
    return "".join(kept) + text[position:]


def _fenced(text: str) -> Iterator[tuple[int, str, str, int]]:
    """Find fenced blocks: the start, language, content and end of each."""
    position = 0
    may_close = True
    while opening := _OPENING.search(text, position):
        kind, position = opening.lastgroup, opening.end()
        if kind == "inline" and len(opening["code"]) > _MAX_INLINE_CHARS:
            yield opening.start(), "", opening["code"], position
        elif kind in {"own_line", "mid_line"}:
            language = _LANGUAGE.match(text, position)
            start = language.end() if language else position
            # A fence with words on both sides may only be mentioned, so it has to be closed.
            is_sure = kind == "own_line" or language
            closing = _closing(text, start, opening[kind]) if is_sure or may_close else None
            if closing or is_sure:
                end, position = closing.span() if closing else (len(text), len(text))
                named = language[0].strip().lower() if language else ""
                yield opening.start(kind), named, text[start:end], position
            else:
                may_close = False  # to search again for each would take quadratic time


def _closing(text: str, start: int, fence: str) -> re.Match[str] | None:
    """Find the fence that closes a block. A pasted Markdown file nests its own."""
    depth = 1
    for found in _CLOSING.finditer(text, start):
        if (found["own_line"] or found["mid_line"]).startswith(fence):
            depth += 1 if found["language"] else -1
            if not depth:
                return found
    return None


def _runs(lines: list[str]) -> Iterator[list[int]]:
    """Group the numbers of machine lines that have no prose and little else between them."""
    run: list[int] = []
    doubtful = 0
    for number, look in enumerate(looks(lines)):
        if look is Look.MACHINE:
            run.append(number)
            doubtful = 0
        elif run:
            doubtful += 1 if look is Look.UNSURE else 0
            if look is Look.PROSE or doubtful > _MAX_DOUBTFUL_LINES:
                yield run
                run = []
    yield run
