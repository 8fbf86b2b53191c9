import math

from hypothesis import given, settings

from autograder.testing import as_array, as_parts, expect, numbers, require, student
from tests.support.network import expect_outcome, outcome

few = settings(max_examples=10)
# Two inputs, two hidden neurons and one output, as in the lesson.
NETWORK = [[[1.0, 1.0, -0.5], [1.0, 0.5, -1.5]], [[1.0, -0.5, 0.25]]]
XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]


class TestWeightedSum:
    def test_worked(self):
        """Each weight's grad is its input, and the bias's is 1"""
        expect_outcome(outcome("weighted_sum", [2, -3, 0.5, 4], [1, 2, 6]), 3, [1, 2, 6, 1])

    @few
    @given(numbers(), numbers())
    def test_input_value(self, weight, entry):
        """An input that is a Value gets its weight as its grad"""
        x = student.Value(entry)
        expect_outcome(outcome("weighted_sum", [weight, 2], [x]), weight * entry + 2, [entry, 1])
        expect(x.grad, weight, what="the input's grad")


class TestNetworkOutput:
    def test_worked(self):
        """The lesson's network"""
        grads = [[[0.4199743, 0.2099872, 0.4199743], [-0.4700074, -0.2350037, -0.4700074]]]
        grads.append([[0.7615942, -0.2449187, 1]])
        expect_outcome(outcome("network_output", NETWORK, [1, 0.5]), 1.1340535, grads)

    @few
    @given(numbers(-2, 2))
    def test_chain(self, x):
        """Two hidden layers that only pass their input on apply tanh twice"""
        data, _ = outcome("network_output", [[[1, 0]], [[1, 0]], [[3, 1]]], [x])
        expect(data, 3 * math.tanh(math.tanh(x)) + 1, what="the result's data")


class TestNetworkLoss:
    def test_worked(self):
        """A line that misses three points by 1, 0 and -2"""
        got = outcome("network_loss", [[[2, 1]]], [[0], [1], [3]], [0, 3, 9])
        expect_outcome(got, 5 / 3, [[[-4, -2 / 3]]])

    @few
    @given(numbers(), numbers())
    def test_constant(self, bias, target):
        """A network that always gives its bias has that miss, squared, as its loss"""
        miss = bias - target
        got = outcome("network_loss", [[[0, bias]]], [[1], [-1]], [target, target])
        expect_outcome(got, miss**2, [[[0, 2 * miss]]])


class TestTrainNetwork:
    def test_worked(self):
        """Two steps for a line through (1, 3) and (2, 5)"""
        got = student.train_network([[[0.0, 0.0]]], [[1], [2]], [3, 5], 0.1, 2)
        expect(got, ([[[1.71, 1.05]]], [17, 1.685]))

    def test_xor(self):
        """The lesson's network learns exclusive or, which no line can"""
        _, losses = as_parts(student.train_network(NETWORK, *XOR, 0.2, 80), 2)
        last = as_array(losses, (80,), what="the losses")[-1]
        require(last < 0.01, f"a last loss below 0.01, but it is {last:.3g}")

    @few
    @given(numbers(), numbers())
    def test_bias_alone(self, bias, target):
        """With an input of 0, each step at rate 0.25 halves the bias's distance from the target"""
        miss = bias - target
        got = student.train_network([[[1.5, bias]]], [[0]], [target], 0.25, 2)
        expect(got, ([[[1.5, target + miss / 4]]], [miss**2, miss**2 / 4]))
