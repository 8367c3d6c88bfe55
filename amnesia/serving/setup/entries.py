"""The parts that are entries in a client's JSON, TOML or YAML settings."""

from abc import abstractmethod
from collections.abc import Iterator
from pathlib import Path

from amnesia.adapters.dialects import STOP
from amnesia.adapters.wiring import SERVER_NAME, Approvals, Hooks, Server, SoleHook
from amnesia.core import user_files
from amnesia.core.errors import AmnesiaError, UneditableError
from amnesia.serving.setup.commands import Call, Command, Launcher, action_of, hook_in
from amnesia.serving.setup.formats.document import Document
from amnesia.serving.setup.formats.values import Keys
from amnesia.serving.setup.parts import WiringPart
from amnesia.serving.setup.shells import spelled

_READ_ONLY_TOOLS = ("recall", "search", "read_session", "context", "check_stuck")


def read_setting(path: Path, keys: Keys) -> object:
    try:
        return Document(path, user_files.decoded(user_files.read(path))).get(keys)
    except (AmnesiaError, OSError):  # it is reported when that file's turn comes
        return None


class EntryPart(WiringPart):
    @abstractmethod
    def add(self, document: Document, launcher: Launcher) -> None: ...

    @abstractmethod
    def find(self, document: Document) -> Iterator[tuple[Keys, Command]]:
        """Yield where Amnesia's entries stand, in the file's order, and what each one runs."""

    def added(self, text: str, launcher: Launcher) -> str:
        document = Document(self.path, text)
        self.add(document, launcher)
        return document.text

    def removed(self, text: str, original: str) -> str:
        document, before = Document(self.path, text), Document(self.path, original)
        for keys, _ in reversed(list(self.find(document))):  # so that no index shifts
            document.drop(self.with_its_frame(document, keys), before)
        return document.text

    def with_its_frame(self, document: Document, keys: Keys) -> Keys:  # noqa: ARG002
        """Widen an entry's place to whatever stands there only for its sake."""
        return keys

    def commands(self, text: str) -> list[Command]:
        return [command for _, command in self.find(Document(self.path, text))]


class ServerPart(Server, EntryPart):
    title = "MCP server"

    def add(self, document: Document, launcher: Launcher) -> None:
        program, *args = launcher.server()
        start = (
            {"command": program, "args": args} if self.has_args else {"command": [program, *args]}
        )
        table = self._table_in(document)
        if SERVER_NAME not in document.collection((table,), dict):
            document.put((table, SERVER_NAME), {**self.extra, **start})
        elif any(self.find(document)):
            for key, value in start.items():  # what the person added to the entry stays
                document.put((table, SERVER_NAME, key), value)
        else:
            raise UneditableError(
                f"has a server named {SERVER_NAME} that setup did not write. Rename or delete it."
            )

    def find(self, document: Document) -> Iterator[tuple[Keys, Command]]:
        table = self._table_in(document)
        match document.get((table, SERVER_NAME)):
            case {"command": str(program), "args": list(args)}:
                command = (program, *args)
            case {"command": list(words)}:
                command = tuple(words)
            case _:
                return
        if action_of(command) == "mcp":
            yield (table, SERVER_NAME), command

    def obstacle(self, text: str) -> str | None:  # noqa: ARG002
        return self.postponed(read_setting) if self.postponed else None

    def _table_in(self, document: Document) -> str:
        is_older = self.older_table and document.get((self.older_table,)) is not None
        return self.older_table if is_older else self.table


