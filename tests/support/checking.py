"""The implementations that `autograder check` tries your checks on. Grading has more."""

import numpy as np


def blurred(values):
    """The values with rounding errors, well inside what the contracts allow."""
    return values * (1 + 1e-11) + 1e-12


def huber_by_cases(r, delta):
    """It chooses between the two formulas."""
    size = np.abs(r)
    return np.where(size <= delta, size**2 / 2, delta * (size - delta / 2))


def huber_rounded(r, delta):
    """It uses one formula for both parts, and its last digits differ."""
    inner = np.clip(r, -delta, delta)
    return blurred(inner * (r - inner / 2))


def huber_all_squares(r, delta):
    """It squares large residuals too."""
    return np.square(r) / 2


def huber_one_sided(r, delta):
    """It is wrong for large negative residuals."""
    return np.where(np.less(r, 0), np.square(r) / 2, huber_by_cases(r, delta))


def huber_with_a_jump(r, delta):
    """Its straight part is too high."""
    return huber_by_cases(r, delta) + np.where(np.abs(r) > delta, delta**2 / 2, 0)


def area(box):
    return (box[2] - box[0]) * (box[3] - box[1])


def shared_sides(a, b):
    return np.minimum(a[2:], b[2:]) - np.maximum(a[:2], b[:2])


def over_union(shared, a, b):
    union = area(a) + area(b) - shared
    return float(shared / union) if union else 1.0


def overlap_by_corners(a, b):
    """It finds the corners of the shared box."""
    return over_union(shared_sides(a, b).clip(0).prod(), a, b)


def overlap_rounded(a, b):
    """Its last digits differ, even when the answer is 0."""
    return blurred(overlap_by_corners(b, a))


def overlap_counted_twice(a, b):
    """It counts the shared area twice in the area covered."""
    return float(shared_sides(a, b).clip(0).prod() / (area(a) + area(b)))


def overlap_negative(a, b):
    """It does not give 0 for boxes that lie apart."""
    return over_union(shared_sides(a, b).prod(), a, b)


def overlap_in_pixels(a, b):
    """It adds 1 to every width and height."""
    return overlap_by_corners(np.add(a, [0, 0, 1, 1]), np.add(b, [0, 0, 1, 1]))


def smooth_by_convolving(x, k):
    """It convolves with equal weights."""
    return np.convolve(x, np.ones(k), "valid") / k


def smooth_rounded(x, k):
    """It subtracts running totals, so its last digits differ."""
    totals = np.cumsum(np.append(0.0, x))
    return blurred((totals[k:] - totals[:-k]) / k)


def smooth_one_short(x, k):
    """It leaves out the last run."""
    return smooth_by_convolving(x, k)[:-1]


def smooth_sums(x, k):
    """It gives sums in place of means."""
    return smooth_by_convolving(x, k) * k


def smooth_as_a_column(x, k):
    """Its numbers are right, but its shape is not."""
    return smooth_by_convolving(x, k)[:, None]


def clip_by_a_factor(g, limit):
    """It multiplies by a factor of at most 1."""
    return np.multiply(g, limit / max(limit, np.linalg.norm(g)))


def clip_rounded(g, limit):
    """Its last digits differ, even for a short vector."""
    return blurred(clip_by_a_factor(g, limit))


def clip_each_entry(g, limit):
    """It clips each entry by itself."""
    return np.clip(g, -limit, limit)


def clip_stretching(g, limit):
    """It also stretches a short vector to the limit."""
    return np.multiply(g, limit / (np.linalg.norm(g) or 1))


def clip_in_place(g, limit):
    """Its result is right, but it changes a long vector that it is given."""
    clipped = clip_by_a_factor(g, limit)
    g[:] = clipped
    return clipped


def softplus_in_two_parts(z):
    """It adds a small correction to max(z, 0)."""
    return np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))


def softplus_rounded(z):
    """Its last digits differ."""
    return softplus_in_two_parts(z) * (1 + 1e-11)


