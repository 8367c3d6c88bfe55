"""The options that commands share."""

import functools
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any

from typer import Option

from amnesia.adapters import CLIENTS
from amnesia.cli.help import argument
from amnesia.cli.opening import opened
from amnesia.core.dates import parse_ends
from amnesia.core.period import DEFAULT_DAYS, PeriodOptions, Zone
from amnesia.history.selection import Selection, select
from amnesia.serving.opening import load_home
from amnesia.store import Store

Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
NoIngest = Annotated[bool, Option("--no-ingest", help="Do not read new transcript lines first.")]
Demo = Annotated[bool, Option("--demo", help="Use a made-up history instead of yours.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Go ahead without being asked.")]
DryRun = Annotated[bool, Option("--dry-run", help="Show the changes, and make none.")]
Limit = Annotated[int, Option(min=1, max=10_000, metavar="N", help="The most to show.")]
BeliefId = Annotated[str, argument("ID")]
SessionId = Annotated[str, argument("SESSION")]


TimeZone = Annotated[
    str | None,
    Option("--tz", metavar="ZONE", help="A time zone, such as Europe/Oslo. Default: local."),
]
ProjectName = Annotated[str | None, Option("--project", metavar="NAME", help="Only this project.")]
OtherProject = Annotated[
    str | None, Option("--project", metavar="NAME", help="For this project, not this folder's.")
]
ClientName = Annotated[
    str | None,
    Option(
        "--client",
        metavar="NAME",
        help="Only this client, such as codex.",
        autocompletion=lambda: list(CLIENTS),
    ),
]


@dataclass(frozen=True)
class ScopeOptions:
    """The options of every command that covers a period."""

    days: Annotated[
        int | None,
        Option(
            min=1,
            metavar="N",
            help=f"The last N days, today included. Default: {DEFAULT_DAYS}, or 7 for log.",
        ),
    ] = None
    since: Annotated[
        str | None,
        Option("--since", metavar="DAY", help="From this day: 2026-03-31, tuesday, last week."),
    ] = None
    until: Annotated[
        str | None, Option("--until", metavar="DAY", help="Up to and including this day.")
    ] = None
    everything: Annotated[bool, Option("--all", help="All history.")] = False
    tz: TimeZone = None
    project: ProjectName = None
    client: ClientName = None
    no_ingest: NoIngest = False
    demo: Demo = False

    @contextmanager
    def selected(
        self, default_days: int = DEFAULT_DAYS, *, learned: bool = False
    ) -> Iterator[tuple[Store, Selection]]:
        """Open the store and select from it. A typo is refused before it costs an ingest."""
        zone = chosen_zone(self.tz, demo=self.demo)
        since, until = parse_ends(self.since, self.until, zone)
        period = PeriodOptions(self.days, since, until, self.everything, default_days)
        opening = opened(zone, demo=self.demo, catch_up=not self.no_ingest, learned=learned)
        with opening as store, store.snapshot():
            yield store, select(store, period, zone, project=self.project, client=self.client)


def chosen_zone(name: str | None, *, demo: bool = False) -> Zone:
    return Zone.named(name or ("" if demo else load_home()[1].timezone))


def scoped(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer the fields of `ScopeOptions` in place of a command's first parameter."""
    shared = inspect.signature(ScopeOptions).parameters
    _, *own = inspect.signature(command).parameters.values()

    @functools.wraps(command)
    def with_scope(**arguments: Any) -> None:  # noqa: ANN401
        command(ScopeOptions(**{name: arguments.pop(name) for name in shared}), **arguments)

    parameters = [*own, *shared.values()]
    with_scope.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_scope.__annotations__ = {p.name: p.annotation for p in parameters}
    return with_scope
