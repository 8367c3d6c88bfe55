"""Asking the agent."""

from fastapi import APIRouter, Response
from markupsafe import Markup

from amnesia.agent.loop import WHAT_IS_SENT
from amnesia.model.access import Models
from amnesia.web.api import asking as api
from amnesia.web.pages.frame import Frame
from amnesia.web.reading import project_or_latest, reading
from amnesia.web.rendering import render
from amnesia.web.site import Talk, ThisSite

router = APIRouter()


@router.get("/ask")
def ask(frame: Frame, project: str | None = None, conversation: str = "") -> Response:
    """Show the form. No question is taken from the address, where another site could put one."""
    with reading() as (store, _):
        frame.site.drop_forgotten(store)
        earlier = frame.site.conversations.get(conversation, Talk()).answers
        drawn = (_drawn(asked, api.shown(store, said, conversation)) for asked, said in earlier)
        return frame(
            "ask.html",
            models=Models(store, "ask"),
            what_is_sent=WHAT_IS_SENT,
            project=project_or_latest(store, project),
            answers=[Markup(bytes(answer.body).decode()) for answer in drawn],  # noqa: S704 - escaped
        )


@router.post("/ask")
async def answer(asked: api.Question, site: ThisSite) -> Response:
    """Ask the agent, and return its answer as a piece of the page."""
    asked.all_projects = True
    return _drawn(asked.question, await api.ask(asked, site))


def _drawn(question: str, answered: api.Answered) -> Response:
    return render(
        "answer.html",
        question=question,
        answered=answered,
    )
