"""Charging a slip once: the reference answers for an earlier exercise that a later one calls.

The student chooses the arguments, so the reference runs in a second confined worker. Only plain
data passes between the two.
"""

from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cached_property

from autograder.course import Course, Exercise
from autograder.judge.reference import for_a_worker, solution_sources
from autograder.judge.work import Work
from autograder.sandbox.host.callbacks import JudgeAnswer, WorkerQuestion, as_answer
from autograder.sandbox.host.client import Lost, Worker
from autograder.sandbox.host.launch import Launcher, open_launcher
from autograder.sandbox.host.relay import ask
from autograder.sandbox.host.remote import Answerer, Options, Remote
from autograder.sandbox.worker.errors import MISUSE
from autograder.source.bans import find_breach
from autograder.source.program import Program
from autograder.source.uses import reach

# Asking the judge takes the student's worker longer than a call of its own would, so this much is
# forgiven for each. For the same reason the reference has a longer limit.
_SECONDS_A_CALL, _LONGER_LIMIT = 5e-4, 4


def is_earlier(course: Course, other: Exercise, caller: Exercise) -> bool:
    """Whether `other` comes before `caller`, is released, and is worth points."""
    order, released = list(course.exercises), course.select()
    is_released = other in released or (other.module == caller.module and caller not in released)
    return order.index(other.id) < order.index(caller.id) and is_released and other.points > 0


class EarlierExercises:
    """Keeps the worker in which the reference answers for a student's failing exercises."""

    def __init__(self, course: Course, guards: Collection[str]) -> None:
        self._course = course
        self._guards = guards
        self._compiled: dict[tuple[str, ...], bytes] = {}
        self._test = 0
        self._was_misused = False
        self._remote: Remote | None = None

    @cached_property
    def _program(self) -> Program:
        sources = solution_sources(self._course)
        return Program({name: for_a_worker(s) for name, s in sources.items()})

    @cached_property
    def _launcher(self) -> Launcher:
        return open_launcher(self._course, self._guards)

    def close(self) -> None:
        self.release()
        if "_launcher" in vars(self):
            self._launcher.close()

    def release(self) -> None:
        """End the reference's worker, which has seen one submission's arguments."""
        if self._remote:
            self._remote.worker.stop()
        self._remote, self._was_misused = None, False

    def take_misuse(self) -> bool:
        """Whether the reference has been passed something that it cannot take, since last asked."""
        found, self._was_misused = self._was_misused, False
        return found

    def replaceable(
        self, work: Work, caller: Exercise, failing: Iterable[Exercise]
    ) -> list[Exercise]:
        """Choose the failing exercises for which the reference may answer this caller."""
        return [other for other in failing if self._may_replace(work, caller, other)]

    def _may_replace(self, work: Work, caller: Exercise, other: Exercise) -> bool:
        course, found = self._course, work.review(other)
        if other.definition in course.contracts[other.module].classes:
            return False
        if not is_earlier(course, other, caller) or caller in found.needs:
            return False
        # Nothing may be had from the earlier exercise that the caller must do without.
        if find_breach(reach(self._program, other), caller, course.settings):
            return False
        theirs = found.started and find_breach(reach(work.program, other), caller, course.settings)
        return not theirs or bool(found.breach)

    def answerer(self, replaced: Collection[Exercise]) -> Answerer:
        """Make what answers a student's worker whenever it asks for one of these exercises."""
        targets = {exercise.id: self._target(exercise) for exercise in replaced}

        def answer(student: Remote, question: WorkerQuestion) -> JudgeAnswer:
            if (id := str(question.function)) not in targets:
                return as_answer(TypeError(f"{id[:50]} is not answered here"))
            assert isinstance(student.worker, Worker)
            student.worker.forgive(_SECONDS_A_CALL)
            reference = self._started(replaced, student)
            try:
                answer = ask(reference, targets[id], question, student)
            except Lost as lost:
                self.release()
                student.worker.stop()
                raise Lost(f"made a call of {id} that {lost}", lost.ending) from None
            self._was_misused |= answer.error in MISUSE
            return answer

        return answer

    def link(self, launcher: Launcher, student: Remote, replaced: Collection[Exercise]) -> None:
        """Start both workers, and have their calls go straight to each other once they are loaded.

        A worker that is started again has no link, and so asks the judge.
        """
        launcher.link(self._launcher)
        student.worker.renew_allowance()  # so that calls are forgiven while it loads
        with suppress(Lost):
            student.exchange("link", {})
        with suppress(Lost):
            targets = {exercise.id: self._target(exercise) for exercise in replaced}
            self._started(replaced, student).exchange("link", targets)

    def _target(self, exercise: Exercise) -> str:
        is_variable = exercise.name in self._course.contracts[exercise.module].variables
        return f"{exercise.module}:{'=' if is_variable else ''}{exercise.name}"

    def _started(self, replaced: Collection[Exercise], student: Remote) -> Remote:
        """Give the reference's `Remote`, whose time is renewed with each of the student's tests."""
        if is_new := self._remote is None:
            modules = sorted({exercise.module for exercise in replaced})
            sources = self._program.sources
            worker = Worker(self._launcher, self._course, sources, modules, compiled=self._compiled)
            self._remote = Remote(worker, self._course.contracts[modules[0]])
        assert self._remote
        if "matplotlib" in student.worker.libraries:  # then it may pass axes
            self._remote.worker.needs("matplotlib")
        if is_new or self._test != student.tests_begun:
            self._test = student.tests_begun
            seconds = _LONGER_LIMIT * student.worker.limits.cpu_seconds
            self._remote.begin_test(Options(keeps_objects=True, passes_files=False), seconds)
        return self._remote
