import numpy as np
from hypothesis import example, given, settings

from autograder.testing import agree, as_parts, cases, expect, reference, student, varied
from tests.support.pca import (
    data_and_k,
    expect_directions,
    filled,
    frame,
    matrix_and_k,
    symmetric,
    symmetric_and_k,
)

few = settings(max_examples=10)
# Every case of an iterative exercise costs hundreds of matrix products.
fewer = settings(max_examples=4)

# Eigenvalues 125 and 100, then -125 and 100: nearly as close as the contract allows.
CLOSE = np.array([[109.0, 12.0], [12.0, 116.0]])
CLOSE_AND_OPPOSITE = np.array([[19.0, -108.0], [-108.0, -44.0]])


def table(seed, rows, columns, dtype=float):
    return filled(np.random.default_rng(seed), (rows, columns), dtype)


class TestCovarianceMatrix:
    @varied
    @few
    @given(cases(table, (2, 8), (2, 5)))
    @example(table(1, 6, 3))
    @example(table(2, 2, 4))
    def test_generated(self, X):
        """Generated data, tall and wide"""
        agree("covariance_matrix", X)

    @few
    @given(cases(table, (2, 8), (2, 5), dtype=int))
    @example(table(3, 7, 3, int))
    def test_integers(self, X):
        """Integer data"""
        agree("covariance_matrix", X=X)

    def test_edges(self):
        """A single column, and a constant column"""
        agree("covariance_matrix", table(4, 5, 1))
        agree("covariance_matrix", np.array([[3.0, 1.0], [3.0, 5.0], [3.0, -2.0]]))


def check_power_iteration(A, **options):
    value, vector = as_parts(student.power_iteration(A=A, **options), 2)
    values, vectors = np.linalg.eigh(A)
    largest = np.abs(values).argmax()
    expect(value, values[largest], what="the eigenvalue")
    expect_directions(vector, vectors[:, largest], "the vector")


class TestPowerIteration:
    @varied
    @fewer
    @given(cases(symmetric, (2, 5)))
    @example(symmetric(1, 4))
    def test_generated(self, A):
        """Generated matrices with positive eigenvalues"""
        check_power_iteration(A)

    @fewer
    @given(cases(symmetric, (2, 5), signs="negative"))
    @example(symmetric(2, 3, signs="mixed"))
    def test_signs(self, A):
        """Eigenvalues of either sign"""
        check_power_iteration(A)

    def test_integers(self):
        """Integer matrices, large and small"""
        check_power_iteration(symmetric(3, 4, int))
        check_power_iteration(np.array([[7]]))

    def test_close(self):
        """Close eigenvalues still converge"""
        check_power_iteration(CLOSE)
        check_power_iteration(CLOSE / 1000)

    def test_steps(self):
        """More steps, odd or even, give the same answer"""
        check_power_iteration(CLOSE_AND_OPPOSITE, steps=501)
        check_power_iteration(CLOSE_AND_OPPOSITE, steps=600)


def check_top_eigenpairs(A, k):
    values, vectors = as_parts(student.top_eigenpairs(A=A, k=k), 2)
    want_values, want_vectors = np.linalg.eigh(A)
    expect(values, want_values[::-1][:k], what="the eigenvalues")
    expect_directions(vectors, want_vectors[:, ::-1][:, :k], "the vectors")


class TestTopEigenpairs:
    @varied
    @fewer
    @given(cases(symmetric_and_k, (3, 5), (2, 3)))
    @example(symmetric_and_k(1, 5, 3))
    def test_generated(self, case):
        """Generated matrices"""
        check_top_eigenpairs(*case)

    def test_integers(self):
        """An integer matrix"""
        check_top_eigenpairs(symmetric(2, 3, int), 2)

    def test_ends(self):
        """One pair, and all the pairs"""
        check_top_eigenpairs(symmetric(3, 3), 1)
        check_top_eigenpairs(symmetric(4, 4), 4)
        check_top_eigenpairs(np.array([[2.5]]), 1)

    def test_close(self):
        """Close eigenvalues still converge"""
        check_top_eigenpairs(CLOSE, 2)


def check_max_variance_direction(C):
    v, multiplier = as_parts(student.max_variance_direction(C=C), 2)
    want_v, want_multiplier = reference.max_variance_direction(C)
    expect_directions(v, want_v, "v")
    expect(multiplier, want_multiplier, what="the multiplier")


