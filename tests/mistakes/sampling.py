import numpy as np

from autograder.testing import mistake


def _check(p):
    if not 0 <= p <= 1:
        raise ValueError("p must be between 0 and 1")


def _logit(u):
    return np.log(u / (1 - u))


def _radius(u):
    return np.sqrt(-2 * np.log(1 - u))


def _standard_normal(n, rng):
    return _radius(rng.random(n)) * np.cos(2 * np.pi * rng.random(n))


def _index(p, u):
    return np.minimum(np.searchsorted(np.cumsum(p), u, side="right"), len(p) - 1)


@mistake("sample_bernoulli")
def ones_with_probability_one_minus_p(p, n, rng):
    """This gives ones with probability 1 - p; a uniform number is below p with probability p."""
    _check(p)
    return rng.random(n) > p


@mistake("sample_bernoulli")
def ignores_p(p, n, rng):
    """This tosses a fair coin whatever p is; a one must have probability p."""
    _check(p)
    return np.round(rng.random(n))


@mistake("sample_bernoulli")
def p_is_unchecked(p, n, rng):
    """This accepts a p outside 0 to 1, which is not a probability and must raise ValueError."""
    return rng.random(n) < p


@mistake("sample_bernoulli")
def negative_p_is_unchecked(p, n, rng):
    """This accepts a negative p, which is not a probability either and must raise ValueError."""
    _check(max(p, 0))
    return rng.random(n) < p


@mistake("sample_bernoulli")
def large_p_is_unchecked(p, n, rng):
    """This accepts a p above 1, which is not a probability either and must raise ValueError."""
    _check(min(p, 1))
    return rng.random(n) < p


@mistake("sample_bernoulli")
def rejects_certainty(p, n, rng):
    """This refuses p = 0 or p = 1, which are both valid probabilities."""
    if not 0 < p < 1:
        raise ValueError("p must be between 0 and 1")
    return rng.random(n) < p


@mistake("sample_bernoulli")
def one_toss_repeated(p, n, rng):
    """All the draws of a call are the same; each needs a uniform number of its own."""
    _check(p)
    return np.full(n, rng.random() < p)


@mistake("sample_bernoulli")
def exact_share_of_ones(p, n, rng):
    """This fixes how many ones there are; with independent draws that number varies by chance."""
    _check(p)
    return np.argsort(rng.random(n)) < round(p * n)


@mistake("sample_bernoulli")
def bernoulli_from_its_own_generator(p, n, rng):
    """The draws do not follow the seed of rng, which must be the only source of randomness."""
    _check(p)
    return np.random.default_rng(0).random(n) < p


@mistake("sample_bernoulli")
def bernoulli_single_draw(p, n, rng):
    """This returns a single draw; it should return an array of n of them."""
    _check(p)
    return int(rng.random() < p)


@mistake("sample_binomial")
def counts_failures(trials, p, n, rng):
    """This counts the failures; a trial succeeds with probability p, not 1 - p."""
    return (rng.random((n, trials)) > p).sum(axis=1)


@mistake("sample_binomial")
def swaps_trials_and_draws(trials, p, n, rng):
    """This returns one count for each trial; it should return n counts, each over all trials."""
    return (rng.random((n, trials)) < p).sum(axis=0)


@mistake("sample_binomial")
def one_trial_short(trials, p, n, rng):
    """Each draw is one trial short, so it can never reach the full number of successes."""
    return (rng.random((n, max(trials - 1, 0))) < p).sum(axis=1)


@mistake("sample_binomial")
def one_trial_too_many(trials, p, n, rng):
    """Each draw has one trial too many, so it can exceed the number of trials."""
    return (rng.random((n, trials + 1)) < p).sum(axis=1)


@mistake("sample_binomial")
def trials_share_one_toss(trials, p, n, rng):
    """The trials of a draw all succeed or all fail; each needs a uniform number of its own."""
    return trials * (rng.random(n) < p)


