"""`history.jsonl`: every typed prompt, which outlives the transcripts.

Its sessions are stand-ins, which the store drops in favour of a transcript.
"""

from pathlib import Path

from amnesia.adapters.append_only import GrowingReader, ReaderState, UnreadableRecordError
from amnesia.adapters.claude_code import layout
from amnesia.adapters.contract import Reading, Source
from amnesia.adapters.event_builder import SLASH_COMMAND, EventBuilder, stand_in
from amnesia.adapters.fields import Record, moment, string
from amnesia.adapters.files import ignore, walk
from amnesia.core.timeline import DAY, Bookmark, Session, digest, hexadecimal


class Reader(GrowingReader[ReaderState]):
    record_start = '{"display"'
    state_type = ReaderState

    def __init__(self, source: Source, bookmark: Bookmark | None) -> None:
        super().__init__(source, bookmark)
        self._sessions: dict[str, Session] = {}
        files = walk(str(Path(source.root, "projects")), ignore, depth=1)
        self._on_disk = {file.name.removesuffix(".jsonl") for file in files}

    def feed(self, record: Record) -> None:
        text, folder = string(record.get("display")).strip(), string(record.get("project"))
        # `/resume` and its like are filed under sessions that never came to be.
        if not text or text.startswith("!") or SLASH_COMMAND.match(text):
            return
        if not (at := moment(record.get("timestamp"))):
            raise UnreadableRecordError("a prompt without a usable timestamp")
        # Early lines name no session, so a folder's day stands for one.
        day = f"history-{hexadecimal(digest(folder, at // DAY))}"
        native_id = string(record.get("sessionId")) or day
        if native_id not in self._on_disk:
            session = self._sessions.setdefault(native_id, stand_in(layout.NAME, native_id, folder))
            session.enter(folder, at)
            EventBuilder(session, digest(layout.NAME, layout.HISTORY, at, text), at).prompt(text)

    def describe_session(self) -> None:
        """Do nothing, since the file belongs to no one session."""

    def result(self) -> Reading:
        self.reading.sessions += self._sessions.values()
        self.reading.shared = True
        return self.reading
