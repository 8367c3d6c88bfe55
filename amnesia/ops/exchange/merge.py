"""Taking in records from elsewhere. Neither their order nor a repeat changes the result."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from pydantic import ValidationError

from amnesia.adapters import CLIENTS
from amnesia.core.belief import MEASUREMENT, Author, Origin
from amnesia.core.errors import AmnesiaError
from amnesia.core.strip.stripper import Stripper, without_told
from amnesia.core.timeline import LIST_SEPARATOR, TYPED_KINDS, Alias, StrippedEvent, StrippedSession
from amnesia.history.ingest.mending import without_wrappers
from amnesia.memory import forget
from amnesia.memory.write_log import refresh
from amnesia.ops.exchange import shapes
from amnesia.ops.exchange.shapes import Tombstone
from amnesia.store import (
    Store,
    beliefs,
    distilled,
    erasure,
    history,
    projects,
    prompts,
    readings,
    rows,
    served,
    tombstones,
    writer,
)
from amnesia.store.readings import ReadEpisode, Reading

_ORDER = (
    "tombstone",
    "project",
    "session",
    "change",
    "distilled",
    "served",
    "refusal",
    "checkpoint",
)


class BadRecordError(AmnesiaError):
    """A record cannot be taken in. The message completes a sentence about it."""


def checked(record: object) -> shapes.Shape:
    try:
        shape = shapes.SHAPE.validate_python(record)
    except ValidationError as error:
        fault = error.errors()[0]
        raise BadRecordError(
            f"is malformed ({'.'.join(map(str, fault['loc']))}: {fault['msg']})"
        ) from None
    if isinstance(shape, shapes.Session) and shape.client not in CLIENTS:
        raise BadRecordError("is from a client that this release does not know")
    if isinstance(shape, shapes.Change) and not shape.is_whole:
        raise BadRecordError("is a claim with parts missing")
    return shape


class Merge:
    """A merge, whose `take` runs in a transaction. All text is stripped again, by our rules."""

    def __init__(self, store: Store, *, with_guards: bool = True) -> None:
        self._store = store
        self._left_out = {"evidence", "record", *(() if with_guards else ("guards",))}
        self._stripper = Stripper(keep_relative_paths=store.settings.keep_relative_paths)
        self._touched: set[int] = set()
        self.added: Counter[str] = Counter()

    def take(self, records: Iterable[shapes.Shape]) -> None:
        store = self._store
        ordered = sorted(records, key=lambda record: _ORDER.index(record.record))
        forgotten = [record for record in ordered if isinstance(record, shapes.Tombstone)]
        self.added["deletions"] += _apply_tombstones(store, forgotten)
        for record in ordered:
            match record:
                case shapes.Project():
                    self._project(record)
                case shapes.Session():
                    self._session(record)
                case shapes.Change():
                    self._change(record)
                case shapes.Distilled(reading=None) if not self._is_forgotten(record.session):
                    distilled.advance(store, record.session, record.until)
                case shapes.Checkpoint() if not self._is_forgotten(record.session, record.alias):
                    self._checkpoint(record)
        self._take_readings(ordered)
        # Twice, since a correction is found by the words of what it overruled.
        for key in (*sorted(self._touched), *sorted(self._touched)):
            refresh(store, key)
        self._touched.clear()
        for record in ordered:
            if isinstance(record, shapes.Served):
                self._served(record)

    def _take_readings(self, records: Sequence[shapes.Shape]) -> None:
        readings.save(self._store, list(self._readings(records)))
        # A reading may have come before the session that shows it to be forgotten.
        sessions = [record.id for record in records if isinstance(record, shapes.Session)]
        if readings.erase_forgotten(self._store, sessions):
            erasure.mark(self._store)

    def _readings(self, records: Iterable[shapes.Shape]) -> Iterator[Reading]:
        for record in records:
            if isinstance(record, shapes.Distilled) and (its := record.reading):
                stuck = [ReadEpisode(**episode.model_dump()) for episode in its.stuck]
                reading = Reading(
                    record.session, its.after, record.until, its.at, its.title, stuck, its.complete
                )
                if reading.after < reading.until:
                    yield reading.reworded(self._sentence)

    def _sentence(self, text: str) -> str:
        return self._stripper.line(text, readings.MAX_SENTENCE_CHARS)

    def _served(self, record: shapes.Served) -> None:
        if record.record == "refusal":
            served.add_refusal(self._store, record.session, record.belief, record.at)
        else:
            served.add(self._store, record.session, [record.belief], record.at)

    def _is_forgotten(self, session: str, alias: int | None = None) -> bool:
        return bool(tombstones.among(self._store, [tombstones.session_key(session), alias or 0]))

    def _alias(self, alias: shapes.Alias) -> Alias:
        return Alias(alias.key, alias.rank, self._stripper.label(alias.name), alias.strong)

    def _project(self, record: shapes.Project) -> None:
        store, keys = self._store, [alias.key for alias in record.aliases]
        if tombstones.among(store, keys) and not any(
            projects.project_of(store, key) for key in keys
        ):
            return
        projects.learn(store, [self._alias(alias) for alias in record.aliases])
        for alias in record.aliases:
            if alias.chosen_name and alias.chosen_at:
                rows.choose_name(
                    store, alias.key, self._stripper.label(alias.chosen_name), alias.chosen_at
                )

    def _session(self, record: shapes.Session) -> None:
        store, label = self._store, self._stripper.label
        before = rows.session(store, record.id)
        retracted = set(rows.retractions(store, before["number"])) if before else set()
        events = [self._event(event) for event in record.events if event.key not in retracted]
        fields = record.model_dump(include=set(StrippedSession._fields) - {"events"})
        fields |= {name: label(fields[name]) for name in ("title", "branch", "launcher")}
        fields |= {"opened_at": record.opened_at or 0, "secondhand": not record.firsthand}
        turns, _ = without_told(events, ())  # an older release kept passwords given in answer
        session = without_wrappers(
            StrippedSession(**fields, events=turns), prompts.templates(store)
        )
        alias = record.alias and self._alias(record.alias)
        if tombstones.covers(store, session, [alias.key] if alias else []):
            return
        if alias:
            projects.learn(store, [alias])
        added = writer.save_session(
            store, session, alias.key if alias else None, None, resumed=True
        )
        self.added["events"] += added
        gone = tombstones.among(store, [event.key for event in events])
        is_stale = len(events) < len(record.events)
        is_stale |= bool(record.title) and tombstones.has_lost_title(store, record.id)
        for event in (event for event in events if event.key in gone):
            if tombstones.FORGOTTEN not in event.text:
                is_stale = True  # the sender still had it
            elif rows.text_of(store, event.key) == tombstones.FORGOTTEN:
                rows.set_text(store, event.key, event.text)
        unsynced = before["unsynced"] if before else 0
        rows.set_unsynced(store, record.id, unsynced + 1 if is_stale else unsynced)
        for pruned in (event for event in record.events if event.pruned_length):
            rows.set_pruned_length(store, pruned.key, pruned.pruned_length)
        if record.pinned:
            rows.pin(store, record.id)

    def _event(self, event: shapes.Event) -> StrippedEvent:
        label = self._stripper.label
        fields = {name: getattr(event, name) for name in StrippedEvent._fields}
        return StrippedEvent(**fields)._replace(
            kind=event.kind.value,
            text=event.text and self._stripper.text(event.text, typed=event.kind in TYPED_KINDS),
            service_tier=event.service_tier and label(event.service_tier),
            tool=event.tool and label(event.tool),
            programs=LIST_SEPARATOR.join(map(label, event.programs.split(LIST_SEPARATOR))),
            files=LIST_SEPARATOR.join(map(label, event.files.split(LIST_SEPARATOR))),
            failure=event.failure and label(event.failure),
            model=event.model and label(event.model),
        )

    def _change(self, record: shapes.Change) -> None:
        store = self._store
        gone = tombstones.among(store, [record.belief, record.alias or 0]).values()
        if any(kind == "belief" or record.at <= at for kind, at in gone):
            return
        evidence = [item for item in record.evidence if self._stands(item)]
        is_guess = record.origin is Origin.INFERRED and not Author(record.author).is_agent
        if record.evidence and not evidence and is_guess:
            return
        row = record.model_dump(mode="json", exclude=self._left_out)
        row |= {name: self._text(text) for name, text in row.items() if isinstance(text, str)}
        if rows.insert(store, "changes", row):
            for item in evidence:
                cited = {
                    "session": self._text(item.session),
                    "quote": self._stripper.text(item.quote),
                }
                rows.insert(store, "evidence", {**item.model_dump(), **cited, "change": record.key})
            self._touched.add(record.belief)
            if record.author != MEASUREMENT:
                self.added["changes"] += 1

    def _stands(self, item: shapes.Evidence) -> bool:
        gone = tombstones.among(self._store, [tombstones.session_key(item.session), item.event])
        if {kind for kind, _ in gone.values()} != {"words"}:
            return not gone
        text = rows.text_of(self._store, item.event)
        return text in {None, tombstones.FORGOTTEN} or item.quote in (text or "")

    def _checkpoint(self, record: shapes.Checkpoint) -> None:
        row = {
            name: self._text(v) if isinstance(v, str) else v
            for name, v in record.model_dump().items()
        }
        if rows.insert(self._store, "checkpoints", row):
            self.added["checkpoints"] += 1

    def _text(self, text: str) -> str:
        """Strip any column's text line by line, sparing a name such as `src/app.py`."""
        stripper = Stripper().keeping_paths()
        return "\n".join(stripper.text(line, typed=False) for line in text.split("\n"))


