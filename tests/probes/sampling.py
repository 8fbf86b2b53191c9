import numpy as np

from autograder.testing import formula, roughly, student
from tests.support.sampling import has_thin_tails


def sample(name, parameters, n, seed):
    return getattr(student, name)(*parameters, n, np.random.default_rng(seed))


def observe(name, parameters, n, summary):
    """Name what is wrong with the draws whatever their distribution, or else summarise that."""
    few = sample(name, parameters, 101, 1)
    if few is None:
        return None
    if np.shape(few) != (101,):
        return "shape", np.shape(few)
    if not np.isfinite(np.asarray(few, dtype=float)).all():
        return "not finite"
    if not np.array_equal(few, sample(name, parameters, 101, 1)):
        return "ignores the seed"
    if np.ptp(np.asarray(few, dtype=float)) == 0:
        others = [sample(name, parameters, 1, seed)[0] for seed in range(20)]
        return "repeats one draw" if len(set(others)) > 1 else ("always", float(few[0]))
    if np.array_equal(few, sample(name, parameters, 101, 2)):
        return "ignores the seed"
    if np.array_equal(few, np.sort(few)):
        return "sorted"
    return summary(np.asarray(sample(name, parameters, n, 3), dtype=float))


def discrete(name, *parameters):
    def summary(x):
        shares = [roughly(float(np.mean(x <= k)), 0.04) for k in (-1, 0, 1, 2, 3)]
        return roughly(float(x.mean()), 0.1 * float(x.std())), *shares

    return lambda: observe(name, parameters, 8000, summary)


def continuous(name, *parameters, flat_is_wrong=False):
    def summary(x):
        mean, spread = float(x.mean()), float(x.std())
        z = (x - mean) / spread
        if np.array_equal(x, x.round()):
            return "whole numbers"
        if flat_is_wrong and np.abs(np.sort(z) - np.linspace(-1, 1, len(z)) * 3**0.5).max() < 0.06:
            return "flat"
        return (
            roughly(mean, 0.06 * spread),
            roughly(spread, 0.07 * spread),
            roughly(float(np.mean(z < 0)), 0.025),
            roughly(float(np.mean(np.abs(z))), 0.02),
            roughly(float(np.mean(np.abs(z) > 2.6)), 0.006),
            roughly(float(np.mean(z > 2.6) - np.mean(z < -2.6)), 0.008),
        )

    return lambda: observe(name, parameters, 20_000, summary)


def balanced(name, *parameters):
    """Whether the two draws of a call keep falling on opposite sides of the middle."""

    def probe():
        rng = np.random.default_rng(4)
        pairs = [sample(name, parameters, 2, rng) for _ in range(40)]
        if (
            any(np.shape(pair) != (2,) for pair in pairs)
            or np.ptp(np.add(pairs, 0.0), 0).max() == 0
        ):
            return False
        high = np.asarray(pairs, dtype=float) > np.median(np.asarray(pairs, dtype=float))
        return bool(np.all(high[:, 0] != high[:, 1]))

    return probe


def refused(p):
    try:
        sample("sample_bernoulli", (p,), 3, 0)
    except ValueError:
        return True
    return False


SAMPLES = np.array([0.5, 2.25, -1.0, 4.0, 3.5])
S = np.array([[1.5, 4.0, 2.0], [7.0, 0.5, 3.0], [5.0, 6.5, 1.0], [2.0, 8.0, 9.5]])

PROBES = {
    "sample_bernoulli": [
        discrete("sample_bernoulli", 0.3),
        discrete("sample_bernoulli", 0.65),
        balanced("sample_bernoulli", 0.5),
        lambda: sample("sample_bernoulli", (1.5,), 3, 0),
        lambda: sample("sample_bernoulli", (-0.5,), 3, 0),
        lambda: refused(0) or refused(1),
    ],
    "sample_binomial": [
        discrete("sample_binomial", 6, 0.3),
        discrete("sample_binomial", 2, 0.15),
    ],
    "sample_categorical": [
        discrete("sample_categorical", np.array([0.2, 0.5, 0.3])),
        discrete("sample_categorical", np.array([0.4, 0.1, 0.15, 0.35])),
    ],
    "sample_uniform": [
        continuous("sample_uniform", 2.0, 7.0),
        continuous("sample_uniform", -1.5, 4.0),
        balanced("sample_uniform", 2.0, 7.0),
    ],
    "sample_logistic": [
        continuous("sample_logistic", 3.0, 2.0),
        continuous("sample_logistic", -1.5, 0.4),
    ],
    "sample_normal": [
        continuous("sample_normal", 3.0, 2.0, flat_is_wrong=True),
        continuous("sample_normal", -1.5, 0.4, flat_is_wrong=True),
        balanced("sample_normal", 3.0, 2.0),
        lambda: observe("sample_normal", (0.0, 1.0), 1, lambda _: has_thin_tails(0.0, 1.0, 5)),
    ],
    "monte_carlo": [
        lambda: student.monte_carlo(formula("x**2"), SAMPLES),
        lambda: student.monte_carlo(formula("np.sin(x)"), SAMPLES[:4]),
        lambda: student.monte_carlo(formula("np.exp(x / 2)"), SAMPLES[1:4]),
        lambda: student.monte_carlo(formula("x / 3"), np.array([4, 8, 1, 10])),
    ],
    "estimator_bias": [
        lambda: student.estimator_bias(formula("np.max(x)"), S, 10.0),
        lambda: student.estimator_bias(formula("np.var(x)"), S, 4.5),
        lambda: student.estimator_bias(formula("np.median(x)"), S[:2], 1.25),
    ],
}
