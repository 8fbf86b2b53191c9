"""Which exercise and suite a collected pytest item belongs to."""

import dis
import inspect
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import CodeType
from typing import Any

import pytest

from autograder.course import Course, Exercise
from autograder.errors import GraderFault
from autograder.judge.imports import StudentModule
from autograder.judge.properties import seed_for
from autograder.testing.code import Code, student

COURSE = pytest.StashKey[Course]()


@dataclass(frozen=True)
class Identity:
    exercise: Exercise
    hidden: bool
    title: str
    varied: bool
    weight: float
    seed: int
    # The names in the test's file that stand for the submission's variables, and that it uses.
    variables: tuple[str, ...] = ()


def class_name(exercise: Exercise) -> str:
    return "Test" + exercise.name.replace(".", " ").replace("_", " ").title().replace(" ", "")


def identify(item: pytest.Item, course: Course) -> Identity | None:
    """Say what a test is about, or return None for one outside the two suites."""
    hidden = item.path.parent.name == "hidden"
    module = item.path.stem.removeprefix("test_")
    if item.path != course.suite(module, hidden) or not isinstance(item, pytest.Function):
        return None
    if module not in course.modules:
        raise GraderFault(f"{item.path.name} has no module: add solutions/{module}.py.")
    exercises = course.modules[module].exercises
    owner = item.cls.__name__ if item.cls else ""
    exercise = next((e for e in exercises if class_name(e).lower() == owner.lower()), None)
    uses = _Uses(item) if exercise is None or course.contracts[module].variables else None
    if exercise is None and uses:
        exercise = uses.choose(exercises, f"{owner}_{item.originalname}")
    if exercise is None:
        names = ", ".join(map(class_name, exercises))
        raise GraderFault(f"{item.nodeid} calls no exercise: make it, or put it in one of {names}.")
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
        variables=tuple(uses.variables) if uses else (),
    )


@dataclass
class _Uses:
    """The names that a test, its fixtures and its helpers take from the submission."""

    item: pytest.Function
    certain: set[str] = field(default_factory=set)
    # Attributes, imports and strings, which may or may not mean the submission's.
    possible: set[str] = field(default_factory=set)
    variables: set[str] = field(default_factory=set)
    _seen: set[object] = field(default_factory=set)

    def __post_init__(self) -> None:
        item = self.item
        fixtures = [found[-1].func for found in item._fixtureinfo.name2fixturedefs.values()]
        parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
        set_up = getattr(item.cls, "setUp", None) or getattr(item.cls, "setup_method", None)
        for value in (item.function, set_up, *fixtures, *parameters):
            self._follow(value)

    def _follow(self, value: Any) -> None:
        if isinstance(value, Code):
            self.certain.add(value._name.removeprefix("="))
        elif inspect.isfunction(value) and value not in self._seen:
            self._seen.add(value)
            function = getattr(getattr(value, "hypothesis", None), "inner_test", value)
            function = inspect.unwrap(function)
            if function.__code__.co_filename.startswith(str(self.item.config.rootpath / "tests")):
                self._read(function.__code__, function.__globals__)

    def _read(self, code: CodeType, namespace: dict[str, Any]) -> None:
        previous = None
        for step in _instructions(code):
            value = namespace.get(step.argval) if step.opname == "LOAD_GLOBAL" else None
            self._follow(value)
            if isinstance(value, Code) and value._name.startswith("="):
                self.variables |= {step.argval} if namespace is vars(self.item.module) else set()
            if step.opname in ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM", "LOAD_CONST"):
                is_theirs = previous is student or isinstance(previous, StudentModule)
                if isinstance(step.argval, str):
                    (self.certain if is_theirs else self.possible).add(step.argval)
            # pytest's rewritten asserts store each value in a temporary variable on the way.
            if not step.opname.startswith(("STORE_FAST", "LOAD_FAST")) or "@" not in step.argrepr:
                previous = value

    def choose(self, exercises: tuple[Exercise, ...], title: str) -> Exercise | None:
        """Of the exercises that it calls, choose one that its name has, or else the last."""
        for names in (self.certain, self.possible):
            if called := [e for e in exercises if e.definition in names]:
                break
        called = [e for e in called if not e.members or {*e.members} & self.possible] or called
        named = [e for e in called if re.search(rf"_{e.name.split('.')[-1]}(_|$)", title, re.I)]
        return max(named, key=lambda e: len(e.name)) if named else called[-1] if called else None


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
