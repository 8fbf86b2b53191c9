from hypothesis import given

from autograder.testing import expect, raises, student, vectors


class TestMean:
    def test_worked(self):
        """The worked example"""
        expect(student.mean([1, 2, 6]), 3.0)

    def test_empty(self):
        """Empty data raises ValueError"""
        with raises(ValueError):
            student.mean([])

    @given(vectors())
    def test_oracle(self, x):
        """It agrees with NumPy"""
        expect(student.mean(x), x.mean())


class TestDeviations:
    def test_worked(self):
        """The worked example"""
        expect(student.deviations([1, 2, 6]), [-2.0, -1.0, 3.0])
