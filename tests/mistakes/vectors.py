import numpy as np

from autograder.testing import mistake
from solutions.vectors import dot, norm


def refuse(condition):
    if condition:
        raise ValueError


def cosine(u, v):
    refuse(not u.any() or not v.any())
    return dot(u, v) / (norm(u) * norm(v))


def arccos(value):
    return np.arccos(np.clip(value, -1, 1))


def squared_norm(onto):
    refuse(not onto.any())
    return dot(onto, onto)


def normal_length(a, b):
    refuse(a == 0 and b == 0)
    return np.hypot(a, b)


def excess(a, b, c, point):
    return a * point[0] + b * point[1] + c


# linear_combination


@mistake("linear_combination")
def combination_broadcasts(a, u, b, v):
    """NumPy stretches a vector of length 1 to fit, so you must compare the lengths yourself."""
    return a * u + b * v


@mistake("linear_combination")
def combination_unchecked(a, u, b, v):
    """Vectors of different lengths cannot be added, and must raise ValueError."""
    return np.array([a * p + b * q for p, q in zip(u, v)])


@mistake("linear_combination")
def combination_in_integers(a, u, b, v):
    """This fails for integer arrays with fractional weights: the result must hold floats."""
    refuse(len(u) != len(v))
    return (a * u + b * v).astype(u.dtype)


@mistake("linear_combination")
def weights_swapped(a, u, b, v):
    """The weights are swapped: a scales u, and b scales v."""
    refuse(len(u) != len(v))
    return b * u + a * v


@mistake("linear_combination")
def subtracts(a, u, b, v):
    """This subtracts the second term; always add it, since b carries its own sign."""
    refuse(len(u) != len(v))
    return a * u - b * v


@mistake("linear_combination")
def second_unscaled(a, u, b, v):
    """v is added as it is; it must be scaled by b first."""
    refuse(len(u) != len(v))
    return a * u + v


@mistake("linear_combination")
def adds_in_place(a, u, b, v):
    """This fails when integer arrays meet floats, as adding in place does; build a float array."""
    refuse(len(u) != len(v))
    total = a * u
    total += b * v
    return total


# dot


@mistake("dot")
def products_not_summed(u, v):
    """These are the separate products; the dot product is their sum, one number."""
    refuse(len(u) != len(v))
    return u * v


@mistake("dot")
def dot_broadcasts(u, v):
    """NumPy stretches a vector of length 1 to fit, so you must compare the lengths yourself."""
    return np.sum(u * v)


@mistake("dot")
def dot_unchecked(u, v):
    """Vectors of different lengths have no dot product, and must raise ValueError."""
    return sum(p * q for p, q in zip(u, v))


@mistake("dot")
def product_of_sums(u, v):
    """This multiplies every entry with every other; only matching entries are multiplied."""
    refuse(len(u) != len(v))
    return u.sum() * v.sum()


@mistake("dot")
def adds_entries(u, v):
    """This adds matching entries, where they should be multiplied."""
    refuse(len(u) != len(v))
    return np.sum(u + v)


@mistake("dot")
def last_product_only(u, v):
    """Only the last product is kept; each one must be added to a running total."""
    refuse(len(u) != len(v))
    return u[-1] * v[-1]


@mistake("dot")
def skips_last_product(u, v):
    """The last pair of entries is left out of the sum."""
    refuse(len(u) != len(v))
    return np.sum(u[:-1] * v[:-1])


@mistake("dot")
def skips_first_product(u, v):
    """The first pair of entries is left out of the sum; positions count from 0."""
    refuse(len(u) != len(v))
    return np.sum(u[1:] * v[1:])


@mistake("dot")
def first_product_only(u, v):
    """Only the first product counts, as when the return stands inside the loop."""
    refuse(len(u) != len(v))
    return u[0] * v[0]


# norm


@mistake("norm")
def no_root(v):
    """This is the squared norm; the square root is missing."""
    return dot(v, v)


@mistake("norm")
def manhattan(v):
    """This adds the sizes of the entries; add their squares, and take one root at the end."""
    return np.abs(v).sum()


@mistake("norm")
def square_of_sum(v):
    """This is the size of the entries' sum; square each entry before adding."""
    return np.sqrt(v.sum() ** 2)


@mistake("norm")
def root_mean_square(v):
    """This averages the squares; the norm adds them."""
    return np.sqrt(np.mean(v**2))


@mistake("norm")
def root_of_sizes(v):
    """The entries are not squared before they are added."""
    return np.sqrt(np.abs(v).sum())


@mistake("norm")
def two_entries_only(v):
    """This uses the first two entries only, but a vector may have any number."""
    return np.sqrt(np.sum(v[:2] ** 2))


@mistake("norm")
def caret_for_power(v):
    """In Python the caret is a bitwise operator, not a power; a power is written with two stars."""
    return np.sqrt(np.sum(v ^ 2))


# angle


