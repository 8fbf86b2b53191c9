import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.testing import (
    arrays,
    as_array,
    as_parts,
    cases,
    expect,
    formula,
    numbers,
    raises,
    require,
    seeds,
    student,
    vectors,
)
from tests.support.training import (
    batches_of,
    check_shuffled,
    expect_folds,
    labelled_data,
    regression_data,
)

some = settings(max_examples=25)
# Hours of study, and who passed.
HOURS, PASSED = np.array([[1.0], [2.0], [3.0], [6.0]]), np.array([0, 1, 0, 1])


class TestFitRidge:
    def test_worked(self):
        """The penalty shrinks a slope of 2, and the line still passes through the means"""
        X, y = np.array([[0.0], [2.0]]), np.array([1.0, 5.0])
        expect(student.fit_ridge(X, y, 1), ([1], 2))
        expect(student.fit_ridge(X, y, 3), ([0.5], 2.5))

    @some
    @given(cases(regression_data, (3, 6), (2, 3)))
    def test_level(self, case):
        """At the answer, the loss has no slope"""
        X, y, lam = case
        w, b = as_parts(student.fit_ridge(X, y, lam), 2)
        w, b = as_array(w, (X.shape[1],), what="w"), as_array(b, (), what="b")
        misses = X @ w + b - y
        expect(2 * misses.mean(), 0, atol=1e-4, what="the loss's slope for b")
        slopes = 2 * (misses @ X / len(y) + lam * w)
        expect(slopes, np.zeros(len(w)), atol=1e-3, what="the loss's slopes for w")


class TestLogisticLoss:
    def test_worked(self):
        """Four students, without a penalty and with one"""
        w = np.array([0.5])
        expect(student.logistic_loss(HOURS, PASSED, w, -1, 0), (0.5670573, [0.1324253], 0.0951993))
        expect(student.logistic_loss(HOURS, PASSED, w, -1, 2), (1.0670573, [2.1324253], 0.0951993))

    def test_confident_and_wrong(self):
        """A score of 1000 for an example of class 0 costs 1000"""
        got = student.logistic_loss(np.array([[1000.0]]), np.array([0]), np.array([1.0]), 0.0, 0.0)
        expect(got, (1000, [1000], 1))

    @some
    @given(cases(labelled_data, (2, 5), (2, 3)))
    def test_undecided(self, case):
        """With all parameters at 0, every probability is a half"""
        X, y, w, _ = case
        wanted = np.log(2), np.average(X * (0.5 - y)[:, None], axis=0), 0.5 - y.mean()
        expect(student.logistic_loss(X, y, np.zeros(len(w)), 0.0, 0.5), wanted)


class TestFitLogistic:
    def test_worked(self):
        """The first two steps for four students"""
        expect(student.fit_logistic(HOURS, PASSED, 0.5, 0.2, 1), ([0.1], 0))
        expect(student.fit_logistic(HOURS, PASSED, 0.5, 0.2, 2), ([0.1189044], -0.0147456))

    @some
    @given(cases(labelled_data, (3, 6), (2, 3)), numbers(0.1, 1))
    def test_first_step(self, case, rate):
        """The first step starts from probabilities of a half"""
        X, y, _, _ = case
        pulls = rate * (y - 0.5) / len(y)
        expect(student.fit_logistic(X, y, 0.1, rate, 1), (pulls @ X, pulls.sum()))


class TestMinibatches:
    def test_worked(self, seed):
        """Ten rows in fours make batches of 4, 4 and 2"""
        batches_of(10, 4, np.random.default_rng(seed))

    def test_seeding(self, seed):
        """The same seed gives the same batches"""
        first, second = (batches_of(40, 8, np.random.default_rng(seed)) for _ in range(2))
        require(first == second, "the same batches from the same seed")

    @settings(max_examples=10)
    @given(st.integers(30, 40), st.integers(4, 8), seeds())
    def test_shuffled(self, n, size, rng_seed):
        """Each call uses every row once, and shuffles afresh"""
        check_shuffled(n, size, rng_seed)


