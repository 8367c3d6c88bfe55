"""Finding the prompts in which the person said what a belief says."""

import math
from collections.abc import Collection, Iterator, Mapping
from itertools import combinations

from amnesia.core import language
from amnesia.core.belief import OFFLINE, Belief, Evidence
from amnesia.distill.offline.rules import markers
from amnesia.distill.offline.rules.sentences import clause_spans, sentences, without_opening
from amnesia.memory import authorship, compare
from amnesia.store import Store, log, utterances
from amnesia.store.history import StoredSession
from amnesia.store.words import spaced

_MOSTLY = 0.8
"""The share of a rule's words that a restatement holds."""
_FEW_WORDS = 2
"""A rule this short is restated only by those words alone: "the smoke test fails" is no rule."""
_MAX_QUOTES = 5


def occurrences(
    store: Store, chosen: Collection[Belief], among: Collection[StoredSession]
) -> dict[int, list[Evidence]]:
    """Map each belief's key to the person's turns that say it, oldest first and each once.

    Only those of these sessions in which the belief holds are looked at.
    """
    own = {session.id: session for session in among if not session.automated}
    cited = log.evidence_for(store, [belief.key for belief in chosen])
    guessed = log.quoted_by(store, OFFLINE)
    return {b.key: _of_belief(store, b, cited[b.key], guessed, own) for b in chosen}


def _of_belief(
    store: Store,
    belief: Belief,
    cited: list[Evidence],
    guessed: set[tuple[int, str]],
    own: Mapping[str, StoredSession],
) -> list[Evidence]:
    def holds_in(session: str) -> bool:
        return session in own and belief.project in {None, own[session].project_key}

    typed = utterances.typed_among(store, cited)
    cited = [e for e in cited if e.event in typed and _is_own(e.quote, typed[e.event])]
    # The offline learner cites whatever is alike, such as "create a PR" for "Use the PR template".
    sure = [e for e in cited if (e.event, e.quote) not in guessed]
    # A model rewords a rule, and the person goes on saying it their own way.
    wordings = list(dict.fromkeys([belief.text, *(e.quote for e in sure[-_MAX_QUOTES:])]))
    alike = [e for e in cited if any(_holds(e.quote, wording) for wording in wordings)]
    found = {e.event: e for e in (*alike, *sure) if holds_in(e.session)}
    for wording in wordings:
        for turn in utterances.typed_with(store, _word_groups(wording)):
            is_open = turn.event not in found and holds_in(turn.session)
            if is_open and (quote := _restatement(wording, turn.quote)):
                found[turn.event] = turn._replace(quote=quote)
    return sorted(found.values(), key=lambda item: (item.at, item.session, item.event))


def _word_groups(wording: str) -> list[list[str]]:
    """Deal a rule's words into one group more than may be missing, so that one group is whole."""
    stems = compare.stance(wording).stems
    words = {language.stem(word): word for word in language.words(spaced(wording))}
    telling = sorted((words[stem] for stem in sorted(stems & words.keys())), key=len)
    count = min(len(stems) - math.ceil(_MOSTLY * len(stems)) + 1, len(telling))
    return [telling[start::count] for start in range(count)]


def _restatement(wording: str, prompt: str) -> str | None:
    """Return the sentence of a prompt that gives a rule in nearly the same words."""
    stems = compare.stance(wording).stems
    for sentence in sentences(prompt):
        is_near = len(stems & compare.stance(sentence).stems) >= _MOSTLY * len(stems)
        is_said = is_near and any(_restates(part, wording) for part in _parts(sentence))
        if is_said and _is_own(sentence, prompt):
            return sentence
    return None


def _parts(sentence: str) -> Iterator[str]:
    """Yield each run of a sentence's clauses, since a rule often rides on a task."""
    spans = list(clause_spans(sentence))
    runs = [*spans, *((start, end) for (start, _), (_, end) in combinations(spans, 2))]
    parts = (without_opening(sentence[start:end]) for start, end in runs)
    return (part for part in parts if len(language.words(part)) > 1)


def _holds(text: str, wording: str) -> bool:
    """Tell whether a text has a rule's words, and little else if those are few."""
    return compare.covers(text, wording, _MOSTLY) and (
        not _is_short(wording) or compare.same(text, wording)
    )


def _restates(part: str, wording: str) -> bool:
    """Judge words that nothing cites, which must therefore be nearer than `_holds` asks."""
    is_all = compare.covers(wording, part) if _is_short(wording) else compare.same(part, wording)
    return is_all and _holds(part, wording)


def _is_short(wording: str) -> bool:
    return len(compare.stance(wording).stems) <= _FEW_WORDS


def _is_own(quote: str, prompt: str) -> bool:
    return not (
        authorship.looks_pasted(prompt)
        or authorship.is_quoted(quote, prompt)
        or markers.IS_CODE.search(quote)
    )
