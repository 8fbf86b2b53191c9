"""Model-written correct answers to the sampling exercises, with plain loops."""

import math

from .descriptive import mean, std


def sample_bernoulli(p, n, rng):
    if not 0 <= p <= 1:
        raise ValueError("p must be from 0 to 1")
    return [1 if rng.random() < p else 0 for _ in range(n)]


def sample_binomial(trials, p, n, rng):
    return [sum(sample_bernoulli(p, trials, rng)) for _ in range(n)]


def sample_categorical(p, n, rng):
    possible = [i for i in range(len(p)) if p[i] > 0]
    draws = []
    for _ in range(n):
        left = rng.random()
        for i in possible:
            left -= p[i]
            if left < 0:
                break
        draws.append(i)
    return draws


def sample_uniform(a, b, n, rng):
    return [a + (b - a) * rng.random() for _ in range(n)]


def sample_logistic(mu, s, n, rng):
    draws = []
    while len(draws) < n:
        u = rng.random()
        if u > 0:
            draws.append(mu + s * math.log(u / (1 - u)))
    return draws


def sample_normal(mu, sigma, n, rng):
    draws = []
    while len(draws) < n:
        radius = math.sqrt(-2 * math.log(1 - rng.random()))
        turn = 2 * math.pi * rng.random()
        draws.append(mu + sigma * radius * math.cos(turn))
        draws.append(mu + sigma * radius * math.sin(turn))
    return draws[:n]


def monte_carlo(f, samples):
    values = [f(sample) for sample in samples]
    return mean(values), std(values, 1) / math.sqrt(len(values))


def estimator_bias(estimator, S, truth):
    return mean([estimator(row) - truth for row in S])
