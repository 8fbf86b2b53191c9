"""Eigenvectors and principal component analysis.

Rules for every exercise here:

- Arrays are NumPy arrays of float64 or int64. A capital letter is 2-D, and a data matrix has one
  example a row.
- Eigenvectors and components have length 1, and either sign passes. Each eigenvalue that you are
  asked for is not zero, and is at least 20 % larger in size than the next.
- max_variance_direction, fit_pca and low_rank may use np.linalg, or your own power_iteration and
  top_eigenpairs: the starts that power_iteration names will do there too.
- Leave the arguments unchanged.
- An answer passes within 1e-6 * max(1, |expected|). Warnings cost nothing.
- A list passes for an array of the same shape, and a NumPy scalar for a number.
- Degenerate input (constant, singular, tied) comes only as small whole numbers.
- "Without" bans library shortcuts, as functions or as methods, from the exercise and the helpers
  that it calls. Calling your own function of a banned name is fine.
- Do not use the statistics module, SciPy or scikit-learn.
"""

# Read the lesson first: docs/lessons/pca.md

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def covariance_matrix(X: Array) -> Array:
    """Return the (D, D) matrix of covariances between the columns of X, dividing by N - 1.

    X has shape (N, D), with N >= 2 and D >= 1.

    Without: cov.

    >>> np.array(covariance_matrix(np.array([[1, 2], [3, 2], [5, 8]]))).tolist()
    [[4.0, 6.0], [6.0, 12.0]]
    """
    ### BEGIN SOLUTION
    # Entry [i, j] of the product is the dot product of the centred columns i and j.
    centered = X - X.mean(axis=0)
    C: Array = centered.T @ centered / (len(X) - 1)
    return C
    ### END SOLUTION


def power_iteration(A: Array, steps: int = 500) -> tuple[float, Array]:
    """Return (eigenvalue, vector) for the eigenvalue of A that is largest in size.

    A is symmetric, of shape (D, D). The eigenvalue may be negative, and keeps its sign. The
    vector has shape (D,) and length 1.

    Multiply a starting vector by A, `steps` times. Start from any vector but zero: the tests'
    matrices have nothing special about them, so all ones, a basis vector or random numbers will
    do. Only the converged result is tested, with 500 steps or more.

    Without: eig, eigh, eigvals, eigvalsh, svd.

    >>> value, vector = power_iteration(np.array([[34, 12], [12, 41]]))
    >>> round(float(value), 4), np.abs(vector).round(4).tolist()
    (50.0, [0.6, 0.8])
    """
    ### BEGIN SOLUTION
    # A random start is almost never perpendicular to the answer, whatever the matrix.
    vector = np.random.default_rng(0).normal(size=len(A))
    for _ in range(steps):
        vector = A @ vector
        vector /= np.linalg.norm(vector)
    return float(vector @ A @ vector), vector
    ### END SOLUTION


def top_eigenpairs(A: Array, k: int) -> tuple[Array, Array]:
    """Return (values, vectors): the k largest eigenvalues of A, and their eigenvectors.

    A is symmetric and positive definite, of shape (D, D), and 1 <= k <= D. `values` has shape
    (k,), largest first. `vectors` has shape (D, k): its column i has length 1 and belongs to
    values[i].

    As in power_iteration, any starting vector but zero will do for the matrices of the tests and
    of the picture. On others, only a random start is safe: all ones is perpendicular to an
    eigenvector of [[2, 1], [1, 2]], and would never find it.

    Without: eig, eigh, eigvals, eigvalsh, svd.

    >>> values, vectors = top_eigenpairs(np.array([[34, 12], [12, 41]]), 2)
    >>> np.round(values, 4).tolist(), np.abs(vectors).round(4).tolist()
    ([50.0, 25.0], [[0.6, 0.8], [0.8, 0.6]])
    """
    ### BEGIN SOLUTION
    values, vectors = [], []
    for _ in range(k):
        value, vector = power_iteration(A)
        values.append(value)
        vectors.append(vector)
        # Deflation: this eigenvalue becomes 0, so the next one is now the largest.
        A = A - value * np.outer(vector, vector)
    return np.array(values), np.column_stack(vectors)
    ### END SOLUTION


