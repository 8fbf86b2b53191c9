"""Sampling: turning uniform random numbers into draws, and draws into estimates.

`rng` is a numpy.random.Generator, such as np.random.default_rng(0). It must be your only source
of randomness: the same seed gives the same draws, another seed gives others, and a second call
with the same generator goes on to fresh ones. Of its methods you may use only `random`:
rng.random() is one uniform number in [0, 1), and rng.random(shape) is an array of them.

Each sampler returns n independent draws, in an array of shape (n,); n may be 0.
Any valid method passes, because the tests judge the distribution of the draws and their
independence, never the exact numbers. They ask for up to 40,000 draws at a time.

Rules for every exercise here:

- Arrays are NumPy arrays of float64 or int64. A number may be an int or a float.
- Leave the arguments unchanged, except `rng`.
- An answer that is not random passes within 1e-6 * max(1, |expected|). Warnings cost nothing.
- A list passes for an array of the same shape, and a NumPy scalar for a number.
- "Without" bans library shortcuts, as functions or as methods, from the exercise and the helpers
  that it calls. Calling your own function of a banned name is fine.
- Counts and indices may be whole floats.
- Do not use the statistics module, SciPy or scikit-learn.
"""

# Read the lesson first: docs/lessons/sampling.md

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[Any]


def sample_bernoulli(p: float, n: int, rng: Generator) -> Array:
    """Return n draws, each 1 with probability p and 0 otherwise. Booleans pass too.

    Raise ValueError unless 0 <= p <= 1.

    Without: any method of rng but rng.random.

    >>> draws = sample_bernoulli(1, 3, np.random.default_rng(0))
    >>> [int(draw) for draw in draws]
    [1, 1, 1]
    """
    ### BEGIN SOLUTION
    # A uniform number falls below p with probability p.
    if not 0 <= p <= 1:
        raise ValueError("p must be between 0 and 1")
    return (rng.random(n) < p).astype(int)
    ### END SOLUTION


def sample_binomial(trials: int, p: float, n: int, rng: Generator) -> Array:
    """Return n draws, each the number of successes in `trials` independent trials.

    A trial succeeds with probability p, where 0 <= p <= 1, and 0 <= trials <= 100.

    Without: any method of rng but rng.random.

    >>> draws = sample_binomial(5, 1, 3, np.random.default_rng(0))
    >>> [int(draw) for draw in draws]
    [5, 5, 5]
    """
    ### BEGIN SOLUTION
    # Each row holds one draw's trials, and each trial has a uniform number of its own.
    successes = rng.random((n, trials)) < p
    counts: Array = successes.sum(axis=1)
    return counts
    ### END SOLUTION


def sample_categorical(p: Array, n: int, rng: Generator) -> Array:
    """Return n indices into p, drawing index i with probability p[i].

    p is a 1-D array of probabilities that add up to 1. Indices start at 0, and one whose
    probability is 0 is never drawn.

    Without: any method of rng but rng.random.

    >>> draws = sample_categorical(np.array([0.0, 0.0, 1.0]), 3, np.random.default_rng(0))
    >>> [int(draw) for draw in draws]
    [2, 2, 2]
    """
    ### BEGIN SOLUTION
    cumulative = np.cumsum(p)
    # Rounding can leave the total just short of 1, so divide to make the last step end at 1.
    return np.searchsorted(cumulative / cumulative[-1], rng.random(n), side="right")
    ### END SOLUTION


def sample_uniform(a: float, b: float, n: int, rng: Generator) -> Array:
    """Return n draws from the continuous uniform distribution between a and b, where a < b.

    Without: any method of rng but rng.random.

    >>> draws = sample_uniform(0.25, 0.8, 1000, np.random.default_rng(0))
    >>> bool(0.25 <= min(draws) < max(draws) <= 0.8)
    True
    """
    ### BEGIN SOLUTION
    # Stretching and shifting the interval from 0 to 1 keeps the draws evenly spread.
    return a + (b - a) * rng.random(n)
    ### END SOLUTION


def sample_logistic(mu: float, s: float, n: int, rng: Generator) -> Array:
    """Return n draws from the logistic distribution with location mu and scale s > 0.

    Its cumulative distribution function is 1 / (1 + exp(-(x - mu) / s)).

    Without: any method of rng but rng.random.

    >>> draws = sample_logistic(0.5, 0.5, 10_000, np.random.default_rng(0))
    >>> round(float(np.mean(draws)), 1), round(float(np.std(draws)), 1)
    (0.5, 0.9)
    """
    ### BEGIN SOLUTION
    # This is the cdf solved for x, so a uniform height gives a logistic position.
    u = rng.random(n)
    return mu + s * np.log(u / (1 - u))
    ### END SOLUTION


def sample_normal(mu: float, sigma: float, n: int, rng: Generator) -> Array:
    """Return n draws from the normal distribution with mean mu and standard deviation sigma > 0.

    The right mean and spread are not enough: the whole shape must be normal, tails included.

    Without: any method of rng but rng.random.

    >>> draws = sample_normal(5, 2, 10_000, np.random.default_rng(0))
    >>> round(float(np.mean(draws))), round(float(np.std(draws)))
    (5, 2)
    """
    ### BEGIN SOLUTION
    # Box-Muller: one coordinate of a point in the plane with the right radius and any angle.
    radius = np.sqrt(-2 * np.log(1 - rng.random(n)))
    angle = 2 * np.pi * rng.random(n)
    draws: Array = mu + sigma * radius * np.cos(angle)
    return draws
    ### END SOLUTION


def monte_carlo(f: Callable[[Any], Any], samples: Array) -> tuple[float, float]:
    """Return (estimate, standard error) for the expectation of f, from n >= 2 samples.

    The estimate is the mean of the values f(samples). The standard error is the standard
    deviation of those values (with ddof=1, so dividing by n - 1), divided by sqrt(n).
    `samples` is 1-D, and f takes a number or a whole array.

    >>> [round(float(part), 6) for part in monte_carlo(np.square, np.array([1, 3]))]
    [5.0, 4.0]
    """
    ### BEGIN SOLUTION
    # Independent variances add, so a mean of n values varies sqrt(n) times less than one does.
    values = f(samples)
    return float(np.mean(values)), float(np.std(values, ddof=1) / np.sqrt(len(samples)))
    ### END SOLUTION


def estimator_bias(estimator: Callable[[Array], Any], S: Array, truth: float) -> float:
    """Return the mean of estimator(row) over the rows of S, minus `truth`.

    S is 2-D, and each of its rows is one sample. `estimator` takes a single row, and nothing
    else, and returns a number. The bias is negative if the estimates fall short on average.

    >>> float(estimator_bias(np.max, np.array([[1, 7, 4], [9, 2, 5]]), 10))
    -2.0
    """
    ### BEGIN SOLUTION
    # Averaging over the samples removes the luck, and leaves the error that is always there.
    return float(np.mean([estimator(row) for row in S]) - truth)
    ### END SOLUTION
