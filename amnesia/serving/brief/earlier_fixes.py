"""What fixed a failure the last time. A wrong hint costs more than none, so most get nothing."""

from collections.abc import Iterator

from amnesia.core import phrases
from amnesia.core.strip.programs import programs
from amnesia.core.timeline import LIST_SEPARATOR, Kind, StrippedEvent
from amnesia.history.live import LiveProject, TranscriptEnd
from amnesia.measure import fixes, retries
from amnesia.measure.fixes import Fix
from amnesia.memory.triggers import FAILURE
from amnesia.serving.brief import failures
from amnesia.serving.brief.failures import Failure
from amnesia.serving.frame import ServedText, line
from amnesia.store import beliefs, history, search
from amnesia.store.database import json_list
from amnesia.store.search import Occurrence, SearchScope

_MAX_SESSIONS = 12
_MAX_TRANSCRIPTS = 3
_MAX_EVENTS = 250
_MAX_LISTED = 5


def offer(here: LiveProject, failure: Failure, session: str, at: int) -> ServedText | None:
    """Word a failure's pitfall or else its latest fix, from other sessions before a time."""
    met = _earlier(here, failure, session, at)
    triggers = {FAILURE + failure.fingerprint, *(FAILURE + e.failure for e in met if e.failure)}
    triggered = beliefs.triggered_by(here.store, triggers, here.project)
    pitfalls = [belief for belief in triggered if belief.key not in here.withheld.beliefs]
    then, fix = next(_fixes(here, failure, met, at), (0, None))
    if pitfall := max(pitfalls, key=lambda belief: belief.fresh_at, default=None):
        opening = f"This error was met {phrases.age(at - (then or pitfall.fresh_at))} ago."
        files = _listing("Files changed", fix.files if fix else [])
        return ServedText("\n".join((opening, line(pitfall), *files)), [pitfall.key])
    return fix and ServedText(_worded(fix, at - then), [])


def _fixes(
    here: LiveProject, failure: Failure, met: list[Occurrence], at: int
) -> Iterator[tuple[int, Fix]]:
    """Yield the fixes with their times. A transcript that is still on disk tells the most."""
    reads = 0
    for each in met:
        if not (events := _sequel(here, each, at)):
            continue
        fix = fixes.fix_of(events, failure.statement)
        if each.kind == Kind.TOOL and (fix or fixes.next_tries(events)):
            if (reads := reads + 1) > _MAX_TRANSCRIPTS:
                return
            transcript = here.transcript_end(here.stored_session(each.session))
            fix = _checked(fix, failure, events, transcript)
        if fix:
            yield each.at, fix


def _earlier(here: LiveProject, failure: Failure, session: str, at: int) -> list[Occurrence]:
    if here.project is None or not failure.statement:
        return []
    scope = SearchScope(here.project, end=at, without=json_list(here.withheld.session_numbers))
    met = search.with_error(here.store, [failure.key], scope, _MAX_SESSIONS, failure.fingerprint)
    ran = programs(failure.command)
    own = history.session(here.store, session)
    return [
        each
        for each in met
        if not (own and each.session == own.number) and _alike(each.source, ran)
    ]


def _alike(then: str, now: str) -> bool:
    """Tell whether two calls ran a program in common. A pasted error may be from any."""
    first, second = ({p.split(" ")[0] for p in ran.split(LIST_SEPARATOR)} for ran in (then, now))
    return not (then and now and first.isdisjoint(second))


def _sequel(here: LiveProject, met: Occurrence, at: int) -> list[StrippedEvent]:
    """Return the event in which an error was met, and those after it."""
    events = history.events_between(here.store, met.session, met.at, at, _MAX_EVENTS)
    start = next((n for n, event in enumerate(events) if event.key == met.key), len(events))
    return events[start:]


def _checked(
    fix: Fix | None, failure: Failure, events: list[StrippedEvent], transcript: TranscriptEnd
) -> Fix | None:
    """Hold a fix against the raw calls, and prefer a corrected command, which no store keeps."""
    if not (failed := transcript.calls.get(events[0].key)):
        return fix
    if not failure.reads_like(failures.of_command(failed.shell, failed.failure or failed.output)):
        return None

    def shown(command: str) -> list[str]:
        return retries.words_of(command, transcript.stripper)

    before = shown(failed.shell)
    for position in fixes.next_tries(events):
        later = transcript.calls.get(events[position].key)
        if not later or not retries.passed(later, failure.statement):
            continue
        after = shown(later.shell)
        if retries.evades(before, after):
            return None
        if retries.corrects(before, after):
            if retries.is_applied(before, after, shown(failure.command)):
                return None
            return fixes.by_retry(events[1:position], *retries.side_by_side(before, after))
    return fix


def _worded(fix: Fix, age: int) -> str:
    lines = [f"This error was met in this project {phrases.age(age)} ago, and {fix.proof}."]
    if fix.retry:
        lines += [f"- Failed: {fix.retry[0]}", f"- Passed: {fix.retry[1]}"]
    if fix.account:
        lines.append(f"- The agent said then: {fix.account}")
    lines += _listing("Run in between", fix.steps) + _listing("Files changed", fix.files)
    return "\n".join(lines)


def _listing(label: str, names: list[str]) -> list[str]:
    more = f" and {len(names) - _MAX_LISTED} more" if len(names) > _MAX_LISTED else ""
    return [f"- {label}: {', '.join(names[:_MAX_LISTED])}{more}"] if names else []
