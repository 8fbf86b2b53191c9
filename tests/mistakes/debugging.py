import numpy as np

from autograder.testing import mistake
from solutions.debugging import (
    _Network,
    centre_groups,
    fit_in_pieces,
    forecast_series,
    mix_experts,
    rescale,
    validation_errors,
)

# The first mistake of each exercise is its starter code, so that an edit which mends nothing is
# told of an experiment, and not of the line. A mistake reaches its solution by another name.
right_centre, right_rescale, right_mix = centre_groups, rescale, mix_experts
right_fit, right_errors, right_forecast = fit_in_pieces, validation_errors, forecast_series


def column(X, models):
    return sum(X @ W + b for W, b in models) / len(models)


@mistake("ensemble_error")
def every_pair(X, y, models):
    """The fault is still there. Try data that a model fits perfectly, and print what you get."""
    return np.sqrt(np.mean((column(X, models) - y) ** 2))


@mistake("ensemble_error")
def first_forecast(X, y, models):
    """This compares the first row's forecast with every target. Each row has its own."""
    return np.sqrt(np.mean((column(X, models)[0] - y) ** 2))


@mistake("ensemble_error")
def mean_forecast(X, y, models):
    """This averages over the rows as well as the models, which leaves one forecast for all."""
    return np.sqrt(np.mean((column(X, models).mean() - y) ** 2))


@mistake("ensemble_error")
def mean_of_the_errors(X, y, models):
    """This averages the models' errors. Average their forecasts, and take the error of that."""
    return np.mean([np.sqrt(np.mean((column(X, [model])[:, 0] - y) ** 2)) for model in models])


@mistake("centre_groups")
def truncates(X, groups):
    """The fault is still there. Compare an input that works with a like one that does not."""
    return right_centre(X, groups).astype(X.dtype)


@mistake("centre_groups")
def rounds(X, groups):
    """This rounds to whole numbers. The distance from a mean may be a fraction, even for counts."""
    return right_centre(X, groups).round()


@mistake("centre_groups")
def single_precision(X, groups):
    """This loses the last digits of large counts. A float32 holds about seven; use float64."""
    return right_centre(X.astype(np.float32), groups)


def by_range(train, test, low, high):
    span = np.where(high > low, high - low, 1)
    return (train - low) / span, (test - low) / span


@mistake("rescale")
def all_rows(train, test):
    """The fault is still there. Change one number of the input, and see which results move."""
    both = np.vstack([train, test])
    return by_range(train, test, both.min(0), both.max(0))


@mistake("rescale")
def each_by_itself(train, test):
    """Each table has its own scale here, so one value means different things in the two."""
    return right_rescale(train, test)[0], right_rescale(test, train)[0]


@mistake("rescale")
def clipped(train, test):
    """This forces the test rows between 0 and 1. A new value may rightly fall outside."""
    return tuple(table.clip(0, 1) for table in right_rescale(train, test))


@mistake("rescale")
def unguarded(train, test):
    """This divides by 0 for a column that is constant in the training rows. Only shift that one."""
    return tuple((table - train.min(0)) / np.ptp(train, axis=0) for table in (train, test))


def choose(y, pick):
    classes = [np.flatnonzero(y == label) for label in np.unique(y)]
    return np.concatenate([pick(rows)[: min(map(len, classes))] for rows in classes])


@mistake("balance")
def shuffled_apart(X, y, rng):
    """The fault is still there. Pass it rows whose classes you can tell by looking at them."""
    rows = choose(y, rng.permutation)
    return X[rng.permutation(rows)], y[rng.permutation(rows)]


@mistake("balance")
def not_shuffled(X, y, rng):
    """The examples come one class after another. They should still be in a random order."""
    rows = choose(y, rng.permutation)
    return X[rows], y[rows]


@mistake("balance")
def own_seed(X, y, rng):
    """Every seed gives the same result here. Take all the randomness from rng."""
    own = np.random.default_rng(0)
    rows = own.permutation(choose(y, own.permutation))
    return X[rows], y[rows]


def shared_along(X, gate, experts, axis):
    weights = np.exp(X @ gate - (X @ gate).max(axis, keepdims=True))
    return (weights / weights.sum(axis, keepdims=True) * (X @ experts)).sum(1)


@mistake("mix_experts")
def down_the_batch(X, gate, experts):
    """The fault is still there. Try experts who all agree, so that you know the answer."""
    return shared_along(X, gate, experts, 0)


@mistake("mix_experts")
def whole_table(X, gate, experts):
    """The weights of the whole batch add up to 1 here. Should one row's depend on the others?"""
    return shared_along(X, gate, experts, None)


@mistake("mix_experts")
def overflows(X, gate, experts):
    """This is right until the scores are large, when their exponentials overflow."""
    return (np.exp(X @ gate) * (X @ experts)).sum(1) / np.exp(X @ gate).sum(1)


def slopes(X, y, w):
    return X * np.tanh(X @ w - y)[:, None] / len(X)


@mistake("fit_in_pieces")
def never_reset(X, y, size, rate, steps):
    """The fault is still there. Work out one step by hand, then two, and compare each."""
    w = total = np.zeros(X.shape[1])
    for _ in range(steps):
        total = total + slopes(X, y, w).sum(0)
        w = w - rate * total
    return w


@mistake("fit_in_pieces")
def last_piece(X, y, size, rate, steps):
    """Only the last piece counts now. One step's gradient is the sum over all its pieces."""
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        w = w - rate * slopes(X, y, w)[(len(X) - 1) // size * size :].sum(0)
    return w


@mistake("fit_in_pieces")
def step_per_piece(X, y, size, rate, steps):
    """This moves the weights after every piece, so the size of the pieces changes the result."""
    w = np.zeros(X.shape[1])
    for start in [*range(0, len(X), size)] * steps:
        w = w - rate * slopes(X, y, w)[start : start + size].sum(0)
    return w


@mistake("validation_errors")
def still_dropping(X, y, checkpoints, rate, rng):
    """The fault is still there. Put the examples in another order, and compare the errors."""
    return [abs(_Network(*pair, rate, rng)(X) - y).mean() for pair in checkpoints]


@mistake("validation_errors")
def scaled_up(X, y, checkpoints, rate, rng):
    """Nothing is dropped now, but the units are still scaled up to make good the loss."""
    return right_errors(X / (1 - rate), y, checkpoints, rate, rng)


@mistake("validation_errors")
def scaled_down(X, y, checkpoints, rate, rng):
    """This shrinks the units. Training scaled the survivors up, so service needs no factor."""
    return right_errors(X * (1 - rate), y, checkpoints, rate, rng)


@mistake("forecast_series")
def sees_today(x, decay):
    """The fault is still there. Try zeros with a single 1, and see when the forecasts react."""
    return right_forecast(np.append(x, 0), decay)[1:]


@mistake("forecast_series")
def a_day_late(x, decay):
    """This ignores the latest value that is known. Yesterday's has the greatest weight."""
    return np.append(0, right_forecast(x, decay)[:-1])


@mistake("forecast_series")
def wraps_round(x, decay):
    """The first day's forecast is made from the whole series, though nothing is known by then."""
    return np.roll(right_forecast(np.append(x, 0), decay)[1:], 1)


@mistake("forecast_series")
def looks_ahead(x, decay):
    """These forecasts are made from the later days, and not from the earlier ones."""
    return right_forecast(x[::-1], decay)[::-1]
