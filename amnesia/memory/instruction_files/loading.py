"""The text of instruction files that a client is sure to load when a session starts."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from amnesia.adapters.contract import Client
from amnesia.adapters.instructions import Files, Where
from amnesia.history.ingest.places import Place
from amnesia.memory.instruction_files import markup

_MAX_BYTES = 128 << 10
_MAX_HOPS = 4
_MAX_INCLUDED = 100
# Clients differ over other names: Gemini CLI passes over `@1.md`, and takes `~` for a folder.
_RELATIVE_NAME = r"[A-Za-z.][\w./-]*\.md"
_ANY_NAME = r"(?:~/|[A-Za-z./])[\w./-]*\.md"


def loaded(client: Client, place: Place, subagent: str | None = None) -> Iterator[str]:
    """Yield the text of each file that a session in a place gets, or a kind of its subagents."""
    told = client.instructions
    if (subagent is not None and subagent not in told.subagents) or _is_altered(client, place):
        return
    for files in told.files:
        if files.at_start and not _is_displaced(client, files, place):
            for text in _texts(client, files, place):
                body = markup.FRONT_MATTER.sub("", text)
                yield markup.COMMENT.sub("", body) if told.drops_comments else body


def own_place(home: Path, glob: str) -> tuple[Path, str]:
    """Return the folder that a pattern for a client's own files starts from, and the rest."""
    return (Path.home(), glob[2:]) if glob.startswith("~/") else (home, glob)


def _folders(client: Client, where: Where, place: Place) -> list[Path]:
    """List the folders that a client looks in, the outermost first."""
    here = Path(place.folder)
    top = Path(place.repository.top) if place.repository else here
    way = [*reversed(here.parents), here]
    return {
        "own": client.homes(),
        "working folder": [here],
        "top and working folder": list(dict.fromkeys((top, here))),
        "top down": way[way.index(top) :] if top in way else [top, here],
        "root down": way,
    }[where]


def _is_altered(client: Client, place: Place) -> bool:
    told = client.instructions
    in_project = (folder / client.home.name for folder in _folders(client, "top down", place))
    folders = (*client.homes(), *in_project)
    return any(told.is_altered(_read(f / name)) for f in folders for name in told.settings)


def _is_displaced(client: Client, files: Files, place: Place) -> bool:
    rivals = (f / name for f in _folders(client, files.where, place) for name in files.unless)
    return any(rival.parent not in client.homes() and os.path.lexists(rival) for rival in rivals)


def _texts(client: Client, files: Files, place: Place) -> Iterator[str]:
    room, repository = files.max_bytes, place.repository
    # A worktree may lie inside the main checkout, whose files a client may then pass over.
    main = Path(repository.main) if repository and repository.main != repository.top else None
    for folder in _folders(client, files.where, place):
        for file in _matching(folder, files) if folder != main else ():
            bounds = {"beside": folder, "in working folder": Path(place.folder)}
            most = room if files.max_bytes else _MAX_BYTES
            yield from _with_included(file, files, most, bounds.get(files.includes))
            with suppress(OSError):
                room = max(room - file.stat().st_size, 0)


def _matching(folder: Path, files: Files) -> Iterator[Path]:
    for start, glob in (own_place(folder, glob) for glob in files.globs):
        found: list[Path] = []
        with suppress(OSError, ValueError):
            if "*" in glob:
                found = sorted(start.glob(glob))
            elif (start / glob).exists():
                found = [start / glob]
        yield from found
        if found and files.first_only:
            return


def _with_included(first: Path, files: Files, most: int, bound: Path | None) -> Iterator[str]:
    """Yield a file's text, and those of the files that it includes from within `bound`."""
    hops, waiting = {first: 0}, [first]
    for file in waiting:  # which grows
        text = _read(file, most)
        limit = markup.globs_in(markup.front_matter(text).get(files.paths_key, ""))
        if limit not in ([], ["**"]):
            continue
        yield text
        if files.includes and hops[file] < _MAX_HOPS:
            for target in _included(file, text, _RELATIVE_NAME if bound else _ANY_NAME):
                is_within = bound is None or target.is_relative_to(_real(bound))
                if is_within and target not in hops and len(hops) <= _MAX_INCLUDED:
                    hops[target] = hops[file] + 1
                    waiting.append(target)


def _included(file: Path, text: str, form: str) -> list[Path]:
    """List what a file includes, whether names count from a link or from what it leads to."""
    from_link, from_target = (
        [_real(path) for path in markup.included(text, start.parent, form)]
        for start in (file, _real(file))
    )
    return [path for path in from_link if path in from_target]


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _read(file: Path, most: int = _MAX_BYTES) -> str:
    """Read the whole lines in a file's first bytes. A file that cannot be read says nothing."""
    with suppress(OSError, ValueError):
        if file.is_file():
            with file.open("rb") as opened:
                data = opened.read(most + 1)
            whole = data if len(data) <= most else data.rpartition(b"\n")[0]
            return whole.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")
    return ""
