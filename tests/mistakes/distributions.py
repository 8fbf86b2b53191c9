import math

import numpy as np

from autograder.testing import mistake

ROOT_TWO_PI = math.sqrt(2 * math.pi)
erf = np.vectorize(math.erf, otypes=[float])


def refuse(condition):
    if condition:
        raise ValueError


def one_order(k, n, p):
    return p**k * (1 - p) ** (n - k)


def bell(x, mu, sigma):
    refuse(sigma <= 0)
    return np.exp(-(((x - mu) / sigma) ** 2) / 2)


def sigmoid(z):
    return (1 + np.tanh(z / 2)) / 2


def like(x, values):
    """Return the values in the type of x, if x is an array."""
    return values.astype(x.dtype) if np.ndim(x) else values


def slope(z):
    return sigmoid(z) * sigmoid(-z)


@mistake("bernoulli_pmf")
def bernoulli_swapped(k, p):
    """The outcomes are swapped: p is the probability of 1."""
    return {0: p, 1: 1 - p}.get(k, 0.0)


@mistake("bernoulli_pmf")
def bernoulli_else_failure(k, p):
    """This treats every k other than 1 as a failure; only 0 and 1 are possible."""
    return p if k == 1 else 1 - p


@mistake("bernoulli_pmf")
def bernoulli_else_success(k, p):
    """This treats every k other than 0 as a success; only 0 and 1 are possible."""
    return p if k else 1 - p


@mistake("bernoulli_pmf")
def bernoulli_formula_everywhere(k, p):
    """The formula with powers holds only when k is 0 or 1; every other k has probability 0."""
    return one_order(k, 1, p)


@mistake("bernoulli_pmf")
def bernoulli_refuses(k, p):
    """An impossible k is not an error; its probability is 0."""
    refuse(k not in (0, 1))
    return one_order(k, 1, p)


@mistake("bernoulli_pmf")
def bernoulli_no_failure(k, p):
    """This gives failure no probability; it has whatever p leaves over."""
    return p if k == 1 else 0.0


@mistake("binomial_pmf")
def binomial_one_order(k, n, p):
    """This is the probability of one particular order; multiply by the number of orders, n choose
    k."""
    return one_order(k, n, p) if 0 <= k <= n else 0.0


@mistake("binomial_pmf")
def binomial_swapped(k, n, p):
    """Success and failure are swapped: p is raised to the number of successes."""
    return math.comb(n, k) * one_order(k, n, 1 - p) if 0 <= k <= n else 0.0


@mistake("binomial_pmf")
def binomial_permutations(k, n, p):
    """This counts each set of successes k! times; their order among themselves does not matter."""
    return math.perm(n, k) * one_order(k, n, p) if 0 <= k <= n else 0.0


@mistake("binomial_pmf")
def binomial_forgets_failures(k, n, p):
    """This leaves out the probability that the other trials fail."""
    return math.comb(n, k) * p**k if 0 <= k <= n else 0.0


@mistake("binomial_pmf")
def binomial_n_failures(k, n, p):
    """This raises 1 - p to the power n; only n - k of the trials fail."""
    return math.comb(n, k) * p**k * (1 - p) ** n if 0 <= k <= n else 0.0


@mistake("binomial_pmf")
def binomial_negative_k(k, n, p):
    """This fails for a negative k, whose probability is 0."""
    return math.comb(n, k) * one_order(k, n, p) if k <= n else 0.0


@mistake("binomial_pmf")
def binomial_refuses(k, n, p):
    """This fails for a k outside 0 to n, which is not an error: its probability is 0."""
    refuse(not 0 <= k <= n)
    return math.comb(n, k) * one_order(k, n, p)


@mistake("binomial_pmf")
def binomial_excludes_n(k, n, p):
    """This is wrong at k = n; it is possible for every trial to succeed."""
    return math.comb(n, k) * one_order(k, n, p) if k in range(n) else 0.0


@mistake("binomial_pmf")
def binomial_log_of_zero(k, n, p):
    """This fails when p is 0 or 1; both are allowed, and then one count is certain."""
    if not 0 <= k <= n:
        return 0.0
    return math.comb(n, k) * np.exp(k * np.log(p) + (n - k) * np.log(1 - p))


