"""Labels that an author puts on solutions, tests, mistakes and probes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import pytest

from autograder.testing.checks import close
from autograder.testing.comparison import TOLERANCE

T = TypeVar("T")

varied = pytest.mark.varied
weight = pytest.mark.weight


@dataclass(frozen=True)
class Inputs:
    """How to draw an exercise's arguments, and how closely its answers must agree."""

    sources: tuple[Any, ...] = ()
    tol: float = TOLERANCE
    atol: Any = None
    strict: bool = False
    any_order: bool = False
    changes: str | Sequence[str] = ()
    once: bool = False


def inputs(
    *sources: Any,
    tol: float = TOLERANCE,
    atol: Any = None,
    strict: bool = False,
    any_order: bool = False,
    changes: str | Sequence[str] = (),
    once: bool = False,
) -> Callable[[T], T]:
    """Give a solution its hidden cases: a function of a NumPy Generator that returns the
    arguments, or one Hypothesis strategy for each argument. Each use adds one test.

    `changes` names the parameters that are changed in place. A method is also tested by calling
    it twice in a row, unless it is to be called only `once`.
    """

    def label(definition: Any) -> Any:
        later = vars(definition).get("_inputs", ())
        definition._inputs = (Inputs(sources, tol, atol, strict, any_order, changes, once), *later)
        return definition

    return label


def mistake(exercise: str) -> Callable[[T], T]:
    """Label a wrong version of an exercise. The label is read from the source, not at run time."""
    return lambda definition: definition


@dataclass(frozen=True)
class roughly:
    """A probe's observation that is only known to within a margin, such as a sample's mean."""

    value: Any
    margin: Any


def gives(
    want: object, function: Callable[..., object], /, *args: object, **kwargs: object
) -> bool:
    """Whether the call gives `want`: at an edge, one slip may crash or give a wrong value."""
    try:
        return close(function(*args, **kwargs), want)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        return False
