"""Publishing solutions. It cannot be undone, so it is refused while marks can still be earned."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta

from autograder.authoring.contents import solution_text
from autograder.course import Course
from autograder.course.assignments import Assignment
from autograder.course.files import PUBLISHED, Files
from autograder.errors import InputError
from autograder.study.solution import as_published


def published_files(
    course: Course,
    modules: Sequence[str],
    released: Sequence[str],
    extended: Mapping[str, datetime],
) -> Files:
    """Return these modules' solutions, unless an assignment or an extension is still open."""
    for module in modules:
        if module not in released:
            raise InputError(f"Students do not have {module}. Release it first, with --only.")
        for name, assignment in course.settings.assignments.items():
            is_set = module in {e.module for e in course.select(assignment.modules)}
            is_set |= not assignment.modules
            if is_set and (why := _why_open(course, assignment, extended.get(name))):
                raise InputError(
                    f"Nothing was released, because {module} is part of {name}, {why}. Publishing "
                    "cannot be undone, so wait until then."
                )
    return {
        PUBLISHED.format(module=name): as_published(solution_text(course, name), name).encode()
        for name in modules
    }


def _why_open(course: Course, assignment: Assignment, extended: datetime | None) -> str | None:
    if (due := assignment.due) is None:
        return None
    last, now = max(due, extended or due), datetime.now(UTC)
    if not (days_late := assignment.days_late(now, last)):
        return f"which is {'due' if last == due else 'extended until'} {last:%Y-%m-%d %H:%M %Z}"
    # A policy that never reaches zero has no end to wait for.
    charged = next((n for n in range(1, 367) if assignment.late.share_lost(n) >= 1), 1)
    if days_late < (days := charged + course.settings.term.late_days):
        end = last + timedelta(days=days - 1, minutes=assignment.late.grace_minutes)
        return f"where late work earns marks until {end:%Y-%m-%d %H:%M %Z}"
    return None
