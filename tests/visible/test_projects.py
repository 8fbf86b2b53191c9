import numpy as np
from hypothesis import Phase, given, settings

from autograder.testing import seeds
from tests.support.projects import digit_model, expect_learning, penguin_model, read, split

# Each case trains a model, and no seed is simpler than another.
twice = settings(max_examples=2, phases=[Phase.generate])


class TestFitPenguins:
    def test_real(self, seed):
        """Real penguins: 95 % of the rows that were kept back"""
        expect_learning(penguin_model, split(*read("data/penguins.csv")), 95, seed)

    @twice
    @given(seeds())
    def test_disguised(self, rng_seed):
        """The same penguins, with the columns reordered and rescaled, and the species renumbered"""
        rng = np.random.default_rng(rng_seed)
        X, y = read("data/penguins.csv")
        X = (X * [0.1, 10, 0.01, 1])[:, rng.permutation(4)].round(3)
        expect_learning(penguin_model, split(X, (y + rng.integers(1, 3)) % 3), 90, rng_seed)


class TestFitDigits:
    def test_real(self, seed):
        """Real digits: 95 % of the images that were kept back"""
        expect_learning(digit_model, split(*read("data/digits.csv")), 95, seed)

    @settings(twice, max_examples=1)
    @given(seeds())
    def test_disguised(self, rng_seed):
        """The same digits, upside down, renumbered, and sorted by their new labels"""
        X, y = read("data/digits.csv")
        y = np.random.default_rng(rng_seed).permutation(10)[y]
        order = np.argsort(y, kind="stable")
        expect_learning(digit_model, split(X[order, ::-1], y[order]), 90, rng_seed)
