"""The mended programs against scikit-learn, SciPy, pandas and PyTorch."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, special, stats
from sklearn import metrics, preprocessing

from solutions import debugging
from tests.support.debugging import draws, ensemble, grouped, numbered, saved, tables


def test_the_ensembles_error():
    X, y, models = ensemble(0, 6, 3, 2)
    forecast = sum(X @ W + b for W, b in models) / 2
    want = np.sqrt(metrics.mean_squared_error(y, forecast))
    assert_allclose(debugging.ensemble_error(X, y, models), want)


def test_groups_and_forecasts_against_pandas():
    pd = pytest.importorskip("pandas")
    X, groups = grouped(0, 7, 2)
    means = pd.DataFrame(X).groupby(groups).transform("mean")
    assert_allclose(debugging.centre_groups(X, groups), X - means)
    want = pd.Series(X[:, 0]).ewm(alpha=0.3).mean().shift(fill_value=0)
    assert_allclose(debugging.forecast_series(X[:, 0], 0.7), want)


def test_rescaling():
    train, test = tables(0, 5, 4, 3)
    train[:, 1] = 2
    scaler = preprocessing.MinMaxScaler().fit(train)
    for got, table in zip(debugging.rescale(train, test), (train, test)):
        assert_allclose(got, scaler.transform(table), atol=1e-12)


def test_every_balanced_list_is_equally_likely():
    rng, (X, y) = np.random.default_rng(0), numbered([0, 1, 0, 0])
    results = [debugging.balance(X, y, rng) for _ in range(600)]
    assert all((y[rows[:, 0].astype(int)] == labels).all() for rows, labels in results)
    counts = np.unique([rows[:, 0] for rows, _ in results], axis=0, return_counts=True)[1]
    assert len(counts) == 6 and stats.chisquare(counts).pvalue > 0.001


def test_the_mixture():
    X, gate, experts = draws(0, (4, 2), (2, 3), (2, 3))
    want = np.average(X @ experts, axis=1, weights=special.softmax(X @ gate, axis=1))
    assert_allclose(debugging.mix_experts(X, gate, experts), want)


def test_descent_follows_scipys_gradient():
    (X, y), w = draws(0, (7, 2), 7), np.zeros(2)
    for _ in range(5):
        w -= 0.2 * optimize.approx_fprime(w, lambda v: np.log(np.cosh(X @ v - y)).mean())
    assert_allclose(debugging.fit_in_pieces(X, y, 3, 0.2, 5), w, atol=1e-6)


def test_validation_against_pytorch_in_service():
    torch = pytest.importorskip("torch")
    X, y, checkpoints = saved(0, 5, 2, 4, 1)
    W1, W2 = map(torch.tensor, checkpoints[0])
    middle = torch.nn.Sequential(torch.nn.ReLU(), torch.nn.Dropout(0.4)).eval()
    want = torch.nn.functional.l1_loss(middle(torch.tensor(X) @ W1) @ W2, torch.tensor(y))
    got = debugging.validation_errors(X, y, checkpoints, 0.4, np.random.default_rng(0))
    assert_allclose(got, [want.item()])
