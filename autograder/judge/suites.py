"""An exercise's tests: collected, drawn, proved on the reference, and stored."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property, partial
from pathlib import Path
from time import process_time
from types import ModuleType

import pytest

from autograder.course import Course, Exercise
from autograder.course.key import Keys, tools
from autograder.errors import AutograderError, GraderFault
from autograder.judge import cases, derived, properties, reads, store
from autograder.judge.items import Identity, class_name, identify
from autograder.judge.reference import load_solution, local_remote, solution_sources
from autograder.judge.runner import TEST_ENDINGS, Runner, Test, fault
from autograder.judge.session import Session, shares_fixtures
from autograder.sandbox.host.remote import Remote
from autograder.source.source import Source
from autograder.timeout import TimeLimit, TooSlow

_SKIPPING_MARKS = ("skip", "skipif", "xfail")
# For each test, the cases of each of its items. None stands for a test that is left out.
Drawn = list[list[list[cases.Case]] | None]


class Suites:
    def __init__(self, course: Course) -> None:
        self.course = course
        self.keys = Keys(course)
        self.session = Session(course)
        # For each module whose tests read something that its key does not cover: that path.
        self.unkeyed: dict[str, str] = {}
        # Why the solution fails an exercise's docstring examples, where they are left out for it.
        self.false_examples: dict[str, str] = {}
        self._solutions: dict[str, ModuleType] = {}
        self._collected: dict[tuple[str, bool], dict[str, list[Test]]] = {}
        self._ready: dict[tuple[str, bool], list[Test]] = {}
        tools()  # before the session adds to the import path

    def close(self) -> None:
        self.session.close()

    @cached_property
    def sources(self) -> dict[str, Source]:
        return solution_sources(self.course)

    def solution(self, module: str) -> ModuleType:
        if module not in self._solutions:
            sources = self.sources
            with self._watching(module):
                self._solutions[module] = load_solution(sources, module)
        return self._solutions[module]

    def local(self, module: str, code: ModuleType | None = None) -> Remote:
        """Make a `Remote` for a module's solution, or for other trusted code in its place."""
        return local_remote(self.course, module, code or self.solution(module), self.sources)

    def runner(self, remote: Remote, exercise: Exercise, hidden: bool) -> "closing[Runner]":
        solution = self.solution(exercise.module) if hidden else None
        return closing(Runner(self.session, remote, self.listed(exercise, hidden), solution))

    @contextmanager
    def _watching(self, module: str) -> Iterator[None]:
        self.keys.of(module)  # before any file is used, so that a later edit changes it
        with self.session.active(), reads.watching(self.course) as paths:
            yield
        for path in paths:
            if not self.keys.covers(module, path):
                self.unkeyed[module] = path

    def listed(self, exercise: Exercise, hidden: bool) -> list[Test]:
        """List the tests, which are not yet ready to run."""
        if (exercise.module, hidden) not in self._collected:
            self._collected[exercise.module, hidden] = self._collect(exercise.module, hidden)
        return self._collected[exercise.module, hidden].get(exercise.name, [])

    def _collect(self, module: str, hidden: bool) -> dict[str, list[Test]]:
        course, session = self.course, self.session
        suite = course.suite(module, hidden)
        solution = self.solution(module) if hidden else None
        functions: dict[tuple[object, ...], Test] = {}
        with self._watching(module):
            items = session.collect(suite) if suite.is_file() else []
            items += session.items_in(derived.collector(session.root, course, module, solution))
            for item in items:
                if any(mark.name in _SKIPPING_MARKS for mark in item.iter_markers()):
                    raise GraderFault(f"{item.nodeid} may be skipped, but a point needs a pass.")
                if identity := identify(item, course):
                    key = identity.exercise.name, item.cls, item.originalname
                    functions.setdefault(key, Test(identity)).items.append((item, identity))
        tests: dict[str, list[Test]] = {}
        for test in functions.values():
            tests.setdefault(test.identity.exercise.name, []).append(test)
        return tests

    def location(self, exercise: Exercise, hidden: bool, suffix: str = "cases") -> Path:
        seed = properties.seed_for(self.course.seed(hidden), "") % 2**32
        return self.course.state / "cases" / f"{exercise.id}.{seed:08x}.{suffix}"

    def ready(self, exercise: Exercise, hidden: bool) -> list[Test]:
        """Get the tests with their cases. If the reference fails one, that is a `GraderFault`."""
        if (exercise.id, hidden) not in self._ready:
            self._ready[exercise.id, hidden] = self._prepare(exercise, hidden)
        return self._ready[exercise.id, hidden]

    def _prepare(self, exercise: Exercise, hidden: bool) -> list[Test]:
        module, tests = exercise.module, self.listed(exercise, hidden)
        if not tests and not (hidden and exercise.allow_trivial):
            suite = self.course.suite(module, hidden).relative_to(self.course.root)
            other = "give its solution @inputs" if hidden else "give its docstring an example"
            raise GraderFault(
                f"{exercise.id} has no {suite.parent.name} tests: "
                f"add {class_name(exercise)} to {suite}, or {other}."
            )
        path, key = self.location(exercise, hidden), self.keys.of(module)
        drawn = None if module in self.unkeyed else store.load(path, key, Drawn)
        if drawn is None or len(drawn) != len(tests):
            drawn = self._draw_in_time(exercise, hidden)
            is_plain = all(c.is_plain for test in drawn if test for item in test for c in item)
            if is_plain and module not in self.unkeyed and exercise.id not in self.false_examples:
                store.save(path, key, drawn)
        has_varied = any(test.identity.varied for test in tests)
        for test, its_cases in zip(tests, drawn):
            test.drawn = its_cases or []
            test.is_counted = hidden and (test.identity.varied or not has_varied)
        return [test for test in tests if test.drawn]

    def _draw_in_time(self, exercise: Exercise, hidden: bool) -> Drawn:
        """Draw and rehearse, but stop an endless loop in a test or in the reference."""
        drawn: Drawn = []
        limit = TimeLimit(self.course.settings.limits.wall_seconds / 4, process_time)
        remote = self.local(exercise.module) if self.course.has_solutions else None
        with self._watching(exercise.module):
            error = limit.attempt(partial(self._draw, exercise, hidden, remote, limit, drawn))
        if isinstance(error, TooSlow):
            raise GraderFault(
                f"No mark was given: a test of {exercise.id}, or its solution, was still running "
                f"after {limit.seconds:g} CPU seconds."
            )
        if error:
            raise error
        return drawn

    def _draw(
        self,
        exercise: Exercise,
        hidden: bool,
        remote: Remote | None,
        limit: TimeLimit,
        drawn: Drawn,
    ) -> None:
        tests = self.listed(exercise, hidden)
        for test in tests:
            limit.renew()
            drawn.append([self._draw_item(*pair) for pair in test.items])
        if remote is None:
            return
        with self.runner(remote, exercise, hidden) as runner:
            for number, test in enumerate(tests):
                limit.renew()
                try:
                    drawn[number] = _rehearse(runner, test, drawn[number] or [])
                except GraderFault as error:
                    # An exercise with tests of its own may have examples that are only prose.
                    if test.identity.title != derived.EXAMPLES or len(tests) == 1:
                        raise
                    self.false_examples[exercise.id] = str(error).partition("\n")[2]
                    drawn[number] = None
        remote.worker.stop()

    def _draw_item(self, item: pytest.Function, identity: Identity) -> list[cases.Case]:
        if not properties.is_property(item.obj):
            return [cases.without_arguments()]
        try:
            return cases.draw(item.obj, dict.fromkeys(item._fixtureinfo.argnames), identity.seed)
        except AutograderError:
            raise
        except TEST_ENDINGS as error:
            raise fault(item, error, None) from None


def _rehearse(runner: Runner, test: Test, drawn: list[list[cases.Case]]) -> list[list[cases.Case]]:
    calls_before = runner.remote.call_count
    usable = [runner.rehearse(*pair, its) for pair, its in zip(test.items, drawn)]
    # A fixture that an earlier test set up may hold a result.
    has_shared = calls_before and any(shares_fixtures(item) for item, _ in test.items)
    if runner.remote.call_count == calls_before and not has_shared:
        raise GraderFault(
            f"{test.items[0][0].nodeid} never calls the submission, so every answer would "
            "pass it. Make it call the exercise, or remove it."
        )
    return usable
