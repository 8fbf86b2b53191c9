"""Vectors: sums, lengths, angles, projections and distances to a line.

Rules for every exercise here:

- A vector or point is a 1-D NumPy array of float64 or int64, with at least one entry. A number may
  be an int or a float.
- Leave the arguments unchanged.
- Unless an exercise says otherwise, an answer passes within 1e-6 * max(1, |expected|). Warnings
  cost nothing.
- A list passes for an array of the same shape, and a NumPy scalar for a number.
- "Without" bans library shortcuts, as functions or as methods, from the exercise and the helpers
  that it calls. Calling your own function of a banned name is fine.
- Do not use the statistics module, SciPy or scikit-learn.
"""

# Read the lesson first: docs/lessons/vectors.md

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def linear_combination(a: float, u: Array, b: float, v: Array) -> Array:
    """Return the vector that is a times u plus b times v.

    Sums, differences and scaling are all special cases. Raise ValueError if the lengths of u
    and v differ, even if one of them is 1.

    >>> np.array(linear_combination(2, np.array([1, 2]), -1, np.array([3, 1]))).tolist()
    [-1, 3]
    """
    ### BEGIN SOLUTION
    # NumPy would repeat a vector of length 1 to fit the other, so the lengths are checked.
    if len(u) != len(v):
        raise ValueError("u and v must have the same length")
    return a * u + b * v
    ### END SOLUTION


def dot(u: Array, v: Array) -> float:
    """Return the dot product of u and v, a number.

    Raise ValueError if their lengths differ, even if one of them is 1.

    Without: dot, vdot, inner, matmul, einsum, tensordot, @.

    >>> float(dot(np.array([1, 2, 3]), np.array([4, -5, 6])))
    12.0
    """
    ### BEGIN SOLUTION
    # `*` gives the products entry by entry, and the dot product is their sum.
    if len(u) != len(v):
        raise ValueError("u and v must have the same length")
    return float(np.sum(u * v))
    ### END SOLUTION


def norm(v: Array) -> float:
    """Return the Euclidean norm of v: the distance from the origin to its tip.

    Without: linalg.

    >>> float(norm(np.array([3, -4])))
    5.0
    """
    ### BEGIN SOLUTION
    # By Pythagoras, a vector's dot product with itself is the square of its length.
    return float(np.sqrt(dot(v, v)))
    ### END SOLUTION


def angle(u: Array, v: Array) -> float:
    """Return the angle between u and v in radians, from 0 to pi, to within 1e-6.

    u and v have the same length. Parallel vectors give 0 and opposite ones pi, never NaN or an
    error. Raise ValueError if either is the zero vector.

    >>> round(float(angle(np.array([1, 0]), np.array([1, 1]))), 4)
    0.7854
    """
    ### BEGIN SOLUTION
    lengths = norm(u) * norm(v)
    if lengths == 0:
        raise ValueError("the zero vector has no direction")
    # Rounding can push the cosine of parallel vectors just past 1 or -1.
    return float(np.arccos(np.clip(dot(u, v) / lengths, -1, 1)))
    ### END SOLUTION


def project(v: Array, onto: Array) -> Array:
    """Return the projection of v onto the vector `onto`: the multiple of `onto` nearest to v.

    The two have the same length, and v may be zero. Raise ValueError if `onto` is the zero vector.

    >>> np.round(project(np.array([3, 1]), np.array([2, 2])), 6).tolist()
    [2.0, 2.0]
    """
    ### BEGIN SOLUTION
    # This is the multiple of `onto` that leaves a rest at right angles to it.
    if not onto.any():
        raise ValueError("cannot project onto the zero vector")
    return dot(v, onto) / dot(onto, onto) * onto
    ### END SOLUTION


def distance_to_line(a: float, b: float, c: float, point: Array) -> float:
    """Return the shortest distance from point = (x, y) to the line ax + by + c = 0.

    One of a and b may be 0. Raise ValueError if both are.

    >>> float(distance_to_line(3, 4, -5, np.array([3, 4])))
    4.0
    """
    ### BEGIN SOLUTION
    # ax + by + c is 0 on the line, and grows by the normal's length for each unit away from it.
    if a == 0 and b == 0:
        raise ValueError("a and b cannot both be 0")
    x, y = point
    return float(abs(a * x + b * y + c) / np.hypot(a, b))
    ### END SOLUTION


def closest_point_on_line(a: float, b: float, c: float, point: Array) -> Array:
    """Return the point of the line ax + by + c = 0 that is nearest to point = (x, y).

    The result has shape (2,). One of a and b may be 0, but never both.

    >>> np.round(closest_point_on_line(3, 4, -5, np.array([3, 4])), 6).tolist()
    [0.6, 0.8]
    """
    ### BEGIN SOLUTION
    # The shortest way is along the normal (a, b), just far enough to make ax + by + c zero.
    x, y = point
    excess = (a * x + b * y + c) / (a**2 + b**2)
    return np.array([x - excess * a, y - excess * b])
    ### END SOLUTION


def parallel_line_distance(a: float, b: float, c1: float, c2: float) -> float:
    """Return the distance between the lines ax + by + c1 = 0 and ax + by + c2 = 0.

    One of a and b may be 0, but never both. The two lines may be the same.

    >>> float(parallel_line_distance(3, 4, -5, 10))
    3.0
    """
    ### BEGIN SOLUTION
    # On the first line ax + by is -c1. Put that into the distance to the second.
    return float(abs(c1 - c2) / np.hypot(a, b))
    ### END SOLUTION
