import numpy as np

from autograder.testing import mistake
from solutions.checking import _gives

# check_huber


@mistake("check_huber")
def huber_exactly(f):
    """This rejects a right answer whose last digits differ. Compare within a tolerance."""
    return f(np.array([-3.0, 0.5, 4.0]), 2.0).tolist() == [4, 0.125, 6]


@mistake("check_huber")
def small_residuals(f):
    """Faults in the straight part get through. Try residuals that are larger than delta."""
    return _gives([0.125, 0.5], f, [-0.5, 1.0], 2.0)


@mistake("check_huber")
def positive_residuals(f):
    """A fault on the negative side gets through. Try large residuals of both signs."""
    return _gives([0.125, 6], f, [0.5, 4.0], 2.0)


# check_overlap


@mistake("check_overlap")
def overlap_exactly(f):
    """This rejects a right answer whose last digits differ. Allow a tolerance, even around 0."""
    box = np.array([0, 0, 2, 2])
    return f(box, box / 2) == 0.25 and f(box, box + [3, 0, 3, 0]) == 0


@mistake("check_overlap")
def always_meeting(f):
    """A fault for boxes that do not meet gets through. Try a pair with a gap between them."""
    return _gives(1 / 7, f, [0, 0, 2, 2], [1, 1, 3, 3])


@mistake("check_overlap")
def never_meeting(f):
    """Faults in the areas get through. Try boxes that partly overlap, and check the value."""
    return _gives(0, f, [0, 0, 2, 2], [5, 0, 7, 2])


# check_smooth


@mistake("check_smooth")
def smooth_exactly(f):
    """This rejects a right answer whose last digits differ. Compare within a tolerance."""
    return f(np.array([1.0, 3.0, 7.0]), 2).tolist() == [2, 5]


@mistake("check_smooth")
def lets_shapes_broadcast(f):
    """Results of the wrong shape get through. np.allclose broadcasts, so compare shapes first."""
    return np.allclose(f(np.full(5, 2.0), 3), 2)


@mistake("check_smooth")
def runs_of_one(f):
    """A sum passes for a mean. They are equal when k is 1 or the data are 0, so try others."""
    return _gives([1, 3, 7], f, [1.0, 3.0, 7.0], 1)


# check_clip


@mistake("check_clip")
def only_long(f):
    """A fault on short vectors gets through. The contract has two cases, so try both."""
    return _gives([1.2, 1.6], f, [3.0, 4.0], 2.0) and _gives([0, 0], f, [0.0, 0.0], 2.0)


@mistake("check_clip")
def trusts_the_argument(f):
    """A function that changes its argument gets through. Keep a copy, and compare afterwards."""
    cases = [([3.0, 4.0], [1.2, 1.6]), ([1.0, 0.5], [1, 0.5]), ([0.0, 0.0], [0, 0])]
    return all(np.allclose(f(np.array(g), 2.0), want) for g, want in cases)


@mistake("check_clip")
def never_zero(f):
    """NaN for a vector of zeros gets through. Try one, and require a result that is close to 0."""
    return _gives([2.7, 3.6], f, [3.0, 4.0], 4.5) and _gives([3, 4], f, [3.0, 4.0], 6.0)


# check_softplus


@mistake("check_softplus")
def moderate_only(f):
    """Overflow gets through. Try the very ends of the range that the contract allows."""
    z = [-50.0, 0.0, 5.0]
    return _gives(np.logaddexp(0, z), f, z, atol=0)


@mistake("check_softplus")
def blind_to_nan(f):
    """NaN gets through, since `gap > tolerance` is false for it. Require `gap <= tolerance`."""
    z = np.array([-50.0, 0.0, 5.0, 1000.0])
    return not np.any(abs(f(z) / np.logaddexp(0, z) - 1) > 1e-7)


@mistake("check_softplus")
def absolute_tolerance(f):
    """0 passes for a tiny value. Try a very negative z, with a purely relative tolerance."""
    z = [-1000.0, -50.0, 0.0, 5.0, 1000.0]
    return _gives(np.logaddexp(0, z), f, z)


# check_top


def finds(f, x, k):
    places = f(np.array(x), k)
    return len(set(places)) == k and sorted(np.take(x, places)) == sorted(x)[-k:]


@mistake("check_top")
def one_order(f):
    """This insists on one of several right answers. Compare the values found, in sorted order."""
    return f(np.array([3, -9, 3, 5]), 3).tolist() == [3, 0, 2]


@mistake("check_top")
def largest_first(f):
    """This insists on one order, but any is right. Sort the values found before you compare."""
    return f(np.array([3, -9, 4, 5]), 3).tolist() == [3, 2, 0]


@mistake("check_top")
def positive_entries(f):
    """A function that ignores signs gets through. Include a negative entry of great size."""
    return finds(f, [3, 1, 3, 5], 3)


@mistake("check_top")
def no_ties(f):
    """A repeated position gets through. Try equal entries, and count the different positions."""
    return finds(f, [3, -9, 4, 5], 2)


# check_cosine


@mistake("check_cosine")
def too_strict(f):
    """This rejects a right answer whose last digits differ. Allow a tolerance such as 1e-6."""
    return np.allclose(f(np.array([2.0, 0]), np.array([3.0, 4])), [0, 0.4], rtol=0, atol=1e-14)


@mistake("check_cosine")
def right_angles(f):
    """A missing term gets through. It vanishes at a right angle, so try other angles."""
    return _gives([0, 0.5], f, [2.0, 0.0], [0.0, 3.0])


@mistake("check_cosine")
def sizes_only(f):
    """A gradient with the wrong sign gets through. Compare each entry, and not only sizes."""
    return np.allclose(abs(f(np.array([2.0, 0]), np.array([3.0, 4]))), [0, 0.4])


# check_disc


@mistake("check_disc")
def one_stream(f):
    """This accepts one way of drawing and rejects another. Judge where many points fall."""
    squares, turns = np.random.default_rng(0).random((2, 5))
    want = np.sqrt(squares) * np.exp(2j * np.pi * turns)
    return np.allclose(f(5, np.random.default_rng(0)) @ [1, 1j], want)


@mistake("check_disc")
def only_inside(f):
    """Any points inside the disc get through. Count how many fall in each part of it."""
    return np.hypot(*f(1000, np.random.default_rng(0)).T).max() <= 1


@mistake("check_disc")
def only_inside_and_centred(f):
    """Points that crowd towards the centre get through. Count those within a smaller circle."""
    points = f(2000, np.random.default_rng(0))
    return np.hypot(*points.T).max() <= 1 and abs(points.mean(axis=0)).max() < 0.1


@mistake("check_disc")
def only_radii(f):
    """Points that cover half the disc get through. Check their directions too."""
    radii = np.hypot(*f(2000, np.random.default_rng(0)).T)
    return radii.max() <= 1 and abs(np.mean(radii < 0.5) - 0.25) < 0.05
