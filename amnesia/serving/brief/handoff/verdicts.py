"""How a test run went. What it printed counts before its exit status, which a pipe can hide."""

import re
from typing import Literal, NamedTuple

from amnesia.core.lazy import pattern
from amnesia.core.strip.plain import printable
from amnesia.core.timeline import LIST_SEPARATOR, Event, Outcome, StrippedEvent

Verdict = Literal["passed", "failed", "unknown"]

_CHARS_READ_AT_EACH_END = 20_000
_MAX_LINE_CHARS = 400

_TESTS = pattern(
    r"\b(?:tests?|pytest|unittest|jest|vitest|mocha|rspec|phpunit|nextest|ctest|bats|tox|nox)"
    r"(?:[: ][\w:-]+)?$"
)
_MAY_RUN_TESTS = pattern(
    r"(?:make|just|mise|task|npm|npx|pnpm|yarn|bunx?|deno|node|turbo|cargo|uv|poetry|python[\d.]*"
    r"|gradlew?|mvnw?|dotnet|bundle|rake|docker|\S+\.sh)\b"
)
_NAMED_FAILURE = pattern(
    r"""(?mx) ^[ \t]*+ (?:
        (?:FAILED|ERROR) [ ] (\S+\.py(?:::[^\s\[]+(?:\[[^\]\n]*\])?)?)       # pytest
      | (\S+::\S+) [ ] FAILED\b                                              # pytest -v
      | (?:FAIL|ERROR): [ ] (\w+ [ ] \([\w.]+\))                             # unittest
      | --- [ ] FAIL: [ ] (\S+)                                              # Go
      | test [ ] (.+?) [ ] \.\.\. [ ] FAILED | ---- [ ] (\S+) [ ] stdout     # Cargo
      | FAIL [ ] \[[^\]\n]*\] [ ] (.+)                                       # nextest
      | FAIL [ ]+ (\S+\.[cm]?[jt]sx?\b.*)                                    # Jest, Vitest
      | (?:\(fail\)|✕|not[ ]ok[ ]\d+(?:[ ]-)?) [ ] (?!.*\#[ ]TODO) (.+)      # Bun, Jest, TAP
      | ● [ ] (.+[ ]›[ ].+) | \d+\) [ ] (\[\w+\][ ]›[ ].+?) [ ─]*$           # Jest, Playwright
      | rspec [ ] (\S+:\d+.*)
      | Failed [ ] ([\w.]+\.\w+\S*) [ ] \[                                   # .NET
      | (\S+ [ ]>[ ] .+) [ ] FAILED$                                         # Gradle
    )"""
)
_DURATION = pattern(r"\s+[\[(]?[\d.]+ ?m?s[\])]?$")
_FAILING = pattern(
    r"(?m)(?<![\w.#:/-])[1-9]\d* (?:tests? )?(?:failed|failing|failures?|fail$|errors? in \d)"
    r"|^(?:FAIL|FAILED)\b|\b(?:Failed|Failures): +[1-9]|^[#ℹ] fail [1-9]|test result: FAILED"
)
_PASSING = pattern(
    r"(?m)\b[1-9]\d* (?:tests? )?(?:passed|passing|pass$)|\b0 (?:failures|fail$)"
    r"|^(?:ok\s+\S+\s+[\d(]|OK\b|PASS$|Passed!)|^[#ℹ] fail 0"
)
_STILL_RUNNING = pattern(r"(?i)running in (?:the )?background")


class Run(NamedTuple):
    verdict: Verdict
    failing: list[str]
    """The failing tests' names, not stripped yet."""


def judge(call: StrippedEvent, raw: Event | None) -> Run | None:
    """Judge a tool call as a test run. None if it is not one."""
    programs = call.programs.split(LIST_SEPARATOR)
    is_test = any(_TESTS.search(name) and name != "test" for name in programs)
    if call.outcome == Outcome.REFUSED or not (is_test or any(map(_MAY_RUN_TESTS.match, programs))):
        return None
    printed = _ends(raw.output) if raw else ""
    names = (found[found.lastindex or 0] for found in _NAMED_FAILURE.finditer(printed))
    failing = list(dict.fromkeys(_DURATION.sub("", name.strip()) for name in names))
    passing = _PASSING.search(printed)
    if failing or (_FAILING.search(printed) and (is_test or passing)):
        return Run("failed", failing)
    # The store does not say whether there was a pipe, so alone it can only show a failure.
    is_plain = not _hides_status(raw) if raw else call.outcome == Outcome.FAILED
    owns_status = is_plain and _TESTS.search(programs[-1])
    if is_test and owns_status and call.outcome != Outcome.UNKNOWN:
        return Run("passed" if call.outcome == Outcome.OK else "failed", [])
    if passing and call.outcome == Outcome.OK:
        return Run("passed", []) if is_test or re.search(r"\d", passing[0]) else None
    return Run("unknown", []) if is_test else None


def _hides_status(raw: Event) -> bool:
    return bool(re.search(r"[|;]|&\s*$", raw.shell) or _STILL_RUNNING.search(raw.output[:200]))


def _ends(output: str) -> str:
    if len(output) > 2 * _CHARS_READ_AT_EACH_END:
        output = f"{output[:_CHARS_READ_AT_EACH_END]}\n{output[-_CHARS_READ_AT_EACH_END:]}"
    # A long line goes whole: a cut could leave half a secret that no pattern knows.
    lines = printable(output).split("\n")
    return "\n".join(line for line in lines if len(line) <= _MAX_LINE_CHARS)
