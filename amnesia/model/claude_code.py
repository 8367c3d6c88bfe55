"""Claude Code as a model: print mode, with no tool, hook, MCP server, CLAUDE.md or transcript."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

from amnesia.core.timeline import SECOND
from amnesia.model.messages import as_text
from amnesia.model.own_client import Ended, Launch, OwnClient
from amnesia.model.sender import Quota, RawAnswer
from amnesia.model.single_turn import SingleTurn
from amnesia.store.ledger import Usage

_SYSTEM = "system.txt"
_READ = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_EFFORT = ("CLAUDE_CODE_EFFORT_LEVEL", "MAX_THINKING_TOKENS")
"""The variables that set thinking effort. They are cleared, since they would multiply the cost."""


class ClaudeCode(OwnClient):
    program = "claude"
    sign_in = "Run `claude` and sign in, then try again."
    # Or an `@file` in somebody's old prompt would attach that file, unstripped.
    variables: ClassVar[Mapping[str, str]] = {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"}
    # With CLAUDECODE it may refuse to start, as if inside one of its own sessions.
    withheld = ("CLAUDECODE", *_EFFORT)

    def launch(self, model: str, turn: SingleTurn, folder: Path) -> Launch:
        arguments = [
            *("-p", "--safe-mode", "--tools", "", "--strict-mcp-config"),
            *("--no-session-persistence", "--model", model),
            *("--system-prompt-file", str(folder / _SYSTEM)),
            *("--settings", as_text({"env": dict.fromkeys(_EFFORT, "")})),  # its own can set them
            "--verbose",  # only then does it tell of usage credits
            *("--output-format", "json", "--json-schema", as_text(turn.schema)),
        ]
        return Launch(arguments, {_SYSTEM: turn.system}, turn.prompt)

    def answer(self, ended: Ended) -> RawAnswer:
        until, quota = _on_credits_until(ended), max(_quotas(ended), default=None)
        return replace(self._result(ended), on_credits_until=until, quota=quota)

    def _result(self, ended: Ended) -> RawAnswer:
        result = next((r for r in ended.records() if r.get("type", "result") == "result"), None)
        if result is None:
            raise self.failure(ended.complaint)
        counts = result.get("usage") or {}
        usage = Usage(
            sum(counts.get(name) or 0 for name in _READ), counts.get("output_tokens") or 0
        )
        if result.get("subtype") == "error_max_structured_output_retries":
            return RawAnswer(usage=usage, flaw="malformed", ending="it did not fit the schema")
        if result.get("is_error") or ended.status:
            said = result.get("result") or result.get("subtype")
            if result.get("stop_reason") == "refusal":
                return RawAnswer(usage=usage, flaw="blocked", ending="refusal")
            if "output token maximum" in str(said):
                return RawAnswer(usage=usage, flaw="cut off")
            raise self.failure(said, result.get("api_error_status"))
        found = result.get("structured_output")
        return RawAnswer(
            str(result.get("result") or "") if found is None else as_text(found),
            usage=usage if usage.input else None,
            served_by=", ".join(result.get("modelUsage") or ()),
        )


def _quotas(ended: Ended) -> Iterator[Quota]:
    for record in ended.records():
        if isinstance(info := record.get("rate_limit_info"), dict):
            windows = info.get("unifiedWindows")
            for limit in (info, *(windows.values() if isinstance(windows, dict) else ())):
                match limit:
                    case {"utilization": int(used) | float(used)}:
                        reset = limit.get("resetsAt")
                        yield Quota(used, reset * SECOND if isinstance(reset, int) else 0)


def _on_credits_until(ended: Ended) -> int | None:
    for record in ended.records():
        match record:
            case {"rate_limit_info": {"isUsingOverage": True} | {"overageInUse": True}}:
                reset = record["rate_limit_info"].get("resetsAt")
                return reset * SECOND if isinstance(reset, int) else 0
    return None
