"""The report's tables, as plain text."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from amnesia.adapters import CLIENTS
from amnesia.core import phrases
from amnesia.core.belief import Status
from amnesia.measure.cost import Cost
from amnesia.measure.episodes import Episode
from amnesia.measure.facts import Fact
from amnesia.measure.hours import Share
from amnesia.measure.measurements import Measurements
from amnesia.measure.rhythm import Lengths
from amnesia.report.labels import UNKNOWN
from amnesia.report.repeated import Repeated
from amnesia.serving.brief.effect import Effect

Value = TypeVar("Value")


@dataclass(frozen=True, slots=True)
class Table:
    """A table whose first column holds names under its title, and the others figures."""

    header: tuple[str, ...]
    rows: list[tuple[str, ...]]


def totals(facts: Measurements) -> list[tuple[str, str]]:
    """List the headline figures, each with its name."""
    return [
        (_shown(facts.active_hours, phrases.hours, "unknown"), "active"),
        (_shown(facts.hands_on_hours, phrases.hours, "unknown"), "hands-on"),
        (_shown(facts.automated_hours, phrases.hours), "automated"),
        (
            _shown(facts.sessions, phrases.number),
            "session" if facts.sessions.value == 1 else "sessions",
        ),
        (
            _shown(facts.prompts, phrases.number),
            "prompt" if facts.prompts.value == 1 else "prompts",
        ),
    ]


def projects(facts: Measurements) -> Table:
    return _shares("Projects", facts.projects, lambda name: name or "(no folder)")


def clients(facts: Measurements) -> Table:
    return _shares("Clients", facts.clients, lambda name: CLIENTS[name or ""].label)


def rhythm(facts: Measurements) -> Table:
    stretches = facts.stretches
    at_once = facts.most_at_once.value or 0
    most = f", up to {at_once}" if at_once > 1 else ""
    return Table(
        ("Rhythm", ""),
        [
            ("Typical stretch", _shown(stretches, _typical)),
            ("Longest stretch", _shown(stretches, lambda s: phrases.minutes(s.longest_minutes))),
            ("Typical break", _shown(facts.breaks, _typical)),
            ("Longest streak", _shown(facts.streaks, lambda s: phrases.counted(s.longest, "day"))),
            (
                "Sessions at once",
                _shown(facts.parallel_hours, lambda h: phrases.hours(h) + most if h else "never"),
            ),
            ("Project switches", _shown(facts.project_switches, phrases.number)),
            ("Client switches", _shown(facts.client_switches, phrases.number)),
        ],
    )


def conversation(facts: Measurements) -> Table:
    calls = facts.tool_failures.basis.sample
    return Table(
        ("Conversation", ""),
        [
            ("Typical session", _shown(facts.prompts_per_session, _counting("prompt"))),
            ("Typical prompt", _shown(facts.prompt_characters, _counting("character"))),
            ("Interruptions", _where_recorded(facts.interruptions)),
            ("Refused tool calls", _where_recorded(facts.refusals)),
            ("Failed tool calls", _shown(facts.tool_failures, lambda n: f"{n:,} of {calls:,}")),
            ("Usage-limit stops", _where_recorded(facts.limit_stops)),
        ],
    )


def programs(facts: Measurements) -> Table:
    rows = facts.programs.value or []
    return Table(("Programs", "Calls"), [(row.program, f"{row.calls:,}") for row in rows])


def tokens(facts: Measurements) -> Table:
    """Tabulate tokens. Input includes what a model read from its cache."""
    rows: list[tuple[str, ...]] = []
    for used in facts.tokens.value or []:
        read = used.input + used.cache_read + used.cache_write
        cached = phrases.percent(used.cache_read, read) if read else "-"
        rows.append(
            (used.model or "(unnamed)", phrases.compact(used.output), phrases.compact(read), cached)
        )
    return Table(("Tokens", "Out", "In", "Cache"), rows)


def cost_by_model(cost: Cost) -> Table:
    return _costs("model", [(row.model, row.dollars, []) for row in cost.models])


def cost_by_project(cost: Cost) -> Table:
    rows = [(row.project or "(no folder)", row.dollars, row.unpriced) for row in cost.projects]
    return _costs("project", rows)


def cost_by_day(cost: Cost) -> Table:
    return _costs("day", [(phrases.day(row.date), row.dollars, row.unpriced) for row in cost.days])


def _costs(by: str, rows: list[tuple[str, float | None, list[str]]]) -> Table:
    def amount(dollars: float | None, unpriced: list[str]) -> str:
        priced = [] if dollars is None else [phrases.dollars(dollars)]
        return " + ".join([*priced, "unpriced"] if unpriced or not priced else priced)

    return Table((f"Cost by {by}", "List price"), [(name, amount(d, u)) for name, d, u in rows])


def repeated(found: list[Repeated]) -> Table:
    rows = [(_belief(said), f"{said.times:,}", f"{len(said.sessions):,}") for said in found]
    return Table(("What you keep saying", "Times", "Sessions"), list(rows))


def stuck(worst: list[Episode]) -> Table:
    rows = [
        (
            ": ".join(filter(None, (e.project, _trouble(e)))),
            e.started_at[:10],
            phrases.minutes(e.minutes),
            f"{e.asks:,}",
        )
        for e in worst
    ]
    return Table(("Where you got stuck", "Day", "Active", "Asks"), list(rows))


def _trouble(episode: Episode) -> str:
    # The mark comes first, since a narrow terminal cuts off the end.
    return f"(inferred) {episode.problem or episode.reason}" if episode.inferred else episode.reason


def served(effects: list[Effect]) -> Table:
    has_guards = any(e.guards or e.refusals for e in effects)
    rows = [
        (
            e.text,
            e.before.in_brief,
            e.since.in_brief,
            *([f"{e.refusals:,}" if e.guards or e.refusals else "-"] if has_guards else ()),
        )
        for e in effects
    ]
    header = ("Sessions where you had to say it", "Before memory", "With it")
    return Table((*header, "Guard refused") if has_guards else header, list(rows))


def _belief(said: Repeated) -> str:
    waits = "(suggested) " if said.status is Status.SUGGESTED else ""
    return f"{said.id[:8]}  {waits}{said.text}"


def _shares(title: str, fact: Fact[list[Share]], label: Callable[[str | None], str]) -> Table:
    return Table(
        (title, "Active", "Prompts"),
        [
            (
                label(share.name),
                "unknown" if share.active_hours is None else phrases.hours(share.active_hours),
                f"{share.prompts:,}",
            )
            for share in fact.value or []
        ],
    )


def _typical(lengths: Lengths) -> str:
    typical = lengths.typical_minutes
    return UNKNOWN if typical is None else f"{phrases.minutes(typical)} (of {lengths.count:,})"


def _where_recorded(fact: Fact[int]) -> str:
    if fact.value is None:
        return "not recorded"
    if not fact.basis.unrecorded:
        return phrases.number(fact.value)
    return f"at least {fact.value:,}" if fact.value else "none where recorded"


def _counting(noun: str) -> Callable[[float], str]:
    return lambda count: phrases.counted(count, noun)


def _shown(fact: Fact[Value], write: Callable[[Value], str], unknown: str = UNKNOWN) -> str:
    return unknown if fact.value is None else write(fact.value)
