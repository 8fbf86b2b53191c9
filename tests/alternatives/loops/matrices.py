"""Model-written correct answers to the matrices exercises, with plain loops."""

import numpy as np

from .vectors import dot, norm


def matrix_combination(a, A, b, B):
    if A.shape != B.shape:
        raise ValueError("the shapes differ")
    rows, columns = A.shape
    return np.array([[a * A[i][j] + b * B[i][j] for j in range(columns)] for i in range(rows)])


def transpose(A):
    return np.array([[row[j] for row in A] for j in range(len(A[0]))])


def matmul(A, B):
    if len(A[0]) != len(B):
        raise ValueError("the shapes do not fit")
    result = []
    for row in A:
        result.append([sum(row[k] * B[k][j] for k in range(len(B))) for j in range(len(B[0]))])
    return np.array(result)


def eliminate(A, b):
    """Return the triangular rows of [A | b] and the swaps' sign, which is 0 if A is singular."""
    n = len(A)
    if len(A[0]) != n:
        raise ValueError("the matrix is not square")
    rows = [[float(entry) for entry in A[i]] + [float(b[i])] for i in range(n)]
    largest = max(abs(entry) for row in rows for entry in row[:n])
    sign = 1
    for j in range(n):
        best = j
        for i in range(j + 1, n):
            if abs(rows[i][j]) > abs(rows[best][j]):
                best = i
        if largest == 0 or abs(rows[best][j]) < 1e-10 * largest:
            return rows, 0
        if best != j:
            rows[j], rows[best] = rows[best], rows[j]
            sign = -sign
        for i in range(j + 1, n):
            factor = rows[i][j] / rows[j][j]
            for k in range(j, n + 1):
                rows[i][k] -= factor * rows[j][k]
    return rows, sign


def determinant(A):
    rows, result = eliminate(A, [0] * len(A))
    if result == 0:
        return 0
    for i in range(len(A)):
        result *= rows[i][i]
    return result


def solve(A, b):
    rows, sign = eliminate(A, b)
    if sign == 0:
        raise ValueError("the matrix is singular")
    n = len(rows)
    x = [0.0] * n
    for i in reversed(range(n)):
        known = sum(rows[i][j] * x[j] for j in range(i + 1, n))
        x[i] = (rows[i][n] - known) / rows[i][i]
    return np.array(x)


def inverse(A):
    n = len(A)
    return transpose([solve(A, [int(i == j) for i in range(n)]) for j in range(n)])


def is_orthogonal(Q):
    if len(Q) != len(Q[0]):
        return False
    product = matmul(transpose(Q), Q)
    for i in range(len(Q)):
        for j in range(len(Q)):
            if abs(product[i][j] - int(i == j)) > 1e-8:
                return False
    return True


def gram_schmidt(A):
    done = []
    for column in transpose(A):
        rest = list(column)
        for q in done:
            along = dot(rest, q)
            rest = [rest[i] - along * q[i] for i in range(len(q))]
        length = norm(rest)
        done.append([entry / length for entry in rest])
    return transpose(done)


def change_of_basis(v, B):
    return solve(B, v)
