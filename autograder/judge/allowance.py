"""How much time a case gets when cases are timed one by one. docs/marks.md states the rule."""

from collections.abc import Iterator
from contextlib import contextmanager

from autograder.judge.outcome import Outcome
from autograder.sandbox.host.client import Worker
from autograder.sandbox.host.local import LocalWorker

# Once the code has shown itself endless, a case gets this share of the limit, and this many times
# the longest that a case has taken. That covers an import, or a cache filled at the first call.
_SHARE, _TIMES_THE_LONGEST = 0.1, 2


class Allowance:
    """Sets the time for each case, and shortens it once the code has proved endless."""

    def __init__(self, worker: Worker | LocalWorker) -> None:
        # The time that the latest case took, or 0 if it did not finish.
        self.last_used = 0.0
        self._worker = worker
        self._longest: float | None = None
        self._timeouts = 0

    @contextmanager
    def for_a_case(self, outcome: Outcome, seconds: float) -> Iterator[None]:
        worker = self._worker
        if self._is_endless(outcome):
            short = _SHARE * worker.limits.cpu_seconds + _TIMES_THE_LONGEST * (self._longest or 0)
            seconds = min(seconds, short)
        worker.renew_allowance(seconds)
        before, timeouts = worker.seconds_used, worker.timeouts
        try:
            yield
        finally:
            self._timeouts += worker.timeouts - timeouts
            self.last_used = max(0.0, worker.seconds_used - before)
            if worker.timeouts == timeouts:
                self._longest = max(self._longest or 0, self.last_used)

    def _is_endless(self, outcome: Outcome) -> bool:
        """Whether cases like this one have used up the whole limit already."""
        if outcome.timed_out or outcome.test.identity.varied:
            return self._timeouts > 0
        return self._timeouts > 1 and self._longest is None
