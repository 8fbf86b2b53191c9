"""The book is public, so the project's ordinary cases are languages made from the course's seed.

Those are easier than the book: a method that reaches the goal there does here too.
"""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.testing import (
    agree,
    cases,
    expect,
    expect_frequencies,
    formula,
    numbers,
    reference,
    seeds,
    student,
    varied,
)
from tests.support.language import (
    ALPHABET,
    chain,
    choices,
    continued,
    expect_learning,
    lookups,
    made_up,
    model_case,
    predictions,
    read,
    text,
)
from tests.support.layers import whole

some = settings(max_examples=16)
GOAL = 90


def with_a_favourite(seed, length):
    """A text in which one pair, of two different tokens, is the commonest by far."""
    rng = np.random.default_rng(seed)
    a, b, *others = rng.permutation(12)
    pieces = [[a, b]] * length + [[a, others[0]], [others[1], b], [others[2]], [others[3]]]
    return np.concatenate([pieces[i] for i in rng.permutation(len(pieces))] + [[others[4], a, b]])


class TestFitBigram:
    @varied
    @some
    @given(seeds(), st.integers(8, 25), st.integers(3, 4), numbers(0.1, 2))
    def test_generated(self, rng_seed, length, size, alpha):
        """Generated texts and smoothing"""
        agree("fit_bigram", np.append(text(rng_seed, length, size), size - 1), size, alpha)

    def test_unseen(self):
        """Tokens that never occur, or only at the end, and a whole alpha"""
        agree("fit_bigram", np.array([1, 1, 3, 1, 1, 2]), 6, 2)

    def test_one_token(self):
        """A text of a single token"""
        agree("fit_bigram", np.array([1]), 3, 0.5)


class TestPerplexity:
    @varied
    @some
    @given(cases(predictions, (2, 6), (2, 5)))
    def test_generated(self, case):
        """Generated probabilities and targets"""
        agree("perplexity", *case)

    def test_long(self, seed):
        """Thousands of rows"""
        agree("perplexity", *predictions(seed, 2000, 4))

    def test_zeros(self):
        """Probabilities of 0, for a token that came or for others"""
        expect(student.perplexity(np.array([[0, 1], [1, 0]]), np.array([1, 0])), 1)
        expect(
            student.perplexity(np.array([[0, 0.2, 0.8], [0.5, 0, 0.5]]), np.array([1, 1])), np.inf
        )

    def test_tiny(self):
        """A tiny probability counts in full"""
        agree("perplexity", np.array([[1e-20, 1.0], [0.5, 0.5]]), np.array([0, 1]))


class TestNextTokenPmf:
    @varied
    @some
    @given(cases(choices, (5, 7), (2, 4)))
    def test_generated(self, case):
        """Generated logits, temperatures and cuts"""
        agree("next_token_pmf", *case)

    def test_extremes(self, seed):
        """A top_p that keeps one token, and one that keeps them all"""
        logits, temperature, _ = choices(seed, 6, 1)
        agree("next_token_pmf", logits, temperature, 0.01)
        agree("next_token_pmf", np.array([2.5]), temperature, 0.5)
        for size in range(2, 12):
            agree("next_token_pmf", choices(seed, size, 1)[0], temperature, 1)

    @pytest.mark.parametrize("shift", [-9.9, 9.9])
    def test_far_out(self, shift):
        """Scaled logits that are very large, of either sign"""
        agree("next_token_pmf", shift + np.array([0.01, -0.02, 0.0, -shift]), 0.01, 0.9)
        agree("next_token_pmf", shift + np.array([0.01, -0.02, 0.0]), 0.01, 0.9)

    def test_integers(self):
        """Integers, with ties that are not at the cut"""
        agree("next_token_pmf", np.array([1, 3, -2, 3, -2]), 2, 0.85)


class TestGenerate:
    @varied
    @settings(max_examples=8)
    @given(seeds(), st.integers(3, 6), st.integers(2, 4))
    def test_generated(self, rng_seed, n, length):
        """Generated prompts: each token depends on the whole text so far, and is drawn by chance"""
        rng = np.random.default_rng(rng_seed)
        prompt = text(rng_seed, length, 7).tolist()
        # Half the time the next token is 7, and otherwise it is a checksum of the text.
        model = formula("4.0 * np.isin(np.arange(8), [7, (np.sum(x) + len(x)) % 7])")
        written = [*prompt, *continued(model, prompt, 50 + n, 1.0, 0.85, rng)]
        sums = (np.cumsum(written) + np.arange(1, len(written) + 1))[length - 1 : -1] % 7
        new = np.array(written[length:])
        expect(new, np.where(new == 7, 7, sums), what="the new tokens")
        expect_frequencies(new == 7, [0.5, 0.5])

    def test_temperature(self, seed):
        """The draws follow the temperature"""
        new = continued(chain([[0.7, 0.3]] * 2), [0], 300, 0.25, 1, np.random.default_rng(seed))
        expect_frequencies(new, np.array([7**4, 3**4]) / (7**4 + 3**4))

    def test_nothing_new(self, seed):
        """With n = 0 the prompt comes back"""
        continued(chain([[0.5, 0.5]] * 2), [1, 0, 1], 0, 1.0, 1.0, np.random.default_rng(seed))


