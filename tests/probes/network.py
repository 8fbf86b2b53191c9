import numpy as np

from autograder.testing import student
from tests.support.network import PLAIN, each, problem


def observe(name, parameters, *others):
    """The result's data and the grads that it leads to, or else what it is in place of a Value."""
    values = each(student.Value, parameters)
    result = getattr(student, name)(values, *others)
    if result is None:
        return None
    if isinstance(result, PLAIN):
        return "a plain number" if np.isscalar(result) else "a list"
    data = result.data
    result.backward()
    return data, each(lambda value: value.grad, values)


def input_grad():
    x = student.Value(1.7)
    observe("weighted_sum", [0.6, -2.3], [x])
    return x.grad


def output(seed, *widths):
    network, X, _ = problem(seed, 1, *widths)
    return observe("network_output", network, X[0])


PROBES = {
    "weighted_sum": [
        lambda: observe("weighted_sum", [0.7, -1.3, 0.4], [2.1, 0.6]),
        lambda: observe("weighted_sum", [-0.2, 0.9, 1.6, -0.8], [1.4, -0.5, 0.3]),
        lambda: observe("weighted_sum", [1.1, 0.3, -0.6], [-0.9, 1.8]),
        input_grad,
    ],
    "network_output": [
        lambda: output(1, 2, 2),
        lambda: output(2, 3, 3),
        lambda: output(3, 2, 2, 2),
    ],
    "network_loss": [
        lambda: observe("network_loss", *problem(1, 3, 2, 2)),
        lambda: observe("network_loss", *problem(2, 4, 1, 2)),
        lambda: observe("network_loss", *problem(3, 5, 2)),
    ],
    "train_network": [
        lambda: student.train_network(*problem(1, 3, 2, 2), 0.15, 3),
        lambda: student.train_network(*problem(2, 4, 1, 2), 0.08, 4),
        lambda: student.train_network(*problem(3, 3, 2, 3), 0.12, 2),
    ],
}
