"""Beliefs: reading them, changing them as the person, and the brief made from them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from amnesia.adapters import served_client
from amnesia.core.belief import CURRENT, PERSON, Belief, Origin, Status, Type
from amnesia.core.errors import UsageError
from amnesia.core.period import Zone
from amnesia.history.live import LiveProject
from amnesia.memory import commands, guards, views
from amnesia.memory.instruction_files.importing import Imported
from amnesia.memory.recall import recall as ranked
from amnesia.memory.team import following
from amnesia.memory.undoing import noting_changes
from amnesia.memory.views import Beliefs, BeliefView, Brief, Explanation
from amnesia.serving.brief import remarks
from amnesia.serving.brief.compose import preview
from amnesia.serving.brief.effect import Effect, effect_of
from amnesia.serving.opening import open_user_store
from amnesia.store import Store
from amnesia.store.beliefs import find, is_in_scope
from amnesia.web.failures import looking_up
from amnesia.web.reading import Page, Paging, project_key, reading, zone_of

router = APIRouter()


class BeliefFilter(Paging):
    q: str = Field(default="", description="Words that it must all show.")
    type: Type | None = None
    origin: Origin | None = None
    status: list[Status] = Field(default=[], description="Default: active and suggested.")
    project: str | None = None
    everywhere: bool = Field(default=False, alias="global")
    tag: str | None = None
    stale: bool = False
    replaced: bool | None = Field(default=None, description="Superseded, or given other words.")


class NewBelief(BaseModel):
    text: str
    project: str | None = Field(default=None, description="Without one, it holds everywhere.")
    type: Type | None = None
    tags: list[str] = []
    topic: str = ""


class Seen(BaseModel):
    version: str | None = Field(default=None, description="Refuse unless the belief still has it.")


class Correction(Seen):
    text: str | None = Field(default=None, description="Without one, it is only retracted.")
    amends: str | None = Field(
        default=None, description="The `change` that retracted it, to be undone as one with this."
    )


class Guarding(Seen):
    commands: list[str] = Field(default=[], description="As in `npm install`.")
    paths: list[str] = Field(default=[], description="As in `.env*`.")
    remove: bool = Field(default=False, description="Lift those named, or else all.")

    def patterns(self) -> list[str]:
        if not (self.commands or self.paths or self.remove):
            raise UsageError("Give a command or a path to refuse.")
        return guards.checked(self.commands, self.paths)


class Undoing(BaseModel):
    change: str | None = Field(default=None, description="Refuse unless this is its latest.")


@dataclass(frozen=True)
class BeliefPage(Page, Beliefs):
    pass


@dataclass(frozen=True)
class Why(Explanation):
    served: Effect | None


@router.get("/beliefs")
def beliefs(wanted: Annotated[BeliefFilter, Query()]) -> BeliefPage:
    """List what is believed, the firmest first."""
    with reading() as (store, zone):
        found = chosen(store, wanted, zone)
        shown = views.show(store, found[wanted.cut], zone)
    return BeliefPage(shown, len(found), wanted.limit, wanted.offset)


def chosen(
    store: Store, wanted: BeliefFilter, zone: Zone, *, with_global: bool = False
) -> list[Belief]:
    """Filter and order beliefs. `with_global` adds to a project's those that hold everywhere."""
    if wanted.project and wanted.everywhere:
        raise UsageError("Give either `project` or `global`.")
    project = project_key(store, wanted.project)
    passing = views.Filter(
        wanted.status or CURRENT,
        wanted.type,
        wanted.origin,
        None if with_global else project,
        wanted.everywhere,
        wanted.tag,
        wanted.stale,
        wanted.replaced,
    )
    found = [b for b in views.listed(store, passing) if project is None or is_in_scope(b, project)]
    if wanted.q:
        ids = {view.id for view in views.matching(views.show(store, found, zone), wanted.q)}
        found = [belief for belief in found if belief.id in ids]
    return found


