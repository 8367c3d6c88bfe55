"""Codex's tool calls, which appear as response items, as events, or as both.

Both layers use the call's id, so they land on one event. Outputs carry no error flag: the outcome
comes from an exit code, and is unknown without one.
"""

import re
from dataclasses import dataclass, field

import orjson

from amnesia.adapters.calls import (
    add_feedback,
    add_question,
    call_event,
    finish,
    remember,
)
from amnesia.adapters.fields import Record, integer, mapping, plain_text, records, string
from amnesia.core.calls.actions import patched_files
from amnesia.core.lazy import pattern
from amnesia.core.timeline import Event, Outcome, Session, digest

_SHELL_TOOLS = frozenset({"container.exec", "exec_command", "shell", "shell_command"})
_SCRIPT_TOOL = "exec"
"""The tool that runs JavaScript to call other tools, whose ids start with `exec-`."""

_SCRIPTED_COMMAND = pattern(r"""\bcmd"?\s*:\s*("(?:[^"\\]|\\.)*+")""")
_EXIT_CODE = pattern(r"^(?:Process exited with code|Exit code:) (-?\d+)", re.MULTILINE)
_JSON_EXIT_CODE = re.compile(r'"exit_code": ?(-?\d+)')
_STILL_RUNNING = pattern(r"^Process running with session ID (\d+)", re.MULTILINE)
_REFUSED = pattern(
    r"(?:exec command |patch )?rejected by user|.{0,400}Rejected\(.{0,3}rejected by user"
)
_FAILED = pattern(r"[\w/ ]{0,30}\bfailed\b|patch rejected")
_STATUSES = {"completed": Outcome.OK, "failed": Outcome.FAILED, "declined": Outcome.REFUSED}


@dataclass(slots=True)
class ToolState:
    open_calls: dict[str, int] = field(default_factory=dict)
    running: dict[str, int] = field(default_factory=dict)
    """The call behind each process that outlived its first output."""
    script: int = 0
    """The last script, which stands for its commands unless they get events of their own."""
    question: int = 0
    """The call that waits for the person's answer, unless it asked for a secret."""


class ToolCalls:
    def __init__(self, state: ToolState, session: Session, thread: str) -> None:
        self._state = state
        self._session = session
        self._thread = thread

    def call(self, item: Record, at: int) -> None:
        name, call_id = string(item.get("name")), _call_id(item)
        arguments, source = _arguments(item), string(item.get("input"))
        if name == "write_stdin":
            # A poll is no new call, but its output may end the call that it polls.
            if key := self._state.running.get(str(arguments.get("session_id"))):
                remember(self._state.open_calls, call_id, key)
            return
        commands = _scripted_commands(source) if name == _SCRIPT_TOOL else ""
        if (name == _SCRIPT_TOOL and not commands) or (name == "wait" and "cell_id" in arguments):
            return
        call = self._event(call_id or at, at)
        remember(self._state.open_calls, call_id, call.key)
        call.tool = name or string(item.get("type")).removesuffix("_call")
        call.arguments = arguments
        if commands:
            call.shell, self._state.script = commands, call.key
        elif name in _SHELL_TOOLS or call.tool == "local_shell":
            call.shell = _command_line(arguments.get("cmd") or arguments.get("command"))
            if "*** Begin Patch" in call.shell:
                call.files = patched_files(call.shell)
        elif name == "apply_patch":
            call.files = patched_files(source or string(arguments.get("input")))
        elif name == "request_user_input" and not call.subagent:
            add_question(self._session, call.key, at, arguments)
            asked = records(arguments.get("questions"))
            if not any(one.get("isSecret") or one.get("is_secret") for one in asked):
                self._state.question = call.key

    def output(self, item: Record, at: int) -> None:
        key = self._state.open_calls.pop(string(item.get("call_id")), None)
        if key is None:
            return
        text = plain_text(item.get("output"))
        header, marker, body = text.partition("Output:\n")
        if marker and (running := _STILL_RUNNING.search(header)):
            remember(self._state.running, running[1], key)
        outcome, printed = _header_outcome(header, body) if marker else _bare_outcome(text)
        call = call_event(self._session, key, at, subagent=self._session.secondhand)
        finish(call, at, outcome, printed)
        if key == self._state.question:
            add_feedback(self._session, key, at, _answers(text))

    def command_ended(self, end: Record, at: int) -> None:
        call_id = _call_id(end)
        call = self._event(call_id or at, at)
        if call_id not in self._state.open_calls:  # else the call gave its own name
            call.tool = "exec_command"
        if call_id.startswith("exec-"):
            self._withdraw_script()
        call.shell = _command_line(end.get("command")) or call.shell
        outcome = _STATUSES.get(string(end.get("status")), Outcome.UNKNOWN)
        if outcome is not Outcome.REFUSED and (code := integer(end.get("exit_code"))) is not None:
            outcome = Outcome.FAILED if code else Outcome.OK
        finish(call, at, outcome, string(end.get("aggregated_output") or end.get("stderr")))

    def patch_ended(self, end: Record, at: int) -> None:
        call = self._ended(end, at, "apply_patch")
        call.files = tuple(mapping(end.get("changes"))) or call.files
        by_flag = {True: Outcome.OK, False: Outcome.FAILED}
        success = end.get("success")
        fallback = by_flag[success] if isinstance(success, bool) else Outcome.UNKNOWN
        outcome = _STATUSES.get(string(end.get("status")), fallback)
        finish(call, at, outcome, string(end.get("stderr") or end.get("stdout")))

    def mcp_ended(self, end: Record, at: int) -> None:
        invocation = mapping(end.get("invocation")) or end
        name = f"mcp__{string(invocation.get('server'))}__{string(invocation.get('tool'))}"
        result = mapping(end.get("result"))
        reply = mapping(result.get("Ok")) or result
        failed = "Err" in result or reply.get("isError") or end.get("status") == "failed"
        printed = string(result.get("Err")) or plain_text(reply.get("content"))
        finish(self._ended(end, at, name), at, Outcome.FAILED if failed else Outcome.OK, printed)

    def _event(self, call_id: object, at: int) -> Event:
        key = digest(self._session.client, self._thread, call_id)
        return call_event(self._session, key, at, subagent=self._session.secondhand)

    def _ended(self, end: Record, at: int, tool: str) -> Event:
        """Find the call that an end event belongs to, and give it the event's more exact name.

        A patch may have been announced as a shell call, an MCP call without its server, or neither
        at all.
        """
        call = self._event(_call_id(end) or at, at)
        call.tool = tool
        return call

    def _withdraw_script(self) -> None:
        state = self._state
        if state.script:
            self._session.retract(state.script)
            state.open_calls = {
                i: key for i, key in state.open_calls.items() if key != state.script
            }
            state.script = 0


