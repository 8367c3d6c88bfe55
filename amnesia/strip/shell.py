"""Just enough of the shell's grammar to find the command at the head of each pipeline."""

import re
from collections.abc import Iterator

_OPAQUE = "\0"
"""Stands in a word for anything quoted or computed, so that the word matches no known name."""

_TOKEN = re.compile(
    r"""
    [ \t]*+ (?:
        (?P<word> (?: [^\s;&|()<>"'`\\$\#]++ | \\[^\n] | \$(?!\() | (?<=[^\s;&|(])\# )++ )
      | (?P<quoted> '[^']*+'? | `[^`]*+`? )
      | (?P<double> " )
      | (?P<heredoc> <<(?!<)-?[ \t]*+\\?["']?(?P<delimiter>[A-Za-z_][\w.-]*+)["']? )
      | (?P<redirect> &?[<>]++[&|]? )
      | (?P<substitution> \$\( )
      | (?P<operator> \|\| | \|&? | ;;? | &&? | [()\n] )
      | \\\n | \#[^\n]*+ | [\s\S] | \Z
    )
    """,
    re.VERBOSE,
)
_IN_DOUBLE_QUOTES = re.compile(r'(?:[^"\\$]++|\\.|\$(?!\())*+(?P<stop>"|\$\(|)', re.DOTALL)


def pipeline_heads(script: str) -> Iterator[list[str]]:
    """The words of each command that no pipe feeds, outside quotes, heredocs and substitutions."""
    words: list[str] = []
    piped = redirected = False
    for token, glued in _outer_tokens(script):
        if token in {"|", "|&", "||", "&&", "&", ";", ";;", "\n", "(", ")"}:
            # `name()` defines a function, and an unopened `)` ends a pattern of `case`.
            if words and not piped and token != "(":
                yield words
            piped = token in {"|", "|&"} or (piped and not words and token == "\n")
            words, redirected = [], False
        elif token == ">":
            redirected = True
        elif redirected:
            redirected = False
        elif glued and words:
            if not words[-1].endswith(_OPAQUE):
                words[-1] += token
        else:
            words.append(token)
    if words and not piped:
        yield words


def _outer_tokens(script: str) -> Iterator[tuple[str, bool]]:
    """Each token outside quotes and substitutions, and whether it touches the one before."""
    enclosing: list[str] = []
    delimiters: list[str] = []
    position = 0
    while position < len(script):
        if enclosing and enclosing[-1] == '"':
            position = _skip_quoted(script, position, enclosing)
            continue
        token = _TOKEN.match(script, position)
        if token is None:
            return
        kind, glued = token.lastgroup, script[position] not in " \t"
        text = token[kind] if kind else ""
        position = token.end()
        if not enclosing and kind and kind != "heredoc":
            yield {"word": text, "operator": text, "redirect": ">"}.get(kind, _OPAQUE), glued
        if kind == "heredoc":
            delimiters.append(token["delimiter"])
        elif text == "\n":
            for delimiter in delimiters:
                position = _skip_heredoc(script, position, delimiter)
            delimiters.clear()
        elif kind in {"double", "substitution"} or (text == "(" and enclosing):
            enclosing.append(text)
        elif text == ")" and enclosing:
            enclosing.pop()


def _skip_quoted(script: str, position: int, enclosing: list[str]) -> int:
    found = _IN_DOUBLE_QUOTES.match(script, position)
    if not found or not found["stop"]:
        return len(script)
    if found["stop"] == '"':
        enclosing.pop()
    else:
        enclosing.append(found["stop"])
    return found.end()


def _skip_heredoc(script: str, position: int, delimiter: str) -> int:
    while (end := script.find("\n", position)) >= 0:
        line, position = script[position:end], end + 1
        if line.strip() == delimiter:
            return position
    return len(script)
