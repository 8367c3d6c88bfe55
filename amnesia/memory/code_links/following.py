"""Finding linked code again, under whatever name it has now, and saying whether it changed.

A symbol that is both renamed and edited counts as gone. Changes inside a linked folder do not
count. Each machine compares with its checkout as it first saw it.
"""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import TypeVar

from amnesia.core.belief import Link
from amnesia.memory.code_links.checkout import FOLDER, Checkout
from amnesia.store.code_links import Anchor

_MAX_COMPARED = 2000
_T = TypeVar("_T")


def checked(checkout: Checkout, anchor: Anchor) -> Anchor:
    """Check an anchor against the code. One without `content` takes the code as it is."""
    if checkout.is_unreadable(anchor.path):
        return anchor
    anchor = anchor._replace(checkout=checkout.key)
    place = _find(checkout, anchor)
    if place is None:
        return anchor._replace(stale=_why_missing(checkout, anchor)) if anchor.content else anchor
    content = _content(checkout, place)
    anchor = anchor._replace(path=place.path, symbol=place.symbol, seen_in=checkout.head)
    if anchor.content not in {0, content}:
        what = f"{place.symbol} in {place.path}" if place.symbol else place.path
        return anchor._replace(stale=f"{what} has changed")
    return anchor._replace(content=content, distinctive=_is_distinctive(checkout, place), stale="")


def taken_afresh(checkout: Checkout, link: str, before: Anchor | None, *, given: bool) -> Anchor:
    """Reset anchors to the present code, dropping what was missing when the person agreed."""
    if before is None:
        anchor = Anchor(link, given, *Link.parse(link))
        return checked(checkout, anchor._replace(stale=_why_missing(checkout, anchor)))
    return checked(checkout, checked(checkout, before)._replace(given=given, content=0, stale=""))


def _find(checkout: Checkout, anchor: Anchor) -> Link | None:
    # Its first name is tried too: another branch may still have that.
    for place in (anchor.place, Link.parse(anchor.link)):
        if _content(checkout, place):
            return place
    path = anchor.path if checkout.content(anchor.path) else _moved_file(checkout, anchor)
    if anchor.symbol:
        return _moved_symbol(checkout, anchor, path)
    return Link(path) if path else None


def _moved_file(checkout: Checkout, anchor: Anchor) -> str | None:
    """Find a moved file: by git, else the one new file with its content, else its name."""
    new = checkout.changes_since(anchor.seen_in or _last_commit_with(checkout, anchor.path))
    renamed = {former: path for path, former in (new or {}).items() if checkout.holds(path)}
    if anchor.path in renamed:
        return renamed[anchor.path]
    if anchor.content == FOLDER:
        return _moved_folder(anchor.path, renamed)
    old = PurePosixPath(anchor.path)
    candidates = [path for path in (checkout.files if new is None else new) if checkout.holds(path)]
    candidates.sort(key=lambda path: (not path.endswith(old.name), not path.endswith(old.suffix)))
    if anchor.distinctive and not anchor.symbol:
        same = [p for p in candidates[:_MAX_COMPARED] if checkout.content(p) == anchor.content]
        if same:
            return _only(same)
    namesakes = [path for path in candidates if PurePosixPath(path).name == old.name]
    return _only(namesakes) if new else None


def _moved_folder(folder: str, renamed: dict[str, str]) -> str | None:
    moves = [(old.removeprefix(folder), new) for old, new in renamed.items()]
    homes = {new.removesuffix(end) for end, new in moves if end[:1] == "/" and new.endswith(end)}
    return _only(list(homes))


def _moved_symbol(checkout: Checkout, anchor: Anchor, path: str | None) -> Link | None:
    """Find a symbol that was renamed in its file, or moved unchanged to another."""
    symbols = checkout.outline(path).symbols if path else {}
    if path and anchor.symbol in symbols:
        return Link(path, anchor.symbol)
    if not anchor.distinctive:
        return None
    if path and (renamed := _only([s for s in symbols if symbols[s] == anchor.content])):
        return Link(path, renamed)
    namesakes = (Link(*place) for place in checkout.defining(anchor.symbol))
    return _only([place for place in namesakes if _content(checkout, place) == anchor.content])


def _last_commit_with(checkout: Checkout, path: str) -> str:
    """Find the last commit with a file that was renamed before this machine saw it."""
    removal = (checkout.git("rev-list", "-1", "HEAD", "--", f":(literal){path}") or "").strip()
    return removal and f"{removal}^"


def _content(checkout: Checkout, place: Link) -> int:
    if place.symbol:
        return checkout.outline(place.path).symbols.get(place.symbol, 0)
    return checkout.content(place.path)


def _is_distinctive(checkout: Checkout, place: Link) -> bool:
    if place.symbol:
        symbols = checkout.outline(place.path).symbols
        return list(symbols.values()).count(symbols[place.symbol]) == 1
    return (checkout.top / place.path).stat().st_size > 0


def _why_missing(checkout: Checkout, anchor: Anchor) -> str:
    if checkout.is_unreadable(anchor.path):
        return ""
    if not (anchor.symbol and checkout.holds(anchor.path)):
        return f"{anchor.path} is gone"
    if checkout.outline(anchor.path).is_sound:
        return f"{anchor.symbol} is gone from {anchor.path}"
    return f"{anchor.symbol} cannot be found in {anchor.path}, which has a syntax error"


def _only(found: Sequence[_T]) -> _T | None:
    return found[0] if len(found) == 1 else None
