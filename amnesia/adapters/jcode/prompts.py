"""Telling what a person typed from what jcode types for them, which it does not mark."""

from amnesia.adapters.fields import Record, blocks, string
from amnesia.core.timeline import Kind

SWARM_BRIEF = "SWARM COMPLETION REPORT REQUIRED"
SCHEDULED = "[Scheduled task]"
INTERRUPTED = "[User interrupted:"
RECOVERED = "Recovered from crashed session"

_MACHINE = (
    # Context, notices and headers
    *("<system-reminder>", "[System reminder:", "[NOTIFICATION]", "**Background task**"),
    *("Shell command · ", "[Imported session:", RECOVERED, SCHEDULED),
    # Automatic follow-ups, in their present and past wordings
    *("[auto] ", "[automated ", "All todos are done. Todo confidence summary:"),
    *("Your completion confidence ", "Your hill-climbability", "Your feedback loop is not closed"),
    *("Your understanding of the user's intent", "Understand the user's intent better"),
    *("Improve the goal's feedback loop", "Before you treat this turn as finished"),
    # Retries after a refusal
    *("Reassess the user's request using", "Review the request again and distinguish"),
    "Perform one final, independent policy check",
    # Autonomous modes and their briefs
    *("Continue working toward the active Jcode mission.", "Begin your ambient cycle."),
    *("You are the automatic ", "You are the one-shot ", "You are the Overnight Coordinator"),
    "You are now the visible Overnight Coordinator",
)
_MODES = ("plan", "improve", "refactor")


def text_of(message: Record) -> str:
    """Join a message's text blocks, chosen by type: reasoning blocks have a `text` too."""
    texts = (b.get("text") for b in blocks(message.get("content")) if b.get("type") == "text")
    return "\n".join(map(string, texts)).strip()


def opening(messages: list[Record]) -> str:
    """Return the text that started the first turn, whoever wrote it."""
    texts = (text_of(message) for message in messages if message.get("role") == "user")
    return next((text for text in texts if text and not text.startswith("<system-")), "")


def classify(message: Record) -> tuple[Kind, str] | None:
    """Work out what the person did in a user message that holds no tool result."""
    text = text_of(message)
    if text.startswith(INTERRUPTED):
        return Kind.INTERRUPT, ""
    if message.get("display_role") or _is_machine_text(text):
        return None
    if command := _slash_command(text):
        return Kind.COMMAND, command
    parts = [text.removeprefix("[transcription] ")]
    if any(block.get("type") == "image" for block in blocks(message.get("content"))):
        parts.append("[image]")
    typed = "\n".join(filter(None, parts))
    return (Kind.PROMPT, typed) if typed else None


def _is_machine_text(text: str) -> bool:
    poke = (
        text.startswith("You have ")
        and " incomplete todo" in text
        and text.endswith("update the todo tool.")
    )
    return poke or text.startswith(_MACHINE) or SWARM_BRIEF in text


def _slash_command(text: str) -> str:
    """Recognise a slash command by its expansion, which is all that jcode stores."""
    if text.startswith("Make interactive, logical commits"):
        return "/commit"
    if not text.startswith("You are entering "):
        return ""
    mode = next((mode for mode in _MODES if mode in text[:60].lower()), "mode")
    goal = text.partition("Goal: ")[2].partition("\n")[0]
    return f"/{mode} {goal}".strip()
