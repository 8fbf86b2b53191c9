import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from autograder.testing import arrays, as_array, expect, matrices, numbers, raises, student
from tests.support.matrices import factors, independent_columns, invertible, systems

SQUARE = np.array([[1.0, 2.0], [3.0, 4.0]])
WIDE = np.array([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])
SINGULAR = np.array([[1.0, 2.0], [2.0, 4.0]])


class TestMatrixCombination:
    def test_worked(self):
        """Twice a matrix, minus three times the identity"""
        expect(student.matrix_combination(2, SQUARE, -3, np.eye(2)), [[-1, 4], [6, 5]])

    def test_shapes(self):
        """Different shapes raise ValueError"""
        with raises(ValueError):
            student.matrix_combination(1, SQUARE, 1, WIDE)

    @given(numbers(), matrices(max_side=3))
    def test_parts(self, a, A):
        """Shares of one matrix that add up to 1 give that matrix back"""
        expect(student.matrix_combination(a, A, 1 - a, A.copy()), A)


class TestTranspose:
    def test_worked(self):
        """Two rows of three become three rows of two"""
        expect(student.transpose(WIDE), [[1, 4], [2, 5], [3, 6]])

    @given(matrices(max_side=3))
    def test_numpy(self, A):
        """The result is NumPy's"""
        expect(student.transpose(A), A.T)


class TestMatmul:
    def test_worked(self):
        """A 2 x 2 matrix times a 2 x 3 one"""
        expect(student.matmul(SQUARE, WIDE), [[9, 12, 15], [19, 26, 33]])

    def test_sizes(self):
        """Different inner sizes raise ValueError"""
        with raises(ValueError):
            student.matmul(WIDE, SQUARE)

    @given(factors())
    def test_numpy(self, pair):
        """The result is NumPy's"""
        expect(student.matmul(*pair), np.matmul(*pair))


class TestDeterminant:
    def test_worked(self):
        """An ordinary matrix, a swap of two rows, and a singular matrix"""
        expect(student.determinant(SQUARE), -2)
        expect(student.determinant(np.array([[0.0, 1.0], [1.0, 0.0]])), -1)
        expect(student.determinant(SINGULAR), 0)

    def test_not_square(self):
        """A matrix that is not square raises ValueError"""
        with raises(ValueError):
            student.determinant(WIDE)

    @given(st.integers(1, 4).flatmap(lambda n: arrays((n, n), -5, 5, dtype=int)))
    def test_numpy(self, A):
        """The result is NumPy's"""
        expect(student.determinant(A), np.linalg.det(A))

    def test_large(self):
        """A 12 x 12 matrix, which is too large for cofactor expansion"""
        expect(student.determinant(np.eye(12) + 1), 13)


class TestSolve:
    def test_worked(self):
        """x + 2y = 5 and 3x + 4y = 6 give x = -4 and y = 4.5"""
        expect(student.solve(SQUARE, np.array([5.0, 6.0])), [-4, 4.5])

    def test_pivoting(self):
        """A zero or a tiny number in the corner"""
        for corner in (0, 1e-20):
            expect(student.solve(np.array([[corner, 1.0], [1, 1]]), np.array([2.0, 3.0])), [1, 2])

    def test_singular(self):
        """A singular matrix raises ValueError"""
        with raises(ValueError):
            student.solve(SINGULAR, np.array([1.0, 3.0]))

    @given(systems())
    def test_round_trip(self, system):
        """Solving undoes multiplying by the matrix"""
        A, x = system
        expect(student.solve(A, A @ x), x)


class TestInverse:
    def test_worked(self):
        """A 2 x 2 matrix, and one with a zero in the corner"""
        expect(student.inverse(SQUARE), [[-2, 1], [1.5, -0.5]])
        expect(student.inverse(np.array([[0.0, 2.0], [4.0, 0.0]])), [[0, 0.25], [0.5, 0]])

    def test_no_inverse(self):
        """A matrix that is singular or not square raises ValueError"""
        for A in (SINGULAR, WIDE):
            with raises(ValueError):
                student.inverse(A)

    @given(invertible())
    def test_numpy(self, A):
        """The result is NumPy's"""
        expect(student.inverse(A), np.linalg.inv(A))


class TestIsOrthogonal:
    def test_worked(self):
        """A reflection is orthogonal; a stretch and a shear are not"""
        expect(student.is_orthogonal(np.array([[0, 1], [1, 0]])), True)
        expect(student.is_orthogonal(np.array([[2, 0], [0, 2]])), False)
        expect(student.is_orthogonal(np.array([[1, 1], [0, 1]])), False)

    def test_not_square(self):
        """A matrix that is not square is not orthogonal"""
        expect(student.is_orthogonal(np.array([[1, 0], [0, 1], [0, 0]])), False)

    @given(numbers(-3, 3))
    def test_rotation(self, turn):
        """Every rotation is orthogonal"""
        cos, sin = np.cos(turn), np.sin(turn)
        expect(student.is_orthogonal(np.array([[cos, -sin], [sin, cos]])), True)


class TestGramSchmidt:
    def test_worked(self):
        """The columns (3, 4) and (1, 0) become (0.6, 0.8) and (0.8, -0.6)"""
        expect(student.gram_schmidt(np.array([[3.0, 1.0], [4.0, 0.0]])), [[0.6, 0.8], [0.8, -0.6]])

    @given(independent_columns())
    def test_orthonormal(self, A):
        """The columns have length 1 and are perpendicular to each other"""
        Q = as_array(student.gram_schmidt(A), A.shape)
        expect(Q.T @ Q, np.eye(A.shape[1]), atol=1e-5, what="the dot products of your columns")


class TestChangeOfBasis:
    def test_worked(self):
        """(5, 2) is 3 times (1, 0) plus 2 times (1, 1)"""
        expect(student.change_of_basis(np.array([5, 2]), np.array([[1, 1], [0, 1]])), [3, 2])

    @given(systems())
    def test_round_trip(self, system):
        """A combination of the basis vectors has its weights as coordinates"""
        B, weights = system
        expect(student.change_of_basis(B @ weights, B), weights)
