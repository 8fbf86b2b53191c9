"""Letting Hypothesis look for a smaller failing case than the stored ones, for `check`."""

from contextlib import suppress
from functools import partial
from typing import Any

from autograder.feedback.explain import Failure, explain
from autograder.judge import properties
from autograder.judge.cases import Case
from autograder.judge.runner import TEST_ENDINGS, Runner
from autograder.judge.specification import Part, Test

# How many smaller cases may be tried, once one has failed.
ATTEMPTS = 100


class _Enough(BaseException):
    """Stops Hypothesis, which catches ordinary exceptions."""


def shrink(runner: Runner, test: Test) -> Failure | None:
    remote = runner.remote
    failures: list[Failure] = []
    attempts = 0

    def attempt(part: Part, body: Any, /, *args: Any, **case: Any) -> None:
        nonlocal attempts
        attempts += bool(failures)
        if attempts > ATTEMPTS or remote.lost:
            raise _Enough
        remote.worker.renew_allowance()
        given = {name: value for name, value in case.items() if name not in part.item.fixturenames}
        given.pop("self", None)
        if error := runner.run_case(part, Case(given)):
            if not (remote.lost or properties.is_rejection(error)):
                failures.append(explain(error, remote))
            raise error

    for part in test.parts:
        if properties.is_property(function := part.item.obj) and not failures:
            runner.begin(part)
            with (
                properties.intercepted(function, part.identity.seed, partial(attempt, part)),
                suppress(*TEST_ENDINGS, _Enough),
            ):
                function(**dict.fromkeys(part.item._fixtureinfo.argnames))
    return failures[-1] if failures else None
