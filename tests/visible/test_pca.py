import numpy as np
from hypothesis import given, settings

from autograder.testing import as_array, as_parts, cases, expect, student
from tests.support.pca import (
    data_and_k,
    expect_directions,
    frame,
    in_words,
    matrix_and_k,
    symmetric,
    symmetric_and_k,
)

few = settings(max_examples=10)

# Eigenvalue 50 along (0.6, 0.8), and 25 along (0.8, -0.6).
TWO = np.array([[34.0, 12.0], [12.0, 41.0]])
# Eigenvalues 196, 98 and 49, along the rows of AXES.
AXES = np.array([[2, 3, 6], [3, -6, 2], [6, 2, -3]]) / 7
THREE = (AXES.T @ np.diag([196, 98, 49]) @ AXES).round()


def expect_eigenpair(A, value, vector):
    expect(np.linalg.norm(vector), 1, tol=1e-5, what="the vector's length")
    turned = f"The matrix takes {vector.round(4).tolist()} to {(A @ vector).round(4).tolist()}."
    with in_words("a vector that the matrix only multiplies by the eigenvalue", turned):
        expect(A @ vector, value * vector, atol=1e-5 * max(1, np.linalg.norm(A)))


class TestCovarianceMatrix:
    def test_worked(self):
        """Three examples with two features"""
        X = np.array([[1.0, 2.0], [3.0, 2.0], [5.0, 8.0]])
        expect(student.covariance_matrix(X), [[4, 6], [6, 12]])

    @few
    @given(cases(data_and_k, (2, 4), (1, 3), (1, 1)))
    def test_numpy(self, case):
        """It agrees with NumPy"""
        X, _ = case
        expect(student.covariance_matrix(X), np.cov(X, rowvar=False))


class TestPowerIteration:
    def test_worked(self):
        """A 2 by 2 matrix with eigenvalues 50 and 25"""
        value, vector = as_parts(student.power_iteration(TWO), 2)
        expect(value, 50, what="the eigenvalue")
        expect_directions(vector, [0.6, 0.8], "the vector")

    def test_negative(self):
        """A negative eigenvalue keeps its sign"""
        value, vector = as_parts(student.power_iteration(-TWO), 2)
        expect(value, -50, what="the eigenvalue")
        expect_directions(vector, [0.6, 0.8], "the vector")

    @settings(max_examples=5)
    @given(cases(symmetric, (2, 4)))
    def test_eigenpair(self, A):
        """The matrix only stretches the vector, and stretches no vector more"""
        value, vector = as_parts(student.power_iteration(A), 2)
        expect(value, np.linalg.norm(A, 2), what="the eigenvalue")
        expect_eigenpair(A, value, as_array(vector, (len(A),), what="the vector"))


class TestTopEigenpairs:
    def test_worked(self):
        """The top two of three eigenpairs"""
        values, vectors = as_parts(student.top_eigenpairs(THREE, 2), 2)
        expect(values, [196, 98], what="the eigenvalues")
        expect_directions(vectors, AXES[:2].T, "the vectors")

    @settings(max_examples=5)
    @given(cases(symmetric_and_k, (2, 3), (1, 2)))
    def test_eigenpairs(self, case):
        """The values are the largest, and each column is an eigenvector"""
        A, k = case
        values, vectors = as_parts(student.top_eigenpairs(A, k), 2)
        want = np.linalg.eigvalsh(A)[::-1][:k]
        expect(values, want, what="the eigenvalues")
        for value, vector in zip(want, as_array(vectors, (len(A), k), what="the vectors").T):
            expect_eigenpair(A, value, vector)


class TestMaxVarianceDirection:
    def test_worked(self):
        """Variance 196 in the best direction"""
        v, multiplier = as_parts(student.max_variance_direction(THREE), 2)
        expect_directions(v, AXES[0], "v")
        expect(multiplier, 196, what="the multiplier")

    @few
    @given(cases(symmetric, (2, 4)))
    def test_lagrange(self, C):
        """The Lagrange condition holds, with the largest multiplier possible"""
        v, multiplier = as_parts(student.max_variance_direction(C), 2)
        v = as_array(v, (len(C),), what="v")
        expect(multiplier, np.linalg.norm(C, 2), what="the multiplier")
        expect_eigenpair(C, multiplier, v)


