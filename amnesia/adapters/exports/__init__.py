"""ChatGPT and Claude.ai, which leave nothing on disk: their history comes in export archives."""

from amnesia.adapters.contract import Client

CHATGPT = Client(
    "chatgpt", "ChatGPT", records_limits=False, records_refusals=False, records_interruptions=False
)
CLAUDE_AI = Client(
    "claude-ai",
    "Claude.ai",
    records_limits=False,
    records_refusals=False,
    records_interruptions=False,
)
