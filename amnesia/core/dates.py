"""Reading days as people type them, in English or year first."""

import re
from contextlib import suppress
from datetime import date, timedelta

from amnesia.core.errors import UsageError
from amnesia.core.period import EARLIEST_DAY, LATEST_DAY, Zone, now
from amnesia.core.phrases import WEEKDAYS

Days = tuple[date, date]
"""A first and a last day."""

_MONTHS = "january february march april may june july august september october november december"
_NUMBERS = {name[:end]: n for n, name in enumerate(_MONTHS.split(), 1) for end in (3, None)}
_NUMBERS["sept"] = 9
MONTH = rf"(?P<month>{'|'.join(_NUMBERS)})\b"
YEAR = r"(?P<year>20\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
FORMS = (
    rf"{YEAR}-(?P<month>\d\d)(?:-(?P<day>\d\d))?",
    rf"{_DAY} (?:of )?{MONTH}(?:,? ?{YEAR})?",
    rf"{MONTH} {_DAY}(?:,? ?{YEAR})?",
    rf"{MONTH},? (?:of )?{YEAR}",
)
"""The ways to write a day or month that are a date wherever they stand, even in a sentence."""

_NUMERIC = r"(?P<year>\d{4})(?:[-/.](?P<month>\d\d?)(?:[-/.](?P<day>\d\d?))?)?"
_LENGTHS = {"day": 1, "week": 7}
_COUNT = r"(?P<count>\d{1,4}) ?(?P<unit>day|week)s?"


def parse_ends(since: str | None, until: str | None, zone: Zone) -> tuple[date | None, date | None]:
    """Parse a period's ends. Of several days, `since` takes the first and `until` the last."""
    today = zone.day(now())
    first = None if since is None else parse_days(since, today)[0]
    last = None if until is None else parse_days(until, today)[1]
    if first and last and last < first and _weekday(_plain(until or "")) is not None:
        last += timedelta(7)  # "monday" until "friday", typed on a Wednesday
    return first, last


def parse_days(text: str, today: date) -> Days:
    """Parse a day, week, month or year. A name alone is the last such that has begun."""
    words = _plain(text)
    try:
        first, last = recent(today).get(words) or _relative(words, today) or _dated(words, today)
    except ValueError:
        raise UsageError(
            f"{text!r} is not a day. Write it year first, as in 2026-03-31 or 2026-03, or in "
            "words, as in yesterday, tuesday, last week or 3 march."
        ) from None
    if not EARLIEST_DAY <= first <= LATEST_DAY:
        raise UsageError(
            f"{text!r} is out of range. Use a day from {EARLIEST_DAY} to {LATEST_DAY}."
        )
    return first, min(last, today) if first <= today else last


def named(today: date, year: str = "", month: str = "", day: str = "") -> Days:
    """Return the first and last days named. Without a year, take the last that has begun."""
    if not month:
        return date(int(year), 1, 1), date(int(year), 12, 31)
    first = date(int(year or today.year), _NUMBERS.get(month.lower()) or int(month), int(day or 1))
    if not year and first > today:
        first = first.replace(year=first.year - 1)
    return first, first if day else (first + timedelta(31)).replace(day=1) - timedelta(1)


def recent(today: date) -> dict[str, Days]:
    """Map the phrases for recent days to those days. A week starts on Monday."""
    yesterday, monday = today - timedelta(1), today - timedelta(today.weekday())
    last_month = today.replace(day=1) - timedelta(1)
    return {
        "today": (today, today),
        "yesterday": (yesterday, yesterday),
        "this week": (monday, today),
        "last week": (monday - timedelta(7), monday - timedelta(1)),
        "this month": (today.replace(day=1), today),
        "last month": (last_month.replace(day=1), last_month),
        "this year": (date(today.year, 1, 1), today),
        "last year": named(today, str(today.year - 1)),
    }


def _plain(text: str) -> str:
    """Reduce to lowercase words. A hyphen joins them where a shell would split at a space."""
    return " ".join(re.sub(r",|(?<=[a-z])[-_]|[-_](?=[a-z])", " ", text.lower()).split())


def _weekday(word: str) -> int | None:
    starts = (n for n, name in enumerate(WEEKDAYS) if name.lower().startswith(word))
    return next(starts, None) if word[2:] else None


def _relative(words: str, today: date) -> Days | None:
    if found := re.fullmatch(rf"(?:last|past) {_COUNT}", words):
        length = int(found["count"]) * _LENGTHS[found["unit"]]
        return (today - timedelta(length - 1), today) if length else None
    which, _, name = words.rpartition(" ")
    if found := re.fullmatch(rf"{_COUNT} ago", words):
        back = int(found["count"]) * _LENGTHS[found["unit"]]
    elif (weekday := _weekday(name)) is None or which not in {"", "last", "this"}:
        return None
    elif which == "this":
        back = today.weekday() - weekday
    else:
        back = (today.weekday() - weekday) % 7 or (7 if which else 0)
    return today - timedelta(back), today - timedelta(back)


def _dated(words: str, today: date) -> Days:
    with suppress(ValueError):
        return date.fromisoformat(words), date.fromisoformat(words)
    for form in (*FORMS, _NUMERIC, MONTH):
        if found := re.fullmatch(form, words, re.ASCII):
            return named(today, **found.groupdict(""))
    raise ValueError(words)
