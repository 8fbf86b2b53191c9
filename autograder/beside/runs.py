"""Running one pytest file on some work, in as many workers as it takes."""

import math
import time
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Literal

from msgspec import Struct

from autograder.beside.doubts import Doubt
from autograder.beside.worker import BesideWorker, as_files, is_unlucky, libraries_for
from autograder.course import Course, files
from autograder.course.files import Files
from autograder.sandbox.host.client import Lost
from autograder.sandbox.host.launch import Launcher
from autograder.source.source import Source, Submission, imports_of_text
from autograder.text import decode

_RUNNER = "autograder.beside.listener"
_OURS = ("conftest", "tests", "data", "exercises", "pytest", "_pytest")
# After this many cases of one test function have run out of time, its other cases are not run.
_MOST_TIMEOUTS = 10


class PytestItem(Struct, frozen=True):
    """One of pytest's items, such as `TestMean::test_sizes[2]` for a function's second case."""

    name: str
    # Where its function starts, or 0 if that is in another file.
    line: int
    docstring: str
    # Whether it is marked `skip` or `xfail`, so that its author means it to be left out.
    is_off: bool = False


class ItemOutcome(Struct, frozen=True):
    verdict: Literal["passed", "failed", "skipped", "error", "timeout"]
    text: str = ""
    doubts: tuple[Doubt, ...] = ()
    # How many of its subtests were skipped.
    skips: int = 0
    # In a rehearsal: the names of the files that have been opened so far.
    opened: list[str] = []
    was_unlucky: bool = False


class _CollectedTests(Struct, frozen=True):
    tests: list[PytestItem] = []
    error: str = ""
    doubts: tuple[Doubt, ...] = ()


@dataclass
class PytestRun:
    tests: list[PytestItem] = field(default_factory=list)
    outcomes: dict[str, ItemOutcome] = field(default_factory=dict)
    # What stands for the outcome of a test that was never reached.
    obstacle: ItemOutcome | None = None

    def outcome(self, name: str) -> ItemOutcome:
        return self.outcomes.get(name) or self.obstacle or ItemOutcome("failed", "It did not run.")

    def passed(self, names: Collection[str]) -> list[str]:
        return [name for name in names if self.outcome(name).verdict == "passed"]


OUT_OF_TIME = ItemOutcome("timeout", "Not run: the time for grading this submission was used up.")
_GIVEN_UP = ItemOutcome("timeout", "Not run: too many of its cases never finish.", ("stopped",))


class SuiteFile:
    """A module's visible or hidden suite, with the course's files that it may use."""

    def __init__(self, course: Course, module: str, launcher: Launcher, hidden: bool) -> None:
        self.hidden = hidden
        self.path = (files.HIDDEN if hidden else files.VISIBLE).format(module=module)
        self.files = _files_for(course, module, hidden)
        self.exists = self.path in self.files
        self.files.setdefault(self.path, f"import {module}\n".encode())
        self._course, self._module = course, module
        self._launcher, self._limits = launcher, course.limits(module)
        code = {PurePosixPath(n): text for n, text in self.files.items() if n.endswith(".py")}
        self._helpers = {path.stem for path in code} - course.modules.keys()
        # The seed of the global generators in each test, where it is not 0.
        self.seeds: dict[str, int] = {}
        texts = [text.decode(errors="replace") for text in code.values()]
        self.libraries = libraries_for(course, texts)
        # A conftest.py, or a helper of other suites, may import our vocabulary. A worker cannot
        # read its files.
        if any(found.top == "autograder" for text in texts for found in imports_of_text(text)):
            self.libraries.append("autograder.testing.strategies")

    def _is_taken(self, name: str) -> bool:
        """Whether the course has a file of this name, which a student's file must not replace."""
        return name.partition(".")[0] in {*self._helpers, *_OURS}

    def replaced(self, sources: Mapping[str, Source]) -> list[str]:
        """Name the student's files that a worker does not get, but for copies of the course's."""
        ours = {decode(text).strip() for name, text in self.files.items() if name.endswith(".py")}
        taken = [source for name, source in sources.items() if self._is_taken(name)]
        return [source.file for source in taken if source.text.strip() not in ours]

    def run(
        self,
        sources: Mapping[str, Source],
        names: Collection[str] | None = None,
        deadline: float = math.inf,
        decoy: str | None = None,
        watch: bool = False,
    ) -> PytestRun:
        """Run the named tests, or all. After a test that ends its worker, a new one goes on."""
        own = {name: source for name, source in sources.items() if not self._is_taken(name)}
        given = _by_bare_names(self.files) | as_files(own) | self.files
        given |= {self.path: decoy.encode()} if decoy else {}
        request = {"suite": self.path, "own": list(own), "explain": not decoy, "watch": watch}
        request |= {"seeds": self.seeds, "output_bytes": int(self._limits.output_kb * 1024)}
        texts = {name: s.text for name, s in Submission(own).used_by(self._module).items()}
        libraries = {*self.libraries, *self._launcher.preloads.wanted(texts)} - self._helpers
        run, is_done = PytestRun(), False
        while not is_done and time.monotonic() < deadline:
            with BesideWorker(
                self._launcher, self._limits, _RUNNER, given, libraries, deadline
            ) as worker:
                worker.send(request)
                is_done = _continue(run, worker, names)
        if not is_done:
            run.obstacle = OUT_OF_TIME
        return run


