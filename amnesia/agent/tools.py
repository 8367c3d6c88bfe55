"""The agent's tools. A mistake in a call comes back as an error that the model can mend."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any, ClassVar

from pydantic import BaseModel, Field, ValidationError

from amnesia.agent import passages
from amnesia.agent.briefing import described
from amnesia.agent.passages import Passage
from amnesia.core import language
from amnesia.core.belief import Author, Belief, Evidence, Type
from amnesia.core.errors import AmnesiaError, UsageError
from amnesia.core.period import Zone, now
from amnesia.history.projects import last_own_session
from amnesia.history.repository import is_home_like, tidy
from amnesia.history.withheld import withheld
from amnesia.measure import episodes
from amnesia.memory import commands, compare, recall, views
from amnesia.memory.scope import project_at
from amnesia.memory.verify_quotes import backing, correcting
from amnesia.memory.work_clock import WorkClock
from amnesia.model.messages import Call, Tool
from amnesia.store import Store, beliefs

AUTHOR = Author.agent("ask")

_MAX_RECALLED = 10
_MAX_PASSAGES = 5
_MAX_WRITES = 5
_QUOTE = Field("", description="The developer's exact words that say so.")


@dataclass(slots=True)
class Toolbox:
    """The tools' state for one question. `said` is all that the person has typed."""

    store: Store
    scope: str | int | None
    said: list[str]
    may_search: bool
    found: list[Passage] = field(default_factory=list)
    written: list[Belief] = field(default_factory=list)
    inherited: list[Belief] = field(default_factory=list)
    """What an earlier model wrote for this question, before it stopped answering."""

    @property
    def project(self) -> int | None:
        return project_at(self.store, self.scope) if isinstance(self.scope, str) else self.scope

    def run(self, call: Call) -> dict[str, Any]:
        if call.name not in _TOOLS:
            return {"error": f"There is no such tool. There are: {', '.join(_TOOLS)}."}
        try:
            return _TOOLS[call.name].model_validate(call.arguments).run(self)
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
            return {"error": "; ".join(faults)}
        except AmnesiaError as error:
            # The machine's own troubles name its paths, which are not to be sent.
            return {"error": str(error) if isinstance(error, UsageError) else "That was refused."}

    def proof(self, find: Callable[[str], str | None]) -> Evidence | None:
        """Cite the first words that `find` finds in something that the person typed."""
        found = filter(None, map(find, self.said))
        return next((Evidence("amnesia:ask", 0, now(), words) for words in found), None)

    def check_room(self) -> None:
        if len(self.written) >= _MAX_WRITES:
            raise UsageError(f"At most {_MAX_WRITES} beliefs can be changed in one answer.")

    def report(self, belief: Belief) -> dict[str, Any]:
        self.written = [*(b for b in self.written if b.key != belief.key), belief]
        return {"belief": views.in_brief(belief, WorkClock(self.store)), "status": belief.status}


class _Arguments(BaseModel):
    description: ClassVar[str]

    def run(self, toolbox: Toolbox) -> dict[str, Any]:
        raise NotImplementedError


class _Recall(_Arguments):
    description = "Find beliefs about this project and the developer."
    query: str = Field(description="A question or some words.")

    def run(self, toolbox: Toolbox) -> dict[str, Any]:
        found = recall.recall(
            toolbox.store,
            self.query,
            toolbox.project,
            _MAX_RECALLED,
            withheld(toolbox.store).beliefs,
        )
        hint = {} if found else {"hint": "Call `search`: a past session may hold the answer."}
        return {"beliefs": described(toolbox.store, found, toolbox.project), **hint}


