import numpy as np

from autograder.testing import mistake
from solutions.matrices import determinant, solve


def refuse(condition):
    if condition:
        raise ValueError


def is_square(A):
    return A.shape[0] == A.shape[1]


def product(A, B):
    return (A[:, :, None] * B).sum(axis=1)


def unit(v):
    return v / np.linalg.norm(v)


# Ways to choose a pivot from what is left of a column.


def largest(column):
    return np.argmax(np.abs(column))


def topmost(column):
    return 0


def first_nonzero(column):
    return np.argmax(column != 0)


def pivots(U, choose=largest):
    """Make U triangular in place; return its pivots up to the first 0, and the number of swaps."""
    refuse(not is_square(U))
    swaps = 0
    for k in range(len(U)):
        best = k + choose(U[k:, k])
        U[[k, best]] = U[[best, k]]
        swaps += best != k
        if U[k, k] == 0:
            return np.diag(U)[: k + 1], swaps
        U[k + 1 :] = U[k + 1 :] - np.outer(U[k + 1 :, k] / U[k, k], U[k])
    return np.diag(U), swaps


def after_swap_by_views(A):
    """A float copy of A, as the first swap leaves it if one row overwrites the other."""
    U = A.astype(float)
    best = largest(U[:, 0])
    U[0], U[best] = U[best], U[0]
    return U


def signed_product(diagonal, swaps):
    return (-1) ** swaps * np.prod(diagonal)


def eliminate(A, right, choose=largest, limit=None, dtype=float, swap_right=True, upward=True):
    """Gauss-Jordan elimination, which is right unless an option makes it wrong."""
    refuse(not is_square(A))
    limit = 1e-10 * np.abs(A).max() if limit is None else limit
    n = len(A)
    M = np.column_stack([A, right]).astype(dtype)
    swapped = slice(None if swap_right else n)
    for k in range(n):
        best = k + choose(M[k:, k])
        M[[k, best], swapped] = M[[best, k], swapped]
        refuse(abs(M[k, k]) <= limit)
        M[k] = M[k] / M[k, k]
        for row in range(0 if upward else k, n):
            if row != k:
                M[row] = M[row] - M[row, k] * M[k]
    return M[:, n:].reshape(right.shape)


def orthonormalise(Q, earlier=range):
    """Work in place, subtracting from column j its projections on the columns earlier(j)."""
    for j in range(Q.shape[1]):
        Q[:, j] = unit(Q[:, j] - sum((Q[:, i] @ Q[:, j]) * Q[:, i] for i in earlier(j)))
    return Q


def gaps(Q):
    return Q.T @ Q - np.eye(Q.shape[1])


# matrix_combination


@mistake("matrix_combination")
def broadcasts(a, A, b, B):
    """NumPy stretches a single row or column to fit, so you must compare the shapes yourself."""
    return a * A + b * B


@mistake("matrix_combination")
def compares_rows_only(a, A, b, B):
    """This compares the numbers of rows only; the numbers of columns must agree too."""
    refuse(len(A) != len(B))
    return a * A + b * B


@mistake("matrix_combination")
def compares_sizes_only(a, A, b, B):
    """Having equally many entries is not enough; the shapes themselves must agree."""
    refuse(A.size != B.size)
    return a * A + b * B


@mistake("matrix_combination")
def weights_swapped(a, A, b, B):
    """The weights are swapped: a scales A, and b scales B."""
    refuse(A.shape != B.shape)
    return b * A + a * B


@mistake("matrix_combination")
def subtracts(a, A, b, B):
    """This subtracts the second term; always add it, since b carries its own sign."""
    refuse(A.shape != B.shape)
    return a * A - b * B


@mistake("matrix_combination")
def combination_in_integers(a, A, b, B):
    """This fails for integer arrays with fractional weights: the result must hold floats."""
    refuse(A.shape != B.shape)
    return (a * A + b * B).astype(A.dtype)


