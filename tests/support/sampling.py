import math
from statistics import NormalDist

import numpy as np
from hypothesis import strategies as st

from autograder.testing import (
    as_array,
    expect_distribution,
    expect_frequencies,
    expect_independent,
    expect_independent_pairs,
    require,
    student,
)

probabilities = st.integers(0, 100).map(lambda percent: percent / 100)
sizes = st.integers(1, 6)


def draws(name, parameters, n, seed):
    """Call a sampler with a new generator, or the one given, and check the shape of its answer."""
    rng = np.random.default_rng(seed)
    return as_array(getattr(student, name)(*parameters, n, rng), (n,))


def check_bernoulli(sample, p):
    expect_frequencies(sample, [1 - p, p])


def check_binomial(sample, trials, p):
    expect_frequencies(sample, np.polynomial.polynomial.polypow([1 - p, p], trials, maxpower=100))


def check_uniform(sample, a, b):
    check_between(sample, a, b)
    expect_distribution(sample, lambda x: np.interp(x, [a, b], [0, 1]), a, b)


def check_logistic(sample, mu, s):
    expect_distribution(
        sample, lambda x: (1 + math.tanh((x - mu) / s / 2)) / 2, mu - 7.2 * s, mu + 7.2 * s
    )


def check_normal(sample, mu, sigma):
    expect_distribution(sample, NormalDist(mu, sigma).cdf, mu - 4.8 * sigma, mu + 4.8 * sigma)


def has_thin_tails(mu, sigma, seed):
    """Whether sample_normal is nearer to a sum of 12 uniforms than to a normal distribution.

    Counting draws would take half a million of them, which a slow but right method cannot make in
    time. This is Wald's sequential test, which clears right draws after about 45,000. `evidence`
    is the log of a likelihood ratio, so for right draws it ever passes t with a chance below e^-t.
    """

    def tilt(z):
        """Tilting the normal density by this lowers its kurtosis by about 0.1, as the sum does."""
        return -(z**4 - 6 * z**2 + 3) / 240

    nodes, weights = np.polynomial.hermite_e.hermegauss(80)
    scale = math.log(np.average(np.exp(tilt(nodes)), weights=weights))
    rng, evidence = np.random.default_rng(seed), 0.0
    for _ in range(50):
        z = (draws("sample_normal", (mu, sigma), 10_000, rng) - mu) / sigma
        evidence += np.sum(tilt(z) - scale)
        if not -8 < evidence < 23.1:
            break
    return bool(evidence >= 23.1)


def check_tails(mu, sigma, seed):
    require(
        not has_thin_tails(mu, sigma, seed),
        "the tails of a normal distribution, but too few draws lie far from the mean",
    )


def check_between(sample, low, high):
    outside = sample[(sample < low - 1e-6) | (sample > high + 1e-6)]
    if len(outside):
        require(False, f"every draw between {low} and {high}, but one is {outside[0]:.7g}")


def check_seeding(name, parameters, seed):
    """The parameters must make no single value likelier than 0.6, so that 100 draws never recur."""
    rng = np.random.default_rng(seed)
    first = draws(name, parameters, 100, rng)
    require(
        np.array_equal(draws(name, parameters, 100, seed), first),
        "the same draws from the same seed: all randomness must come from rng",
    )
    require(
        not np.array_equal(draws(name, parameters, 100, seed + 1), first),
        "other draws from another seed: all randomness must come from rng",
    )
    require(
        not np.array_equal(draws(name, parameters, 100, rng), first),
        "fresh draws from a second call with the same generator",
    )


def check_independence(name, parameters, seed):
    """The parameters should put half of the draws on each side of some value."""
    rng = np.random.default_rng(seed)
    expect_independent(draws(name, parameters, 6000, rng))
    expect_independent_pairs([draws(name, parameters, 2, rng) for _ in range(100)])