class TestFitPca:
    def test_worked(self):
        """Four points on a cross, twice as long as it is wide"""
        X = np.array([[7.0, 10.0], [-5.0, -6.0], [5.0, -1.0], [-3.0, 5.0]])
        mean, components, variances = as_parts(student.fit_pca(X, 1), 3)
        expect(mean, [1, 2], what="the mean")
        expect_directions(components, [[0.6, 0.8]], "the components", axis=1)
        expect(variances, [200 / 3], what="the variances")

    @few
    @given(cases(data_and_k, (2, 3), (1, 3), (3, 3)))
    def test_uncorrelated(self, case):
        """Along all the components, the data is uncorrelated and has the stated variances"""
        X, k = case
        _, components, variances = as_parts(student.fit_pca(X, k), 3)
        components = as_array(components, (k, k), what="the components")
        variances = as_array(variances, (k,), what="the variances")
        expect(components @ components.T, np.eye(k), tol=1e-5, what="the components' dot products")
        with in_words("the variances in order, largest first", "Yours are not in that order."):
            expect(variances, np.sort(variances)[::-1])
        found = np.cov(components @ X.T)
        with in_words(
            "a covariance matrix, along the components, of the variances and otherwise zeros",
            f"Along your components it is {found.round(3).tolist()}.",
        ):
            expect(np.diag(variances), found, atol=1e-5 * max(1, np.trace(np.cov(X.T))))


class TestPcaTransform:
    def test_worked(self):
        """Three points along one component"""
        X = np.array([[6.0, 9.0], [3.0, 5.0], [7.0, 2.0]])
        got = student.pca_transform(X, np.array([3.0, 5.0]), np.array([[0.6, 0.8]]))
        expect(got, [[5], [0], [0]])

    @few
    @given(cases(frame, (1, 1), (2, 4), (1, 3)))
    def test_unit_steps(self, case):
        """One step from the mean along a component has coordinate 1 there, and 0 elsewhere"""
        _, _, mean, components = case
        expect(student.pca_transform(mean + components, mean, components), np.eye(len(components)))


class TestPcaReconstruct:
    def test_worked(self):
        """Three points from one coordinate each"""
        Z = np.array([[5.0], [0.0], [-10.0]])
        got = student.pca_reconstruct(Z, np.array([3.0, 5.0]), np.array([[0.6, 0.8]]))
        expect(got, [[6, 9], [3, 5], [-3, -3]])

    @few
    @given(cases(frame, (1, 1), (2, 4), (1, 3)))
    def test_unit_steps(self, case):
        """A single coordinate of 1 is one step from the mean along that component"""
        _, _, mean, components = case
        got = student.pca_reconstruct(np.eye(len(components)), mean, components)
        expect(got, mean + components)


class TestLowRank:
    def test_worked(self):
        """Singular values 50 and 25: the larger piece stays"""
        expect(student.low_rank(TWO, 1), [[18, 24], [24, 32]])

    @few
    @given(cases(matrix_and_k, (2, 4), (2, 4), (1, 2)))
    def test_error(self, case):
        """The rank is k, and only the smaller singular values are lost"""
        A, k = case
        got = as_array(student.low_rank(A, k), A.shape)
        sigma = np.linalg.svdvals(A)
        margin = 1e-5 * max(1, sigma[0])
        kept = np.where(np.arange(len(sigma)) < k, sigma, 0)
        expect(np.linalg.svdvals(got), kept, atol=margin, what="the result's singular values")
        lost = np.linalg.norm(sigma[k:])
        expect(np.linalg.norm(A - got), lost, atol=margin, what="the result's distance from A")
