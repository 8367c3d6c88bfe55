"""What setup can write for a client, as data. `serving.setup` carries it out."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Literal, dataclass_transform

HOOK_SECONDS = 10
SERVER_NAME = "amnesia"
PLUGIN_ID = "amnesia@amnesia"
"""The plugin in `plugins/amnesia`, and the marketplace that this repository is."""

ReadSetting = Callable[[Path, tuple[str, ...]], object]
Shell = Literal["git-bash", "powershell", "cmd"]


@dataclass_transform(kw_only_default=True)  # real dataclasses would slow every hook's start
class _Fields:
    def __init__(self, **fields: object) -> None:
        vars(self).update(fields)


class Wiring(_Fields):
    path: Path
    blank: str = ""
    """The text that the file starts from, if it has to be created."""


class Server(Wiring):
    """An entry in the client's table of MCP servers."""

    table: str = "mcpServers"
    older_table: str = ""
    """A former name of `table`, which is used if the file has it."""
    extra: Mapping[str, object] = {}
    has_args: bool = True
    """False where `command` is a list of the program and its arguments."""
    postponed: Callable[[ReadSetting], str | None] | None = None
    """Gives the reason to leave the entry out for now, if there is one."""


class Hooks(Wiring):
    """Under `hooks`, a list of handlers for each event of the dialect."""

    extra: Mapping[str, object] = {"type": "command", "timeout": HOOK_SECONDS}
    grouped: bool = False
    """Whether handlers stand in groups, as in `[{"hooks": [handler]}]`."""
    key: str = "command"
    shells: tuple[Shell, ...] = ("powershell",)
    """What runs a line on Windows: the first that is installed. Empty if no system uses a shell."""


class SoleHook(Wiring):
    """A stop hook where an event takes one command only. The person's own is never replaced."""


class Approvals(Wiring):
    """A list of tools that may be called without asking."""

    keys: tuple[str, ...]
    prefix: str


class Instruction(Wiring):
    """A request that the agent fetch the brief, for a client that takes no text from a hook."""


class Skill(Wiring):
    """A whole file that offers learning as a command, for a client that shows no MCP prompts."""


class Plugin(Wiring):
    """A whole JavaScript file: the shared code that calls the hooks, then the client's `script`."""

    script: Path
    is_refused: Callable[[str], bool] | None = None
    """Whether the client, as it is installed now, will not load a file with this text."""
