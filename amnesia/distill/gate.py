"""The gate: nothing that a model says is believed unless its evidence is really there."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from functools import cache
from typing import Any, NamedTuple, Self

from pydantic import BaseModel, Field, ValidationError, field_validator

from amnesia.core import language
from amnesia.core.belief import (
    NEED_THE_PERSON,
    RULE_TYPES,
    Author,
    Belief,
    Claim,
    Evidence,
    Origin,
    Status,
    Type,
)
from amnesia.core.strip.stripper import Stripper
from amnesia.core.strip.substance import says_something
from amnesia.core.timeline import TYPED_KINDS, Kind, StrippedEvent
from amnesia.distill import support
from amnesia.distill.rounds import assents
from amnesia.memory import compare, triggers
from amnesia.memory.commands import clean_tags
from amnesia.model.errors import BadAnswerError
from amnesia.model.messages import unfenced
from amnesia.store import Store, history, log, utterances
from amnesia.store.history import StoredSession

_SURE_ENOUGH_TO_SERVE = 0.5
_MAX_NAMED_CHARS = 160
_MAX_ASSENT_CHARS = 160


class DroppedError(Exception):
    """Why one proposal did not pass."""


class ProposedBelief(BaseModel):
    """A belief as a model writes it, without what it rests on."""

    text: str = Field(min_length=1, max_length=600)
    type: Type
    confidence: float = Field(default=0.5, allow_inf_nan=False)
    scope: str | None = None
    programs: list[str] | None = None
    paths: list[str] | None = None
    keywords: list[str] | None = None

    @field_validator("keywords", mode="before")
    @classmethod
    def _texts_only(cls, value: object) -> list[str]:
        """Read keywords leniently, since a belief is worth having without them."""
        listed = value if isinstance(value, list) else [value]
        return [word for word in listed if isinstance(word, str)]

    @field_validator("type", "scope", mode="before")
    @classmethod
    def _in_any_case(cls, label: object) -> object:
        return language.sentence_key(label) if isinstance(label, str) else label

    @classmethod
    def parse(cls, raw: object) -> Self:
        if isinstance(raw, dict):  # a model writes null for what it leaves out
            raw = {name: value for name, value in raw.items() if value is not None}
        try:
            return cls.model_validate(raw)
        except ValidationError:
            raise DroppedError("malformed") from None

    def as_claim(self, author: Author, stripper: Stripper) -> Claim:
        """Strip it and make it a claim, as yet for everywhere and without evidence."""
        text = stripper.line(self.text)
        if not says_something(text):
            raise DroppedError("malformed")
        strength = min(max(self.confidence, 0), 1)
        return Claim(
            text,
            self.type,
            None,
            author,
            status=Status.ACTIVE if strength >= _SURE_ENOUGH_TO_SERVE else Status.SUGGESTED,
            strength=strength,
            tags=clean_tags(list(filter(says_something, map(stripper.line, self.keywords or ())))),
            triggers=triggers.checked(self.programs or (), self.paths or (), stripper),
        )


class Basis(StrEnum):
    """Why a model takes a belief to last."""

    STATED = "stated"
    CORRECTED = "corrected"
    REPEATED = "repeated"
    ONCE = "once"


class _Cited(BaseModel):
    session: str = ""
    quote: str = ""


class _Proposal(ProposedBelief):
    evidence: list[_Cited]
    basis: str | None = None
    projects: list[str] | None = None
    failure: str | None = None
    reinforces: str | None = None
    replaces: str | None = None


class ModelAnswer(BaseModel):
    """An answer whose items are checked one by one, so that a bad one costs only itself."""

    beliefs: list[Any]
    retire: list[Any] | None = None
    sessions: Any = None

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            return cls.model_validate_json(unfenced(text))
        except ValidationError as error:
            fault = error.errors()[0].get("ctx", {}).get("error")
            detail = f"it is not JSON ({fault})" if fault else "it has no list of beliefs"
            raise BadAnswerError("malformed", detail) from None


class Passed(NamedTuple):
    claim: Claim
    reinforces: Belief | None


class Gate:
    """Checks one answer's quotes against the store as it is now, not as it was sent."""

    def __init__(
        self, store: Store, sessions: Sequence[StoredSession], shown: Sequence[Belief], model: str
    ) -> None:
        self._store = store
        self._stripper = Stripper(keep_relative_paths=store.settings.keep_relative_paths)
        self._sessions = {session.id: session for session in sessions}
        self._projects = {s.project_name: s.project_key for s in sessions if s.project_key}
        self._shown = {belief.short_id: belief for belief in shown}
        self._author = Author.model(self._stripper.label(model))
        self._events = cache(lambda session: history.events(store, session))
        self._assents = cache(lambda session: assents(self._events(session)))

    def check(self, raw: object) -> list[Passed]:
        """Make a claim for each project that the evidence comes from, or one for everywhere."""
        proposal = _Proposal.parse(raw)
        claim = proposal.as_claim(self._author, self._stripper)
        known, rival = (self._shown.get(x or "") for x in (proposal.reinforces, proposal.replaces))
        types = {proposal.type, known.type if known else proposal.type}
        disputes_count = rival is not None and rival.origin is Origin.MEASURED
        need_person = disputes_count or bool(types & RULE_TYPES)
        by_project = self._evidence(claim.text, proposal.evidence, need_person=need_person)
        if Type.DECISION in types and not need_person:
            by_project = self._settled(by_project)
        if proposal.scope == "everywhere" and proposal.type is Type.PREFERENCE:
            by_project = {None: [item for found in by_project.values() for item in found]}
        elif named := {self._projects[n] for n in proposal.projects or () if n in self._projects}:
            cited = [item for found in by_project.values() for item in found]
            by_project = dict.fromkeys(sorted(named), cited)
        passed = []
        for project, evidence in by_project.items():
            replaced = _within(rival, project)
            scoped = replace(
                claim,
                project=project,
                evidence=tuple(dict.fromkeys(evidence)),
                replaces=replaced.key if replaced else None,
                triggers=claim.triggers + self._failure(proposal.failure or "", evidence),
            )
            reinforced = None if replaced else _within(known, project)
            if reinforced and compare.at_odds(reinforced.text, claim.text):
                reinforced = None
            backed = self._backed(scoped, replaced)
            if not (backed and self._lasts(backed, proposal, reinforced)):
                backed = replace(scoped, status=Status.SUGGESTED)
            passed.append(Passed(backed, reinforced))
        return passed

    def text_of(self, raw: object) -> str:
        """Return a proposal's stripped text, if it has one, to name it by."""
        text = raw.get("text") if isinstance(raw, dict) else None
        return self._stripper.line(text, _MAX_NAMED_CHARS) if isinstance(text, str) else ""

    def _lasts(self, claim: Claim, proposal: _Proposal, known: Belief | None) -> bool:
        """Tell whether a claim is more than one request, or than go-aheads given case by case."""
        if support.gives_leave(claim.text):
            return any(support.sounds_lasting(item.quote) for item in claim.evidence)
        if claim.type not in RULE_TYPES:
            return True
        before = log.evidence_for(self._store, [known.key])[known.key] if known else []
        sessions = {item.session for item in (*before, *claim.evidence)}
        return len(sessions) > 1 or proposal.basis not in {Basis.REPEATED, Basis.ONCE}

    def _backed(self, claim: Claim, rival: Belief | None) -> Claim | None:
        """Return a claim as the person's, or else as an agent's account. None if it is neither."""
        sessions = dict.fromkeys(self._sessions[item.session] for item in claim.evidence)
        events = {event.key: event for session in sessions for event in self._events(session)}
        agents = tuple(e for e in claim.evidence if events[e.event].kind not in TYPED_KINDS)
        agreed = {e: yes.event for e in agents if (yes := self._assent_to(e))}
        typed = [
            (e.quote, events[e.event].text)
            for e in claim.evidence
            if e not in agents
            and (e.event not in agreed.values() or compare.related(claim.text, e.quote))
        ]
        replies = (event.text for event in events.values() if event.kind == Kind.REPLY)
        if typed and support.is_the_persons(claim.text, typed, replies):
            return claim
        if claim.type is Type.DECISION:
            proposals = [events[e.event].text for e in agreed]
            return claim if support.is_what_was_agreed(claim.text, proposals) else None
        if rival and rival.type in RULE_TYPES:
            return None  # the agent may simply have broken the rule
        is_account = agents and claim.type not in NEED_THE_PERSON
        return (
            replace(claim, evidence=agents)
            if is_account and not support.is_order(claim.text)
            else None
        )

    def _settled(self, cited: dict[int | None, list[Evidence]]) -> dict[int | None, list[Evidence]]:
        """Keep a decision's evidence where it has the person's words, and add their assent."""
        settled = {}
        for project, evidence in cited.items():
            known = {item.event for item in evidence}
            yeses = [yes for yes in map(self._assent_to, evidence) if yes]
            if yeses or utterances.typed_among(self._store, evidence):
                settled[project] = [*evidence, *(yes for yes in yeses if yes.event not in known)]
        if not settled:
            raise DroppedError("not the person's words")
        return settled

    def _assent_to(self, item: Evidence) -> Evidence | None:
        if (yes := self._assents(self._sessions[item.session]).get(item.event)) is None:
            return None
        opening = language.sentences(yes.text)[0][:_MAX_ASSENT_CHARS]
        return Evidence(item.session, yes.key, yes.at, opening)

    def _evidence(
        self, text: str, cited: list[_Cited], *, need_person: bool
    ) -> dict[int | None, list[Evidence]]:
        by_project: dict[int | None, list[Evidence]] = defaultdict(list)
        fault = "no evidence"
        for item in cited:
            if (session := self._sessions.get(item.session.strip())) is None:
                fault = "session not in the batch"
                continue
            found = min(self._occurrences(session, item.quote), key=_nearness, default=None)
            if not found:
                fault = "quote not in the session"
            elif need_person and found[0].kind not in TYPED_KINDS:
                fault = "not the person's words"
            elif support.is_contradicted(text, found[1], found[0].text):
                fault = "the quote says the opposite"
            else:
                event, words = found
                by_project[session.project_key].append(
                    Evidence(session.id, event.key, event.at, words)
                )
        if not by_project:
            raise DroppedError(fault)
        return by_project

    def _occurrences(
        self, session: StoredSession, quote: str
    ) -> Iterator[tuple[StrippedEvent, str]]:
        """Yield each turn that holds a quote, with the words as they stand there."""
        substance = language.MARKER.sub("", quote).strip()
        is_long_enough = len(substance.encode(errors="replace")) >= support.MIN_QUOTE_BYTES
        for event in self._events(session) if language.content_words(substance) else ():
            is_whole = language.sentence_key(event.text) == language.sentence_key(substance)
            if (is_long_enough or is_whole) and (
                found := event.text and language.find_quote(quote, event.text)
            ):
                yield event, found

    def _failure(self, fingerprint: str, evidence: list[Evidence]) -> tuple[str, ...]:
        """Return a failure as a trigger, if it really happened in a session that is cited."""
        fingerprint = fingerprint.lstrip("#")
        events = (e for item in evidence for e in self._events(self._sessions[item.session]))
        if fingerprint and any(
            event.failure == fingerprint or f" #{fingerprint}]" in event.text for event in events
        ):
            return (triggers.FAILURE + fingerprint,)
        return ()


def _nearness(occurrence: tuple[StrippedEvent, str]) -> tuple[bool, int]:
    """Rank first the person's own turn that holds least besides the quote."""
    event, _ = occurrence
    return event.kind not in TYPED_KINDS, len(event.text)


def _within(belief: Belief | None, project: int | None) -> Belief | None:
    """Return the belief if evidence from this project can bear on it."""
    return (
        belief
        if belief and (None in {belief.project, project} or belief.project == project)
        else None
    )
