"""What a client already reads by itself, and so need not be told."""

import re

from amnesia.adapters import client_named
from amnesia.core import language
from amnesia.core.lazy import pattern
from amnesia.history.ingest.places import Place
from amnesia.memory.instruction_files.loading import loaded

_MARKUP = pattern(r"(?m)\]\([^()\n]*\)|[*`]|^ *(?:\d+[.)]|- \[[ xX]\]) ")
_WRAP = pattern(r"(?<=\S) *\r?\n *(?=[^\s#|>+-])")


def already_said(client: str, place: Place, subagent: str | None = None) -> str:
    """Read what a client, or a kind of its subagents, loads into the form that `says` takes."""
    parts = loaded(known, place, subagent) if (known := client_named(client)) else ()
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
