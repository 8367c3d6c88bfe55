"""Measured beliefs: the counts that are worth telling an agent."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from amnesia.core.belief import MEASUREMENT, USUAL_HOURS, Claim, Evidence, Origin, Type

if TYPE_CHECKING:
    from amnesia.measure.window import Window


class ToolKind(NamedTuple):
    """Programs that do the same job, among which a project settles on one."""

    sentence: str
    pattern: str
    """Matches a whole program as it is stored. Its first group, if any, is the choice."""

    def among(self, programs: frozenset[str]) -> frozenset[str]:
        return frozenset(
            filter(None, [_chosen_tool(self.pattern, program) for program in programs])
        )


@lru_cache(maxsize=1 << 14)
def _chosen_tool(pattern: str, program: str) -> str:
    """Find the choice that a program shows. Cached: many sessions run the same few."""
    match = re.fullmatch(pattern, program)
    return match[match.lastindex or 0] if match else ""


_TESTS = "Runs tests with `{}` here"


_FORMATS = "Formats with `{}` here"
_LINTS = "Lints with `{}` here"


_NODE = "(?:npm|pnpm|yarn|bun|deno)(?: run| task)?"
_RUN = "(?:.* )?"
_TASK = "(?:make|just|task|mise|mise run)"

# One to a language, since a project with two languages has two habits.
_TOOL_KINDS = (
    ToolKind(_TESTS, rf"{_RUN}(?:pytest|unittest|tox|nox)"),
    ToolKind(_TESTS, rf"{_NODE} test|{_RUN}(?:jest|vitest|mocha)"),
    ToolKind(_TESTS, r"cargo (?:test|nextest)"),
    ToolKind(_TESTS, r"(?:go|dotnet|mix|swift|flutter|dart|zig|bazel) test"),
    ToolKind(_TESTS, rf"(?:mvnw?|gradlew?|rake) test|{_RUN}(?:rspec|phpunit)"),
    ToolKind(_TESTS, rf"{_TASK} test"),
    ToolKind(_LINTS, rf"{_RUN}(?:ruff check|flake8|pylint)"),
    ToolKind(_LINTS, rf"{_NODE} lint|{_RUN}(?:eslint|biome (?:check|lint))"),
    ToolKind(_LINTS, rf"cargo clippy|go vet|{_RUN}(?:golangci-lint|rubocop)|{_TASK} lint"),
    ToolKind(_FORMATS, rf"{_RUN}(?:ruff format|black)"),
    ToolKind(_FORMATS, rf"{_NODE} (?:format|fmt)|{_RUN}(?:prettier|biome format)"),
    ToolKind(_FORMATS, rf"cargo fmt|go fmt|gofmt|{_TASK} (?:format|fmt)"),
    ToolKind("Checks types with `{}` here", rf"{_RUN}(?:mypy|pyright|ty)"),
    ToolKind("Checks types with `{}` here", rf"{_NODE} type-?check|{_RUN}tsc"),
    ToolKind("Uses {} for JavaScript packages and scripts here", r"(npm|pnpm|yarn|bun)(?: .*)?"),
    ToolKind(
        "Uses {} for Python packages here",
        r"(?:python -m )?(uv|pip|poetry|pdm|pipenv|conda|pixi) .*",
    ),
)

_SENTENCES = (*(kind.sentence for kind in _TOOL_KINDS), "Works on {} here")
_MIN_SESSIONS = 3
_USUAL = 0.7
_LOOK_BACK = (50, 12, 5)
"""How many sessions to count, tried in turn, so that a habit that has just changed is found."""
_MAIN_BRANCHES = {"main", "master", "trunk", "develop"}
_OFTEN_PARALLEL = 0.2
_MAX_EVIDENCE = 50
_Z = 1.96

Choices = tuple[tuple[int, frozenset[str]], ...]
"""Each habit that one session shows, by its place among all, with the options taken."""


class Seen(NamedTuple):
    """What one session did."""

    session: str
    project: int
    at: int
    choices: Choices


class _Choice(NamedTuple):
    seen: Seen
    options: frozenset[str]


def choices_in(branch: str, programs: frozenset[str]) -> Choices:
    taken = (*(kind.among(programs) for kind in _TOOL_KINDS), _branch_kind(branch, programs))
    return _shared(taken)


@lru_cache(maxsize=4096)
def _shared(taken: tuple[frozenset[str], ...]) -> Choices:
    """Give like sessions one object, which is then kept and loaded once for them all."""
    return tuple((habit, options) for habit, options in enumerate(taken) if options)


def project_habits(sessions: Iterable[Seen]) -> Iterator[Claim]:
    by_project: dict[int, dict[int, list[_Choice]]] = defaultdict(lambda: defaultdict(list))
    for seen in sorted(sessions, key=lambda seen: (-seen.at, seen.session)):
        by_habit = by_project[seen.project]
        for habit, options in seen.choices:
            if len(by_habit[habit]) < _LOOK_BACK[0]:
                by_habit[habit].append(_Choice(seen, options))
    for by_habit in by_project.values():
        for habit, newest_first in sorted(by_habit.items()):
            yield from _usual(_SENTENCES[habit], newest_first)


def time_habits(window: "Window", last_seen: dict[str, int]) -> Iterator[Claim]:
    """Make claims about when the person works. `last_seen` has each session's end."""
    from amnesia.measure import hours, profile  # which load polars

    chronotype = profile.chronotype(window)
    found, days = chronotype.value, chronotype.basis.sample
    if found is None:
        return
    newest = sorted(chronotype.basis.sessions, key=last_seen.__getitem__)[-_MAX_EVIDENCE:]
    evidence = [Evidence(session, 0, last_seen[session], "") for session in newest]
    if found.midpoint:
        text = (
            f"Works mostly between {found.from_hour:02}:00 and {found.to_hour:02}:00 "
            f"({found.share:.0%} of hands-on time, over {days} days)"
        )
        yield _claim(text, USUAL_HOURS, None, evidence, _at_least(found.share, days))
    share = (hours.parallel_hours(window).value or 0) / (hours.active_hours(window).value or 1)
    if share >= _OFTEN_PARALLEL:
        text = f"Often runs several agents at once ({share:.0%} of active time, over {days} days)"
        yield _claim(text, "parallel sessions", None, evidence, _at_least(1, days))


