import numpy as np

from autograder.testing import close, gives, student

TALL = np.array(
    [[2.5, -1.0, 4.0], [7.0, 3.5, 1.5], [-3.0, 2.0, 6.5], [1.0, 8.0, -2.5], [5.5, 0.5, 9.0]]
)
SQUARE = TALL[1:4].copy()
WHOLE = np.array([[2, -1, 4], [7, 4, 1], [-3, 2, 6], [1, 8, -2]])
# np.linalg.eig lists this data's largest eigenvalue last.
UNSORTED = np.array([[1.0, 9.5], [2.5, -4.0], [4.0, 7.0], [0.5, -6.5]])
MEAN = np.array([1.5, -2.0, 0.25])
AXES = np.array([[2, 3, 6], [-3, 6, -2], [6, 2, -3]]) / 7


def with_eigenvalues(*values):
    A = AXES.T @ np.diag(values) @ AXES
    return (A + A.T) / 2


def unsigned(answer, ndim, decimals=12):
    """The answer without the signs of its directions, which are the parts of `ndim` or more."""
    if answer is None:
        return None
    return tuple(np.round(np.abs(p) if np.ndim(p) >= ndim else p, decimals) for p in answer)


# These two round coarsely, so that only the `close` probes tell how far an answer converged.
def power(A):
    return unsigned(student.power_iteration(A), 1, decimals=2)


def top(A, k):
    return unsigned(student.top_eigenpairs(A, k), 2, decimals=2)


def converged(answer, want):
    sizes = np.sort(np.abs(np.hstack([np.ravel(part) for part in answer])))
    return close(sizes, np.sort(want))


def reconstructs_from(dtype):
    Z, components = np.array([[1, 2], [3, 5]], dtype), np.eye(2, 3, dtype=dtype)
    return gives([[2.5, 0, 0.25], [4.5, 3, 0.25]], student.pca_reconstruct, Z, MEAN, components)


CLOSE = np.array([[109.0, 12.0], [12.0, 116.0]])

PROBES = {
    "covariance_matrix": [
        lambda: student.covariance_matrix(TALL),
        lambda: student.covariance_matrix(SQUARE),
        lambda: student.covariance_matrix(UNSORTED),
        lambda: student.covariance_matrix(WHOLE),
        lambda: student.covariance_matrix(TALL[2:].copy()),
    ],
    "power_iteration": [
        lambda: power(with_eigenvalues(31.0, 4.0, 1.5)),
        lambda: power(with_eigenvalues(0.2, 1.3, -0.1)),
        lambda: power(with_eigenvalues(2.5, 1.0, -19.0)),
        lambda: power(np.array([[19, 24], [24, 33]])),
        lambda: converged(student.power_iteration(CLOSE), [125, 0.6, 0.8]),
    ],
    "top_eigenpairs": [
        lambda: top(with_eigenvalues(31.0, 7.0, 1.5), 2),
        lambda: top(with_eigenvalues(2.5, 47.0, 11.0), 3),
        lambda: top(with_eigenvalues(4.0, 1.5, 23.0), 1),
        lambda: top(np.array([[19, 24], [24, 33]]), 2),
        lambda: converged(student.top_eigenpairs(CLOSE, 2), [125, 100, 0.6, 0.6, 0.8, 0.8]),
    ],
    "max_variance_direction": [
        lambda: unsigned(student.max_variance_direction(with_eigenvalues(31.0, 7.0, 1.5)), 1),
        lambda: unsigned(student.max_variance_direction(with_eigenvalues(2.5, 47.0, 11.0)), 1),
        lambda: unsigned(student.max_variance_direction(with_eigenvalues(4.0, 1.5, 23.0)), 1),
        lambda: unsigned(student.max_variance_direction(CLOSE), 1),
    ],
    "fit_pca": [
        lambda: unsigned(student.fit_pca(TALL, 2), 2),
        lambda: unsigned(student.fit_pca(TALL, 3), 2),
        lambda: unsigned(student.fit_pca(UNSORTED, 1), 2),
        lambda: unsigned(student.fit_pca(WHOLE, 2), 2),
    ],
    "pca_transform": [
        lambda: student.pca_transform(TALL, MEAN, AXES[:2]),
        lambda: student.pca_transform(SQUARE, MEAN, AXES),
        lambda: student.pca_transform(TALL, MEAN, AXES[1:2]),
        lambda: student.pca_transform(WHOLE, MEAN, AXES[:2]),
        lambda: student.pca_transform(TALL[2:].copy(), MEAN, AXES),
    ],
    "pca_reconstruct": [
        lambda: student.pca_reconstruct(UNSORTED, MEAN, AXES[:2]),
        lambda: student.pca_reconstruct(SQUARE, MEAN, AXES),
        lambda: student.pca_reconstruct(TALL, MEAN, AXES),
        lambda: student.pca_reconstruct(WHOLE[:, :2], MEAN, AXES[:2]),
        lambda: reconstructs_from(float),
        lambda: reconstructs_from(int),
    ],
    "low_rank": [
        lambda: student.low_rank(TALL, 2),
        lambda: student.low_rank(SQUARE, 1),
        lambda: student.low_rank(UNSORTED.T.copy(), 1),
        lambda: student.low_rank(WHOLE, 1),
    ],
}
