"""Reading times as GitHub, nbgrader, Moodle and spreadsheets write them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from autograder.course.assignments import on_the_clock

EXAMPLE = "2026-10-23 17:00"


def read_time(text: str, zone: tzinfo, latest: bool = False) -> datetime:
    """A time that names no zone is in `zone`. Raises ValueError where it would have to guess."""
    text = re.sub(r" ?(UTC|GMT)(?=[+-]\d)", "", text.strip())
    time = None
    if re.search(r"\d:\d\d", text):
        with suppress(ValueError):
            time = datetime.fromisoformat(re.sub(" UTC$", "Z", text))
        time = time or _read_loosely(text, zone)
    if time is None or not 1990 < time.year < 9000:
        raise ValueError(f"{text!r} is not a date with a time, such as {EXAMPLE}")
    return time.astimezone(zone) if time.tzinfo else on_the_clock(time, zone, latest)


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
