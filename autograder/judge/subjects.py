"""Finding what a test is about, where its class does not say, by running it on the reference."""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress

import msgspec
import pytest

from autograder.course import Course, Exercise, files
from autograder.errors import GraderFault
from autograder.judge import properties
from autograder.judge.cases import Case
from autograder.judge.imports import variables_in
from autograder.judge.items import Subject, choose, class_name, declared_exercise, identify
from autograder.judge.rehearsal import with_cases
from autograder.judge.runner import Runner, fault
from autograder.judge.specification import Part, Test
from autograder.sandbox.host.call import Call

# By the label of each test's item.
Subjects = dict[str, Subject]
OpenRunner = Callable[[], AbstractContextManager[Runner]]


class _NeedsVariable(BaseException):
    """Ends a run in which the test has asked for one of the submission's variables."""


def observe(item: pytest.Function, course: Course, module: str, runner: OpenRunner) -> Subject:
    """Run a test with none of its file's variables, and give it each one that it asks for."""
    exercises = course.modules[module].exercises
    namespace = vars(item.module)
    withheld = variables_in(namespace)
    used: list[str] = []
    calls: list[Call] = []

    def watch(part: Part, case: Case, error: BaseException | None) -> None:
        calls.extend(running.remote.calls)
        if isinstance(error, NameError) and error.name in withheld:
            withheld.remove(error.name)
            used.append(error.name)
            raise _NeedsVariable
        if error and not calls and not properties.is_rejection(error):
            raise fault(item, error, running.remote)

    while True:
        identity = identify(item, course, exercises[0], tuple(used))
        test = with_cases(Test((Part(item, identity),)))
        with suppress(_NeedsVariable), pytest.MonkeyPatch.context() as patch, runner() as running:
            for name in withheld:
                patch.delitem(namespace, name)
            running.run(test, watch=watch)
            break
    exercise = declared_exercise(item, exercises) or _among(item, exercises, calls)
    return Subject(exercise.name, tuple(used))


def _among(item: pytest.Function, exercises: tuple[Exercise, ...], calls: list[Call]) -> Exercise:
    definitions, members = {c.definition for c in calls}, {c.member for c in calls}
    called = [e for e in exercises if e.definition in definitions]
    if not called:
        names = ", ".join(map(class_name, exercises))
        raise GraderFault(f"{item.nodeid} calls no exercise: make it, or put it in one of {names}.")
    return choose(item, [e for e in called if not e.members or members & {*e.members}] or called)


def released(course: Course, module: str) -> Subjects:
    """Read what `release` has written down, since a student's copy has no reference."""
    path = course.path(files.SUBJECTS, module)
    with suppress(OSError, msgspec.MsgspecError):
        return msgspec.json.decode(path.read_bytes(), type=Subjects)
    return {}


def by_name(item: pytest.Function, exercises: tuple[Exercise, ...]) -> Subject:
    """Place a test that a student has added to their own copy, where no mark depends on it."""
    exercise = declared_exercise(item, exercises) or choose(item, exercises)
    return Subject(exercise.name, tuple(variables_in(vars(item.module))))
