import numpy as np

from autograder.testing import mistake


def refuse(condition):
    if condition:
        raise ValueError


def normalised(weights):
    refuse(weights.sum() == 0)
    return weights / weights.sum()


def from_logs(logs):
    return normalised(np.exp(logs - logs.max()))


def by_class(statistic, X, y, **options):
    return np.array([statistic(X[y == label], axis=0, **options) for label in np.unique(y)])


def shares(y):
    return np.bincount(y) / len(y)


def squares(X, means):
    """Return the squared deviation of each row from each class mean: shape (N, K, D)."""
    return (X[:, np.newaxis] - means) ** 2


def log_densities(X, means, variances):
    return -(np.log(2 * np.pi * variances) + squares(X, means) / variances) / 2


def best(priors, log_terms):
    return np.argmax(np.log(priors) + log_terms.sum(axis=2), axis=1)


@mistake("posterior")
def posterior_unscaled(prior, likelihood):
    """These are the joint probabilities; divide by their total, the probability of the evidence."""
    refuse(prior @ likelihood == 0)
    return prior * likelihood


@mistake("posterior")
def posterior_ignores_prior(prior, likelihood):
    """This only rescales the likelihoods; weight each by its prior first."""
    refuse(prior @ likelihood == 0)
    return normalised(likelihood)


@mistake("posterior")
def posterior_over_likelihoods(prior, likelihood):
    """This divides by the sum of the likelihoods; the evidence weights each of them by its
    prior."""
    refuse(prior @ likelihood == 0)
    return prior * likelihood / likelihood.sum()


@mistake("posterior")
def posterior_adds(prior, likelihood):
    """This adds the prior and the likelihood; Bayes' rule multiplies them."""
    refuse(prior @ likelihood == 0)
    return normalised(prior + likelihood)


@mistake("posterior")
def posterior_unchecked(prior, likelihood):
    """Evidence of probability 0 leaves nothing to divide by, so raise ValueError."""
    return prior * likelihood / (prior @ likelihood)


@mistake("posterior")
def posterior_checks_likelihood_only(prior, likelihood):
    """This misses evidence that only hypotheses with prior 0 could produce; check the total of the
    products."""
    refuse(likelihood.sum() == 0)
    return prior * likelihood / (prior @ likelihood)


@mistake("posterior")
def posterior_refuses_any_zero(prior, likelihood):
    """This fails when one hypothesis is ruled out; only a total of 0 is an error."""
    refuse(np.any(prior * likelihood == 0))
    return normalised(prior * likelihood)


@mistake("posterior")
def posterior_refuses_the_unlikely(prior, likelihood):
    """This fails for evidence that is very unlikely but possible; only a total of exactly 0 is an
    error, and any other can be divided by as it stands."""
    refuse(np.isclose(prior @ likelihood, 0))
    return normalised(prior * likelihood)


@mistake("posterior")
def posterior_in_place(prior, likelihood):
    """This overwrites one of the caller's arrays; multiply into a new one."""
    belief = np.asarray(prior, dtype=float)
    belief *= likelihood
    return normalised(belief)


@mistake("posterior")
def posterior_divides_in_place(prior, likelihood):
    """This fails for integer arrays, as dividing in place does; divide into a new array."""
    joint = prior * likelihood
    refuse(joint.sum() == 0)
    joint /= joint.sum()
    return joint


@mistake("sensitivity_specificity")
def rates_swapped(truth, result):
    """The two are swapped: sensitivity comes first, and is about the ill."""
    return np.mean(result[truth == 0] == 0), np.mean(result[truth == 1] == 1)


@mistake("sensitivity_specificity")
def rates_by_result(truth, result):
    """These are shares of those who tested positive and negative; group the people by truth."""
    return np.mean(truth[result == 1] == 1), np.mean(truth[result == 0] == 0)


@mistake("sensitivity_specificity")
def rates_precision(truth, result):
    """The first number is a share of those who tested positive; sensitivity is a share of the
    ill."""
    return np.mean(truth[result == 1] == 1), np.mean(result[truth == 0] == 0)


@mistake("sensitivity_specificity")
def rates_negative_predictive(truth, result):
    """The second number is a share of those who tested negative; specificity is a share of the
    healthy."""
    return np.mean(result[truth == 1] == 1), np.mean(truth[result == 0] == 0)


