"""Two summaries of a sample. No function changes its arguments, or uses statistics or SciPy."""

import numpy as np


def mean(x):
    """Return the average of x; raise ValueError if x is empty. Without: mean, average."""
    # TODO
    raise NotImplementedError


def deviations(x):
    """Return each value of x minus the mean of x, as an array."""
    # TODO
    raise NotImplementedError
