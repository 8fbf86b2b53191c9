"""A model-written sample submission."""

import numpy as np


def linear_combination(a, u, b, v):
    if u.shape != v.shape:
        raise ValueError("shapes differ")
    return u * a + v * b


def dot(u, v):
    if u.shape != v.shape:
        raise ValueError("shapes differ")
    return (u * v).sum()


def norm(v):
    return dot(v, v) ** 0.5


def angle(u, v):
    # TODO
    raise NotImplementedError


def project(v, onto):
    # TODO
    raise NotImplementedError


def distance_to_line(a, b, c, point):
    length = np.sqrt(a * a + b * b)
    if length == 0:
        raise ValueError("not a line")
    return abs(a * point[0] + b * point[1] + c) / length


def closest_point_on_line(a, b, c, point):
    # TODO
    raise NotImplementedError


def parallel_line_distance(a, b, c1, c2):
    return abs(c2 - c1) / np.sqrt(a * a + b * b)
