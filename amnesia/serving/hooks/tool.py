"""The answer to a tool call that a belief is about: a refusal or a reminder."""

import os
from contextlib import suppress
from enum import IntEnum
from itertools import islice

from amnesia.adapters.dialects import TOOL
from amnesia.core.belief import SITUATIONAL, Belief, Type
from amnesia.core.calls.actions import Run, actions_of, patched_files
from amnesia.core.period import now
from amnesia.core.timeline import MINUTE
from amnesia.history.live import LiveProject
from amnesia.memory import path_scopes
from amnesia.serving import notes
from amnesia.serving.frame import ServedText, framed, line, lines_for
from amnesia.serving.guards import matching, prefilter
from amnesia.serving.hooks import compactions, stdin
from amnesia.serving.hooks.context import HookCall, HookContext

_MAX_LINES = 2
_MAX_SCOPED_BYTES = 6000
_MAX_SCRIPT_CHARS = 200_000
_FRESH_FOR = 15 * MINUTE
_SHORT_SESSION_BYTES = 200_000
"""A transcript of this size holds a few turns."""
_REMINDER = "Recalled by Amnesia for this call, from this person's past sessions:"
_REFUSED = (
    "This call was not run, because the person set a guard in Amnesia for this rule. Follow the "
    "rule, or ask them. Do not work around the guard: only they can lift it."
)


class _Fit(IntEnum):
    """What a belief and a call have in common. `git commit` says more than `git`."""

    NONE = 0
    PROGRAM_OR_FILE = 1
    SUBCOMMAND = 2
    ARGUMENT = 3


def beliefs_about_call(hook: HookContext, here: LiveProject) -> tuple[list[Belief], list[Belief]]:
    """Find the beliefs whose guards refuse the call, and those to remind of, the best first."""
    script, paths, folder = prefilter.subject(stdin.given() or {})
    files = patched_files(paths) if paths.startswith("*** ") else filter(None, [paths])
    actions = actions_of(script[:_MAX_SCRIPT_CHARS], files, os.path.normpath(folder))
    is_asked = hook.call.tool in hook.dialect.tools.get(hook.event, ())
    found = matching.beliefs_about(here, actions if is_asked else [])
    guards = [hit.belief for hit in found if hit.rule.is_guard]
    if guards and hook.event == TOOL:
        return list(dict.fromkeys(guards)), []
    fits: dict[Belief, _Fit] = {}
    for hit in found:
        if not hit.rule.is_guard and (fit := _fit(hit)) > fits.get(hit.belief, _Fit.NONE):
            fits[hit.belief] = fit
    places: dict[int, int] = {}
    if len(fits) > 1:
        from amnesia.serving.brief.usefulness import ranked

        places = {entry.key: place for place, entry in enumerate(ranked(here.store, list(fits)))}
    best = sorted(fits, key=lambda belief: (-fits[belief], places.get(belief.key, len(places))))
    return list(dict.fromkeys(guards)), best


def _fit(hit: matching.Hit) -> _Fit:
    """Judge how closely a belief bears on the action that one of its triggers names."""
    belief, trigger = hit.belief, hit.rule.pattern
    if trigger.startswith(path_scopes.WITHIN):
        return _Fit.PROGRAM_OR_FILE
    usual = _Fit.SUBCOMMAND if " " in trigger else _Fit.PROGRAM_OR_FILE
    if belief.type not in SITUATIONAL:
        return usual
    if not isinstance(hit.action, Run):
        return _Fit.NONE if belief.type is Type.EVENT else usual
    from amnesia.serving.guards import subjects

    if subjects.is_named(belief, trigger, hit.action.words):
        return _Fit.ARGUMENT
    return usual if subjects.is_about_the_command(belief, trigger, hit.action.words) else _Fit.NONE


def refusal(guards: list[Belief]) -> ServedText:
    served = lines_for(guards[:_MAX_LINES])
    return served._replace(text=framed(served.text, _REFUSED))


def reminder(hook: HookContext, here: LiveProject, about: list[Belief]) -> ServedText:
    """Word the beliefs that this agent was not yet reminded of, nor told just now.

    Those are the first few, and all that fit of the rules for these paths, which no brief has.
    """
    call, store = hook.call, here.store

    def is_new(belief: Belief, compacted: int = 0) -> bool:
        is_opposed = notes.was_told(store, notes.opposition(call.session, belief.key))
        name = notes.reminder(call.session, belief.key, call.agent)
        name += f" after {compacted}" if compacted else ""
        return not is_opposed and notes.tell_once(store, name)

    fresh = _just_told(call, here) if about else set()
    scoped = [belief for belief in about if path_scopes.of(belief.triggers)]
    others = [belief for belief in about if belief not in scoped]
    # Lesser decisions do not move up, or each run of a command would bring two more.
    passed_over = [belief for belief in others if belief.type in SITUATIONAL][_MAX_LINES:]
    unwanted = fresh | {belief.key for belief in passed_over}
    chosen = list(islice(filter(is_new, (b for b in others if b.key not in unwanted)), _MAX_LINES))
    room = _MAX_SCOPED_BYTES - len(lines_for(chosen, dated=True).text.encode())
    compacted = compactions.so_far(store, call.session) if scoped and not call.agent else 0
    for belief in _not_loaded(call, here, [b for b in scoped if compacted or b.key not in fresh]):
        if (size := len(line(belief, dated=True).encode())) <= room and is_new(belief, compacted):
            chosen.append(belief)
            room -= size
    served = lines_for(chosen, dated=True)
    return served._replace(text=framed(served.text, _REMINDER))


def _not_loaded(call: HookCall, here: LiveProject, scoped: list[Belief]) -> list[Belief]:
    """Leave out the rules that the client loaded at the start, as it does those of its folder."""
    if not scoped:
        return []
    from amnesia.memory.instruction_files.already_read import already_said, says

    said = already_said(call.client, here.place, call.agent_kind if call.agent else None)
    return [belief for belief in scoped if not says(said, path_scopes.unlabelled(belief))]


def _just_told(call: HookCall, here: LiveProject) -> set[int]:
    """Return the beliefs that this agent got minutes ago, or in a session that is still short."""
    if call.agent:
        if now() - notes.briefed_at(here.store.home, call.session, call.agent) > _FRESH_FOR:
            return set()
        from amnesia.serving.brief.compose import for_subagent

        return set(for_subagent(here, call.client, call.agent_kind).beliefs)
    shown = notes.shown_to(here.store, call.session)
    with suppress(OSError, ValueError):
        if os.path.getsize(call.transcript) < _SHORT_SESSION_BYTES:
            return set(shown)
    return {key for key, at in shown.items() if now() - at < _FRESH_FOR}
