"""Testing each exercise, and then again if an earlier one may have spoilt it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from autograder.course import Exercise
from autograder.judge import doubts, marks, trivial
from autograder.judge.attempt import OUT_OF_TIME, Attempt
from autograder.judge.earlier import is_earlier
from autograder.judge.runner import CAREFUL, Pace
from autograder.judge.tester import BRIEF, HURRIED, JudgeTools, PutRight, Tester
from autograder.judge.work import Work


class Grading:
    """Tests the exercises of one submission, and chooses the attempt by which each is marked."""

    def __init__(self, tools: JudgeTools, work: Work, deadline: float) -> None:
        self.work = work
        self.tester = Tester(tools, work, deadline)
        self._tools = tools
        self._course = work.course
        # By exercise: its first test, which may be incomplete, and the attempt that is marked.
        self._first: dict[Exercise, Attempt] = {}
        self._final: dict[Exercise, Attempt] = {}

    def attempts(self, exercises: Sequence[Exercise]) -> list[Attempt]:
        """Give the attempt by which each exercise is marked."""
        self._test(exercises)
        for exercise in exercises:
            if exercise not in self._final:
                self._final[exercise] = self._settle(self._first[exercise])
        return [self._final[exercise] for exercise in exercises]

    def verdicts(self, exercises: Sequence[Exercise]) -> list[Attempt]:
        """Find out only whether each exercise passes, as it was handed in."""
        self._test(exercises, BRIEF)
        attempts = [self._first[exercise] for exercise in exercises]
        return [a if a.again == HURRIED else self.tester.completed(a) for a in attempts]

    def mark(self, attempt: Attempt) -> marks.Earned:
        return marks.mark(attempt, lambda: trivial.bar_for(self._tools.suites, attempt.exercise))

    def needs(self, exercise: Exercise, called: Iterable[str]) -> list[Exercise]:
        """List the other exercises that its code calls, given the names that its tests call."""
        names, review = {name.lstrip("=") for name in called}, self.work.review
        siblings = self._course.modules[exercise.module].exercises
        direct = [e for e in siblings if e.name in names and not e.members]
        if exercise.members:
            direct += [e for e in siblings if e.definition == exercise.definition]
        found = {*direct, *(other for e in (exercise, *direct) for other in review(e).needs)}
        return [e for e in self._course.exercises.values() if e in found and e != exercise]

    def failing(self, exercises: Sequence[Exercise]) -> list[Exercise]:
        return [attempt.exercise for attempt in self.attempts(exercises) if not attempt.passed]

    def _test(self, exercises: Sequence[Exercise], pace: Pace | None = None) -> None:
        """Give each exercise its first test, unless it has had it."""
        new = {e: Attempt(e, self.work.obstacle(e)) for e in exercises if e not in self._first}
        self._first |= new
        runnable = [attempt for attempt in new.values() if not attempt.obstacle]
        for _, group in groupby(runnable, key=lambda attempt: attempt.exercise.module):
            self.tester.run(list(group), lambda exercise: pace or self._first_pace(exercise))

    def _first_pace(self, exercise: Exercise) -> Pace:
        """Spend little on an exercise that calls a failing one, since a second test will follow."""
        tested = [self._first[e] for e in self.work.review(exercise).needs if e in self._first]
        failing = [attempt for attempt in tested if not attempt.passed]
        if not self._tools.suites.hidden:
            return HURRIED
        if not self._tools.earlier.replaceable(self.work, exercise, [a.exercise for a in failing]):
            return HURRIED
        return replace(BRIEF, share=0.02) if any(a.timed_out for a in failing) else BRIEF

    def _settle(self, first: Attempt) -> Attempt:
        """Charge a slip once: test a failing exercise again, and keep the better mark."""
        exercise = first.exercise
        if first.passed or not self.work.review(exercise).started or first.obstacle is OUT_OF_TIME:
            return first
        if not self._tools.suites.hidden:
            return self.tester.completed(first)
        calls = self._tools.suites.specification(exercise).observed.calls
        earlier = [e for e in self.needs(exercise, calls) if is_earlier(self._course, e, exercise)]
        failing = self.failing(earlier)
        second = self._test_again(exercise, failing)
        if second and (second.obstacle is OUT_OF_TIME or second.put_right and second.passed):
            return _in_place_of(first, second)
        chosen = first = self.tester.completed(first)
        if first.passed or first.obstacle is OUT_OF_TIME:
            return first
        if second and second.put_right and self.mark(second).score >= self.mark(first).score:
            chosen = _in_place_of(first, second)
        chosen.doubts += doubts.charged_twice(failing, second)
        return chosen

    def _test_again(self, exercise: Exercise, failing: list[Exercise]) -> Attempt | None:
        """Test an exercise without the faults of these earlier ones, as far as that can be done."""
        functions = self._tools.earlier.replaceable(self.work, exercise, failing)
        methods = [e for e in failing if e.members and e.module == exercise.module]
        if not (functions or methods) or self.work.obstacle(exercise, functions):
            return None
        put_right = PutRight(tuple(functions), tuple(methods))
        is_endless = any(self._final[other].timed_out for other in methods)
        start = Attempt(exercise, again=CAREFUL if is_endless else HURRIED)
        second = self.tester.completed(start, put_right)
        second.put_right[:0] = functions
        if methods and not self._has_enough_left(second):
            second.put_right = []
        return second

    def _has_enough_left(self, second: Attempt) -> bool:
        """Whether it beats a trivial answer even if the cases that were left out count as wrong."""
        ordinary = [outcome for outcome in second.outcomes if outcome.test.is_counted]
        right = sum(o.count("right") * o.test.identity.weight for o in ordinary)
        if not any(outcome.count("excused") for outcome in ordinary):
            return right > 0
        cases = sum(len(o.cases) * o.test.identity.weight for o in ordinary)
        return 100 * right > cases * trivial.bar_for(self._tools.suites, second.exercise).percent


def _in_place_of(first: Attempt, second: Attempt) -> Attempt:
    """Return the second attempt. If the reference answered in it, attach the first, for quoting."""
    if second.replaced:
        second.first = first
    return second