def _continue(run: PytestRun, worker: BesideWorker, names: Collection[str] | None) -> bool:
    """Run the tests that have no outcome yet. Returns False if one of them ended the worker."""
    try:
        collected = worker.receive(_CollectedTests)
    except Lost as lost:
        run.obstacle = _lost("While it was being imported, your code", lost)
        return True
    if collected.error:
        run.obstacle = ItemOutcome("error", collected.error, collected.doubts)
        return True
    run.tests = collected.tests
    found = dict.fromkeys(test.name for test in collected.tests)
    left = [n for n in (found if names is None else names) if n in found and n not in run.outcomes]
    endless = Counter(function_of(n) for n, o in run.outcomes.items() if o.verdict == "timeout")
    run.outcomes |= {n: _GIVEN_UP for n in left if endless[function_of(n)] >= _MOST_TIMEOUTS}
    left = [name for name in left if name not in run.outcomes]
    worker.send(left)
    for name in left:
        try:
            run.outcomes[name] = worker.receive(ItemOutcome)
        except Lost as lost:
            run.outcomes[name] = _lost("Your code", lost)
            return name == left[-1]
    return True


def _lost(who: str, lost: Lost) -> ItemOutcome:
    verdict: Literal["timeout", "error"] = "timeout" if lost.timeout else "error"
    return ItemOutcome(verdict, f"{who} {lost}.", ("stopped",), was_unlucky=is_unlucky(lost))


def function_of(test: str) -> str:
    return test.partition("[")[0]


def _by_bare_names(given: Files) -> Files:
    """Copy the data next to a suite into the working folder, as if pytest were run from there."""
    copies = {}
    for folder in ("tests/visible/", "tests/hidden/"):
        for name, content in given.items():
            bare = name.removeprefix(folder)
            if bare != name and not bare.endswith(".py") and bare.split("/")[0] not in _OURS:
                copies[bare] = content
    return copies


def _files_for(course: Course, module: str, hidden: bool) -> Files:
    """Read the files that a suite may use, without those of other modules."""
    places = ["tests", "conftest.py"] if hidden else ["tests/support", "tests/visible"]
    names = [name for place in places for name in files.list_names(course.root, place)]
    others = course.modules.keys() - {module}
    plans = {files.HIDDEN_CELLS.format(module=other) for other in others}  # they hold solutions
    names = [name for name in names if files.row_for(name).graded and name not in plans]
    return {n: (course.root / n).read_bytes() for n in names if files.module_of(n) not in others}
