import numpy as np
from hypothesis import given, settings

from autograder.testing import as_array, as_parts, expect, numbers, require, seeds, student
from tests.support.debugging import balanced, draws, grouped, saved, tables

some = settings(max_examples=10)
ROWS, TARGETS = np.array([[1.0, 0.0], [0.0, 2.0], [1.0, 1.0]]), np.array([2.0, -1.0, 4.0])


class TestEnsembleError:
    def test_worked(self):
        """Three rows and two models"""
        models = [(np.array([[1.0], [2.0]]), 1.0), (np.array([[3.0], [-2.0]]), -1.0)]
        expect(student.ensemble_error(ROWS, TARGETS, models), np.sqrt(5 / 3))

    @some
    @given(seeds(), numbers())
    def test_offset(self, rng_seed, b):
        """A model that is always out by b has the error |b|"""
        X, W = draws(rng_seed, (3, 2), (2, 1))
        expect(student.ensemble_error(X, (X @ W).ravel(), [(W, b)]), abs(b))


class TestCentreGroups:
    def test_worked(self):
        """Two groups"""
        got = student.centre_groups(ROWS, np.array([1, 0, 1]))
        expect(got, [[0, -0.5], [0, 0], [0, 0.5]])

    @some
    @given(seeds())
    def test_centred(self, rng_seed):
        """A group has a mean of 0 afterwards"""
        X, groups = grouped(rng_seed, 5, 2)
        got = as_array(student.centre_groups(X, groups), X.shape)
        expect(got[groups == 0].mean(axis=0), [0.0, 0.0], what="the mean of group 0")


class TestRescale:
    def test_worked(self):
        """Two columns"""
        got = student.rescale(ROWS, np.array([[0.5, 5.0], [-1.0, 1.0]]))
        expect(got, ([[1, 0], [0, 1], [1, 0.5]], [[0.5, 2.5], [-1, 0.5]]))

    @some
    @given(seeds())
    def test_span(self, rng_seed):
        """Each training column runs from 0 to 1"""
        train, test = tables(rng_seed, 3, 2, 2)
        train[0] = 4
        got = as_array(as_parts(student.rescale(train, test), 2)[0], train.shape)
        expect([got.min(axis=0), got.max(axis=0)], [[0, 0], [1, 1]], what="the columns' ends")


class TestBalance:
    @some
    @given(seeds())
    def test_small(self, rng_seed):
        """Three classes, of which the rarest has two examples"""
        balanced([0, 1, 1, 2, 0, 1, 2, 2, 1], np.random.default_rng(rng_seed))

    def test_order(self):
        """The classes come mixed"""
        places = balanced([0] * 60 + [1] * 60, np.random.default_rng(0))
        require(10 <= np.sum(places[:60] < 60) <= 50, "both classes to be common in the first half")


class TestMixExperts:
    def test_worked(self):
        """Two rows and three experts"""
        gate, experts = np.log([[1, 1, 2], [3, 1, 1]]), np.array([[4.0, 8, 2], [5, 0, 10]])
        expect(student.mix_experts(np.eye(2), gate, experts), [4, 5])

    @some
    @given(seeds())
    def test_unanimous(self, rng_seed):
        """When the experts agree, the forecast is their opinion"""
        X, gate, w = draws(rng_seed, (2, 4), (4, 3), 4)
        expect(student.mix_experts(X, gate, np.column_stack([w, w, w])), X @ w)


class TestFitInPieces:
    def test_worked(self):
        """Four steps towards distant targets"""
        expect(student.fit_in_pieces(ROWS, 100 * TARGETS, 2, 0.3, 4), [0.8, -0.4])

    @some
    @given(seeds())
    def test_size(self, rng_seed):
        """The size of the pieces makes no difference"""
        X, y = draws(rng_seed, (4, 2), 4)
        whole = as_array(student.fit_in_pieces(X, y, 4, 0.1, 3), (2,))
        expect(student.fit_in_pieces(X, y, 2, 0.1, 3), whole)


class TestValidationErrors:
    def test_worked(self):
        """Two checkpoints"""
        checkpoints = [(np.eye(2), np.array([2.0, 1.0])), (-np.eye(2), np.ones(2))]
        got = student.validation_errors(ROWS, TARGETS, checkpoints, 0.25, np.random.default_rng(0))
        expect(got, [4 / 3, 7 / 3])

    @some
    @given(seeds())
    def test_twice(self, rng_seed):
        """Equal checkpoints have equal errors"""
        X, y, checkpoints = saved(rng_seed, 3, 2, 4, 1)
        got = student.validation_errors(X, y, checkpoints * 2, 0.5, np.random.default_rng(0))
        first, second = as_array(got, (2,))
        expect(second, first, what="the second error")


class TestForecastSeries:
    def test_worked(self):
        """Four days, with equal weights"""
        expect(student.forecast_series(np.array([2.0, 4.0, 9.0, 1.0]), 1.0), [0, 2, 3, 5])

    @some
    @given(numbers(), numbers(0.1, 1))
    def test_steady(self, level, decay):
        """A steady series"""
        expect(student.forecast_series(np.full(4, level), decay), [0, level, level, level])
