import math

import numpy as np

from autograder.testing import mistake
from solutions.inference import (
    auc,
    best_split,
    bootstrap_interval,
    calibration_error,
    clt_probability,
    mutual_information,
    permutation_test,
    roc_curve,
    standard_error,
)

# A mistake takes its exercise's name, so it reaches the solution by another.
right_error, right_clt, right_interval = standard_error, clt_probability, bootstrap_interval
right_test, right_curve, right_auc = permutation_test, roc_curve, auc
right_calibration, right_information = calibration_error, mutual_information
right_split = best_split

# standard_error


@mistake("standard_error")
def spread_of_one_value(x):
    """This is the standard deviation of one value; the mean of n values varies less."""
    return right_error(x) * math.sqrt(len(x))


@mistake("standard_error")
def divides_by_n(x):
    """This divides the standard deviation by n. It is the variance that falls as 1 / n."""
    return right_error(x) / math.sqrt(len(x))


@mistake("standard_error")
def variance_over_n(x):
    """The variance is taken over n, as np.std and np.var do unless they are given ddof=1."""
    return right_error(x) * math.sqrt(1 - 1 / len(x))


@mistake("standard_error")
def accepts_one_value(x):
    """One value says nothing about the spread, so fewer than two must raise ValueError."""
    return np.std(x, ddof=1) / np.sqrt(len(x))


# clt_probability


@mistake("clt_probability")
def bell_of_one_draw(values, p, n, limit):
    """This uses the spread of one draw; the mean of n draws has a variance n times smaller."""
    return right_clt(values, p, 1, limit)


@mistake("clt_probability")
def spread_over_n(values, p, n, limit):
    """This divides the standard deviation by n, where it should be divided by the root of n."""
    return right_clt(values, p, n**2, limit)


@mistake("clt_probability")
def fair_die(values, p, n, limit):
    """This treats the values as equally likely; weight the expectation and variance by p."""
    return right_clt(values, np.ones(len(p)) / len(p), n, limit)


@mistake("clt_probability")
def erf_without_root_two(values, p, n, limit):
    """The normal cdf needs erf(z / sqrt(2)), and this has erf(z)."""
    return right_clt(values, p, 2 * n, limit)


# bootstrap_interval


@mistake("bootstrap_interval")
def without_replacement(x, level, rounds, rng):
    """Both ends are the median of x itself, as when each resample is only a shuffle. Draw with
    replacement."""
    return np.median(x), np.median(x)


@mistake("bootstrap_interval")
def whole_share_in_each_tail(x, level, rounds, rng):
    """This leaves out 1 - level at each end; the two tails share that between them."""
    return right_interval(x, 2 * level - 1, rounds, rng)


@mistake("bootstrap_interval")
def all_in_one_tail(x, level, rounds, rng):
    """This starts at the quantile 1 - level and runs to the largest median. Leave out equal shares
    at both ends."""
    low, _ = right_interval(x, 2 * level - 1, rounds, rng)
    return low, np.max(x)


@mistake("bootstrap_interval")
def not_medians(x, level, rounds, rng):
    """With an odd number of values, a resample's median is one of them, and your ends are not.
    Take the quantiles of the resamples' medians, not of their means or of x."""
    means = rng.choice(x, (rounds, len(x))).mean(axis=1)
    return tuple(np.quantile(means, [(1 - level) / 2, (1 + level) / 2]))


# permutation_test


def differences(a, b, rounds, rng, cut):
    deals = rng.permuted(np.tile(np.concatenate([a, b]), (rounds, 1)), axis=1)
    return deals[:, :cut].mean(axis=1) - deals[:, cut:].mean(axis=1)


@mistake("permutation_test")
def one_sided(a, b, rounds, rng):
    """This keeps the sign of each gap. A gap in either direction counts, so compare their sizes."""
    count = np.sum(differences(a, b, rounds, rng, len(a)) >= a.mean() - b.mean() - 1e-9)
    return (count + 1) / (rounds + 1)


@mistake("permutation_test")
def observed_gap_keeps_its_sign(a, b, rounds, rng):
    """When b has the larger mean, every round counts. Take the size of the observed gap too."""
    gaps = abs(differences(a, b, rounds, rng, len(a)))
    return (np.sum(gaps >= a.mean() - b.mean() - 1e-9) + 1) / (rounds + 1)


@mistake("permutation_test")
def observed_deal_left_out(a, b, rounds, rng):
    """This is count / rounds. The observed deal counts too, above the line and below it."""
    return (right_test(a, b, rounds, rng) * (rounds + 1) - 1) / rounds


@mistake("permutation_test")
def ties_left_out(a, b, rounds, rng):
    """This counts only larger gaps; one that equals the observed gap counts too."""
    count = np.sum(abs(differences(a, b, rounds, rng, len(a))) > abs(a.mean() - b.mean()))
    return (count + 1) / (rounds + 1)


