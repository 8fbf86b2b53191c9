"""A small neural network, trained by your own Value.

Finish `autodiff` first. The exercises here take and return plain numbers, in plain lists. Inside,
wrap the parameters in Values, write the forward pass, and let backward() find every derivative.

- A neuron is a list of parameters: one weight for each of its inputs, and then its bias. Its
  weighted sum is each weight times its input, added up, plus the bias.
- A layer is a list of neurons, which all receive the same inputs.
- A network is a list of one or more layers. The outputs of each are the inputs of the next, and
  the last layer has a single neuron.

So [[[w, b], [w, b]], [[w, w, b]]] is a network with one input, two hidden neurons and one output.

Rules for every exercise here:

- A plain number is a Python int or float. No list that you are given is empty.
- Networks and their data are small, so a `backward` that uses recursion is fine.
- Leave the arguments unchanged.
- An answer passes within 1e-6 * max(1, |expected|). Warnings cost nothing.
- Do not use the statistics module, SciPy or scikit-learn.
"""

# Read the lesson first: docs/lessons/network.md

from .autodiff import Value

Network = list[list[list[float]]]


### BEGIN SOLUTION
def _weighted_sum(neuron: list[Value], x: list[Value] | list[float]) -> Value:
    return sum((neuron[i] * x[i] for i in range(len(x))), neuron[-1])


def _output(layers: list[list[list[Value]]], x: list[Value] | list[float]) -> Value:
    *hidden, (last,) = layers
    for layer in hidden:
        x = [_weighted_sum(neuron, x).tanh() for neuron in layer]
    return _weighted_sum(last, x)


### END SOLUTION


def neuron_gradients(neuron: list[float], x: list[float]) -> tuple[float, list[float]]:
    """Return (output, grads) for one neuron, whose output is the tanh of its weighted sum.

    `neuron` has one more entry than x: its last is the bias. `grads` lists the derivative of the
    output by each entry of `neuron`, in the same order.

    >>> neuron_gradients([3, -1, -2], [2, 4])
    (0.0, [2.0, 4.0, 1.0])
    """
    ### BEGIN SOLUTION
    # The whole calculation stays in Values, so backward() can follow it to each parameter.
    parameters = [Value(number) for number in neuron]
    output = _weighted_sum(parameters, x).tanh()
    output.backward()
    return output.data, [parameter.grad for parameter in parameters]
    ### END SOLUTION


def network_gradients(
    network: Network, X: list[list[float]], y: list[float]
) -> tuple[float, Network]:
    """Return (loss, grads): the network's mean squared error, and its derivatives.

    X is a list of examples, each a list of inputs, and y has a target for each. A neuron's output
    is the tanh of its weighted sum, except in the last layer, where it is the weighted sum itself.
    The loss is the mean of (the network's output - the target) squared, with no factor of 1/2.

    `grads` is laid out like `network`, with each parameter's derivative in that parameter's place.

    >>> network_gradients([[[1, 0]]], [[1], [2]], [3, 5])
    (6.5, [[[-8.0, -5.0]]])
    """
    ### BEGIN SOLUTION
    # Fresh Values start with a grad of 0. All the examples share them, so their shares add up.
    layers = [[[Value(number) for number in neuron] for neuron in layer] for layer in network]
    squares = [(_output(layers, x) - target) ** 2 for x, target in zip(X, y)]
    loss = sum(squares, Value(0)) / len(squares)
    loss.backward()
    return loss.data, [[[value.grad for value in neuron] for neuron in layer] for layer in layers]
    ### END SOLUTION


def train_network(
    start: Network, X: list[list[float]], y: list[float], rate: float, steps: int
) -> tuple[Network, list[float]]:
    """Return (network, losses) after exactly `steps` steps of gradient descent from `start`.

    X, y and the loss are as in network_gradients. Each step uses all the examples, and moves every
    parameter, biases included, by -rate times its derivative. `losses` is a list of `steps`
    numbers, each the loss from before its step. steps >= 0.

    >>> train_network([[[1, 0]]], [[1], [2]], [3, 5], 0.125, 1)
    ([[[2.0, 0.625]]], [6.5])
    """
    ### BEGIN SOLUTION
    # The gradients have the network's layout, so zip pairs them off, into new lists.
    network, losses = start, []
    for _ in range(steps):
        loss, grads = network_gradients(network, X, y)
        losses.append(loss)
        network = [
            [[p - rate * g for p, g in zip(*neurons)] for neurons in zip(*layers)]
            for layers in zip(network, grads)
        ]
    return network, losses
    ### END SOLUTION
