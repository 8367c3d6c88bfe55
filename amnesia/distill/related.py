"""What a model is shown beside the sessions or guesses that it is to read."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress

from amnesia.core import language
from amnesia.core.belief import CURRENT, OFFLINE, Utterance
from amnesia.core.errors import AmnesiaError
from amnesia.core.strip.plain import shorten
from amnesia.core.strip.stripper import Stripper
from amnesia.distill.batches import Batch
from amnesia.history.withheld import withheld
from amnesia.memory import authorship
from amnesia.memory.code_links import scan
from amnesia.memory.instruction_files import sources
from amnesia.model.messages import tokens_in
from amnesia.store import Store, beliefs, distilled, history, log, utterances

_LINES_FOR_A_TEXT = 2
_MIN_LINE_SIMILARITY = 0.2
_MAX_LINE_CHARS = 300
_MAX_EARLIER_SESSIONS = 300
_MIN_SHARED = 2
_MIN_EARLIER_SIMILARITY = 0.4
_EARLIER_FOR_A_SENTENCE = 2
_MAX_SENTENCE_CHARS = 240
_TOKENS_FOR_AN_ID = 25


def instruction_lines(store: Store, scopes: Collection[int | None]) -> dict[int | None, list[str]]:
    """Read the stripped lines of each project's instruction files, and of the person's own."""
    found: dict[int | None, list[str]] = defaultdict(list)
    checkouts = scan.on_disk(store, scopes)
    for scope in scopes:
        checkout = checkouts.get(scope or 0)
        files = sources.instruction_files(checkout) if checkout else []
        folders = (str(checkout.top),) if checkout else ()
        stripper = Stripper(folders, store.settings.keep_relative_paths)
        for file in sources.own_files() if scope is None else files:
            with suppress(AmnesiaError, OSError):  # `import` reports a file that cannot be read
                found[scope] += [claim.text for claim in sources.claims_in(file, scope, stripper)]
    return found


def closest(
    lines: Iterable[str], texts: Iterable[str], least: float = _MIN_LINE_SIMILARITY
) -> list[str]:
    """Choose the lines that could say what one of the texts says. The rest stay on this machine."""
    stems = {line: language.subject(line) for line in lines}
    chosen = []
    for own in map(language.subject, texts if stems else ()):
        scores = {line: language.dice_similarity(own, its) for line, its in stems.items()}
        best = sorted(scores, key=scores.__getitem__, reverse=True)[:_LINES_FOR_A_TEXT]
        chosen += [line for line in best if scores[line] >= least]
    return [shorten(line, _MAX_LINE_CHARS) for line in dict.fromkeys(chosen)]


def typed_sentences(batch: Batch) -> list[str]:
    turns = (turn for unread in batch for turn in unread.turns if turn.speaker == "person")
    return list(dict.fromkeys(s for turn in turns for s in language.sentences(turn.text)))


def earlier_words(store: Store, batch: Batch, room: int) -> list[Utterance]:
    """Find sentences like the batch's that the person typed in its projects' sessions before.

    A routine shows only in its second telling, and the first may have been read weeks ago.
    """
    earlier = _uncited_sentences(store, batch)
    stems = [language.subject(said.text) for said in earlier]
    holding = defaultdict(list)
    for place, its in enumerate(stems):
        for stem in its:
            holding[stem].append(place)
    scores: dict[int, float] = {}
    for own in map(language.subject, typed_sentences(batch)):
        near = {place for stem in own for place in holding[stem]}
        alike = sorted(
            (language.dice_similarity(own, stems[place]), place)
            for place in near
            if len(own & stems[place]) >= _MIN_SHARED
        )
        for score, place in alike[-_EARLIER_FOR_A_SENTENCE:]:
            scores[place] = max(score, scores.get(place, 0))
    chosen = []
    for place in sorted(scores, key=scores.__getitem__, reverse=True):
        room -= tokens_in(earlier[place].text) + _TOKENS_FOR_AN_ID
        if room < 0 or scores[place] < _MIN_EARLIER_SIMILARITY:
            break
        chosen.append(place)
    return [earlier[place] for place in sorted(chosen)]


def _uncited_sentences(store: Store, batch: Batch) -> list[Utterance]:
    """List the person's own sentences from sessions that were read, less those in a belief."""
    projects = {unread.session.project_key for unread in batch}
    unwanted = {*(unread.session.id for unread in batch), *withheld(store).sessions}
    read = distilled.read_until(store).keys() - unwanted
    sessions = [s for s in history.sessions(store) if s.id in read and s.project_key in projects]
    sessions = sorted(sessions, key=lambda session: session.ended_at)[-_MAX_EARLIER_SESSIONS:]
    quoted = _quotes_by_turn(store) if sessions else {}
    return [
        said._replace(text=sentence)
        for said in utterances.utterances(store, sessions)
        if not authorship.looks_pasted(said.text)
        for sentence in language.sentences(said.text)
        if len(sentence) <= _MAX_SENTENCE_CHARS
        and not any(quote in sentence or sentence in quote for quote in quoted.get(said.event, ()))
    ]


def _quotes_by_turn(store: Store) -> dict[int, Collection[str]]:
    keys = [b.key for b in beliefs.with_status(store, CURRENT) if b.author not in OFFLINE]
    found = defaultdict(set)
    for evidence in log.evidence_for(store, keys).values():
        for item in evidence:
            found[item.event].add(item.quote)
    return dict(found)
