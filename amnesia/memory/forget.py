"""Forgetting a belief, a session or a project, for good."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from amnesia.core import language
from amnesia.core.belief import MERGED, PERSON, Author, Belief, Evidence, Origin
from amnesia.core.errors import DiskError, UsageError
from amnesia.core.period import now
from amnesia.core.timeline import digest, hexadecimal
from amnesia.memory import echoes
from amnesia.memory.echoes import Wordings
from amnesia.memory.intake import derived_key
from amnesia.memory.write_log import refresh, spare_guarded, spare_stated
from amnesia.store import (
    Store,
    beliefs,
    erasure,
    history,
    log,
    projects,
    readings,
    requests,
    rows,
    tombstones,
)
from amnesia.store.history import StoredSession
from amnesia.store.projects import Project

_TELLING = 2
_BEGUN = "forget begun"
"""Holds a hash of what `forget` was given, until it has been able to say that it is done."""


@dataclass(frozen=True, slots=True)
class ForgetPlan:
    """All that forgetting something would erase."""

    beliefs: list[Belief]
    quotes: list[Evidence] = field(default_factory=list)
    """The quotes to cut out of turns that otherwise stay."""
    sessions: list[StoredSession] = field(default_factory=list)
    project: Project | None = None
    weakened: list[Belief] = field(default_factory=list)
    """The beliefs that stay but lose some evidence."""
    titled: list[StoredSession] = field(default_factory=list)
    """The sessions that stay but lose their title."""
    wordings: Wordings | None = None
    """What to cut out of handoffs."""
    retold: list[str] = field(default_factory=list)
    """The ids of the sessions that stay but lose what a model wrote of them."""


def plan(store: Store, wanted: str) -> ForgetPlan:
    """Plan to forget the project with this name or id, else a belief or session by id."""
    for project in projects.by_key(store).values():
        if wanted in {project.name, project.id}:
            return for_sessions(store, history.sessions(store, project=project.key), project)
    sessions = history.matching_id(store, wanted)
    is_exact = any(wanted in {session.id, session.native_id} for session in sessions)
    found: list[Belief | StoredSession] = [*sessions]
    match found if is_exact else [*beliefs.matching_id(store, wanted), *found]:
        case []:
            raise UsageError(
                f"{wanted!r} is no belief, session or project. `amnesia beliefs`, `sessions --all` "
                "and `projects` list them."
            )
        case [Belief() as belief]:
            return for_belief(store, belief)
        case [StoredSession() as session]:
            return for_sessions(store, [session])
        case many:
            raise UsageError(f"{wanted!r} matches {len(many)} ids. Give more of it.")


def for_belief(store: Store, belief: Belief) -> ForgetPlan:
    """Plan to forget a belief, its earlier wordings, and every place that repeats them."""
    everything = beliefs.with_status(store)
    chain = _with_earlier_wordings(belief, everything)
    claims = [c.claim for b in chain for c in log.history(store, b.key) if c.claim]
    texts = {claim.text for claim in claims}
    cited = dict.fromkeys(item for claim in claims for item in claim.evidence)
    # A quote such as "yes, go ahead" backs a belief without telling it.
    subject = frozenset().union(*map(language.subject, texts))
    texts |= {e.quote for e in cited if len(language.subject(e.quote) & subject) >= _TELLING}
    wordings = Wordings(texts, [b for b in everything if b not in chain])
    return for_words(store, wordings, [item for item in cited if item.event], chain)


def for_words(
    store: Store, wordings: Wordings, quotes: list[Evidence], own: Sequence[Belief] = ()
) -> ForgetPlan:
    """Plan to cut out quotes and their echoes, and to forget the guesses that rest on them."""
    found = echoes.find(store, wordings, quotes)
    quotes = [*quotes, *found.quotes]
    others = [b for b in beliefs.with_keys(store, erasure.quoting(store, quotes)) if b not in own]
    cut = defaultdict(list)
    for item in quotes:
        cut[item.event].append(item.quote)
    going, weakened = _divide(
        store, others, lambda e: any(_overlap(e.quote, quote) for quote in cut.get(e.event, ()))
    )
    touched = {item.session for item in quotes} | {session.id for session in found.titled}
    return ForgetPlan(
        [*own, *going],
        quotes,
        weakened=weakened,
        titled=found.titled,
        wordings=wordings,
        retold=_retold(store, wordings, touched),
    )


def _retold(store: Store, wordings: Wordings, touched: set[str]) -> list[str]:
    """List the sessions of which a model's account may hold the words, or others for them."""
    return sorted(
        {
            reading.session
            for reading in readings.everything(store)
            for text in reading.texts
            if reading.session in touched or any(wordings.exact_in(text))
        }
    )


def _with_earlier_wordings(belief: Belief, everything: list[Belief]) -> list[Belief]:
    """Add what was corrected to a belief or merged into it. One that it only displaced stays."""
    chain = [belief]
    for later in chain:
        chain += [
            earlier
            for earlier in everything
            if earlier.replaced_by == later.key
            and (earlier.overruled or earlier.reason == MERGED)
            and earlier not in chain
        ]
    return chain


def for_turn(store: Store, event: int) -> ForgetPlan:
    """Plan to forget all that was drawn from one turn."""
    quoting = beliefs.with_keys(store, erasure.quoting(store, [Evidence("", event, 0, "")]))
    going, weakened = _divide(store, quoting, lambda item: item.event == event)
    return ForgetPlan(
        going, [Evidence("", event, 0, rows.text_of(store, event) or "")], weakened=weakened
    )