def _usual(sentence: str, newest_first: list[_Choice]) -> Iterator[Claim]:
    """Find the option that most sessions took, if the latest ones still take it."""
    for length in _LOOK_BACK:
        sample = newest_first[:length]
        if len(sample) < _MIN_SESSIONS:
            return
        counts = Counter(option for choice in sample for option in sorted(choice.options))
        ((option, count),) = counts.most_common(1)
        lately = sum(1 for choice in sample[: _LOOK_BACK[-1]] if option in choice.options)
        if count >= _USUAL * len(sample) and lately >= _MIN_SESSIONS:
            habit = sentence.format(option)
            evidence = [Evidence(s.session, 0, s.at, "") for s, taken in sample if option in taken]
            text = f"{habit} ({count} of {len(sample)} sessions)"
            strength = _at_least(count / len(sample), len(sample))
            yield _claim(text, habit.lower(), sample[0].seen.project, evidence, strength)
            return


def _branch_kind(branch: str, programs: frozenset[str]) -> frozenset[str]:
    if branch in {"", "HEAD"} or "git commit" not in programs:
        return frozenset()
    return frozenset({f"`{branch}` itself" if branch in _MAIN_BRANCHES else "branches"})


def _claim(
    text: str, topic: str, project: int | None, evidence: list[Evidence], strength: float
) -> Claim:
    claim = Claim(text, Type.FACT, project, MEASUREMENT, tuple(evidence), Origin.MEASURED)
    return replace(claim, strength=round(strength, 3), topic=topic)


def _at_least(share: float, sample: int) -> float:
    """Return the low end of Wilson's 95% interval: 0.44 for 3 of 3, 0.85 for 41 of 43."""
    spread = _Z * math.sqrt(share * (1 - share) / sample + (_Z / sample) ** 2 / 4)
    return (share + _Z**2 / (2 * sample) - spread) / (1 + _Z**2 / sample)
