"""The layers solutions against SciPy, closed forms, and PyTorch's layers and gradients."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, optimize, signal, special, stats

from solutions import layers
from tests.support.layers import bilinear, draws, factors


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


def slopes(f, x):
    return optimize.approx_fprime(x.ravel(), lambda v: f(v.reshape(x.shape))).reshape(x.shape)


def autograd(torch, layer, *arrays, upstream):
    """PyTorch's output for these arrays, and its gradients for each."""
    tensors = [torch.tensor(array, requires_grad=True) for array in arrays]
    output = layer(*tensors)
    output.backward(torch.tensor(upstream))
    return output.detach().numpy(), [tensor.grad.numpy() for tensor in tensors]


def expect_parts(got, want):
    for mine, theirs in zip(got, want, strict=True):
        assert_allclose(mine, theirs, atol=1e-10, strict=True)


def test_the_checker_on_a_known_gradient():
    (x,) = draws(0, 5)
    assert layers.gradient_error(optimize.rosen, x, optimize.rosen_der(x)) < 1e-9
    assert_allclose(layers.gradient_error(optimize.rosen, x, 3 * optimize.rosen_der(x)), 0.5)


def test_backward_passes_against_scipys_differences():
    Z, gain, G = draws(1, (2, 3, 4), 4, (2, 3, 4))
    want = slopes(lambda z: np.sum(G * special.softmax(z, axis=-1)), Z)
    assert_allclose(layers.softmax_backward(special.softmax(Z, axis=-1), G), want, atol=1e-5)
    assert_allclose(layers.normalize(Z, gain, True, 0), gain * stats.zscore(Z, axis=-1))
    want = slopes(lambda z: np.sum(G * gain * stats.zscore(z, axis=-1)), Z)
    assert_allclose(layers.normalize_backward(Z, gain, True, G, 0)[0], want, atol=1e-5)


def test_convolution_against_scipy():
    image, kernels = draws(2, (2, 6, 7), (3, 2, 3, 3))
    want = [sum(map(signal.correlate2d, image, kernel))[::2, ::2] for kernel in kernels]
    assert_allclose(layers.convolve(image, kernels, 2, 2), want, atol=1e-12)


def test_dropout_is_a_scaled_bernoulli():
    out = layers.dropout(np.ones(10_000), 0.2, True, np.random.default_rng(0))
    assert set(out) == {0, 1.25}
    assert stats.binomtest(int(np.sum(out == 0)), 10_000, 0.2).pvalue > 0.01


def test_the_spread_keeps_the_mean_square():
    sums = stats.norm(scale=layers.initial_spread((4, 3, 2, 5), 0.3) * 30**0.5)
    square, _ = integrate.quad(lambda z: max(z, 0.3 * z) ** 2 * sums.pdf(z), -15, 15, points=[0])
    assert_allclose(square, 1)


@pytest.mark.slow
def test_products_against_pytorch(torch):
    for stacks in [((), ()), ((2, 1), (3,)), ((), (2, 2))]:
        A, B, G = factors(3, 2, 3, 4, *stacks)
        _, want = autograd(torch, torch.matmul, A, B, upstream=G)
        expect_parts(layers.matmul_backward(A, B, G), want)
    b, G = draws(4, (3, 1), (2, 3, 4))
    _, want = autograd(torch, lambda t: t.expand(2, 3, 4), b, upstream=G)
    expect_parts([layers.unbroadcast(G, b.shape)], want)
    X, W, Y, G = bilinear(5, 2, 3, 4, 5)
    _, (dX, dY, dW) = autograd(torch, torch.nn.functional.bilinear, X, Y, W, upstream=G)
    expect_parts(layers.bilinear_backward(X, W, Y, G), [dX, dW, dY])


@pytest.mark.slow
@pytest.mark.parametrize(("name", "centre"), [("rms_norm", False), ("layer_norm", True)])
def test_normalisation_against_pytorch(torch, name, centre):
    X, gain, G = draws(6, (2, 3, 4), 4, (2, 3, 4))
    layer = getattr(torch.nn.functional, name)
    output, want = autograd(torch, lambda x, g: layer(x, [4], g, eps=0.1), X, gain, upstream=G)
    assert_allclose(layers.normalize(X, gain, centre, 0.1), output)
    expect_parts(layers.normalize_backward(X, gain, centre, G, 0.1), want)


@pytest.mark.slow
def test_other_layers_against_pytorch(torch):
    Z, G, kernels = draws(7, (2, 6, 7), (2, 6, 7), (3, 2, 3, 2))
    P, want = autograd(torch, torch.nn.Softmax(-1), Z, upstream=G)
    expect_parts([layers.softmax_backward(P, G)], want)
    want = torch.nn.functional.conv2d(torch.tensor(Z), torch.tensor(kernels), None, 2, 1)
    expect_parts([layers.convolve(Z, kernels, 2, 1)], [want.numpy()])
    torch.manual_seed(0)
    weights = torch.nn.init.kaiming_normal_(torch.empty(4000, 3, 4, 5), a=0.4)
    assert_allclose(layers.initial_spread(weights.shape, 0.4), weights.std().item(), rtol=0.01)
