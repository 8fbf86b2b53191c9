"""The backprop solutions against SciPy, scikit-learn and finite differences."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special
from scipy.optimize import approx_fprime
from sklearn.neural_network import MLPClassifier, MLPRegressor

from solutions import backprop


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


def assert_gradient(got, f, at):
    slopes = approx_fprime(at.ravel(), lambda flat: f(flat.reshape(at.shape)))
    assert_allclose(got, slopes.reshape(at.shape), atol=1e-5)


def params_of(model):
    (W1, W2), (b1, b2) = model.coefs_, model.intercepts_
    return {"W1": W1.copy(), "b1": b1.copy(), "W2": W2.copy(), "b2": b2.copy()}


@pytest.mark.parametrize("scale", [1, 1000])
def test_probabilities(rng, scale):
    Z, y = rng.uniform(-scale, scale, (6, 4)), rng.integers(0, 4, 6)
    assert_allclose(backprop.sigmoid(Z), special.expit(Z), atol=1e-300)
    assert_allclose(backprop.softmax(Z), special.softmax(Z, axis=1))
    want = -special.log_softmax(Z, axis=1)[range(6), y].mean()
    assert_allclose(backprop.cross_entropy(Z, y)[0], want)
    assert_allclose(backprop.neuron(Z[0], Z[1], 2, np.arctan), np.arctan(np.vdot(Z[0], Z[1]) + 2))


def test_backward_steps(rng):
    X, W, b, upstream, Z = (rng.normal(size=s) for s in [(5, 2), (2, 3), 3, (5, 3), (5, 3)])
    dX, dW, db = backprop.dense_backward(X, W, upstream)
    assert_gradient(dX, lambda X: np.sum(upstream * backprop.dense_forward(X, W, b)), X)
    assert_gradient(dW, lambda W: np.sum(upstream * backprop.dense_forward(X, W, b)), W)
    assert_gradient(db, lambda b: np.sum(upstream * backprop.dense_forward(X, W, b)), b)
    assert_gradient(backprop.relu_backward(Z, upstream), lambda Z: np.sum(upstream * Z.clip(0)), Z)
    y = rng.integers(0, 3, 5)
    assert_gradient(backprop.cross_entropy(Z, y)[1], lambda Z: backprop.cross_entropy(Z, y)[0], Z)


def test_training(rng):
    X, y = rng.normal(size=(12, 2)), np.arange(12) % 3
    model = MLPClassifier(
        (4,), solver="sgd", learning_rate_init=0.2, momentum=0, alpha=0, random_state=0
    )
    start = params_of(model.partial_fit(X, y, classes=range(3)))
    assert_allclose(backprop.softmax(backprop.two_layer_forward(X, start)), model.predict_proba(X))
    for _ in range(5):
        model.partial_fit(X, y)
    trained, losses = backprop.train_two_layer(X, y, start, 0.2, 5)
    assert_allclose(losses, model.loss_curve_[1:])
    for name, want in params_of(model).items():
        assert_allclose(trained[name], want)


def test_mlp_forward(rng):
    X = rng.normal(size=(8, 3))
    model = MLPRegressor(hidden_layer_sizes=(5, 4, 6), random_state=0).partial_fit(X, X[:, :2])
    layers = list(zip(model.coefs_, model.intercepts_))
    assert_allclose(backprop.mlp_forward(X, layers), model.predict(X))
