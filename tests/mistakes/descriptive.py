import numpy as np

from autograder.testing import mistake
from solutions.descriptive import covariance, mean, std, variance


def refuse(condition):
    if condition:
        raise ValueError


def deviations(x):
    return np.asarray(x) - mean(x)


def squares(x):
    return np.sum(deviations(x) ** 2)


def moment(x, k):
    """Return the k-th central moment, and refuse constant data."""
    refuse(min(x) == max(x))
    return mean(deviations(x) ** k)


def products(x, y):
    refuse(len(x) != len(y))
    return deviations(x) * deviations(y)


def refuse_constants(x, y):
    refuse(min(x) == max(x) or min(y) == max(y))


def middle(ordered):
    refuse(len(ordered) == 0)
    return (ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2


def scaled(top, spread):
    """Return top / spread, with 0 where there is no spread."""
    return np.where(spread > 0, top / np.where(spread > 0, spread, 1), 0.0)


@mistake("mean")
def mean_rounds_down(x):
    """This rounds the mean down to a whole number, as // does; a mean keeps its fraction."""
    refuse(len(x) == 0)
    return sum(x) // len(x)


@mistake("mean")
def mean_over_n_minus_one(x):
    """This divides by n - 1; the mean shares the total among all n values."""
    refuse(len(x) == 0)
    return np.sum(x) / (len(x) - 1)


@mistake("mean")
def mean_skips_first(x):
    """This leaves the first value out of the sum; positions start at 0."""
    refuse(len(x) == 0)
    return sum(x[1:]) / len(x)


@mistake("mean")
def mean_skips_last(x):
    """This leaves the last value out of the sum; a range already stops before its end."""
    refuse(len(x) == 0)
    return sum(x[:-1]) / len(x)


@mistake("mean")
def mean_accepts_empty(x):
    """Empty data has no mean, so check the length first and raise ValueError."""
    return sum(x) / len(x) if len(x) else 0.0


@mistake("mean")
def mean_array_as_condition(x):
    """This raises ValueError for a good array, as happens when the array itself is used as a
    condition; test its length."""
    refuse(not x)
    return sum(x) / len(x)


@mistake("mean")
def mean_arrays_only(x):
    """This works for an array but not for a list, which has none of an array's attributes."""
    refuse(x.size == 0)
    return x.sum() / x.size


@mistake("median")
def median_unsorted(x):
    """This takes the middle of the data as it came; put the values in order first."""
    return middle(x)


@mistake("median")
def median_upper(x):
    """With an even count this takes the upper middle value; the median is the mean of the middle
    two."""
    refuse(len(x) == 0)
    return sorted(x)[len(x) // 2]


@mistake("median")
def median_lower(x):
    """With an even count this takes the lower middle value; the median is the mean of the middle
    two."""
    refuse(len(x) == 0)
    return sorted(x)[(len(x) - 1) // 2]


@mistake("median")
def median_pair_too_high(x):
    """With an even count this averages a pair that is one place too high; positions start at 0."""
    refuse(len(x) == 0)
    ordered, half = sorted(x), len(x) // 2
    return ordered[half] if len(x) % 2 else (ordered[half] + ordered[half + 1]) / 2


@mistake("median")
def median_always_averages(x):
    """This averages two values even when the count is odd and there is a single middle one."""
    refuse(len(x) == 0)
    ordered, half = sorted(x), len(x) // 2
    return (ordered[half - 1] + ordered[half]) / 2


@mistake("median")
def median_rounds_down(x):
    """This rounds the mean of the middle two down, as // does; keep its fraction."""
    return middle(sorted(x)) if len(x) % 2 else middle(sorted(x)) // 1


@mistake("median")
def median_drops_repeats(x):
    """This drops repeated values; each one counts as often as it occurs."""
    return middle(sorted(set(x)))


@mistake("median")
def median_sorts_in_place(x):
    """This reorders the caller's data; sort a copy."""
    x.sort()
    return middle(x)


@mistake("median")
def median_accepts_empty(x):
    """Empty data has no median, so check the length first and raise ValueError."""
    return middle(sorted(x)) if len(x) else 0.0


@mistake("median")
def median_array_as_condition(x):
    """This raises ValueError for a good array, as happens when the array itself is used as a
    condition; test its length."""
    refuse(not x)
    return middle(sorted(x))


@mistake("variance")
def variance_over_n_minus_one(x, ddof=0):
    """This always divides by n - 1; with ddof=0 the variance divides by n."""
    refuse(len(x) <= ddof)
    return squares(x) / (len(x) - 1)


@mistake("variance")
def variance_default_one(x, ddof=0):
    """This divides by n - 1 when no ddof is given; the default is ddof=0, which divides by n."""
    ddof = ddof or 1
    refuse(len(x) <= ddof)
    return squares(x) / (len(x) - ddof)


@mistake("variance")
def variance_ignores_ddof(x, ddof=0):
    """This always divides by n; the divisor is n - ddof."""
    refuse(len(x) <= ddof)
    return squares(x) / len(x)


@mistake("variance")
def variance_never_reads_ddof(x, ddof=0):
    """This takes no notice of ddof, which sets both the divisor and how many values are needed."""
    return squares(x) / len(x)


@mistake("variance")
def variance_ddof_as_switch(x, ddof=0):
    """This treats ddof as a switch between n and n - 1; it is a count that may be larger than 1."""
    refuse(len(x) <= ddof)
    return squares(x) / (len(x) - 1 if ddof else len(x))


@mistake("variance")
def variance_ddof_after_dividing(x, ddof=0):
    """This subtracts ddof after dividing by n; the whole of n - ddof is the divisor."""
    refuse(len(x) <= ddof)
    return squares(x) / len(x) - ddof


@mistake("variance")
def variance_from_raw_squares(x, ddof=0):
    """This loses its digits on data far from zero, as a difference of two huge sums does; subtract
    the mean before you square."""
    refuse(len(x) <= ddof)
    return (np.sum(np.square(x, dtype=float)) - len(x) * mean(x) ** 2) / (len(x) - ddof)


@mistake("variance")
def variance_absolute(x, ddof=0):
    """This averages the sizes of the deviations; the variance averages their squares."""
    refuse(len(x) <= ddof)
    return np.sum(np.abs(deviations(x))) / (len(x) - ddof)


@mistake("variance")
def variance_rooted(x, ddof=0):
    """This is the standard deviation; the variance has no square root."""
    refuse(len(x) <= ddof)
    return np.sqrt(squares(x) / (len(x) - ddof))


@mistake("variance")
def variance_unchecked(x, ddof=0):
    """With n <= ddof there is nothing positive to divide by, so raise ValueError."""
    return squares(x) / (len(x) - ddof)


@mistake("variance")
def variance_allows_equal(x, ddof=0):
    """This raises no ValueError when n equals ddof, where the divisor is 0."""
    refuse(len(x) < ddof)
    return squares(x) / (len(x) - ddof)


@mistake("variance")
def variance_arrays_only(x, ddof=0):
    """This works for an array but not for a list, on which arithmetic is not done value by
    value."""
    refuse(len(x) <= ddof)
    return np.sum((x - mean(x)) ** 2) / (len(x) - ddof)


@mistake("variance")
def variance_ddof_in_the_mean(x, ddof=0):
    """The mean here divides by n - ddof too; a mean always divides by n."""
    refuse(len(x) <= ddof)
    return np.sum((np.asarray(x) - np.sum(x) / (len(x) - ddof)) ** 2) / (len(x) - ddof)


@mistake("std")
def std_without_root(x, ddof=0):
    """This is the variance; the standard deviation is its square root."""
    return variance(x, ddof)


@mistake("std")
def std_drops_ddof(x, ddof=0):
    """This takes no notice of ddof; pass it on to the variance."""
    return np.sqrt(variance(x))


@mistake("std")
def std_over_n(x, ddof=0):
    """This always divides by n; the divisor is n - ddof."""
    refuse(len(x) <= ddof)
    return np.sqrt(variance(x))


@mistake("std")
def std_over_n_minus_one(x, ddof=0):
    """This always divides by n - 1; with ddof=0 the variance under the root divides by n."""
    refuse(len(x) <= ddof)
    return np.sqrt(squares(x) / (len(x) - 1))


@mistake("std")
def std_root_before_dividing(x, ddof=0):
    """This takes the root before dividing; the division by n - ddof belongs under the root."""
    refuse(len(x) <= ddof)
    return np.sqrt(squares(x)) / (len(x) - ddof)


@mistake("std")
def std_halves(x, ddof=0):
    """This halves the variance; a power of one half needs brackets around the fraction."""
    return variance(x, ddof) ** 1 / 2


@mistake("std")
def std_absolute(x, ddof=0):
    """This averages the sizes of the deviations; square them, average, and only then take the
    root."""
    refuse(len(x) <= ddof)
    return np.sum(np.abs(deviations(x))) / (len(x) - ddof)


@mistake("std")
def std_from_raw_squares(x, ddof=0):
    """This loses its digits on data far from zero, as a difference of two huge sums does; subtract
    the mean before you square."""
    refuse(len(x) <= ddof)
    return np.sqrt((np.sum(np.square(x, dtype=float)) - len(x) * mean(x) ** 2) / (len(x) - ddof))


@mistake("std")
def std_unchecked(x, ddof=0):
    """With n <= ddof there is nothing positive to divide by, so raise ValueError."""
    return np.sqrt(squares(x) / (len(x) - ddof))


@mistake("skewness")
def skewness_sample_std(x):
    """This scales by a spread that divides by n - 1; both moments divide by n."""
    return moment(x, 3) / std(x, 1) ** 3


@mistake("skewness")
def skewness_both_over_n_minus_one(x):
    """This divides both moments by n - 1; they divide by n."""
    return moment(x, 3) * len(x) / (len(x) - 1) / std(x, 1) ** 3


@mistake("skewness")
def skewness_corrected(x):
    """This applies the small-sample correction that spreadsheets use; the plain ratio of moments is
    wanted."""
    n = len(x)
    return moment(x, 3) / moment(x, 2) ** 1.5 * np.sqrt(n * (n - 1)) / (n - 2)


@mistake("skewness")
def skewness_variance_cubed(x):
    """This divides by the cube of the variance; it is the standard deviation that is cubed."""
    return moment(x, 3) / moment(x, 2) ** 3


@mistake("skewness")
def skewness_variance_squared(x):
    """This divides by the square of the variance; the power is 1.5."""
    return moment(x, 3) / moment(x, 2) ** 2


@mistake("skewness")
def skewness_over_variance(x):
    """This divides by the variance itself; raise it to the power 1.5, so that the units cancel."""
    return moment(x, 3) / moment(x, 2)


@mistake("skewness")
def skewness_std_to_power(x):
    """This raises the standard deviation to the power 1.5; m2 is the variance."""
    return moment(x, 3) / std(x) ** 1.5


@mistake("skewness")
def skewness_summed(x):
    """This sums the cubed deviations; the third moment is their mean."""
    return len(x) * moment(x, 3) / moment(x, 2) ** 1.5


@mistake("skewness")
def skewness_both_summed(x):
    """This uses sums for both moments; divide each by n, because the two n's do not cancel."""
    return len(x) * moment(x, 3) / squares(x) ** 1.5


@mistake("skewness")
def skewness_unsigned(x):
    """This cubes the sizes of the deviations; their signs are what tells left from right."""
    return mean(np.abs(deviations(x)) ** 3) / moment(x, 2) ** 1.5


@mistake("skewness")
def skewness_accepts_constant(x):
    """Constant data has no spread to divide by, so raise ValueError."""
    return moment(x, 3) / moment(x, 2) ** 1.5 if min(x) < max(x) else 0.0


@mistake("skewness")
def skewness_power_without_brackets(x):
    """This cubes the variance and then halves it; a power of three halves needs brackets."""
    return moment(x, 3) / (moment(x, 2) ** 3 / 2)


@mistake("kurtosis")
def kurtosis_excess(x):
    """This is the excess kurtosis; subtract nothing, so that a normal distribution gives 3."""
    return moment(x, 4) / moment(x, 2) ** 2 - 3


@mistake("kurtosis")
def kurtosis_sample_variance(x):
    """This scales by a variance that divides by n - 1; both moments divide by n."""
    return moment(x, 4) / variance(x, 1) ** 2


@mistake("kurtosis")
def kurtosis_both_over_n_minus_one(x):
    """This divides both moments by n - 1; they divide by n."""
    return moment(x, 4) * len(x) / (len(x) - 1) / variance(x, 1) ** 2


@mistake("kurtosis")
def kurtosis_over_variance(x):
    """This divides by the variance itself; square it, so that the units cancel."""
    return moment(x, 4) / moment(x, 2)


@mistake("kurtosis")
def kurtosis_variance_to_fourth(x):
    """This divides by the fourth power of the variance; m2 is only squared."""
    return moment(x, 4) / moment(x, 2) ** 4


@mistake("kurtosis")
def kurtosis_summed(x):
    """This sums the fourth powers; the fourth moment is their mean."""
    return len(x) * moment(x, 4) / moment(x, 2) ** 2


@mistake("kurtosis")
def kurtosis_both_summed(x):
    """This uses sums for both moments; divide each by n, because the two n's do not cancel."""
    return len(x) * moment(x, 4) / squares(x) ** 2


@mistake("kurtosis")
def kurtosis_accepts_constant(x):
    """Constant data has no spread to divide by, so raise ValueError."""
    return moment(x, 4) / moment(x, 2) ** 2 if min(x) < max(x) else 0.0


@mistake("covariance")
def covariance_over_n_minus_one(x, y, ddof=0):
    """This always divides by n - 1; with ddof=0 the covariance divides by n."""
    return np.sum(products(x, y)) / (len(x) - 1)


@mistake("covariance")
def covariance_ignores_ddof(x, y, ddof=0):
    """This always divides by n; the divisor is n - ddof."""
    return np.sum(products(x, y)) / len(x)


@mistake("covariance")
def covariance_ddof_as_switch(x, y, ddof=0):
    """This treats ddof as a switch between n and n - 1; it is a count that may be larger than 1."""
    return np.sum(products(x, y)) / (len(x) - 1 if ddof else len(x))


@mistake("covariance")
def covariance_ddof_after_dividing(x, y, ddof=0):
    """This subtracts ddof after dividing by n; the whole of n - ddof is the divisor."""
    return np.sum(products(x, y)) / len(x) - ddof


@mistake("covariance")
def covariance_uncentred(x, y, ddof=0):
    """This multiplies the values themselves; multiply their deviations from the means."""
    refuse(len(x) != len(y))
    return np.dot(x, y) / (len(x) - ddof)


@mistake("covariance")
def covariance_undivided(x, y, ddof=0):
    """This is the sum of the products; it still has to be divided by n - ddof."""
    return np.sum(products(x, y))


@mistake("covariance")
def covariance_truncates(x, y, ddof=0):
    """Data of different lengths cannot be paired, so compare the lengths and raise ValueError."""
    return sum(a * b for a, b in zip(deviations(x), deviations(y))) / (len(x) - ddof)


@mistake("covariance")
def covariance_broadcasts(x, y, ddof=0):
    """This accepts a single value against longer data, which NumPy stretches to fit; compare the
    lengths yourself."""
    return np.sum(deviations(x) * deviations(y)) / (len(x) - ddof)


@mistake("correlation")
def correlation_over_variances(x, y):
    """This divides by the two variances; divide by the two standard deviations."""
    refuse_constants(x, y)
    return covariance(x, y) / (variance(x) * variance(y))


@mistake("correlation")
def correlation_sample_covariance(x, y):
    """The covariance here divides by n - 1 and the standard deviations by n; use one divisor
    throughout."""
    refuse_constants(x, y)
    return covariance(x, y, 1) / (std(x) * std(y))


@mistake("correlation")
def correlation_sample_stds(x, y):
    """The standard deviations here divide by n - 1 and the covariance by n; use one divisor
    throughout."""
    refuse_constants(x, y)
    return covariance(x, y) / (std(x, 1) * std(y, 1))


@mistake("correlation")
def correlation_without_brackets(x, y):
    """This multiplies by the standard deviation of y; both standard deviations belong in the
    divisor."""
    refuse_constants(x, y)
    return covariance(x, y) / std(x) * std(y)


@mistake("correlation")
def correlation_uncentred(x, y):
    """This is the cosine between the raw data; subtract each mean first."""
    refuse_constants(x, y)
    return np.dot(x, y) / np.sqrt(np.dot(x, x) * np.dot(y, y))


@mistake("correlation")
def correlation_unsigned(x, y):
    """This loses the sign; the correlation is negative when y falls as x rises."""
    refuse_constants(x, y)
    return abs(covariance(x, y)) / (std(x) * std(y))


@mistake("correlation")
def correlation_checks_x_only(x, y):
    """This refuses a constant x but not a constant y; either must raise ValueError."""
    refuse(min(x) == max(x))
    return np.divide(covariance(x, y), std(x) * std(y))


@mistake("correlation")
def correlation_needs_both_constant(x, y):
    """This raises no ValueError when one argument is constant, though that alone makes the divisor
    0."""
    refuse(min(x) == max(x) and min(y) == max(y))
    return np.divide(covariance(x, y), std(x) * std(y))


@mistake("standardize")
def standardize_rows(X):
    """This standardizes each row; a feature is a column, so work down the columns."""
    return scaled(X - X.mean(axis=1, keepdims=True), X.std(axis=1, keepdims=True))


@mistake("standardize")
def standardize_whole_matrix(X):
    """This uses one mean and one spread for the whole matrix; each column needs its own."""
    return scaled(X - X.mean(), X.std())


@mistake("standardize")
def standardize_sample_std(X):
    """This uses a standard deviation that divides by N - 1; here it divides by N."""
    return scaled(X - X.mean(axis=0), X.std(axis=0, ddof=1))


@mistake("standardize")
def standardize_by_variance(X):
    """This divides by the variance; divide by the standard deviation."""
    return scaled(X - X.mean(axis=0), X.var(axis=0))


@mistake("standardize")
def standardize_to_unit_range(X):
    """This squeezes each column between 0 and 1; standardizing uses the mean and the standard
    deviation."""
    return scaled(X - X.min(axis=0), np.ptp(X, axis=0))


@mistake("standardize")
def standardize_divides_by_zero(X):
    """This mishandles a constant column, which has no spread to divide by and must become zeros."""
    return (X - X.mean(axis=0)) / X.std(axis=0)


@mistake("standardize")
def standardize_into_integers(X):
    """This is right for floats but not for an integer matrix, which cannot hold fractions; build
    the answer as floats."""
    return scaled(X - X.mean(axis=0), X.std(axis=0)).astype(X.dtype)


@mistake("standardize")
def standardize_in_place(X):
    """This overwrites the caller's matrix; build the answer in a new array."""
    X = np.asarray(X, dtype=float)
    X[:] = scaled(X - X.mean(axis=0), X.std(axis=0))
    return X
