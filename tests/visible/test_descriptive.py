import numpy as np
from hypothesis import given

from autograder.testing import as_array, expect, raises, student, vectors
from tests.support.descriptive import pairs, samples, tables


class TestMean:
    def test_worked(self):
        """The worked examples"""
        expect(student.mean([1, 2, 6]), 3.0)
        expect(student.mean([2, 10, 3, 6, 4, 6, 10]), 5.857142857)

    def test_empty(self):
        """Empty data raises ValueError"""
        with raises(ValueError):
            student.mean([])

    @given(vectors())
    def test_numpy(self, x):
        """Agrees with NumPy"""
        expect(student.mean(x), np.mean(x))


class TestMedian:
    def test_odd(self):
        """An odd count gives the middle value"""
        expect(student.median([7, 1, 3]), 3.0)

    def test_even(self):
        """An even count gives the mean of the middle two"""
        expect(student.median([7, 1, 3, 4]), 3.5)

    def test_empty(self):
        """Empty data raises ValueError"""
        with raises(ValueError):
            student.median([])

    @given(vectors())
    def test_numpy(self, x):
        """Agrees with NumPy"""
        expect(student.median(x), np.median(x))


class TestVariance:
    def test_worked(self):
        """The worked examples"""
        expect(student.variance([1, 5]), 4.0)
        expect(student.variance([2, 10, 3, 6, 4, 6, 10]), 8.693877551)
        expect(student.variance([1, -100, 15, -100, 21]), 3070.64)

    def test_ddof(self):
        """With ddof=1 it divides by n - 1"""
        expect(student.variance([1, 2, 6], ddof=1), 7.0)

    def test_too_few(self):
        """Too few values raise ValueError"""
        with raises(ValueError):
            student.variance([3], ddof=1)

    @given(vectors())
    def test_numpy(self, x):
        """Agrees with NumPy"""
        expect(student.variance(x), np.var(x))


class TestStd:
    def test_worked(self):
        """The worked examples"""
        expect(student.std([1, 5]), 2.0)
        expect(student.std([1, 4, 7], ddof=1), 3.0)

    def test_too_few(self):
        """Too few values raise ValueError"""
        with raises(ValueError):
            student.std([3], ddof=1)

    @given(samples())
    def test_numpy(self, x):
        """Agrees with NumPy"""
        expect(student.std(x), np.std(x))


class TestSkewness:
    def test_worked(self):
        """A tail to the right is positive, and to the left negative"""
        expect(student.skewness([1, 1, 4]), 0.707106781)
        expect(student.skewness([0, 4, 4, 4]), -1.154700538)

    def test_constant(self):
        """Constant data raises ValueError"""
        with raises(ValueError):
            student.skewness([3, 3, 3, 3])

    @given(samples())
    def test_symmetric(self, x):
        """Symmetric data has skewness 0"""
        expect(student.skewness(np.concatenate([x, -x]) + 1), 0.0)


class TestKurtosis:
    def test_worked(self):
        """The worked examples"""
        expect(student.kurtosis([1, 1, 4]), 1.5)
        expect(student.kurtosis([-2, 0, 0, 0, 0, 2]), 3.0)

    def test_constant(self):
        """Constant data raises ValueError"""
        with raises(ValueError):
            student.kurtosis([3, 3, 3, 3])

    @given(samples())
    def test_two_values(self, x):
        """Two values that are equally common have kurtosis 1"""
        expect(student.kurtosis(np.repeat([x.min(), x.max()], 2)), 1.0)


class TestCovariance:
    def test_worked(self):
        """The worked examples"""
        expect(student.covariance([1, 3], [8, 2]), -3.0)
        expect(student.covariance([1, 2, 3], [2, 8, 5], ddof=1), 1.5)

    def test_lengths(self):
        """Different lengths raise ValueError"""
        with raises(ValueError):
            student.covariance([1, 2, 3], [4, 6])

    @given(vectors(min_size=2))
    def test_with_itself(self, x):
        """The covariance of data with itself is its variance"""
        expect(student.covariance(x, x.copy()), np.var(x))


class TestCorrelation:
    def test_worked(self):
        """The worked examples"""
        expect(student.correlation([1, 2, 3], [2, 6, 4]), 0.5)
        expect(student.correlation([1, 2, 4], [9, 7, 3]), -1.0)

    def test_constant(self):
        """Constant data raises ValueError"""
        with raises(ValueError):
            student.correlation([3, 3, 3, 3], [1, 2, 4, 8])

    @given(pairs())
    def test_numpy(self, pair):
        """Agrees with NumPy"""
        expect(student.correlation(*pair), np.corrcoef(*pair)[0, 1])


class TestStandardize:
    def test_worked(self):
        """Each column is treated on its own"""
        X = np.array([[1.0, 30.0, 2.0], [5.0, 10.0, 3.0]])
        expect(student.standardize(X), np.array([[-1.0, 1.0, -1.0], [1.0, -1.0, 1.0]]))

    def test_constant(self):
        """A constant column becomes zeros"""
        X = np.array([[1.0, 7.0], [5.0, 7.0]])
        expect(student.standardize(X), np.array([[-1.0, 0.0], [1.0, 0.0]]))

    @given(tables())
    def test_moments(self, X):
        """Every column ends with mean 0 and standard deviation 1"""
        Z = as_array(student.standardize(X), X.shape)
        expect(Z.mean(axis=0), np.zeros(X.shape[1]), tol=2e-6, what="the column means")
        expect(Z.std(axis=0), np.ones(X.shape[1]), tol=2e-6, what="the column standard deviations")
