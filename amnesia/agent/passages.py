"""The places in past sessions that bear on a question."""

import re
from dataclasses import dataclass

from amnesia.core.period import Zone
from amnesia.core.timeline import Kind
from amnesia.history import browse
from amnesia.history.browse import FoundTurn, Turn
from amnesia.history.selection import short_session_id
from amnesia.store import Store
from amnesia.store.beliefs import ALL_PROJECTS

_MAX_PROMPT_CHARS = 300
_MAX_REPLY_CHARS = 600
_CODE_NAME = re.compile(r"[a-z][A-Z]|\w_\w")


@dataclass(frozen=True, slots=True)
class Passage:
    """A search hit with the other half of its exchange: a reason is seldom in the question."""

    session: str
    project: str | None
    at: str
    prompt: str
    reply: str

    @property
    def citation(self) -> str:
        return f"[session {short_session_id(self.session)}]"

    @property
    def heading(self) -> str:
        return " ".join(filter(None, (self.at[:10], self.project, self.citation)))


def find(store: Store, query: str, project: int | None, zone: Zone, most: int) -> list[Passage]:
    """Search one project's sessions or, with None, all. An exchange is returned once."""
    if not query.strip():
        return []
    project = None if project == ALL_PROJECTS else project
    found: dict[tuple[str, int], Passage] = {}
    hits = browse.find_turns(store, query, 3 * most, zone, project=project, for_a_model=True)
    # A question that names something in the code is about that, whatever its other words match.
    names = [word.lower() for word in re.findall(r"\w+", query) if _CODE_NAME.search(word)]
    hits.sort(key=lambda hit: -sum(name in hit.text.lower() for name in names))
    for hit in hits:
        asked, reply = _exchange(browse.turns_of(store, hit.session, zone), hit)
        passage = Passage(
            hit.session,
            hit.project,
            hit.at,
            browse.around(asked.text, query, _MAX_PROMPT_CHARS) if asked else "",
            browse.around(reply.text, query, _MAX_REPLY_CHARS) if reply else "",
        )
        found.setdefault((hit.session, asked.turn if asked else 0), passage)
        if len(found) == most:
            break
    return list(found.values())


def _exchange(turns: list[Turn], hit: FoundTurn) -> tuple[Turn | None, Turn | None]:
    """Pair a reply with what it answered, and anything else with the reply that ended its turn."""
    number = browse.turn_at(turns, hit)
    asked = next((turn for turn in reversed(turns[:number]) if turn.kind != Kind.REPLY), None)
    if hit.kind == Kind.REPLY:
        return asked, turns[number - 1]
    reply = None
    for turn in turns[number:]:
        if turn.kind == Kind.REPLY:
            reply = turn
        elif reply or turn.kind != Kind.FEEDBACK:
            break
    return asked, reply