@mistake("angle")
def degrees(u, v):
    """This is in degrees; the answer is wanted in radians."""
    return np.degrees(arccos(cosine(u, v)))


@mistake("angle")
def cosine_only(u, v):
    """This is the cosine of the angle; the inverse cosine turns it into the angle."""
    return cosine(u, v)


@mistake("angle")
def unclipped(u, v):
    """For parallel or opposite vectors, rounding can push the cosine past 1 or -1; clip it."""
    return np.arccos(cosine(u, v))


@mistake("angle")
def always_acute(u, v):
    """This drops the sign of the cosine, but a negative one means an obtuse angle."""
    return arccos(abs(cosine(u, v)))


@mistake("angle")
def clips_at_zero(u, v):
    """Obtuse angles come out as right angles: a cosine may be as low as -1."""
    return arccos(max(cosine(u, v), 0))


@mistake("angle")
def angle_without_brackets(u, v):
    """This divides by one norm and multiplies by the other; their product needs brackets."""
    return arccos(cosine(u, v) * dot(v, v))


@mistake("angle")
def squared_lengths(u, v):
    """This divides by the squared norms; the cosine divides by the norms themselves."""
    return arccos(cosine(u, v) / (norm(u) * norm(v)))


@mistake("angle")
def zero_unchecked(u, v):
    """A zero vector has no direction, so one on either side must raise ValueError."""
    return arccos(np.divide(dot(u, v), norm(u) * norm(v)))


@mistake("angle")
def checks_first_only(u, v):
    """A zero u raises ValueError, but a zero v must do so too."""
    refuse(not u.any())
    return arccos(np.divide(dot(u, v), norm(u) * norm(v)))


@mistake("angle")
def angle_refuses_zero_entries(u, v):
    """This fails when some entry is 0, but a vector is zero only if all its entries are."""
    refuse(not u.all() or not v.all())
    return arccos(cosine(u, v))


@mistake("angle")
def padded_divisor(u, v):
    """Parallel or opposite vectors are slightly off, as when the divisor is padded; just clip."""
    refuse(not u.any() or not v.any())
    return arccos(dot(u, v) / (norm(u) * norm(v) + 1e-9))


# project


@mistake("project")
def divides_by_norm_once(v, onto):
    """This divides by the norm of onto once; onto appears twice, so divide by its square."""
    return dot(v, onto) / np.sqrt(squared_norm(onto)) * onto


@mistake("project")
def assumes_unit_direction(v, onto):
    """This is right only if onto has length 1; divide by its squared norm."""
    refuse(not onto.any())
    return dot(v, onto) * onto


@mistake("project")
def multiple_only(v, onto):
    """This is the multiple alone; the projection is that multiple of onto, a vector."""
    return dot(v, onto) / squared_norm(onto)


@mistake("project")
def length_only(v, onto):
    """This is the signed length of the projection; the vector itself is wanted."""
    return dot(v, onto) / np.sqrt(squared_norm(onto))


@mistake("project")
def roles_swapped(v, onto):
    """This projects onto v; the answer should lie along onto."""
    refuse(not onto.any())
    return np.divide(dot(v, onto), dot(v, v)) * v


@mistake("project")
def scales_v(v, onto):
    """The multiple is right, but it should scale onto, not v."""
    return dot(v, onto) / squared_norm(onto) * v


@mistake("project")
def divides_by_v(v, onto):
    """This divides by the squared norm of v, where that of onto belongs."""
    refuse(not onto.any())
    return np.divide(dot(v, onto), dot(v, v)) * onto


@mistake("project")
def perpendicular_part(v, onto):
    """This is the part of v perpendicular to onto; the projection is the part along it."""
    return v - dot(v, onto) / squared_norm(onto) * onto


@mistake("project")
def onto_unchecked(v, onto):
    """The zero vector gives no direction to project onto, and must raise ValueError."""
    return np.divide(dot(v, onto), dot(onto, onto)) * onto


@mistake("project")
def refuses_zero_v(v, onto):
    """This fails when v is zero, whose projection is simply zero; only onto must not be."""
    refuse(not v.any())
    return dot(v, onto) / squared_norm(onto) * onto


@mistake("project")
def project_refuses_zero_entries(v, onto):
    """This fails when some entry of onto is 0, but a vector is zero only if all its entries are."""
    refuse(not onto.all())
    return dot(v, onto) / squared_norm(onto) * onto


@mistake("project")
def refuses_zero_sum(v, onto):
    """This fails when the entries of onto add up to 0, which does not make it the zero vector."""
    refuse(onto.sum() == 0)
    return dot(v, onto) / squared_norm(onto) * onto


# distance_to_line


@mistake("distance_to_line")
def signed_distance(a, b, c, point):
    """This is negative on one side of the line, but a distance never is."""
    return excess(a, b, c, point) / normal_length(a, b)


