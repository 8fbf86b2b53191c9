"""Finding advice for a submission's failures, on public inputs. No mark depends on it."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import groupby
from typing import TYPE_CHECKING

from autograder.course import Exercise
from autograder.feedback.diagnosis import diagnose, is_right_on_valid_input
from autograder.feedback.patterns import general_advice
from autograder.feedback.probes import Observation
from autograder.feedback.saved import saved_advice, signature
from autograder.feedback.slips import advice
from autograder.feedback.slips.code import Code, names
from autograder.judge.attempt import Attempt
from autograder.judge.grading import Grading
from autograder.judge.runner import Outcome, hurry
from autograder.judge.trials import Probe, Trials

if TYPE_CHECKING:
    from autograder.judge.judge import Judge


class Adviser:
    def __init__(self, judge: "Judge", grading: Grading) -> None:
        self._judge = judge
        self._course = judge.course
        self._grading = grading
        self._work = grading.work
        # What each exercise did on its probes.
        self._seen: dict[str, list[Observation]] = {}

    def _observe(self, attempts: Iterable[Attempt], replaced: Collection[Exercise] = ()) -> None:
        """Watch exercises on their probes, unless that has been done."""
        probes = self._judge.probes
        wanted = [a for a in attempts if a.exercise.id not in self._seen and not a.obstacle]
        for module, group in groupby(wanted, key=lambda attempt: attempt.exercise.module):
            with self._grading.remote(module, replaced) as remote:
                for attempt in group:
                    remote.worker.seconds = remote.worker.limits.cpu_seconds
                    if attempt.timed_out:
                        hurry(remote, None)
                    self._seen[attempt.exercise.id] = probes.observe(attempt.exercise, remote)

    def _is_sound(self, exercise: Exercise) -> bool:
        """Whether an exercise is right on all its probes with valid input."""
        attempt = self._grading.attempts[exercise.id]
        recording = self._judge.probes.recording(exercise)
        if attempt.obstacle:
            return attempt.obstacle.status == "failed"  # a ban, which changes no value
        self._observe([attempt])
        return bool(recording and is_right_on_valid_input(self._seen[exercise.id], recording))

    def advise(self, attempts: list[Attempt]) -> None:
        """Set the `advice`, `signature` and `fix_first` of failing attempts."""
        probes = self._judge.probes
        self._observe(a for a in attempts if not a.first and probes.recording(a.exercise))
        for attempt in attempts:
            exercise, recording = attempt.exercise, probes.recording(attempt.exercise)
            attempt.fix_first = self._to_fix_first(attempt)
            replaced = [other for other in attempt.put_right if not other.members]
            # What a broken helper causes is no mistake of the exercise that calls it.
            if recording and not attempt.fix_first:
                self._observe([attempt], replaced)
                seen = self._seen[exercise.id]
                attempt.signature = signature(seen, recording.right, attempt.cases(hidden=False))
                saved = saved_advice(self._course, exercise, attempt.signature)
                attempt.advice = saved or diagnose(seen, recording)
            with suppress(RecursionError, ValueError):  # code that Python cannot write out again
                attempt.advice = attempt.advice or self._find_slip(attempt)

    def _to_fix_first(self, attempt: Attempt) -> list[Exercise]:
        """List the failing exercises that this one's failure may come from."""
        exercise, place = attempt.exercise, list(self._course.exercises).index
        # Code that uses `eval` may reach anything, so a later exercise must be named in it.
        own = self._work.program.definition(exercise)
        named = {*names(own)} - {exercise.definition} if own else set()
        failing = [
            other
            for other in self._grading.failing_needs(attempt)
            if other not in attempt.put_right
            and (place(other.id) < place(exercise.id) or other.definition in named)
        ]
        # A helper that is right on valid input explains only a failure on invalid input.
        if failing and not attempt.first and not self._is_sound(exercise):
            failing = [other for other in failing if not self._is_sound(other)]
        return [o for o in failing if not set(self._work.review(o).needs) & set(failing)] or failing

    def _find_slip(self, attempt: Attempt) -> str | None:
        """Advise from the student's code, and from what it did in the visible tests and probes."""
        exercise, probes = attempt.exercise, self._judge.probes
        # Nothing that was seen in a second test may be quoted.
        outcomes = (attempt.first or attempt).outcomes
        visible = [outcome for outcome in outcomes if not outcome.test.identity.hidden]
        failure = next((outcome.failure for outcome in visible if outcome.failure), None)
        broken = {rule for outcome in visible for rule in outcome.breaches}
        called = {name for outcome in visible for name in outcome.called}
        siblings = [e.definition for e in self._course.modules[exercise.module].exercises]
        code = Code(self._work.program, exercise, siblings, called)
        found = None
        if attempt.fix_first or attempt.first:
            found = advice.whatever_it_calls(code, failure) if failure else None
            if failure and advice.is_own_crash(code, failure):
                attempt.fix_first = []
        else:
            recording = probes.recording(exercise)
            seen, right = (self._seen[exercise.id], recording.right) if recording else ([], [])
            watched = list(map(Probe, probes.of(exercise), seen, right))
            if failure:
                with self._trials(exercise, visible, watched) as trials:
                    found = advice.advise(code, failure, trials, general_advice(seen, right))
            if not found:
                with self._trials(exercise, [] if failure else visible, watched) as trials:
                    found = advice.advise_from_a_probe(code, trials, is_second=bool(failure))
        return advice.with_side_rules(code, found, bool(failure), broken)

    @contextmanager
    def _trials(
        self, exercise: Exercise, visible: list[Outcome], probes: list[Probe]
    ) -> Iterator[Trials]:
        with (
            self._grading.remote(exercise.module) as remote,
            self._judge.suites.runner(remote, exercise, hidden=False) as runner,
        ):
            yield Trials(runner, visible, probes)
