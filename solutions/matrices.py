"""Matrices: products, elimination and bases, written out by hand.

Rules for every exercise here:

- A capital letter is a 2-D NumPy array, and a vector is a 1-D one, of float64 or int64. No array is
  empty. A number may be an int or a float.
- A matrix counts as singular if it is all zeros, or if at some step of elimination the best pivot
  is smaller in size than 1e-10 times the matrix's largest entry in size. So multiplying a matrix by
  a tiny number does not make it singular. A matrix that you are given is either exactly singular or
  far from it.
- Leave the arguments unchanged.
- An answer passes within 1e-6 * max(1, |expected|). Warnings cost nothing.
- A list passes for an array of the same shape, and a NumPy scalar for a number.
- Degenerate input (constant, singular, tied) comes only as small whole numbers.
- "Without" bans library shortcuts, as functions or as methods, from the exercise and the helpers
  that it calls. Calling your own function of a banned name is fine.
- Of np.linalg, use only linalg.norm and linalg.LinAlgError (which is a kind of ValueError).
- Do not use the statistics module, SciPy or scikit-learn.
"""

# Read the lesson first: docs/lessons/matrices.md

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def matrix_combination(a: float, A: Array, b: float, B: Array) -> Array:
    """Return the matrix that is a times A plus b times B.

    Raise ValueError if the shapes of A and B differ, even if NumPy could broadcast them.

    Without: linalg.

    >>> matrix_combination(2, np.array([[1, 2], [3, 4]]), -1, np.array([[1, 0], [0, 1]])).tolist()
    [[1, 4], [6, 7]]
    """
    ### BEGIN SOLUTION
    # NumPy would repeat a single row or column to fit, so the shapes are checked.
    if A.shape != B.shape:
        raise ValueError("A and B must have the same shape")
    return a * A + b * B
    ### END SOLUTION


def transpose(A: Array) -> Array:
    """Return the matrix whose rows are the columns of A. Shape (m, n) becomes (n, m).

    Without: linalg, transpose, swapaxes, moveaxis, einsum, .T, .mT.

    >>> np.array(transpose(np.array([[1, 2, 3], [4, 5, 6]]))).tolist()
    [[1, 4], [2, 5], [3, 6]]
    """
    ### BEGIN SOLUTION
    # Column j of A becomes row j of the result.
    return np.array([A[:, j] for j in range(A.shape[1])])
    ### END SOLUTION


def matmul(A: Array, B: Array) -> Array:
    """Return the matrix product AB. Shapes (m, k) and (k, n) give (m, n).

    Raise ValueError if the number of columns of A differs from the number of rows of B.

    Without: linalg, matmul, dot, inner, einsum, tensordot, @.

    >>> np.array(matmul(np.array([[1, 2], [3, 4]]), np.array([[5], [6]]))).tolist()
    [[17], [39]]
    """
    ### BEGIN SOLUTION
    # Entry [i, j] is the dot product of row i of A with column j of B.
    if A.shape[1] != B.shape[0]:
        raise ValueError("A must have as many columns as B has rows")
    return np.array([[np.sum(row * column) for column in transpose(B)] for row in A])
    ### END SOLUTION


def determinant(A: Array) -> float:
    """Return the determinant of A, which is 0 if A is singular.

    A may be as large as 12 x 12, for which cofactor expansion is far too slow. Zeros may stand
    anywhere, and elimination may leave a tiny rounding error where a zero belongs. Raise
    ValueError if A is not square.

    Without: linalg.

    >>> round(float(determinant(np.array([[1, 2], [3, 4]]))), 6)
    -2.0
    """
    ### BEGIN SOLUTION
    # Subtracting a multiple of a row keeps the determinant, and a swap flips its sign. Once only
    # zeros lie below the diagonal, it is the product of the pivots.
    if A.shape[0] != A.shape[1]:
        raise ValueError("A must be square")
    U = A.astype(float)
    product = 1.0
    for k in range(len(U)):
        best = k + int(np.argmax(np.abs(U[k:, k])))
        if U[best, k] == 0:
            return 0.0
        if best != k:
            U[[k, best]] = U[[best, k]]
            product = -product
        product *= U[k, k]
        for row in range(k + 1, len(U)):
            U[row] -= U[row, k] / U[k, k] * U[k]
    return float(product)
    ### END SOLUTION


