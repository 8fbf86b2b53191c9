import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.testing import (
    agree,
    cases,
    expect,
    expect_frequencies,
    expect_independent,
    formula,
    numbers,
    seeds,
    student,
    varied,
)
from tests.support.layers import (
    bilinear,
    check_dropout,
    draws,
    dropped,
    factors,
    shares,
    signal,
    whole,
)

some = settings(max_examples=25)
TANGLED = formula("np.sum(np.sin(x)) + np.sum(x) ** 2 / 8")
either_kind = pytest.mark.parametrize("centre", [False, True])


def point(seed, *shape):
    return draws(seed, shape, shape)


def broadcast(seed, *full):
    """(upstream, shape), where some axes were added or stretched and at least one was not."""
    rng = np.random.default_rng(seed)
    shapes = [full[1:], full[2:], (full[1], 1), (1, *full[1:]), (full[0], 1, full[2])]
    return *draws(seed, full), shapes[rng.integers(len(shapes))]


def stacked(seed, n, d, k):
    stacks = [((), ()), ((2,), ()), ((3,), (3,)), ((), (2,))]
    return factors(seed, n, d, k, *stacks[seed % 4])


def scene(seed, channels, count, side, stride, padding):
    """Arguments for convolve, with square kernels whose last window ends at the edge."""
    height, width = (side + stride * steps - 2 * padding for steps in (3, 4))
    return *draws(seed, (channels, height, width), (count, channels, side, side)), stride, padding


class TestGradientError:
    @varied
    @some
    @given(cases(point, (2, 3), (2, 3)))
    def test_generated(self, case):
        """Generated matrices and claims"""
        agree("gradient_error", TANGLED, *case)

    @pytest.mark.parametrize("shape", [(1,), (4,), (2, 1, 3)])
    def test_axes(self, shape, seed):
        """One axis, and three"""
        agree("gradient_error", TANGLED, *point(seed, *shape))

    def test_integers(self, seed):
        """Integer arrays"""
        agree("gradient_error", TANGLED, *whole(*point(seed, 2, 3)))

    def test_step(self, seed):
        """Another h"""
        agree("gradient_error", TANGLED, *point(seed, 2, 2), 0.75)

    def test_zeros(self):
        """Both gradients are zero, or only one is"""
        x, flat = np.array([1.5, -2.0]), formula("7.0")
        expect(student.gradient_error(flat, x, np.zeros(2)), 0)
        expect(student.gradient_error(flat, x, x), 1)
        expect(student.gradient_error(TANGLED, x, np.zeros(2)), 1)

    def test_tiny(self):
        """A tiny gradient is judged as strictly as a large one"""
        x = np.array([1.5, -2.0])
        expect(student.gradient_error(formula("1e-9 * np.sum(x**2)"), x, 1e-9 * x), 1 / 3)


class TestUnbroadcast:
    @varied
    @some
    @given(cases(broadcast, (2, 3), (2, 4), (2, 4)))
    def test_generated(self, case):
        """Generated shapes"""
        agree("unbroadcast", *case)

    @pytest.mark.parametrize("shape", [(3,), (3, 1), (1, 3, 1), (3, 1, 1, 3), (3, 3, 3, 3), ()])
    def test_equal_sides(self, shape, seed):
        """Many axes, all of one length"""
        agree("unbroadcast", *draws(seed, (3, 3, 3, 3)), shape)

    @pytest.mark.parametrize("shape", [(1,), (3, 1), (1, 3, 1), (1, 1)])
    def test_length_one(self, shape, seed):
        """Integers, with axes of length 1 that were not stretched"""
        agree("unbroadcast", *whole(*draws(seed, (1, 3, 1))), shape)


