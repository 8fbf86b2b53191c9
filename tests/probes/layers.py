import numpy as np

from autograder.testing import close, formula, gives, student
from tests.support.layers import bilinear, draws, factors, shares, signal

CURVED = formula("np.sum(np.cos(x)) + np.sum(x) ** 2 / 5")
WHOLE = np.array([[2, -1], [1, 3]])


def error(seed, *shape, h=1e-5):
    return student.gradient_error(CURVED, *draws(seed, shape, shape), h)


def shaped(shapes, function, *arguments):
    """Whether the call returns parts of these shapes."""
    return gives(True, lambda: [np.shape(part) for part in function(*arguments)] == shapes)


def backward(seed, centre, *shape, eps=1e-5):
    X, gain, upstream = signal(seed, *shape)
    return student.normalize_backward(X, gain, centre, upstream, eps)


def after_dropout(shape, rate, training=True):
    X = np.full(shape, 3.0)
    return np.asarray(student.dropout(X, rate, training, np.random.default_rng(0)), dtype=float)


def share_dropped():
    share = np.mean(after_dropout(4000, 0.2) == 0)
    return [target for target in (0, 0.2, 0.8, 1) if abs(share - target) < 0.08]


def rows_alike():
    zeros = after_dropout((30, 40), 0.4) == 0
    return bool((zeros == zeros[0]).all()), bool((zeros == zeros[:, :1]).all())


def count_varies():
    rng = np.random.default_rng(0)
    return (
        len({np.count_nonzero(student.dropout(np.ones(50), 0.4, True, rng)) for _ in range(20)}) > 1
    )


def same_for_integer_image():
    (kernels,) = draws(5, (1, 1, 2, 2))
    want = student.convolve(WHOLE[None] / 1, kernels, 1, 1)
    return gives(want, student.convolve, WHOLE[None], kernels, 1, 1)


PROBES = {
    "gradient_error": [
        lambda: error(1, 2, 3),
        lambda: error(2, 4),
        lambda: error(3, 3, 2),
        lambda: error(1, 2, 3, h=0.6),
        lambda: gives(1 / 3, student.gradient_error, formula("np.sum(x**2)"), WHOLE, WHOLE),
        lambda: gives(1 / 3, student.gradient_error, formula("np.sum(x**2)"), WHOLE / 1, WHOLE),
        lambda: gives(0, student.gradient_error, formula("2.0"), np.ones(2), np.zeros(2)),
        lambda: gives(1, student.gradient_error, formula("2.0"), np.ones(2), np.full(2, 1e-9)),
    ],
    "unbroadcast": [
        lambda: student.unbroadcast(*draws(1, (3, 4)), (4,)),
        lambda: student.unbroadcast(*draws(2, (3, 4)), (3, 1)),
        lambda: student.unbroadcast(*draws(3, (2, 3, 4)), (2, 1, 4)),
        lambda: gives([6, 6], student.unbroadcast, np.ones((2, 3, 2)), (2,)),
        lambda: gives([[6]], student.unbroadcast, np.ones((2, 3)), (1, 1)),
    ],
    "matmul_backward": [
        lambda: student.matmul_backward(*factors(1, 2, 3, 4)),
        lambda: student.matmul_backward(*factors(2, 3, 3, 3)),
        lambda: student.matmul_backward(*factors(3, 2, 2, 2, (2,), (2,))),
        lambda: student.matmul_backward(*factors(4, 2, 2, 2, (2,), ())),
        lambda: shaped(
            [(1, 2, 2), (2, 2, 2)], student.matmul_backward, *factors(5, 2, 2, 2, (1,), (2,))
        ),
    ],
    "softmax_backward": [
        lambda: student.softmax_backward(*shares(1, 2, 3)),
        lambda: student.softmax_backward(*shares(2, 3, 3)),
        lambda: student.softmax_backward(*shares(3, 3, 4)),
        lambda: student.softmax_backward(*shares(4, 2, 2, 2)),
    ],
    "bilinear_backward": [
        lambda: student.bilinear_backward(*bilinear(1, 2, 3, 2, 2)),
        lambda: student.bilinear_backward(*bilinear(2, 3, 2, 3, 3)),
        lambda: student.bilinear_backward(*bilinear(3, 4, 2, 2, 3)),
    ],
    "normalize": [
        lambda: student.normalize(*signal(1, 2, 3)[:2], False),
        lambda: student.normalize(*signal(2, 3, 4)[:2], True),
        lambda: student.normalize(*signal(3, 3, 3)[:2], True, 0.4),
        lambda: student.normalize(*signal(4, 2, 4)[:2], False, 0.4),
        lambda: student.normalize(*signal(5, 2, 2, 3)[:2], False),
    ],
    "normalize_backward": [
        lambda: backward(1, False, 2, 3),
        lambda: backward(2, True, 3, 4),
        lambda: backward(3, False, 3, 3),
        lambda: backward(4, True, 2, 4, eps=0.4),
        lambda: backward(5, False, 2, 2, 3),
    ],
    "dropout": [
        lambda: after_dropout(300, 0.2).max(),
        lambda: after_dropout(300, 0.35).max(),
        share_dropped,
        lambda: np.unique(after_dropout(300, 0.2, training=False)),
        rows_alike,
        count_varies,
    ],
    "convolve": [
        lambda: student.convolve(*draws(1, (1, 3, 4), (1, 1, 2, 2)), 1, 0),
        lambda: student.convolve(*draws(2, (2, 3, 3), (2, 2, 2, 2)), 1, 0),
        lambda: student.convolve(*draws(3, (1, 4, 6), (2, 1, 2, 2)), 2, 0),
        lambda: student.convolve(*draws(4, (2, 3, 2), (1, 2, 2, 2)), 1, 1),
        same_for_integer_image,
    ],
    "initial_spread": [
        lambda: student.initial_spread((12, 5), 0.3),
        lambda: student.initial_spread((7, 20), 0),
        lambda: student.initial_spread((30, 11), 0.8),
        lambda: student.initial_spread((5, 3, 2, 2), 0.3),
        lambda: close(
            student.initial_spread((5, 3, 1, 4), 0), student.initial_spread((5, 3, 2, 2), 0)
        ),
    ],
}
