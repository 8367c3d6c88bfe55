"""Taking in what a model says of a session itself: its title, and where the person was stuck."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import get_args

from amnesia.core import language
from amnesia.core.period import now
from amnesia.core.strip.stripper import Stripper
from amnesia.core.strip.substance import says_something
from amnesia.core.timeline import TYPED_KINDS, StrippedEvent, digest
from amnesia.distill.support import MIN_QUOTE_BYTES
from amnesia.distill.tasks import TEXT, Distilled, Manifest, Part, list_of
from amnesia.measure.stuck.threads import MIN_ASKS
from amnesia.model.messages import Json
from amnesia.store import Store, history, readings
from amnesia.store.history import StoredSession
from amnesia.store.readings import Outcome, ReadEpisode, Reading

SCHEMA = list_of(
    {
        "id": TEXT,
        "title": TEXT,
        "stuck": list_of(
            {
                "problem": TEXT,
                "asks": {"type": "array", "items": TEXT},
                "tried": {"type": "array", "items": TEXT},
                "outcome": {"type": "string", "enum": list(get_args(Outcome))},
                "ending": TEXT,
            },
            *("problem", "asks", "outcome"),
        ),
    },
    "id",
)

_MAX_ASKS = 100
_MAX_TRIED = 8
_MAX_QUOTE_CHARS = 1000


def take(
    store: Store,
    manifest: Manifest,
    read: Collection[StoredSession],
    entries: object,
    done: Distilled,
) -> None:
    """Store what passes the gate of an answer's `sessions`, in the caller's transaction."""
    sessions = {session.id: session for session in read}
    parts = {part.session: part for part in manifest.parts}
    by_session: dict[StoredSession, list[Json]] = defaultdict(list)
    for entry in _listed(entries):
        if not (isinstance(entry, dict) and isinstance(entry.get("id"), str)):
            done.drop("malformed session")
        elif session := sessions.get(entry["id"].strip()):
            by_session[session].append(entry)
        else:
            done.drop("session not in the batch")
    found = [
        _Gate(store, session, parts[digest(session.id)], done).reading(its)
        for session, its in by_session.items()
    ]
    readings.save(store, found)


class _Gate:
    """Checks what a model says of one stretch of a session against the turns that are stored."""

    def __init__(self, store: Store, session: StoredSession, part: Part, done: Distilled) -> None:
        self._store, self._session, self._part, self._done = store, session, part, done
        self._stripper = Stripper(keep_relative_paths=store.settings.keep_relative_paths)
        self._turns = [
            event
            for event in history.events(store, session)
            if event.text and part.after < event.at <= part.until
        ]
        self._free = {n for n, turn in enumerate(self._turns) if turn.kind in TYPED_KINDS}
        """The places of the person's turns that are in no episode yet."""
        self._is_complete = True

    def reading(self, entries: list[Json]) -> Reading:
        session, earlier = self._session, readings.of(self._store, self._session.id)
        proposed = (raw for entry in entries for raw in _listed(entry.get("stuck")))
        stuck = list(filter(None, map(self._episode, proposed)))
        reading = Reading(
            session.id,
            after=max(self._part.after, session.started_at - 1),
            until=self._part.until,
            at=max([now(), *(other.at + 1 for other in earlier)]),  # a clock may be behind
            title="",
            stuck=stuck,
            complete=self._is_complete,
        )
        # A model that was shown the session under its earlier title gives none.
        titles = (
            *self._lines([entry.get("title") for entry in entries], readings.MAX_TITLE_CHARS),
            *(other.title for other in earlier if other.overlaps(reading)),
        )
        return reading if session.title else replace(reading, title=next(filter(None, titles), ""))

    def _episode(self, raw: object) -> ReadEpisode | None:
        if not (isinstance(raw, dict) and isinstance(raw.get("asks"), list)):
            self._done.drop("malformed episode")
            self._is_complete = False
            return None
        problem = "".join(self._lines([raw.get("problem")]))
        quotes = raw["asks"][:_MAX_ASKS]
        places = _in_order([self._holding(quote, self._free) for quote in quotes])
        if len(places) < MIN_ASKS:
            self._done.drop("episode with too few asks", problem)
            self._is_complete &= len(quotes) < MIN_ASKS
            return None
        self._free -= set(places)
        outcome, ending = self._ending(raw, places[-1])
        tried = list(dict.fromkeys(self._lines(_listed(raw.get("tried"))[:_MAX_TRIED])))
        return ReadEpisode(problem, [self._turns[n].key for n in places], tried, outcome, ending)

    def _ending(self, raw: Json, last_ask: int) -> tuple[Outcome, int | None]:
        """Return an episode's outcome and the turn that shows it, the person's if there is one."""
        said = language.sentence_key(str(raw.get("outcome")))
        if said not in {"resolved", "unresolved"}:
            return "unknown", None
        outcome: Outcome = "resolved" if said == "resolved" else "unresolved"
        # The last ask may itself give up, but cannot show that the answer to it worked.
        later = range(last_ask + (outcome == "resolved"), len(self._turns))
        found = [self._turns[place] for place in self._holding(raw.get("ending"), later)]
        if not found:
            self._done.drop("outcome without its quote")
            return "unknown", None
        return outcome, min(found, key=lambda turn: turn.kind not in TYPED_KINDS).key

    def _holding(self, quote: object, places: Collection[int]) -> list[int]:
        """Return those of some places whose turn holds a quote, in order."""
        words = quote[:_MAX_QUOTE_CHARS].strip("… \n") if isinstance(quote, str) else ""
        if not words:
            return []
        is_telling = len(words.encode()) >= MIN_QUOTE_BYTES and language.content_words(words)
        pattern, whole = language.quote_pattern(words), language.sentence_key(words)

        def holds(turn: StrippedEvent) -> bool:
            return bool(pattern.search(turn.text)) and (
                bool(is_telling) or language.sentence_key(turn.text) == whole
            )

        return [place for place in sorted(places) if holds(self._turns[place])]

    def _lines(
        self, texts: Sequence[object], limit: int = readings.MAX_SENTENCE_CHARS
    ) -> Iterator[str]:
        """Yield, stripped and on one line each, the texts that then still say something."""
        lines = (self._stripper.line(text, limit) for text in texts if isinstance(text, str))
        return filter(says_something, lines)


def _listed(value: object) -> list[object]:
    """Read a list leniently: a model writes null for none, and may leave out the brackets."""
    return value if isinstance(value, list) else [] if value is None else [value]


def _in_order(candidates: list[list[int]]) -> list[int]:
    """Give as many quotes as possible a turn each, in order, from the places where each stands.

    Of equal choices the closest together is taken, since "still broken" may stand all over.
    """
    ending_at: dict[int, list[int]] = {}
    for places in candidates:
        own, best, longer = set(places), list[int](), {}
        for place in sorted(own.union(ending_at)):
            if place in own:
                longer[place] = max([*best, place], ending_at.get(place, []), key=_merit)
            best = max(best, ending_at.get(place, []), key=_merit)
        ending_at |= longer
    runs = (ending_at[place] for place in sorted(ending_at))
    return max(runs, key=lambda run: (len(run), run[0] - run[-1]), default=[])


def _merit(run: list[int]) -> tuple[int, list[int]]:
    """Rank first the longest run, and then the one that starts latest."""
    return len(run), run[:1]
