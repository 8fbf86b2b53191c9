"""The judge that commands use: it marks work, and then advises on what fails."""

import math
from functools import cached_property

from autograder.advice.adviser import Adviser
from autograder.advice.probes import Probes
from autograder.advice.recordings import Observation
from autograder.advice.shrinking import shrink
from autograder.course import Exercise
from autograder.judge.attempt import Advice, Attempt
from autograder.judge.grading import Grading
from autograder.judge.judge import Judge
from autograder.judge.outcome import Outcome
from autograder.judge.runner import Pace, Runner
from autograder.judge.specification import Test
from autograder.judge.tester import Tester
from autograder.judge.work import Work
from autograder.source.source import Submission


class AdvisingJudge(Judge):
    """Gives a `Judge`'s marks, with advice. For `check`, it also shrinks failing cases."""

    @cached_property
    def probes(self) -> Probes:
        return Probes(self.suites)

    def observe(self, submission: Submission, exercise: Exercise) -> list[Observation]:
        """Watch what a submission does on an exercise's probes."""
        tester = Tester(self._tools, Work(self.course, submission), math.inf)
        with self.suites.session.active(), tester.remote(exercise.module) as remote:
            return self.probes.observe(exercise, remote)

    def _advise(self, grading: Grading, failing: list[Attempt]) -> dict[Exercise, Advice]:
        return Adviser(self.suites, self.probes, grading).advise(failing)

    def _run_test(self, runner: Runner, test: Test, pace: Pace, attempt: Attempt) -> Outcome:
        outcome = self._run_cases(runner, test, pace)
        is_shown = attempt.passed and not pace.is_brief  # only an attempt's first failure is
        if outcome.failure and is_shown and not (self.hidden or outcome.was_stopped):
            outcome.failure = shrink(runner, test) or outcome.failure
        return outcome

    def _run_cases(self, runner: Runner, test: Test, pace: Pace) -> Outcome:
        return runner.run(test, pace)
