"""What the browser asks of the store, which it opens for each request and never holds."""

from collections.abc import Callable
from dataclasses import dataclass, field

from amnesia.cli.next_steps import how_to_learn
from amnesia.core.belief import Author, Belief
from amnesia.core.errors import AmnesiaError
from amnesia.core.period import Zone
from amnesia.memory import commands, views
from amnesia.memory.undoing import noting_changes
from amnesia.memory.views import BeliefView, Explanation
from amnesia.serving.opening import open_user_store
from amnesia.store import Store


@dataclass(frozen=True, slots=True)
class Library:
    """The browser's access to beliefs. A change returns the id of the one to show next."""

    author: Author
    zone: Zone
    project: int | None = None
    _made: list[tuple[str, str]] = field(default_factory=list)
    """The belief and id of each change made in this window, which undoes only its own."""

    def beliefs(self) -> list[BeliefView]:
        """List the current beliefs, suggestions first since they wait for the person."""
        with open_user_store() as store:
            current = views.listed(store, views.Filter())
            chosen = [
                b for b in current if self.project is None or b.project in {None, self.project}
            ]
            return sorted(views.show(store, chosen, self.zone), key=lambda b: b.status == "active")

    def how_to_learn(self) -> str:
        with open_user_store() as store:
            return how_to_learn(store)

    def explain(self, belief: str) -> Explanation:
        with open_user_store() as store:
            return views.explain(store, belief, self.zone)

    def confirm(self, belief: str) -> str:
        return self._change(lambda store: commands.confirm(store, belief, author=self.author))

    def correct(self, belief: str, text: str | None) -> str:
        return self._change(lambda store: commands.correct(store, belief, text, author=self.author))

    def undo(self) -> str:
        if not self._made:
            raise AmnesiaError("Nothing to undo here. `amnesia undo` takes back an earlier change.")
        belief, change = self._made[-1]
        with open_user_store() as store:
            restored = commands.undo(store, belief, author=self.author, change=change)
        self._made.pop()
        return restored[0].id

    def _change(self, act: Callable[[Store], Belief]) -> str:
        with open_user_store() as store, noting_changes(store) as made:
            belief = act(store)
        self._made.extend((belief.id, change) for change in made)
        return belief.id
