"""A search box, a list of beliefs, and the evidence for the one under the cursor."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import ClassVar

from textual import on
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Footer, Input, Label, OptionList, Static

from amnesia.cli.tui.library import Library
from amnesia.core.errors import AmnesiaError
from amnesia.history.selection import short_session_id
from amnesia.memory.views import BeliefView, Explanation, matching

_MAX_LISTED = 500
_MAX_QUOTES = 30
_COLOURS = {
    "suggested": "$text-accent",
    "corrected": "$text-secondary",
    "stated": "$text-success",
    "measured": "$text-primary",
    "inferred": "$text-warning",
}


class Browser(App[None]):
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = "OptionList, CorrectionDialog Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "search", "Search"),
        Binding("y", "confirm", "Confirm"),
        Binding("e", "correct", "Correct"),
        Binding("n", "retract", "Retract"),
        Binding("u", "undo", "Undo"),
        Binding("q", "quit", "Quit"),
        Binding("escape", "clear", show=False),
    ]
    CSS = """
    OptionList, VerticalScroll { height: 1fr; border: round $border-blurred; padding: 0 1; }
    OptionList { text-wrap: nowrap; text-overflow: ellipsis; max-height: 40%; }
    OptionList:focus, VerticalScroll:focus { border: round $border; }
    OptionList, VerticalScroll { border-title-color: $text-muted; }
    """

    def __init__(self, library: Library) -> None:
        super().__init__()
        self._library = library
        self._everything = library.beliefs()
        self._listed: list[BeliefView] = []
        self._query = Input(placeholder="Search beliefs, quotes, projects and tags", id="search")
        self._list = OptionList()
        self._details = Static(markup=False, id="details")

    def compose(self) -> ComposeResult:
        yield self._query
        yield self._list
        yield VerticalScroll(self._details)
        yield Footer()

    def on_mount(self) -> None:
        self._fill()

    @on(Input.Changed, "#search")
    def _narrow(self) -> None:
        self._fill()

    @on(Input.Submitted, "#search")
    def _leave_search(self) -> None:
        self._list.focus()

    @on(OptionList.OptionHighlighted)
    def _explain(self) -> None:
        if belief := self._chosen:
            with self._telling_errors():
                self._details.update(_explanation_text(self._library.explain(belief.id)))

    def action_search(self) -> None:
        self._query.focus()

    def action_clear(self) -> None:
        self._query.clear()
        self._list.focus()

    def action_confirm(self) -> None:
        if belief := self._chosen:
            self._change("Confirmed.", lambda: self._library.confirm(belief.id))

    def action_retract(self) -> None:
        if belief := self._chosen:
            self._change(
                "Retracted. Press u to undo.", lambda: self._library.correct(belief.id, None)
            )

    def action_correct(self) -> None:
        if belief := self._chosen:
            self.push_screen(CorrectionDialog(belief.text), partial(self._correct, belief))

    def _correct(self, belief: BeliefView, text: str | None) -> None:
        if text is not None:
            self._change("Corrected.", lambda: self._library.correct(belief.id, text))

    def action_undo(self) -> None:
        self._change("Undone.", self._library.undo)

    @property
    def _chosen(self) -> BeliefView | None:
        place = self._list.highlighted
        return None if place is None else self._listed[place]

    def _change(self, done: str, act: Callable[[], str]) -> None:
        with self._telling_errors():
            changed = act()
            self._everything = self._library.beliefs()
            self._fill(changed, self._list.highlighted or 0)
            self.notify(done)

    def _fill(self, wanted: str = "", otherwise: int = 0) -> None:
        """Fill the list, with the cursor on the wanted belief or, if it is not listed, at a row."""
        found = matching(self._everything, self._query.value)
        self._listed = found[:_MAX_LISTED]
        self._list.clear_options().add_options(map(_list_row, self._listed))
        self._list.border_title = f"{len(self._listed):,} of {len(self._everything):,} beliefs"
        if ids := [belief.id for belief in self._listed]:
            place = ids.index(wanted) if wanted in ids else min(otherwise, len(ids) - 1)
            self._list.highlighted = place
        elif self._everything:
            self._details.update("No belief has all those words. Escape clears the search.")
        else:
            self._details.update(f"Nothing is believed yet. {self._library.how_to_learn()}")

    @contextmanager
    def _telling_errors(self) -> Iterator[None]:
        try:
            yield
        except (AmnesiaError, OSError) as error:
            self.notify(str(error), severity="error", markup=False)


class CorrectionDialog(ModalScreen[str]):
    """A dialog whose result is the new text, or None if it is cancelled."""

    BINDINGS: ClassVar[list[BindingType]] = [("escape", "dismiss", "Cancel")]
    DEFAULT_CSS = """
    CorrectionDialog { align: center middle; }
    CorrectionDialog Vertical {
        width: 90%; height: auto; padding: 1 2; border: round $accent; background: $surface;
    }
    """

    def __init__(self, text: str) -> None:
        super().__init__()
        self._text = text

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Label("What is true instead? Enter saves, Escape cancels.")
            yield Input(self._text)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self.dismiss(event.value)


def _list_row(belief: BeliefView) -> Content:
    return Content.assemble(_badge(belief, width=10), belief.text)


def _explanation_text(explanation: Explanation) -> Content:
    """Style a belief and its evidence. No markup is parsed, so brackets stay as typed."""
    belief = explanation.belief
    about = (belief.type, belief.project or "everywhere", *(f"#{tag}" for tag in belief.tags))
    lines = [
        Content.styled(belief.text, "bold"),
        Content.assemble(
            _badge(belief),
            (" · stale" if belief.stale else "", "$text-error"),
            (f" · {' · '.join(about)} · {belief.id[:8]}", "dim"),
        ),
        _heading(f"Confidence {belief.confidence:.2f}"),
        Content(explanation.reasoning),
    ]
    if belief.evidence:
        lines.append(_heading("Evidence"))
    for item in reversed(belief.evidence[-_MAX_QUOTES:]):
        lines.append(Content.styled(f"{item.at[:10]}  {short_session_id(item.session)}", "dim"))
        if item.quote:
            lines.append(Content(f'  "{" ".join(item.quote.split())}"'))
    if (earlier := len(belief.evidence) - _MAX_QUOTES) > 0:
        lines.append(Content.styled(f"and {earlier:,} earlier", "dim"))
    if explanation.replaces:
        lines += (_heading("Replaces"), Content(explanation.replaces.text))
    lines.append(_heading("History"))
    lines += (Content(f"{s.at[:10]}  {s.what} ({s.by})") for s in explanation.history)
    return Content("\n").join(lines)


def _badge(belief: BeliefView, width: int = 0) -> tuple[str, str]:
    word = belief.origin if belief.status == "active" else belief.status
    return str(word).ljust(width), _COLOURS.get(word, "dim")


def _heading(text: str) -> Content:
    return Content.styled(f"\n{text}", "bold")
