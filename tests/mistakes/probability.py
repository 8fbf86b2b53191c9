import numpy as np

from autograder.testing import mistake
from solutions.probability import expectation, marginals


def refuse(condition):
    if condition:
        raise ValueError


def normalised(weights):
    refuse(weights.sum() == 0)
    return weights / weights.sum()


def gaps(J):
    """Return how far each entry is above the product of its marginals."""
    return J - np.outer(*marginals(J))


def log_ratios(p, q):
    """Return p and log(p / q), where p is positive."""
    p, q = np.asarray(p), np.asarray(q)
    return p[p > 0], np.log(p[p > 0] / q[p > 0])


@mistake("is_pmf")
def is_pmf_exact_total(p):
    """This refuses a total that is within 1e-9 of 1; sums of floats are rounded, so allow that
    much."""
    return min(p) >= 0 and sum(p) == 1


@mistake("is_pmf")
def is_pmf_loose(p):
    """This accepts a total that is further than 1e-9 from 1; default tolerances and rounding are
    too loose."""
    return bool(min(p) >= 0 and np.isclose(sum(p), 1))


@mistake("is_pmf")
def is_pmf_allows_negative(p):
    """This accepts a negative entry when the total is 1; no probability may be negative."""
    return abs(sum(p) - 1) <= 1e-9


@mistake("is_pmf")
def is_pmf_allows_slightly_negative(p):
    """This lets a tiny negative entry through; the tolerance applies to the total only."""
    return min(p) >= -1e-9 and abs(sum(p) - 1) <= 1e-9


@mistake("is_pmf")
def is_pmf_refuses_zero(p):
    """This refuses an entry of 0, which is a valid probability."""
    return min(p) > 0 and abs(sum(p) - 1) <= 1e-9


@mistake("is_pmf")
def is_pmf_one_sided(p):
    """This accepts a total below 1; measure the distance from 1 in both directions."""
    return min(p) >= 0 and sum(p) - 1 <= 1e-9


@mistake("is_pmf")
def is_pmf_ignores_total(p):
    """This accepts probabilities whatever their total; they must add up to 1."""
    return min(p) >= 0 and max(p) <= 1


@mistake("is_pmf")
def is_pmf_arrays_only(p):
    """This works for an array but not for a list, which cannot be compared with a number as a
    whole."""
    return bool(np.all(p >= 0) and abs(sum(p) - 1) <= 1e-9)


@mistake("is_pmf")
def is_pmf_strict_twice(p):
    """This refuses an entry of 0, and a total that is within 1e-9 of 1; both are allowed."""
    return min(p) > 0 and sum(p) == 1


@mistake("expectation")
def expectation_unweighted(values, p):
    """This is the plain mean of the values; weight each by its probability."""
    return np.mean(values)


@mistake("expectation")
def expectation_divides_again(values, p):
    """This divides by the number of values; the probabilities have already done the averaging."""
    return np.dot(values, p) / len(p)


@mistake("expectation")
def expectation_unsummed(values, p):
    """This returns the separate products; the expectation is their sum."""
    return np.multiply(values, p)


@mistake("expectation")
def expectation_of_positions(values, p):
    """This weights the positions 0, 1, 2 and so on; weight the values that are given."""
    return np.dot(np.arange(len(p)), p)


@mistake("expectation")
def expectation_arrays_only(values, p):
    """This works for arrays but not for lists, which do not multiply entry by entry."""
    return np.sum(values * p)


@mistake("pmf_variance")
def pmf_variance_unweighted(values, p):
    """This is the plain variance of the values; the probabilities must weight both averages."""
    return np.var(values)


@mistake("pmf_variance")
def pmf_variance_plain_centre(values, p):
    """This measures deviations from the plain mean of the values; measure them from the
    expectation."""
    return expectation((values - np.mean(values)) ** 2, p)


@mistake("pmf_variance")
def pmf_variance_plain_average(values, p):
    """This gives every squared deviation the same weight; weight each by its probability."""
    return np.mean((np.asarray(values) - expectation(values, p)) ** 2)


@mistake("pmf_variance")
def pmf_variance_uncentred(values, p):
    """This is the expectation of X squared; the variance measures distances from the mean."""
    return expectation(np.square(values), p)


