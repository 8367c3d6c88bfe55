"""Telling an English command from a report by its verb: "never deploy" from "never heard"."""

from amnesia.core.language import STOP_WORDS
from amnesia.core.lazy import pattern

_COMMANDS = """
    abbreviate abort accept access acknowledge act add address adhere adjust adopt aim alert align
    allow alter amend analyse analyze announce answer append apply approve archive argue ask assert
    assign assume attach attempt audit avoid await back backup base batch be begin benchmark bind
    bisect block bold bother branch break bring build bump bundle bypass cache call cancel cap
    capture cast catch change check checkout cherry choose cite clarify clean clear clone close code
    collect combine comment commit compare compile complete compose compress compute configure
    confirm connect consider consult contact continue convert copy correct count cover create credit
    cut debug declare decode default defer define delete depend deploy deprecate derive describe
    design destroy detect develop disable discard discuss display do document double downgrade
    download draft drop dry dump echo edit email embed emit enable encode encrypt end enforce ensure
    enter escape execute exclude exit expand explain explore export expose extend extract fail fake
    fall favor favour fetch file fill filter find finish fix flag flush focus follow force forget
    fork format forward gate give go grep ground group guard guess handle hardcode hard hash hide
    hit hold hotfix ignore implement import include increase increment indent index inform inject
    inline insert inspect install introduce invent invoke keep kill label launch lead leak leave let
    lie limit link lint list load lock log look loop lower maintain make mark mask match measure
    mention merge mirror mix mock monitor mount move mute name nest note omit open order output
    override overwrite pad page pair parse pass paste patch pause perform persist pick pin ping pipe
    place plan point poll post prefer prefix prepare prepend present preserve prevent preview print
    proceed produce profile prompt propose protect prove provide prune publish pull purge push put
    query queue quote raise rank reach read reason rebase reboot record redact redirect reduce
    refactor refer reference refresh refuse register reject release rely remember remind remove
    rename render repeat replace reply report request require research reset resolve respect respond
    restore restrict retry return reveal revert review revoke roll rotate round route run save say
    scan schedule scope scrub search secure seed select send serve set share ship shorten show shut
    sign silence skip sleep sort source speak spawn spell split squash ssh stage start stash state
    stay stick stop store stream strip structure stub style submit sudo suffix suggest supply
    support suppress surface swallow swap switch sync tag take talk target tear tell test think
    throw tidy time touch trace track treat trigger trim trust try turn type typecheck uninstall
    undo unwrap update upgrade upload use vendor version wait wake warn watch weaken widen wipe work
    wrap write
"""
COMMANDS = frozenset(_COMMANDS.split())

# Past forms that do not end in -ed, verbs of what happens to a person, and adverbs.
_REPORTS = """
    ate became been began bought broke broken brought built came caught chose chosen did done drew
    drove fell felt forgot forgotten found gave given gone got gotten grew had heard held hid hung
    kept knew known led left lost made meant met paid ran said sat saw seen sent shown slept sold
    spent spoke spoken stood stuck taught thought threw thrown told took taken understood was went
    were woke won wrote written
    appear come encounter feel get happen hate have hear know like love mean mind miss need notice
    receive see seem understand want wonder
    after again before once only quite
"""
_NO_COMMANDS = frozenset(_REPORTS.split())
_MAKES_A_VERB = pattern(r"\w{3,}(?:i[sz]e|ify|ate)")
_PREFIX = pattern(r"^(?:re|un|pre|auto|over)")
_INFLECTED = pattern(r"\w*(?:[^\Wsu]s|[^\We]ed|\w\wing)")
_OBJECT_OPENERS = frozenset({"a", "all", "an", "any", "each", "every", "my", "our", "the", "your"})
_IS_A_REPORT = pattern(r"(?:end up|run into|think about it|be(?:en)? (?:a|an|the|like))\b")
_WORD = pattern(r"[^\W_]+")


def is_verb(word: str) -> bool:
    """Tell whether a lower-case word is a verb in the form that a command takes."""
    is_listed = word in COMMANDS or _PREFIX.sub("", word) in COMMANDS
    return is_listed or bool(_MAKES_A_VERB.fullmatch(word))


def opens_with_command(text: str) -> bool:
    """Tell whether a text starts with an imperative. An unknown verb needs "the" or its like."""
    found = _WORD.findall(text.lower())[:4]
    if found and (found[0].endswith("ly") or found[0] in {"auto", "pre", "re"}):
        found = found if is_verb(found[0]) else found[1:]
    if not found or _IS_A_REPORT.match(" ".join(found)):
        return False
    verb, *rest = found
    has_object = bool(rest) and rest[0] in _OBJECT_OPENERS
    is_possible = verb.isalpha() and verb not in _NO_COMMANDS and not _INFLECTED.fullmatch(verb)
    return is_verb(verb) or (has_object and is_possible and verb not in STOP_WORDS)
