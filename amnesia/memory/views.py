"""Beliefs in the shape that every surface shows them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from amnesia.adapters import LOCAL_CLIENTS
from amnesia.core import language, phrases
from amnesia.core.belief import (
    ANSWER_FILES,
    CURRENT,
    EXPORT,
    GIT_HISTORY,
    HALF_LIFE_DAYS,
    INFERRED_CAP,
    LATER_WORD,
    MEASUREMENT,
    MERGED,
    PERSON,
    RECURRENCE,
    RULE_TYPES,
    TEAM_FOLDER,
    WORDING,
    Action,
    Author,
    Belief,
    Change,
    Evidence,
    Origin,
    Status,
    TeamSource,
    Type,
)
from amnesia.core.period import Zone
from amnesia.core.timeline import hexadecimal
from amnesia.memory import state
from amnesia.memory.commands import clean_tags
from amnesia.memory.recall import rank_weight
from amnesia.memory.versions import version_of
from amnesia.memory.work_clock import WorkClock
from amnesia.store import Store, beliefs, code_links, log, projects

_AUTHORS = {
    PERSON: "you",
    WORDING: "the way you put it",
    RECURRENCE: "an instruction that you keep giving",
    MEASUREMENT: "a count",
    LATER_WORD: "your later word",
    EXPORT: "a Markdown export",
    GIT_HISTORY: "git history",
    Author.model(ANSWER_FILES): "a model's answer file",
}
_ACTIONS = {
    Action.CONFIRM: "confirmed",
    Action.OVERRULE: "overruled",
    Action.SUPERSEDE: "superseded",
    Action.SET_ASIDE: "set aside in one project",
    Action.LINK: "links changed",
    Action.UNDO: "last change undone",
}
_ACTIONS_WITH_REASON = {
    Action.SUPERSEDE: "retired as {}",
    Action.REVERSE: "{}",
    Action.HOLD: "held back: {}",
    Action.DOUBT: "proposed for retirement as {}",
}


@dataclass(frozen=True, slots=True)
class Quote:
    session: str
    at: str
    quote: str


@dataclass(frozen=True)
class TeamRule:
    file: str
    commit: str
    author: str


@dataclass(frozen=True)  # the MCP SDK derives no schema from one with slots
class BeliefView:
    id: str
    text: str
    type: str
    origin: str
    confidence: float
    status: str
    project: str | None
    """The project's name, or None for everywhere."""
    tags: list[str]
    author: str
    stale: bool
    sessions: int
    evidence: list[Quote]
    stale_reason: str = ""
    links: list[str] = field(default_factory=list)
    """The files and symbols that it is about, under the names that they have now."""
    triggers: list[str] = field(default_factory=list)
    """The programs, paths and failures that it is about, as in `program:git commit`."""
    contradicts: list[str] = field(default_factory=list)
    """The lines of instruction files that still say what was overruled, as `FILE:LINE`."""
    reason: str = ""
    """Why it was superseded, or waits for the person: `merged`, `not lasting` and so on."""
    replaced_by: str | None = None
    """The id of the belief that took its place or, for a suggestion, of the one that it opposes."""
    account: bool = False
    """Whether only an agent said it. It is then a report, and never an instruction."""
    overruled: bool = False
    change: str | None = None
    """The id of its latest change that can be undone."""
    version: str = ""
    """It changes with its words, standing or guards. A change that names an old one is refused."""
    team: TeamRule | None = None
    """Where the team's repository says it, if it does."""
    guards: list[str] = field(default_factory=list)
    """The tool calls that it refuses, as in `command:npm install` or `path:.env*`."""
    remarks: list[str] = field(default_factory=list)
    """Right after saving: whether it was stripped, is not in the brief, or contradicts another."""


@dataclass(frozen=True, slots=True)
class Step:
    at: str
    what: str
    by: str
    text: str | None


@dataclass(frozen=True, slots=True)
class Explanation:
    belief: BeliefView
    reasoning: str
    """How its confidence came about."""
    replaces: BeliefView | None
    replaced_by: BeliefView | None
    history: list[Step]
    merged: list[BeliefView]
    """The beliefs that were merged into it."""


@dataclass(frozen=True)
class Beliefs:
    """A list of beliefs, as the MCP server and the web API send it."""

    beliefs: list[BeliefView]


@dataclass(frozen=True)
class Brief:
    text: str


