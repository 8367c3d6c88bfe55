"""The statements in a Markdown file: list items, table rows and paragraphs, with their lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt

from amnesia.core import language
from amnesia.core.strip.plain import blank, strip_private
from amnesia.memory.instruction_files import headings, markup
from amnesia.memory.instruction_files.headings import Heading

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
_TO_AN_EXAMPLE = re.compile(
    r"(?:^|[ ,(]+)(?:for (?:example|instance)|e\.g\.?|like (?:this|so)|as follows|such as"
    r"|as (?:shown )?(?:below|here))[ ,)]*$",
    re.IGNORECASE,
)
_UNFINISHED = re.compile(
    r"\b(?:with|using|via|by|like|as|is|are|to|from|in|run|use|do|then|following(?: \w+)?"
    r"|(?:this|these)(?: \w+)?)$|^(?:to|here|if|when|for)\b[^,]*$",
    re.IGNORECASE,
)
_ORDER = re.compile(r"(?:always|never|do not|don.t)\b(?: \S+){3}", re.IGNORECASE)
_VERDICT = re.compile(r"\b(?:good|bad|wrong|right|(?:in)?correct|before|after)\b", re.IGNORECASE)
_BOILERPLATE = re.compile(r"this (?:file|document) (?:provides|contains|gives) ", re.IGNORECASE)
_GOES_ON = re.compile(r"[a-z(]|(?:It|This|That|They|These|Otherwise|Instead|But|So)\b")
_WRAPPED_AT = 60
_MIN_WORDS = 2
_MAX_PASSAGE_CHARS = 600
_MAX_LINE_CHARS = 5000
_MAX_COMMAND_CHARS = 120
_BOLD_LEVEL = 7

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
    above: tuple[Heading, ...]
    indent: int
    """A list item's indentation; -1 for a paragraph."""
    command: str = ""
    """For a code block, which has no text: its line, if it has only one."""


def statements(markdown: str) -> Iterator[Statement]:
    public = markup.FRONT_MATTER.sub(blank, strip_private(markdown, keep_lines=True))
    passages = _passages(_prose(public), public.split("\n"))
    leads: list[_Passage] = []
    for passage, following in pairwise((*passages, _Passage(0, "", (), -1))):
        text = _plain(passage.text)
        leads = [lead for lead in leads if _leads_into(lead, passage)]
        lead_in = [lead.text for lead in leads]
        if text.endswith(":"):
            *sentences, passage.text = re.split(r"(?<=[.!?]) +(?=[A-Z])", text)
            if following.text and _leads_into(passage, following):
                leads.append(passage)
            else:
                sentences.append(_without_example(passage.text, following.command))
            text = " ".join(sentences).strip()
        heading = passage.above[-1].text if passage.above else ""
        is_led = bool(lead_in) or headings.forbids(heading)
        lead_in[:0] = headings.lead_in(passage.above, text)
        is_enough = len(language.words(text)) >= (1 if is_led else _MIN_WORDS)
        if is_enough and not _BOILERPLATE.match(text):
            for part in _in_parts(text):
                yield Statement(passage.line, " ".join((*lead_in, part)), heading, part)


def _leads_into(lead: _Passage, passage: _Passage) -> bool:
    return lead.indent < passage.indent and lead.above == passage.above


def _without_example(sentence: str, command: str) -> str:
    """Word a sentence that ends in a colon, to stand alone. A mere label leaves nothing."""
    rule = _TO_AN_EXAMPLE.sub("", sentence.rstrip(": "))
    if len(language.words(rule)) < _MIN_WORDS:
        return ""
    is_label = headings.is_general(_VERDICT.sub("", rule))
    if is_label or _UNFINISHED.search(rule):
        is_completed = command and not _VERDICT.match(rule)
        is_rule = not is_label and _ORDER.match(rule)
        return f"{rule}: `{command}`" if is_completed else rule if is_rule else ""
    return rule


def _prose(text: str) -> str:
    """Blank all that is not prose, keeping the line numbers."""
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


def _passages(prose: str, written: list[str]) -> list[_Passage]:
    """Cut prose into passages. `written` has the lines as they were, with their code."""
    lines = [*prose.split("\n"), ""]
    above: tuple[Heading, ...] = ()
    found: list[_Passage] = []
    for opening, token in pairwise(_PARSER.parse(prose)):
        if token.type == "fence" and token.map and found:  # it uses up the lead-in before it
            command = _sole_line(written[token.map[0] + 1 : token.map[1] - 1])
            found.append(_Passage(0, "", above, found[-1].indent, command))
        elif token.type == "inline" and token.map:
            # Dashes under a line are more often meant as a ruler than as a heading.
            if opening.type == "heading_open" and opening.markup != "-":
                level = int(opening.tag[1])
                above = _under(
                    above, Heading(level, _plain(token.content), level == 1 and not above)
                )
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
                    row = _Passage(number + 1, cells, above, 0)
                    found += [] if _RULER.fullmatch(below) else [row]
                elif not item and last and _continues(last, lines[number - 1], text, indent):
                    last.text += f" {text}"
                elif not item and re.fullmatch(r"\*\*[^*.:]{,40}\*\*", text):
                    above, last = _under(above, Heading(_BOLD_LEVEL, _plain(text))), None
                else:
                    last = _Passage(number + 1, body, above, indent if item else -1)
                    found.append(last)
    return found


def _under(above: tuple[Heading, ...], heading: Heading) -> tuple[Heading, ...]:
    return *(outer for outer in above if outer.level < heading.level), heading


def _sole_line(code: list[str]) -> str:
    line = code[0].strip().removeprefix("$ ") if len(code) == 1 else ""
    return line if len(line) <= _MAX_COMMAND_CHARS and "`" not in line else ""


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
