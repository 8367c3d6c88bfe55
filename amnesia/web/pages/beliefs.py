"""Beliefs, one belief, and the brief."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from amnesia.belief import LONGEST_TEXT, Origin, Type
from amnesia.web.api import beliefs as api
from amnesia.web.pages.frame import PAGE_SIZE, Frame
from amnesia.web.reading import Limit, Paging

router = APIRouter()

_MOST_QUOTES = 20


class _Filter(api.BeliefFilter):
    limit: Limit = PAGE_SIZE


@router.get("/beliefs")
def beliefs(wanted: Annotated[_Filter, Query()], frame: Frame) -> Response:
    page = api.beliefs(wanted)
    return frame("beliefs.html", page=page, types=Type, origins=Origin, longest=LONGEST_TEXT)


@router.get("/beliefs/{belief}")
def belief(belief: str, paging: Annotated[Paging, Query()], frame: Frame) -> Response:
    why = api.why(belief)
    page = {"total": len(why.belief.evidence), "limit": _MOST_QUOTES, "offset": paging.offset}
    quotes = sorted(why.belief.evidence, key=lambda quote: quote.at, reverse=True)
    return frame("belief.html", why=why, quotes=quotes[paging.offset :][:_MOST_QUOTES], page=page)


@router.get("/brief")
def brief(frame: Frame, project: str = "", client: str = "") -> Response:
    return frame("brief.html", text=api.context(project, client).text)