@mistake("sensitivity_specificity")
def rates_false_positives(truth, result):
    """The second number is the false positive rate; specificity is the share of the healthy who
    test negative."""
    return np.mean(result[truth == 1] == 1), np.mean(result[truth == 0] == 1)


@mistake("sensitivity_specificity")
def rates_of_everyone(truth, result):
    """This divides by the number of all people; divide by the number of the ill, and of the
    healthy."""
    return np.mean((truth == 1) & (result == 1)), np.mean((truth == 0) & (result == 0))


@mistake("sensitivity_specificity")
def rates_by_position(truth, result):
    """This uses the zeros and ones as positions; to pick out people, compare them with 1 or 0."""
    return np.mean(result[truth]), 1 - np.mean(result[1 - truth])


@mistake("positive_predictive_value")
def ppv_is_sensitivity(prevalence, sensitivity, specificity):
    """This is P(positive | ill); the reverse also depends on how common the illness is."""
    return sensitivity


@mistake("positive_predictive_value")
def ppv_specificity_as_false_alarms(prevalence, sensitivity, specificity):
    """This uses the specificity as the rate of false positives, which is 1 minus it."""
    hits = prevalence * sensitivity
    return hits / (hits + (1 - prevalence) * specificity)


@mistake("positive_predictive_value")
def ppv_everyone_healthy(prevalence, sensitivity, specificity):
    """This applies the false positive rate to everybody; it applies only to the healthy share."""
    hits = prevalence * sensitivity
    return hits / (hits + 1 - specificity)


@mistake("positive_predictive_value")
def ppv_false_alarms_among_ill(prevalence, sensitivity, specificity):
    """This weights the false positives by the share who are ill; they come from the healthy."""
    return sensitivity / (sensitivity + 1 - specificity)


@mistake("positive_predictive_value")
def ppv_misses_as_false_alarms(prevalence, sensitivity, specificity):
    """This takes the rate of false positives from the sensitivity; it comes from the
    specificity."""
    hits = prevalence * sensitivity
    return hits / (hits + (1 - prevalence) * (1 - sensitivity))


@mistake("positive_predictive_value")
def ppv_odds(prevalence, sensitivity, specificity):
    """This divides by the false positives alone; divide by all the positives, true and false."""
    return prevalence * sensitivity / ((1 - prevalence) * (1 - specificity))


@mistake("positive_predictive_value")
def ppv_joint(prevalence, sensitivity, specificity):
    """This is P(ill and positive); divide by the probability of a positive test."""
    return prevalence * sensitivity


@mistake("sequential_posterior")
def sequential_underflows(prior, L):
    """This is right for a few observations, but underflows on a long run; rescale as you go, or
    take the largest logarithm off before you exponentiate."""
    return normalised(prior * L.prod(axis=0, dtype=float))


@mistake("sequential_posterior")
def sequential_ignores_prior(prior, L):
    """This leaves out the prior, which is the belief that the first observation updates."""
    return from_logs(np.log(L).sum(axis=0))


@mistake("sequential_posterior")
def sequential_prior_every_step(prior, L):
    """This multiplies by the prior at every observation; it counts only once."""
    return from_logs(np.log(prior * L).sum(axis=0))


@mistake("sequential_posterior")
def sequential_last_only(prior, L):
    """Only the last observation counts here; each posterior must become the prior for the next."""
    return normalised(prior * L[-1])


@mistake("sequential_posterior")
def sequential_first_only(prior, L):
    """Only the first observation counts here; go through all the rows before returning."""
    return normalised(prior * L[0])


@mistake("sequential_posterior")
def sequential_skips_first(prior, L):
    """This leaves out the first observation; rows are counted from 0."""
    return from_logs(np.log(prior) + np.log(L[1:]).sum(axis=0))


@mistake("sequential_posterior")
def sequential_adds(prior, L):
    """This adds the likelihoods; those of independent observations multiply."""
    return normalised(prior * L.sum(axis=0))


@mistake("sequential_posterior")
def sequential_prior_not_logged(prior, L):
    """This adds the prior itself to log likelihoods; it needs its logarithm too."""
    return from_logs(prior + np.log(L).sum(axis=0))


