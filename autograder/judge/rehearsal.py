"""Drawing an exercise's cases, and running them on the reference to prove and observe them."""

import sys
import time
from dataclasses import replace

from msgspec import Struct

from autograder.errors import AutograderError, GraderFault
from autograder.feedback.explain import explain_breach
from autograder.judge import cases, properties, script
from autograder.judge.cases import Case
from autograder.judge.runner import TEST_ENDINGS, Runner, fault, shares_objects
from autograder.judge.specification import Observed, Part, Test
from autograder.sandbox.host.call import Call
from autograder.sandbox.host.local import LocalWorker
from autograder.sandbox.worker.generators import global_random_state, reseed


def with_cases(test: Test) -> Test:
    """Draw a test's cases."""
    return replace(test, parts=tuple(replace(part, cases=_draw(part)) for part in test.parts))


def with_scripts(test: Test, scripts: dict[int, script.Script | None]) -> Test:
    """Replace a test's scripts with these, which are listed by the ids of their cases.

    If one of an item's cases is listed with None, all go without, so that they keep their order.
    """
    parts = []
    for part in test.parts:
        found = scripts if all(scripts.get(id(case), True) for case in part.cases) else {}
        its = (Case(case.arguments, found.get(id(case)), case.is_random) for case in part.cases)
        parts.append(replace(part, cases=tuple(its)))
    return replace(test, parts=tuple(parts))


def _draw(part: Part) -> tuple[Case, ...]:
    item = part.item
    if not properties.is_property(item.obj):
        return (cases.without_arguments(),)
    try:
        fixtures = dict.fromkeys(item._fixtureinfo.argnames)
        return tuple(cases.draw(item.obj, fixtures, part.identity.seed))
    except AutograderError:
        raise
    except TEST_ENDINGS as error:
        raise fault(item, error, None) from None


class Compiled(Struct, frozen=True):
    """The part of a specification that takes time to make, in the form in which it is stored."""

    # For each part of each test: its cases, and its time. A test that is left out has no parts.
    tests: list[list[tuple[tuple[Case, ...], float]]]
    observed: Observed

    @property
    def is_plain(self) -> bool:
        return all(case.is_plain for test in self.tests for its, _ in test for case in its)


class Rehearsal:
    """Runs tests on the reference. A failure is the course's fault.

    If the tests may read a clock, they are `is_timed`, and get no scripts.
    """

    def __init__(self, runner: Runner, observed: Observed, is_timed: bool) -> None:
        self.observed = observed
        self._is_timed = is_timed
        self._runner = runner
        self._remote = runner.remote

    def run(self, test: Test, is_optional: bool) -> Test:
        """Return the test with only its usable cases, which now have their scripts.

        A spare test that the reference fails is noted, and comes back with no parts.
        """
        try:
            return self._prove(test)
        except GraderFault as error:
            if not is_optional:
                raise
            self.observed = replace(self.observed, false_example=str(error).partition("\n")[2])
            return Test(())

    def _prove(self, test: Test) -> Test:
        calls_before = self._remote.call_count
        test = replace(test, parts=tuple(map(self._rehearse, test.parts)))
        # A fixture that an earlier test set up may hold a result.
        has_shared = calls_before and shares_objects([test])
        if self._remote.call_count == calls_before and not has_shared:
            raise GraderFault(
                f"{test.parts[0].item.nodeid} never calls the submission, so every answer would "
                "pass it. Make it call the exercise, or remove it."
            )
        return test

    def _rehearse(self, part: Part) -> Part:
        remote = self._remote
        usable: list[Case] = []
        causes = [""]
        reseed(part.identity.seed)
        untouched = global_random_state()

        def watch(part: Part, case: Case, error: BaseException | None) -> None:
            # PyTorch's generator is seeded too, but its use is not seen.
            if is_random := global_random_state() != untouched or "torch" in sys.modules:
                reseed(part.identity.seed)
            if error and properties.is_rejection(error):
                causes.append(f" {error.__cause__!r}" if error.__cause__ else "")
                return
            if error:
                raise fault(part.item, error, remote)
            for rule, (call, place) in remote.breaches.items():
                text = explain_breach(rule, call, place).text
                raise GraderFault(
                    f"The reference breaks a side rule, in {part.item.nodeid}.\n{text}"
                )
            self._observe(list(remote.calls), is_first=not usable)
            made = None
            if not (self._is_timed or self.observed.draws_globally):  # the body must be running
                made = script.record(remote, Runner.run_case.__code__)
            usable.append(Case(case.arguments, made, is_random))

        # Seeding is slow, so after the first case it is done only when it is needed.
        unseeded = [Case(case.arguments, is_random=False) for case in part.cases[1:]]
        start = time.process_time()
        self._runner.run(Test((replace(part, cases=(part.cases[0], *unseeded)),)), watch=watch)
        if not usable:
            raise GraderFault(f"{part.item.nodeid} has no usable case.{causes[-1]}")
        return replace(part, cases=tuple(usable), seconds=time.process_time() - start)

    def _observe(self, calls: list[Call], is_first: bool) -> None:
        worker, seen = self._remote.worker, self.observed
        assert isinstance(worker, LocalWorker)
        looks = {
            (call.target, call.args[1:])
            for call in calls
            if is_first
            and call.target in (".getattr", ".len")
            and script.keeps_its_types(call.value)
        }
        self.observed = replace(
            seen,
            calls=seen.calls | {call.definition for call in calls},
            looks=seen.looks | looks,
            raised=seen.raised.union(*(call.raised for call in calls)),
            is_imported=seen.is_imported or "import" in self._remote.used,
            changes_an_argument=seen.changes_an_argument
            or any("changed" in call.effects for call in calls),
            draws_globally=seen.draws_globally or worker.has_drawn_globally,
        )
