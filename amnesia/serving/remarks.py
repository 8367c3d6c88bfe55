"""What whoever has just saved a belief should know about it."""

from amnesia.core import language, phrases
from amnesia.core.belief import Belief, Origin, Status
from amnesia.core.strip.plain import printable
from amnesia.history.ingest.worker import is_excluded
from amnesia.history.live import ProjectContext
from amnesia.memory.concepts import rivals
from amnesia.serving import usefulness
from amnesia.serving.brief import brief
from amnesia.store import Store, beliefs

_MAX_CONTRADICTED = 3
_SAME_SUBJECT = 0.6
_CHOOSING = frozenset({"use", "uses", "prefer", "prefers", "with"})


def on_saving(store: Store, saved: Belief, typed: str, folder: str = "") -> list[str]:
    """Say if it was stripped, will not be in the brief, or contradicts another belief."""
    remarks = on_stripping(saved, typed)
    remarks += filter(None, [_about_the_brief(store, saved, folder)])
    remarks += (
        f'It may contradict {other.short_id}, "{other.text}", which is served too. If so, '
        "correct that one."
        for other in _contradicted(store, saved)[-_MAX_CONTRADICTED:]
    )
    return remarks


def on_stripping(saved: Belief, typed: str) -> list[str]:
    if not typed or language.sentence_key(printable(typed)) == language.sentence_key(saved.text):
        return []
    return ["Stripping changed its words, since no secret, absolute path or pasted code is kept."]


def _about_the_brief(store: Store, saved: Belief, folder: str) -> str:
    here = ProjectContext(store, folder, ask_git=False)
    if saved.project and saved.project == here.project and is_excluded(here.place, store.settings):
        return "It will not be in a brief, since the `exclude` setting lists this folder."
    if not usefulness.is_of_use(saved):
        return "An event is not in the brief. It is given beside a prompt that is about it."
    here.project = saved.project or here.project
    kept = {belief.text for belief in beliefs.with_keys(store, brief(here).beliefs)}
    if saved.text not in kept:
        return (
            "It will not be in the brief, which has no room for it. An agent can still recall it."
        )
    served = filter(usefulness.is_of_use, beliefs.served_in(store, here.project))
    left_out = sum(b.text not in kept and b.origin is Origin.STATED for b in served)
    others = phrases.counted(left_out, "other stated belief")
    return f"The brief is full: it holds this, and leaves out {others}." if left_out else ""


def _contradicted(store: Store, saved: Belief) -> list[Belief]:
    if saved.project:
        beside = beliefs.served_in(store, saved.project)
    else:
        beside = beliefs.with_status(store, [Status.ACTIVE])
    said = (b for b in beside if b.key != saved.key and b.origin is not Origin.MEASURED)
    return [other for other in said if _are_at_odds(saved.text, other.text)]


def _are_at_odds(one: str, other: str) -> bool:
    """Tell whether two texts on one subject take opposite sides, or choose rival tools for it."""
    ours, theirs = (frozenset(stem for stem, _ in language.stances(t)) for t in (one, other))
    if language.contradicts(one, other):
        return language.dice_similarity(ours, theirs) >= _SAME_SUBJECT
    match _chosen(one, ours - theirs), _chosen(other, theirs - ours):
        case [new], [old]:
            return rivals(new, old)
    return False


def _chosen(text: str, stems: frozenset[str]) -> list[str]:
    """List the words with these stems that a text asks for, if it makes a choice at all."""
    words = language.words_with_denial(text) if _CHOOSING & {*language.words(text)} else ()
    return [word for word, is_denied in words if not is_denied and language.stem(word) in stems]
