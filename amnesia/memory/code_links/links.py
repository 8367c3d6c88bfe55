"""What a belief points to: links that were given, and the files and symbols that its text names."""

import os
import re
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

from amnesia.core import phrases
from amnesia.core.belief import Link
from amnesia.core.errors import UsageError
from amnesia.core.strip.stripper import Stripper
from amnesia.memory.code_links.checkout import Checkout
from amnesia.memory.code_links.symbols import SUFFIXES

_MAX_NAMED = 10
_PATH = re.compile(r"[\w.@+/\[\]-]+")
_BARE_FILES = {"Makefile", "Dockerfile", "Justfile", "Gemfile", "Procfile", "Rakefile"}
_NAME = re.compile(r"(?<![\w/.-])(`?)([A-Za-z_]\w*(?:(?:\.|::)[A-Za-z_]\w*)*)(?![\w/-])([`(]?)")
_LOOKS_LIKE_CODE = re.compile(r"\w_|_\w|[a-z][A-Z]|[A-Z]{2}[a-z]{2}|\w\w(?:\.|::)\w\w")
_AFTER_FILE = re.compile(rf"(?:{'|'.join(map(re.escape, SUFFIXES))})(::?|#)(?=[A-Za-z_])")
_TEST_FILE = re.compile(r"(?:^|/)(?:tests?/|__tests__/|test_|conftest)|[._](?:test|spec)\.")
_CALLED = re.compile(
    r"\b(?:function|method|class|struct|interface|trait|enum|type) (\w+)(?!\w|[.:]+\w)"
    r"|(\w+) (?=(?:function|method|class|struct|interface|trait|enum)\b)"
)


def relative(checkout: Checkout, given: str) -> str | None:
    """Make a typed path relative to the project's top. None if it is outside."""
    if not given.isprintable():
        return None
    given = os.path.expanduser(given)  # noqa: PTH111 - never raises
    top = Path(os.path.realpath(checkout.top))
    meant = [Path(os.path.realpath(Path(start, given))) for start in (checkout.place.folder, top)]
    inside = [path.relative_to(top).as_posix() for path in meant if path.is_relative_to(top)]
    return next(filter(checkout.holds, inside), inside[0] if inside else None)


def resolve(checkout: Checkout, files: Iterable[str], symbols: Iterable[str] = ()) -> list[str]:
    """Put links in their stored form. A symbol found in one of `files` replaces that file."""
    found = [_file_link(checkout, given) for given in files]
    within = [link.path for link in found if not link.symbol]
    defined = [_symbol_link(checkout, given, within) for given in symbols]
    links = [str(link) for link in _narrowest([*found, *defined])]
    if any(Stripper().label(link) != link for link in links):
        raise UsageError("That path is too long, or looks like a secret. Link its folder instead.")
    return links


def words_to_look_for(text: str) -> set[str]:
    return {name.rpartition(".")[2] for name in _code_names(text)}


def may_name_code(text: str) -> bool:
    return any(map(_as_path, _PATH.findall(text))) or bool(_code_names(text))


def named_in(checkout: Checkout, text: str) -> list[Link]:
    """Find the code that a text names. It must exist and be unambiguous."""
    files = [Link(path) for word in _PATH.findall(text) if (path := _path_named(checkout, word))]
    symbols = []
    for name in _code_names(text):
        nearby = [Link(f.path, s) for f in files for s in checkout.outline(f.path).named(name)]
        anywhere = (Link(*place) for place in checkout.defining(name))
        found = nearby or [link for link in anywhere if not _is_test_helper(link)]
        symbols += found if len(set(found)) == 1 else []
    return _narrowest([*files, *symbols])[:_MAX_NAMED]


def _code_names(text: str) -> list[str]:
    """Find code names. A plain word needs backticks, brackets or a word like "class"."""
    text = _AFTER_FILE.sub(lambda found: found[0].removesuffix(found[1]) + " function ", text)
    names = [
        name.replace("::", ".")
        for before, name, after in _NAME.findall(text)
        if after == "(" or (before and (after or "::" in name)) or _LOOKS_LIKE_CODE.search(name)
    ]
    names += [one or other for one, other in _CALLED.findall(text)]
    return [name for name in dict.fromkeys(names) if not name.endswith(SUFFIXES)]


def _as_path(word: str) -> str:
    """Tidy a word that is shaped like a path. Any other gives nothing."""
    word = word.rstrip(".").removeprefix("./").lstrip("@")
    is_shaped = "." in word or "/" in word or word in _BARE_FILES
    return word if is_shaped and ".." not in word.split("/") else ""


def _path_named(checkout: Checkout, word: str) -> str | None:
    if not (word := _as_path(word)):
        return None
    path = word.rstrip("/")
    if path in (found := checkout.ending_in(path)) or len(found) == 1:
        return path if path in found else found[0]
    cuts = (f"/{file}".partition(f"/{path}/") for file in checkout.files if "/" in word)
    folders = {f"{above}/{path}"[1:] for above, within, _ in cuts if within}
    folder = path if path in folders else folders.pop() if len(folders) == 1 else ""
    return folder if checkout.holds(folder) else None


def _is_test_helper(link: Link) -> bool:
    """Tell whether this is test code, whose fixtures borrow the names of real things."""
    return bool(_TEST_FILE.search(link.path)) and not link.symbol.lower().startswith("test")


def _narrowest(links: list[Link]) -> list[Link]:
    """Drop a file's link if a symbol in it is linked, so other edits make nothing stale."""
    narrowed = {link.path for link in links if link.symbol}
    return [link for link in dict.fromkeys(links) if link.symbol or link.path not in narrowed]


def split(given: str) -> Link:
    """Split `cart.py::total`, which people also write with `:` or `#`."""
    return Link.parse(_AFTER_FILE.sub(lambda m: m[0].removesuffix(m[1]) + "::", given, count=1))


def _file_link(checkout: Checkout, given: str) -> Link:
    typed, symbol = split(given)
    path = relative(checkout, typed)
    if path is None or path == ".":
        raise UsageError(f"{typed!r} is not inside this project. Give one of its files or folders.")
    if not checkout.holds(path):
        raise UsageError(f"This project has no {path}.{_hint(path, checkout.files)}")
    return _symbol_link(checkout, symbol, [path]) if symbol else Link(path)


def _symbol_link(checkout: Checkout, given: str, within: list[str]) -> Link:
    if _AFTER_FILE.search(given):
        return _file_link(checkout, given)
    name = given.removesuffix("()").replace("::", ".")
    if not re.fullmatch(r"[\w$]+(?:\.[\w$]+)*", name):
        raise UsageError(f"{given!r} is not a symbol's name. Give one such as Cart.total.")
    if within and not any(path.endswith(SUFFIXES) for path in within):
        raise UsageError(
            "Symbols are read from Python, TypeScript, JavaScript, Go and Rust files. "
            "Link the whole file instead."
        )
    nearby = [(path, symbol) for path in within for symbol in checkout.outline(path).named(name)]
    match [Link(*place) for place in (nearby if within else checkout.defining(name))]:
        case []:
            known = [symbol for path in within for symbol in checkout.outline(path).symbols]
            where = phrases.listed(within) if within else "this project"
            raise UsageError(f"{name} is not defined in {where}.{_hint(name, known)}")
        case [link]:
            return link
        case many:
            examples = ", ".join(map(str, many[:5]))
            raise UsageError(f"{name} is defined {len(many)} times. Give one, such as {examples}.")


def _hint(wrong: str, known: list[str]) -> str:
    close = get_close_matches(wrong, known[:5000], n=1)
    return f" Did you mean {close[0]}?" if close else " Check its spelling."
