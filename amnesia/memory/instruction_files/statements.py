"""The statements in a Markdown file: list items, table rows and paragraphs, with their lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt

from amnesia.core import language
from amnesia.core.strip.plain import blank, strip_private

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
# What spans lines must go before the text is cut into them. Left open, it runs to the end.
_NOT_PROSE = re.compile(
    r"^[ \t]*<!-- amnesia:(?P<block>[\w-]+):begin -->.*?"
    r"(?:^[ \t]*<!-- amnesia:(?P=block):end -->|\Z)"
    r"|<!--.*?-->"
    r"|-----BEGIN .*?(?:-----END [^\n]*|\Z)",
    re.DOTALL | re.MULTILINE,
)
# Blocks only. Indented text and HTML are read as prose, and table rows line by line.
_PARSER = MarkdownIt().disable(["code", "html_block", "reference", "inline"])
_ITEM = re.compile(r"(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?")
_FIRST_ITEM = re.compile(r"[-*•]|1[.)]")
_OWN_BLOCK = re.compile(r"```|~~~|\|.*\|$|#{1,6} ")
_QUOTE_MARKS = re.compile(r"^(?! +> ?[=\d])( *)(?:> ?)+")  # not a wrapped "> 100 lines"
_RULER = re.compile(r"[-=*_|:\s]+")
_ONLY_A_POINTER = re.compile(r"@\S+|!?\[[^\]]*\]\([^)]*\)|</?\w[^>]*>")
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)")
_EMPHASIS = re.compile(r"(`[^`]*`)|(?<![\w*/])(\*{1,3})(?=[^\s*/.])(.+?)(?<=[^\s/])\2(?![\w*/])")
_FORBIDDING = re.compile(
    r"\W*(?:(?:things|what) (?:not to|to avoid|to never)|never|do not|don.ts?|avoid|forbidden"
    r"|prohibited|anti-?patterns|deprecated)\b",
    re.IGNORECASE,
)
_BOILERPLATE = re.compile(r"this (?:file|document) (?:provides|contains|gives) ", re.IGNORECASE)
_GOES_ON = re.compile(r"[a-z(]|(?:It|This|That|They|These|Otherwise|Instead|But|So)\b")
_WRAPPED_AT = 60
_MIN_WORDS = 2
_MAX_PASSAGE_CHARS = 600
_MAX_LINE_CHARS = 5000

# The marks of a block that another tool wrote.
_COMMENT_LINE = re.compile(r"\s*<!--(.{1,300}?)-->\s*")
_BEGIN_OR_END = re.compile(r"(?<![a-z])(?:(begin|start)|end)s?(?![a-z])|^\s*/")
_NAME_WORD = re.compile(r"[^\W_]+")
_NOT_IN_NAME = frozenset({"of", "the", "section", "block"})
# Some tools mark the part that is left to the person, and linters mark what they skip.
_LEFT_TO_PERSON = re.compile(
    r"\b(?:manual\w*|custom|users?|my|own|personal|ignore|disable|preserve)\b"
)
_TAG_LINE = re.compile(r"\s*<(/?)([\w-]+)(?:\s[^<>]*)?>\s*")
_TOOLS_TAGS = frozenset({"claude-mem-context", "laravel-boost-guidelines", "skills_system"})
_GENERATED_NOTICE = re.compile(
    r"auto-?generated|(?:automatically|<!--.*) (?:generated|managed|maintained) by", re.IGNORECASE
)
_NOTICE_LINES = 4


class Statement(NamedTuple):
    line: int
    text: str
    """The text with its lead-in: under "Never:", "push to main" means the opposite."""
    heading: str
    body: str
    """The text without its lead-in."""


@dataclass(slots=True)
class _Passage:
    line: int
    text: str
    heading: str
    indent: int
    """A list item's indentation; -1 for a paragraph."""


def front_matter(markdown: str) -> dict[str, str]:
    """Read front matter leniently, since Cursor's is often not YAML. Lists get commas."""
    found = _FRONT_MATTER.match(markdown)
    flat = re.sub(r"\n[ \t]*- +", ",", found[1]) if found else ""
    entries = (line.partition(":") for line in flat.splitlines())
    return {name.strip(): re.sub(r"[\"'\[\]]", "", text).strip(" ,") for name, _, text in entries}


def statements(markdown: str) -> Iterator[Statement]:
    leads: list[_Passage] = []
    for passage in _passages(_prose(markdown)):
        text = _plain(passage.text)
        leads = [p for p in leads if p.indent < passage.indent and p.heading == passage.heading]
        if text.endswith(":"):
            leads.append(passage)
            *sentences, passage.text = re.split(r"(?<=[.!?]) +(?=[A-Z])", text)
            text, lead_in = " ".join(sentences), [p.text for p in leads[:-1]]
        else:
            lead_in = [p.text for p in leads]
        if _FORBIDDING.match(passage.heading) and not _FORBIDDING.match(text):
            lead_in.insert(0, f"{passage.heading.rstrip(':')}:")
        is_enough = len(language.words(text)) >= (1 if lead_in else _MIN_WORDS)
        if is_enough and not _BOILERPLATE.match(text):
            for part in _in_parts(text):
                yield Statement(passage.line, " ".join((*lead_in, part)), passage.heading, part)


def _prose(markdown: str) -> str:
    """Blank all that is not prose, keeping the line numbers."""
    text = _FRONT_MATTER.sub(blank, strip_private(markdown, keep_lines=True))
    lines = [_QUOTE_MARKS.sub(r"\1", line[:_MAX_LINE_CHARS]) for line in text.split("\n")]
    for token in _PARSER.parse("\n".join(lines)):
        if token.type == "fence" and token.map:  # a marker shown in code opens nothing
            for number in range(token.map[0] + 1, token.map[1] - 1):
                lines[number] = ""
    prose = _NOT_PROSE.sub(blank, "\n".join(_without_generated(lines))).expandtabs(4)
    return "\n".join(_with_whole_items(prose.split("\n")))


