"""Running small edits of a student's code on public inputs, to find out what its slip is.

The worker here is new, and is given only visible tests and probes. No mark depends on it. The
search is bounded by counts and not by the clock, so the same work always gets the same advice.
"""

import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from autograder.advice.observations import same_result
from autograder.advice.recordings import TIMEOUT, UNSEEN, UNUSABLE, Observation, observe
from autograder.errors import AutograderError, Mismatch
from autograder.feedback.explain import Failure, explain_probe
from autograder.judge.outcome import Outcome
from autograder.judge.runner import FAST, Runner
from autograder.judge.specification import Test
from autograder.sandbox.host.client import Lost, Worker
from autograder.sandbox.host.raised import Raised
from autograder.sandbox.host.remote import MAX_CALLS_SHOWN
from autograder.sandbox.worker.calls import REDEFINE
from autograder.testing.code import bind

# Effort is counted in passes of a loop. A message, a drawing and the data cost about this many.
_MOST_EFFORT = 80_000
_PER_MESSAGE, _PER_DRAWING, _BYTES_PER_PASS = 15, 3000, 100
# An edit may make this many times as many passes as the code did, and these few more for each case.
_GROWTH, _SPARE_PASSES = 5, 1000
_CASES_PER_TEST = 10
# One step cannot be counted, as when an edit makes an enormous number. The clock ends that search.
_SHARE_OF_THE_LIMIT = 0.1
# With less time than this left for the whole run, it is kept for the marks.
_SPARE_SECONDS = 60
_FLOAT_ERRORS = "__import__('numpy').seterr(divide='{0}', invalid='{0}', over='{0}')"
_NO_RESULT = (TIMEOUT, UNSEEN, UNUSABLE)
_ABOUT_ERRORS = ("not_raised", "wrong_error")


class Probe(NamedTuple):
    call: Callable[[], object]
    # What the student's code did on it, and what the solution does.
    seen: Observation
    right: Observation