@mistake("matrix_combination")
def adds_in_place(a, A, b, B):
    """This fails when integer arrays meet floats, as adding in place does; build a float array."""
    refuse(A.shape != B.shape)
    total = a * A
    total += b * B
    return total


# transpose


@mistake("transpose")
def reshapes(A):
    """The shape is right, but the entries keep their reading order; rows must become columns."""
    return A.reshape(A.shape[::-1])


@mistake("transpose")
def copies(A):
    """This gives the matrix back as it was; entry [i, j] must move to [j, i]."""
    return A.copy()


@mistake("transpose")
def transposes_squares_only(A):
    """This works for square matrices only; the result has as many rows as A has columns."""
    return np.array([[A[j, i] for j in range(len(A))] for i in range(len(A))])


@mistake("transpose")
def rotates(A):
    """This turns the matrix by a quarter; a transpose mirrors it in the diagonal."""
    return np.rot90(A)


@mistake("transpose")
def transposes_into_integers(A):
    """The fractions are lost, as happens when the result is an array of integers."""
    return np.column_stack(list(A)).astype(int)


# matmul


@mistake("matmul")
def entry_by_entry(A, B):
    """This multiplies entry by entry; each entry of AB combines a whole row and a whole column."""
    refuse(A.shape[1] != B.shape[0])
    return A * B


@mistake("matmul")
def other_order(A, B):
    """This is BA; the rows come from A and the columns from B."""
    refuse(A.shape[1] != B.shape[0])
    return product(B, A)


@mistake("matmul")
def rows_with_rows(A, B):
    """This pairs the rows of A with the rows of B; it should use the columns of B."""
    refuse(A.shape[1] != B.shape[0])
    return product(A, B.T)


@mistake("matmul")
def columns_with_columns(A, B):
    """This pairs the columns of A with the columns of B; it should use the rows of A."""
    refuse(A.shape[1] != B.shape[0])
    return product(A.T, B)


@mistake("matmul")
def keeps_last_term(A, B):
    """Each entry keeps only its last product; the products must be added up."""
    refuse(A.shape[1] != B.shape[0])
    return np.outer(A[:, -1], B[-1])


@mistake("matmul")
def inner_sizes_unchecked(A, B):
    """Different inner sizes must raise ValueError; compare them yourself before multiplying."""
    return product(A, B)


@mistake("matmul")
def sizes_mixed_up(A, B):
    """This fails when the three sizes differ: an m x k matrix times a k x n one is m x n."""
    refuse(A.shape[1] != B.shape[0])
    return product(A[:, : len(A)], B[: len(A)])


@mistake("matmul")
def product_in_integers(A, B):
    """This fails when A holds integers and B floats: the result must be able to hold fractions."""
    refuse(A.shape[1] != B.shape[0])
    return product(A, B).astype(A.dtype)


# determinant


@mistake("determinant")
def swaps_keep_the_sign(A):
    """The sign is wrong after a row swap: each swap negates the determinant."""
    return np.prod(pivots(A.astype(float))[0])


@mistake("determinant")
def flips_at_every_step(A):
    """The sign flips at every step; it should flip only when two different rows are swapped."""
    return signed_product(pivots(A.astype(float))[0], len(A))


@mistake("determinant")
def unsigned(A):
    """This drops the sign, but a determinant can be negative."""
    return abs(np.prod(pivots(A.astype(float))[0]))


@mistake("determinant")
def determinant_never_swaps(A):
    """This fails on a zero pivot; its row must change places with the best one below it."""
    return signed_product(*pivots(A.astype(float), topmost))


@mistake("determinant")
def determinant_signed_pivot(A):
    """This misses a negative pivot below a zero; compare the candidates by their size."""
    return signed_product(*pivots(A.astype(float), np.argmax))


@mistake("determinant")
def determinant_first_nonzero(A):
    """A rounding error can pass for a pivot; always swap up the entry that is largest in size."""
    return signed_product(*pivots(A.astype(float), first_nonzero))