@mistake("sequential_posterior")
def sequential_unscaled(prior, L):
    """This does not add up to 1; divide by the total after leaving the logarithms."""
    logs = np.log(prior) + np.log(L).sum(axis=0)
    return np.exp(logs - logs.max())


@mistake("sequential_posterior")
def sequential_in_place(prior, L):
    """This overwrites one of the caller's arrays; start from a copy."""
    belief = np.asarray(prior, dtype=float)
    for row in L:
        belief[:] = normalised(belief * row)
    return belief


@mistake("gaussian_mle")
def mle_variance(x):
    """The second number is the variance; sigma is its square root."""
    return np.mean(x), np.var(x)


@mistake("gaussian_mle")
def mle_over_n_minus_one(x):
    """This divides by n - 1; the most likely sigma divides by n."""
    return np.mean(x), np.std(x, ddof=1)


@mistake("gaussian_mle")
def mle_root_before_dividing(x):
    """This takes the root before dividing; the division by n belongs under the root."""
    return np.mean(x), np.sqrt(np.sum((x - np.mean(x)) ** 2)) / len(x)


@mistake("gaussian_mle")
def mle_absolute(x):
    """This averages the sizes of the deviations; sigma is the root of their mean square."""
    return np.mean(x), np.mean(np.abs(x - np.mean(x)))


@mistake("gaussian_mle")
def mle_uncentred(x):
    """This measures the spread around 0; measure it around mu."""
    return np.mean(x), np.sqrt(np.mean(x**2))


@mistake("gaussian_mle")
def mle_swapped(x):
    """The two are swapped: mu comes first."""
    return np.std(x), np.mean(x)


@mistake("gaussian_mle")
def mle_sample_variance(x):
    """The second number is the variance over n - 1; divide by n, and take the square root."""
    return np.mean(x), np.var(x, ddof=1)


@mistake("bernoulli_map")
def map_posterior_mean(x, alpha, beta):
    """This is the mean of the posterior; its peak, the mode, is wanted."""
    return (x.sum() + alpha) / (len(x) + alpha + beta)


@mistake("bernoulli_map")
def map_ignores_prior(x, alpha, beta):
    """This is the plain share of ones; the prior must count too."""
    return np.mean(x)


@mistake("bernoulli_map")
def map_ignores_data(x, alpha, beta):
    """This is the peak of the prior; add the ones and the zeros that were seen."""
    return (alpha - 1) / (alpha + beta - 2)


@mistake("bernoulli_map")
def map_swapped(x, alpha, beta):
    """alpha and beta are swapped: alpha goes with the ones."""
    return (x.sum() + beta - 1) / (len(x) + alpha + beta - 2)


@mistake("bernoulli_map")
def map_divisor_one_off(x, alpha, beta):
    """The divisor is 1 too large; both exponents are 1 less than their parameters."""
    return (x.sum() + alpha - 1) / (len(x) + alpha + beta - 1)


@mistake("bernoulli_map")
def map_divisor_two_off(x, alpha, beta):
    """The divisor is 2 too large; it is the sum of the two exponents, each 1 less than its
    parameter."""
    return (x.sum() + alpha - 1) / (len(x) + alpha + beta)


@mistake("bernoulli_map")
def map_all_trials_to_beta(x, alpha, beta):
    """This adds every trial to beta; only the zeros go there."""
    return (x.sum() + alpha - 1) / (x.sum() + len(x) + alpha + beta - 2)


@mistake("fit_naive_bayes")
def fit_over_n_minus_one(X, y):
    """The variances here divide by one less than the size of the class; divide by its size."""
    return shares(y), by_class(np.mean, X, y), by_class(np.var, X, y, ddof=1)


@mistake("fit_naive_bayes")
def fit_standard_deviations(X, y):
    """The third array holds standard deviations; variances are wanted."""
    return shares(y), by_class(np.mean, X, y), by_class(np.std, X, y)


@mistake("fit_naive_bayes")
def fit_counts(X, y):
    """The priors here are counts; divide by the number of rows, so that they add up to 1."""
    return np.bincount(y), by_class(np.mean, X, y), by_class(np.var, X, y)


@mistake("fit_naive_bayes")
def fit_equal_priors(X, y):
    """This gives every class the same prior; each gets its share of the rows."""
    classes = y.max() + 1
    return np.full(classes, 1 / classes), by_class(np.mean, X, y), by_class(np.var, X, y)