@mistake("pmf_variance")
def pmf_variance_mean_unsquared(values, p):
    """This subtracts the mean from the expectation of X squared; it is the square of the mean that
    comes off."""
    return expectation(np.square(values), p) - expectation(values, p)


@mistake("pmf_variance")
def pmf_variance_divides_again(values, p):
    """This divides by the number of values; the probabilities have already done the averaging."""
    return expectation((np.asarray(values) - expectation(values, p)) ** 2, p) / len(p)


@mistake("pmf_variance")
def pmf_variance_squares_weights(values, p):
    """This squares the probabilities too; only the deviations are squared."""
    return np.sum(((np.asarray(values) - expectation(values, p)) * p) ** 2)


@mistake("pmf_variance")
def pmf_variance_rooted(values, p):
    """This is the standard deviation; the variance has no square root."""
    return np.sqrt(expectation((np.asarray(values) - expectation(values, p)) ** 2, p))


@mistake("pmf_variance")
def pmf_variance_arrays_only(values, p):
    """This works for arrays but not for lists, on which arithmetic is not done entry by entry."""
    return expectation((values - expectation(values, p)) ** 2, p)


@mistake("marginals")
def marginals_swapped(J):
    """The two are swapped: X picks the row, so p_x holds the total of each row."""
    return J.sum(axis=0), J.sum(axis=1)


@mistake("marginals")
def marginals_averaged(J):
    """This averages the rows and columns; the probabilities of separate cases add up."""
    return J.mean(axis=1), J.mean(axis=0)


@mistake("marginals")
def marginals_keep_axes(J):
    """These are still two-dimensional; each marginal is a one-dimensional array."""
    return J.sum(axis=1, keepdims=True), J.sum(axis=0, keepdims=True)


@mistake("marginals")
def marginals_square_only(J):
    """This is right only for a square table; X and Y may have different numbers of outcomes."""
    size = range(len(J))
    return [sum(J[i, j] for j in size) for i in size], [sum(J[i, j] for i in size) for j in size]


@mistake("conditional")
def conditional_on_row(J, j):
    """This takes row j, which conditions on X; Y = j is a column."""
    return normalised(J[j])


@mistake("conditional")
def conditional_unscaled(J, j):
    """These are the joint probabilities; divide them by P(Y = j), so that they add up to 1."""
    refuse(J[:, j].sum() == 0)
    return J[:, j]


@mistake("conditional")
def conditional_over_row_total(J, j):
    """This divides the column by the total of row j; P(Y = j) is the total of the column."""
    refuse(J[j].sum() == 0)
    return J[:, j] / J[j].sum()


@mistake("conditional")
def conditional_reversed(J, j):
    """This is P(Y = j | X = i) for each i; the divisor is the probability of the condition, Y =
    j."""
    refuse(J[:, j].sum() == 0)
    return J[:, j] / J.sum(axis=1)


@mistake("conditional")
def conditional_unchecked(J, j):
    """Nothing can be conditioned on an event of probability 0, so raise ValueError."""
    return J[:, j] / J[:, j].sum()


@mistake("conditional")
def conditional_refuses_any_zero(J, j):
    """This fails when a single entry of the column is 0; only a total of 0 is an error."""
    refuse(np.any(J[:, j] == 0))
    return normalised(J[:, j])


@mistake("conditional")
def conditional_in_place(J, j):
    """This changes the caller's table; a slice shares its memory, so divide into a new array."""
    column = np.asarray(J, dtype=float)[:, j]
    column[:] = normalised(column)
    return column


@mistake("conditional")
def conditional_divides_a_copy_in_place(J, j):
    """This fails for a table of integers, as dividing in place does; divide into a new array."""
    column = J[:, j].copy()
    refuse(column.sum() == 0)
    column /= column.sum()
    return column


@mistake("are_independent")
def independent_exactly(J):
    """This refuses entries that are within 1e-9 of their products; floats are rounded, so allow
    that much."""
    return bool(np.all(gaps(J) == 0))


@mistake("are_independent")
def independent_loosely(J):
    """This accepts entries further than 1e-9 from their products; default tolerances are too
    loose."""
    return np.allclose(J, np.outer(*marginals(J)))


