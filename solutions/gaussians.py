"""Gaussians: the normal distribution in many dimensions, and models that are built from it.

A Gaussian in D dimensions has a `mean` of shape (D,), and a covariance matrix S of shape (D, D),
which is symmetric and positive definite unless the exercise says otherwise.

Rules for every exercise here:

- Arrays are NumPy arrays of float64 or int64, and are never empty. A data matrix has one example
  a row. A number may be an int or a float.
- Leave the arguments unchanged, except `rng`.
- `rng` is a numpy.random.Generator, and must be your only source of randomness.
- An answer passes within 1e-6 * max(1, |expected|). Warnings cost nothing.
- A list passes for an array of the same shape, and a NumPy scalar for a number.
- Logarithms are natural. np.linalg is allowed, unless an exercise bans a part of it.
- Do not use the statistics module, SciPy or scikit-learn.
"""

# Read the lesson first: docs/lessons/gaussians.md

import math
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[Any]


def cholesky(S: Array) -> Array:
    """Return the lower triangular L, with a positive diagonal, for which L @ L.T equals S.

    S is symmetric. Raise ValueError if it is not positive definite, which shows when a diagonal
    entry of L would be the root of a number below 1e-12.

    Without: cholesky.

    >>> cholesky(np.array([[4, 2], [2, 10]])).tolist()
    [[2.0, 0.0], [1.0, 3.0]]
    """
    ### BEGIN SOLUTION
    L = np.zeros(S.shape)
    for j in range(len(S)):
        # What the earlier columns leave unexplained must be column j times its own top entry.
        rest = S[j:, j] - L[j:, :j] @ L[j, :j]
        if rest[0] < 1e-12:
            raise ValueError("S is not positive definite")
        L[j:, j] = rest / math.sqrt(rest[0])
    return L
    ### END SOLUTION


def sample_gaussian(mean: Array, S: Array, n: int, rng: Generator) -> Array:
    """Return n independent draws from the Gaussian, one a row, with shape (n, D). n >= 0.

    rng.standard_normal and rng.normal are allowed. The same seed must give the same result, and a
    second call with the same generator must draw afresh.

    Without: multivariate_normal.

    >>> S, rng = np.array([[4, 2], [2, 10]]), np.random.default_rng(0)
    >>> sample_gaussian(np.array([1, 2]), S, 5, rng).shape
    (5, 2)
    """
    ### BEGIN SOLUTION
    # L z has the covariance L L^T. With one z a row, that product is written z L^T.
    return np.asarray(mean + rng.standard_normal((n, len(mean))) @ cholesky(S).T)
    ### END SOLUTION


def log_density(X: Array, mean: Array, S: Array) -> Array:
    """Return the logarithm of the Gaussian's density at each row of X, with shape (N,).

    It must be right even if the density, or the determinant of S, is beyond the range of a float.

    >>> X, S = np.array([[1, 2], [3, 3]]), np.array([[4, 2], [2, 10]])
    >>> np.round(log_density(X, np.array([1, 2]), S), 4).tolist()
    [-3.6296, -4.1296]
    """
    ### BEGIN SOLUTION
    L = cholesky(S)
    # Undoing L gives standard normal coordinates. L stretches volume by its diagonal's product,
    # which thins the density by as much.
    Z = np.linalg.solve(L, (X - mean).T)
    standard = -np.sum(Z**2 + math.log(2 * math.pi), axis=0) / 2
    return np.asarray(standard - np.log(np.diag(L)).sum())
    ### END SOLUTION