class HooksPart(Hooks, EntryPart):
    title = "hooks"

    def add(self, document: Document, launcher: Launcher) -> None:
        for ours, theirs in self.client.dialect.events.items():
            line = spelled(launcher.hook(self.client.name, ours), self.shells)
            listed = document.collection(("hooks", theirs), list)
            if found := next(self._find_under(document, ("hooks", theirs)), None):
                document.put((*found[0], self.key), line)
                if self._is_narrower(document, ours, found[0]):
                    document.put(
                        (*found[0][:-2], "matcher"), "|".join(self.client.dialect.tools[ours])
                    )
                continue
            handler = {**self.extra, self.key: line}
            # Last, so that the person's own hooks keep their places.
            keys = ("hooks", theirs, len(listed))
            tools = self.client.dialect.tools.get(ours)
            only = {"matcher": "|".join(tools)} if tools else {}
            document.put(keys, {**only, "hooks": [handler]} if self.grouped else handler)

    def calls(self, text: str) -> list[Call]:
        document = Document(self.path, text)
        return [
            Call(command, str(document.get((*keys, self.key))), self.shells)
            for keys, command in self.find(document)
        ]

    def with_its_frame(self, document: Document, keys: Keys) -> Keys:
        match document.get(keys[:-2]):
            case {"matcher": _, "hooks": [_], **more} if not more:
                return keys[:-2]
        return keys

    def lacking(self, text: str) -> list[str]:
        document, lacked = Document(self.path, text), []
        for ours, theirs in self.client.dialect.events.items():
            found = next(self._find_under(document, ("hooks", theirs)), None)
            if not found or self._is_narrower(document, ours, found[0]):
                lacked.append(theirs)
        return lacked

    def _is_narrower(self, document: Document, event: str, keys: Keys) -> bool:
        """Tell whether a hook is started for only some of the tools that it should be."""
        tools = self.client.dialect.tools.get(event, ())
        match document.get(keys[:-2]):
            case {"matcher": str(matcher), "hooks": [_]}:
                return set(matcher.split("|")) < set(tools)
        return False

    def find(self, document: Document) -> Iterator[tuple[Keys, Command]]:
        for event in self.client.dialect.events.values():
            yield from self._find_under(document, ("hooks", event))

    def _find_under(self, document: Document, keys: Keys) -> Iterator[tuple[Keys, Command]]:
        listed = document.get(keys)
        for index in range(len(listed) if isinstance(listed, list) else 0):
            if command := hook_in(document.get((*keys, index, self.key))):
                yield (*keys, index), command
            yield from self._find_under(document, (*keys, index, "hooks"))


class SoleHookPart(SoleHook, EntryPart):
    title = "hook"

    @property
    def event(self) -> str:
        return self.client.dialect.events[STOP]

    def add(self, document: Document, launcher: Launcher) -> None:
        document.collection(("hooks",), dict)
        document.put(("hooks", self.event), spelled(launcher.hook(self.client.name, STOP), ()))

    def find(self, document: Document) -> Iterator[tuple[Keys, Command]]:
        if command := hook_in(document.get(("hooks", self.event))):
            yield ("hooks", self.event), command

    def obstacle(self, text: str) -> str | None:
        if self.is_in(text) or not Document(self.path, text).get(("hooks", self.event)):
            return None
        return (
            f"Your own {self.event} hook stays, as there can be only one. A rule you state here "
            "reaches other clients after the next `amnesia run`."
        )


class ApprovalsPart(Approvals, WiringPart):
    title = "approval of read-only tools"
    is_needed = False

    @property
    def tools(self) -> list[str]:
        return [self.prefix + tool for tool in _READ_ONLY_TOOLS]

    def added(self, text: str, launcher: Launcher) -> str:  # noqa: ARG002
        document = Document(self.path, text)
        for tool in self.tools:
            if tool not in (listed := document.collection(self.keys, list)):
                document.put((*self.keys, len(listed)), tool)
        return document.text

    def removed(self, text: str, original: str) -> str:
        document, before = Document(self.path, text), Document(self.path, original)
        for tool in reversed(self.tools):
            listed = document.collection(self.keys, list)
            if tool in listed and tool not in before.collection(self.keys, list):
                document.drop((*self.keys, listed.index(tool)), before)
        return document.text

    def is_in(self, text: str) -> bool:
        listed = Document(self.path, text).get(self.keys)
        return isinstance(listed, list) and all(tool in listed for tool in self.tools)
