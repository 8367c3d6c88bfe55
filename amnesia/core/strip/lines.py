"""Telling a line of code or output from a line that a person wrote.

A line is a machine's only on positive evidence, so no list of languages is needed to spare prose.
"""

import re
from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto

from amnesia.core.lazy import pattern
from amnesia.core.strip import vocabulary
from amnesia.core.strip.standard_paths import is_tool

_MAX_LINE_CHARS = 300
_MIN_REPEATS = 3
_MIN_FIGURES = 2


class Look(Enum):
    MACHINE = auto()
    PROSE = auto()
    UNSURE = auto()
    """A line that is part of a paste only when it lies between machine lines."""
    BLANK = auto()


# Openings that mark a line as a machine's even when a sentence follows.
_OUTPUT = pattern(
    r"""
      [$❯➜][ ] | >>>[ ] | PS[ ][A-Z]: | [A-Z]:\\[^>]*>
    | (?:\(\S+\)[ ])?[\w.-]++@[\w.-]++[: ]\S*[ ]?[$\#%]
    | \[? (?: \d{4}[-/]\d\d[-/]\d\d[T ] | [A-Z][a-z]{2}[ ]+\d\d?[ ] )? \d\d:\d\d:\d\d
    | [\d.]{7,15}[ ]-[ ] | (?:GET|POST|PUT|PATCH|DELETE|HEAD)[ ]\S+[ ](?:\d{3}|HTTP) | HTTP/\d
    | \[? (?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|FAILED|FAIL|PASSED|PASS|SKIP) \b
    | (?:error|warning|fatal|panic|remote|hint|help|Error|Caused[ ]by) (?:\[\w+\]|[ ]TS\d+)? :
    | (?:Uncaught[ ])? [\w.]+ (?:Error|Exception|Warning) (?: : | $ | [ ]\[ ) | Type[ ]error:
    | npm[ ](?:ERR!|WARN|error|warn) | make(?:\[\d+\])?: | (?:ba|z)?sh:
    | exit[ ](?:status|code)[ ]\d
    | Traceback[ ]\( | File[ ]".*",[ ]line | goroutine[ ]\d | Exception[ ]in[ ]thread | E[ ]{3}
    | \[? at[ ] .* (?: :\d+\)?\]? | \((?:native|<anonymous>|Native[ ]Method)\) ) $
    | \S+\.\w{1,5} (?: :\d+:(?:\d+|[ ]) | \(\d+,\d+\): | :\d+(?:[ ]\+0x\w+)?$ )
    | (?:>[ ]*)? \d+[ ]*[|│→] | \d+\t | -->[ ] | \d+:\d+[ ]+(?:error|warning)
    | ===[ ]RUN | ---[ ](?:FAIL|PASS|SKIP|a/) | \+\+\+[ ] | diff[ ]--git | @@[ ] | ok\s\s
    | [=_]{3,}[ ] | [─-╿⎿✓✔✗✘✕⨯] | [-dl][-r][-w][-xs][-r][-w][-xs][-r][-w][-xt] | [\da-f]{40}\s
    | \[ (?!pasted|secret|path|private|[Ii]mage|document) [A-Za-z][\w:. -]{2,30} \] :? [ ]
    | "[^"]++":[ ]? ["\[{\dtfn-] | //[ ] | /\* | \#!/ | \#include | -----(?:BEGIN|END)
    | (?:export[ ])? [A-Z][A-Z\d_]++= | [\w.-]++=\S++[ ][\w.-]++= | [\[{]++"
    | <[a-zA-Z!?/][^<>]*+> (?: $ | .*>$ )
    """,
    re.VERBOSE,
)
_CODE = pattern(
    r"""
      [\[\]{}()<>/;,|^~ ]++$ | [})\]] | @[\w.]++(?:\(|$) | --[a-z][\w-]*+(?:[ =]\S++)?$
    | (?:async[ ]|pub[ ]|export[ ]|default[ ])*+ (?:def|fn|func|function|class) [ ].*[({:]
    | import[ ](?:[\w.]++(?:[ ]as[ ]\w++)?;?$|.*["'({]) | from[ ][\w.]++[ ]import[ ]
    | (?:package|use|using)[ ][\w.:]++; | package[ ]\w++$ | (?:else|try|finally):$
    | (?:(?:export[ ])?(?:const|let|var|val|type)[ ])? [\w.$\[\]"']++ (?:,[ ]\w++)*+
      (?::[ ]?[\w\[\]|<>., ]+?)? [ ]?[-+*/|:]?=[ ]?[^\s=>]
    | (?:await[ ]|defer[ ])? [\w.$:!>*/-]++ \( (?:.*[(),;])? $
    | (?:SELECT|FROM|WHERE|JOIN|INSERT|UPDATE|CREATE|ALTER|(?:GROUP|ORDER)[ ]BY|RUN|COPY|WORKDIR)[ ]
    | ["'][^"']*+["'],$ | [\w-]++:[ ]\S++;$
    | .* (?: [{\[(] | \); | ["'\]]; | [ ]\\ | /> ) $
    """,
    re.VERBOSE,
)
_INDENTED_CODE = pattern(
    r"""
      (?:return|raise|throw|yield|assert|pass|break|continue|end|fi|done)\b | \"\"\"
    | (?:if|elif|for|while|with|except|case)\b .* :$ | [a-z_][\w.-]*+\??:(?:[ ]++\S++)?$ | .*;$
    | \S++,$
    """,
    re.VERBOSE,
)
_LIST_ITEM = pattern(r"(?:[-*+•–]|\d{1,3}[.)]|[a-zA-Z][.)]|\[[ xX]\])[ ]")
# Five plain words in a row, or a few letters of a script that may not space its words.
_SENTENCE = pattern(r"(?<!\S)(?:[^\W\d_][\w'’]*+[,.]?[ ]){4}[^\W\d_]|[^\W\x00-\u036f]{4}")
_WORDS_ONLY = pattern(r"(?:[^\W\d_]|[ ,.:;!?'’-])++$")
_FIGURE = pattern(r"\d[\d.]*")

