import numpy as np


def mean(x):
    if len(x) == 0:
        raise ValueError
    return sum(x) / len(x)


def deviations(x):
    return np.asarray(x) - np.sum(x) / len(x)
