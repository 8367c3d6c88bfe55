"""`amnesia beliefs`, `recall`, `why` and `browse`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Annotated

from typer import Option

from amnesia.cli import belief_listings, output
from amnesia.cli.help import argument, examples
from amnesia.cli.opening import opened
from amnesia.cli.options import BeliefId, Demo, Json, Limit, ProjectName, chosen_zone
from amnesia.core import phrases
from amnesia.core.belief import CURRENT, Origin, Status, Type
from amnesia.core.errors import UsageError
from amnesia.core.period import Zone
from amnesia.memory import recall as ranking
from amnesia.memory import views
from amnesia.memory.code_links.scan import keep_current
from amnesia.memory.scope import current_author, project_at, working_folder
from amnesia.store import Store, projects
from amnesia.store.beliefs import count_waiting, find, keys_with

_NO_MATCH = "No belief matches. Leave out a filter, or try another --status."
_NOT_HERE = "Nothing known here answers that. --project asks of another project."


@examples("beliefs --project shop", "beliefs --status suggested")
def beliefs(
    words: Annotated[list[str] | None, argument("WORDS...")] = None,
    kind: Annotated[
        Type | None, Option("--type", case_sensitive=False, help="Only this type.")
    ] = None,
    origin: Annotated[Origin | None, Option(case_sensitive=False, help="Only this origin.")] = None,
    status: Annotated[
        list[Status] | None,
        Option(case_sensitive=False, help="Instead of active and suggested. Repeatable."),
    ] = None,
    tag: Annotated[str | None, Option("--tag", metavar="TAG", help="Only with this tag.")] = None,
    stale: Annotated[bool, Option("--stale", help="Only those whose code has changed.")] = False,
    project: ProjectName = None,
    everywhere: Annotated[
        bool, Option("--global", help="Only those that hold in every project.")
    ] = False,
    as_json: Json = False,
    demo: Demo = False,
) -> None:
    """List what Amnesia believes, in every project.

    With WORDS, only the beliefs that have them all.
    """
    if project and everywhere:
        raise UsageError("Give either --project or --global.")
    with _checked(demo) as (store, zone):
        key = None if project is None else projects.find(store, project).key
        wanted = views.Filter(status or CURRENT, kind, origin, key, everywhere, tag, stale)
        found = views.show(store, views.listed(store, wanted), zone)
        found = views.matching(found, " ".join(words or ()))
        if as_json:
            output.as_json({"beliefs": found})
        elif found:
            belief_listings.print_by_project(found)
            if not demo:
                offer_review(store)
        else:
            output.warn(_NO_MATCH if keys_with(store) else output.wrapped(_none_yet(store)))
        if not demo:
            _offer_team_rules(store)


@examples('recall "how do we run the tests?"')
def recall(
    query: Annotated[list[str], argument("QUERY...")],
    limit: Limit = 10,
    project: Annotated[
        str | None, Option(metavar="NAME", help="Ask of this project, not this folder's.")
    ] = None,
    as_json: Json = False,
    demo: Demo = False,
) -> None:
    """Find what is believed about something, in this folder's project and everywhere.

    QUERY is a question or some words.
    """
    with _checked(demo) as (store, zone):
        key = projects.find(store, project).key if project else project_at(store, working_folder())
        found = views.show(store, ranking.recall(store, " ".join(query), key, limit), zone)
        if as_json:
            output.as_json({"beliefs": found})
        elif found:
            belief_listings.print_beliefs(found)
        else:
            nothing = _NOT_HERE if keys_with(store, CURRENT) else _none_yet(store)
            output.warn(output.wrapped(f"{nothing} `amnesia search` looks in the sessions."))


def why(belief: BeliefId, as_json: Json = False, demo: Demo = False) -> None:
    """Show a belief's evidence, how its confidence came about, and its history.

    ID is a belief's id, or any unambiguous part of it.
    """
    from amnesia.serving.brief.effect import effect_of

    with _checked(demo) as (store, zone):
        explanation = views.explain(store, belief, zone)
        effect = effect_of(store, find(store, belief))
    if as_json:
        output.as_json({**asdict(explanation), "served": effect})
    else:
        belief_listings.print_explanation(explanation, effect)


def browse(project: ProjectName = None) -> None:
    """Search, confirm and correct beliefs in the terminal, beside their evidence."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise UsageError("`browse` needs a terminal. In a script, use `amnesia beliefs --json`.")
    from amnesia.cli.tui.app import Browser
    from amnesia.cli.tui.library import Library

    with opened(catch_up=False) as store:
        key = None if project is None else projects.find(store, project).key
    Browser(Library(current_author(), chosen_zone(None), key)).run()


@contextmanager
def _checked(demo: bool) -> Iterator[tuple[Store, Zone]]:
    """Check this folder's beliefs against its code, then yield a snapshot of the store."""
    zone = chosen_zone(None, demo=demo)
    with opened(zone, demo=demo, catch_up=False, learned=True) as store:
        if not demo:
            keep_current(store, working_folder())
        with store.snapshot():
            yield store, zone


def _none_yet(store: Store) -> str:
    from amnesia.cli.next_steps import how_to_learn

    return f"No beliefs yet. {how_to_learn(store)}"


def _offer_team_rules(store: Store) -> None:
    from amnesia.memory.team import following

    if waiting := following.waiting(store, working_folder()):
        output.warn(f"\n{output.wrapped(waiting)}")


def offer_review(store: Store) -> None:
    if waiting := count_waiting(store):
        suggestions = phrases.counted(waiting, "suggestion")
        output.warn(f"\n{suggestions} for you to confirm or dismiss: run `amnesia review`.")
