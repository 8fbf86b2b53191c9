import numpy as np

from autograder.testing import mistake


def softmax_descent(X, y, steps=200, rate=0.5):
    targets = np.eye(y.max() + 1)[y]
    W, b = np.zeros((X.shape[1], targets.shape[1])), np.zeros(targets.shape[1])
    for _ in range(steps):
        scores = X @ W + b
        odds = np.exp(scores.T - scores.max(axis=1))
        errors = ((odds / odds.sum(axis=0)).T - targets) / len(X)
        W, b = W - rate * X.T @ errors, b - rate * errors.sum(axis=0)
    return W, b


def standardized(X):
    return (X - X.mean(axis=0)) / X.std(axis=0)


def for_raw_rows(X, W, b):
    W = (W.T / X.std(axis=0)).T
    return W, b - X.mean(axis=0) @ W


# fit_penguins


@mistake("fit_penguins")
def scaling_not_folded_in(X, y, rng):
    """This model is good for standardized rows, but new rows come raw. Fold the columns' means
    and standard deviations into W and b."""
    return softmax_descent(standardized(X), y)


@mistake("fit_penguins")
def means_not_folded_in(X, y, rng):
    """This model is good for rows with the column means taken off, but new rows come raw. Take
    the means' share of each score off b."""
    W, b = softmax_descent(standardized(X), y)
    return for_raw_rows(X, W, b)[0], b


@mistake("fit_penguins")
def descends_on_raw_columns(X, y, rng):
    """This learns when the columns are already standardized, but not in their own units.
    Standardize them yourself, and check how you fold that into W and b."""
    return softmax_descent(X, y)


@mistake("fit_penguins")
def classes_along_the_rows(X, y, rng):
    """W is transposed: it needs a row for each measurement, and a column for each species."""
    W, b = for_raw_rows(X, *softmax_descent(standardized(X), y))
    return W.T, b


@mistake("fit_penguins")
def climbs(X, y, rng):
    """The right species mostly gets the lowest score, so a sign is wrong. Step against the
    gradient, which for the scores is the probabilities minus the one-hot labels."""
    return for_raw_rows(X, *softmax_descent(standardized(X), y, steps=2, rate=-0.5))


@mistake("fit_penguins")
def stored_weights(X, y, rng):
    """This gives the real species their usual numbers, whatever y says. The model must be learnt
    from the arguments."""
    W = [[-0.77, 0.61, 0.16], [0.98, 0.22, -1.2], [-0.05, -0.05, 0.1], [0.0004, -0.0016, 0.0012]]
    return W, [26.3, -13.6, -12.7]


# fit_digits


@mistake("fit_digits")
def divides_by_blank_pixels(X, y, rng):
    """The parameters become NaN when a pixel is blank in every image, as its standard deviation
    is 0. Divide all the pixels by 16 instead."""
    return [for_raw_rows(X, *softmax_descent(standardized(X), y, steps=50))]


@mistake("fit_digits")
def hidden_layer_starts_at_zero(X, y, rng):
    """All the hidden units have the same weights. Units that start alike stay alike, so start
    from small random numbers."""
    last = softmax_descent(np.zeros((len(X), 20)), y, steps=5)
    return [(np.zeros((64, 20)), np.zeros(20)), last]


@mistake("fit_digits")
def layers_transposed(X, y, rng):
    """The first W is transposed: it needs a row for each pixel, and a column for each unit."""
    W, b = softmax_descent(X / 16, y, steps=20)
    return [(W.T / 16, b)]


@mistake("fit_digits")
def stops_too_soon(X, y, rng):
    """The model has learnt something, but mislabels too many of its own training rows. Watch
    the loss: train for longer if it is still falling, and lower the rate if it jumps about."""
    W, b = softmax_descent(X / 16, y, steps=1)
    return [(W / 16, b)]


@mistake("fit_digits")
def pixels_not_folded_in(X, y, rng):
    """This model is good for standardized images, but new images come raw. Fold the scaling into
    the first layer."""
    spread = np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    return [softmax_descent((X - X.mean(axis=0)) / spread, y, steps=50)]
