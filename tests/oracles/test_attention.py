"""The attention solutions against SciPy, and PyTorch's layers and gradients."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import linalg, optimize, special

from solutions import attention
from tests.oracles import pytorch
from tests.support.attention import block_case, some_mask, tokens
from tests.support.layers import draws


def test_attention_and_its_stream_against_scipy():
    Q, K, V = tokens(0, 1, 6, 4, 3)
    scores = K @ Q[0] / 2
    assert_allclose(attention.attend(Q, K, V)[1], [special.softmax(scores)])
    state = -np.inf, 0, np.zeros(3)
    for piece in np.split(np.arange(6), [1, 4]):
        state = attention.stream_step(*state, scores[piece], V[piece])
    assert_allclose(state[0] + np.log(state[1]), special.logsumexp(scores))
    assert_allclose(state[2], special.softmax(scores) @ V)


def test_a_rotation_is_a_matrix_exponential():
    (X,), positions = draws(1, (3, 6)), np.array([4, -1, 0])
    turn = np.kron(np.diag(np.geomspace(1, 1 / 1000, 4)[:3]), [[0, -1], [1, 0]])
    want = [linalg.expm(t * turn) @ x for t, x in zip(positions, X)]
    assert_allclose(attention.rotate(X, positions, 1000), want, atol=1e-12)


def test_the_blocks_gradient_against_scipys_differences():
    X, params, heads, G = block_case(2, 3, 2, 1, 5)

    def loss(x):
        return np.sum(G * attention.block(x.reshape(X.shape), params, heads))

    dX, _ = attention.block_backward(X, params, heads, G)
    assert_allclose(dX.ravel(), optimize.approx_fprime(X.ravel(), loss), atol=1e-4)


@pytest.mark.slow
def test_attention_both_ways_against_pytorch():
    torch = pytest.importorskip("torch")
    arrays, mask, (G,) = tokens(3, 3, 5, 4, 2, (2, 3)), some_mask(3, 3, 5), draws(4, (2, 3, 3, 2))
    tensors = [torch.tensor(array, requires_grad=True) for array in arrays]
    want = torch.nn.functional.scaled_dot_product_attention(*tensors, torch.tensor(mask))
    want.backward(torch.tensor(G))
    output, P = attention.attend(*arrays, mask)
    assert_allclose(output, want.detach())
    for got, tensor in zip(attention.attend_backward(*arrays, P, G), tensors, strict=True):
        assert_allclose(got, tensor.grad, atol=1e-12)


@pytest.mark.slow
def test_masks_heads_and_the_cache_against_pytorch():
    torch = pytest.importorskip("torch")
    bias = pytest.importorskip("torch.nn.attention.bias")
    assert_array_equal(attention.causal_mask(2, 5), bias.causal_lower_right(2, 5)._materialize())
    X, params, heads, _ = block_case(5, 5, 2, 2, 1)
    layer = torch.nn.MultiheadAttention(8, heads, bias=False, dtype=torch.float64)
    layer.in_proj_weight.data = torch.tensor(np.hstack([params[f"W{x}"] for x in "qkv"]).T)
    layer.out_proj.weight.data = torch.eye(8, dtype=torch.float64)
    Q, K, V = (attention.split_heads(X @ params[f"W{x}"], heads) for x in "qkv")
    got = attention.merge_heads(attention.attend(Q, K, V)[0])
    assert_allclose(got, layer(*[torch.tensor(X)] * 3)[0].detach())

    want, cache = pytorch.rotary_attention(*map(torch.tensor, (Q, K, V))), (K[:, :0], V[:, :0])
    for new in np.split(np.arange(5), [2, 3]):
        got, *cache = attention.attend_cached(Q[:, new], K[:, new], V[:, new], *cache)
        assert_allclose(got, want[:, new])


@pytest.mark.slow
def test_the_block_both_ways_against_pytorch():
    torch = pytest.importorskip("torch")
    X, params, heads, G = block_case(6, 4, 2, 2, 5, (3,))
    tensors = {k: torch.tensor(v, requires_grad=True) for k, v in (params | {"X": X}).items()}
    want = pytorch.block(tensors["X"], tensors, heads)
    want.backward(torch.tensor(G))
    assert_allclose(attention.block(X, params, heads), want.detach())
    dX, grads = attention.block_backward(X, params, heads, G)
    for name, tensor in tensors.items():
        assert_allclose((grads | {"X": dX})[name], tensor.grad, atol=1e-10)
