"""Pasted code and output, each replaced by a marker that holds its size and fingerprint."""

import re
from collections.abc import Iterator

from amnesia.strip.fingerprint import fingerprint
from amnesia.strip.lines import Look, looks

_FEWEST_LINES = 3
_LONGEST_DOUBT = 8

_TAGGED = re.compile(
    r"<pasted_content\b([^<>\n]{0,200})>(.*?)(?:</pasted_content(?:\1)?>|\Z)", re.DOTALL
)
# People also open a fence at the end of a sentence, and close it at the end of the code.
_OPENING = re.compile(
    r"""
      ^ [ \t>]*+ (?P<own_line> `{3,}+ (?![^`\n]*+`) | ~{3,}+ (?=[\w+\#-]*+[ \t]*+$) )
    | (?<=[\s:]) (?P<mid_line> `{3,}+ ) (?= [ \t]*+$ | \w[^`\n]*+$ )
    | `{3,}+ [^`\n]*+ `{3,}+
    """,
    re.MULTILINE | re.VERBOSE,
)
_CLOSING = re.compile(
    r"""
      ^ [ \t>]*+ (?P<own_line> `{3,}+ | ~{3,}+ ) (?P<language> [\w+\#-]++ [ \t]*+ $ )?
    | (?<!`) (?P<mid_line> `{3,}+ ) (?= [ \t]*+$ )
    """,
    re.MULTILINE | re.VERBOSE,
)
_LANGUAGE = re.compile(r"[\w+#-]*+[ \t]*+\n")


def strip_marked_pastes(text: str) -> str:
    """Replace what a client tagged as pasted, and fenced code. Unclosed, they run to the end."""
    if "<pasted_content" in text:
        text = _TAGGED.sub(lambda paste: _marker(paste[2]), text)
    return _strip_fenced(text) if "```" in text or "~~~" in text else text


def strip_unmarked_pastes(text: str) -> str:
    """Replace runs of lines that look like code or like a program's output."""
    lines = text.split("\n")
    if len(lines) < _FEWEST_LINES:
        return text
    kept: list[str] = []
    position = 0
    for run in _runs(lines):
        if len(run) >= _FEWEST_LINES:
            first, end = run[0], run[-1] + 1
            kept += *lines[position:first], _marker("\n".join(lines[first:end]))
            position = end
    return "\n".join(kept + lines[position:])


def _marker(paste: str) -> str:
    if not (paste := paste.strip()):
        return "[pasted 0 lines]"
    count = paste.count("\n") + 1
    return f"[pasted {count} {'line' if count == 1 else 'lines'} #{fingerprint(paste)}]"


def _strip_fenced(text: str) -> str:
    kept: list[str] = []
    position = searched = 0
    while opening := _OPENING.search(text, searched):
        searched = opening.end()
        if not opening.lastgroup:  # inline code
            continue
        language = _LANGUAGE.match(text, searched)
        start = language.end() if language else searched
        end, searched = _closing(text, start, opening[opening.lastgroup])
        kept += text[position : opening.start(opening.lastgroup)], _marker(text[start:end])
        position = searched
    return "".join(kept) + text[position:]


def _closing(text: str, start: int, fence: str) -> tuple[int, int]:
    """The span of the fence that closes a block. A pasted Markdown file nests its own."""
    depth = 1
    for found in _CLOSING.finditer(text, start):
        if (found["own_line"] or found["mid_line"]).startswith(fence):
            depth += 1 if found["language"] else -1
            if not depth:
                return found.span()
    return len(text), len(text)


def _runs(lines: list[str]) -> Iterator[list[int]]:
    """The numbers of machine lines, grouped where no prose and little else lies between them."""
    run: list[int] = []
    doubtful = 0
    for number, look in enumerate(looks(lines)):
        if look is Look.MACHINE:
            run.append(number)
            doubtful = 0
        elif run:
            doubtful += look is Look.UNSURE
            if look is Look.PROSE or doubtful > _LONGEST_DOUBT:
                yield run
                run = []
    yield run
