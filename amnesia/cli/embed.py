"""`amnesia embed`."""

from functools import partial
from typing import Annotated

from typer import Option

from amnesia.cli import output, questions
from amnesia.cli.opening import opened
from amnesia.cli.options import Json, NoIngest, Yes
from amnesia.core import phrases
from amnesia.history import withheld
from amnesia.model.destination import server_at
from amnesia.model.embeddings import source, upkeep
from amnesia.store import Store

_WHAT_IS_SENT = (
    "Amnesia would send the start of every prompt and reply as it is stored (without code, secrets "
    "or absolute paths), its beliefs, and from now on each query to search or recall, stripped "
    "likewise. Your answer also holds for scheduled runs, until `amnesia embed --off`."
)


def embed(
    yes: Yes = False,
    off: Annotated[
        bool, Option("--off", help="Delete the vectors, and go back to words alone.")
    ] = False,
    as_json: Json = False,
    no_ingest: NoIngest = False,
) -> None:
    """Let search and recall go by meaning too. The first run fetches a small local model."""
    with opened(catch_up=not (no_ingest or off)) as store:
        if off:
            upkeep.turn_off(store)
            output.reply(upkeep.Embedded(), "Search and recall now go by words alone.", as_json)
            return
        if not source.is_chosen(store):
            _introduce(store, yes=yes)
        upkeep.turn_on(store)
        done = _embed_with_progress(store)
    summary = f"Embedded {phrases.counted(done.embedded, 'text')}. Each pass adds new ones."
    output.reply(done, summary, as_json)


def _introduce(store: Store, *, yes: bool) -> None:
    settings = store.settings.embeddings
    if not settings.endpoint:
        output.warn(f"Setting up {source.model_name(settings)}. Your text stays on this machine.")
        return
    place = server_at(settings.endpoint, [settings.model])
    output.warn(output.wrapped(f"{_WHAT_IS_SENT}\n\n{place.notice}"))
    questions.require_yes(f"Send this to {place.name}?", yes=yes, otherwise="Nothing was sent.")


def _embed_with_progress(store: Store) -> upkeep.Embedded:
    from rich.progress import Progress

    held = withheld.from_embeddings(store)
    catch_up = partial(upkeep.catch_up, store, held.beliefs, held.session_numbers)
    console = output.console(stderr=True)
    if not console.is_terminal:
        return catch_up()
    with Progress(console=console, transient=True) as bar:
        task = bar.add_task("Embedding", total=None)
        return catch_up(
            on_progress=lambda done, total: bar.update(task, completed=done, total=total)
        )
