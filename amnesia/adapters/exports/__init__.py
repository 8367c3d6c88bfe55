"""ChatGPT and Claude.ai, which leave nothing on disk: their history comes in export archives."""

from amnesia.adapters.contract import Client, Reading


def _imported(name: str, label: str) -> Client:
    return Client(
        name=name,
        label=label,
        version=1,
        roots=list,
        find=lambda _root, _on_error: (),
        read=lambda _source, _bookmark: Reading(),
        records_limits=False,
        records_refusals=False,
    )


CHATGPT = _imported("chatgpt", "ChatGPT")
CLAUDE_AI = _imported("claude-ai", "Claude.ai")
