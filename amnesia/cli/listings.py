"""Projects, sessions, conversations and hits on a terminal."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby

from rich.cells import cell_len
from rich.text import Text

from amnesia.cli import output
from amnesia.core import phrases
from amnesia.core.language import STOP_WORDS
from amnesia.core.timeline import TYPED_KINDS, Kind, Outcome
from amnesia.history.browse import Conversation, FoundTurn, SessionSummary, ShownEvent, around
from amnesia.history.projects import ProjectSummary
from amnesia.history.search.ranking import Match
from amnesia.history.selection import short_session_id

_WIDEST_PROJECT = 18
_WIDEST_PADDING = 50
_EXCERPT = 240
_SPEAKERS = {Kind.PROMPT: "you", Kind.FEEDBACK: "you", Kind.COMMAND: "you", Kind.REPLY: "agent"}
_LOOSE_MATCHES = {Match.SOME_WORDS: "only some of the words", Match.MEANING: "by meaning"}
_HAPPENINGS = {
    Kind.INTERRUPT: "interrupted",
    Kind.COMPACTION: "context compacted",
    Kind.LIMIT: "usage limit reached",
    Kind.ERROR: "the client reported an error",
}


def print_rows(header: Sequence[str], rows: Sequence[Sequence[str]], *, cut: bool = True) -> None:
    """Print a table, padded by hand since rich takes seconds over thousands of rows."""
    console = output.console()
    widths = [
        min(max(map(cell_len, cells)), _WIDEST_PADDING) for cells in zip(header, *rows, strict=True)
    ]
    for row in (header, *rows):
        cells = (
            cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)
        )
        line = output.harmless("  ".join(cells).rstrip())
        line = _fitted(line, console.width) if cut and console.is_terminal else line
        if row is header:
            console.print(line, style="bold", soft_wrap=True)
        else:
            output.say(line)


def print_projects(projects: Sequence[ProjectSummary]) -> None:
    rows = [(p.name, f"{p.sessions:>8,}", p.ended_at[:10], _first_of(p.folders)) for p in projects]
    print_rows(("Project", "Sessions", "Last used", "Folder"), rows, cut=False)


def _first_of(folders: Sequence[str]) -> str:
    return f"{folders[0]} (+{len(folders) - 1})" if len(folders) > 1 else "".join(folders)


def print_sessions(sessions: Sequence[SessionSummary], by_name: Collection[str] = ()) -> None:
    short_ids = [short_session_id(session.id) for session in sessions]
    uses = Counter(short_ids)
    rows = [
        (
            short_id if uses[short_id] == 1 else session.id,
            _minute(session.started_at),
            session.client,
            _fitted(session.project or "-", _WIDEST_PROJECT),
            f"{session.prompts:>7,}",
            ("(by name) " if session.id in by_name else "")
            + (f"(automated) {session.title}" if session.automated else session.title),
        )
        for session, short_id in zip(sessions, short_ids, strict=True)
    ]
    print_rows(("Id", "Started", "Client", "Project", "Prompts", "Title"), rows)


def print_conversation(conversation: Conversation) -> None:
    console, session = output.console(), conversation.session
    console.print(session.title or session.id, style="bold")
    about = (
        session.title and session.id,
        session.project,
        session.branch,
        phrases.counted(session.prompts, "prompt"),
        "automated" if session.automated else "",
        session.forked_from and f"forked from {short_session_id(session.forked_from)}",
    )
    console.print(" · ".join(filter(None, about)), style="dim")
    if conversation.pruned:
        console.print("Pruned: `amnesia prune` dropped most of its text.", style="yellow")
    for day, events in groupby(conversation.events, lambda event: event.at[:10]):
        console.print(f"\n{day}", style="bold")
        for at, speaker, text in _turns(events):
            output.hang(
                console, Text.assemble((at[11:16], "dim"), (f" {speaker:<6}", "cyan")), text
            )
    console.print(f"\nResume: {conversation.resume}", soft_wrap=True)


def _turns(events: Iterable[ShownEvent]) -> Iterator[tuple[str, str, Text]]:
    """Yield each turn's time, speaker and text. A run of tool calls is one turn."""
    for is_tool, run in groupby(events, lambda event: event.kind == Kind.TOOL):
        if is_tool:
            calls = list(run)
            yield calls[0].at, "tools", Text(_tool_summary(calls), "dim")
            continue
        for event in run:
            kind = Kind(event.kind)
            if kind in _HAPPENINGS:
                whose = " (subagent)" if event.subagent else ""
                yield event.at, "", Text(_HAPPENINGS[kind] + whose, "yellow")
            elif event.text:
                style = "bold" if kind in TYPED_KINDS else ""
                yield event.at, _SPEAKERS[kind], Text(event.text, style)


def _tool_summary(calls: list[ShownEvent]) -> str:
    labels = [_tool_label(call) for call in calls if not call.subagent]
    counts = ((label, len(list(run))) for label, run in groupby(labels))
    parts = [f"{label} ×{count}" if count > 1 else label for label, count in counts]
    if delegated := len(calls) - len(labels):
        parts.append(f"{phrases.counted(delegated, 'call')} by subagents")
    return " · ".join(parts)


def _tool_label(call: ShownEvent) -> str:
    label = ", ".join(call.programs) or f"{call.tool or 'tool'} {', '.join(call.files)}".strip()
    went_wrong = call.outcome in {Outcome.FAILED, Outcome.REFUSED}
    return f"{label} ({call.outcome})" if went_wrong else label


def print_hits(hits: Sequence[FoundTurn], query: str) -> None:
    console = output.console()
    telling = [word for word in re.findall(r"\w+", query) if word.lower() not in STOP_WORDS]
    words = sorted([query.strip(), *telling], key=len, reverse=True)
    for number, hit in enumerate(hits):
        speaker, caveat = _SPEAKERS.get(Kind(hit.kind), "tool"), _LOOSE_MATCHES.get(hit.match)
        about = (_minute(hit.at), speaker, hit.project, short_session_id(hit.session), caveat)
        if number:
            console.print()
        console.print(" · ".join(filter(None, about)), style="cyan", soft_wrap=True)
        if hit.title:
            console.print(Text(hit.title, "dim"))
        excerpt = Text(around(hit.text, query, _EXCERPT))
        excerpt.highlight_words(words, "bold", case_sensitive=False)
        console.print(excerpt)
        console.print(f"Resume: {hit.resume}", style="dim", soft_wrap=True)


def _minute(iso_time: str) -> str:
    return iso_time[:16].replace("T", " ")


def _fitted(text: str, width: int) -> str:
    fitted = Text(text)
    fitted.truncate(width, overflow="ellipsis")
    return fitted.plain