def _call_id(item: Record) -> str:
    return string(item.get("call_id") or item.get("id"))


def _command_line(command: object) -> str:
    """Spell a command given as a string or as a list, without a `bash -lc` around it."""
    if not isinstance(command, list):
        return string(command)
    words = [string(word) for word in command]
    wrapped = len(words) > 1 and words[-2].lower() in {"-c", "-lc", "-command", "/c"}
    return (
        words[-1]
        if wrapped
        else " ".join(w if w.isprintable() and " " not in w else "''" for w in words)
    )


def _arguments(item: Record) -> Record:
    arguments = item.get("arguments") or item.get("action")
    return mapping(_parsed(arguments) if isinstance(arguments, str) else arguments)


def _parsed(text: str) -> object:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        return None


def _answers(output: str) -> str:
    by_question = mapping(mapping(_parsed(output)).get("answers")).values()
    given = (plain_text(mapping(entry).get("answers")) for entry in by_question)
    return "\n".join(filter(None, given)).replace("user_note: ", "")


def _scripted_commands(script: str) -> str:
    if "exec_command" not in script:
        return ""
    return "\n".join(string(_parsed(quoted)) for quoted in _SCRIPTED_COMMAND.findall(script)) or " "


def _header_outcome(header: str, body: str) -> tuple[Outcome, str]:
    """Split an output with a header into its outcome and what was printed below."""
    if header.startswith("Script failed"):
        return Outcome.FAILED, body
    if header.startswith("Script completed"):
        codes = _JSON_EXIT_CODE.findall(body)
        body = string(mapping(_parsed(body)).get("output")) or body
    else:
        codes = _EXIT_CODE.findall(header)[-1:]
    if not codes:
        return Outcome.UNKNOWN, ""
    return (Outcome.OK if set(codes) == {"0"} else Outcome.FAILED), body


def _bare_outcome(text: str) -> tuple[Outcome, str]:
    if text.startswith("{"):
        wrapper = mapping(_parsed(text))
        code = integer(mapping(wrapper.get("metadata")).get("exit_code"))
        if code is not None:
            return (Outcome.FAILED if code else Outcome.OK), string(wrapper.get("output"))
    if _REFUSED.match(text):
        return Outcome.REFUSED, ""
    return (Outcome.FAILED if _FAILED.match(text) else Outcome.UNKNOWN), text
