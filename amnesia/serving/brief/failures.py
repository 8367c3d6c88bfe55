"""Which failures are worth looking up: those whose text is likely to mean the same cause again."""

from itertools import takewhile
from typing import NamedTuple

from amnesia.core import language
from amnesia.core.lazy import pattern
from amnesia.core.strip import errors
from amnesia.core.strip.fingerprint import fingerprint, gist
from amnesia.core.strip.plain import printable, strip_private

_MAX_BRIEF_LINES = 5
_LINES_TO_A_COMPLAINT = 2
_MIN_WORDS = 3
_MIN_OVERLAP = 0.7
_MAX_COMMAND_CHARS = 20_000
_MAX_LINE_CHARS = 400

_FAILING_TEST = pattern(
    r"(?m)^[^\w\n]{0,20}(?:FAIL(?:ED)?\b|not ok \d|E +assert\b)|= FAILURES =|\(fail\)"
    r"|AssertionError|\b[1-9]\d{0,5} (?:tests? )?fail(?:ed|ing|ures?)?\b|test session starts"
    r"|test result: FAILED|\bassertion\b.{0,200}\bfailed|\bexpect\(.{0,200}\)\.\w"
)
_NO_TEST_RAN = "[setup failed]"
# A compiler or linter that points at a line: the code was just written, and the message says all.
_DIAGNOSTIC = pattern(
    r"(?m)\.\w{1,4}(?:\(\d+,\d+\): error|:\d+:\d+:? +(?!\d))|^ *--> \S+:\d+"
    r"|^ +\d+:\d+ +(?:error|warning)"
)
# These say that something went wrong, and leave open what.
_ANY_CAUSE = pattern(
    r"(?i)no such file or directory|did not match any file|unknown revision|timed? ?out|\bEOF\b"
    r"|connection reset|merge conflict|nothing to commit|could not (?:apply|compile)"
    r"|exit(?:ed)?(?: with)? (?:code|status)|failed to push some refs|command failed"
)
_PREAMBLE = pattern(r"[$>] |\[[\w:-]+\] \$ ")  # a task runner, naming the script that it starts
# A status of 1 also ends a report of findings or of pending work, and that has no cause to recall.
_COMPLAINT = pattern(
    r"(?i)^(?!warning|note)\S+: |n't\b|\b(?:not?|cannot|unable|unknown|unexpected|invalid|illegal"
    r"|missing|required|denied|refused|ignored|already|errors?|failed to)\b"
)
_USAGE = pattern(r"(?i)\s*usage:")


class Failure(NamedTuple):
    """A failure as it was just met. Its text is compared, and never kept."""

    statement: str
    """The words that say what is wrong. Empty if none stand out."""
    key: str
    """The hash by which it is looked up."""
    fingerprint: str
    command: str = ""

    def reads_like(self, other: "Failure | None") -> bool:
        """Tell whether two failures say the same. A hash covers only their most telling lines."""
        if other is None:
            return False
        ours, theirs = (set(gist(each.statement.lower()).split()) for each in (self, other))
        return len(ours & theirs) >= _MIN_OVERLAP * len(ours | theirs)


def of_command(command: str, output: str) -> Failure | None:
    """Describe a failed command, unless it is a mere failing test or a compiler's complaint."""
    output = printable(output)
    failure = _described(output, fingerprint(output), _whole_if_brief(output))
    return failure and failure._replace(command=command[:_MAX_COMMAND_CHARS])


def in_prompt(prompt: str, stripped: str) -> Failure | None:
    """Describe the error that a prompt holds, if it holds one."""
    text, pastes = strip_private(printable(prompt)), language.PASTE.findall(stripped)
    if not (pastes or errors.headline(text)):
        return None
    return _described(text, pastes[0] if pastes else fingerprint(text), "")


def _described(text: str, known_as: str, otherwise: str) -> Failure | None:
    is_test = _FAILING_TEST.search(text) and _NO_TEST_RAN not in text
    if is_test or _DIAGNOSTIC.search(text) or len(gist(text[:2000].lower()).split()) < _MIN_WORDS:
        return None
    lead = errors.headline(text)
    statement = "" if _ANY_CAUSE.search(lead or otherwise) else lead or otherwise
    return Failure(statement, errors.line_key(lead) if lead else known_as, known_as)


def _whole_if_brief(output: str) -> str:
    """Return all that a program said, if that is a short complaint and not a script's log."""
    lines = (line[:_MAX_LINE_CHARS] for line in dict.fromkeys(output.split("\n")))
    said = [line for line in takewhile(lambda x: not _USAGE.match(x), lines) if gist(line.lower())]
    is_log = len(said) > _MAX_BRIEF_LINES or any(map(_PREAMBLE.match, said))
    complains = any(map(_COMPLAINT.search, said[:_LINES_TO_A_COMPLAINT]))
    return "\n".join(said) if complains and not is_log else ""
