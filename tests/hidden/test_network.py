from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.testing import agree, cases, expect, numbers, student, varied
from tests.support.network import neuron_and_input, problem

some = settings(max_examples=25)
PROBLEMS = cases(problem, (2, 4), (2, 3), (2, 3))
WHOLE = [[[1, -1, 0], [0, 1, -1]], [[2, -3, 1]]]


class TestNeuronGradients:
    @varied
    @some
    @given(cases(neuron_and_input, (2, 5)))
    def test_generated(self, case):
        """Generated neurons and inputs"""
        agree("neuron_gradients", *case)

    def test_one_input(self, seed):
        """A single input"""
        agree("neuron_gradients", *neuron_and_input(seed, 1))

    def test_integers(self):
        """Integers, with zeros and repeats"""
        agree("neuron_gradients", [1, 1, 0, 1], [2, -2, 3])


class TestNetworkGradients:
    @varied
    @some
    @given(PROBLEMS)
    def test_generated(self, case):
        """Generated networks with a hidden layer"""
        agree("network_gradients", *case)

    def test_one_layer(self, seed):
        """A network of one layer has no tanh"""
        agree("network_gradients", *problem(seed, 3, 2))

    def test_deep(self, seed):
        """Several hidden layers, of different widths"""
        agree("network_gradients", *problem(seed, 3, 2, 3, 1, 2))

    def test_one_example(self, seed):
        """A single example, with a single input"""
        agree("network_gradients", *problem(seed, 1, 1, 2))

    def test_integers(self):
        """Integers, with zeros and repeats"""
        agree("network_gradients", WHOLE, [[1, 2], [0, -1], [1, 2]], [3, 1, 0])


class TestTrainNetwork:
    @varied
    @some
    @given(PROBLEMS, numbers(0.02, 0.15), st.integers(2, 5))
    def test_generated(self, case, rate, steps):
        """Generated networks, examples, rates and numbers of steps"""
        agree("train_network", *case, rate, steps)

    def test_depths(self, seed):
        """No hidden layer, and several"""
        agree("train_network", *problem(seed, 3, 1), 0.1, 3)
        agree("train_network", *problem(seed, 3, 2, 3, 2), 0.1, 3)

    def test_integers(self):
        """Parameters and examples that are integers"""
        agree("train_network", WHOLE, [[1, 2], [0, -1]], [3, 1], 0.05, 2)

    def test_no_steps(self):
        """No steps give the start, and no losses"""
        expect(student.train_network(WHOLE, [[1, 2]], [3], 0.1, 0), (WHOLE, []))