@mistake("binomial_pmf")
def binomial_overflows(k, n, p):
    """This fails for a large n, as when a factorial overflows a float or an int64; Python's own
    integers have no limit."""
    if not 0 <= k <= n:
        return 0.0
    return math.gamma(n + 1) / math.gamma(k + 1) / math.gamma(n - k + 1) * one_order(k, n, p)


@mistake("uniform_pdf")
def uniform_open(x, a, b):
    """This leaves out both ends; a and b belong to the interval."""
    refuse(a >= b)
    return ((a < x) & (x < b)) / (b - a)


@mistake("uniform_pdf")
def uniform_half_open(x, a, b):
    """This leaves out the upper end; b belongs to the interval too."""
    refuse(a >= b)
    return ((a <= x) & (x < b)) / (b - a)


@mistake("uniform_pdf")
def uniform_everywhere(x, a, b):
    """This gives the same height everywhere; outside the interval the density is 0."""
    refuse(a >= b)
    return np.full(np.shape(x), 1 / (b - a))


@mistake("uniform_pdf")
def uniform_height_one(x, a, b):
    """This has height 1; it is the area that must be 1, so the height depends on the width."""
    refuse(a >= b)
    return ((a <= x) & (x <= b)) * 1.0


@mistake("uniform_pdf")
def uniform_counts_integers(x, a, b):
    """This divides by b - a + 1, as for whole numbers; a continuous interval has width b - a."""
    refuse(a >= b)
    return ((a <= x) & (x <= b)) / (b - a + 1)


@mistake("uniform_pdf")
def uniform_numbers_only(x, a, b):
    """This works for one number but not for an array, whose entries must each be compared on their
    own."""
    refuse(a >= b)
    return 1 / (b - a) if a <= x <= b else 0.0


@mistake("uniform_pdf")
def uniform_into_integers(x, a, b):
    """This is wrong for an integer array, which cannot hold a fraction; build the answer as
    floats."""
    refuse(a >= b)
    return like(x, ((a <= x) & (x <= b)) / (b - a))


@mistake("uniform_pdf")
def uniform_always_array(x, a, b):
    """For one number this returns an array of length 1; the answer has the shape of x."""
    refuse(a >= b)
    return np.atleast_1d((a <= x) & (x <= b)) / (b - a)


@mistake("uniform_pdf")
def uniform_allows_equal(x, a, b):
    """This raises no ValueError when a equals b, where the interval has no width."""
    refuse(a > b)
    return np.divide((a <= x) & (x <= b), b - a)


@mistake("uniform_pdf")
def uniform_unchecked(x, a, b):
    """There is no interval unless a is less than b, so raise ValueError."""
    return np.divide((a <= x) & (x <= b), b - a)


@mistake("normal_pdf")
def normal_sigma_as_variance(x, mu, sigma):
    """This treats sigma as the variance; it is the standard deviation."""
    refuse(sigma <= 0)
    return bell(x, mu, sigma**0.5) / (sigma**0.5 * ROOT_TWO_PI)


@mistake("normal_pdf")
def normal_not_rescaled(x, mu, sigma):
    """This does not divide by sigma; a wider bell must be lower to keep its area at 1."""
    return bell(x, mu, sigma) / ROOT_TWO_PI


@mistake("normal_pdf")
def normal_sigma_under_root(x, mu, sigma):
    """This has sigma under the square root in front; only 2 pi, or sigma squared, belongs there."""
    return bell(x, mu, sigma) / np.sqrt(2 * np.pi * sigma)


@mistake("normal_pdf")
def normal_exponent_unsquared(x, mu, sigma):
    """The exponent here divides by sigma; it divides by sigma squared."""
    refuse(sigma <= 0)
    return np.exp(-((x - mu) ** 2) / (2 * sigma)) / (sigma * ROOT_TWO_PI)


@mistake("normal_pdf")
def normal_exponent_without_brackets(x, mu, sigma):
    """The exponent here is multiplied by sigma squared, which belongs in its divisor."""
    refuse(sigma <= 0)
    return np.exp(-((x - mu) ** 2) / 2 * sigma**2) / (sigma * ROOT_TWO_PI)