def _apply_tombstones(store: Store, arrived: Sequence[Tombstone]) -> int:
    """Carry out new tombstones as `forget` would, so that what was learned here goes too."""
    known = tombstones.among(store, [tombstone.key for tombstone in arrived])
    new = [t for t in arrived if _is_news(t, known.get(t.key))]
    for tombstone in new:
        if tombstone.kind == "belief" and (belief := beliefs.get(store, tombstone.key)):
            forget.carry_out(store, forget.for_belief(store, belief), tombstone.at)
    times = {t.key: t.at for t in new if t.kind == "session"}
    sessions = history.sessions(store) if times else []
    if going := [s for s in sessions if tombstones.session_key(s.id) in times]:
        forget.carry_out(store, forget.for_sessions(store, going), max(times.values()))
    for tombstone in new:
        if tombstone.kind == "project":
            _forget_project(store, tombstone)
        tombstones.add(store, tombstone.kind, [tombstone.key], tombstone.at)
        text = rows.text_of(store, tombstone.key) if tombstone.kind == "words" else None
        if text and tombstones.FORGOTTEN not in text:  # which words they were is not known here
            forget.carry_out(store, forget.for_turn(store, tombstone.key), tombstone.at)
    if new:
        erasure.erase_titles_by_key(store, {t.key: t.at for t in new if t.kind == "words"})
        rows.delete_events(store, [tombstone.key for tombstone in new if tombstone.kind == "event"])
        erasure.erase_beliefs(store, [t.key for t in new if t.kind == "belief"])
        readings.erase_forgotten(store)
        erasure.mark(store)
    return len(new)


def _is_news(tombstone: Tombstone, known: tuple[str, int] | None) -> bool:
    if known is None:
        return True
    kind, at = known
    return (kind, tombstone.kind) == ("words", "event") or (kind == "project" and at < tombstone.at)


def _forget_project(store: Store, tombstone: Tombstone) -> None:
    """Forget a project, keeping the work that began there since."""
    key = projects.project_of(store, tombstone.key)
    if key is None:
        return
    project = projects.Project(key, "")
    sessions = history.sessions(store, project=project.key)
    earlier = [session for session in sessions if session.started_at <= tombstone.at]
    whole = forget.for_sessions(store, earlier, project)
    going = [b for b in whole.beliefs if b.created_at <= tombstone.at or b.project != project.key]
    is_all = len(earlier) == len(sessions) and len(going) == len(whole.beliefs)
    plan = whole if is_all else forget.ForgetPlan(going, [], earlier, None, whole.weakened)
    forget.carry_out(store, plan, tombstone.at)
