"""Which titles are fit for colleagues to read, and how a request becomes one.

The word lists cover English best. In doubt a text is not fit, since the log counts what it omits.
"""

import re

from amnesia.core import language
from amnesia.history import titles

_MAX_CHARS = 90
_MAX_UNSPACED_CHARS = 40

_RUDE = re.compile(
    r"""
      \b(?:\w*f+u+c+k\w*|f[*c]*k+(?:ing?|ed|n)?|f\*+\w*|wtf|ffs|stfu|\w*shit\w*|(?:god)?damn\w*
      |crap\w*|bitch\w*|ass(?:hole)?|dumb(?:ass)?|stupid\w*|idiot\w*|moron\w*|retard(?:ed)?|sucks
      |bloody|hell|lmao|lol|porra|merda|merde|caralho|mierda|joder|putain|schei(?:ss|ß)\w*|бля\w*)\b
    | 他妈|妈的|卧槽|我操|傻[逼瓜]|尼玛|クソ|씨발
    """,
    re.IGNORECASE | re.VERBOSE,
)
_PASTED = re.compile(r"""[{}]|</?\w[^>]*[="/][^>]*>|^\W*\["|://|\w\.\w+/\S*/|"\s*:|[?!]{2}""")
_CODE = re.compile(r"`[^`]+`")
_SHOUTED = re.compile(r"\b[A-Z]{2,}(?: [A-Z]{2,}\b){3}")
_TICKET = re.compile(r"\S*\w/(issues|pull)/(\d+)\S*")
_COMMAND = re.compile(r"^/(?:[\w-]+:)?(?=[\w-]+ )")
_MENTION = re.compile(r"(?<!\S)@(?=[\w.-]+[./])")
_LEAD = re.compile(
    r"""(?:(?:ok(?:ay)?|so|now|also|and|then|next|hi|hey|please|pls|let'?s|help\ me|go\ ahead\ and
      |(?:can|could|would)\ (?:you|u|we)|(?:i|we)\ (?:want|need|would\ like)(?:\ you|\ u)?\ to
      |i'd\ like(?:\ you)?\ to|we\ should)\b[\s,.!]*|请你?|帮我|麻烦)*""",
    re.IGNORECASE | re.VERBOSE,
)
_CLAUSE_END = re.compile(r"[,;:] | [-–—] | (?:so that|because|since) | \(|[，；：]")
_WORK_VERBS = """
    add adapt adjust allow analyse analyze audit automate benchmark build bump cache change clean
    compare configure convert create debug delete deliver deploy deprecate design disable document
    draft drop enable enforce expose extend extract fix generate handle harden hide implement
    improve integrate introduce investigate make migrate move optimise optimize plan polish port
    prepare prevent profile prototype publish redesign reduce refactor release remove rename
    reorganize replace research restore restructure review rewrite rework rotate set setup show
    simplify speed split store support test translate triage unify update upgrade validate wire
    write adicione agrega añade arregla corrige corrija crea crie implementa implemente atualize
    actualiza ajoute implémente behebe erstelle implementiere добавь исправь реализуй обнови
"""
_VERBS = frozenset(_WORK_VERBS.split())
_UNSPACED = re.compile(f"[{language.UNSPACED}]")
_UNSPACED_WORK = re.compile(
    r"^.{0,2}(?:修复|修復|实现|實現|添加|新增|增加|更新|优化|重构|移除|删除|重新设计|支持|迁移|编写)"
    r"|(?:修正|実装|追加|更新|削除|作成)(?:して(?:ください)?)?$"
    r"|(?:수정|구현|추가|삭제)(?: ?해 ?줘)?$"
)
_UNSPACED_CHATTER = re.compile(r"[吗呢吧啊你我这那，；]")
_UNSPACED_VAGUE = re.compile("一[下个]|新?功能|问题|错误")
_PATH = re.compile(r"\S+/\S+")
_POINTING = re.compile(
    r"\b(?:i|me|my|you|u|your|it|them|these|those|this|above|below|following|attached|here|sure)\b"
    r"|\b(?:what|where|why|how)(?:'?s| is| are| do| does)\b"
    r"|^\w+ that\b|\b(?:the|a|an|to|for|of|in|on|with|and|is|that)$",
    re.IGNORECASE,
)
"""Matches what makes sense only inside the conversation."""
_VAGUE_WORDS = """
    error errors bug bugs issue issues problem problems failing failed failure failures fixes gh
    code file files impl implementation task tasks step steps phase part remaining rest comments
    feedback findings thing things stuff session chat conversation untitled
"""
_VAGUE = frozenset(_VAGUE_WORDS.split())
_CHORE_WORDS = """
    local locally uncommitted staged unstaged pending existing remote origin upstream request
    requests resolve conflict conflicts amend stash status diff title desc description message
    update add make write file files run tests lint format clear exit 提交 推送
"""
_CHORES = frozenset(_CHORE_WORDS.split())


def is_fit(title: str) -> bool:
    """Tell whether a title names some work, with no swearing, paste or stripped part in it."""
    prose = _CODE.sub("code", title)
    is_spoiled = _RUDE.search(title) or language.MARKER.search(title) or _PASTED.search(prose)
    return not (is_spoiled or is_chore(title))


def is_chore(text: str) -> bool:
    """Tell whether a text asks only for routine, such as a commit or a pull request."""
    return titles.is_routine(w for w in language.content_words(text) if w not in _CHORES)


def from_request(request: str) -> str:
    """Return a request's opening sentence if it reads as a task by itself, else nothing.

    "Can you add a dark mode? It should…" gives "add a dark mode". A question, a complaint and
    "fix this" give nothing.
    """
    text = _TICKET.sub(_ticket, _COMMAND.sub("", titles.without_links(request).strip()))
    opening = next(iter(language.sentences(_without_lead(_MENTION.sub("", text)))), "")
    if _RUDE.search(opening) or _SHOUTED.search(opening):
        return ""
    whole = " ".join(opening.split()).rstrip(".:!?。：！？\\ ")
    return next(filter(_is_task, (whole, _CLAUSE_END.split(whole)[0].rstrip())), "")


def _without_lead(text: str) -> str:
    return _LEAD.sub("", text.replace("’", "'"), count=1)


def _ticket(address: re.Match[str]) -> str:
    return f"{'PR' if address[1] == 'pull' else 'issue'} {address[2]}"


def _is_task(text: str) -> bool:
    if not is_fit(text) or len(text) > _MAX_CHARS or text.endswith("…"):
        return False
    if _UNSPACED.search(text):
        is_brief = len(text) <= _MAX_UNSPACED_CHARS and not _UNSPACED_CHATTER.search(text)
        subject = language.words(_UNSPACED_VAGUE.sub("", _UNSPACED_WORK.sub("", text)))
        return is_brief and bool(subject and _UNSPACED_WORK.search(text))
    verb, _, rest = text.casefold().partition(" ")
    words = language.content_words(_PATH.sub("", rest))
    subject = [word for word in words if word not in _VAGUE and word not in _VERBS]
    has_subject = any(word.isdigit() or not titles.is_routine([word]) for word in subject)
    return verb.rstrip(":") in _VERBS and has_subject and not _POINTING.search(text)
