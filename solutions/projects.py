"""Two projects on real data: penguins and handwritten digits.

No method is prescribed here. Your function is given examples with their labels, and returns the
parameters of a model. The tests then use those parameters to label other rows, which your code
never sees, and count how many are right.

Each function is also given made-up tasks of the same kind, which its docstring describes. It must
learn from its arguments: stored weights, or anything looked up in a file, earn nothing.

The goal is to label at least 95 % of new rows rightly. Grading uses other rows than `check` does,
so it allows for bad luck, and accepts 93 %. A model that falls short still earns part of the
marks: the made-up tasks count equally at three levels, which are 70 %, 85 % and 93 %.

The files data/penguins.csv and data/digits.csv are for your own experiments, and data/NOTICE.md
credits the people who made them. Read one with np.loadtxt(path, delimiter=",", skiprows=1). Its
last column is the label.

Rules for both exercises:

- X is a NumPy array of float64, with one example a row. y is one of int64, with a label for each
  row. Every class occurs, and the rows may come in any order, even sorted by class.
- Leave the arguments unchanged, except `rng`.
- `rng` is a numpy.random.Generator. If you need random numbers, take them all from it.
- Aim for a second of computing in each call. A test is stopped after five.
- You may import your own functions from the other modules, as in
  `from .backprop import cross_entropy`.
- A list passes for an array of the same shape. Warnings cost nothing.
- Do not use the statistics module, SciPy or scikit-learn.
"""

# Read the lesson first: docs/lessons/projects.md

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[Any]


### BEGIN SOLUTION
_STEPS = 300
_HIDDEN, _START_SPREAD = 100, 0.15
_EPOCHS, _BATCHES, _RATE, _MOMENTUM = 25, 25, 0.1, 0.9
_FULL_INK = 16


def _logit_slopes(Z: Array, y: Array) -> Array:
    """The mean cross-entropy's gradient for the logits Z."""
    P: Array = np.exp(Z - Z.max(axis=1, keepdims=True))
    P /= P.sum(axis=1, keepdims=True)
    P[np.arange(len(y)), y] -= 1
    return P / len(y)


### END SOLUTION


def fit_penguins(X: Array, y: Array, rng: Generator) -> tuple[Array, Array]:
    """Return (W, b): a linear classifier that tells three species apart by four measurements.

    X has shape (N, 4), with N from 100 to 300, and y holds 0, 1 and 2. W has shape (4, 3), and b
    has shape (3,). A new row x is given the label argmax(x @ W + b). It comes in the same units
    as X, so any scaling that you train with must be folded into W and b.

    The made-up tasks have three other species, each a cloud round its own centre, which straight
    boundaries can separate. Their four columns may come in any order, and in any units.

    >>> rng = np.random.default_rng(0)
    >>> y = np.arange(120) % 3
    >>> centres = np.array([[39, 18, 190, 3700], [49, 18, 196, 3700], [47, 15, 217, 5100]])
    >>> W, b = fit_penguins(centres[y] + rng.normal(size=(120, 4)) * [2, 1, 5, 300], y, rng)
    >>> np.argmax(centres @ W + b, axis=1).tolist()
    [0, 1, 2]
    """
    ### BEGIN SOLUTION
    # Softmax regression, on standardized columns so that one rate suits them all.
    mean, spread = X.mean(axis=0), X.std(axis=0)
    S = (X - mean) / spread
    W, b = np.zeros((4, 3)), np.zeros(3)
    for _ in range(_STEPS):
        G = _logit_slopes(S @ W + b, y)
        W -= S.T @ G
        b -= G.sum(axis=0)
    return W / spread[:, None], b - (mean / spread) @ W
    ### END SOLUTION


def fit_digits(X: Array, y: Array, rng: Generator) -> list[tuple[Array, Array]]:
    """Return the layers of a network that reads a digit from an image of 8 by 8 pixels.

    X has shape (N, 64), with N from 500 to 1200. Each row is a flattened image, with whole
    numbers from 0 (blank) to 16 (full of ink). Some pixels may be blank in every image. y holds
    the digits 0 to 9.

    The result is a list of one or more pairs (W, b), as for backprop.mlp_forward: each layer
    computes inputs @ W + b, and all but the last are followed by ReLU. The first takes 64 inputs,
    the last gives 10 scores, and a new image is given the label of its highest score. It comes
    unscaled, like X. Use at most 100,000 parameters in all.

    The made-up tasks have ten other symbols, drawn with strokes that vary from image to image.

    >>> rng = np.random.default_rng(0)
    >>> X, y = rng.integers(0, 17, (500, 64)).astype(float), np.arange(500) % 10
    >>> layers = fit_digits(X, y, rng)
    >>> len(layers[0][0]), len(layers[-1][1])
    (64, 10)
    """
    ### BEGIN SOLUTION
    # One hidden layer, trained on mini-batches with momentum.
    S = X / _FULL_INK
    W1, b1 = rng.normal(scale=_START_SPREAD, size=(64, _HIDDEN)), np.zeros(_HIDDEN)
    W2, b2 = rng.normal(scale=_START_SPREAD, size=(_HIDDEN, 10)), np.zeros(10)
    parameters = [W1, b1, W2, b2]
    velocities = [np.zeros_like(parameter) for parameter in parameters]
    for _ in range(_EPOCHS):
        for rows in np.array_split(rng.permutation(len(S)), _BATCHES):
            H = np.maximum(S[rows] @ W1 + b1, 0)
            G2 = _logit_slopes(H @ W2 + b2, y[rows])
            G1 = (G2 @ W2.T) * (H > 0)
            slopes = [S[rows].T @ G1, G1.sum(axis=0), H.T @ G2, G2.sum(axis=0)]
            for parameter, velocity, slope in zip(parameters, velocities, slopes):
                velocity[...] = _MOMENTUM * velocity + slope
                parameter -= _RATE * velocity
    return [(W1 / _FULL_INK, b1), (W2, b2)]
    ### END SOLUTION
