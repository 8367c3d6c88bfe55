"""Where knowledge is already written down, and reading it as claims that cite their lines."""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from amnesia.adapters import served_clients
from amnesia.adapters.contract import Client
from amnesia.core import language, phrases, user_files
from amnesia.core.belief import (
    MAX_TEXT_CHARS,
    Author,
    Claim,
    Evidence,
    Origin,
    Type,
)
from amnesia.core.errors import AmnesiaError, UneditableError, naming
from amnesia.core.period import now
from amnesia.core.settings import Settings
from amnesia.core.strip.plain import printable
from amnesia.core.strip.stripper import Stripper
from amnesia.core.strip.substance import says_something
from amnesia.history.ingest.discovery import roots
from amnesia.memory import path_scopes, triggers
from amnesia.memory.code_links.checkout import Checkout
from amnesia.memory.commands import clean_tags, type_from_wording
from amnesia.memory.instruction_files import markup, statements
from amnesia.memory.instruction_files.loading import own_place

_TOLD = [client.instructions for client in served_clients()]
PERSONAL = tuple(name for told in _TOLD for name in told.personal)
"""The names that are kept out of git by custom, so that each machine has its own."""
EXPORT_TITLE = "# What Amnesia believes"

_GLOBS = list(dict.fromkeys(glob for told in _TOLD for glob in told.globs(own=False)))
_PLAIN_NAMES = [g for g in _GLOBS if "/" not in g and g.endswith(".md") and g not in PERSONAL]
_IN_ANY_FOLDER = (*_PLAIN_NAMES, *PERSONAL)
_AT_THE_TOP = dict.fromkeys((*_IN_ANY_FOLDER, *sorted(_GLOBS)))
_CLIENT_FOLDERS = {glob.partition("/")[0] for glob in _GLOBS if "/" in glob}
_PATHS_KEYS = ("globs", "paths", "applyTo")
_OTHER_PEOPLES = {"node_modules", "vendor", "third_party", "fixtures", "testdata", "templates"}
_INDEX_ENTRY = re.compile(r"^[-*] +\[[^\]\n]*\]\([^)\n]*\.md\).*", re.MULTILINE)
_MEMORY_TYPES = {"user": Type.PREFERENCE, "feedback": Type.PREFERENCE}
_MAX_BYTES = 512 << 10


class InstructionFile(NamedTuple):
    author: Author
    """The author of its beliefs, such as `file:CLAUDE.md`."""
    path: Path
    scope: tuple[str, ...] = ()
    """The globs that it is limited to by its folder, or by the file that includes it."""
    lessons: Callable[[str], Iterable[tuple[int, str, str]]] | None = None
    """Picks the lines that count, each with its number and type. Without it, all do."""
    folder: str = ""
    """The project's folder from which its own globs count."""
    is_included: bool = False
    """Whether it counts only because another file includes it."""

    @property
    def name(self) -> str:
        return self.author.name

    @property
    def is_shared(self) -> bool:
        """Whether every clone of the repository has this file."""
        return self.author.is_file and not self.author.endswith(PERSONAL)


def has_instruction_name(path: Path) -> bool:
    """Tell whether a file is named like one that a client reads, such as `CLAUDE.other.md`."""
    starts = (PurePosixPath(glob).name.partition(".")[0].upper() for glob in _GLOBS)
    return path.name.upper().startswith(tuple(f"{start}." for start in starts if start))


def is_export(markdown: str) -> bool:
    return language.normal(printable(markdown[:200])).startswith(language.normal(EXPORT_TITLE))


def instruction_files(checkout: Checkout) -> list[InstructionFile]:
    """List a project's instruction files and those that they include. Links count once."""
    top = checkout.top
    found = [file for pattern in _AT_THE_TOP for file in sorted(top.glob(pattern))]
    nested = {PurePosixPath(_folder_of(path)) for path in checkout.files if _may_instruct(path)}
    found += [
        file
        for folder in sorted(nested)
        if folder.parts and not _OTHER_PEOPLES & set(folder.parts)
        for pattern in _AT_THE_TOP
        for file in sorted((top / folder).glob(pattern))
    ]
    sources = filter(None, (in_project(checkout, file) for file in found))
    return _with_included(sources, partial(in_project, checkout))


