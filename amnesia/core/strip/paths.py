"""Paths: which text is one, and what is left in its place."""

import os
import posixpath
import re
from enum import IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

from amnesia.core.lazy import pattern
from amnesia.core.strip.extent import path_end
from amnesia.core.strip.standard_paths import is_standard, is_standard_word

_PATH = "[path]"

_FILE_SYSTEM_ROOTS = (
    "home|Users|root|tmp|var|etc|opt|usr|mnt|media|srv|private|Volumes|Library|Applications"
)
_HOME_VARIABLES = "HOME|USERPROFILE|HOMEPATH|APPDATA|LOCALAPPDATA"
_START = pattern(
    rf"""
    (?=[/\\~$%fvA-Z]|[a-z]:)
    (?: (?P<url> \b(?:file:/{{0,2}}(?:localhost)?|vscode://file) (?=/++[^\s`]|[A-Za-z]:[/\\]) )
      | (?<![A-Za-z\d]) (?:
            (?P<home> ~ | \$HOME | \$\{{HOME\}} | \$env:USERPROFILE | %USERPROFILE% )
          | ~[a-z_][\w.-]{{0,31}}+ | %(?i:{_HOME_VARIABLES})% | \$(?i:env:(?:{_HOME_VARIABLES}))
        ) (?=[/\\])
      | (?<![A-Za-z\d%]) (?:\\\\[?.]\\)? [A-Za-z]: (?=\\|/(?!/))
      | (?<![\w\\]) \\{{2,4}}+ [\w.$-]{{2,100}}+ (?=\\)                      # a share
      | (?: (?<![A-Za-z\d_\])}}]) | (?<=-[IL]) | (?<=\\n) | (?<=/@fs) | (?<=\b[ab]) )
        (?=\\?/(?:Users|home)\\?/|\\Users\\) (?<!(?<!\.)\.)
      | (?<![A-Za-z\d_./\])}}>]) (?=/(?:{_FILE_SYSTEM_ROOTS})/)
      | (?: (?<![\w./\\\])}}>*@<%$~…\#+]) | (?<=[\s\d>]>)
          | (?<=[\u3041-\u309f在到从把看])(?=/[A-Za-z])
          | (?<=\s\*\*)(?=[^\s*]{{1,200}}+\*\*(?!/)) )
        (?P<maybe_route> (?=/[\w.]) )
    )
    """,
    re.VERBOSE,
)
_SLASH = pattern(r"[/\\]")
_LEADING_SLASH = pattern(r"/(?:(?<![A-Za-z\d]/)|Users|home)")
_ROUTE = pattern(
    r"/(?:api|apis|v\d+|graphql|auth|oauth2?|admin|health|static|assets|docs|blog|posts|users"
    r"|repos|webhooks?|\.well-known|_next)/|[^\s]*?/[:{<\[$]"
)
_HTTP_METHODS = ("GET ", "POST ", "PUT ", "PATCH ", "DELETE ")
_CALLED_A_ROUTE = pattern(
    r"(?i)\b(?:route|page|endpoint|url|(?:redirect|navigat|link)\w* to)s?\W{1,3}\Z"
)
_THEN_CALLED_A_ROUTE = pattern(r"\W{1,3}(?:route|page|endpoint)s?\b")
_MAX_CALLING_CHARS = 20
_ON_DISK = pattern(rf"/(?:{_FILE_SYSTEM_ROOTS})/|.*/(?:home|Users)/")
_HOME = pattern(r"(?:[a-z]:|/mnt/[a-z]|/[a-z]|/var)?/(?:home|users)/([^/]+)|/root\b")
_ANY_HOME = pattern(
    r"(?i)(?:/?[a-z]:|(?:/[^/]+){0,3}?)/(?:home|users|documents and settings)/(?P<user>[^/]+)"
    r"|~(?P<named>[^/]+)"
)
_HOME_VARIABLE = pattern(r"\A(?:%\w+%|\$\{?[\w:]+\}?)")
# Accounts that a server, an image or a system makes. Their folders are not the person's `~`.
_SHARED_ACCOUNTS_TEXT = """
    app deploy ec2-user git linuxbrew node public runner shared ubuntu vagrant vscode www-data
"""
_SHARED_ACCOUNTS = frozenset(_SHARED_ACCOUNTS_TEXT.split())
_PERSONAL_PLACE = pattern(r"(?:/private)?/var/folders/|(?:/run)?/media/[^/]+/")
_SEPARATORS = pattern(r"(?:\\(?! )|/)+")
# A path whose separators were turned into something else: a client's folder name, or a URL's part.
_FLATTENED = pattern(
    r"""
      (?<![A-Za-z\d-])
      (?: (?:[A-Za-z]-|-mnt-[a-z]|-)? -(?:Users-|home-(?=\w++-)) | Users-(?=\w++-\w++-) )
      \w[\w.-]* (?<!\.)
    | (?:[A-Za-z]%3A)? %(?:2F|5C) (?:Users|home) %(?:2F|5C) [\w.%-]+ (?<!\.)
    """,
    re.VERBOSE,
)
_RELATIVE = pattern(r"(?<![\w./\\:@~$%+\]-])[\w.@+-]++(?:[/\\][\w.@+\[\]-]*+)++")
_NOT_RELATIVE = pattern(
    r"[\d./]+|[A-Z/]+\.?|(?:and/or|either/or|yes/no|on/off|read/write|true/false|n/a|w/o?)\.?"
)


