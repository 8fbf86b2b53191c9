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
    # TODO
    raise NotImplementedError


def sample_binomial(trials: int, p: float, n: int, rng: Generator) -> Array:
    """Return n draws, each the number of successes in `trials` independent trials.

    A trial succeeds with probability p, where 0 <= p <= 1, and 0 <= trials <= 100.

    Without: any method of rng but rng.random.

    >>> draws = sample_binomial(5, 1, 3, np.random.default_rng(0))
    >>> [int(draw) for draw in draws]
    [5, 5, 5]
    """
    # TODO
    raise NotImplementedError


def sample_categorical(p: Array, n: int, rng: Generator) -> Array:
    """Return n indices into p, drawing index i with probability p[i].

    p is a 1-D array of probabilities that add up to 1. Indices start at 0, and one whose
    probability is 0 is never drawn.

    Without: any method of rng but rng.random.

    >>> draws = sample_categorical(np.array([0.0, 0.0, 1.0]), 3, np.random.default_rng(0))
    >>> [int(draw) for draw in draws]
    [2, 2, 2]
    """
    # TODO
    raise NotImplementedError


def sample_uniform(a: float, b: float, n: int, rng: Generator) -> Array:
    """Return n draws from the continuous uniform distribution between a and b, where a < b.

    Without: any method of rng but rng.random.

    >>> draws = sample_uniform(0.25, 0.8, 1000, np.random.default_rng(0))
    >>> bool(0.25 <= min(draws) < max(draws) <= 0.8)
    True
    """
    # TODO
    raise NotImplementedError


def sample_logistic(mu: float, s: float, n: int, rng: Generator) -> Array:
    """Return n draws from the logistic distribution with location mu and scale s > 0.

    Its cumulative distribution function is 1 / (1 + exp(-(x - mu) / s)).

    Without: any method of rng but rng.random.

    >>> draws = sample_logistic(0.5, 0.5, 10_000, np.random.default_rng(0))
    >>> round(float(np.mean(draws)), 1), round(float(np.std(draws)), 1)
    (0.5, 0.9)
    """
    # TODO
    raise NotImplementedError


def sample_normal(mu: float, sigma: float, n: int, rng: Generator) -> Array:
    """Return n draws from the normal distribution with mean mu and standard deviation sigma > 0.

    The right mean and spread are not enough: the whole shape must be normal, tails included.

    Without: any method of rng but rng.random.

    >>> draws = sample_normal(5, 2, 10_000, np.random.default_rng(0))
    >>> round(float(np.mean(draws))), round(float(np.std(draws)))
    (5, 2)
    """
    # TODO
    raise NotImplementedError


def monte_carlo(f: Callable[[Any], Any], samples: Array) -> tuple[float, float]:
    """Return (estimate, standard error) for the expectation of f, from n >= 2 samples.

    The estimate is the mean of the values f(samples). The standard error is the standard
    deviation of those values (with ddof=1, so dividing by n - 1), divided by sqrt(n).
    `samples` is 1-D, and f takes a number or a whole array.

    >>> [round(float(part), 6) for part in monte_carlo(np.square, np.array([1, 3]))]
    [5.0, 4.0]
    """
    # TODO
    raise NotImplementedError


def estimator_bias(estimator: Callable[[Array], Any], S: Array, truth: float) -> float:
    """Return the mean of estimator(row) over the rows of S, minus `truth`.

    S is 2-D, and each of its rows is one sample. `estimator` takes a single row, and nothing
    else, and returns a number. The bias is negative if the estimates fall short on average.

    >>> float(estimator_bias(np.max, np.array([[1, 7, 4], [9, 2, 5]]), 10))
    -2.0
    """
    # TODO
    raise NotImplementedError
