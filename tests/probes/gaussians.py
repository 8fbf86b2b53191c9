import numpy as np

from autograder.testing import gives, roughly, student
from tests.support.curvature import definite, draws
from tests.support.gaussians import coded, mixture, observed, pair, points, readings, schedule

WHOLE = np.array([[3, 1], [1, 2]])


def moments(mean, S):
    """The means in standard deviations, the logs of the variances, and the correlation."""
    X = student.sample_gaussian(np.array(mean), np.array(S), 4000, np.random.default_rng(0))
    X = np.asarray(X, dtype=float)
    off = (X.mean(axis=0) - mean) / X.std(axis=0)
    return roughly([*off, *np.log(X.var(axis=0)), np.corrcoef(X.T)[0, 1]], 0.15)


def same_in_any_order():
    mean, S, known, values = observed(4, 2, 1)
    want = student.condition(mean, S, known, values)
    return gives(want, student.condition, mean, S, known[::-1], values[::-1])


def finite(function, *arguments):
    return gives(True, lambda: all(np.isfinite(part).all() for part in function(*arguments)))


def with_row(row):
    X, *rest = mixture(4, 5, 2, 2)
    return finite(student.em_step, np.vstack([X, row]), *rest)


def diffused(seed, t):
    x0, noise = draws(seed, 3, 3)
    return student.diffuse(x0, schedule(seed, 5), t, noise)


def denoised(seed, t):
    return student.denoise_mean(*draws(seed, 3, 3), schedule(seed, 5), t)


PROBES = {
    "cholesky": [
        lambda: student.cholesky(definite(1, 2)),
        lambda: student.cholesky(definite(2, 3)),
        lambda: student.cholesky(definite(3, 4)),
        lambda: gives(student.cholesky(WHOLE / 1), student.cholesky, WHOLE),
        lambda: student.cholesky(np.array([[4.0, 2.0], [2.0, 1.0]])),
    ],
    "sample_gaussian": [
        lambda: moments([1.0, -2.0], [[4.0, 1.8], [1.8, 1.0]]),
        lambda: moments([0.5, 3.0], [[0.5, -1.0], [-1.0, 3.0]]),
        lambda: moments([-1.0, 1.0], [[2.0, 0.0], [0.0, 0.3]]),
    ],
    "log_density": [
        lambda: student.log_density(*points(1, 3, 2)),
        lambda: student.log_density(*points(2, 2, 3)),
        lambda: student.log_density(*points(3, 4, 4)),
        lambda: finite(student.log_density, np.full((1, 2), 200.0), np.zeros(2), np.eye(2)),
        lambda: finite(student.log_density, np.ones((1, 30)), np.zeros(30), 1e12 * np.eye(30)),
    ],
    "condition": [
        lambda: student.condition(*observed(1, 1, 2)),
        lambda: student.condition(*observed(2, 2, 2)),
        lambda: student.condition(*observed(3, 3, 1)),
        same_in_any_order,
    ],
    "gp_posterior": [
        lambda: student.gp_posterior(*readings(1, 3, 2), 0.8, 0.3),
        lambda: student.gp_posterior(*readings(2, 2, 4), 1.5, 0.6),
        lambda: student.gp_posterior(*readings(3, 4, 3), 1.2, 0.2),
    ],
    "em_step": [
        lambda: student.em_step(*mixture(1, 5, 2, 2)),
        lambda: student.em_step(*mixture(2, 6, 1, 3)),
        lambda: student.em_step(*mixture(3, 7, 3, 2)),
        lambda: with_row([1.5, 1.0]),
        lambda: with_row([150.0, 100.0]),
    ],
    "gaussian_kl": [
        lambda: student.gaussian_kl(*pair(1, 2)),
        lambda: student.gaussian_kl(*pair(2, 3)),
        lambda: student.gaussian_kl(*pair(3, 1)),
    ],
    "elbo": [
        lambda: student.elbo(*coded(1, 3, 2, 4)),
        lambda: student.elbo(*coded(2, 2, 3, 2)),
        lambda: student.elbo(*coded(3, 2, 2, 3)),
    ],
    "diffuse": [
        lambda: diffused(1, 2),
        lambda: diffused(2, 4),
        lambda: diffused(3, 1),
        lambda: gives(draws(4, 3)[0], diffused, 4, 0),
    ],
    "denoise_mean": [
        lambda: denoised(1, 2),
        lambda: denoised(2, 4),
        lambda: denoised(3, 3),
        lambda: gives(draws(4, 3)[0], denoised, 4, 1),
    ],
}
