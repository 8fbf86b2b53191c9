"""The matrices solutions against NumPy and SciPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg

from solutions import matrices


@pytest.mark.parametrize("n", [1, 2, 3, 7, 12])
def test_against_lapack(n):
    rng = np.random.default_rng(n)
    A, tall, b = rng.normal(size=(n, n)), rng.normal(size=(n + 2, n)), rng.normal(size=n)
    assert_allclose(matrices.matrix_combination(2, A, -3, A.T), np.tensordot([2, -3], [A, A.T], 1))
    assert_allclose(matrices.transpose(tall), tall.T)
    assert_allclose(matrices.matmul(tall, A), tall @ A)
    assert_allclose(matrices.determinant(A), linalg.det(A))
    assert_allclose(matrices.solve(A, b), linalg.solve(A, b))
    assert_allclose(matrices.inverse(A), linalg.inv(A))
    assert_allclose(matrices.change_of_basis(A @ b, A), b)
    Q, R = linalg.qr(tall, mode="economic")
    assert_allclose(matrices.gram_schmidt(tall), Q * np.sign(np.diag(R)))
    assert matrices.is_orthogonal(linalg.qr(A)[0])
    assert not matrices.is_orthogonal(A)


def test_singular_exactly_when_rank_is_short():
    for A in np.random.default_rng(0).integers(-2, 3, (300, 3, 3)):
        if np.linalg.matrix_rank(A) < 3:
            with pytest.raises(ValueError, match="singular"):
                matrices.inverse(A)
        else:
            assert_allclose(matrices.inverse(A) @ A, np.eye(3), atol=1e-12)
