"""What is added beside a prompt. Most prompts get nothing."""

from collections.abc import Collection, Sequence

from amnesia.core import language
from amnesia.core.belief import SITUATIONAL, Belief, Origin, Type
from amnesia.core.lazy import pattern
from amnesia.core.period import now
from amnesia.core.timeline import Kind, StrippedEvent
from amnesia.history.live import LiveProject, LiveSession
from amnesia.memory import match, recall
from amnesia.memory.instruction_files import already_read
from amnesia.memory.match import Match
from amnesia.memory.path_scopes import unlabelled
from amnesia.memory.terms import WEAK_WORDS, only_agrees
from amnesia.serving import notes
from amnesia.serving.frame import NOTHING, ServedText, lines_for
from amnesia.store import Store, beliefs, distilled, utterances

_MAX_BELIEFS = 2
_MAX_OPPOSED = 3
_MAX_CONSIDERED = 20
_MIN_SHARED = 2
_MIN_SHARE_OF_BELIEF = 0.34
_MIN_DENSITY = 0.025
"""Fewer shared words for each character cannot be that share of a belief."""
_MIN_ASKS = 3
_MAX_TRIED = 5
_MAX_SENTENCES = 30
_RESTATED = 0.75
"""The share of a rule's words that a sentence must hold to say it again."""
_RULES = frozenset({Type.PREFERENCE, Type.CONVENTION, Type.FACT})
_OBJECTS = pattern(
    r"(?i)^\W*no\b|不要|不用|别|应该|ないで|\b(?:don'?t|do not|never|always|instead|should(?:n'?t)?"
    r"|stop|told you|next time|prefer|avoid|rather)\b"
)
_PROMPTS_FOR_A_REQUEST = 20
_LIKELY_A_RULE = 0.5
"""The least score of a correction's wording."""
_OPPOSED = (
    "The person's prompt goes against the following. Do as they now say. If they mean it for "
    "later work too, call Amnesia's `correct` tool with the id, and their words as the quote."
)
_SAVE_IT = (
    "This prompt may correct how you work. If it would hold in other tasks too, save it with "
    "Amnesia's `remember` tool, with the person's exact words as the quote. Otherwise do nothing."
)


def matching(here: LiveProject, prompt: str) -> list[Match]:
    """Match a prompt with the beliefs that hold here. A mere go-ahead is about none."""
    if only_agrees(prompt):
        return []
    return match.matches(here.store, prompt, here.project, here.withheld.beliefs)


def relevant(
    here: LiveProject, client: str, matches: Sequence[Match], shown: Collection[int]
) -> list[Belief]:
    """Choose, of the two beliefs that a prompt is most about, those that the session lacks.

    Lesser ones do not move up, or each prompt on a subject would bring two more.
    """
    strong = {m.key: m.strength for m in matches[:_MAX_CONSIDERED] if m.is_strong}
    if not strong:
        return []
    ranked = recall.best_first(here.store, strong)
    # A rule that the brief gave takes no place from a decision.
    best = [b for b in ranked if b.type in SITUATIONAL or b.key not in shown][:_MAX_BELIEFS]
    found = [belief for belief in best if belief.key not in shown]
    said = already_read.already_said(client, here.place) if found else ""
    return [belief for belief in found if not already_read.says(said, unlabelled(belief))]


def telling(session: str, found: Sequence[Belief]) -> ServedText:
    """Word beliefs with their dates. No command brings a reminder of them afterwards."""
    names = tuple(notes.reminder(session, belief.key) for belief in found if session)
    return lines_for(found, dated=True)._replace(once=names)


def near(store: Store, prompt: str, matches: Sequence[Match]) -> list[Belief]:
    """Find the beliefs that a prompt may oppose or say again: it has a third of their words.

    How rare the words are does not count here, since a rule that is often said has common ones.
    """
    dense = sorted((m for m in matches if m.density >= _MIN_DENSITY), key=lambda m: -m.density)
    keys = [m.key for m in dense[:_MAX_CONSIDERED]]
    asked = language.stems(prompt) if keys else frozenset()

    def is_near(belief: Belief) -> bool:
        own = language.stems(belief.text) - WEAK_WORDS
        return len(own & asked) >= max(_MIN_SHARED, _MIN_SHARE_OF_BELIEF * len(own))

    found = filter(is_near, beliefs.with_keys(store, keys))
    return sorted(found, key=lambda belief: keys.index(belief.key))


