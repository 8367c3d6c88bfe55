"""The report as Markdown: whole tables, and the rule behind every figure."""

import re

from amnesia.report import charts, labels, tables
from amnesia.report.builder import Report
from amnesia.report.tables import Table

_WIDTH = 80
# What could start markup, HTML, maths, an emoji or a link where it stands, and nothing else: the
# text is often pasted where a backslash shows.
_SPECIAL = re.compile(
    r"""
      [`|] | \\(?![^\W_]) | (?<!\s)\*|\*(?!\s) | (?<![^\W_])_|_(?![^\W_])
    | \](?=[(\[:]) | ^\[(?=.\]) | \[(?=\^) | <(?=[A-Za-z/!?]|\S+@) | &(?=\#?\w+;)
    | ^[>\#] | \#(?=\#*$) | ~(?=.*~)|(?<=~)~ | \$(?=.*\$) | @(?=\w)
    | :(?=//|[\w+-]*[A-Za-z+-][\w+-]*:) | (?<=www)\.
    """,
    re.VERBOSE,
)
_CODE = re.compile(r"(?<![`\\])`[^`]+`(?!`)")


def render(report: Report) -> str:
    facts = report.facts
    blocks = [
        f"# Amnesia · {escape(labels.title(report.selection))}",
        escape(labels.headline(report)),
        " · ".join(f"**{escape(figure)}** {name}" for figure, name in tables.totals(facts)),
    ]
    if facts.active_hours.value and facts.days.value and facts.hours_of_day.value:
        drawn = (
            charts.calendar(facts.days.value, _WIDTH),
            charts.hour_chart(facts.hours_of_day.value),
        )
        blocks += [f"```text\n{chart.plain}\n```" for chart in drawn]
    made = [
        tables.projects(facts),
        tables.clients(facts),
        tables.rhythm(facts),
        tables.conversation(facts),
        tables.programs(facts),
        tables.tokens(facts),
        tables.repeated(report.repeated),
        tables.served(report.served),
        tables.stuck(report.stuck),
    ]
    blocks += [_section(table) for table in made if table.rows]
    if (cost := report.cost.value) and cost.models:
        by_each = tables.cost_by_model(cost), tables.cost_by_project(cost), tables.cost_by_day(cost)
        first, *others = map(_section, by_each)
        blocks += [first, escape(labels.cost(report)), *others]
    rules: list[tuple[str, ...]] = [
        (name.replace("_", " ").capitalize(), f"{basis.sample:,} {basis.sample_of}", basis.rule)
        for name, basis in ((name, fact.basis) for name, fact in report.figures().items())
    ]
    blocks.append(_section(Table(("How it is measured", "Sample", "Rule"), rules), figures=False))
    return "\n\n".join([*blocks, *map(escape_prose, labels.notes(report))])


def escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def escape_prose(text: str) -> str:
    """Escape a line outside a table, but leave its code spans, in which nothing is markup."""
    text = text.replace("\0", "")  # it stands in for the spans
    spans = iter(_CODE.findall(text))
    return re.sub("\0", lambda _: next(spans), escape(_CODE.sub("\0", text)))


def _section(table: Table, *, figures: bool = True) -> str:
    title, *headings = table.header
    rows = [
        ("", *headings),
        ("---", *["---:" if figures else "---"] * len(headings)),
        *(map(escape, row) for row in table.rows),
    ]
    return "\n".join([f"## {title}", "", *(f"| {' | '.join(row)} |" for row in rows)])
