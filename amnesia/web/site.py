"""What one server holds in memory between requests. None of it is needed after a restart."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from fastapi import Depends, Request

from amnesia.model.messages import Message


@dataclass(frozen=True, slots=True)
class Progress:
    stage: Literal["idle", "reading", "learning"] = "idle"
    bytes_read: int = 0
    bytes_to_read: int = 0


@dataclass(slots=True)
class Site:
    demo: bool
    progress: Progress = field(default_factory=Progress)
    conversations: dict[str, list[Message]] = field(default_factory=dict)
    """The least recently continued is first."""


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


ThisSite = Annotated[Site, Depends(_site)]
