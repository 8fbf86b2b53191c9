"""The judge: marks any number of submissions against one course."""

import math
import time
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Self

from autograder.beside.grader import Beside
from autograder.course import Course, Exercise
from autograder.course.key import digest
from autograder.course.modules import BY_HAND
from autograder.errors import InputError
from autograder.feedback.probes import Observation
from autograder.judge import store
from autograder.judge.adviser import Adviser
from autograder.judge.earlier import Earlier
from autograder.judge.grading import OUT_OF_TIME, Grading
from autograder.judge.probes import Probes
from autograder.judge.report import report
from autograder.judge.review import require_files
from autograder.judge.suites import Suites
from autograder.judge.work import Work
from autograder.result import Result
from autograder.sandbox.host.launch import SANDBOX, open_launcher
from autograder.source.source import Submission


class Judge:
    """Use one judge at a time in a process, from one thread.

    `hidden=False` gives `check`: the visible suites alone, with failing cases shrunk.
    `guards` is `SANDBOX`, or `NO_SANDBOX` for trusted code. With a folder as `reuse`, each
    module's result is kept there, and used again while nothing that it depends on has changed.
    """

    def __init__(
        self,
        course: Course,
        guards: Collection[str] = SANDBOX,
        hidden: bool = True,
        reuse: Path | None = None,
    ) -> None:
        if hidden and not course.has_solutions:
            raise InputError(
                "This is a student's copy of the course, which has no hidden tests. "
                "Use `autograder check`."
            )
        self.course = course
        self.hidden = hidden
        self.launcher = open_launcher(course, guards)
        self.beside = Beside(course, self.launcher, hidden)
        self.earlier = Earlier(course, guards)
        self.suites = Suites(course)
        self.probes = Probes(self.suites)
        self._guards = sorted(guards)
        self._reuse = reuse
        self._launcher_proved = not hidden

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.launcher.close()
        self.earlier.close()
        self.suites.close()

    def prepare(self, exercises: Iterable[Exercise]) -> None:
        """Raise a `GraderFault` now if the sandbox, a test or the reference is not sound."""
        if not self._launcher_proved:
            self.launcher.start()
            self.launcher.stop()
            self._launcher_proved = True
        with self.suites.session.active():
            for exercise in exercises:
                if self.course.modules[exercise.module].beside:
                    self.beside.suite(exercise.module).prepare()
                    continue
                for hidden in {False, self.hidden}:
                    self.suites.ready(exercise, hidden)

    def grade(
        self,
        submission: Submission,
        exercises: Sequence[Exercise],
        quick: bool = False,
        seconds: float = math.inf,
    ) -> Result:
        """Mark a submission. This is the instructor's view; see `Result.for_student`.

        `quick` ends each exercise at its first failure, and gives no advice. After `seconds`,
        the marks that are finished stand, and the other exercises are reported as not run.
        """
        work = Work(self.course, submission)
        grading = Grading(self, work, quick, time.monotonic() + seconds)
        parts = [Result.of([], submission.notes, submission.warnings)]
        with self.suites.session.active():
            for _, group in groupby(exercises, key=lambda exercise: exercise.module):
                parts.append(self._grade_module(grading, submission, list(group), quick))
        result = Result.joined(parts)
        if late := [e.id for e in result.exercises if e.feedback == OUT_OF_TIME.text]:
            text = f"The time for grading ran out, so these were not run: {', '.join(late)}."
            result = Result.joined([result, Result.of([], (text,), (text,), reusable=False)])
        return result

    def _grade_module(
        self, grading: Grading, submission: Submission, exercises: list[Exercise], quick: bool
    ) -> Result:
        module, work = exercises[0].module, grading.work
        if self.course.modules[module].beside:
            result = self.beside.suite(module).grade(submission, exercises, grading.deadline)
            return Result.joined([result, Result.of([], self._by_hand(exercises))])
        used = submission.used_by(module)
        modules = [name for name in self.course.modules if name == module or name in used]
        place, own_key, full_key = None, "", ""
        if self._reuse and not quick:
            asked = [[e.id for e in exercises], [e.id for e in self.course.select()], self._guards]
            # Only a failure brings in the tests of the modules that the student's code imports.
            own_key = digest([self.suites.keys.of(module), *asked, self.hidden, used])
            full_key = digest([own_key, *map(self.suites.keys.of, modules)])
            # A student's own results replace one another, and a class's are told apart.
            place = self._reuse / (digest([module, used]) if self.hidden else module)
            if stored := store.load(place, own_key, Result) or store.load(place, full_key, Result):
                return stored
        reviews = {exercise: work.review(exercise) for exercise in exercises}
        warnings = require_files(work.program, reviews, self.course) if self.hidden else ()
        if self.hidden and any(map(work.program.started, exercises)):
            self.prepare(exercises)  # an untouched module earns 0 whatever its cases are
        attempts = grading.settle(exercises)
        if not quick and grading.has_time():
            Adviser(self, grading).advise([a for a in attempts if not (a.passed or a.obstacle)])
        is_private = self.suites.keys.names_private_data(module)
        result = Result.of(
            [report(attempt, grading.mark(attempt), work, is_private) for attempt in attempts],
            (*grading.notes.get(module, ()), *self._by_hand(exercises)),
            (*warnings, *(grading.warnings[e.id] for e in exercises if e.id in grading.warnings)),
            reusable=self.suites.unkeyed.keys().isdisjoint(modules),
        )
        if place and result.reusable and grading.has_time():
            stands_alone = all(attempt.passed and not attempt.put_right for attempt in attempts)
            store.save(place, own_key if stands_alone else full_key, result)
        return result

    def _by_hand(self, exercises: list[Exercise]) -> tuple[str, ...]:
        module = self.course.modules[exercises[0].module]
        questions = module.by_hand(exercises).items()
        return tuple(BY_HAND.format(f"{module.name}.{name}", q.points) for name, q in questions)

    def observe(self, submission: Submission, exercise: Exercise) -> list[Observation]:
        """Watch what a submission does on an exercise's probes."""
        grading = Grading(self, Work(self.course, submission), False, math.inf)
        with self.suites.session.active(), grading.remote(exercise.module) as remote:
            return self.probes.observe(exercise, remote)