@router.get("/recall")
def recall(
    q: str, project: str | None = None, limit: Annotated[int, Query(ge=1, le=1000)] = 10
) -> Beliefs:
    """Find the served beliefs that answer a question, in a project and everywhere."""
    with reading() as (store, zone):
        found = ranked(store, q, project_key(store, project), limit)
        return Beliefs(views.show(store, found, zone))


@router.get("/beliefs/{belief}")
def why(belief: str) -> Why:
    """Show a belief's evidence, how its confidence came about, and its history."""
    with reading() as (store, zone), looking_up():
        told, effect = views.explain(store, belief, zone), effect_of(store, find(store, belief))
    return Why(
        told.belief,
        told.reasoning,
        told.replaces,
        told.replaced_by,
        told.history,
        told.merged,
        effect,
    )


@router.post("/beliefs")
def remember(new: NewBelief) -> BeliefView:
    """Save a belief as the person's own."""
    return _changed(
        lambda store: commands.remember(
            store,
            new.text,
            author=PERSON,
            scope=project_key(store, new.project),
            kind=new.type,
            tags=new.tags,
            topic=new.topic,
        ),
        typed=new.text,
    )


@router.post("/beliefs/{belief}/correct")
def correct(belief: str, better: Correction | None = None) -> BeliefView:
    """Overrule a belief. The reply is its replacement or, without a text, itself."""
    asked = better or Correction()
    return _changed(
        lambda store: commands.correct(
            store,
            _id(store, belief),
            asked.text or None,
            author=PERSON,
            amends=asked.amends,
            version=asked.version,
        )
    )


@router.post("/beliefs/{belief}/confirm")
def confirm(belief: str, seen: Seen | None = None) -> BeliefView:
    """Stand behind a guess or a suggestion."""
    version = seen.version if seen else None
    return _changed(
        lambda store: commands.confirm(store, _id(store, belief), author=PERSON, version=version)
    )


@router.post("/beliefs/{belief}/guard")
def guard(belief: str, wanted: Guarding) -> BeliefView:
    """Set or lift a belief's guards. Setting one confirms the belief."""
    act, patterns = guards.lift if wanted.remove else guards.add, wanted.patterns()
    return _changed(
        lambda store: act(
            store, _id(store, belief), patterns, author=PERSON, version=wanted.version
        )
    )


@router.post("/beliefs/{belief}/undo")
def undo(belief: str, named: Undoing | None = None) -> Beliefs:
    """Take back the last change to a belief. The reply has all that it had touched."""
    with open_user_store() as store:
        change = named.change if named else None
        touched = commands.undo(store, _id(store, belief), author=PERSON, change=change)
        return Beliefs(views.show(store, touched, zone_of(store)))


@router.get("/context")
def context(project: str | None = None, client: str = "") -> Brief:
    """Preview the brief for a project's next session. Looking at it delivers no note."""
    if client:
        served_client(client)
    with open_user_store() as store:
        here = LiveProject.of_project(store, project_key(store, project))
        return Brief(preview(here, client).text)


def _id(store: Store, part: str) -> str:
    with looking_up():
        return find(store, part).id


def _changed(act: Callable[[Store], Belief], typed: str = "") -> BeliefView:
    """Make a change. The reply's `change` is that very one, or None if none was needed."""
    with open_user_store() as store, noting_changes(store) as made:
        (view,) = views.show(store, [changed := act(store)], zone_of(store))
        said = (
            remarks.on_saving(store, changed, typed)
            if typed
            else remarks.on_opposites(store, changed)
        )
        return replace(view, change=next(iter(made), None), remarks=said)


class Chosen(BaseModel):
    folder: str


@router.post("/team")
def follow(chosen: Chosen) -> Imported:
    """Follow the team rules that wait in a clone where you have worked. Nothing else is read."""
    with open_user_store() as store:
        if chosen.folder not in following.unfollowed(store):
            raise UsageError("No team rule waits in that folder. It may be followed already.")
        following.start(store, chosen.folder, PERSON, done := Imported())
    return done
