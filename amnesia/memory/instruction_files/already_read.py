"""What a client already reads by itself, and so need not be told."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from amnesia.adapters import client_named
from amnesia.core import language
from amnesia.core.lazy import pattern
from amnesia.history.ingest.places import Place

_MAX_BYTES = 128 << 10
_MARKUP = pattern(r"(?m)\]\([^()\n]*\)|[*`]|^ *(?:\d+[.)]|- \[[ xX]\]) ")
_WRAP = pattern(r"(?<=\S) *\r?\n *(?=[^\s#|>+-])")


def already_said(client: str, place: Place) -> str:
    """Read a client's instruction files into the form that `says` takes."""
    parts = []
    for file in _files(client, place):
        with suppress(OSError, ValueError):
            if file.is_file():
                with file.open("rb") as opened:
                    parts.append(opened.read(_MAX_BYTES).decode("utf-8-sig", "replace"))
    text = _MARKUP.sub(_as_plain, "\n\n".join(parts).replace("\n* ", "\n- "))
    # A line break may end a rule or only wrap it, so both readings are kept.
    lines = dict.fromkeys((*text.splitlines(), *_WRAP.sub(" ", text).splitlines()))
    return "".join(f"\n{sentence} " for line in lines for sentence in _sentences(line))


def says(said: str, text: str) -> bool:
    """Tell whether each sentence of `text` starts one in `said`. A match further in is none."""
    sentences = _sentences(_MARKUP.sub(_as_plain, text)) if said else []
    return bool(sentences) and all(f"\n{sentence} " in said for sentence in sentences)


def _as_plain(markup: re.Match[str]) -> str:
    return "- " if markup[0].endswith(" ") else ""


def _sentences(text: str) -> list[str]:
    sentences = language.sentences(text.replace(": ", "\n").replace("|", "\n"))
    return list(filter(None, (" ".join(language.content_words(s)) for s in sentences)))


def _files(name: str, place: Place) -> Iterator[Path]:
    if not (client := client_named(name)):
        return
    told = client.instructions
    folders = {Path(place.repository.top if place.repository else place.folder), Path(place.folder)}

    def matching(folder: Path, glob: str) -> list[Path]:
        override = list(folder.glob(told.overrides[glob])) if glob in told.overrides else []
        return override or list(folder.glob(glob))

    def in_project(globs: tuple[str, ...]) -> list[Path]:
        return [file for folder in folders for glob in globs for file in matching(folder, glob)]

    for home in client.homes():
        for glob in told.own:
            yield from matching(*own_place(home, glob))
    yield from in_project(told.rules)
    yield from in_project(told.project) or in_project(told.fallback)


def own_place(home: Path, glob: str) -> tuple[Path, str]:
    """Return the folder that a pattern for a client's own files starts from, and the rest."""
    return (Path.home(), glob[2:]) if glob.startswith("~/") else (home, glob)
