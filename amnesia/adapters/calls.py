"""Pairing tool calls with their results, which may come in a later read."""

from typing import TypeVar

from amnesia.adapters.fields import Record, records, string
from amnesia.core.timeline import (
    APPROVED_PLAN,
    MENU,
    PLAN,
    Event,
    Kind,
    Outcome,
    Session,
    digest,
    part_key,
)

Value = TypeVar("Value")

_MAX_REMEMBERED = 256


def remember(recent: dict[str, Value], name: str, value: Value) -> None:
    """Add to a table in a reader's state, which stays small by dropping its oldest entry."""
    recent[name] = value
    if len(recent) > _MAX_REMEMBERED:
        del recent[next(iter(recent))]


def call_event(session: Session, key: int, at: int, *, subagent: bool) -> Event:
    """Return the tool event with this key: from this read, or else one for the store to merge."""
    event = session.events.get(key)
    if event is None:
        event = Event(key, Kind.TOOL, at, subagent=subagent)
        session.add(event)
    elif at < event.at:  # clocks step back, and the store keeps the earliest
        event.at = at
    return event


def finish(call: Event, at: int, outcome: Outcome, output: str = "") -> None:
    """Record a result. A second one can add what the first did not know, but not overrule it."""
    call.ended_at = max(call.ended_at, at)
    if call.shell and len(output) > len(call.output):
        call.output = output
    if call.outcome is Outcome.UNKNOWN:
        call.outcome = outcome
        call.failure = output if outcome is Outcome.FAILED else ""


def add_question(session: Session, call: int, at: int, arguments: Record) -> None:
    """Keep what a tool asked the person as the agent's text: an answer means little without it."""
    asked = records(arguments.get("questions")) or [arguments]
    options = (
        f"- {string(option.get('label'))}: {reason}"
        for one in asked
        for option in records(one.get("options"))
        if (reason := string(option.get("description")))
    )
    # Apart from the question, which must come last to show that an answer is a secret.
    if text := "\n\n".join(options):
        session.add(Event(part_key(call, MENU), Kind.REPLY, at - 1, text, tool=MENU))
    if text := "\n".join(filter(None, (string(one.get("question")) for one in asked))):
        session.add(Event(digest(call, "question"), Kind.REPLY, at, text))


def add_plan(session: Session, holder: int, at: int, plan: str, *, approved: bool = False) -> None:
    """Keep a plan as the agent's text, since the reasons for a change often stand only there."""
    if plan.strip():
        tool = APPROVED_PLAN if approved else PLAN
        session.add(Event(part_key(holder, PLAN), Kind.REPLY, at, plan, tool=tool))


def add_feedback(session: Session, call: int, at: int, words: str) -> None:
    """Keep the person's words from a tool's result: an answer, or the reason for a refusal."""
    if words.strip():
        session.add(Event(digest(call, "result"), Kind.FEEDBACK, at, words))
