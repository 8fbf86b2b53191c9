"""Model-written correct answers to the vectors exercises, with plain loops."""

import math

import numpy as np


def check_lengths(u, v):
    if len(u) != len(v):
        raise ValueError("the lengths differ")


def linear_combination(a, u, b, v):
    check_lengths(u, v)
    result = []
    for i in range(len(u)):
        result.append(a * u[i] + b * v[i])
    return np.array(result)


def dot(u, v):
    check_lengths(u, v)
    total = 0.0
    for i in range(len(u)):
        total += float(u[i]) * float(v[i])
    return total


def norm(v):
    return math.sqrt(dot(v, v))


def angle(u, v):
    if norm(u) == 0 or norm(v) == 0:
        raise ValueError("the zero vector has no direction")
    cosine = dot(u, v) / norm(u) / norm(v)
    return math.acos(max(-1, min(1, cosine)))


def project(v, onto):
    if all(entry == 0 for entry in onto):
        raise ValueError("cannot project onto the zero vector")
    factor = dot(v, onto) / dot(onto, onto)
    return np.array([factor * entry for entry in onto])


def distance_to_line(a, b, c, point):
    if a == 0 and b == 0:
        raise ValueError("not a line")
    x, y = point
    return abs(a * x + b * y + c) / norm([a, b])


def closest_point_on_line(a, b, c, point):
    x, y = point
    t = (a * x + b * y + c) / dot([a, b], [a, b])
    return np.array([x - t * a, y - t * b])


def parallel_line_distance(a, b, c1, c2):
    on_first = closest_point_on_line(a, b, c1, [0, 0])
    return distance_to_line(a, b, c2, on_first)
