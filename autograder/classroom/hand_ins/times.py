"""Reading times as GitHub, nbgrader, Moodle and spreadsheets write them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from autograder.course.assignments import on_the_clock

EXAMPLE = "2026-10-23 17:00"
_NUMERIC_DATE = re.compile(r"(?<![\d/.:-])(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)\b")


def read_time(text: str, zone: tzinfo, latest: bool = False) -> datetime:
    """Read a time, in `zone` unless it names one. Raise ValueError rather than guess."""
    text = re.sub(r" ?(UTC|GMT)(?=[+-]\d)", "", text.strip())
    time = None
    if re.search(r"\d:\d\d", text):
        with suppress(ValueError):
            time = datetime.fromisoformat(re.sub(" UTC$", "Z", text))
        time = time or _read_loosely(text, zone)
    if time is None or not 1990 < time.year < 9000:
        raise ValueError(f"{text!r} is not a date with a time, such as {EXAMPLE}")
    return time.astimezone(zone) if time.tzinfo else on_the_clock(time, zone, latest)


def timestamp(text: str) -> float:
    """Return a number by which times sort, or 0 if the text is not a time."""
    with suppress(ValueError):
        return read_time(text, UTC).timestamp()
    return 0


def with_one_order(texts: Sequence[str]) -> list[str]:
    """Put the year first in a column of dates, if one such as 25/10/2026 shows their order."""
    dates = [found for text in texts if (found := _NUMERIC_DATE.search(text))]
    day_first, month_first = (any(int(date[group]) > 12 for date in dates) for group in (1, 3))
    if day_first == month_first:
        return list(texts)

    def reorder(date: re.Match[str]) -> str:
        day, month = (date[1], date[3]) if day_first else (date[3], date[1])
        return f"{date[4] if len(date[4]) == 4 else '20' + date[4]}-{month:0>2}-{day:0>2}"

    return [_NUMERIC_DATE.sub(reorder, text, count=1) for text in texts]


def show_time(time: datetime) -> str:
    return f"{time.day} {time:%b %Y, %H:%M}{f':{time:%S}' if time.second else ''} {time:%Z}"


def _read_loosely(text: str, zone: tzinfo) -> datetime | None:
    from dateutil import parser

    year_first = bool(re.match(r"\d{4}\D", text))
    try:
        # Whatever the text leaves open comes out differently in these two readings.
        one, other = (
            parser.parse(text, default=default, dayfirst=day_first, ignoretz=True)
            for default, day_first in (
                (datetime(2000, 1, 1), False),
                (datetime(2004, 3, 3), not year_first),
            )
        )
    except (ValueError, OverflowError):
        return None
    if one != other:
        raise ValueError(f"{text!r} could mean more than one date; write it like {EXAMPLE}")

    def find_zone(name: str | None, offset: int | None) -> tzinfo | None:
        if offset is not None:
            return timezone(timedelta(seconds=offset)) if offset else UTC
        if name not in (None, one.replace(tzinfo=zone).tzname()):
            raise ValueError(f"{text!r} names an unknown time zone; give an offset such as -05:00")
        return None

    return one.replace(tzinfo=parser.parse(text, tzinfos=find_zone).tzinfo)
