"""Making plain `pytest` run a `beside` module's suite in a worker, as grading does."""

from collections.abc import Collection, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import pytest

from autograder.course import Course
from autograder.errors import AutograderError
from autograder.intake.reader import read_submission
from autograder.sandbox.host.launch import open_launcher
from autograder.text import printable


class BesidePlugin:
    def __init__(self, course: Course, submission: Path, guards: Collection[str]) -> None:
        self.course, self.submission, self.guards = course, submission, guards

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makemodule(self, module_path: Path, parent: pytest.Collector) -> Any:
        module = self.course.modules.get(module_path.stem.removeprefix("test_"))
        for hidden in (False, True):
            if module and module.beside and module_path == self.course.suite(module.name, hidden):
                file = _BesideFile.from_parent(parent, path=module_path)
                file.suite = self, module.name, hidden
                return file
        return None


class _BesideFile(pytest.File):
    suite: tuple[BesidePlugin, str, bool]

    def collect(self) -> Iterator[pytest.Item]:
        from autograder.beside.runs import SuiteFile

        plugin, module, hidden = self.suite
        try:
            sources = read_submission(plugin.submission, plugin.course).sources
            with closing(open_launcher(plugin.course, plugin.guards)) as launcher:
                run = SuiteFile(plugin.course, module, launcher, hidden).run(sources)
        except AutograderError as error:
            pytest.exit(str(error), error.exit_status)
        for name in [test.name for test in run.tests] or ["import"]:
            item = _FinishedItem.from_parent(self, name=name)
            item.verdict, item.text = run.outcome(name).verdict, run.outcome(name).text
            yield item


class _FinishedItem(pytest.Item):
    verdict: str
    text: str

    def runtest(self) -> None:
        if self.verdict == "skipped":
            pytest.skip()
        if self.verdict != "passed":
            pytest.fail(printable(self.text), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
