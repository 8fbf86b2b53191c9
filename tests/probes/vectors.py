import numpy as np

from autograder.testing import close, gives, student

U = np.array([0.9, -0.4, 0.7])
V = np.array([0.5, 0.3, 1.1])
W = np.array([-1.2, 0.6, 0.35])
POINT = np.array([1.7, -2.4])
OTHER = np.array([-3.1, 0.6])


def parallel_trouble():
    """Which pairs round past 1 depends on the order of the arithmetic, so try many."""
    inexact = False
    for k in range(20):
        v = np.array([0.3, 0.1 + 0.2 * k, 1.1])
        for sign, want in [(1, 0), (-1, np.pi)]:
            try:
                got = student.angle(v, sign * (0.4 + 0.3 * k) * v)
            except ValueError:
                return "breaks down"
            if isinstance(got, float) and np.isnan(got):
                return "breaks down"
            inexact |= not close(got, want)
    return "inexact" if inexact else "right"


def line_probes(function):
    """Two points on each side of a sloping line."""
    return [
        lambda: function(1.5, -2.5, 0.8, POINT),
        lambda: function(0.7, 1.9, 6.3, OTHER),
        lambda: function(1.5, -2.5, 0.8, OTHER),
        lambda: function(-2.2, 0.9, -1.4, POINT),
    ]


PROBES = {
    "linear_combination": [
        lambda: student.linear_combination(1.5, U, -0.7, V),
        lambda: student.linear_combination(-2.3, V, 0.4, W),
        lambda: student.linear_combination(0.6, W[:2], 3.1, U[:2]),
        lambda: gives(
            [1.25, 2.25], student.linear_combination, 0.5, np.array([1, 2]), 0.25, np.array([3, 5])
        ),
        lambda: student.linear_combination(1.5, U, 0.7, V[:2]),
        lambda: student.linear_combination(1.5, U, 0.7, V[:1]),
        lambda: gives(
            [2.75, 5.25], student.linear_combination, 2, np.array([1, 2]), 0.25, np.array([3, 5])
        ),
    ],
    "dot": [
        lambda: student.dot(U, V),
        lambda: student.dot(U, W),
        lambda: student.dot(np.append(V, 2.3), np.append(W, -1.6)),
        lambda: student.dot(U, V[:2]),
        lambda: student.dot(U, V[:1]),
    ],
    "norm": [
        lambda: student.norm(U),
        lambda: student.norm(POINT),
        lambda: student.norm(np.append(V, W)),
        lambda: student.norm(np.array([5, 9, 12])),
    ],
    "angle": [
        lambda: student.angle(U, V),
        lambda: student.angle(U, W),
        lambda: student.angle(V, U + W),
        lambda: student.angle(W, U + V),
        parallel_trouble,
        lambda: (
            gives(np.pi / 4, student.angle, np.array([2.0, 0.0]), np.array([1.0, 1.0]))
            and gives(np.pi / 4, student.angle, np.array([1.0, 1.0]), np.array([2.0, 0.0]))
        ),
        lambda: student.angle(np.zeros(3), V),
        lambda: student.angle(U, np.zeros(3)),
    ],
    "project": [
        lambda: student.project(U, V),
        lambda: student.project(W, U),
        lambda: student.project(POINT, OTHER),
        lambda: gives([0, 0, 0], student.project, np.zeros(3), V),
        lambda: gives([0.9, 0, 0], student.project, U, np.array([2.0, 0.0, 0.0])),
        lambda: gives([2.05, -2.05], student.project, POINT, np.array([2.0, -2.0])),
        lambda: student.project(U, np.zeros(3)),
    ],
    "distance_to_line": [
        *line_probes(student.distance_to_line),
        lambda: (
            gives(0.9, student.distance_to_line, 0.0, -2.0, -3.0, POINT)
            and gives(2.2, student.distance_to_line, 2.0, 0.0, 1.0, POINT)
        ),
        lambda: student.distance_to_line(0.0, 0.0, 1.5, POINT),
    ],
    "closest_point_on_line": [
        *line_probes(student.closest_point_on_line),
        lambda: (
            gives([1.7, -1.5], student.closest_point_on_line, 0.0, -2.0, -3.0, POINT)
            and gives([-0.5, -2.4], student.closest_point_on_line, 2.0, 0.0, 1.0, POINT)
        ),
        lambda: gives([0.6, 0.8], student.closest_point_on_line, 3, 4, -5, np.array([3, 4])),
        lambda: gives([0.6, 0.8], student.closest_point_on_line, 3, 4, -5, np.array([3.0, 4.0])),
    ],
    "parallel_line_distance": [
        lambda: student.parallel_line_distance(1.5, -2.5, 0.8, 3.1),
        lambda: student.parallel_line_distance(0.7, 1.9, 6.3, -1.2),
        lambda: student.parallel_line_distance(-2.2, 0.9, -1.4, 2.7),
        lambda: student.parallel_line_distance(1.1, 0.6, -0.5, -4.3),
    ],
}
