"""The pages for learning and for the state of the installation."""

from dataclasses import dataclass

from fastapi import APIRouter, Response

from amnesia.core.belief import CURRENT, Belief, Status
from amnesia.core.period import Zone
from amnesia.distill import consolidation, offer
from amnesia.distill.distiller import with_backlog
from amnesia.distill.tasks import Distilled
from amnesia.memory import views
from amnesia.memory.views import BeliefView
from amnesia.model.access import Models
from amnesia.store import Store
from amnesia.web.api.learning import examined
from amnesia.web.pages.frame import Frame
from amnesia.web.reading import reading
from amnesia.web.site import Findings, Site

router = APIRouter()

_HEADINGS = _SERVED, _REWORDED, _RETIRED, _WAITING = (
    "Now served to your agents",
    "Reworded",
    "Retired, or merged into another",
    "Waiting for your yes or no",
)


@dataclass(frozen=True, slots=True)
class ShownFindings:
    findings: Findings
    groups: dict[str, list[tuple[BeliefView, str]]]
    """The beliefs under each heading, each with its earlier words if it was reworded."""


@router.get("/learn")
def learn(frame: Frame) -> Response:
    with reading() as (store, zone):
        models, left = Models(store, "distill"), with_backlog(store, Distilled())
        has_work = left.waiting or consolidation.task(store, models.batch_tokens)
        return frame(
            "learn.html",
            models=models,
            has_consent=models.has_consent,
            has_work=has_work,
            given_up=left.given_up,
            offer=offer,
            progress=frame.site.progress,
            found=found_by(frame.site, store, zone, "distill"),
        )


@router.get("/learn/estimate")
def estimate(frame: Frame) -> Response:
    """Say what learning would take. It makes every request, which is slow on a long history."""
    with reading() as (store, _):
        return frame("estimate.html", estimate=offer.estimate(store, Models(store, "distill")))


def found_by(site: Site, store: Store, zone: Zone, work: str) -> ShownFindings | None:
    """Show what this server's last such work found, with the beliefs as they stand now."""
    site.drop_forgotten(store)
    if (findings := site.findings.get(work)) is None:
        return None
    changed = views.listed(store, views.Filter(tuple(Status)))
    changed = [belief for belief in changed if belief.key in findings.changed]
    groups: dict[str, list[tuple[BeliefView, str]]] = {heading: [] for heading in _HEADINGS}
    for belief, view in zip(changed, views.show(store, changed, zone), strict=True):
        was = findings.changed[belief.key]
        if not belief.overruled:  # that was the person's doing
            earlier = was.text if was and was.text != belief.text else ""
            groups[_heading(belief, was)].append((view, earlier))
    return ShownFindings(findings, {heading: rows for heading, rows in groups.items() if rows})


def _heading(belief: Belief, was: Belief | None) -> str:
    if belief.status not in CURRENT:
        return _RETIRED
    if belief.status is Status.SUGGESTED or belief.is_doubted:
        return _WAITING
    is_reworded = was and was.status is Status.ACTIVE and was.text != belief.text
    return _REWORDED if is_reworded else _SERVED


@router.get("/status")
def status(frame: Frame) -> Response:
    with reading() as (store, zone):
        may_ask = Models(store, "ask").has_consent
        found = found_by(frame.site, store, zone, "run")
    return frame(
        "status.html",
        checkup=examined(quick=True),
        may_ask=may_ask,
        progress=frame.site.progress,
        found=found,
    )
