"""An exercise's specification: all that decides its marks, compiled once and never changed."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

import pytest

from autograder.course import Exercise
from autograder.judge.batch import Batch
from autograder.judge.cases import Case
from autograder.judge.items import Identity
from autograder.judge.script import Script

# How a test looks at an object: an operation, and its other arguments.
Look = tuple[str, tuple[str, ...]]


@dataclass(frozen=True)
class Part:
    """One pytest item, with its cases."""

    item: pytest.Function
    identity: Identity
    cases: tuple[Case, ...] = ()
    # The CPU time that the cases took on the reference.
    seconds: float = 0.0

    @cached_property
    def namespace(self) -> dict[str, Any]:
        """The names of the test's file."""
        names: dict[str, Any] = vars(self.item.module)
        return names

    @property
    def scripts(self) -> list[Script | None]:
        return [case.script for case in self.cases]

    @cached_property
    def batch(self) -> Batch:
        return Batch(self.scripts)


# Items in a row whose calls can all cross in one message, with their batch, by the id of the first.
Stretches = dict[int, tuple[list[Part], Batch]]


@dataclass(frozen=True)
class Test:
    """One test function. It is one test however many items it is parametrised into."""

    parts: tuple[Part, ...]
    # Whether all its cases are counted, and not just run until one fails.
    is_counted: bool = False

    @property
    def identity(self) -> Identity:
        return self.parts[0].identity

    @property
    def size(self) -> int:
        return sum(len(part.cases) for part in self.parts)


@dataclass(frozen=True)
class Observed:
    """What was seen while the tests ran on the reference."""

    # The functions and classes that the tests call, and how they look at objects.
    calls: frozenset[str] = frozenset()
    looks: frozenset[Look] = frozenset()
    # The names of the exceptions that the reference raised, and of their bases.
    raised: frozenset[str] = frozenset()
    # Whether the reference draws from the global generators, which a test may then seed.
    draws_globally: bool = False
    changes_an_argument: bool = False
    reads_private_data: bool = False
    # Whether a test imports the module, as an ordinary pytest test does.
    is_imported: bool = False
    # Why the solution fails the docstring's examples, if they were left out for that.
    false_example: str = ""


@dataclass(frozen=True)
class Specification:
    exercise: Exercise
    visible: tuple[Test, ...]
    hidden: tuple[Test, ...]
    observed: Observed
    # Changes with anything that the tests read. None if they read something that no key covers.
    key: str | None

    @property
    def tests(self) -> tuple[Test, ...]:
        return (*self.visible, *self.hidden)

    @cached_property
    def stretches(self) -> Stretches:
        found: Stretches = {}
        for tests in (self.visible, self.hidden):
            every = (part for test in tests for part in test.parts)
            for is_whole, group in groupby(every, lambda part: part.batch.is_whole):
                if is_whole and len(parts := list(group)) > 1:
                    found[id(parts[0])] = parts, Batch(*(part.scripts for part in parts))
        return found