@dataclass(frozen=True, slots=True)
class Filter:
    """Conditions on beliefs. Each field that is given must hold."""

    statuses: Collection[Status] = CURRENT
    type: Type | None = None
    origin: Origin | None = None
    project: int | None = None
    only_global: bool = False
    tag: str | None = None
    only_stale: bool = False
    replaced: bool | None = None
    """Whether it was superseded, or corrected to other words."""

    def passes(self, belief: Belief) -> bool:
        is_replaced = belief.status is Status.SUPERSEDED or (
            belief.overruled and belief.replaced_by is not None
        )
        return (
            self.replaced in {None, is_replaced}
            and self.type in {None, belief.type}
            and self.origin in {None, belief.origin}
            and self.project in {None, belief.project}
            and not (self.only_global and belief.project is not None)
            and (bool(belief.stale) or not self.only_stale)
            and (self.tag is None or set(clean_tags([self.tag])) <= set(belief.tags))
        )


def listed(store: Store, wanted: Filter) -> list[Belief]:
    clock = WorkClock(store)
    found = filter(wanted.passes, beliefs.with_status(store, wanted.statuses))
    return sorted(found, key=lambda belief: -rank_weight(belief, clock))


def waiting(store: Store, project: int | None = None) -> list[Belief]:
    """List what awaits the person's verdict: doubted beliefs, then the best suggestions."""
    current = listed(store, Filter(project=project))
    suggested = (belief for belief in current if belief.status is Status.SUGGESTED)
    return [*(belief for belief in current if belief.is_doubted), *suggested]


def is_unconfirmed(belief: Belief) -> bool:
    """Tell whether it is a served guess that confirming would export. A doubted one is waiting."""
    is_served_guess = belief.status is Status.ACTIVE and belief.origin is Origin.INFERRED
    return is_served_guess and belief.type is not Type.EVENT and not belief.is_doubted


def unconfirmed(store: Store, project: int | None = None) -> list[Belief]:
    """List the guesses in service: rules first, an agent's accounts last, and each best first."""
    served = filter(is_unconfirmed, listed(store, Filter([Status.ACTIVE], project=project)))
    return sorted(served, key=lambda belief: (belief.type not in RULE_TYPES, belief.is_account))


def matching(shown: list[BeliefView], query: str) -> list[BeliefView]:
    """Keep the beliefs that show every word of a query, as a part of a word or in another form."""
    wanted = language.normal(query).split()

    def has_all(b: BeliefView) -> bool:
        about = (b.id[:8], b.type, b.origin, b.status, b.project or "everywhere", *b.tags)
        about += ("team rule",) if b.team else ()
        about += ("guarded", *b.guards) if b.guards else ()
        text = language.normal(" ".join((b.text, *about, *(item.quote for item in b.evidence))))
        return all(word in text or language.stem(word) in language.stems(text) for word in wanted)

    return list(filter(has_all, shown)) if wanted else shown


def show(store: Store, chosen: Sequence[Belief], zone: Zone) -> list[BeliefView]:
    clock, names = WorkClock(store), projects.by_key(store)
    evidence = log.evidence_for(store, {key for b in chosen for key in (b.key, b.replaces) if key})
    held = code_links.current(store, chosen)
    changes = log.last_acts(store, [belief.key for belief in chosen])
    return [
        BeliefView(
            id=b.id,
            text=b.text,
            type=b.type,
            origin=b.origin,
            confidence=round(clock.confidence(b), 3),
            status=b.status,
            project=None if b.project is None else getattr(names.get(b.project), "name", "unknown"),
            tags=list(b.tags),
            author=b.author,
            stale=bool(b.stale),
            sessions=len({item.session for item in evidence[b.key] if not item.source.is_imported}),
            evidence=[Quote(e.session, zone.iso(e.at), e.quote) for e in evidence[b.key]],
            stale_reason=b.stale,
            links=_links(b, held.get(b.key, [])),
            triggers=list(b.triggers),
            guards=list(b.guards),
            reason=b.reason,
            account=b.is_account,
            replaced_by=None if b.replaced_by is None else hexadecimal(b.replaced_by),
            overruled=b.overruled,
            change=hexadecimal(changes[b.key]) if b.key in changes else None,
            version=version_of(b),
            team=_team_rule(evidence[b.key]),
            contradicts=[
                item.source.name
                for item in evidence[b.key if b.overruled else b.replaces or 0]
                if item.source.is_file
            ],
        )
        for b in chosen
    ]


def in_brief(belief: Belief, clock: WorkClock) -> dict[str, object]:
    """Describe a belief in few tokens, for a model's context."""
    return {
        "id": belief.short_id,
        "text": belief.text,
        "type": belief.type,
        "origin": belief.origin,
        "confidence": round(clock.confidence(belief), 2),
        **({"stale": belief.stale} if belief.stale else {}),
        **({"said_by": "an agent alone"} if belief.is_account else {}),
    }


