"""`amnesia sessions`, `show` and `search`."""

from dataclasses import replace
from typing import Annotated

from typer import Option

from amnesia.cli import listings, output
from amnesia.cli.help import argument, examples
from amnesia.cli.opening import how_to_read, no_history, opened
from amnesia.cli.options import (
    ClientName,
    Demo,
    Json,
    Limit,
    NoIngest,
    ProjectName,
    ScopeOptions,
    SessionId,
    TimeZone,
    chosen_zone,
    scoped,
)
from amnesia.history import browse, edits
from amnesia.history.selection import explain_empty, find_client
from amnesia.store import history, projects

EditedFile = Annotated[
    str | None,
    Option("--file", metavar="PATH", help="Only those that edited this file, by default ever."),
]


@examples("sessions --since yesterday --client codex", "sessions --file src/app/page.tsx")
@scoped
def sessions(scope: ScopeOptions, as_json: Json = False, file: EditedFile = None) -> None:
    """List sessions, oldest first."""
    by_name: set[str] = set()
    if file is not None and {scope.days, scope.since, scope.until} == {None}:
        scope = replace(scope, everything=True)
    with scope.selected() as (store, selection):
        chosen = selection
        if file is not None:
            chosen, by_name = edits.narrow_to_file(store, selection, file)
        listed = browse.list_sessions(store, chosen)
        if not listed and file and selection.sessions:
            output.warn(
                f"No session edited {file}. Give its path from the project's top, if you have not. "
                "Changes made by shell commands are not known."
            )
        elif not listed:
            output.warn(explain_empty(store, selection) or no_history(store.settings))
    if as_json:
        matched = {} if file is None else {"matched_by_name": sorted(by_name)}
        output.as_json({"sessions": listed, **matched})
    elif listed:
        listings.print_sessions(listed, by_name)
        if by_name:
            output.warn(
                "(by name): stored before paths were, so it may be another file of that name."
            )
        output.warn(how_to_read(len(listed), "session", demo=scope.demo))


@examples("show 7be1c0de")
def show(
    session: SessionId,
    as_json: Json = False,
    tz: TimeZone = None,
    no_ingest: NoIngest = False,
    demo: Demo = False,
) -> None:
    """Print a session as it is stored, and the command that resumes it.

    SESSION is a session's id, or any unambiguous part of it.
    """
    zone = chosen_zone(tz, demo=demo)
    with opened(zone, demo=demo, catch_up=not no_ingest) as store, store.snapshot():
        if as_json:
            output.as_json(browse.conversation(store, session, zone))
            return
        conversation, is_whole = browse.conversation_end(store, session, zone)
    listings.print_conversation(conversation)
    if not is_whole:
        output.warn(
            f"This is only the session's last {browse.MAX_PRINTED_CHARS:,} characters. "
            "Add --json for all of it."
        )


@examples("search redirect loop --project shop", "search -- --force-with-lease")
def search(
    query: Annotated[list[str], argument("QUERY...")],
    limit: Limit = 10,
    as_json: Json = False,
    tz: TimeZone = None,
    project: ProjectName = None,
    client: ClientName = None,
    no_ingest: NoIngest = False,
    demo: Demo = False,
) -> None:
    """Find what you or an agent said, best match first.

    QUERY is words in any language. Punctuation is plain text; put -- before a leading dash.
    """
    words = " ".join(query)
    zone = chosen_zone(tz, demo=demo)
    with opened(zone, demo=demo, catch_up=not no_ingest) as store, store.snapshot():
        key = None if project is None else projects.find(store, project).key
        hits = browse.find_turns(
            store, words, limit, zone, project=key, client=client and find_client(client)
        )
        if not (hits or history.clients(store)):
            output.warn(no_history(store.settings))
        elif not hits:
            output.warn(
                "No match. Try other words, or an error's name: code, paths and tool output are "
                "not stored."
            )
    if as_json:
        output.as_json({"hits": hits})
    elif hits:
        listings.print_hits(hits, words)
