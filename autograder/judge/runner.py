"""The one loop over a test's cases. It serves rehearsal, grading and the trivial answers alike."""

import random
import time
import traceback
import unittest
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from types import ModuleType
from typing import Any

import pytest
from hypothesis.errors import UnsatisfiedAssumption

from autograder.errors import AutograderError, GraderFault, Mismatch
from autograder.feedback.explain import Failure, explain, explain_breach
from autograder.judge import properties, script
from autograder.judge.cases import Case
from autograder.judge.imports import with_variables
from autograder.judge.items import Identity
from autograder.judge.session import Session, shares_fixtures
from autograder.sandbox.host.client import Lost
from autograder.sandbox.host.raised import Raised
from autograder.sandbox.host.remote import Call, Remote
from autograder.sandbox.worker.calls import global_random_state, reseed
from autograder.testing.code import Bound, bind

# How many smaller cases `check` may try, once it has a failing one.
SHRINK_ATTEMPTS = 100
# After a timeout, a case may take this many times as long as it took on the reference.
HURRIED_FACTOR = 30
_SHORTEST_SECONDS = 0.05
_MAX_LOSSES = 10
TEST_ENDINGS = (Exception, pytest.fail.Exception, pytest.skip.Exception, pytest.exit.Exception)


@dataclass
class Test:
    """One test function. It is one test however many items it is parametrised into."""

    identity: Identity
    items: list[tuple[pytest.Function, Identity]] = field(default_factory=list)
    # Each item's cases, in the same order.
    drawn: list[list[Case]] = field(default_factory=list)
    # Whether all its cases are counted, and not just run until one fails.
    is_counted: bool = False

    @property
    def size(self) -> int:
        return sum(map(len, self.drawn))


@dataclass
class Outcome:
    test: Test
    # The first case that failed.
    failure: Failure | None = None
    # For each case that was run: "right", "near", "wrong", "raised", "lost" or "excused", and
    # the value or error that made it so.
    cases: list[tuple[str, object]] = field(default_factory=list)
    # The side rules that were broken, and what was called in the cases that failed.
    breaches: dict[str, Failure] = field(default_factory=dict)
    called: set[str] = field(default_factory=set)

    def count(self, *kinds: str) -> int:
        return sum(kind in kinds for kind, _ in self.cases)


class _Enough(BaseException):
    """Stops Hypothesis, which catches ordinary exceptions."""


