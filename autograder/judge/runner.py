"""The one loop over a test's cases. It serves rehearsal, grading, trivial answers and advice."""

import random
import traceback
import unittest
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from types import ModuleType
from typing import Any, TypeVar

import pytest

from autograder.errors import AutograderError, GraderFault, Mismatch
from autograder.feedback.explain import explain, explain_breach, explain_slowness
from autograder.judge import properties, script
from autograder.judge.allowance import Allowance
from autograder.judge.cases import Case
from autograder.judge.imports import with_variables
from autograder.judge.items import IDENTITY
from autograder.judge.outcome import Outcome
from autograder.judge.session import Session, shares_fixtures
from autograder.judge.specification import Part, Stretches, Test
from autograder.sandbox.host.call import Call
from autograder.sandbox.host.client import Lost
from autograder.sandbox.host.raised import Raised
from autograder.sandbox.host.remote import Options, Remote
from autograder.sandbox.worker.generators import reseed
from autograder.testing.checks import PartlyRight
from autograder.testing.code import bind

T = TypeVar("T")
TEST_ENDINGS = (Exception, pytest.fail.Exception, pytest.skip.Exception, pytest.exit.Exception)
# A name in a test may be unbound only because of what the answer gave.
_FROM_THE_ANSWER = (Raised, UnboundLocalError)
# A test is given up after this many lost workers. If it is too slow, this many cases are counted.
MAX_LOSSES, SLOW_SAMPLE = 10, 20
# A short limit still allows this many times what the reference took.
_TIMES_THE_REFERENCE = 20


@dataclass(frozen=True)
class Pace:
    """How a test is run. By default every case's body runs, in order, until a worker is lost."""

    # Send the cases together, judge them by their scripts, and stop once the verdict is known.
    shortcuts: bool = False
    # Also send tests in a row together, and link the workers of a second test. It is for a run of
    # whole suites, which is done again without this if a worker is lost by it.
    is_bold: bool = False
    # Stop at the first failure even if the cases are counted. No mark comes from such a run.
    is_brief: bool = False
    # Time each case by itself, in a fixed shuffled order, and go on after a lost worker.
    case_by_case: bool = False
    # The share of `cpu_seconds` that is allowed.
    share: float = 1.0


PLAIN = Pace()
FAST = Pace(shortcuts=True)
CAREFUL = Pace(case_by_case=True)
# Is told of each case whose body has run, and of what that raised.
Watcher = Callable[[Part, Case, BaseException | None], None]


