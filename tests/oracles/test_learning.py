"""The learning solutions against SciPy and scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime, linprog
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.linear_model import RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier

from solutions import learning


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


def test_split_is_a_partition(rng):
    y = np.arange(30)
    X_train, X_test, y_train, y_test = learning.train_test_split(y[:, None] * 2, y, 7, rng)
    assert len(y_test) == 7
    assert sorted([*y_train, *y_test]) == list(y)
    assert_array_equal(np.vstack([X_train, X_test])[:, 0], 2 * np.append(y_train, y_test))


def test_metrics(rng):
    truth, predicted = rng.integers(0, 4, (2, 50))
    assert learning.accuracy(truth, predicted) == metrics.accuracy_score(truth, predicted)
    want = metrics.confusion_matrix(truth, predicted, labels=range(5))
    assert_array_equal(learning.confusion_matrix(truth, predicted, 5), want)


def test_neighbours(rng):
    X, y, Q = rng.normal(size=(30, 3)), rng.integers(0, 4, 30), rng.normal(size=(20, 3))
    model = KNeighborsClassifier(4).fit(X, y)
    assert_array_equal(learning.knn_predict(X, y, Q, 4), model.predict(Q))
    assert_allclose(learning.novelty_scores(X, Q, 4), model.kneighbors(Q)[0].mean(axis=1))


def test_linear_models(rng):
    X, y = rng.normal(size=(30, 3)), rng.choice([-1, 1], 30)
    model = RidgeClassifier().fit(X, y)
    got = learning.linear_classify(X, model.coef_.ravel(), model.intercept_[0])
    assert_array_equal(got, model.predict(X))

    def loss(point):
        return metrics.hinge_loss(y, X @ point[:3] + point[3]) + 0.3 * np.sum(point[:3] ** 2)

    point = rng.normal(size=4)
    got, dw, db = learning.svm_loss(X, y, point[:3], point[3], 0.3)
    assert_allclose(got, loss(point))
    assert_allclose([*dw, db], approx_fprime(point, loss), atol=1e-6)


def test_kmeans(rng):
    X = rng.normal(size=(60, 2))
    model = KMeans(3, init=X[:3], n_init=1, max_iter=2, tol=0).fit(X)
    centers, labels = learning.kmeans(X, X[:3], 2)
    assert_allclose(centers, model.cluster_centers_)
    assert_array_equal(labels, model.labels_)


def test_self_train_grows_a_minimum_spanning_forest(rng):
    X, y = rng.normal(size=(25, 2)), np.append([0, 1, 2], np.full(22, -1))
    graph = cdist(X, X)
    graph[:3, :3] = 1e-6  # join the labelled rows first, then cut them apart again
    tree = minimum_spanning_tree(graph).toarray()
    tree[:3, :3] = 0
    assert_array_equal(learning.self_train(X, y), connected_components(tree, directed=False)[1])


def test_value_iteration_solves_the_linear_program(rng):
    P, R = rng.dirichlet(np.ones(4), (4, 3)), rng.uniform(-100, 100, (4, 3))
    constraints = (0.9 * P - np.eye(4)[:, None]).reshape(-1, 4)
    best = linprog(np.ones(4), constraints, -R.ravel(), bounds=(None, None)).x
    values, policy = learning.value_iteration(P, R, 0.9)
    assert_allclose(values, best)
    states = np.arange(4)
    assert_allclose(np.linalg.solve(np.eye(4) - 0.9 * P[states, policy], R[states, policy]), best)
