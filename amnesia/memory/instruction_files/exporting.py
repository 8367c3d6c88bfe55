"""Beliefs as Markdown, and the confirmed ones as a marked block of AGENTS.md."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from amnesia.adapters import served_clients
from amnesia.core import user_files
from amnesia.core.belief import CONFIRMED_ORIGINS, Author, Belief, Status, Type
from amnesia.core.errors import UneditableError, naming
from amnesia.memory.instruction_files.loading import own_place
from amnesia.memory.instruction_files.sources import EXPORT_TITLE, PERSONAL
from amnesia.memory.views import BeliefView
from amnesia.store import Store, beliefs, log

AGENTS = "AGENTS.md"
EVERYWHERE = "Everywhere"
ABOUT = "about "

_BLOCK = "rules"
_PREFACE = "## Confirmed rules\n\n<!-- Written by `amnesia export`, which replaces edits here. -->"
_MAX_QUOTES = 3

# A person's text must not act as markup, HTML or a client's include.
_CODE = r"`[^`]+`"
_MARKUP = r"[\\`*\[\]<]|(?<![^\W_])_|_(?![^\W_])|^[#>+-]|~(?=~)|&(?=#?\w+;)"
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")
_AT = r"(?<![^\W_])@"
_ESCAPED = re.compile(rf"({_CODE})|({_MARKUP}|{_AT})")
_ESCAPED_FOR_AGENTS = re.compile(rf"({_CODE}|{_AT}[^\s`]*[^\s`.,;:!?)])|({_MARKUP})")
_UNESCAPED = re.compile(rf"({_CODE})|\\([!-/:-@\[-`{{-~])")


def write_markdown(path: Path, shown: Sequence[BeliefView]) -> None:
    """Write beliefs by project and type, each with its newest evidence."""
    lines = [EXPORT_TITLE]
    ordered = sorted(shown, key=lambda b: (b.project or "", list(Type).index(Type(b.type))))
    for project, of_project in groupby(ordered, lambda belief: belief.project):
        lines += "", f"## {_escaped(project or EVERYWHERE)}"
        for kind, of_kind in groupby(of_project, lambda belief: belief.type):
            lines += "", f"### {kind.capitalize()}s", ""
            lines += (line for belief in of_kind for line in _entry(belief))
    with naming(path):
        if (before := user_files.read(path)) and not before.startswith(EXPORT_TITLE.encode()):
            raise UneditableError("was not written by Amnesia. Choose another name, or delete it.")
        user_files.require_writable(path)
        user_files.write(path, "\n".join((*lines, "")).encode())


def is_personal(path: Path) -> bool:
    """Tell whether an instruction file is the person's alone, and not one for a repository."""
    folder = Path(os.path.realpath(path.parent))
    own = (
        own_place(home, glob)
        for client in served_clients()
        for home in client.homes()
        for glob in client.instructions.globs(own=True)
    )
    return Path(os.path.realpath(path)).name in PERSONAL or any(
        folder == Path(os.path.realpath((start / glob).parent)) for start, glob in own
    )


def confirmed_rules(store: Store, project: int | None) -> list[Belief]:
    """List the rules that hold in a project, oldest first, less AGENTS.md's and private files'."""
    rules = [
        belief
        for belief in beliefs.with_status(store, [Status.ACTIVE])
        if belief.origin in CONFIRMED_ORIGINS
        and belief.project in {project, None}
        and belief.type is not Type.EVENT
    ]
    evidence = log.evidence_for(store, [rule.key for rule in rules])
    left_out = tuple(f"{Author.file(name)}:" for name in (AGENTS, *PERSONAL))
    return [r for r in rules if not any(e.session.startswith(left_out) for e in evidence[r.key])]


def write_block(path: Path, rules: Sequence[Belief]) -> bool:
    """Write the block of rules, or remove it if there are none. Say if the file changed."""
    body = "\n".join((_PREFACE, "", *map(_rule, rules)))

    def edit(text: str) -> str:
        return (
            user_files.with_block(text, _BLOCK, body)
            if rules
            else user_files.without_block(text, _BLOCK)
        )

    with naming(path):
        before = user_files.read(path) or b""
        if (after := user_files.edited(before, edit)) == before:
            return False
        user_files.require_writable(path)
        path.touch()  # a file for the repository is not private
        user_files.write(path, after)
    return True


def _rule(belief: Belief) -> str:
    """Format a rule as a list item, in which its words stay text."""
    about = f" (about {', '.join(belief.links)})" if belief.links else ""
    stale = " (may be out of date)" if belief.stale else ""
    return f"- {_escaped_for_agents(belief.text + about)}{stale}"


def _entry(belief: BeliefView) -> Iterator[str]:
    details = (
        f"`{belief.id[:8]}`",
        f"{belief.origin} {belief.confidence:.2f}",
        belief.status != Status.ACTIVE and belief.status,
        belief.stale and _escaped(f"stale: {belief.stale_reason}"),
        *(ABOUT + _escaped(link) for link in belief.links),
        *map(_escaped, belief.triggers),
        *(f"#{_escaped(tag)}" for tag in belief.tags),
    )
    yield f"- {_escaped(belief.text)}"
    yield f"  - {' · '.join(detail for detail in details if detail)}"
    for item in belief.evidence[-_MAX_QUOTES:]:
        is_repeat = item.quote == belief.text and Author(item.session).is_imported
        quote = f': "{_escaped(item.quote)}"' if item.quote and not is_repeat else ""
        yield f"  - {item.at[:10]}, {_escaped(item.session)}{quote}"


def _escaped(text: str) -> str:
    """Escape a text on one line, leaving its code spans as code."""
    return _escape(_ESCAPED, text)


def _escaped_for_agents(text: str) -> str:
    """Escape a text, and put each `@path` in a code span, where no client takes it for a file."""
    return _escape(_ESCAPED_FOR_AGENTS, text)


def unescaped(markdown: str) -> str:
    return _UNESCAPED.sub(lambda found: found[1] or found[2], markdown)


def _escape(special: re.Pattern[str], text: str) -> str:
    text = special.sub(
        lambda found: f"`{found[1].strip('`')}`" if found[1] else f"\\{found[2]}",
        " ".join(text.split()),
    )
    return _LIST_NUMBER.sub(r"\1\\\2", text)