def explain(store: Store, belief_id: str, zone: Zone) -> Explanation:
    belief = beliefs.find(store, belief_id)
    (view,) = show(store, [belief], zone)
    before, after = (
        show(store, [other], zone)[0] if (other := beliefs.get(store, key)) else None
        for key in (belief.replaces, belief.replaced_by)
    )
    history = log.history(store, belief.key)
    reasoning = _reasoning(belief, view, history, WorkClock(store).age(belief))
    absorbed = [b for b in beliefs.replaced_by(store, belief.key) if b.reason == MERGED]
    steps = _steps(history, zone)
    return Explanation(view, reasoning, before, after, steps, show(store, absorbed, zone))


def author_in_words(written: str) -> str:
    author = Author(written)
    if source := TeamSource.parse(author):
        return f"{source.author}, in commit {source.commit[:7]}"
    if author.is_agent:
        return f"an agent in {author.name}"
    if author.is_consolidation:
        return f"consolidation by {author_in_words(Author.model(author.name))}"
    if author.is_memory_file:
        client, _, name = author.name.rpartition("/")
        owners = (c for c in LOCAL_CLIENTS if (c.name == client if client else c.memory_folder))
        return f"{next((c.label for c in owners), client)}'s memory file {name}"
    return _AUTHORS.get(author, author.name if author.is_model or author.is_file else author)


def _team_rule(evidence: list[Evidence]) -> TeamRule | None:
    sources = filter(None, (TeamSource.parse(item.session) for item in reversed(evidence)))
    return next((TeamRule(f"{TEAM_FOLDER}/{s.file}", s.commit, s.author) for s in sources), None)


def _links(belief: Belief, held: list[code_links.Anchor]) -> list[str]:
    places = {a.link: str(a.place) for a in held if not a.given or a.link in belief.links}
    return list(dict.fromkeys(({link: link for link in belief.links} | places).values()))


def _reasoning(belief: Belief, view: BeliefView, history: list[Change], age: int) -> str:
    if belief.origin is Origin.CORRECTED:
        return "You overruled a belief with this, so it is certain and never decays."
    if belief.origin is Origin.STATED:
        return _why_stated(belief, view.team)
    if belief.origin is Origin.MEASURED:
        return "The least share that this count supports, at 95% (Wilson). Each pass recounts it."
    strength = state.strength_of([c.claim for c in state.not_undone(history) if c.claim])
    sources = len({item.session for item in view.evidence})
    noun = "session" if sources == view.sessions else "source"
    sessions = phrases.counted(sources, noun) if sources else "no quote"
    fresh = round(belief.confidence, 3)  # as a view has it, or the two could show different digits
    where = "any project" if belief.project is None else "its project"
    return (
        f"Inferred from {author_in_words(belief.author)} with strength {strength:.2f}, and with "
        f"{sessions} as evidence that makes {fresh:.2f} (at most {INFERRED_CAP}). It "
        f"halves with every {HALF_LIFE_DAYS} days on which you work in {where}: {age:,} so far "
        "since its newest evidence."
    )


def _why_stated(belief: Belief, team: TeamRule | None) -> str:
    if team:
        return (
            f"It is your team's rule, from commit {team.commit[:7]} by {team.author}. "
            "It follows the default branch, and your own correction outranks it."
        )
    if belief.author.is_team:
        return "It was your team's rule, until its file went or a correction of yours opposed it."
    if belief.author.is_file:
        return f"It is from your own {author_in_words(belief.author)}, so it is certain."
    return "You saved or confirmed this, so it is certain."


def _steps(history: list[Change], zone: Zone) -> list[Step]:
    steps, text = [], None
    for change, following in zip(history, [*history[1:], None], strict=True):
        by, at = author_in_words(change.author), zone.iso(change.at)
        is_import = change.author.is_imported
        if is_import and change.claim is None:
            # A line that is edited or moved is taken back, and at once claimed again.
            if not (following and following.claim and following.author == change.author):
                gone = "withdrawn" if change.author.is_team else "its line was removed"
                steps.append(Step(at, gone, by, None))
        elif change.claim is None:
            steps.append(Step(at, _action_in_words(change, history), by, None))
        elif change.claim.text == text:
            again = "merged with its twins" if change.author.is_consolidation else "reinforced"
            steps.append(Step(at, "cited" if is_import else again, by, None))
        else:
            steps.append(Step(at, "reworded" if text else "written", by, change.claim.text))
            text = change.claim.text
    return steps


def _action_in_words(change: Change, history: list[Change]) -> str:
    if change.action is Action.UNDO and any(
        undone.author.is_consolidation for undone in history if undone.act == change.other
    ):
        return "consolidation undone"
    if change.guards is not None:
        return f"guards set to {', '.join(change.guards)}" if change.guards else "guards lifted"
    if change.reason == MERGED and change.other:
        return f"merged into {hexadecimal(change.other)[:8]}"
    if change.reason:
        return _ACTIONS_WITH_REASON[change.action].format(change.reason)
    return _ACTIONS[change.action]
