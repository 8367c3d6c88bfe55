"""The overview, the card and the work log."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import Field

from amnesia.core import phrases
from amnesia.core.belief import Status
from amnesia.core.dates import parse_ends
from amnesia.core.period import Zone
from amnesia.measure.window import Window
from amnesia.memory import views
from amnesia.report import builder as reports
from amnesia.report import labels, memory_summary, tables, work_log
from amnesia.report.builder import Report
from amnesia.report.repeated import times_said
from amnesia.serving.brief.effect import how_to_know
from amnesia.store import Store, beliefs
from amnesia.web import by_date, charts
from amnesia.web.api.beliefs import BeliefFilter, chosen
from amnesia.web.api.figures import CardOptions
from amnesia.web.api.sessions import summaries
from amnesia.web.failures import looking_up
from amnesia.web.pages.frame import PAGE_SIZE, Frame
from amnesia.web.reading import Limit, Page, Paging, ScopeQuery, project_key, reading
from amnesia.web.rendering import render

router = APIRouter()

_DATED = 4
_TOTALS = ("active_hours", "hands_on_hours", "automated_hours", "sessions", "prompts")
# The fact behind each row of the report's tables.
_ROWS = {
    "Typical stretch": "stretches",
    "Longest stretch": "stretches",
    "Typical break": "breaks",
    "Longest streak": "streaks",
    "Sessions at once": "parallel_hours",
    "Project switches": "project_switches",
    "Client switches": "client_switches",
    "Typical session": "prompts_per_session",
    "Typical prompt": "prompt_characters",
    "Interruptions": "interruptions",
    "Refused tool calls": "refusals",
    "Failed tool calls": "tool_failures",
    "Usage-limit stops": "limit_stops",
}


class _Overview(ScopeQuery):
    day: str | None = None
    skipped: int = Field(default=0, ge=0)


class _Figure(ScopeQuery, Paging):
    limit: Limit = PAGE_SIZE


@router.get("/")
def overview(wanted: Annotated[_Overview, Query()], frame: Frame) -> Response:
    with wanted.selected() as (store, selection):
        report, window = reports.counted(store, selection)
        shown = {} if report.is_empty else _pictures(store, report, window, wanted.day)
        project = project_key(store, wanted.project)
        known = memory_summary.known(store, project, selection.period.zone)
        shown |= _memory(store, wanted, selection.period.zone)
    title = labels.title(selection)
    return frame("overview.html", report=report, title=title, known=known, **shown)


@router.get("/spared")
def spared(project: str | None = None) -> Response:
    """Render what memory has spared the person. It searches for each rule, so it comes later."""
    with reading() as (store, _):
        found = memory_summary.spared(store, project_key(store, project))
    return render("spared.html", spared=found)


@router.get("/remarks")
def remarks(scope: Annotated[ScopeQuery, Query()], frame: Frame) -> Response:
    """Render the part of the overview that reads words. It is slower, so it is fetched later."""
    with scope.selected() as (store, selection):
        report = reports.build(store, selection)
    step = how_to_know(report.served)
    return frame("remarks.html", report=report, how_to_know=step, not_learned=labels.NOT_LEARNED)


@router.get("/repeated/{belief}")
def repeated(belief: str, wanted: Annotated[_Figure, Query()], frame: Frame) -> Response:
    """List the occurrences behind a count of "What you keep saying"."""
    with wanted.selected() as (store, selection), looking_up():
        (said,) = times_said(store, [beliefs.find(store, belief)], selection)
    return frame(
        "repeated.html",
        said=said,
        title=labels.title(selection),
        quotes=said.occurrences[::-1][wanted.cut],
        page=Page(said.times, wanted.limit, wanted.offset),
    )


@router.get("/figures/{name}")
def figure(name: str, wanted: Annotated[_Figure, Query()], frame: Frame) -> Response:
    with wanted.selected() as (store, selection):
        report, _ = reports.counted(store, selection)
        if (fact := report.figures().get(name)) is None:
            raise HTTPException(HTTPStatus.NOT_FOUND, f"The report has no figure named {name!r}.")
        counted = set(fact.basis.sessions)
        behind = [session for session in reversed(selection.sessions) if session.id in counted]
        listed = summaries(store, behind[wanted.cut], selection.period.zone)
    rows = (*tables.rhythm(report.facts).rows, *tables.conversation(report.facts).rows)
    values = [(value, label.lower()) for label, value in rows if _ROWS.get(label) == name]
    if name == "cost" and report.cost.value and report.cost.value.dollars is not None:
        values = [(phrases.dollars(report.cost.value.dollars), "at list price")]
    return frame(
        "figure.html",
        name=name.replace("_", " ").replace("hands on", "hands-on").capitalize(),
        values=[_totals(report)[name]] if name in _TOTALS else values,
        title=labels.title(selection),
        basis=fact.basis,
        sessions=listed,
        page=Page(len(behind), wanted.limit, wanted.offset),
    )


@router.get("/card")
def card(options: Annotated[CardOptions, Query()], frame: Frame) -> Response:
    return frame("card.html", card=options.card(), options=options)


def _memory(store: Store, wanted: _Overview, zone: Zone) -> dict[str, object]:
    """Pick the suggestion to ask about, the latest decisions, and what was learned lately."""
    current = chosen(store, BeliefFilter(project=wanted.project), zone, with_global=True)
    served = [belief for belief in current if belief.status is Status.ACTIVE]
    waiting = [belief for belief in current if belief.status is Status.SUGGESTED]
    place = wanted.skipped % len(waiting) if waiting else 0
    decisions = by_date.dated("decisions", served, zone)[:_DATED]
    others = (belief for belief in served if all(belief != shown for _, shown in decisions))
    return {
        "suggestion": next(iter(views.show(store, waiting[place : place + 1], zone)), None),
        "skipped": place,
        "decisions": decisions,
        "lately": by_date.dated("lately", others, zone)[:_DATED],
    }


def _totals(report: Report) -> dict[str, tuple[str, str]]:
    return dict(zip(_TOTALS, tables.totals(report.facts), strict=False))


def _pictures(
    store: Store, report: Report, window: Window, chosen_day: str | None
) -> dict[str, object]:
    facts, selection, period = report.facts, report.selection, report.selection.period
    days = facts.days.value or []
    day, _ = parse_ends(chosen_day, None, period.zone)
    if not (day and period.first <= day <= period.last):
        day = charts.fullest_day(window)
    timeline = charts.timeline(window, day)
    drawn = [s for s in selection.sessions if timeline and s.id in timeline.sessions]
    worked = [d.date for d in days if d.active_hours]
    return {
        "headline": labels.headline(report),
        "cost_in_words": labels.cost(report),
        "notes": labels.notes(report),
        "totals": _totals(report),
        "tables": tables,
        "row_facts": _ROWS,
        "calendars": charts.calendars(days),
        "weekdays": charts.hours_by_weekday(window),
        "day": day,
        "day_before": max((d for d in worked if d < day), default=None),
        "day_after": min((d for d in worked if d > day), default=None),
        "timeline": timeline,
        "summaries": {summary.id: summary for summary in summaries(store, drawn, period.zone)},
    }


@router.get("/log")
def log(scope: Annotated[ScopeQuery, Query()], frame: Frame) -> Response:
    with scope.selected(work_log.DEFAULT_DAYS) as (store, selection):
        built = work_log.build(store, selection)
    return frame(
        "log.html",
        log=built,
        title=labels.title(selection),
        words=work_log,
        default_days=work_log.DEFAULT_DAYS,
    )
