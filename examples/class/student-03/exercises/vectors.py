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
    return np.sqrt((v**2).sum())


def angle(u, v):
    if norm(u) == 0 or norm(v) == 0:
        raise ValueError("zero vector")
    return np.arccos(dot(u, v) / (norm(u) * norm(v)))


def project(v, onto):
    if norm(onto) == 0:
        raise ValueError("zero vector")
    return dot(v, onto) / norm(onto) * onto


def distance_to_line(a, b, c, point):
    length = np.sqrt(a * a + b * b)
    if length == 0:
        raise ValueError("not a line")
    return abs(a * point[0] + b * point[1] + c) / length


def closest_point_on_line(a, b, c, point):
    normal = np.array([a, b])
    return point - normal * (dot(normal, point) + c) / dot(normal, normal)


def parallel_line_distance(a, b, c1, c2):
    return abs(c2 - c1) / np.sqrt(a * a + b * b)