class Keep(IntEnum):
    """Which absolute paths stay. In each of them a home folder becomes `~`."""

    NONE = auto()
    STANDARD = auto()
    """Those that name nobody."""
    ALL = auto()
    """All but those that would still show whose machine it is."""


class _Project(NamedTuple):
    """Folders in comparable form. Those that would let private names through are left out."""

    folders: tuple[str, ...]
    home: str


def strip_absolute(text: str, project_folders: tuple[str, ...], keep: Keep) -> str:
    if _may_hold_one(text):
        project = _project(project_folders)
        text = "\n".join(
            _strip_line(line, project, keep) if _may_hold_one(line) else line
            for line in text.split("\n")
        )
    if "Users-" in text or "-home-" in text or "%2F" in text or "%5C" in text:
        text = _FLATTENED.sub(_PATH, text)
    return text


def strip_relative(text: str) -> str:
    return _RELATIVE.sub(_strip_relative, text) if "/" in text or "\\" in text else text


def file_name(path: str) -> str:
    """Return the last part of a path, unless that is the name of a user."""
    path = _forward(path).rstrip("/")
    return _PATH if _HOME.fullmatch(path.lower()) else path.rpartition("/")[2]


def within(path: str, project_folders: tuple[str, ...]) -> str:
    """Return a file's path from the top of the project, or nothing if it lies outside.

    A relative path starts from the first folder.
    """
    path = _forward(path.removeprefix("\\\\?\\"))
    if project_folders and not (path.startswith(("/", "~")) or path[1:2] == ":"):
        path = f"{_forward(project_folders[0])}/{path}"
    parts, comparable = posixpath.normpath(path).split("/"), _comparable(path)
    # The repository's top is named after the session's folder, and before a worktree's parent.
    folders = _project(project_folders[1:2] + project_folders).folders
    top = next((folder for folder in folders if comparable.startswith(f"{folder}/")), None)
    return "/".join(parts[top.count("/") - comparable.count("/") :]) if top else ""


def _may_hold_one(text: str) -> bool:
    """Rule out quickly the many texts whose slashes are all inside relative paths."""
    if "\\" in text:
        return True
    return "/" in text and ("~" in text or "$" in text or bool(_LEADING_SLASH.search(text)))


def _strip_relative(found: re.Match[str]) -> str:
    path = found[0]
    return path if _NOT_RELATIVE.fullmatch(path) else _PATH + path[len(path.rstrip(".")) :]


def _strip_line(line: str, project: _Project, keep: Keep) -> str:
    kept: list[str] = []
    position = searched = 0
    while found := _next_start(line, searched):
        start = found.start()
        end = path_end(line, start, _known_end(line, found, project))
        searched = max(end, start + 1)
        if found["maybe_route"] is not None and _is_route(line, start, end, project):
            searched = max(path_end(line, start, start, spaces=False), start + 1)
        elif end > start:
            rest = line[found.end() : end]
            written = rest if found["url"] else line[start:end]
            path = project.home + rest if found["home"] else written
            left = _in_project(path, project, keep) or _outside(written, keep)
            kept += line[position:start], left
            position = end
    return "".join(kept) + line[position:]


