"""The paths that a rule is limited to, kept as triggers such as `within:web/**/*.{ts,tsx}`.

A glob reads as in `.gitignore`: one with a slash counts from the top of the project, one without
holds at any depth, and `!` takes paths out again. Braces and `@(a|b)` give alternatives.
"""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cache

from amnesia.core.belief import Belief
from amnesia.core.lazy import pattern
from amnesia.core.strip.plain import shorten

WITHIN = "within:"
ANY_FILE = "\0"
"""Stands for a file's name, to ask whether a scope holds for a whole folder."""

_EXCEPT = "!"
_MAX_GLOB_CHARS = 300
_MAX_ALTERNATIVES = 200
_BRACES = pattern(r"\{([^{}]*)\}")
_GROUP = pattern(r"([@+?!])\(([^()]*)\)|\(([^()]*\|[^()]*)\)")
_WILD = pattern(r"\[[^\]]*\]|[*?/]")
_LABEL = pattern(r"\AIn .+?: ")


def is_usable(glob: str) -> bool:
    """Tell whether a glob is printable, and small enough to match before each edit."""
    return len(glob) <= _MAX_GLOB_CHARS and glob.isprintable() and bool(alternatives(glob))


def under(folder: str, glob: str) -> str:
    """Rewrite a glob that counts from a folder, to count from the top."""
    if not folder:
        return glob
    plain = glob.removeprefix(_EXCEPT)
    depth = "" if "/" in plain.rstrip("/") else "**/"
    return f"{glob.removesuffix(plain)}{folder}/{depth}{plain}"


def labelled(globs: Sequence[str], text: str) -> str:
    """Put a scope before a rule's words. A long one is cut, so that the words are not."""
    return f"In {shorten(', '.join(globs), _MAX_GLOB_CHARS)}: {text}" if globs else text


def unlabelled(belief: Belief) -> str:
    """Return a belief's words as its file has them."""
    return _LABEL.sub("", belief.text) if of(belief.triggers) else belief.text


def of(triggers: Iterable[str]) -> list[str]:
    return [trigger.removeprefix(WITHIN) for trigger in triggers if trigger.startswith(WITHIN)]


def wanted(globs: Iterable[str]) -> list[str]:
    """Leave out the globs that take paths out."""
    return [glob for glob in globs if not glob.startswith(_EXCEPT)]


def covers(globs: Sequence[str], path: str) -> bool:
    """Tell whether a path, from the top of its project, is within a scope."""
    excepted = (glob[1:] for glob in globs if glob.startswith(_EXCEPT))
    is_named = any(names(glob, path) for glob in wanted(globs))
    return is_named and not any(names(glob, path) for glob in excepted)


def names(glob: str, path: str, *, at_any_depth: bool = False) -> bool:
    """Tell whether a glob names a file or a folder above it. Case does not count."""
    parts = path.replace("\\", "/").lower().split("/")
    return any(_fits(plain, parts, at_any_depth=at_any_depth) for plain in alternatives(glob))


def _fits(glob: str, parts: list[str], *, at_any_depth: bool) -> bool:
    """Match step by step, keeping each position in the path that the steps so far can reach."""
    positions = range(len(parts))
    reached = set(positions) if at_any_depth or "/" not in glob.rstrip("/") else {0}
    for step in filter(None, glob.split("/")):
        if step.startswith("**") and reached:
            reached = set(positions[min(reached) :])
        if step != "**":
            # A folder such as `[id]` may be meant to the letter, and not as a class.
            forms = step, step.replace("[", "[[]")
            left = reached.intersection(positions)
            reached = {n + 1 for n in left if any(fnmatchcase(parts[n], form) for form in forms)}
    return bool(reached)


def literal_parts(glob: str) -> list[tuple[str, ...]]:
    """List, for each alternative, the texts that stand in every path that it names."""
    return [tuple(filter(None, _WILD.split(plain))) for plain in alternatives(glob)]


@cache
def alternatives(glob: str) -> tuple[str, ...]:
    """Write a glob out without braces, in lower case. There are none if there would be too many."""
    done, waiting = [], [_GROUP.sub(_as_braces, glob.lower())]
    while waiting:
        if found := _BRACES.search(text := waiting.pop()):
            waiting += (
                text[: found.start()] + c + text[found.end() :] for c in found[1].split(",")
            )
        else:
            done.append(text)
        if len(done) + len(waiting) > _MAX_ALTERNATIVES:
            return ()
    return tuple(dict.fromkeys(done))


def _as_braces(group: re.Match[str]) -> str:
    choices = (group[2] or group[3] or "").replace("|", ",")
    return {"!": "*", "?": f"{{{choices},}}"}.get(group[1], f"{{{choices}}}")
