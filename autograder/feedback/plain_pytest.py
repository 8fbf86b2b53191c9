"""How a plain `pytest` run is shown: exercises that are not begun come last, and take one line.

Their tests still run and fail, so the exit status and any JUnit report are as they would be.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest

from autograder.course import Exercise
from autograder.errors import AutograderError
from autograder.source.program import Program

_NOT_BEGUN = "not begun"
_MOST_NAMED = 3


class Summary:
    """Shortens pytest's report. `identify` gives None for a test outside the suites."""

    def __init__(
        self, path: Path, identify: Callable[[pytest.Item], Any], program: Callable[[], Program]
    ) -> None:
        self._path = path
        self._identify = identify
        self._program = program

    def pytest_report_header(self) -> str:
        return f"submission: {self._path}"

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        with suppress(AutograderError):  # which is reported when the test is set up
            for item in items:
                if (found := self._identify(item)) and self._is_blank(found.exercise):
                    item.user_properties.append((_NOT_BEGUN, found.exercise.id))
        items.sort(key=lambda item: _blank_exercise(item) is not None)

    def _is_blank(self, exercise: Exercise) -> bool:
        """Whether an exercise is not begun. A missing function may be misspelt, so is not."""
        program = self._program()
        if exercise.module not in program.sources:
            return True
        return program.defines(exercise) and not program.started(exercise)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> None:
        terminal = item.config.pluginmanager.get_plugin("terminalreporter")
        if terminal and _blank_exercise(item):
            terminal.showfspath = False

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(
        self, report: pytest.TestReport, config: pytest.Config
    ) -> tuple[str, str, str] | None:
        if report.failed and _blank_exercise(report):
            return _NOT_BEGUN, "", "NOT BEGUN" if config.get_verbosity() > 0 else ""
        return None

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        ids = dict.fromkeys(map(_blank_exercise, terminalreporter.stats.get(_NOT_BEGUN, ())))
        if ids:
            named = ", ".join(map(str, ids)) if len(ids) <= _MOST_NAMED else f"{len(ids)} exercises"
            line = f"Not begun: {named}. `autograder check` says what to do next."
            terminalreporter.write_line(line, yellow=True)


def _blank_exercise(test: pytest.Item | pytest.TestReport) -> object:
    return dict(getattr(test, "user_properties", ())).get(_NOT_BEGUN)
