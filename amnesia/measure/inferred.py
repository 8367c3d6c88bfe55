"""A session's stuck threads where a model has read it: its verdicts, and the counting elsewhere."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from amnesia.core.timeline import Kind, StrippedEvent
from amnesia.measure import stuck
from amnesia.measure.stuck import AskTurn, Thread
from amnesia.measure.stuck.threads import MIN_ASKS, Inference, describe
from amnesia.measure.stuck.turns import turns_of
from amnesia.store.readings import Reading


def threads(
    events: Sequence[StrippedEvent], readings: Sequence[Reading], idle_limit: int
) -> list[Thread]:
    """Find a session's stuck threads, oldest first. With no readings, all are counted."""
    counted = stuck.find(events, idle_limit=idle_limit)
    if not readings:
        return counted
    cited = {key for reading in readings for episode in reading.stuck for key in episode.asks}
    # A model may quote a slash command, which the counting takes for no ask.
    turns = turns_of([e._replace(kind=Kind.PROMPT) if _is_cited(e, cited) else e for e in events])
    inferred, verdicts = [], []
    for reading in readings:
        standing = list(_inferred(reading, turns, events, idle_limit))
        inferred += standing
        if reading.complete and len(standing) == len(reading.stuck):
            verdicts.append(reading)
    counted = _unjudged(events, counted, verdicts, idle_limit)
    found = [*inferred, *(thread for thread in counted if not _shares_asks(thread, inferred))]
    return sorted(found, key=lambda thread: thread.turns[0].at)


def _is_cited(event: StrippedEvent, cited: set[int]) -> bool:
    return event.kind == Kind.COMMAND and event.key in cited


def _inferred(
    reading: Reading, turns: list[AskTurn], events: Sequence[StrippedEvent], idle_limit: int
) -> Iterator[Thread]:
    """Yield the episodes whose asks are still in the session. A fork may have lost them."""
    for episode in reading.stuck:
        asks = [turn for turn in turns if turn.key in episode.asks]
        if len(asks) >= MIN_ASKS:
            shown_by = next((event for event in events if event.key == episode.ending), None)
            outcome = episode.outcome if shown_by else stuck.Ending.UNKNOWN
            inference = Inference(episode.problem, episode.tried, outcome, shown_by, reading.until)
            yield describe(asks, [], turns, idle_limit)._replace(inference=inference)


def _unjudged(
    events: Sequence[StrippedEvent], found: list[Thread], verdicts: list[Reading], idle_limit: int
) -> list[Thread]:
    """Keep the counted threads that no model has judged, and what went on after one did.

    A model that was shown fewer asks of a thread than make an episode has not judged it.
    """
    kept = [
        thread
        for thread in found
        if all(sum(v.covers(turn.at) for turn in thread.turns) < MIN_ASKS for v in verdicts)
    ]
    if len(kept) < len(found):
        for is_read, run in groupby(events, lambda e: any(v.covers(e.at) for v in verdicts)):
            rest = [] if is_read else stuck.find(list(run), idle_limit=idle_limit)
            kept += [thread for thread in rest if not _shares_asks(thread, kept)]
    return kept


def _shares_asks(thread: Thread, others: list[Thread]) -> bool:
    keys = {turn.key for turn in thread.turns}
    return any(turn.key in keys for other in others for turn in other.turns)
