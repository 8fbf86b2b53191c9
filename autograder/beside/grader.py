"""Choosing how to mark a module whose tests run beside the code: by pytest, or cell by cell."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from autograder.course import Course, Exercise
from autograder.result import ExerciseResult, Result
from autograder.sandbox.host.launch import Launcher

if TYPE_CHECKING:
    from autograder.beside.notebook import NotebookSuite
    from autograder.beside.suite import PytestSuite


def not_handed_in(file: str, exercises: Sequence[Exercise]) -> Result:
    text = f"{file} was not handed in."
    return Result.of([ExerciseResult(e.id, "not_started", 0, e.points, text) for e in exercises])


class BesideSuites:
    def __init__(self, course: Course, launcher: Launcher, hidden: bool) -> None:
        self._course = course
        self._launcher = launcher
        self._hidden = hidden
        self._suites: dict[str, NotebookSuite | PytestSuite] = {}

    def suite(self, module: str) -> "NotebookSuite | PytestSuite":
        from autograder.beside.notebook import NotebookSuite
        from autograder.beside.suite import PytestSuite

        if module not in self._suites:
            kind = NotebookSuite if self._course.modules[module].notebook else PytestSuite
            self._suites[module] = kind(self._course, module, self._launcher, self._hidden)
        return self._suites[module]