@mistake("determinant")
def determinant_in_integers(A):
    """This fails for integer arrays: elimination makes fractions, so work on a float copy."""
    return signed_product(*pivots(A.copy()))


@mistake("determinant")
def determinant_in_place(A):
    """This changes the caller's matrix; eliminate in a copy of it."""
    return signed_product(*pivots(np.asarray(A, dtype=float)))


@mistake("determinant")
def diagonal_only(A):
    """The product of the diagonal is the determinant only once the matrix is triangular."""
    refuse(not is_square(A))
    return np.prod(np.diag(A))


@mistake("determinant")
def refuses_singular(A):
    """This fails for a singular matrix, whose determinant is simply 0."""
    diagonal, swaps = pivots(A.astype(float))
    refuse(not diagonal.all())
    return signed_product(diagonal, swaps)


@mistake("determinant")
def determinant_shape_unchecked(A):
    """Only a square matrix has a determinant; any other must raise ValueError."""
    n = min(A.shape)
    return signed_product(*pivots(A[:n, :n].astype(float)))


@mistake("determinant")
def determinant_swaps_views(A):
    """A row swap breaks this, as when two NumPy rows are assigned to each other; copy one first."""
    return signed_product(*pivots(after_swap_by_views(A)))


@mistake("determinant")
def sarrus_at_any_size(A):
    """Adding and subtracting diagonals works only up to 3 x 3; larger matrices need elimination."""
    refuse(not is_square(A))
    rows = np.arange(len(A))
    if len(A) < 3:
        return signed_product(*pivots(A.astype(float)))
    return sum(A[rows, (s + rows) % len(A)].prod() - A[rows, s - rows].prod() for s in rows)


# solve


@mistake("solve")
def solve_never_swaps(A, b):
    """This fails on a zero pivot; its row must change places with the best one below it."""
    return eliminate(A, b, choose=topmost)


@mistake("solve")
def solve_first_nonzero(A, b):
    """A tiny pivot is as bad as a zero one; always swap up the entry that is largest in size."""
    return eliminate(A, b, choose=first_nonzero)


@mistake("solve")
def solve_signed_pivot(A, b):
    """This misses a negative pivot below a zero; compare the candidates by their size."""
    return eliminate(A, b, choose=np.argmax)


@mistake("solve")
def b_not_swapped(A, b):
    """This goes wrong whenever rows are swapped: both whole equations must move, with their b."""
    return eliminate(A, b, swap_right=False)


@mistake("solve")
def no_back_substitution(A, b):
    """Only the last unknown is right; substitute it back into the equations above."""
    return eliminate(A, b, upward=False)


@mistake("solve")
def solve_in_integers(A, b):
    """This fails for integer arrays: elimination makes fractions, so work on float copies."""
    return eliminate(A, b, dtype=np.result_type(A, b))


@mistake("solve")
def solve_in_place(A, b):
    """This changes the caller's arrays; eliminate in copies of them."""
    x = eliminate(A, b)
    pivots(np.asarray(A, dtype=float))  # leaves A as elimination in place would
    return x


@mistake("solve")
def solve_exact_zero(A, b):
    """Rounding can leave a singular matrix a tiny pivot instead of 0; use the stated limit."""
    return eliminate(A, b, limit=0)


@mistake("solve")
def solve_fixed_limit(A, b):
    """Tiny entries do not make a matrix singular; the limit is relative to the largest entry."""
    return eliminate(A, b, limit=1e-10)


@mistake("solve")
def solve_singular_unchecked(A, b):
    """A singular matrix must raise ValueError; check each pivot before dividing by it."""
    return eliminate(A, b, limit=-1)


@mistake("solve")
def solves_the_transpose(A, b):
    """This solves the transposed system; each row of A is one equation."""
    return eliminate(A.T, b)


@mistake("solve")
def solve_swaps_views(A, b):
    """A row swap breaks this, as when two NumPy rows are assigned to each other; copy one first."""
    return eliminate(after_swap_by_views(A), b)


# inverse


