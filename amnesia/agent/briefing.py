"""The system prompt, made afresh for each question from what is known at that moment."""

from pathlib import Path

import orjson

from amnesia.core.belief import Belief, Type
from amnesia.core.period import PeriodOptions, Zone
from amnesia.history.selection import select
from amnesia.history.withheld import Withheld, withheld
from amnesia.memory import recall, views
from amnesia.memory.work_clock import WorkClock
from amnesia.store import Store, projects
from amnesia.store.beliefs import ALL_PROJECTS

_PROMPT = Path(__file__).with_name("prompt.md")
_MAX_RELEVANT = 15
_MAX_PITFALLS = 8
_MAX_BELIEFS = 40
_MAX_SHARES = 5


def system_prompt(store: Store, project: int | None, question: str, zone: Zone) -> str:
    with store.snapshot():
        held = withheld(store)
        named = None if project in held.projects else projects.by_key(store).get(project or 0)
        known = {
            "project": named.name if named else None,
            "beliefs": described(store, _chosen(store, project, question, held), project),
            "last_30_days": _measurements(store, zone, held),
        }
    return _PROMPT.read_text(encoding="utf-8") + orjson.dumps(known).decode()


def described(store: Store, chosen: list[Belief], project: int | None) -> list[dict[str, object]]:
    """Describe beliefs for the model. Where it sees every project's, each names its own."""
    clock = WorkClock(store)
    names = projects.by_key(store) if project == ALL_PROJECTS else {}
    return [
        views.in_brief(belief, clock)
        | ({"project": names[belief.project].name} if belief.project in names else {})
        for belief in chosen
    ]


def _chosen(store: Store, project: int | None, question: str, held: Withheld) -> list[Belief]:
    """Choose the beliefs to brief on. Pitfalls always go in: nobody thinks to ask for them."""
    relevant = recall.recall(store, question, project, _MAX_RELEVANT, held.beliefs)
    pitfalls = recall.foremost(store, project, _MAX_PITFALLS, held.beliefs, [Type.PITFALL])
    ordered = [*relevant, *pitfalls, *recall.foremost(store, project, _MAX_BELIEFS, held.beliefs)]
    return list(dict.fromkeys(ordered))[:_MAX_BELIEFS]


def _measurements(store: Store, zone: Zone, held: Withheld) -> dict[str, object]:
    # Polars is slow to import, and `--help` and an answer without a model need none of it.
    from amnesia.measure import conversation, frames, hours, profile, rhythm
    from amnesia.measure.window import Window

    selection = select(store, PeriodOptions(), zone)
    period = selection.period
    sessions = [session for session in selection.sessions if session.id not in held.sessions]
    window = Window(frames.load(store, sessions, period.start, period.end), period)
    return {
        "until": period.last.isoformat(),
        "active_hours": hours.active_hours(window).value,
        "hands_on_hours": hours.hands_on_hours(window).value,
        "sessions": conversation.sessions(window).value,
        "prompts": conversation.prompts(window).value,
        "chronotype": profile.chronotype(window).value,
        "stretches_of_work": rhythm.stretches(window).value,
        "projects": (hours.shares(window, "project").value or [])[:_MAX_SHARES],
        "clients": hours.shares(window, "client").value,
    }
