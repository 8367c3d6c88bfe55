"""Running a pass or a distillation, and the state of the installation."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from amnesia.core import journal, phrases
from amnesia.core.belief import Belief, Origin
from amnesia.core.errors import AlreadyRunningError, AmnesiaError
from amnesia.core.period import Zone
from amnesia.distill import offer
from amnesia.distill.batches import due
from amnesia.distill.distiller import Planned, planned
from amnesia.distill.tasks import Distilled, StoppedError
from amnesia.history.ingest.pipeline import Ingested, ingest
from amnesia.model.access import Models
from amnesia.ops import doctor, hourly
from amnesia.ops.pass_summary import summarize
from amnesia.ops.sync.distilling import distill_in_turn
from amnesia.serving.opening import load_home, open_user_store
from amnesia.store import Store, beliefs, distilled
from amnesia.web.long_work import until_shutdown
from amnesia.web.reading import reading
from amnesia.web.site import Findings, PassProgress, Site, ThisSite

router = APIRouter()


class Distilling(BaseModel):
    consent: bool = Field(default=False, description="As `--yes`: it is given and recorded.")
    retry: bool = Field(default=False, description="Try again the sessions given up on.")


@router.post("/run")
async def run(site: ThisSite) -> dict[str, hourly.Outcome]:
    """Run the hourly pass, and say what each stage did once it has ended."""
    return await until_shutdown(lambda: _run(site))


@router.get("/run")
def progress(site: ThisSite) -> PassProgress:
    """Say how far a pass or a distillation that this server runs has come."""
    return site.progress


@router.get("/distill")
def plan() -> dict[str, list[Planned]]:
    """Show the exact requests that distilling would send. Nothing is sent."""
    with reading() as (store, _):
        return {"planned": list(planned(store, Models(store, "distill")))}


@router.post("/distill")
async def distill(site: ThisSite, asked: Distilling | None = None) -> Distilled:
    """Have a model read the due sessions, and say what came of it once it has ended."""
    return await until_shutdown(lambda: _distill(site, asked or Distilling()))


@router.delete("/distill")
def stop(site: ThisSite) -> PassProgress:
    """End this server's distillation once the request under way is answered."""
    site.is_stopping = True
    return site.progress


def require_consent(models: Models, what_is_sent: str, *, given: bool) -> None:
    if models.has_consent:
        return
    if not given:
        raise HTTPException(
            HTTPStatus.FORBIDDEN,
            f"Nothing was sent. {what_is_sent} {models.consent_notice} To send this to "
            f"{models.destination}, ask again with `consent`.",
        )
    models.record_consent()


def _run(site: Site) -> dict[str, hourly.Outcome]:
    def advance(done: int, total: int) -> None:
        site.progress = PassProgress("reading", done, total, message="Reading transcripts…")

    def read(store: Store) -> Ingested:
        try:
            return ingest(store, advance)
        finally:
            site.progress = PassProgress("learning", message="Learning…")

    with open_user_store() as store, _working(site, store, "run") as found:
        stages = hourly.run_pass(store, read, found.episodes.append)
        # The last sentence says what was learned, which comes first here.
        *others, learned = summarize(stages, most_episodes=0)
        found.sentences = [learned, *others]
        if any("error" in outcome for outcome in stages.values()):
            found.trouble = "A part of the pass failed."
    return stages


def _distill(site: Site, asked: Distilling) -> Distilled:
    with open_user_store() as store:
        models = Models(store, "distill")
        if not models.has_credentials:
            raise AmnesiaError(models.how_to_add_key)
        terms = f"{offer.WHAT_IS_SENT} {offer.what_consent_covers(models, 'you withdraw it')}"
        require_consent(models, terms, given=asked.consent)
        with _working(site, store, "distill") as found:
            if asked.retry:
                distilled.clear_failures(store)
            if not hourly.last_pass(store.home):
                hourly.learn_without_a_model(store)
            total = len(due(store))

            def announce(sessions: int) -> None:
                if site.is_stopping:
                    raise StoppedError("You stopped it.")
                _announce(site, models, sessions, max(total - len(due(store)), 0), total)

            done = distill_in_turn(store, models, announce)
            found.trouble = _trouble(done)
            # A run that went wrong and read nothing would be summed up as done, or as needless.
            summary, *details = offer.outcome(done).splitlines()
            has_summary = done.sessions or not found.trouble
            found.sentences = [summary, *details] if has_summary else details
    return done


def _trouble(done: Distilled) -> str:
    why = " ".join(dict.fromkeys(filter(None, (*done.bad_answers, done.stopped))))
    if done.failed or (done.bad_answers and not done.sessions):
        return f"It failed. {why}"
    return why and f"{'It stopped early' if done.stopped else 'A part of it failed'}. {why}"


def _announce(site: Site, models: Models, sessions: int, done: int, total: int) -> None:
    doing = f"reading {phrases.counted(sessions, 'session')}" if sessions else "tidying the beliefs"
    message = (
        f"{done:,} of {phrases.counted(total, 'session')} read. {models.destination} is {doing}. "
        "A request can take minutes, and you may leave this page."
    )
    site.progress = PassProgress("distilling", 0, 0, done, total, message)


@contextmanager
def _working(site: Site, store: Store, work: str) -> Iterator[Findings]:
    """Do one piece of work at a time, and keep its findings with the beliefs that it changed."""
    if not site.working.acquire(blocking=False):
        raise AlreadyRunningError("Another pass is running. Let it finish.")
    try:
        site.is_stopping, site.progress = False, PassProgress("learning", message="Starting…")
        site.drop_forgotten(store)
        before = {belief.key: belief for belief in beliefs.with_status(store)}
        found = Findings()
        try:
            yield found
        except Exception as error:
            why = error if isinstance(error, AmnesiaError) else journal.describe(error)
            found.trouble = f"It failed. {why}"
            raise
        finally:
            site.findings[work] = found
            for belief in beliefs.with_status(store):
                if _gist(belief) != _gist(was := before.get(belief.key)):
                    found.changed[belief.key] = was
    finally:
        site.progress = PassProgress()
        site.working.release()


def _gist(belief: Belief | None) -> object:
    """Return what is news if it changes. A count's words are not, as every pass recounts it."""
    if belief is None:
        return None
    return belief.status, belief.is_doubted, belief.origin is Origin.MEASURED or belief.text


@router.get("/status", response_model=None)
def status() -> doctor.Checkup:
    """Return what `amnesia doctor` finds: clients, the last pass, model spend and the store."""
    return examined(quick=False)


def examined(*, quick: bool) -> doctor.Checkup:
    home, settings = load_home()
    return doctor.examine(home, settings, Zone.named(settings.timezone), quick=quick)
