"""What the person, or an agent for them, does to beliefs. Each can be undone."""

import re
from collections.abc import Sequence
from dataclasses import replace

from amnesia.core import language
from amnesia.core.belief import (
    CONFIRMED_ORIGINS,
    CURRENT,
    MAX_TEXT_CHARS,
    PERSON,
    Author,
    Belief,
    Claim,
    Evidence,
    Origin,
    Status,
    Type,
)
from amnesia.core.errors import AmnesiaError, UsageError
from amnesia.core.strip.plain import shorten
from amnesia.core.strip.stripper import Stripper
from amnesia.core.strip.substance import says_something
from amnesia.core.timeline import hexadecimal
from amnesia.memory import changes_of_mind
from amnesia.memory.scope import project_for
from amnesia.memory.undoing import in_its_place, take_back
from amnesia.memory.versions import as_seen
from amnesia.memory.write_log import Act, spare_guarded, spare_stated, unique_key
from amnesia.store import Store, beliefs, log

_TYPE_CUES = (
    (Type.DECISION, r"\b(decided|chose|settled on|went with)\b"),
    (Type.PREFERENCE, r"\bprefer|\bi (like|want|hate|dislike|don.t)\b"),
    (Type.PITFALL, r"\b(beware|careful|breaks|fails|hangs|flaky|gotcha)\b"),
    (Type.CONVENTION, r"\b(always|never|must|should|don.t|do not|we use)\b|^(use|keep|run|write) "),
)
_MAX_GIVEN_CHARS = 20_000
"""The longest text that is accepted. Stripping would leave only scraps of a longer one."""
_TOO_LONG = f"A belief has at most {MAX_TEXT_CHARS:,} characters. Split it into several."
_MAX_SHOWN_CHARS = 200
_MAX_LINKS = 20
_MAX_TAGS = 12
_MAX_TAG_CHARS = 40


def remember(  # noqa: PLR0913
    store: Store,
    text: str,
    *,
    author: Author,
    scope: str | int | None,
    kind: Type | None = None,
    tags: Sequence[str] = (),
    topic: str = "",
    proof: Evidence | None = None,
    quote: str = "",
    links: Sequence[str] = (),
) -> Belief:
    """Save a belief. `scope` is a folder, a project's key, or None for everywhere.

    The same topic, or the very same words, in the same scope updates a belief. What an agent saves
    is a guess, unless `proof` shows the person saying it, or until `quote` turns up in a prompt.
    `links` are as `code_links.links.resolve` gives them.
    """
    stripper = _stripper(store, scope if isinstance(scope, str) else "")
    text, topic = _stripped(stripper, text), language.normal(stripper.label(topic))
    is_theirs = author == PERSON or proof is not None
    with store.writing():
        project = project_for(store, scope) if isinstance(scope, str) else scope
        same = [b for b in beliefs.same_as(store, topic, text) if b.project == project]
        if not is_theirs and any(b.overruled and _same_words(b, text) for b in same):
            raise UsageError("That belief was overruled. Only the person can save it again.")
        current = [b for b in same if b.status in CURRENT and b.origin is not Origin.MEASURED]
        known = max(
            current, key=lambda b: (b.topic == topic, b.status is Status.ACTIVE), default=None
        )
        claim = Claim(
            text,
            kind or (known.type if known else type_from_wording(text)),
            project,
            author,
            evidence=_evidence(store, proof, quote),
            origin=Origin.STATED if is_theirs else Origin.INFERRED,
            topic=topic,
            tags=clean_tags(tags),
        )
        if (
            known
            and not is_theirs
            and known.origin in CONFIRMED_ORIGINS
            and not _same_words(known, text)
        ):
            return _replace(store, known, claim, links)
        act = Act(store, author)
        saved = act.claim(known.key if known else unique_key(), claim)
        return _settled(store, _linked(act, saved, (*saved.links, *links)))


