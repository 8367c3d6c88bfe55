"""`amnesia stuck`."""

from collections.abc import Sequence
from typing import Annotated

from rich.console import Console
from rich.text import Text

from amnesia.cli import output
from amnesia.cli.help import argument, examples
from amnesia.cli.opening import how_to_read, measuring, no_history
from amnesia.cli.options import Json, ScopeOptions, scoped
from amnesia.core import phrases
from amnesia.history.selection import Selection, explain_empty, short_session_id
from amnesia.measure.episodes import Episode, Quote, episodes_in, episodes_of
from amnesia.measure.stuck import Ending
from amnesia.store import Store, history

_MAX_LINES = 6
_MARGIN = 8
_ENDINGS = {
    Ending.RESOLVED: ("Seems resolved. {}", "green"),
    Ending.UNRESOLVED: ("Not resolved. {}", "red"),
    Ending.ONGOING: (
        "It is still going on. Try asking for the cause before any more fixes.",
        "yellow",
    ),
    Ending.UNKNOWN: ("How it ended is unknown. {}", "dim"),
}


@examples("stuck --all")
@scoped
def stuck(
    scope: ScopeOptions,
    session: Annotated[str | None, argument("SESSION")] = None,
    as_json: Json = False,
) -> None:
    """Show where effort stopped turning into progress, worst first.

    With SESSION, any unambiguous part of an id, only that session is judged, whatever its date.
    """
    with scope.selected() as (store, selection):
        if session is None:
            with measuring():
                found = episodes_in(store, selection)
            if not found:
                output.warn(_why_none(store, selection, everything=scope.everything))
        else:
            chosen = history.find_session(store, session)
            found = episodes_of(store, chosen, selection.period.zone)
            if not found:
                name = short_session_id(chosen.id)
                output.warn(f"No sign of being stuck in {name}. `amnesia stuck` checks all.")
    if as_json:
        output.as_json({"stuck": found})
    elif found:
        console = output.console()
        for episode in found:
            _print(console, episode)
        output.warn(how_to_read(len(found), "episode", demo=scope.demo))


def _why_none(store: Store, selection: Selection, *, everything: bool) -> str:
    period = selection.period
    looked_at = history.with_events_between(store, selection.sessions, period.start, period.end)
    if not looked_at:
        return explain_empty(store, selection) or no_history(store.settings)
    step = "See an example with --demo." if everything else "Look further back with --all."
    sessions = phrases.counted(len(looked_at), "session")
    return (
        f"No sign of being stuck in {sessions}, {phrases.days(period.first, period.last)}.\n{step}"
    )


def _print(console: Console, episode: Episode) -> None:
    def line(margin: str, text: str) -> None:
        flat = output.harmless(" ".join(text.split()))
        output.hang(console, Text(margin.rjust(_MARGIN - 1) + " ", "dim"), Text(flat))

    if episode.problem:
        output.hang(console, Text(), Text(episode.problem, "bold"))
    output.hang(console, Text(), Text(episode.summary, "" if episode.problem else "bold"))
    origin = "inferred by a model" if episode.inferred else ""
    about = (episode.started_at[:10], episode.project, short_session_id(episode.session), origin)
    output.hang(console, Text(), Text(" · ".join(filter(None, about)), "dim"))
    for margin, text in _abridged([_dated(quote, episode) for quote in episode.quotes]):
        line(margin, text)
    tried = [("-" if number else "Tried -", text) for number, text in enumerate(episode.tried)]
    for margin, text in _abridged(tried):
        line(margin, text)
    wording, style = _ENDINGS[episode.outcome]
    output.hang(console, Text(), Text(wording.format(episode.sign), style))
    if episode.ending:
        line(*_dated(episode.ending, episode))
    console.print()


def _dated(quote: Quote, episode: Episode) -> tuple[str, str]:
    day = quote.at[:10]
    is_first_day = episode.started_at.startswith(day)
    return quote.at[11:16], quote.text if is_first_day else f"({day}) {quote.text}"


def _abridged(lines: Sequence[tuple[str, str]]) -> Sequence[tuple[str, str]]:
    """Keep the first and last few lines, and count the rest."""
    if len(lines) <= _MAX_LINES + 1:
        return lines
    half = _MAX_LINES // 2
    return [*lines[:half], ("", f"… {len(lines) - _MAX_LINES:,} more"), *lines[-half:]]
