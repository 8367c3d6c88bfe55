"""What every page has around it."""

from dataclasses import dataclass
from functools import cache, partial
from typing import Annotated

from fastapi import Depends, Request
from starlette.responses import HTMLResponse

from amnesia.core.belief import Status
from amnesia.history.projects import labels_for_namesakes
from amnesia.store import beliefs, history, projects
from amnesia.web import periods
from amnesia.web.reading import reading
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
            waiting = len(beliefs.keys_with(store, [Status.SUGGESTED]))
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
            picker=cache(partial(periods.picker, query)),
            end_of_month=periods.end_of_month,
            **shown,
        )


Frame = Annotated[_Frame, Depends()]