def softplus_as_relu(z):
    """It is wrong near 0."""
    return np.maximum(z, 0.0)


def softplus_overflowing(z):
    """It gives infinity for a very large z."""
    with np.errstate(over="ignore"):
        return np.log1p(np.exp(z))


def softplus_not_a_number(z):
    """It gives NaN for a very large z."""
    return np.where(np.greater(z, 709), np.nan, softplus_in_two_parts(z))


def top_descending(x, k):
    """It lists the largest first, and prefers the earlier of two equal entries."""
    return np.argsort(np.negative(x), kind="stable")[:k]


def top_ascending(x, k):
    """It lists the largest last, and prefers the later of two equal entries."""
    return np.argsort(x, kind="stable")[-k:]


def top_smallest(x, k):
    """It finds the smallest entries."""
    return top_descending(np.negative(x), k)


def top_by_size(x, k):
    """It ignores the entries' signs."""
    return top_descending(np.abs(x), k)


def top_repeating(x, k):
    """It gives one position twice when two of the largest entries are equal."""
    return np.array([list(x).index(x[place]) for place in top_descending(x, k)])


def unit(v):
    return v / np.linalg.norm(v)


def cosine_by_projecting(u, v):
    """It keeps the part of v's direction that is at right angles to u."""
    return (unit(v) - (unit(u) @ unit(v)) * unit(u)) / np.linalg.norm(u)


def cosine_rounded(u, v):
    """Its last digits differ."""
    return blurred(cosine_by_projecting(u, v))


def cosine_fixed_length(u, v):
    """It treats the length of u as a constant."""
    return unit(v) / np.linalg.norm(u)


def cosine_downhill(u, v):
    """It has the wrong sign."""
    return -cosine_by_projecting(u, v)


def cosine_for_v(u, v):
    """It gives the gradient with respect to v."""
    return cosine_by_projecting(v, u)


def polar(radius, turns):
    return np.column_stack([radius * np.cos(2 * np.pi * turns), radius * np.sin(2 * np.pi * turns)])


def disc_by_angle(n, rng):
    """It draws a radius and an angle."""
    return polar(np.sqrt(rng.random(n)), rng.random(n))


def disc_by_rejecting(n, rng):
    """It draws from a square, and keeps the points that fall in the disc."""
    points = rng.uniform(-1, 1, (2 * n + 100, 2))
    return points[np.hypot(*points.T) <= 1][:n]


def disc_crowded(n, rng):
    """Its points crowd towards the centre."""
    return polar(rng.random(n), rng.random(n))


def disc_square(n, rng):
    """Some of its points are outside the disc."""
    return rng.uniform(-1, 1, (n, 2))


def disc_half(n, rng):
    """It covers only half of the disc."""
    return polar(np.sqrt(rng.random(n)), rng.random(n) / 2)


RIGHT = {
    "huber": [huber_by_cases, huber_rounded],
    "overlap": [overlap_by_corners, overlap_rounded],
    "smooth": [smooth_by_convolving, smooth_rounded],
    "clip": [clip_by_a_factor, clip_rounded],
    "softplus": [softplus_in_two_parts, softplus_rounded],
    "top": [top_descending, top_ascending],
    "cosine": [cosine_by_projecting, cosine_rounded],
    "disc": [disc_by_angle, disc_by_rejecting],
}
WRONG = {
    "huber": [huber_all_squares, huber_one_sided, huber_with_a_jump],
    "overlap": [overlap_counted_twice, overlap_negative, overlap_in_pixels],
    "smooth": [smooth_one_short, smooth_sums, smooth_as_a_column],
    "clip": [clip_each_entry, clip_stretching, clip_in_place],
    "softplus": [softplus_as_relu, softplus_overflowing, softplus_not_a_number],
    "top": [top_smallest, top_by_size, top_repeating],
    "cosine": [cosine_fixed_length, cosine_downhill, cosine_for_v],
    "disc": [disc_crowded, disc_square, disc_half],
}
