"""`amnesia report` and `log`."""

from dataclasses import replace
from typing import Annotated

from typer import Option

from amnesia.cli import output
from amnesia.cli.help import argument, examples
from amnesia.cli.opening import measuring, no_history
from amnesia.cli.options import Json, ScopeOptions, scoped
from amnesia.core.errors import UsageError
from amnesia.history.selection import explain_empty


@examples("report --days 7", "report --all --project shop --markdown")
@scoped
def report(
    scope: ScopeOptions,
    as_json: Json = False,
    as_markdown: Annotated[
        bool, Option("--markdown", help="Print Markdown, with the rule behind every figure.")
    ] = False,
) -> None:
    """Report how you work: hours, rhythm, projects, friction and tokens."""
    if as_json and as_markdown:
        raise UsageError("Give either --json or --markdown.")
    with scope.selected(learned=True) as (store, selection):
        from amnesia.report.builder import build

        with measuring():
            built = build(store, selection)
        if built.is_empty:
            tell = output.warn if as_json else output.say
            tell(explain_empty(store, selection) or no_history(store.settings))
    if as_json:
        output.as_json(built.as_json())
    elif not built.is_empty:
        from amnesia.report import markdown, terminal

        if as_markdown:
            output.say(markdown.render(built))
        else:
            console = output.console()
            console.print(terminal.render(built, console), soft_wrap=True)


@examples("log yesterday", "log last week --markdown", "log --since tuesday --project shop")
@scoped
def log(
    scope: ScopeOptions,
    when: Annotated[list[str] | None, argument("WHEN...")] = None,
    as_json: Json = False,
    as_markdown: Annotated[bool, Option("--markdown", help="Print Markdown.")] = False,
) -> None:
    """List what you did, by day and project: hours, pieces of work and your commits.

    WHEN is a day, week or month, such as tuesday, last week or 2026-04. Default: the last 7 days.
    """
    if as_json and as_markdown:
        raise UsageError("Give either --json or --markdown.")
    if when:
        if scope.days or scope.since or scope.until or scope.everything:
            raise UsageError(f"Give either {' '.join(when)!r} or options for the period.")
        scope = replace(scope, since=" ".join(when), until=" ".join(when))
    from amnesia.report import work_log

    with scope.selected(work_log.DEFAULT_DAYS) as (store, selection):
        built = work_log.build(store, selection)
        if not built.days:
            output.warn(explain_empty(store, selection) or no_history(store.settings))
    if as_json:
        output.as_json(built.as_json())
    elif built.days and as_markdown:
        output.say(work_log.markdown(built))
    elif built.days:
        output.say("\n".join([work_log.plain(built), "", *work_log.notes(built)]))
    if built.could_be_titled and not as_json:
        output.warn("To list more, let a model give your sessions titles: `amnesia distill`.")
