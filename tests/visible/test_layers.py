import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.testing import (
    as_array,
    as_parts,
    cases,
    expect,
    formula,
    numbers,
    require,
    seeds,
    student,
)
from tests.support.layers import bilinear, check_dropout, draws, dropped, factors, shares, signal

some = settings(max_examples=20)
ROWS, GAIN = np.array([[1.0, 2.0, 6.0], [4.0, -2.0, 1.0]]), np.array([1.0, 2.0, -0.5])
UPSTREAM = np.array([[1.0, 0.0, 2.0], [-1.0, 3.0, 0.5]])
IMAGE = np.arange(1.0, 13.0).reshape(1, 3, 4)


class TestGradientError:
    def test_worked(self):
        """The sum of cubes: a right gradient, one that is halved, and one with the wrong sign"""
        cubes = formula("np.sum(x**3)")
        for factor, error in [(3, 0), (1.5, 1 / 3), (-3, 1)]:
            expect(student.gradient_error(cubes, ROWS, factor * ROWS**2), error)

    def test_one_entry(self):
        """A gradient of (3, 4) is claimed to be (3, 0)"""
        f = formula("3 * x[0] + 4 * x[1]")
        expect(student.gradient_error(f, np.array([1.0, 2.0]), np.array([3.0, 0.0])), 0.5)

    def test_large_step(self):
        """With h = 1, the slope of x^3 at 1 is measured as 4"""
        expect(student.gradient_error(formula("x[0]**3"), np.ones(1), np.array([3.0]), 1.0), 1 / 7)

    @some
    @given(seeds(), numbers(0.1, 5))
    def test_multiple(self, rng_seed, c):
        """A claim that is c times the truth has the error |1 - c| / (1 + c)"""
        x, slopes = draws(rng_seed, (2, 3), (2, 3))
        f = formula("np.sum(slopes * x)", slopes=slopes)
        expect(student.gradient_error(f, x, c * slopes), abs(1 - c) / (1 + c))


class TestUnbroadcast:
    def test_worked(self):
        """A table's gradient, for a row, a column, a number and the table itself"""
        expect(student.unbroadcast(ROWS, (3,)), [5, 0, 7])
        expect(student.unbroadcast(ROWS, (1, 3)), [[5, 0, 7]])
        expect(student.unbroadcast(ROWS, (2, 1)), [[9], [3]])
        expect(student.unbroadcast(ROWS, ()), 12)
        expect(student.unbroadcast(ROWS, (2, 3)), ROWS)

    @some
    @given(seeds(), st.sampled_from([(4,), (3, 1), (2, 1, 4), (1, 3, 1)]))
    def test_same_loss(self, rng_seed, shape):
        """The loss sum(upstream * b) is linear in b, so it is the sum of b times its gradient"""
        upstream, b = draws(rng_seed, (2, 3, 4), shape)
        got = as_array(student.unbroadcast(upstream, shape), shape)
        expect(np.sum(got * b), np.sum(upstream * b), what="the sum of b times its gradient")


class TestMatmulBackward:
    def test_worked(self):
        """Two plain matrices"""
        got = student.matmul_backward(ROWS, UPSTREAM.T, np.array([[1.0, 2.0], [0.0, -1.0]]))
        expect(got, ([[-1.0, 6.0, 3.0], [1.0, -3.0, -0.5]], [[1.0, -2.0], [2.0, 6.0], [6.0, 11.0]]))

    @some
    @given(seeds(), st.sampled_from([((2,), ()), ((2,), (2,)), ((), (3,))]))
    def test_same_loss(self, rng_seed, stacks):
        """On stacks, either factor times its gradient sums to the loss sum(upstream * (A @ B))"""
        A, B, upstream = factors(rng_seed, 2, 3, 4, *stacks)
        parts = as_parts(student.matmul_backward(A, B, upstream), 2)
        for name, factor, part in zip("AB", (A, B), parts):
            got = np.sum(factor * as_array(part, factor.shape, what=f"d{name}"))
            expect(got, np.sum(upstream * (A @ B)), what=f"the sum of {name} * d{name}")


class TestSoftmaxBackward:
    def test_worked(self):
        """Two rows, each with probabilities of its own"""
        P = np.array([[0.5, 0.3, 0.2], [0.1, 0.1, 0.8]])
        expect(student.softmax_backward(P, UPSTREAM), [[0.05, -0.27, 0.22], [-0.16, 0.24, -0.08]])

    @some
    @given(cases(shares, (1, 3), (2, 4)))
    def test_cross_entropy(self, case):
        """The loss -log(p[0]) gives the gradient that backprop found: p, less 1 for class 0"""
        P, _ = case
        first = np.arange(P.shape[1]) == 0
        expect(student.softmax_backward(P, np.where(first, -1 / P, 0)), P - first)


class TestBilinearBackward:
    def test_worked(self):
        """Two examples and one output"""
        X, W, Y = ROWS[:, :2], UPSTREAM[None], ROWS
        got = student.bilinear_backward(X, W, Y, np.array([[1.0], [2.0]]))
        expect(
            got,
            (
                [[13.0, 8.0], [12.0, -19.0]],
                [[[33.0, -14.0, 14.0], [-14.0, 12.0, 8.0]]],
                [[-1.0, 6.0, 3.0], [12.0, -12.0, 14.0]],
            ),
        )

    @some
    @given(cases(bilinear, (2, 3), (2, 3), (2, 3), (2, 3)))
    def test_same_loss(self, case):
        """Each factor times its gradient sums to the loss sum(upstream * Z)"""
        X, W, Y, upstream = case
        loss = sum(upstream[n, k] * (X[n] @ W[k] @ Y[n]) for n, k in np.ndindex(upstream.shape))
        for name, factor, part in zip("XWY", case, as_parts(student.bilinear_backward(*case), 3)):
            got = np.sum(factor * as_array(part, factor.shape, what=f"d{name}"))
            expect(got, loss, what=f"the sum of {name} * d{name}")


