"""Model-written correct answers to the vectors exercises, with whole-array NumPy."""

import numpy as np


def _unit(v):
    if not np.any(v):
        raise ValueError("zero vector")
    return v / norm(v)


def linear_combination(a, u, b, v):
    # np.stack raises ValueError on unequal shapes.
    return np.array([a, b]) @ np.stack([u, v])


def dot(u, v):
    return np.stack([u, v]).prod(axis=0, dtype=float).sum()


def norm(v):
    return np.hypot.reduce(np.abs(v).astype(float))


def angle(u, v):
    u, v = _unit(u), _unit(v)
    return 2 * np.arctan2(np.linalg.norm(u - v), np.linalg.norm(u + v))


def project(v, onto):
    direction = _unit(onto)
    return np.outer(direction, direction) @ v


def distance_to_line(a, b, c, point):
    return np.abs(_unit(np.array([a, b])) @ point + c / np.hypot(a, b))


def closest_point_on_line(a, b, c, point):
    return np.linalg.solve([[a, b], [-b, a]], [-c, a * point[1] - b * point[0]])


def parallel_line_distance(a, b, c1, c2):
    return np.ptp([c1, c2]) / np.abs(complex(a, b))
