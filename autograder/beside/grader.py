"""What the judge hands a module to, if its tests run beside the code."""

from collections.abc import Sequence
from typing import Protocol

from autograder.course import Course, Exercise
from autograder.result import Result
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


class Beside:
    def __init__(self, course: Course, launcher: Launcher, hidden: bool) -> None:
        self._course = course
        self._launcher = launcher
        self._hidden = hidden
        self._suites: dict[str, Suite] = {}

    def suite(self, module: str) -> Suite:
        if module not in self._suites and self._course.modules[module].notebook:
            from autograder.beside.notebook import NotebookSuite

            self._suites[module] = NotebookSuite(self._course, module, self._launcher, self._hidden)
        if module not in self._suites:
            from autograder.beside.suite import PytestSuite

            self._suites[module] = PytestSuite(self._course, module, self._launcher, self._hidden)
        return self._suites[module]
