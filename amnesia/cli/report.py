"""`amnesia report`."""

from typing import Annotated

from typer import Option

from amnesia.cli import output
from amnesia.cli.help import examples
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
