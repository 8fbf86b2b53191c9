"""Model-written correct answers to the matrices exercises, with whole-array NumPy."""

import numpy as np


def _require_square(A):
    if A.shape[0] != A.shape[1]:
        raise ValueError("not square")


def _schur_determinant(A, floor):
    if A.size == 0:
        return 1.0
    row = np.abs(A[:, 0]).argmax()
    pivot = A[row, 0]
    if pivot == 0 or abs(pivot) < floor:
        return 0.0
    rest = np.delete(A, row, axis=0)
    complement = rest[:, 1:] - np.outer(rest[:, 0] / pivot, A[row, 1:])
    return (-1.0) ** row * pivot * _schur_determinant(complement, floor)


def _gauss_jordan(A, B):
    _require_square(A)
    M = np.column_stack([A, B]).astype(float)
    floor = 1e-10 * np.abs(A).max()
    for j in range(len(A)):
        row = j + np.abs(M[j:, j]).argmax()
        if M[row, j] == 0 or abs(M[row, j]) < floor:
            raise np.linalg.LinAlgError("singular")
        M[[j, row]] = M[[row, j]]
        scaled = M[j] / M[j, j]
        M -= np.outer(M[:, j], scaled)
        M[j] = scaled
    return M[:, len(A) :]


def matrix_combination(a, A, b, B):
    return np.stack([A, B], axis=-1) @ np.array([a, b])


def transpose(A):
    return A.ravel(order="F").reshape(A.shape[::-1])


def matmul(A, B):
    if A.shape[1] != B.shape[0]:
        raise ValueError("inner sizes differ")
    return (A[:, :, None] * B).sum(axis=1)


def determinant(A):
    _require_square(A)
    return _schur_determinant(A.astype(float), 1e-10 * np.abs(A).max())


def solve(A, b):
    return _gauss_jordan(A, b)[:, 0]


def inverse(A):
    return _gauss_jordan(A, np.eye(len(A)))


def is_orthogonal(Q):
    m, n = Q.shape
    return m == n and np.all(np.abs(Q.T @ Q - np.eye(n)) <= 1e-8)


def gram_schmidt(A):
    # Householder QR, with the signs chosen so that R's diagonal is positive.
    R, Q = A.astype(float), np.eye(len(A))
    for j in range(A.shape[1]):
        v = R[j:, j].copy()
        v[0] += np.copysign(np.linalg.norm(v), v[0])
        v /= np.linalg.norm(v)
        R[j:] -= 2 * np.outer(v, v @ R[j:])
        Q[:, j:] -= 2 * np.outer(Q[:, j:] @ v, v)
    return Q[:, : A.shape[1]] * np.sign(np.diag(R))


def change_of_basis(v, B):
    return inverse(B) @ v
