"""Which exercise and suite a collected pytest item belongs to."""

from dataclasses import dataclass

import pytest

from autograder.course import Course, Exercise
from autograder.errors import GraderFault
from autograder.judge.drawing import seed_for

COURSE = pytest.StashKey[Course]()


@dataclass(frozen=True)
class Identity:
    exercise: Exercise
    hidden: bool
    title: str
    varied: bool
    seed: int


def class_name(exercise: Exercise) -> str:
    return "Test" + exercise.name.replace(".", " ").replace("_", " ").title().replace(" ", "")


def identify(item: pytest.Item, course: Course) -> Identity | None:
    """None for a test outside the two suites."""
    hidden = item.path.parent.name == "hidden"
    module = item.path.stem.removeprefix("test_")
    if item.path != course.suite(module, hidden) or not isinstance(item, pytest.Function):
        return None
    if module not in course.modules:
        raise GraderFault(f"{item.path.name} has no module: add course/{module}.toml.")
    exercises = course.modules[module].exercises
    owner = item.cls.__name__ if item.cls else ""
    exercise = next((e for e in exercises if class_name(e).lower() == owner.lower()), None)
    if exercise is None:
        names = ", ".join(map(class_name, exercises))
        raise GraderFault(f"{item.nodeid} belongs to no exercise: put it in one of {names}.")
    title = (item.function.__doc__ or "").strip().partition("\n")[0]
    return Identity(
        exercise,
        hidden,
        title or item.originalname.removeprefix("test_").replace("_", " ").capitalize(),
        varied=item.get_closest_marker("varied") is not None,
        seed=seed_for(course.seed(hidden), f"{exercise.id} {item.name}"),
    )