@mistake("sample_binomial")
def share_of_successes(trials, p, n, rng):
    """This gives the share of trials that succeed; a binomial draw is their number."""
    return (rng.random((n, trials)) < p).sum(axis=1) / max(trials, 1)


@mistake("sample_binomial")
def rounded_normal(trials, p, n, rng):
    """This only approximates the binomial, which shows with few trials; simulate the trials."""
    draws = trials * p + np.sqrt(trials * p * (1 - p)) * _standard_normal(n, rng)
    return np.clip(np.round(draws), 0, trials)


@mistake("sample_binomial")
def one_count_repeated(trials, p, n, rng):
    """All the draws of a call are the same; each needs trials of its own."""
    return np.full(n, (rng.random(trials) < p).sum())


@mistake("sample_binomial")
def binomial_single_draw(trials, p, n, rng):
    """This returns a single draw; it should return an array of n of them."""
    return (rng.random(trials) < p).sum()


@mistake("sample_binomial")
def binomial_from_its_own_generator(trials, p, n, rng):
    """The draws do not follow the seed of rng, which must be the only source of randomness."""
    return (np.random.default_rng(0).random((n, trials)) < p).sum(axis=1)


@mistake("sample_binomial")
def count_never_reset(trials, p, n, rng):
    """The draws only ever rise, as when the count is not set back to 0 for each of them."""
    return np.cumsum((rng.random((n, trials)) < p).sum(axis=1))


@mistake("sample_categorical")
def counts_from_one(p, n, rng):
    """Every index is one too high; indices start at 0."""
    return _index(p, rng.random(n)) + 1


@mistake("sample_categorical")
def index_before(p, n, rng):
    """Every index is one too low; take the first whose running total exceeds the uniform number."""
    return _index(p, rng.random(n)) - 1


@mistake("sample_categorical")
def ignores_probabilities(p, n, rng):
    """This makes every index equally likely; index i must have probability p[i]."""
    return (rng.random(n) * len(p)).astype(int)


@mistake("sample_categorical")
def no_running_total(p, n, rng):
    """This compares the uniform number with single probabilities, not with their running totals."""
    return np.array(
        [next((i for i in range(len(p)) if u < p[i]), len(p) - 1) for u in rng.random(n)]
    )


@mistake("sample_categorical")
def largest_weighted_uniform(p, n, rng):
    """Likely indices come up too often; each needs a stretch of 0 to 1 as long as its chance."""
    return np.argmax(rng.random((n, len(p))) * p, axis=1)


@mistake("sample_categorical")
def returns_probabilities(p, n, rng):
    """This returns the probabilities that were picked; return their indices."""
    return p[_index(p, rng.random(n))]


@mistake("sample_categorical")
def sorted_indices(p, n, rng):
    """The draws come out in order, so they are not independent; keep them as they were drawn."""
    return np.sort(_index(p, rng.random(n)))


@mistake("sample_categorical")
def categorical_one_draw_repeated(p, n, rng):
    """All the draws of a call are the same; each needs randomness of its own."""
    return np.full(n, _index(p, rng.random()))


@mistake("sample_categorical")
def categorical_from_its_own_generator(p, n, rng):
    """The draws do not follow the seed of rng, which must be the only source of randomness."""
    return _index(p, np.random.default_rng(0).random(n))


@mistake("sample_categorical")
def fresh_number_for_each_total(p, n, rng):
    """This tests each running total with a new uniform number; one draw uses just one number."""
    return np.argmax(rng.random((n, len(p))) < np.cumsum(p), axis=1)


@mistake("sample_uniform")
def stretches_by_b(a, b, n, rng):
    """This spreads the draws over a width of b; the interval's width is b - a."""
    return a + b * rng.random(n)


@mistake("sample_uniform")
def never_shifts(a, b, n, rng):
    """The draws have the right width but start at 0; they should start at a."""
    return (b - a) * rng.random(n)


