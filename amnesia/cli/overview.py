"""A bare `amnesia`: what is known, what is new, whether it keeps up, and the one next step.

It only reads. It creates no store, reads no transcript and starts no other program.
"""

import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from amnesia.cli import next_steps, output
from amnesia.core.belief import RULE_TYPES, Belief, Origin, Status, Type
from amnesia.core.period import Zone, now
from amnesia.core.phrases import age, counted, day, listed
from amnesia.core.timeline import DAY, HOUR, MINUTE
from amnesia.distill.batches import due
from amnesia.history.ingest.discovery import discover
from amnesia.memory import views
from amnesia.model.access import Models
from amnesia.ops.hourly import Pass, last_pass
from amnesia.serving.opening import load_home
from amnesia.store import Store, beliefs, distilled, history
from amnesia.store.backup import copies
from amnesia.store.database import OlderStoreError, open_for_reading

_LATELY = 7 * DAY
_MAX_LISTED = 3
_MAX_TEXT_CHARS = 140
_BEHIND_AFTER = 2 * HOUR
"""Hooks start a pass within half an hour of a turn, and a scheduler starts one every hour."""
_NOUNS = dict.fromkeys(RULE_TYPES, "rule") | {Type.DECISION: "decision", Type.PITFALL: "pitfall"}
_OTHER = "other belief"
_ORDER = ("rule", "decision", "pitfall", _OTHER)


@dataclass(frozen=True)
class _Standing:
    served: list[Belief]
    waiting: int
    sessions: int
    last: Pass | None
    has_new_work: bool
    connected: list[str]
    has_model: bool
    was_distilled: bool
    is_unattended: bool
    """Whether a model may read each session as it ends."""


def show() -> None:
    home, settings = load_home()
    try:
        with open_for_reading(home, settings) as store, store.snapshot():
            lines = list(_lines(store))
    except OlderStoreError:
        lines = [
            "Your store is from an earlier release.",
            "Next: `amnesia run` backs it up and upgrades it.",
        ]
    for line in lines:
        output.say(output.wrapped(line, hanging=" " * (12 if line.startswith(" ") else 0)))
    output.say("`amnesia --help` lists the commands.")


def _lines(store: Store) -> Iterator[str]:
    standing = _standing(store)
    if standing.served or standing.waiting or standing.sessions:
        yield _known(standing)
        yield from _lately(standing.served, Zone.named(store.settings.timezone))
        yield ""
        yield " ".join(_keeping_up(standing))
    elif not store.path.exists() and copies.listed(store.home):
        yield f"{store.path} is missing, but it has backups."
        yield "Next: `amnesia doctor --restore` brings it back."
        return
    else:
        found = "Your agents' transcripts are waiting to be read." if standing.has_new_work else ""
        yield f"Amnesia knows nothing yet. {found}"
    yield _next_step(store, standing)


def _standing(store: Store) -> _Standing:
    last, connected = last_pass(store.home), next_steps.connected_clients()
    unasked = Models(store, "distill", unasked=True)
    return _Standing(
        served=beliefs.with_status(store, [Status.ACTIVE]),
        waiting=beliefs.count_waiting(store),
        sessions=sum(count for count, *_ in history.tallies(store).values()),
        last=last,
        has_new_work=_has_new_work(store, last, is_connected=bool(connected)),
        connected=connected,
        has_model=unasked.has_credentials,
        was_distilled=bool(distilled.read_until(store)),
        is_unattended=unasked.has_credentials and unasked.has_consent,
    )


def _has_new_work(store: Store, last: Pass | None, *, is_connected: bool) -> bool:
    """Tell whether a transcript has changed since a pass should have read it."""
    caught_up = last.started_at if last else 0
    if now() - caught_up < _BEHIND_AFTER:
        return False
    since = caught_up + _BEHIND_AFTER * is_connected
    return any(found.modified_at > since for found in discover(store.settings, lambda _: None))


