"""Finding advice for a submission's failures, on public inputs. No mark depends on it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import groupby

from autograder.advice.diagnosis import diagnose, share_right
from autograder.advice.patterns import general_advice
from autograder.advice.probes import Probes
from autograder.advice.recordings import Observation
from autograder.advice.saved import saved_advice, signature
from autograder.advice.slips import advice
from autograder.advice.slips.code import ExerciseCode, names
from autograder.advice.trials import Probe, Trials
from autograder.course import Exercise
from autograder.judge.attempt import Advice, Attempt
from autograder.judge.grading import Grading
from autograder.judge.outcome import Outcome
from autograder.judge.suites import Suites

# Code that has run out of time gets this share of the limit for each probe.
_HURRIED = 0.02


class Adviser:
    def __init__(self, suites: Suites, probes: Probes, grading: Grading) -> None:
        self._suites = suites
        self._probes = probes
        self._grading = grading
        self._course = suites.course
        self._work = grading.work
        # What each exercise did on its probes, with these earlier ones put right.
        self._seen: dict[tuple[Exercise, ...], list[Observation]] = {}

    def advise(self, attempts: Sequence[Attempt]) -> dict[Exercise, Advice]:
        """Advise on the failing attempts at some exercises of one module."""
        self._observe(a for a in attempts if not a.first and self._probes.recording(a.exercise))
        return {attempt.exercise: self._advise(attempt) for attempt in attempts}

    def _advise(self, attempt: Attempt) -> Advice:
        exercise, recording = attempt.exercise, self._probes.recording(attempt.exercise)
        fix_first = self._to_fix_first(attempt)
        # What a broken helper causes is no mistake of its caller. One that is mostly right is
        # unlikely to cause just what a known mistake does, or what one edit puts right.
        may_be_own = all(self._share_right(other) > 0.5 for other in fix_first)
        text, public = None, ""
        if recording and may_be_own:
            self._observe([attempt], replaced := attempt.replaced)
            seen = self._seen[exercise, *replaced]
            public = signature(seen, recording.right, attempt.cases(hidden=False))
            own = self._work.program.definition(exercise)
            text = saved_advice(self._course, exercise, public) or diagnose(seen, recording, own)
        is_own = bool(text)
        with suppress(RecursionError, ValueError):  # code that Python cannot write out again
            if not text:
                text, is_own = self._find_slip(attempt, bool(fix_first), may_be_own)
        if fix_first and not is_own:
            return Advice(text, tuple(fix_first))
        return Advice(text, signature=public)

    def _observe(self, attempts: Iterable[Attempt], replaced: Sequence[Exercise] = ()) -> None:
        """Watch exercises on their probes, unless that has been done."""
        wanted = [a for a in attempts if (a.exercise, *replaced) not in self._seen]
        for module, group in groupby(wanted, key=lambda attempt: attempt.exercise.module):
            with self._grading.tester.remote(module, replaced) as remote:
                for attempt in group:
                    seconds = _HURRIED * remote.worker.limits.cpu_seconds
                    self._seen[attempt.exercise, *replaced] = self._probes.observe(
                        attempt.exercise, remote, seconds if attempt.timed_out else None
                    )

    def _share_right(self, exercise: Exercise) -> float:
        """Find the share of an exercise's valid probes that the student's code gets right."""
        (attempt,) = self._grading.attempts([exercise])
        if attempt.obstacle:
            return float(attempt.obstacle.status == "failed")  # a ban, which changes no value
        if not (recording := self._probes.recording(exercise)):
            return 0.0
        self._observe([attempt])
        return share_right(self._seen[exercise,], recording)

    def _to_fix_first(self, attempt: Attempt) -> list[Exercise]:
        """List the failing exercises that this one's failure may come from."""
        exercise, place = attempt.exercise, list(self._course.exercises).index
        # Code that uses `eval` may reach anything, so a later exercise must be named in it.
        own = self._work.program.definition(exercise)
        named = {*names(own)} - {exercise.definition} if own else set()
        called = [name for outcome in attempt.outcomes for name in outcome.called]
        suspects = [
            other
            for other in self._grading.needs(exercise, called)
            if other not in attempt.put_right
            and (place(other.id) < place(exercise.id) or other.definition in named)
        ]
        failing = self._grading.failing(suspects)
        # A helper that is right on valid input explains only a failure on invalid input.
        if failing and not attempt.first and self._share_right(exercise) < 1:
            failing = [other for other in failing if self._share_right(other) < 1]
        return [o for o in failing if not set(self._work.review(o).needs) & set(failing)] or failing

    def _find_slip(
        self, attempt: Attempt, is_inherited: bool, may_be_own: bool
    ) -> tuple[str | None, bool]:
        """Advise from the student's code, and from what it did in the visible tests and probes.

        Also say whether the failure is surely the exercise's own.
        """
        exercise, replaced = attempt.exercise, attempt.replaced
        # Nothing that was seen in a second test may be quoted.
        as_handed_in, visible = _visible(attempt.first or attempt), _visible(attempt)
        failure = next((outcome.failure for outcome in as_handed_in if outcome.failure), None)
        broken = {rule for outcome in as_handed_in for rule in outcome.breaches}
        called = {name for outcome in as_handed_in for name in outcome.called}
        siblings = [e.definition for e in self._course.modules[exercise.module].exercises]
        code = ExerciseCode(self._work.program, exercise, siblings, called)
        recording = self._probes.recording(exercise) if may_be_own else None
        seen, right = (self._seen[exercise, *replaced], recording.right) if recording else ([], [])
        watched = list(map(Probe, self._probes.of(exercise), seen, right))
        found, is_own = None, False
        if is_inherited or attempt.first:
            is_own = bool(failure and advice.is_own_crash(code, failure))
            if may_be_own and not is_own and not any(o.was_stopped for o in visible):
                with self._trials(attempt, visible, watched) as trials:
                    is_own = bool(found := advice.by_an_edit(code, trials))
            found = found or (advice.despite_its_helpers(code, failure) if failure else None)
        else:
            if failure:
                with self._trials(attempt, visible, watched) as trials:
                    found = advice.advise(code, failure, trials, general_advice(seen, right))
            if not found:
                with self._trials(attempt, [] if failure else visible, watched) as trials:
                    found = advice.advise_from_a_probe(code, trials, is_second=bool(failure))
        return advice.with_side_rules(code, found, bool(failure), broken), is_own

    @contextmanager
    def _trials(
        self, attempt: Attempt, visible: list[Outcome], probes: list[Probe]
    ) -> Iterator[Trials]:
        with (
            self._grading.tester.remote(attempt.exercise.module, attempt.replaced) as remote,
            self._suites.runner(remote, attempt.exercise, hidden=False) as runner,
        ):
            yield Trials(runner, visible, probes)


def _visible(attempt: Attempt) -> list[Outcome]:
    return [outcome for outcome in attempt.outcomes if not outcome.test.identity.hidden]