@mistake("normal_pdf")
def normal_without_half(x, mu, sigma):
    """The exponent is missing its factor of one half."""
    return bell(x, mu, sigma) ** 2 / (sigma * ROOT_TWO_PI)


@mistake("normal_pdf")
def normal_without_brackets(x, mu, sigma):
    """This multiplies by the root of 2 pi, which belongs in the divisor with sigma."""
    return bell(x, mu, sigma) / sigma * ROOT_TWO_PI


@mistake("normal_pdf")
def normal_numbers_only(x, mu, sigma):
    """This works for one number but not for an array; the math module takes one number at a
    time."""
    refuse(sigma <= 0)
    return math.exp(-(((x - mu) / sigma) ** 2) / 2) / (sigma * ROOT_TWO_PI)


@mistake("normal_pdf")
def normal_allows_zero(x, mu, sigma):
    """This raises no ValueError when sigma is 0; it must be positive."""
    refuse(sigma < 0)
    return np.exp(-(np.divide(x - mu, sigma) ** 2) / 2) / (sigma * ROOT_TWO_PI)


@mistake("normal_pdf")
def normal_unchecked(x, mu, sigma):
    """A standard deviation must be positive, so raise ValueError when it is not."""
    return np.exp(-(np.divide(x - mu, sigma) ** 2) / 2) / (sigma * ROOT_TWO_PI)


@mistake("normal_cdf")
def normal_cdf_without_root_two(x, mu, sigma):
    """This passes z straight to erf, whose bell is narrower; divide z by the square root of 2."""
    return (1 + erf((x - mu) / sigma)) / 2


@mistake("normal_cdf")
def normal_cdf_times_root_two(x, mu, sigma):
    """This multiplies z by the square root of 2, which belongs in the divisor."""
    return (1 + erf((x - mu) / sigma * 2**0.5)) / 2


@mistake("normal_cdf")
def normal_cdf_sigma_as_variance(x, mu, sigma):
    """This treats sigma as the variance; it is the standard deviation."""
    return (1 + erf((x - mu) / np.sqrt(2 * sigma))) / 2


@mistake("normal_cdf")
def normal_cdf_over_variance(x, mu, sigma):
    """This divides x - mu by sigma squared; z divides it by sigma."""
    return (1 + erf((x - mu) / (sigma**2 * 2**0.5))) / 2


@mistake("normal_cdf")
def normal_cdf_bare_erf(x, mu, sigma):
    """This is erf itself, which runs from -1 to 1; shift and scale it to run from 0 to 1."""
    return erf((x - mu) / (sigma * 2**0.5))


@mistake("normal_cdf")
def normal_cdf_unhalved(x, mu, sigma):
    """This runs from 0 to 2; a probability stops at 1."""
    return 1 + erf((x - mu) / (sigma * 2**0.5))


@mistake("normal_cdf")
def normal_cdf_upper_tail(x, mu, sigma):
    """This is the probability above x; the cdf is the probability up to x."""
    return (1 - erf((x - mu) / (sigma * 2**0.5))) / 2


@mistake("normal_cdf")
def normal_cdf_into_integers(x, mu, sigma):
    """This is wrong for an integer array, which cannot hold a fraction; build the answer as
    floats."""
    return like(x, (1 + erf((x - mu) / (sigma * 2**0.5))) / 2)


@mistake("normal_cdf")
def normal_cdf_numbers_only(x, mu, sigma):
    """This works for one number but not for an array; math.erf takes one number at a time."""
    return (1 + math.erf((x - mu) / (sigma * 2**0.5))) / 2


@mistake("normal_cdf")
def normal_cdf_arrays_only(x, mu, sigma):
    """This works for an array but not for one number, which cannot be looped over."""
    return [(1 + math.erf((value - mu) / (sigma * 2**0.5))) / 2 for value in x]


@mistake("normal_cdf")
def normal_cdf_always_array(x, mu, sigma):
    """For one number this returns an array of length 1; the answer has the shape of x."""
    return (1 + erf((np.atleast_1d(x) - mu) / (sigma * 2**0.5))) / 2


