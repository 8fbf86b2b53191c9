"""An exercise's tests: collected, drawn, proved on the reference, and then replayed."""

import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pytest
from hypothesis.errors import UnsatisfiedAssumption

from autograder.course import Course, Exercise
from autograder.errors import AutograderError, GraderFault
from autograder.feedback.explain import Failure, explain
from autograder.judge import cases, drawing
from autograder.judge.items import Identity, class_name, identify
from autograder.judge.rehearsal import Rehearsal
from autograder.judge.session import Session
from autograder.judge.subject import Reference, Subject
from autograder.sandbox.host.remote import Raised
from autograder.testing.code import bind

# How many smaller cases `check` may try, once it has a failing one.
SHRINK_ATTEMPTS = 100
_TEST_ENDINGS = (Exception, pytest.fail.Exception, pytest.skip.Exception)
_SKIPPING_MARKS = ("skip", "skipif", "xfail")


@dataclass
class Test:
    """One test function: one share of the points, however many items it is parametrised into."""

    identity: Identity
    items: list[tuple[pytest.Function, int]] = field(default_factory=list)
    drawn: dict[str, list[cases.Case]] = field(default_factory=dict)


class _Enough(BaseException):
    """Stops Hypothesis, which catches ordinary exceptions."""


class Suites:
    def __init__(self, course: Course) -> None:
        self.course = course
        self._session = Session(course)
        self._references: dict[str, Reference] = {}
        self._collected: dict[tuple[str, bool], tuple[dict[str, list[Test]], str]] = {}
        self._ready: dict[tuple[str, bool], list[Test]] = {}

    def close(self) -> None:
        self._session.close()

    def reference(self, module: str) -> Reference:
        if module not in self._references:
            self._references[module] = Reference(self.course, module)
        return self._references[module]

    def listed(self, exercise: Exercise, hidden: bool) -> list[Test]:
        """The tests, not yet ready to run."""
        if (exercise.module, hidden) not in self._collected:
            self._collected[exercise.module, hidden] = self._collect(exercise.module, hidden)
        return self._collected[exercise.module, hidden][0].get(exercise.name, [])

    def _collect(self, module: str, hidden: bool) -> tuple[dict[str, list[Test]], str]:
        course = self.course
        suite = course.suite(module, hidden)
        items, files = self._session.collect(suite) if suite.is_file() else ([], [])
        functions: dict[tuple[str, str], Test] = {}
        for item in items:
            if any(mark.name in _SKIPPING_MARKS for mark in item.iter_markers()):
                raise GraderFault(f"{item.nodeid} may be skipped, but a point needs a pass.")
            if identity := identify(item, course):
                key = identity.exercise.name, item.originalname
                functions.setdefault(key, Test(identity)).items.append((item, identity.seed))
        tests: dict[str, list[Test]] = {}
        for (name, _), test in functions.items():
            tests.setdefault(name, []).append(test)
        solutions = self.reference(module).sources if course.has_solutions else []
        return tests, cases.fingerprint(
            f"{course.seed(hidden)} {course.settings.examples}".encode(),
            *(file.read_bytes() for file in files),
            *(source.text.encode() for source in solutions),
        )

    def ready(self, exercise: Exercise, hidden: bool) -> list[Test]:
        """The tests with their cases. If the reference fails one, that is a `GraderFault`."""
        if (exercise.id, hidden) not in self._ready:
            self._ready[exercise.id, hidden] = self._prepare(exercise, hidden)
        return self._ready[exercise.id, hidden]

    def _prepare(self, exercise: Exercise, hidden: bool) -> list[Test]:
        tests = self.listed(exercise, hidden)
        suite = self.course.suite(exercise.module, hidden).relative_to(self.course.root)
        if not tests:
            raise GraderFault(f"{exercise.id} has no tests: add {class_name(exercise)} to {suite}.")
        if hidden and not any(test.identity.varied for test in tests):
            raise GraderFault(f"{exercise.id} can earn nothing: mark a test in {suite} @varied.")
        key = self._collected[exercise.module, hidden][1]
        path = cases.location(self.course, exercise, hidden)
        drawn = cases.load(path, key)
        for test in tests:
            test.drawn = drawn or {}
        if drawn is None:
            for test in tests:
                self._draw_and_prove(test)
            cases.save(path, key, {name: c for test in tests for name, c in test.drawn.items()})
        return tests

    def _draw_and_prove(self, test: Test) -> None:
        module = test.identity.exercise.module
        subject = Rehearsal(self.reference(module).module) if self.course.has_solutions else None
        for item, seed in test.items:
            try:
                with _time_limit(self.course.settings.limits.wall_seconds / 4):
                    self._bind(test, subject)
                    if drawing.is_property(item.obj):
                        with self._session.fixtures(item) as fixtures:
                            test.drawn[item.name] = cases.draw(item.obj, fixtures, seed)
                    else:
                        test.drawn[item.name] = [cases.without_arguments()]
                    if subject:
                        self._replay(item, test, subject)
            except (*_TEST_ENDINGS, SystemExit, _Enough) as error:
                raise _fault(item, error, subject) from None

    def _bind(self, test: Test, subject: Subject | None) -> None:
        identity = test.identity
        bind(subject, self.reference(identity.exercise.module) if identity.hidden else None)

    def _replay(self, item: pytest.Function, test: Test, subject: Subject) -> None:
        subject.begin_test()
        body, fixtures, usable = item.obj, None, len(test.drawn[item.name])
        if drawing.is_property(body):
            body = partial(body.hypothesis.inner_test, item.instance)
        with ExitStack() as stack:
            for case in _unsettled(test.drawn[item.name], subject):
                if fixtures is None:
                    fixtures = stack.enter_context(self._session.fixtures(item))
                try:
                    body(**fixtures, **case.fresh_arguments())
                except UnsatisfiedAssumption:
                    usable -= 1
                    continue
                if isinstance(subject, Rehearsal):
                    case.script = subject.script()
        assert usable, "at least one case to be usable"

    def run(self, test: Test, subject: Subject, shrink: bool = False) -> Failure | None:
        self._bind(test, subject)
        for item, seed in test.items:
            try:
                self._replay(item, test, subject)
                if subject.lost:  # and the test swallowed it
                    raise subject.lost[0]
            except AutograderError:
                raise
            except _TEST_ENDINGS as error:
                if isinstance(error, NameError | ImportError) and not isinstance(error, Raised):
                    raise _fault(item, error, None) from None
                failure = explain(error, subject)
                if shrink and drawing.is_property(item.obj) and not subject.lost:
                    return self._shrink(item, seed, subject) or failure
                return failure
        return None

    def _shrink(self, item: pytest.Function, seed: int, subject: Subject) -> Failure | None:
        failures: list[Failure] = []
        attempts = 0

        def attempt(body: Callable[..., None], /, *args: Any, **case: Any) -> None:
            nonlocal attempts
            attempts += bool(failures)
            if attempts > SHRINK_ATTEMPTS or subject.lost:
                raise _Enough
            subject.begin_test()
            try:
                body(*args, **case)
            except UnsatisfiedAssumption:
                raise
            except _TEST_ENDINGS as error:
                if not subject.lost:
                    failures.append(explain(error, subject))
                raise

        with (
            self._session.fixtures(item) as fixtures,
            drawing.intercepted(item.obj, seed, attempt),
            suppress(*_TEST_ENDINGS, _Enough),
        ):
            item.obj(**fixtures)
        return failures[-1] if failures else None


