import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.testing import agree, cases, expect, numbers, require, seeds, varied
from tests.support.debugging import balanced, draws, ensemble, grouped, integers, saved, tables

some = settings(max_examples=25)


class TestEnsembleError:
    @varied
    @some
    @given(cases(ensemble, (2, 6), (1, 3), (1, 3)))
    def test_generated(self, case):
        """Generated data and models"""
        agree("ensemble_error", *case)

    @pytest.mark.parametrize("sizes", [(1, 1, 1), (1, 3, 2), (3, 3, 3)])
    def test_sizes(self, sizes, seed):
        """Integer data, with one row or with sizes that are all alike"""
        X, y, models = ensemble(seed, *sizes)
        agree("ensemble_error", *integers(X, y), models)


class TestCentreGroups:
    @varied
    @some
    @given(cases(grouped, (5, 8), (2, 3)))
    def test_generated(self, case):
        """Generated counts"""
        agree("centre_groups", *case)

    def test_names(self, seed):
        """Temperatures, in groups with any numbers"""
        agree("centre_groups", *draws(seed, (6, 2)), np.array([40, -3, 7, 40, -3, 40]))

    def test_large(self, seed):
        """Large counts"""
        X, groups = grouped(seed, 7, 2)
        agree("centre_groups", X + 10**8, groups)


class TestRescale:
    @varied
    @some
    @given(cases(tables, (3, 5), (2, 4), (2, 3)))
    def test_generated(self, case):
        """Generated tables"""
        agree("rescale", *case)

    def test_constant(self):
        """A column that is constant in the training rows"""
        agree("rescale", np.array([[4, 1], [4, 3], [4, 8]]), np.array([[7, 2], [2, 9]]))

    def test_one_row(self, seed):
        """Integers, with one test row"""
        agree("rescale", *integers(*tables(seed, 4, 1, 3)))


class TestBalance:
    @varied
    @some
    @given(seeds(), st.lists(st.integers(4, 7), min_size=2, max_size=3))
    def test_generated(self, rng_seed, counts):
        """Generated classes"""
        rng = np.random.default_rng(rng_seed)
        balanced(rng.permutation(np.repeat([3, 0, 8][: len(counts)], counts)), rng)

    def test_chance(self, seed):
        """The choice and the order are random"""
        places = balanced([0] * 900 + [1] * 300, np.random.default_rng(seed))
        # Each count has a mean of 150, and a standard deviation of at most 7.1.
        require(100 < np.sum(places < 450) < 200, "early and late rows to be chosen alike")
        require(100 < np.sum(places[:300] < 900) < 200, "the classes to be mixed")
        rises = np.diff(places[places >= 900]) > 0
        require(100 < rises.sum() < 200, "each class's examples to be in a random order")

    def test_seeds(self, seed):
        """The seed decides the result"""
        labels = [0] * 30 + [1] * 20
        first, again, other = (
            balanced(labels, np.random.default_rng([seed, n])) for n in (0, 0, 1)
        )
        expect(again, first, what="the choice, with the same seed,")
        require((other != first).any(), "another seed to give another result")

    @pytest.mark.parametrize("labels", [[5], [2, 2, 2], [1, 0, 1, 1]])
    def test_few(self, labels, seed):
        """One class, or a class with one example"""
        balanced(labels, np.random.default_rng(seed))


def panel(seed, n, d, e):
    return draws(seed, (n, d), (d, e), (d, e))


class TestMixExperts:
    @varied
    @some
    @given(cases(panel, (2, 4), (1, 3), (2, 4)))
    def test_generated(self, case):
        """Generated rows and experts"""
        agree("mix_experts", *case)

    def test_extreme(self, seed):
        """Scores far from 0"""
        gate = np.array([[1000, 999, -1000], [-998, -1000, -999]])
        agree("mix_experts", np.eye(2, dtype=np.int64), gate, *draws(seed, (2, 3)))

    @pytest.mark.parametrize("sizes", [(1, 2, 3), (3, 2, 1)])
    def test_single(self, sizes, seed):
        """One row, or one expert"""
        agree("mix_experts", *panel(seed, *sizes))


def descent(seed, pieces, size, d, steps):
    return *draws(seed, (pieces * size, d), pieces * size), size, 0.2, steps


class TestFitInPieces:
    @varied
    @some
    @given(cases(descent, (2, 3), (1, 3), (1, 3), (2, 5)))
    def test_generated(self, case):
        """Generated data"""
        agree("fit_in_pieces", *case)

    @pytest.mark.parametrize("size", [3, 20])
    def test_uneven(self, size, seed):
        """Integer data, in pieces that do not come out even"""
        agree("fit_in_pieces", *integers(*draws(seed, (7, 2), 7)), size, 0.001, 3)

    @pytest.mark.parametrize("steps", [0, 1, 30])
    def test_steps(self, steps, seed):
        """No steps, one, and many"""
        agree("fit_in_pieces", *descent(seed, 2, 2, 2, steps))


class TestValidationErrors:
    @varied
    @some
    @given(cases(saved, (3, 5), (2, 3), (3, 5), (1, 3)), numbers(0.1, 0.8))
    def test_generated(self, case, rate):
        """Generated checkpoints"""
        agree("validation_errors", *case, rate, np.random.default_rng(1))

    @pytest.mark.parametrize("rate", [0, 0.99])
    def test_rates(self, rate, seed):
        """Integer data, and the ends of the range of rates"""
        X, y, checkpoints = saved(seed, 4, 2, 3, 2)
        agree("validation_errors", *integers(X, y), checkpoints, rate, np.random.default_rng(seed))


class TestForecastSeries:
    @varied
    @some
    @given(cases(draws, (3, 8)), numbers(0.1, 1))
    def test_generated(self, case, decay):
        """Generated series"""
        agree("forecast_series", *case, decay)

    @pytest.mark.parametrize(("days", "decay"), [(1, 0.5), (2, 1), (100, 0.1), (100, 0.95)])
    def test_lengths(self, days, decay, seed):
        """Short and long series of integers"""
        agree("forecast_series", *integers(*draws(seed, days)), decay)