_SHELL_LANGUAGES_TEXT = "bash sh shell zsh fish console terminal powershell pwsh ps1 cmd bat nu"
_SHELL_LANGUAGES = frozenset(_SHELL_LANGUAGES_TEXT.split())
_NO_LANGUAGE = frozenset({"", "text", "txt", "plaintext"})
_COMMAND = pattern(
    r"""
    (?P<prompt> [$!❯] [ ] )? (?: [A-Z][A-Z\d_]*+=\S*+[ ]++ )*+
    (?P<program> [a-z][\w.+-]*+ | [A-Z][a-z]++-[A-Z]\w++ | (?:\.{0,2}|~|[\w.-]++)[/\\][\w./\\:-]++ )
    (?: \Z | [ ]++ (?![=:+*|→]) (?P<argument> \S++ ) )
    """,
    re.VERBOSE,
)
_OPTION = pattern(r" --?[A-Za-z]")
_FAILURE = pattern(r"(?i)\b(?:error|failed|not|cannot|denied|refused|exited|is|was)\b|: ")
# What may be a key that no rule knows, or what would open a fence again.
_MAY_BE_SECRET = pattern(r"(?<![A-Za-z\d])(?=[A-Za-z]*+\d)[A-Za-z\d]{24}|```")


def is_command(line: str, language: str) -> bool:
    """Tell whether the whole of a fenced block is one command, going by its language and words."""
    is_shell = language in _SHELL_LANGUAGES
    if "\n" in line or len(line) > _MAX_LINE_CHARS or not (is_shell or language in _NO_LANGUAGE):
        return False
    if not (found := _COMMAND.match(line)) or _MAY_BE_SECRET.search(line):
        return False
    program, argument = found["program"], found["argument"]
    if not found["prompt"] and line.startswith(program) and _OUTPUT.match(line):
        return False
    is_known = program in vocabulary.COMMANDS or program.startswith(("./", ".\\"))
    if not argument:  # a word on its own may be a password
        return is_known or (is_shell and is_tool(program))
    if is_shell or found["prompt"] or _OPTION.search(line):
        return True
    is_likely = is_known or is_tool(program) or argument in vocabulary.ANY_SUBCOMMAND
    return is_likely and not _FAILURE.search(line)


def looks(lines: list[str]) -> Iterator[Look]:
    templates = [_template(line) for line in lines]
    repeats = Counter(filter(None, templates))
    in_diff = False
    previous = Look.BLANK
    for line, template in zip(lines, templates, strict=True):
        in_diff = line.startswith(("+", "-", " ", "@@ ") if in_diff else "@@ ")
        look = Look.MACHINE if in_diff or repeats[template] >= _MIN_REPEATS else _look(line)
        if look is Look.UNSURE and previous is Look.BLANK and not line[0].isspace():
            # A new paragraph between two pastes is likely a remark on them.
            look = Look.PROSE if line[0].isalpha() and line.endswith((":", "?")) else look
        yield look
        previous = look


def _template(line: str) -> str:
    """Remove a line's figures, if it has several, to show a program repeating itself."""
    template, figures = _FIGURE.subn("", line[:_MAX_LINE_CHARS])
    return template if figures >= _MIN_FIGURES and not _LIST_ITEM.match(line.lstrip()) else ""


def _look(line: str) -> Look:
    body = line.strip()[:_MAX_LINE_CHARS]
    if not body:
        return Look.BLANK
    indented = line[0].isspace()
    if _OUTPUT.match(body):
        return Look.MACHINE
    if _LIST_ITEM.match(body) or _SENTENCE.search(_unquoted(body)):
        return Look.UNSURE if indented or body[0] == "#" else Look.PROSE
    if _CODE.match(body) or (indented and _INDENTED_CODE.match(body)):
        return Look.MACHINE
    is_remark = not indented and " " in body and _WORDS_ONLY.match(body)
    return Look.PROSE if is_remark or body.startswith("[pasted ") else Look.UNSURE


def _unquoted(line: str) -> str:
    """Remove string literals, since a sentence in one does not make the line prose."""
    return '""'.join(line.split('"')[::2])