class Runner:
    """Runs the tests of one exercise's suite on one `Remote`. Close it afterwards."""

    def __init__(
        self, session: Session, remote: Remote, tests: list[Test], solution: ModuleType | None
    ) -> None:
        self.remote = remote
        # Once an exercise has run out of time, each further case gets only a short limit.
        self.hurried = False
        # Whether to stop at the first failing case, even in a test whose cases are counted.
        self.is_brief = False
        # Says whether a failing case, given its calls, is another exercise's fault.
        self.excuse: Callable[[list[Call]], bool] | None = None
        self._session = session
        self._solution = solution
        self._fixtures: tuple[pytest.Function, dict[str, Any]] | None = None
        remote.begin_exercise(tests[0].identity.exercise.side_rules if tests else ())
        self._shares = any(shares_fixtures(item) for test in tests for item, _ in test.items)

    def close(self) -> None:
        self.remote.keeps_objects = False
        self.remote.undo_changes()
        self.remote.worker.seconds = self.remote.worker.limits.cpu_seconds
        with suppress(Raised, Lost, Mismatch):
            self._session.tear_down()
        bind(None)

    def run(self, test: Test, sample: int | None = None) -> Outcome:
        """Run a test. With `sample`, run only about that many of its cases."""
        outcome = Outcome(test)
        step = max(1, test.size // sample) if sample else 1
        for (item, identity), cases in zip(test.items, test.drawn):
            if not self._run_item(item, identity, cases[::step], outcome):
                break
        return outcome

    def _run_item(
        self, item: pytest.Function, identity: Identity, cases: list[Case], outcome: Outcome
    ) -> bool:
        """Run one item's cases. Return False if the rest of the test need not be run."""
        remote = self.remote
        self.begin(item, identity)
        batch, lost = self._run_ahead(cases)
        order = list(zip(cases, batch))
        counts = outcome.test.is_counted and not self.is_brief
        if counts and (lost or self.hurried):
            random.Random(0).shuffle(order)  # so that those which are run stand for the rest
        interleaved = len(cases) > 1
        for case, replies in order:
            ignores_changes = "arguments" not in remote.rules or "arguments" in outcome.breaches
            verdict = case.script and case.script.verdict(replies, ignores_changes)
            if verdict and (verdict[0] == "right" or (outcome.failure and not self.excuse)):
                outcome.cases.append(verdict)
                continue
            exchanges = remote.exchanges
            error = self.run_case(item, identity, case, replies)
            if case.script and not (error or remote.breaches or remote.exchanges > exchanges):
                case.script.accept(replies)
            if error and interleaved and case.script and len(replies) > case.script.ends[0]:
                # Code that keeps state may have been confused by other cases between its rounds.
                _forget_frames(error)
                error = self.run_case(item, identity, case, [])
                interleaved = error is None
            self._note(item, error, outcome)
            _forget_frames(error)
            enough = min(_MAX_LOSSES, 2 + outcome.count("right")) if error and remote.lost else 0
            if (outcome.failure and not counts) or 0 < enough <= outcome.count("lost"):
                return False
        if lost and lost.timeout and not outcome.failure and not outcome.count("excused"):
            remote.calls.clear()  # no one case is endless, but together they are too slow
            outcome.failure = explain(lost, remote)
        return True

    def begin(self, item: pytest.Function, identity: Identity) -> None:
        remote = self.remote
        bind(remote, self._solution if identity.hidden else None)
        configure(remote, item)
        self._fixtures = None
        remote.begin_test()
        remote.keeps_objects = self._shares

    def _run_ahead(self, cases: list[Case]) -> tuple[list[list[bytes]], Lost | None]:
        """Get replies for the cases that have scripts, or say how the worker was lost."""
        scripts = [case.script for case in cases if case.script]
        try:
            ahead = iter(
                script.run_ahead(self.remote, scripts) if scripts and not self.hurried else []
            )
        except Lost as lost:  # asking case by case will show which call is at fault
            self.hurried |= lost.timeout
            return [[] for _ in cases], lost
        return [next(ahead, []) if case.script else [] for case in cases], None

    def run_case(
        self, item: pytest.Function, identity: Identity, case: Case, replies: list[bytes]
    ) -> BaseException | None:
        """Run a test's body on one case, and return what it raised."""
        remote = self.remote
        if remote.lost:
            self._fixtures = None  # any objects that they hold have gone
            with suppress(Raised, Lost, Mismatch):
                self._session.tear_down()
        remote.begin_case()
        remote.answered.extend(zip(case.script.requests if case.script else [], replies))
        if self.hurried:
            hurry(remote, case.seconds)
        if self.excuse:
            remote.calls = deque()
        if case.is_random:
            reseed(identity.seed)
        try:
            fixtures = self._set_up(item)
            with with_variables(vars(item.module), identity.variables):
                _body(item)(**fixtures, **case.fresh_arguments())
        except AutograderError:
            raise
        except TEST_ENDINGS as error:
            return error
        return remote.lost[0] if remote.lost else None  # the test may have swallowed it

    def _set_up(self, item: pytest.Function) -> dict[str, Any]:
        """Set fixtures up once for an item, or for each case if they call the submission."""
        if self._fixtures:
            return self._fixtures[1]
        before = self.remote.call_count
        fixtures = self._session.set_up(item)
        if self.remote.call_count == before:
            self._fixtures = item, fixtures
        return fixtures

    def _note(self, item: pytest.Function, error: BaseException | None, outcome: Outcome) -> None:
        remote = self.remote
        for rule, (call, place) in remote.breaches.items():
            if rule not in outcome.breaches:
                outcome.breaches[rule] = explain_breach(rule, call, place)
        if error is None or isinstance(error, UnsatisfiedAssumption):
            outcome.cases.append(("right", None))
            return
        if isinstance(error, NameError | ImportError) and not isinstance(error, Raised):
            raise fault(item, error, None)
        lost = remote.lost
        self.hurried |= bool(lost and lost[0].timeout)
        calls = list(remote.calls)
        failure = outcome.failure or explain(error, remote)
        if self.excuse and self.excuse(calls):
            outcome.cases.append(("excused", None))
            return
        outcome.failure = failure
        outcome.called.update(call.target for call in calls)
        if lost:
            outcome.cases.append(("lost", str(lost[0])))
        elif isinstance(error, Raised):
            outcome.cases.append(("raised", error.text))
        else:
            value = calls[-1].value if calls and len(calls[-1].reply) < script.SMALL_REPLY else ...
            outcome.cases.append(("near" if getattr(error, "near", False) else "wrong", value))

    def rehearse(self, item: pytest.Function, identity: Identity, cases: list[Case]) -> list[Case]:
        """Run an item on the reference. Return its usable cases, now with their scripts."""
        remote, usable = self.remote, []
        remote.calls = deque()
        answers = script.note_answers(remote)
        self.begin(item, identity)
        for case in cases:
            answers.clear()
            consulted, start = Bound.consulted, time.process_time()
            reseed(identity.seed)
            state, case.is_random = global_random_state(), False
            error = self.run_case(item, identity, case, [])
            case.is_random = global_random_state() != state
            if isinstance(error, UnsatisfiedAssumption):
                continue
            if error:
                raise fault(item, error, remote)
            for rule, (call, place) in remote.breaches.items():
                text = explain_breach(rule, call, place).text
                raise GraderFault(f"The reference breaks a side rule, in {item.nodeid}.\n{text}")
            case.seconds = time.process_time() - start
            if not self._shares:
                case.script = script.record(remote, answers, Bound.consulted > consulted)
            usable.append(case)
        if not usable:
            cause = f" {error.__cause__!r}" if cases and error and error.__cause__ else ""
            raise GraderFault(f"{item.nodeid} has no usable case.{cause}")
        return usable

    def shrink(self, test: Test) -> Failure | None:
        """Let Hypothesis look for a smaller failing case than the stored ones."""
        failures: list[Failure] = []
        attempts = 0

        def attempt(
            item: pytest.Function, identity: Identity, body: Any, /, *args: Any, **case: Any
        ) -> None:
            nonlocal attempts
            attempts += bool(failures)
            if attempts > SHRINK_ATTEMPTS or self.remote.lost:
                raise _Enough
            self.remote.worker.renew_allowance()
            given = {name: value for name, value in case.items() if name not in item.fixturenames}
            given.pop("self", None)
            if error := self.run_case(item, identity, Case(given), []):
                if not (self.remote.lost or isinstance(error, UnsatisfiedAssumption)):
                    failures.append(explain(error, self.remote))
                raise error

        for item, identity in test.items:
            if properties.is_property(item.obj) and not (failures or self.hurried):
                self.begin(item, identity)
                with (
                    properties.intercepted(
                        item.obj, identity.seed, partial(attempt, item, identity)
                    ),
                    suppress(*TEST_ENDINGS, _Enough),
                ):
                    item.obj(**dict.fromkeys(item._fixtureinfo.argnames))
        return failures[-1] if failures else None


def _forget_frames(error: BaseException | None) -> None:
    """Free the results that a failed case's frames hold. They may be large, and are in cycles."""
    while error and error.__traceback__:
        traceback.clear_frames(error.__traceback__)
        error = error.with_traceback(None).__context__


def _body(item: pytest.Function) -> Any:
    """Find the function that runs one case of a test."""
    if properties.is_property(item.obj):
        inner = properties.body_of(item.obj)
        return partial(inner, item.instance) if item.cls else inner
    return item.instance.debug if isinstance(item.instance, unittest.TestCase) else item.obj


def configure(remote: Remote, item: pytest.Function) -> None:
    """Let a plain pytest test see what it would see if the code were in its own process."""
    remote.echoes = "capsys" in item.fixturenames
    uses_seed = "seed" in item.function.__code__.co_names
    remote.shares_random = (
        uses_seed and "random" in remote.contract.text and "rng" not in remote.rules
    )


def hurry(remote: Remote, reference_seconds: float | None) -> None:
    """Give the next calls a short limit, scaled from the reference's time if that is known."""
    limit = remote.worker.limits.cpu_seconds
    scaled = limit / 50 if reference_seconds is None else HURRIED_FACTOR * reference_seconds
    remote.worker.seconds = max(_SHORTEST_SECONDS, min(scaled, limit / 5))
    remote.worker.renew_allowance()


def fault(item: pytest.Function, error: BaseException, remote: Remote | None) -> GraderFault:
    if remote and isinstance(error, AssertionError | Raised):
        what = explain(error, remote).text
    else:
        frames = traceback.extract_tb(error.__traceback__)[-3:]
        what = "".join([*traceback.format_list(frames), *traceback.format_exception_only(error)])
    return GraderFault(
        f"No mark was given: the test {item.nodeid} or the reference solution has a bug. "
        f"Correct one of them, or loosen a tolerance that is too tight.\n{what.rstrip()}"
    )
