"""What was said, as markup: the person's words as typed, and an agent's as Markdown.

No tag, image or script comes from the text, and a link is kept only if it leads to the web.
"""

import re
from collections.abc import Callable, Iterable, Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from amnesia.core import language, phrases
from amnesia.memory.views import BeliefView
from amnesia.store.words import unjoined

_PASTE = r"\[pasted (?P<lines>\d{1,9}) lines?(?: #\w+)?\]"
_TYPED = re.compile(rf"{_PASTE}|`(?P<code>[^`\n]+)`")
_WRITTEN = re.compile(rf"{_PASTE}|\[(?P<cited>[0-9a-f]{{8}})\]")
_WEB = re.compile(r"https?://", re.IGNORECASE)
_TABLE_ROW = re.compile(r"^\|.*", re.MULTILINE)
_TEXTS = ("text", "code_inline", "code_block", "fence")
_BREAKS = ("softbreak", "hardbreak")

# A definition of a reference would vanish, and stored text has many lines like `[path]: …`.
_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False, "breaks": True})
    .enable(["table", "strikethrough"])
    .disable("reference")
)

_Spans = list[tuple[int, int]]
Finder = Callable[[str], _Spans]
"""Finds the stretches of a text to mark: the words searched for, or a belief's quotes."""

_UNSPACED = re.compile(f"[{language.UNSPACED}]")
_WORD = re.compile(rf"[^\W_{language.UNSPACED}]+")
_MIN_PART_CHARS = 3


def _nothing(_text: str) -> _Spans:
    return []


def typed(text: str, find: Finder = _nothing) -> Markup:
    """Show the person's text as it was typed, but for `code` and the markers of pastes."""
    spans = find(text)

    def special(found: re.Match[str]) -> Markup:
        if found["lines"]:
            return _chip(f"pasted {_lines(found)}")
        return Markup("<code>{}</code>").format(_marked(text, *found.span("code"), spans))

    return Markup().join(
        special(part) if isinstance(part, re.Match) else _marked(text, *part, spans)
        for part in _split(_TYPED, text, 0, len(text))
    )


def markdown(text: str, find: Finder = _nothing, cited: Iterable[BeliefView] = ()) -> Markup:
    """Render an agent's text. The short id of a belief that is `cited` becomes a link to it."""
    link = Markup('<a class="chip" href="/beliefs/{}" title="{}">{}</a>')
    links = {b.id[:8]: link.format(b.id, b.text, b.id[:8]) for b in cited}
    tokens = _parsed(text)
    whole, places = _flattened(tokens)
    spans = find(whole)

    def special(found: re.Match[str]) -> Markup:
        if found["lines"]:
            return _chip(f"code block of {_lines(found)}, not stored")
        return links.get(found["cited"]) or escape(found[0])

    for token, start, end in places:
        shown = Markup().join(
            special(part) if isinstance(part, re.Match) else _marked(whole, *part, spans)
            for part in _split(_WRITTEN, whole, start, end)
        )
        frame = {"text": "{}", "code_inline": "<code>{}</code>"}.get(token.type, "<pre>{}</pre>")
        token.type, token.content = "html_inline", frame.format(shown)
    rendered = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return Markup(rendered)  # noqa: S704 - every piece of the text was escaped above


def plain(text: str) -> str:
    """Return an agent's text without Markdown's signs, to cut an excerpt from."""
    return re.sub(_PASTE, "[code]", _flattened(_parsed(text))[0])


def words_of(query: str) -> Finder:
    """Find a query's words, whole and in any form. Stop words count only if there are no others."""
    telling = language.content_words(query) or language.words(query)
    pairs = [re.escape(word) for word in telling if _UNSPACED.search(word)]
    wanted = [part for word in telling for part in _WORD.findall(word.partition("'")[0])]
    stems = set(map(language.stem, wanted))
    parts = [word for word in wanted if len(word) >= _MIN_PART_CHARS]

    def is_wanted(word: str) -> bool:
        # `fetchUser` is found by `user`, as it is in the index.
        forms = (word, *unjoined(word).split())
        return any(language.stem(language.normal(form)) in stems for form in forms)

    def find(text: str) -> _Spans:
        words = list(_WORD.finditer(text))
        found = [word.span() for word in words if is_wanted(word[0])]
        found += [at.span(1) for pair in pairs for at in re.finditer(f"(?=({pair}))", text)]
        # A search falls back on parts of words, and so do its marks.
        holding = (word.span() for word in words if any(p in word[0].casefold() for p in parts))
        return _merge_overlaps(found or holding)

    return find


def passages(quotes: Iterable[str]) -> Finder:
    """Find quotes by their words alone, since rendering takes Markdown's signs out of a reply."""
    worded = (re.findall(r"[^\W_]+", quote) for quote in quotes)
    patterns = [re.compile(r"[\W_]*".join(words), re.IGNORECASE) for words in worded if words]
    return lambda text: _merge_overlaps(
        at.span() for quote in patterns for at in quote.finditer(text)
    )


def _parsed(text: str) -> list[Token]:
    tokens = _MARKDOWN.parse(_TABLE_ROW.sub(_with_pipes_escaped, text))
    for token in tokens:
        token.attrs.pop("style", None)  # a column's alignment, which the security policy blocks
        if token.type.startswith("heading"):
            token.tag = "h3"  # below the page's own
        if token.children:
            token.children = list(_harmless(token.children))
    return tokens


def _with_pipes_escaped(row: re.Match[str]) -> str:
    """Keep a `|` in code from starting a cell, since cells past the last column are dropped."""
    return re.sub(r"`[^`]*`", lambda code: re.sub(r"\\?\|", r"\\|", code[0]), row[0])


def _harmless(inline: Iterable[Token]) -> Iterator[Token]:
    """Put an image's description for it, and drop links to files, which would lead into Amnesia."""
    is_kept = False
    for token in inline:
        if token.type == "link_open":
            target = str(token.attrs["href"])
            is_kept = bool(_WEB.match(target))
            token.attrs = {"href": target, "title": target, "rel": "noreferrer"}
        if token.type == "image":
            yield Token("text", "", 0, content=f"[image: {token.content}]")
        elif is_kept or not token.type.startswith("link"):
            yield token


def _flattened(tokens: Iterable[Token]) -> tuple[str, list[tuple[Token, int, int]]]:
    """Join all the text, so that a quote is found across its styles. Say where each token lies."""
    whole, places = "", []
    for block in tokens:
        for token in block.children or [block]:
            if token.type in _TEXTS:
                places.append((token, len(whole), len(whole) + len(token.content)))
                whole += token.content
            elif token.block or token.type in _BREAKS:
                whole += "\n"
    return whole, places


def _split(
    pattern: re.Pattern[str], text: str, start: int, end: int
) -> Iterator[re.Match[str] | tuple[int, int]]:
    """Yield the matches in a stretch of text, and the stretches between them."""
    for found in pattern.finditer(text, start, end):
        yield start, found.start()
        yield found
        start = found.end()
    yield start, end


def _marked(text: str, start: int, end: int, spans: _Spans) -> Markup:
    shown = Markup()
    for first, last in spans:
        if (left := max(first, start)) < (right := min(last, end)):
            shown += Markup("{}<mark>{}</mark>").format(text[start:left], text[left:right])
            start = right
    return shown + text[start:end]


def _chip(label: str) -> Markup:
    return Markup('<span class="chip">{}</span>').format(label)


def _lines(paste: re.Match[str]) -> str:
    return phrases.counted(int(paste["lines"]), "line")


def _merge_overlaps(spans: Iterable[tuple[int, int]]) -> _Spans:
    joined: _Spans = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined
