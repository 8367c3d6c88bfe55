"""The report's sentences, as plain text."""

import shlex
from collections import Counter

from amnesia.adapters import CLIENTS
from amnesia.core import phrases
from amnesia.history.selection import Selection
from amnesia.measure.measurements import Measurements
from amnesia.measure.profile import Chronotype
from amnesia.report.builder import Report
from amnesia.serving.brief.effect import how_to_know
from amnesia.store.projects import without_id

UNKNOWN = "not enough data"
NOT_LEARNED = "To see what you keep saying, run `amnesia run`, which needs no key."

_ABOUT_THE_SAME = 0.02
_MOST = 0.5


def title(selection: Selection) -> str:
    period = selection.period
    parts = (
        "made-up demo" if selection.made_up else None,
        phrases.days(period.first, period.last),
        selection.project.name if selection.project else None,
        selection.client and CLIENTS[selection.client].label,
        period.zone.name,
    )
    return " · ".join(filter(None, parts))


def headline(report: Report) -> str:
    facts = report.facts
    sentences = _time_spent(report), _chronotype(facts.chronotype.value), _change(report)
    return " ".join(filter(None, sentences))


def cost(report: Report) -> str:
    """Say what the tokens would cost. Empty if none were recorded."""
    found, sentences = report.cost.value, []
    if found and found.dollars is not None:
        automated = found.automated_dollars
        part = f", {phrases.dollars(automated)} of it in automated sessions" if automated else ""
        sentences.append(
            f"At list price these tokens would cost {phrases.dollars(found.dollars)}{part}. "
            "A subscriber pays otherwise."
        )
    if sentences and (silent := report.cost.basis.unrecorded):
        sentences.append(
            f"That leaves out {phrases.counted(silent, 'session')} with no tokens recorded."
        )
    if found and found.dollars and len(found.days) > 1:
        most = max(found.days, key=lambda day: day.dollars or 0)
        amount = phrases.dollars(most.dollars or 0)
        sentences.append(f"The costliest day was {phrases.day(most.date)}, at {amount}.")
    if found and found.unpriced:
        sentences.append(
            f"Unpriced, and so left out: {phrases.listed(found.unpriced)}. "
            "Upgrade genai-prices, or set a price under [prices] in config.toml."
        )
    return " ".join(sentences)


def notes(report: Report) -> list[str]:
    """List what a reader must know before quoting a figure."""
    facts, idle = report.facts, f"{report.idle_minutes:g} min"
    found = [
        f"Active: a session's events with no gap over {idle}; overlapping sessions count once.",
        f"Hands-on: within {idle} after you did something. Typical: the median.",
    ]
    if automated := facts.automated_sessions.value:
        count = phrases.counted(automated, "session")
        found.append(f"Automated: {count} started by a program, in no other figure but cost.")
    if report.how_to_claim:
        found.append(report.how_to_claim)
    if untimed := facts.untimed_sessions.value:
        count = phrases.counted(untimed, "session")
        found.append(f"The hours of {count} are unknown, because the client recorded no times.")
    if report.approximate_sessions:
        count = phrases.counted(report.approximate_sessions, "fork")
        found.append(f"In {count}, copied history was told from new work by its timing alone.")
    names = Counter(without_id(share.name or "") for share in facts.projects.value or [])
    if shared := next((name for name, count in names.items() if count > 1), None):
        command = shlex.join(["amnesia", "projects", "merge", shared])
        found.append(f"If the {names[shared]} projects of one name are the same: {command}")
    if (previous := facts.previous.value) and previous.partly_covered:
        clients = phrases.listed([CLIENTS[name].label for name in previous.partly_covered])
        found.append(f"The earlier period may be understated: history of {clients} starts later.")
    if not report.has_learned:
        found.append(NOT_LEARNED)
    if step := how_to_know(report.served):
        found.append(step)
    if proposed := sum(bool(effect.proposed_guards) for effect in report.served):
        rules = phrases.counted(proposed, "rule")
        found.append(f"A guard could enforce {rules} that you had to repeat: see `amnesia guard`.")
    return found


def _time_spent(report: Report) -> str:
    facts, length = report.facts, report.selection.period.length
    active, streaks = facts.active_hours.value, facts.streaks.value
    if streaks is None:
        return "Only programs started sessions in this period."
    days = f" on {streaks.active_days:,} of {length:,} days" if length > 1 else ""
    if not active:
        prompts = phrases.counted(facts.prompts.value or 0, "prompt")
        return f"You typed {prompts}{days}, with no stretch of work that could be timed."
    spent = (
        phrases.minutes(active * 60) if active < 1 else phrases.counted(round(active, 1), "hour")
    )
    return f"You worked with your agents for {spent}{days}{_main_project(facts, active)}."


def _main_project(facts: Measurements, active: float) -> str:
    shares = facts.projects.value or []
    named = [(share.name, share.active_hours or 0) for share in shares if share.name]
    if not named:
        return ""
    name, time = named[0]
    if time > _MOST * active:
        return f", {'all' if len(shares) == 1 else 'mostly'} on {without_id(name)}"
    return f", across {len(named):,} projects" if len(named) > 1 else ""


def _chronotype(found: Chronotype | None) -> str:
    if found is None:
        return ""
    if found.midpoint is None:
        return "Your hours are spread round the clock."
    return (
        f"You are {'an' if found.name[0] in 'aeiou' else 'a'} {found.name}: {found.share:.0%} of "
        f"your hands-on time lies between {found.from_hour:02}:00 and {found.to_hour:02}:00."
    )


def _change(report: Report) -> str:
    previous, length = report.facts.previous.value, report.selection.period.length
    if previous is None or previous.active_hours is None:
        return ""
    before = f"the {length:,} days before" if length > 1 else "the day before"
    change = previous.active_hours_change
    if previous.partly_covered:
        least = f"Active time in {before} was at least {phrases.hours(previous.active_hours)}."
        return least if previous.active_hours else ""
    if change is None:
        return "" if previous.active_hours else f"There was no active time in {before}."
    if change > 1:  # a percentage of very little says nothing
        when = f"in {before}" if length > 1 else before
        return f"Active time is up from {phrases.hours(previous.active_hours)} {when}."
    trend = f"{'up' if change > 0 else 'down'} {phrases.percent(abs(change), 1)} on"
    trend = "level with" if abs(change) < _ABOUT_THE_SAME else trend
    return f"Active time is {trend} {before} ({phrases.hours(previous.active_hours)})."
