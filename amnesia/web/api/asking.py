"""The agent, and the consent that it needs."""

import secrets
from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from amnesia.agent.loop import WHAT_IS_SENT, Answer, Conversation, Limits, from_memory
from amnesia.agent.passages import Passage
from amnesia.core.errors import UsageError
from amnesia.memory import views
from amnesia.memory.views import BeliefView
from amnesia.model.access import Models
from amnesia.serving.opening import open_user_store
from amnesia.store import Store, beliefs
from amnesia.store.beliefs import ALL_PROJECTS
from amnesia.web.api.learning import require_consent
from amnesia.web.long_work import until_shutdown
from amnesia.web.reading import project_key, zone_of
from amnesia.web.site import Site, Talk, ThisSite

router = APIRouter()

_MAX_CONVERSATIONS = 20
_MAX_ANSWERS = 50


class Question(BaseModel):
    question: str
    project: str | None = None
    all_projects: bool = Field(default=False, description="Without `project`, look in all.")
    conversation: str | None = Field(default=None, description="From the answer to go on from.")
    steps: int = Field(default=Limits().steps, ge=1, le=30)
    consent: bool = Field(default=False, description="As `--yes`: it is given and recorded.")


@dataclass(frozen=True)
class ToolCall:
    tool: str
    arguments: dict[str, Any]
    result: dict[str, Any]


@dataclass(frozen=True)
class Answered:
    answer: str
    steps: int
    stopped: str
    trouble: str
    calls: list[ToolCall]
    cited: list[BeliefView]
    changed: list[BeliefView]
    conversation: str
    history: list[Passage]


@router.post("/ask")
async def ask(asked: Question, site: ThisSite) -> Answered:
    """Ask the agent. With no key, the answer is what memory holds."""
    return await until_shutdown(lambda: _ask(asked, site))


def _ask(asked: Question, site: Site) -> Answered:
    if not asked.question.strip():
        raise UsageError("The question is empty. Ask something.")
    name = asked.conversation or secrets.token_hex(8)
    with open_user_store() as store:
        site.drop_forgotten(store)
        models, talk = Models(store, "ask"), site.conversations.get(name, Talk())
        project = project_key(store, asked.project) or (
            ALL_PROJECTS if asked.all_projects else None
        )
        if models.has_credentials and (asked.consent or not models.offer):
            require_consent(models, WHAT_IS_SENT, given=asked.consent)
            found = [passage for _, earlier in talk.answers for passage in earlier.history]
            agent = Conversation(
                store, models, project, zone_of(store), Limits(asked.steps), talk.earlier, found
            )
            answer = agent.ask(asked.question)
            talk.earlier = agent.earlier
        else:
            answer = from_memory(store, models, asked.question, project)
        talk.answers = [*talk.answers, (asked.question, answer)][-_MAX_ANSWERS:]
        _keep(site, name, talk)
        return shown(store, answer, name)


def shown(store: Store, answer: Answer, conversation: str) -> Answered:
    """Give an answer with its beliefs as they stand now."""
    cited, changed = (
        views.show(store, [beliefs.get(store, b.key) or b for b in some], zone_of(store))
        for some in (answer.cited, answer.written)
    )
    return Answered(
        answer.text,
        answer.steps,
        answer.stopped,
        answer.trouble,
        [ToolCall(made.call.name, made.call.arguments, made.output) for made in answer.calls],
        cited,
        changed,
        conversation,
        answer.history,
    )


@router.delete("/consent")
def withdraw_consent() -> dict[str, bool]:
    """Send nothing more to a model, for questions or for distilling."""
    with open_user_store() as store:
        Models(store, "ask").withdraw_consent()
    return {"consent": False}


def _keep(site: Site, name: str, talk: Talk) -> None:
    site.conversations.pop(name, None)
    site.conversations[name] = talk
    for oldest in list(site.conversations)[:-_MAX_CONVERSATIONS]:
        site.conversations.pop(oldest, None)
