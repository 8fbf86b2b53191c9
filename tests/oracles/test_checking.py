"""The checks accept other people's implementations, and the module's right ones equal those."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import signal, special, stats
from sklearn import metrics

from solutions import checking
from tests.hidden.test_checking import MORE_RIGHT
from tests.support.checking import RIGHT


def jaccard(a, b):
    """For boxes whose corners are multiples of a half, within 8 of the origin."""
    x, y = np.mgrid[-7.75:8:0.5, -7.75:8:0.5].reshape(2, -1)
    return metrics.jaccard_score(
        *((c[0] < x) & (x < c[2]) & (c[1] < y) & (y < c[3]) for c in (a, b))
    )


def clip_grad_norm(g, limit):
    torch = pytest.importorskip("torch")
    weights = torch.zeros(len(g), dtype=torch.float64)
    weights.grad = 1e9 * torch.tensor(g, dtype=torch.float64)  # PyTorch adds 1e-6 to the length
    torch.nn.utils.clip_grad_norm_(weights, 1e9 * limit)
    return weights.grad.numpy() / 1e9


def autograd(u, v):
    torch = pytest.importorskip("torch")
    u, v = (torch.tensor(a, dtype=torch.float64, requires_grad=True) for a in (u, v))
    torch.cosine_similarity(u, v, dim=0).backward()
    return u.grad.numpy()


def boxes(rng):
    corners = rng.integers(-4, 3, (2, 2))
    return tuple(np.hstack([corners, corners + rng.integers(1, 6, (2, 2))]))


def wide(rng, size=6):
    """Integers or floats, from the whole range that the contracts allow."""
    sizes = rng.choice([-1, 1], size) * 10 ** rng.uniform(-3, 3, size)
    return (
        sizes
        if rng.random() < 0.5
        else np.ceil(abs(sizes)).astype(int) * np.sign(sizes).astype(int)
    )


THEIRS = {
    "huber": (lambda r, d: special.huber(d, r), lambda rng: (wide(rng), abs(wide(rng)[0]))),
    "overlap": (jaccard, boxes),
    "smooth": (
        lambda x, k: signal.lfilter(np.ones(k), k, x)[k - 1 :],
        lambda rng: (wide(rng, 1000), int(rng.integers(1, 30))),
    ),
    "clip": (clip_grad_norm, lambda rng: (wide(rng), abs(wide(rng)[0]))),
    "softplus": (lambda z: -special.log_expit(-1.0 * z), lambda rng: (wide(rng),)),
    "cosine": (autograd, lambda rng: (wide(rng), wide(rng))),
}


@pytest.mark.parametrize("name", THEIRS)
def test_theirs_is_accepted_and_ours_are_within_the_promised_error(name):
    theirs, draw = THEIRS[name]
    assert getattr(checking, f"check_{name}")(theirs)
    rng = np.random.default_rng(0)
    for arguments in (draw(rng) for _ in range(20)):
        want = theirs(*arguments)
        for ours in RIGHT[name] + MORE_RIGHT[name]:
            assert_allclose(ours(*arguments), want, rtol=5e-10, atol=5e-10)


def test_the_top_positions_against_scipys_ranks():
    assert checking.check_top(lambda x, k: np.flatnonzero(stats.rankdata(-x, "ordinal") <= k))
    x = np.array([3, -8, 3, 0, 7, 3])
    for ours in RIGHT["top"] + MORE_RIGHT["top"]:
        assert sorted(stats.rankdata(-x, "min")[list(set(ours(x, 3)))]) == [1, 2, 2]


def test_discs_against_the_semicircle_law():
    def theirs(n, rng):
        x = stats.semicircular.rvs(size=n, random_state=rng)
        return np.column_stack([x, rng.uniform(-1, 1, n) * np.sqrt(1 - x**2)])

    assert checking.check_disc(theirs)
    assert 1 / 400e6 < stats.chi2.sf(100, 31) < 1 / 250e6  # as the solution's comment says
    for ours in RIGHT["disc"] + MORE_RIGHT["disc"]:
        along = ours(20_000, np.random.default_rng(0)) @ [0.6, 0.8]
        assert stats.kstest(along, stats.semicircular.cdf).pvalue > 0.001
