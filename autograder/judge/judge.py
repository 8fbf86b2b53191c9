"""The judge: marks any number of submissions against one course."""

import math
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Self

from autograder.beside.grader import BesideSuites
from autograder.course import Course, Exercise, store
from autograder.course.key import digest
from autograder.course.modules import BY_HAND
from autograder.errors import BESIDE, GraderFault, InputError
from autograder.judge import doubts, marks
from autograder.judge.attempt import Advice, Attempt
from autograder.judge.earlier import EarlierExercises
from autograder.judge.grading import Grading
from autograder.judge.outcome import Outcome
from autograder.judge.report import report
from autograder.judge.review import require_files
from autograder.judge.runner import Pace, Runner
from autograder.judge.specification import Test
from autograder.judge.suites import Suites
from autograder.judge.tester import JudgeTools
from autograder.judge.work import Work
from autograder.result import Result
from autograder.sandbox.host.launch import SANDBOX, open_launcher
from autograder.source.source import Submission


class Judge:
    """Marks submissions. Use one judge at a time in a process, from one thread.

    `hidden=False` gives `check`: the visible suites alone.
    `guards` is `SANDBOX`, or `NO_SANDBOX` for trusted code. With a folder as `reuse`, each
    module's result is kept there, and used again while nothing that it depends on has changed.
    `plain` takes no shortcut and stores nothing. It is slow, and the fast way is proved by it.
    This class only marks. Commands use `advice.judge.AdvisingJudge`, which adds the advice.
    """

    def __init__(
        self,
        course: Course,
        guards: Collection[str] = SANDBOX,
        hidden: bool = True,
        reuse: Path | None = None,
        plain: bool = False,
    ) -> None:
        if hidden and not course.has_solutions:
            raise InputError(
                "This is a student's copy of the course, which has no hidden tests. "
                "Use `autograder check`."
            )
        self.course = course
        self.hidden = hidden
        self.launcher = open_launcher(course, guards)
        self.beside = BesideSuites(course, self.launcher, hidden)
        self.earlier = EarlierExercises(course, guards)
        self.suites = Suites(course, hidden, plain)
        self._guards = sorted(guards)
        self._tools = JudgeTools(self.suites, self.launcher, self.earlier, self._run_test)
        self._reuse = None if plain else reuse
        self._launcher_proved = not hidden
        self._proved: set[Exercise] = set()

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
                else:
                    self.suites.specification(exercise)

    def grade(
        self,
        submission: Submission,
        exercises: Sequence[Exercise],
        quick: bool = False,
        seconds: float = math.inf,
        advises: bool = True,
        after_a_module: Callable[[], None] = lambda: None,
    ) -> Result:
        """Mark a submission. This is the instructor's view; see `Result.for_student`.

        `quick` ends each exercise at its first failure, and gives no advice. After `seconds`,
        the marks that are finished stand, and the other exercises are reported as not run.
        """
        deadline = time.monotonic() + seconds
        grading = Grading(self._tools, Work(self.course, submission), deadline)
        parts = [Result.of([], submission.notes, submission.warnings)]
        with self.suites.session.active():
            for module, group in groupby(exercises, key=lambda exercise: exercise.module):
                chosen = list(group)
                if self.course.modules[module].beside:
                    result = self.beside.suite(module).grade(submission, chosen, deadline)
                    parts.append(self._with_review(result, grading.work, chosen))
                elif self._reuse and advises and not quick:
                    parts.append(self._find_or_mark(grading, submission, chosen, self._reuse))
                else:
                    parts.append(self._mark(grading, chosen, quick, advises and not quick))
                parts.append(Result.of([], self._by_hand(chosen)))
                after_a_module()
        result = Result.joined(parts)
        if late := [e.id for e in result.exercises if e.was_not_run]:
            text = f"The time for grading ran out, so these were not run: {', '.join(late)}."
            result = Result.joined([result, Result.of([], (text,), (text,), reusable=False)])
        return result

    def _with_review(self, result: Result, work: Work, exercises: list[Exercise]) -> Result:
        """Apply what the source shows to a result from beside the code: bans and missing files."""
        if self.course.modules[exercises[0].module].notebook:
            return result
        results = dict(zip(exercises, result.exercises))
        failing = {e: work.review(e) for e in exercises if results[e].status != "passed"}
        warnings = require_files(work.program, failing, self.course) if self.hidden else ()
        for e in exercises:
            if work.review(e).breach:
                banned = Attempt(e, work.obstacle(e))
                results[e] = report(banned, marks.all_or_nothing(banned), Advice(), work, False)
        warnings += result.warnings
        return Result.of([*results.values()], result.notes, warnings, result.reusable, result.held)

    def _find_or_mark(
        self, grading: Grading, submission: Submission, exercises: list[Exercise], folder: Path
    ) -> Result:
        """Use a module's stored result, or else mark the module and store that."""
        module, keys = exercises[0].module, self.suites.keys
        used = submission.used_by(module)
        code = [used, sorted(submission.sources), self.hidden]
        # A student's own results replace one another, and a class's are told apart.
        place = folder / (digest([module, used]) if self.hidden else module)

        def key(called: Collection[str]) -> str:
            return digest([keys.of_result(exercises, self._guards, called), code])

        # Only a failure brings in the tests of the modules that the student's code imports.
        if stored := store.load(place, key(()), Result) or store.load(place, key(used), Result):
            return stored
        result = self._mark(grading, exercises, quick=False, advises=True)
        # Code may load a file in a way that its source does not show. No key covers that.
        loaded = {name for part in used for name in grading.tester.loaded[part]}
        if result.reusable and grading.tester.has_time() and loaded <= used.keys():
            stands_alone = all(e.status == "passed" and not e.put_right for e in result.exercises)
            store.save(place, key(() if stands_alone else used), result)
        return result

    def _mark(
        self, grading: Grading, exercises: list[Exercise], quick: bool, advises: bool
    ) -> Result:
        """Test some exercises of one module, mark them, and advise on those that fail."""
        module, work = exercises[0].module, grading.work
        reviews = {exercise: work.review(exercise) for exercise in exercises}
        warnings = require_files(work.program, reviews, self.course) if self.hidden else ()
        if self.hidden and any(map(work.program.started, exercises)):
            self.prepare(exercises)  # an untouched module earns 0 whatever its cases are
        attempts = grading.verdicts(exercises) if quick else grading.attempts(exercises)
        failing = [attempt for attempt in attempts if not (attempt.passed or attempt.obstacle)]
        for attempt in failing if self.hidden else ():
            self._prove_in_a_worker(attempt.exercise)
        advice = {}
        if failing and advises and grading.tester.has_time():
            advice = self._advise(grading, failing)
        results = []
        for attempt in attempts:
            exercise = attempt.exercise
            mark = marks.all_or_nothing(attempt) if quick else grading.mark(attempt)
            is_private = not attempt.passed and self._reads_private_data(attempt)
            results.append(report(attempt, mark, advice.get(exercise, Advice()), work, is_private))
        if self.hidden:
            warnings += tuple(filter(None, map(doubts.warning, attempts)))
        called = {module, *(name for review in reviews.values() for name in review.modules)}
        notes = tuple(grading.tester.notes.get(module, ()))
        is_keyed = self.suites.unkeyed.keys().isdisjoint(called)
        return Result.of(results, notes, warnings, is_keyed and grading.tester.is_repeatable)

    def _prove_in_a_worker(self, exercise: Exercise) -> None:
        """Refuse a test that the solution passes only in this process, as by a patch of `input`."""
        if exercise in self._proved or not self.suites.specification(exercise).observed.is_imported:
            return
        solution = Work(self.course, Submission(self.suites.sources))
        (attempt,) = Grading(self._tools, solution, math.inf).verdicts([exercise])
        for outcome in attempt.outcomes:
            if outcome.failure and not outcome.was_stopped:
                raise GraderFault(
                    f"No mark was given: the solution fails {outcome.test.parts[0].item.nodeid} "
                    f"in another process. {BESIDE.format(exercise.module)}"
                )
        self._proved.add(exercise)

    def _reads_private_data(self, attempt: Attempt) -> bool:
        if not attempt.outcomes:
            return False
        return self.suites.specification(attempt.exercise).observed.reads_private_data

    def _by_hand(self, exercises: list[Exercise]) -> tuple[str, ...]:
        module = self.course.modules[exercises[0].module]
        questions = module.by_hand(exercises).items()
        return tuple(BY_HAND.format(f"{module.name}.{name}", q.points) for name, q in questions)

    def _advise(self, grading: Grading, failing: list[Attempt]) -> dict[Exercise, Advice]:
        """Advise on the failing attempts at one module. A subclass does so."""
        return {}

    def _run_test(self, runner: Runner, test: Test, pace: Pace, attempt: Attempt) -> Outcome:
        """Run the next test of an attempt."""
        return runner.run(test, pace)
