"""The hook dialects: what a client sends to a hook, and the only output that it accepts."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

# Amnesia's names for the moments at which a client calls a hook.
START, SUBAGENT, PROMPT, STOP = ("session-start", "subagent-start", "prompt", "stop")
TOOL, RESULT, END = "tool", "tool-result", "session-end"
EVENTS = (START, SUBAGENT, PROMPT, TOOL, RESULT, STOP, END)

NO_KNOWN_LIMIT = 100_000

Reply = Callable[[str, str], object]
"""Builds a hook's output, as text or JSON, from the client's name for the event and the text."""


class ShellResults(NamedTuple):
    """Patterns by which to read what a hook is told of a shell call."""

    failure_mark: str = ""
    """What the output of every failed call holds."""
    success_mark: str = ""
    """What the transcript's record of a call holds if it succeeded, where the hook is not told."""
    wrapping: str = ""
    """What the client adds to the output."""


class Dialect(NamedTuple):
    events: Mapping[str, str]
    """The client's name for each of Amnesia's events."""
    replies: Mapping[str, Reply] = {}
    """The form of output for each event that can add text."""
    refusal: Reply | None = None
    """The form of output that stops a tool call."""
    restarts: bool = False
    """Whether the client calls the start hook again after a compaction."""
    may_drop_start: bool = False
    """Whether the start hook's text may be lost, so that the first prompt brings it too."""
    tools: Mapping[str, tuple[str, ...]] = {}
    """For an event around a tool call, the only tools for which the client is to start the hook."""
    fields: Mapping[str, tuple[str, ...]] = {
        "native_id": ("session_id", "sessionId", "conversation_id"),
        "folder": ("cwd", "workspace_roots"),
        "transcript": ("transcript_path", "transcriptPath"),
        "prompt": ("prompt", "user_message"),
        "source": ("source",),
        "command": ("tool_input.command",),
        "output": ("error", "tool_response", "tool_response.llmContent"),
        "call_id": ("tool_use_id",),
        "tool": ("tool_name",),
        "agent": ("agent_id",),
        "agent_kind": ("agent_type",),
    }
    """The input keys that may hold each fact. Clients run each other's hooks, so all are tried."""
    uses_environment: bool = False
    """Whether `fields` names environment variables, in place of keys on standard input."""
    context_tag: str = ""
    """The tag around earlier hook output that the client puts in front of a prompt."""
    max_bytes: int = 9900
    """How much text arrives whole. Claude Code and Codex cut it at 10,000."""
    shell: ShellResults = ShellResults()
    also_run_by: Mapping[str, str] = {}
    """Other clients that run this one's hooks, each with an input key that only it sends."""
    shows_notices: bool = False
    """Whether a reply's `systemMessage` is shown to the person."""

    @property
    def reminds_late(self) -> bool:
        """Whether a reminder comes with a call's result, since no text is taken before a call."""
        return TOOL in self.events and TOOL not in self.replies


def nested_reply(event: str, text: str) -> object:
    return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}


def _denial(event: str, reason: str) -> object:
    decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    return {"hookSpecificOutput": {"hookEventName": event, **decision}}


def reply_under(key: str) -> Reply:
    return lambda _event, text: {key: text}


CLAUDE_DIALECT = Dialect(
    events={
        START: "SessionStart",
        SUBAGENT: "SubagentStart",
        PROMPT: "UserPromptSubmit",
        TOOL: "PreToolUse",
        RESULT: "PostToolUseFailure",
        STOP: "Stop",
        END: "SessionEnd",
    },
    replies=dict.fromkeys((START, SUBAGENT, PROMPT, TOOL, RESULT), nested_reply),
    refusal=_denial,
    restarts=True,
    tools={
        TOOL: ("Bash", "PowerShell", "Monitor", "Edit", "MultiEdit", "Write", "NotebookEdit"),
        RESULT: ("Bash", "PowerShell", "Monitor"),
    },
    shows_notices=True,
    shell=ShellResults(failure_mark=r"\AExit code \d"),
    also_run_by={"cursor": "cursor_version"},
)
CODEX_DIALECT = CLAUDE_DIALECT._replace(
    events={**CLAUDE_DIALECT.events, RESULT: "PostToolUse"},
    tools={TOOL: ("Bash", "apply_patch"), RESULT: ("Bash",)},
    shell=ShellResults(success_mark=r'"exit_code": ?0\b'),
    also_run_by={},
)
GEMINI_DIALECT = Dialect(
    events={
        START: "SessionStart",
        PROMPT: "BeforeAgent",
        TOOL: "BeforeTool",
        RESULT: "AfterTool",
        STOP: "AfterAgent",
        END: "SessionEnd",
    },
    replies=dict.fromkeys((START, PROMPT, RESULT), nested_reply),
    context_tag="hook_context",
    max_bytes=NO_KNOWN_LIMIT,
    refusal=lambda _event, reason: {"decision": "deny", "reason": reason},
    # It takes no text before a call, so a reminder comes with the result.
    tools=dict.fromkeys((TOOL, RESULT), ("run_shell_command", "write_file", "replace")),
    shell=ShellResults(
        failure_mark=r"(?m)^Exit Code: [1-9]",
        wrapping=r"(?m)\A(?:<untrusted_context>\n)?Output: |^</untrusted_context>\Z"
        r"|^(?:Process Group PGID|Background PIDs): .*$",
    ),
    shows_notices=True,
)
AROUND_TOOLS = {"claude-code": CLAUDE_DIALECT, "codex": CODEX_DIALECT, "gemini-cli": GEMINI_DIALECT}
"""The clients that call a hook at every tool call, which is too often to import their adapters."""
PLUGIN_DIALECT = Dialect(
    events={event: event for event in (START, PROMPT, STOP)},
    replies=dict.fromkeys((START, PROMPT), lambda _event, text: text),
    restarts=True,
    max_bytes=NO_KNOWN_LIMIT,
)
