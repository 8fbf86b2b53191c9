"""A small neural network, trained by your own Value.

Finish `autodiff` first: everything here is built on its Value, and uses plain lists.

- A neuron is a list of parameters: one weight for each of its inputs, and then its bias.
- A layer is a list of neurons, which all receive the same inputs.
- A network is a list of one or more layers. The outputs of each are the inputs of the next, and
  the last layer has a single neuron.

So [[[w, b], [w, b]], [[w, w, b]]] is a network with one input, two hidden neurons and one output.

Rules for every exercise here:

- Keep the import of Value: the tests make their Values with it.
- In the first three exercises, the parameters are Values. Build the result from them by Value's
  operations, so that its backward() finds their derivatives. Do not call backward() there.
- A plain number is a Python int or float. No list is empty.
- Leave the arguments unchanged.
- An answer passes within 1e-6 * max(1, |expected|). Warnings cost nothing.
- Do not use the statistics module, SciPy or scikit-learn.
"""

from collections.abc import Sequence

from .autodiff import Value

Network = list[list[list[Value]]]
PlainNetwork = list[list[list[float]]]


def weighted_sum(neuron: list[Value], x: Sequence[Value | float]) -> Value:
    """Return the sum of each weight times its input, plus the bias, as a Value.

    `neuron` has one more entry than x: its last is the bias. The inputs are plain numbers or
    Values, and backward() must reach those that are Values. There is no activation here.

    >>> neuron = [Value(3), Value(-1), Value(5)]
    >>> total = weighted_sum(neuron, [2, 4])
    >>> total.data
    7.0
    >>> total.backward()
    >>> [parameter.grad for parameter in neuron]
    [2.0, 4.0, 1.0]
    """
    # TODO
    raise NotImplementedError


def network_output(network: Network, x: list[float]) -> Value:
    """Return the network's output for the plain numbers x, as one Value, not a list.

    A neuron's output is the tanh of its weighted_sum, except in the last layer, where it is the
    weighted_sum itself.

    >>> network = [[[Value(1), Value(0)]], [[Value(2), Value(1)]]]
    >>> round(network_output(network, [0.5]).data, 4)
    1.9242
    """
    # TODO
    raise NotImplementedError


def network_loss(network: Network, X: list[list[float]], y: list[float]) -> Value:
    """Return the mean squared difference between the network's outputs and y, as a Value.

    X is a list of examples, each a list of plain numbers, and y has a plain number for each.
    There is no factor of 1/2.

    >>> line = [[[Value(1), Value(0)]]]
    >>> loss = network_loss(line, [[1], [2]], [3, 5])
    >>> loss.data
    6.5
    >>> loss.backward()
    >>> [parameter.grad for parameter in line[0][0]]
    [-8.0, -5.0]
    """
    # TODO
    raise NotImplementedError


def train_network(
    start: PlainNetwork, X: list[list[float]], y: list[float], rate: float, steps: int
) -> tuple[PlainNetwork, list[float]]:
    """Return (network, losses) after exactly `steps` steps of gradient descent on network_loss.

    `start` is a network of plain numbers, and so is the result. Each step uses all the examples,
    and moves every parameter, biases included, by -rate times its derivative. `losses` is a list
    of `steps` plain numbers, each the loss from before its step. steps >= 0.

    Value promises only one backward() on fresh Values, so make new ones for each step.

    >>> train_network([[[1, 0]]], [[1], [2]], [3, 5], 0.125, 1)
    ([[[2.0, 0.625]]], [6.5])
    """
    # TODO
    raise NotImplementedError