def link(store: Store, belief_id: str, links: Sequence[str], *, author: Author) -> Belief:
    """Set all the links of a belief, besides what its text names."""
    with store.writing():
        belief = beliefs.find(store, belief_id)
        if belief.status not in CURRENT or belief.origin is Origin.MEASURED:
            what = "a count" if belief.status in CURRENT else belief.status
            raise UsageError(f"{belief.short_id} is {what}, so no code is held against it.")
        return _linked(Act(store, author), belief, links)


def correct(  # noqa: PLR0913
    store: Store,
    belief_id: str,
    text: str | None,
    *,
    author: Author,
    proof: Evidence | None = None,
    quote: str = "",
    amends: str | None = None,
    version: str | None = None,
) -> Belief:
    """Overrule a belief for good. Returns its replacement or, without a text, itself.

    One that was only retracted can be given a text later. If `amends` is the id of that retraction,
    the two become one change. An agent overrules what the person stated only with `proof`:
    otherwise its wording waits as a suggestion. The replacement takes over the guards.
    """
    text = None if text is None else _stripped(_stripper(store, ""), text)
    with store.writing():
        wrong = as_seen(store, belief_id, version)
        _require_correctable(store, wrong, text)
        if text is None:
            spare_stated([wrong] if proof is None else [], author)
            return Act(store, author).overrule(wrong, None)
        if _same_words(wrong, text):
            cure = "undo the overruling" if wrong.overruled else "confirm it"
            raise UsageError(f"That is what it already says. To stand behind it, {cure}.")
        last = log.last_acts(store, [wrong.key]).get(wrong.key)
        if wrong.overruled and author == PERSON and last and amends == hexadecimal(last):
            wrong = Act(store, author).undo(wrong.key, last)
        if disputed := _disputed_by(store, wrong):  # the new words are meant for that belief
            Act(store, author).overrule(wrong, None)
            wrong = disputed
        claim = Claim(
            text,
            wrong.type,
            wrong.project,
            author,
            evidence=_evidence(store, proof, quote),
            origin=Origin.CORRECTED if author == PERSON or proof else Origin.INFERRED,
            topic=wrong.topic,
            tags=wrong.tags,
        )
        return _replace(store, wrong, claim)


def confirm(store: Store, belief_id: str, *, author: Author, version: str | None = None) -> Belief:
    with store.writing():
        return _confirmed(_confirming(store, author), as_seen(store, belief_id, version))


def confirm_all(store: Store, belief_ids: Sequence[str], *, author: Author) -> list[Belief]:
    """Confirm beliefs as one change, which one undo takes back. A refusal confirms none."""
    with store.writing():
        act, named = _confirming(store, author), (beliefs.find(store, each) for each in belief_ids)
        return list({belief.key: _confirmed(act, belief) for belief in named}.values())


def undo(
    store: Store, belief_id: str | None, *, author: Author, change: str | None = None
) -> list[Belief]:
    """Take back the last act, or the last on one belief. Returns the beliefs as they now are.

    With the id of a `change`, it is refused unless that is the one.
    """
    with store.writing():
        belief = None if belief_id is None else beliefs.find(store, belief_id)
        return take_back(store, belief, author, change)


def clean_tags(tags: Sequence[str]) -> tuple[str, ...]:
    """Put tags in lower case, with hyphens for spaces. `a, b` is two tags."""
    parts = (Stripper().label(part) for tag in tags for part in tag.split(","))
    cleaned = (
        "-".join(language.normal(part).lstrip("#").split())[:_MAX_TAG_CHARS] for part in parts
    )
    return tuple(dict.fromkeys(filter(None, cleaned)))[:_MAX_TAGS]


def _confirming(store: Store, author: Author) -> Act:
    if author != PERSON:
        raise AmnesiaError("Only you can confirm a belief. Run this outside an agent's shell.")
    return Act(store, author)


def _confirmed(act: Act, belief: Belief) -> Belief:
    name = belief.short_id
    if belief.overruled:
        raise AmnesiaError(f"{name} was overruled. Undo that to bring it back.")
    if belief.origin is Origin.MEASURED:
        raise AmnesiaError(f"{name} is a count, and needs no confirming. Save a rule instead.")
    if belief.status is Status.RETRACTED:
        raise AmnesiaError(f"Saving {name} was undone. Save it again as a new belief.")
    is_firm = belief.origin in CONFIRMED_ORIGINS and belief.status is Status.ACTIVE
    return belief if is_firm and not belief.stale else act.confirm(belief)


