import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.testing import agree, cases, reference, seeds, varied
from tests.support.attention import block_case, cached, some_mask, summary, tokens
from tests.support.layers import draws, whole

some = settings(max_examples=16)
each_batch = pytest.mark.parametrize("lead", [(1,), (3,), (2, 3)])


def table(seed, *shape):
    return draws(seed, shape)[0]


def agree_backwards(Q, K, V, mask, seed):
    output, P = reference.attend(Q, K, V, mask)
    agree("attend_backward", Q, K, V, P, table([seed, 1], *output.shape))


class TestAttend:
    @varied
    @some
    @given(cases(tokens, (2, 4), (3, 5), (2, 4), (2, 3)), seeds())
    def test_generated(self, case, rng_seed):
        """Generated queries, keys and values, with a mask or without"""
        mask = some_mask(rng_seed, len(case[0]), len(case[1]))
        agree("attend", *case, *([mask] if rng_seed % 2 else []))

    @each_batch
    def test_batches(self, lead, seed):
        """Leading axes, which share one mask"""
        agree("attend", *tokens(seed, 3, 3, 3, 3, lead))
        agree("attend", *tokens(seed, 2, 4, 2, 1, lead), some_mask(seed, 2, 4))

    def test_far_out(self):
        """Very large scores of either sign, also under the mask"""
        Q, K = np.array([[990.0], [-990.0], [2.0]]), np.array([[1.0], [0.999], [-1.0]])
        V = np.array([[1.0], [4.0], [-3.0]])
        agree("attend", Q, K[:2], V[:2])
        agree("attend", Q, K, V, np.array([[0, 0, 1], [1, 1, 0], [1, 0, 1]], dtype=bool))

    def test_integers(self, seed):
        """Integer arrays, with scores of exactly 0"""
        Q, K, V = whole(*tokens(seed, 2, 3, 2, 2))
        agree("attend", Q, K * [[0], [1], [1]], V, np.array([[1, 1, 0], [1, 0, 1]], dtype=bool))

    def test_length_one(self, seed):
        """A single query or key"""
        agree("attend", *tokens(seed, 1, 3, 2, 2))
        agree("attend", *tokens(seed, 3, 1, 2, 1))


class TestCausalMask:
    @varied
    @some
    @given(st.integers(2, 8), st.integers(0, 5))
    def test_generated(self, n, earlier):
        """Generated sizes"""
        agree("causal_mask", n, n + earlier)

    def test_one_token(self):
        """A text of one token"""
        agree("causal_mask", 1, 1)


class TestSplitHeads:
    @varied
    @some
    @given(seeds(), st.integers(2, 4), st.integers(2, 3), st.integers(2, 4))
    def test_generated(self, rng_seed, length, heads, d):
        """Generated texts"""
        agree("split_heads", table(rng_seed, length, heads * d), heads)

    @each_batch
    def test_batches(self, lead, seed):
        """Leading axes"""
        agree("split_heads", table(seed, *lead, 3, 6), 3)

    def test_length_one(self, seed):
        """Integers, with one head, one token, or one column a head"""
        for length, heads in [(3, 1), (1, 2), (3, 4)]:
            agree("split_heads", *whole(table(seed, length, 4)), heads)


class TestMergeHeads:
    @varied
    @some
    @given(cases(table, (2, 3), (2, 4), (2, 4)))
    def test_generated(self, X):
        """Generated heads"""
        agree("merge_heads", X)

    @each_batch
    def test_batches(self, lead, seed):
        """Leading axes"""
        agree("merge_heads", table(seed, *lead, 3, 3, 2))

    def test_length_one(self, seed):
        """Integers, with one head, one token, or one column a head"""
        for shape in [(1, 3, 2), (2, 1, 2), (2, 3, 1)]:
            agree("merge_heads", *whole(table(seed, *shape)))


class TestRotate:
    @varied
    @some
    @given(seeds(), st.integers(2, 4), st.integers(2, 4), st.integers(0, 9))
    def test_generated(self, rng_seed, length, pairs, start):
        """Generated vectors and positions"""
        agree("rotate", table(rng_seed, length, 2 * pairs), start + np.arange(length))

    def test_positions(self, seed):
        """Positions that are negative, large or out of order, and other bases"""
        agree("rotate", table(seed, 4, 6), np.array([5, -3, 800, 5]))
        agree("rotate", table(seed, 2, 6), np.array([4, 1]), 50)
        agree("rotate", table(seed, 1, 2), np.array([3]), 2.5)

    @each_batch
    def test_batches(self, lead, seed):
        """Leading axes"""
        agree("rotate", table(seed, *lead, 3, 4), np.array([1, 2, 3]))

    def test_integers(self, seed):
        """Integer arrays"""
        agree("rotate", *whole(table(seed, 3, 4)), np.array([1, 2, 3]))


