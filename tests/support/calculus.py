"""Strategies and checks for the calculus suites."""

import sys

from hypothesis import strategies as st

from autograder.testing import expect, numbers


def steps():
    """Steps so large that each formula has its own answer, and rounding does not matter."""
    return numbers(0.05, 1)


def intervals():
    return st.tuples(numbers(-3, 3), numbers(0.5, 4)).map(lambda p: (p[0], round(p[0] + p[1], 2)))


def expect_difference(got, want, *, h, height, order=1):
    """Compare a number, allowing for the rounding of a function that is at most `height` high."""
    rounding = 16 * sys.float_info.epsilon * height / h**order
    expect(got, want, atol=1e-6 * max(1, abs(want)) + rounding)
