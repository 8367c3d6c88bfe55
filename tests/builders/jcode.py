"""jcode snapshots and journals."""

import json

from tests.builders.transcript import TOKENS, Transcript, json_lines


class JcodeSession(Transcript):
    """A live session: messages go to the journal, which grows, until `fold` is called.

    `records` holds the messages, and `meta` adds to the snapshot's other fields.
    """

    client = "jcode"
    model = "claude-opus-4-5"

    def __init__(self, *args, meta=None, **options):
        super().__init__(*args, **options)
        self.meta = {
            "parent_id": None,
            "title": None,
            "created_at": self.timestamp,
            "working_dir": self.cwd,
            "model": self.model,
            "provider_key": "claude",
            "status": "Active",
            "is_debug": self.headless,
        } | (meta or {})
        self._models = {}
        context = f"# Session Context\nGit:\n  Branch: {self.branch}"
        self.user(f"<system-reminder>\n{context}\n</system-reminder>", display_role="system").fold()

    @property
    def snapshot(self):
        return self.home / ".jcode" / "sessions" / f"{self.id}.json"

    @property
    def journal(self):
        return self.snapshot.with_suffix(".journal.jsonl")

    @property
    def path(self):
        """The file that holds the newest message."""
        return self.journal if self.records[self._folded :] else self.snapshot

    def fold(self):
        """Move everything so far into the snapshot, as quitting does."""
        self._folded = len(self.records)
        return self

    def content(self):
        return json_lines(*map(self._entry, range(self._folded, len(self.records))))

    def write(self):
        self.snapshot.parent.mkdir(parents=True, exist_ok=True)
        saved = {"id": self.id, **self.meta, "messages": self.records[: self._folded]}
        self.snapshot.write_text(json.dumps(saved), encoding="utf-8")
        if self.path == self.journal:
            return super().write()
        self.journal.unlink(missing_ok=True)
        return self.snapshot

    def message(self, role, *blocks, **fields):
        message_id = self.new_id(f"message_{round(self.now.timestamp() * 1000)}")
        message = {"id": message_id, "role": role, "timestamp": self.timestamp}
        return self.add({**message, "content": list(blocks), **fields})

    def user(self, text, **fields):
        return self.message("user", {"type": "text", "text": text}, **fields)

    def prompt(self, text):
        return self.user(text)

    def reply(self, text, *, model=None, tokens=TOKENS):
        names = (
            "input_tokens",
            "output_tokens",
            "cache_read_input_tokens",
            "cache_creation_input_tokens",
        )
        if model:
            self._models[len(self.records)] = model
        usage = dict(zip(names, tokens, strict=True))
        return self.message("assistant", {"type": "text", "text": text}, token_usage=usage)

    def call(self, name, **arguments):
        self.last_call = self.new_id("call")
        block = {"type": "tool_use", "id": self.last_call, "name": name, "input": arguments}
        return self.message("assistant", block)

    def result(self, output="", *, error=False):
        block = {"type": "tool_result", "tool_use_id": self.last_call, "content": output}
        return self.message("user", block | ({"is_error": True} if error else {}))

    def shell(self, command, *, ok=True, output=""):
        printed = output if ok else f"{output}\n\nExit code: 1"
        return self.call("bash", command=command).result(printed)

    def edit(self, path):
        return self.call("edit", file_path=str(path), old_string="a", new_string="b").result("ok")

    def interrupt(self):
        return self.user("[User interrupted: the reply was stopped]")

    def fork(self, fork_id, **meta):
        """A child session that starts with this one's messages, under the same ids."""
        child = JcodeSession(
            self.home, fork_id, cwd=self.cwd, start=self.now, meta={"parent_id": self.id, **meta}
        )
        child.records = [*self.records]
        notice = "<system-reminder>\nThis session was forked (split).\n</system-reminder>"
        return child.user(notice, display_role="system").fold()

    def _entry(self, position):
        meta = {name: value for name, value in self.meta.items() if name != "created_at"}
        meta["model"] = self._models.get(position, meta["model"])
        return {"meta": meta, "append_messages": [self.records[position]]}
