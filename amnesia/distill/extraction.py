"""Asking a model for the beliefs in a batch of sessions, and taking in those that pass the gate."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from amnesia.core import language
from amnesia.core.belief import CURRENT, RULE_TYPES, USUAL_HOURS, Belief, Origin, Status
from amnesia.core.period import Zone
from amnesia.core.timeline import digest
from amnesia.distill import readings, related
from amnesia.distill.batches import Batch, Unread
from amnesia.distill.gate import Basis, DroppedError, Gate, ModelAnswer
from amnesia.distill.offline import guesses
from amnesia.distill.tasks import (
    PROPOSED_BELIEF,
    TEXT,
    Distilled,
    Manifest,
    Part,
    StaleError,
    Task,
    list_of,
    request_for,
)
from amnesia.history import titles
from amnesia.history.withheld import withheld
from amnesia.memory.intake import Intake, Verdict
from amnesia.model.messages import Json, tokens_in
from amnesia.store import Store, beliefs, distilled, history
from amnesia.store.distilled import Progress
from amnesia.store.history import StoredSession

_SHARE_FOR_BELIEFS = 0.1
_SMALL = 0.5
"""A batch that fills less than this share of a request has room for related words."""
_MAX_RELATED_TOKENS = 1500
_MIN_SETTLED_SIMILARITY = 0.35
_KEYWORDS_OF_A_SUBJECT = 0.35
_MAX_ANSWER_TOKENS = 32_768
_BELIEFS = list_of(
    {
        "evidence": list_of({"session": TEXT, "quote": TEXT}, "session", "quote"),
        "basis": {"type": "string", "enum": list(Basis)},
        **PROPOSED_BELIEF,
        "projects": {"type": "array", "items": TEXT},
        **dict.fromkeys(("failure", "reinforces", "replaces"), TEXT),
    },
    *("evidence", "text", "type", "confidence"),
)


def task(store: Store, batch: Batch, batch_tokens: int) -> Task:
    """Lay out a batch by project, beside what is already believed."""
    grouped: dict[int | None, list[Unread]] = defaultdict(list)
    for unread in sorted(batch, key=lambda unread: unread.session.started_at):
        grouped[unread.session.project_key].append(unread)
    shown = list(_related(store, batch, {None, *grouped}, int(batch_tokens * _SHARE_FOR_BELIEFS)))
    zone = Zone.named(store.settings.timezone)
    is_small = sum(unread.tokens for unread in batch) < batch_tokens * _SMALL
    room = min(int(batch_tokens * _SHARE_FOR_BELIEFS), _MAX_RELATED_TOKENS) if is_small else 0
    earlier = related.earlier_words(store, batch, room) if room else []
    settled = _settled(store, batch, {None, *grouped}, room) if room else {}
    document = {
        "everywhere": _memory(store, shown, None) | _optional(settled=settled.get(None)),
        "projects": [
            {
                "name": group[0].session.project_name,
                **(_memory(store, shown, project) if project else {}),
                **_optional(
                    settled=settled.get(project or 0),
                    earlier=[[u.session, u.text] for u in earlier if u.project == project],
                ),
                "sessions": [_session(store, unread, zone) for unread in group if unread.turns],
            }
            for project, group in grouped.items()
        ],
    }
    parts = [Part(digest(u.session.id), u.progress.until, u.until) for u in batch]
    quotable = sorted({digest(said.session) for said in earlier})
    manifest = Manifest(parts=parts, beliefs=[belief.key for belief in shown], earlier=quotable)
    lists = {"beliefs": _BELIEFS, "sessions": readings.SCHEMA}
    request = request_for("extraction.md", document, lists)
    # A long history holds a hundred conclusions, which the usual limit would cut off.
    most = min(sum(unread.tokens for unread in batch) // 2, _MAX_ANSWER_TOKENS)
    return Task(replace(request, max_output_tokens=max(most, request.max_output_tokens)), manifest)


def take(
    store: Store, manifest: Manifest, answer: ModelAnswer, model: str, done: Distilled
) -> None:
    """Admit an answer's beliefs and mark its sessions as read, in the caller's transaction."""
    if not (read := still_unread(store, manifest)):
        raise StaleError
    earlier = (s for s in history.sessions(store) if digest(s.id) in manifest.earlier)
    gate = Gate(store, [*earlier, *read], beliefs.with_keys(store, manifest.beliefs), model)
    intake = Intake(store)
    for proposal in answer.beliefs:
        try:
            passed = gate.check(proposal)
        except DroppedError as why:
            done.drop(why, gate.text_of(proposal))
            continue
        for claim, known in passed:
            match intake.admit(claim, beliefs.get(store, known.key if known else None))[0]:
                case Verdict.ADDED:
                    done.added += 1
                case Verdict.REINFORCED:
                    done.reinforced += 1
                case Verdict.HELD_BACK:
                    done.drop("overruled or forgotten")
    readings.take(store, manifest, read, answer.sessions, done)
    distilled.save(store, ((session.id, Progress(until)) for session, until in read.items()))
    guesses.retire_read(store)
    done.sessions += sum(1 for session, until in read.items() if until >= session.ended_at)


def still_unread(store: Store, manifest: Manifest) -> dict[StoredSession, int]:
    """Return the sessions whose reading a request takes up where it stands, and to what time."""
    parts = {part.session: part for part in manifest.parts}
    progress = distilled.by_session(store)
    return {
        session: part.until
        for session in history.sessions(store)
        if (part := parts.get(digest(session.id)))
        and part.after <= progress.get(session.id, Progress()).until < part.until
    }


def overruled(store: Store, shown: list[Belief]) -> list[Json]:
    """Show what the person rejected, each with what they said instead."""
    wrong = [belief for belief in shown if belief.overruled]
    held = withheld(store).beliefs if wrong else ()
    right = {b.key: b.text for b in beliefs.with_keys(store, [b.replaced_by or 0 for b in wrong])}
    return [
        {
            "text": b.text,
            "correction": None if b.replaced_by in held else right.get(b.replaced_by or 0),
        }
        for b in wrong
        if b.key not in held
    ]


def _related(store: Store, batch: Batch, scopes: set[int | None], room: int) -> Iterator[Belief]:
    """Choose beliefs to show: corrections first, then those whose words the sessions use most."""
    said = frozenset().union(*(language.stems(t.text) for unread in batch for t in unread.turns))

    def priority(belief: Belief) -> tuple[bool, float]:
        own = language.stems(belief.text)
        return belief.overruled, len(own & said) / max(len(own), 1)

    def bears_on_it(belief: Belief) -> bool:
        """Leave out the decisions and pitfalls on other subjects, of which there are hundreds."""
        if belief.type in RULE_TYPES or not (belief.tags and belief.author.is_any_model):
            return True
        named = sum(language.stems(tag) <= said for tag in belief.tags)
        return belief.overruled or named >= _KEYWORDS_OF_A_SUBJECT * len(belief.tags)

    candidates = [*beliefs.overruled(store), *beliefs.with_status(store, CURRENT)]
    held = withheld(store).beliefs
    useful = (
        b
        for b in candidates
        if b.project in scopes and b.topic != USUAL_HOURS and b.key not in held and bears_on_it(b)
    )
    for belief in sorted(useful, key=priority, reverse=True):
        room -= tokens_in(belief.text) * 2  # with its id, origin or correction
        if room < 0:
            return
        yield belief


def _settled(
    store: Store, batch: Batch, scopes: set[int | None], room: int
) -> dict[int | None, list[str]]:
    """Choose the lines of instruction files that say much what the person typed in a batch."""
    typed, found = related.typed_sentences(batch), defaultdict(list)
    for scope, lines in related.instruction_lines(store, scopes).items():
        for line in related.closest(lines, typed, _MIN_SETTLED_SIMILARITY):
            if (room := room - tokens_in(line)) >= 0:
                found[scope].append(line)
    return found


def _optional(**lists: object) -> Json:
    return {name: items for name, items in lists.items() if items}


def _memory(store: Store, shown: list[Belief], project: int | None) -> Json:
    own = [belief for belief in shown if belief.project == project]
    zone = Zone.named(store.settings.timezone)
    known = [
        {
            "id": b.short_id,
            "text": b.text,
            "origin": _standing(b),
            "date": zone.day(b.fresh_at).isoformat(),
        }
        for b in own
        if not b.overruled
    ]
    return {"known": known, "overruled": overruled(store, own)}


def _standing(belief: Belief) -> Origin | Status:
    return belief.status if belief.status is Status.SUGGESTED else belief.origin


def _session(store: Store, unread: Unread, zone: Zone) -> Json:
    day = zone.day(unread.session.started_at).isoformat()
    shown = {
        "id": unread.session.id,
        "date": day,
        **_optional(untitled=not titles.given(store, unread.session)),
    }
    return shown | {"turns": [tuple(turn) for turn in unread.turns]}
