"""The gaussians solutions against SciPy, scikit-learn and closed forms."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, linalg, optimize, stats
from sklearn.gaussian_process import GaussianProcessRegressor, kernels
from sklearn.mixture import GaussianMixture

from solutions import gaussians
from tests.support.gaussians import coded, gaussian, mixture, pair, points, readings, schedule


def test_the_factor_and_the_density():
    X, mean, S = points(0, 5, 4)
    assert_allclose(gaussians.cholesky(S), linalg.cholesky(S, lower=True))
    assert_allclose(gaussians.log_density(X, mean, S), stats.multivariate_normal(mean, S).logpdf(X))


def test_the_draws():
    mean, S = gaussian(1, 3)
    gaps = gaussians.sample_gaussian(mean, S, 5000, np.random.default_rng(0)) - mean
    assert stats.kstest(np.sum(gaps @ linalg.inv(S) * gaps, 1), stats.chi2(3).cdf).pvalue > 0.01


def test_conditioning_divides_two_densities():
    X, mean, S = points(2, 1, 4)
    x, known, density = X[0], np.array([3, 1]), stats.multivariate_normal.pdf
    want = density(x, mean, S) / density(x[known], mean[known], S[known][:, known])
    assert_allclose(density(x[::2], *gaussians.condition(mean, S, known, x[known])), want)


def test_the_gaussian_process():
    x, y, queries = readings(3, 6, 5)
    model = GaussianProcessRegressor(kernels.RBF(0.7), alpha=0.3**2, optimizer=None)
    means, spreads = model.fit(x[:, None], y).predict(queries[:, None], return_std=True)
    assert_allclose(gaussians.gp_posterior(x, y, queries, 0.7, 0.3), [means, spreads**2])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_step_of_em():
    X, weights, means, covariances = case = mixture(4, 30, 2, 3)
    start = {"weights_init": weights, "means_init": means}
    model = GaussianMixture(
        3, max_iter=1, reg_covar=0, precisions_init=np.linalg.inv(covariances), **start
    ).fit(X)
    for got, want in zip(
        gaussians.em_step(*case), (model.weights_, model.means_, model.covariances_)
    ):
        assert_allclose(got, want)


def test_the_divergence():
    def integral(mu_q, sigma_q, mu_p, sigma_p):
        z, q, p = np.linspace(-25, 25, 5001), stats.norm(mu_q, sigma_q), stats.norm(mu_p, sigma_p)
        return integrate.simpson(q.pdf(z) * (q.logpdf(z) - p.logpdf(z)), x=z)

    assert_allclose(gaussians.gaussian_kl(*pair(5, 3)), sum(map(integral, *pair(5, 3))))


def test_the_elbo_reaches_the_evidence_at_the_posterior():
    x, w = np.array([1.5, -0.5]), np.array([2.0, 1.0])
    variance = np.array([1 / (1 + w @ w)])
    # These two draws have a normal's mean and variance, which is all that a quadratic sees.
    got = gaussians.elbo(x, w[:, None], variance * (w @ x), variance**0.5, np.array([[1], [-1]]))
    want = stats.multivariate_normal(cov=np.outer(w, w) + np.eye(2)).logpdf(x)
    assert_allclose(np.hstack(got), [want, 0, 0], atol=1e-12)


def test_the_elbos_gradients():
    x, W, mu, sigma, E = coded(6, 3, 2, 4)
    want = optimize.approx_fprime([*mu, *sigma], lambda v: gaussians.elbo(x, W, v[:2], v[2:], E)[0])
    assert_allclose(np.hstack(gaussians.elbo(x, W, mu, sigma, E)[1:]), want, rtol=1e-5, atol=1e-5)


def test_diffusion_against_its_steps():
    rng, betas, path = np.random.default_rng(0), schedule(7, 5), [np.full(40_000, 2.0)]
    for beta in betas[:3]:
        path.append(rng.normal(np.sqrt(1 - beta) * path[-1], np.sqrt(beta)))
    jumped = gaussians.diffuse(path[0], betas, 3, rng.normal(size=40_000))
    assert stats.ks_2samp(jumped, path[3]).pvalue > 0.01
    line, ends = stats.linregress(path[3], path[2]), np.array([0.0, 2.0])
    got = gaussians.denoise_mean(path[0][:2], ends, betas, 3)
    assert_allclose(got, line.intercept + line.slope * ends, atol=0.02)
