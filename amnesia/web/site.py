"""What one server holds in memory between requests. None of it is needed after a restart."""

from dataclasses import dataclass, field
from threading import Lock
from typing import Annotated, Literal

from fastapi import Depends, Request

from amnesia.agent.loop import Answer
from amnesia.core.belief import Belief
from amnesia.measure.episodes import Episode
from amnesia.model.messages import Message
from amnesia.store import Store, tombstones


@dataclass(frozen=True, slots=True)
class PassProgress:
    stage: Literal["idle", "reading", "learning", "distilling"] = "idle"
    bytes_read: int = 0
    bytes_to_read: int = 0
    sessions_read: int = 0
    sessions_to_read: int = 0
    message: str = ""


@dataclass(slots=True)
class Findings:
    """What a pass or a distillation did."""

    trouble: str = ""
    """That it failed or stopped early, and why. It is said before anything else."""
    sentences: list[str] = field(default_factory=list)
    episodes: list[Episode] = field(default_factory=list)
    changed: dict[int, Belief | None] = field(default_factory=dict)
    """The beliefs whose words or standing it changed, by key, each as it was before."""


@dataclass(slots=True)
class Talk:
    earlier: list[Message] = field(default_factory=list)
    """What the model is reminded of."""
    answers: list[tuple[str, Answer]] = field(default_factory=list)
    """Each question with its answer, to draw the page again."""


@dataclass(slots=True)
class Site:
    demo: bool
    working: Lock = field(default_factory=Lock)
    progress: PassProgress = field(default_factory=PassProgress)
    is_stopping: bool = False
    findings: dict[str, Findings] = field(default_factory=dict)
    """What this server's last `run` and last `distill` found."""
    conversations: dict[str, Talk] = field(default_factory=dict)
    """The conversations by id, the least recently continued first."""
    _forgotten: str = ""

    def drop_forgotten(self, store: Store) -> None:
        """Let go of all text once anything is forgotten, since it may quote that."""
        if (forgotten := tombstones.fingerprint(store)) != self._forgotten:
            self._forgotten = forgotten
            self.findings.clear()
            self.conversations.clear()


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


ThisSite = Annotated[Site, Depends(_site)]