@mistake("inverse")
def reciprocals(A):
    """This takes 1 over each entry; the inverse undoes the matrix product instead."""
    eliminate(A, np.eye(len(A)))
    return 1 / A


@mistake("inverse")
def solutions_as_rows(A):
    """This is the transpose of the inverse: check which of your vectors are rows or columns."""
    return eliminate(A, np.eye(len(A))).T


@mistake("inverse")
def inverse_never_swaps(A):
    """This fails on a zero pivot; its row must change places with the best one below it."""
    return eliminate(A, np.eye(len(A)), choose=topmost)


@mistake("inverse")
def inverse_first_nonzero(A):
    """A tiny pivot is as bad as a zero one; always swap up the entry that is largest in size."""
    return eliminate(A, np.eye(len(A)), choose=first_nonzero)


@mistake("inverse")
def inverse_signed_pivot(A):
    """This misses a negative pivot below a zero; compare the candidates by their size."""
    return eliminate(A, np.eye(len(A)), choose=np.argmax)


@mistake("inverse")
def identity_not_swapped(A):
    """This goes wrong whenever rows are swapped: the identity beside A needs the same swaps."""
    return eliminate(A, np.eye(len(A)), swap_right=False)


@mistake("inverse")
def clears_below_only(A):
    """Only the last row is right; the entries above each pivot must be cleared too."""
    return eliminate(A, np.eye(len(A)), upward=False)


@mistake("inverse")
def inverse_in_integers(A):
    """This fails for integer arrays: an inverse has fractions, so work in floats."""
    return eliminate(A, np.eye(len(A)), dtype=A.dtype)


@mistake("inverse")
def inverse_exact_zero(A):
    """Rounding can leave a singular matrix a tiny pivot instead of 0; use the stated limit."""
    return eliminate(A, np.eye(len(A)), limit=0)


@mistake("inverse")
def inverse_fixed_limit(A):
    """Tiny entries do not make a matrix singular; the limit is relative to the largest entry."""
    return eliminate(A, np.eye(len(A)), limit=1e-10)


@mistake("inverse")
def inverse_singular_unchecked(A):
    """A singular matrix has no inverse, and must raise ValueError."""
    return eliminate(A, np.eye(len(A)), limit=-1)


@mistake("inverse")
def inverse_shape_unchecked(A):
    """Only a square matrix has an inverse; any other must raise ValueError."""
    n = min(A.shape)
    return eliminate(A[:n, :n], np.eye(n))


@mistake("inverse")
def inverse_swaps_views(A):
    """A row swap breaks this, as when two NumPy rows are assigned to each other; copy one first."""
    return eliminate(after_swap_by_views(A), np.eye(len(A)))


# is_orthogonal


@mistake("is_orthogonal")
def exact_comparison(Q):
    """This is too strict: rounding leaves small gaps, and those up to 1e-8 are allowed."""
    return is_square(Q) and not gaps(Q).any()


@mistake("is_orthogonal")
def relative_tolerance(Q):
    """The diagonal gets more than 1e-8 of room, as NumPy's default relative tolerance gives it."""
    return is_square(Q) and np.allclose(Q.T @ Q, np.eye(len(Q)), atol=1e-8)


@mistake("is_orthogonal")
def loose_tolerance(Q):
    """This is too generous: every entry must be within 1e-8 of the identity's."""
    return is_square(Q) and np.abs(gaps(Q)).max() <= 1e-6


@mistake("is_orthogonal")
def accepts_tall(Q):
    """Orthonormal columns are not enough; an orthogonal matrix must also be square."""
    return np.abs(gaps(Q)).max() <= 1e-8


@mistake("is_orthogonal")
def refuses_tall(Q):
    """A matrix that is not square should give False, not an error."""
    refuse(not is_square(Q))
    return np.abs(gaps(Q)).max() <= 1e-8


@mistake("is_orthogonal")
def perpendicular_only(Q):
    """Perpendicular columns are not enough; each must also have length 1."""
    return is_square(Q) and np.abs(np.triu(gaps(Q), 1)).max() <= 1e-8


