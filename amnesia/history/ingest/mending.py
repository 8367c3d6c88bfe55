"""Taking what the person did not write out of stored prompts. It needs no transcript."""

from collections.abc import Collection

from amnesia.core.strip import templates, wrappers
from amnesia.core.timeline import Kind, StrippedSession
from amnesia.history.ingest import hosts
from amnesia.store import Store, prompts
from amnesia.store.prompts import StoredPrompt

_PROGRESS = f"mended by version {wrappers.VERSION} until"
_EARLIER_COMPARED = 500


def remove_wrappers(store: Store) -> None:
    """Cut clients' wrappers and templates out of new prompts, or of all if a template is new.

    What is left shows which of their sessions a person typed through a host.
    """
    if prompts.newest_event(store) == (done := int(store.recorded(_PROGRESS) or 0)):
        return
    with store.snapshot():
        newest, known = prompts.newest_event(store), prompts.templates(store)
        fresh = prompts.after(store, done)
        long = [
            (prompt.session, text)
            for prompt in fresh
            if len((text := _own_text(prompt.text, known)).encode()) >= templates.SHORTEST
        ]
        earlier = prompts.latest_until(
            store, done, min_bytes=templates.SHORTEST, most=_EARLIER_COMPARED if long else 0
        )
    found = templates.find([*long, *((prompt.session, prompt.text) for prompt in earlier)])
    with store.writing():
        known = prompts.templates(store) | found
        if found:
            prompts.save_templates(store, known)
        prompts.rewrite(store, _changed(prompts.after(store, 0 if found else done), known))
        hosts.recognise(store, {prompt.session for prompt in fresh})
        store.record(_PROGRESS, str(min(newest, prompts.newest_event(store))))


def without_wrappers(session: StrippedSession, known: Collection[int]) -> StrippedSession:
    """Cut wrappers and the known templates out of a session that is not stored yet."""
    events, emptied, prompt = [], [], str(Kind.PROMPT)
    for event in session.events:
        if event.kind != prompt or not event.text:
            events.append(event)
        elif text := _own_text(event.text, known):
            events.append(event._replace(text=text))
        else:
            emptied.append(event.key)
    return session._replace(events=events, retracted=[*session.retracted, *emptied])


def _changed(stored: list[StoredPrompt], known: Collection[int]) -> list[StoredPrompt]:
    return [p._replace(text=text) for p in stored if (text := _own_text(p.text, known)) != p.text]


def _own_text(text: str, known: Collection[int]) -> str:
    return templates.without(wrappers.own_words(text), known)
