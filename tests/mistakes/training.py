import numpy as np

from autograder.testing import mistake
from solutions.training import fit_ridge, k_folds, logistic_loss

# A mistake takes its exercise's name, so it reaches the solution by another.
right_loss, right_folds = logistic_loss, k_folds


def refuse(condition):
    if condition:
        raise ValueError


# fit_ridge


def penalised(A, y, diagonal):
    return np.linalg.solve(A.T @ A + diagonal * np.eye(A.shape[1]), A.T @ y)


def ridge_with(X, y, diagonal):
    w = penalised(X - X.mean(axis=0), y, diagonal)
    return w, np.mean(y - X @ w)


@mistake("fit_ridge")
def penalty_against_the_sum(X, y, lam):
    """The penalty is N times too weak: the loss is a mean, so the diagonal gains N times lam."""
    return ridge_with(X, y, lam)


@mistake("fit_ridge")
def penalty_doubled(X, y, lam):
    """The penalty is twice too strong: both terms' derivatives have a factor 2, which cancels."""
    return ridge_with(X, y, 2 * len(X) * lam)


@mistake("fit_ridge")
def no_penalty(X, y, lam):
    """This is plain least squares; lam has no effect on it."""
    return ridge_with(X, y, 0)


@mistake("fit_ridge")
def penalises_the_intercept(X, y, lam):
    """This shrinks the intercept too; only the weights are penalised."""
    fitted = penalised(np.column_stack([X, np.ones(len(X))]), y, len(X) * lam)
    return fitted[:-1], fitted[-1]


@mistake("fit_ridge")
def ridge_not_centred(X, y, lam):
    """The weights are fitted with no intercept; subtract the column means from X first."""
    w = penalised(X, y, len(X) * lam)
    return w, np.mean(y - X @ w)


@mistake("fit_ridge")
def penalty_everywhere(X, y, lam):
    """This adds the penalty to every entry of the matrix; it belongs on the diagonal only."""
    A = X - X.mean(axis=0)
    w = np.linalg.solve(A.T @ A + len(X) * lam, A.T @ y)
    return w, np.mean(y - X @ w)


@mistake("fit_ridge")
def ridge_intercept_is_mean(X, y, lam):
    """The mean of y is the fit's height at the mean row; the intercept is its height at 0."""
    return ridge_with(X, y, len(X) * lam)[0], y.mean()


# The textbook's formula has lam alone on the diagonal, so that slip often comes with another.


@mistake("fit_ridge")
def weak_and_not_centred(X, y, lam):
    """Two slips: X needs its column means taken off, and the diagonal gains N times lam."""
    w = penalised(X, y, lam)
    return w, np.mean(y - X @ w)


@mistake("fit_ridge")
def weak_and_no_intercept(X, y, lam):
    """Two slips: no intercept is fitted, so centre X first; and the diagonal gains N times lam."""
    return penalised(X, y, lam), 0.0


@mistake("fit_ridge")
def weak_and_penalised_intercept(X, y, lam):
    """Two slips: the intercept must not be penalised, and the diagonal gains N times lam."""
    fitted = penalised(np.column_stack([X, np.ones(len(X))]), y, lam)
    return fitted[:-1], fitted[-1]


@mistake("fit_ridge")
def weak_and_intercept_is_mean(X, y, lam):
    """Two slips: the intercept is not the mean of y, and the diagonal gains N times lam."""
    return ridge_with(X, y, lam)[0], y.mean()


@mistake("fit_ridge")
def weak_and_one_mean(X, y, lam):
    """Two slips: each column needs its own mean taken off, and the diagonal gains N times lam."""
    w = penalised(X - X.mean(), y - y.mean(), lam)
    return w, np.mean(y - X @ w)


@mistake("fit_ridge")
def weak_and_everywhere(X, y, lam):
    """Two slips: the penalty belongs on the diagonal only, and there it is N times lam."""
    A = X - X.mean(axis=0)
    w = np.linalg.solve(A.T @ A + lam, A.T @ y)
    return w, np.mean(y - X @ w)


# logistic_loss


@mistake("logistic_loss")
def loss_without_penalty(X, y, w, b, lam):
    """The derivatives are right, but the loss leaves out the penalty."""
    return right_loss(X, y, w, b, 0)[0], *right_loss(X, y, w, b, lam)[1:]


@mistake("logistic_loss")
def dw_without_penalty(X, y, w, b, lam):
    """dw leaves out the slope of the penalty."""
    return right_loss(X, y, w, b, lam)[0], *right_loss(X, y, w, b, 0)[1:]


