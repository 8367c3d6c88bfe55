"""What stays on this machine: all that comes from an excluded project."""

from amnesia.errors import AmnesiaError
from amnesia.exchange.records import Record
from amnesia.store import Store, beliefs, projects, remote, rows
from amnesia.timeline import digest, hexadecimal


def identities(record: Record) -> list[int]:
    match record["record"]:
        case "project":
            return [alias["key"] for alias in record["aliases"]]
        case "change":
            return [record["key"]]
        case "distilled":
            return [digest("distilled", record["session"])]
    return []


class Withheld:
    """What is up there already stays in its bundle: it may be another machine's."""

    def __init__(self, store: Store) -> None:
        self.aliases = {
            key for name in store.settings.sync.exclude for key in _aliases(store, name)
        }
        self._sessions: set[str] = set()
        self._beliefs: set[int] = set()
        self._shared: set[int] = set()
        if self.aliases:
            self._sessions = {
                row["id"] for row in rows.sessions(store) if row["alias"] in self.aliases
            }
            self._beliefs = {b.key for b in beliefs.with_status(store) if b.project in self.aliases}
            self._shared = remote.records(store)

    def allows(self, record: Record) -> bool:
        if not self.aliases or self._shared.intersection(identities(record)):
            return True
        match record["record"]:
            case "project":
                return self.aliases.isdisjoint(identities(record))
            case "change":
                cited = (item["session"] for item in record["evidence"])
                return record["belief"] not in self._beliefs and self._sessions.isdisjoint(cited)
        return record["session"] not in self._sessions


def _aliases(store: Store, name: str) -> list[int]:
    """Of every project that has, or ever had, this name or id. A typo must not upload anything."""
    wanted = projects.without_id(name).casefold()
    found = {
        alias["project"]
        for alias in rows.of(store, "aliases")
        if wanted
        in {
            alias["name"].casefold(),
            (alias["chosen_name"] or "").casefold(),
            hexadecimal(alias["key"]),
        }
    }
    if not found:
        raise AmnesiaError(
            f"exclude under [sync] names {name!r}, which is no project here, so nothing was "
            "pushed. Mend or remove it; `amnesia projects` lists them."
        )
    return [key for project in found for key in projects.aliases_of(store, project)]
