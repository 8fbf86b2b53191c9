"""Input and checks for the training suites."""

import numpy as np

from autograder.errors import Mismatch
from autograder.testing import as_array, as_parts, expect, require, student


def regression_data(seed, rows, columns):
    """(X, y, lam), where no column of X has a mean near 0."""
    rng = np.random.default_rng(seed)
    X, y = rng.uniform(-1, 5, (rows, columns)), rng.uniform(-3, 9, rows)
    return X.round(2), y.round(2), round(rng.uniform(0.1, 2), 2)


def labelled_data(seed, rows, columns):
    """(X, y, w, b), where both classes occur if there are two rows or more."""
    rng = np.random.default_rng(seed)
    X, w = rng.uniform(-2, 2, (rows, columns)), rng.uniform(-1, 1, columns)
    y = rng.permutation([0, 1, *rng.integers(0, 2, rows)][:rows])
    return X.round(2), y, w.round(2), round(rng.uniform(-1, 1), 2)


def as_list(got, count, what):
    """Like `as_parts`, for a result that the docstring calls a list."""
    try:
        return as_parts(got, count)
    except Mismatch as found:
        raise Mismatch(f"a list of {count} {what}", found.why) from None


def batches_of(n, size, rng):
    """Call minibatches, check its sizes and that it uses each row once, and sort each batch."""
    sizes = [min(size, n - used) for used in range(0, n, size)]
    parts = as_list(student.minibatches(n, size, rng), len(sizes), f"batches, of lengths {sizes}")
    batches = [
        sorted(as_array(part, (length,), what=f"batch {number}").tolist())
        for number, (part, length) in enumerate(zip(parts, sizes))
    ]
    expect(sorted(sum(batches, [])), np.arange(n), what="all the row numbers, once sorted")
    return batches


def check_shuffled(n, size, seed):
    """There must be so many ways to share the rows out that two shuffles never agree."""
    rng = np.random.default_rng(seed)
    require(
        batches_of(n, size, rng) != batches_of(n, size, rng),
        "other batches from a second call with the same generator",
    )


def expect_folds(got, wanted):
    """Compare pair by pair, so that a message names the part that differs."""
    for number, (pair, right) in enumerate(zip(as_list(got, len(wanted), "pairs"), wanted)):
        for name, rows, right_rows in zip(["training", "validation"], as_parts(pair, 2), right):
            expect(rows, right_rows, what=f"the {name} rows of pair {number}")
