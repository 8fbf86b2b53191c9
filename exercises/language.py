"""Language models: from counting pairs to a transformer that writes.

A text is a 1-D int64 array of tokens, which are numbers from 0 to size - 1; `size` is the size of
the vocabulary. A token need not occur. In a shape, "..." stands for any number of axes, or none.

The transformer has one block. Its `params` are those of attention.block, and three more: the
embeddings "E" of shape (size, D), "gain3" (D,), and the output weights "U" (D, size). Build it
from your own functions in `layers` and `attention`.

When all is written, run `python -m exercises.language` in the course's folder. It trains your
transformer on data/alice.txt, and prints what it writes. data/NOTICE.md credits that text.

Rules for every exercise here:

- Arrays are NumPy arrays of float64 or int64, and are never empty. A number may be an int or a
  float. Tokens that you return may be whole floats.
- Leave the arguments unchanged, including the arrays inside them, except `rng`.
- `rng` is a numpy.random.Generator, and must be your only source of randomness. Any of its methods
  may be used, and the same seed must give the same result.
- An answer passes within 1e-6 * max(1, |expected|). Warnings cost nothing.
- A list passes for an array of the same shape, and a NumPy scalar for a number.
- Logarithms are natural.
- Do not use the statistics module, SciPy or scikit-learn.
"""

# Read the lesson first: docs/lessons/language.md

from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from .attention import block, block_backward
from .layers import matmul_backward, normalize, normalize_backward

Array = NDArray[Any]
Params = dict[str, Array]

# The letters of data/alice.txt, and the most tokens that the project's model is shown at once.
ALPHABET = " abcdefghijklmnopqrstuvwxyz,."
CONTEXT = 16


def fit_bigram(tokens: Array, size: int, alpha: float) -> Array:
    """Return the table P, of shape (size, size), where P[a, b] is the chance that b follows a.

    Count how often b comes straight after a in `tokens`. Add alpha > 0 to every count, and scale
    each row to sum to 1. The last token is followed by nothing.

    >>> np.round(fit_bigram(np.array([0, 1, 0, 1]), 2, 1), 4).tolist()
    [[0.25, 0.75], [0.6667, 0.3333]]
    """
    # TODO
    raise NotImplementedError


def perplexity(P: Array, targets: Array) -> float:
    """Return a model's perplexity: e to the power of the mean of -log P[t, targets[t]].

    Row t of P, of shape (T, size), holds the model's probabilities for one token, and targets[t]
    is the token that came. Return inf if any of those had probability 0. The result must be right
    for thousands of rows.

    >>> round(float(perplexity(np.array([[0.5, 0.5], [0.875, 0.125]]), np.array([0, 1]))), 4)
    4.0
    """
    # TODO
    raise NotImplementedError


def next_token_pmf(logits: Array, temperature: float, top_p: float) -> Array:
    """Return the probabilities with which to draw the next token. Both arrays have shape (size,).

    Take the softmax of logits / temperature. Keep the likeliest tokens: as few as will have a
    total probability of top_p or more. The others get 0, and those kept are scaled to sum to 1.

    temperature > 0, and 0 < top_p <= 1; with 1, every token is kept. It must be right where
    logits / temperature is from -1000 to 1000. Neither a tie at the cut, nor a total that is within
    rounding of a top_p below 1, is tested.

    >>> np.round(next_token_pmf(np.log([0.2, 0.5, 0.3]), 1, 0.7), 4).tolist()
    [0.0, 0.625, 0.375]
    """
    # TODO
    raise NotImplementedError


def generate(
    model: Callable[[Array], Array],
    prompt: Array,
    n: int,
    temperature: float,
    top_p: float,
    rng: Generator,
) -> Array:
    """Return the text `prompt` followed by n >= 0 new tokens, which are drawn one at a time.

    `model` takes the whole text so far, as a 1-D array of integers, and returns the logits for the
    next token. Draw that token from next_token_pmf(logits, temperature, top_p).

    >>> def count_on(text):
    ...     return np.arange(5) == (text[-1] + 1) % 5
    >>> rng = np.random.default_rng(0)
    >>> generate(lambda text: 9.0 * count_on(text), np.array([0, 2]), 3, 1, 0.9, rng).tolist()
    [0, 2, 3, 4, 0]
    """
    # TODO
    raise NotImplementedError


def merge_pair(tokens: Array, new: int) -> tuple[Array, tuple[int, int]]:
    """Make one merge of byte-pair encoding, and return (the shorter text, the pair (a, b)).

    Count every pair of neighbours, overlapping ones too: 7 7 7 has the pair (7, 7) twice. Choose
    the commonest. A tie goes to the smallest a, and then to the smallest b. Then read from the
    left, and replace each occurrence by the token `new`, using no token twice: 7 7 7 becomes new 7.

    `tokens` has two entries or more, and `new` is not among them.

    >>> text, pair = merge_pair(np.array([3, 1, 2, 3, 1]), 9)
    >>> text.tolist(), pair
    ([9, 2, 9], (3, 1))
    """
    # TODO
    raise NotImplementedError


