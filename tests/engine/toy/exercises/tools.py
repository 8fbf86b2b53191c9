"""A callback, a generator and an object."""


def slope(f, a, b):
    """Return (f(b) - f(a)) / (b - a)."""
    # TODO
    raise NotImplementedError


def draw(n, rng):
    """Return the next n numbers of rng.random, doubled. Without: rng methods but random."""
    # TODO
    raise NotImplementedError


class Tally:
    """A running total: `a + b` and `a + 1` are new tallies."""

    def __init__(self, total):
        self.total = total

    def __add__(self, other):
        # TODO
        raise NotImplementedError
