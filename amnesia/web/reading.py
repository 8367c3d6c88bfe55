"""What a request asks about: the store, a part of history, and a page of a list."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, model_validator

from amnesia.core.dates import parse_ends
from amnesia.core.period import DEFAULT_DAYS, PeriodOptions, Zone
from amnesia.history.projects import last_own_session
from amnesia.history.selection import Selection, select
from amnesia.serving.opening import open_user_store
from amnesia.store import Store, projects

Limit = Annotated[int, Field(ge=1, le=1000)]


@contextmanager
def reading() -> Iterator[tuple[Store, Zone]]:
    """Open the store to read. Call it in the route: a connection must stay in one thread."""
    with open_user_store() as store, store.snapshot():
        yield store, zone_of(store)


def zone_of(store: Store) -> Zone:
    return Zone.named(store.settings.timezone)


def project_key(store: Store, name: str | None) -> int | None:
    return projects.find(store, name).key if name else None


def project_or_latest(store: Store, name: str | None) -> str:
    """Name the project asked for or, unless all were chosen by a blank, the last worked in."""
    if name is not None:
        return name and projects.find(store, name).name
    latest = last_own_session(store)
    return (latest and latest.project_name) or ""


class Parameters(BaseModel):
    model_config = ConfigDict(validate_by_name=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        """Drop the empty fields that a form sends."""
        return {name: value for name, value in given.items() if value not in ("", [""])}


class Paging(Parameters):
    limit: Limit = 100
    offset: int = Field(default=0, ge=0, le=10**9)

    @property
    def rows(self) -> range:
        return range(self.offset, self.offset + self.limit)

    @property
    def cut(self) -> slice:
        return slice(self.offset, self.offset + self.limit)


@dataclass(frozen=True)
class Page:
    total: int
    limit: int
    offset: int


class ScopeQuery(Parameters):
    """A period, project and client, as in the command line's options of the same names."""

    days: int | None = Field(default=None, ge=1)
    since: str | None = None
    until: str | None = None
    everything: bool = Field(default=False, alias="all")
    tz: str | None = None
    project: str | None = None
    client: str | None = None

    def zone(self, store: Store) -> Zone:
        return Zone.named(self.tz) if self.tz else zone_of(store)

    def options(self, zone: Zone, default_days: int = DEFAULT_DAYS) -> PeriodOptions:
        since, until = parse_ends(self.since, self.until, zone)
        return PeriodOptions(self.days, since, until, self.everything, default_days)

    @contextmanager
    def selected(self, default_days: int = DEFAULT_DAYS) -> Iterator[tuple[Store, Selection]]:
        with reading() as (store, _):
            zone = self.zone(store)
            options = self.options(zone, default_days)
            yield store, select(store, options, zone, project=self.project, client=self.client)
