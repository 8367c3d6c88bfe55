"""What an adapter provides, and what it hands back."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from amnesia.adapters.dialects import Dialect
from amnesia.adapters.instructions import Instructions
from amnesia.adapters.wiring import Wiring
from amnesia.core.timeline import Bookmark, Problem, Session

OnError = Callable[[OSError], None]

MCP_RESULT_BYTES = 16_000
"""The size of a tool's result for a client whose limit was not measured."""


class Source(NamedTuple):
    """A transcript on disk. Paths are strings because a history can hold 100,000 of them."""

    client: str
    root: str
    name: str
    """Identifies the transcript within its root, even when the client moves or compresses it."""
    path: str
    companions: tuple[str, ...] = ()
    """Other files that are read with it. A change to any of them is a change to the source."""
    in_place: bool = False
    """Whether it changes without growing, like a database, while its bookmark holds good."""


@dataclass(slots=True, eq=False, repr=False)  # fewer methods to generate when a hook starts
class Reading:
    """What one read of a source found."""

    sessions: list[Session] = field(default_factory=list)
    bookmark: Bookmark | None = None
    """Where to go on. Without one, the next read starts from the top."""
    resumed: bool = False
    """Whether this read went on from a bookmark, so that its problems add to earlier ones."""
    finished: bool = True
    """False when the read stopped early to bound memory."""
    shared: bool = False
    """Whether the source holds many sessions, and its bookmark tells nothing about any of them."""
    waiting: bool = False
    """Whether the source ends in a line that is still being written."""
    gap_at: int = 0
    """The last time before the part that `read_tail` left out; 0 if it left out nothing."""
    promptless: bool = False
    """Whether the source has model turns and no prompt, a sign that its format has changed."""
    problems: list[Problem] = field(default_factory=list)
    unknown: Counter[str] = field(default_factory=Counter)
    """Records of types that the adapter has never heard of."""


def deferred(module: str, name: str) -> Callable[..., Reading]:
    """Wrap a reader so that it is imported when first called: most runs need few of them."""

    def read(*arguments: object) -> Reading:
        reading: Reading = attrgetter(name)(import_module(module))(*arguments)
        return reading

    return read


class Memories(NamedTuple):
    """A client's own notes, where one file under its root holds those of all projects."""

    by_project: str
    everywhere: str
    lessons: Callable[[str, Callable[[str], bool] | None], Iterable[tuple[int, str, str]]]
    """Given a file's text and a test for a project's folders, yields lines: number, text, type."""


class Client(NamedTuple):
    """All that Amnesia knows about one client."""

    name: str
    label: str
    homes: Callable[[], list[Path]] = list
    """Where the client keeps its settings. Setup writes to the first."""
    variables: tuple[str, ...] = ()
    """The environment variables that move its folders."""
    list_variables: tuple[str, ...] = ()
    """Further such variables, which may hold several folders with commas between."""
    verbatim_variables: tuple[str, ...] = ()
    """Further such variables, in which a relative path does not start from the working folder."""
    is_own: Callable[[Path], bool] = lambda _folder: True
    """Whether a home or root shows that the client is in use, where another tool may make it."""

    version: int = 2
    """The adapter's version. Raise it when it reads differently, to have all sources read again."""
    history_roots: Callable[[], list[Path]] | None = None
    """Where its history lies, if not in `homes`."""
    find: Callable[[str, OnError], Iterable[Source]] = lambda _root, _on_error: ()
    read: Callable[[Source, Bookmark | None], Reading] = lambda _source, _bookmark: Reading()
    try_database: Callable[[Source], Reading] = lambda _source: Reading()
    """Reads a database's newest session, for `amnesia doctor`. It raises what `read` would."""
    titles: Callable[[Path], dict[str, str]] | None = None
    """Reads titles by native id, for a client that keeps them apart from its transcripts."""
    resume: str = ""
    """The command that resumes a session, up to the session's id. Empty if there is none."""
    # For hooks, which cannot afford `find` or `read` on a large history:
    recent: Callable[[str, Collection[str]], Iterable[Source]] | None = None
    """The sources under a root that may be recent sessions in one of some folders."""
    source_at: Callable[[str, str], Source] | None = None
    """Makes a `Source` from a root and a transcript's path, as a hook is told it."""
    folder_of: Callable[[Source], str] | None = None
    read_tail: Callable[[Source, Bookmark | None, int], Reading] | None = None
    """Reads about so many bytes at most: from the bookmark, or the top and the end."""
    shell_variables: tuple[str, ...] = ()
    """The variables, any of which shows that a command was started by the client."""
    records_limits: bool = True
    records_refusals: bool = True
    records_interruptions: bool = True
    sums_tokens: bool = False
    """Whether it may record one total for many responses."""
    advice: Callable[[Path], str | None] = lambda _root: None
    """What the person should know about a root, for `amnesia doctor`."""

    instructions: Instructions = Instructions()
    memory_folder: Callable[[Path, str], Path] | None = None
    """Where, under a root, the client keeps its own notes about a project folder."""
    memories: Memories | None = None
    dialect: Dialect = Dialect(events={})
    mcp_session: Callable[[Mapping[str, object]], object] = lambda _meta: None
    """Finds the session's id, given the metadata of an MCP request."""
    mcp_result_bytes: int = MCP_RESULT_BYTES
    """The size of a tool's result that safely reaches the model whole."""
    project_variable: str = ""
    """The variable in which the client tells an MCP server the project's folder."""

    wiring: Callable[[Path], list[Wiring]] = lambda _home: []
    program: str = ""
    """Its program's name, to find it before it has a folder.

    Empty if other tools share the name.
    """
    last_step: str = ""
    """What only the person can do, once the files are written."""
    last_step_setting: tuple[str, tuple[str, ...]] | None = None
    """A file in the home, and the keys of a setting that is empty until that step is taken."""
    plugin_setting: tuple[str, tuple[str, ...]] | None = None
    """A file and the keys of the setting that is true while the marketplace's plugin is enabled."""

    @property
    def home(self) -> Path:
        return self.homes()[0].absolute()

    def roots(self) -> list[Path]:
        return (self.history_roots or self.homes)()


class CompressionError(Exception):
    """Compressed data cannot be read any further."""
