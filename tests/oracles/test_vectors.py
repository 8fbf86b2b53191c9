"""The vectors solutions against NumPy and SciPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg

from solutions import vectors


@pytest.mark.parametrize("seed", range(5))
def test_algebra(seed):
    u, v = np.random.default_rng(seed).normal(size=(2, 4))
    assert_allclose(vectors.linear_combination(2, u, -3, v), np.array([2, -3]) @ [u, v])
    assert_allclose(vectors.dot(u, v), u @ v)
    assert_allclose(vectors.norm(v), linalg.norm(v))
    between_lines = linalg.subspace_angles(u[:, None], v[:, None])[0]
    assert_allclose(vectors.angle(u, v), between_lines if u @ v > 0 else np.pi - between_lines)
    assert_allclose(vectors.project(v, u), u * linalg.lstsq(u[:, None], v)[0])


@pytest.mark.parametrize("seed", range(5))
def test_lines(seed):
    a, b, c, other, *rest = np.random.default_rng(seed).normal(size=6)
    point = np.array(rest)
    # Of all the moves that reach the line, lstsq finds the shortest.
    move = linalg.lstsq([[a, b]], [-c - point @ [a, b]])[0]
    assert_allclose(vectors.closest_point_on_line(a, b, c, point), point + move)
    assert_allclose(vectors.distance_to_line(a, b, c, point), linalg.norm(move))
    onward = linalg.lstsq([[a, b]], [-other - (point + move) @ [a, b]])[0]
    assert_allclose(vectors.parallel_line_distance(a, b, c, other), linalg.norm(onward))
