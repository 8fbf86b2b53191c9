"""The vocabulary that suites are written in; docs/authoring.md describes it."""

from autograder.testing.active import reference, student
from autograder.testing.checks import agree, as_array, as_parts, close, expect, raises, require
from autograder.testing.inputs import arrays, formula, matrices, numbers, seeds, vectors
from autograder.testing.markers import mistake, roughly, varied

__all__ = [
    "agree",
    "arrays",
    "as_array",
    "as_parts",
    "close",
    "expect",
    "formula",
    "matrices",
    "mistake",
    "numbers",
    "raises",
    "reference",
    "require",
    "roughly",
    "seeds",
    "student",
    "varied",
    "vectors",
]
