"""`amnesia import` and `export`."""

import os
from collections.abc import Callable
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from amnesia.cli import output, questions
from amnesia.cli.help import argument, examples
from amnesia.cli.next_steps import how_to_learn
from amnesia.cli.opening import opened
from amnesia.cli.options import Json, NoIngest, ProjectName, Yes, chosen_zone
from amnesia.core import phrases
from amnesia.core.belief import GIT_HISTORY, PERSON, RULE_TYPES, Author, Belief
from amnesia.core.errors import UsageError
from amnesia.memory import views
from amnesia.memory.scope import current_author, project_at, working_folder
from amnesia.store import Store, projects
from amnesia.store.backup import backup_policy

if TYPE_CHECKING:
    from amnesia.memory.instruction_files.importing import Imported

_INSTRUCTIONS = (".md", ".mdc", ".cursorrules")
_MAX_NAMED = 10


class ExportFormat(StrEnum):
    JSONL = "jsonl"
    MARKDOWN = "markdown"
    PARQUET = "parquet"
    AGENTS = "agents"


_BY_SUFFIX = {
    ".jsonl": ExportFormat.JSONL,
    ".md": ExportFormat.MARKDOWN,
    ".parquet": ExportFormat.PARQUET,
}


@examples("import   # AGENTS.md and the like, here", "import chatgpt-export.zip")
def import_(
    path: Annotated[Path | None, argument("PATH")] = None,
    everywhere: Annotated[
        bool, Option("--global", help="Read your own instruction files for every project.")
    ] = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Read instruction files, team rules and git decisions, an export, or a chat archive.

    PATH is a project's folder or instruction file, an Amnesia export, or a ChatGPT or Claude.ai
    archive. Without it, this folder's project is read.
    """
    from amnesia.adapters.exports.archive import is_archive
    from amnesia.memory import following_imports
    from amnesia.memory.instruction_files import reading_back
    from amnesia.memory.instruction_files.importing import import_own, import_project
    from amnesia.memory.team import following
    from amnesia.ops.exchange import jsonl

    if path and everywhere:
        raise UsageError("Give either a path or --global.")
    if path and not path.exists():
        raise UsageError(f"There is no {path}. Give a folder, an export or an archive.")
    with opened(catch_up=False) as store:
        if everywhere:
            follow = partial(following_imports.start_own, store)
            _tell(import_own(store), as_json, follow, following_imports.is_followed(store, None))
        elif path and jsonl.is_export(path):
            _import_export(store, path, yes=yes, as_json=as_json)
        elif path and is_archive(path):
            _import_archive(store, path, as_json=as_json)
        elif path is None or path.is_dir():
            folder = os.path.realpath(path) if path else _here()
            imported = import_project(store, folder)
            following.start(store, folder, current_author(), imported)
            follow = partial(following_imports.start, store, folder)
            _tell(imported, as_json, follow, following_imports.is_followed(store, folder))
        elif reading_back.is_export(path):
            _tell(reading_back.read_export(store, path, _here()), as_json)
        elif path.name.endswith(_INSTRUCTIONS):
            file = Path(os.path.abspath(path))  # noqa: PTH100 - a link is not followed
            folder = _here() if file.is_relative_to(_here()) else str(file.parent)
            follow = partial(following_imports.start, store, folder, is_whole=False)
            is_followed = following_imports.is_followed(store, folder, is_whole=False)
            _tell(import_project(store, folder, only=file), as_json, follow, is_followed)
        else:
            raise UsageError(
                f"{path} is not an Amnesia export, a ChatGPT or Claude.ai archive, or a Markdown "
                "file. `amnesia import --help` says what can be read."
            )


@examples("export everything.jsonl", "export AGENTS.md")
def export(
    path: Annotated[Path, argument("PATH")],
    kind: Annotated[
        ExportFormat | None,
        Option("--format", case_sensitive=False, help="Otherwise the name decides."),
    ] = None,
    project: ProjectName = None,
    with_global: Annotated[
        bool | None,
        Option(
            "--global/--no-global",
            help="Add or leave out the beliefs for everywhere. A shared AGENTS.md gets none.",
        ),
    ] = None,
    no_ingest: NoIngest = False,
    as_json: Json = False,
) -> None:
    """Write out everything, the beliefs, the timeline, or rules for AGENTS.md.

    PATH is FILE.jsonl for everything, FILE.md for the beliefs, FILE.parquet for the timeline, or
    AGENTS.md for a marked block of confirmed rules.
    """
    kind = kind or _format_of(path)
    if path.is_dir() or not path.parent.is_dir():
        raise UsageError(f"Cannot write {path}. Name a file in a folder that exists.")
    if (project or with_global is False) and kind is ExportFormat.JSONL:
        raise UsageError(
            "A JSON Lines export is always whole. Leave out --project and --no-global."
        )
    with opened(
        catch_up=kind in {ExportFormat.JSONL, ExportFormat.PARQUET} and not no_ingest
    ) as store:
        if Path(os.path.realpath(path)).parent == store.home.resolve() and path.exists():
            raise UsageError(f"{path} is in Amnesia's own folder. Write it somewhere else.")
        key = projects.find(store, project).key if project else None
        counts = _write(store, path, kind, key, with_global=with_global)
        is_empty = kind is not ExportFormat.AGENTS and not any(counts.values())
        advice = how_to_learn(store) if is_empty else ""
    reply = {"file": str(path), "format": kind, **counts}
    output.reply(reply, f"Wrote {_in_words(counts) or 'nothing'} to {path}.", as_json)
    if advice:
        output.warn(output.wrapped(advice))


def _import_export(store: Store, path: Path, *, yes: bool, as_json: bool) -> None:
    from amnesia.ops.exchange import jsonl

    counts, unset_guards = jsonl.read_export(store, path)
    output.reply(counts, f"Imported {_in_words(counts) or 'nothing new'}.", as_json)
    if unset_guards:
        _offer_guards(store, unset_guards, yes=yes)


def _import_archive(store: Store, path: Path, *, as_json: bool) -> None:
    from amnesia.history.ingest.imported import import_archive

    done = import_archive(store, path)
    if done.new_events:
        backup_policy.after_importing(store)
    for problem in done.problems[:_MAX_NAMED]:
        output.warn(f"warning: {problem}")
    reply = {"new_events": done.new_events, "problems": done.problems}
    output.reply(reply, f"Imported {phrases.counted(done.new_events, 'new event')}.", as_json)


def _offer_guards(store: Store, unset: dict[Belief, list[str]], *, yes: bool) -> None:
    from amnesia.memory import guards

    output.warn(f"The export holds {phrases.counted(sum(map(len, unset.values())), 'guard')}:")
    for belief, wanted in unset.items():
        refused = ", ".join(map(guards.in_words, wanted))
        output.warn(f"  {belief.short_id}  {belief.text}\n            refuses {refused}")
    if current_author() != PERSON:
        output.warn("None was set, since only you can. Import it again outside an agent's shell.")
    elif yes or (questions.is_terminal() and questions.agrees("Set them here too?")):
        for belief, wanted in unset.items():
            guards.add(store, belief.id, wanted, author=PERSON)
        output.warn("They are set. `amnesia guard` lists them.")
    else:
        output.warn("None was set. To set them, import it again with --yes.")


def _format_of(path: Path) -> ExportFormat:
    """Choose the format by the file's name. An instruction file only gets a block."""
    from amnesia.memory.instruction_files.sources import has_instruction_name

    suffix = path.suffix.lower()
    if suffix not in _BY_SUFFIX:
        raise UsageError("End the name in .jsonl, .md or .parquet, or give --format.")
    is_instructions = suffix == ".md" and has_instruction_name(path)
    return ExportFormat.AGENTS if is_instructions else _BY_SUFFIX[suffix]


def _write(
    store: Store, path: Path, kind: ExportFormat, project: int | None, *, with_global: bool | None
) -> dict[str, int]:
    if kind is ExportFormat.JSONL:
        from amnesia.ops.exchange.jsonl import write_export

        return write_export(store, path)
    if kind is ExportFormat.PARQUET:
        from amnesia.measure.parquet import write_timeline

        return {"events": write_timeline(store, path, project)}
    from amnesia.memory.instruction_files import exporting

    if kind is ExportFormat.AGENTS:
        return {"rules": _write_rules(store, path, project, with_global=with_global)}
    chosen = [
        belief
        for belief in views.listed(store, views.Filter())
        if (project in {None, belief.project} if belief.project else with_global is not False)
    ]
    exporting.write_markdown(path, views.show(store, chosen, chosen_zone(None)))
    if any(belief.guards for belief in chosen):
        output.warn("Markdown holds no guards. A .jsonl export does.")
    return {"beliefs": len(chosen)}


def _write_rules(store: Store, path: Path, project: int | None, *, with_global: bool | None) -> int:
    from amnesia.memory.code_links.scan import keep_current
    from amnesia.memory.instruction_files import exporting

    folder = os.path.realpath(path.parent)
    keep_current(store, folder, project)
    project = project or project_at(store, folder)
    confirmed = exporting.confirmed_rules(store, project)
    is_personal = exporting.is_personal(path)
    takes_all = is_personal if with_global is None else with_global
    rules = [rule for rule in confirmed if rule.project or takes_all]
    exporting.write_block(path, rules)
    if project is None and not is_personal:
        output.warn("That file is in no known project. --project adds a project's rules.")
    guesses = (*views.waiting(store), *views.unconfirmed(store))
    eligible = [b for b in guesses if (b.project == project if b.project else takes_all)]
    if unconfirmed := sum(belief.type in RULE_TYPES for belief in eligible):
        more = phrases.counted(unconfirmed, "rule")
        said = f"Left out {more} that you have not confirmed. `amnesia review` asks about each."
        output.warn(output.wrapped(said))
    elif not confirmed:
        cure = "`amnesia review` confirms more." if eligible else "`amnesia remember` saves one."
        output.warn(output.wrapped(f"Only confirmed rules go there, and none is left. {cure}"))
    if with_global is None and (left_out := len(confirmed) - len(rules)):
        output.warn(
            f"Left out your {phrases.counted(left_out, 'rule')} for every project, since others "
            "may read this file. --global adds those."
        )
    return len(rules)


def _here() -> str:
    if not (folder := working_folder()):
        raise UsageError("This folder no longer exists. Change to the project's folder.")
    return folder


def _tell(
    done: "Imported",
    as_json: bool,
    follow: Callable[[], None] | None = None,
    is_followed: bool = False,
) -> None:
    """Say what an import did and, if it is the person who ran it, have the pass `follow` it."""
    for problem in done.problems:
        output.warn(f"warning: {problem['reason']}")
    lines = [f"{count:>5}  {_source_name(author)}" for author, count in done.sources.items()] or [
        "No instruction file, memory file or decision in git history was read."
    ]
    lines.append(
        f"Added {done.added}, updated {done.updated}, retired {done.retired}; "
        f"{done.unchanged} unchanged."
    )
    if done.held_back:
        places = ", ".join(map(_source_name, done.held_back[:_MAX_NAMED]))
        lines.append(f"Left out, since you overruled or forgot them: {places}.")
    if follow and current_author() == PERSON:
        follow()
        lines.append("Each pass will follow later changes.")
    elif follow and not is_followed:
        lines.append("To have later changes followed, run this once outside an agent's shell.")
    output.reply(done, "\n".join(lines), as_json)
    if done.problems and not done.sources:
        raise Exit(1)


def _in_words(counts: dict[str, int]) -> str:
    nouns = {name.replace("_", " ").removesuffix("s"): n for name, n in counts.items() if n}
    return phrases.listed([phrases.counted(n, noun) for noun, n in nouns.items()])


def _source_name(written: str) -> str:
    source = Author(written)
    if source == GIT_HISTORY:
        return "git history"
    return source.name if source.is_file else source
