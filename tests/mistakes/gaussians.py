import math

import numpy as np

from autograder.testing import mistake
from solutions.gaussians import (
    cholesky,
    condition,
    denoise_mean,
    diffuse,
    elbo,
    em_step,
    gaussian_kl,
    gp_posterior,
    log_density,
)

# A mistake takes its exercise's name, so it reaches the solution by another. Each has a
# statement of its own, or an exercise would seem to use those that share its line.
right_factor = cholesky
right_density = log_density
right_condition = condition
right_posterior = gp_posterior
right_step = em_step
right_kl = gaussian_kl
right_elbo = elbo
right_diffuse = diffuse
right_denoise = denoise_mean

# cholesky


def factor(S, kind=float, least=1e-12):
    L = np.zeros(S.shape, kind)
    for i, j in zip(*np.tril_indices(len(S))):
        rest = S[i, j] - L[i, :j] @ L[j, :j]
        if i == j and rest < least:
            raise ValueError("S is not positive definite")
        L[i, j] = np.sqrt(rest) if i == j else rest / L[j, j]
    return L


@mistake("cholesky")
def upper_triangle(S):
    """This is the transpose of L; the zeros belong above the diagonal."""
    return right_factor(S).T


@mistake("cholesky")
def factor_of_integers(S):
    """With integers in S, L loses its fractions. Start from an array of floats."""
    return factor(S, kind=S.dtype)


@mistake("cholesky")
def accepts_singular(S):
    """A singular matrix must raise ValueError too: L's diagonal may not hold a 0."""
    return factor(S, least=0)


# sample_gaussian


@mistake("sample_gaussian")
def factor_not_transposed(mean, S, n, rng):
    """These draws have the covariance L.T @ L. When each z is a row, multiply it by L.T."""
    return mean + rng.standard_normal((n, len(mean))) @ cholesky(S)


@mistake("sample_gaussian")
def multiplies_by_s(mean, S, n, rng):
    """Multiplying by S gives the covariance S @ S; multiply by its Cholesky factor."""
    return mean + rng.standard_normal((n, len(mean))) @ S


@mistake("sample_gaussian")
def independent_coordinates(mean, S, n, rng):
    """The variances are right, but the coordinates are independent; S also holds covariances."""
    return rng.normal(mean, np.sqrt(np.diag(S)), (n, len(mean)))


# log_density


@mistake("log_density")
def one_constant(X, mean, S):
    """This has log(2 pi) / 2 only once; every dimension has its own."""
    return right_density(X, mean, S) + (len(mean) - 1) * math.log(2 * math.pi) / 2


@mistake("log_density")
def determinant_halved_twice(X, mean, S):
    """The determinant's term is half its right size: L's determinant is already the root of S's."""
    return right_density(X, mean, S) + np.linalg.slogdet(S)[1] / 4


@mistake("log_density")
def log_taken_last(X, mean, S):
    """Far from the mean, the density rounds to 0 before its logarithm is taken. Work in logarithms
    throughout."""
    return np.log(np.exp(right_density(X, mean, S)))


@mistake("log_density")
def determinant_formed(X, mean, S):
    """In many dimensions the determinant leaves the range of a float. Add up logarithms, and do
    not multiply first."""
    return right_density(X, mean, S) + (np.linalg.slogdet(S)[1] - np.log(np.linalg.det(S))) / 2


# condition


@mistake("condition")
def values_not_centred(mean, S, known, values):
    """The mean moves with the values themselves; it should move with their distance from their own
    means."""
    return right_condition(mean, S, known, values + mean[known])


@mistake("condition")
def covariance_unchanged(mean, S, known, values):
    """The covariance is the old one; take off the part that the known coordinates explain."""
    others = np.setdiff1d(np.arange(len(mean)), known)
    return right_condition(mean, S, known, values)[0], S[np.ix_(others, others)]


@mistake("condition")
def known_put_in_order(mean, S, known, values):
    """This takes the known coordinates in increasing order, as a mask does, so they no longer match
    `values`."""
    return right_condition(mean, S, np.sort(known), values)


# gp_posterior


@mistake("gp_posterior")
def noise_not_squared(x, y, queries, length, noise):
    """This adds `noise` to the diagonal; a covariance matrix needs its square."""
    return right_posterior(x, y, queries, length, noise**0.5)


@mistake("gp_posterior")
def variance_of_a_reading(x, y, queries, length, noise):
    """These variances include the noise, which belongs only to the readings y."""
    means, variances = right_posterior(x, y, queries, length, noise)
    return means, variances + noise**2


@mistake("gp_posterior")
def length_not_squared(x, y, queries, length, noise):
    """The kernel divides by 2 * length; it should divide by 2 * length^2."""
    return right_posterior(x, y, queries, length**0.5, noise)