class Runner:
    """Runs the tests of one exercise on one `Remote`. Close it afterwards.

    `excuse` says whether a failing case, given its calls, is another exercise's fault.
    """

    def __init__(
        self,
        session: Session,
        remote: Remote,
        options: Options,
        solution: ModuleType | None,
        excuse: Callable[[list[Call]], bool] | None = None,
        stretches: Stretches | None = None,
    ) -> None:
        self.remote = remote
        # Whether the calls of different cases have been mixed, which code with state may notice.
        self.has_reordered = False
        # Whether any of the suite's own code has run.
        self.has_run_a_body = False
        self.has_lost_a_stretch = False
        self._session = session
        self._options = options
        self._solution = solution
        self._excuse = excuse
        self._allowance = Allowance(remote.worker)
        self._fixtures: dict[str, Any] | None = None
        self._stretches = stretches or {}
        # The replies for each item of a stretch, by its id.
        self._ahead: dict[int, list[list[bytes]]] = {}
        remote.begin_exercise(options.rules)

    def close(self) -> None:
        self.remote.end_exercise()
        self._tear_down()
        bind(None)

    def run(self, test: Test, pace: Pace = PLAIN, watch: Watcher | None = None) -> Outcome:
        outcome = Outcome(test)
        for part, case, replies in self._cases(outcome, pace):
            losses = outcome.losses
            if not self._judge_by_script(case, replies, outcome):
                exchanges = self.remote.exchanges
                error = self.run_case(part, case, replies)
                if watch:
                    watch(part, case, error)
                self._note(part, error, outcome)
                asked_more = self.remote.exchanges > exchanges
                if case.script and replies and not (error or self.remote.breaches or asked_more):
                    case.script.remember(replies)
                _forget_frames(error)
            was_lost = outcome.losses > losses
            if (outcome.failure or was_lost) and _is_over(outcome, pace, was_lost):
                break
        return outcome

    def _cases(self, outcome: Outcome, pace: Pace) -> Iterator[tuple[Part, Case, list[bytes]]]:
        """Make each case ready, and give it with the replies that the worker has sent ahead."""
        test, limit = outcome.test, self.remote.worker.limits.cpu_seconds
        in_order = _shuffled if pace.case_by_case and test.is_counted else list
        for part in in_order(test.parts):
            if pace.is_bold and id(part) in self._stretches and not self._run_stretch(part, pace):
                return
            self.begin(part, seconds := self._seconds(pace, part.seconds))
            if not pace.case_by_case:
                ahead = self._run_ahead(part, outcome) if pace.shortcuts else repeat([])
                if outcome.was_stopped:
                    return
                yield from zip(repeat(part), part.cases, ahead)
                continue
            spent = 0.0
            for case in in_order(part.cases):
                with self._allowance.for_a_case(outcome, seconds):
                    yield part, case, []
                spent += self._allowance.last_used
                if spent > limit:  # no one case is endless, but together they are too slow
                    outcome.timed_out = True
                    outcome.failure = outcome.failure or explain_slowness(limit)
                    if not test.is_counted or len(outcome.cases) >= SLOW_SAMPLE:
                        del outcome.cases[SLOW_SAMPLE:]  # the same ones, however fast the machine
                        return

    def _seconds(self, pace: Pace, on_the_reference: float) -> float:
        limit = self.remote.worker.limits.cpu_seconds
        return min(limit, max(pace.share * limit, _TIMES_THE_REFERENCE * on_the_reference))

    def _run_stretch(self, first: Part, pace: Pace) -> bool:
        """Get the replies for several items in the time of one. Return whether that worked."""
        parts, batch = self._stretches[id(first)]
        self.begin(first, self._seconds(pace, sum(part.seconds for part in parts)))
        try:
            self._ahead = dict(zip(map(id, parts), batch.run(self.remote)))
        except Lost:
            self.has_lost_a_stretch = True
        return not self.has_lost_a_stretch

    def begin(self, part: Part, seconds: float | None = None) -> None:
        """Start on an item, with this much time for it."""
        self._tear_down(keep=part.item.parent)
        bind(self.remote, self._solution if part.identity.hidden else None)
        part.item.stash[IDENTITY] = part.identity
        self._fixtures = None
        self.remote.begin_test(for_item(self._options, part.item), seconds)

    def _run_ahead(self, part: Part, outcome: Outcome) -> Iterable[list[bytes]]:
        """Get the replies for each case. One that has no script gets none."""
        self.has_reordered |= part.batch.is_mixed
        try:
            return self._ahead.pop(id(part), None) or part.batch.run(self.remote)[0]
        except Lost as lost:
            outcome.failure = explain(lost, self.remote)
            outcome.losses, outcome.timed_out = 1, lost.timeout
            outcome.cases.append(("lost", str(lost)))
            return ()

    def _judge_by_script(self, case: Case, replies: list[bytes], outcome: Outcome) -> bool:
        """Judge a case from its replies, if it can be. A test's first failure runs its body."""
        if not (case.script and replies):
            return False
        ignores_changes = "arguments" not in self._options.rules or "arguments" in outcome.breaches
        verdict = case.script.verdict(replies, ignores_changes)
        if verdict and (verdict[0] == "right" or (outcome.failure and not self._excuse)):
            outcome.cases.append(verdict)
            return True
        return False

    def run_case(self, part: Part, case: Case, replies: Sequence[bytes] = ()) -> Any:
        """Run a test's body on one case, and return what it raised, if anything."""
        remote, self.has_run_a_body = self.remote, True
        if remote.lost:
            self._fixtures = None  # any objects that they hold have gone
            self._tear_down()
        if case.is_random:
            reseed(part.identity.seed)
        remote.begin_case(zip(case.script.requests, replies) if case.script else ())
        try:
            fixtures = self._set_up(part.item)
            with with_variables(part.namespace, part.identity.variables):
                _body(part.item)(**fixtures, **case.fresh_arguments())
                if self._fixtures is None or len(part.cases) == 1:  # no other case needs them
                    self._fixtures = None
                    self._session.tear_down(keep=part.item.parent)  # which may assert something
        except AutograderError:
            raise
        except TEST_ENDINGS as error:
            return error
        return remote.lost[0] if remote.lost else None  # the test may have swallowed it

    def _set_up(self, item: pytest.Function) -> dict[str, Any]:
        """Set fixtures up once for an item, or for each case if they call the submission."""
        if self._fixtures is not None:
            return self._fixtures
        before = self.remote.call_count
        fixtures = self._session.set_up(item)
        if self.remote.call_count == before:
            self._fixtures = fixtures
        return fixtures

    def _tear_down(self, keep: object = None) -> None:
        """Finish the fixtures of a test whose verdict is known."""
        with suppress(*TEST_ENDINGS):
            self._session.tear_down(keep)

    def _note(self, part: Part, error: BaseException | None, outcome: Outcome) -> None:
        """Add a case whose body has run to the outcome."""
        remote, lost = self.remote, self.remote.lost
        if lost:
            outcome.losses += 1
            outcome.timed_out |= lost[0].timeout
        if outcome.failure and not outcome.test.is_counted:
            return  # its verdict was known already
        for rule, (call, place) in remote.breaches.items():
            if rule not in outcome.breaches:
                outcome.breaches[rule] = explain_breach(rule, call, place)
        if error is None:
            outcome.cases.append(("right", None))
            return
        if properties.is_rejection(error):  # which the reference's answer satisfied
            outcome.discarded += 1
            error = Mismatch("a result that the test can use")
            if not outcome.failure and 2 * outcome.discarded <= outcome.test.size:
                outcome.cases.append(("wrong", ...))
                return
        if isinstance(error, NameError | ImportError) and not isinstance(error, _FROM_THE_ANSWER):
            raise fault(part.item, error, None)
        calls = list(remote.calls)
        failure = outcome.failure or explain(error, remote)
        if self._excuse and self._excuse(calls):
            outcome.cases.append(("excused", None))
            return
        outcome.failure = failure
        outcome.called.update(call.target for call in calls)
        if lost:
            outcome.cases.append(("lost", str(lost[0])))
        elif isinstance(error, Raised):
            outcome.cases.append(("raised", error.text))
        elif isinstance(error, PartlyRight):
            outcome.cases += [("right", None) if part else ("wrong", ...) for part in error.parts]
        else:
            value = script.kept(calls[-1].value, calls[-1].reply) if calls else ...
            outcome.cases.append(("near" if getattr(error, "near", False) else "wrong", value))


