"""Running an exercise's suites on a submission, at the quickest pace that settles its mark.

The first run takes every shortcut. If one of them may have mattered, the attempt says how it
must be run again, and only that run counts. So a shortcut saves time and decides no mark.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace

from autograder.course import Exercise
from autograder.judge import doubts
from autograder.judge.attempt import OUT_OF_TIME, Attempt
from autograder.judge.earlier import EarlierExercises
from autograder.judge.marks import LEAST, percent
from autograder.judge.methods import MethodFaults
from autograder.judge.outcome import Outcome
from autograder.judge.runner import CAREFUL, PLAIN, Pace, Runner
from autograder.judge.specification import Test
from autograder.judge.suites import Suites
from autograder.judge.work import Work
from autograder.result import REFUSED
from autograder.sandbox.host.client import Worker
from autograder.sandbox.host.launch import Launcher
from autograder.sandbox.host.remote import Remote

_WARY = Pace(shortcuts=True, share=0.1)
HURRIED = replace(_WARY, is_bold=True)
BRIEF = replace(_WARY, is_brief=True)
# For tests on which no mark depends any more.
_SETTLED = replace(CAREFUL, share=0.02)
_AFTER_AN_ENDLESS_TEST = replace(CAREFUL, share=0.1)


@dataclass(frozen=True)
class JudgeTools:
    """What a judge keeps open for all submissions."""

    suites: Suites
    launcher: Launcher
    earlier: EarlierExercises
    run_test: Callable[[Runner, Test, Pace, Attempt], Outcome]


@dataclass(frozen=True)
class PutRight:
    """The earlier exercises whose faults a second test leaves out."""

    # The reference answers for these.
    functions: tuple[Exercise, ...] = ()
    # A case is left out if it goes wrong in one of these.
    methods: tuple[Exercise, ...] = ()


AS_HANDED_IN = PutRight()


class Tester:
    """Runs one submission's tests in workers, and fills in its attempts."""

    def __init__(self, tools: JudgeTools, work: Work, deadline: float) -> None:
        self.work = work
        self.deadline = deadline
        # For each module, its top-level lines that were skipped.
        self.notes: dict[str, list[str]] = {}
        # For each module, the files that its workers have loaded.
        self.loaded: dict[str, set[str]] = defaultdict(set)
        # False once a worker has been ended by the clock or the system.
        self.is_repeatable = True
        self._tools = tools
        self._suites = tools.suites
        self._compiled: dict[tuple[str, ...], bytes] = {}

    def has_time(self) -> bool:
        return time.monotonic() < self.deadline

    @contextmanager
    def remote(self, module: str, replaced: Sequence[Exercise] = ()) -> Iterator[Remote]:
        """Start afresh: a new worker has seen no hidden case, and no answer of the reference."""
        tools = self._tools
        answer = tools.earlier.answerer(replaced) if replaced else None
        compiled = None if self._suites.is_plain else self._compiled
        remote = self.work.remote(tools.launcher, module, replaced, answer, self.deadline, compiled)
        try:
            yield remote
        finally:
            assert isinstance(remote.worker, Worker)
            self.loaded[module] |= remote.worker.loaded
            self.is_repeatable &= not remote.worker.was_unlucky
            remote.worker.stop()
            tools.earlier.release()

    def run(
        self,
        attempts: Sequence[Attempt],
        pace_for: Callable[[Exercise], Pace],
        put_right: PutRight = AS_HANDED_IN,
    ) -> None:
        """Fill in the attempts at some exercises of one module, which share a worker."""
        module = attempts[0].exercise.module
        with self.remote(module, put_right.functions) as remote:
            is_bold = pace_for(attempts[0].exercise).is_bold and not self._suites.is_plain
            if put_right.functions and is_bold:
                self._tools.earlier.link(self._tools.launcher, remote, put_right.functions)
            # A worker sees no visible test after a hidden one, so nothing can leak that way.
            for hidden in (False, True):
                for attempt in attempts:
                    found = self._suites.specification(attempt.exercise)
                    if (tests := found.hidden if hidden else found.visible) and not attempt.again:
                        pace = PLAIN if self._suites.is_plain else pace_for(attempt.exercise)
                        self._run_suite(attempt, remote, tests, pace, put_right)
                if not (hidden or put_right.functions):
                    self.notes.setdefault(module, remote.notes())

    def completed(self, attempt: Attempt, put_right: PutRight = AS_HANDED_IN) -> Attempt:
        """Test an exercise again, more slowly, until no shortcut leaves its mark in doubt."""
        while (pace := attempt.again) and not attempt.obstacle:
            attempt = Attempt(attempt.exercise)
            if pace == CAREFUL:
                self._run_carefully(attempt, put_right)
            else:
                self.run([attempt], lambda _: pace, put_right)  # noqa: B023
        return attempt

    def _run_carefully(self, attempt: Attempt, put_right: PutRight) -> None:
        """Test code that has met a limit. Its ordinary cases go first, and may settle the mark."""
        exercise = attempt.exercise
        found = self._suites.specification(exercise)
        ordinary = [test for test in found.hidden if test.is_counted]
        edges = [test for test in found.hidden if not test.is_counted]
        with self.remote(exercise.module, put_right.functions) as remote:
            self._run_suite(attempt, remote, ordinary, CAREFUL, put_right)
        earns_nothing = all(percent([o], "right", "near") <= LEAST for o in attempt.outcomes)
        is_settled = ordinary and earns_nothing and exercise.marking != "tests"
        is_settled = is_settled and not any(o.count("excused") for o in attempt.outcomes)
        pace = _SETTLED if is_settled and not self._suites.is_plain else CAREFUL
        with self.remote(exercise.module, put_right.functions) as remote:
            for tests in (found.visible, edges):
                self._run_suite(attempt, remote, tests, pace, put_right)
        places = {id(test): place for place, test in enumerate(found.tests)}
        attempt.outcomes.sort(key=lambda outcome: places[id(outcome.test)])

    def _run_suite(
        self,
        attempt: Attempt,
        remote: Remote,
        tests: Sequence[Test],
        pace: Pace,
        put_right: PutRight,
    ) -> None:
        if tests and self.has_time():
            with ExitStack() as stack:
                faults = None
                if put_right.methods:
                    faults = MethodFaults(self._suites, remote, put_right.methods)
                    stack.enter_context(closing(faults))
                hidden, excuse = tests[0].identity.hidden, faults.excuses if faults else None
                runner = self._suites.runner(remote, attempt.exercise, hidden, excuse)
                is_linked = pace.is_bold and bool(put_right.functions)
                has_reordered = self._run_tests(
                    attempt, stack.enter_context(runner), tests, pace, is_linked
                )
            if has_reordered and not attempt.again and remote.has_traces():
                attempt.again = PLAIN
            blamed = faults.blamed if faults else []
            attempt.put_right += [other for other in blamed if other not in attempt.put_right]
            attempt.doubts += self._doubts(remote)
        if not self.has_time():
            attempt.obstacle, attempt.outcomes = OUT_OF_TIME, []

    def _doubts(self, remote: Remote) -> list[str]:
        """Say what the grader did to the code in the tests that have just been run."""
        assert isinstance(remote.worker, Worker)
        found = [REFUSED.format(what) for what in remote.worker.take_refusals()]
        if remote.worker.has_skipped_for_a_limit:
            found.append(doubts.SKIPPED)
        if self._tools.earlier.take_misuse():
            found.append(doubts.MISUSED)
        return found

    def _run_tests(
        self, attempt: Attempt, runner: Runner, tests: Sequence[Test], pace: Pace, is_linked: bool
    ) -> bool:
        """Run some tests of one suite. Return whether the order of their calls was changed."""
        for test in tests:
            attempt.outcomes.append(outcome := self._tools.run_test(runner, test, pace, attempt))
            if runner.has_lost_a_stretch or (outcome.was_stopped and is_linked):
                attempt.again = _WARY
            elif outcome.was_stopped and not pace.case_by_case:
                attempt.again = CAREFUL
            elif pace.is_brief and not attempt.passed:
                attempt.again = HURRIED
            elif outcome.timed_out and not self._suites.hidden:
                pace = _AFTER_AN_ENDLESS_TEST
            if attempt.again:
                break
        return runner.has_reordered
