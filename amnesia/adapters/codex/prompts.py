"""Telling what a person typed from the other text that Codex sends as user input."""

from amnesia.adapters.fields import Record, blocks, mapping, string
from amnesia.core.strip.wrappers import own_words

HEARTBEAT = "<heartbeat>"
GIVEN_PLAN = "PLEASE IMPLEMENT THIS PLAN:"
SELF_STARTED = (
    HEARTBEAT,
    GIVEN_PLAN,
    "<goal_context>",
    "<codex_internal_context",
)
"""How the messages begin by which Codex starts a turn without a prompt."""

_MACHINE = (
    *(*SELF_STARTED, "# agents.md instructions", "<instructions>", "<user_instructions>"),
    *("<environment_context>", "<recommended_plugins>", "<skill>", "<turn_aborted>"),
    *("<subagent_notification>", "<agent_message_board_notification>", "<hook_prompt"),
    *("<external_", "<permissions", "<collaboration_mode>", "<app-context>", "<image", "</image>"),
    *("<user_shell_command>", "<user_action>", "warning: apply_patch was requested"),
    *("warning: the maximum number of unified exec", "warning: your account was flagged"),
)
_IMAGE_BLOCKS = frozenset({"image", "input_image", "local_image", "localImage"})


def typed_text(content: object, *, has_image: bool = False) -> str:
    """Extract the person's words from a message, judging each block alone."""
    parts = []
    for block in blocks(content):
        has_image = has_image or string(block.get("type")) in _IMAGE_BLOCKS
        text = string(block.get("text")).strip()
        if not text[:64].lower().startswith(_MACHINE) and (text := own_words(text)):
            parts.append(text)
    return "\n".join([*parts, "[image]"] if has_image else parts)


def labelled_blocks(item: Record) -> list[Record]:
    """Return a user item's blocks, less those that newer builds label as other than input."""
    content = blocks(item.get("content"))
    labels = mapping(item.get("internal_chat_message_metadata_passthrough")).get(
        "content_item_kinds"
    )
    if not isinstance(labels, list) or len(labels) != len(content):
        return content
    pairs = zip(content, map(string, labels), strict=True)
    return [block for block, label in pairs if label in {"user.text", "user.image", "unknown"}]
