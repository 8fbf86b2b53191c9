import math

from hypothesis import given, settings

from autograder.testing import as_array, as_parts, expect, numbers, require, student

few = settings(max_examples=20)
# Two inputs, two hidden neurons and one output, as in the lesson.
NETWORK = [[[1.0, 1.0, -0.5], [1.0, 0.5, -1.5]], [[1.0, -0.5, 0.25]]]
XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]


class TestNeuronGradients:
    def test_worked(self):
        """The first hidden neuron of the lesson's network"""
        got = student.neuron_gradients(NETWORK[0][0], [1.0, 0.5])
        expect(got, (0.7615942, [0.4199743, 0.2099872, 0.4199743]))

    @few
    @given(numbers(), numbers(-2, 2))
    def test_no_input(self, weight, bias):
        """With an input of 0, only the bias matters"""
        got = student.neuron_gradients([weight, bias], [0.0])
        expect(got, (math.tanh(bias), [0, math.cosh(bias) ** -2]))


class TestNetworkGradients:
    def test_line(self):
        """A single neuron is a line, and this one misses three points by 1, 0 and -2"""
        got = student.network_gradients([[[2.0, 1.0]]], [[0], [1], [3]], [0, 3, 9])
        expect(got, (5 / 3, [[[-4, -2 / 3]]]))

    def test_worked(self):
        """The lesson's network, with a target that is a half below its output"""
        hidden = [[0.4199743, 0.2099872, 0.4199743], [-0.4700074, -0.2350037, -0.4700074]]
        got = student.network_gradients(NETWORK, [[1.0, 0.5]], [0.6340535])
        expect(got, (0.25, [hidden, [[0.7615942, -0.2449187, 1]]]))

    @few
    @given(numbers(-2, 2))
    def test_chain(self, x):
        """Two hidden layers that only pass their input on apply tanh twice"""
        loss, _ = as_parts(student.network_gradients([[[1, 0]], [[1, 0]], [[3, 1]]], [[x]], [0]), 2)
        expect(loss, (3 * math.tanh(math.tanh(x)) + 1) ** 2, what="the loss")


class TestTrainNetwork:
    def test_worked(self):
        """Two steps for a line through (1, 3) and (2, 5)"""
        got = student.train_network([[[0.0, 0.0]]], [[1], [2]], [3, 5], 0.1, 2)
        expect(got, ([[[1.71, 1.05]]], [17, 1.685]))

    def test_xor(self):
        """The lesson's network learns exclusive or, which no line can"""
        _, losses = as_parts(student.train_network(NETWORK, *XOR, 0.2, 80), 2)
        last = as_array(losses, (80,), what="the losses")[-1]
        require(last < 0.002, f"a last loss below 0.002, but it is {last:.3g}")

    @few
    @given(numbers(), numbers())
    def test_bias_alone(self, bias, target):
        """With an input of 0, each step at rate 0.25 halves the bias's distance from the target"""
        miss = bias - target
        got = student.train_network([[[1.5, bias]]], [[0]], [target], 0.25, 2)
        expect(got, ([[[1.5, target + miss / 4]]], [miss**2, miss**2 / 4]))
