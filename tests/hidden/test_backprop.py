import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from autograder.testing import agree, cases, expect, formula, student, varied
from tests.support.backprop import any_network, layer, logits, stack

# Rows far apart, rows that are wholly far out, and a row that spans the whole range.
EXTREME = np.array(
    [[1000.0, 998.5, 999.0], [-1000.0, -999.0, -997.5], [-1000.0, 1000.0, 0.0], [0.5, -1.0, 2.0]]
)


class TestSigmoid:
    @varied
    @given(cases(logits, (1, 1), (2, 8)))
    @example(logits(1, 1, 8))
    def test_generated(self, case):
        """Generated vectors"""
        agree("sigmoid", 3 * case[0][0])

    def test_shapes(self):
        """Numbers, and arrays of any shape"""
        Z, _ = logits(2, 4, 6)
        for z in [-1.3, 0.4, Z, Z.reshape(2, 3, 4), Z[:1, :1]]:
            agree("sigmoid", z=z)

    def test_integers(self):
        """Integers"""
        agree("sigmoid", np.array([-3, 0, 1, 12]))
        agree("sigmoid", -2)

    def test_extreme(self):
        """The whole range"""
        agree("sigmoid", np.array([-1000, -750, -40, -11.5, 11.5, 40, 750, 1000]))
        expect(student.sigmoid(-1000.0), 0)
        expect(student.sigmoid(1000), 1)

    def test_one_entry(self):
        """An array of one entry keeps its shape"""
        agree("sigmoid", np.array([-0.8]))


def gated(seed, rows, columns, dtype=float):
    """(z, upstream). A float z is never 0, which has a test of its own."""
    z, _, _, upstream = layer(seed, rows, columns, columns, dtype)
    return (z if dtype is int else z + 0.005), upstream


class TestReluBackward:
    @varied
    @given(cases(gated, (2, 4), (2, 4)))
    @example(gated(1, 4, 5))
    def test_generated(self, case):
        """Generated matrices"""
        agree("relu_backward", *case)

    def test_zero(self):
        """At the kink, and close to it"""
        got = student.relu_backward(np.array([[0.0, 1e-3, -1e-3]]), np.array([[2.0, 3.0, 4.0]]))
        expect(got, [[0, 3, 0]])

    def test_integers(self):
        """Integer arguments, alone and with floats"""
        z, upstream = np.array([[2, -1, 3], [-4, 1, 5]]), np.array([[7, 2, -3], [1, -6, 4]])
        agree("relu_backward", z=z, upstream=upstream)
        agree("relu_backward", z, upstream + 0.25)
        agree("relu_backward", z / 8, upstream)

    def test_shapes(self):
        """One dimension, and three"""
        z, upstream = gated(2, 4, 6)
        for shape in [(24,), (2, 3, 4)]:
            agree("relu_backward", z.reshape(shape), upstream.reshape(shape))

    def test_one_column(self, seed):
        """A single column"""
        agree("relu_backward", *gated(seed, 4, 1))


ACTIVATIONS = ["np.tanh(x)", "np.maximum(x, 0)", "x**3 - 2"]


class TestNeuron:
    @varied
    @given(cases(layer, (1, 1), (2, 6), (1, 1)), st.sampled_from(ACTIVATIONS))
    @example(layer(1, 1, 4, 1), "x**3 - 2")
    def test_generated(self, case, activation):
        """Generated inputs, weights and activations"""
        X, W, b, _ = case
        agree("neuron", X[0], W[:, 0], float(b[0]), formula(activation))

    def test_integers(self):
        """Integer arguments, and an activation that takes only a number"""
        x, w = np.array([3, -1, 2]), np.array([1, 4, -2])
        agree("neuron", x=x, w=w, b=4, activation=formula("math.atan(x)"))
        agree("neuron", x, w, 4.5, formula("math.atan(x)"))

    def test_one_input(self):
        """A single input"""
        agree("neuron", np.array([1.5]), np.array([-0.4]), 0.25, formula("np.tanh(x)"))


