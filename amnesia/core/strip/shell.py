"""Just enough of the shell's grammar to find the command at the head of each pipeline."""

import re
from collections.abc import Iterator
from itertools import repeat

from amnesia.core.lazy import pattern

OPAQUE = "\0"
"""Leads anything quoted and replaces anything computed, so that the word matches no known name."""

_OPERATORS = frozenset({"|", "|&", "||", "&&", "&", ";", ";;", "\n", "(", ")", "()"})
_REDIRECT = ">"
_MAX_WORD_CHARS = 256

TOKEN = pattern(
    r"""
    (?P<gap> (?: [ \t]++ | \\\r?\n )*+ ) (?:
        (?P<computed>
            `[^`]*+`? | \$\{[^}]*+\}? | \$'(?:[^'\\]|\\.)*+'? | \[\[[ ].*?(?:\]\]|\Z) )
      | (?P<word> (?: [^\s;&|()<>"'`\\$\#]++ | \\[^\r\n] | \$(?![({']) | (?<=[^\s;&|(])\# )++ )
      | (?P<literal> '[^']*+'? | "[^"\\$`]*+" )
      | (?P<heredoc> <<(?!<)-?[ \t]*+\\?["']?
                     (?P<delimiter> (?<=["'])[^"'\n]++ | [^\s;&|()<>]++ ) ["']? )
      | (?P<redirect> &?[<>]++[&|]? )
      | (?P<opening> " | \$\( | \((?=\() | (?<=[^\s;&|(])\((?!\)) )      # also <(...) and x=(...)
      | (?P<operator> \|\| | \|&? | ;;? | &&? | \(\)? | [)\n] )
      | \#[^\n]*+ | . | \Z
    )
    """,
    re.DOTALL | re.VERBOSE,
)
_PLAIN_WORDS = pattern(r"""(?:[ ]++[^\s;&|()<>"'`\\$#\[]++(?=[ ]|\Z))++""")
_IN_DOUBLE_QUOTES = pattern(r'(?:[^"\\$]++|\\.|\$(?!\())*+(?P<stop>"|\$\(|)', re.DOTALL)


def pipeline_heads(script: str) -> Iterator[list[str]]:
    """Find the commands that no pipe feeds, outside quotes, heredocs and substitutions."""
    piped = in_case_pattern = False
    for words, operator in _commands(script):
        if "case" in words[:2] or "esac" in words[:1]:
            in_case_pattern = "esac" not in words
        if words and not (piped or in_case_pattern or operator in {"(", "()"}):
            yield words
        piped = operator in {"|", "|&"} or (piped and not words and operator == "\n")
        in_case_pattern = operator == ";;" or (in_case_pattern and operator != ")")


def _commands(script: str) -> Iterator[tuple[list[str], str]]:
    """Yield each command's words, without redirections, and the operator that ends it."""
    words: list[str] = []
    redirected = False
    for text, glued in _outer_tokens(script):
        if text in _OPERATORS:
            yield words, text
            words, redirected = [], False
        elif text == _REDIRECT or redirected:
            redirected = text == _REDIRECT
        elif not (glued and words):
            words.append(text)
        elif len(words[-1]) < _MAX_WORD_CHARS:
            words[-1] += text
    yield words, ""


def _outer_tokens(script: str) -> Iterator[tuple[str, bool]]:
    """Yield each token outside quotes and substitutions, and whether it touches the last."""
    enclosing: list[str] = []
    delimiters: list[str] = []
    position = 0
    while position < len(script) and (token := TOKEN.match(script, position)):
        kind, position = token.lastgroup or "gap", token.end()
        text = token[kind]
        if kind == "heredoc":
            delimiters.append(token["delimiter"])
        elif kind != "gap" and not enclosing:
            yield _shown(kind, text), not token["gap"]
            if kind == "word" and (more := _PLAIN_WORDS.match(script, position)):
                yield from zip(more[0].split(), repeat(False))  # noqa: FBT003
                position = more.end()
        if kind == "opening" or (text == "(" and enclosing):
            enclosing.append(text)
        elif text == ")" and enclosing:
            enclosing.pop()
        elif text == "\n":
            for delimiter in delimiters:
                position = skip_heredoc(script, position, delimiter)
            delimiters.clear()
        if enclosing and enclosing[-1] == '"':
            position = _skip_quoted(script, position, enclosing)


def _shown(kind: str, text: str) -> str:
    if kind in {"word", "operator"}:
        return text
    if kind == "literal":
        return OPAQUE + text[1:-1]
    return _REDIRECT if kind == "redirect" else OPAQUE


def _skip_quoted(script: str, position: int, enclosing: list[str]) -> int:
    found = _IN_DOUBLE_QUOTES.match(script, position)
    if not found or not found["stop"]:
        return len(script)
    if found["stop"] == '"':
        enclosing.pop()
    else:
        enclosing.append(found["stop"])
    return found.end()


def skip_heredoc(script: str, position: int, delimiter: str) -> int:
    while (end := script.find("\n", position)) >= 0:
        line, position = script[position:end], end + 1
        if line.strip("\t\r") == delimiter:
            return position
    return len(script)