def condition(mean: Array, S: Array, known: Array, values: Array) -> tuple[Array, Array]:
    """Return the (mean, covariance matrix) of the other coordinates, once some are known.

    Coordinate known[i] has the value values[i]. `known` holds distinct int64 indices, from 0 up and
    in any order, and leaves at least one out. The others keep their order in the result.

    >>> S = np.array([[4, 2], [2, 10]])
    >>> mean, S = condition(np.array([1, 2]), S, np.array([0]), np.array([5]))
    >>> mean.tolist(), S.tolist()
    ([4.0], [[9.0]])
    """
    ### BEGIN SOLUTION
    others = np.setdiff1d(np.arange(len(mean)), known)
    cross = S[np.ix_(known, others)]
    # Taking off A times the known coordinates leaves a part that is independent of them.
    A = np.linalg.solve(S[np.ix_(known, known)], cross).T
    return mean[others] + A @ (values - mean[known]), S[np.ix_(others, others)] - A @ cross
    ### END SOLUTION


def gp_posterior(
    x: Array, y: Array, queries: Array, length: float, noise: float
) -> tuple[Array, Array]:
    """Return (means, variances) for a Gaussian process f at each of the `queries`, given the data.

    All the arrays have one axis. Beforehand, f has mean 0 everywhere, and the covariance of f(a)
    and f(b) is exp(-(a - b)^2 / (2 * length^2)). Each y[i] is f(x[i]) plus independent normal noise
    whose standard deviation is `noise`. Both that and `length` are positive, and points may repeat.
    The variances are those of f itself, not of a new noisy reading.

    >>> means, variances = gp_posterior(np.array([0]), np.array([2]), np.array([0, 1]), 1, 0.5)
    >>> np.round(means, 4).tolist(), np.round(variances, 4).tolist()
    ([1.6, 0.9704], [0.2, 0.7057])
    """
    ### BEGIN SOLUTION
    # The readings and the queried values are one Gaussian, of which the readings are known.
    points, known = np.concatenate([x, queries]), np.arange(len(x))
    S = np.exp(-(((points[:, None] - points) / length) ** 2) / 2)
    S[known, known] += noise**2
    means, covariance = condition(np.zeros(len(points)), S, known, y)
    return means, np.diag(covariance)
    ### END SOLUTION


def em_step(
    X: Array, weights: Array, means: Array, covariances: Array
) -> tuple[Array, Array, Array]:
    """Return the new (weights, means, covariances) of a mixture of K Gaussians, after a step of EM.

    X has shape (N, D), `weights` (K,), `means` (K, D) and `covariances` (K, D, D). The weights are
    positive and sum to 1. Find the responsibilities once, from the given parameters, and take each
    new covariance about its new mean, with nothing added. Every component has a fair share of some
    row, but a row may be so far out that all its densities round to 0.

    >>> X = np.array([[0], [2]])
    >>> new = em_step(X, np.array([0.5, 0.5]), np.array([[0], [2]]), np.ones((2, 1, 1)))
    >>> [np.round(part, 3).tolist() for part in new]
    [[0.5, 0.5], [[0.238], [1.762]], [[[0.42]], [[0.42]]]]
    """
    ### BEGIN SOLUTION
    logs = np.log(weights)[:, None] + [log_density(X, *pair) for pair in zip(means, covariances)]
    # Bayes' rule cancels any factor that the components share, so make the largest term 1.
    R = np.exp(logs - logs.max(axis=0))
    R /= R.sum(axis=0)
    # Each component is then fitted as usual, counting every row by its responsibility.
    shares = R / R.sum(axis=1, keepdims=True)
    centres = shares @ X
    spreads = [(share * (X - centre).T) @ (X - centre) for share, centre in zip(shares, centres)]
    return R.mean(axis=1), centres, np.array(spreads)
    ### END SOLUTION


def gaussian_kl(mu_q: Array, sigma_q: Array, mu_p: Array, sigma_p: Array) -> float:
    """Return KL(q || p), a number, for two Gaussians whose coordinates are independent.

    Each argument has shape (D,). The sigmas are standard deviations, and are positive.

    >>> round(float(gaussian_kl(np.array([1]), np.array([0.5]), np.array([0]), np.array([1]))), 4)
    0.8181
    """
    ### BEGIN SOLUTION
    # Under q, the mean square distance from p's mean is q's variance plus the squared gap.
    square = (sigma_q**2 + (mu_q - mu_p) ** 2) / sigma_p**2
    return float(np.sum(np.log(sigma_p / sigma_q) + (square - 1) / 2))
    ### END SOLUTION