def opposed(near: Sequence[Belief], prompt: str) -> list[Belief]:
    """Pick the rules that a prompt goes against. A guarded one is only the person's to lift."""
    rules = [b for b in near if b.origin is not Origin.MEASURED and not b.guards]
    if not rules:
        return []
    from amnesia.memory import compare

    said = _own_statements(prompt)
    return [rule for rule in rules if any(compare.opposed(rule.text, its) for its in said)]


def restated(near: Sequence[Belief], prompt: str) -> list[Belief]:
    """Pick the rules that a prompt says again."""
    rules = [b for b in near if b.type in _RULES and b.origin is not Origin.MEASURED]
    if not rules:
        return []
    from amnesia.memory import compare

    said = _own_statements(prompt)
    return [r for r in rules if any(compare.covers(its, r.text, _RESTATED) for its in said)]


def on_opposed(store: Store, session: str, rules: Sequence[Belief]) -> ServedText:
    """Tell the agent, once a session, which rules the person has just gone against."""
    names = {notes.opposition(session, rule.key): rule for rule in rules[:_MAX_OPPOSED]}
    new = {name: rule for name, rule in names.items() if not notes.was_told(store, name)}
    served = lines_for(list(new.values()))
    return served._replace(text=f"{_OPPOSED}\n{served.text}", once=tuple(new)) if new else NOTHING


def ask_to_save(store: Store, session: str, prompt: str) -> ServedText:
    """Ask the agent to save a correction that no model would otherwise read.

    It is asked at most once in a session, and once in each stretch of twenty prompts.
    """
    if distilled.is_unattended(store) or not looks_like_a_correction(prompt):
        return NOTHING
    stretch = utterances.count_typed(store) // _PROMPTS_FOR_A_REQUEST
    names = f"save in {session}", f"save in stretch {stretch}"
    is_new = not any(notes.was_told(store, name) for name in names)
    return ServedText(_SAVE_IT, [], names) if is_new else NOTHING


def looks_like_a_correction(prompt: str) -> bool:
    """Tell whether a prompt objects to something in the words of a rule."""
    if not _OBJECTS.search(prompt):
        return False
    from amnesia.distill.offline.rules import markers, wording

    said = (s for s in _own_statements(prompt) if _OBJECTS.search(s))
    score = wording.shipped().wording.score
    return any(score(s) >= _LIKELY_A_RULE and not markers.FOR_NOW.search(s) for s in said)


def _own_statements(prompt: str) -> list[str]:
    from amnesia.memory import authorship

    sentences = [] if authorship.looks_pasted(prompt) else language.sentences(prompt)
    stated = (s for s in sentences[:_MAX_SENTENCES] if not s.endswith(("?", "？")))
    return [sentence for sentence in stated if not authorship.is_quoted(sentence, prompt)]


def stuck_warning(here: LiveProject, session: LiveSession, prompt: str) -> ServedText:
    """Word a warning if the session looks stuck, once for each episode."""
    events = here.events(session)
    if not events or (events[-1].kind, events[-1].text) != (Kind.PROMPT, prompt):
        events.append(
            StrippedEvent(0, Kind.PROMPT, now(), prompt, 0, "", "", "", 0, "", "", "", 0, 0, 0, 0)
        )
    if session.automated or sum(event.kind == Kind.PROMPT for event in events) < _MIN_ASKS:
        return NOTHING
    from amnesia.measure.stuck import judge

    thread = judge(events, idle_limit=here.store.settings.idle_limit)
    if thread is None or notes.was_told(here.store, name := f"hook {thread.id}"):
        return NOTHING
    tried = "".join(f"\n- Already tried: {attempt}" for attempt in thread.tried[-_MAX_TRIED:])
    warning = (
        f"This session looks stuck: {thread.asks} asks in {thread.minutes} minutes, "
        f"{thread.reason}. Tell the person so. Before another fix, question the diagnosis and "
        f"get evidence of the cause.{tried}"
    )
    return ServedText(warning, [], (name,))
