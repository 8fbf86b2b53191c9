"""What can be said of an exercise from its source alone."""

import difflib
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from autograder.course import Course, Exercise
from autograder.errors import Incomplete
from autograder.source.bans import Breach, find_breach
from autograder.source.imports import OTHER_LIBRARIES
from autograder.source.program import ImportedName, Program
from autograder.source.uses import Reach, reach
from autograder.text import printable


@dataclass(frozen=True)
class Review:
    started: bool
    breach: Breach | None = None
    # The other exercises that it may call, however indirectly, and the modules that it needs.
    needs: tuple[Exercise, ...] = ()
    modules: tuple[str, ...] = ()
    # The imports that it needs, and that nothing provides.
    missing: tuple[ImportedName, ...] = ()


def review(
    program: Program, exercise: Exercise, course: Course, replaced: Collection[Exercise] = ()
) -> Review:
    """Read an exercise's code, and all that it calls but for the exercises that are `replaced`."""
    if not program.started(exercise):
        return Review(started=False)
    own = exercise.module, exercise.definition
    siblings = [e for e in course.modules[exercise.module].exercises if e.definition == own[1]]
    others = {member for other in siblings if other != exercise for member in other.members}
    found = reach(program, exercise, others, {(e.module, e.definition) for e in replaced} - {own})
    # The other methods of its class are not under its bans, but what they call is needed too.
    whole = reach(program, exercise) if others else found

    def is_needed(other: Exercise) -> bool:
        if other.module == exercise.module and other.name in exercise.needs:
            return True
        if other in siblings:
            return other != exercise and _may_call(found, other.members)
        return (other.module, other.definition) in whole.definitions

    modules = {module for module, _ in whole.definitions}
    near = [m for name, m in course.modules.items() if name in modules or name == exercise.module]
    return Review(
        started=True,
        breach=find_breach(found, exercise, course.settings),
        needs=tuple(other for module in near for other in module.exercises if is_needed(other)),
        modules=tuple(sorted(modules)),
        missing=tuple(sorted(found.missing, key=lambda imported: (imported.path, imported.line))),
    )


def _looks_like(name: str, other: str) -> bool:
    """Whether two names are the same, but for capitals or a slip of the keyboard."""
    likeness = difflib.SequenceMatcher(None, name.lower(), other.lower()).ratio()
    return abs(len(name) - len(other)) <= 1 and likeness >= 0.8


def _may_call(found: Reach, members: Collection[str]) -> bool:
    """Whether the code names one of these methods. Any operator may call a special method."""
    is_special = any(member.startswith("__") for member in members)
    return is_special or not found.attributes.isdisjoint(members)


def require_files(
    program: Program, reviews: Mapping[Exercise, Review], course: Course
) -> tuple[str, ...]:
    """Raise `Incomplete` if an exercise needs a file that was not handed in.

    Returns a warning for each library that is not installed, and each name that looks mistyped.
    """
    warnings = {}
    for exercise, found in reviews.items():
        for imported in found.missing:
            name, file = imported.path[0], program.sources[exercise.module].file
            known = {*program.sources, *([] if imported.own else OTHER_LIBRARIES)}
            if name in course.modules or not any(_looks_like(name, other) for other in known):
                needs = f"{file} needs {name}.py for {exercise.name}"
                raise Incomplete(printable(f"{needs}, and that file was not handed in."))
            warnings[name] = printable(
                f"{file} imports {name} for {exercise.name}, but no such library is installed, "
                f"and {name}.py was not handed in."
            )
    return tuple(warnings.values())
