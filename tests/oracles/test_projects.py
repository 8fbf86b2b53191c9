"""The projects' data against its source, and their solutions on the held-out rows."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.datasets import load_digits
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neural_network import MLPClassifier

from solutions import projects
from tests.support.projects import accuracy, read


def test_the_digits_are_split_with_no_row_changed_or_shared():
    X, y = load_digits(return_X_y=True)
    private = np.arange(len(y)) % 3 == 2
    for name, rows in [("data/digits.csv", ~private), ("tests/hidden/data/digits.csv", private)]:
        assert_array_equal(np.column_stack(read(name)), np.column_stack([X, y])[rows])


def test_the_penguins_are_split_with_no_row_shared():
    public, private = read("data/penguins.csv"), read("tests/hidden/data/penguins.csv")
    assert np.bincount(np.append(public[1], private[1])).tolist() == [151, 68, 123]
    assert not set(map(tuple, public[0])) & set(map(tuple, private[0]))


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("name", ["penguins", "digits"])
def test_the_solutions_reach_the_goal_on_held_out_rows(name, seed):
    rng = np.random.default_rng(seed)
    X, y = read(f"data/{name}.csv")
    rows = rng.permutation(len(y))[: len(y) * 9 // 10]
    model = getattr(projects, f"fit_{name}")(X[rows], y[rows], rng)
    layers = [model] if name == "penguins" else model
    assert accuracy(layers, *read(f"tests/hidden/data/{name}.csv")) >= 0.95


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_models_are_scored_as_scikit_learn_scores_them():
    X, y = read("data/digits.csv")
    deep = MLPClassifier((20, 15), max_iter=8, random_state=0).fit(X, y)
    assert accuracy(list(zip(deep.coefs_, deep.intercepts_)), X, y) == deep.score(X, y)
    X, y = read("data/penguins.csv")
    flat = LinearDiscriminantAnalysis().fit(X, y)
    assert accuracy([(flat.coef_.T, flat.intercept_)], X, y) == flat.score(X, y)
