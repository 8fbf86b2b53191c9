"""Assignments: a set of modules, a deadline and a late policy; and how they add up."""

import math
import re
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from msgspec import Meta, Struct

_EXAMPLE = 'Write, for example: deadline = "2026-10-23 17:00" and time_zone = "Europe/London"'


class LatePolicy(Struct, frozen=True, forbid_unknown_fields=True):
    """What late work loses."""

    # Of the mark earned, for each day or part of a day.
    percent_per_day: Annotated[float, Meta(ge=0, le=100)] = 0
    grace_minutes: Annotated[float, Meta(ge=0, le=1e6)] = 0
    zero_after_days: Annotated[int, Meta(ge=0)] | None = None

    def share_lost(self, days_late: int) -> float:
        if self.zero_after_days is not None and days_late > self.zero_after_days:
            return 1.0
        return min(1.0, days_late * self.percent_per_day / 100)


class Term(Struct, frozen=True, forbid_unknown_fields=True):
    """How a term's assignments add up to a total."""

    # How many of each student's lowest marks are left out of the total.
    drop_lowest: Annotated[int, Meta(ge=0)] = 0
    # Days late that cost nothing, over the whole term.
    late_days: Annotated[int, Meta(ge=0)] = 0
    # A student under this percentage is listed as falling behind.
    behind_below: Annotated[float, Meta(ge=0, le=100)] = 50


class Assignment(Struct, frozen=True, forbid_unknown_fields=True):
    """A set of modules that is handed in together, with its deadline."""

    title: str = ""
    modules: tuple[str, ...] = ()
    # Grading this folder or zip, relative to the course, chooses this assignment.
    submissions: str | None = None
    deadline: Any = None  # text, or TOML's own date and time
    time_zone: str | None = None
    late: LatePolicy = LatePolicy()
    # Its share of the term's total, beside the other weights. By default, its points.
    weight: Annotated[float, Meta(ge=0, lt=1e9)] | None = None
    droppable: bool = True
    # Whether one member hands in for the roster's group; or a file that lists the groups.
    groups: bool | str | None = None
    # The address of its page in Canvas, for `canvas pull` and `canvas push`.
    canvas_url: str = ""
    # The heading of its column in Canvas, if that is not its title.
    canvas_column: str = ""
    # Whether Canvas has "Assign grades to each student individually" on for its groups.
    canvas_individual_grades: bool = False

    def __post_init__(self) -> None:
        if self.due is None and self.late != LatePolicy():
            raise ValueError(f"A late policy needs a deadline. {_EXAMPLE}")

    @property
    def is_sample(self) -> bool:
        """Whether it is the stock course's, for its sample class, which counts in no total."""
        return self.submissions == "examples/class" and self.weight is None

    @property
    def due(self) -> datetime | None:
        """The deadline, in the assignment's time zone."""
        if self.deadline is None:
            return None
        text = str(self.deadline).strip()
        try:
            due = datetime.fromisoformat(text) if re.search(r"\d[ T]\d\d:", text) else None
        except ValueError:
            due = None
        if due is None:
            raise ValueError(f"The deadline {text!r} is not a date with a time. {_EXAMPLE}")
        if self.time_zone is None:
            if due.tzinfo is None:
                raise ValueError(f"The deadline {text!r} has no time zone. {_EXAMPLE}")
            return due
        try:
            zone = ZoneInfo(self.time_zone)
        except (KeyError, ValueError, OSError):
            raise ValueError(f"There is no time zone {self.time_zone!r}. {_EXAMPLE}") from None
        return due.astimezone(zone) if due.tzinfo else on_the_clock(due, zone, latest=True)

    def days_late(self, submitted: datetime, due: datetime) -> int:
        """Count the days begun since `due`. They follow its clock, so one may last 23 hours."""
        grace = timedelta(minutes=self.late.grace_minutes)
        counted = (submitted.astimezone(UTC) - grace).replace(microsecond=0)
        # A deadline given to the minute lasts through that minute. TOML's own must have seconds.
        has_seconds = isinstance(self.deadline, str) and re.search(r":\d\d:\d\d", self.deadline)
        if not due.second and not (has_seconds and due == self.due):
            counted = counted.replace(second=0)
        if counted.timestamp() <= due.timestamp():
            return 0
        return max(1, math.ceil((counted.astimezone(due.tzinfo) - due) / timedelta(days=1)))


def on_the_clock(time: datetime, zone: tzinfo, latest: bool) -> datetime:
    """Put a local time in its zone, choosing one of two readings when the clocks change."""
    readings = [time.replace(tzinfo=zone, fold=fold) for fold in (0, 1)]
    return (max if latest else min)(readings, key=datetime.timestamp)