class TestSoftmax:
    @varied
    @given(cases(logits, (2, 5), (2, 5)))
    @example(logits(1, 3, 3))
    @example(logits(2, 2, 4))
    def test_generated(self, case):
        """Generated logits"""
        agree("softmax", case[0])

    def test_integers(self):
        """Integer logits"""
        agree("softmax", Z=logits(3, 4, 3, int)[0])

    def test_shapes(self):
        """One row, and one class"""
        agree("softmax", logits(4, 1, 3)[0])
        expect(student.softmax(logits(5, 3, 1)[0]), np.ones((3, 1)))

    def test_extreme(self):
        """Logits across the whole range"""
        agree("softmax", EXTREME)


class TestCrossEntropy:
    @varied
    @given(cases(logits, (2, 5), (2, 5)))
    @example(logits(1, 3, 3))
    @example(logits(2, 5, 4))
    def test_generated(self, case):
        """Generated logits"""
        agree("cross_entropy", *case)

    def test_integers(self):
        """Integer logits"""
        Z, y = logits(3, 4, 3, int)
        agree("cross_entropy", Z=Z, y=y)

    def test_shapes(self):
        """One row, one class, and classes that are absent"""
        agree("cross_entropy", *logits(4, 1, 3))
        agree("cross_entropy", *logits(5, 3, 1))
        agree("cross_entropy", logits(6, 3, 4)[0], np.array([1, 0, 1]))

    def test_extreme(self):
        """Logits across the whole range, right and wrong"""
        agree("cross_entropy", EXTREME, np.array([1, 2, 1, 0]))
        agree("cross_entropy", EXTREME, np.array([0, 0, 0, 2]))


LAYERS = cases(layer, (2, 5), (2, 4), (2, 4))
THIN = [(1, 3, 2), (3, 1, 2), (3, 2, 1), (1, 1, 1)]


class TestDenseForward:
    @varied
    @given(LAYERS)
    @example(layer(1, 4, 2, 3))
    @example(layer(2, 3, 3, 3))
    def test_generated(self, case):
        """Generated layers"""
        agree("dense_forward", *case[:3])

    def test_integers(self):
        """Integer arguments, alone and with floats"""
        X, W, b, _ = layer(3, 4, 2, 3, int)
        agree("dense_forward", X=X, W=W, b=b)
        agree("dense_forward", X, W, b + 0.25)
        agree("dense_forward", X, W + 0.3, b)

    def test_shapes(self):
        """One example, one input or one output"""
        for sizes in THIN:
            agree("dense_forward", *layer(4, *sizes)[:3])


class TestDenseBackward:
    @varied
    @given(LAYERS)
    @example(layer(1, 4, 2, 3))
    @example(layer(2, 3, 3, 3))
    def test_generated(self, case):
        """Generated layers"""
        X, W, _, upstream = case
        agree("dense_backward", X, W, upstream)

    def test_integers(self):
        """Integer arguments, alone and with floats"""
        X, W, _, upstream = layer(3, 4, 2, 3, int)
        agree("dense_backward", X=X, W=W, upstream=upstream)
        agree("dense_backward", X, W, upstream + 0.3)

    def test_shapes(self):
        """One example, one input or one output"""
        for sizes in THIN:
            X, W, _, upstream = layer(4, *sizes)
            agree("dense_backward", X, W, upstream)


def network(seed, *sizes):
    """(X, y, params), with every input to ReLU clear of 0, and at least one above it."""
    rng = np.random.default_rng(seed)
    while True:
        X, y, params = any_network(rng, *sizes)
        z = X @ params["W1"] + params["b1"]
        if np.abs(z).min() > 0.01 and z.max() > 0:
            return X, y, params


NETWORKS = cases(network, (2, 5), (2, 3), (2, 4), (2, 3))
THIN_NETWORKS = [network(4, 1, 2, 3, 2), network(5, 3, 1, 2, 4), network(6, 3, 2, 1, 2)]


