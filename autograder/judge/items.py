"""Finding which exercise and suite a collected pytest item belongs to."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import pytest
from msgspec import Struct

from autograder.course import Course, Exercise
from autograder.errors import GraderFault
from autograder.judge.imports import variables_in
from autograder.judge.properties import seed_for


@dataclass(frozen=True)
class Identity:
    """What one test is: its exercise, suite, title, weight and seed."""

    exercise: Exercise
    hidden: bool
    title: str
    varied: bool
    weight: float
    seed: int
    # The names in the test's file that stand for the submission's variables, and that it uses.
    variables: tuple[str, ...] = ()


class Subject(Struct, frozen=True, omit_defaults=True):
    """What a test is about: the name of its exercise, and the variables that it uses."""

    exercise: str
    variables: tuple[str, ...] = ()


COURSE = pytest.StashKey[Course]()
IDENTITY = pytest.StashKey[Identity]()


def class_name(exercise: Exercise) -> str:
    return "Test" + exercise.name.replace(".", " ").replace("_", " ").title().replace(" ", "")


def suite_of(item: pytest.Item, course: Course) -> tuple[str, bool] | None:
    """Give a test's module and whether it is hidden, or None for one outside the two suites."""
    hidden = item.path.parent.name == "hidden"
    module = item.path.stem.removeprefix("test_")
    if item.path != course.suite(module, hidden) or not isinstance(item, pytest.Function):
        return None
    if module not in course.modules:
        raise GraderFault(f"{item.path.name} has no module: add solutions/{module}.py.")
    return module, hidden


def label(item: pytest.Function) -> str:
    """Name an item within its file."""
    return f"{item.cls.__name__}::{item.name}" if item.cls else item.name


def declared_exercise(item: pytest.Function, exercises: Sequence[Exercise]) -> Exercise | None:
    """Find the exercise that a test's class is named for."""
    owner = item.cls.__name__.lower() if item.cls else ""
    return next((e for e in exercises if class_name(e).lower() == owner), None)


def declared_subject(item: pytest.Function, exercises: Sequence[Exercise]) -> Subject | None:
    """Say what a test is about, unless that takes running it."""
    exercise = declared_exercise(item, exercises)
    return Subject(exercise.name) if exercise and not variables_in(vars(item.module)) else None


def choose(item: pytest.Function, called: Collection[Exercise]) -> Exercise:
    """Of the exercises that a test calls, choose one that its name has, or else the last."""
    title = f"{item.cls.__name__ if item.cls else ''}_{item.originalname}"
    named = [e for e in called if re.search(rf"_{e.name.split('.')[-1]}(_|$)", title, re.I)]
    return max(named, key=lambda e: len(e.name)) if named else list(called)[-1]


def identify(
    item: pytest.Function, course: Course, exercise: Exercise, variables: tuple[str, ...] = ()
) -> Identity:
    hidden = item.path.parent.name == "hidden"
    marks = {mark.name: mark for mark in reversed(list(item.iter_markers()))}
    weight = next(iter(marks["weight"].args), None) if "weight" in marks else 1
    if not isinstance(weight, int | float) or not 0 <= weight < 1e9:
        raise GraderFault(f"{item.nodeid} needs a weight of 0 or more, as in @weight(2).")
    title = (item.function.__doc__ or "").strip().partition("\n")[0]
    return Identity(
        exercise,
        hidden,
        title or item.originalname.removeprefix("test_").replace("_", " ").capitalize(),
        varied="varied" in marks,
        weight=weight,
        seed=seed_for(course.seed(hidden), f"{exercise.id} {item.name}"),
        variables=variables,
    )
