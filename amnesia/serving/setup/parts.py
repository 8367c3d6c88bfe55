"""The edits that wire a client. Each recognises its own text, whichever Python that names."""

import json
import re
from abc import ABC, abstractmethod
from importlib.resources import files
from typing import ClassVar

from amnesia.adapters.contract import Client
from amnesia.adapters.wiring import Instruction, Plugin, Skill, Wiring
from amnesia.core import user_files
from amnesia.core.errors import UneditableError
from amnesia.core.timeline import LEARNING_TOOL
from amnesia.serving.setup.commands import Call, Command, Launcher, action_of

_BLOCK = "setup"
_INSTRUCTION = """\
At the start of a session, call the `context` tool of the `amnesia` MCP server once, with `folder`
set to the project's absolute path. It returns what this person has already told their coding
agents, and any unfinished work. Pass the same `folder` to the server's other tools."""
_SKILL_MARK = "<!-- Written by `amnesia setup` -->"
_SKILL = f"""\
---
name: amnesia-learn
description: Learn my rules from my past sessions. Only when asked, as in "learn from my history".
---
{_SKILL_MARK}
Call the `{LEARNING_TOOL}` tool of the `amnesia` MCP server, with `all_projects` only if all
were asked for. Do as each result says until it gives an account.
"""
_PLUGIN_MARK = "// Written by `amnesia setup`"


class WiringPart(Wiring, ABC):
    client: Client
    is_needed: ClassVar[bool] = True

    @property
    @abstractmethod
    def title(self) -> str: ...

    @abstractmethod
    def added(self, text: str, launcher: Launcher) -> str: ...

    @abstractmethod
    def removed(self, text: str, original: str) -> str:
        """Take this part out. `original` is the file before it was wired, if that is known."""

    def commands(self, text: str) -> list[Command]:  # noqa: ARG002
        """List Amnesia's commands as they stand in the file."""
        return []

    def calls(self, text: str) -> list[Call]:
        """List the same commands, each with how the client starts it."""
        return [Call(command) for command in self.commands(text)]

    def is_in(self, text: str) -> bool:
        return bool(self.commands(text))

    def lacking(self, text: str) -> list[str]:  # noqa: ARG002
        """Name the hooks that this release has added since the part was written."""
        return []

    def is_dead(self, text: str) -> bool:  # noqa: ARG002
        """Tell whether the client will not run this part, though its commands work."""
        return False

    def obstacle(self, text: str) -> str | None:  # noqa: ARG002
        """Say why this part is left out for now, and what the person can do about it."""
        return None


class InstructionPart(Instruction, WiringPart):
    title = "instruction"

    def added(self, text: str, launcher: Launcher) -> str:  # noqa: ARG002
        return user_files.with_block(text, _BLOCK, _INSTRUCTION)

    def removed(self, text: str, original: str) -> str:  # noqa: ARG002
        return user_files.without_block(text, _BLOCK)

    def is_in(self, text: str) -> bool:
        return user_files.has_block(text, _BLOCK)


class SkillPart(Skill, WiringPart):
    title = "skill"
    is_needed = False

    def added(self, text: str, launcher: Launcher) -> str:  # noqa: ARG002
        return _SKILL

    def removed(self, text: str, original: str) -> str:  # noqa: ARG002
        return "" if self.is_in(text) else text

    def is_in(self, text: str) -> bool:
        return _SKILL_MARK in text

    def obstacle(self, text: str) -> str | None:
        is_theirs = text.strip() and not self.is_in(text)
        return f"Your own skill {self.path.parent.name} stays as it is." if is_theirs else None


class PluginPart(Plugin, WiringPart):
    title = "plugin"

    def added(self, text: str, launcher: Launcher) -> str:
        if text.strip() and not self.is_in(text):
            raise UneditableError("was not written by Amnesia. Rename it.")
        shared, own = (
            s.read_text("utf-8") for s in (files(__package__) / "plugin.js", self.script)
        )
        name, events = self.client.name, self.client.dialect.events
        hooks = (f'  "{e}": {json.dumps(launcher.hook(name, e))},\n' for e in events)
        return shared.replace("HOOKS = {}", f"HOOKS = {{\n{''.join(hooks)}}}") + "\n" + own

    def removed(self, text: str, original: str) -> str:  # noqa: ARG002
        return "" if self.is_in(text) else text

    def commands(self, text: str) -> list[Command]:
        listed = re.findall(r'^  "[a-z-]+": (\[".*"\]),$', text, re.MULTILINE)
        try:
            found = [tuple(json.loads(command)) for command in listed if self.is_in(text)]
        except ValueError:
            return []
        return [command for command in found if action_of(command) == "hook"]

    def is_dead(self, text: str) -> bool:
        return bool(self.is_refused and self.is_refused(text))

    def is_in(self, text: str) -> bool:
        return text.startswith(_PLUGIN_MARK)
