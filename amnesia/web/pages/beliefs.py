"""Beliefs, one belief, team rules and the brief."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from amnesia.core.belief import MAX_TEXT_CHARS, PERSON, Origin, Status, Type
from amnesia.history.live import LiveProject
from amnesia.memory import guards, views
from amnesia.memory.team import following
from amnesia.serving.brief.compose import brief as compose_brief
from amnesia.serving.guards import trial as guard_trial
from amnesia.serving.setup.checks import NONE_GUARDING, guarding_clients
from amnesia.store import Store, history, projects
from amnesia.store.beliefs import with_status
from amnesia.web import by_date
from amnesia.web.api import beliefs as api
from amnesia.web.api.sessions import summaries
from amnesia.web.pages.frame import PAGE_SIZE, Frame
from amnesia.web.reading import Limit, Page, Paging, project_or_latest, reading
from amnesia.web.rendering import render

router = APIRouter()

_MAX_QUOTES = 20


class _BeliefPageFilter(api.BeliefFilter):
    limit: Limit = PAGE_SIZE
    listing: by_date.Listing | None = None


@router.get("/beliefs")
def beliefs(wanted: Annotated[_BeliefPageFilter, Query()], frame: Frame) -> Response:
    # A belief that was corrected to other words is retracted, but its tab is Replaced.
    if wanted.status == [Status.SUPERSEDED]:
        wanted.status, wanted.replaced = [Status.SUPERSEDED, Status.RETRACTED], True
    elif wanted.status == [Status.RETRACTED]:
        wanted.replaced = False
    with reading() as (store, zone):
        found, days = api.chosen(store, wanted, zone, with_global=True), {}
        if wanted.listing:
            dated = by_date.dated(wanted.listing, found, zone)
            found, days = [b for _, b in dated], {b.id: day for day, b in dated}
        shown = views.show(store, found[wanted.cut], zone)
        ids = {belief.replaced_by for belief in shown}
        successors = {b.id: b for b in with_status(store) if b.id in ids} if any(ids) else {}
        unfollowed = len(following.unfollowed(store))
    return frame(
        "beliefs.html",
        page=api.BeliefPage(shown, len(found), wanted.limit, wanted.offset),
        suggested=sum(belief.status is Status.SUGGESTED for belief in found),
        days=days,
        successors=successors,
        unfollowed=unfollowed,
        types=Type,
        origins=Origin,
        longest=MAX_TEXT_CHARS,
    )


@router.get("/beliefs/{belief}")
def belief(belief: str, paging: Annotated[Paging, Query()], frame: Frame) -> Response:
    why = api.why(belief)
    quotes = sorted(why.belief.evidence, key=lambda quote: quote.at, reverse=True)
    shown = quotes[paging.offset :][:_MAX_QUOTES]
    with reading() as (store, zone):
        cited = filter(None, (history.session(store, quote.session) for quote in shown))
        titles = {session.id: session.title for session in summaries(store, list(cited), zone)}
        is_unenforced = why.belief.guards and not guarding_clients(store.home)
    page = Page(len(quotes), _MAX_QUOTES, paging.offset)
    return frame(
        "belief.html",
        why=why,
        quotes=shown,
        titles=titles,
        page=page,
        guard_warning=NONE_GUARDING if is_unenforced else "",
    )


@router.post("/beliefs/{belief}/trial")
def trial(belief: str, wanted: api.Guarding) -> Response:
    """Try guards on the transcripts, and return the outcome as a piece of the page."""
    patterns = wanted.patterns()
    with reading() as (store, zone):
        found = guards.guardable(store, belief, author=PERSON)
        tried = guard_trial.preview(store, found, patterns, zone)
    return render("trial.html", id=found.id, guards=patterns, tried=tried)


@router.get("/brief")
def brief(frame: Frame, project: str | None = None, client: str = "") -> Response:
    with reading() as (store, _):
        name = project_or_latest(store, project)
        briefs = {} if name else _all_briefs(store, client)
    return frame("brief.html", project=name, briefs=briefs | {name: api.context(name, client).text})


def _all_briefs(store: Store, client: str) -> dict[str, str]:
    """Compose the brief of each project with beliefs of its own. Handoffs are slow to make."""
    known = {belief.project for belief in with_status(store, [Status.ACTIVE])}
    briefs = {}
    for project in sorted(projects.by_key(store).values(), key=lambda p: p.name.casefold()):
        if project.key in known:
            here = LiveProject.of_project(store, project.key)
            briefs[project.name] = compose_brief(here, client).text
    return briefs


@router.get("/team")
def team(frame: Frame) -> Response:
    with reading() as (store, _):
        clones = following.clones(store)
    return frame("team.html", clones=clones)