class TestMatmulBackward:
    @varied
    @some
    @given(cases(stacked, (2, 3), (2, 4), (2, 3)))
    def test_generated(self, case):
        """Generated matrices and stacks"""
        agree("matmul_backward", *case)

    @pytest.mark.parametrize("stacks", [((1,), (3,)), ((2, 1), (3,)), ((2, 2), (1, 2))])
    def test_stretched(self, stacks, seed):
        """Leading axes of length 1 that are stretched"""
        agree("matmul_backward", *factors(seed, 2, 2, 2, *stacks))

    def test_deep(self, seed):
        """One matrix against a stack with several leading axes"""
        agree("matmul_backward", *factors(seed, 2, 3, 2, (2, 3), ()))

    def test_integers(self, seed):
        """Integer arrays, with sides of length 1"""
        agree("matmul_backward", *whole(*factors(seed, 1, 3, 1, (2,), ())))
        agree("matmul_backward", *whole(*factors(seed, 2, 1, 3)))


class TestSoftmaxBackward:
    @varied
    @some
    @given(cases(shares, (2, 4), (2, 5)))
    def test_generated(self, case):
        """Generated rows"""
        agree("softmax_backward", *case)

    @pytest.mark.parametrize("shape", [(4,), (3, 3, 3), (2, 1, 2, 3), (2, 1)])
    def test_axes(self, shape, seed):
        """One axis, several, and a single class"""
        agree("softmax_backward", *shares(seed, *shape))

    def test_zeros(self):
        """Probabilities of exactly 0, and an upstream of integers"""
        P = np.array([[0.25, 0, 0.75], [0, 1, 0]])
        agree("softmax_backward", P, np.array([[3, -1, 2], [5, 1, -4]]))


class TestBilinearBackward:
    @varied
    @some
    @given(cases(bilinear, (2, 4), (2, 3), (2, 4), (2, 4)))
    def test_generated(self, case):
        """Generated arrays"""
        agree("bilinear_backward", *case)

    def test_equal_sides(self, seed):
        """Integer arrays, with all sides equal"""
        agree("bilinear_backward", *whole(*bilinear(seed, 3, 3, 3, 3)))

    def test_length_one(self, seed):
        """Sides of length 1"""
        agree("bilinear_backward", *bilinear(seed, 1, 2, 1, 3))
        agree("bilinear_backward", *bilinear(seed, 2, 1, 3, 1))


class TestNormalize:
    @varied
    @some
    @given(cases(signal, (2, 4), (3, 5)), st.booleans())
    def test_generated(self, case, centre):
        """Generated rows and gains"""
        agree("normalize", *case[:2], centre)

    @either_kind
    def test_axes(self, centre, seed):
        """One axis, and several"""
        for shape in [(4,), (3, 3, 3), (2, 1, 2, 4)]:
            agree("normalize", *signal(seed, *shape)[:2], centre)

    @either_kind
    def test_flat(self, centre):
        """Integer vectors, of which one is constant and one is zero"""
        agree(
            "normalize", np.array([[3, 3, 3], [0, 0, 0], [1, 4, 2]]), np.array([2, 1, -3]), centre
        )

    @either_kind
    def test_eps(self, centre, seed):
        """Tiny entries, and another eps"""
        X, gain, _ = signal(seed, 2, 4)
        agree("normalize", X / 1000, gain, centre)
        agree("normalize", X, gain, centre, 0.5)


class TestNormalizeBackward:
    @varied
    @some
    @given(cases(signal, (2, 4), (3, 5)), st.booleans())
    def test_generated(self, case, centre):
        """Generated rows, gains and gradients"""
        agree("normalize_backward", *case[:2], centre, case[2])

    @either_kind
    def test_axes(self, centre, seed):
        """One axis, and several"""
        for shape in [(4,), (3, 3, 3), (2, 1, 2, 4)]:
            X, gain, upstream = signal(seed, *shape)
            agree("normalize_backward", X, gain, centre, upstream)

    @either_kind
    def test_flat(self, centre):
        """Integer arrays, with a constant vector, a zero vector and a gain of 0"""
        X, upstream = np.array([[3, 3, 3], [0, 0, 0], [1, 4, 2]]), np.arange(9).reshape(3, 3) % 4
        agree("normalize_backward", X, np.array([2, 0, -3]), centre, upstream, 0.01)

    @either_kind
    def test_eps(self, centre, seed):
        """Another eps"""
        X, gain, upstream = signal(seed, 2, 4)
        agree("normalize_backward", X, gain, centre, upstream, 0.5)


