"""What the judge hands a module to, if its tests run beside the code."""

from collections.abc import Sequence
from typing import Protocol

from autograder.course import Course, Exercise
from autograder.result import ExerciseResult, Result
from autograder.sandbox.host.launch import Launcher
from autograder.source.source import Submission


class Suite(Protocol):
    """The tests of one module."""

    def prepare(self) -> None:
        """Rehearse the tests on the solution, and raise a `GraderFault` if it fails one."""

    def grade(
        self, submission: Submission, exercises: Sequence[Exercise], deadline: float
    ) -> Result: ...

    def without_decoy(self) -> tuple[list[str], int]:
        """Return the names of the tests that have no decoy, and the number of all tests."""


def not_handed_in(file: str, exercises: Sequence[Exercise]) -> Result:
    text = f"{file} was not handed in."
    return Result.of([ExerciseResult(e.id, "not_started", 0, e.points, text) for e in exercises])


class Beside:
    def __init__(self, course: Course, launcher: Launcher, hidden: bool) -> None:
        self._course = course
        self._launcher = launcher
        self._hidden = hidden
        self._suites: dict[str, Suite] = {}

    def suite(self, module: str) -> Suite:
        from autograder.beside.notebook import NotebookSuite
        from autograder.beside.suite import PytestSuite

        if module not in self._suites:
            kind = NotebookSuite if self._course.modules[module].notebook else PytestSuite
            self._suites[module] = kind(self._course, module, self._launcher, self._hidden)
        return self._suites[module]
