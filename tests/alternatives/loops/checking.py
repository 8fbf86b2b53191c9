"""Model-written correct answers to the checking exercises, with plain loops and formulas."""

import math

import numpy as np


def _near(got, want, floor=1e-6):
    if np.shape(got) != (len(want),):
        return False
    return all(math.isclose(a, b, rel_tol=1e-6, abs_tol=floor) for a, b in zip(got, want))


def check_huber(f):
    for delta in (3, 0.25):
        r = list(range(-5, 6))
        want = [e * e / 2 if abs(e) <= delta else delta * (abs(e) - delta / 2) for e in r]
        if not _near(f(np.array(r), delta), want):
            return False
    return True


def check_overlap(f):
    def cells(box):
        return {(x, y) for x in range(box[0], box[2]) for y in range(box[1], box[3])}

    a = (-3, -3, 1, 2)
    for b in [(-1, -5, 4, 0), (-2, -2, 0, 0), (2, -1, 4, 1), (2, 3, 4, 6)]:
        want = len(cells(a) & cells(b)) / len(cells(a) | cells(b))
        if not abs(f(np.array(b), np.array(a)) - want) < 1e-6:
            return False
    return True


def check_smooth(f):
    x = [1, 8, 2, 2, 6]
    for k in (2, 3, 5):
        if not _near(f(x=np.array(x), k=k), [sum(x[i : i + k]) / k for i in range(6 - k)]):
            return False
    return True


def check_clip(f):
    for g in ([0, 0, 0], [1, 2, 2], [3, 3, -3]):
        given, length = np.array(g, dtype=float), math.hypot(*g)
        want = g if length <= 4 else [4 * entry / length for entry in g]
        if not _near(f(given, 4), want) or list(given) != g:
            return False
    return True


def check_softplus(f):
    z = [-100, -40, -3, 0, 2, 5, 9, 20]
    if not _near(f(np.array(z)), [math.log1p(math.exp(v)) for v in z], 0):
        return False
    return _near(f(np.array([-1000, 1000])), [0, 1000])


def check_top(f):
    for x, k in [([-4, -1, -9, -1, 0], 2), ([5, 5, -8, 1], 3)]:
        chosen = list(f(np.array(x), k))
        rest = [x[i] for i in range(len(x)) if i not in chosen]
        if len(chosen) != k or len(rest) != len(x) - k or max(rest) > min(x[i] for i in chosen):
            return False
    return True


def check_cosine(f):
    for u, v in [((1, 2), (3, 1)), ((2, -1), (-4, -1))]:
        dot, a, b = u[0] * v[0] + u[1] * v[1], math.hypot(*u), math.hypot(*v)
        want = [v[i] / (a * b) - dot * u[i] / (a**3 * b) for i in range(2)]
        if not _near(f(np.array(u), np.array(v)), want):
            return False
    return True


def check_disc(f):
    rng = np.random.default_rng(8)
    x, y = f(5000, rng).T
    if len(set(x.tolist())) != 5000 or f(5000, rng)[0, 0] == x[0]:
        return False
    inner, angle = x * x + y * y < 0.5, np.arctan2(y, x)
    for half in (inner, y > 0, x > 0, inner == (y > 0), np.cos(4 * angle) > 0):
        if abs(half.mean() - 0.5) > 5 * math.sqrt(0.25 / 5000):
            return False
    return (x * x + y * y).max() < 1.000001
