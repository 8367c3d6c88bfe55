"""`amnesia review`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from amnesia.cli import belief_listings, output, questions
from amnesia.cli.help import examples
from amnesia.cli.opening import opened
from amnesia.cli.options import ProjectName, chosen_zone
from amnesia.core.belief import CURRENT, PERSON, SITUATIONAL, Belief, Origin, Status
from amnesia.core.errors import AmnesiaError
from amnesia.core.phrases import counted
from amnesia.memory import commands, views
from amnesia.memory.scope import current_author, project_at, working_folder
from amnesia.memory.versions import version_of
from amnesia.store import Store, beliefs, projects

_WAITING = "These wait for your answer."
_RULES = "Your agents are already told these. A rule that you confirm never fades, and is exported."
_CONCLUSIONS = "A decision or pitfall that you confirm is exported, and may open every session."


@examples("review", "review --project shop")
def review(project: ProjectName = None) -> None:
    """Confirm or dismiss what was learned, one belief at a time.

    Suggestions come first, and then the rules in service. Decisions and pitfalls are optional.
    """
    from amnesia.cli.next_steps import how_to_learn

    if current_author() != PERSON:
        raise AmnesiaError("Only you can review beliefs. Run this outside an agent's shell.")
    with opened(catch_up=False) as store:
        key = None if project is None else projects.find(store, project).key
        here = project_at(store, working_folder())
        served = views.unconfirmed(store, key)
        served.sort(key=lambda belief: belief.project not in {here, None})
        if served or views.waiting(store, key):
            go_through(store, key, served)
        else:
            output.say(output.wrapped(f"There is nothing to review. {how_to_learn(store)}"))


def go_through(store: Store, project: int | None = None, served: Sequence[Belief] = ()) -> None:
    """Ask about each suggestion, best first, and then about the beliefs that are `served`."""
    waiting = views.waiting(store, project)
    rules = [belief for belief in served if belief.type not in SITUATIONAL]
    conclusions = [belief for belief in served if belief.type in SITUATIONAL]
    asking = _Review(store)
    goes_on = asking.ask_about(waiting, _WAITING) and asking.ask_about(rules, _RULES)
    if goes_on and conclusions and _wants_conclusions(len(conclusions)):
        asking.ask_about(conclusions, _CONCLUSIONS)
    asking.sum_up()
    if any(belief in waiting for belief in asking.settled):
        _refill(store, project, waiting)


@dataclass
class _Review:
    store: Store
    offered: int = 0
    settled: dict[Belief, str] = field(default_factory=dict)
    """The first letter of the answer, for each belief as it was when it was shown."""

    def ask_about(self, group: Sequence[Belief], introduction: str) -> bool:
        """Ask about each belief of a group. Return False if the person quits."""
        self.offered += len(group)
        if group:
            output.say(output.wrapped(f"\n{introduction}"))
        for number, listed in enumerate(group, 1):
            belief = beliefs.get(self.store, listed.key)
            # An earlier answer, or another process, may have settled it meanwhile.
            if not (belief and belief.status in CURRENT and belief.origin is Origin.INFERRED):
                self.offered -= 1
                continue
            output.say(f"\n{number} of {len(group)}")
            _show(self.store, belief)
            if (choice := _settle(self.store, belief)) == "q":
                return False
            if choice != "s":
                self.settled[belief] = choice
        return True

    def sum_up(self) -> None:
        if not self.settled:
            output.say("\nNothing was changed.")
            return
        count = len(self.settled)
        output.say(f"\nSettled {count} of {self.offered}. `amnesia undo` takes back the last.")
        kept = Counter(b.status for b, choice in self.settled.items() if choice != "n")
        if new := kept[Status.SUGGESTED]:
            output.say(f"Your agents are told {counted(new, 'more belief')} from now on.")
        if kept:
            output.say("`amnesia export AGENTS.md` writes a project's confirmed rules to a file.")


def _wants_conclusions(count: int) -> bool:
    said = (
        f"\nIn service too: {counted(count, 'decision or pitfall', 'decisions and pitfalls')}. "
        "An agent is told one only when its subject comes up, so you need not review them."
    )
    output.say(output.wrapped(said))
    return questions.agrees("Go through them anyway?")


def _show(store: Store, belief: Belief) -> None:
    (view,) = views.show(store, [belief], chosen_zone(None))
    belief_listings.print_beliefs([view])
    belief_listings.print_quotes(view.evidence, most=2)
    opposite = beliefs.get(store, belief.replaced_by or belief.replaces)
    if opposite and belief.status is Status.SUGGESTED:
        output.say(f"  It would replace: {opposite.text}")


def _settle(store: Store, belief: Belief) -> str:
    """Ask about one belief, apply the answer, and return its first letter."""
    from amnesia.serving.brief import remarks

    version = version_of(belief)
    while True:
        typed = questions.answer("Is it right? [y]es, [n]o, [e]dit, [s]kip, [q]uit:")
        choice = "q" if typed is None else typed.lower()[:1] or "s"
        try:
            if choice == "y":
                confirmed = commands.confirm(store, belief.id, author=PERSON, version=version)
                for remark in remarks.on_opposites(store, confirmed):
                    output.say(remark)
            elif choice in {"n", "e"}:
                better = questions.answer("What is true instead?") or "" if choice == "e" else None
                commands.correct(store, belief.id, better, author=PERSON, version=version)
        except AmnesiaError as error:
            output.warn(str(error))
            if version_of(beliefs.get(store, belief.key) or belief) != version:
                return "s"
            continue
        if choice in "ynesq":
            return choice


def _refill(store: Store, project: int | None, before: Sequence[Belief]) -> None:
    """Fill the room that settling suggestions has made."""
    from amnesia.distill.offline.learning import learn_from_words

    learn_from_words(store)
    if new := {b.key for b in views.waiting(store, project)} - {b.key for b in before}:
        more = counted(len(new), "more suggestion")
        output.say(f"That made room for {more}: run `amnesia review` again.")
