"""Checking: here you write the test, and are marked by the faults that it catches.

Each exercise is given a function f, which somebody claims meets a contract. Call f on inputs of
your choice, and return True if it is right and False if it is not. Your check is tried on several
right implementations, each written differently, and on several wrong ones. It must accept every
right one, or it earns 0. Its mark then grows with the wrong ones that it rejects.

Rules for every exercise here:

- Pass f only what its contract allows. An array is a NumPy array of float64 or int64, with 1 to
  1,000 entries. A number is 0, or from 0.001 to 1,000 in size. f raises nothing on such input.
- A right f leaves its arguments unchanged, except `rng`. It returns a number or a NumPy array, of
  exactly the stated shape. It may round: each number is within 1e-9 * max(1, |the true value|).
- A wrong f breaks its contract plainly on some simple input, and may be right on all the rest.
- Learn about f only by calling it. Each f is tried more than once, and a fault must be caught
  every time. A hundred calls of f are plenty, and thousands may run out of time.
- Do not use the statistics module, SciPy or scikit-learn.
"""

# Read the lesson first: docs/lessons/checking.md

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[Any]


### BEGIN SOLUTION
def _gives(want: Any, f: Callable[..., Any], *given: Any, atol: float = 1e-7) -> bool:
    """Whether f returns `want`, in its shape, and leaves its arguments as they were."""
    # f gets copies, so that there is something left to compare them with.
    passed = [np.array(value) if isinstance(value, list) else value for value in given]
    got = f(*passed)
    if not all(map(np.array_equal, passed, given)) or np.shape(got) != np.shape(want):
        return False
    # Asking for closeness, and not for the absence of a gap, also turns NaN away.
    return bool(np.allclose(got, want, rtol=1e-7, atol=atol))


### END SOLUTION


def check_huber(f: Callable[[Array, float], Array]) -> bool:
    """Say whether f(r, delta) gives the Huber loss of each residual in the 1-D array r.

    delta > 0. The loss is r^2 / 2 where |r| <= delta, and delta * (|r| - delta / 2) elsewhere.
    The result has r's shape.

    >>> bool(check_huber(lambda r, delta: r))
    False
    """
    ### BEGIN SOLUTION
    # Both branches on both sides, and the joins. A delta of 1 would hide its own absence, and one
    # of 4 puts 3 between delta and its root. Whole numbers with halves as answers show truncation.
    return _gives([12, 8, 0.125, 0, 4.5, 8, 20], f, [-5, -4, -0.5, 0, 3, 4, 7], 4.0) and _gives(
        [0.375, 0, 1.375], f, [-1, 0, 3], 0.5
    )
    ### END SOLUTION


def check_overlap(f: Callable[[Array, Array], float]) -> bool:
    """Say whether f(a, b) gives the area that two boxes share, over the area that they cover.

    A box is an array (left, bottom, right, top), anywhere in the plane, whose width and height
    are at least 0.1. The result is a number: 1 for equal boxes, and 0 for boxes that do not meet.

    >>> bool(check_overlap(lambda a, b: 0.5))
    False
    """
    ### BEGIN SOLUTION
    # The cases are the ways in which boxes can lie: across a corner, one inside the other, apart
    # along one axis, and apart along both. None is square, and the first straddles the origin.
    box = [-2.0, -1.0, 2.0, 1.0]
    others = [
        ([1, 0, 4, 2], 1 / 13),
        ([-1, -0.5, 1, 0], 1 / 8),
        ([3, 0, 5, 1], 0),
        ([3, 2, 5, 3], 0),
    ]
    return all(_gives(want, f, box, other) for other, want in others)
    ### END SOLUTION


def check_smooth(f: Callable[[Array, int], Array]) -> bool:
    """Say whether f(x, k) gives the mean of each run of k neighbours in the 1-D array x, in order.

    1 <= k <= len(x). The result has shape (len(x) - k + 1,).

    >>> bool(check_smooth(lambda x, k: x))
    False
    """
    ### BEGIN SOLUTION
    # Every k from end to end, odd and even. The steps are uneven, since on a straight line a
    # median or a midpoint equals the mean.
    x = [4, -1, 7, 3]
    means = [x, [1.5, 3, 5], [10 / 3, 3], [3.25]]
    whole = all(_gives(want, f, x, k) for k, want in enumerate(means, 1))
    return whole and _gives([1.25, 0.5], f, [0.5, 2.0, -1.0], 2)
    ### END SOLUTION


def check_clip(f: Callable[[Array, float], Array]) -> bool:
    """Say whether f(g, limit) clips the gradient g, a 1-D array, to a length of at most `limit`.

    limit > 0, and length is Euclidean. If g is no longer than the limit, the result equals g.
    Otherwise it points the same way as g, and its length is the limit.

    >>> bool(check_clip(lambda g, limit: g))
    False
    """
    ### BEGIN SOLUTION
    # (3, -4) has length 5. A limit of 4.5 is above every entry, and one of 6 is below both the
    # squared length and the sum of the sizes. So only the true length is right about both.
    cases = [
        ([3.0, -4.0], 4.5, [2.7, -3.6]),
        ([3.0, -4.0], 6.0, [3, -4]),
        ([0.0, 0.0], 2.0, [0, 0]),
    ]
    return all(_gives(want, f, g, limit) for g, limit, want in cases)
    ### END SOLUTION