@mistake("normal_cdf")
def normal_cdf_approximate(x, mu, sigma):
    """This is close, but not within 1e-9; use math.erf and unrounded constants."""
    return (1 + erf((x - mu) / (sigma * 1.414214))) / 2


@mistake("logistic_pdf")
def logistic_pdf_not_rescaled(x, mu, s):
    """This is the derivative with respect to z; the chain rule also divides it by s."""
    return slope((x - mu) / s)


@mistake("logistic_pdf")
def logistic_pdf_times_s(x, mu, s):
    """This multiplies by s; the derivative of z with respect to x is 1 over s."""
    return slope((x - mu) / s) * s


@mistake("logistic_pdf")
def logistic_pdf_is_cdf(x, mu, s):
    """This is the cdf; the density is its derivative."""
    return sigmoid((x - mu) / s)


@mistake("logistic_pdf")
def logistic_pdf_unsquared(x, mu, s):
    """The divisor is missing its square, so this does not fall to 0 on both sides."""
    return sigmoid(-(x - mu) / s) / s


@mistake("logistic_pdf")
def logistic_pdf_overflows_left(x, mu, s):
    """This fails far to the left, where exp(-z) overflows; the density is symmetric, so the
    exponent need never be positive."""
    growth = np.exp(-(x - mu) / s)
    return growth / (s * (1 + growth) ** 2)


@mistake("logistic_pdf")
def logistic_pdf_overflows_right(x, mu, s):
    """This fails far to the right, where exp(z) overflows; the density is symmetric, so the
    exponent need never be positive."""
    growth = np.exp((x - mu) / s)
    return growth / (s * (1 + growth) ** 2)


@mistake("logistic_pdf")
def logistic_pdf_math_exp(x, mu, s):
    """This fails both on arrays and far to the left, as math.exp does: it takes one number, and
    raises on overflow."""
    growth = math.exp(-(x - mu) / s)
    return growth / (s * (1 + growth) ** 2)


@mistake("logistic_pdf")
def logistic_pdf_into_integers(x, mu, s):
    """This is wrong for an integer array, which cannot hold a fraction; build the answer as
    floats."""
    return like(x, slope((x - mu) / s) / s)


@mistake("logistic_pdf")
def logistic_pdf_numbers_only(x, mu, s):
    """This works for one number but not for an array; the math module and if statements take one
    number at a time."""
    return slope(float(x - mu) / s) / s


@mistake("logistic_pdf")
def logistic_pdf_clipped(x, mu, s):
    """This does not reach 0 far out on either side, as when z is clipped too tightly."""
    return slope(np.clip((x - mu) / s, -10, 10)) / s


@mistake("logistic_cdf")
def logistic_cdf_falls(x, mu, s):
    """This falls from 1 to 0, so the exponent has the wrong sign; a cdf rises."""
    return sigmoid(-(x - mu) / s)


@mistake("logistic_cdf")
def logistic_cdf_ignores_s(x, mu, s):
    """This takes no notice of s; z is the distance from mu in units of s."""
    return sigmoid(x - mu)


@mistake("logistic_cdf")
def logistic_cdf_times_s(x, mu, s):
    """This multiplies x - mu by s; z divides by it."""
    return sigmoid((x - mu) * s)


@mistake("logistic_cdf")
def logistic_cdf_without_brackets(x, mu, s):
    """This divides only mu by s; subtract first, then divide."""
    return sigmoid(x - mu / s)


@mistake("logistic_cdf")
def logistic_cdf_overflows_right(x, mu, s):
    """This fails far to the right, where exp(z) overflows; the answer there is 1."""
    growth = np.exp((x - mu) / s)
    return growth / (1 + growth)


@mistake("logistic_cdf")
def logistic_cdf_overflows_left(x, mu, s):
    """This fails far to the left, where exp(-z) overflows; the answer there is 0."""
    return 1 / (1 + np.vectorize(math.exp)(-(x - mu) / s))


@mistake("logistic_cdf")
def logistic_cdf_into_integers(x, mu, s):
    """This is wrong for an integer array, which cannot hold a fraction; build the answer as
    floats."""
    return like(x, sigmoid((x - mu) / s))


