"""The judge: marks any number of submissions against one course."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import Self

from autograder.course import Course, Exercise
from autograder.errors import InputError
from autograder.feedback.diagnosis import diagnose
from autograder.feedback.probes import Observation, Probes
from autograder.judge.bench import Bench
from autograder.judge.marks import NOT_RUN, Attempt, mark
from autograder.judge.suites import Suites
from autograder.result import Result
from autograder.sandbox.host.launch import SANDBOX, open_launcher
from autograder.sandbox.host.remote import Remote
from autograder.submission.program import Program
from autograder.submission.review import require_files
from autograder.submission.source import Submission


class Judge:
    """Use one judge at a time in a process, from one thread.

    `hidden=False` gives `check`: the visible suites alone, with failing cases shrunk.
    `guards` is `SANDBOX`, or `NO_SANDBOX` for trusted code.
    """

    def __init__(
        self, course: Course, guards: Collection[str] = SANDBOX, hidden: bool = True
    ) -> None:
        if hidden and not course.has_solutions:
            raise InputError(
                "This is a student's copy of the course, which has no hidden tests. "
                "Use `autograder check`."
            )
        self.course = course
        self._hidden = hidden
        self._launcher = open_launcher(course, guards)
        self._launcher_proved = not hidden
        self.suites = Suites(course)
        self.probes = Probes(course)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._launcher.close()
        self.suites.close()

    def prepare(self, exercises: Iterable[Exercise]) -> None:
        """Raise a `GraderFault` now if the sandbox, a test or the reference is not sound."""
        if not self._launcher_proved:
            self._launcher.start()
            self._launcher.stop()
            self._launcher_proved = True
        for exercise in exercises:
            for hidden in {False, self._hidden}:
                self.suites.ready(exercise, hidden)

    def grade(
        self, submission: Submission, exercises: Sequence[Exercise], quick: bool = False
    ) -> Result:
        """The instructor's view of the result; see `Result.for_student`.

        `quick` ends each exercise at its first failure, and gives no advice.
        """
        bench = Bench(self.course, submission)
        warnings = submission.warnings
        if self._hidden:
            warnings += require_files(bench.program, exercises, self.course)
            self.prepare(in_begun_modules(bench.program, exercises))
        notes = dict.fromkeys(submission.notes)
        attempts = self._attempt(bench, exercises, notes, quick)
        failing = [a for a in attempts.values() if not a.passed and not a.obstacle and not quick]
        needed = {other for a in failing for other in bench.review(a.exercise).needs}
        extra = [e for e in self.course.exercises.values() if e in needed and e.id not in attempts]
        known = attempts | self._attempt(bench, extra, {}, quick=True)
        for attempt in failing:
            needs = bench.review(attempt.exercise).needs
            broken = [other for other in needs if not known[other.id].passed]
            roots = [o for o in broken if not set(bench.review(o).needs) & set(broken)]
            attempt.fix_first = roots or broken
        # What a broken helper causes is no mistake of the exercise that calls it.
        self._advise(bench, [a for a in failing if not a.fix_first])
        results = [
            mark(a, bench.sources, bench.program.line(a.exercise)) for a in attempts.values()
        ]
        return Result.of(results, tuple(notes), warnings)

    def observe(self, submission: Submission, exercise: Exercise) -> list[Observation]:
        """What a submission does on an exercise's probes."""
        with self._remote(Bench(self.course, submission), [exercise]) as subject:
            return self.probes.observe(exercise, subject)

    @contextmanager
    def _remote(self, bench: Bench, exercises: list[Exercise]) -> Iterator[Remote]:
        subject = bench.remote(self._launcher, exercises[0].module, exercises)
        try:
            yield subject
        finally:
            subject.worker.stop()

    def _attempt(
        self, bench: Bench, exercises: Sequence[Exercise], notes: dict[str, None], quick: bool
    ) -> dict[str, Attempt]:
        attempts = {e.id: Attempt(e, bench.obstacle(e)) for e in exercises}
        for group in _by_module(a for a in attempts.values() if not a.obstacle):
            with self._remote(bench, [attempt.exercise for attempt in group]) as subject:
                # A worker sees no visible test after a hidden one, so nothing can leak that way.
                for attempt in group:
                    self._run_suite(attempt, subject, hidden=False, quick=quick)
                notes.update(dict.fromkeys(subject.notes()))
                for attempt in group if self._hidden else []:
                    self._run_suite(attempt, subject, hidden=True, quick=quick)
        return attempts

    def _run_suite(self, attempt: Attempt, subject: Remote, hidden: bool, quick: bool) -> None:
        for test in self.suites.ready(attempt.exercise, hidden):
            subject.hurried = attempt.timed_out
            if quick and not attempt.passed:
                attempt.outcomes.append((test.identity, NOT_RUN))
            else:
                shrink = not self._hidden and not quick and attempt.passed
                attempt.outcomes.append((test.identity, self.suites.run(test, subject, shrink)))

    def _advise(self, bench: Bench, attempts: list[Attempt]) -> None:
        """Probes run in a fresh worker, which has seen no hidden case."""
        for group in _by_module(attempts):
            with self._remote(bench, [attempt.exercise for attempt in group]) as subject:
                for attempt in group:
                    if recording := self.probes.recording(attempt.exercise):
                        subject.hurried = attempt.timed_out
                        seen = self.probes.observe(attempt.exercise, subject)
                        general = bool(attempt.failures(hidden=False))
                        attempt.advice = diagnose(seen, recording, general)


def in_begun_modules(program: Program, exercises: Sequence[Exercise]) -> list[Exercise]:
    """The exercises worth drawing cases for: an untouched module earns 0 whatever they are."""
    begun = {exercise.module for exercise in exercises if program.started(exercise)}
    return [exercise for exercise in exercises if exercise.module in begun]


def _by_module(attempts: Iterable[Attempt]) -> Iterator[list[Attempt]]:
    for _, group in groupby(attempts, key=lambda attempt: attempt.exercise.module):
        yield list(group)
