"""The REST API. Each route calls what the command of the same name calls."""

from fastapi import APIRouter, Depends
from fastapi.security import HTTPBearer

from amnesia.web.api import asking, beliefs, figures, learning, sessions

# The guard checks the token. This only puts it in the OpenAPI description.
router = APIRouter(prefix="/api", dependencies=[Depends(HTTPBearer(auto_error=False))])
for part in (beliefs, sessions, figures, asking, learning):
    router.include_router(part.router, tags=[part.__name__.rpartition(".")[2]])
