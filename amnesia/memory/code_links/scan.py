"""Holding a project's beliefs against its code, and recording which have gone stale."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from amnesia.core.belief import Belief, Link, Status
from amnesia.core.errors import CannotWriteError
from amnesia.core.timeline import digest
from amnesia.history.ingest.exclusion import is_excluded
from amnesia.history.ingest.places import Place, Places
from amnesia.history.repository import is_home_like, tidy
from amnesia.memory.code_links import following, links
from amnesia.memory.code_links.checkout import Checkout
from amnesia.memory.write_log import refresh
from amnesia.store import Store, beliefs, code_links, folders
from amnesia.store.code_links import Anchor
from amnesia.store.folders import Folder


@dataclass(slots=True)
class Scanned:
    projects: int = 0
    linked: int = 0
    """How many beliefs have links."""
    stale: list[Belief] = field(default_factory=list)
    renamed: list[tuple[str, str]] = field(default_factory=list)


def scan(store: Store, checkouts: dict[int, Checkout], *, thorough: bool = True) -> Scanned:
    """Check beliefs against the code. `thorough` looks again for what their texts name."""
    done = Scanned(len(checkouts))
    for project, checkout in checkouts.items():
        _scan(store, project, checkout, done, thorough=thorough)
    return done


def keep_current(store: Store, folder: str, project: int | None = None) -> None:
    """Check the project at hand, or another on disk, unless that would mean waiting to write."""
    with suppress(CannotWriteError), store.no_wait():
        scan(store, at_hand(store, folder, project), thorough=False)


def at_hand(store: Store, folder: str, project: int | None = None) -> dict[int, Checkout]:
    """Find the checkout around a folder or, if `project` is another one, its checkout."""
    place = Place.at(folder)
    here = Places(store).project(place) if may_be_read(store, place) else None
    if project in {None, here}:
        return {here: Checkout(place)} if here else {}
    return {key: checkout for key, checkout in on_disk(store).items() if key == project}


def on_disk(store: Store, also: Iterable[int | None] = ()) -> dict[int, Checkout]:
    """Find the checkouts of the projects with beliefs, and `also` of these.

    Of several, it is the one last checked, or else the main one.
    """
    wanted, linked = {*beliefs.projects_with_any(store), *filter(None, also)}, beliefs.linked(store)
    last = {a.checkout for held in code_links.current(store, linked).values() for a in held}
    places, found = Places(store), {}
    for folder in folders.load(store.home).values() if wanted else ():
        if may_be_read(store, place := Place.at(folder.path)):
            checkout = Checkout(place)
            found[checkout.key] = checkout

    def preference(checkout: Checkout) -> tuple[bool, bool, int]:
        repository = checkout.place.repository
        is_main = repository is not None and repository.top == repository.main
        return checkout.key in last, is_main, -len(checkout.top.parts)

    ranked = ((places.project(c.place), c) for c in sorted(found.values(), key=preference))
    return {project: checkout for project, checkout in ranked if project and project in wanted}


def about(store: Store, folder: str, files: Iterable[str]) -> tuple[list[Belief], set[int]]:
    """Return the served beliefs about some files, and the keys of those only about others."""
    for project, checkout in at_hand(store, folder).items():
        typed = map(links.split, files)
        wanted = [Link(path, t.symbol) for t in typed if (path := links.relative(checkout, t.path))]
        served = [b for b in beliefs.of_project(store, project) if b.status is Status.ACTIVE]
        held = code_links.current(store, served)
        found = [
            belief
            for belief in served
            if any(_overlap(a.place, link) for a in held.get(belief.key, ()) for link in wanted)
        ]
        return found, {key for key in held if held[key]} - {belief.key for belief in found}
    return [], set()


def _overlap(one: Link, other: Link) -> bool:
    if one.path == other.path and one.symbol and other.symbol:
        inner, outer = sorted((f".{one.symbol}.", f".{other.symbol}."), key=len)
        return inner in outer
    shorter, longer = sorted((f"{one.path}/", f"{other.path}/"), key=len)
    return longer.startswith(shorter) or other.path == "."


def may_be_read(store: Store, place: Place) -> bool:
    folder = place.folder
    is_there = not folder.startswith("//") and os.path.isabs(folder) and os.path.isdir(folder)  # noqa: PTH112, PTH117 - never raise
    return is_there and not is_home_like(folder) and not is_excluded(place, store.settings)


def _scan(store: Store, project: int, checkout: Checkout, done: Scanned, *, thorough: bool) -> None:
    """Scan one project, taking the write lock only afterwards and if something changed."""
    if checkout.is_unreadable("."):
        return
    keys, unlinked = code_links.due_for_check(store, project)
    known = beliefs.with_keys(
        store, keys | _naming_code(store, project, unlinked) if thorough else keys
    )
    before = code_links.current(store, known)
    unread = {belief.key: belief.text for belief in known if thorough or belief.key not in before}
    checkout.look_for({word for text in unread.values() for word in links.words_to_look_for(text)})
    after = {
        b.key: _anchors(store, checkout, b, before.get(b.key), read_text=b.key in unread)
        for b in known
    }
    if changed := [belief for belief in known if after[belief.key] != before.get(belief.key)]:
        with store.writing():
            places = Places(store)
            places.note(Folder(tidy(checkout.top), checkout.place.repository is not None))
            places.save()
            for belief in changed:
                if beliefs.get(store, belief.key):  # it may have been forgotten meanwhile
                    code_links.save(store, belief, after[belief.key])
                    refresh(store, belief.key)
    for key, held in after.items():
        was = {anchor.link: str(anchor.place) for anchor in before.get(key, ())}
        moves = ((was.get(anchor.link, anchor.link), str(anchor.place)) for anchor in held)
        done.renamed += [move for move in moves if move[0] != move[1] and move not in done.renamed]
    done.linked += sum(1 for anchors in after.values() if anchors)
    done.stale += beliefs.stale_in(store, project)


def _naming_code(store: Store, project: int, texts: dict[int, str]) -> set[int]:
    """Find the beliefs whose text may name code. Only they can gain a link as the code changes."""
    from amnesia.store import derived  # here, since `recall` has no use for it

    def find() -> set[int]:
        return {key for key, text in texts.items() if links.may_name_code(text)}

    stamp = digest(*texts, *texts.values())
    return derived.one(store, f"naming code in {project}", stamp, find) if texts else set()


def _anchors(
    store: Store, checkout: Checkout, belief: Belief, held: list[Anchor] | None, *, read_text: bool
) -> list[Anchor]:
    found = {
        anchor.link: following.checked(checkout, anchor)
        for anchor in held or ()
        if not anchor.given or anchor.link in belief.links
    }
    earlier = code_links.earlier(store, belief) if held is None else {}
    # What its text names may have been renamed since, and so would not be found by that name.
    named = [a.link for a in earlier.values() if not a.given and _is_named(a.link, belief.text)]
    named += map(str, links.named_in(checkout, belief.text)) if read_text else ()
    for link in (*belief.links, *named):
        given = link in belief.links
        if link not in found and (given or not _is_covered(Link.parse(link), found.values())):
            found[link] = following.taken_afresh(checkout, link, earlier.get(link), given=given)
    return sorted(found.values())


def _is_named(link: str, text: str) -> bool:
    path, symbol = Link.parse(link)
    return (symbol.rpartition(".")[2] or path.rpartition("/")[2]) in text


def _is_covered(link: Link, held: Iterable[Anchor]) -> bool:
    return any(a.path == link.path and link.symbol in {"", a.symbol} for a in held)
