import heapq
import itertools
import math

import numpy as np

from autograder.checking import expect_verdicts
from autograder.testing import student, varied
from tests.support.checking import (
    RIGHT,
    WRONG,
    area,
    clip_by_a_factor,
    cosine_by_projecting,
    disc_by_angle,
    huber_by_cases,
    over_union,
    overlap_by_corners,
    polar,
    shared_sides,
    smooth_by_convolving,
    softplus_in_two_parts,
    top_descending,
    unit,
)


def huber_in_a_loop(r, delta):
    """It treats one residual at a time."""
    return np.array([e * e / 2 if abs(e) < delta else delta * abs(e) - delta**2 / 2 for e in r])


def huber_by_subtracting(r, delta):
    """It takes one square from another, so its last digits differ."""
    return (np.square(r) - np.maximum(np.abs(r) - delta, 0) ** 2) / 2


def huber_fixed_delta(r, delta):
    """It is right for only one value of delta."""
    return huber_by_cases(r, 1.0)


def huber_switching_elsewhere(r, delta):
    """It changes formula in the wrong place, unless delta is 1."""
    return np.where(np.square(r) <= delta, np.square(r) / 2, delta * (np.abs(r) - delta / 2))


def huber_truncating(r, delta):
    """It drops fractions when the array holds integers."""
    return huber_by_cases(r, delta).astype(np.asarray(r).dtype)


def huber_with_a_gap(r, delta):
    """It is wrong just where the two formulas meet."""
    return np.where(np.abs(r) == delta, 0.0, huber_by_cases(r, delta))


def overlap_by_lengths(a, b):
    """It finds each shared side from the two lengths and their whole span."""
    spans = np.maximum(a[2:], b[2:]) - np.minimum(a[:2], b[:2])
    sides = [a[i + 2] - a[i] + b[i + 2] - b[i] - spans[i] for i in (0, 1)]
    return over_union(max(sides[0], 0) * max(sides[1], 0), a, b)


def overlap_by_cells(a, b):
    """It cuts the plane along every edge, and adds up the pieces."""
    covered = [0.0, 0.0, 0.0]
    xs, ys = (itertools.pairwise(sorted([*a[i::2], *b[i::2]])) for i in (0, 1))
    for (x0, x1), (y0, y1) in itertools.product(xs, ys):
        inside = [c[0] <= x0 and x1 <= c[2] and c[1] <= y0 and y1 <= c[3] for c in (a, b)]
        covered[sum(inside)] += (x1 - x0) * (y1 - y0)
    return covered[2] / (covered[1] + covered[2])


def overlap_two_negatives(a, b):
    """It is wrong for boxes that lie apart along both axes."""
    return over_union(max(shared_sides(a, b).prod(), 0), a, b)


def overlap_of_the_frame(a, b):
    """It is wrong when the two boxes together do not make a rectangle."""
    frame = [*np.minimum(a[:2], b[:2]), *np.maximum(a[2:], b[2:])]
    return float(shared_sides(a, b).clip(0).prod() / area(frame))


def overlap_positive_only(a, b):
    """It is wrong for boxes that meet at negative coordinates."""
    return over_union(shared_sides(np.maximum(a, 0), np.maximum(b, 0)).clip(0).prod(), a, b)


def overlap_never_nested(a, b):
    """It is wrong when one box lies inside the other."""
    if min(np.subtract(b, a) * [1, 1, -1, -1]) > 0 or min(np.subtract(a, b) * [1, 1, -1, -1]) > 0:
        return 1.0
    return overlap_by_corners(a, b)


def smooth_in_a_loop(x, k):
    """It sums one run at a time."""
    return np.array([math.fsum(x[i : i + k]) / k for i in range(len(x) - k + 1)])


def smooth_by_shifting(x, k):
    """It adds shifted copies of the array."""
    return sum(np.divide(x[i : len(x) - k + 1 + i], k) for i in range(k))


def smooth_medians(x, k):
    """It is right only on runs whose mean is their median."""
    return np.median(np.lib.stride_tricks.sliding_window_view(x, k), axis=1)


def smooth_odd_only(x, k):
    """It is wrong when k is even."""
    return smooth_by_convolving(x, k) * k / (k | 1)


def smooth_truncating(x, k):
    """It drops fractions when the array holds integers."""
    return smooth_by_convolving(x, k).astype(np.asarray(x).dtype)


