import numpy as np

from autograder.testing import close, formula, gives, student


def table(seed, *shape):
    return np.random.default_rng(seed).uniform(-2, 2, shape).round(2)


def network(seed, inputs, hidden, classes):
    shapes = {"W1": (inputs, hidden), "b1": (hidden,), "W2": (hidden, classes), "b2": (classes,)}
    return {name: table([seed, i], *shape) for i, (name, shape) in enumerate(shapes.items())}


def layers(seed, *widths):
    pairs = enumerate(zip(widths, widths[1:]))
    return [(table([seed, i], *pair), table([seed, i, 1], pair[1])) for i, pair in pairs]


# A square case lets a mistake of axis or transpose give numbers, where others give only an error.
SQUARE, TALL = table(1, 3, 3), table(2, 4, 2)
WHOLE = np.array([[2, -1, 0], [1, 3, -2]])
Y = np.array([2, 0, 0, 1])
WHOLE_PARAMS = {
    "W1": np.array([[1, -1], [2, 1], [1, 1]]),
    "b1": np.array([1, 1]),
    "W2": np.array([[1, 0], [-1, 2]]),
    "b2": np.array([0, 1]),
}


def right_loss(Z, label, want):
    return close(student.cross_entropy(np.array([Z]), np.array([label]))[0], want)


def loss_at(logit):
    """The loss of a network whose logits all have this value."""
    params = network(4, 2, 5, 2) | {"W2": np.zeros((5, 2)), "b2": np.full(2, logit)}
    return student.two_layer_gradients(TALL, Y % 2, params)[0]


def needs_floats(call, want):
    """Whether call(X, W, b) is right for float X and W but not integer ones; b has fractions."""
    X, W, b = np.array([[1, 2], [3, 1]]), np.array([[2, 1], [0, 1]]), np.array([0.25, 0.5])
    return lambda: gives(want, call, X * 1.0, W * 1.0, b) and not gives(want, call, X, W, b)


TWICE = [[4.75, 6.25], [12.75, 11.25]]

PROBES = {
    "sigmoid": [
        lambda: student.sigmoid(0.7),
        lambda: student.sigmoid(-1.9),
        lambda: student.sigmoid(SQUARE[0]),
        lambda: student.sigmoid(TALL),
        lambda: student.sigmoid(WHOLE[0]),
        lambda: student.sigmoid(np.array([-1000.0, 0.7])),
        lambda: student.sigmoid(np.array([1000.0, 0.7])),
    ],
    "relu_backward": [
        lambda: student.relu_backward(SQUARE, table(3, 3, 3)),
        lambda: student.relu_backward(TALL, table(4, 4, 2)),
        lambda: student.relu_backward(np.array([1.5, 0.0, -0.5]), np.array([-2.5, 3.5, 4.5])),
        lambda: student.relu_backward(np.array([[2, -1, 3]]), np.array([[1.5, 2.5, -3.5]])),
    ],
    "neuron": [
        lambda: student.neuron(SQUARE[0], SQUARE[1], 0.7, formula("np.tanh(x / 3)")),
        lambda: student.neuron(TALL[0], TALL[1], -1.3, formula("x**3 + 1")),
        lambda: student.neuron(TALL[:, 0], TALL[:, 1], 2.1, formula("np.sin(x)")),
    ],
    "softmax": [
        lambda: student.softmax(SQUARE),
        lambda: student.softmax(TALL),
        lambda: student.softmax(WHOLE),
        lambda: student.softmax(np.array([[1000.0, 999.0], [998.0, 1000.0]])),
        lambda: student.softmax(np.array([[900.0, 901.0], [-900.0, -902.0]])),
        lambda: student.softmax(table(8, 2, 2)),
    ],
    "cross_entropy": [
        lambda: student.cross_entropy(SQUARE, Y[:3]),
        lambda: student.cross_entropy(table(5, 4, 3), Y),
        lambda: student.cross_entropy(WHOLE, Y[:2]),
        lambda: right_loss([1000.0, 1000.0], 0, np.log(2)),
        lambda: right_loss([450.0, -450.0], 1, 900),
        lambda: right_loss([20.0, -20.0], 1, 40),
        lambda: right_loss([1.0, 1.0], 0, np.log(2)),
    ],
    "dense_forward": [
        lambda: student.dense_forward(SQUARE, table(3, 3, 3), table(4, 3)),
        lambda: student.dense_forward(TALL, table(5, 2, 3), table(6, 3)),
        lambda: student.dense_forward(table(7, 2, 2), table(8, 2, 2), table(9, 2)),
        needs_floats(student.dense_forward, [[2.25, 3.5], [6.25, 4.5]]),
    ],
    "dense_backward": [
        lambda: student.dense_backward(SQUARE, table(3, 3, 3), table(4, 3, 3)),
        lambda: student.dense_backward(TALL, table(5, 2, 3), table(6, 4, 3)),
        lambda: student.dense_backward(table(7, 2, 2), table(8, 2, 2), table(9, 2, 2)),
        needs_floats(
            lambda X, W, b: student.dense_backward(X, W, np.diag(b)),
            ([[0.5, 0], [0.5, 0.5]], [[0.25, 1.5], [0.5, 0.5]], [0.25, 0.5]),
        ),
    ],
    "two_layer_forward": [
        lambda: student.two_layer_forward(SQUARE, network(3, 3, 3, 3)),
        lambda: student.two_layer_forward(TALL, network(4, 2, 5, 3)),
        lambda: student.two_layer_forward(WHOLE, network(5, 3, 4, 2)),
        needs_floats(
            lambda X, W, b: student.two_layer_forward(X, {"W1": W, "b1": b, "W2": W, "b2": b}),
            TWICE,
        ),
    ],
    "two_layer_gradients": [
        lambda: student.two_layer_gradients(SQUARE, Y[:3], network(3, 3, 3, 3)),
        lambda: student.two_layer_gradients(TALL, Y, network(4, 2, 5, 3)),
        lambda: student.two_layer_gradients(WHOLE, Y[2:], WHOLE_PARAMS),
        lambda: gives(np.log(2), loss_at, 900.0),
        lambda: gives(np.log(2), loss_at, 1.5),
    ],
    "train_two_layer": [
        lambda: student.train_two_layer(SQUARE, Y[:3], network(3, 3, 3, 3), 0.13, 1),
        lambda: student.train_two_layer(TALL, Y, network(4, 2, 5, 3), 0.07, 3),
        lambda: student.train_two_layer(WHOLE, Y[2:], WHOLE_PARAMS, 0.03, 2),
    ],
    "mlp_forward": [
        lambda: student.mlp_forward(SQUARE, layers(3, 3, 3, 3)),
        lambda: student.mlp_forward(TALL, layers(4, 2, 4, 5, 3)),
        lambda: student.mlp_forward(SQUARE, layers(5, 3, 3, 3, 3, 3)),
        lambda: student.mlp_forward(TALL, layers(6, 2, 3)),
        needs_floats(lambda X, W, b: student.mlp_forward(X, [(W, b), (W, b)]), TWICE),
    ],
}
