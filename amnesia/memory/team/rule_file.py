"""One team rule as a small TOML file.

A file is named for its content, so that two people can share at once without a conflict.
"""

import re
import tomllib
from typing import NamedTuple

from amnesia.core import language, phrases
from amnesia.core.belief import MAX_TEXT_CHARS, Belief, Claim, Type
from amnesia.core.errors import UneditableError
from amnesia.core.strip.stripper import Stripper
from amnesia.core.timeline import digest, hexadecimal
from amnesia.memory import triggers
from amnesia.memory.instruction_files.sources import storable

SUFFIX = ".toml"
MAX_BYTES = 16 << 10
TYPES = tuple(kind for kind in Type if kind is not Type.PREFERENCE)

_KEYS = {"rule", "reason", "type", "triggers"}
_REASON = re.compile(r" (?=because )|, (?=so that )")
_WORDS_IN_NAME = 5
_MAX_SLUG_CHARS = 40


class Rule(NamedTuple):
    text: str
    """The rule with its reason, as it is served."""
    type: Type
    triggers: tuple[str, ...]

    @classmethod
    def of(cls, belief: Belief | Claim) -> "Rule":
        return cls(belief.text, belief.type, belief.triggers)

    @property
    def wording(self) -> str:
        return language.sentence_key(self.text)

    @property
    def file_name(self) -> str:
        """Name it by all that it holds, so that two people's files are equal or do not collide."""
        words = (word for word in language.words(self.text) if re.fullmatch("[a-z]+", word))
        slug = "-".join([*words][:_WORDS_IN_NAME])[:_MAX_SLUG_CHARS].rstrip("-")
        mark = hexadecimal(digest(self.text, str(self.type), *self.triggers))[:6]
        return f"{slug or self.type}-{mark}{SUFFIX}"

    def as_toml(self) -> str:
        import tomlkit

        rule, reason = [*_REASON.split(self.text, 1), ""][:2]
        if _joined(rule, reason) != self.text:
            rule, reason = self.text, ""
        fields = {"rule": rule, "reason": reason, "type": str(self.type), "triggers": self.triggers}
        return tomlkit.dumps({name: value for name, value in fields.items() if value})


def require_readable(name: str, size: int, *, is_file: bool) -> None:
    if not is_file:
        raise UneditableError("is a link or a folder, not a rule's own file.")
    if not name.lower().endswith(SUFFIX):
        raise UneditableError(f"does not end in {SUFFIX}, as a rule's file does.")
    if size > MAX_BYTES:
        raise UneditableError(f"is over {phrases.size(MAX_BYTES)}. Keep one rule to a file.")


def parse(content: str, stripper: Stripper) -> tuple[Rule, list[str]]:
    """Read a rule, and list what the file holds besides. `content` was decoded leniently."""
    if "\ufffd" in content:
        raise UneditableError("is not UTF-8 text. Save it as UTF-8.")
    try:
        fields = tomllib.loads(content.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise UneditableError(f"is not valid TOML: {error}.") from error
    rule, reason = fields.get("rule"), fields.get("reason", "")
    kind, given = str(fields.get("type", Type.CONVENTION)).strip(), fields.get("triggers", [])
    if not (isinstance(rule, str) and isinstance(reason, str)):
        raise UneditableError('needs a line rule = "...", and any reason in quotes too.')
    if kind.lower() not in TYPES:
        raise UneditableError(f"needs one of these types: {', '.join(TYPES)}.")
    if not (isinstance(given, list) and all(isinstance(item, str) for item in given)):
        raise UneditableError('needs its triggers as a list, such as ["program:git push"].')
    text = _joined(" ".join(rule.split()), " ".join(reason.split()))
    if len(text) > MAX_TEXT_CHARS:
        raise UneditableError(f"has over {MAX_TEXT_CHARS:,} characters. Split it into several.")
    if not (storable(stripper, rule) and (text := storable(stripper, text))):
        raise UneditableError("has an empty rule, or no rule left without its private parts.")
    sound = triggers.well_formed(given, stripper)
    ignored = [*sorted(fields.keys() - _KEYS), *(item for item in given if item not in sound)]
    return Rule(text, Type(kind.lower()), sound), list(map(stripper.label, ignored))


def _joined(rule: str, reason: str) -> str:
    if not reason:
        return rule
    if reason.startswith("because"):
        return f"{rule.rstrip('.')} {reason}"
    if reason[0].islower():
        return f"{rule.rstrip('.,')}, {reason}"
    return f"{rule} {reason}" if rule.endswith(tuple(".!?。")) else f"{rule}. {reason}"
