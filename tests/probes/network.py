import numpy as np

from autograder.testing import gives, student
from tests.support.network import neuron_and_input, problem


def plain(answer):
    """The answer, with a word in the place of each object that is not plain data."""
    if isinstance(answer, list | tuple):
        return [plain(part) for part in answer]
    is_plain = answer is None or isinstance(answer, int | float | str | np.generic | np.ndarray)
    return answer if is_plain else "an object"


PROBES = {
    "neuron_gradients": [
        lambda: plain(student.neuron_gradients(*neuron_and_input(1, 2))),
        lambda: plain(student.neuron_gradients(*neuron_and_input(2, 3))),
        lambda: plain(student.neuron_gradients(*neuron_and_input(3, 4))),
    ],
    "network_gradients": [
        lambda: plain(student.network_gradients(*problem(1, 3, 2, 2))),
        lambda: plain(student.network_gradients(*problem(2, 4, 3, 3))),
        lambda: plain(student.network_gradients(*problem(3, 2, 2, 2))),
        lambda: plain(student.network_gradients(*problem(4, 3, 2, 2, 2))),
    ],
    "train_network": [
        lambda: student.train_network(*problem(1, 3, 2, 2), 0.15, 3),
        lambda: student.train_network(*problem(2, 4, 1, 2), 0.08, 4),
        lambda: student.train_network(*problem(3, 3, 2, 3), 0.12, 2),
        lambda: gives(([[[1, 2]]], []), student.train_network, [[[1.0, 2.0]]], [[3]], [4], 0.1, 0),
    ],
}
