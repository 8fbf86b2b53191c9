"""One pytest session that stays open, so that suites are collected once for all submissions."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest import mock

import pytest

from autograder.course import Course
from autograder.errors import GraderFault
from autograder.judge import drawing
from autograder.judge.items import COURSE

_UNUSED_PLUGINS = (
    "cacheprovider capture debugging doctest faulthandler junitxml legacypath logging pastebin "
    "stepwise terminal threadexception unittest unraisableexception warnings"
)


class Session:
    def __init__(self, course: Course) -> None:
        self._course = course
        self._errors: list[str] = []
        arguments = [f"--rootdir={course.root}", f"--confcutdir={course.root}", "-c", os.devnull]
        arguments += ["--import-mode=importlib", "--disable-plugin-autoload"]
        arguments += [f"-pno:{name}" for name in _UNUSED_PLUGINS.split()]
        arguments += ["-p", "autograder.judge.plugin", str(course.root / "tests" / "visible")]
        # The options of whoever runs us must change no mark.
        with mock.patch.dict(os.environ, PYTEST_ADDOPTS="", PYTEST_PLUGINS=""), _quiet():
            self._config = pytest.Config.fromdictargs({"tbstyle": "short"}, arguments)
        self._config.stash[COURSE] = course
        self._config.pluginmanager.register(self)
        self._config._do_configure()
        self._session = pytest.Session.from_config(self._config)
        self._config.hook.pytest_sessionstart(session=self._session)

    def close(self) -> None:
        self._config._ensure_unconfigure()

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self._errors.append(report.longreprtext)

    def collect(self, suite: Path) -> tuple[list[pytest.Function], list[Path]]:
        """A suite's items, and the course's files that they are written in."""
        drawing.configure(self._course)
        self._errors.clear()
        with importing_from(self._course) as imported, _quiet():
            try:
                items = list(self._session.perform_collect([str(suite)]))
            except pytest.UsageError as error:
                self._errors.append(str(error))
        if self._errors:
            raise GraderFault(f"{suite} cannot be loaded:\n{self._errors[0]}")
        files = {Path(module.__file__) for module in imported if getattr(module, "__file__", None)}  # type: ignore[arg-type]
        return [item for item in items if isinstance(item, pytest.Function)], sorted(
            files | {suite}
        )

    @contextmanager
    def fixtures(self, item: pytest.Function) -> Iterator[dict[str, Any]]:
        """Set an item up, and give the arguments to call it with."""
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        if len(item.fixturenames) == len(parameters):
            yield parameters  # nothing to set up, which is most of pytest's cost
            return
        item._initrequest()
        self._session._setupstate.setup(item)
        try:
            yield {name: item.funcargs[name] for name in item._fixtureinfo.argnames}
        finally:
            self._session._setupstate.teardown_exact(None)


def _quiet() -> "warnings.catch_warnings[None]":
    return warnings.catch_warnings(action="ignore")


@contextmanager
def importing_from(course: Course) -> Iterator[list[ModuleType]]:
    """Let `tests.*` mean this course's files, whichever course was imported before.

    Afterwards, the list holds the modules that were imported.
    """

    def take_out() -> dict[str, ModuleType]:
        names = [name for name in sys.modules if name == "tests" or name.startswith("tests.")]
        return {name: sys.modules.pop(name) for name in names}

    others = take_out()
    sys.modules["tests"] = package = ModuleType("tests")
    package.__path__ = [str(course.root / "tests")]
    imported: list[ModuleType] = []
    try:
        yield imported
    finally:
        imported += take_out().values()
        sys.modules.update(others)
