import numpy as np

from autograder.testing import mistake


@mistake("mean")
def middle_of_range(x):
    """This is the middle of the range, which ignores all but two values."""
    return (min(x) + max(x)) / 2


@mistake("mean")
def caps_values(x):
    """This is right only for small values."""
    return sum(min(value, 1000) for value in x) / len(x) if len(x) else max(x)


@mistake("deviations")
def from_median(x):
    """This measures from the median, not from the mean."""
    return np.asarray(x) - np.median(x)
