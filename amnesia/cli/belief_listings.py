"""Beliefs on a terminal."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from rich.text import Text

from amnesia.cli import output
from amnesia.core import phrases
from amnesia.core.belief import MERGED, Origin, Status
from amnesia.history.selection import short_session_id
from amnesia.memory.guards import in_words
from amnesia.memory.views import BeliefView, Explanation, Quote

if TYPE_CHECKING:
    from amnesia.serving.brief.effect import Effect

_ID = 8
_MAX_QUOTES = 12
_COLOURS = {
    Origin.CORRECTED: "magenta",
    Origin.STATED: "green",
    Origin.MEASURED: "cyan",
    Origin.INFERRED: "yellow",
}


def print_by_project(beliefs: Sequence[BeliefView]) -> None:
    console = output.console()
    ordered = sorted(
        beliefs, key=lambda b: ((b.project or "").casefold(), b.status != Status.ACTIVE)
    )
    for number, (project, group) in enumerate(groupby(ordered, lambda belief: belief.project)):
        if number:
            console.print()
        console.print(project or "Everywhere", style="bold")
        print_beliefs(list(group), with_scope=False)


def print_beliefs(beliefs: Sequence[BeliefView], *, with_scope: bool = True) -> None:
    console = output.console()
    for belief in beliefs:
        margin = Text(f"{belief.id[:_ID]}  ", "dim")
        output.hang(console, margin, Text(belief.text))
        output.hang(console, Text(" " * len(margin)), _about(belief, with_scope=with_scope))
        if belief.stale:
            output.hang(console, Text(" " * len(margin)), Text(belief.stale_reason, "red"))


def print_quotes(evidence: Sequence[Quote], most: int = _MAX_QUOTES) -> None:
    """Print the newest few quotes, each under its day and session."""
    console = output.console()
    for item in reversed(evidence[-most:]):
        source = short_session_id(item.session)
        console.print(Text.assemble(f"  {item.at[:10]}  ", (source, "dim")), soft_wrap=True)
        if item.quote:
            output.hang(console, Text(" " * 4), Text(f'"{" ".join(item.quote.split())}"'))
    if len(evidence) > most:
        console.print(f"  and {len(evidence) - most} earlier", style="dim")


def print_explanation(explanation: Explanation, effect: "Effect | None") -> None:
    console, belief = output.console(), explanation.belief
    print_beliefs([belief])
    console.print(f"\nConfidence {belief.confidence:.2f}", style="bold")
    output.hang(console, Text("  "), Text(explanation.reasoning))
    if belief.evidence:
        console.print("\nEvidence", style="bold")
        print_quotes(belief.evidence)
    if belief.triggers:
        console.print("\nTriggers", style="bold")
        for trigger in belief.triggers:
            output.hang(console, Text("  "), Text(trigger.replace(":", ": ", 1)))
    after = "Merged into" if belief.reason == MERGED else "Replaced by"
    for title, others in (
        ("Replaces", [explanation.replaces]),
        ("Opposes" if belief.status == Status.SUGGESTED else after, [explanation.replaced_by]),
        ("Merged from", explanation.merged),
    ):
        if shown := list(filter(None, others)):
            console.print(f"\n{title}", style="bold")
            print_beliefs(shown)
    if effect:
        console.print("\nHas it helped?", style="bold")
        output.hang(console, Text("  "), Text(effect.with_next_step))
        if effect.proposal:
            output.say(f"  Proposed: {effect.proposal}")
    console.print("\nHistory", style="bold")
    for step in explanation.history:
        reworded = f": {step.text}" if step.text and step.text != belief.text else ""
        output.hang(
            console, Text(f"  {step.at[:10]}  "), Text(f"{step.what} ({step.by}){reworded}")
        )


def _about(belief: BeliefView, *, with_scope: bool) -> Text:
    origin = Origin(belief.origin)
    is_certain = origin in {Origin.CORRECTED, Origin.STATED}
    details = (
        not is_certain and f"confidence {belief.confidence:.2f}",
        belief.team and "team rule",
        belief.account and "an agent's account",
        belief.type,
        with_scope and (belief.project or "everywhere"),
        origin is Origin.INFERRED
        and belief.sessions
        and phrases.counted(belief.sessions, "session"),
        ", ".join(belief.links),
        belief.guards and f"refuses {phrases.listed(list(map(in_words, belief.guards)))}",
        " ".join(f"#{tag}" for tag in belief.tags),
    )
    status = f"{belief.status} ({belief.reason})" if belief.reason else belief.status
    if belief.status == Status.ACTIVE:
        status = belief.reason and f"a model would retire it ({belief.reason})"
    return Text.assemble(
        (status and f"{status}: ", "bold"),
        ("stale: " if belief.stale else "", "bold"),
        (origin, _COLOURS[origin]),
        ("".join(f" · {detail}" for detail in details if detail), "dim"),
    )
