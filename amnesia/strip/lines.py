"""Telling a line of code or output from a line that a person wrote.

A line is a machine's only on positive evidence, so no list of languages is needed to spare prose.
"""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

_LONGEST_LINE = 300


class Look(Enum):
    MACHINE = auto()
    PROSE = auto()
    UNSURE = auto()
    """Part of a paste only when it lies between machine lines."""
    BLANK = auto()


# Openings that mark a line as a machine's even when a sentence follows.
_OUTPUT = r"""
      [$❯➜][ ] | >>>[ ] | PS[ ][A-Z]: | [A-Z]:\\[^>]*> | (?:\(\S+\)[ ])?[\w.-]++@[\w.-]++[: ]\S*[ ]?[$\#%]
    | \[? (?: \d{4}[-/]\d\d[-/]\d\d[T ] | [A-Z][a-z]{2}[ ]+\d\d?[ ] )? \d\d:\d\d:\d\d
    | [\d.]{7,15}[ ]-[ ] | (?:GET|POST|PUT|PATCH|DELETE|HEAD)[ ]\S+[ ](?:\d{3}|HTTP) | HTTP/\d
    | \[? (?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|FAILED|FAIL|PASSED|PASS|SKIP) \b
    | (?:error|warning|fatal|panic|remote|hint|help|Error|Caused[ ]by) (?:\[\w+\]|[ ]TS\d+)? :
    | (?:Uncaught[ ])? [\w.]+ (?:Error|Exception|Warning) (?: : | $ | [ ]\[ ) | Type[ ]error:
    | npm[ ](?:ERR!|WARN|error|warn) | make(?:\[\d+\])?: | (?:ba|z)?sh: | exit[ ](?:status|code)[ ]\d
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
"""
_CODE = r"""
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
"""
_INDENTED_CODE = r"""
      (?:return|raise|throw|yield|assert|pass|break|continue|end|fi|done)\b | \"\"\"
    | (?:if|elif|for|while|with|except|case)\b .* :$ | [a-z_][\w.-]*+\??:(?:[ ]++\S++)?$ | .*;$
    | \S++,$
"""
_LIST_ITEM = r"(?:[-*+•–]|\d{1,3}[.)]|[a-zA-Z][.)]|\[[ xX]\])[ ]"
# Five plain words in a row, or a few letters of a script that may not space its words.
_SENTENCE = r"(?<!\S)(?:[^\W\d_][\w'’]*+[,.]?[ ]){4}[^\W\d_]|[^\W\x00-\u036f]{4}"
_WORDS_ONLY = r"(?:[^\W\d_]|[ ,.:;!?'’-])++$"


class _Patterns(NamedTuple):
    output: re.Pattern[str]
    code: re.Pattern[str]
    indented_code: re.Pattern[str]
    list_item: re.Pattern[str]
    sentence: re.Pattern[str]
    words_only: re.Pattern[str]


@cache
def _patterns() -> _Patterns:
    """Compiled on first use: most prompts are a line or two, and a hook is in a hurry."""
    sources = _OUTPUT, _CODE, _INDENTED_CODE, _LIST_ITEM, _SENTENCE, _WORDS_ONLY
    return _Patterns(*(re.compile(source, re.VERBOSE) for source in sources))


def looks(lines: Iterable[str]) -> Iterator[Look]:
    in_diff = False
    previous = Look.BLANK
    for line in lines:
        in_diff = line.startswith(("+", "-", " ", "@@ ") if in_diff else "@@ ")
        look = Look.MACHINE if in_diff else _look(line)
        if look is Look.UNSURE and previous is Look.BLANK and not line[0].isspace():
            # A new paragraph between two pastes is likely a remark on them.
            look = Look.PROSE if line[0].isalpha() and line.endswith((":", "?")) else look
        yield look
        previous = look


def _look(line: str) -> Look:
    body = line.strip()[:_LONGEST_LINE]
    if not body:
        return Look.BLANK
    patterns = _patterns()
    indented = line[0].isspace()
    if patterns.output.match(body):
        return Look.MACHINE
    if patterns.list_item.match(body) or patterns.sentence.search(_unquoted(body)):
        return Look.UNSURE if indented or body[0] == "#" else Look.PROSE
    if patterns.code.match(body) or (indented and patterns.indented_code.match(body)):
        return Look.MACHINE
    is_remark = not indented and " " in body and patterns.words_only.match(body)
    return Look.PROSE if is_remark or body.startswith("[pasted ") else Look.UNSURE


def _unquoted(line: str) -> str:
    """Without string literals, since a sentence in one does not make the line prose."""
    return '""'.join(line.split('"')[::2])
