import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from autograder.testing import as_array, as_parts, cases, expect, formula, numbers, student, vectors
from tests.support.backprop import any_network, layer, logits

# One hidden unit is on for each row, at 1 and then at 2, and both rows get equal logits.
X = np.array([[1.0], [-2.0]])
Y = np.array([0, 1])
PARAMS = {
    "W1": np.array([[2.0, -1.0]]),
    "b1": np.array([-1.0, 0.0]),
    "W2": np.array([[3.0, 1.0], [-1.0, -2.0]]),
    "b2": np.array([-2.0, 0.0]),
}


class TestSigmoid:
    def test_worked(self):
        """At 0 and at log 3"""
        expect(student.sigmoid(0.0), 0.5)
        expect(student.sigmoid(np.array([np.log(3), -np.log(3)])), [0.75, 0.25])

    def test_extreme(self):
        """Far out on both sides"""
        expect(student.sigmoid(np.array([-1000.0, 1000.0])), [0, 1])

    @given(vectors(low=1, high=20, dtype=int))
    def test_odds(self, odds):
        """The logarithm of odds of k to 1 gives a probability of k in k + 1"""
        expect(student.sigmoid(np.log(odds)), odds / (odds + 1))


class TestReluBackward:
    def test_worked(self):
        """The gradient passes only where z is above 0"""
        z, upstream = np.array([-2.0, 0.0, 3.0, 0.5]), np.array([5.0, 6.0, 7.0, -8.0])
        expect(student.relu_backward(z, upstream), [0, 0, 7, -8])

    @given(vectors(dtype=float))
    def test_relu(self, z):
        """With z itself as the upstream gradient, the result is ReLU of z"""
        expect(student.relu_backward(z, z.copy()), np.maximum(z, 0))


class TestNeuron:
    def test_worked(self):
        """The weighted sum is -4, and the activation squares it"""
        x, w = np.array([1.0, 2.0]), np.array([3.0, -4.0])
        expect(student.neuron(x, w, 1.0, formula("x**2")), 16)

    @given(vectors(dtype=float), numbers())
    def test_first_input(self, x, b):
        """Weights of 1, 0, 0, ... pick out the first input"""
        got = student.neuron(x, np.eye(len(x))[0], b, formula("np.sin(x)"))
        expect(got, np.sin(x[0] + b))


class TestSoftmax:
    def test_worked(self):
        """Two rows of three logits"""
        Z = np.array([[0.0, 1.0, 2.0], [5.0, 5.0, 5.0]])
        expect(student.softmax(Z), [[0.09003057, 0.24472847, 0.66524096], [1 / 3, 1 / 3, 1 / 3]])

    def test_extreme(self):
        """Large logits do not overflow"""
        expect(student.softmax(np.array([[1000.0, 1000.0, 0.0]])), [[0.5, 0.5, 0]])

    @given(cases(logits, (1, 3), (2, 4)))
    def test_odds(self, case):
        """Rows add up to 1, and a logit that is 1 higher is e times as likely"""
        Z, _ = case
        P = as_array(student.softmax(Z), Z.shape)
        expect(P.sum(axis=1), np.ones(len(Z)), tol=1e-5, what="the row sums")
        want = P.max(axis=1, keepdims=True) * np.exp(Z - Z.max(axis=1, keepdims=True))
        expect(P, want, tol=1e-5, what="the probabilities, judged from each row's largest")


class TestCrossEntropy:
    def test_worked(self):
        """The true classes get probabilities of 0.5 and 0.25"""
        Z = np.log([[1.0, 2.0, 1.0], [2.0, 1.0, 1.0]])
        loss, dZ = as_parts(student.cross_entropy(Z, np.array([1, 2])), 2)
        expect(loss, (np.log(2) + np.log(4)) / 2, what="the loss")
        expect(dZ, [[0.125, -0.25, 0.125], [0.25, 0.125, -0.375]], what="dZ")

    def test_extreme(self):
        """A confident wrong answer has a large but finite loss"""
        loss, dZ = as_parts(student.cross_entropy(np.array([[1000.0, 0.0]]), np.array([1])), 2)
        expect(loss, 1000, what="the loss")
        expect(dZ, [[1, -1]], what="dZ")

    @given(cases(logits, (1, 3), (2, 4)))
    def test_no_opinion(self, case):
        """Equal logits cost log K, and each row of dZ adds up to 0"""
        Z, y = case
        loss, dZ = as_parts(student.cross_entropy(np.full(Z.shape, Z[0, 0]), y), 2)
        expect(loss, np.log(Z.shape[1]), what="the loss")
        sums = as_array(dZ, Z.shape, what="dZ").sum(axis=1)
        expect(sums, np.zeros(len(Z)), tol=1e-5, what="the row sums of dZ")


