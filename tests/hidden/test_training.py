import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.testing import (
    agree,
    cases,
    expect,
    expect_frequencies,
    formula,
    numbers,
    raises,
    reference,
    seeds,
    student,
    varied,
)
from tests.support.training import (
    batches_of,
    check_shuffled,
    expect_folds,
    labelled_data,
    regression_data,
)

some = settings(max_examples=30)
WHOLE_X = np.array([[2, -1], [0, 3], [-3, 1], [1, 1], [4, -2], [2, 2]])
WHOLE_Y = np.array([5, -2, 1, 4, 3, 7])
LABELS = np.array([1, 0, 0, 1, 1, 1])
SLOPE = formula("np.sin(x) + np.sum(x) / 4 - 1")


def point(seed, size):
    return np.random.default_rng(seed).uniform(-4, 4, size).round(2)


def epoch(seed, count, size, columns):
    """Arguments for sgd_epoch, with `count` batches of one size."""
    batches = np.random.default_rng([seed, 1]).permutation(count * size).reshape(count, size)
    return *labelled_data(seed, count * size, columns), 0.1 + seed % 9 / 10, list(batches)


def scored(seed, *counts):
    """So many hits, false alarms, misses and right rejections, with no score on the threshold."""
    rng = np.random.default_rng(seed)
    kinds = rng.permutation(np.repeat(range(4), counts))
    threshold = round(rng.uniform(0.3, 0.7), 2)
    scores = threshold + np.where(kinds < 2, 1, -1) * rng.uniform(0.02, 0.29, len(kinds))
    return 1 - kinds % 2, scores.round(2), threshold


class TestFitRidge:
    def test_integers(self):
        """Integer arrays, with a whole penalty and with a fraction"""
        agree("fit_ridge", WHOLE_X, WHOLE_Y, 2)
        agree("fit_ridge", WHOLE_X, WHOLE_Y, 0.3)

    def test_dependent_columns(self, seed):
        """Columns that repeat, are constant, or outnumber the rows"""
        agree("fit_ridge", WHOLE_X[:, [0, 0, 1]] / 1, WHOLE_Y / 1, 0.5)
        agree("fit_ridge", np.column_stack([WHOLE_X, np.full(6, 3.0)]), WHOLE_Y / 1, 0.5)
        agree("fit_ridge", *regression_data(seed, 3, 5))

    @pytest.mark.parametrize("shape", [(4, 1), (1, 2)])
    def test_length_one(self, shape, seed):
        """A single column or row"""
        agree("fit_ridge", *regression_data(seed, *shape))


class TestLogisticLoss:
    @varied
    @some
    @given(cases(labelled_data, (3, 7), (2, 4)), numbers(0.05, 1))
    def test_generated(self, case, lam):
        """Generated data, parameters and penalties"""
        agree("logistic_loss", *case, lam)

    def test_integers(self):
        """Integer arrays and parameters"""
        agree("logistic_loss", WHOLE_X, LABELS, np.array([1, -1]), 1, 0)
        agree("logistic_loss", WHOLE_X, LABELS, np.array([1, -1]), 0.5, 0.25)

    @pytest.mark.parametrize("size", [45.0, 990.0])
    def test_far_out(self, size):
        """Very large scores of either sign, right and wrong"""
        X = np.array([[size], [size], [-size], [-size]])
        agree("logistic_loss", X, np.array([1, 0, 1, 0]), np.array([1.0]), 2.0, 0.0)

    @pytest.mark.parametrize("shape", [(4, 1), (1, 2)])
    def test_length_one(self, shape, seed):
        """A single column or row"""
        agree("logistic_loss", *labelled_data(seed, *shape), 0.3)


class TestFitLogistic:
    @varied
    @some
    @given(cases(labelled_data, (4, 7), (2, 3)), numbers(0.05, 0.4), st.integers(2, 8))
    def test_generated(self, case, lam, steps):
        """Generated data, penalties and numbers of steps"""
        agree("fit_logistic", *case[:2], lam, 0.9 - lam, steps)

    def test_integers(self):
        """Integer arrays, and no penalty"""
        agree("fit_logistic", WHOLE_X, LABELS, 0, 0.3, 4)

    def test_no_steps(self):
        """No steps leave everything at zero"""
        expect(student.fit_logistic(WHOLE_X / 2, LABELS, 0.1, 0.5, 0), ([0, 0], 0))

    def test_small_steps(self):
        """Many tiny steps are all taken"""
        agree("fit_logistic", WHOLE_X / 2, LABELS, 0.1, 2e-7, 150)


class TestMinibatches:
    @varied
    @some
    @given(st.integers(4, 6), st.integers(7, 9), st.integers(1, 6), seeds())
    def test_generated(self, full, size, left, rng_seed):
        """Generated sizes: each call uses every row once, and shuffles afresh"""
        check_shuffled(full * size + left, size, rng_seed)

    def test_exact_fit(self, seed):
        """No empty batch follows when the size divides n"""
        batches_of(12, 4, np.random.default_rng(seed))
        batches_of(3, 1, np.random.default_rng(seed))

    def test_one_batch(self, seed):
        """A size of n or more gives a single batch"""
        for n, size in [(5, 5), (3, 8), (1, 1)]:
            batches_of(n, size, np.random.default_rng(seed))

    def test_fair(self, seed):
        """Every way of sharing out the rows is equally likely"""
        rng = np.random.default_rng(seed)
        pairs = [list(pair) for pair in itertools.combinations(range(4), 2)]
        firsts = [pairs.index(batches_of(4, 2, rng)[0]) for _ in range(200)]
        expect_frequencies(firsts, np.full(6, 1 / 6))