def embedding_backward(tokens: Array, size: int, upstream: Array) -> Array:
    """Return the gradient for the table E, of shape (size, D), of the look-up E[tokens].

    Here `tokens` has shape (..., T). `upstream`, of shape (..., T, D), is the gradient of a loss
    with respect to E[tokens].

    >>> embedding_backward(np.array([2, 0]), 3, np.array([[1, 2], [3, 4]])).tolist()
    [[3.0, 4.0], [0.0, 0.0], [1.0, 2.0]]
    """
    # TODO
    raise NotImplementedError


def transformer_logits(tokens: Array, params: Params, heads: int) -> Array:
    """Return the logits for the token after each one, with shape (..., T, size).

    `tokens` has shape (..., T), and each text lies along the last axis. Look the tokens up in E,
    and pass them through the block. Apply RMS normalisation with gain3, and multiply by U.

    >>> params = {name: np.zeros((2, 2)) for name in ["Wq", "Wk", "Wv", "Wo", "W1", "W2"]}
    >>> params["gain1"] = params["gain2"] = params["gain3"] = np.ones(2)
    >>> params["E"], params["U"] = np.array([[1, 7], [3, -3]]), np.array([[5, 0], [0, 10]])
    >>> np.round(transformer_logits(np.array([1, 0]), params, 1), 3).tolist()
    [[5.0, -10.0], [1.0, 14.0]]
    """
    # TODO
    raise NotImplementedError


def transformer_gradients(windows: Array, params: Params, heads: int) -> tuple[float, Params]:
    """Return (loss, grads) for a batch of texts, where `grads` has the keys of `params`.

    `windows` has shape (B, T + 1), with T >= 1. The transformer reads the first T tokens of each
    row, and at each it predicts the next. The loss is the mean cross-entropy of those B * T
    predictions. It must be right for logits from -1000 to 1000.

    >>> params = {name: np.zeros((2, 2)) for name in ["Wq", "Wk", "Wv", "Wo", "W1", "W2", "U"]}
    >>> params["gain1"] = params["gain2"] = params["gain3"] = np.ones(2)
    >>> params["E"] = np.array([[1, 7], [3, -3]])
    >>> loss, grads = transformer_gradients(np.array([[0, 1]]), params, 1)
    >>> round(float(loss), 3), np.round(grads["U"], 3).tolist()
    (0.693, [[0.1, -0.1], [0.7, -0.7]])
    """
    # TODO
    raise NotImplementedError


def train_transformer(tokens: Array, size: int, rng: Generator) -> tuple[Params, int]:
    """Return (params, heads): a transformer that has learnt to predict the text `tokens`.

    The text has from 20,000 to 130,000 tokens, and size is from 10 to 30. You choose D, F, the
    number of heads and the way of training. Use at most 100,000 parameters in all. Aim for a few
    seconds of computing in each call; a test, of up to three calls, is stopped after 30. So the
    functions that you call must work on whole batches, with no loop over texts or tokens.

    The tests cut more text of the same kind into windows of CONTEXT + 1 tokens, and measure the
    model's perplexity on those. Your code never sees them. The goal is at most 85 % of the
    perplexity of fit_bigram(tokens, size, 1). Grading uses other text than `check` does, so it
    allows for bad luck, and accepts 90 %.

    One text is data/alice.txt. Others are in made-up languages, each of a dozen random words.
    These count equally at three levels, which are 96 %, 93 % and 90 %. The model must be learnt
    from the arguments: stored weights, or anything looked up in a file, earn nothing. `check`
    measures it with your transformer_gradients, so finish that first.

    >>> params, heads = train_transformer(np.arange(20000) % 10, 10, np.random.default_rng(0))
    >>> len(params["E"]), len(params["U"][0])
    (10, 10)
    """
    # TODO
    raise NotImplementedError


def _recite() -> None:
    """Train both models on the book, and print what each writes. This is not an exercise."""
    book = Path("data/alice.txt").read_text(encoding="utf-8").replace("\n", " ")
    story, dice = np.array([ALPHABET.index(letter) for letter in book]), np.random.default_rng(0)
    table = np.log(fit_bigram(story, len(ALPHABET), 1))
    print("Training...")
    trained = train_transformer(story, len(ALPHABET), dice)
    writers: dict[str, Callable[[Array], Array]] = {
        "bigram": lambda text: table[text[-1]],
        "transformer": lambda text: np.array(transformer_logits(text[-CONTEXT:], *trained))[-1],
    }
    for title, writer in writers.items():
        written = generate(writer, story[:10], 300, 0.8, 0.9, dice)
        print(f"\nYour {title} writes:\n" + "".join(ALPHABET[int(token)] for token in written))


if __name__ == "__main__":
    _recite()