def _require_correctable(store: Store, wrong: Belief, text: str | None) -> None:
    """Refuse a wording that would stand, now or after an undo, beside another."""
    is_undone = wrong.status is Status.RETRACTED and not wrong.overruled
    if wrong.status in CURRENT or (text is None and wrong.status is Status.SUPERSEDED):
        return
    was = "already overruled" if wrong.overruled else "no longer in force"
    other = in_its_place(store, wrong) or beliefs.get(
        store, wrong.replaces if is_undone else wrong.replaced_by
    )
    if other and (text or wrong.overruled or wrong.replaces):
        raise UsageError(
            f'{wrong.short_id} is {was}. Correct "{other.text}" ({other.short_id}) instead.'
        )
    if text is None and wrong.overruled:
        raise UsageError(f"{wrong.short_id} is {was}. Say what is true instead, or undo that.")


def _disputed_by(store: Store, belief: Belief) -> Belief | None:
    """Find what an agent's correction is aimed at, if it has not been carried out."""
    is_agents = belief.author.is_agent and belief.origin is Origin.INFERRED
    aim = beliefs.latest_wording(store, belief.replaces) if is_agents else None
    return aim if aim and aim.key != belief.key else None


def _evidence(store: Store, proof: Evidence | None, quote: str) -> tuple[Evidence, ...]:
    if proof:
        return (proof,)
    return (Evidence("", 0, 0, _stripper(store, "").text(quote)),) if quote.strip() else ()


def _linked(act: Act, belief: Belief, links: Sequence[str]) -> Belief:
    if links and belief.project is None:
        raise UsageError("A belief for everywhere has no files. Save it for one project instead.")
    if len(set(links)) > _MAX_LINKS:
        raise UsageError(f"A belief has at most {_MAX_LINKS} links. Link their folder instead.")
    return act.link(belief, links)


def _replace(store: Store, wrong: Belief, claim: Claim, links: Sequence[str] = ()) -> Belief:
    act, key = Act(store, claim.author), unique_key()
    spare_guarded([wrong], claim.author)
    if wrong.origin in CONFIRMED_ORIGINS and claim.origin is Origin.INFERRED:
        waiting = (b for b in beliefs.same_as(store, "", claim.text) if b.replaces == wrong.key)
        key = next((b.key for b in waiting if b.status is Status.SUGGESTED), key)
        claim = replace(claim, status=Status.SUGGESTED)
    else:
        act.overrule(wrong, key)
    saved = act.guard(act.claim(key, replace(claim, replaces=wrong.key)), wrong.guards)
    return _settled(store, _linked(act, saved, links or wrong.links))


def _settled(store: Store, saved: Belief) -> Belief:
    """Return a belief as it stands once it has met its opposites."""
    changes_of_mind.settle(store)
    return beliefs.get(store, saved.key) or saved


def type_from_wording(text: str) -> Type:
    return next((kind for kind, cue in _TYPE_CUES if re.search(cue, text.lower())), Type.FACT)


def _same_words(belief: Belief, text: str) -> bool:
    return language.sentence_key(belief.text) == language.sentence_key(text)


def _stripper(store: Store, folder: str) -> Stripper:
    return Stripper((folder,) if folder else (), store.settings.keep_relative_paths)


def _stripped(stripper: Stripper, text: str) -> str:
    """Strip a belief's text, and refuse it if it is then empty or too long."""
    if len(text) > _MAX_GIVEN_CHARS:
        raise UsageError(_TOO_LONG)
    text = stripper.saved(text)
    if not says_something(text):
        left = f" Only this is left: {shorten(text, _MAX_SHOWN_CHARS)!r}." if text else ""
        raise UsageError(
            f"There is nothing to remember once secrets and code are removed.{left}"
            " Say it in words, such as where a password is kept."
        )
    if len(text) > MAX_TEXT_CHARS:
        raise UsageError(_TOO_LONG)
    return text
