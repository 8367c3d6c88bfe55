"""The known ways in which a host, a plugin or another agent adds to a prompt, or sends one.

Any client can run inside a host, so these apply to all. They also fit text that is already
stripped, since stored sessions are mended with them. Only the edges of a text count, because
people quote these tags.
"""

import re

import orjson

from amnesia.core.lazy import pattern, skip
from amnesia.core.strip.oversize import manageable

VERSION = 2
"""The version of the shapes. When it is raised, stored prompts are mended again."""

_TAG = r"""(?:
      system[-_](?:instruction|reminder|message|prompt|context|notice|directive)s?
    | ide_\w+ | [a-z]+[-_](?:mode|notification) | [a-z-]+-hook | hook_prompt
    | (?:teammate|agent|cross-session)-message | codex_[a-z_]+ | scheduled-task
    | environment_(?:context|details) | in-app-browser[\w-]* | session-restore
)"""
_OPENING_TAG = pattern(rf"\s*+<({_TAG})(?:\s[^<>]{{0,400}})?>", re.VERBOSE)
_CLOSING_TAG = pattern(rf"</({_TAG})>\Z", re.VERBOSE)
_MAX_TAG_CHARS = 80
_MAX_LAYERS = 16
_RULE = pattern(r"\s*+(?:---+\n\s*+)?")
_MODE_PREAMBLE = pattern(r"\[[a-z]+-mode\]\n.*?\n---+(?:\n|\Z)", re.DOTALL)

_NOT_TYPED = pattern(
    r"""
    # The agent's own plan, handed back to it
      PLEASE\ IMPLEMENT\ THIS\ PLAN: | Implement\ the\ following\ plan:
    | A\ previous\ agent\ produced\ the\ plan\ below
    # Loops and timers
    | <<autonomous-loop | \#\ Autonomous\ loop\ (?:check|tick) | \#\ /loop\b
    | \#\ Ralph\ (?:Development|Agent)\ Instructions | \[RALPH\ LOOP\b
    | Automation:\ .*\nAutomation\ ID: | \[Scheduled\ task\]
    # Plugins and other agents
    | \[SYSTEM\ (?:DIRECTIVE|REMINDER)\b | \[(?:ALL\ )?BACKGROUND\ TASKS?\ COMPLETE
    | Another\ Claude\ session\ sent
    # Cursor's follow-ups, and the prompts behind its buttons
    | Briefly\ inform\ the\ user\ about\ the\ task\ result
    | Perform\ any\ necessary\ follow-up\ actions\ in\ response\ to\ the\ .{0,80}subagent
    | The\ (?:beginning\ of\ the\ )?above\ subagent\ result\ is\ already\ visible
    | If\ the\ available\ MCP\ tools\ do\ not\ fully\ support
    | You\ are\ the\ forked\ subagent | Execute\ the\ selected\ diff-tab
    # A client's own notices, which reach the prompt hook too
    | <(?:tick|heartbeat|goal_context|turn_aborted|local-command-\w+|bash-std(?:out|err))>
    """,
    re.VERBOSE,
)

# Cursor's Build button sends this under the title of the agent's plan.
_BUILD_PLAN = pattern(
    r"(?:.{1,200}\n\s*)?Implement the plan as specified, it is attached for your reference\..*"
    r"(?:\s*(?:To-do|Todo)'?s from the plan have already been created.*)?"
)
_IMAGES = pattern(r"(?:\[Image\]\s*+)++(?=<)(?=.*<(?:image_files|user_query)>)", re.DOTALL)

