"""What an instruction file says of itself: its front matter, and the files that it includes.

Hooks use this, so it needs no Markdown parser.
"""

import os
import re
from pathlib import Path

from amnesia.core.lazy import pattern

FRONT_MATTER = pattern(r"\A\s*---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
COMMENT = pattern(r"<!--.*?(?:-->|\Z)", re.DOTALL)

_ENTRY = pattern(r"(?m)^[ \t]*([\w-]+)[ \t]*:(.*(?:\n(?![ \t]*[\w-]+[ \t]*:).*)*)")
_REMARK = pattern(r"(?m)(?:^|[ \t])#.*")
_LIST_MARK = pattern(r"(?m)^[ \t]*-[ \t]+|\A[>|][-+]?$")
_BRACKETED = pattern(r"(?s)\[(.*)\]")
_GLOB = pattern(r"(?:\{(?:[^{}\n]|\{[^{}\n]*\})*\}|[^,\n])+")
_SEPARATOR = pattern(r"\\+(?![\[\]()\\])")
_CODE = pattern(r"(?ms)^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|`[^`\n]*`")
_INCLUDE = pattern(r"(?<!\S)@((?:\\ |[\w.~/+-])+\.md)\b(\S*)")


def front_matter(markdown: str) -> dict[str, str]:
    """Read front matter leniently, since Cursor's is often not YAML."""
    found = FRONT_MATTER.match(markdown)
    entries = _ENTRY.findall(_REMARK.sub("", found[1])) if found else []
    return {name: value.strip().strip("\"'") for name, value in entries}


def globs_in(value: str) -> list[str]:
    """Split a value of front matter, be it a list in either of YAML's forms or has commas."""
    if listed := _BRACKETED.fullmatch(value):
        value = listed[1]
    found = (glob.strip(" \t\"'") for glob in _GLOB.findall(_LIST_MARK.sub("", value)))
    tidied = (_SEPARATOR.sub("/", glob).replace("\\", "") for glob in found)
    relative = (glob.removeprefix("./").lstrip("/") for glob in tidied)
    return [glob for glob in dict.fromkeys(relative) if glob not in {"", "null", "~"}]


def included(markdown: str, folder: Path, form: str = "") -> list[Path]:
    """List the Markdown files that a text names with `@`, outside code and comments.

    With `form`, only the names that this pattern matches, along with any punctuation after them.
    """
    found = _INCLUDE.findall(COMMENT.sub("", _CODE.sub(" ", markdown))) if "@" in markdown else []
    names = (name for name, rest in found if not form or re.fullmatch(form, name + rest))
    return [folder / os.path.expanduser(name.replace("\\ ", " ")) for name in names]  # noqa: PTH111 - never raises