class TestSgdEpoch:
    @varied
    @some
    @given(cases(epoch, (2, 4), (2, 3), (2, 3)))
    def test_generated(self, case):
        """Generated data and batches"""
        agree("sgd_epoch", *case)

    def test_uneven(self, seed):
        """Batches of different sizes"""
        batches = [np.array([5, 0, 3]), np.array([6, 1, 4]), np.array([2])]
        agree("sgd_epoch", *labelled_data(seed, 7, 2), 0.4, batches)

    def test_integers(self):
        """Integer arrays and parameters"""
        batches = [np.array([4, 1, 2]), np.array([0, 5, 3])]
        agree("sgd_epoch", WHOLE_X, LABELS, np.array([1, -1]), 2, 0.5, batches)


class TestMomentumDescent:
    def test_integers(self):
        """A start that is an array of integers"""
        agree("momentum_descent", SLOPE, WHOLE_Y[:3], 0.25, 0.5, 3)

    def test_no_momentum(self, seed):
        """With beta = 0 this is plain descent"""
        agree("momentum_descent", SLOPE, point(seed, 2), 0.25, 0, 4)

    def test_exact_count(self):
        """Exactly the steps asked for: none, or on through a point where the gradient is 0"""
        expect(student.momentum_descent(SLOPE, np.array([1.5, -2.0]), 0.1, 0.9, 0), [1.5, -2])
        expect(student.momentum_descent(formula("x"), np.array([4.0]), 1.0, 0.5, 2), [-2])


class TestAdam:
    def test_betas(self, seed):
        """Other values of beta1 and beta2"""
        agree("adam", SLOPE, point(seed, 3), 0.3, 5, 0.6, 0.8)

    def test_eps(self):
        """Gradients that are tiny or 0, and another eps"""
        agree("adam", formula("x / 1e7"), np.array([2.0, 0.0, -0.5]), 0.2, 3)
        agree("adam", SLOPE, np.array([2.0, -0.5]), 0.2, 3, 0.9, 0.999, 0.25)

    def test_integers(self):
        """A start that is an array of integers"""
        agree("adam", SLOPE, WHOLE_Y[:3], 0.25, 3)

    def test_no_steps(self):
        """No steps leave the point where it is"""
        expect(student.adam(SLOPE, np.array([1.5, -2.0]), 0.1, 0), [1.5, -2])


def agree_on_folds(n, k):
    expect_folds(student.k_folds(n, k), reference.k_folds(n, k))


class TestKFolds:
    @varied
    @some
    @given(st.integers(3, 7), st.integers(2, 9))
    def test_generated(self, k, size):
        """Generated folds of equal size"""
        agree_on_folds(k * size, k)

    def test_uneven(self):
        """The larger folds come first"""
        for n, k in [(11, 4), (13, 5), (14, 8)]:
            agree_on_folds(n, k)

    def test_leave_one_out(self):
        """As many folds as rows"""
        agree_on_folds(4, 4)
        agree_on_folds(2, 2)

    @pytest.mark.parametrize(("n", "k"), [(6, 1), (6, 0), (6, -2), (4, 5), (1, 1)])
    def test_impossible(self, n, k):
        """Too few or too many folds raise ValueError"""
        with raises(ValueError):
            student.k_folds(n, k)

    def test_one_spare(self):
        """A single spare row goes to the first fold"""
        agree_on_folds(10, 3)
        agree_on_folds(7, 2)


class TestCrossValidate:
    def test_uneven(self, seed):
        """Folds of different sizes count equally"""
        agree("cross_validate", *regression_data(seed, 8, 2), 3)

    def test_leave_one_out(self, seed):
        """As many folds as rows"""
        agree("cross_validate", *regression_data(seed, 5, 1), 5)

    def test_integers(self):
        """Integer arrays"""
        agree("cross_validate", WHOLE_X, WHOLE_Y, 1, 2)


class TestPrecisionRecall:
    @varied
    @some
    @given(cases(scored, (1, 5), (1, 5), (1, 5), (1, 5)))
    def test_generated(self, case):
        """Generated labels, scores and thresholds"""
        agree("precision_recall", *case)

    def test_on_the_threshold(self):
        """A score that equals the threshold is flagged"""
        expect(student.precision_recall(LABELS, np.array([3, 3, 1, 5, 2, 0]), 3), (2 / 3, 0.5))

    def test_none_flagged(self, seed):
        """Nothing is flagged"""
        expect(student.precision_recall(*scored(seed, 0, 0, 2, 3)), (1, 0))

    def test_no_hits(self, seed):
        """Everything that is flagged is a false alarm"""
        expect(student.precision_recall(*scored(seed, 0, 2, 1, 2)), (0, 0))

    def test_no_negatives(self, seed):
        """Every truth is 1"""
        expect(student.precision_recall(*scored(seed, 1, 0, 3, 0)), (1, 0.25))
