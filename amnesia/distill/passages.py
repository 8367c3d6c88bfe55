"""Choosing the passages of an agent's replies in which a choice is made or a cause is found.

The reasons for a decision are seldom the person's: they stand in a reply, a plan or a menu, and
the person only assents. Replies are many times longer than prompts, so few passages can be sent.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from amnesia.core import language
from amnesia.core.lazy import pattern
from amnesia.core.timeline import MENU, PLAN, Kind, Outcome
from amnesia.distill.rounds import Round
from amnesia.model.messages import tokens_in

_MAX_CHARS = 450
_MIN_BYTES = 50
_MIN_SCORE = 2
_IF_TAKEN_UP, _IF_ASKED_FOR, _IF_TROUBLED = 2, 1.5, 1.5
"""What a passage gains from a yes after it, a question of choice before it, or a failure."""
_TOKENS_A_PASSAGE = 4
_ALIKE = 0.5
_LOSS_FOR_EACH_MORE = 0.6
"""What a passage's score loses for each better one in its reply, so that more subjects fit."""
_CHARS_A_POINT = 500

_CHOICE = pattern(
    r"\b(?:recommend\w*|i'd (?:go|pick|use|suggest|lean|keep|avoid)|instead of|rather than"
    r"|in favou?r of|go(?:ing)? with|chosen?|decided|decision|trade-?offs?|drawbacks?|downsides?"
    r"|alternatives?|option [a-d1-4]|vs|versus|deliberately|verdict|not worth|overkill|rejected"
    r"|em vez de|en lugar de)\b|建议|推荐|而不是|方案|权衡|おすすめ|ではなく"
)
_DROPPED = pattern(
    r"\b(?:revert\w*|roll(?:ed|ing)? back|abandon\w*|(?:different|another|simpler|better) approach"
    r"|(?:n't|not|never) work|switch(?:ed|ing)? (?:to|back)|pivot\w*|dead end|no longer|unreliable"
    r"|work ?around|downgrad\w+|pin(?:ned|ning)?|instead(?! of))\b|回退|回滚|放弃|改用|行不通|戻し"
)
_CAUSE = pattern(
    r"\b(?:root cause|caused by|(?:issue|problem|cause|bug|fix|reason|culprit|catch)(?: is| was|:)"
    r"|turns out|gotcha|incompatible|conflicts with|(?:n't|not) (?:\w+ )?(?:support|allow)\w*"
    r"|only (?:allow|support|work|accept)s|rejects|refuses|requires|silently|blocks|blocked|breaks"
    r"|broke|fails|limit|cap|causa)(?!\w)|原因|根因|问题[在是]|不支持|不兼容|导致"
)
_REASON = pattern(
    r"\b(?:because|since|so that|due to|otherwise|avoids?|which means|why|porque)\b|[,—] so\b"
    r"|因为|由于|所以|ため"
)
_OBSTACLE = pattern(
    r"\b(?:can't|cannot|won't|doesn't|does not|isn't|flaky|false positive|fail\w+|stale)\b"
    r"|无法|不能"
)
_WEIGHING = pattern(
    r"\b(?:should|shall|can|could) (?:we|i)\b|\b(?:why|which|vs|versus|instead|better|options?"
    r"|what (?:do you think|about|if)|how about|pros|recommend\w*|alternatives?)\b|还是|为什么|怎么"
)
_BLOCK_END = pattern(r"\n\s*\n")
_SENTENCE_END = pattern(r"(?<=\D[.?!]) (?=[A-Z*`])|(?<=[。？！])")


class _Passage(NamedTuple):
    score: float
    reply: int
    place: int
    text: str


def chosen(rounds: Iterable[Round], approved: Collection[int], room: int) -> dict[int, list[str]]:
    """Map replies' keys to their best passages, in order, within `room` tokens in all."""
    taken: list[_Passage] = []
    subjects: list[frozenset[str]] = []
    for passage in sorted((p for its in rounds for p in _scored(its, approved)), reverse=True):
        if (cost := tokens_in(passage.text) + _TOKENS_A_PASSAGE) > room:
            continue
        own = language.stems(passage.text)
        if all(language.dice_similarity(own, other) < _ALIKE for other in subjects):
            taken.append(passage)
            subjects.append(own)
            room -= cost
    by_reply = defaultdict(list)
    for passage in sorted(taken, key=lambda passage: passage.place):
        by_reply[passage.reply].append(passage.text)
    return dict(by_reply)


def split(text: str) -> Iterator[str]:
    """Cut a reply between paragraphs, and a long one between its lines or sentences.

    A heading or a lead-in stays with what follows it.
    """
    held = ""
    for block in _BLOCK_END.split(text):
        lines = (" ".join(line.split()) for line in block.splitlines())
        for part in chain.from_iterable(map(_within_the_limit, lines)):
            if not _is_lead_in(held) and len(held) + len(part) > _MAX_CHARS:
                yield held
                held = ""
            held = f"{held} {part}".strip()
        if not _is_lead_in(held):
            yield held
            held = ""
    if held:
        yield held


def _within_the_limit(line: str) -> list[str]:
    return [line] if len(line) <= _MAX_CHARS else _SENTENCE_END.split(line)


def _is_lead_in(text: str) -> bool:
    is_open = text.rstrip("*").endswith((":", "：")) and len(text) < _MAX_CHARS / 2
    return is_open or len(text.encode()) < _MIN_BYTES


def _scored(its: Round, approved: Collection[int]) -> Iterator[_Passage]:
    was_weighing = its.asked and _WEIGHING.search(language.normal(its.asked.text))
    at_the_end = _IF_ASKED_FOR * bool(was_weighing) + _IF_TAKEN_UP * its.is_taken_up
    settings = dict.fromkeys((reply.key for reply in its.closing), at_the_end)
    is_troubled = bool(its.asked and language.PASTE.search(its.asked.text))
    for event in its.work:
        is_troubled |= event.outcome == Outcome.FAILED
        if event.kind != Kind.REPLY or not event.text:
            continue
        is_approved = event.key in approved
        if event.tool == PLAN and not (is_approved or at_the_end):
            continue  # it was turned down, or opens the next session
        found = []
        for place, text in enumerate(split(event.text)):
            setting = settings.get(event.key, 0)
            if is_approved:  # a plan opens with its reasons, and goes on to steps
                setting = _IF_TAKEN_UP * (place == 0 or event.tool == MENU)
            if (score := setting + _score(text, is_troubled=is_troubled)) >= _MIN_SCORE:
                found.append(_Passage(score - len(text) / _CHARS_A_POINT, event.key, place, text))
        for better, passage in enumerate(sorted(found, reverse=True)):
            yield passage._replace(score=passage.score - _LOSS_FOR_EACH_MORE * better)
        is_troubled = False


def _score(text: str, *, is_troubled: bool) -> float:
    normal = language.normal(text)
    choice, dropped, cause = (len(set(cue.findall(normal))) for cue in (_CHOICE, _DROPPED, _CAUSE))
    wording = sum(min(count, 2) + 1 for count in (choice, dropped, cause) if count)
    wording += sum(bool(cue.search(normal)) for cue in (_REASON, _OBSTACLE))
    return wording + _IF_TROUBLED * (is_troubled and wording > 0)
