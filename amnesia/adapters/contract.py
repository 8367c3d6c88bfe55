"""What an adapter provides, and what it hands back."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from amnesia.timeline import Bookmark, Problem, Session

OnError = Callable[[OSError], None]


@dataclass(frozen=True, slots=True)
class Source:
    """A transcript on disk. Paths are strings because a history can hold 100,000 of them."""

    client: str
    root: str
    name: str
    """Identifies the transcript within its root, even when the client moves or compresses it."""
    path: str
    companions: tuple[str, ...] = ()
    """Other files that are read with it. A change to any of them is a change to the source."""


@dataclass(slots=True)
class Reading:
    """What one read of a source found."""

    sessions: list[Session] = field(default_factory=list)
    bookmark: Bookmark | None = None
    """Where to go on. Without one, the next read starts from the top."""
    resumed: bool = False
    """This read went on from a bookmark, so its problems add to those already known."""
    finished: bool = True
    """False when the read stopped early to bound memory."""
    waiting: bool = False
    """The source ends in a line that is still being written."""
    promptless: bool = False
    """The source has model turns and nothing that started them: its format may have changed."""
    problems: list[Problem] = field(default_factory=list)
    unknown: Counter[str] = field(default_factory=Counter)
    """Records of types that the adapter has never heard of."""


@dataclass(frozen=True, slots=True)
class Client:
    name: str
    label: str
    version: int
    """Raise it when the adapter reads a file differently: every source is then read again."""
    roots: Callable[[], list[Path]]
    find: Callable[[str, OnError], Iterable[Source]]
    read: Callable[[Source, Bookmark | None], Reading]
    resume: str
    """The command that resumes a session, up to the session's id."""
    shell_variables: tuple[str, ...] = ()
    """Any of these in the environment shows that a command was started by the client."""
    records_limits: bool = True
    records_refusals: bool = True
    advice: Callable[[Path], str | None] = lambda _root: None
    """What the person should know about a root, for `amnesia doctor`."""
