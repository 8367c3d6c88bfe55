"""The part of Claude Code's own settings that decides where its requests go, and who pays."""

import json
import os
import sys
from pathlib import Path
from typing import NamedTuple

from amnesia.adapters.claude_code.layout import VARIABLE
from amnesia.adapters.files import root_from
from amnesia.model.messages import Json

MANAGED_FOLDER = Path(
    {
        "darwin": "/Library/Application Support/ClaudeCode",
        "win32": "C:/Program Files/ClaudeCode",
    }.get(sys.platform, "/etc/claude-code")
)


class ClaudeSettings(NamedTuple):
    variables: dict[str, str]
    """The environment as Claude Code sees it: `env` in its settings overrules the shell."""
    has_key_helper: bool


def in_force() -> ClaudeSettings:
    """Read the settings that hold in any folder. `--safe-mode` switches none of these off."""
    weakest_first = (
        root_from(VARIABLE, "") / ".claude.json",
        root_from(VARIABLE, ".claude") / "settings.json",
        MANAGED_FOLDER / "managed-settings.json",
        *sorted(MANAGED_FOLDER.glob("managed-settings.d/*.json")),
    )
    variables, helper = dict(os.environ), None
    for settings in map(_read, weakest_first):
        if isinstance(own := settings.get("env"), dict):
            variables |= {name: str(value) for name, value in own.items() if value is not None}
        helper = settings.get("apiKeyHelper", helper)
    return ClaudeSettings(variables, bool(helper))


def _read(file: Path) -> Json:
    """Return nothing for a file that is missing or broken, which Claude Code passes over too."""
    try:
        found = json.loads(file.read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}