class TestDenseForward:
    def test_worked(self):
        """Two inputs and three outputs"""
        W, b = np.array([[1.0, 0.0, 2.0], [0.0, 1.0, 3.0]]), np.array([10.0, -20.0, 30.0])
        expect(student.dense_forward(np.array([[1.0, 2.0]]), W, b), [[11, -18, 38]])

    @given(cases(layer, (1, 1), (1, 3), (1, 3)))
    def test_unit_inputs(self, case):
        """A single input of 1 gives that input's row of W, plus b"""
        _, W, b, _ = case
        expect(student.dense_forward(np.eye(len(W)), W, b), W + b)


def expect_dense_gradients(got, *wanted):
    for part, want, what in zip(as_parts(got, 3), wanted, ["dX", "dW", "db"]):
        expect(part, want, what=what)


class TestDenseBackward:
    def test_worked(self):
        """Three examples, two inputs and one output"""
        X, W = np.array([[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]), np.array([[2.0], [-1.0]])
        got = student.dense_backward(X, W, np.array([[1.0], [10.0], [100.0]]))
        expect_dense_gradients(got, [[2, -1], [20, -10], [200, -100]], [[531], [642]], [111])

    @given(cases(layer, (3, 3), (1, 4), (3, 3)))
    def test_identity(self, case):
        """With the identity as upstream, dX and dW are the transposes of W and X"""
        X, W, _, _ = case
        expect_dense_gradients(student.dense_backward(X, W, np.eye(3)), W.T, X.T, np.ones(3))


class TestTwoLayerForward:
    def test_worked(self):
        """Two examples through two hidden units"""
        expect(student.two_layer_forward(X, PARAMS), [[1, 1], [-4, -4]])

    @given(vectors(dtype=float), numbers())
    def test_absolute_value(self, x, b):
        """Two opposite hidden units make the absolute value"""
        params = {
            "W1": np.array([[1.0, -1.0]]),
            "b1": np.zeros(2),
            "W2": np.ones((2, 1)),
            "b2": np.array([b]),
        }
        expect(student.two_layer_forward(x[:, None], params), np.abs(x[:, None]) + b)


class TestTwoLayerGradients:
    def test_worked(self):
        """Two examples through two hidden units"""
        loss, gradients = as_parts(student.two_layer_gradients(X, Y, PARAMS), 2)
        expect(loss, np.log(2), what="the loss")
        want = {
            "W1": [[-0.5, -0.5]],
            "b1": [-0.5, 0.25],
            "W2": [[-0.25, 0.25], [0.5, -0.5]],
            "b2": [0.0, 0.0],
        }
        expect(gradients, want, what="the gradients")

    @given(cases(any_network, (1, 3), (1, 3), (1, 3), (2, 3)))
    def test_units_off(self, case):
        """When every hidden unit is off, only b2 has a gradient"""
        X, y, params = case
        classes = len(params["b2"])
        params = params | {"b1": np.full(len(params["b1"]), -10.0), "b2": np.zeros(classes)}
        want = {name: np.zeros(value.shape) for name, value in params.items()}
        want["b2"] = 1 / classes - np.bincount(y, minlength=classes) / len(y)
        loss, gradients = as_parts(student.two_layer_gradients(X, y, params), 2)
        expect(loss, np.log(classes), what="the loss")
        expect(gradients, want, what="the gradients")


class TestTrainTwoLayer:
    def test_worked(self):
        """One step, at a rate of 0.1"""
        trained, losses = as_parts(student.train_two_layer(X, Y, PARAMS, 0.1, 1), 2)
        expect(losses, [np.log(2)], what="the losses")
        want = {
            "W1": [[2.05, -0.95]],
            "b1": [-0.95, -0.025],
            "W2": [[3.025, 0.975], [-1.05, -1.95]],
            "b2": [-2.0, 0.0],
        }
        expect(trained, want, what="the new params")

    def test_second_step(self):
        """The second loss comes from the parameters after one step"""
        _, losses = as_parts(student.train_two_layer(X, Y, PARAMS, 0.1, 2), 2)
        expect(losses, [np.log(2), 0.56140412], what="the losses")

    @given(cases(any_network, (1, 3), (1, 3), (1, 3), (2, 3)), st.integers(1, 3))
    def test_standing_still(self, case, steps):
        """At a rate of 0 nothing moves, and every loss is the same"""
        trained, losses = as_parts(student.train_two_layer(*case, 0.0, steps), 2)
        expect(trained, case[2], what="the new params")
        losses = as_array(losses, (steps,), what="the losses")
        expect(losses, np.full(steps, losses[0]), what="the losses")


class TestMlpForward:
    def test_worked(self):
        """The two-layer example as a list of layers"""
        layers = [(PARAMS["W1"], PARAMS["b1"]), (PARAMS["W2"], PARAMS["b2"])]
        expect(student.mlp_forward(X, layers), [[1, 1], [-4, -4]])

    @given(vectors(dtype=float), st.integers(1, 4))
    def test_doubling(self, x, depth):
        """Layers that double their input keep negative numbers only if there is no ReLU"""
        layers = [(np.array([[2.0]]), np.zeros(1)) for _ in range(depth)]
        want = 2**depth * (x if depth == 1 else np.maximum(x, 0))
        expect(student.mlp_forward(x[:, None], layers), want[:, None])