class TestAttendBackward:
    @varied
    @some
    @given(cases(tokens, (2, 4), (3, 4), (2, 4), (2, 3)), seeds())
    def test_generated(self, case, rng_seed):
        """Generated queries, keys, values and gradients"""
        agree_backwards(*case, None, rng_seed)

    def test_masked(self, seed):
        """Weights that came from a mask"""
        agree_backwards(*tokens(seed, 4, 5, 2, 3), some_mask(seed, 4, 5), seed)

    @each_batch
    def test_batches(self, lead, seed):
        """Leading axes"""
        agree_backwards(*tokens(seed, 3, 3, 3, 3, lead), None, seed)
        agree_backwards(*tokens(seed, 2, 5, 4, 1, lead), None, seed)

    def test_integers(self, seed):
        """Integer arrays, and a single query"""
        agree_backwards(*whole(*tokens(seed, 1, 4, 4, 2)), None, seed)


class TestStreamStep:
    @varied
    @some
    @given(cases(summary, (1, 4), (2, 3)))
    def test_generated(self, case):
        """Generated summaries and keys"""
        agree("stream_step", *case)

    def test_start(self, seed):
        """The first keys, with scores that are all negative"""
        *_, scores, V = summary(seed, 3, 2)
        agree("stream_step", -np.inf, 0, np.zeros(2), scores - 3, V)

    @pytest.mark.parametrize("peak", [-990.0, 990.0])
    def test_far_out(self, peak, seed):
        """Very large scores of either sign, near the peak and far from it"""
        _, total, output, scores, V = summary(seed, 3, 2)
        agree("stream_step", peak, total, output, scores + peak, V)
        agree("stream_step", peak, total, output, scores - peak, V)

    def test_integers(self):
        """Integers, with scores that equal the peak"""
        agree(
            "stream_step", 2, 3, np.array([1, -4]), np.array([2, 0, 2]), np.arange(6).reshape(3, 2)
        )


class TestAttendCached:
    @varied
    @some
    @given(cases(cached, (1, 3), (1, 4), (4, 4), (2, 3)))
    def test_generated(self, case):
        """Generated tokens and caches"""
        agree("attend_cached", *case)

    def test_empty(self, seed):
        """Several tokens, and an empty cache"""
        agree("attend_cached", *cached(seed, 3, 0, 6, 2))

    @each_batch
    def test_batches(self, lead, seed):
        """Leading axes"""
        agree("attend_cached", *cached(seed, 2, 4, 2, 3, lead))

    def test_integers(self, seed):
        """Integer arrays"""
        agree("attend_cached", *whole(*cached(seed, 2, 2, 2, 2)))


def with_integers(seed):
    X, params, heads, upstream = block_case(seed, 3, 2, 1, 4)
    return 2 * whole(X)[0] + 1, params, heads, *whole(upstream)


def with_extras(seed):
    X, params, heads, upstream = block_case(seed, 1, 1, 2, 4)
    return X, params | {"E": np.ones((3, 4))}, heads, upstream


class TestBlock:
    @varied
    @some
    @given(cases(block_case, (2, 4), (1, 3), (1, 2), (3, 5)))
    def test_generated(self, case):
        """Generated texts and parameters"""
        agree("block", *case[:3])

    @each_batch
    def test_batches(self, lead, seed):
        """Leading axes"""
        agree("block", *block_case(seed, 3, 2, 2, 5, lead)[:3])

    def test_integers(self, seed):
        """A text of integers"""
        agree("block", *with_integers(seed)[:3])

    def test_extras(self, seed):
        """A single token, and other entries in params"""
        agree("block", *with_extras(seed)[:3])


class TestBlockBackward:
    @varied
    @some
    @given(cases(block_case, (2, 4), (1, 3), (1, 2), (3, 5)))
    def test_generated(self, case):
        """Generated texts, parameters and gradients"""
        agree("block_backward", *case)

    @each_batch
    def test_batches(self, lead, seed):
        """Leading axes"""
        agree("block_backward", *block_case(seed, 3, 2, 2, 5, lead))

    def test_integers(self, seed):
        """A text and a gradient of integers"""
        agree("block_backward", *with_integers(seed))

    def test_extras(self, seed):
        """A single token, and other entries in params"""
        agree("block_backward", *with_extras(seed))
