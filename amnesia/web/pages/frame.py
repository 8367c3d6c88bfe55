"""What every page has around it: the filters, and the picker of dates."""

from calendar import monthrange
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cache, partial
from typing import Annotated

from fastapi import Depends, Request
from starlette.responses import HTMLResponse

from amnesia.core import phrases
from amnesia.core.belief import Status
from amnesia.core.errors import UsageError
from amnesia.core.period import DEFAULT_DAYS, EARLIEST_DAY, LATEST_DAY, Period
from amnesia.history.projects import labels_for_namesakes
from amnesia.store import Store, beliefs, history, paging, projects
from amnesia.web.reading import ScopeQuery, project_key, reading
from amnesia.web.rendering import render
from amnesia.web.site import ThisSite

PAGE_SIZE = 50
_SCOPE = ("days", "since", "until", "all", "tz", "project", "client", "automated")


@dataclass(slots=True)
class _Frame:
    request: Request
    site: ThisSite

    def __call__(self, template: str, **shown: object) -> HTMLResponse:
        query = {name: value for name, value in self.request.query_params.items() if value}
        query.pop("token", None)
        with reading() as (store, _):
            names = sorted((p.name for p in projects.by_key(store).values()), key=str.casefold)
            labels = labels_for_namesakes(store)
            clients = history.clients(store)
            waiting = _waiting(store, query.get("project"))
        return render(
            template,
            path=self.request.url.path,
            query=query,
            scope={name: query[name] for name in _SCOPE if name in query},
            demo=self.site.demo,
            projects=names,
            project_labels=labels,
            clients=clients,
            waiting=waiting,
            picker=cache(partial(_picker, query)),
            end_of_month=_end_of_month,
            **shown,
        )


Frame = Annotated[_Frame, Depends()]


def _waiting(store: Store, name: str | None) -> int:
    """Count the suggestions that the Beliefs page lists when this project is chosen."""
    try:
        project = project_key(store, name)
    except UsageError:  # a session's page outlives the name of the project that led to it
        project = None
    suggested = beliefs.with_status(store, [Status.SUGGESTED])
    return sum(project is None or beliefs.is_in_scope(belief, project) for belief in suggested)


@dataclass(frozen=True, slots=True)
class Picker:
    period: Period
    years: dict[int, list[tuple[date, bool]]]
    """Each month's first day, and whether there was a session in it. The newest year is first."""
    limits: tuple[date, date] = (EARLIEST_DAY, LATEST_DAY)

    @property
    def month(self) -> date | None:
        """The period's first day, if it is one whole month."""
        first = self.period.first
        return first if first.day == 1 and self.period.last == _end_of_month(first) else None

    @property
    def label(self) -> str:
        first, last, _ = self.period
        return f"{phrases.month(first)} {first.year}" if self.month else phrases.days(first, last)


def _picker(query: Mapping[str, str], default_days: int = DEFAULT_DAYS) -> Picker:
    scope = ScopeQuery.model_validate(query)
    with reading() as (store, _):
        zone, ends = scope.zone(store), paging.ends(store)
    period = scope.options(zone, default_days).resolve(
        zone, (min(ends), max(ends)) if ends else None
    )
    worked = {zone.day(at).replace(day=1) for at in ends}
    years = {
        year: [(first := date(year, month, 1), first in worked) for month in range(1, 13)]
        for year in sorted({month.year for month in worked}, reverse=True)
    }
    return Picker(period, years)


def _end_of_month(day: date) -> date:
    return day.replace(day=monthrange(day.year, day.month)[1])