@mistake("permutation_test")
def dealt_in_halves(a, b, rounds, rng):
    """This cuts each shuffle in half; the two groups must keep the sizes of a and b."""
    gaps = abs(differences(a, b, rounds, rng, (len(a) + len(b)) // 2))
    return (np.sum(gaps >= abs(a.mean() - b.mean()) - 1e-9) + 1) / (rounds + 1)


# roc_curve


@mistake("roc_curve")
def a_point_for_each_example(truth, scores):
    """Tied scores get a point each. No threshold can part them, so they share one."""
    return right_curve(truth, np.argsort(np.argsort(scores, kind="stable")))


@mistake("roc_curve")
def no_origin(truth, scores):
    """The first point is missing: with nothing flagged, both rates are 0."""
    return [rates[1:] for rates in right_curve(truth, scores)]


@mistake("roc_curve")
def rates_swapped(truth, scores):
    """The two rates are swapped: the share of class 0 that is flagged comes first."""
    return right_curve(truth, scores)[::-1]


@mistake("roc_curve")
def shares_of_everything(truth, scores):
    """This divides by the number of examples; each rate is a share of its own class."""
    false, true = right_curve(truth, scores)
    return false * np.mean(truth == 0), true * np.mean(truth == 1)


# auc


@mistake("auc")
def ties_lose(truth, scores):
    """A tie between the classes earns nothing here. The curve slopes there, so it earns a half."""
    return np.mean(scores[truth == 1, None] > scores[truth == 0])


@mistake("auc")
def ties_win(truth, scores):
    """A tie between the classes counts in full here. The curve slopes there, so it earns a half."""
    return np.mean(scores[truth == 1, None] >= scores[truth == 0])


@mistake("auc")
def area_above(truth, scores):
    """This is the area above the curve: it is class 1 that should have the higher scores."""
    return 1 - right_auc(truth, scores)


@mistake("auc")
def never_below_a_half(truth, scores):
    """This turns an area below 0.5 round. Scores that point the wrong way do have such an area."""
    return max(right_auc(truth, scores), 1 - right_auc(truth, scores))


# calibration_error


@mistake("calibration_error")
def bins_count_equally(truth, p, bins):
    """This gives every bin the same weight; weight each by its share of the forecasts."""
    places = np.minimum(np.floor(p * bins), bins - 1)
    return np.mean([abs(np.mean((p - truth)[places == i])) for i in np.unique(places)])


@mistake("calibration_error")
def gap_of_each_example(truth, p, bins):
    """This measures each forecast against its own label. Average within a bin first, and only then
    take the distance."""
    return np.mean(abs(p - truth))


@mistake("calibration_error")
def mean_of_an_empty_bin(truth, p, bins):
    """An empty bin has no mean, and spoils the sum. Skip it."""
    inside = np.minimum(np.floor(p * bins), bins - 1) == np.arange(bins)[:, None]
    return sum(np.mean(row) * abs(np.mean((p - truth)[row])) for row in inside)


@mistake("calibration_error")
def certainty_has_no_bin(truth, p, bins):
    """This goes wrong for a forecast of exactly 1, which belongs to the last bin."""
    return sum(abs(np.sum((p - truth)[np.floor(p * bins) == i])) for i in range(bins)) / len(p)


@mistake("calibration_error")
def edge_goes_down(truth, p, bins):
    """A forecast on an edge goes to the bin below it; it belongs to the one above."""
    return right_calibration(1 - truth, 1 - p, bins)


# mutual_information


@mistake("mutual_information")
def in_bits(C):
    """This is in bits; use the natural logarithm."""
    return right_information(C) / math.log(2)


@mistake("mutual_information")
def weighted_by_counts(C):
    """Each term is weighted by its count; the weights must be probabilities."""
    return right_information(C) * C.sum()


@mistake("mutual_information")
def log_of_zero(C):
    """A count of 0 spoils the sum; such a cell adds nothing, so leave it out."""
    J = C / C.sum()
    return np.sum(J * np.log(J / np.outer(J.sum(axis=1), J.sum(axis=0))))


# best_split


@mistake("best_split")
def first_column_only(X, y):
    """This finds the best split of the first column only; every column must be tried."""
    return right_split(X[:, :1], y)


@mistake("best_split")
def threshold_on_a_value(X, y):
    """The threshold is one of the column's values; it should be halfway to the next."""
    column, threshold, gain = right_split(X, y)
    return column, X[X[:, column] <= threshold, column].max(), gain


@mistake("best_split")
def entropy_that_is_left(X, y):
    """The third result is the entropy that is left after the split. The gain is how far the
    entropy falls."""
    column, threshold, gain = right_split(X, y)
    shares = np.unique(y, return_counts=True)[1] / len(y)
    return column, threshold, -shares @ np.log(shares) - gain


@mistake("best_split")
def needs_a_gain(X, y):
    """This finds no split when the best gain is 0. Any split passes then, so return one."""
    column, threshold, gain = right_split(X, y)
    return (column, threshold, gain) if gain > 0 else (None, None, 0)
