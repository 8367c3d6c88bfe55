"""The work log: by day and project, the hours, what was worked on, and the person's commits."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import date

import polars as pl

from amnesia.core import phrases
from amnesia.core.period import Period
from amnesia.core.timeline import Kind
from amnesia.history import titles
from amnesia.history.commits import Commits, commits_by_project
from amnesia.history.selection import Selection
from amnesia.measure import frames, hours, local_time
from amnesia.measure.summaries import is_kind
from amnesia.measure.window import Window
from amnesia.report import labels, pieces
from amnesia.report.markdown import escape, escape_prose
from amnesia.report.pieces import Piece
from amnesia.store import Store, readings
from amnesia.store.history import StoredSession

DEFAULT_DAYS = 7

# At the start of an item, these would open a list inside it.
_LIST_MARK = re.compile(r"^(\d*)((?<!\d)[-+]|(?<=\d)[.)])(?= |$|-)")


@dataclass(frozen=True, slots=True)
class LoggedSession:
    id: str
    client: str
    title: str
    continued: bool
    """Whether it began on an earlier day."""
    request: str
    """The first request of this day, in a session that was continued."""


@dataclass(frozen=True, slots=True)
class LoggedCommit:
    hash: str
    at: str
    subject: str


@dataclass(frozen=True, slots=True)
class LoggedProject:
    project: str | None
    active_hours: float | None
    work: list[Piece]
    left_out: list[str]
    """The ids of the sessions that are in no piece of work, for want of a title fit to post."""
    sessions: list[LoggedSession]
    commits: list[LoggedCommit] | None
    """The person's commits, or None if they could not be read."""


@dataclass(frozen=True, slots=True)
class LoggedDay:
    date: date
    active_hours: float | None
    projects: list[LoggedProject]


@dataclass(frozen=True, slots=True)
class WorkLog:
    selection: Selection
    days: list[LoggedDay]
    """The days with a session or a commit, oldest first."""
    commits_unknown: dict[str, str]
    """For each of their projects whose commits could not be read, why not."""
    idle_minutes: float
    could_be_titled: bool
    """Whether a session was left out that no model has read yet."""

    def as_json(self) -> dict[str, object]:
        period = self.selection.period
        return {
            "since": period.first,
            "until": period.last,
            "timezone": period.zone.name,
            "days": self.days,
            "commits_unknown": self.commits_unknown,
        }


def build(store: Store, selection: Selection) -> WorkLog:
    period, zone = selection.period, selection.period.zone
    own = {session.number: session for session in selection.sessions if not session.automated}
    window = Window(frames.load(store, own.values(), period.start, period.end), period)
    worked: dict[tuple[date, str | None], list[StoredSession]] = defaultdict(list)
    for day, number in _sessions_by_day(window):
        worked[day, own[number].project_name].append(own[number])
    commits = commits_by_project(store, own.values(), period)
    committed: dict[tuple[date, str | None], list[LoggedCommit]] = defaultdict(list)
    for name, (found, _) in commits.items():
        for at, short_hash, subject in found:
            committed[zone.day(at), name].append(LoggedCommit(short_hash, zone.iso(at), subject))

    time = hours.by_day_and_project(window)
    projects: dict[date, list[LoggedProject]] = defaultdict(list)
    for day, name in {*worked, *committed}:
        sessions = worked.get((day, name), [])
        is_untimed = sessions and all(session.untimed for session in sessions)
        work = pieces.of_day(store, sessions, Period(day, day, zone))
        placed = {session for piece in work for session in piece.sessions}
        entry = LoggedProject(
            name,
            None if is_untimed else time.get((day, name), 0.0),
            work,
            [session.id for session in sessions if session.id not in placed],
            [_logged(store, session, Period(day, day, zone)) for session in sessions],
            None if commits.get(name, Commits([])).unknown else committed.get((day, name), []),
        )
        projects[day].append(entry)
    totals = {day.date: day.active_hours for day in hours.days(window).value or []}
    days = [_day(day, totals[day], projects[day]) for day in sorted(projects)]
    listed = sorted({name for _, name in worked if name in commits and name})
    unknown = {name: commits[name].unknown for name in listed if commits[name].unknown}
    is_unread = any(not readings.of(store, session) for session in _left_out(days))
    return WorkLog(selection, days, unknown, store.settings.idle_minutes, is_unread)