@mistake("fit_naive_bayes")
def fit_overall_variance(X, y):
    """This takes the variances over all the rows; each class has its own."""
    return shares(y), by_class(np.mean, X, y), np.tile(X.var(axis=0), (y.max() + 1, 1))


@mistake("fit_naive_bayes")
def fit_in_order_of_appearance(X, y):
    """This lists the classes in the order in which they first appear; row k belongs to label k."""
    order = list(dict.fromkeys(y))
    return shares(y)[order], by_class(np.mean, X, y)[order], by_class(np.var, X, y)[order]


@mistake("fit_naive_bayes")
def fit_transposed(X, y):
    """The means and variances are transposed; they have a row for each class and a column for each
    feature."""
    return shares(y), by_class(np.mean, X, y).T, by_class(np.var, X, y).T


@mistake("fit_naive_bayes")
def fit_into_integers(X, y):
    """This is wrong for integer features, whose type cannot hold fractions; build the answer as
    floats."""
    means, variances = by_class(np.mean, X, y), by_class(np.var, X, y)
    return shares(y), means.astype(X.dtype), variances.astype(X.dtype)


@mistake("fit_naive_bayes")
def fit_smoothed(X, y):
    """This is wrong where a feature is constant within a class; add no smoothing, and let that
    variance be 0."""
    return shares(y), by_class(np.mean, X, y), np.maximum(by_class(np.var, X, y), 1e-3)


@mistake("predict_naive_bayes")
def predict_underflows(X, priors, means, variances):
    """This is right for a few features, but a product over many underflows or overflows; add
    logarithms instead."""
    return np.argmax(priors * np.exp(log_densities(X, means, variances)).prod(axis=2), axis=1)


@mistake("predict_naive_bayes")
def predict_ignores_priors(X, priors, means, variances):
    """This leaves out the priors; a common class should win the close calls."""
    return np.argmax(log_densities(X, means, variances).sum(axis=2), axis=1)


@mistake("predict_naive_bayes")
def predict_priors_not_logged(X, priors, means, variances):
    """This adds the priors themselves to log densities; they need their logarithm too."""
    return best(np.exp(priors), log_densities(X, means, variances))


@mistake("predict_naive_bayes")
def predict_priors_every_feature(X, priors, means, variances):
    """This counts the prior once for every feature; it counts only once."""
    return best(priors ** X.shape[1], log_densities(X, means, variances))


@mistake("predict_naive_bayes")
def predict_without_height(X, priors, means, variances):
    """This drops the factor in front of the normal density, which differs between classes because
    their variances do."""
    return best(priors, -squares(X, means) / variances / 2)


@mistake("predict_naive_bayes")
def predict_variances_as_stds(X, priors, means, variances):
    """This treats the variances as standard deviations; they are already squared."""
    return best(priors, log_densities(X, means, variances**2))


@mistake("predict_naive_bayes")
def predict_stds_as_variances(X, priors, means, variances):
    """This uses standard deviations where the density needs the variances."""
    return best(priors, log_densities(X, means, np.sqrt(variances)))


@mistake("predict_naive_bayes")
def predict_exponent_unhalved(X, priors, means, variances):
    """The squared deviations count double here; the exponent divides by twice the variance."""
    return best(priors, -np.log(variances) / 2 - squares(X, means) / variances)


@mistake("predict_naive_bayes")
def predict_height_unrooted(X, priors, means, variances):
    """The logarithm of the variance counts double here; the density divides by its square root."""
    return best(priors, -np.log(variances) - squares(X, means) / variances / 2)


@mistake("predict_naive_bayes")
def predict_nearest_mean(X, priors, means, variances):
    """This picks the nearest mean; the priors and the variances matter too."""
    return np.argmin(squares(X, means).sum(axis=2), axis=1)


@mistake("predict_naive_bayes")
def predict_least_likely(X, priors, means, variances):
    """This picks the least probable class; the largest log probability wins."""
    return np.argmin(np.log(priors) + log_densities(X, means, variances).sum(axis=2), axis=1)


@mistake("predict_naive_bayes")
def predict_adds_densities(X, priors, means, variances):
    """This adds the densities of the features; independent densities multiply, and only their
    logarithms add."""
    return np.argmax(priors * np.exp(log_densities(X, means, variances)).sum(axis=2), axis=1)
