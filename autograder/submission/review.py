"""What can be said of an exercise from its source alone."""

from dataclasses import dataclass

from autograder.course import Course, Exercise
from autograder.submission.bans import Breach, find_breach
from autograder.submission.program import Program
from autograder.submission.uses import reach


@dataclass(frozen=True)
class Review:
    started: bool
    breach: Breach | None = None
    # The other exercises that it relies on, the modules that it needs, and those of them it lacks.
    needs: tuple[Exercise, ...] = ()
    modules: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()


def review(program: Program, exercise: Exercise, course: Course) -> Review:
    if not program.started(exercise):
        return Review(started=False)
    siblings = [
        other
        for other in course.modules[exercise.module].exercises
        if other.definition == exercise.definition and other != exercise
    ]
    found = reach(program, exercise, {member for other in siblings for member in other.members})
    called = [f"{module}.{name}" for module, name in sorted(found.definitions)]
    declared = [f"{exercise.module}.{name}" for name in exercise.needs]
    return Review(
        started=True,
        breach=find_breach(found, exercise, course.settings),
        needs=tuple(
            course.exercises[id]
            for id in dict.fromkeys(called + declared)
            if id in course.exercises and id != exercise.id
        ),
        modules=tuple(sorted({module for module, _ in found.definitions})),
        missing=tuple(sorted(found.missing)),
    )
