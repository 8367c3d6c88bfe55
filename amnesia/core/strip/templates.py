"""Templates: long passages that stand word for word around many different requests.

One is known by the hashes of its sentences, so that knowing it keeps none of its text.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from amnesia.core.lazy import pattern
from amnesia.core.strip.paths import Keep, strip_absolute
from amnesia.core.timeline import digest

SHORTEST = 125
"""No shorter text holds a template."""

# Anything less may be a rule that the person keeps repeating.
_MIN_SIZE = 250
_MIN_SENTENCES = 4
_TAG_SIZE = 70
"""What a line counts for that is only a tag: people seldom type one."""
_MIN_REQUESTS = 4
_MIN_SESSIONS = 3
_MIN_REPEATS = 10
"""How often a passage must recur within fewer sessions, or with no request beside it."""
_MIN_LOOP_SIZE = 800
_MIN_SHARE = 0.8
_MIN_TELLING_SIZE = 25

# A sentence with the space after it. The number of a list item ends none.
_SENTENCE = pattern(r"(?s).+?(?:(?<=[^\d\s][.?!])\s+|(?<=[。？！])\s*|\n\s*|\s*\[…\]\s*|\Z)")
_TAG = pattern(r"</?[\w-]+>")
_BLANK_LINES = pattern(r"\n{3,}")


class _Sentence(NamedTuple):
    key: int
    size: int
    share: float
    """How much of a sentence it is: a line that goes on in lower case is none."""
    written: str


class _Prompt(NamedTuple):
    session: int
    sentences: list[_Sentence]


def without(text: str, known: Collection[int]) -> str:
    """Remove a known template from a prompt. A sentence or two quoted from one stay."""
    if not known or len(text.encode()) < SHORTEST:
        return text
    sentences = _sentences(text)
    if not _is_long([s for s in sentences if s.key in known]):
        return text
    kept = (s.written if s.key not in known else "\n" * s.written.count("\n") for s in sentences)
    return _BLANK_LINES.sub("\n\n", "".join(kept)).strip()


def find(prompts: Iterable[tuple[int, str]]) -> set[int]:
    """Return the hashes of the templates' sentences, given each prompt's session and text."""
    split = [_Prompt(session, _sentences(text)) for session, text in prompts]
    seen = Counter(key for prompt in split for key in {s.key for s in prompt.sentences})
    holders: dict[tuple[_Sentence, ...], set[int]] = defaultdict(set)
    for number, prompt in enumerate(split):
        for passage in _passages(prompt.sentences, seen):
            holders[passage].add(number)
    # A rule that is typed next to a template is rarer than it, or is also typed elsewhere.
    recurring = {
        passage: numbers
        for passage, numbers in holders.items()
        if len(numbers) >= _MIN_REQUESTS and _is_one_piece(passage, len(numbers), seen)
    }
    common = {sentence.key for passage in recurring for sentence in passage}
    requests = [tuple(s.key for s in p.sentences if s.key not in common) for p in split]
    found: set[int] = set()
    for passage, numbers in recurring.items():
        asked = _count_different({requests[number] for number in numbers})
        is_spread = len({split[number].session for number in numbers}) >= _MIN_SESSIONS
        is_wrapper = asked >= (_MIN_REQUESTS if is_spread else _MIN_REPEATS)
        if is_wrapper or _is_loop([split[n] for n in numbers if not requests[n]]):
            found.update(sentence.key for sentence in passage)
    return found


def _sentences(text: str) -> list[_Sentence]:
    found = []
    for written in _SENTENCE.findall(text):
        words = " ".join(written.split())
        # A character of Chinese or Japanese says as much as its three bytes of English.
        size, share = len(words.encode()), 0.0 if words[:1].islower() else 1.0
        if _TAG.fullmatch(words):
            size, share = _TAG_SIZE, 0.5
        # A template is the same whichever paths are filled into it.
        key = digest(
            strip_absolute(words, (), Keep.NONE) if "/" in words or "\\" in words else words
        )
        found.append(_Sentence(key, size, share, written))
    return found


def _passages(
    sentences: Sequence[_Sentence], seen: Counter[int]
) -> Iterator[tuple[_Sentence, ...]]:
    """Yield the shortest long run of recurring sentences that starts or ends at each of them."""
    for step in (1, -1):
        run: list[_Sentence] = []
        for sentence in sentences[::step]:
            if seen[sentence.key] < _MIN_REQUESTS:
                run.clear()
                continue
            run.append(sentence._replace(written=""))
            while _is_long(run):
                yield tuple(run[::step])
                del run[0]


def _is_long(sentences: Sequence[_Sentence]) -> bool:
    size, count = sum(s.size for s in sentences), sum(s.share for s in sentences)
    return size >= _MIN_SIZE and count >= _MIN_SENTENCES


def _is_one_piece(passage: Sequence[_Sentence], times: int, seen: Counter[int]) -> bool:
    """Tell whether a passage's sentences hardly ever occur apart."""
    return all(times >= _MIN_SHARE * seen[s.key] for s in passage if s.size >= _MIN_TELLING_SIZE)


def _count_different(requests: Collection[tuple[int, ...]]) -> int:
    """Count requests with a sentence of their own: a draft that was sent again, longer, is one."""
    seen = Counter(key for request in requests for key in set(request))
    return sum(any(seen[key] == 1 for key in request) for request in requests)


def _is_loop(repeats: Sequence[_Prompt]) -> bool:
    """Tell whether whole prompts are too long and too many for a person's routine."""
    long = [p for p in repeats if sum(s.size for s in p.sentences) >= _MIN_LOOP_SIZE]
    return len(long) >= _MIN_REPEATS