def _may_instruct(path: str) -> bool:
    is_named = path.rpartition("/")[2] in _IN_ANY_FOLDER
    return is_named or (
        path.endswith((".md", ".mdc")) and bool(_CLIENT_FOLDERS & {*path.split("/")})
    )


def _folder_of(path: str) -> str:
    """Return the folder that a file instructs: `web` for `web/.claude/rules/a.md`."""
    parts = path.split("/")[:-1] if _may_instruct(path) else []
    return "/".join(takewhile(lambda part: part not in _CLIENT_FOLDERS, parts))


def _with_included(
    sources: Iterable[InstructionFile],
    describe: Callable[[Path], InstructionFile | None],
) -> list[InstructionFile]:
    """Add the files that these include, each with the scope of the files that include it."""
    found: dict[str, InstructionFile] = {}
    waiting = list(sources)
    for source in waiting:  # which grows
        known = found.get(real := os.path.realpath(source.path))
        merged = known._replace(scope=_widened(known.scope, source.scope)) if known else source
        if merged == known:
            continue
        found[real] = merged
        with suppress(AmnesiaError):  # it is reported when the file is imported
            markdown = _read(source.path)
            for folder in dict.fromkeys((source.path.parent, Path(real).parent)):
                included = map(describe, markup.included(markdown, folder))
                scope = _scope(merged, markdown)
                waiting += (
                    f._replace(scope=f.scope or scope, is_included=True) for f in included if f
                )
    return list(found.values())


def _widened(one: tuple[str, ...], other: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*one, *other))) if one and other else ()


def _scope(source: InstructionFile, markdown: str) -> tuple[str, ...]:
    """Return the globs that a file's rules are limited to. There are none if they hold anywhere."""
    about = markup.front_matter(markdown)
    globs = [glob for key in _PATHS_KEYS for glob in markup.globs_in(about.get(key, ""))]
    is_unlimited = path_scopes.covers(globs, path_scopes.ANY_FILE) and globs == path_scopes.wanted(
        globs
    )
    if not globs or is_unlimited or about.get("alwaysApply", "").lower() == "true":
        return source.scope
    return tuple(path_scopes.under(source.folder, glob) for glob in globs)


def in_project(checkout: Checkout, file: Path) -> InstructionFile | None:
    """Describe a project's file. None if it is missing, or a link that leads out of the project."""
    real, top = Path(os.path.realpath(file)), Path(os.path.realpath(checkout.top))
    if top not in real.parents or not os.path.isfile(real):  # noqa: PTH113 - never raises
        return None
    path = real.relative_to(top)
    folder = _folder_of(path.as_posix())
    author = Author.file(Stripper().label(path.as_posix()))
    return InstructionFile(author, real, (f"{folder}/",) if folder else (), folder=folder)


def memory_files(checkout: Checkout, settings: Settings) -> list[InstructionFile]:
    repository, here = checkout.place.repository, checkout.place.folder
    folders = (repository.main, repository.top, here) if repository else (here,)
    memories = {
        client.memory_folder(root, folder)
        for client in served_clients()
        if client.memory_folder
        for root in roots(client, settings)
        for folder in folders
    }
    found = (file for memory in filter(os.path.isdir, memories) for file in memory.glob("*.md"))
    named = {Author.memory_file(Stripper().label(file.name)): file for file in sorted(found)}
    return [InstructionFile(author, file) for author, file in named.items() if file.is_file()]


