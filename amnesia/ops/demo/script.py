"""What the demo's made-up developer works on, and what they say."""

import tomllib
from pathlib import Path
from typing import NamedTuple

from amnesia.core.belief import Type


class DemoTask(NamedTuple):
    title: str
    ask: str
    file: str
    reply: str


class DemoProject(NamedTuple):
    name: str
    weight: int
    test: str
    checks: list[str]
    tasks: list[DemoTask]
    remarks: list[str]
    """What the developer repeats now and then, because an agent keeps forgetting it."""


_TABLES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
PROJECTS = [
    DemoProject(**p | {"tasks": [DemoTask(**t) for t in p["tasks"]]}) for p in _TABLES["projects"]
]

FOLLOW_UPS = (
    ("what happens in {file} when the list is empty?", "It returns early. I added a test."),
    ("what happens if two requests hit {file} at once?", "The second waits for the first."),
    ("that function in {file} has grown rather long", "It is now three small functions."),
    ("why did {file} need a new helper?", "Two callers had the same loop."),
    ("the timeout in {file} is not handled yet", "A timeout now gives a clear error."),
    ("where else is {file} imported?", "In two modules, and both still work."),
    ("looks good, carry on", "Carrying on with the next part."),
    ("commit", "Committed."),
)

RETURNS = (
    'where did we get to with "{}"?',
    'is anything left to do on "{}"?',
    'what state is "{}" in?',
)

HABITS = (
    "split this into small commits with meaningful messages",
    "run the tests before you tell me it is done",
    "don't add comments that only repeat the code",
)

STUCK = (
    "the login redirect loops forever after I sign in",
    "the login redirect still loops after signing in",
    "still looping, same as before",
    "no change, it still loops forever on the login redirect",
    "still nothing",
    "why does the login redirect keep looping?",
)
STUCK_REPLIES = (
    "I changed the cookie's path, which should stop the loop.",
    "I set SameSite to Lax on the session cookie.",
    "I cleared the redirect parameter after sign-in.",
    "I moved the session check before the router.",
    "I turned off caching for the login page.",
    "The proxy drops the forwarded protocol, so the secure cookie was never set. Fixed.",
)
STUCK_FAILURE = "Error: net::ERR_TOO_MANY_REDIRECTS"

MODELS = {
    "claude-code": ("claude-opus-4-8", "claude-opus-4-8", "claude-sonnet-4-6"),
    "codex": ("gpt-5.5",),
    "jcode": ("claude-sonnet-4-6",),
}


class Guess(NamedTuple):
    """A belief as a model would write it, from a quote in the sessions with this title."""

    project: str
    type: Type
    text: str
    title: str
    quote: str
    is_suggestion: bool = False


GUESSES = [Guess(**guess | {"type": Type(guess["type"])}) for guess in _TABLES["guesses"]]
CORRECTIONS = {
    "A rotated API token stays valid for an hour": "A rotated API token stays valid for ten minutes, since the security review"
}
GUARDS = {"We always use pnpm here, never npm": "npm install"}
STATED = (
    (None, "I prefer a short plan before any change that touches more than three files"),
    ("harbor-api", "Deploys go out on Tuesdays, never on a Friday"),
)
