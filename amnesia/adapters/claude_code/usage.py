"""The tokens of one response, and of the advisor models that it consulted."""

from amnesia.adapters.event_builder import counted
from amnesia.adapters.fields import Record, count, mapping, records, string
from amnesia.core.timeline import Event, Kind, Session, digest

_FIELDS = (
    "input_tokens",
    "output_tokens",
    "cache_read_input_tokens",
    "cache_creation_input_tokens",
)


def add_usage(session: Session, response: Event, model: str, usage: Record) -> None:
    """Take in a line's counts. Its totals cover the response's own model and no advisor."""
    _raise_to(response, model, usage)
    if "iterations" not in usage:
        return
    advice = (i for i in records(usage["iterations"]) if i.get("type") == "advisor_message")
    for position, used in enumerate(advice):
        key = digest(response.key, "advisor", position)
        event = session.events.get(key) or Event(key, Kind.USAGE, response.at)
        event.at, event.subagent = min(event.at, response.at), response.subagent
        _raise_to(event, string(used.get("model")), used)
        session.add(event)


def _raise_to(event: Event, model: str, usage: Record) -> None:
    if count(usage.get("output_tokens")) >= event.tokens.output:
        event.model, event.tokens = model, counted(usage, *_FIELDS)
        kept = mapping(usage.get("cache_creation"))
        event.cache_write_1h = count(kept.get("ephemeral_1h_input_tokens"))
        event.service_tier = "fast" if usage.get("speed") == "fast" else ""
