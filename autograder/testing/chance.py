"""Checks on random draws. Right draws fail any one call with a chance of at most FALSE_ALARM.

Every check counts how often some events happen. If an event has probability p, and its share of
n independent tries is q, then n KL(q || p) exceeds t with a chance of at most 2 exp(-t). This is
Chernoff's bound, which holds for every n, and (Hoeffding, 1963) also for tries made without
replacement. A check of m events therefore fails only above t = log(2 m / FALSE_ALARM).
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from autograder.testing.checks import require

Array = NDArray[Any]

FALSE_ALARM = 1e-10
ROUNDING = 1e-12  # how far a probability may be out, as computed here or as sampled
COARSEST = 1e-5  # the greatest chance that a continuous sampler may give to a single number
CELLS = 48


def expect_frequencies(draws: ArrayLike, pmf: ArrayLike) -> None:
    """Check that draws take the values 0, 1, 2, ... with these probabilities."""
    values, chances = np.asarray(draws, dtype=float), np.asarray(pmf, dtype=float)
    impossible = values[~np.isin(values, np.flatnonzero(chances))]
    if len(impossible):
        require(False, f"only values that can occur, but one draw is {impossible[0]:.7g}")

    def name(first: int, last: int) -> str:
        return f"equal to {first}" if first == last else f"from {first} to {last}"

    counts = np.bincount(values.astype(int), minlength=len(chances))
    _expect_counts(counts, chances, name, FALSE_ALARM)


def expect_distribution(
    draws: ArrayLike, cdf: Callable[[float], float], low: float, high: float
) -> None:
    """Check that draws follow a continuous distribution, which lies mostly from low to high."""
    values = np.sort(np.asarray(draws, dtype=float))
    cuts = np.linspace(low, high, CELLS + 1)

    def name(first: int, last: int) -> str:
        if first == 0:
            return f"below {cuts[last]:.4g}"
        if last == len(cuts):
            return f"above {cuts[first - 1]:.4g}"
        return f"between {cuts[first - 1]:.4g} and {cuts[last]:.4g}"

    n = len(values)
    counts = np.diff([0, *np.searchsorted(values, cuts), n])
    _expect_counts(counts, np.diff([0, *map(cdf, cuts), 1]), name, FALSE_ALARM / 2)

    # Whatever came before it, a draw is a repeat with a chance of at most n * COARSEST.
    repeats, chance = np.count_nonzero(np.diff(values) == 0), n * COARSEST
    require(
        repeats <= n * chance or _surprise(repeats, n, chance) <= _limit(1, FALSE_ALARM / 2),
        f"draws that hardly ever repeat, but only {n - repeats} of the {n} are different",
    )


def expect_independent(draws: ArrayLike) -> None:
    """Check that a draw depends neither on its position nor on others, whatever its distribution.

    Draws that are balanced as a whole and then shuffled look independent from inside one sample.
    To catch those, make many samples of two and pass them to `expect_independent_pairs`.
    """
    values = np.asarray(draws, dtype=float)
    half = len(values) // 2
    pairings = {
        "a draw's position and its value": (np.arange(len(values)), values),
        "a draw and the next": _pairs(values, 1),
        "a draw and the next but one": _pairs(values, 2),
        "a draw and the one half the sample later": _pairs(values, half),
        "a draw and the one as far from the other end": (values[:half], values[::-1][:half]),
    }
    for what, (first, second) in pairings.items():
        _expect_unrelated(first, second, what, FALSE_ALARM / len(pairings))


def expect_independent_pairs(pairs: ArrayLike) -> None:
    """Check samples of two draws, one a row. 100 rows expose draws that always balance."""
    values = np.asarray(pairs, dtype=float)
    first, second = (values > np.median(values)).T.astype(int)
    what = "the two draws of a sample of two (1 stands for a high draw, 0 for a low one)"
    _expect_unrelated(first, second, what, FALSE_ALARM)


def _expect_counts(
    counts: Array, chances: Array, name: Callable[[int, int], str], false_alarm: float
) -> None:
    """Compare the count in every run of neighbouring cells with its probability."""
    n = counts.sum()
    first, last = np.triu_indices(len(counts))
    seen, chance = _run_totals(counts), _run_totals(chances)
    surprise = _surprise(seen, n, chance)
    # Of runs that are equally surprising, such as one and its complement, name the shortest.
    worst = np.lexsort([last - first, -surprise.round(3)])[0]
    if surprise[worst] > _limit(len(seen), false_alarm):
        require(
            False,
            f"about {n * chance[worst]:.0f} of the {n} draws {name(first[worst], last[worst])}, "
            f"but there are {seen[worst]}: too far out to be chance",
        )


def _expect_unrelated(first: Array, second: Array, what: str, false_alarm: float) -> None:
    # Given the values on each side, independence makes every way of pairing them equally likely.
    # So the partners of any range of first values are drawn without replacement from the second.
    (rows, row_tops), (columns, column_tops) = _quarters(first), _quarters(second)
    shape = len(row_tops), len(column_tops)
    table = np.bincount(rows * shape[1] + columns, minlength=np.prod(shape)).reshape(shape)
    both = _run_totals(_run_totals(table).T).T
    tries = _run_totals(table.sum(axis=1))
    shares = _run_totals(table.sum(axis=0)) / len(second)
    surprise = _surprise(both, tries[:, np.newaxis], shares)
    row, column = np.unravel_index(surprise.argmax(), surprise.shape)
    if surprise[row, column] > _limit(surprise.size, false_alarm):
        require(
            False,
            f"independent draws, but there is a link between {what}: when the first is "
            f"{_range(row_tops, int(row))}, the second is {_range(column_tops, int(column))} in "
            f"{both[row, column] / tries[row]:.0%} of cases, against {shares[column]:.0%} overall",
        )


def _pairs(values: Array, lag: int) -> tuple[Array, Array]:
    """Pair draws that are `lag` apart, using none twice."""
    blocks = values[: len(values) - len(values) % (2 * lag)].reshape(-1, 2, lag)
    return blocks[:, 0].ravel(), blocks[:, 1].ravel()


def _quarters(values: Array) -> tuple[Array, Array]:
    """Return each value's cell, and the greatest value in each cell.

    The cells end at the quartiles. The least value has its own, so that two values never share.
    """
    tops = np.unique(np.sort(values)[np.arange(5) * (len(values) - 1) // 4])
    return np.searchsorted(tops, values), tops


def _range(tops: Array, run: int) -> str:
    first, last = (ends[run] for ends in np.triu_indices(len(tops)))
    above = [f"above {tops[first - 1]:.4g}"] if first else []
    below = [f"at most {tops[last]:.4g}"] if last < len(tops) - 1 else []
    return " and ".join(above + below)


def _run_totals(cells: Array) -> Array:
    """Sum each run of neighbouring cells along the first axis, in the order of np.triu_indices."""
    first, last = np.triu_indices(len(cells))
    totals = np.cumsum(cells, axis=0)
    runs: Array = totals[last] - totals[first] + cells[first]
    return runs


def _surprise(count: Any, n: Any, chance: Any) -> Array:
    """Return n KL(count / n || chance), with the chance moved by ROUNDING in the draws' favour."""
    share = count / n
    p = np.clip(share, chance - ROUNDING, chance + ROUNDING)
    with np.errstate(divide="ignore", invalid="ignore"):
        hits = np.where(share > 0, share * np.log(share / p), 0)
        misses = np.where(share < 1, (1 - share) * np.log((1 - share) / (1 - p)), 0)
    return np.asarray(n * (hits + misses))


def _limit(events: int, false_alarm: float) -> float:
    return float(np.log(2 * events / false_alarm))
