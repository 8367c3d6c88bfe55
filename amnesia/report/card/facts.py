"""What is on the card. None stands for not enough data, and nothing here was typed by anyone."""

from dataclasses import asdict, dataclass
from datetime import date

from amnesia.core import phrases
from amnesia.history.selection import Selection
from amnesia.measure import conversation, frames, hours, profile, rhythm
from amnesia.measure.hours import Share
from amnesia.measure.profile import Chronotype, HourOfDay
from amnesia.measure.rhythm import Lengths, Streaks
from amnesia.measure.window import Window
from amnesia.store import Store
from amnesia.store.projects import without_id

_WORD_FOR_WHEN = {
    "early bird": "Morning",
    "day worker": "Daylight",
    "evening worker": "Evening",
    "night owl": "Midnight",
    "round the clock": "All-Hours",
}
_MUCH_IN_PARALLEL = 1 / 5
_MUCH_ALONE = 1 / 3
_MANY_SWITCHES_AN_HOUR = 1
_LONG_STRETCH = 40
_SHORT_STRETCH = 15


@dataclass(frozen=True, slots=True)
class Style:
    """The name of a working style: a word for when the person works, and one for how."""

    when: str
    how: str
    reasons: tuple[str, str]
    """The figure that earned each word."""

    @property
    def name(self) -> str:
        return f"{self.when} {self.how}"


@dataclass(frozen=True, slots=True)
class Card:
    """The card's facts. A field that the report has too means the same there."""

    since: date
    until: date
    client: str | None
    one_project: bool
    """Whether the history was narrowed to a project, which the card admits without naming it."""
    demo: bool
    style: Style | None
    sessions: int
    prompts: int
    automated_sessions: int
    """The sessions that a program started. No other figure counts them."""
    active_hours: float | None
    hands_on_hours: float | None
    chronotype: Chronotype | None
    hours_of_day: tuple[HourOfDay, ...]
    stretches: Lengths | None
    breaks: Lengths | None
    streaks: Streaks | None
    project_switches: int | None
    client_switches: int | None
    clients: tuple[Share, ...]
    projects: tuple[str, ...] | None
    """The projects' names, each once, the busiest first. None unless they were asked for."""
    project_count: int | None
    """How many projects there are, counting namesakes apart. None unless they were asked for."""

    @property
    def is_empty(self) -> bool:
        return not (self.sessions or self.active_hours)

    def as_json(self) -> dict[str, object]:
        return {"name": self.style.name if self.style else None, **asdict(self)}


def build(store: Store, selection: Selection, *, with_projects: bool = False) -> Card:
    period = selection.period
    window = Window(frames.load(store, selection.sessions, period.start, period.end), period)
    active, hands_on = hours.active_hours(window).value, hours.hands_on_hours(window).value
    chronotype, stretches = profile.chronotype(window).value, rhythm.stretches(window).value
    switches = rhythm.switches(window, "project").value
    names = [without_id(s.name) for s in hours.shares(window, "project").value or [] if s.name]
    style = None
    if chronotype and active and hands_on and stretches and stretches.typical_minutes is not None:
        parallel = hours.parallel_hours(window).value or 0
        habits = _Habits(active, hands_on, parallel, switches or 0, stretches.typical_minutes)
        style = _style_of(chronotype, habits)
    return Card(
        since=period.first,
        until=period.last,
        client=selection.client,
        one_project=selection.project is not None,
        demo=selection.made_up,
        style=style,
        sessions=conversation.sessions(window).value or 0,
        prompts=conversation.prompts(window).value or 0,
        automated_sessions=conversation.automated_sessions(window).value or 0,
        active_hours=active,
        hands_on_hours=hands_on,
        chronotype=chronotype,
        hours_of_day=tuple(profile.hours_of_day(window).value or ()),
        stretches=stretches,
        breaks=rhythm.breaks(window).value,
        streaks=rhythm.streaks(window).value,
        project_switches=switches,
        client_switches=rhythm.switches(window, "client").value,
        clients=tuple(hours.shares(window, "client").value or ()),
        projects=tuple(dict.fromkeys(names)) if with_projects else None,
        project_count=len(names) if with_projects else None,
    )


@dataclass(frozen=True, slots=True)
class _Habits:
    active_hours: float
    hands_on_hours: float
    parallel_hours: float
    project_switches: int
    stretch_minutes: float


def _style_of(chronotype: Chronotype, habits: _Habits) -> Style:
    how, reason = _word_for_how(habits)
    return Style(_WORD_FOR_WHEN[chronotype.name], how, (_core_hours(chronotype), reason))


def _core_hours(found: Chronotype) -> str:
    if found.midpoint is None:
        return "Hands-on time is spread round the clock."
    share, hours = phrases.percent(found.share, 1), (found.from_hour, found.to_hour)
    return f"{share} of hands-on time lies between {hours[0]:02}:00 and {hours[1]:02}:00."


def _word_for_how(habits: _Habits) -> tuple[str, str]:
    """Choose the word for how the person works: the first that fits, the commonest last."""
    active, stretch = habits.active_hours, habits.stretch_minutes
    if (parallel := habits.parallel_hours / active) >= _MUCH_IN_PARALLEL:
        share = phrases.percent(parallel, 1)
        return "Conductor", f"Two or more sessions run at once for {share} of active time."
    if (alone := 1 - habits.hands_on_hours / active) >= _MUCH_ALONE:
        share = phrases.percent(alone, 1)
        return "Delegator", f"Agents work on their own for {share} of active time."
    if (rate := habits.project_switches / active) >= _MANY_SWITCHES_AN_HOUR:
        switches = phrases.counted(round(rate, 1), "switch", "switches")
        return "Juggler", f"An active hour holds {switches} between projects."
    length = phrases.minutes(stretch)
    if stretch >= _LONG_STRETCH:
        return "Deep Diver", f"Work comes in long stretches, typically {length}."
    if stretch < _SHORT_STRETCH:
        return "Sprinter", f"Work comes in short bursts, typically {length}."
    return "Builder", f"Work comes in steady stretches, typically {length}."