def _unsettled(drawn: list[cases.Case], subject: Subject) -> Iterator[cases.Case]:
    """Begin each case that needs the test's body, with the replies that it already has."""
    scripts = [case.script for case in drawn if case.script]
    ahead = iter(subject.run_ahead(scripts) if scripts else [])
    for case in drawn:
        replies = next(ahead, []) if case.script else []
        if not (case.script and subject.passes(case.script, replies)):
            subject.begin_case()
            subject.answered.extend(zip(case.script.requests if case.script else [], replies))
            yield case


def _fault(item: pytest.Function, error: BaseException, subject: Subject | None) -> GraderFault:
    if isinstance(error, AssertionError) and subject:
        what = explain(error, subject).text
    else:
        frames = traceback.extract_tb(error.__traceback__)[-3:]
        what = "".join([*traceback.format_list(frames), *traceback.format_exception_only(error)])
    return GraderFault(
        f"No mark was given: the test {item.nodeid} or the reference solution has a bug. "
        f"Correct one of them, or loosen a tolerance that is too tight.\n{what.rstrip()}"
    )


@contextmanager
def _time_limit(cpu_seconds: float) -> Iterator[None]:
    """Catches an endless loop in a test or the reference, where the system allows."""
    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return

    def expire(*_: object) -> None:
        raise _Enough(f"still running after {cpu_seconds:g} CPU seconds")

    previous = signal.signal(signal.SIGVTALRM, expire)
    signal.setitimer(signal.ITIMER_VIRTUAL, cpu_seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