def for_sessions(
    store: Store, sessions: list[StoredSession], project: Project | None = None
) -> ForgetPlan:
    ids = {session.id for session in sessions}
    own = [b for b in beliefs.with_status(store) if project and b.project == project.key]
    citing = [b for b in beliefs.with_keys(store, erasure.citing(store, sessions)) if b not in own]
    going, weakened = _divide(store, citing, lambda item: item.session in ids)
    return ForgetPlan([*own, *going], [], sessions, project, weakened)


def request_files(store: Store, going: ForgetPlan) -> list[Path]:
    """Find the files of `distill --requests` that hold something of a plan."""
    texts = [*(b.text for b in going.beliefs), *(going.wordings.texts if going.wordings else ())]
    # A quote may be as plain as "yes", so it counts only beside its session's id.
    marks = [*(("", text) for text in texts), *((q.session, q.quote) for q in going.quotes)]
    patterns = [(session, echoes.spelling(text)) for session, text in marks]
    ids = [f'"{session.id}"' for session in going.sessions]
    # A consolidation shows a belief by its id, with quotes that may be cut short.
    ids += [f'"{belief.short_id}"' for belief in (*going.beliefs, *going.weakened)]

    def has_it(text: str) -> bool:
        return any(its in text for its in ids) or any(
            session in text and its.search(text) for session, its in patterns
        )

    return list(requests.holding(store.home, has_it))


def forget(store: Store, wanted: str, author: Author = PERSON) -> tuple[ForgetPlan, bool]:
    """Forget something. Return what went, and whether its traces have left the files yet.

    The plan is made under the write lock, so that nothing learned since the preview escapes it.
    """
    try:
        with store.writing():
            going = plan(store, wanted)
            spare_guarded(going.beliefs, author)
            spare_stated(going.beliefs, author)
            carry_out(store, going, now())
            store.record(_BEGUN, hexadecimal(digest(wanted)))
    except DiskError as error:
        raise DiskError(f"Nothing was forgotten. {error}") from error
    return going, finish(store)


def was_begun(store: Store, wanted: str) -> bool:
    """Tell whether this repeats a `forget` that removed its rows and then could not finish."""
    if store.recorded(_BEGUN) != hexadecimal(digest(wanted)):
        return False
    try:
        found = plan(store, wanted)
    except UsageError:
        return True
    # With a project gone, its name may match part of an id, which was never meant.
    return not found.project and bool(erasure.what_is_left(store))


def finish(store: Store) -> bool:
    """Scrub the files after a `forget`. Return whether its traces have left them."""
    if is_scrubbed := erasure.finish(store):
        with store.writing():
            store.record(_BEGUN, "")
    return is_scrubbed


def carry_out(store: Store, going: ForgetPlan, at: int) -> None:
    """Erase what a plan lists, in the caller's transaction. Call `erasure.finish` after."""
    for file in request_files(store, going):
        with suppress(OSError):  # it must not hold up a sync, and the command names what is left
            file.unlink()
    gone = {belief.key for belief in going.beliefs}
    for belief in going.beliefs:
        # A count that only went with its sessions may be true of later ones.
        if belief.origin is not Origin.MEASURED or not (going.sessions or going.project):
            names = filter(None, (belief.topic, belief.text))
            keys = [belief.key, *(derived_key(belief.project, name) for name in names)]
            tombstones.add(store, "belief", keys, at)
            gone.update(keys)  # a twin, learned apart in the same words
    erasure.erase_beliefs(store, gone)
    for item in going.quotes:
        erasure.erase_words(store, item, at)
    erasure.erase_titles(store, [session.id for session in going.titled], at)
    if going.wordings:
        erasure.erase_from_checkpoints(store, going.wordings.exact_in)
    erasure.erase_sessions(store, going.sessions, at)
    if going.project:
        erasure.erase_project(store, going.project.key, at)
    readings.forget_words(store, going.retold, at)
    readings.erase_forgotten(store)
    successors = [belief for belief in beliefs.with_status(store) if belief.replaces in gone]
    for belief in (*going.weakened, *successors):
        refresh(store, belief.key)
    erasure.mark(store)


def _divide(
    store: Store, affected: list[Belief], goes: Callable[[Evidence], bool]
) -> tuple[list[Belief], list[Belief]]:
    """Sort beliefs into those that go and those weakened. A guess goes with its source."""
    evidence = log.evidence_for(store, [belief.key for belief in affected])
    going, weakened = [], []
    for belief in affected:
        lost = [item for item in evidence[belief.key] if goes(item)]
        kept = [item for item in evidence[belief.key] if not goes(item)]
        is_baseless = not kept or (_is_quoted(belief, lost) and not _is_quoted(belief, kept))
        if lost and is_baseless and belief.origin in {Origin.INFERRED, Origin.MEASURED}:
            going.append(belief)
        elif lost:
            weakened.append(belief)
    return going, weakened


def _is_quoted(belief: Belief, evidence: list[Evidence]) -> bool:
    text = language.sentence_key(belief.text)
    return any(text in language.normal(item.quote) for item in evidence)


def _overlap(one: str, other: str) -> bool:
    return one in other or other in one