@mistake("sample_uniform")
def stretches_backwards(a, b, n, rng):
    """The draws run downwards from a; they should run up to b."""
    return a + (a - b) * rng.random(n)


@mistake("sample_uniform")
def whole_numbers(a, b, n, rng):
    """This gives whole numbers only; a continuous uniform draw is any number between a and b."""
    return np.floor(a + (b - a) * rng.random(n))


@mistake("sample_uniform")
def one_number_repeated(a, b, n, rng):
    """All the draws of a call are the same; each needs a uniform number of its own."""
    return np.full(n, a + (b - a) * rng.random())


@mistake("sample_uniform")
def sorted_draws(a, b, n, rng):
    """The draws come out in order, so they are not independent; keep them as they were drawn."""
    return np.sort(a + (b - a) * rng.random(n))


@mistake("sample_uniform")
def stratified(a, b, n, rng):
    """The draws are balanced against each other; independent ones may clump by chance."""
    return a + (b - a) * (np.argsort(rng.random(n)) + rng.random(n)) / n


@mistake("sample_uniform")
def uniform_single_draw(a, b, n, rng):
    """This returns a single draw; it should return an array of n of them."""
    return a + (b - a) * rng.random()


@mistake("sample_uniform")
def uniform_from_its_own_generator(a, b, n, rng):
    """The draws do not follow the seed of rng, which must be the only source of randomness."""
    return a + (b - a) * np.random.default_rng(0).random(n)


@mistake("sample_logistic")
def applies_the_cdf(mu, s, n, rng):
    """This puts uniform numbers through the distribution function; it takes the inverse of that."""
    return 1 / (1 + np.exp(-np.clip((rng.random(n) - mu) / s, -500, 500)))


@mistake("sample_logistic")
def divides_by_scale(mu, s, n, rng):
    """This divides by the scale; a larger s must spread the draws further."""
    return mu + _logit(rng.random(n)) / s


@mistake("sample_logistic")
def ignores_scale(mu, s, n, rng):
    """The draws have scale 1 whatever s is; stretch them by s before shifting them."""
    return mu + _logit(rng.random(n))


@mistake("sample_logistic")
def ignores_location(mu, s, n, rng):
    """The draws are centred on 0 whatever mu is; shift them by mu."""
    return s * _logit(rng.random(n))


@mistake("sample_logistic")
def logistic_shifted_then_scaled(mu, s, n, rng):
    """The draws are centred on s times mu; scale first and shift afterwards."""
    return s * (mu + _logit(rng.random(n)))


@mistake("sample_logistic")
def one_sided(mu, s, n, rng):
    """This is exponential, all above mu; a logistic draw comes from the log of the odds."""
    return mu - s * np.log(1 - rng.random(n))


@mistake("sample_logistic")
def scale_as_deviation(mu, s, n, rng):
    """This makes s the standard deviation; it is the scale, and the draws spread more widely."""
    return mu + s * np.sqrt(3) / np.pi * _logit(rng.random(n))


@mistake("sample_logistic")
def decimal_logarithm(mu, s, n, rng):
    """The spread is that of base-10 logarithms; use the natural logarithm."""
    return mu + s * _logit(rng.random(n)) / np.log(10)


@mistake("sample_logistic")
def logistic_one_draw_repeated(mu, s, n, rng):
    """All the draws of a call are the same; each needs randomness of its own."""
    return np.full(n, mu + s * _logit(rng.random()))


@mistake("sample_logistic")
def logistic_from_its_own_generator(mu, s, n, rng):
    """The draws do not follow the seed of rng, which must be the only source of randomness."""
    return mu + s * _logit(np.random.default_rng(0).random(n))


@mistake("sample_logistic")
def two_uniforms_in_the_odds(mu, s, n, rng):
    """The peak is too sharp, as when the odds are made from two uniform numbers; use one twice."""
    return mu + s * np.log(rng.random(n) / (1 - rng.random(n)))


