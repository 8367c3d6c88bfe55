"""Carrying out a consolidation. Each merge or retirement is one act, and is undone as one."""

from dataclasses import replace

from pydantic import Field

from amnesia.core.belief import (
    CURRENT,
    MERGED,
    NEED_THE_PERSON,
    RULE_TYPES,
    Author,
    Belief,
    Claim,
    Origin,
    Status,
)
from amnesia.core.strip.stripper import Stripper
from amnesia.core.timeline import digest
from amnesia.distill import support
from amnesia.distill.gate import DroppedError, ModelAnswer, ProposedBelief
from amnesia.distill.tasks import Distilled, Manifest, StaleError
from amnesia.memory import triggers
from amnesia.memory.commands import clean_tags
from amnesia.memory.intake import Intake, derived_key
from amnesia.memory.write_log import Act, unique_key
from amnesia.store import Store, beliefs, log

REASONS = ("not lasting", "reversed", "already settled")

_REVIEWED = "consolidated"


class _Merge(ProposedBelief):
    sources: list[str] = Field(alias="from", min_length=1)


def version(belief: Belief) -> int:
    return digest(belief.key, belief.text)


def open_guesses(store: Store) -> list[Belief]:
    """List the beliefs that a model may change.

    Left out are those that follow a file, an agent's corrections, those that await the person's
    verdict on a reversal or retirement, and any that the person restored.
    """
    restored = log.with_consolidation_undone(store)
    return [
        belief
        for belief in beliefs.with_status(store, CURRENT)
        if belief.origin is Origin.INFERRED
        and belief.key not in restored
        and not (belief.is_doubted or belief.is_held)
        and not (belief.replaces and belief.status is Status.SUGGESTED)
        and not belief.author.is_imported
        and not (belief.author.is_agent and belief.replaces)
    ]


def reviewed(store: Store) -> set[int]:
    """Return the versions of the beliefs that a consolidation has seen or made."""
    return set(map(int, store.recorded(_REVIEWED).split()))


def mark_reviewed(store: Store, versions: list[int]) -> None:
    current = {*map(version, open_guesses(store))} & {*reviewed(store), *versions}
    store.record(_REVIEWED, " ".join(map(str, sorted(current))))


def take(
    store: Store, manifest: Manifest, answer: ModelAnswer, model: str, done: Distilled
) -> None:
    """Apply an answer to the beliefs that are still as it saw them, in the caller's transaction."""
    editable = {b.short_id: b for b in open_guesses(store) if version(b) in manifest.beliefs}
    if not editable:
        raise StaleError
    stripper = Stripper(keep_relative_paths=store.settings.keep_relative_paths)
    author, made = Author.consolidation(stripper.label(model)), []
    for raw in answer.beliefs:
        try:
            merge = _Merge.parse(raw)
            sources = [editable[name] for name in dict.fromkeys(merge.sources) if name in editable]
            if len(sources) < len(set(merge.sources)):
                raise DroppedError("not open to change")  # noqa: TRY301
            claim = merge.as_claim(author, stripper)
            made.append(_merge(store, sources, claim, lift=merge.scope == "everywhere"))
        except DroppedError as why:
            done.drop(why)
            continue
        editable = {name: belief for name, belief in editable.items() if belief not in sources}
        done.merged += len(sources) - 1
        done.reworded += 1 if len(sources) == 1 and made[-1] != sources[0] else 0
    going = {}
    for raw in answer.retire or ():
        match raw:
            case {"id": str(name), "reason": str(reason)} if name in editable and reason in REASONS:
                going[editable.pop(name)] = reason
            case _:
                done.drop("not open to change")
    sweeping = support.sweeping(going, [*editable.values(), *made])
    for belief, reason in going.items():
        if belief in sweeping or log.was_said_after_retiring(store, belief.key):
            Act(store, author).doubt(belief, reason)
            done.doubted += 1
        else:
            Act(store, author).supersede(belief, None, reason)
            done.retired += 1
    mark_reviewed(store, [*manifest.beliefs, *map(version, made)])


def _gist(its: Claim | Belief) -> tuple[str, Status, bool]:
    return its.text, its.status, its.type in RULE_TYPES


def _merge(store: Store, sources: list[Belief], claim: Claim, *, lift: bool) -> Belief:
    """Give the best-supported source the new words and all the evidence, and retire the others."""
    scopes, is_unsure = {belief.project for belief in sources}, claim.status is Status.SUGGESTED
    if len(scopes - {None}) > 1 and not lift:
        raise DroppedError("from different projects")
    project = sources[0].project if len(scopes) == 1 else None
    evidence = log.evidence_for(store, [belief.key for belief in sources])
    in_scope = (belief for belief in sources if belief.project == project)
    kept = max(in_scope, key=lambda belief: len(evidence[belief.key]), default=None)
    # What rests on the agent's words must not come to pass for the person's wish.
    needed = RULE_TYPES if claim.type in RULE_TYPES else NEED_THE_PERSON
    is_unbacked = claim.type in NEED_THE_PERSON and not needed & {b.type for b in sources}
    earlier = [trigger for belief in sources for trigger in belief.triggers]
    inherited = (t for t in earlier if not claim.triggers or t.startswith(triggers.FAILURE))
    claim = replace(
        claim,
        type=sources[0].type if is_unbacked else claim.type,
        project=project,
        evidence=tuple(dict.fromkeys(e for belief in sources for e in evidence[belief.key])),
        status=Status.ACTIVE if any(b.status is Status.ACTIVE for b in sources) else claim.status,
        triggers=tuple(dict.fromkeys((*claim.triggers, *inherited))),
        tags=claim.tags or clean_tags([tag for belief in sources for tag in belief.tags]),
    )
    if Intake(store).holds_back(claim):
        raise DroppedError("overruled or forgotten")
    if not support.follows(claim.text, [b.text for b in sources], claim.evidence):
        raise DroppedError("does not follow from its guesses")
    if is_unsure and any(belief.status is Status.ACTIVE for belief in sources):
        raise DroppedError("too unsure to replace a served belief")
    if all(belief.is_account for belief in sources) and support.is_order(claim.text):
        raise DroppedError("not the person's words")
    if kept and sources == [kept] and _gist(claim) == _gist(kept):
        return kept
    key = kept.key if kept else derived_key(None, claim.text)
    if not kept and beliefs.get(store, key):
        key = unique_key()
    act = Act(store, claim.author)
    new_to_it = tuple(item for item in claim.evidence if item not in evidence[key])
    survivor = act.claim(key, replace(claim, evidence=new_to_it))
    for twin in sources:
        if twin.key != key:
            act.supersede(twin, key, MERGED)
    links = [link for belief in sources for link in belief.links]
    return act.link(survivor, links) if project else survivor
