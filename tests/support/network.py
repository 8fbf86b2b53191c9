"""Small networks and their examples, as nested lists."""

import numpy as np


def problem(seed, rows, *widths):
    """(network, X, y). The widths are those of the input and of the hidden layers."""
    rng = np.random.default_rng(seed)

    def table(*shape):
        return (rng.uniform(0.1, 1.2, shape) * rng.choice([-1, 1], shape)).round(2).tolist()

    network = [table(neurons, inputs + 1) for inputs, neurons in zip(widths, [*widths[1:], 1])]
    return network, table(rows, widths[0]), table(rows)


def neuron_and_input(seed, inputs):
    network, X, _ = problem(seed, 1, inputs)
    return network[0][0], X[0]
