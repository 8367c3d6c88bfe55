"""Messages that name a command, reworded to name the part of the page that does the same."""

import re
from typing import NamedTuple

from markupsafe import Markup, escape


class _Page(NamedTuple):
    name: str
    address: str


_STATUS = _Page("the Status page", "/status")
_PAGES = {
    "ask": _Page("Ask", "/ask"),
    "beliefs": _Page("the Beliefs page", "/beliefs"),
    "beliefs --stale": _Page("those beliefs", "/beliefs?stale=1"),
    "correct": _Page("“That’s wrong”", "/beliefs"),
    "distill": _Page("“Learn with a model”", "/learn"),
    "distill --withdraw": _Page("you withdraw it on the Status page", "/status#model"),
    "doctor": _STATUS,
    "guard": _Page("the list of guarded beliefs", "/beliefs?q=guarded"),
    "projects": _Page("the Overview", "/?all=1"),
    "review": _Page("the Suggested tab", "/beliefs?status=suggested"),
    "run": _Page("“Run now”", "/status"),
    "sessions --all": _Page("the Sessions page", "/sessions?all=1"),
    "stuck --all": _Page("all stuck episodes", "/stuck?all=1"),
}
_CODE = re.compile(r"(\b[Rr]un )?`([^`\n]+)`( in a terminal)?")
_STARTS_A_SENTENCE = re.compile(r"(?:^|[.!?]\s+)$")


def pointing_to_the_page(message: str) -> Markup:
    """Link what the page can do. Any other command stays, as code. For Amnesia's words only."""
    parts, end = [], 0
    for found in _CODE.finditer(message):
        verb, code, where = found.groups("")
        parts.append(escape(message[end : found.start()]))
        end = found.end()
        place = _PAGES.get(code.removeprefix("amnesia ")) if code.startswith("amnesia ") else None
        if place is None:
            parts.append(Markup("{}<code>{}</code>{}").format(verb, code, where))
            continue
        is_first = not verb and _STARTS_A_SENTENCE.search(message, 0, found.start())
        name = place.name[0].upper() + place.name[1:] if is_first else place.name
        use = verb and ("Use " if verb.istitle() else "use ")
        parts.append(Markup('{}<a href="{}">{}</a>').format(use, place.address, name))
    return Markup().join((*parts, message[end:]))
