import numpy as np
from hypothesis import example, given

from autograder.testing import agree, varied, vectors


class TestMean:
    @varied
    @given(vectors(min_size=5))
    @example(np.array([1.5, 4.25]))
    def test_generated(self, x):
        """Generated data"""
        agree("mean", x)

    def test_large(self):
        """Large values"""
        agree("mean", np.array([7654321.0, 1234567.0, 31337.0]))


class TestDeviations:
    @varied
    @given(vectors())
    @example(np.array([1.5, 4.25]))
    def test_generated(self, x):
        """Generated data"""
        agree("deviations", x)
