"""Testing one submission: each exercise once, and again if an earlier one may have spoilt it."""

import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import groupby
from typing import TYPE_CHECKING

from autograder.course import Exercise
from autograder.feedback.explain import Failure
from autograder.judge import marks, trivial
from autograder.judge.attempt import Attempt
from autograder.judge.earlier import is_earlier
from autograder.judge.methods import MethodFaults
from autograder.judge.runner import Outcome
from autograder.judge.work import Work
from autograder.sandbox.host.client import Worker
from autograder.sandbox.host.remote import Remote

if TYPE_CHECKING:
    from autograder.judge.judge import Judge

NOT_RUN = Failure("failed", "Not run.")
OUT_OF_TIME = Failure("timeout", "Not run: the time for grading this submission was used up.")


class Grading:
    """`quick` ends each exercise at its first failure, and gives all its points or none."""

    def __init__(self, judge: "Judge", work: Work, quick: bool, deadline: float) -> None:
        self.work = work
        self.attempts: dict[str, Attempt] = {}
        # For each module, its top-level lines that were skipped.
        self.notes: dict[str, list[str]] = {}
        # For each exercise, what an instructor should look at.
        self.warnings: dict[str, str] = {}
        self._judge = judge
        self._course = judge.course
        self._quick = quick
        self.deadline = deadline
        self._settled: set[str] = set()
        self._second_tests: dict[tuple[Exercise, ...], Attempt] = {}

    def settle(self, exercises: Sequence[Exercise]) -> list[Attempt]:
        """Test some exercises of one module, with whatever their failures may come from."""
        self._test_with_needs(exercises)
        while unsettled := self.attempts.keys() - self._settled:
            self._settled.add(id := next(filter(unsettled.__contains__, self._course.exercises)))
            if self._judge.hidden and not self._quick:
                self._charge_once(self.attempts[id])
        return [self.attempts[exercise.id] for exercise in exercises]

    def mark(self, attempt: Attempt) -> marks.Mark:
        if self._quick:
            return marks.Mark(attempt.exercise.points * attempt.passed)
        return marks.mark(attempt, lambda: trivial.bar_for(self._judge.suites, attempt.exercise))

    def has_time(self) -> bool:
        return time.monotonic() < self.deadline

    def _needs(self, attempt: Attempt) -> list[Exercise]:
        """List the other exercises that its code calls, or that its failing tests do."""
        exercise, review = attempt.exercise, self.work.review
        called = {name.lstrip("=") for outcome in attempt.outcomes for name in outcome.called}
        siblings = self._course.modules[exercise.module].exercises
        direct = [e for e in siblings if e.name in called and not e.members]
        if exercise.members:
            direct += [e for e in siblings if e.definition == exercise.definition]
        found = {*direct, *(other for e in (exercise, *direct) for other in review(e).needs)}
        return [e for e in self._course.exercises.values() if e in found and e != exercise]

    def failing_needs(self, attempt: Attempt) -> list[Exercise]:
        known = [(e, self.attempts.get(e.id)) for e in self._needs(attempt)]
        return [exercise for exercise, other in known if other and not other.passed]

    @contextmanager
    def remote(self, module: str, replaced: Collection[Exercise] = ()) -> Iterator[Remote]:
        """Start afresh: a new worker has seen no hidden case, and no answer of the reference."""
        remote = self.work.remote(self._judge.launcher, module, replaced)
        assert isinstance(remote.worker, Worker)
        remote.worker.deadline = self.deadline
        if replaced:
            self._judge.earlier.serve(remote, replaced)
        try:
            yield remote
        finally:
            remote.worker.stop()
            self._judge.earlier.release()

    def _test_with_needs(self, exercises: Sequence[Exercise]) -> None:
        pending = list(exercises)
        while pending:
            self._test([exercise for exercise in pending if exercise.id not in self.attempts])
            failing = [self.attempts[e.id] for e in pending if not self.attempts[e.id].passed]
            needed = {other for a in failing for other in self._needs(a) if not self._quick}
            pending = [e for e in self._course.exercises.values() if e in needed]
            pending = [exercise for exercise in pending if exercise.id not in self.attempts]

    def _test(self, exercises: Sequence[Exercise]) -> None:
        self.attempts |= {e.id: Attempt(e, self.work.obstacle(e)) for e in exercises}
        for module, group in groupby(exercises, key=lambda exercise: exercise.module):
            attempts = [self.attempts[e.id] for e in group if not self.attempts[e.id].obstacle]
            if not attempts:
                continue
            with self.remote(module) as remote:
                # A worker sees no visible test after a hidden one, so nothing can leak that way.
                for attempt in attempts:
                    self._plan(attempt)
                    self._run_suite(attempt, remote, hidden=False)
                self.notes.setdefault(module, remote.notes())
                for attempt in attempts if self._judge.hidden else []:
                    self._plan(attempt)
                    self._run_suite(attempt, remote, hidden=True)

    def _plan(self, attempt: Attempt) -> None:
        """Spend little on an exercise that calls a failing one, since a second test will follow."""
        exercise = attempt.exercise
        if self._quick or not self.work.review(exercise).needs:
            return
        failing = self.failing_needs(attempt)
        if self._judge.hidden:
            failing = self._judge.earlier.replaceable(self.work, exercise, failing)
            attempt.is_brief |= bool(failing) and exercise.id not in self._settled
        attempt.timed_out |= any(self.attempts[other.id].timed_out for other in failing)

    def _run_suite(
        self, attempt: Attempt, remote: Remote, hidden: bool, faults: MethodFaults | None = None
    ) -> None:
        suites = self._judge.suites
        tests = suites.ready(attempt.exercise, hidden)
        with suites.runner(remote, attempt.exercise, hidden) as runner:
            runner.hurried = attempt.timed_out
            runner.excuse = faults.excuses if faults else None
            runner.is_brief = self._quick or attempt.is_brief
            for test in tests if self.has_time() else []:
                had_passed = attempt.passed
                if runner.is_brief and not had_passed:
                    attempt.outcomes.append(Outcome(test, NOT_RUN))
                    continue
                attempt.outcomes.append(outcome := runner.run(test))
                if outcome.failure and had_passed and not (self._judge.hidden or self._quick):
                    outcome.failure = runner.shrink(test) or outcome.failure
            attempt.timed_out = runner.hurried
        if not self.has_time():
            attempt.obstacle, attempt.outcomes = OUT_OF_TIME, []

    def _charge_once(self, attempt: Attempt) -> None:
        """Test a failing exercise again without its earlier ones' faults. Keep the better mark.

        If the first test was brief and the second fails too, the first is run again in full.
        """
        exercise = attempt.exercise
        if attempt.passed or not self.work.review(exercise).started:
            return
        if not self.has_time():
            if attempt.is_brief or self.failing_needs(attempt):  # it is owed a second test
                attempt.obstacle, attempt.outcomes = OUT_OF_TIME, []
            return
        failing = self.failing_needs(attempt)
        replaced = self._judge.earlier.replaceable(self.work, exercise, failing)
        classes = [e for e in failing if e.definition in self._course.contracts[e.module].classes]
        classes = [other for other in classes if is_earlier(self._course, other, exercise)]
        methods = [e for e in classes if e.members and e.module == exercise.module]
        if (key := (exercise, *replaced, *methods)) not in self._second_tests:
            self._second_tests[key] = Attempt(exercise, self.work.obstacle(exercise, replaced))
            if (replaced or methods) and not self._second_tests[key].obstacle:
                self._test_again(self._second_tests[key], replaced, methods)
        second = self._second_tests[key]
        second.first = attempt if replaced else None
        if second.put_right and second.passed:
            self.attempts[exercise.id] = second
        elif attempt.is_brief:  # it has a fault of its own, so its first mark matters after all
            del self.attempts[exercise.id]
            self._test_with_needs([exercise])
            self._charge_once(self.attempts[exercise.id])
            return
        elif second.put_right and self.mark(second).score > self.mark(attempt).score:
            self.attempts[exercise.id] = second
        cases = [kind for outcome in second.outcomes for kind, _ in outcome.cases]
        is_unclear = any(other.definition != exercise.definition for other in classes)
        still_fails = not self.attempts[exercise.id].passed
        if 2 * cases.count("excused") > len(cases) or (is_unclear and still_fails):
            names = " and ".join(other.id for other in classes)
            self.warnings[exercise.id] = (
                f"{exercise.id} relies on {names}, which fails, so little of it could be tested "
                "by itself. Read it, and change its mark if that is unfair."
            )

    def _test_again(
        self, attempt: Attempt, replaced: list[Exercise], methods: list[Exercise]
    ) -> None:
        attempt.put_right = list(replaced)
        with self.remote(attempt.exercise.module, replaced) as remote:
            if not methods:
                for hidden in (False, True):
                    self._run_suite(attempt, remote, hidden)
                return
            attempt.timed_out = any(self.attempts[other.id].timed_out for other in methods)
            with closing(MethodFaults(self._judge.suites, remote, methods)) as faults:
                for hidden in (False, True):
                    self._run_suite(attempt, remote, hidden, faults)
        attempt.put_right += faults.blamed
        ordinary = [outcome for outcome in attempt.outcomes if outcome.test.is_counted]
        if not any(outcome.count("right") for outcome in ordinary):
            attempt.put_right = []  # nothing is left by which to mark it
