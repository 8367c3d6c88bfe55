"""Beliefs, their authors and evidence, and the changes from which their state follows."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Self

from amnesia.core.lazy import pattern
from amnesia.core.timeline import digest, hexadecimal

INFERRED_CAP = 0.75
HALF_LIFE_DAYS = 90
MAX_TEXT_CHARS = 1000


class Type(StrEnum):
    PREFERENCE = "preference"
    CONVENTION = "convention"
    DECISION = "decision"
    FACT = "fact"
    EVENT = "event"
    PITFALL = "pitfall"


RULE_TYPES = frozenset({Type.PREFERENCE, Type.CONVENTION})
"""The types that only the person's own words can support."""
NEED_THE_PERSON = RULE_TYPES | {Type.DECISION}
"""The types that need at least the person's assent."""
SITUATIONAL = frozenset({Type.DECISION, Type.EVENT, Type.PITFALL})
"""The types that matter only when their subject comes up, and of which there can be hundreds."""
SESSIONS_FOR_THE_BRIEF = 3
"""How many sessions must show a guess of those types before it is taken to bear on most work."""


class Origin(StrEnum):
    """Where a belief came from, in order of rank."""

    CORRECTED = "corrected"
    STATED = "stated"
    MEASURED = "measured"
    INFERRED = "inferred"


class Status(StrEnum):
    ACTIVE = "active"
    SUGGESTED = "suggested"
    SUPERSEDED = "superseded"
    RETRACTED = "retracted"


CURRENT = (Status.ACTIVE, Status.SUGGESTED)
CONFIRMED_ORIGINS = (Origin.CORRECTED, Origin.STATED)
"""The origins that the person stands behind. No pass may reword or replace such a belief."""

# How an author starts. The store's queries need these; other code asks an `Author`.
AGENT = "agent:"
MODEL = "model:"
CONSOLIDATION = "consolidation:"
FILE = "file:"
MEMORY_FILE = "memory:"
COMMIT = "commit:"
TEAM = "team:"
IMPORTED = (FILE, MEMORY_FILE, COMMIT, TEAM)

TEAM_FOLDER = ".amnesia-team"
_TEAM_SOURCE = pattern(rf"{TEAM}(.*?)@([0-9a-f]{{10}}) (.*)")


class Author(str):
    """Who or what wrote a belief, as it is stored: `person`, `agent:codex` or `file:CLAUDE.md`."""

    __slots__ = ()

    @classmethod
    def agent(cls, client: str) -> Self:
        return cls(AGENT + client)

    @classmethod
    def model(cls, name: str) -> Self:
        return cls(MODEL + name)

    @classmethod
    def consolidation(cls, model: str) -> Self:
        return cls(CONSOLIDATION + model)

    @classmethod
    def file(cls, name: str) -> Self:
        return cls(FILE + name)

    @classmethod
    def memory_file(cls, name: str) -> Self:
        return cls(MEMORY_FILE + name)

    @property
    def name(self) -> str:
        """The client, model or file that follows the prefix."""
        return self.partition(":")[2]

    @property
    def is_agent(self) -> bool:
        return self.startswith(AGENT)

    @property
    def is_model(self) -> bool:
        """Whether it is a model that read sessions."""
        return self.startswith(MODEL)

    @property
    def is_consolidation(self) -> bool:
        """Whether it is a model that tidied beliefs."""
        return self.startswith(CONSOLIDATION)

    @property
    def is_any_model(self) -> bool:
        return self.is_model or self.is_consolidation

    @property
    def is_file(self) -> bool:
        """Whether it is an instruction file."""
        return self.startswith(FILE)

    @property
    def is_memory_file(self) -> bool:
        return self.startswith(MEMORY_FILE)

    @property
    def is_team(self) -> bool:
        return self.startswith(TEAM)

    @property
    def is_imported(self) -> bool:
        """Whether it is an instruction file, a memory file, a commit or a team rule."""
        return self.startswith(IMPORTED)


PERSON = Author("person")
WORDING = Author("wording")
RECURRENCE = Author("recurrence")
OFFLINE = (WORDING, RECURRENCE)
"""The two authors of the rules that are learned without a model."""
MEASUREMENT = Author("measurement")
EXPORT = Author("export")
GIT_HISTORY = Author(COMMIT)
LATER_WORD = Author("later word")
"""The author of a change by which the later of two opposed beliefs wins."""
MENDING = Author("mending")
SYNC = Author("sync")
ANSWER_FILES = "files"
"""Stands for a model's name when its answers came in files."""

NOT_SAID = "its quotes were not your own words"
"""The reason for retiring a guess that came from a template. Saying it brings it back."""
OUTRANKED = "no longer among the likeliest rules"
"""Why the offline learner retires a guess of its own. A later pass may bring it back."""
MERGED, DISPUTED = "merged", "disputed"
"""The reasons for superseding a belief that later passes must respect."""

REVERSED = "reversed"
"""The start of the reason that a belief has when it gave way to its opposite."""

USUAL_HOURS = "usual working hours of the day"
"""The topic of the measured belief about the person's working hours."""


class Utterance(NamedTuple):
    """Something that the person typed, as it is stored."""

    session: str
    client: str
    project: int | None
    event: int
    at: int
    text: str
    objects: bool = False
    """Whether it came with a refusal, or right after the person interrupted the agent."""
    just_run: str = ""
    """The programs in the agent's last few steps before it."""


