"""The pages. They show what the API's functions return, and change things only through it."""

from fastapi import APIRouter

from amnesia.web.pages import (
    asking,
    beliefs,
    learning,
    overview,
    sessions,
)

router = APIRouter()
for part in (overview, beliefs, sessions, asking, learning):
    router.include_router(part.router)
