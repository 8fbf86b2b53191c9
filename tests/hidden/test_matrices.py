import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from autograder.testing import agree, expect, matrices, numbers, raises, seeds, student, varied
from tests.support.matrices import factors, independent_columns, invertible, systems

PLAIN = np.array([[6.5, 1.2, -2.1], [0.7, -5.4, 1.9], [-1.6, 2.3, 7.8]])
WHOLE = np.array([[7, 2, -1, 3], [3, -8, 2, 1], [1, 2, 9, -4], [2, -1, 3, 8]])
VECTOR = np.array([1.5, -2.0, 3.5, 0.5, -1.0, 2.5])

NEED_SWAPS = [
    np.array([[0.0, 2], [3, 1]]),
    np.array([[0.0, 2], [-3, 1]]),
    np.array([[0.0, 2, 1], [0, 1, 3], [4, 1, 1]]),
    np.array([[0.0, 0, 2], [3, 0, 0], [0, -1, 0]]),
    np.array([[2.0, 4, 1], [1, 2, 3], [1, -1, 1]]),
    np.array([[4.0, 1, 0, 1], [1, 3, 0, 0], [0, 0, 0, 2], [0, 0, -5, 1]]),
]
TINY_PIVOTS = [
    np.array([[1e-20, 1], [1, 1]]),
    np.array([[1e-20, 2, 1], [-3, 1, 2], [-1, 4, -2]]),
    np.array([[2, 0, 1], [0, 1e-20, 1], [0, 3, 2]]),
]
# Without row swaps, the second pivot of each is 0 exactly, but rounding can leave a trace of it.
FALSE_PIVOTS = [
    np.array([[p, 3.0 * p, 1, 2], [q, 3 * q, -2, 1], [2, -1, 3, 5], [-3, 4, 1, 7]])
    for p, q in [(3, 7), (7, 9), (11, 15), (13, 15), (19, 21), (25, 7)]
]
# Elimination leaves an exact 0 in the first few, and most often a rounding error in the rest.
SINGULAR = [
    np.array([[0]]),
    np.zeros((2, 2)),
    np.array([[0, 1], [0, 2]]),
    np.array([[1, 2, 3], [2, 4, 6], [1, 0, 1]]),
    np.array([[1.0, 2, 3], [4, 5, 6], [7, 8, 9]]),
    np.array([[3, 7, 1], [7, 2, 5], [10, 9, 6]]),
    np.array([[-7, -3, -5], [-3, -11, -2], [-10, -14, -7]]),
    np.array([[3, 1, 7], [11, 5, -2], [-5, -3, 16]]),
    np.array([[1, 2, 3, 0], [4, 5, 6, 0], [7, 8, 9, 0], [0, 0, 0, 1]]),
    np.array([[3, 0, 7], [7, 5, 1], [10, 5, 8]]),
    np.array([[16, 2, 3, 13], [5, 11, 10, 8], [9, 7, 6, 12], [4, 14, 15, 1]]),
]
NOT_SQUARE = [np.eye(2, 3), np.eye(3, 2), np.ones((1, 2)), np.ones((2, 1))]


def orthogonal(n, rng):
    return np.linalg.qr(rng.normal(size=(n, n)))[0] * rng.choice([-1, 1], n)


def dense(n, seed):
    """A well-conditioned matrix with no pattern in its entries."""
    rng = np.random.default_rng(seed)
    return orthogonal(n, rng) * rng.uniform(1, 3, n) @ orthogonal(n, rng)


class TestMatrixCombination:
    @varied
    @given(numbers(), numbers(), matrices(min_side=2, dtype=float), seeds())
    @example(1.5, -0.7, PLAIN[:2], 0)
    def test_generated(self, a, b, A, seed):
        """Generated matrices and weights"""
        agree("matrix_combination", a, A, b, np.random.default_rng(seed).normal(size=A.shape))

    def test_integers(self):
        """Integer arrays, with whole and fractional weights"""
        agree("matrix_combination", a=2, A=WHOLE[:2], b=-3, B=WHOLE[2:])
        agree("matrix_combination", 0.5, WHOLE[:, :1], 0.25, WHOLE[:, 3:])
        agree("matrix_combination", 2, WHOLE[:3, :3], 1, PLAIN)

    def test_shapes(self):
        """Different shapes raise ValueError, even where NumPy would broadcast"""
        for one, other in [((2, 3), (3, 2)), ((2, 3), (1, 3)), ((2, 3), (2, 1)), ((1, 3), (3, 1))]:
            for A, B in [(np.ones(one), np.ones(other)), (np.ones(other), np.ones(one))]:
                with raises(ValueError):
                    student.matrix_combination(2, A, 3, B)


