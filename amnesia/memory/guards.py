"""Guards: the commands and paths that a belief forbids. Only the person sets or lifts one."""

import shlex
from collections.abc import Iterable, Sequence

from amnesia.core import language
from amnesia.core.belief import (
    CONFIRMED_ORIGINS,
    CURRENT,
    PERSON,
    Author,
    Belief,
    Claim,
    Origin,
)
from amnesia.core.calls.patterns import COMMAND, PATH, PROGRAM, words_of
from amnesia.core.errors import AmnesiaError, UsageError
from amnesia.core.lazy import pattern
from amnesia.core.strip import vocabulary
from amnesia.core.strip.shell import OPAQUE, commands_in
from amnesia.core.strip.stripper import Stripper
from amnesia.memory import triggers
from amnesia.memory.versions import as_seen
from amnesia.memory.write_log import Act
from amnesia.store import Store

MAX_GUARDS = 20
_MAX_CHARS = 200
_MAX_STARS = 4
_PROGRAM = pattern(r"[\w./+-]*\w[\w./+-]*")
_NOT_RELATIVE = pattern(r"[/~]|[A-Za-z]:|(?:.*/)?\.\.(?:/|\Z)")
_CONDITION = pattern(r"\b(?:unless|until|without|before|after|when|while|if|except|only|first)\b")
_CODE_SPAN = pattern(r"`([^`]+)`")
_DOING = """
    run use call invoke execute edit modify change touch write overwrite directly manually hand
    ever again bare plain command file folder directory yourself
"""


def checked(commands: Iterable[str], globs: Iterable[str]) -> list[str]:
    """Turn what the person typed into patterns, and refuse what would never match or be kept."""
    found = [*(COMMAND + _command(c) for c in commands), *(PATH + _glob(g) for g in globs)]
    for guard in found:
        if len(guard) > _MAX_CHARS:
            raise UsageError(f"A guard has at most {_MAX_CHARS} characters. Give its first words.")
        if Stripper().text(guard, typed=False) != guard:
            raise UsageError(
                "A guard is stored, so it can hold no secret or absolute path. Leave that part out."
            )
    return list(dict.fromkeys(found))


def guardable(
    store: Store, belief_id: str, *, author: Author, version: str | None = None
) -> Belief:
    """Find a belief whose guards are to change, and refuse if they cannot."""
    if author != PERSON:
        raise AmnesiaError("Only you can set or lift a guard. Run this outside an agent's shell.")
    belief = as_seen(store, belief_id, version)
    if belief.status not in CURRENT or belief.origin is Origin.MEASURED:
        what = "a count" if belief.status in CURRENT else belief.status
        raise UsageError(
            f"{belief.short_id} is {what}. Save a rule with `remember` and guard that."
        )
    return belief


def add(
    store: Store,
    belief_id: str,
    wanted: Sequence[str],
    *,
    author: Author,
    version: str | None = None,
) -> Belief:
    """Add guards. The belief becomes the person's own, so that no pass or import can retire it."""
    with store.writing():
        belief, act = (
            guardable(store, belief_id, author=author, version=version),
            Act(store, author),
        )
        guards = tuple(dict.fromkeys((*belief.guards, *wanted)))
        if len(guards) > MAX_GUARDS:
            raise UsageError(f"A belief has at most {MAX_GUARDS} guards. Use a wider pattern.")
        if belief.origin not in CONFIRMED_ORIGINS:
            belief = act.confirm(belief)
        if belief.author.is_imported and not belief.guards:
            own = Claim(belief.text, belief.type, belief.project, author, origin=Origin.STATED)
            belief = act.claim(belief.key, own)
        return act.guard(belief, guards)


def lift(
    store: Store,
    belief_id: str,
    unwanted: Sequence[str],
    *,
    author: Author,
    version: str | None = None,
) -> Belief:
    """Lift these guards or, if none is named, all."""
    with store.writing():
        belief = guardable(store, belief_id, author=author, version=version)
        if not belief.guards or not set(unwanted) <= set(belief.guards):
            has = f"only {options(belief.guards)}" if belief.guards else "no guard"
            raise UsageError(f"{belief.short_id} has {has}. `amnesia guard` lists them all.")
        kept = (guard for guard in belief.guards if unwanted and guard not in unwanted)
        return Act(store, author).guard(belief, tuple(kept))


def options(guards: Iterable[str]) -> str:
    """Write guards as the options of `amnesia guard`."""
    return " ".join(f"--{k} {shlex.quote(v)}" for k, _, v in (g.partition(":") for g in guards))


def in_words(guard: str) -> str:
    kind, _, value = guard.partition(":")
    return f"changes to {value}" if f"{kind}:" == PATH else f"`{value}`"


def implied_by(belief: Belief) -> list[str]:
    """Find the guards that a rule asks for: what it forbids by name, outright and always."""
    named = [
        t.replace(PROGRAM, COMMAND, 1) for t in (*belief.triggers, *triggers.named_in(belief.text))
    ]
    spans = [s for s in _CODE_SPAN.findall(belief.text) if s.split(" ")[0] in vocabulary.KNOWN]
    found = []
    for sentence in language.sentences(language.normal(belief.text)):
        for clause in () if _CONDITION.search(sentence) else language.denied_parts(sentence):
            for part in clause.split(" or "):
                subject = language.subject(part) - language.stems(_DOING)
                tools = [word for word in language.words(part) if word in triggers.UNMISTAKABLE]
                for guard in (*(COMMAND + text for text in (*spans, *tools)), *named):
                    if _is_all_of(subject, guard):
                        found.append(guard)
                        break
    return [guard for guard in dict.fromkeys(found) if is_settable(guard)]


def _is_all_of(subject: frozenset[str], guard: str) -> bool:
    """Tell whether a clause forbids what a guard names. "Never push" may leave out `git`."""
    kind, _, value = guard.partition(":")
    spellings = (value, value.partition(" ")[2]) if guard.startswith(COMMAND) else (value,)
    is_call = f"{kind}:" in {COMMAND, PATH}
    return is_call and bool(subject) and subject in map(language.subject, spellings)


def is_settable(guard: str) -> bool:
    value = [guard.partition(":")[2]]
    try:
        return [guard] == (checked([], value) if guard.startswith(PATH) else checked(value, []))
    except UsageError:
        return False


def _command(typed: str) -> str:
    try:
        words_of(COMMAND + typed)
    except ValueError:
        raise UsageError(f"{typed!r} has a quote that is never closed. Close it.") from None
    match commands_in(typed.strip().removeprefix("$ "), ""):
        case [only] if only.words and not only.written and _PROGRAM.fullmatch(only.words[0]):
            if not {OPAQUE, "*", "$", "\n"} & set("".join(only.words)):
                return shlex.join(only.words)
    raise UsageError(
        f"{typed!r} is not one plain command. Give its first words, as in 'git push "
        "--force': no pipe, variable or `*`, since whatever follows matches anyway."
    )


def _glob(typed: str) -> str:
    glob = typed.strip().replace("\\", "/").removeprefix("./")
    if _NOT_RELATIVE.match(glob) or not glob.strip("./") or not glob.isprintable():
        raise UsageError(
            f"{typed!r} is no path within a project. Give a name or the end of a path, as in "
            "'.env*' or 'migrations/'."
        )
    if "{" in glob or glob.replace("**", "*").count("*") > _MAX_STARS:
        raise UsageError(f"A path has no braces and at most {_MAX_STARS} stars. Guard each apart.")
    return glob
