"""The report: a selection of history, measured. It is shown on a terminal, as Markdown or JSON."""

from dataclasses import dataclass, replace
from datetime import date

from amnesia.core import journal
from amnesia.core.period import now
from amnesia.history.ingest import hosts
from amnesia.history.selection import Selection
from amnesia.measure import frames
from amnesia.measure.cost import Cost, cost
from amnesia.measure.episodes import Episode, episodes_in
from amnesia.measure.facts import Fact
from amnesia.measure.measurements import Measurements, measure
from amnesia.measure.window import Window
from amnesia.model import prices
from amnesia.report.repeated import Repeated, repeated_in
from amnesia.serving.brief.effect import Effect, effects_in
from amnesia.store import Store, beliefs, history

_WORST_EPISODES = 3


@dataclass(frozen=True, slots=True)
class Report:
    selection: Selection
    facts: Measurements
    cost: Fact[Cost]
    repeated: list[Repeated]
    stuck: list[Episode]
    """The worst episodes."""
    served: list[Effect]
    prompts_read_since: date
    """The period's first day, since every prompt is read."""
    idle_minutes: float
    approximate_sessions: int
    """Forks whose copied history could only be told from new work by its timing."""
    episodes: int = 0
    """How many there were, of which `stuck` has the worst."""
    has_learned: bool = True
    """False while memory is empty, when what the person keeps saying is not known."""
    how_to_claim: str = ""
    """What to do about automated sessions that the person may have typed through a host."""

    @property
    def is_empty(self) -> bool:
        facts = self.facts
        return not (
            facts.sessions.value or facts.active_hours.value or facts.automated_sessions.value
        )

    def figures(self) -> dict[str, Fact[object]]:
        return {**self.facts.by_name(), "cost": self.cost}

    def as_json(self) -> dict[str, object]:
        """Give each fact's value under its name, and how it came about under `basis`."""
        selection, facts = self.selection, self.figures()
        return {
            "since": selection.period.first,
            "until": selection.period.last,
            "timezone": selection.period.zone.name,
            "idle_minutes": self.idle_minutes,
            "project": selection.project.name if selection.project else None,
            "client": selection.client,
            "demo": selection.made_up,
            **{name: fact.value for name, fact in facts.items()},
            "repeated": self.repeated,
            "stuck": self.stuck,
            "served": self.served,
            "prompts_read_since": self.prompts_read_since,
            "basis": {name: fact.basis for name, fact in facts.items()},
        }


def build(store: Store, selection: Selection) -> Report:
    report, _ = counted(store, selection)
    own = set(report.facts.sessions.basis.sessions)
    episodes = episodes_in(store, selection)
    return replace(
        report,
        repeated=repeated_in(store, selection),
        stuck=episodes[:_WORST_EPISODES],
        episodes=len(episodes),
        has_learned=bool(beliefs.keys_with(store) or journal.read(store.home, journal.PASSES)),
        served=effects_in(store, [session for session in selection.sessions if session.id in own]),
    )


def counted(store: Store, selection: Selection) -> tuple[Report, Window]:
    """Build the report without its slower parts, which read words. Return its window too."""
    period = selection.period
    loaded = frames.load(store, selection.sessions, period.previous().start, period.end)
    window = Window(loaded, period)
    facts = measure(window, history.starts(store, selection.client), now())
    own = set(facts.sessions.basis.sessions)
    approximate = sum(session.approximate for session in selection.sessions if session.id in own)
    idle_minutes = store.settings.idle_minutes
    with prices.kept_rates(store) as rates_at:
        spent = cost(window, rates_at)
    report = Report(selection, facts, spent, [], [], [], period.first, idle_minutes, approximate)
    automated = set(facts.automated_sessions.basis.sessions)
    advice = hosts.how_to_claim(store, (s for s in selection.sessions if s.id in automated))
    return replace(report, how_to_claim=advice), window
