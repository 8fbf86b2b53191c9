"""Drawing a new course's cases on all cores, which is most of the first run's time."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial

from autograder.course import Course, Exercise
from autograder.judge import cases
from autograder.judge.pool import for_each_module
from autograder.judge.suites import Suites

# With fewer modules than this, starting processes costs more than it saves.
_WORTHWHILE = 4


def draw_missing(
    course: Course, exercises: Sequence[Exercise], announce: Callable[[str], None]
) -> None:
    missing = [e for e in exercises if not cases.location(course, e, hidden=True).exists()]
    if course.has_solutions and len({e.module for e in missing}) >= _WORTHWHILE:
        announce("Drawing the test cases. This happens once for a course.")
        list(for_each_module(partial(_draw, course), missing))


def _draw(course: Course, exercises: list[Exercise]) -> None:
    with closing(Suites(course)) as suites:
        for exercise in exercises:
            suites.ready(exercise, hidden=False)
            suites.ready(exercise, hidden=True)
