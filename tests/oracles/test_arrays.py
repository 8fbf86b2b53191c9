"""The arrays solutions against NumPy's own shortcuts, SciPy and scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits
from sklearn.preprocessing import label_binarize, normalize

from solutions import arrays


def test_images_flatten_as_the_digits_do():
    digits = load_digits()
    assert_array_equal(arrays.flatten_images(digits.images), digits.data)
    X, y = arrays.split_table(np.column_stack([digits.data, digits.target]))
    assert_array_equal(X, digits.data)
    assert_array_equal(y, digits.target)


@pytest.mark.parametrize("seed", range(3))
def test_tables(seed):
    rng = np.random.default_rng(seed)
    A, B, labels = rng.normal(size=(9, 4)), rng.normal(size=(5, 4)), rng.integers(0, 4, 9)
    assert_allclose(arrays.differences(A[0]), np.diff(A[0]))
    assert_allclose(arrays.pick_from_rows(A, labels), np.choose(labels, A.T))
    outside = np.ma.masked_outside(A[:, 2], -0.5, 1).mask
    assert_allclose(arrays.rows_between(A, 2, -0.5, 1), np.delete(A, outside, axis=0))
    assert_allclose(arrays.replace_negatives(A, 7), np.ma.masked_less(A, 0).filled(7))
    assert_allclose(arrays.column_ranges(A), np.ptp(A, axis=0))
    assert_allclose(arrays.row_shares(abs(A)), normalize(abs(A), "l1"))
    assert_allclose(arrays.one_hot(labels, 4), label_binarize(labels, classes=range(4)))
    assert_allclose(arrays.squared_distances(A, B), cdist(A, B, "sqeuclidean"))
