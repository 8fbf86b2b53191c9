from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.testing import agree, cases, expect, numbers, reference, student, varied
from tests.support.network import each, expect_outcome, outcome, problem

# Every Value is made and read by a call of its own.
few = settings(max_examples=12)
WHOLE = [[[1, -1, 0], [0, 1, -1]], [[2, -3, 1]]]


def agree_on_outcome(name, parameters, *others):
    want = outcome(name, parameters, *others, code=reference)
    expect_outcome(outcome(name, parameters, *others), *want)


class TestWeightedSum:
    @varied
    @few
    @given(cases(problem, (1, 1), (2, 5)))
    def test_generated(self, case):
        """Generated neurons and inputs"""
        network, X, _ = case
        agree_on_outcome("weighted_sum", network[0][0], X[0])

    def test_values(self):
        """Inputs that are Values, mixed with plain numbers"""
        x = each(student.Value, [1.5, -4.0])
        got = outcome("weighted_sum", [2.0, 0.5, -3.0, 7.0], [x[0], 6, x[1]])
        expect_outcome(got, 25, [1.5, 6, -4, 1])
        expect([value.grad for value in x], [2, -3], what="the inputs' grads")

    def test_zeros(self):
        """A single input, and zeros"""
        agree_on_outcome("weighted_sum", [0, 0], [3])
        agree_on_outcome("weighted_sum", [5, -2], [0])


class TestNetworkOutput:
    @varied
    @few
    @given(cases(problem, (1, 1), (1, 3), (2, 3)))
    def test_generated(self, case):
        """Generated networks with a hidden layer"""
        network, X, _ = case
        agree_on_outcome("network_output", network, X[0])

    def test_one_layer(self):
        """A network of one layer has no tanh"""
        agree_on_outcome("network_output", [[[2.5, -1, 4]]], [3, 0.5])

    def test_deep(self, seed):
        """Several hidden layers, of different widths"""
        network, X, _ = problem(seed, 1, 2, 3, 1, 2)
        agree_on_outcome("network_output", network, X[0])


class TestNetworkLoss:
    @varied
    @few
    @given(cases(problem, (2, 5), (1, 2), (2, 2)))
    def test_generated(self, case):
        """Generated networks and examples"""
        agree_on_outcome("network_loss", *case)

    def test_one_example(self, seed):
        """A single example"""
        agree_on_outcome("network_loss", *problem(seed, 1, 2, 2))

    def test_perfect(self):
        """A perfect fit, with integers"""
        got = outcome("network_loss", [[[2, -1]]], [[0], [3]], [-1, 5])
        expect_outcome(got, 0, [[[0, 0]]])


class TestTrainNetwork:
    @varied
    @settings(max_examples=20)
    @given(cases(problem, (2, 4), (1, 3), (2, 3)), numbers(0.02, 0.15), st.integers(2, 5))
    def test_generated(self, case, rate, steps):
        """Generated networks, examples, rates and numbers of steps"""
        agree("train_network", *case, rate, steps)

    def test_depths(self, seed):
        """No hidden layer, and several"""
        agree("train_network", *problem(seed, 3, 2), 0.1, 3)
        agree("train_network", *problem(seed, 3, 2, 3, 2), 0.1, 3)

    def test_integers(self):
        """Parameters and examples that are integers"""
        agree("train_network", WHOLE, [[1, 2], [0, -1]], [3, 1], 0.05, 2)

    def test_no_steps(self):
        """No steps give the start, and no losses"""
        expect(student.train_network(WHOLE, [[1, 2]], [3], 0.1, 0), (WHOLE, []))