def solve(A: Array, b: Array) -> Array:
    """Return the vector x for which Ax = b. A has shape (n, n); b and x have shape (n,).

    You will need to pivot: the corner of A, or a later pivot, may be 0 or as small as 1e-20.
    Raise ValueError if A is singular, by the rule at the top of this file.

    Without: linalg.

    >>> np.round(solve(np.array([[0, 2], [1, 1]]), np.array([4, 3])), 6).tolist()
    [1.0, 2.0]
    """
    ### BEGIN SOLUTION
    # Row operations keep the solution, and turn A into I, so b turns into x. Taking the largest
    # pivot keeps the rounding errors small.
    negligible = 1e-10 * np.abs(A).max()
    M = np.column_stack([A, b]).astype(float)
    for k in range(len(M)):
        best = k + int(np.argmax(np.abs(M[k:, k])))
        if abs(M[best, k]) <= negligible:
            raise ValueError("A is singular")
        M[[k, best]] = M[[best, k]]
        M[k] /= M[k, k]
        for row in range(len(M)):
            if row != k:
                M[row] -= M[row, k] * M[k]
    return M[:, -1]
    ### END SOLUTION


def inverse(A: Array) -> Array:
    """Return the inverse of A: the matrix whose product with A is the identity.

    You will need to pivot: the corner of A, or a later pivot, may be 0 or as small as 1e-20.
    Raise ValueError if A is not square, or is singular by the rule at the top of this file.

    Without: linalg.

    >>> np.round(inverse(np.array([[1, 2], [3, 4]])), 6).tolist()
    [[-2.0, 1.0], [1.5, -0.5]]
    """
    ### BEGIN SOLUTION
    # A times its inverse is I, so each column of the inverse solves for one column of I.
    if A.shape[0] != A.shape[1]:
        raise ValueError("A must be square")
    return np.column_stack([solve(A, unit) for unit in np.eye(len(A))])
    ### END SOLUTION


def is_orthogonal(Q: Array) -> bool:
    """Return whether Q is an orthogonal matrix.

    It is if it is square and every entry of (Q transposed) times Q is within 1e-8 of the same
    entry of the identity (a gap of exactly 1e-8 may go either way). A matrix that is not square
    gives False.

    Without: linalg.

    >>> bool(is_orthogonal(np.array([[0.6, -0.8], [0.8, 0.6]])))
    True
    """
    ### BEGIN SOLUTION
    # Q.T @ Q holds the columns' dot products: 1 for each with itself, and otherwise 0.
    if Q.shape[0] != Q.shape[1]:
        return False
    return bool(np.abs(Q.T @ Q - np.eye(len(Q))).max() <= 1e-8)
    ### END SOLUTION


def gram_schmidt(A: Array) -> Array:
    """Return a matrix of A's shape whose columns are those of A, made orthonormal in order.

    The columns of A are independent; there may be fewer columns than rows. Column j of the
    result has length 1, is perpendicular to the columns before it, is a combination of columns
    0 to j of A, and has a positive dot product with column j of A.

    Without: linalg (but linalg.norm is allowed).

    >>> np.round(gram_schmidt(np.array([[3, 1], [4, 0]])), 6).tolist()
    [[0.6, 0.8], [0.8, -0.6]]
    """
    ### BEGIN SOLUTION
    # Without its shadows on the finished columns, a column is at right angles to them all.
    Q = A.astype(float)
    for j in range(Q.shape[1]):
        for earlier in range(j):
            Q[:, j] -= (Q[:, earlier] @ Q[:, j]) * Q[:, earlier]
        Q[:, j] /= np.linalg.norm(Q[:, j])
    return Q
    ### END SOLUTION


def change_of_basis(v: Array, B: Array) -> Array:
    """Return the coordinates of v in the basis whose vectors are the columns of B.

    v and the result have shape (n,). B has shape (n, n) and is not singular, but its columns
    need not be perpendicular or of length 1.

    Without: linalg.

    >>> np.round(change_of_basis(np.array([5, 2]), np.array([[1, 1], [0, 1]])), 6).tolist()
    [3.0, 2.0]
    """
    ### BEGIN SOLUTION
    # The coordinates are the weights that combine B's columns into v, so B @ x = v.
    return solve(B, v)
    ### END SOLUTION