@mistake("sample_normal")
def scales_by_variance(mu, sigma, n, rng):
    """This stretches the draws by sigma squared; their standard deviation should be sigma."""
    return mu + sigma**2 * _standard_normal(n, rng)


@mistake("sample_normal")
def sigma_as_variance(mu, sigma, n, rng):
    """This treats sigma as the variance; it is the standard deviation."""
    return mu + np.sqrt(sigma) * _standard_normal(n, rng)


@mistake("sample_normal")
def normal_shifted_then_scaled(mu, sigma, n, rng):
    """The draws are centred on sigma times mu; scale first and shift afterwards."""
    return sigma * (mu + _standard_normal(n, rng))


@mistake("sample_normal")
def radius_lacks_the_two(mu, sigma, n, rng):
    """The variance is half of what it should be; check the factor 2 in the squared radius."""
    return mu + sigma * _standard_normal(n, rng) / np.sqrt(2)


@mistake("sample_normal")
def radius_lacks_the_root(mu, sigma, n, rng):
    """The tails are far too heavy, as when the squared radius is used without its square root."""
    return mu + sigma * _radius(rng.random(n)) ** 2 * np.cos(2 * np.pi * rng.random(n))


@mistake("sample_normal")
def one_uniform_for_both(mu, sigma, n, rng):
    """The draws are lopsided, as when radius and angle share a uniform number; use two."""
    u = 1 - rng.random(n)
    return mu + sigma * np.sqrt(-2 * np.log(u)) * np.cos(2 * np.pi * u)


@mistake("sample_normal")
def stretched_uniform(mu, sigma, n, rng):
    """The draws are uniform, not bell-shaped; stretching and shifting cannot change a shape."""
    return mu + sigma * rng.random(n)


@mistake("sample_normal")
def logistic_lookalike(mu, sigma, n, rng):
    """The mean and spread are right, but the shape is not normal: the tails are too heavy."""
    return mu + sigma * np.sqrt(3) / np.pi * _logit(rng.random(n))


@mistake("sample_normal")
def triangular_lookalike(mu, sigma, n, rng):
    """The mean and spread are right, but the tails are missing, as in a sum of a few uniforms."""
    return mu + sigma * np.sqrt(6) * (rng.random(n) - rng.random(n))


@mistake("sample_normal")
def sum_of_twelve(mu, sigma, n, rng):
    """This is nearly normal, but its tails are too thin, as in a sum of a dozen uniforms; use an
    exact method, such as Box-Muller."""
    return mu + sigma * (rng.random((n, 12)).sum(axis=1) - 6)


@mistake("sample_normal")
def root_of_a_negative(mu, sigma, n, rng):
    """Some draws are NaN or infinite. Check what goes into each logarithm and square root: the
    logarithm of a number below 1 is negative."""
    return mu + sigma * np.sqrt(2 * np.log(rng.random(n))) * np.cos(2 * np.pi * rng.random(n))