class TestNormalize:
    def test_worked(self):
        """Two rows, without centring and with it"""
        expect(
            student.normalize(ROWS, GAIN, False),
            [[0.2705008, 1.0820032, -0.8115024], [1.5118568, -1.5118568, -0.1889821]],
        )
        expect(
            student.normalize(ROWS, GAIN, True),
            [[-0.9258191, -0.9258191, -0.6943643], [1.2247439, -2.4494877, 0.0]],
        )

    def test_eps(self):
        """A mean square of 25 and an eps of 75 make a divisor of 10"""
        expect(student.normalize(np.array([[1.0, 7.0]]), np.ones(2), False, 75.0), [[0.1, 0.7]])

    @some
    @given(cases(signal, (1, 2), (2, 3), (3, 4)), st.booleans())
    def test_size(self, case, centre):
        """With a gain of 1 and a tiny eps, each vector in a stack comes out with mean square 1"""
        X = case[0]
        got = as_array(student.normalize(X, np.ones(X.shape[-1]), centre, 1e-12), X.shape)
        expect(np.mean(got**2, axis=-1), np.ones(X.shape[:-1]), what="the mean squares")


class TestNormalizeBackward:
    def test_rms(self):
        """Two rows, without centring"""
        dX = [[0.3034887, 0.0659758, -0.0725735], [0.7919233, 1.6828415, 0.1979808]]
        dgain = [-1.241356, -2.2677852, 3.4349916]
        expect(student.normalize_backward(ROWS, GAIN, False, UPSTREAM), (dX, dgain))

    def test_layer(self):
        """Two rows, with centring"""
        dX = [[0.1322606, -0.1653245, 0.0330639], [0.3742249, 0.3742297, -0.7484546]]
        dgain = [-2.150563, -3.6742316, 2.7774573]
        expect(student.normalize_backward(ROWS, GAIN, True, UPSTREAM), (dX, dgain))

    @some
    @given(cases(signal, (1, 2), (2, 3), (3, 4)), st.booleans())
    def test_stretching(self, case, centre):
        """With a tiny eps, stretching a vector changes nothing, so its gradient is across it"""
        X, gain, upstream = case
        dX, dgain = as_parts(student.normalize_backward(X, gain, centre, upstream, 1e-12), 2)
        as_array(dgain, gain.shape, what="dgain")
        along = np.sum(X * as_array(dX, X.shape, what="dX"), axis=-1)
        expect(along, np.zeros(X.shape[:-1]), atol=1e-4, what="each vector dotted with its dX")


class TestDropout:
    def test_outside_training(self, seed):
        """Outside training, nothing is dropped or scaled"""
        expect(student.dropout(ROWS, 0.4, False, np.random.default_rng(seed)), ROWS)

    def test_seeding(self, seed):
        """The same seed drops the same entries, and a second call drops others"""
        X, rng = np.ones(100), np.random.default_rng(seed)
        first, second = dropped(X, 0.4, rng), dropped(X, 0.4, rng)
        again = dropped(X, 0.4, np.random.default_rng(seed))
        require((first == again).all(), "the same zeros from the same seed")
        require((first != second).any(), "other zeros from a second call with the same generator")

    @settings(max_examples=8)
    @given(numbers(0.1, 0.35), seeds())
    def test_share(self, rate, rng_seed):
        """The share that is dropped (counted as 1 here) is the rate, and the rest are scaled up"""
        check_dropout((1000,), rate, rng_seed)


class TestConvolve:
    def test_worked(self):
        """One kernel: plain, and then with a stride of 2 and padding of 1"""
        kernels = np.array([[[[1.0, 0.0], [2.0, -1.0]]]])
        expect(student.convolve(IMAGE, kernels, 1, 0), [[[5, 7, 9], [13, 15, 17]]])
        expect(student.convolve(IMAGE, kernels, 2, 1), [[[-1, 1, 8], [-9, 15, 32]]])

    @some
    @given(seeds(), st.integers(1, 3), st.integers(1, 3))
    def test_one_pixel(self, rng_seed, channels, count):
        """Kernels of one pixel mix the channels, like a dense layer at each place"""
        image, mix = draws(rng_seed, (channels, 2, 3), (count, channels))
        got = student.convolve(image, mix[:, :, None, None], 1, 0)
        expect(got, (mix @ image.reshape(channels, 6)).reshape(count, 2, 3))


class TestInitialSpread:
    def test_worked(self):
        """A dense layer before a ReLU and before a leaky one, and some kernels"""
        expect(student.initial_spread((8, 3), 0), 0.5)
        expect(student.initial_spread((10, 3), 0.5), 0.4)
        expect(student.initial_spread((5, 2, 4, 4), 0), 0.25)

    @some
    @given(st.integers(1, 30), st.integers(1, 30))
    def test_no_activation(self, root, outputs):
        """With a slope of 1, r^2 inputs need a spread of 1 / r, however many outputs there are"""
        expect(student.initial_spread((root**2, outputs), 1), 1 / root)