@mistake("logistic_cdf")
def logistic_cdf_numbers_only(x, mu, s):
    """This works for one number but not for an array; the math module and if statements take one
    number at a time."""
    return sigmoid(float(x - mu) / s)


@mistake("logistic_cdf")
def logistic_cdf_math_exp(x, mu, s):
    """This fails both on arrays and far to the left, as math.exp does: it takes one number, and
    raises on overflow."""
    return 1 / (1 + math.exp(-(x - mu) / s))


@mistake("logistic_cdf")
def logistic_cdf_clipped(x, mu, s):
    """This does not reach 0 and 1 far out, as when z is clipped too tightly."""
    return sigmoid(np.clip((x - mu) / s, -10, 10))


@mistake("empirical_cdf")
def empirical_strict(samples, x):
    """This leaves out the samples that equal x; they count too."""
    return np.greater.outer(x, samples).mean(axis=-1)


@mistake("empirical_cdf")
def empirical_counts(samples, x):
    """This is the number of samples up to x; divide by how many there are to get a share."""
    return np.greater_equal.outer(x, samples).sum(axis=-1)


@mistake("empirical_cdf")
def empirical_upper_tail(samples, x):
    """This is the share of samples at or above x; the cdf counts those at or below it."""
    return np.less_equal.outer(x, samples).mean(axis=-1)


@mistake("empirical_cdf")
def empirical_unsorted(samples, x):
    """This is right only when the samples are already in order; a binary search needs a sorted
    copy."""
    return np.searchsorted(samples, x, side="right") / len(samples)


@mistake("empirical_cdf")
def empirical_drops_repeats(samples, x):
    """This counts a repeated sample once; each counts as often as it occurs."""
    return np.greater_equal.outer(x, np.unique(samples)).mean(axis=-1)


@mistake("empirical_cdf")
def empirical_into_integers(samples, x):
    """This is wrong for an integer array, which cannot hold a fraction; build the answer as
    floats."""
    return like(x, np.greater_equal.outer(x, samples).mean(axis=-1))


@mistake("empirical_cdf")
def empirical_numbers_only(samples, x):
    """This works for one number but not for an array; compare each entry of x with all the
    samples."""
    return np.mean(samples <= x)


@mistake("empirical_cdf")
def empirical_arrays_only(samples, x):
    """This works for an array but not for one number, which cannot be looped over."""
    return [np.mean(samples <= value) for value in x]


@mistake("empirical_cdf")
def empirical_always_array(samples, x):
    """For one number this returns an array of length 1; the answer has the shape of x."""
    return [np.mean(samples <= value) for value in np.atleast_1d(x)]


@mistake("empirical_cdf")
def empirical_sorts_in_place(samples, x):
    """This reorders the caller's samples; sort a copy."""
    samples.sort()
    return np.searchsorted(samples, x, side="right") / len(samples)


@mistake("interval_probability")
def interval_reversed(cdf, a, b):
    """The subtraction is the wrong way round; the cdf is larger at the upper end."""
    refuse(a > b)
    return cdf(a) - cdf(b)


@mistake("interval_probability")
def interval_up_to_b(cdf, a, b):
    """This is all the probability up to b; take away the part up to a."""
    refuse(a > b)
    return cdf(b)


@mistake("interval_probability")
def interval_of_width(cdf, a, b):
    """This evaluates the cdf at the width of the interval; evaluate it at each end."""
    refuse(a > b)
    return cdf(b - a)


@mistake("interval_probability")
def interval_per_length(cdf, a, b):
    """This divides by the width, which gives an average density and not a probability."""
    refuse(a > b)
    return (cdf(b) - cdf(a)) / (b - a)


@mistake("interval_probability")
def interval_refuses_equal(cdf, a, b):
    """This fails for equal ends, which are allowed and enclose probability 0."""
    refuse(a >= b)
    return cdf(b) - cdf(a)


@mistake("interval_probability")
def interval_unchecked(cdf, a, b):
    """Ends in the wrong order make no interval, so raise ValueError when a is greater than b."""
    return cdf(b) - cdf(a)