@mistake("sample_normal")
def drops_the_odd_draw(mu, sigma, n, rng):
    """This comes up one short when n is odd; make an extra pair and keep only n draws."""
    return mu + sigma * _standard_normal(n // 2 * 2, rng)


@mistake("sample_normal")
def mirrored_pairs(mu, sigma, n, rng):
    """The draws are balanced against each other; independent ones need not average exactly mu."""
    z = _standard_normal((n + 1) // 2, rng)
    return mu + sigma * np.concatenate([z, -z])[:n]


@mistake("sample_normal")
def normal_ignores_mu(mu, sigma, n, rng):
    """The draws are centred on 0 whatever mu is; shift them by mu."""
    return sigma * _standard_normal(n, rng)


@mistake("sample_normal")
def normal_ignores_sigma(mu, sigma, n, rng):
    """The draws have a standard deviation of 1 whatever sigma is; stretch them by sigma."""
    return mu + _standard_normal(n, rng)


@mistake("sample_normal")
def normal_from_its_own_generator(mu, sigma, n, rng):
    """The draws do not follow the seed of rng, which must be the only source of randomness."""
    return mu + sigma * _standard_normal(n, np.random.default_rng(0))


@mistake("monte_carlo")
def deviation_over_n(f, samples):
    """The standard deviation here divides by n; the standard error needs the one over n - 1."""
    return np.mean(f(samples)), np.std(f(samples)) / np.sqrt(len(samples))


@mistake("monte_carlo")
def deviation_as_error(f, samples):
    """This gives the spread of single values; their mean varies less, by the square root of n."""
    return np.mean(f(samples)), np.std(f(samples), ddof=1)


@mistake("monte_carlo")
def error_over_n(f, samples):
    """This divides the standard deviation by n; the error shrinks only with the root of n."""
    return np.mean(f(samples)), np.std(f(samples), ddof=1) / len(samples)


@mistake("monte_carlo")
def variance_for_deviation(f, samples):
    """This uses the variance where the standard error needs the standard deviation."""
    return np.mean(f(samples)), np.var(f(samples), ddof=1) / np.sqrt(len(samples))


@mistake("monte_carlo")
def squared_error(f, samples):
    """This gives the variance of the estimate; the standard error is its square root."""
    return np.mean(f(samples)), np.var(f(samples), ddof=1) / len(samples)


@mistake("monte_carlo")
def corrects_twice(f, samples):
    """This uses n - 1 twice; it belongs in the standard deviation, but the root is that of n."""
    return np.mean(f(samples)), np.std(f(samples), ddof=1) / np.sqrt(len(samples) - 1)


@mistake("monte_carlo")
def spread_of_samples(f, samples):
    """This measures the spread of the samples; the error depends on that of the values of f."""
    return np.mean(f(samples)), np.std(samples, ddof=1) / np.sqrt(len(samples))


@mistake("monte_carlo")
def function_of_the_mean(f, samples):
    """This applies f to the mean of the samples; apply f first, and average afterwards."""
    return f(np.mean(samples)), np.std(f(samples), ddof=1) / np.sqrt(len(samples))


@mistake("monte_carlo")
def truncates_values(f, samples):
    """With integer samples the values of f lose their fractions; keep them as floats."""
    values = np.zeros_like(samples)
    values[:] = f(samples)
    return np.mean(values), np.std(values, ddof=1) / np.sqrt(len(samples))


@mistake("estimator_bias")
def truth_minus_estimate(estimator, S, truth):
    """The sign is reversed; the bias is the average estimate minus the truth."""
    return truth - np.mean([estimator(row) for row in S])


@mistake("estimator_bias")
def size_of_bias(estimator, S, truth):
    """This drops the sign; an estimator that falls short has a negative bias."""
    return abs(np.mean([estimator(row) for row in S]) - truth)


@mistake("estimator_bias")
def mean_absolute_error(estimator, S, truth):
    """This averages the sizes of the errors; in a bias, errors in opposite directions cancel."""
    return np.mean([abs(estimator(row) - truth) for row in S])


@mistake("estimator_bias")
def mean_squared_error(estimator, S, truth):
    """This is the mean squared error; the bias averages the errors without squaring them."""
    return np.mean([(estimator(row) - truth) ** 2 for row in S])


@mistake("estimator_bias")
def estimates_from_columns(estimator, S, truth):
    """This gives the estimator the columns of S; each sample is a row."""
    return np.mean([estimator(column) for column in S.T]) - truth


@mistake("estimator_bias")
def pools_the_samples(estimator, S, truth):
    """This makes one estimate from all of S; make one from each row, and average those."""
    return estimator(S.ravel()) - truth


@mistake("estimator_bias")
def forgets_the_truth(estimator, S, truth):
    """This is the average estimate; the bias is how far that lies from the truth."""
    return np.mean([estimator(row) for row in S])


@mistake("estimator_bias")
def ignores_the_estimator(estimator, S, truth):
    """This always uses the sample mean; call the estimator that is passed in."""
    return np.mean(S) - truth