class TestTwoLayerForward:
    @varied
    @given(NETWORKS)
    @example(network(1, 5, 2, 4, 3))
    @example(network(2, 3, 3, 3, 3))
    def test_generated(self, case):
        """Generated networks"""
        X, _, params = case
        agree("two_layer_forward", X, params)

    def test_integers(self):
        """Integer arguments, alone and with floats"""
        X, _, params = network(3, 4, 2, 3, 2, int)
        agree("two_layer_forward", X=X, params=params)
        agree("two_layer_forward", X, params | {"b1": params["b1"] + 0.3})

    def test_shapes(self):
        """One example, input or hidden unit, and the keys in another order"""
        for X, _, params in THIN_NETWORKS:
            agree("two_layer_forward", X, dict(reversed(params.items())))


class TestTwoLayerGradients:
    @varied
    @given(NETWORKS)
    @example(network(1, 5, 2, 4, 3))
    @example(network(2, 3, 3, 3, 3))
    def test_generated(self, case):
        """Generated networks"""
        agree("two_layer_gradients", *case)

    def test_integers(self):
        """Integer arguments"""
        X, y, params = network(3, 4, 2, 3, 2, int)
        agree("two_layer_gradients", X=X, y=y, params=params)

    def test_shapes(self):
        """One example, input or hidden unit, and the keys in another order"""
        for X, y, params in THIN_NETWORKS:
            agree("two_layer_gradients", X, y, dict(reversed(params.items())))

    def test_large_logits(self):
        """Large logits"""
        X, y, params = network(1, 5, 2, 4, 3)
        agree("two_layer_gradients", X, y, params | {"b2": params["b2"] + 900})


# These rates are far from round, so that no step lands an input to ReLU exactly on 0.
SLOW, FAST = 0.0731, 0.1913


class TestTrainTwoLayer:
    @varied
    @given(NETWORKS, st.sampled_from([SLOW, FAST]), st.integers(1, 4))
    @example(network(1, 5, 2, 4, 3), FAST, 3)
    def test_generated(self, case, rate, steps):
        """Generated networks"""
        agree("train_two_layer", *case, rate, steps)

    def test_integers(self):
        """Integer arguments"""
        X, y, params = network(3, 4, 2, 3, 2, int)
        agree("train_two_layer", X=X, y=y, params=params, rate=SLOW, steps=2)
        agree("train_two_layer", X, y, params, 1, 1)

    def test_steps(self):
        """No steps, and many"""
        X, y, params = network(2, 4, 2, 3, 2)
        expect(student.train_two_layer(X, y, params, SLOW, 0), (params, np.zeros(0)))
        agree("train_two_layer", X, y, dict(reversed(params.items())), SLOW, 25)


WIDTHS = st.lists(st.integers(2, 4), min_size=3, max_size=5)


class TestMlpForward:
    @varied
    @given(WIDTHS.flatmap(lambda widths: cases(stack, (2, 4), *zip(widths, widths))))
    @example(stack(1, 5, 2, 4, 3, 4, 2))
    @example(stack(2, 3, 3, 3, 3, 3))
    def test_generated(self, case):
        """Generated networks of several layers"""
        agree("mlp_forward", *case)

    def test_one_layer(self):
        """A single layer has no ReLU"""
        agree("mlp_forward", *stack(3, 4, 3, 2))

    def test_integers(self):
        """Integer arguments, alone and with floats"""
        X, layers = stack(4, 4, 2, 4, 3, 1, dtype=int)
        agree("mlp_forward", X=X, layers=layers)
        agree("mlp_forward", X, [(W, b + 0.3) for W, b in layers])

    def test_repeated_layer(self):
        """The same layer may come several times"""
        X, layers = stack(5, 4, 3, 3)
        agree("mlp_forward", X, layers * 3)

    def test_one_row(self, seed):
        """A single example"""
        agree("mlp_forward", *stack(seed, 1, 3, 4, 2))
