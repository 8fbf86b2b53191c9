import numpy as np

from autograder.testing import gives, student

# Their diagonals are so heavy that no way of pivoting swaps a row.
A = np.array([[8.5, 1.2, -2.1], [0.7, -6.4, 1.9], [-1.6, 2.3, 4.8]])
B = np.array([[-9.2, 2.4, 0.6], [1.1, -7.3, -1.8], [2.7, 0.9, 5.1]])
C = np.array([[4.3, -1.7], [0.8, 2.9]])
LARGE = np.diag([9.5, -8.5, 7.5, 9.0, -7.0]) + np.sin(np.arange(25) ** 2).reshape(5, 5).round(1)
WHOLE = np.array([[7, 2, -1], [3, -8, 2], [1, 2, 5]])
V = np.array([1.5, -2.2, 3.7])

ZERO_CORNER = np.array([[0.0, 2.0], [3.0, 1.0]])
NEGATIVE_BELOW = np.array([[0.0, 2.0], [-3.0, 1.0]])
SMALL_CORNER = np.array([[1.0, 2.0], [3.0, 1.0]])
TINY_CORNER = np.array([[1e-20, 2.0], [3.0, 1.0]])
LATE_ZERO = np.array([[4.0, 8, 1], [2, 4, 3], [1, -2, 5]])
# Its rows need several swaps, some of them between rows that are far apart.
SHUFFLED = LARGE[[2, 4, 1, 0, 3]]
SINGULAR = np.array([[2.0, 4.0], [1.0, 2.0]])
# Whether rounding hides a zero pivot depends on the order of the arithmetic, so there are several.
NEARLY_ZERO = [
    np.array([[1.0, 2, 3], [4, 5, 6], [7, 8, 9]]),
    np.array([[3.0, 5, 1], [7, 1, 4], [10, 6, 5]]),
    np.array([[7.0, 3, 2], [3, 11, 5], [4, -8, -3]]),
    np.array([[9.0, 2, 7], [7, 3, 1], [2, -1, 6]]),
]
FALSE_PIVOTS = [
    np.array([[p, 3.0 * p, 2, 1], [q, 3 * q, 1, -3], [1, -2, 4, 3], [-2, 5, 1, 6]])
    for p, q in [(3, 7), (7, 9), (11, 15), (13, 15), (19, 21), (25, 7)]
]
ROTATION = np.array([[np.cos(0.7), -np.sin(0.7)], [np.sin(0.7), np.cos(0.7)]])
SLIPS = (ArithmeticError, LookupError, TypeError, ValueError)


def outcome(function, *args):
    try:
        return "finite" if np.isfinite(function(*args)).all() else "broken"
    except SLIPS as error:
        return "refused" if isinstance(error, ValueError) else "broken"


def first_trouble(function, right):
    """The first edge at which elimination fails, so that a second fault does not hide the first."""

    def solves(M):
        return gives(right(M), function, M)

    edges = {
        "needless swap": lambda: outcome(function, SMALL_CORNER) == "finite",
        "zero pivot": lambda: outcome(function, ZERO_CORNER) == "finite",
        "swap": lambda: solves(ZERO_CORNER) and solves(SMALL_CORNER),
        "negative pivot": lambda: solves(NEGATIVE_BELOW),
        "later swaps": lambda: solves(LATE_ZERO) and solves(SHUFFLED),
        "tiny pivot": lambda: solves(TINY_CORNER),
        "integers": lambda: solves(WHOLE),
        "singular": lambda: outcome(function, SINGULAR) == "refused",
        "rounding": lambda: all(outcome(function, M) == "refused" for M in NEARLY_ZERO),
        "scale": lambda: solves(1e-14 * A),
    }
    return next((edge for edge, passes in edges.items() if not passes()), None)


def solve_for_counts(M):
    return student.solve(M, np.arange(1, len(M) + 1, dtype=M.dtype))


def determinant_trouble():
    def right(M, sign=1):
        return gives(sign * np.linalg.det(M), student.determinant, M)

    edges = {
        "sign": lambda: not right(ZERO_CORNER, sign=-1),
        "needless swap": lambda: right(SMALL_CORNER),
        "zero pivot": lambda: right(ZERO_CORNER),
        "negative pivot": lambda: right(NEGATIVE_BELOW),
        "later swaps": lambda: right(LATE_ZERO) and right(SHUFFLED),
        "integers": lambda: right(WHOLE),
        "singular": lambda: (
            right(SINGULAR) and right(np.array([[4.0, 8, 1], [2, 4, 3], [1, 2, 5]]))
        ),
        "rounding": lambda: all(map(right, FALSE_PIVOTS)),
    }
    return next((edge for edge, passes in edges.items() if not passes()), None)