@mistake("is_orthogonal")
def lengths_only(Q):
    """Columns of length 1 are not enough; they must also be perpendicular."""
    return is_square(Q) and np.abs(np.diag(gaps(Q))).max() <= 1e-8


@mistake("is_orthogonal")
def signed_gaps(Q):
    """This overlooks entries that are too small; compare the size of each gap."""
    return is_square(Q) and gaps(Q).max() <= 1e-8


@mistake("is_orthogonal")
def unit_determinant(Q):
    """A determinant of size 1 is not enough, since a shear has one too; check the columns."""
    return is_square(Q) and abs(abs(determinant(Q)) - 1) <= 1e-8


@mistake("is_orthogonal")
def no_transpose(Q):
    """This tests Q times itself; the first factor must be transposed."""
    return is_square(Q) and np.abs(Q @ Q - np.eye(len(Q))).max() <= 1e-8


# gram_schmidt


@mistake("gram_schmidt")
def works_on_rows(A):
    """This makes the rows orthonormal; the vectors here are the columns."""
    return orthonormalise(A.T.astype(float)).T


@mistake("gram_schmidt")
def returns_rows(A):
    """The vectors are right, but they are returned as rows; they should be columns."""
    return orthonormalise(A.astype(float)).T


@mistake("gram_schmidt")
def not_normalised(A):
    """The columns are perpendicular, but they have not been scaled to length 1."""
    Q = orthonormalise(A.astype(float))
    return Q * np.sum(Q * A, axis=0)


@mistake("gram_schmidt")
def normalises_first(A):
    """Each column is divided by its original length; scale it after subtracting, not before."""
    Q = A / np.linalg.norm(A, axis=0)
    for j in range(Q.shape[1]):
        Q[:, j] -= Q[:, :j] @ (Q[:, j] @ Q[:, :j])
    return Q


@mistake("gram_schmidt")
def only_normalises(A):
    """The columns are only scaled; first remove from each its parts along the earlier ones."""
    return A / np.linalg.norm(A, axis=0)


@mistake("gram_schmidt")
def previous_column_only(A):
    """Each column loses its part along the previous one only; remove all the earlier ones."""
    return orthonormalise(A.astype(float), lambda j: range(j)[-1:])


@mistake("gram_schmidt")
def projects_on_originals(A):
    """This subtracts projections on the original columns; use the finished ones instead."""
    U = A / np.linalg.norm(A, axis=0)
    return np.column_stack([unit(u - U[:, :j] @ (u @ U[:, :j])) for j, u in enumerate(U.T)])


@mistake("gram_schmidt")
def orthonormalises_in_integers(A):
    """This fails for integer arrays: unit vectors have fractions, so work on a float copy."""
    return orthonormalise(A.copy())


@mistake("gram_schmidt")
def orthonormalises_in_place(A):
    """This changes the caller's matrix, of which a column is only a view; work on a copy."""
    return orthonormalise(np.asarray(A, dtype=float))


@mistake("gram_schmidt")
def orthonormalises_squares_only(A):
    """This works for square matrices only, but there may be fewer columns than rows."""
    return orthonormalise(A[:, range(len(A))].astype(float))


# change_of_basis


@mistake("change_of_basis")
def goes_the_other_way(v, B):
    """Multiplying by B turns coordinates into a vector; here you must undo that."""
    return B @ v


@mistake("change_of_basis")
def assumes_orthonormal(v, B):
    """Dot products with the basis vectors are coordinates only in an orthonormal basis."""
    return B.T @ v


@mistake("change_of_basis")
def assumes_perpendicular(v, B):
    """Projecting on each basis vector separately works only if they are perpendicular."""
    return B.T @ v / np.sum(B**2, axis=0)


@mistake("change_of_basis")
def basis_in_rows(v, B):
    """This takes the rows of B as the basis; the basis vectors are its columns."""
    return solve(B.T, v)
