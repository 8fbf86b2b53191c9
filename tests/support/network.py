"""Networks as nested lists, and a check of a Value together with its derivatives."""

import numpy as np

from autograder.testing import expect, require, student

PLAIN = (int, float, np.generic, np.ndarray, tuple, list, type(None))


def each(function, nested):
    """Apply the function to everything in nested lists, keeping their layout."""
    return [each(function, part) for part in nested] if type(nested) is list else function(nested)


def problem(seed, rows, *widths):
    """(network, X, y) of plain numbers. The widths are those of the input and the hidden layers."""
    rng = np.random.default_rng(seed)

    def table(*shape):
        return (rng.uniform(0.1, 1.2, shape) * rng.choice([-1, 1], shape)).round(2).tolist()

    network = [table(neurons, inputs + 1) for inputs, neurons in zip(widths, [*widths[1:], 1])]
    return network, table(rows, widths[0]), table(rows)


def outcome(name, parameters, *others, code=student):
    """Call a function with the parameters as Values. Return its result's data, and their grads."""
    values = each(code.Value, parameters)
    result = getattr(code, name)(values, *others)
    require(not isinstance(result, PLAIN), "a Value")
    data = result.data
    result.backward()
    return data, each(lambda value: value.grad, values)


def expect_outcome(got, data, grads):
    expect(got[0], data, what="the result's data")
    expect(got[1], grads, what="the parameters' grads, after the result's backward(),")