class Evidence(NamedTuple):
    session: str
    """A session's id, an imported line or a commit. Empty for an agent's unverified quote."""
    event: int
    """The key of the turn that is quoted. 0 for a count, and for what was imported."""
    at: int
    quote: str

    @property
    def source(self) -> Author:
        """Where the quote is from. An imported line is its author and number: `file:A.md:12`."""
        return Author(self.session)


class TeamSource(NamedTuple):
    """A team rule's file and the commit that changed it, which together are a change's author."""

    file: str
    commit: str
    author: str

    @classmethod
    def parse(cls, written: str) -> "TeamSource | None":
        found = _TEAM_SOURCE.fullmatch(written)
        return cls(*found.groups()) if found else None

    def as_author(self) -> Author:
        return Author(f"{TEAM}{self.file}@{self.commit} {self.author}")


class Link(NamedTuple):
    """A file or folder, relative to the top of its project, or a symbol in a file."""

    path: str
    symbol: str = ""

    @classmethod
    def parse(cls, text: str) -> "Link":
        path, _, symbol = text.partition("::")
        return cls(path, symbol.replace("::", "."))

    def __str__(self) -> str:
        return f"{self.path}::{self.symbol}" if self.symbol else self.path


@dataclass(frozen=True, slots=True)
class Claim:
    """What someone holds to be so."""

    text: str
    type: Type
    project: int | None
    """The key of any of a project's aliases, or None for everywhere."""
    author: Author
    evidence: tuple[Evidence, ...] = ()
    origin: Origin = Origin.INFERRED
    status: Status = Status.ACTIVE
    strength: float = 1.0
    """How sure its author is, from 0 to 1. The confidence follows from this and the evidence."""
    topic: str = ""
    """What the claim is about, else its text. One topic in one project is one belief."""
    tags: tuple[str, ...] = ()
    replaces: int | None = None
    triggers: tuple[str, ...] = ()
    """The programs, paths and failures that it is about, as in `program:git commit`."""


class Action(StrEnum):
    CLAIM = "claim"
    CONFIRM = "confirm"
    OVERRULE = "overrule"
    SUPERSEDE = "supersede"
    REVERSE = "reverse"
    """Supersede even what the person stated, since they have changed their mind."""
    SET_ASIDE = "set aside"
    """Stop serving a belief for everywhere in the one project whose own belief opposes it."""
    HOLD = "hold"
    """Make a guess wait as a suggestion, since it opposes a firmer belief."""
    DOUBT = "doubt"
    """Ask the person about a guess that a model would retire, and serve it meanwhile."""
    LINK = "link"
    UNDO = "undo"


class Change(NamedTuple):
    """An entry in the log. The logical `clock` orders entries; `at` is only for people to read."""

    key: int
    clock: int
    at: int
    act: int
    """The key shared by the changes that one command made, which are undone together."""
    belief: int
    action: Action
    author: Author
    claim: Claim | None = None
    other: int | None = None
    """The belief that takes this one's place, or the act that is undone."""
    links: tuple[str, ...] = ()
    """All that the belief is linked to from now on."""
    reason: str = ""
    """Why the belief is superseded."""
    guards: tuple[str, ...] | None = None
    """All that the belief forbids from now on. It is stored in a `link` change."""


@dataclass(frozen=True, slots=True)
class Belief:
    key: int
    text: str
    type: Type
    project: int | None
    topic: str
    tags: tuple[str, ...]
    author: Author
    origin: Origin
    status: Status
    overruled: bool
    """Whether it was retracted as wrong, and not merely by an undo."""
    confidence: float
    """The confidence before decay, which `WorkClock` applies."""
    replaces: int | None
    replaced_by: int | None
    created_at: int
    fresh_at: int
    """The time of its newest evidence or, without any, of its newest claim."""
    stale: str = ""
    """Why it may be out of date, going by this machine's checkout."""
    links: tuple[str, ...] = ()
    """The links that were given. Its text may name more."""
    affirmed: int = 0
    """The key of the change by which the person last said that it holds."""
    triggers: tuple[str, ...] = ()
    reason: str = ""
    """Why it was superseded or, if it is active, why a model would retire it."""
    guards: tuple[str, ...] = ()
    """The tool calls that it refuses, as in `command:npm install` or `path:.env*`."""
    sessions: int = 0
    """How many sessions it quotes."""
    is_account: bool = False
    """Whether it rests on an agent's words alone, and so is served only as that agent's account."""

    @property
    def is_reversed(self) -> bool:
        return self.reason.startswith(REVERSED) and self.replaced_by is not None

    @property
    def is_held(self) -> bool:
        """Whether it waits for the person because it opposes `replaced_by`."""
        return self.status is Status.SUGGESTED and self.replaced_by is not None

    @property
    def is_doubted(self) -> bool:
        return self.status is Status.ACTIVE and bool(self.reason)

    @property
    def basis(self) -> int:
        return basis_of(self.text, self.affirmed)

    @property
    def id(self) -> str:
        return hexadecimal(self.key)

    @property
    def short_id(self) -> str:
        return self.id[:8]


def basis_of(text: str, affirmed: int) -> int:
    """Hash a belief's text and last confirmation. Links are checked afresh when it changes."""
    return digest(text, affirmed)