class TestSgdEpoch:
    def test_worked(self):
        """Four students, in a batch of three and a batch of one"""
        batches = [np.array([3, 0, 1]), np.array([2])]
        got = student.sgd_epoch(HOURS, PASSED, np.zeros(1), 0.0, 0.6, batches)
        expect(got, ([-0.9204491], -0.4401497))

    @some
    @given(cases(labelled_data, (3, 6), (2, 3)), st.integers(0, 2))
    def test_one_row(self, case, row):
        """From zero, a batch of one row moves w along that row alone"""
        X, y, w, _ = case
        got = student.sgd_epoch(X, y, np.zeros(len(w)), 0.0, 0.5, [np.array([row])])
        pull = 0.25 if y[row] else -0.25
        expect(got, (pull * X[row], pull))


class TestMomentumDescent:
    def test_worked(self):
        """Three steps down a bowl"""
        for steps, wanted in [(1, 0.8), (2, 0.46), (3, 0.062)]:
            got = student.momentum_descent(formula("2 * x"), np.array([1.0]), 0.1, 0.9, steps)
            expect(got, [wanted])

    @some
    @given(vectors(max_size=3, dtype=float), numbers(0, 0.9))
    def test_steady_slope(self, start, beta):
        """On a steady slope, the velocities are 1, then 1 + beta, then 1 + beta + beta^2"""
        got = student.momentum_descent(formula("np.ones(len(x))"), start, 0.5, beta, 3)
        expect(got, start - 0.5 * (3 + 2 * beta + beta**2))


class TestAdam:
    def test_worked(self):
        """Three steps down a bowl, with the usual settings and with others"""
        bowl, start = formula("2 * x"), np.array([1.0, -3.0])
        expect(student.adam(bowl, start, 0.4, 3), [-0.1208333, -1.8098266])
        expect(student.adam(bowl, start, 0.4, 3, 0.5, 0.75, 1.0), [0.2839884, -1.9986893])

    @some
    @given(arrays(2, dtype=float), numbers(0.1, 10), st.integers(1, 5))
    def test_steady_slope(self, start, slope, steps):
        """On a steady slope, every step has the length `rate`, however steep that slope is"""
        grad = formula("np.array([slope, -100 * slope])", slope=slope)
        expect(student.adam(grad, start, 0.25, steps), start + [-steps / 4, steps / 4])


class TestKFolds:
    def test_worked(self):
        """Eight rows in three folds"""
        wanted = [
            ([3, 4, 5, 6, 7], [0, 1, 2]),
            ([0, 1, 2, 6, 7], [3, 4, 5]),
            ([0, 1, 2, 3, 4, 5], [6, 7]),
        ]
        expect_folds(student.k_folds(8, 3), wanted)

    def test_too_many(self):
        """More folds than rows raise ValueError"""
        with raises(ValueError):
            student.k_folds(3, 5)

    @given(st.integers(1, 8))
    def test_halves(self, half):
        """With two folds, each half validates the other"""
        first, second = np.arange(half), np.arange(half, 2 * half)
        expect_folds(student.k_folds(2 * half, 2), [(second, first), (first, second)])


class TestCrossValidate:
    def test_worked(self):
        """Five points, in a fold of three and a fold of two"""
        X, y = np.array([[0.0], [1.0], [2.0], [3.0], [5.0]]), np.array([1.0, 3.0, 2.0, 6.0, 8.0])
        expect(student.cross_validate(X, y, 1.0, 2), 16.375)

    @some
    @given(numbers(), numbers())
    def test_two_rows(self, first, second):
        """With two rows, each target is the prediction for the other"""
        got = student.cross_validate(np.array([[1.0], [4.0]]), np.array([first, second]), 0.5, 2)
        expect(got, (first - second) ** 2)


class TestPrecisionRecall:
    def test_worked(self):
        """Lowering the threshold finds more, and raises more false alarms"""
        truth = np.array([1, 1, 0, 1, 0, 0, 1, 0])
        scores = np.array([0.9, 0.8, 0.7, 0.6, 0.4, 0.3, 0.2, 0.1])
        expect(student.precision_recall(truth, scores, 0.75), (1, 0.5))
        expect(student.precision_recall(truth, scores, 0.35), (0.6, 0.75))

    def test_none_flagged(self):
        """With nothing flagged, the precision is 1 and the recall is 0"""
        expect(student.precision_recall(np.array([1, 0]), np.array([0.3, 0.2]), 0.5), (1, 0))

    @given(vectors(low=0, high=1, dtype=int))
    def test_all_flagged(self, labels):
        """With everything flagged, the recall is 1 and the precision is the share of 1s"""
        truth = np.append(labels, 1)
        expect(student.precision_recall(truth, np.full(len(truth), 0.9), 0.5), (truth.mean(), 1))
