"""Reading fields of untrusted JSON: a value of the wrong type counts as absent."""

from datetime import UTC, datetime
from typing import Any

from amnesia.core.timeline import SECOND

Record = dict[str, Any]

# A time outside 2001 to 2096 comes from an unset or broken clock.
_EARLIEST = 10**12
_LATEST = 4 * 10**12
_MAX_COUNT = 10**12


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def label(value: object) -> str:
    """Read a name that is fit to keep in a reader's state, which is stored as it is."""
    from amnesia.core.strip.stripper import Stripper  # listing files needs none of it

    return Stripper().label(string(value))


def mapping(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def records(value: object) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def integer(value: object) -> int | None:
    """Read a whole number, which may be written as `2.0` or `"2"`."""
    if type(value) is int:
        return value
    try:
        return int(value) if isinstance(value, str | float) else None
    except (ValueError, OverflowError):
        return None


def count(value: object) -> int:
    number = value if type(value) is int else integer(value) or 0
    return number if 0 <= number < _MAX_COUNT else 0


def moment(value: object) -> int:
    """Convert an ISO time, or epoch seconds or milliseconds, to milliseconds; else give 0."""
    if isinstance(value, str):
        try:
            parsed = datetime.fromisoformat(value)
        except ValueError:
            return moment(int(value)) if value.isdecimal() and len(value) in {10, 13} else 0
        at = (parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)).timestamp() * SECOND
    elif isinstance(value, int | float):
        at = value if value >= _EARLIEST else value * SECOND
    else:
        return 0
    return round(at) if _EARLIEST <= at < _LATEST else 0


def blocks(content: object) -> list[Record]:
    """Read a message's content as a list of blocks, even if it is a string or a single block."""
    if type(content) is list and len(content) == 1 and type(content[0]) is dict:
        return content  # nearly always
    items = content if isinstance(content, list) else [content]
    return [
        {"type": "text", "text": item} if isinstance(item, str) else item
        for item in items
        if isinstance(item, str | dict)
    ]


def plain_text(content: object) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(text for block in blocks(content) if (text := string(block.get("text"))))


def element(text: str, tag: str) -> str:
    """Return what stands inside the first `<tag>`."""
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()
