"""Labels that an author puts on tests, mistakes and probes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import pytest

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