def is_orthogonal(rows):
    return lambda: student.is_orthogonal(np.array(rows, dtype=float))


PROBES = {
    "matrix_combination": [
        lambda: student.matrix_combination(1.5, A, -0.7, B),
        lambda: student.matrix_combination(-2.3, B[:2], 0.4, A[:2]),
        lambda: student.matrix_combination(0.6, C, 3.1, A[1:, 1:]),
        lambda: gives(0.75 * WHOLE, student.matrix_combination, 0.5, WHOLE, 0.25, WHOLE.copy()),
        lambda: student.matrix_combination(1.5, A, 0.7, B[:1]),
        lambda: student.matrix_combination(1.5, A, 0.7, B[:, :1]),
        lambda: student.matrix_combination(1.5, A[:1], 0.7, B[:, :1]),
        lambda: gives(2.25 * WHOLE, student.matrix_combination, 2, WHOLE, 0.25, WHOLE.copy()),
    ],
    "transpose": [
        lambda: student.transpose(A),
        lambda: student.transpose(B),
        lambda: student.transpose(C),
        lambda: (
            gives(A[:2].T, student.transpose, A[:2]) and gives(A[:2], student.transpose, A[:2].T)
        ),
        lambda: gives(A[:2].reshape(3, 2), student.transpose, A[:2]),
    ],
    "matmul": [
        lambda: student.matmul(A, B),
        lambda: student.matmul(B, A),
        lambda: student.matmul(C, A[1:, 1:]),
        lambda: all(
            gives(A[:m, :k] @ B[:k, :n], student.matmul, A[:m, :k], B[:k, :n])
            for m, k, n in [(2, 3, 1), (3, 1, 2), (1, 2, 3)]
        ),
        lambda: gives(WHOLE @ A, student.matmul, WHOLE, A),
        lambda: student.matmul(A[:, :1], B),
    ],
    "determinant": [
        lambda: student.determinant(A),
        lambda: student.determinant(B),
        lambda: student.determinant(C),
        lambda: student.determinant(-B),
        lambda: student.determinant(LARGE),
        lambda: student.determinant(LARGE[1:, 1:]),
        determinant_trouble,
        lambda: student.determinant(A[:2]),
    ],
    "solve": [
        lambda: student.solve(A, V),
        lambda: student.solve(B, V),
        lambda: student.solve(C, V[:2]),
        lambda: first_trouble(solve_for_counts, lambda M: np.linalg.solve(M, range(1, len(M) + 1))),
        lambda: student.solve(LARGE, np.arange(5) - 1.5),
    ],
    "inverse": [
        lambda: student.inverse(A),
        lambda: student.inverse(B),
        lambda: student.inverse(C),
        lambda: first_trouble(student.inverse, np.linalg.inv),
        lambda: student.inverse(A[:2]),
        lambda: student.inverse(LARGE),
    ],
    "is_orthogonal": [
        is_orthogonal([[0, 1], [1, 0]]),
        is_orthogonal([[0, -1], [1, 0]]),
        is_orthogonal(ROTATION.round(12)),
        is_orthogonal(C),
        is_orthogonal([[2, 0], [0, 3]]),
        is_orthogonal([[0.5, 0], [0, 1]]),
        is_orthogonal([[1, 0.6], [0, 0.8]]),
        is_orthogonal([[1, 1], [0, 1]]),
        is_orthogonal([[1 + 2e-8, 0], [0, 1]]),
        is_orthogonal([[1, 4e-8], [0, 1]]),
        is_orthogonal([[1, 0], [0, 1], [0, 0]]),
    ],
    "gram_schmidt": [
        lambda: student.gram_schmidt(A),
        lambda: student.gram_schmidt(B),
        lambda: student.gram_schmidt(C),
        lambda: gives([[0.6, 0.8], [0.8, -0.6]], student.gram_schmidt, np.array([[3, 1], [4, 0]])),
        lambda: gives(np.eye(3, 2), student.gram_schmidt, np.array([[2.0, 1], [0, 3], [0, 0]])),
        lambda: student.gram_schmidt(LARGE),
    ],
    "change_of_basis": [
        lambda: student.change_of_basis(V, A),
        lambda: student.change_of_basis(V, B),
        lambda: student.change_of_basis(V[:2], C),
    ],
}
