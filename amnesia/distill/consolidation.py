"""Asking a model to tidy what was inferred: to merge twins, reword fragments and retire junk."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from amnesia.core.belief import CURRENT, RULE_TYPES, USUAL_HOURS, Belief, Evidence, Status, Type
from amnesia.core.period import Zone
from amnesia.core.strip.plain import shorten
from amnesia.distill import extraction, related
from amnesia.distill.merging import REASONS, open_guesses, reviewed, version
from amnesia.distill.tasks import PROPOSED_BELIEF, TEXT, Manifest, Task, list_of, request_for
from amnesia.history.withheld import withheld
from amnesia.model.messages import Json, as_text, tokens_in
from amnesia.store import Store, beliefs, log, projects

_SHARE_FOR_GUESSES = 0.5
_MAX_GUESSES = 150
"""The most guesses in one request, so that the answer fits the model's output."""
_MIN_GUESSES = 2
_MAX_QUOTES = 3
_MAX_QUOTE_CHARS = 160
_LISTS = {
    "beliefs": list_of(
        {"from": {"type": "array", "items": TEXT}, **PROPOSED_BELIEF},
        "from",
        "text",
        "type",
        "confidence",
    ),
    "retire": list_of(
        {"id": TEXT, "reason": {"type": "string", "enum": list(REASONS)}}, "id", "reason"
    ),
}


def unreviewed(store: Store, project: int | None = None) -> list[Belief]:
    """List the guesses that no consolidation has seen in their present words."""
    seen = reviewed(store)
    return [b for b in _in_reach(store, project) if version(b) not in seen]


def task(store: Store, batch_tokens: int, project: int | None = None) -> Task | None:
    """Lay out the guesses of the projects that changed. None if there is nothing to compare."""
    new = unreviewed(store, project)
    changed = list(dict.fromkeys(belief.project for belief in new))
    in_reach = _in_reach(store, project)
    guesses = _worth_comparing(in_reach, new)
    # Other projects' preferences come last, to show what holds across projects.
    ordered = [
        b
        for scope in dict.fromkeys((*changed[:1], None, *changed))
        for b in sorted(guesses, key=lambda b: b not in new)
        if b.project == scope
    ]
    ordered += [b for b in guesses if b.type is Type.PREFERENCE and b not in ordered]
    entries = dict(_as_many_as_fit(store, ordered, int(batch_tokens * _SHARE_FOR_GUESSES)))
    if not new or len(entries) < _MIN_GUESSES:
        return None
    grouped: dict[int | None, list[Belief]] = defaultdict(list, {None: []})
    for belief in entries:
        grouped[belief.project].append(belief)
    settled, names = _settled(store, grouped, set(in_reach)), projects.by_key(store)
    wrong = beliefs.overruled(store)
    scopes = {
        scope: {
            "settled": related.closest([*settled[scope], *settled[None]], (b.text for b in own)),
            "overruled": extraction.overruled(store, [b for b in wrong if b.project == scope]),
            "guesses": [entries[belief] for belief in own],
        }
        for scope, own in grouped.items()
    }
    document = {
        "everywhere": scopes[None],
        "projects": [
            {"name": getattr(names.get(scope), "name", "unknown"), **shown}
            for scope, shown in scopes.items()
            if scope
        ],
    }
    manifest = Manifest(beliefs=list(map(version, entries)))
    return Task(request_for("consolidation.md", document, _LISTS), manifest)


def _in_reach(store: Store, project: int | None) -> list[Belief]:
    held = withheld(store).beliefs
    guesses = (belief for belief in open_guesses(store) if belief.key not in held)
    return [belief for belief in guesses if project is None or belief.project in {None, project}]


def _worth_comparing(guesses: list[Belief], new: list[Belief]) -> list[Belief]:
    """Leave out the older conclusions that share no keyword with a new belief."""
    subjects = {tag for belief in new for tag in belief.tags}
    return [
        b for b in guesses if b.type in RULE_TYPES or not b.tags or subjects.intersection(b.tags)
    ]


def _as_many_as_fit(
    store: Store, ordered: list[Belief], room: int
) -> Iterator[tuple[Belief, Json]]:
    evidence = log.evidence_for(store, [belief.key for belief in ordered])
    zone, held = Zone.named(store.settings.timezone), withheld(store).sessions
    for count, belief in enumerate(ordered[:_MAX_GUESSES]):
        entry = _entry(belief, [e for e in evidence[belief.key] if e.session not in held], zone)
        room -= tokens_in(as_text(entry))
        if room < 0 and count >= _MIN_GUESSES:
            return
        yield belief, entry


def _entry(belief: Belief, evidence: list[Evidence], zone: Zone) -> Json:
    quotes = dict.fromkeys(shorten(" ".join(e.quote.split()), _MAX_QUOTE_CHARS) for e in evidence)
    return {
        "id": belief.short_id,
        "text": belief.text,
        "type": belief.type,
        "served": belief.status is Status.ACTIVE,
        "sessions": len({item.session for item in evidence}),
        "last": zone.day(belief.fresh_at).isoformat(),
        "quotes": tuple(quotes)[-_MAX_QUOTES:],
    }


def _settled(
    store: Store, scopes: Collection[int | None], guesses: set[Belief]
) -> dict[int | None, list[str]]:
    """Gather by project what stands already: firmer beliefs, and instruction files' lines."""
    found, held = defaultdict(list), withheld(store).beliefs
    for belief in beliefs.with_status(store, CURRENT):
        if (
            belief not in guesses
            and belief.key not in held
            and belief.topic != USUAL_HOURS
            and not belief.stale
        ):
            found[belief.project].append(belief.text)
    for scope, lines in related.instruction_lines(store, scopes).items():
        found[scope] += lines
    return found
