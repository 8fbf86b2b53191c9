"""A callback, a generator and an object."""


def slope(f, a, b):
    """Return (f(b) - f(a)) / (b - a)."""
    ### BEGIN SOLUTION
    rise_between_ends = f(b) - f(a)
    return rise_between_ends / (b - a)
    ### END SOLUTION


def draw(n, rng):
    """Return the next n numbers of rng.random, doubled. Without: rng methods but random."""
    ### BEGIN SOLUTION
    return 2.0 * rng.random(size=(n,))
    ### END SOLUTION


class Tally:
    """A running total: `a + b` and `a + 1` are new tallies."""

    def __init__(self, total):
        self.total = total

    def __add__(self, other):
        ### BEGIN SOLUTION
        return Tally(self.total + getattr(other, "total", other))
        ### END SOLUTION