def plain(log: WorkLog) -> str:
    """Write the log as plain text, to paste into a standup."""
    blocks = [f"Work log · {labels.title(log.selection)}"]
    for day in log.days:
        lines = [_with_hours(date_of(day), day.active_hours)]
        for entry in day.projects:
            lines.append(f"  {_with_hours(name_of(entry), entry.active_hours)}")
            lines += (f"    - {text}" for text in _subjects(entry))
            lines += (f"    {commit.hash} {commit.subject}" for commit in entry.commits or [])
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)


def markdown(log: WorkLog) -> str:
    blocks = [f"# Work log · {escape(labels.title(log.selection))}"]
    for day in log.days:
        blocks.append(f"## {escape(_with_hours(date_of(day), day.active_hours))}")
        for entry in day.projects:
            items = [
                *(_LIST_MARK.sub(r"\1\\\2", escape_prose(text)) for text in _subjects(entry)),
                *(
                    f"`{commit.hash}` {escape_prose(commit.subject)}"
                    for commit in entry.commits or []
                ),
            ]
            blocks.append(_with_hours(f"**{escape(name_of(entry))}**", entry.active_hours))
            blocks.append("\n".join(f"- {item}" for item in items))
    return "\n\n".join([*blocks, *map(escape, notes(log))])


def notes(log: WorkLog) -> list[str]:
    by_reason = defaultdict(list)
    for name, reason in log.commits_unknown.items():
        by_reason[reason].append(name)
    found = [f"No commits shown for {phrases.listed(v)}: {k}." for k, v in by_reason.items()]
    if left_out := _left_out(log.days):
        count = phrases.counted(len(left_out), "session")
        found.insert(0, f"Not listed: {count} with only chores or no title fit to post.")
    rule = f"Hours are active time with an agent, with no gap over {log.idle_minutes:g} min."
    if any(len(day.projects) > 1 for day in log.days):
        rule += " Projects can overlap."
    return [*found, rule]


def _sessions_by_day(window: Window) -> list[tuple[date, int]]:
    """Pair each day with the sessions that had a prompt or active time on it, in order."""
    zone = window.period.zone
    moments = pl.concat(
        [
            window.actions.filter(is_kind(Kind.PROMPT, Kind.FEEDBACK)).select("session", "at"),
            window.spans.select("session", at="start"),
        ]
    )
    pairs = set(local_time.locate(moments, zone).select("at", "date", "session").rows())
    for session, start, end in window.spans.select("session", "start", "end").rows():
        later_days = Period(zone.day(start), zone.day(end - 1), zone).days()[1:]
        pairs.update((zone.midnight(day), day, session) for day in later_days)
    return list(dict.fromkeys((day, session) for _, day, session in sorted(pairs)))


def _logged(store: Store, session: StoredSession, day: Period) -> LoggedSession:
    title, continued = titles.title(store, session), session.started_at < day.start
    request = titles.first_request(store, session, day.start, day.end) if continued else ""
    return LoggedSession(
        session.id, session.client, title, continued, "" if request == title else request
    )


def _day(day: date, total: float | None, projects: list[LoggedProject]) -> LoggedDay:
    projects.sort(key=lambda entry: (-(entry.active_hours or 0), entry.project or ""))
    is_unknown = not total and any(entry.active_hours is None for entry in projects)
    return LoggedDay(day, None if is_unknown else total, projects)


def date_of(day: LoggedDay) -> str:
    return f"{phrases.WEEKDAYS[day.date.weekday()]} {phrases.day(day.date)}"


def name_of(entry: LoggedProject) -> str:
    return entry.project or "(no folder)"


def hours_of(value: float | None) -> str:
    """Write hours. Empty where there were none, as on a day with only commits."""
    return "hours unknown" if value is None else phrases.hours(value) if value else ""


def subject_of(piece: Piece) -> str:
    return f"{piece.title} (continued)" if piece.continued else piece.title


def _subjects(entry: LoggedProject) -> list[str]:
    if entry.work or entry.commits:
        return list(map(subject_of, entry.work))
    return [f"{phrases.counted(len(entry.left_out), 'session')}, not listed"]


def _left_out(days: list[LoggedDay]) -> set[str]:
    """Return the sessions that are in no piece of work on any day."""
    entries = [entry for day in days for entry in day.projects]
    listed = {session for entry in entries for piece in entry.work for session in piece.sessions}
    return {session for entry in entries for session in entry.left_out} - listed


def _with_hours(name: str, value: float | None) -> str:
    return " · ".join(filter(None, (name, hours_of(value))))