def shared_memory_files(
    settings: Settings, is_here: Callable[[str], bool] | None
) -> list[InstructionFile]:
    """List the memory files that span projects: for the folders `is_here`, else for everywhere."""
    found = []
    for client in served_clients():
        if not (kept := client.memories):
            continue
        for number, root in enumerate(roots(client, settings), 1):
            file = root / (kept.by_project if is_here else kept.everywhere)
            owner = client.name if number == 1 else f"{client.name}-{number}"
            lessons = partial(lambda pick, text: pick(text, is_here), kept.lessons)
            found.append(
                InstructionFile(Author.memory_file(f"{owner}/{file.name}"), file, (), lessons)
            )
    return [source for source in found if os.path.isfile(source.path)]  # noqa: PTH113 - never raises


def own_files() -> list[InstructionFile]:
    """List the person's instruction files for every project."""
    found = []
    for client in served_clients():
        for number, home in enumerate(client.homes(), 1):
            owner = client.name if number == 1 else f"{client.name}-{number}"
            describe = partial(_own_file, owner, home)
            places = (own_place(home, glob) for glob in client.instructions.globs(own=True))
            files = (
                describe(file) for folder, glob in places for file in sorted(folder.glob(glob))
            )
            found += _with_included(filter(None, files), describe)
    return found


def _own_file(owner: str, home: Path, file: Path) -> InstructionFile | None:
    """Describe one of the person's files, under a name that does not show whose machine it is."""
    plain = Path(os.path.normpath(file))
    start = next(f for f in (home, Path.home(), plain.parent) if plain.is_relative_to(f))
    author = Author.file(Stripper().label(f"{owner}/{plain.relative_to(start).as_posix()}"))
    return InstructionFile(author, file) if os.path.isfile(file) else None  # noqa: PTH113 - never raises


def lies_with(client: Client, author: Author, project: int | None) -> bool:
    """Tell whether a source is found through a client's home."""
    if author.is_memory_file and "/" not in author.name:
        return client.memory_folder is not None
    return (project is None or author.is_memory_file) and author.name.startswith(client.name)


def claims_in(source: InstructionFile, project: int | None, stripper: Stripper) -> list[Claim]:
    markdown = _read(source.path)
    if is_export(markdown):
        raise AmnesiaError(f"{source.path} is Amnesia's own export. Import it by its name.")
    types: dict[int, Type] = {}
    if source.lessons:
        picked = list(source.lessons(markdown))
        types = {number: Type(kind) for number, _, kind in picked}
        lines = {number: text for number, text, _ in picked}
        markdown = "\n".join(lines.get(n, "") for n in range(1, max(lines, default=0) + 1))
    about = markup.front_matter(markdown)
    is_memory = source.author.is_memory_file
    if is_memory:  # its index only repeats the other files
        markdown = _INDEX_ENTRY.sub("", markdown)
    scope = _scope(source, markdown)
    # As a glob, a folder's name would hold at any depth.
    anchored = [f"{g}**" if g in source.scope and g.endswith("/") else g for g in scope]
    within = triggers.for_scope(anchored, stripper)
    at = min(int(source.path.stat().st_mtime * 1000), now())
    return [
        Claim(
            text,
            types.get(found.line)
            or _MEMORY_TYPES.get(about.get("type", ""))
            or type_from_wording(found.text),
            project,
            source.author,
            evidence=(Evidence(f"{source.author}:{found.line}", 0, at, text),),
            origin=Origin.INFERRED if is_memory else Origin.STATED,
            tags=clean_tags([found.heading.replace(",", " ")]),
            triggers=within,
        )
        for found in statements.statements(markdown)
        if storable(stripper, found.body)
        and (text := storable(stripper, path_scopes.labelled(scope, found.text)))
    ]


def storable(stripper: Stripper, text: str) -> str:
    """Strip a text and put it on one line. It is empty if only markers and a label are left."""
    text = stripper.saved(text, MAX_TEXT_CHARS)
    has_words = re.search(r"\w", re.sub(r"\[[^\]]*\]", "", text))
    return text if has_words and says_something(text) else ""


def _read(path: Path) -> str:
    with naming(path):
        if path.stat().st_size > _MAX_BYTES:
            raise UneditableError(f"is over {phrases.size(_MAX_BYTES)}. Split it, or shorten it.")
        return printable(user_files.decoded(path.read_bytes()))