@mistake("distance_to_line")
def distance_without_root(a, b, c, point):
    """This divides by the squared norm of (a, b); the square root is missing."""
    return abs(excess(a, b, c, point)) / normal_length(a, b) ** 2


@mistake("distance_to_line")
def distance_undivided(a, b, c, point):
    """This is right only if (a, b) has length 1; divide by its norm."""
    refuse(a == 0 and b == 0)
    return abs(excess(a, b, c, point))


@mistake("distance_to_line")
def distance_subtracts_c(a, b, c, point):
    """This measures to the line ax + by = c, but here c stands on the left side."""
    return abs(excess(a, b, -c, point)) / normal_length(a, b)


@mistake("distance_to_line")
def distance_ignores_c(a, b, c, point):
    """This leaves out c, and so measures to the parallel line through the origin."""
    return abs(excess(a, b, 0, point)) / normal_length(a, b)


@mistake("distance_to_line")
def c_in_the_norm(a, b, c, point):
    """The divisor includes c, but the line's normal is just (a, b)."""
    return abs(excess(a, b, c, point)) / np.hypot(normal_length(a, b), c)


@mistake("distance_to_line")
def refuses_level_lines(a, b, c, point):
    """This fails for level or upright lines: a or b alone may be 0."""
    refuse(a == 0 or b == 0)
    return abs(excess(a, b, c, point)) / np.hypot(a, b)


@mistake("distance_to_line")
def line_unchecked(a, b, c, point):
    """With a and b both 0 there is no line, and that must raise ValueError."""
    return abs(excess(a, b, c, point)) / np.hypot(a, b)


# closest_point_on_line


@mistake("closest_point_on_line")
def walks_away(a, b, c, point):
    """This moves the right distance, but away from the line."""
    return point + excess(a, b, c, point) / (a**2 + b**2) * np.array([a, b])


@mistake("closest_point_on_line")
def normal_not_unit(a, b, c, point):
    """This moves by the distance times (a, b), which is not of length 1; divide by its norm."""
    return point - excess(a, b, c, point) / np.hypot(a, b) * np.array([a, b])


@mistake("closest_point_on_line")
def closest_undivided(a, b, c, point):
    """This is right only if (a, b) has length 1; divide the move by its squared norm."""
    return point - excess(a, b, c, point) * np.array([a, b])


@mistake("closest_point_on_line")
def always_one_way(a, b, c, point):
    """This is right on one side of the line only; the move needs the signed distance."""
    return point - abs(excess(a, b, c, point)) / (a**2 + b**2) * np.array([a, b])


@mistake("closest_point_on_line")
def closest_subtracts_c(a, b, c, point):
    """This lands on the line ax + by = c, but here c stands on the left side."""
    return point - excess(a, b, -c, point) / (a**2 + b**2) * np.array([a, b])


@mistake("closest_point_on_line")
def closest_ignores_c(a, b, c, point):
    """This leaves out c, and so lands on the parallel line through the origin."""
    return point - excess(a, b, 0, point) / (a**2 + b**2) * np.array([a, b])


@mistake("closest_point_on_line")
def uses_the_slope(a, b, c, point):
    """This fails for level or upright lines; moving along (a, b) needs no division by either."""
    slope, intercept = -a / b, -c / b
    x = (point[0] + slope * (point[1] - intercept)) / (1 + slope**2)
    return np.array([x, slope * x + intercept])


@mistake("closest_point_on_line")
def closest_in_integers(a, b, c, point):
    """This fails when the point holds integers: the nearest point may have fractions."""
    nearest = point - excess(a, b, c, point) / (a**2 + b**2) * np.array([a, b])
    return nearest.astype(point.dtype)


# parallel_line_distance


@mistake("parallel_line_distance")
def signed_gap(a, b, c1, c2):
    """This is negative when c1 is less than c2, but a distance never is."""
    return (c1 - c2) / np.hypot(a, b)


@mistake("parallel_line_distance")
def signed_gap_reversed(a, b, c1, c2):
    """This is negative when c2 is less than c1, but a distance never is."""
    return (c2 - c1) / np.hypot(a, b)


@mistake("parallel_line_distance")
def adds_constants(a, b, c1, c2):
    """This adds c1 and c2; the gap comes from their difference."""
    return abs(c1 + c2) / np.hypot(a, b)


@mistake("parallel_line_distance")
def gap_undivided(a, b, c1, c2):
    """This is right only if (a, b) has length 1; divide by its norm."""
    return abs(c1 - c2)


@mistake("parallel_line_distance")
def gap_without_root(a, b, c1, c2):
    """This divides by the squared norm of (a, b); the square root is missing."""
    return abs(c1 - c2) / (a**2 + b**2)


@mistake("parallel_line_distance")
def sizes_before_subtracting(a, b, c1, c2):
    """This drops the signs of c1 and c2, but the lines may lie on opposite sides of the origin."""
    return abs(abs(c1) - abs(c2)) / np.hypot(a, b)