class TestMaxVarianceDirection:
    @varied
    @few
    @given(cases(symmetric, (2, 5)))
    @example(symmetric(1, 4))
    def test_generated(self, C):
        """Generated covariance matrices"""
        check_max_variance_direction(C)

    def test_integers(self):
        """Integer matrices, large and small"""
        check_max_variance_direction(symmetric(2, 3, int))
        check_max_variance_direction(np.array([[4]]))

    def test_best_is_last(self):
        """The best direction is found whichever feature varies most"""
        check_max_variance_direction(CLOSE)
        check_max_variance_direction(CLOSE[::-1, ::-1].copy())


def check_fit_pca(X, k):
    mean, components, variances = as_parts(student.fit_pca(X=X, k=k), 3)
    want_mean, want_components, want_variances = reference.fit_pca(X, k)
    expect(mean, want_mean, what="the mean")
    expect_directions(components, want_components, "the components", axis=1)
    expect(variances, want_variances, what="the variances")


class TestFitPca:
    @varied
    @few
    @given(cases(data_and_k, (2, 4), (1, 5), (2, 3)))
    @example(data_and_k(1, 4, 3, 2))
    @example(data_and_k(2, 4, 4, 3))
    def test_generated(self, case):
        """Generated data"""
        check_fit_pca(*case)

    def test_integers(self):
        """Integer data"""
        check_fit_pca(*data_and_k(3, 3, 4, 2, int))

    def test_ends(self):
        """All the components, a single feature, and only two examples"""
        check_fit_pca(*data_and_k(4, 4, 2, 4))
        check_fit_pca(*data_and_k(5, 1, 3, 1))
        check_fit_pca(np.array([[1.0, -2.0], [4.0, 5.0]]), 1)

    def test_wide(self):
        """More features than examples"""
        X = np.array([[1.5, -2.0, 4.0, 0.5], [7.0, 3.5, -1.0, 2.25], [3.0, 0.25, 6.5, 5.0]])
        check_fit_pca(X, 2)


SWAP = np.array([[0, 0, -1], [1, 0, 0]])


class TestPcaTransform:
    @varied
    @few
    @given(cases(frame, (2, 6), (3, 5), (2, 4)))
    @example(frame(1, 5, 4, 2))
    def test_generated(self, case):
        """Generated points, which are not the fitted data"""
        X, _, mean, components = case
        agree("pca_transform", X, mean, components)

    def test_integers(self):
        """Integer arguments"""
        X, _, mean, components = frame(2, 4, 3, 2, int)
        agree("pca_transform", X, mean + 0.5, components)
        agree("pca_transform", X=X, mean=mean, components=SWAP)

    def test_shapes(self):
        """One point, one component, and all the components"""
        for sizes in [(1, 3, 2), (4, 3, 1), (3, 3, 3), (1, 1, 1)]:
            X, _, mean, components = frame(3, *sizes)
            agree("pca_transform", X, mean, components)


class TestPcaReconstruct:
    @varied
    @few
    @given(cases(frame, (2, 6), (3, 5), (2, 4)))
    @example(frame(1, 5, 4, 2))
    def test_generated(self, case):
        """Generated coordinates"""
        agree("pca_reconstruct", *case[1:])

    def test_integers(self):
        """Integer arguments"""
        _, Z, mean, components = frame(2, 4, 3, 2, int)
        agree("pca_reconstruct", Z, mean, components)
        agree("pca_reconstruct", Z=Z, mean=mean + 0.5, components=SWAP)

    def test_shapes(self):
        """One point, one component, and all the components"""
        for sizes in [(1, 3, 2), (4, 3, 1), (3, 3, 3), (1, 1, 1)]:
            agree("pca_reconstruct", *frame(3, *sizes)[1:])


class TestLowRank:
    @varied
    @few
    @given(cases(matrix_and_k, (3, 5), (3, 5), (1, 2)))
    @example(matrix_and_k(1, 5, 3, 2))
    @example(matrix_and_k(2, 3, 5, 1))
    @example(matrix_and_k(3, 4, 4, 3))
    def test_generated(self, case):
        """Generated matrices: tall, wide and square"""
        agree("low_rank", *case)

    def test_integers(self):
        """An integer matrix"""
        A, k = matrix_and_k(4, 4, 3, 2, int)
        agree("low_rank", A=A, k=k)

    def test_nothing_lost(self):
        """A matrix that already has rank k is returned as it is"""
        for rows, columns in [(4, 2), (2, 3), (1, 3), (3, 1)]:
            A, k = matrix_and_k(5, rows, columns, 2)
            expect(student.low_rank(A, k), A)
        A = np.outer([2.0, -3.0, 7.0], [5.0, 1.0])
        expect(student.low_rank(A, 1), A)
