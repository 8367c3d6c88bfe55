"""What whoever has just saved a belief should know about it."""

from amnesia.core import language, phrases
from amnesia.core.belief import SITUATIONAL, Belief, Origin, Status
from amnesia.core.strip.plain import printable
from amnesia.history.ingest.exclusion import is_excluded
from amnesia.history.live import LiveProject
from amnesia.memory import changes_of_mind
from amnesia.serving.brief import usefulness
from amnesia.serving.brief.compose import brief
from amnesia.store import Store, beliefs


def on_saving(store: Store, saved: Belief, typed: str, folder: str = "") -> list[str]:
    """Say if it was stripped, will not be in the brief, or met its opposite."""
    return [
        *on_stripping(saved, typed),
        *(on_opposites(store, saved) or filter(None, [_about_the_brief(store, saved, folder)])),
    ]


def on_opposites(store: Store, saved: Belief) -> list[str]:
    """Say which beliefs one has just taken out of service, or which keeps it waiting."""
    if saved.status is Status.SUGGESTED:
        firmer = beliefs.get(store, saved.replaced_by or saved.replaces)
        stays = f'{firmer.short_id}, "{firmer.text}", is the person\'s own word. ' if firmer else ""
        until = f"until they run `amnesia confirm {saved.short_id}`, or it quotes them saying so"
        return [f"Nothing has changed yet. {stays}This waits {until}."]
    return [
        f'It replaces {old.short_id}, "{old.text}"'
        + (", in this project" if old.status is Status.ACTIVE else "")
        + (", and its guard" if old.guards else "")
        + f". If both hold, run `amnesia undo {old.short_id}`."
        for old in changes_of_mind.lost_to(store, saved)
    ]


def on_stripping(saved: Belief, typed: str) -> list[str]:
    if not typed or language.sentence_key(printable(typed)) == language.sentence_key(saved.text):
        return []
    return ["Stripping changed its words, since no secret, pasted code or user name is kept."]


def _about_the_brief(store: Store, saved: Belief, folder: str) -> str:
    here = LiveProject(store, folder)
    if saved.project and saved.project == here.project and is_excluded(here.place, store.settings):
        return "It will not be in a brief, since the `exclude` setting lists this folder."
    if not usefulness.is_of_use(saved):
        return "An event is not in the brief. It is given beside a prompt that is about it."
    here.project = saved.project or here.project
    kept = {belief.text for belief in beliefs.with_keys(store, brief(here).beliefs)}
    if saved.text not in kept and saved.type in SITUATIONAL:
        return "It will not be in the brief. It is given beside a prompt that is about it."
    if saved.text not in kept:
        return (
            "It will not be in the brief, which has no room for it. An agent can still recall it."
        )
    served = (b for b in beliefs.served_in(store, here.project) if b.type not in SITUATIONAL)
    left_out = sum(b.text not in kept and b.origin is Origin.STATED for b in served)
    others = phrases.counted(left_out, "other stated belief")
    return f"The brief is full: it holds this, and leaves out {others}." if left_out else ""
