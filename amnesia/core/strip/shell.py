"""The shell parser: a script's simple commands, with their words as a program would get them."""

import os
import re
from dataclasses import dataclass, field

from amnesia.core.lazy import pattern
from amnesia.core.strip.vocabulary import WRAPPERS

OPAQUE = "\0"
"""Stands in a word for whatever only running the script would tell."""

_MAX_DEPTH = 40
_TOKEN = pattern(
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
      | (?P<operator> \|\| | \|&? | ;[;&]? | &&? | \(\)? | [)\n] )
      | \#[^\n]*+ | . | \Z
    )
    """,
    re.DOTALL | re.VERBOSE,
)
_ESCAPED = pattern(r"\\(.)", re.DOTALL)
_IN_QUOTES = pattern(r'\\(.)|(`[^`]*+`?|\$\()|"', re.DOTALL)
_HOME = pattern(r"(?:~|\$HOME)(?=/|\Z)")


@dataclass(slots=True)
class Command:
    folder: str
    words: list[str] = field(default_factory=list)
    """Without their quotes."""
    quoted: list[str] = field(default_factory=list)
    """The pieces of its words that stood in quotes."""
    written: list[str] = field(default_factory=list)
    """The files to which its output is redirected."""
    given: str = ""
    """The text of its heredoc."""
    is_helper: bool = False
    """Whether it only works for another command: a pipe feeds it, or it is in a substitution."""


def commands_in(script: str, folder: str) -> list[Command]:
    """List the commands in lists, pipelines, subshells and substitutions, following `cd`."""
    reader = _Reader(script, [])
    reader.read(folder, 0)
    return reader.found


def resolved(path: str, folder: str) -> str:
    if home := _HOME.match(path):
        path = os.path.expanduser("~") + path[home.end() :]
    return os.path.normpath(os.path.join(folder, path))


@dataclass(slots=True)
class _Draft:
    """A command that is still being read."""

    command: Command
    redirect: str = ""
    """The operator whose target comes next."""
    latest: list[str] = field(default_factory=list)
    """The list that took the last piece, which one that touches it continues."""

    def add(self, piece: str, *, touches: bool) -> None:
        if self.redirect:
            writes = ">" in self.redirect and not self.redirect.endswith("&")
            self.latest, self.redirect = self.command.written if writes else [], ""
        elif touches and self.latest:
            self.latest[-1] += piece
            return
        else:
            self.latest = self.command.words
        self.latest.append(piece)

    def start_redirect(self, operator: str, *, touches: bool) -> None:
        if touches and self.latest and self.latest[-1].isdigit():  # as in `2>`
            self.latest.pop()
        self.redirect = operator


@dataclass(slots=True)
class _Reader:
    script: str
    found: list[Command]
    position: int = 0
    heredocs: list[tuple[Command, re.Match[str]]] = field(default_factory=list)

    def read(self, folder: str, depth: int, *, to_bracket: bool = False) -> None:
        """Read commands to the end of the script, or to the bracket that closes a subshell."""
        if depth >= _MAX_DEPTH:
            self.position = len(self.script)
        is_piped = in_case = in_pattern = False
        while self.position < len(self.script):
            command = Command(folder, is_helper=is_piped)
            operator = self._read_command(command, depth)
            opens_case = _opens_case(command.words)
            in_case |= opens_case
            in_pattern = opens_case or (in_pattern and command.words[:1] != ["esac"])
            if operator == "\n":
                self._read_heredocs(depth)
            if in_pattern:  # as `a|b)` in a `case`, which runs nothing
                in_pattern = operator != ")"
                continue
            if operator != "()":  # or it names a function
                folder = self._keep(command)
            if operator == ")" and to_bracket:
                return
            if operator == "(":
                self.read(folder, depth + 1, to_bracket=True)
            in_pattern = in_case and operator in {";;", ";&"}
            if command.words or operator != "\n":  # a pipe goes on past a line break
                is_piped = operator in {"|", "|&"}

    def _read_command(self, command: Command, depth: int) -> str:
        """Fill in a command, and return the operator that ends it."""
        draft = _Draft(command)
        while self.position < len(self.script):
            token = _TOKEN.match(self.script, self.position)
            assert token  # noqa: S101 - it matches any character
            self.position = token.end()
            kind, touches = token.lastgroup or "gap", not token["gap"]
            if kind == "operator":
                return token[kind]
            if kind == "redirect":
                draft.start_redirect(token[kind], touches=touches)
            elif kind == "heredoc":
                self.heredocs.append((command, token))
            elif kind != "gap":
                draft.add(self._piece(kind, token[kind], draft, depth), touches=touches)
        return ""

    def _keep(self, command: Command) -> str:
        """Record a command, and return the folder in which the next one runs."""
        if command.words or command.written:
            self.found.append(command)
        match command.words:
            case ["cd" | "pushd", target] if target != "-":
                moved = resolved(target, command.folder)
                return command.folder if {OPAQUE, "$"} & set(moved) else moved
        return command.folder

    def _piece(self, kind: str, text: str, draft: _Draft, depth: int) -> str:
        """Return what a token adds to a word."""
        command = draft.command
        if kind == "word":
            return _ESCAPED.sub(r"\1", text) if "\\" in text else text
        if kind == "literal" or text.startswith("$'"):
            command.quoted.append(text.removeprefix("$")[1:-1])
            return command.quoted[-1]
        if text == '"':
            command.quoted.append(self._read_quoted(command.folder, depth, to_quote=True))
            return command.quoted[-1]
        if kind == "opening" or text.startswith("`"):
            before = len(self.found)
            self._read_substitution(text, command.folder, depth)
            if text == "(" and not draft.redirect:  # an array or a sum, and not `<(...)`
                del self.found[before:]
        return OPAQUE

    def _read_substitution(self, token: str, folder: str, depth: int) -> None:
        """Read the commands in a pair of backticks, or those after an opening bracket."""
        before = len(self.found)
        if token.startswith("`"):
            _Reader(token.strip("`"), self.found).read(folder, depth + 1)
        else:
            self.read(folder, depth + 1, to_bracket=True)
        for command in self.found[before:]:
            command.is_helper = True

    def _read_quoted(self, folder: str, depth: int, *, to_quote: bool) -> str:
        """Read text in which only substitutions run."""
        pieces = []
        while special := _IN_QUOTES.search(self.script, self.position):
            pieces.append(self.script[self.position : special.start()])
            self.position = special.end()
            escaped, substitution = special.groups()
            if escaped:
                pieces.append(escaped if escaped in '$`"\\' else special[0])
            elif substitution:
                self._read_substitution(substitution, folder, depth)
                pieces.append(OPAQUE)
            elif to_quote:
                return "".join(pieces)
        self.position = len(self.script)
        return OPAQUE

    def _read_heredocs(self, depth: int) -> None:
        for command, token in self.heredocs:
            start = self.position
            self.position = _heredoc_end(self.script, start, token["delimiter"])
            command.given = self.script[start : self.position]
            if not {"'", '"', "\\"} & set(token["heredoc"]):
                body = _Reader(command.given, self.found)
                body._read_quoted(command.folder, depth + 1, to_quote=False)
        self.heredocs.clear()


def _opens_case(words: list[str]) -> bool:
    return "case" in words[:2] and (words[0] == "case" or words[0] in WRAPPERS)


def _heredoc_end(script: str, position: int, delimiter: str) -> int:
    while (end := script.find("\n", position)) >= 0:
        line, position = script[position:end], end + 1
        if line.strip("\t\r") == delimiter:
            return position
    return len(script)
