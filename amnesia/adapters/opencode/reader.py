"""OpenCode's files and both versions' tables. Ids are the same in all, so a copy counts once."""

from collections.abc import Callable, Iterator
from pathlib import Path

from amnesia.adapters.contract import Reading, Source
from amnesia.adapters.database import ClientDatabase, DatabaseReader
from amnesia.adapters.documents import document
from amnesia.adapters.event_builder import embedded, listed
from amnesia.adapters.fields import Record, mapping, moment, records, string
from amnesia.adapters.opencode import NAME, NEW_SESSIONS, messages_v2
from amnesia.adapters.opencode.messages import HEADLESS, add_message
from amnesia.core.timeline import Bookmark, Session

_MAX_SUBAGENT_DEPTH = 16
_PLACEHOLDER_TITLES = ("New session - ", "Child session - ")


def read(source: Source, bookmark: Bookmark | None) -> Reading:
    return Reader.read(source, bookmark) if source.in_place else _read_files(source)


class Reader(DatabaseReader):
    """Reads both versions' tables, since version 1 may still write to its own after an upgrade."""

    tables = ("session", "message", "part", "session_v2", "session_message", "session_part")

    def __init__(self, source: Source, database: ClientDatabase, *, hurried: bool) -> None:
        super().__init__(source, database, hurried=hurried)
        self._has_new = database.has_table(NEW_SESSIONS)
        self._has_old = database.has_table("session") or not self._has_new
        self._has_new_parts = database.has_table("session_part")

    def versions(self) -> Iterator[Record]:
        """List the sessions with their messages' times, which a session's own can lag behind."""
        tables = ["session"] * self._has_old + [NEW_SESSIONS] * self._has_new
        every = " UNION ALL ".join(f"SELECT id, time_updated, title FROM {t}" for t in tables)  # noqa: S608
        newest = f"SELECT id, max(time_updated) AS at, title FROM ({every}) GROUP BY id"  # noqa: S608
        sums = []
        if self._has_old:
            columns = self.database.row("SELECT * FROM message LIMIT 1")
            changed = "time_updated" if "time_updated" in columns else "length(data)"
            sums += [f"total({changed}) FROM message", "count(*) FROM part"]
        if self._has_new:
            sums += ["total(time_updated) FROM session_message"]
        if self._has_new_parts:
            sums += ["total(time_updated) FROM session_part"]
        marks = ", ".join(f"(SELECT {one} WHERE session_id = ?1)" for one in sums)
        for session in self.database.rows(f"{newest} ORDER BY at DESC"):
            yield session | self.database.row(f"SELECT {marks}", session["id"])

    def session(self, native_id: str) -> Session:
        header = self._header(native_id)
        session = _described(header, self._header)
        old = self._add_old_messages(session, native_id) if self._has_old else set()
        if self._has_new:
            if not (old or session.secondhand or header.get("time_viewed")):
                first = self.database.row(
                    "SELECT id, data FROM session_message WHERE session_id = ? AND type = 'user'"
                    " AND time_created >= ? ORDER BY seq",
                    native_id,
                    session.opened_at,
                )
                if messages_v2.is_from_command_line(embedded(first.get("data"))):
                    session.launcher = HEADLESS
            new = self._new_messages(native_id, besides=old)
            messages_v2.add_messages(session, new, self.reading.unknown)
        return session

    def _add_old_messages(self, session: Session, native_id: str) -> set[object]:
        """Add the messages of version 1, and return their ids."""
        added = set()
        for row in self.database.rows(
            "SELECT * FROM message WHERE session_id = ? ORDER BY time_created, id", native_id
        ):
            parts = self.database.rows(
                "SELECT id, data FROM part WHERE message_id = ? ORDER BY id", row["id"]
            )
            message = {"time": {"created": row["time_created"]}} | self._data(row)
            add_message(session, message, [self._data(part) for part in parts])
            added.add(row["id"])
        return added

    def _new_messages(self, native_id: str, besides: set[object]) -> Iterator[Record]:
        """List the messages of version 2. Its copies of old ones give tool calls other ids."""
        for row in self.database.rows(
            "SELECT * FROM session_message WHERE session_id = ? ORDER BY seq", native_id
        ):
            if row["id"] in besides:
                continue
            message = self._data(row) | {"type": row["type"]}
            if self._has_new_parts:  # where there are any, they replace the message's own content
                parts = self.database.rows(
                    "SELECT data FROM session_part WHERE message_id = ? ORDER BY ordinal", row["id"]
                )
                message["content"] = [self._json(part) for part in parts] or message.get("content")
            yield message

    def _header(self, native_id: str) -> Record:
        """Convert a session's rows to the shape of the older files."""
        old, new = (
            self.database.row(f"SELECT * FROM {table} WHERE id = ?", native_id) if there else {}  # noqa: S608
            for table, there in (("session", self._has_old), (NEW_SESSIONS, self._has_new))
        )
        row = max(new, old, key=lambda row: (bool(row), moment(row.get("time_updated"))))
        rules = listed(old.get("permission"))
        created = {"created": row.get("time_created")}
        return row | {"parentID": row.get("parent_id"), "time": created, "permission": rules}

    def _data(self, row: Record) -> Record:
        return self._json(row) | {"id": row["id"]}

    def _json(self, row: Record) -> Record:
        if not (data := embedded(row.get("data"))):
            self.report("has a message or part that is not valid JSON")
        return data


def _read_files(source: Source) -> Reading:
    reading, path = Reading(), Path(source.path)

    def load(file: Path) -> Record:
        return document(file, reading) | {"id": file.stem}

    def header(native_id: str) -> Record:
        file = path.parent / f"{Path(native_id).name}.json"
        return load(file) if file.is_file() else {}

    session = _described(load(path), header)
    for file in sorted(Path(source.companions[0]).glob("*.json")):
        parts = sorted(Path(source.root, "storage", "part", file.stem).glob("*.json"))
        add_message(session, load(file), [load(part) for part in parts])
    reading.sessions.append(session)
    return reading


def _described(header: Record, look_up: Callable[[str], Record]) -> Session:
    """Make the session that a header's messages belong to: for a subagent, the one at the top."""
    session = Session(NAME, string(header.get("id")), string(header.get("directory")))
    session.opened_at = moment(mapping(header.get("time")).get("created"))
    session.forked_from = string(header.get("fork_session_id"))
    above = header
    for _ in range(_MAX_SUBAGENT_DEPTH):
        if not (parent := string(above.get("parentID"))):
            break
        session.native_id, session.secondhand, above = parent, True, look_up(parent)
    if not (title := string(header.get("title"))).startswith(_PLACEHOLDER_TITLES):
        session.title = title
    # `opencode run` has nobody to ask, and says so in the session's rules.
    rules = ((r.get("permission"), r.get("action")) for r in records(header.get("permission")))
    if ("question", "deny") in rules and not session.secondhand:
        session.launcher = HEADLESS
    return session
