"""Antigravity CLI: one JSON Lines file a conversation, in a folder inside Gemini CLI's."""

from collections.abc import Iterator
from pathlib import Path

from amnesia.adapters.contract import Client, OnError, Source, deferred
from amnesia.adapters.files import is_file

NAME = "antigravity-cli"
# The second has the same steps, with long fields cut.
_TRANSCRIPTS = ("transcript_full.jsonl", "transcript.jsonl")


def _find(root: str, on_error: OnError) -> Iterator[Source]:
    try:
        conversations = sorted(Path(root, "brain").iterdir())
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError as error:
        on_error(error)
        return
    for folder in conversations:
        files = (folder / ".system_generated" / "logs" / name for name in _TRANSCRIPTS)
        if file := next((file for file in files if is_file(file, on_error)), None):
            yield Source(NAME, root, folder.name, str(file))


CLIENT = Client(
    name=NAME,
    label="Antigravity CLI",
    homes=lambda: [Path.home() / ".gemini" / "antigravity-cli"],
    find=_find,
    read=deferred(f"{__name__}.reader", "Reader.read"),
    read_tail=deferred(f"{__name__}.reader", "Reader.read_tail"),
    resume="agy --conversation",
    records_refusals=False,
    records_interruptions=False,
)
