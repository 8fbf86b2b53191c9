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


def check_huber(f: Callable[[Array, float], Array]) -> bool:
    """Say whether f(r, delta) gives the Huber loss of each residual in the 1-D array r.

    delta > 0. The loss is r^2 / 2 where |r| <= delta, and delta * (|r| - delta / 2) elsewhere.
    The result has r's shape.

    >>> bool(check_huber(lambda r, delta: r))
    False
    """
    # TODO
    raise NotImplementedError


def check_overlap(f: Callable[[Array, Array], float]) -> bool:
    """Say whether f(a, b) gives the area that two boxes share, over the area that they cover.

    A box is an array (left, bottom, right, top), anywhere in the plane, whose width and height
    are at least 0.1. The result is a number: 1 for equal boxes, and 0 for boxes that do not meet.

    >>> bool(check_overlap(lambda a, b: 0.5))
    False
    """
    # TODO
    raise NotImplementedError


def check_smooth(f: Callable[[Array, int], Array]) -> bool:
    """Say whether f(x, k) gives the mean of each run of k neighbours in the 1-D array x, in order.

    1 <= k <= len(x). The result has shape (len(x) - k + 1,).

    >>> bool(check_smooth(lambda x, k: x))
    False
    """
    # TODO
    raise NotImplementedError


def check_clip(f: Callable[[Array, float], Array]) -> bool:
    """Say whether f(g, limit) clips the gradient g, a 1-D array, to a length of at most `limit`.

    limit > 0, and length is Euclidean. If g is no longer than the limit, the result equals g.
    Otherwise it points the same way as g, and its length is the limit.

    >>> bool(check_clip(lambda g, limit: g))
    False
    """
    # TODO
    raise NotImplementedError


def check_softplus(f: Callable[[Array], Array]) -> bool:
    """Say whether f(z) gives log(1 + e^z) for each entry of the 1-D array z.

    The result has z's shape, and is right for z out to 1,000 either way. Tiny results matter too:
    for z >= -500, the error is at most 1e-9 times the true value.

    >>> bool(check_softplus(lambda z: z))
    False
    """
    # TODO
    raise NotImplementedError


def check_top(f: Callable[[Array, int], Array]) -> bool:
    """Say whether f(x, k) gives the positions of the k largest entries of the 1-D array x.

    1 <= k <= len(x). The result is an integer array of k different positions, counted from 0, in
    any order. Where equal entries compete for the last places, any of them may be chosen.

    >>> bool(check_top(lambda x, k: np.zeros(1, dtype=int)))
    False
    """
    # TODO
    raise NotImplementedError


def check_cosine(f: Callable[[Array, Array], Array]) -> bool:
    """Say whether f(u, v) gives the gradient, with respect to u, of u . v / (|u| |v|).

    u and v are 1-D arrays of one shape, which the result has too. Each has a length of at least
    0.1. You need not derive the gradient.

    >>> bool(check_cosine(lambda u, v: u))
    False
    """

    # TODO
    raise NotImplementedError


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
    # TODO
    raise NotImplementedError
