"""The pca solutions against NumPy, SciPy and scikit-learn."""

import numpy as np
import pytest
import scipy.linalg
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA, TruncatedSVD

from solutions import pca

pytestmark = pytest.mark.parametrize("draw", range(5))


def data(draw):
    rng = np.random.default_rng(draw)
    return rng.normal(size=(60, 4)) * [8, 4, 2, 1] @ np.linalg.qr(rng.normal(size=(4, 4))).Q + 3


def assert_same_rows_but_for_sign(got, want):
    assert_allclose(np.abs(got @ want.T), np.eye(len(want)), atol=1e-9)


def test_covariance_matrix(draw):
    assert_allclose(pca.covariance_matrix(data(draw)), np.cov(data(draw).T))


def test_eigenpairs(draw):
    C = np.cov(data(draw).T)
    values, vectors = scipy.linalg.eigh(C)
    got_values, got_vectors = pca.top_eigenpairs(C, 4)
    assert_allclose(got_values, values[::-1])
    assert_same_rows_but_for_sign(got_vectors.T, vectors.T[::-1])
    value, vector = pca.power_iteration(-C)
    v, multiplier = pca.max_variance_direction(C)
    assert_allclose([-value, multiplier], values[-1])
    assert_allclose(np.abs(np.array([vector, v]) @ vectors[:, -1]), 1)


def test_pca(draw):
    X, new = data(draw), data(draw + 10)
    model = PCA(2).fit(X)
    mean, components, variances = pca.fit_pca(X, 2)
    assert_allclose(mean, model.mean_)
    assert_allclose(variances, model.explained_variance_)
    assert_same_rows_but_for_sign(components, model.components_)
    Z = model.transform(new)
    assert_allclose(pca.pca_transform(new, mean, model.components_), Z)
    assert_allclose(pca.pca_reconstruct(Z, mean, model.components_), model.inverse_transform(Z))


def test_low_rank(draw):
    A = data(draw)
    model = TruncatedSVD(2, algorithm="arpack", random_state=0)
    assert_allclose(pca.low_rank(A, 2), model.inverse_transform(model.fit_transform(A)))
