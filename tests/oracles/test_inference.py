"""The inference solutions against SciPy and scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn import calibration, metrics, tree

from solutions import inference
from tests.support.inference import chances, counts, forecasts, labelled, sample, scored


def test_the_standard_error_and_the_bell():
    assert_allclose(inference.standard_error(sample(0, 9)), stats.sem(sample(0, 9)))
    heads = stats.binom(400, 0.3)
    got = inference.clt_probability(np.array([0, 1]), np.array([0.7, 0.3]), 400, 130.5 / 400)
    assert_allclose(got, stats.norm(heads.mean(), heads.std()).cdf(130.5))
    assert_allclose(got, heads.cdf(130), atol=0.005)


def test_the_bootstrap():
    x, rng = sample(1, 9), np.random.default_rng(0)
    want = stats.bootstrap([x], np.median, confidence_level=0.8, method="percentile", rng=rng)
    assert_allclose(inference.bootstrap_interval(x, 0.8, 9999, rng), want.confidence_interval)


def test_the_permutation_test():
    a, b = sample(2, 4), sample(3, 6) + 2

    def gap(a, b, axis):
        return abs(a.mean(axis) - b.mean(axis))

    want = stats.permutation_test([a, b], gap, alternative="greater").pvalue
    got = inference.permutation_test(a, b, 20_000, np.random.default_rng(0))
    assert_allclose(got, want, atol=0.015)


@pytest.mark.parametrize(("count", "tries"), [(10, 1000), (200, 1000), (600, 1200), (1180, 1200)])
def test_the_suites_allow_for_chance(count, tries):
    least, greatest = np.clip(chances(count / tries, tries), 0, 1)
    assert stats.binom(tries, least).sf(count - 1) + stats.binom(tries, greatest).cdf(count) < 1e-10


@pytest.mark.parametrize("levels", [None, 4])
def test_the_curve_and_its_area(levels):
    case = scored(4, 20, levels)
    want = metrics.roc_curve(*case, drop_intermediate=False)[:2]
    assert_allclose(inference.roc_curve(*case), want)
    assert_allclose(inference.auc(*case), metrics.roc_auc_score(*case))


def test_calibration():
    truth, p = forecasts(5, 60)
    shares, means = calibration.calibration_curve(truth, p, n_bins=5)
    want = np.average(abs(shares - means), weights=np.histogram(p, 5, (0, 1))[0])
    assert_allclose(inference.calibration_error(truth, p, 5), want)


def test_mutual_information():
    C = np.triu(counts(6, 3, 4))
    want = metrics.mutual_info_score(None, None, contingency=C)
    assert_allclose(inference.mutual_information(C), want)


@pytest.mark.parametrize("seed", range(3))
def test_the_best_split(seed):
    X, y = labelled(seed, 40, 3, 3)
    stump = tree.DecisionTreeClassifier(criterion="entropy", max_depth=1).fit(X, y).tree_
    bits = stump.impurity[0] - np.average(stump.impurity[1:], weights=stump.n_node_samples[1:])
    # Splits can tie, so it is their gains that must agree.
    column, threshold, gain = inference.best_split(X, y)
    assert_allclose(gain, bits * np.log(2))
    assert_allclose(gain, metrics.mutual_info_score(X[:, column] <= threshold, y))
