"""The floor: the time inside a submission's own functions, on the cases that grading uses."""

import functools
import time
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import Any
from unittest import mock

from autograder.course import Course
from autograder.intake.reader import read_submission
from autograder.judge.suites import Suites
from autograder.sandbox.worker import calls
from autograder.sandbox.worker.loader import Loader
from autograder.sandbox.worker.questions import Questions
from autograder.testing.code import bound_remote
from autograder.testing.formulas import formula


class Clock:
    def __init__(self) -> None:
        self.seconds = 0.0
        self.count = 0

    def timing(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function, updated=())
        def timed(*args: Any, **kwargs: Any) -> Any:
            start, before = time.perf_counter(), self.seconds
            try:
                return function(*args, **kwargs)
            finally:
                self.seconds = before + time.perf_counter() - start  # a nested call counts once
                self.count += 1

        return timed


def floor(course: Course, students: Iterable[Path]) -> list[tuple[float, int]]:
    """Find the seconds and the number of calls for each submission."""
    with closing(Suites(course)) as suites, suites.session.active():
        for exercise in course.exercises.values():
            suites.specification(exercise)
        return [_time(suites, student) for student in students]


def _time(suites: Suites, student: Path) -> tuple[float, int]:
    course, inside, crossing = suites.course, Clock(), Clock()
    resolve, call_back = calls.resolve, crossing.timing(Questions.call)

    def call_directly(asker: Questions, number: int, args: Any, kwargs: Any) -> object:
        """Leave out the grader's work in calling a function that the test passed."""
        if isinstance(function := bound_remote().callbacks[number], formula):
            return function(*args, **kwargs)
        return call_back(asker, number, args, kwargs)

    loader = Loader(read_submission(student, course).sources, package="_timed")
    with (
        mock.patch.object(calls, "resolve", lambda *where: inside.timing(resolve(*where))),
        mock.patch.object(Questions, "call", call_directly),
    ):
        for exercise in course.exercises.values():
            remote = suites.local(exercise.module, loader.load(exercise.module))
            found = suites.specification(exercise)
            for hidden, tests in ((False, found.visible), (True, found.hidden)):
                with suites.runner(remote, exercise, hidden) as runner:
                    for test in tests:
                        runner.run(test)
            remote.worker.stop()
    return inside.seconds - crossing.seconds, inside.count
