"""Parameters for the distribution suites."""

from hypothesis import strategies as st

from autograder.testing import numbers


def chances():
    """Probabilities clear of 0 and 1."""
    return st.integers(1, 99).map(lambda percent: percent / 100)


def scales():
    return numbers(0.5, 5)


def quarters(low=-10, high=10):
    """Multiples of 1/4, whose sums are exact, so that no method rounds across a boundary."""
    return st.integers(4 * low, 4 * high).map(lambda count: count / 4)


def intervals():
    """The pair (a, b), with a < b."""
    return st.tuples(quarters(-5, 5), st.integers(1, 24)).map(
        lambda drawn: (drawn[0], drawn[0] + drawn[1] / 4)
    )
