"""The days that a question names, in English or as an ISO date."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from amnesia.core.dates import FORMS, MONTH, YEAR, named, recent
from amnesia.core.period import EARLIEST_DAY, LATEST_DAY, Period, Zone

# Alone, "may" and "march" are verbs, and a year is any number.
_AFTER_PREPOSITION = (rf"(?:in|during|last) {MONTH}", rf"(?:in|during) {YEAR}")


class Dated(NamedTuple):
    period: Period | None
    rest: str
    """The question without the words that name the days."""


def split_date(question: str, today: date, zone: Zone) -> Dated:
    for found, first, last in _readings(question, today):
        if EARLIEST_DAY <= first <= LATEST_DAY:
            rest = f"{question[: found.start()]} {question[found.end() :]}"
            return Dated(Period(first, last, zone), rest)
    return Dated(None, question)


def _readings(question: str, today: date) -> Iterator[tuple[re.Match[str], date, date]]:
    lowered = question.lower()
    # Compiling the forms takes longer than a search, and most questions name no day.
    may_name_one = re.search(rf"\d|\b{MONTH}", lowered, re.ASCII)
    for form in (*FORMS, *_AFTER_PREPOSITION) if may_name_one else ():
        if found := _find(form, question):
            with suppress(ValueError):  # such as 31 June
                yield found, *named(today, **found.groupdict())
    for words, days in recent(today).items():
        if words in lowered and (found := _find(words, question)):
            yield found, *days


def _find(form: str, question: str) -> re.Match[str] | None:
    """Find a date that is not inside a name, such as `report-2026-03.csv`."""
    return re.search(rf"(?<![\w./-]){form}(?![\w/-]|\.\w)", question, re.IGNORECASE | re.ASCII)
