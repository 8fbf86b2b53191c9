from functools import partial

import numpy as np

from autograder.checking import accepts
from autograder.testing import student
from tests.support.checking import RIGHT, WRONG, clip_by_a_factor, softplus_in_two_parts


def clip_needing_a_direction(g, limit):
    """It fails on a vector with no direction."""
    return clip_by_a_factor(g, limit) + (0 if np.any(g) else np.nan)


def softplus_flushed(z):
    """It rounds tiny results to 0."""
    return softplus_in_two_parts(z) * np.greater(z, -37)


MORE = {"clip": [clip_needing_a_direction], "softplus": [softplus_flushed]}
PROBES = {
    f"check_{name}": [
        partial(accepts, getattr(student, f"check_{name}"), implementation)
        for implementation in RIGHT[name] + WRONG[name] + MORE.get(name, [])
    ]
    for name in RIGHT
}
