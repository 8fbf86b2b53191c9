"""Input for the language suites, and measuring a trained transformer against the bigram."""

from pathlib import Path

import numpy as np

from autograder.testing import as_array, as_parts, expect, formula, require, student
from tests.support.attention import block_params
from tests.support.layers import draws, shares

ROOT = Path(__file__).parents[2]
ALPHABET, WINDOW = " abcdefghijklmnopqrstuvwxyz,.", 17
MAX_PARAMETERS = 100_000


def text(seed, length, size):
    return np.random.default_rng(seed).integers(size, size=length)


def predictions(seed, length, size):
    """(P, targets)."""
    return shares(seed, length, size)[0], text(seed, length, size)


def choices(seed, size, kept):
    """(logits, temperature, top_p), with no ties, and a top_p that is well clear of every total."""
    rng = np.random.default_rng(seed)
    temperature = rng.choice([0.5, 0.8, 1.5, 2.0])
    falling = -np.cumsum(rng.uniform(0.1, 0.5, size)).round(2)
    totals = np.cumsum([0, *np.e ** (falling / temperature)])
    top_p = (totals[kept - 1] + totals[kept]) / 2 / totals[-1]
    return rng.permutation(falling + 1), float(temperature), round(float(top_p), 4)


def lookups(seed, size, width, *shape):
    """(tokens, size, upstream)."""
    return text(seed, shape, size), size, *draws(seed, (*shape, width))


def model_case(seed, size, heads, *shape):
    """(tokens, params, heads)."""
    E, gain, U = draws([seed, 2], (size, 4 * heads), 4 * heads, (4 * heads, size))
    own = {"E": E + 0.005, "gain3": (1 + gain / 4).round(2), "U": U / 2}
    return text(seed, shape, size), block_params(seed, 4 * heads, 5) | own, heads


def chain(table):
    """A model that looks only at the last token."""
    return formula("np.log(table)[x[-1]]", table=np.array(table))


def continued(model, prompt, n, temperature, top_p, rng):
    """Call generate, check that it keeps the prompt, and return the new tokens."""
    answer = student.generate(model, np.array(prompt), n, temperature, top_p, rng)
    got = as_array(answer, (len(prompt) + n,))
    expect(got[: len(prompt)], prompt, what="the start of the text")
    return got[len(prompt) :]


def read(name):
    """The tokens of a file such as data/alice.txt."""
    letters = (ROOT / name).read_text(encoding="utf-8").replace("\n", " ")
    return np.array([ALPHABET.index(letter) for letter in letters], dtype=np.int64)


def made_up(seed):
    """(text, more text, size) in a language of a dozen words, which a space separates."""
    rng = np.random.default_rng(seed)
    size = int(rng.integers(10, 14))
    words = [[*rng.integers(1, size, length), 0] for length in [4, 5, 6, 7] * 3]
    tokens = np.concatenate([words[i] for i in rng.integers(12, size=5000)])
    tokens = rng.permutation(size)[tokens].astype(np.int64)
    return tokens[:20_000], tokens[20_000:22_000], size


def checked(answer, size):
    """(params, heads), once it is clear that they make a transformer."""
    params, heads = as_parts(answer, 2)
    names = ["E", "gain1", "Wq", "Wk", "Wv", "Wo", "gain2", "W1", "W2", "gain3", "U"]
    require(
        isinstance(params, dict) and params.keys() >= set(names),
        f"params to be a dict with the keys {', '.join(names)}",
    )
    D = as_array(params["E"], (size, None), what="E").shape[1]
    F = as_array(params["W1"], (D, None), what="W1").shape[1]
    shapes = [(size, D), (D,), *[(D, D)] * 4, (D,), (D, F), (F, D), (D,), (D, size)]
    params = {name: as_array(params[name], shape, what=name) for name, shape in zip(names, shapes)}
    count = sum(array.size for array in params.values())
    require(count <= MAX_PARAMETERS, f"at most {MAX_PARAMETERS} parameters, but there are {count}")
    heads = float(as_array(heads, (), what="heads"))
    require(
        1 <= heads <= D and heads % 1 == 0 and D % (2 * heads) == 0,
        f"a whole number of heads that makes D / heads even, but D is {D} and heads is {heads:g}",
    )
    return params, int(heads)


def perplexities(task, params, heads, gradients):
    """The model's perplexity and the bigram's, on the same windows of the new text."""
    tokens, new, size = task
    windows = new[: len(new) // WINDOW * WINDOW].reshape(-1, WINDOW)
    loss = as_array(as_parts(gradients(windows, params, heads), 2)[0], (), what="the loss")
    a, b = windows[:, :-1].ravel(), windows[:, 1:].ravel()
    pairs = np.histogram2d(tokens[:-1], tokens[1:], np.arange(size + 1))[0]
    surprises = np.log(pairs.sum(axis=1)[a] + size) - np.log1p(pairs[a, b])
    return np.exp(min(loss, 100)), np.exp(surprises.mean())


def expect_learning(task, percent, seed, gradients):
    """`task` is (text, new text, size). The new text never reaches train_transformer."""
    tokens, _, size = task
    answer = student.train_transformer(tokens, size, np.random.default_rng(seed))
    model, bigram = perplexities(task, *checked(answer, size), gradients)
    require(
        model <= bigram * percent / 100,
        f"a perplexity on new text of at most {bigram * percent / 100:.2f}, which is {percent} % "
        f"of the bigram's {bigram:.2f}, but the model's is {model:.3g}",
    )