@mistake("are_independent")
def independent_if_any(J):
    """This is satisfied when only some entries match their products; every entry must."""
    return bool(np.any(np.abs(gaps(J)) <= 1e-9))


@mistake("are_independent")
def independent_by_first_entry(J):
    """This misses dependence that lies beyond the start of the table; decide only after every entry
    is checked."""
    return bool(abs(gaps(J)[0, 0]) <= 1e-9)


@mistake("are_independent")
def independent_transposed(J):
    """This pairs the marginals the wrong way round; entry [i, j] goes with the total of row i and
    of column j."""
    p_x, p_y = marginals(J)
    return bool(np.all(np.abs(J - np.outer(p_y, p_x)) <= 1e-9))


@mistake("are_independent")
def independent_without_abs(J):
    """This notices only entries above their products; compare the size of each difference."""
    return bool(np.all(gaps(J) <= 1e-9))


@mistake("entropy")
def entropy_in_bits(p):
    """This uses logarithms to base 2; use the natural logarithm."""
    return -sum(p_i * np.log2(p_i) for p_i in p if p_i > 0)


@mistake("entropy")
def entropy_base_ten(p):
    """This uses logarithms to base 10; use the natural logarithm."""
    return -sum(p_i * np.log10(p_i) for p_i in p if p_i > 0)


@mistake("entropy")
def entropy_negative(p):
    """The minus sign is missing: logarithms of probabilities are negative, and entropy is not."""
    return sum(p_i * np.log(p_i) for p_i in p if p_i > 0)


@mistake("entropy")
def entropy_log_of_zero(p):
    """This fails on a probability of 0, which has no logarithm; leave such terms out."""
    return -np.sum(p * np.log(p))


@mistake("entropy")
def entropy_unweighted(p):
    """This adds up the logarithms alone; weight each by its probability."""
    return -sum(np.log(p_i) for p_i in p if p_i > 0)


@mistake("entropy")
def entropy_averaged(p):
    """This divides by the number of outcomes; the probabilities have already done the averaging."""
    return -np.mean([p_i * np.log(p_i) for p_i in p if p_i > 0])


@mistake("entropy")
def entropy_arrays_only(p):
    """This works for an array but not for a list, which cannot be masked or multiplied entry by
    entry."""
    return -np.sum(p[p > 0] * np.log(p[p > 0]))


@mistake("kl_divergence")
def kl_reversed(p, q):
    """This is KL(q || p); the first argument supplies the weights and the top of each ratio."""
    return np.dot(*log_ratios(q, p))


@mistake("kl_divergence")
def kl_ratio_inverted(p, q):
    """This has the wrong sign, as when the ratio is upside down; a divergence is never negative."""
    weights, logs = log_ratios(p, q)
    return -np.dot(weights, logs) if np.isfinite(logs).all() else np.inf


@mistake("kl_divergence")
def kl_in_bits(p, q):
    """This uses logarithms to base 2; use the natural logarithm."""
    return np.dot(*log_ratios(p, q)) / np.log(2)


@mistake("kl_divergence")
def kl_cross_entropy(p, q):
    """This is the cross-entropy; the logarithm is of the ratio of p to q, not of q alone."""
    return -sum(p_i * np.log(q_i) for p_i, q_i in zip(p, q) if p_i > 0)


@mistake("kl_divergence")
def kl_skips_zero_q(p, q):
    """This does not give infinity when q is 0 at an outcome that p allows; such a term can be
    neither skipped nor smoothed."""
    return sum(p_i * np.log(p_i / q_i) for p_i, q_i in zip(p, q) if p_i > 0 and q_i > 0)


@mistake("kl_divergence")
def kl_infinite_for_any_zero_q(p, q):
    """This goes wrong where p and q are both 0; a term with p = 0 counts as 0, whatever q is."""
    return np.inf if min(q) == 0 else np.dot(*log_ratios(p, q))


@mistake("kl_divergence")
def kl_log_of_zero(p, q):
    """This fails where p is 0; leave those terms out before you take a logarithm."""
    return np.sum(p * np.log(np.divide(p, q)))


@mistake("kl_divergence")
def kl_arrays_only(p, q):
    """This works for arrays but not for lists, which cannot be masked or divided entry by entry."""
    return np.sum(p[p > 0] * np.log(p[p > 0] / q[p > 0]))
