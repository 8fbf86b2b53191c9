"""Labels that an author puts on tests, mistakes and probes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import pytest

from autograder.testing.checks import close

T = TypeVar("T")

varied = pytest.mark.varied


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