def _is_over(outcome: Outcome, pace: Pace, was_lost: bool) -> bool:
    """Whether the rest of a test's cases need not be run."""
    is_known = bool(outcome.failure) and (pace.is_brief or not outcome.test.is_counted)
    if not was_lost:
        return is_known and pace != PLAIN
    is_hopeless = outcome.losses >= min(MAX_LOSSES, 2 + outcome.count("right"))
    return is_known or is_hopeless or not pace.case_by_case


def _shuffled(things: Sequence[T]) -> list[T]:
    """Put things in a fixed order in which the first few stand for the rest."""
    return random.Random(0).sample(things, len(things))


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


def for_item(options: Options, item: pytest.Function) -> Options:
    """Return the options for one item, both when grading and in plain pytest."""
    return options._replace(
        echoes="capsys" in item.fixturenames,
        shares_random=options.shares_random and "rng" not in options.rules,
    )


def shares_objects(tests: Sequence[Test]) -> bool:
    """Whether objects must outlive a case, since a fixture may hold them."""
    return any(shares_fixtures(part.item) for test in tests for part in test.parts)


def fault(item: pytest.Function, error: BaseException, remote: Remote | None) -> GraderFault:
    if remote and isinstance(error, AssertionError | Raised):
        what = explain(error, remote).text
    else:
        frames = traceback.extract_tb(error.__traceback__)[-3:]
        what = "".join([*traceback.format_list(frames), *traceback.format_exception_only(error)])
    if remote and "import" in remote.used:
        what = f"{what.rstrip()}\nIf plain pytest passes it, it may need `beside = true`."
    return GraderFault(
        f"No mark was given: the test {item.nodeid} or the reference solution has a bug. "
        f"Correct one of them, or loosen a tolerance that is too tight.\n{what.rstrip()}"
    )
