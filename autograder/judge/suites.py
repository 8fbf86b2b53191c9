"""Compiling each exercise's specification: its tests are collected, drawn, proved and stored."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from time import process_time
from types import ModuleType

import pytest

from autograder.course import Course, Exercise, files, store
from autograder.course.key import Keys, tools
from autograder.errors import GraderFault
from autograder.judge import derived, items, properties, reads, subjects
from autograder.judge.items import Identity, class_name
from autograder.judge.reference import load_solution, local_remote, solution_sources
from autograder.judge.rehearsal import Compiled, Rehearsal, with_cases, with_scripts
from autograder.judge.runner import Runner, shares_objects
from autograder.judge.session import Session
from autograder.judge.specification import Observed, Part, Specification, Test
from autograder.judge.subjects import Subjects
from autograder.judge.suite_state import SuiteState
from autograder.sandbox.host.call import Call
from autograder.sandbox.host.remote import Options, Remote
from autograder.source.source import Source
from autograder.timeout import TimeLimit, TooSlow

_CLOCKS = ("time", "timeit", "datetime")
_SKIPPING_MARKS = ("skip", "skipif", "xfail")


class Suites:
    """Compiles and keeps a course's specifications. With `hidden=False`, only visible ones."""

    def __init__(self, course: Course, hidden: bool = True, is_plain: bool = False) -> None:
        self.course = course
        self.hidden = hidden
        self.is_plain = is_plain
        self.keys = Keys(course)
        self.session = Session(course)
        # For each module whose tests read something that its key does not cover: that path.
        self.unkeyed: dict[str, str] = {}
        self._private: set[str] = set()
        self._solutions: dict[str, ModuleType] = {}
        self._subjects: dict[tuple[str, bool], Subjects] = {}
        self._collected: dict[tuple[str, bool], dict[str, list[Test]]] = {}
        self._states: dict[tuple[str, bool], SuiteState] = {}
        self._specifications: dict[str, Specification] = {}
        self._watched = ""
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

    @contextmanager
    def runner(
        self,
        remote: Remote,
        exercise: Exercise,
        hidden: bool,
        excuse: Callable[[list[Call]], bool] | None = None,
    ) -> Iterator[Runner]:
        """Open a runner for one of an exercise's two suites."""
        found = self.specification(exercise)
        # With no reference to observe, there is no mark to forge either.
        may_draw = found.observed.draws_globally or not self.course.has_solutions
        options = Options(
            exercise.side_rules,
            keeps_objects=shares_objects(found.hidden if hidden else found.visible),
            keeps_calls=excuse is not None or not self.course.has_solutions,  # to make scripts
            shares_random=may_draw,
        )
        solution = self.solution(exercise.module) if hidden else None
        runner = Runner(self.session, remote, options, solution, excuse, found.stretches)
        try:
            with closing(runner):
                yield runner
        finally:
            if runner.has_run_a_body:
                self.state(exercise.module, hidden).restore()

    def state(self, module: str, hidden: bool) -> SuiteState:
        """Give the copy of a suite's variables that was made before any of its tests ran."""
        return self._states[module, hidden]

    @contextmanager
    def _rehearsing(
        self, module: str, hidden: bool, rules: tuple[str, ...] = (), tests: Sequence[Test] = ()
    ) -> Iterator[Runner]:
        remote = self.local(module)
        options = Options(rules, keeps_objects=shares_objects(tests), keeps_calls=True)
        solution = self.solution(module) if hidden else None
        with closing(Runner(self.session, remote, options, solution)) as runner:
            yield runner
        remote.worker.stop()

    @contextmanager
    def _watching(self, module: str) -> Iterator[None]:
        """Note what is read on a module's behalf. What a conftest.py reads counts for them all."""
        self.keys.of(module)  # before any file is used, so that a later edit changes it
        with self.session.active():
            if not self._watched:
                with reads.watching(self.course) as shared:
                    for hidden in {False, self.hidden}:
                        self.session.enter(self.course.suite(module, hidden).parent)
                for each in self.course.modules if shared else ():
                    self._note_reads(each, shared)
            if module != self._watched:
                self.session.forget_helpers()  # one may hold what it read for another module
                self._watched = module
            with reads.watching(self.course) as paths:
                yield
        self._note_reads(module, paths)

    def _note_reads(self, module: str, paths: list[str]) -> None:
        for path in paths:
            if not self.keys.covers(module, path):
                self.unkeyed[module] = path
            if Path(path).is_relative_to(self.course.root / files.PRIVATE_DATA):
                self._private.add(module)

    def _in_time(self, module: str, name: str, job: Callable[[TimeLimit], object]) -> None:
        """Run trusted code, but stop an endless loop in a test or in the reference."""
        limit = TimeLimit(self.course.limits(module).wall_seconds / 4, process_time)
        with self._watching(module):
            error = limit.attempt(partial(job, limit))
        if isinstance(error, TooSlow):
            raise GraderFault(
                f"No mark was given: a test of {name}, or its solution, was still running "
                f"after {limit.seconds:g} CPU seconds."
            )
        if error:
            raise error

    def key(self, module: str) -> str | None:
        """Give the key under which a module's findings may be stored, if there is one."""
        return None if self.is_plain or module in self.unkeyed else self.keys.of(module)

    def location(self, name: str, suffix: str = "cases") -> Path:
        """Say where something is stored for the exercise or module of this name."""
        seed = properties.seed_for(self.course.seed(self.hidden), "") % 2**32
        return self.course.state / "cases" / f"{name}.{seed:08x}.{suffix}"

    def subjects(self, module: str, hidden: bool) -> Subjects:
        """Say what each test of a suite is about, leaving out those whose class says it all."""
        if (module, hidden) not in self._subjects:
            self._subjects[module, hidden] = self._find_subjects(module, hidden)
        return self._subjects[module, hidden]

    def _written(self, module: str, hidden: bool) -> list[pytest.Function]:
        suite = self.course.suite(module, hidden)
        with self._watching(module):
            written = self.session.collect(suite) if suite.is_file() else []
            if (module, hidden) not in self._states:
                self._states[module, hidden] = SuiteState(written, self.course.root)
        return written

    def _find_subjects(self, module: str, hidden: bool) -> Subjects:
        course, exercises = self.course, self.course.modules[module].exercises
        written = self._written(module, hidden)
        for item in written:
            if any(mark.name in _SKIPPING_MARKS for mark in item.iter_markers()):
                raise GraderFault(f"{item.nodeid} may be skipped, but a point needs a pass.")
        unknown = {items.label(i): i for i in written if not items.declared_subject(i, exercises)}
        if not (unknown and course.has_solutions):
            given = subjects.released(course, module) if unknown else {}
            return {n: given.get(n) or subjects.by_name(i, exercises) for n, i in unknown.items()}
        path = self.location(module, "hidden" if hidden else "visible")
        found = store.load(path, self.key(module), Subjects) or {}

        def observe(limit: TimeLimit) -> None:
            for name, item in unknown.items():
                limit.renew()
                runner = partial(self._rehearsing, module, hidden)
                found[name] = subjects.observe(item, course, module, runner)

        if found.keys() != unknown.keys():
            self.solution(module)
            self._in_time(module, module, observe)
            self.state(module, hidden).restore()
            store.save(path, self.key(module), found)
        return found

    def identify(self, item: pytest.Function, module: str, hidden: bool) -> Identity:
        exercises = self.course.modules[module].exercises
        subject = items.declared_subject(item, exercises)
        subject = subject or self.subjects(module, hidden)[items.label(item)]
        exercise = self.course.exercises[f"{module}.{subject.exercise}"]
        return items.identify(item, self.course, exercise, subject.variables)

    def listed(self, exercise: Exercise, hidden: bool) -> list[Test]:
        """List an exercise's tests, which do not have their cases yet."""
        if (exercise.module, hidden) not in self._collected:
            self._collected[exercise.module, hidden] = self._collect(exercise.module, hidden)
        return self._collected[exercise.module, hidden].get(exercise.name, [])

    def _collect(self, module: str, hidden: bool) -> dict[str, list[Test]]:
        solution = self.solution(module) if hidden else None
        self.subjects(module, hidden)
        parts = [Part(i, self.identify(i, module, hidden)) for i in self._written(module, hidden)]
        tested = {part.identity.exercise for part in parts}
        with self._watching(module):
            made = derived.collector(self.session.root, self.course, module, solution, tested)
            parts += [
                Part(i, self.identify(i, module, hidden)) for i in self.session.items_in(made)
            ]
        functions: dict[tuple[object, ...], list[Part]] = {}
        for part in parts:
            name = part.identity.exercise.name, part.item.cls, part.item.originalname
            functions.setdefault(name, []).append(part)
        tests: dict[str, list[Test]] = {}
        for its in functions.values():
            tests.setdefault(its[0].identity.exercise.name, []).append(Test(tuple(its)))
        return tests

    def specification(self, exercise: Exercise) -> Specification:
        """Compile an exercise, once. If the reference fails a test, that is a `GraderFault`."""
        if exercise.id not in self._specifications:
            self._specifications[exercise.id] = self._specify(exercise)
        return self._specifications[exercise.id]

    def _specify(self, exercise: Exercise) -> Specification:
        visible = self._required(exercise, hidden=False)
        hidden = self._required(exercise, hidden=True) if self.hidden else []
        path = self.location(exercise.id)
        compiled = store.load(path, self.key(exercise.module), Compiled)
        if compiled is None or len(compiled.tests) != len(visible) + len(hidden):
            compiled = self._compile(exercise, visible, hidden)
            if compiled.is_plain:
                store.save(path, self.key(exercise.module), compiled)
        has_varied = any(test.identity.varied for test in hidden)
        tests = []
        for test, stored in zip([*visible, *hidden], compiled.tests):
            parts = [Part(part.item, part.identity, *its) for part, its in zip(test.parts, stored)]
            is_counted = test.identity.hidden and (test.identity.varied or not has_varied)
            if parts:
                tests.append(Test(tuple(parts), is_counted))
        return Specification(
            exercise,
            tuple(test for test in tests if not test.identity.hidden),
            tuple(test for test in tests if test.identity.hidden),
            compiled.observed,
            self.key(exercise.module),
        )

    def _required(self, exercise: Exercise, hidden: bool) -> list[Test]:
        tests = self.listed(exercise, hidden)
        if not tests and not (hidden and exercise.allow_trivial):
            suite = self.course.suite(exercise.module, hidden).relative_to(self.course.root)
            other = "give its solution @inputs" if hidden else "give its docstring an example"
            raise GraderFault(
                f"{exercise.id} has no {suite.parent.name} tests: "
                f"add {class_name(exercise)} to {suite}, or {other}."
            )
        return tests

    def is_timed(self, module: str) -> bool:
        """Whether a module's tests may read a clock."""
        return not self.keys.imports(module).isdisjoint(_CLOCKS)

    def _compile(self, exercise: Exercise, visible: list[Test], hidden: list[Test]) -> Compiled:
        module, observed = exercise.module, Observed()
        ready: list[Test] = []

        def rehearse(limit: TimeLimit) -> None:
            nonlocal observed
            for is_hidden, tests in enumerate((visible, hidden)):
                rules, proved = exercise.side_rules, []
                with self._rehearsing(module, bool(is_hidden), rules, tests) as runner:
                    rehearsal = Rehearsal(runner, observed, self.is_timed(module))
                    for test in tests:
                        limit.renew()
                        # An exercise with tests of its own may have examples that are only prose.
                        is_examples = bool(test.parts[0].item.get_closest_marker("examples"))
                        is_optional = is_examples and len(tests) > 1
                        proved.append(rehearsal.run(with_cases(test), is_optional))
                    observed = rehearsal.observed
                if tests and (state := self.state(module, bool(is_hidden))).has_changed():
                    state.restore()
                    # One test may read what another left, so every body has to run.
                    proved = [with_scripts(test, {}) for test in proved]
                ready.extend(proved)

        if self.course.has_solutions:
            self.solution(module)
            self._in_time(module, exercise.id, rehearse)
        else:
            self._in_time(module, exercise.id, lambda _: ready.extend(map(with_cases, visible)))
        tests = [[(part.cases, part.seconds) for part in test.parts] for test in ready]
        return Compiled(tests, replace(observed, reads_private_data=module in self._private))
