"""The real data are public, so the ordinary cases are tasks made from the course's seed.

Those are a little easier than the real data: a method that reaches the goal there does here too.
"""

import numpy as np
import pytest

from autograder.testing import varied
from tests.support.projects import digit_model, expect_learning, penguin_model, read

GOAL = 93
# One case for each, so that a weaker model earns a share of the marks.
each_level = pytest.mark.parametrize("percent", [70, 85, GOAL])
PIXELS = np.indices((8, 8)).reshape(2, 64).T
STROKE_ENDS = np.array([[row, column] for row in (1, 3.5, 6) for column in (1.5, 3.5, 5.5)])


def species(seed):
    """Three clouds at the corners of a triangle, stretched, turned, and put in mixed units."""
    rng = np.random.default_rng(seed)
    corners = np.exp(1j * (2 * np.pi * np.arange(3) / 3 + rng.uniform(-0.2, 0.2, 3)))
    centres = np.column_stack([corners.real, corners.imag, np.zeros((3, 2))])
    y = rng.permutation(np.repeat(rng.permutation(3), [240, 190, 110]))
    X = rng.uniform(3.6, 4.2) * centres[y] + rng.normal(size=(len(y), 4))
    X = X * rng.uniform(0.8, 1.5, 4) @ np.linalg.qr(rng.normal(size=(4, 4))).Q
    X = ((X + rng.uniform(15, 40, 4)) * rng.permutation([0.3, 1, 5, 150])).round(2)
    given = rng.integers(150, 250)
    return X[:given], y[:given], X[given:], y[given:]


def ink(strokes):
    """Images, from 0 to 1, of straight strokes in an array of shape (images, strokes, 2, 2)."""
    along = np.linspace(0, 1, 7)[:, None]
    dots = strokes[:, :, :1] * (1 - along) + strokes[:, :, 1:] * along
    dots = dots.reshape(len(strokes), -1, 2)
    squares = (dots**2).sum(axis=2, keepdims=True) - 2 * dots @ PIXELS.T + (PIXELS**2).sum(axis=1)
    return np.exp(-squares.min(axis=1) / 0.8)


def symbols(seed):
    """Ten unlike symbols of three strokes each, written with a shaky hand."""
    rng = np.random.default_rng(seed)
    alphabet = np.zeros((0, 3, 2, 2))
    while len(alphabet) < 10:
        symbol = STROKE_ENDS[np.array([[rng.choice(9, 2, replace=False) for _ in range(3)]])]
        if not len(alphabet) or np.linalg.norm(ink(alphabet) - ink(symbol), axis=1).min() > 2.6:
            alphabet = np.concatenate([alphabet, symbol])
    y = rng.permutation(1400) % 10
    shakes = rng.normal(0, 0.35, (len(y), 3, 2, 2)) + rng.normal(0, 0.2, (len(y), 1, 1, 2))
    X = (16 * ink(alphabet[y] + shakes)).round()
    X[:, [0, 56]] = 0  # as in the real digits, some pixels are always blank
    given = rng.integers(850, 1000)
    return X[:given], y[:given], X[given:], y[given:]


def held_out(name, seed):
    """All the public rows, shuffled, and the private ones."""
    X, y = read(f"data/{name}.csv")
    order = np.random.default_rng(seed).permutation(len(y))
    return X[order], y[order], *read(f"tests/hidden/data/{name}.csv")


def expect_both_numberings(model, task, percent, seed):
    """Fixed weights might suit one numbering of the classes by luck, but never two."""
    X, y, new_X, new_y = task
    for shift in (0, 1):
        names = np.roll(np.unique(y), shift)
        expect_learning(model, (X, names[y], new_X, names[new_y]), percent, seed)


class TestFitPenguins:
    @varied
    @each_level
    @pytest.mark.parametrize("task", range(2))
    def test_made_up(self, task, percent, seed):
        """Made-up species"""
        expect_both_numberings(penguin_model, species([seed, task, percent]), percent, seed)

    def test_held_out(self, seed):
        """Real penguins that are not in the public file"""
        expect_learning(penguin_model, held_out("penguins", seed), GOAL, seed)


class TestFitDigits:
    @varied
    @each_level
    def test_made_up(self, percent, seed):
        """Made-up symbols"""
        expect_both_numberings(digit_model, symbols([seed, percent]), percent, seed)

    def test_held_out(self, seed):
        """Real digits that are not in the public file"""
        expect_learning(digit_model, held_out("digits", seed), GOAL, seed)
