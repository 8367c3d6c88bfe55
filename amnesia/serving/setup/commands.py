"""The commands that clients are given, and how to recognise them."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from amnesia.core.user_files import require_plain
from amnesia.serving.setup.shells import Shells, words_of

Command = tuple[str, ...]

_PYTHON = re.compile(r"(python|pypy)[\d.]*[tw]?(\.exe)?", re.IGNORECASE)


@dataclass(frozen=True)
class Call:
    """A command as it stands in a client's settings."""

    command: Command
    line: str = ""
    """The text that holds it, unless the settings list its words."""
    shells: Shells = ()


@dataclass(frozen=True)
class Launcher:
    """Builds the commands that start Amnesia.

    Keep them stable: Codex withdraws its trust from a hook that changes by a byte.
    """

    python: Path
    home: Path | None = None

    @classmethod
    def of(cls, home: Path) -> Self:
        python = Path(sys.executable).absolute()  # not resolved: that leads out of a venv
        require_plain(python, home, reader="client")
        return cls(python, None if home == Path.home() / ".amnesia" else home)

    def server(self) -> Command:
        return self._command("mcp")

    def hook(self, client: str, event: str) -> Command:
        return self._command("hook", client, event)

    def _command(self, *arguments: str) -> Command:
        # Clients pass a bare environment, so the home is an argument. Without -P, a project's own
        # `amnesia` folder would be run in place of this package.
        home = ("--home", self.home.as_posix()) if self.home else ()
        return (self.python.as_posix(), "-P", "-m", "amnesia", *arguments, *home)


def action_of(command: Sequence[object]) -> str | None:
    """Return `mcp` or `hook`, if the command starts Amnesia and does nothing else."""
    if not command or not all(isinstance(word, str) for word in command):
        return None
    program, *arguments = map(str, command)
    name = re.split(r"[\\/]", program)[-1]
    if _PYTHON.fullmatch(name) or program == Path(sys.executable).as_posix():
        arguments = arguments[1:] if arguments[:1] == ["-P"] else arguments
        if arguments[:2] != ["-m", "amnesia"]:
            return None
        arguments = arguments[2:]
    elif name not in {"amnesia", "amnesia.exe"}:
        return None
    match arguments:
        case ["mcp"] | ["mcp", "--home", _] | ["hook", _, _] | ["hook", _, _, "--home", _]:
            return arguments[0]
    return None


def hook_in(line: object) -> Command | None:
    """Parse a line into its command, if it is Amnesia's hook."""
    command = words_of(line) if isinstance(line, str) else ()
    return command if action_of(command) == "hook" else None
