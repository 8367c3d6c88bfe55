"""What is added beside a prompt. Most prompts get nothing."""

from collections.abc import Collection

from amnesia.core import language
from amnesia.core.belief import Belief
from amnesia.core.period import now
from amnesia.core.timeline import Kind, StrippedEvent
from amnesia.history.live import LiveProject, LiveSession
from amnesia.memory import recall
from amnesia.memory.instruction_files import already_read
from amnesia.serving import notes
from amnesia.serving.frame import NOTHING, ServedText

_MAX_BELIEFS = 3
_MAX_CONSIDERED = 20
_MIN_SHARED = 2
_MIN_SHARE_OF_BELIEF = 0.34
_MIN_ASKS = 3
_MAX_TRIED = 5


def relevant(here: LiveProject, client: str, prompt: str, shown: Collection[int]) -> list[Belief]:
    """Find the beliefs that share two words with the prompt, and a third of their own words."""
    asked = language.stems(prompt) - recall.WEAK_WORDS
    if len(asked) < _MIN_SHARED:
        return []
    found = []
    for match in recall.matches(
        here.store, prompt, here.project, _MAX_CONSIDERED, here.withheld.beliefs
    ):
        own = language.stems(match.belief.text) - recall.WEAK_WORDS
        is_close = len(own & asked) >= max(_MIN_SHARED, _MIN_SHARE_OF_BELIEF * len(own))
        if is_close and match.belief.key not in shown:
            found.append(match.belief)
    said = already_read.already_said(client, here.place) if found else ""
    return [belief for belief in found if not already_read.says(said, belief.text)][:_MAX_BELIEFS]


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