class TestTranspose:
    @varied
    @given(matrices(min_side=2, dtype=float))
    @example(PLAIN)
    @example(PLAIN[:2])
    def test_generated(self, A):
        """Generated matrices"""
        agree("transpose", A)

    @pytest.mark.parametrize(("m", "n"), [(1, 1), (1, 4), (4, 1), (4, 3)])
    def test_integers(self, m, n):
        """Integer arrays, among them a single row and a single column"""
        agree("transpose", A=WHOLE[:m, :n])


class TestMatmul:
    @varied
    @given(factors(float, min_side=2))
    @example((PLAIN, PLAIN[::-1] / 3))
    @example((PLAIN[:2], WHOLE[:3] / 7))
    def test_generated(self, pair):
        """Generated matrices"""
        agree("matmul", *pair)

    def test_integers(self):
        """Integer arrays, alone and mixed with floats, and single rows and columns"""
        agree("matmul", A=WHOLE[:1], B=WHOLE[:, 1:2])
        agree("matmul", WHOLE[:, :1], WHOLE[1:2, :3])
        agree("matmul", WHOLE[:, :3], PLAIN)
        agree("matmul", PLAIN, WHOLE[:3])

    def test_sizes(self):
        """Different inner sizes raise ValueError, even where NumPy would broadcast"""
        for one, other in [((2, 3), (2, 3)), ((2, 2), (3, 2)), ((2, 1), (3, 2)), ((2, 3), (1, 2))]:
            with raises(ValueError):
                student.matmul(np.ones(one), np.ones(other))


class TestDeterminant:
    @varied
    @given(invertible(5, float, shuffled=False, min_side=2))
    @example(PLAIN)
    @example(WHOLE / 3)
    def test_generated(self, A):
        """Generated matrices that need no row swaps"""
        agree("determinant", A)

    def test_swaps(self):
        """Matrices that need row swaps"""
        for A in NEED_SWAPS + FALSE_PIVOTS:
            agree("determinant", A)

    def test_integers(self):
        """Integer arrays and singular matrices"""
        expect(student.determinant(A=np.array([[-3]])), -3)
        agree("determinant", WHOLE)
        for A in SINGULAR:
            expect(student.determinant(A), 0)

    def test_not_square(self):
        """A matrix that is not square raises ValueError"""
        for A in NOT_SQUARE:
            with raises(ValueError):
                student.determinant(A)

    def test_large(self, seed):
        """A matrix that is too large for cofactor expansion"""
        agree("determinant", dense(12, seed))


class TestSolve:
    @varied
    @given(systems(5, float, shuffled=False, min_side=2))
    @example((PLAIN, VECTOR[:3]))
    def test_generated(self, system):
        """Generated systems that need no row swaps"""
        agree("solve", *system)

    def test_pivoting(self, seed):
        """Zero and tiny pivots, in the corner and further on"""
        for A in [*NEED_SWAPS, *TINY_PIVOTS, *FALSE_PIVOTS, dense(6, seed)]:
            agree("solve", A, VECTOR[: len(A)])

    def test_integers(self):
        """Integer arrays, alone and mixed with floats"""
        agree("solve", A=WHOLE, b=np.array([1, -2, 0, 5]))
        agree("solve", WHOLE, VECTOR[:4])
        agree("solve", PLAIN, np.array([1, -2, 5]))
        expect(student.solve(np.array([[-4]]), np.array([2])), [-0.5])

    def test_singular(self):
        """A singular matrix raises ValueError, also if rounding hides its zero pivot"""
        for A in SINGULAR:
            for b in (VECTOR[: len(A)], A.sum(axis=1)):
                with raises(ValueError):
                    student.solve(A, b)

    def test_scale(self):
        """Whether a matrix is singular does not depend on its scale, or on b"""
        for scale in (1e-13, 1e13):
            expect(student.solve(scale * PLAIN, scale * PLAIN @ VECTOR[:3]), VECTOR[:3])
        agree("solve", PLAIN, 1e13 * VECTOR[:3])