# The Codex app and its IDE extension put sections of context above a heading of their own.
_CONTEXT = pattern(
    r"# (?:Context from my IDE setup|Files (?:mentioned|pasted) by the user|In app browser"
    r"|Response annotations):",
    re.IGNORECASE,
)
_SECTION = pattern(r"# [^\n]{1,60}:[ \r]*\n|<[\w-]+[ >]")
_REQUEST_HEADING = pattern(r"^## My request(?: for Codex)?:", re.MULTILINE)
# A comment with a priority is the review agent's.
_COMMENT = pattern(
    r"^Comment:\n(?!\[P\d\])(.*?)(?=^#{1,2} (?:Comment \d|[^\n]*:$)|\Z)",
    re.MULTILINE | re.DOTALL,
)
_ATTACHED = "<system_instruction>\nThe user has attached these files"
_CUT = pattern(r"(?s).*\[(?:…|pasted \d[^\]]{0,40})\]")
_QUESTION_REPLY = "<send_user_message_question_reply>"
_STRING = r'"\s*:\s*("(?:[^"\\]|\\.)*+")'
_FIELDS = {name: pattern(f'"{name}{_STRING}') for name in ("annotation", "question", "answer")}


def own_words(prompt: str) -> str:
    """Return what the person wrote in a prompt, which may be nothing."""
    text = manageable(prompt).strip()
    for _ in range(_MAX_LAYERS):
        if text == (text := _unwrap(text).strip()):
            break
    return text or ("[document]" if _ATTACHED in prompt else "")


def question_answered(prompt: str) -> str:
    """Return the agent's questions, if the prompt is the Codex app's envelope for the answers."""
    return "\n".join(_values("question", prompt)) if prompt.startswith(_QUESTION_REPLY) else ""


def _unwrap(text: str) -> str:
    if _NOT_TYPED.match(text):
        return ""
    if text.startswith(_QUESTION_REPLY):
        return "\n".join(_values("answer", text))
    if images := _IMAGES.match(text):
        return _beside_images(text[images.end() :]) or "[image]"
    if text.startswith(("#", "<")):
        heading = _REQUEST_HEADING.search(text) if _SECTION.match(text) else None
        if heading or _CONTEXT.match(text):
            context, request = (
                (text[: heading.start()], text[heading.end() :])
                if heading
                else (text, _after_cut(text))
            )
            remarks = *_values("annotation", context), *_COMMENT.findall(context), request
            return "\n".join(filter(None, map(str.strip, remarks)))
    if preamble := _MODE_PREAMBLE.match(text) or _BUILD_PLAN.match(text):
        return text[preamble.end() :]
    return _without_blocks(text) if text.startswith("<") or text.endswith(">") else text


def _beside_images(text: str) -> str:
    """Return the query in what Cursor writes below its `[Image]` lines."""
    _, opening, query = text.partition("<user_query>")
    if not opening:
        was_cut = text.endswith("</user_query>")
        query = _after_cut(text) if was_cut else text.partition("</image_files>")[2]
    return query.rsplit("</user_query>", 1)[0].strip()


def _without_blocks(text: str) -> str:
    start, end = 0, len(text)
    while opening := _OPENING_TAG.match(text, start):
        closing = f"</{opening[1]}>"
        if (closed_at := text.find(closing, opening.end())) < 0:
            # On a line of its own it opens a block, and in a sentence it is only mentioned.
            is_block = text.startswith(("\n", "\r"), opening.end())
            return _after_cut(text[start:]) if is_block else text[start:]
        start = skip(_RULE, text, closed_at + len(closing))
    while last := _CLOSING_TAG.search(text, max(start, end - _MAX_TAG_CHARS), end):
        if (opened_at := text.rfind(f"\n<{last[1]}", start, end)) < 0:
            break
        end = opened_at
        while end > start and text[end - 1].isspace():
            end -= 1
    return text[start:end]


def _after_cut(text: str) -> str:
    """Return what follows the last cut in a stripped text: a wrapper may have ended inside it."""
    cut = _CUT.match(text)
    return text[cut.end() :] if cut else ""


def _values(field: str, text: str) -> list[str]:
    """Read a field's strings out of JSON, which stripping may have cut short or broken."""
    found = []
    for quoted in _FIELDS[field].findall(text):
        try:
            found.append(orjson.loads(quoted))
        except orjson.JSONDecodeError:
            found.append(quoted[1:-1])
    return found