@mistake("logistic_loss")
def penalty_slope_halved(X, y, w, b, lam):
    """The penalty's share of dw is half its size: differentiating a square brings down a 2."""
    return right_loss(X, y, w, b, lam)[0], *right_loss(X, y, w, b, lam / 2)[1:]


@mistake("logistic_loss")
def derivatives_of_the_sum(X, y, w, b, lam):
    """The derivatives sum over the examples; the loss is a mean, so they are means too."""
    _, dw, db = right_loss(X, y, w, b, 0)
    return right_loss(X, y, w, b, lam)[0], len(X) * dw + 2 * lam * w, len(X) * db


@mistake("logistic_loss")
def label_minus_probability(X, y, w, b, lam):
    """The errors have the wrong sign: a cost's slope for its score is p - y."""
    _, dw, db = right_loss(X, y, w, b, 0)
    return right_loss(X, y, w, b, lam)[0], 2 * lam * w - dw, -db


@mistake("logistic_loss")
def log_likelihood(X, y, w, b, lam):
    """The costs have the wrong sign: a probability's logarithm is negative, so negate it."""
    return lam * w @ w - right_loss(X, y, w, b, 0)[0], *right_loss(X, y, w, b, lam)[1:]


@mistake("logistic_loss")
def intercept_in_the_penalty(X, y, w, b, lam):
    """This penalises b too; only the weights are penalised."""
    loss, dw, db = right_loss(X, y, w, b, lam)
    return loss + lam * b**2, dw, db + 2 * lam * b


@mistake("logistic_loss")
def logarithm_of_the_probability(X, y, w, b, lam):
    """The loss is wrong for very large scores, where p rounds to 0 or 1 and e^z overflows. Find
    the cost from z itself, with np.logaddexp."""
    p = 1 / (1 + np.exp(-(X @ w + b)))
    cost = -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))
    return cost + lam * w @ w, *right_loss(X, y, w, b, lam)[1:]


# fit_logistic


def descend(X, y, lam, rate, steps, start=0.0, rate_for_b=1):
    w, b = np.full(X.shape[1], start), 0.0
    for _ in range(steps):
        slopes = logistic_loss(X, y, w, b, lam)
        w, b = w - rate * slopes[1], b - rate_for_b * rate * slopes[2]
    return w, b


@mistake("fit_logistic")
def logistic_climbs(X, y, lam, rate, steps):
    """This climbs the loss: the gradient points uphill, so step against it."""
    return descend(X, y, lam, -rate, steps)


@mistake("fit_logistic")
def logistic_ignores_lam(X, y, lam, rate, steps):
    """This descends the loss without its penalty; pass lam on."""
    return descend(X, y, 0, rate, steps)


@mistake("fit_logistic")
def intercept_never_moves(X, y, lam, rate, steps):
    """b stays at 0; it must take a step whenever w does."""
    return descend(X, y, lam, rate, steps, rate_for_b=0)


@mistake("fit_logistic")
def logistic_one_step_fewer(X, y, lam, rate, steps):
    """This takes one step too few; the start does not count as a step."""
    return descend(X, y, lam, rate, steps - 1)


@mistake("fit_logistic")
def logistic_one_step_only(X, y, lam, rate, steps):
    """This gets only one step from the start; each step must go on from the last one's end."""
    return descend(X, y, lam, rate, min(steps, 1))


@mistake("fit_logistic")
def logistic_starts_at_one(X, y, lam, rate, steps):
    """This starts with the weights at 1; they should start at 0."""
    return descend(X, y, lam, rate, steps, start=1.0)


@mistake("fit_logistic")
def b_after_w(X, y, lam, rate, steps):
    """b is updated from the new w; find both derivatives before changing either parameter."""
    w, b = np.zeros(X.shape[1]), 0
    for _ in range(steps):
        w -= rate * logistic_loss(X, y, w, b, lam)[1]
        b -= rate * logistic_loss(X, y, w, b, lam)[2]
    return w, b


# minibatches


def cut(rows, size):
    return np.split(rows, range(size, len(rows), size))


@mistake("minibatches")
def never_shuffles(n, size, rng):
    """The rows stay in order. rng.permutation returns a shuffled copy, which you must keep."""
    return cut(np.arange(n), size)


