"""What each hook answers. The store is only read, and what must be recorded goes to the notes."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NoReturn

from amnesia.adapters import CLIENTS
from amnesia.adapters.dialects import END, PROMPT, RESULT, START, STOP, SUBAGENT, TOOL
from amnesia.core.period import now
from amnesia.core.settings import Settings, load_hook_settings
from amnesia.core.timeline import Kind
from amnesia.history.ingest.exclusion import is_excluded
from amnesia.history.ingest.places import Place
from amnesia.history.live import LiveProject, LiveSession
from amnesia.serving import notes
from amnesia.serving.frame import NOTHING, ServedText, framed
from amnesia.serving.hooks import background, compactions
from amnesia.serving.hooks.context import HookCall, HookContext
from amnesia.store.database import OlderStoreError, open_for_reading

if TYPE_CHECKING:
    from amnesia.serving.brief.failures import Failure

_CONTINUING = {"resume", "compact", "fork"}
_MAX_PROMPT_CHARS = 20_000
_GIT_SECONDS = 2
_WRONG_SETTING = (
    "config.toml has a wrong setting, so Amnesia learns nothing and gives no handoff until you "
    "mend it. `amnesia doctor` names it."
)


def handle(hook: HookContext) -> None:
    settings, are_sound = load_hook_settings(hook.home, CLIENTS)
    if is_excluded(Place.at(hook.call.folder), settings):
        return
    if hook.event == END:
        notes.note_ended(hook.home, hook.call.session)
    if are_sound and settings.background:
        background.start_pass_if_due(hook.home, hook.event)
    if hook.event == END:  # clients give it about a second
        return
    hook.notice = "" if are_sound else _WRONG_SETTING
    try:
        _open_and_answer(hook, settings, are_sound=are_sound)
    except OlderStoreError:
        background.upgrade_store()
        _open_and_answer(hook, settings, are_sound=are_sound)


def _open_and_answer(hook: HookContext, settings: Settings, *, are_sound: bool) -> NoReturn:
    with open_for_reading(hook.home, settings) as store:
        # The wrong setting may be the one that excludes this folder.
        here = LiveProject(store, hook.call.folder, _GIT_SECONDS, may_read=are_sound)
        if hook.event == STOP or (hook.event == PROMPT and not hook.dialect.may_drop_start):
            notes.accept_offers(store, hook.call.session)
        if hook.event in {TOOL, RESULT}:
            _around_a_tool(hook, here)
        hook.answer(_served(hook, here))


def _served(hook: HookContext, here: LiveProject) -> ServedText:
    call, dialect = hook.call, hook.dialect
    if hook.event not in dialect.replies:
        from amnesia.serving.brief.pending_rules import note_rules

        note_rules(here, filter(None, [_session(call, here)]))
        return NOTHING
    if hook.event == SUBAGENT:
        from amnesia.serving.brief.compose import for_subagent

        notes.note_briefed(hook.home, call.session, call.agent)
        return for_subagent(here, call.client, call.agent_kind)
    if hook.event == START:
        if call.source == "compact":
            compactions.note_one(here.store, call.session)
        return _start(hook, here)
    # A client that may take no text at the start, or after a compaction, is briefed with a prompt.
    first = f"brief {call.session}"
    is_unsure = START not in dialect.replies or dialect.may_drop_start
    if is_unsure and not notes.was_told(here.store, first):
        served = _start(hook, here)
        return served._replace(once=(*served.once, first))
    return (not dialect.restarts and _after_compaction(call, here)) or _prompt(hook, here)


def _start(hook: HookContext, here: LiveProject) -> ServedText:
    from amnesia.serving.brief import notices
    from amnesia.serving.brief.compose import Draft, carried_over
    from amnesia.serving.brief.layout import MAX_BELIEFS
    from amnesia.serving.brief.pending_rules import note_rules

    call = hook.call
    shown = notes.shown_to(here.store, call.session) if call.source == "resume" else ()
    owed = Draft.of(here, call.client)

    def with_recent_work() -> Iterator[Draft]:
        recent = here.latest(besides=call.session, deadline=hook.deadline - hook.seconds_left * 0.6)
        draft = Draft.of(here, call.client) if note_rules(here, recent) else owed
        yield draft
        # Git is given a part of what is left, so that it has ended before this process does.
        yield draft._replace(carried=carried_over(here, recent, hook.seconds_left / 2))

    if call.source in _CONTINUING or not here.may_read:
        return owed.compose(shown)
    news = NOTHING
    if hook.dialect.shows_notices:
        listed = [entry.key for entry in owed.entries if entry.heading]
        news = notices.at_start(here.store, listed[:MAX_BELIEFS])
    return hook.race(owed, with_recent_work()).compose(shown).then(news)


def _after_compaction(call: HookCall, here: LiveProject) -> ServedText | None:
    """Compose the brief again, once for each compaction that the transcript shows."""
    session = _session(call, here)
    keys = [e.key for e in here.events(session) if e.kind == Kind.COMPACTION] if session else []
    if not keys or notes.was_told(here.store, name := f"brief {call.session} {keys[-1]}"):
        return None
    from amnesia.serving.brief.compose import brief

    compactions.note_one(here.store, call.session)
    return brief(here, call.client)._replace(once=(name,))


def _prompt(hook: HookContext, here: LiveProject) -> ServedText:
    from amnesia.core.strip import templates
    from amnesia.core.strip.stripper import Stripper
    from amnesia.core.strip.wrappers import own_words
    from amnesia.serving.brief import failures, notices, prompt_context
    from amnesia.store import prompts

    call, store = hook.call, here.store
    typed = own_words(call.prompt)
    stripper = Stripper((call.folder,), store.settings.keep_relative_paths)
    prompt = templates.without(stripper.text(typed[:_MAX_PROMPT_CHARS]), prompts.templates(store))
    if not prompt or prompt.startswith("/"):  # nobody's words, or a command
        return NOTHING
    shown = notes.shown_to(store, call.session)
    matches = prompt_context.matching(here, prompt)
    near = prompt_context.near(store, prompt, matches)
    opposed = prompt_context.opposed(near, prompt)
    known = {*shown, *(belief.key for belief in opposed)}
    found = prompt_context.relevant(here, call.client, matches, known)
    owed = prompt_context.on_opposed(store, call.session, opposed)

    def with_extras() -> Iterator[ServedText]:
        fix = _fix(call, here, failures.in_prompt(typed, prompt))
        others = [belief for belief in found if belief.key not in fix.beliefs]
        served = owed.then(prompt_context.telling(call.session, others)).then(fix)
        restated = prompt_context.restated([b for b in near if b.key in shown], prompt)
        if restated and hook.dialect.shows_notices:
            served = served.then(notices.needless(store, call.session, restated))
        elif not (opposed or restated):
            served = served.then(prompt_context.ask_to_save(store, call.session, prompt))
        yield served
        if session := _session(call, here):
            yield served.then(prompt_context.stuck_warning(here, session, prompt))

    served = hook.race(owed.then(prompt_context.telling(call.session, found)), with_extras())
    return served._replace(text=framed(served.text))


def _around_a_tool(hook: HookContext, here: LiveProject) -> NoReturn:
    from amnesia.serving.hooks import tool

    served = NOTHING
    if hook.event == TOOL or hook.dialect.reminds_late:
        guards, reminders = tool.beliefs_about_call(hook, here)
        if guards and hook.event == TOOL:
            hook.answer(tool.refusal(guards), is_refusal=True)
        if hook.event in hook.dialect.replies:
            served = tool.reminder(hook, here, reminders)
    if hook.call.output and hook.event == RESULT:
        from amnesia.serving.brief import failures

        fix = _fix(hook.call, here, failures.of_command(hook.call.command, hook.call.output))
        served = served.then(fix._replace(text=framed(fix.text)))
    hook.answer(served)


def _fix(call: HookCall, here: LiveProject, failure: "Failure | None") -> ServedText:
    """Offer a failure's earlier fix, once in a session."""
    if not failure or notes.was_told(here.store, name := f"fix {call.session} {failure.key}"):
        return NOTHING
    from amnesia.serving.brief.earlier_fixes import offer

    found = offer(here, failure, call.session, now())
    return found._replace(once=(name,) if call.session else ()) if found else NOTHING


def _session(call: HookCall, here: LiveProject) -> LiveSession | None:
    return here.session(call.client, call.native_id, call.transcript) if call.native_id else None
