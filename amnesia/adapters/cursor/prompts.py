"""What Cursor puts around a prompt in its transcripts, and when it says that it was sent."""

from datetime import datetime, timedelta, timezone

from amnesia.adapters.fields import moment
from amnesia.core.lazy import pattern

_QUERY = pattern(r"(?s)<user_query>(.*?)</user_query>")
# What is typed starts on a line of its own.
_FOLLOW_UP = pattern(r"</system_notification>\s*<user_query>(?!\s)")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_TIMESTAMP = pattern(
    rf"<timestamp>\s*(?:\w+,\s)?(?P<month>{'|'.join(_MONTHS)})\w*\s(?P<day>\d\d?),\s(?P<year>\d{{4}})"
    r"(?:,|\sat)\s(?P<hour>\d\d?):(?P<minute>\d\d)(?::\d\d)?\s?(?P<half>[AP]M)?"
    r"\s\((?:UTC|GMT)(?:(?P<sign>[+-])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?)?\)\s*</timestamp>"
)


def query(message: str) -> str:
    """Return a user message without its context. One with images is unwrapped at ingest."""
    return "\n".join(_QUERY.findall(message)).strip() if message.startswith("<") else message


def is_follow_up(message: str) -> bool:
    """Tell whether Cursor sent this message itself, because a background task ended."""
    return message.startswith("<") and bool(_FOLLOW_UP.search(message))


def sent_at(message: str) -> int:
    """Read a time such as `Monday, Mar 2, 2026, 2:30 PM (UTC+5:30)` above the query; else 0."""
    found = _TIMESTAMP.search(message.partition("<user_query>")[0])
    if not (found and message.startswith(("<", "[Image]"))):
        return 0
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + (12 if found["half"] == "PM" else 0)
    offset = timedelta(hours=int(found["hours"] or 0), minutes=int(found["minutes"] or 0))
    day = int(found["year"]), _MONTHS.index(found["month"]) + 1, int(found["day"])
    try:
        zone = timezone(-offset if found["sign"] == "-" else offset)
        return moment(datetime(*day, hour, int(found["minute"]), tzinfo=zone).isoformat())
    except ValueError:
        return 0
