import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.testing import as_array, as_parts, cases, expect, require, seeds, student
from tests.support.attention import block_case, cached, some_mask, tokens
from tests.support.layers import draws

some = settings(max_examples=8)
Q = np.array([[1.0, 0.0], [1.0, 2.0]])
K = np.array([[2.0, 0.0], [0.0, 1.0], [-1.0, 1.0]])
V = np.array([[4.0], [0.0], [-2.0]])
MASK = np.array([[True, True, False], [True, True, True]])
TEXT = np.arange(12.0).reshape(2, 6)
HEADS = [[[0, 1], [6, 7]], [[2, 3], [8, 9]], [[4, 5], [10, 11]]]
# Two tokens, and a block with two heads and three hidden units.
X, PARAMS, _, UPSTREAM = block_case(4, 2, 2, 1, 3)


class TestAttend:
    def test_worked(self):
        """Two queries and three keys"""
        P = [[0.7336811, 0.1783702, 0.0879487], [0.4011121, 0.4011121, 0.1977758]]
        expect(student.attend(Q, K, V), ([[2.7588269], [1.2088967]], P))

    def test_masked(self):
        """The first query may not see the last key"""
        P = [[0.8044297, 0.1955703, 0.0], [0.4011121, 0.4011121, 0.1977758]]
        expect(student.attend(Q, K, V, MASK), ([[3.2177187], [1.2088967]], P))

    def test_large(self):
        """A score of 900 takes all the weight"""
        got = student.attend(np.array([[30.0]]), np.array([[30.0], [1.0]]), V[:2])
        expect(got, ([[4]], [[1, 0]]))

    @some
    @given(cases(tokens, (1, 3), (2, 4), (1, 3), (1, 2), lead=(2,)), seeds())
    def test_no_preference(self, case, rng_seed):
        """In a batch, queries of zeros give equal weight to every key that they may see"""
        Q, K, V = case
        mask = some_mask(rng_seed, Q.shape[1], K.shape[1])
        P = np.array([mask / mask.sum(axis=1, keepdims=True)] * 2)
        expect(student.attend(np.zeros(Q.shape), K, V, mask), (P @ V, P))


class TestCausalMask:
    def test_worked(self):
        """A whole text of three tokens, and the last two of four"""
        expect(student.causal_mask(3, 3), np.array([[1, 0, 0], [1, 1, 0], [1, 1, 1]], dtype=bool))
        expect(student.causal_mask(2, 4), np.array([[1, 1, 1, 0], [1, 1, 1, 1]], dtype=bool))

    @some
    @given(st.integers(1, 8))
    def test_newest(self, m):
        """The newest token sees the whole text"""
        expect(student.causal_mask(1, m), np.full((1, m), True))


class TestSplitHeads:
    def test_worked(self):
        """Two tokens among three heads"""
        expect(student.split_heads(TEXT, 3), HEADS)

    @some
    @given(seeds(), st.integers(1, 3), st.integers(1, 3))
    def test_first_head(self, rng_seed, heads, d):
        """In a batch, the first head gets the first columns of each text"""
        (X,) = draws(rng_seed, (2, 3, heads * d))
        got = as_array(student.split_heads(X, heads), (2, heads, 3, d))
        expect(got[:, 0], X[:, :, :d], what="head 0")


class TestMergeHeads:
    def test_worked(self):
        """Three heads of two tokens"""
        expect(student.merge_heads(np.array(HEADS, dtype=float)), TEXT)

    @some
    @given(seeds(), st.integers(1, 3), st.integers(1, 3))
    def test_last_head(self, rng_seed, heads, d):
        """In a batch, the last head fills the last columns of each text"""
        (X,) = draws(rng_seed, (2, heads, 3, d))
        got = as_array(student.merge_heads(X), (2, 3, heads * d))
        expect(got[:, :, -d:], X[:, -1], what="the last columns")


class TestRotate:
    def test_worked(self):
        """One vector at the positions 0 and 2, with the usual base and with another"""
        X, positions = np.array([[1.0, 0.0, 1.0, 2.0]] * 2), np.array([0, 2])
        expect(
            student.rotate(X, positions),
            [[1.0, 0.0, 1.0, 2.0], [-0.4161468, 0.9092974, 0.9598027, 2.0195987]],
        )
        expect(
            student.rotate(X, positions, 4),
            [[1.0, 0.0, 1.0, 2.0], [-0.4161468, 0.9092974, -1.1426397, 1.9220756]],
        )

    @some
    @given(seeds(), st.integers(-9, 9), st.integers(1, 9))
    def test_relative(self, rng_seed, start, gap):
        """Moving two tokens along together leaves their dot product as it was"""
        (X,) = draws(rng_seed, (2, 4))
        here = as_array(student.rotate(X, np.array([0, gap])), (2, 4))
        there = as_array(student.rotate(X, np.array([start, start + gap])), (2, 4))
        expect(there[0] @ there[1], here[0] @ here[1], atol=1e-4, what="the moved dot product")


class TestAttendBackward:
    def test_worked(self):
        """Two queries and three keys, of which the first query saw two"""
        P = np.array([[0.8044297, 0.1955703, 0.0], [0.4011121, 0.4011121, 0.1977758]])
        dQ = [[0.8899508, -0.4449754], [-1.0160179, 0.395819]]
        dK = [[0.0491564, -0.7916381], [-0.2735363, 0.3428783], [0.2243799, 0.4487598]]
        dV = [[0.6038736], [-0.0049857], [-0.0988879]]
        got = student.attend_backward(Q, K, V, P, np.array([[1.0], [-0.5]]))
        expect(got, (dQ, dK, dV), tol=1e-5)

    @some
    @given(cases(tokens, (1, 3), (1, 1), (1, 3), (1, 3), lead=(2,)), seeds())
    def test_one_key(self, case, rng_seed):
        """In a batch with one key each, the scores do not matter, and the value gets everything"""
        Q, K, V = case
        (upstream,) = draws(rng_seed, (*Q.shape[:2], V.shape[2]))
        got = student.attend_backward(Q, K, V, np.ones((*Q.shape[:2], 1)), upstream)
        expect(got, (np.zeros(Q.shape), np.zeros(K.shape), upstream.sum(axis=1, keepdims=True)))