class _Search(_Arguments):
    description = "Search what the developer and their coding agents said in past sessions."
    query: str = Field(description="A few distinctive words.")

    def run(self, toolbox: Toolbox) -> dict[str, Any]:
        if not toolbox.may_search:
            raise UsageError(
                "The developer has not agreed to send passages from their sessions. Tell them "
                "that `amnesia search` shows them, and that `amnesia ask --yes` agrees."
            )
        store, scope, project = toolbox.store, toolbox.scope, toolbox.project
        if project is None and isinstance(scope, str) and not is_home_like(tidy(scope)):
            return {"passages": []}  # a new project, which is not to be told of the others
        zone = Zone.named(store.settings.timezone)
        found = passages.find(store, self.query, project, zone, _MAX_PASSAGES)
        toolbox.found += found
        return {"passages": [asdict(passage) | {"cite": passage.citation} for passage in found]}


class _Remember(_Arguments):
    description = "Save something lasting that the developer has just told you."
    text: str = Field(description="One self-contained sentence.")
    quote: str = _QUOTE
    type: Type | None = None
    everywhere: bool = Field(default=False, description="For all projects, not only this one.")

    def run(self, toolbox: Toolbox) -> dict[str, Any]:
        for earlier in toolbox.inherited:
            if compare.same(earlier.text, self.text):
                return toolbox.report(earlier)
        for earlier in toolbox.written:
            if language.sentence_key(earlier.text) == language.sentence_key(self.text):
                return toolbox.report(earlier)
        if toolbox.scope == beliefs.ALL_PROJECTS and not self.everywhere:
            raise UsageError(
                "No project is chosen. Ask them to choose one, or save it `everywhere`."
            )
        toolbox.check_room()
        saved = commands.remember(
            toolbox.store,
            self.text,
            author=AUTHOR,
            scope=None if self.everywhere else toolbox.scope or None,
            kind=self.type,
            proof=toolbox.proof(partial(backing, self.text, self.quote or self.text)),
        )
        return toolbox.report(saved)


class _Correct(_Arguments):
    description = "Overrule a belief that the developer says is wrong."
    id: str
    text: str = Field("", description="What is true instead. Leave it out to only retract.")
    quote: str = _QUOTE

    def run(self, toolbox: Toolbox) -> dict[str, Any]:
        wrong = beliefs.find(toolbox.store, self.id.strip("[]"))
        for earlier in toolbox.written:
            if wrong.overruled and wrong.key in {earlier.key, earlier.replaces}:
                return toolbox.report(earlier)
        if not beliefs.is_in_scope(wrong, toolbox.project):
            raise UsageError("That belief is another project's.")
        toolbox.check_room()
        proof = toolbox.proof(partial(correcting, wrong, self.text, self.quote))
        return toolbox.report(
            commands.correct(toolbox.store, wrong.id, self.text or None, author=AUTHOR, proof=proof)
        )


class _CheckStuck(_Arguments):
    description = "See whether recent work here went round in circles, and what was tried."

    def run(self, toolbox: Toolbox) -> dict[str, Any]:
        project = toolbox.project
        if project == beliefs.ALL_PROJECTS:  # recent work is in the project last worked in
            latest = last_own_session(toolbox.store)
            project = latest.project_key if latest else None
        found = episodes.latest(toolbox.store, project, Zone.named(toolbox.store.settings.timezone))
        return {"stuck": [asdict(episode) for episode in found]}


_TOOLS: dict[str, type[_Arguments]] = {
    "recall": _Recall,
    "search": _Search,
    "remember": _Remember,
    "correct": _Correct,
    "check_stuck": _CheckStuck,
}


def _declared(name: str, arguments: type[_Arguments]) -> Tool:
    """Declare a tool in the plainest schema: the service refuses defaults and references."""
    properties = {
        field_name: {"type": "boolean" if about.annotation is bool else "string"}
        | ({"description": about.description} if about.description else {})
        | ({"enum": [kind.value for kind in Type]} if field_name == "type" else {})
        for field_name, about in arguments.model_fields.items()
    }
    required = [
        field_name for field_name, about in arguments.model_fields.items() if about.is_required()
    ]
    schema = {"type": "object", "properties": properties, "required": required}
    return Tool(name, arguments.description, schema)


DECLARED = tuple(_declared(name, arguments) for name, arguments in _TOOLS.items())