def smooth_squeezed(x, k):
    """It has the wrong shape when k is as large as it may be."""
    return np.squeeze(smooth_by_convolving(x, k))


def clip_by_cases(g, limit):
    """It returns a short vector as it is."""
    length = math.hypot(*g)
    return np.array(g) if length <= limit else np.divide(g, length) * limit


def clip_by_squares(g, limit):
    """It compares squared lengths."""
    return np.array(g) / math.sqrt(max(1, np.dot(g, g) / limit**2))


def clip_zero_by_zero(g, limit):
    """It gives NaN for a vector of zeros."""
    return clip_by_a_factor(g, limit) if np.any(g) else np.full(len(g), np.nan)


def clip_by_the_sum(g, limit):
    """It measures length wrongly, unless the vector lies along an axis."""
    return np.multiply(g, limit / max(limit, np.abs(g).sum()))


def clip_too_soon(g, limit):
    """It is wrong for some vectors that are a little shorter than the limit."""
    return unit(g) * limit if np.dot(g, g) > limit else clip_by_a_factor(g, limit)


def clip_too_late(g, limit):
    """It leaves a long vector alone if each entry is within the limit."""
    return clip_by_a_factor(g, limit) if np.abs(g).max() > limit else np.array(g)


def softplus_from_numpy(z):
    """It calls np.logaddexp."""
    return np.logaddexp(0, z)


def softplus_in_a_loop(z):
    """It returns z itself wherever that is accurate."""
    return np.array([float(v) if v > 36 else math.log1p(math.exp(v)) for v in z])


def softplus_overflowing_below(z):
    """It gives infinity for a very negative z."""
    return np.where(np.less(z, -709), np.inf, softplus_in_two_parts(z))


def softplus_losing_digits(z):
    """It gives 0 where the true value is tiny."""
    return np.maximum(z, 0) + np.log(1 + np.exp(-np.abs(z)))


def softplus_capped(z):
    """It stops growing when z is large."""
    return softplus_in_two_parts(np.minimum(z, 80))


def softplus_hasty(z):
    """It is a little too low for some moderate values of z."""
    return np.where(np.greater(z, 4), z, softplus_in_two_parts(z))


def top_by_partition(x, k):
    """It lists the positions in no particular order."""
    return np.argpartition(x, -k)[-k:]


def top_by_position(x, k):
    """It lists the positions from left to right, and prefers the middle of equal entries."""
    best = heapq.nlargest(k, range(len(x)), lambda i: (x[i], -abs(2 * i - len(x))))
    return np.sort(best)


def top_with_all_ties(x, k):
    """It gives too many positions when there is a tie for the last place."""
    return np.flatnonzero(np.greater_equal(x, np.sort(x)[-k]))


def top_crossing_out(x, k):
    """It is wrong when some of the k largest entries are negative."""
    left, places = np.array(x), []
    for _ in range(k):
        places.append(left.argmax())
        left[places[-1]] = 0
    return np.array(places)


def top_one_short(x, k):
    """It overlooks the last entry."""
    return top_descending(np.append(x[:-1], -np.inf), k)


def top_sorting_in_place(x, k):
    """It changes the array that it is given."""
    x.sort()
    return np.arange(len(x) - k, len(x))


def cosine_by_the_quotient_rule(u, v):
    """It applies the quotient rule."""
    uu, uv, vv = float(np.dot(u, u)), float(np.dot(u, v)), float(np.dot(v, v))
    return (np.multiply(v, uu) - np.multiply(u, uv)) / math.sqrt(uu**3 * vv)


def cosine_by_a_complex_step(u, v):
    """It measures each slope with an imaginary step."""
    moved = u + 1e-30j * np.eye(len(u))
    return (moved @ unit(v) / np.sqrt(np.sum(moved * moved, axis=1))).imag * 1e30


def cosine_unit_u(u, v):
    """It is right only if u has length 1."""
    return cosine_by_projecting(unit(u), v)


def cosine_unit_v(u, v):
    """It is right only if v has length 1."""
    return cosine_by_projecting(u, v) * np.linalg.norm(v)


def cosine_nearly(u, v):
    """It is 1 % too large."""
    return 1.01 * cosine_by_projecting(u, v)


def cosine_acute_only(u, v):
    """It is wrong when the angle is obtuse."""
    return cosine_by_projecting(u, v) * (-1 if np.dot(u, v) < 0 else 1)