class TestInverse:
    @varied
    @given(invertible(4, float, shuffled=False, min_side=2))
    @example(PLAIN)
    def test_generated(self, A):
        """Generated matrices that need no row swaps"""
        agree("inverse", A)

    def test_pivoting(self, seed):
        """Zero and tiny pivots, in the corner and further on"""
        for A in [*NEED_SWAPS, *TINY_PIVOTS, *FALSE_PIVOTS, dense(6, seed)]:
            agree("inverse", A)

    def test_integers(self):
        """Integer arrays"""
        agree("inverse", A=WHOLE)
        expect(student.inverse(np.array([[-4]])), [[-0.25]])

    def test_no_inverse(self):
        """Singular or not square raises ValueError, also if rounding hides a zero pivot"""
        for A in SINGULAR + NOT_SQUARE:
            with raises(ValueError):
                student.inverse(A)

    def test_scale(self):
        """Whether a matrix is singular does not depend on its scale"""
        agree("inverse", 1e-13 * PLAIN)
        agree("inverse", 1e13 * PLAIN)


class TestIsOrthogonal:
    @varied
    @given(st.integers(2, 5), seeds())
    @example(3, 0)
    def test_generated(self, n, seed):
        """Generated orthogonal matrices, and spoilt copies of them"""
        Q = orthogonal(n, np.random.default_rng(seed))
        expect(student.is_orthogonal(Q), True)
        expect(student.is_orthogonal(Q * np.linspace(1, 0.5, n)), False)
        leaning = Q.copy()
        leaning[:, -1] = 0.8 * Q[:, -1] - 0.6 * Q[:, 0]
        expect(student.is_orthogonal(leaning), False)

    def test_integers(self):
        """Integer arrays: reflections, shuffles and others"""
        for Q in ([[-1]], [[1, 0], [0, -1]], [[0, 1, 0], [0, 0, 1], [1, 0, 0]]):
            expect(student.is_orthogonal(Q=np.array(Q)), True)
        for Q in ([[0]], [[2]], [[1, 1], [1, -1]], [[2, 1], [1, 1]], [[1, 1], [0, 0]]):
            expect(student.is_orthogonal(np.array(Q)), False)

    @pytest.mark.parametrize(("gap", "want"), [(8e-9, True), (1.2e-8, False), (-1.2e-8, False)])
    def test_tolerance(self, gap, want):
        """The tolerance holds for each entry, on and off the diagonal"""
        expect(student.is_orthogonal(np.sqrt(1 + gap) * np.eye(3)), want)
        expect(student.is_orthogonal(np.array([[1, gap], [0, 1]])), want)

    def test_not_square(self):
        """A matrix that is not square is not orthogonal"""
        for Q in [*NOT_SQUARE, np.eye(3, 1), np.eye(1, 3)]:
            expect(student.is_orthogonal(Q), False)


class TestGramSchmidt:
    @varied
    @given(invertible(5, float, min_side=2))
    @example(PLAIN)
    def test_generated(self, A):
        """Generated square matrices"""
        agree("gram_schmidt", A)

    @given(independent_columns(5, float))
    @example(WHOLE[:, :3] / 3)
    @example(-PLAIN[:, :1])
    def test_tall(self, A):
        """Fewer columns than rows"""
        agree("gram_schmidt", A)

    def test_integers(self):
        """Integer arrays"""
        agree("gram_schmidt", A=WHOLE)
        expect(student.gram_schmidt(np.array([[0, -3], [-2, 1]])), [[0, -1], [-1, 0]])


class TestChangeOfBasis:
    @varied
    @given(systems(5, float, shuffled=False, min_side=2))
    @example((PLAIN, VECTOR[:3]))
    def test_generated(self, system):
        """Generated bases and vectors"""
        B, v = system
        agree("change_of_basis", v, B)

    def test_any_basis(self):
        """Integer arrays, and bases with zeros on the diagonal"""
        agree("change_of_basis", v=np.array([1, -2, 0, 5]), B=WHOLE)
        for B in NEED_SWAPS:
            agree("change_of_basis", VECTOR[: len(B)], B)

    def test_one_dimension(self):
        """A basis of one vector"""
        expect(student.change_of_basis(np.array([3.0]), np.array([[-1.5]])), [-2])
