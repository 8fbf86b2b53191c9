"""The judge of `check --watch`, which gets quicker as a student's tests pass.

A student's copy has no solution to rehearse, so its cases have no scripts, and each call crosses
to the worker by itself. Here the first run that passes a test gives that test its scripts. After
later saves the code still answers every case, but the cases cross together.
"""

from dataclasses import replace
from functools import cached_property

from autograder.advice.judge import AdvisingJudge
from autograder.judge import script
from autograder.judge.attempt import Attempt
from autograder.judge.cases import Case
from autograder.judge.outcome import Outcome
from autograder.judge.rehearsal import with_scripts
from autograder.judge.runner import Pace, Runner
from autograder.judge.specification import Part, Test

# By the id of each case. None stands for a case that can have no script.
Scripts = dict[int, script.Script | None]


class WatchingJudge(AdvisingJudge):
    @cached_property
    def _scripted(self) -> dict[int, Test]:
        """The tests that have passed, with their scripts, by the ids of the tests without."""
        return {}

    def _run_test(self, runner: Runner, test: Test, pace: Pace, attempt: Attempt) -> Outcome:
        is_scripted = pace.shortcuts and id(test) in self._scripted
        outcome = super()._run_test(runner, test, pace, attempt)
        if is_scripted and outcome.failure and not outcome.losses and runner.remote.has_traces():
            # The code has state, and has answered cases that `check` would have stopped before.
            for other in self.suites.specification(attempt.exercise).tests:
                self._scripted.pop(id(other), None)
            attempt.again = pace
        return outcome

    def _run_cases(self, runner: Runner, test: Test, pace: Pace) -> Outcome:
        module = test.identity.exercise.module
        if self.course.has_solutions or self.suites.is_timed(module) or not pace.shortcuts:
            return runner.run(test, pace)
        if scripted := self._scripted.get(id(test)):
            # Advice works from the test as it was, so that it never depends on earlier saves.
            return replace(runner.run(scripted, pace), test=test)
        outcome, scripts = _record(runner, test, pace)
        shares_state = self.suites.state(module, hidden=False).has_changed()
        if not (outcome.failure or outcome.breaches or shares_state):
            self._scripted[id(test)] = with_scripts(test, scripts)
        return outcome


def _record(runner: Runner, test: Test, pace: Pace) -> tuple[Outcome, Scripts]:
    """Run a test, and make the script of each case that calls the student's code."""
    remote, scripts = runner.remote, Scripts()

    def watch(part: Part, case: Case, error: BaseException | None) -> None:
        if remote.calls:
            is_fit = not (error or any(call.shares_random for call in remote.calls))
            scripts[id(case)] = script.record(remote, Runner.run_case.__code__) if is_fit else None

    return runner.run(test, pace, watch), scripts