class TestStreamStep:
    def test_worked(self):
        """Two keys from the start, and then one with a higher score"""
        first = student.stream_step(-np.inf, 0.0, np.zeros(1), np.array([1.0, 1.0]), V[:2])
        expect(first, (1, 2, [2]))
        second = student.stream_step(1.0, 2.0, np.array([2.0]), np.array([3.0]), V[2:])
        expect(second, (3.0, 1.2706706, [-1.1479442]))

    @some
    @given(seeds(), st.integers(1, 3))
    def test_in_pieces(self, rng_seed, cut):
        """Keys that come in two pieces give what they give all at once"""
        scores, V = draws(rng_seed, 4, (4, 2))
        start = -np.inf, 0.0, np.zeros(2)
        parts = as_parts(student.stream_step(*start, scores[:cut], V[:cut]), 3)
        peak, total, output = map(as_array, parts, [(), (), (2,)])
        got = student.stream_step(float(peak), float(total), output, scores[cut:], V[cut:])
        expect(got, tuple(as_parts(student.stream_step(*start, scores, V), 3)), tol=1e-5)


class TestAttendCached:
    def test_worked(self):
        """Two new tokens after one old one"""
        output = [[2.7289754], [-0.6517566]]
        keys = [[2.0, 0.0], [-0.841471, 0.5403023], [-0.4931506, -1.3254443]]
        expect(student.attend_cached(Q, K[1:], V[1:], K[:1], V[:1]), (output, keys, V))

    @some
    @given(cases(cached, (1, 1), (0, 0), (2, 2), (1, 3), lead=(2,)))
    def test_first_token(self, case):
        """In each head, the first token of a text is not turned, and sees only itself"""
        _, K, V, _, _ = case
        expect(student.attend_cached(*case), (V, K, V))


class TestBlock:
    def test_attention_half(self):
        """With W2 at zero, the output is Y"""
        wanted = [
            [2.6849483, 0.3882417, 0.7996901, -2.3701661],
            [1.3163563, -0.2808413, 0.2307704, -1.7235003],
        ]
        expect(student.block(X, PARAMS | {"W2": np.zeros((3, 4))}, 2), wanted)

    def test_dense_half(self):
        """With Wo at zero, attention adds nothing"""
        wanted = [
            [1.9566897, 0.8084298, 1.5252513, -1.4933103],
            [0.5049651, -0.1948692, 1.0687663, -1.2250349],
        ]
        expect(student.block(X, PARAMS | {"Wo": np.zeros((4, 4))}, 2), wanted)

    def test_whole(self):
        """Both halves together"""
        wanted = [
            [2.7197819, 0.6805391, 0.7748643, -2.3401605],
            [1.3769863, -0.4148965, 0.4218808, -1.7539996],
        ]
        expect(student.block(X, PARAMS, 2), wanted)

    @some
    @given(cases(block_case, (2, 4), (1, 2), (1, 2), (2, 3), lead=(2,)))
    def test_causal(self, case):
        """In a batch, leaving off the last token changes nothing for the others"""
        X, params, heads, _ = case
        full = as_array(student.block(X, params, heads), X.shape)
        expect(student.block(X[:, :-1], params, heads), full[:, :-1], tol=1e-5)


class TestBlockBackward:
    def test_worked(self):
        """Two tokens and two heads: each gradient's first row, in the order that they are found"""
        dX, grads = as_parts(student.block_backward(X, PARAMS, 2, UPSTREAM), 2)
        require(isinstance(grads, dict) and set(grads) == set(PARAMS), "a dict with params' keys")
        rows = {
            "W2": [0.5975173, 0.0721833, 0.6456395, -0.0360916],
            "W1": [-0.2814917, 1.7478938, 0.3412668],
            "gain2": [0.6399834, 0.0154388, -0.4202171, 0.0779345],
            "Wo": [-1.2451105, -0.6027776, -2.1100712, 0.3935543],
            "Wv": [0.8208022, 0.4028744, -0.5745686, 0.3060958],
            "Wq": [0.0054071, -0.0323694, -0.0190473, -0.007045],
            "Wk": [0.0185797, 0.0289726, -0.0134278, -0.0653374],
            "gain1": [0.096849, -0.056723, -1.6533941, 0.7764531],
        }
        for name, row in rows.items():
            got = as_array(grads[name], PARAMS[name].shape, what=f"the gradient for {name}")
            expect(np.atleast_2d(got)[0], row, what=f"the first row of the gradient for {name}")
        wanted = [
            [1.7360661, 0.0457836, 0.7847905, -0.4352989],
            [-0.0367956, 0.9190458, 1.1257773, -0.9148063],
        ]
        expect(dX, wanted, what="dX")

    @some
    @given(cases(block_case, (1, 3), (1, 2), (1, 2), (2, 3), lead=(2,)))
    def test_idle(self, case):
        """With Wo and W2 at zero, a batch passes straight through, and so does its gradient"""
        X, params, heads, upstream = case
        idle = params | {name: np.zeros(params[name].shape) for name in ("Wo", "W2")}
        expect(
            as_parts(student.block_backward(X, idle, heads, upstream), 2)[0], upstream, what="dX"
        )
