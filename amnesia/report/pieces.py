"""Joining a project's sessions of one day into pieces of work, each with a title fit to post."""

import re
from collections import defaultdict
from dataclasses import dataclass
from enum import Enum, auto

from amnesia.core import language
from amnesia.core.period import Period
from amnesia.history import titles
from amnesia.report import postable
from amnesia.store import Store, history
from amnesia.store.history import StoredSession

_SHARED_BRANCHES = frozenset({"main", "master", "trunk", "dev", "develop", "staging", "HEAD"})
_BRANCH_NAME = re.compile(r"(?!claude/|worktree-)(?:.*/)?(\w+(?:[-.]\w+)+)")
"""Captures a name of several words. Clients make up the names under these two prefixes."""
_SLUG = re.compile(r"\w+(?:[-/]\w+)+")
_TICKET = re.compile(r"(?:#|\b(?:issue|pr)[ -]#?)(\d+)", re.IGNORECASE)
_CUT_FROM_CHARS = 50
_ANY_WORK = language.stems("add fix update implement improve plan")


@dataclass(frozen=True, slots=True)
class Piece:
    """A piece of work, as one line of the log."""

    title: str
    continued: bool
    """Whether its title is that of work from an earlier day."""
    sessions: list[str]


class _Source(Enum):
    WRITTEN = auto()
    """A client, a model or a plan gave the title."""
    REQUEST = auto()
    NONE = auto()


@dataclass(frozen=True, slots=True)
class _Work:
    """What one session did on one day."""

    session: str
    branch: str
    """Empty for a branch that all work shares."""
    title: str
    source: _Source
    continued: bool
    plans: list[str]
    edited: bool
    is_chore: bool


def of_day(store: Store, sessions: list[StoredSession], day: Period) -> list[Piece]:
    """Join sessions, given in order, into pieces. A session that fits none is in none."""
    done = [_work(store, session, day) for session in sessions]
    groups: list[list[_Work]] = []
    for work in done:
        if work.source is _Source.WRITTEN:
            _place(work, groups)
    by_branch = defaultdict(list)
    for work in done:
        if work.source is not _Source.WRITTEN:
            by_branch[work.branch].append(work)
    named = []
    for branch, rest in by_branch.items():
        on_branch = [g for g in groups if branch and any(work.branch == branch for work in g)]
        if len(on_branch) == 1:
            on_branch[0] += rest
        elif not on_branch and (piece := _by_branch_name(branch, rest)):
            named.append(piece)
        else:  # a branch with several tasks on it does not show which one a session served
            _place_by_request(rest, groups)
    order = {session.id: number for number, session in enumerate(sessions)}
    named += (
        Piece(g[0].title, g[0].continued, sorted((w.session for w in g), key=order.__getitem__))
        for g in groups
    )
    return sorted(named, key=lambda piece: order[piece.sessions[0]])


def _place(work: _Work, groups: list[list[_Work]]) -> None:
    same = (g for g in groups if any(_is_same_task(other, work) for other in g if other.title))
    if group := next(same, None):
        group.append(work)
    else:
        groups.append([work])


def _place_by_request(done: list[_Work], groups: list[list[_Work]]) -> None:
    for work in done:
        if work.title:
            _place(work, groups)


def _by_branch_name(branch: str, done: list[_Work]) -> Piece | None:
    """Make one piece of a branch's sessions, under their only task or else the branch's name."""
    ids, tasks = [work.session for work in done], [work for work in done if not work.is_chore]
    if branch and len(tasks) == 1 and tasks[0].title:
        return Piece(tasks[0].title, tasks[0].continued, ids)
    name = _BRANCH_NAME.fullmatch(branch)
    if name and postable.is_fit(name[1]) and any(work.edited for work in tasks):
        return Piece(f"Work on branch {name[1]}", continued=False, sessions=ids)
    return None


def _is_same_task(earlier: _Work, later: _Work) -> bool:
    """Tell whether two titles name one ticket or one subject, or one's plan led to the other."""
    tickets = [set(_TICKET.findall(work.title)) for work in (earlier, later)]
    if all(tickets):
        return tickets[0] == tickets[1]
    one, other = sorted((language.stems(work.title) for work in (earlier, later)), key=len)
    if one == other or (one <= other and len(one - _ANY_WORK) > 1):
        return True
    return later.title in earlier.plans and bool((one & other) - _ANY_WORK)


def _work(store: Store, session: StoredSession, day: Period) -> _Work:
    asked = list(history.requests(store, session, day.start, day.end))
    plans = titles.plan_headings(store, session, day.start, day.end)
    edited = history.has_edits(store, session, day.start, day.end)
    is_chore = bool(asked) and not (plans or edited) and all(map(postable.is_chore, asked))
    is_old = session.started_at < day.start
    if is_old and is_chore:
        title, source = "", _Source.NONE
    elif is_old and (new := next(filter(postable.is_fit, plans), "")):
        title, source, is_old = new, _Source.WRITTEN, False
    else:
        title, source = _title(store, session, day.end)
        if is_old and source is not _Source.WRITTEN and (new := _task(asked)):
            title, source, is_old = new, _Source.REQUEST, False
    branch = "" if session.branch in _SHARED_BRANCHES else session.branch
    return _Work(session.id, branch, title, source, is_old, plans, edited, is_chore)


def _title(store: Store, session: StoredSession, until: int) -> tuple[str, _Source]:
    """Choose a session's best title that is fit to post, from what it held by some time."""
    asked = list(history.requests(store, session, session.started_at, until))
    given = [title for title in titles.all_given(store, session) if not _echoes(title, asked)]
    plans = titles.plan_headings(store, session, session.started_at, until)
    # A name like feat/audio says less than a plan's heading does.
    written = [*(title for title in given if not _SLUG.fullmatch(title)), *plans, *given]
    if title := next(filter(postable.is_fit, written), ""):
        return title, _Source.WRITTEN
    task = _task(asked)
    return task, _Source.REQUEST if task else _Source.NONE


def _echoes(title: str, asked: list[str]) -> bool:
    """Tell whether a title is only the first prompt, whole or cut off, as some clients' are."""
    start, prompt = (
        language.sentence_key(title.rstrip("…")),
        language.sentence_key("".join(asked[:1])),
    )
    is_cut = title.endswith(("…", "...")) or len(title) >= _CUT_FROM_CHARS
    return prompt == start or (is_cut and prompt.startswith(start))


def _task(asked: list[str]) -> str:
    """Make a title of the first request that is no chore. Later ones are mostly corrections."""
    return postable.from_request(next((r for r in asked if not postable.is_chore(r)), ""))