class TestDropout:
    @varied
    @settings(max_examples=15)
    @given(numbers(0.1, 0.35) | numbers(0.65, 0.9), seeds())
    def test_generated(self, rate, rng_seed):
        """Generated rates: the share that is dropped, and the values that are kept"""
        check_dropout((2000,), rate, rng_seed)

    def test_independent(self, seed):
        """Entries are dropped independently, along every axis"""
        zeros = check_dropout((14, 14, 14), 0.5, seed)
        for axis in range(3):
            expect_independent(np.moveaxis(zeros, axis, -1).ravel())

    def test_count(self, seed):
        """The number that is dropped varies from call to call"""
        rng = np.random.default_rng(seed)
        counts = [dropped(np.ones(2), 0.5, rng).sum() for _ in range(100)]
        expect_frequencies(counts, [0.25, 0.5, 0.25])

    def test_integers(self, seed):
        """Integer arrays"""
        dropped(np.arange(1, 41).reshape(5, 8), 0.3, np.random.default_rng(seed))

    def test_unchanged(self, seed):
        """A rate of 0, and a high rate outside training"""
        (X,) = draws(seed, (4, 5))
        expect(student.dropout(X, 0, True, np.random.default_rng(seed)), X)
        expect(student.dropout(X, 0.9, False, np.random.default_rng(seed)), X)


class TestConvolve:
    @varied
    @some
    @given(cases(scene, (1, 3), (1, 3), (2, 3), (1, 2), (0, 1)))
    def test_generated(self, case):
        """Generated images, kernels, strides and padding"""
        agree("convolve", *case)

    def test_oblong(self, seed):
        """Kernels that are not square"""
        agree("convolve", *draws(seed, (2, 4, 5), (2, 2, 1, 3)), 1, 0)
        agree("convolve", *draws(seed, (2, 5, 4), (1, 2, 3, 2)), 2, 1)

    def test_left_over(self, seed):
        """A stride that leaves rows and columns over"""
        agree("convolve", *draws(seed, (1, 7, 6), (2, 1, 2, 2)), 3, 0)

    def test_large_kernel(self, seed):
        """A kernel that fits only once, and padding wider than the image"""
        agree("convolve", *draws(seed, (2, 3, 3), (3, 2, 3, 3)), 1, 0)
        agree("convolve", *draws(seed, (1, 1, 2), (1, 1, 4, 4)), 1, 2)

    def test_integers(self, seed):
        """Integers in the image, in the kernels, or in both"""
        floats = draws(seed, (2, 3, 4), (2, 2, 2, 2))
        image, kernels = whole(*floats)
        for pair in [(image, floats[1]), (floats[0], kernels), (image, kernels)]:
            agree("convolve", *pair, 1, 1)


class TestInitialSpread:
    @varied
    @some
    @given(st.integers(2, 60), st.integers(61, 99), numbers(0.05, 0.95))
    def test_generated(self, inputs, outputs, slope):
        """Generated dense layers and slopes"""
        agree("initial_spread", (inputs, outputs), slope)

    def test_kernels(self):
        """Kernels, square or not"""
        agree("initial_spread", (7, 3, 5, 5), 0.2)
        agree("initial_spread", (4, 3, 2, 5), 0)
        agree("initial_spread", (6, 1, 3, 1), 1)

    def test_length_one(self):
        """A single input or output"""
        agree("initial_spread", (1, 9), 0)
        agree("initial_spread", (9, 1), 0)