def elbo(x: Array, W: Array, mu: Array, sigma: Array, E: Array) -> tuple[float, Array, Array]:
    """Return (value, dmu, dsigma): an estimate of the ELBO of x, and that estimate's gradients.

    In the model, a code z of shape (K,) is standard normal. Given z, the example x, of shape (D,),
    is Gaussian with mean W @ z and the identity as covariance. The guess q has independent
    coordinates, with means `mu` and standard deviations `sigma` > 0, both of shape (K,).

    Each row of E, which has shape (N, K), is a standard normal draw. Reparameterise it as a draw z
    from q. The value is the mean over those draws of log p(x given z), with its constant, minus the
    exact KL divergence of q from the standard normal. The gradients hold E fixed.

    >>> x, W, E = np.array([3]), np.array([[2]]), np.array([[1], [-1]])
    >>> value, dmu, dsigma = elbo(x, W, np.array([1]), np.array([0.5]), E)
    >>> round(float(value), 4), dmu.tolist(), dsigma.tolist()
    (-2.7371, [1.0], [-0.5])
    """
    ### BEGIN SOLUTION
    errors = x - (mu + sigma * E) @ W.T
    fit = log_density(errors, np.zeros(len(x)), np.eye(len(x))).mean()
    value = fit - gaussian_kl(mu, sigma, np.zeros(len(mu)), np.ones(len(mu)))
    # With E fixed, z moves one for one with mu, and by E with sigma. The KL adds its own slopes.
    dZ = errors @ W
    return float(value), dZ.mean(axis=0) - mu, (dZ * E).mean(axis=0) - sigma + 1 / sigma
    ### END SOLUTION


def diffuse(x0: Array, betas: Array, t: int, noise: Array) -> Array:
    """Return x0 after the first t steps of a diffusion, made in one jump. 0 <= t <= len(betas).

    A step with a given beta multiplies by sqrt(1 - beta), and adds fresh normal noise of variance
    beta, where 0 < beta < 1. The first step uses betas[0]. For the jump, all that noise is replaced
    by a positive multiple of `noise`, or by none if t is 0. `noise` holds standard normal draws in
    the shape of x0, which has one axis or more.

    >>> np.round(diffuse(np.array([5]), np.array([0.36, 0.4375]), 2, np.array([1])), 4).tolist()
    [3.8]
    """
    ### BEGIN SOLUTION
    # The factors multiply. Each step keeps a variance of 1 at 1, so the noise makes up the rest.
    kept = np.prod(1 - betas[:t])
    return np.asarray(np.sqrt(kept) * x0 + np.sqrt(1 - kept) * noise)
    ### END SOLUTION


def denoise_mean(x0: Array, xt: Array, betas: Array, t: int) -> Array:
    """Return the mean of a diffusion after t - 1 steps, given that it went from x0 to xt in t.

    The steps are those of diffuse, and 1 <= t <= len(betas). x0, xt and the result have the same
    shape, with one axis or more.

    >>> betas = np.array([0.36, 0.4375])
    >>> np.round(denoise_mean(np.array([5]), np.array([3.8]), betas, 2), 4).tolist()
    [4.3375]
    """
    ### BEGIN SOLUTION
    before, step = np.prod(1 - betas[: t - 1]), 1 - betas[t - 1]
    # This is conditioning: the prior mean, plus covariance over variance times xt's surprise.
    slope = np.sqrt(step) * (1 - before) / (1 - before * step)
    return np.asarray(np.sqrt(before) * x0 + slope * (xt - np.sqrt(before * step) * x0))
    ### END SOLUTION