def _known(standing: _Standing) -> str:
    counts = Counter(_NOUNS.get(belief.type, _OTHER) for belief in standing.served)
    kinds = [counted(counts[noun], noun) for noun in _ORDER if counts[noun]]
    if counts.keys() == {_OTHER}:
        kinds = [counted(counts[_OTHER], "belief")]
    has_read = f"has read {counted(standing.sessions, 'session')}, and " * bool(standing.sessions)
    return f"Amnesia {has_read}knows {listed(kinds) or 'nothing yet'}."


def _lately(served: list[Belief], zone: Zone) -> Iterator[str]:
    """Count the week's new beliefs, and list the newest. Counts and agents' accounts come last."""
    since = now() - _LATELY
    if new := [belief for belief in served if belief.created_at > since]:
        which = ", such as" if len(new) > _MAX_LISTED else ""
        yield f"In the last 7 days it learned {counted(len(new), 'belief')}{which}:"
        new.sort(key=lambda b: (b.origin is Origin.MEASURED, b.is_account, -b.fresh_at))
        yield from (f"  {b.short_id}  {_shortened(b.text)}" for b in new[:_MAX_LISTED])
    elif served:
        when = zone.day(max(belief.created_at for belief in served))
        yield f"It last learned something on {day(when)}."


def _shortened(text: str) -> str:
    first, *rest = textwrap.wrap(text, _MAX_TEXT_CHARS, break_on_hyphens=False)
    return f"{first}…" if rest else first


def _keeping_up(standing: _Standing) -> Iterator[str]:
    if last := standing.last:
        elapsed = now() - last.started_at
        ago = "just now" if elapsed < MINUTE else f"{age(elapsed)} ago"
        if last.errors:
            yield f"It last caught up {ago}, and a part of that failed."
        elif standing.has_new_work:
            yield f"It is behind: it last caught up {ago}, and you have worked since."
        elif last.ended_at is None:
            yield f"It began to catch up {ago}, and has not finished."
        else:
            yield f"It is keeping up, and last caught up {ago}."
    if not standing.connected:
        yield "No client is connected."
    else:
        yield f"It is connected to {listed(standing.connected)}."
        if not last:
            yield "It catches up when your next session starts."
    if standing.is_unattended:
        yield "A model reads each session as it ends."
    elif not standing.was_distilled:
        yield "No model has read your sessions."


def _next_step(store: Store, standing: _Standing) -> str:
    step = _to_get_going(standing) or _to_learn_more(store, standing)
    return f"Next: {step}." if step else "There is nothing that you need to do."


def _to_get_going(standing: _Standing) -> str:
    if standing.last and standing.last.errors:
        return "`amnesia doctor` says what failed"
    if next_steps.is_setup_due():
        learns = "" if standing.was_distilled else ", and learns from your history"
        return f"`amnesia setup` connects your clients{learns}"
    is_left_to_hooks = standing.connected and standing.sessions and not standing.last
    if standing.has_new_work and not is_left_to_hooks:
        return "`amnesia run` reads what is new, and learns from it"
    if not (standing.sessions or standing.served or standing.waiting):
        return "no session was found here, so try `amnesia report --demo` on a made-up month"
    return ""


def _to_learn_more(store: Store, standing: _Standing) -> str:
    may_use_a_model = standing.has_model and not standing.is_unattended
    # Asking which sessions are due would take seconds on a long history that is all unread.
    is_first = may_use_a_model and not standing.was_distilled
    if is_first and any(not session.automated for session in history.sessions(store)):
        return "`amnesia distill` has a model find your rules and decisions, once you agree"
    if standing.waiting:
        suggestions = counted(standing.waiting, "suggestion")
        return f"`amnesia review` asks you about {suggestions}"
    if may_use_a_model and standing.was_distilled:
        if standing.connected:
            return "`amnesia distill --hourly` lets a model read each session as it ends"
        if unread := len(due(store)):
            return f"`amnesia distill` has a model read {counted(unread, 'new session')}"
    if rules := sum(b.type in RULE_TYPES for b in filter(views.is_unconfirmed, standing.served)):
        return f"`amnesia review` goes through {counted(rules, 'rule')} that you have not confirmed"
    return ""