def _next_start(line: str, position: int) -> re.Match[str] | None:
    """Find the next path. Its first word has a slash, so the words before that need no look."""
    if slash := _SLASH.search(line, position):
        return _START.search(line, max(position, line.rfind(" ", position, slash.start())))
    return None


def _known_end(line: str, found: re.Match[str], project: _Project) -> int:
    """Find how far a path surely runs: a project folder's spaces need no guessing."""
    for folder in project.folders:
        end = found.start() + len(folder)
        if " " in folder and line[found.start() : end].replace("\\", "/").lower() == folder:
            return end
    return found.end()


def _is_route(line: str, start: int, end: int, project: _Project) -> bool:
    """Tell whether what starts with a slash is a route or a slash command."""
    first_word = line[start:end].partition(" ")[0]
    if line[start:end].lower().startswith(project.folders):
        return False
    if "/" not in first_word.strip("/") or line.endswith(_HTTP_METHODS, 0, start):
        return True
    is_called_one = _THEN_CALLED_A_ROUTE.match(line, end) or _CALLED_A_ROUTE.search(
        line, max(0, start - _MAX_CALLING_CHARS), start
    )
    return bool(
        _ROUTE.match(line, start, start + len(first_word) + 2)
        or (is_called_one and not _ON_DISK.match(first_word))
    )


def _in_project(path: str, project: _Project, keep: Keep) -> str:
    """Return what is left of a path inside the project, and nothing for any other."""
    comparable = _comparable(path)
    if not any(comparable.startswith(f"{folder}/") for folder in project.folders):
        return ""
    name = file_name(path)
    if not name.strip(".") or name.lower() == project.home.rpartition("/")[2]:
        return _PATH
    return (keep is Keep.ALL and within(path, project.folders)) or name


def _outside(written: str, keep: Keep) -> str:
    """Return what is left of a path outside the project."""
    if keep is Keep.NONE:
        return _PATH
    own = _forward(os.path.expanduser("~")).rstrip("/") if keep is Keep.ALL else ""  # noqa: PTH111 - never raises
    path, user = _with_tilde(written, own)
    plain = _HOME_VARIABLE.sub("~", _forward(path).lower())
    if keep is Keep.STANDARD:
        names_a_host = written.startswith("\\\\")
        return (
            path if plain.rstrip("/") != "~" and is_standard(plain) and not names_a_host else _PATH
        )
    names = (name.lower() for name in (user, own.rpartition("/")[2]) if name)
    shows_user = any(
        not is_standard_word(name) and re.search(rf"(?<![a-z]){re.escape(name)}(?![a-z])", plain)
        for name in names
    )
    return _PATH if shows_user or _PERSONAL_PLACE.match(plain) else path


def _with_tilde(written: str, own_home: str) -> tuple[str, str]:
    """Write a path's home folder as `~`. Also return the name of its user."""
    path = _forward(written.removeprefix("\\\\?\\"))
    if own_home and f"{path}/".lower().startswith(f"{own_home.lower()}/"):
        return "~" + path[len(own_home) :], ""
    home = _ANY_HOME.match(path)
    user = home["user"] or home["named"] if home else ""
    if not home or user.lower() in _SHARED_ACCOUNTS:
        return written, ""
    rest = path[home.end() :]
    return "~" + (rest.replace(" ", "\\ ") if "\\ " in written else rest), user


@lru_cache(maxsize=256)
def _project(project_folders: tuple[str, ...]) -> _Project:
    folders = [_comparable(folder) for folder in project_folders if folder]
    homes = [home[0] for folder in folders if (home := _HOME.match(folder))]
    # A folder is too wide if it is a home or, like `/` and `/home`, could hold one.
    narrow = tuple(
        folder
        for folder in folders
        if "/" in folder.rstrip("/")
        and not _HOME.fullmatch(folder)
        and not _HOME.fullmatch(f"{folder}/x")
        and not _HOME.fullmatch(f"{folder}/users/x")
    )
    return _Project(narrow, homes[0] if homes else "~")


def _comparable(path: str) -> str:
    path = _forward(path.removeprefix("\\\\?\\")).lower()
    return posixpath.normpath(path[1:] if path[2:3] == ":" else path)


def _forward(path: str) -> str:
    if "\\" not in path and "//" not in path:
        return path
    return _SEPARATORS.sub("/", path).replace("\\ ", " ")