def disc_from_normals(n, rng):
    """It takes two coordinates of a point on a sphere in four dimensions."""
    points = rng.normal(size=(n, 4))
    return points[:, :2] / np.linalg.norm(points, axis=1, keepdims=True)


def disc_by_the_larger(n, rng):
    """Its radius is the larger of two uniform numbers."""
    turns, *radii = rng.random((3, n))
    return polar(np.maximum(*radii), turns)


def disc_spiral(n, rng):
    """Its radii and its angles are each right, but depend on each other."""
    drawn = rng.random(n)
    return polar(np.sqrt(drawn), drawn)


def disc_own_seed(n, rng):
    """It gives the same points whatever the seed."""
    return disc_by_angle(n, np.random.default_rng(5))


def disc_diagonal(n, rng):
    """It favours the diagonal directions over those of the axes."""
    points = rng.uniform(-1, 1, (n, 2))
    return points * (np.sqrt(rng.random(n)) / np.hypot(*points.T))[:, None]


def disc_in_pairs(n, rng):
    """It gives each point twice."""
    return np.repeat(disc_by_angle(n, rng), 2, axis=0)[:n]


MORE_RIGHT = {
    "huber": [huber_in_a_loop, huber_by_subtracting],
    "overlap": [overlap_by_lengths, overlap_by_cells],
    "smooth": [smooth_in_a_loop, smooth_by_shifting],
    "clip": [clip_by_cases, clip_by_squares],
    "softplus": [softplus_from_numpy, softplus_in_a_loop],
    "top": [top_by_partition, top_by_position],
    "cosine": [cosine_by_the_quotient_rule, cosine_by_a_complex_step],
    "disc": [disc_from_normals, disc_by_the_larger],
}
MORE_WRONG = {
    "huber": [huber_fixed_delta, huber_switching_elsewhere, huber_truncating, huber_with_a_gap],
    "overlap": [
        overlap_two_negatives,
        overlap_of_the_frame,
        overlap_positive_only,
        overlap_never_nested,
    ],
    "smooth": [smooth_medians, smooth_odd_only, smooth_truncating, smooth_squeezed],
    "clip": [clip_zero_by_zero, clip_by_the_sum, clip_too_soon, clip_too_late],
    "softplus": [
        softplus_overflowing_below,
        softplus_losing_digits,
        softplus_capped,
        softplus_hasty,
    ],
    "top": [top_with_all_ties, top_crossing_out, top_one_short, top_sorting_in_place],
    "cosine": [cosine_unit_u, cosine_unit_v, cosine_nearly, cosine_acute_only],
    "disc": [disc_spiral, disc_own_seed, disc_diagonal, disc_in_pairs],
}


def expect_all(check, name, seed):
    expect_verdicts(check, RIGHT[name] + MORE_RIGHT[name], WRONG[name] + MORE_WRONG[name], seed)


class TestCheckHuber:
    @varied
    def test_verdicts(self, seed):
        """Right and wrong implementations, in a shuffled order"""
        expect_all(student.check_huber, "huber", seed)


class TestCheckOverlap:
    @varied
    def test_verdicts(self, seed):
        """Right and wrong implementations, in a shuffled order"""
        expect_all(student.check_overlap, "overlap", seed)


class TestCheckSmooth:
    @varied
    def test_verdicts(self, seed):
        """Right and wrong implementations, in a shuffled order"""
        expect_all(student.check_smooth, "smooth", seed)


class TestCheckClip:
    @varied
    def test_verdicts(self, seed):
        """Right and wrong implementations, in a shuffled order"""
        expect_all(student.check_clip, "clip", seed)


class TestCheckSoftplus:
    @varied
    def test_verdicts(self, seed):
        """Right and wrong implementations, in a shuffled order"""
        expect_all(student.check_softplus, "softplus", seed)


class TestCheckTop:
    @varied
    def test_verdicts(self, seed):
        """Right and wrong implementations, in a shuffled order"""
        expect_all(student.check_top, "top", seed)


class TestCheckCosine:
    @varied
    def test_verdicts(self, seed):
        """Right and wrong implementations, in a shuffled order"""
        expect_all(student.check_cosine, "cosine", seed)


class TestCheckDisc:
    @varied
    def test_verdicts(self, seed):
        """Right and wrong implementations, in a shuffled order"""
        expect_all(student.check_disc, "disc", seed)
