"""Templates. All text is escaped, and no filter here lets any through unescaped."""

import json
from datetime import date, datetime
from functools import partial
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.responses import HTMLResponse

from amnesia import __version__
from amnesia.adapters import CLIENTS, label_of
from amnesia.core import phrases
from amnesia.core.belief import Author
from amnesia.history.selection import short_session_id
from amnesia.memory import guards
from amnesia.memory.views import author_in_words
from amnesia.web import prose
from amnesia.web.pointers import pointing_to_the_page


def render(template: str, **shown: object) -> HTMLResponse:
    return HTMLResponse(phrases.printable(_TEMPLATES.get_template(template).render(shown)))


def address(path: str, *bases: dict[str, object], **query: object) -> str:
    """Build a URL, without empty parameters. `query` overrides `bases`."""
    merged = {name: value for part in (*bases, query) for name, value in part.items()}
    given = urlencode({name: value for name, value in merged.items() if value})
    return quote(path, safe="/:") + (f"?{given}" if given else "")


def _day(when: str | date) -> str:
    return phrases.day(datetime.fromisoformat(when) if isinstance(when, str) else when)


def _is_session(source: str) -> bool:
    """Tell whether evidence is from a session, and not from a file or a question."""
    return source.partition(":")[0] in CLIENTS


_TEMPLATES = Environment(
    loader=PackageLoader("amnesia.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals |= {"address": address, "phrases": phrases, "version": __version__}
_TEMPLATES.filters |= {
    "author": author_in_words,
    "client": label_of,
    "clock": lambda when: f"{datetime.fromisoformat(when):%H:%M}",
    "code": prose.typed,
    "counted": phrases.counted,
    "day": _day,
    "guard": guards.in_words,
    "is_session": _is_session,
    "is_team_rule": lambda source: Author(source).is_team,
    "json": partial(json.dumps, indent=2, ensure_ascii=False),
    "on_page": pointing_to_the_page,
    "source": short_session_id,
    "markdown": prose.markdown,
    "unstyled": prose.plain,
}