class Trials:
    """Runs the student's code on public inputs, in a worker that has seen no others."""

    def __init__(self, runner: Runner, visible: Sequence[Outcome], probes: Sequence[Probe]) -> None:
        assert isinstance(runner.remote.worker, Worker)
        self._runner, self._remote, self._worker = runner, runner.remote, runner.remote.worker
        self._first = next((outcome for outcome in visible if outcome.failure), None)
        wrong = [probe for probe in probes if not same_result(probe.seen, probe.right)]
        # With no visible failure, the plainest failure on a probe takes its place.
        self._probe = min(
            wrong, key=lambda p: (bool(p.right.raised), p.seen.value is not None), default=None
        )
        # A missing check of the input is a slip apart from a wrong value, so it is left for later.
        if not (
            _is_about_errors(self._first) if self._first else all(p.right.raised for p in wrong)
        ):
            visible = [outcome for outcome in visible if not _is_about_errors(outcome)]
            probes = [p for p in probes if not p.right.raised or same_result(p.seen, p.right)]
        self._visible, self._probes = visible, probes
        self._case = _with_fewer_cases(self._first, 0) if self._first else None
        first = self._first.failure if self._first else None
        self._crash = (
            first.detail.partition(":")[0] if first else self._probe and self._probe.seen.raised
        )
        self._effort = self._passes = self._allowed = 0
        self._weight = 1
        self._is_lost = False

    def failure_with(self, definitions: str) -> Failure | None:
        """Run some definitions, and then the failing case. For a probe, the text is its call."""
        if not (self._case or (self._probe and self._probe.seen.raised not in _NO_RESULT)):
            return None
        self._redefine(definitions, sys.maxsize)
        failure = (
            self._runner.run(self._case, FAST).failure if self._case else self._probe_failure()
        )
        self._passes = max(self._passes, self._redefine("", 0))
        return failure

    def strictly(self) -> Failure | None:
        """Repeat the failure, with NumPy raising an error where it would make NaN or infinity."""
        failure = self.failure_with(_FLOAT_ERRORS.format("raise"))
        self._redefine(_FLOAT_ERRORS.format("warn"), 0)
        return failure if failure and failure.detail.startswith("FloatingPointError") else None

    def _probe_failure(self) -> Failure | None:
        assert self._probe
        bind(self._remote)
        self._remote.begin_test()
        try:
            self._probe.call()
        except AutograderError:
            raise
        except Exception as error:
            return explain_probe(error, self._probe.right.raised, self._remote)
        return explain_probe(None, self._probe.right.raised, self._remote)

    def share_fixed(self, definitions: str) -> float | None:
        """Try other definitions, and give the share of the wrong cases that they put right.

        That is 0 if the failure remains or something else breaks, and None if no more may be tried.
        """
        effort = self._effort + _PER_MESSAGE * self._worker.messages
        is_late = self._worker.deadline - time.monotonic() < _SPARE_SECONDS
        if effort > _MOST_EFFORT or self._is_lost or is_late:
            return None
        passes = _GROWTH * self._passes + _SPARE_PASSES
        self._redefine(definitions, passes)
        if not self._passes_case(self._worker.limits.cpu_seconds * _SHARE_OF_THE_LIMIT):
            return 0
        # For each test and probe: whether it was right, and whether it is now.
        changes = []
        for outcome in self._visible:
            test = _with_fewer_cases(outcome, _CASES_PER_TEST)
            self._redefine("", passes * test.size)
            now = self._runner.run(test, FAST)
            self._is_lost |= now.was_stopped
            # Whether a scripted case's body runs depends on earlier work, and effort must not.
            if not test.parts[-1].cases[0].script:
                self._note_calls(test.size)
            if now.failure and (not outcome.failure or outcome is self._first or self._is_lost):
                return 0
            changes.append((not outcome.failure, not now.failure))
        self._redefine("", passes * len(self._probes))
        calls = [probe.call for probe in self._probes]
        for (_, before, right), after in zip(self._probes, observe(calls, self._remote)):
            changes.append((same_result(before, right), same_result(after, right)))
            if after.raised and after.raised == self._crash != right.raised:
                return 0  # the edit has only dodged the crash
        self._note_calls(len(calls))
        fixed = changes.count((False, True))
        # One probe alone is too easily put right by chance.
        if (True, False) in changes or fixed < (1 if self._first else 2):
            return 0
        return fixed / sum(not was_right for was_right, _ in changes)

    def _passes_case(self, seconds: float) -> bool:
        """Run the failing case alone, which rules most edits out."""
        if self._case:
            self._runner.begin(part := self._case.parts[0], seconds)
            passes = self._runner.run_case(part, part.cases[0]) is None
        else:
            assert self._probe
            (seen,) = observe([self._probe.call], self._remote, seconds)
            passes = same_result(seen, self._probe.right)
        self._note_calls(1)
        return passes

    def _note_calls(self, cases: int) -> None:
        """Add the effort of this many cases, each taken to cost what the latest did."""
        self._is_lost |= bool(self._remote.lost)
        for call in list(self._remote.calls)[-MAX_CALLS_SHOWN:]:
            self._weight = max(self._weight, len(call.request) // 2000)  # large data, slow passes
            data = (len(call.request) + len(call.reply)) // _BYTES_PER_PASS
            self._effort += cases * (data + _PER_DRAWING * len(call.surfaces))

    def _redefine(self, text: str, passes: int) -> int:
        """Run definitions and limit their loops' passes. Count the passes under the last limit."""
        self._remote.begin_test()
        left, text = None, f"from __future__ import annotations\n{text}"
        with suppress(Raised, Mismatch, Lost):
            left = self._remote.call(REDEFINE, (text.encode(errors="replace"), passes), {})
        self._is_lost |= bool(self._remote.lost)
        made = max(0, self._allowed - left) if isinstance(left, int) else 0
        self._allowed = passes
        self._effort += made * self._weight + len(text) // 4
        return made


def _is_about_errors(outcome: Outcome) -> bool:
    return bool(outcome.failure and outcome.failure.symptom in _ABOUT_ERRORS)


def _with_fewer_cases(outcome: Outcome, others: int) -> Test:
    """Cut a test down to its first failing case, and about this many others."""
    cases = [(part, case) for part in outcome.test.parts for case in part.cases]
    failed = [c for c, (kind, _) in zip(cases, outcome.cases) if kind not in ("right", "excused")]
    kept = (failed or cases)[:1] + (cases[1 :: max(1, len(cases) // others)] if others else [])
    return Test(tuple(replace(part, cases=(case,)) for part, case in kept))
