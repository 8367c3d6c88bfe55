"""Codex rollouts."""

import json

from tests.builders.transcript import TOKENS, Transcript


class CodexSession(Transcript):
    """`generation` is `paginated`, `legacy` or `bare`, and `header` adds to the first record.

    Codex gives messages no lasting id, so the same text twice needs a `wait` between.
    """

    client = "codex"
    model = "gpt-5.5"

    def __init__(self, *args, generation="paginated", header=None, remote=None, **options):
        super().__init__(*args, **options)
        self.generation = generation
        self.turn = None
        self.total = dict.fromkeys(_usage(TOKENS), 0)
        self._turn_model = None
        git = {"branch": self.branch, "repository_url": remote}
        identity = {"id": self.id, "timestamp": self.timestamp, "git": git}
        if generation == "bare":
            self.add({**identity, "instructions": None}, {"record_type": "state"})
        else:
            origin = {
                "cwd": self.cwd,
                "originator": "codex_exec" if self.headless else "codex-tui",
                "source": "exec" if self.headless else "cli",
                "history_mode": generation,
            }
            self.row("session_meta", identity | origin | (header or {}))
        self.user(f"<environment_context>\n  <cwd>{self.cwd}</cwd>\n</environment_context>")

    @property
    def path(self):
        name = f"rollout-{self.start:%Y-%m-%dT%H-%M-%S}-{self.id}.jsonl"
        return self.home / ".codex" / "sessions" / f"{self.start:%Y/%m/%d}" / name

    def row(self, kind, payload):
        """Append a record. A bare file holds only response items, and holds them unwrapped."""
        if self.generation == "bare":
            return self.add(payload) if kind == "response_item" else self
        ordinal = {"ordinal": len(self.records)} if self.generation == "paginated" else {}
        return self.add({"timestamp": self.timestamp, **ordinal, "type": kind, "payload": payload})

    def item(self, kind, **fields):
        return self.row("response_item", {"type": kind, **fields})

    def event(self, kind, **fields):
        return self.row("event_msg", {"type": kind, **fields})

    def completed(self, kind, **fields):
        item = {"type": kind, "id": self.new_id("item"), **fields}
        return self.event("item_completed", turn_id=self.turn, item=item)

    def user(self, *texts):
        """A response item in the user's role, which alone does not make a prompt."""
        content = [{"type": "input_text", "text": text} for text in texts]
        return self.item("message", role="user", content=content)

    def assistant(self, text):
        content = [{"type": "output_text", "text": text}]
        return self.item("message", role="assistant", content=content)

    def start_turn(self, turn=None):
        self.turn = turn or self.new_id("turn")
        self.event("task_started", turn_id=self.turn)
        return self._use(self.model)

    def end_turn(self, **fields):
        return self.event("task_complete", turn_id=self.turn, **fields)

    def prompt(self, text, *, turn=None):
        self.start_turn(turn).user(text)
        if self.generation == "paginated":
            return self.completed("UserMessage", content=[{"type": "text", "text": text}])
        return self.event("user_message", message=text, images=[])

    def reply(self, text, *, model=None, tokens=TOKENS):
        if (model or self.model) != self._turn_model:
            self._use(model or self.model)
        if self.generation == "paginated":
            self.completed("AgentMessage", content=[{"type": "Text", "text": text}])
        else:
            self.event("agent_message", message=text)
        return self.assistant(text).token_count(tokens)

    def token_count(self, tokens, **fields):
        last = _usage(tokens)
        self.total = {name: self.total[name] + last[name] for name in last}
        info = {"total_token_usage": self.total, "last_token_usage": last}
        return self.event("token_count", info=info, **fields)

    def usage_record(self, tokens):
        record = {"turn_id": self.turn, "response_id": self.new_id("resp"), "usage": _usage(tokens)}
        return self.row("token_usage_record", record)

    def call(self, name, **arguments):
        self.last_call = self.new_id("call")
        encoded = json.dumps(arguments)
        return self.item("function_call", name=name, arguments=encoded, call_id=self.last_call)

    def custom_call(self, name, source):
        self.last_call = self.new_id("call")
        return self.item("custom_tool_call", name=name, input=source, call_id=self.last_call)

    def result(self, output=""):
        return self.item("function_call_output", call_id=self.last_call, output=output)

    def shell(self, command, *, ok=True, output=""):
        code = int(not ok)
        if self.generation == "bare":
            self.call("shell", command=["bash", "-lc", command])
            return self.result(json.dumps({"output": output, "metadata": {"exit_code": code}}))
        self.call("exec_command", cmd=command)
        if self.generation == "paginated":
            self.completed(
                "CommandExecution",
                id=self.last_call,
                command=["bash", "-lc", command],
                status="completed" if ok else "failed",
                exit_code=code,
                aggregated_output=output,
            )
        header = f"Wall time: 0.2 seconds\nProcess exited with code {code}"
        return self.result(f"{header}\nOutput:\n{output}")

    def edit(self, path):
        patch = f"*** Begin Patch\n*** Update File: {path}\n@@\n-a\n+b\n*** End Patch"
        self.custom_call("apply_patch", patch)
        changes = {str(path): {"type": "update"}}
        if self.generation == "paginated":
            self.completed("FileChange", id=self.last_call, changes=changes, status="completed")
        else:
            self.event("patch_apply_end", call_id=self.last_call, changes=changes, success=True)
        output = json.dumps({"output": "Success.", "metadata": {"exit_code": 0}})
        return self.item("custom_tool_call_output", call_id=self.last_call, output=output)

    def interrupt(self):
        self.user("<turn_aborted>\nThe user interrupted the previous turn.\n</turn_aborted>")
        return self.event("turn_aborted", turn_id=self.turn, reason="interrupted")

    def limit(self):
        return self.end_turn(error={"message": "", "codex_error_info": "usage_limit_exceeded"})

    def subagent(self, name="a1", **header):
        """A builder for a subagent's own rollout, starting now."""
        source = {"subagent": {"thread_spawn": {"parent_thread_id": self.id}}}
        return self._child(name, {"source": source, **header})

    def fork(self, fork_id, **header):
        """A new thread that starts with a copy of this one, stamped with the time of the fork."""
        child = self._child(fork_id, {"forked_from_id": self.id, **header})
        del child.records[1:]
        child.total = self.total
        for record in self.records:
            child.row(record["type"], record["payload"])
        return child

    def _child(self, name, header):
        return CodexSession(
            self.home, name, cwd=self.cwd, start=self.now, generation=self.generation, header=header
        )

    def _use(self, model):
        self._turn_model = model
        return self.row("turn_context", {"turn_id": self.turn, "cwd": self.cwd, "model": model})


def _usage(tokens):
    uncached, output, read, written = tokens
    return {
        "input_tokens": uncached + read + written,
        "cached_input_tokens": read,
        "cache_write_input_tokens": written,
        "output_tokens": output,
    }
