"""Where knowledge is already written down, and reading it as claims that cite their lines."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from amnesia.adapters import served_clients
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
from amnesia.memory.code_links.checkout import Checkout
from amnesia.memory.commands import clean_tags, type_from_wording
from amnesia.memory.instruction_files import statements
from amnesia.memory.instruction_files.already_read import own_place

_TOLD = [client.instructions for client in served_clients()]
PERSONAL = tuple(name for told in _TOLD for name in told.personal)
"""The names that are kept out of git by custom, so that each machine has its own."""
EXPORT_TITLE = "# What Amnesia believes"

_GLOBS = [g for t in _TOLD for g in (*t.project, *t.fallback, *t.rules, *t.conditional)]
_PLAIN_NAMES = [g for g in _GLOBS if "/" not in g and g.endswith(".md") and g not in PERSONAL]
_IN_ANY_FOLDER = (*dict.fromkeys(_PLAIN_NAMES), *PERSONAL)
_AT_THE_TOP = dict.fromkeys((*_IN_ANY_FOLDER, *sorted(_GLOBS)))
_CLIENT_FOLDERS = {PurePosixPath(g).parent.name for g in _AT_THE_TOP if g.endswith(_IN_ANY_FOLDER)}
_OTHER_PEOPLES = {"node_modules", "vendor", "third_party", "fixtures", "testdata", "templates"}
_INCLUDE = re.compile(r"(?:^|(?<=\s))@([\w./-]+\.md)\b")
_INDEX_ENTRY = re.compile(r"^[-*] +\[[^\]\n]*\]\([^)\n]*\.md\).*", re.MULTILINE)
_MEMORY_TYPES = {"user": Type.PREFERENCE, "feedback": Type.PREFERENCE}
_MAX_BYTES = 512 << 10


class InstructionFile(NamedTuple):
    author: Author
    """The author of its beliefs, such as `file:CLAUDE.md`."""
    path: Path
    scope: str = ""
    """The folder that it is limited to."""
    lessons: Callable[[str], Iterable[tuple[int, str, str]]] | None = None
    """Picks the lines that count, each with its number and type. Without it, all do."""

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
    nested = (PurePosixPath(path) for path in checkout.files if path.endswith(_IN_ANY_FOLDER))
    found += [
        top / path
        for path in nested
        if path.name in _IN_ANY_FOLDER and not _OTHER_PEOPLES & set(path.parts)
    ]
    sources: dict[InstructionFile, None] = {}
    for file in found:  # which grows
        if (source := in_project(checkout, file)) and source not in sources:
            sources[source] = None
            found += _included(source.path)
    return list(sources)


def in_project(checkout: Checkout, file: Path) -> InstructionFile | None:
    """Describe a project's file. None if it is missing, or a link that leads out of the project."""
    real, top = Path(os.path.realpath(file)), Path(os.path.realpath(checkout.top))
    if top not in real.parents or not os.path.isfile(real):  # noqa: PTH113 - never raises
        return None
    path = real.relative_to(top)
    is_nested = path.name in _IN_ANY_FOLDER and path.parent.name not in _CLIENT_FOLDERS
    scope = f"{path.parent.as_posix()}/" if is_nested else ""
    return InstructionFile(Author.file(Stripper().label(path.as_posix())), real, scope)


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
                InstructionFile(Author.memory_file(f"{owner}/{file.name}"), file, "", lessons)
            )
    return [source for source in found if os.path.isfile(source.path)]  # noqa: PTH113 - never raises


def own_files() -> list[InstructionFile]:
    """List the person's instruction files for every project."""
    found: dict[str, Path] = {}
    for client in served_clients():
        for number, home in enumerate(client.homes(), 1):
            owner = client.name if number == 1 else f"{client.name}-{number}"
            for folder, glob in (own_place(home, glob) for glob in client.instructions.own):
                files = sorted(folder.glob(glob))
                found |= {f"{owner}/{file.relative_to(folder).as_posix()}": file for file in files}
    return [
        InstructionFile(Author.file(Stripper().label(n)), file)
        for n, file in found.items()
        if file.is_file()
    ]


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
    about = statements.front_matter(markdown)
    is_memory = source.author.is_memory_file
    if is_memory:  # its index only repeats the other files
        markdown = _INDEX_ENTRY.sub("", markdown)
    globs = "" if about.get("alwaysApply") == "true" else about.get("globs") or about.get("paths")
    limit = f"In {where}: " if (where := source.scope or globs) else ""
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
        )
        for found in statements.statements(markdown)
        if storable(stripper, found.body) and (text := storable(stripper, limit + found.text))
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


def _included(file: Path) -> Iterator[Path]:
    try:
        yield from (file.parent / name for name in _INCLUDE.findall(_read(file)))
    except AmnesiaError:
        return  # it is reported when the file is imported
