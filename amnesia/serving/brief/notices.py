"""The lines that the person is shown, which cost no tokens. Each is shown once."""

from collections.abc import Iterable

from amnesia.core import journal, phrases
from amnesia.core.belief import Belief, Origin
from amnesia.core.period import now
from amnesia.core.strip.plain import shorten
from amnesia.core.timeline import DAY, digest
from amnesia.serving import notes
from amnesia.serving.frame import NOTHING, ServedText
from amnesia.store import Store, beliefs, log

_NEW_FOR = 7 * DAY
_MAX_QUOTED_CHARS = 110
_FAILING_AFTER = 3


def at_start(store: Store, served: Iterable[int]) -> ServedText:
    """Say that the pass keeps failing, or else what was learned since the person last heard."""
    return _failing(store) or _learned(store, beliefs.with_keys(store, list(served))) or NOTHING


def needless(store: Store, session: str, restated: Iterable[Belief]) -> ServedText:
    """Say that the agent already had a rule that the person has just typed."""
    if not notes.was_told(store, once_a_session := f"needless in {session}"):
        for belief in restated:
            if not notes.was_told(store, name := f"needless {belief.key}"):
                said = f"Your agents are already told {_quoted(belief)}, so you need not say it."
                return ServedText("", [], (name, once_a_session), f"Amnesia: {said}")
    return NOTHING


def _learned(store: Store, served: list[Belief]) -> ServedText | None:
    """Name the newest learned rule. What the person saved or imported is no news to them."""
    new = {
        name: belief
        for belief in served
        if belief.origin is Origin.INFERRED
        and not (belief.author.is_imported or belief.author.is_agent)
        and now() - max(belief.created_at, belief.fresh_at) < _NEW_FOR
        and not notes.was_told(store, name := f"learned {belief.key}")
    }
    if not new:
        return None
    replacing = {b: loser for b in new.values() for loser, _ in log.reversals_by(store, b.key)}
    named = max(new.values(), key=lambda belief: (belief in replacing, belief.fresh_at))
    said = f"Amnesia learned {_quoted(named)}"
    cure = f"If that is wrong, run `amnesia correct {named.short_id}`."
    if old := beliefs.get(store, replacing.get(named)):
        said += f" in place of {_quoted(old)}"
        cure = f"`amnesia undo {old.short_id}` brings the old rule back."
    if others := len(new) - 1:
        said += f", and {phrases.counted(others, 'other belief')}"
    return ServedText("", [], tuple(new), f"{said}. {cure}")


def _failing(store: Store) -> ServedText | None:
    """Say once for each run of failures that the last few passes have all failed."""
    passes = [e for e in journal.read(store.home, journal.PASSES) if e.get("ended_at")]
    sound = max((place for place, entry in enumerate(passes) if not entry["errors"]), default=-1)
    failed = passes[sound + 1 :]
    if len(failed) < _FAILING_AFTER:
        return None
    if notes.was_told(store, name := f"failing {digest(failed[0]['started_at'])}"):
        return None
    why = shorten(" ".join(next(iter(failed[-1]["errors"].values())).split()), 300)
    return ServedText("", [], (name,), f"Amnesia has not been keeping up: {why}")


def _quoted(belief: Belief) -> str:
    return f'"{shorten(belief.text.removesuffix("."), _MAX_QUOTED_CHARS)}"'
