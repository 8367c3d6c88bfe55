"""What stays on this machine: all that comes from an excluded project or folder."""

from amnesia.core.errors import AmnesiaError
from amnesia.core.timeline import digest, hexadecimal
from amnesia.history.withheld import withheld
from amnesia.ops.exchange.records import Record
from amnesia.store import Store, beliefs, projects, remote, rows, tombstones
from amnesia.store.database import Row


def identities(record: Record) -> list[int]:
    match record["record"]:
        case "project":
            return [alias["key"] for alias in record["aliases"]]
        case "change":
            return [record["key"]]
        case "distilled" if reading := record.get("reading"):
            return [digest("reading", record["session"], record["until"], reading["at"])]
        case "distilled":
            return [digest("distilled", record["session"])]
    return []


class Excluded:
    """The filter for both `exclude` settings. What is uploaded already stays: it may be another's.

    While an excluded name is no project's, all that is new stays: a typo must not upload anything.
    """

    def __init__(self, store: Store) -> None:
        found = [_aliases(store, name) for name in store.settings.sync.exclude]
        self._everything = not all(found)
        held = withheld(store)
        found += (projects.aliases_of(store, project) for project in held.projects)
        self._aliases = {key for keys in found for key in keys}
        self._sessions, self._beliefs = set(held.sessions), set(held.beliefs)
        self._shared: set[int] = set()
        if found or held.sessions:
            self._sessions |= {row["id"] for row in rows.sessions(store) if self.keeps(row)}
            self._beliefs |= {
                b.key for b in beliefs.with_status(store) if b.project in self._aliases
            }
            self._shared = remote.records(store)

    def keeps(self, session: Row) -> bool:
        return (
            self._everything or session["alias"] in self._aliases or session["id"] in self._sessions
        )

    def allows(self, record: Record) -> bool:
        if self._shared.intersection(identities(record)):
            return True
        if self._everything:
            return False
        match record["record"]:
            case "project":
                return self._aliases.isdisjoint(identities(record))
            case "change":
                cited = (item["session"] for item in record["evidence"])
                return record["belief"] not in self._beliefs and self._sessions.isdisjoint(cited)
        return record["session"] not in self._sessions


def refuse_unknown_names(store: Store) -> None:
    for name in store.settings.sync.exclude:
        if not _aliases(store, name):
            raise AmnesiaError(
                f"exclude under [sync] names {name!r}, which is no project here, so only "
                "deletions were pushed. Mend or remove it; `amnesia projects` lists them."
            )


def without_forgotten(store: Store, record: Record) -> Record:
    """Remove from an uploaded session's record what has been forgotten since."""
    gone = tombstones.among(store, [event["key"] for event in record["events"]])
    events = []
    for event in record["events"]:
        if event["key"] not in gone:
            events.append(event)
        elif gone[event["key"]][0] == "words":
            events.append(
                event | {"text": rows.text_of(store, event["key"]) or tombstones.FORGOTTEN}
            )
    title = "" if tombstones.has_lost_title(store, record["id"]) else record["title"]
    return record | {"events": events, "title": title}


def _aliases(store: Store, name: str) -> list[int]:
    """Return the aliases of every project that has, or ever had, this name or id."""
    wanted = projects.without_id(name).casefold()
    found = {
        alias["project"]
        for alias in rows.of(store, "aliases")
        if wanted == hexadecimal(alias["key"])
        or wanted in {alias["name"].casefold(), (alias["chosen_name"] or "").casefold()}
    }
    return [key for project in found for key in projects.aliases_of(store, project)]
