"""Two summaries of a sample. No function changes its arguments, or uses statistics or SciPy."""

import numpy as np


def mean(x):
    """Return the average of x; raise ValueError if x is empty. Without: mean, average."""
    ### BEGIN SOLUTION
    if len(x) == 0:
        raise ValueError("an empty sample has no mean")
    return float(np.add.reduce(x, dtype=float) / len(x))
    ### END SOLUTION


def deviations(x):
    """Return each value of x minus the mean of x, as an array."""
    ### BEGIN SOLUTION
    return np.asarray(x, dtype=float) - np.mean(x, dtype=float)
    ### END SOLUTION
