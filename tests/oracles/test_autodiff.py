import numpy as np
import pytest

from solutions.autodiff import Value


def with_values(x, y):
    shared = (x * y - 2 / x).tanh()
    return (3 - shared) ** 1.5 / (1 + y.exp()) + (2 * x).log() * shared + (-y).relu()


def with_numpy(x, y):
    shared = np.tanh(x * y - 2 / x)
    return (3 - shared) ** 1.5 / (1 + np.exp(y)) + np.log(2 * x) * shared + np.maximum(-y, 0)


@pytest.mark.parametrize("seed", range(10))
def test_against_finite_differences(seed):
    a, b = np.random.default_rng(seed).uniform([0.5, -2], [2, 2])
    x, y, h = Value(a), Value(b), 1e-6
    result = with_values(x, y)
    result.backward()
    assert result.data == pytest.approx(with_numpy(a, b))
    assert x.grad == pytest.approx((with_numpy(a + h, b) - with_numpy(a - h, b)) / (2 * h))
    assert y.grad == pytest.approx((with_numpy(a, b + h) - with_numpy(a, b - h)) / (2 * h))
