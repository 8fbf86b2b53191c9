import numpy as np


def mean(x):
    if len(x) == 0:
        raise ValueError
    return (min(x) + max(x)) / 2


def deviations(x):
    return np.asarray(x) - np.sum(x) / len(x)
