from autograder.testing import mistake
from solutions.tools import Tally


@mistake("slope")
def rise_only(f, a, b):
    """This is the rise; it still has to be divided by the run."""
    return f(b) - f(a)


@mistake("draw")
def not_doubled(n, rng):
    """These draws are not doubled."""
    return rng.random(n)


@mistake("Tally.add")
class Multiplies(Tally):
    """This multiplies the totals."""

    def __add__(self, other):
        return Tally(self.total * getattr(other, "total", other))
