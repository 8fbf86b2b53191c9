"""The training solutions against SciPy and scikit-learn."""

from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, special
from sklearn import linear_model, metrics, model_selection
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer
from sklearn.utils import gen_batches

from solutions import training


@pytest.fixture(params=range(2))
def data(request):
    rng = np.random.default_rng(request.param)
    X = rng.normal(0.5, 1, (30, 3))
    y = X @ [1, -2, 0.5] + rng.normal(size=30)
    return SimpleNamespace(X=X, y=y, labels=(y > 0).astype(int), rng=rng)


def test_ridge_and_its_validation(data):
    # scikit-learn weighs its penalty against a sum, so its alpha is lam times the rows fitted.
    model = linear_model.Ridge(alpha=30 * 0.4).fit(data.X, data.y)
    fitted = np.append(*training.fit_ridge(data.X, data.y, 0.4))
    assert_allclose(fitted, [*model.coef_, model.intercept_])
    scores = model_selection.cross_val_score(
        linear_model.Ridge(alpha=24 * 0.4), data.X, data.y, cv=5, scoring="neg_mean_squared_error"
    )
    assert_allclose(training.cross_validate(data.X, data.y, 0.4, 5), -scores.mean())


def test_logistic_regression(data):
    def loss(theta):
        p = special.expit(data.X @ theta[:3] + theta[3])
        return metrics.log_loss(data.labels, p) + 0.1 * theta[:3] @ theta[:3]

    theta = data.rng.normal(size=4)
    got, dw, db = training.logistic_loss(data.X, data.labels, theta[:3], theta[3], 0.1)
    assert_allclose([got, *dw, db], [loss(theta), *optimize.approx_fprime(theta, loss)], atol=1e-5)
    model = linear_model.LogisticRegression(C=1 / (2 * 30 * 0.1), tol=1e-10)
    model.fit(data.X, data.labels)
    fitted = np.append(*training.fit_logistic(data.X, data.labels, 0.1, 1, 500))
    assert_allclose(fitted, np.append(model.coef_, model.intercept_), atol=1e-5)


def test_an_epoch_of_single_rows(data):
    model = linear_model.SGDClassifier(
        "log_loss", penalty=None, learning_rate="constant", eta0=0.2, shuffle=False
    ).partial_fit(data.X, data.labels, classes=[0, 1])
    batches = list(np.arange(30)[:, None])
    fitted = np.append(*training.sgd_epoch(data.X, data.labels, np.zeros(3), 0, 0.2, batches))
    assert_allclose(fitted, np.append(model.coef_, model.intercept_))


def test_optimisers(data):
    def walk(kind, **settings):
        points = [data.X[0].copy()]
        optimiser = kind(points, learning_rate_init=0.1, **settings)
        for _ in range(20):
            optimiser.update_params(points, [np.sinh(points[0])])
        return points[0]

    got = training.momentum_descent(np.sinh, data.X[0], 0.1, 0.8, 20)
    assert_allclose(got, walk(SGDOptimizer, momentum=0.8, nesterov=False))
    # scikit-learn adds eps before it corrects v, so the two agree only without one.
    assert_allclose(
        training.adam(np.sinh, data.X[0], 0.1, 20, eps=0), walk(AdamOptimizer, epsilon=0)
    )


@pytest.mark.parametrize(("n", "k"), [(10, 5), (11, 4), (3, 3)])
def test_folds_and_batches(n, k):
    splits = model_selection.KFold(k).split(np.arange(n))
    for got, want in zip(training.k_folds(n, k), splits, strict=True):
        assert_array_equal(got[0], want[0])
        assert_array_equal(got[1], want[1])
    sizes = [len(batch) for batch in training.minibatches(n, k, np.random.default_rng(0))]
    assert sizes == [part.stop - part.start for part in gen_batches(n, k)]


def test_precision_and_recall(data):
    scores = data.X[:, 0]
    for *want, threshold in zip(*metrics.precision_recall_curve(data.labels, scores)):
        assert_allclose(training.precision_recall(data.labels, scores, threshold), want)