@mistake("minibatches")
def drops_the_rest(n, size, rng):
    """The rows that do not fill a batch are dropped; they make a last, smaller batch."""
    return cut(rng.permutation(n), size)[: n // size]


@mistake("minibatches")
def empty_last_batch(n, size, rng):
    """When size divides n, this ends with an empty batch; stop once the rows are used up."""
    return np.split(rng.permutation(n), range(size, n + 1, size))


@mistake("minibatches")
def size_as_count(n, size, rng):
    """This makes `size` batches; `size` is the number of rows in each."""
    return np.array_split(rng.permutation(n), size)


@mistake("minibatches")
def evens_out(n, size, rng):
    """This evens out the batches' sizes; all but the last must hold exactly `size` rows."""
    return np.array_split(rng.permutation(n), -(-n // size))


@mistake("minibatches")
def spreads_the_rest(n, size, rng):
    """This spreads the spare rows over the batches; they make a last, smaller batch instead."""
    return np.array_split(rng.permutation(n), n // size)


@mistake("minibatches")
def with_replacement(n, size, rng):
    """Some rows come twice and others never; shuffle all of them once, and cut that up."""
    return cut(rng.integers(0, n, n), size)


@mistake("minibatches")
def shuffles_whole_batches(n, size, rng):
    """The same neighbouring rows always share a batch; shuffle the rows before you cut."""
    batches = cut(np.arange(n), size)
    return [batches[i] for i in rng.permutation(n // size)] + batches[n // size :]


@mistake("minibatches")
def own_generator(n, size, rng):
    """The batches do not follow the seed of rng, which must be the only source of randomness."""
    return cut(np.random.default_rng(0).permutation(n), size)


# sgd_epoch


def step(X, y, w, b, rate):
    slopes = logistic_loss(X, y, w, b, 0)
    return w - rate * slopes[1], b - rate * slopes[2]


def run_epoch(X, y, w, b, batches, rate_for):
    for batch in batches:
        w, b = step(X[batch], y[batch], w, b, rate_for(batch))
    return w, b


@mistake("sgd_epoch")
def every_step_on_all_rows(X, y, w, b, rate, batches):
    """Every step uses all the rows; each should use only those of its batch."""
    return run_epoch(X, y, w, b, [slice(None)] * len(batches), lambda batch: rate)


@mistake("sgd_epoch")
def first_batch_only(X, y, w, b, rate, batches):
    """This stops after the first batch; return only when the loop has finished."""
    return run_epoch(X, y, w, b, batches[:1], lambda batch: rate)


@mistake("sgd_epoch")
def last_batch_only(X, y, w, b, rate, batches):
    """Only the last batch has any effect; each step must go on from the one before."""
    return run_epoch(X, y, w, b, batches[-1:], lambda batch: rate)


@mistake("sgd_epoch")
def epoch_from_zero(X, y, w, b, rate, batches):
    """This starts from zero; it should start from the w and b that it is given."""
    return run_epoch(X, y, 0 * w, 0, batches, lambda batch: rate)


@mistake("sgd_epoch")
def averages_over_all_rows(X, y, w, b, rate, batches):
    """Each gradient is divided by the number of all the rows; divide by its batch's size."""
    return run_epoch(X, y, w, b, batches, lambda batch: rate * len(batch) / len(X))


@mistake("sgd_epoch")
def assumes_equal_batches(X, y, w, b, rate, batches):
    """This is wrong when the batches differ in size; take each mean over its own batch."""
    return run_epoch(X, y, w, b, batches, lambda batch: rate * len(batch) / len(batches[0]))


@mistake("sgd_epoch")
def moves_w_itself(X, y, w, b, rate, batches):
    """This changes the caller's w, as subtracting in place does; make a new array instead."""
    w[:], b = run_epoch(X, y, w, b, batches, lambda batch: rate)
    return w, b


# momentum_descent


def roll(grad, x, rate, beta, steps, weight=1):
    v = 0
    for _ in range(steps):
        v = beta * v + weight * grad(x)
        x = x - rate * v
    return x


@mistake("momentum_descent")
def averages_the_gradients(grad, start, rate, beta, steps):
    """This scales the gradient by 1 - beta, as Adam does; here the velocity gains all of it."""
    return roll(grad, start, rate, beta, steps, weight=1 - beta)


@mistake("momentum_descent")
def forgets_the_velocity(grad, start, rate, beta, steps):
    """This is plain descent: the velocity must last from step to step, and move the point."""
    return roll(grad, start, rate, 0, steps)


@mistake("momentum_descent")
def no_friction(grad, start, rate, beta, steps):
    """The old velocity is kept whole; multiply it by beta before adding the gradient."""
    return roll(grad, start, rate, 1, steps)


@mistake("momentum_descent")
def momentum_climbs(grad, start, rate, beta, steps):
    """This climbs: the velocity is a sum of gradients, so step against it."""
    return roll(grad, start, -rate, beta, steps)


@mistake("momentum_descent")
def moves_by_the_old_velocity(grad, start, rate, beta, steps):
    """The point moves by the old velocity; update the velocity first."""
    x, v = start, 0
    for _ in range(steps):
        x, v = x - rate * v, beta * v + grad(x)
    return x


@mistake("momentum_descent")
def gradient_at_the_start(grad, start, rate, beta, steps):
    """Every step uses the gradient at the start; find it afresh at each new point."""
    return roll(lambda x: grad(start), start, rate, beta, steps)


@mistake("momentum_descent")
def rolls_in_integers(grad, start, rate, beta, steps):
    """This fails when start holds integers: its copies and zeros_like do too, so use floats."""
    x, v = start.copy(), np.zeros_like(start)
    for _ in range(steps):
        v = beta * v + grad(x)
        x -= rate * v
    return x


# adam


def plain_step(m, v, eps):
    return m / (v**0.5 + eps)


def run_adam(grad, x, rate, counts, beta1, beta2, eps, move=plain_step, keep=False):
    """`counts` holds the t of each step."""
    m = v = 0
    for t in counts:
        g = grad(x)
        m, v = m + (1 - beta1) * (g - m), v + (1 - beta2) * (g * g - v)
        corrected = m / (1 - beta1**t), v / (1 - beta2**t)
        x = x - rate * move(*corrected, eps)
        if keep:
            m, v = corrected
    return x


@mistake("adam")
def no_correction(grad, start, rate, steps, beta1=0.9, beta2=0.999, eps=1e-8):
    """This moves by m and v themselves; correct them first, to m_hat and v_hat."""
    return run_adam(grad, start, rate, [np.inf] * steps, beta1, beta2, eps)


@mistake("adam")
def correction_without_t(grad, start, rate, steps, beta1=0.9, beta2=0.999, eps=1e-8):
    """Every step is corrected as if it were the first; raise each beta to the step's number."""
    return run_adam(grad, start, rate, [1] * steps, beta1, beta2, eps)


@mistake("adam")
def correction_by_the_total(grad, start, rate, steps, beta1=0.9, beta2=0.999, eps=1e-8):
    """The corrections use the total number of steps; t is the number of the current one."""
    return run_adam(grad, start, rate, [steps] * steps, beta1, beta2, eps)


@mistake("adam")
def adam_one_step_fewer(grad, start, rate, steps, beta1=0.9, beta2=0.999, eps=1e-8):
    """This takes one step too few: t runs from 1 up to and including `steps`."""
    return run_adam(grad, start, rate, range(1, steps), beta1, beta2, eps)


@mistake("adam")
def keeps_the_corrected(grad, start, rate, steps, beta1=0.9, beta2=0.999, eps=1e-8):
    """The corrected averages overwrite m and v; the next step needs the uncorrected ones."""
    return run_adam(grad, start, rate, range(1, steps + 1), beta1, beta2, eps, keep=True)


@mistake("adam")
def eps_under_the_root(grad, start, rate, steps, beta1=0.9, beta2=0.999, eps=1e-8):
    """eps is under the square root; add it after taking the root."""
    counts = range(1, steps + 1)
    return run_adam(
        grad, start, rate, counts, beta1, beta2, eps, lambda m, v, e: m / (v + e) ** 0.5
    )


@mistake("adam")
def no_root(grad, start, rate, steps, beta1=0.9, beta2=0.999, eps=1e-8):
    """This divides by v_hat itself; divide by its square root."""
    counts = range(1, steps + 1)
    return run_adam(grad, start, rate, counts, beta1, beta2, eps, lambda m, v, e: m / (v + e))


@mistake("adam")
def fixed_betas(grad, start, rate, steps, beta1=0.9, beta2=0.999, eps=1e-8):
    """This always uses the usual beta1 and beta2; use the ones that it is given."""
    return run_adam(grad, start, rate, range(1, steps + 1), 0.9, 0.999, eps)


# k_folds


def paired(n, folds):
    return [([row for row in range(n) if row not in fold], fold) for fold in folds]


def runs(n, k, cuts):
    refuse(k < 2 or k > n)
    return paired(n, np.split(np.arange(n), cuts))


@mistake("k_folds")
def validation_first(n, k):
    """Each pair is swapped: the training rows come first, then the fold."""
    return [pair[::-1] for pair in right_folds(n, k)]


@mistake("k_folds")
def leftover_never_validated(n, k):
    """When k does not divide n, the last rows are in no fold; the first folds take one more."""
    return runs(n, k, n // k * np.arange(1, k + 1))[:k]


@mistake("k_folds")
def leftover_in_the_last_fold(n, k):
    """All the spare rows go to the last fold; give one to each of the first folds instead."""
    return runs(n, k, n // k * np.arange(1, k))


@mistake("k_folds")
def larger_folds_later(n, k):
    """The folds' sizes are right, but the larger ones must come first."""
    return runs(n, k, n * np.arange(1, k) // k)


@mistake("k_folds")
def dealt_like_cards(n, k):
    """This deals the rows out in turn; each fold should be a run of neighbouring rows."""
    refuse(k < 2 or k > n)
    return paired(n, [np.arange(first, n, k) for first in range(k)])


@mistake("k_folds")
def trains_on_everything(n, k):
    """The training rows include the fold; they must be all the other rows."""
    return [(np.arange(n), fold) for _, fold in right_folds(n, k)]


@mistake("k_folds")
def k_unchecked(n, k):
    """Fewer than 2 folds, or more folds than rows, must raise ValueError."""
    return paired(n, np.array_split(np.arange(n), k))


@mistake("k_folds")
def refuses_the_ends(n, k):
    """This fails for 2 folds of 2 rows; both k = 2 and k = n are allowed."""
    refuse(k == n)
    return right_folds(n, k)


# cross_validate


def squared_misses(X, y, lam, pairs, intercept=1, penalty=0):
    found = []
    for fitted, judged in pairs:
        w, b = fit_ridge(X[fitted], y[fitted], lam)
        found.append(np.square(y[judged] - X[judged] @ w - intercept * b) + penalty * w @ w)
    return found


def mean_of_means(parts):
    return np.mean([part.mean() for part in parts])


@mistake("cross_validate")
def fits_on_all_rows(X, y, lam, k):
    """The fit sees the validation rows too, which flatters it; fit on the training rows alone."""
    pairs = [(slice(None), fold) for _, fold in k_folds(len(X), k)]
    return mean_of_means(squared_misses(X, y, lam, pairs))


@mistake("cross_validate")
def judges_the_training_rows(X, y, lam, k):
    """This is the error on the training rows; measure it on the validation rows."""
    pairs = [(rest, rest) for rest, _ in k_folds(len(X), k)]
    return mean_of_means(squared_misses(X, y, lam, pairs))


@mistake("cross_validate")
def roles_swapped(X, y, lam, k):
    """This fits on the fold and judges on the rest; it should be the other way round."""
    return mean_of_means(squared_misses(X, y, lam, [pair[::-1] for pair in k_folds(len(X), k)]))


@mistake("cross_validate")
def predicts_without_b(X, y, lam, k):
    """The predictions leave out the intercept."""
    return mean_of_means(squared_misses(X, y, lam, k_folds(len(X), k), intercept=0))


@mistake("cross_validate")
def adds_the_penalty(X, y, lam, k):
    """This adds the penalty to each error; the penalty is for fitting, not for judging."""
    return mean_of_means(squared_misses(X, y, lam, k_folds(len(X), k), penalty=lam))


@mistake("cross_validate")
def sums_the_folds(X, y, lam, k):
    """This is the sum of the folds' errors; their mean is wanted."""
    return k * mean_of_means(squared_misses(X, y, lam, k_folds(len(X), k)))


@mistake("cross_validate")
def pools_the_rows(X, y, lam, k):
    """This averages over all the rows, so larger folds count more; average each fold first."""
    return np.concatenate(squared_misses(X, y, lam, k_folds(len(X), k))).mean()


# precision_recall


def shares(truth, flagged, if_none=1):
    return truth[flagged].mean() if flagged.any() else if_none, flagged[truth == 1].mean()


@mistake("precision_recall")
def recall_first(truth, scores, threshold):
    """The two are swapped: precision divides by the number flagged, and comes first."""
    return shares(truth, scores >= threshold)[::-1]


@mistake("precision_recall")
def strictly_above(truth, scores, threshold):
    """A score that equals the threshold is not flagged; it should be."""
    return shares(truth, scores > threshold)


@mistake("precision_recall")
def always_a_half(truth, scores, threshold):
    """This always flags from 0.5 up; use the threshold that it is given."""
    return shares(truth, scores >= 0.5)


@mistake("precision_recall")
def flags_the_low_scores(truth, scores, threshold):
    """This flags the low scores; flag those at or above the threshold."""
    return shares(truth, scores < threshold)


@mistake("precision_recall")
def accuracy_as_precision(truth, scores, threshold):
    """The first number is the accuracy; precision looks only at the flagged examples."""
    flagged = scores >= threshold
    return np.mean(flagged == truth), shares(truth, flagged)[1]


@mistake("precision_recall")
def nothing_flagged(truth, scores, threshold):
    """This fails when nothing is flagged; the precision is then 1, and the recall 0."""
    return shares(truth, scores >= threshold, if_none=0)
