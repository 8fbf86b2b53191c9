import numpy as np

from autograder.testing import as_array, expect, formula, student


class TestSlope:
    def test_worked(self):
        """The worked example"""
        expect(student.slope(formula("a * x**2", a=2), 1, 4), 10.0)


class TestDraw:
    def test_shape(self):
        """There are n draws"""
        as_array(student.draw(3, np.random.default_rng(1)), (3,))


class TestTallyAdd:
    def test_worked(self):
        """The worked example"""
        expect((student.Tally(2) + student.Tally(3)).total, 5)
