"""The answer to a tool call that a belief is about: a refusal or a reminder."""

import os

from amnesia.core.belief import Belief
from amnesia.core.calls.actions import actions_of, patched_files
from amnesia.history.live import LiveProject
from amnesia.serving import notes
from amnesia.serving.frame import ServedText, framed, lines_for
from amnesia.serving.guards import matching, prefilter
from amnesia.serving.hooks import stdin
from amnesia.serving.hooks.context import HookContext
from amnesia.store import Store

_MAX_LINES = 2
_MAX_SCRIPT_CHARS = 200_000
_REMINDER = "Recalled by Amnesia for this call, from this person's past sessions:"
_REFUSED = (
    "This call was not run, because the person set a guard in Amnesia for this rule. Follow the "
    "rule, or ask them. Do not work around the guard: only they can lift it."
)


def beliefs_about_call(hook: HookContext, here: LiveProject) -> tuple[list[Belief], list[Belief]]:
    """Find the beliefs whose guards refuse the call, and those to remind of, the best first."""
    script, paths, folder = prefilter.subject(stdin.given() or {})
    files = patched_files(paths) if paths.startswith("*** ") else filter(None, [paths])
    actions = actions_of(script[:_MAX_SCRIPT_CHARS], files, os.path.normpath(folder))
    is_asked = hook.call.tool in hook.dialect.tools.get(hook.event, ())
    found = matching.beliefs_about(here, actions if is_asked else [])
    guards = [belief for rule, belief in found if rule.is_guard]
    triggers = [(rule, belief) for rule, belief in found if not rule.is_guard]
    if len(triggers) > 1:
        from amnesia.serving.brief.usefulness import ranked

        order = [entry.key for entry in ranked(here.store, [belief for _, belief in triggers])]
        # `git commit` comes before `git`.
        triggers.sort(key=lambda pair: (" " not in pair[0].pattern, order.index(pair[1].key)))
    return list(dict.fromkeys(guards)), list(dict.fromkeys(belief for _, belief in triggers))


def refusal(guards: list[Belief]) -> ServedText:
    served = lines_for(guards[:_MAX_LINES])
    return served._replace(text=framed(served.text, _REFUSED))


def reminder(hook: HookContext, store: Store, about: list[Belief]) -> ServedText:
    """Word the first few beliefs that this agent was not yet reminded of."""
    chosen: list[Belief] = []
    for belief in about:
        name = f"reminder {hook.call.session} {hook.call.agent} {belief.key}"
        is_opposed = notes.was_told(store, notes.opposition(hook.call.session, belief.key))
        if len(chosen) < _MAX_LINES and not is_opposed and notes.tell_once(store, name):
            chosen.append(belief)
    served = lines_for(chosen)
    return served._replace(text=framed(served.text, _REMINDER))