class TestMergePair:
    @varied
    @some
    @given(cases(with_a_favourite, (2, 5)), st.integers(12, 40))
    def test_generated(self, tokens, new):
        """Generated texts"""
        agree("merge_pair", tokens, new)

    def test_ties(self):
        """Ties go to the smallest pair, wherever it stands"""
        for tokens in ([5, 4, 2, 9, 2, 3, 8], [10, 1, 9, 30, 10, 1, 9, 30], [1, 6, 2, 0]):
            agree("merge_pair", np.array(tokens), 31)

    def test_runs(self):
        """Runs of one token, whose pairs overlap"""
        for tokens in ([4, 4, 4, 1, 2, 1, 2, 4, 4], [3, 3, 3, 3], [1, 3, 3, 3, 3, 3, 1]):
            agree("merge_pair", np.array(tokens), 5)

    def test_ends(self):
        """Two tokens only, half a pair at each end, and a new token that is the smallest"""
        for tokens in ([6, 2], [2, 6, 2, 1, 6, 2, 8, 6, 2, 6]):
            agree("merge_pair", np.array(tokens), 0)


class TestEmbeddingBackward:
    @varied
    @some
    @given(cases(lookups, (3, 6), (2, 4), (4, 8)))
    def test_generated(self, case):
        """Generated texts and gradients"""
        agree("embedding_backward", *case)

    @pytest.mark.parametrize("shape", [(1,), (3, 3), (2, 1, 4)])
    def test_batches(self, shape, seed):
        """A single token, and leading axes"""
        agree("embedding_backward", *lookups(seed, 3, 3, *shape))

    def test_unused(self, seed):
        """Integer gradients, and rows that are never looked up"""
        tokens, _, upstream = lookups(seed, 2, 1, 5)
        agree("embedding_backward", tokens + 1, 6, *whole(upstream))


class TestTransformerLogits:
    @varied
    @some
    @given(cases(model_case, (3, 6), (1, 2), (2, 5)))
    def test_generated(self, case):
        """Generated texts and parameters"""
        agree("transformer_logits", *case)

    @pytest.mark.parametrize("shape", [(1,), (3, 3), (2, 1, 4)])
    def test_batches(self, shape, seed):
        """A single token, and leading axes"""
        agree("transformer_logits", *model_case(seed, 4, 2, *shape))


class TestTransformerGradients:
    @varied
    @some
    @given(cases(model_case, (3, 6), (1, 2), (2, 3), (3, 5)))
    def test_generated(self, case):
        """Generated windows and parameters"""
        agree("transformer_gradients", *case)

    @pytest.mark.parametrize("shape", [(1, 4), (3, 2)])
    def test_length_one(self, shape, seed):
        """A single window, or a single prediction in each"""
        agree("transformer_gradients", *model_case(seed, 4, 2, *shape))

    def test_far_out(self, seed):
        """Very large logits of either sign"""
        _, params, heads = model_case(seed, 3, 1, 1)
        windows = np.array([[0, 0], [0, 1], [0, 2], [1, 0], [1, 1], [1, 2], [2, 0], [2, 1], [2, 2]])
        params["U"][:, 1] = -params["U"][:, 0]
        params["U"] *= 990 / abs(reference.transformer_logits(windows[:, :1], params, heads)).max()
        agree("transformer_gradients", windows, params, heads)


class TestTrainTransformer:
    # One case for each level, so that a weaker model earns a share of the marks.
    @varied
    @pytest.mark.parametrize("percent", [96, 93, GOAL])
    def test_made_up(self, percent, seed):
        """Made-up languages"""
        expect_learning(made_up([seed, percent]), percent, seed, reference.transformer_gradients)

    def test_held_out(self, seed):
        """Paragraphs of the book that are not in the public file"""
        # With the letters renumbered, weights that were fitted to the public file are of no use.
        names = np.random.default_rng(seed).permutation(len(ALPHABET)).astype(np.int64)
        book, new = read("data/alice.txt"), read("tests/hidden/data/alice.txt")
        task = names[book], names[new], len(ALPHABET)
        expect_learning(task, GOAL, seed, reference.transformer_gradients)
