"""What a record from elsewhere must look like before any of it is stored."""

from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from amnesia.core.belief import Action, Origin, Status, Type
from amnesia.core.timeline import Kind
from amnesia.store import readings, tombstones

_Item = TypeVar("_Item")
Listed = Annotated[list[_Item], Field(fail_fast=True)]  # or each bad item makes a report of its own
Key = Annotated[int, Field(ge=-(1 << 63), lt=1 << 63)]
Count = Annotated[int, Field(ge=0, lt=1 << 45)]
Moment = Annotated[int, Field(ge=0, lt=1 << 42)]
Hashes = Annotated[str, Field(pattern=r"^(?:(?:[0-9a-f]{8}|-)(?: |$))*$")]
SessionId = Annotated[str, Field(pattern=r"^[a-z-]+:[\w.:@+-]{1,200}$")]


class Tombstone(BaseModel):
    record: Literal["tombstone"]
    key: Key
    kind: tombstones.Kind
    at: Moment


class Alias(BaseModel):
    key: Key
    rank: Count
    name: str
    strong: bool
    chosen_name: str | None = None
    chosen_at: Count | None = None


class Project(BaseModel):
    record: Literal["project"]
    aliases: Listed[Alias]


class Event(BaseModel):
    key: Key
    kind: Kind
    at: Annotated[Moment, Field(gt=0)]  # at 0, its session would count as empty
    text: str = ""
    subagent: Count = 0
    tool: str = ""
    programs: str = ""
    files: str = ""
    ended_at: Moment = 0
    outcome: Literal["", "ok", "failed", "refused", "unknown"] = ""
    failure: str = ""
    model: str = ""
    input_tokens: Count = 0
    output_tokens: Count = 0
    cache_read_tokens: Count = 0
    cache_write_tokens: Count = 0
    errors: Hashes = ""
    paths: Hashes = ""
    cache_write_1h_tokens: Count = 0
    service_tier: str = ""
    pruned_length: Count = 0


class Session(BaseModel):
    record: Literal["session"]
    id: SessionId
    client: str
    title: str
    branch: str
    launcher: str
    firsthand: bool
    forked_from: SessionId | Literal[""]
    background: bool
    opened_at: Moment | None
    untimed: bool
    approximate: bool
    alias: Alias | None
    events: Listed[Event]
    retracted: Listed[Key]
    pinned: bool = False


class Evidence(BaseModel):
    session: str
    event: Key
    at: Moment
    quote: str


class Change(BaseModel):
    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, str | Key | float] = Field(init=False)
    """A column that a migration adds to `changes` travels here, with no field of its own."""

    record: Literal["change"]
    key: Key
    clock: Count
    at: Moment
    act: Key
    belief: Key
    action: Action
    author: str
    other: Key | None = None
    links: str | None = None
    guards: str | None = None
    text: str | None = None
    type: Type | None = None
    alias: Key | None = None
    origin: Origin | None = None
    status: Status | None = None
    strength: Annotated[float, Field(ge=0, le=1)] | None = None
    topic: str | None = None
    tags: str | None = None
    replaces: Key | None = None
    evidence: Listed[Evidence]

    @property
    def is_whole(self) -> bool:
        claimed = self.text, self.type, self.origin, self.status, self.strength, self.topic
        return self.action is not Action.CLAIM or None not in (*claimed, self.tags)


class ReadEpisode(BaseModel):
    problem: str
    asks: Listed[Key]
    tried: Listed[str]
    outcome: readings.Outcome
    ending: Key | None


class Reading(BaseModel):
    after: Moment
    at: Moment
    title: str
    stuck: Listed[ReadEpisode]
    complete: bool


class Distilled(BaseModel):
    record: Literal["distilled"]
    session: SessionId
    until: Moment
    reading: Reading | None = None
    """What the model said of the stretch that ends there. Earlier releases pass over it."""


class Served(BaseModel):
    record: Literal["served", "refusal"]
    session: str
    belief: Key
    at: Moment


class Checkpoint(BaseModel):
    record: Literal["checkpoint"]
    key: Key
    alias: Key | None
    label: str
    session: str
    author: str
    at: Moment
    text: str


Shape = Tombstone | Project | Session | Change | Distilled | Served | Checkpoint
SHAPE: TypeAdapter[Shape] = TypeAdapter(Annotated[Shape, Field(discriminator="record")])
