"""The language solutions against SciPy, scikit-learn, Python's own strings, and PyTorch."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, sparse, special, stats
from sklearn import metrics, naive_bayes

from solutions import language
from tests.oracles import pytorch
from tests.support.language import (
    chain,
    choices,
    lookups,
    model_case,
    perplexities,
    predictions,
    read,
    text,
)


def test_the_bigram_is_a_smoothed_categorical_model():
    tokens = text(0, 60, 4)
    model = naive_bayes.CategoricalNB(alpha=0.3).fit(tokens[1:, None], tokens[:-1])
    assert_allclose(language.fit_bigram(tokens, 4, 0.3), np.exp(model.feature_log_prob_[0]))


def test_perplexity():
    P, targets = predictions(1, 40, 3)
    assert_allclose(language.perplexity(P, targets), np.exp(metrics.log_loss(targets, P)))


@pytest.mark.parametrize("kept", range(1, 7))
def test_top_p_is_a_quantile_of_the_ranks(kept):
    logits, temperature, top_p = choices(2, 6, kept)
    ranks = stats.rankdata(-logits)
    last = stats.rv_discrete(values=(ranks, special.softmax(logits / temperature))).ppf(top_p)
    want = special.softmax(np.where(ranks <= last, logits / temperature, -np.inf))
    assert_allclose(language.next_token_pmf(logits, temperature, top_p), want)


def test_generated_text_has_its_chains_frequencies():
    table = np.array([[0.2, 0.8], [0.6, 0.4]])
    tokens = language.generate(chain(table), np.array([0]), 1000, 1, 1, np.random.default_rng(3))
    counts = stats.contingency.crosstab(tokens[:-1], tokens[1:]).count
    assert min(stats.chisquare(counts, table * counts.sum(1)[:, None], axis=1).pvalue) > 0.01


@pytest.mark.parametrize("seed", range(10))
def test_a_merge_is_a_replacement_in_a_string(seed):
    tokens = text(seed, 20, 3)
    digits = "".join(map(str, tokens))
    commonest = stats.mode(10 * tokens[:-1] + tokens[1:]).mode  # the smallest, if several tie
    merged, pair = language.merge_pair(tokens, 9)
    assert pair == divmod(commonest, 10)
    assert "".join(map(str, merged)) == digits.replace(f"{commonest:02}", "9")


def test_gradients_against_scipy():
    tokens, size, G = lookups(4, 5, 3, 9)
    picks = sparse.coo_array((np.ones(9), (tokens, range(9))), (size, 9))
    assert_allclose(language.embedding_backward(tokens, size, G), picks @ G)
    windows, params, heads = model_case(5, 3, 1, 2, 4)

    def loss(E):
        Z = language.transformer_logits(windows[:, :-1], params | {"E": E.reshape(3, 4)}, heads)
        P = special.softmax(Z, axis=-1).reshape(-1, 3)
        return metrics.log_loss(windows[:, 1:].ravel(), P, labels=range(3))

    got, grads = language.transformer_gradients(windows, params, heads)
    want = [loss(params["E"]), *optimize.approx_fprime(params["E"].ravel(), loss)]
    assert_allclose([got, *grads["E"].flat], want, atol=1e-5)


def pytorch_loss(torch, windows, p, heads):
    windows, F = torch.tensor(windows), torch.nn.functional
    X = pytorch.block(F.embedding(windows[:, :-1], p["E"]), p, heads)
    Z = pytorch.rms_norm(X, p["gain3"]) @ p["U"]
    return Z, F.cross_entropy(Z.mT, windows[:, 1:])


@pytest.mark.slow
def test_the_transformer_both_ways_against_pytorch():
    torch = pytest.importorskip("torch")
    windows, params, heads = model_case(6, 5, 2, 3, 6)
    tensors = {name: torch.tensor(array, requires_grad=True) for name, array in params.items()}
    Z, want = pytorch_loss(torch, windows, tensors, heads)
    want.backward()
    assert_allclose(language.transformer_logits(windows[:, :-1], params, heads), Z.detach())
    loss, grads = language.transformer_gradients(windows, params, heads)
    assert_allclose(loss, want.item())
    for name, tensor in tensors.items():
        assert_allclose(grads[name], tensor.grad, atol=1e-10)


@pytest.mark.slow
def test_training_follows_pytorchs_adam():
    torch = pytest.importorskip("torch")
    tokens, rng = read("data/alice.txt")[: 20 * 256], np.random.default_rng(7)
    tensors = {k: torch.tensor(v, requires_grad=True) for k, v in language._start(29, rng).items()}
    adam = torch.optim.Adam(tensors.values(), 0.025, (0.9, 0.99))
    falling = torch.optim.lr_scheduler.LambdaLR(adam, lambda done: 1 - (done + 1) / 20)
    windows = np.lib.stride_tricks.sliding_window_view(tokens, 17)
    for _ in range(20):
        adam.zero_grad()
        pytorch_loss(torch, windows[rng.integers(len(windows), size=16)], tensors, 4)[1].backward()
        adam.step()
        falling.step()
    params, _ = language.train_transformer(tokens, 29, np.random.default_rng(7))
    for name, tensor in tensors.items():
        assert_allclose(params[name], tensor.detach(), atol=1e-7)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10))
def test_the_transformer_beats_the_bigram_on_the_private_text(seed):
    task = book, _, size = read("data/alice.txt"), read("tests/hidden/data/alice.txt"), 29
    trained = language.train_transformer(book, size, np.random.default_rng(seed))
    model, bigram = perplexities(task, *trained, language.transformer_gradients)
    assert model < 0.8 * bigram
