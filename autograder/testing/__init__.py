"""The vocabulary that suites are written in; docs/suites.md describes it."""

from importlib import import_module
from typing import TYPE_CHECKING

from autograder.testing.canvas import Canvas
from autograder.testing.chance import (
    expect_distribution,
    expect_frequencies,
    expect_independent,
    expect_independent_pairs,
)
from autograder.testing.checks import agree, as_array, as_parts, close, expect, raises, require
from autograder.testing.code import reference, student
from autograder.testing.formulas import formula
from autograder.testing.markers import gives, inputs, mistake, roughly, varied, weight
from autograder.testing.removed import removed

if TYPE_CHECKING:
    from autograder.testing.strategies import arrays, cases, matrices, numbers, seeds, vectors

__all__ = [
    "Canvas",
    "agree",
    "arrays",
    "as_array",
    "as_parts",
    "cases",
    "close",
    "expect",
    "expect_distribution",
    "expect_frequencies",
    "expect_independent",
    "expect_independent_pairs",
    "formula",
    "gives",
    "inputs",
    "matrices",
    "mistake",
    "numbers",
    "raises",
    "reference",
    "removed",
    "require",
    "roughly",
    "seeds",
    "student",
    "varied",
    "vectors",
    "weight",
]


def __getattr__(name: str) -> object:
    """Give a strategy. Hypothesis is slow to import, and many suites do without it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("autograder.testing.strategies"), name)