def check_softplus(f: Callable[[Array], Array]) -> bool:
    """Say whether f(z) gives log(1 + e^z) for each entry of the 1-D array z.

    The result has z's shape, and is right for z out to 1,000 either way. Tiny results matter too:
    for z >= -500, the error is at most 1e-9 times the true value.

    >>> bool(check_softplus(lambda z: z))
    False
    """
    ### BEGIN SOLUTION
    # A shortcut may set in anywhere, so sweep the range. With no absolute tolerance, 0 cannot pass
    # for a tiny value. At -1000 the true value is too small for a float, and needs one again.
    z = [*np.arange(-50.0, 50.0, 0.5), -500.0, 1000.0]
    return _gives(np.logaddexp(z, 0), f, z, atol=0) and _gives([0], f, [-1000.0])
    ### END SOLUTION


def check_top(f: Callable[[Array, int], Array]) -> bool:
    """Say whether f(x, k) gives the positions of the k largest entries of the 1-D array x.

    1 <= k <= len(x). The result is an integer array of k different positions, counted from 0, in
    any order. Where equal entries compete for the last places, any of them may be chosen.

    >>> bool(check_top(lambda x, k: np.zeros(1, dtype=int)))
    False
    """
    ### BEGIN SOLUTION
    # The positions may vary, but the values at them may not. This x has a tie, negative entries
    # of great size, and its largest entry at the end.
    x = [2.0, -7.0, 2.0, -1.0, -3.0, 5.0]
    for k in (1, 2, 3, 5):
        passed = np.array(x)
        places = f(passed, k)
        if passed.tolist() != x or np.shape(places) != (k,) or len(set(places)) < k:
            return False
        if sorted(x[place] for place in places) != sorted(x)[-k:]:
            return False
    return True
    ### END SOLUTION


def check_cosine(f: Callable[[Array, Array], Array]) -> bool:
    """Say whether f(u, v) gives the gradient, with respect to u, of u . v / (|u| |v|).

    u and v are 1-D arrays of one shape, which the result has too. Each has a length of at least
    0.1. You need not derive the gradient.

    >>> bool(check_cosine(lambda u, v: u))
    False
    """

    ### BEGIN SOLUTION
    def cosine(a: Array, b: list[float]) -> float:
        return float(np.dot(a, b) / np.sqrt(np.dot(a, a) * np.dot(b, b)))

    # Differences measure the slope with no formula to get wrong. Neither length is 1, and the
    # angle is acute once and obtuse once, so that no factor or term drops out.
    u, h = [1.0, -2.0, 0.5, 3.0], 1e-5
    for v in ([2.0, 1.0, -1.0, 1.5], [-1.0, 3.0, 2.0, 0.5]):
        rises = [cosine(u + step, v) - cosine(u - step, v) for step in h * np.eye(4)]
        if not _gives(np.divide(rises, 2 * h), f, u, v):
            return False
    return True
    ### END SOLUTION


def check_disc(f: Callable[[int, Generator], Array]) -> bool:
    """Say whether f(n, rng) draws n independent points, uniformly from the disc of radius 1 at 0.

    Here n may be from 1 to 20,000, and the result has shape (n, 2). rng is a
    numpy.random.Generator, and f's only source of randomness: the same seed gives the same
    points, and another seed gives others. f may use rng in any way. A fault in the distribution
    shows clearly in 5,000 points, but perhaps only in narrow regions: it may be so symmetric that
    every quarter of the disc, or every eighth, gets its fair share.

    >>> bool(check_disc(lambda n, rng: np.zeros((1, 2))))
    False
    """
    ### BEGIN SOLUTION
    first, again, other = (f(10, np.random.default_rng(seed)) for seed in (1, 1, 2))
    if not np.array_equal(first, again) or np.array_equal(first, other):
        return False
    n = 6000
    points = f(n, np.random.default_rng(3))
    if np.shape(points) != (n, 2) or len(np.unique(points[:, 0])) < n:
        return False
    # A point's squared radius and its angle are uniform and independent, so these 2 x 16 cells are
    # equally likely. Their chi-squared has a mean of 31, and passes 100 about once in 300 million.
    squares, angles = np.sum(points**2, axis=1), np.arctan2(*points.T)
    counts = np.histogram2d(squares, angles, [2, 16], [(0, 1 + 1e-8), (-np.pi, np.pi)])[0]
    return bool(counts.sum() == n and np.sum((counts - n / 32) ** 2) / (n / 32) < 100)
    ### END SOLUTION
