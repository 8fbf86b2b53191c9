"""The network solutions against scikit-learn's multilayer perceptron."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.neural_network import MLPRegressor

from solutions import network


def as_lists(model):
    return [np.vstack(pair).T.tolist() for pair in zip(model.coefs_, model.intercepts_)]


@pytest.mark.parametrize("hidden", [(3,), (4, 2)])
def test_training(hidden):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(6, 2)), rng.normal(size=6)
    # scikit-learn's loss is half of ours, so its rate is twice ours.
    model = MLPRegressor(
        hidden_layer_sizes=hidden,
        activation="tanh",
        solver="sgd",
        alpha=0,
        momentum=0,
        learning_rate_init=0.1,
        random_state=0,
    ).partial_fit(X, y)
    start = as_lists(model)
    first = np.tanh(X[0] @ model.coefs_[0] + model.intercepts_[0])[0]
    slopes = np.append(X[0], 1) * (1 - first**2)
    assert_allclose(np.append(*network.neuron_gradients(start[0][0], X[0])), [first, *slopes])

    trained, losses = network.train_network(start, X.tolist(), y.tolist(), 0.05, 5)
    for _ in range(5):
        model.partial_fit(X, y)
    assert_allclose(losses, 2 * np.array(model.loss_curve_[1:]))
    for got, want in zip(trained, as_lists(model), strict=True):
        assert_allclose(got, want)
