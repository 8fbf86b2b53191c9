import numpy as np

from autograder.testing import close, gives, student
from tests.support.attention import block_case, cached, some_mask, summary, tokens
from tests.support.layers import draws, shares

WHOLE = np.array([[2, -1, 1, 3], [1, 3, -2, 1]])


def attends_alone(low, high, mask):
    """Whether a query whose scores are (low, high) puts all its weight on the key it should."""
    K, V = np.array([[low], [high]]), np.array([[3.0], [5.0]])
    want = ([[5]], [[0, 1]]) if mask is None else ([[3]], [[1, 0]])
    return gives(want, student.attend, np.ones((1, 1)), K, V, mask)


def same_in_a_batch(name, *arguments):
    """Whether a batch of two gives what its members give alone."""
    X, *others = arguments
    function = getattr(student, name)
    return gives(True, lambda: close(function(X, *others), [function(x, *others) for x in X]))


def backwards(seed, n, d, e):
    """Queries chosen so that the weights are P, since the probe may not call `attend`."""
    P, _ = shares(seed, n, d)
    K, V, upstream = draws([seed, 1], (d, d), (d, e), (n, e))
    K += 3 * np.eye(d)
    Q = np.linalg.solve(K, np.log(P).T).T * d**0.5
    return student.attend_backward(Q, K, V, P, upstream)


def streams(shift):
    scores, V = np.array([0.0, 0.0]) + shift, np.array([[2.0], [4.0]])
    return gives((shift, 4, [2]), student.stream_step, shift, 2.0, np.ones(1), scores, V)


PROBES = {
    "attend": [
        lambda: student.attend(*tokens(1, 2, 3, 4, 2)),
        lambda: student.attend(*tokens(2, 3, 3, 3, 2)),
        lambda: student.attend(*tokens(3, 3, 4, 2, 3), some_mask(3, 3, 4)),
        lambda: attends_alone(850.0, 900.0, None),
        lambda: attends_alone(-900.0, 900.0, np.array([[True, False]])),
    ],
    "causal_mask": [
        lambda: np.array(student.causal_mask(4, 4), dtype=float),
        lambda: np.array(student.causal_mask(3, 5), dtype=float),
        lambda: np.array(student.causal_mask(2, 6), dtype=float),
    ],
    "split_heads": [
        lambda: student.split_heads(*draws(1, (4, 6)), 2),
        lambda: student.split_heads(*draws(2, (2, 6)), 3),
        lambda: student.split_heads(*draws(3, (3, 8)), 4),
        lambda: same_in_a_batch("split_heads", *draws(4, (2, 3, 4)), 2),
    ],
    "merge_heads": [
        lambda: student.merge_heads(*draws(1, (2, 4, 3))),
        lambda: student.merge_heads(*draws(2, (3, 2, 2))),
        lambda: student.merge_heads(*draws(3, (4, 3, 2))),
        lambda: same_in_a_batch("merge_heads", *draws(4, (2, 2, 3, 2))),
    ],
    "rotate": [
        lambda: student.rotate(*draws(1, (3, 4)), np.arange(3)),
        lambda: student.rotate(*draws(2, (2, 6)), np.array([3, 4])),
        lambda: student.rotate(*draws(3, (2, 4)), np.array([5, 2]), 30),
        lambda: gives(student.rotate(WHOLE / 1, np.arange(2)), student.rotate, WHOLE, np.arange(2)),
    ],
    "attend_backward": [
        lambda: backwards(1, 3, 3, 2),
        lambda: backwards(2, 2, 2, 3),
        lambda: backwards(3, 2, 4, 2),
    ],
    "stream_step": [
        lambda: student.stream_step(0.4, *summary(1, 3, 2)[1:]),
        lambda: student.stream_step(2.7, *summary(2, 2, 3)[1:]),
        lambda: student.stream_step(-1.3, *summary(3, 4, 2)[1:]),
        lambda: streams(1.5),
        lambda: streams(900.0) and streams(-900.0),
    ],
    "attend_cached": [
        lambda: student.attend_cached(*cached(1, 1, 3, 4, 2)),
        lambda: student.attend_cached(*cached(2, 2, 2, 2, 2)),
        lambda: student.attend_cached(*cached(3, 3, 1, 4, 2)),
        lambda: student.attend_cached(*cached(4, 1, 4, 2, 2, (2,))),
    ],
    "block": [
        lambda: student.block(*block_case(1, 3, 2, 1, 5)[:3]),
        lambda: student.block(*block_case(2, 2, 1, 2, 4)[:3]),
        lambda: student.block(*block_case(3, 3, 2, 2, 3)[:3]),
    ],
    "block_backward": [
        lambda: student.block_backward(*block_case(1, 3, 2, 1, 5)),
        lambda: student.block_backward(*block_case(2, 2, 1, 2, 4)),
        lambda: student.block_backward(*block_case(3, 3, 1, 1, 3, (2,))),
    ],
}
