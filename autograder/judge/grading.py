"""Testing one submission: each exercise once, and again if an earlier one may have spoilt it."""

import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import groupby
from typing import TYPE_CHECKING

from autograder.course import Exercise
from autograder.feedback.diagnosis import diagnose, is_right_on_valid_input
from autograder.feedback.explain import Failure
from autograder.feedback.patterns import general_advice
from autograder.feedback.probes import Observation
from autograder.feedback.saved import saved_advice, signature
from autograder.feedback.slips import advice
from autograder.feedback.slips.code import Code, names
from autograder.judge import marks, trivial
from autograder.judge.attempt import Attempt
from autograder.judge.earlier import is_earlier
from autograder.judge.methods import MethodFaults
from autograder.judge.runner import Outcome, hurry
from autograder.judge.trials import Probe, Trials
from autograder.judge.work import Work
from autograder.sandbox.host.client import Worker
from autograder.sandbox.host.remote import Remote

if TYPE_CHECKING:
    from autograder.judge.judge import Judge

NOT_RUN = Failure("failed", "Not run.")
OUT_OF_TIME = Failure("timeout", "Not run: the time for grading this submission was used up.")


class Grading:
    """`quick` ends each exercise at its first failure, and leaves out marks and advice."""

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
        self._deadline = deadline
        self._settled: set[str] = set()
        self._second_tests: dict[tuple[Exercise, ...], Attempt] = {}
        self._seen: dict[str, list[Observation]] = {}

    def settle(self, exercises: Sequence[Exercise]) -> list[Attempt]:
        """Test some exercises of one module, with whatever their failures may come from."""
        self._test_with_needs(exercises)
        while unsettled := self.attempts.keys() - self._settled:
            self._settled.add(id := next(filter(unsettled.__contains__, self._course.exercises)))
            if self._judge.hidden and not self._quick:
                self._charge_once(self.attempts[id])
        attempts = [self.attempts[exercise.id] for exercise in exercises]
        if not self._quick and self.has_time():
            self._advise([a for a in attempts if not a.passed and not a.obstacle])
        return attempts

    def mark(self, attempt: Attempt) -> marks.Mark:
        if self._quick:
            return marks.Mark(attempt.exercise.points * attempt.passed)
        return marks.mark(attempt, lambda: trivial.bar_for(self._judge.suites, attempt.exercise))

    def has_time(self) -> bool:
        return time.monotonic() < self._deadline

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

    def _failing_needs(self, attempt: Attempt) -> list[Exercise]:
        known = [(e, self.attempts.get(e.id)) for e in self._needs(attempt)]
        return [exercise for exercise, other in known if other and not other.passed]

    @contextmanager
    def remote(self, module: str, replaced: Collection[Exercise] = ()) -> Iterator[Remote]:
        """Start afresh: a new worker has seen no hidden case, and no answer of the reference."""
        remote = self.work.remote(self._judge.launcher, module, replaced)
        assert isinstance(remote.worker, Worker)
        remote.worker.deadline = self._deadline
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
        failing = self._failing_needs(attempt)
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
            if attempt.is_brief or self._failing_needs(attempt):  # it is owed a second test
                attempt.obstacle, attempt.outcomes = OUT_OF_TIME, []
            return
        failing = self._failing_needs(attempt)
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

    def observe(self, attempts: Iterable[Attempt], replaced: Collection[Exercise] = ()) -> None:
        """Watch exercises on their probes, unless that has been done."""
        probes = self._judge.probes
        wanted = [a for a in attempts if a.exercise.id not in self._seen and not a.obstacle]
        for module, group in groupby(wanted, key=lambda attempt: attempt.exercise.module):
            with self.remote(module, replaced) as remote:
                for attempt in group:
                    remote.worker.seconds = remote.worker.limits.cpu_seconds
                    if attempt.timed_out:
                        hurry(remote, None)
                    self._seen[attempt.exercise.id] = probes.observe(attempt.exercise, remote)

    def _is_sound(self, exercise: Exercise) -> bool:
        """Whether an exercise is right on all its probes with valid input."""
        attempt, recording = self.attempts[exercise.id], self._judge.probes.recording(exercise)
        if attempt.obstacle:
            return attempt.obstacle.status == "failed"  # a ban, which changes no value
        self.observe([attempt])
        return bool(recording and is_right_on_valid_input(self._seen[exercise.id], recording))

    def _advise(self, attempts: list[Attempt]) -> None:
        probes = self._judge.probes
        self.observe(a for a in attempts if not a.first and probes.recording(a.exercise))
        for attempt in attempts:
            exercise, recording = attempt.exercise, probes.recording(attempt.exercise)
            attempt.fix_first = self._to_fix_first(attempt)
            replaced = [other for other in attempt.put_right if not other.members]
            # What a broken helper causes is no mistake of the exercise that calls it.
            if recording and not attempt.fix_first:
                self.observe([attempt], replaced)
                seen = self._seen[exercise.id]
                attempt.signature = signature(seen, recording.right, attempt.cases(hidden=False))
                saved = saved_advice(self._course, exercise, attempt.signature)
                attempt.advice = saved or diagnose(seen, recording)
            with suppress(RecursionError, ValueError):  # code that Python cannot write out again
                attempt.advice = attempt.advice or self._find_slip(attempt)

    def _to_fix_first(self, attempt: Attempt) -> list[Exercise]:
        """List the failing exercises that this one's failure may come from."""
        exercise, place = attempt.exercise, list(self._course.exercises).index
        # Code that uses `eval` may reach anything, so a later exercise must be named in it.
        own = self.work.program.definition(exercise)
        named = {*names(own)} - {exercise.definition} if own else set()
        failing = [
            other
            for other in self._failing_needs(attempt)
            if other not in attempt.put_right
            and (place(other.id) < place(exercise.id) or other.definition in named)
        ]
        # A helper that is right on valid input explains only a failure on invalid input.
        if failing and not attempt.first and not self._is_sound(exercise):
            failing = [other for other in failing if not self._is_sound(other)]
        return [o for o in failing if not set(self.work.review(o).needs) & set(failing)] or failing

    def _find_slip(self, attempt: Attempt) -> str | None:
        """Advise from the student's code, and from what it did in the visible tests and probes."""
        exercise, probes = attempt.exercise, self._judge.probes
        # Nothing that was seen in a second test may be quoted.
        outcomes = (attempt.first or attempt).outcomes
        visible = [outcome for outcome in outcomes if not outcome.test.identity.hidden]
        failure = next((outcome.failure for outcome in visible if outcome.failure), None)
        broken = {rule for outcome in visible for rule in outcome.breaches}
        called = {name for outcome in visible for name in outcome.called}
        siblings = [e.definition for e in self._course.modules[exercise.module].exercises]
        code = Code(self.work.program, exercise, siblings, called)
        found = None
        if attempt.fix_first or attempt.first:
            found = advice.whatever_it_calls(code, failure) if failure else None
            if failure and advice.is_own_crash(code, failure):
                attempt.fix_first = []
        else:
            recording = probes.recording(exercise)
            seen, right = (self._seen[exercise.id], recording.right) if recording else ([], [])
            watched = list(map(Probe, probes.of(exercise), seen, right))
            if failure:
                with self._trials(exercise, visible, watched) as trials:
                    found = advice.advise(code, failure, trials, general_advice(seen, right))
            if not found:
                with self._trials(exercise, [] if failure else visible, watched) as trials:
                    found = advice.advise_from_a_probe(code, trials, is_second=bool(failure))
        return advice.with_side_rules(code, found, bool(failure), broken)

    @contextmanager
    def _trials(
        self, exercise: Exercise, visible: list[Outcome], probes: list[Probe]
    ) -> Iterator[Trials]:
        with (
            self.remote(exercise.module) as remote,
            self._judge.suites.runner(remote, exercise, hidden=False) as runner,
        ):
            yield Trials(runner, visible, probes)