# em_step


@mistake("em_step")
def weights_ignored(X, weights, means, covariances):
    """The responsibilities leave out the weights, which are the prior in Bayes' rule."""
    return right_step(X, np.ones(len(weights)), means, covariances)


@mistake("em_step")
def spread_about_the_old_mean(X, weights, means, covariances):
    """Each covariance is taken about the old mean; use the new one."""
    shares, centres, spreads = right_step(X, weights, means, covariances)
    return shares, centres, spreads + [np.outer(move, move) for move in centres - means]


@mistake("em_step")
def counts_for_weights(X, weights, means, covariances):
    """The new weights add up to N; divide them by it."""
    shares, centres, spreads = right_step(X, weights, means, covariances)
    return shares * len(X), centres, spreads


@mistake("em_step")
def densities_underflow(X, weights, means, covariances):
    """For a row that is far out, every density rounds to 0, and this divides 0 by 0. Subtract the
    row's largest logarithm before np.exp."""
    total = weights @ np.exp([log_density(X, *pair) for pair in zip(means, covariances)])
    return [part * np.prod(total / total) for part in right_step(X, weights, means, covariances)]


# gaussian_kl


@mistake("gaussian_kl")
def other_direction(mu_q, sigma_q, mu_p, sigma_p):
    """This is KL(p || q); the expectation should be taken under q."""
    return right_kl(mu_p, sigma_p, mu_q, sigma_q)


@mistake("gaussian_kl")
def sigmas_as_variances(mu_q, sigma_q, mu_p, sigma_p):
    """This treats the sigmas as variances, but they are standard deviations."""
    return right_kl(mu_q, np.sqrt(sigma_q), mu_p, np.sqrt(sigma_p))


@mistake("gaussian_kl")
def averaged_over_coordinates(mu_q, sigma_q, mu_p, sigma_p):
    """This is the mean over the coordinates; their divergences add."""
    return right_kl(mu_q, sigma_q, mu_p, sigma_p) / len(mu_q)


# elbo


@mistake("elbo")
def kl_not_differentiated(x, W, mu, sigma, E):
    """The gradients are those of the fit alone; the KL divergence depends on mu and sigma too."""
    value, dmu, dsigma = right_elbo(x, W, mu, sigma, E)
    return value, dmu + mu, dsigma + sigma - 1 / sigma


@mistake("elbo")
def draws_left_out_of_dsigma(x, W, mu, sigma, E):
    """dsigma lacks a factor: when sigma grows, each z moves by its own row of E."""
    value, dmu, _ = right_elbo(x, W, mu, sigma, E)
    return value, dmu, dmu + mu - sigma + 1 / sigma


@mistake("elbo")
def constant_left_out(x, W, mu, sigma, E):
    """The value lacks the density's constant, which is -log(2 pi) / 2 for each entry of x."""
    value, dmu, dsigma = right_elbo(x, W, mu, sigma, E)
    return value + len(x) * math.log(2 * math.pi) / 2, dmu, dsigma


# diffuse


@mistake("diffuse")
def one_step_too_many(x0, betas, t, noise):
    """This takes t + 1 steps. Entry t of a cumulative product already includes betas[t]."""
    return right_diffuse(x0, betas, t + 1, noise)


@mistake("diffuse")
def roots_left_out(x0, betas, t, noise):
    """This multiplies by the shares of the variance; the multipliers are their square roots."""
    kept = np.prod(1 - betas[:t])
    return kept * x0 + (1 - kept) * noise


@mistake("diffuse")
def no_steps_wraps_round(x0, betas, t, noise):
    """This goes wrong at t = 0, where an index of t - 1 means the last entry. No steps leave x0 as
    it is."""
    return right_diffuse(x0, betas, t or len(betas), noise)


# denoise_mean


@mistake("denoise_mean")
def one_step_late(x0, xt, betas, t):
    """This undoes step t + 1. Step t uses betas[t - 1]."""
    return right_denoise(x0, xt, betas, t + 1)


@mistake("denoise_mean")
def end_ignored(x0, xt, betas, t):
    """This is the mean given x0 alone; xt also says something about the noise so far."""
    return np.sqrt(np.prod(1 - betas[: t - 1])) * x0


@mistake("denoise_mean")
def first_step_wraps_round(x0, xt, betas, t):
    """This goes wrong at t = 1, where an index of t - 2 means the last entry. The product over no
    steps is 1."""
    kept = np.cumprod(1 - betas)
    blend = np.sqrt(kept[t - 2]) * betas[t - 1] * x0
    return (blend + np.sqrt(1 - betas[t - 1]) * (1 - kept[t - 2]) * xt) / (1 - kept[t - 1])