def max_variance_direction(C: Array) -> tuple[Array, float]:
    """Return (v, multiplier), where v maximises v.T @ C @ v among vectors with v.T @ v = 1.

    C is a covariance matrix: symmetric and positive definite, of shape (D, D). v has shape (D,).
    `multiplier` is the constraint's Lagrange multiplier, the number with C @ v = multiplier * v.

    >>> v, multiplier = max_variance_direction(np.array([[34, 12], [12, 41]]))
    >>> np.abs(v).round(4).tolist(), round(float(multiplier), 4)
    ([0.6, 0.8], 50.0)
    """
    ### BEGIN SOLUTION
    values, vectors = np.linalg.eigh(C)  # smallest first, one vector a column
    return vectors[:, -1], float(values[-1])
    ### END SOLUTION


def fit_pca(X: Array, k: int) -> tuple[Array, Array, Array]:
    """Return (mean, components, variances) for the first k principal components of X.

    X has shape (N, D), with 1 <= k <= D and k < N. `mean`, of shape (D,), holds the columns'
    means. `components` has shape (k, D): each row is a direction of length 1, the direction of
    greatest variance first. `variances`, of shape (k,), holds the variance of the data along
    each of them, dividing by N - 1. Do not rescale the columns.

    >>> mean, components, variances = fit_pca(np.array([[0, 1], [3, 5], [6, 9]]), 1)
    >>> np.round(mean, 4).tolist(), np.abs(components).round(4).tolist()
    ([3.0, 5.0], [[0.6, 0.8]])
    >>> np.round(variances, 4).tolist()
    [25.0]
    """
    ### BEGIN SOLUTION
    mean = X.mean(axis=0)
    # The rows of Vt are the covariance matrix's eigenvectors, largest eigenvalue first.
    _, sigma, Vt = np.linalg.svd(X - mean, full_matrices=False)
    return mean, Vt[:k], sigma[:k] ** 2 / (len(X) - 1)
    ### END SOLUTION


def pca_transform(X: Array, mean: Array, components: Array) -> Array:
    """Return the (N, k) coordinates of X's rows along the components, measured from `mean`.

    X has shape (N, D), and need not be the data that was fitted. `mean` has shape (D,).
    `components` has shape (k, D), with orthonormal rows.

    >>> X, mean = np.array([[6, 9], [3, 0]]), np.array([3, 5])
    >>> np.round(pca_transform(X, mean, np.array([[0.6, 0.8]])), 4).tolist()
    [[5.0], [-4.0]]
    """
    ### BEGIN SOLUTION
    # The components are orthonormal, so each coordinate is just a dot product with one.
    Z: Array = (X - mean) @ components.T
    return Z
    ### END SOLUTION


def pca_reconstruct(Z: Array, mean: Array, components: Array) -> Array:
    """Return the (N, D) points whose coordinates along the components, from `mean`, are Z.

    Z has shape (N, k), `mean` (D,), and `components` (k, D), with orthonormal rows. Each point
    is reached from `mean` by moving along the components only.

    >>> Z, mean = np.array([[5], [0]]), np.array([3, 5])
    >>> np.round(pca_reconstruct(Z, mean, np.array([[0.6, 0.8]])), 4).tolist()
    [[6.0, 9.0], [3.0, 5.0]]
    """
    ### BEGIN SOLUTION
    # The coordinates weight the components, and the mean that was taken off goes back on.
    X: Array = mean + Z @ components
    return X
    ### END SOLUTION


def low_rank(A: Array, k: int) -> Array:
    """Return the matrix of rank k that is closest to A, by the sum of squared differences.

    A has any shape (M, N), and so has the result; 1 <= k <= min(M, N). The k-th singular value
    of A is not zero, and is at least 1.2 times the next, so the answer is unique.

    >>> np.round(low_rank(np.array([[3, 1], [1, 3]]), 1), 4).tolist()
    [[2.0, 2.0], [2.0, 2.0]]
    """
    ### BEGIN SOLUTION
    # A is a sum of perpendicular parts of rank 1, so keeping the k largest loses the least.
    U, sigma, Vt = np.linalg.svd(A, full_matrices=False)
    closest: Array = (U[:, :k] * sigma[:k]) @ Vt[:k]
    return closest
    ### END SOLUTION
