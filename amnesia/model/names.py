"""The names under which a client's name for a model may stand in a list of prices."""

import re
from collections.abc import Iterator

FAST = "fast"

# A gateway puts a vendor or region before a model's name, and Bedrock a version after it.
_GATEWAY = re.compile(r"^.*/|^(?:[a-z-]+\.)?anthropic\.|-v\d+:\d+$")
# Only in these families: elsewhere, as in qwen3-max or phi3:medium, such a word is another model.
_HAS_MODES = re.compile(r"gpt-\d|o\d|claude-|gemini-|grok-")
_MODE = re.compile(
    r"(?:[-_:@ ]| ?[(\[])"
    rf"(?:none|off|minimal|low|medium|(?:x|x-|extra-)?high|max|ultra|thinking|{FAST})[)\]]?$"
)
_VERSION_FIRST = re.compile(r"^claude-([4-9](?:\.\d+)?)-([a-z]+)")


def without_modes(model: str) -> Iterator[str]:
    """Yield a name in lower case, and then with one less effort or speed at its end each time.

    `gpt-5.1-codex-max-high` gives itself, `gpt-5.1-codex-max` and `gpt-5.1-codex`.
    """
    yield (name := model.casefold())
    while _HAS_MODES.match(_GATEWAY.sub("", name)) and (mode := _MODE.search(name)):
        yield (name := name[: mode.start()])


def is_fast(model: str) -> bool:
    """Tell whether the name asks for the fast tier, as `gpt-5.5-high-fast` does."""
    *with_a_mode, _ = without_modes(model)
    return any(name.endswith(FAST) for name in with_a_mode)


def vendor_names(model: str) -> Iterator[str]:
    """Yield what the vendor may call a model, the closest first."""
    for name in (_GATEWAY.sub("", longer) for longer in without_modes(model)):
        if ":" in name:  # a local or free copy, such as deepseek-r1:8b, which no vendor served
            continue
        yield name
        if _VERSION_FIRST.match(name):  # Cursor's claude-4.5-sonnet
            yield _VERSION_FIRST.sub(r"claude-\2-\1", name)
        if name.startswith("gemini-"):
            yield f"{name}-preview"