def _with_whole_items(lines: list[str]) -> list[str]:
    """Put each wrapped list item on one line, before a parser can take a part for markup."""
    item: int | None = None
    above = ""
    for number, line in enumerate(lines):
        if item is not None and _is_wrapped_from(lines[item], above, line):
            lines[item] = f"{lines[item].rstrip()} {line.strip()}"
            lines[number] = ""
        else:
            item = number if _ITEM.match(line.lstrip()) else None
        above = line
    return lines


def _is_wrapped_from(item: str, above: str, line: str) -> bool:
    text = line.strip()
    if _indent(line) <= _indent(item) or _OWN_BLOCK.match(text):
        return False
    # A sum or a number may start a line, where the one above breaks off in mid-sentence.
    return not _ITEM.match(text) or (_is_cut_short(above) and not _FIRST_ITEM.match(text))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_cut_short(line: str) -> bool:
    line = line.rstrip()
    return len(line) >= _WRAPPED_AT and not line.endswith(tuple(".!?:。"))


def _passages(prose: str) -> list[_Passage]:
    lines, heading = [*prose.split("\n"), ""], ""
    found: list[_Passage] = []
    for opening, token in pairwise(_PARSER.parse(prose)):
        if token.type == "fence" and found:  # it uses up the lead-in before it
            found.append(_Passage(0, "", heading, found[-1].indent))
        elif token.type == "inline" and token.map:
            # Dashes under a line are more often meant as a ruler than as a heading.
            if opening.type == "heading_open" and opening.markup != "-":
                heading = _plain(token.content)
                continue
            last = None
            for number, text in enumerate(map(str.strip, token.content.split("\n")), token.map[0]):
                line, below = lines[number], lines[number + 1].strip()
                indent, item = _indent(line), _ITEM.match(line.lstrip())
                body = line.strip()[item.end() :] if item else text
                if not body or _RULER.fullmatch(body) or _ONLY_A_POINTER.fullmatch(body):
                    last = None
                elif text.startswith("|"):
                    cells = ": ".join(filter(None, map(str.strip, text.split("|"))))
                    row = _Passage(number + 1, cells, heading, 0)
                    found += [] if _RULER.fullmatch(below) else [row]
                elif not item and last and _continues(last, lines[number - 1], text, indent):
                    last.text += f" {text}"
                elif not item and re.fullmatch(r"\*\*[^*.:]{,40}\*\*", text):
                    heading, last = _plain(text), None
                else:
                    last = _Passage(number + 1, body, heading, indent if item else -1)
                    found.append(last)
    return found


def _continues(last: _Passage, above: str, text: str, indent: int) -> bool:
    """Tell a wrapped line from a new rule: some people write one rule to a line."""
    return indent > last.indent >= 0 or _is_cut_short(above) or bool(_GOES_ON.match(text))


def _plain(text: str) -> str:
    return _EMPHASIS.sub(lambda found: found[1] or found[3], _LINK.sub(r"\1", text)).strip()


def _in_parts(text: str) -> Iterator[str]:
    """Cut a long passage. The cuts must not move: a forgotten part is known by its hash."""
    part = ""
    for sentence in re.split(r"(?<=[.!?]) +|(?<=。)", text):
        if part and len(part) + len(sentence) > _MAX_PASSAGE_CHARS:
            yield part
            part = ""
        part = f"{part} {sentence}".strip()
    yield part


def _without_generated(lines: list[str]) -> list[str]:
    """Blank the blocks that other tools wrote, keeping the line numbers."""
    kept = lines.copy()
    for first, last in (*_between_comments(lines), *_between_tags(lines)):
        kept[first : last + 1] = [""] * (last + 1 - first)
    return kept


def _between_comments(lines: list[str]) -> Iterator[tuple[int, int]]:
    """Pair comments such as `BEGIN NAME` and `END NAME`, or `name:start` and `name:end`."""
    opened: dict[str, int] = {}
    for number, line in enumerate(lines):
        comment = _COMMENT_LINE.fullmatch(line.lower())
        if not comment or not (edge := _BEGIN_OR_END.search(comment[1])):
            continue
        words = [
            w
            for w in _NAME_WORD.findall(_BEGIN_OR_END.sub(" ", comment[1], 1))
            if w not in _NOT_IN_NAME
        ]
        name = words[0] if words else ""
        if not edge[1]:
            if name in opened:
                yield opened.pop(name), number
        elif not _LEFT_TO_PERSON.search(" ".join(words[:3])):
            opened[name] = number


def _between_tags(lines: list[str]) -> Iterator[tuple[int, int]]:
    """Find tagged blocks. People use tags too, so a tool's must be known or say what it is."""
    opened: dict[str, int] = {}
    for number, line in enumerate(lines):
        if not (tag := _TAG_LINE.fullmatch(line)):
            continue
        if tag[1]:
            if tag[2] in opened:
                yield opened.pop(tag[2]), number
        elif tag[2] in _TOOLS_TAGS or _has_notice(lines[number + 1 : number + 1 + _NOTICE_LINES]):
            opened.setdefault(tag[2], number)
    yield from ((first, len(lines) - 1) for name, first in opened.items() if name in _TOOLS_TAGS)


def _has_notice(lines: list[str]) -> bool:
    """Tell whether a comment or heading, rather than a rule, says that a tool wrote this."""
    remarks = (line[:300] for line in lines if line.lstrip().startswith(("<!--", "#", "_")))
    return any(map(_GENERATED_NOTICE.search, remarks))
