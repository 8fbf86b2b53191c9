from collections import Counter

import numpy as np

from autograder.testing import mistake


def cut(X, y, order, n_test):
    test, train = order[:n_test], order[n_test:]
    return X[train], X[test], y[train], y[test]


@mistake("train_test_split")
def never_shuffles(X, y, n_test, rng):
    """This always holds out the same block of rows; use rng to shuffle before you cut."""
    return cut(X, y, np.arange(len(X)), n_test)


@mistake("train_test_split")
def shuffles_apart(X, y, n_test, rng):
    """Rows and labels part company; pick both with one and the same random order."""
    return cut(rng.permutation(X), rng.permutation(y), np.arange(len(X)), n_test)


@mistake("train_test_split")
def with_replacement(X, y, n_test, rng):
    """Some rows are repeated and others lost; draw the rows without replacement."""
    return cut(X, y, rng.integers(0, len(X), len(X)), n_test)


@mistake("train_test_split")
def repeats_test_rows(X, y, n_test, rng):
    """The test rows can repeat, which leaves too many to train on; draw without replacement."""
    test = rng.choice(len(X), n_test)
    return np.delete(X, test, axis=0), X[test], np.delete(y, test), y[test]


@mistake("train_test_split")
def other_randomness(X, y, n_test, rng):
    """The same seed gives different splits; take all your randomness from rng."""
    return cut(X, y, np.random.default_rng().permutation(len(X)), n_test)


@mistake("train_test_split")
def own_seed(X, y, n_test, rng):
    """Every seed gives the same split; shuffle with the rng that you are given."""
    return cut(X, y, np.random.default_rng(42).permutation(len(X)), n_test)


@mistake("train_test_split")
def random_block(X, y, n_test, rng):
    """This holds out a run of neighbouring rows; any set of rows must be equally likely."""
    return cut(X, y, np.roll(np.arange(len(X)), rng.integers(len(X))), n_test)


@mistake("train_test_split")
def parts_swapped(X, y, n_test, rng):
    """The training part gets n_test rows; n_test is the size of the test part."""
    return cut(X, y, rng.permutation(len(X)), len(X) - n_test)


@mistake("train_test_split")
def training_pair_first(X, y, n_test, rng):
    """The results are out of order; both parts of X come first, then both parts of y."""
    X_train, X_test, y_train, y_test = cut(X, y, rng.permutation(len(X)), n_test)
    return X_train, y_train, X_test, y_test


@mistake("train_test_split")
def counts_from_the_end(X, y, n_test, rng):
    """With n_test = 0 every row is held out; counting back from the end fails, as -0 is 0."""
    order = rng.permutation(len(X))
    train, test = order[:-n_test], order[-n_test:]
    return X[train], X[test], y[train], y[test]


def matches(truth, predicted):
    if len(truth) != len(predicted):
        raise ValueError
    return truth == predicted


@mistake("accuracy")
def counts(truth, predicted):
    """This counts the matches; divide by the length to get a share."""
    return matches(truth, predicted).sum()


@mistake("accuracy")
def percent(truth, predicted):
    """This is a percentage; the share runs from 0 to 1."""
    return 100 * matches(truth, predicted).mean()


@mistake("accuracy")
def error_rate(truth, predicted):
    """This is the share that disagree; accuracy is the share that agree."""
    return 1 - matches(truth, predicted).mean()


@mistake("accuracy")
def broadcasts(truth, predicted):
    """NumPy stretches an array of length 1 without complaint; compare the lengths yourself."""
    return np.mean(truth == predicted)


@mistake("accuracy")
def stops_at_the_shorter(truth, predicted):
    """This stops at the end of the shorter array; different lengths must raise ValueError."""
    return sum(a == b for a, b in zip(truth, predicted)) / len(truth)


@mistake("accuracy")
def subtracts_labels(truth, predicted):
    """This measures how far apart the labels are; only whether they are equal matters."""
    matches(truth, predicted)
    return 1 - np.abs(truth - predicted).mean()


def tally(rows, columns, size):
    table = np.zeros((size, size), dtype=int)
    np.add.at(table, (rows, columns), 1)
    return table


@mistake("confusion_matrix")
def rows_are_predictions(truth, predicted, classes):
    """This has the predictions in the rows; the rows are the true classes."""
    return tally(predicted, truth, classes)


@mistake("confusion_matrix")
def counts_each_cell_once(truth, predicted, classes):
    """No cell rises above 1; a pair that occurs several times must be counted each time."""
    table = np.zeros((classes, classes), dtype=int)
    table[truth, predicted] += 1
    return table


@mistake("confusion_matrix")
def size_from_the_labels(truth, predicted, classes):
    """This takes its size from the labels that occur; the size is given by classes."""
    return tally(truth, predicted, max(truth.max(), predicted.max()) + 1)


@mistake("confusion_matrix")
def labels_from_one(truth, predicted, classes):
    """This counts labels from 1, so class 0 lands last; labels start at 0."""
    return tally(truth - 1, predicted - 1, classes)


@mistake("confusion_matrix")
def shares(truth, predicted, classes):
    """These are shares of all the examples; the matrix holds plain counts."""
    return tally(truth, predicted, classes) / len(truth)


@mistake("confusion_matrix")
def shared_rows(truth, predicted, classes):
    """Every row holds the same totals; each true class needs a separate row of its own."""
    table = [[0] * classes] * classes
    for actual, guess in zip(truth, predicted):
        table[actual][guess] += 1
    return table


def euclidean(A, B):
    return np.linalg.norm(A[:, None] - B[None], axis=2)


def manhattan(A, B):
    return np.abs(A[:, None] - B[None]).sum(axis=2)


def vote(y, gaps, keep, winner=lambda labels: np.bincount(labels).argmax()):
    return np.array([winner(y[np.argsort(row)[keep]]) for row in gaps])


@mistake("knn_predict")
def tie_to_the_nearest(X, y, Q, k):
    """A tied vote goes to the label met first; it must go to the smallest label."""
    return vote(y, euclidean(Q, X), slice(k), lambda labels: Counter(labels).most_common(1)[0][0])


@mistake("knn_predict")
def tie_to_the_largest(X, y, Q, k):
    """A tied vote goes to the largest label; it must go to the smallest."""
    return vote(y, euclidean(Q, X), slice(k), lambda v: max((list(v).count(a), a) for a in v)[1])


@mistake("knn_predict")
def only_the_nearest(X, y, Q, k):
    """This takes the label of the single nearest row; all k neighbours vote."""
    return vote(y, euclidean(Q, X), slice(1))


@mistake("knn_predict")
def farthest_vote(X, y, Q, k):
    """This asks the k farthest rows; the nearest have the smallest distances."""
    return vote(y, euclidean(Q, X), slice(-k, None))


@mistake("knn_predict")
def skips_the_nearest_vote(X, y, Q, k):
    """This leaves out the nearest row; it is the first of the k neighbours."""
    return vote(y, euclidean(Q, X), slice(1, k + 1))


@mistake("knn_predict")
def one_vote_too_many(X, y, Q, k):
    """This asks k + 1 neighbours; exactly k vote."""
    return vote(y, euclidean(Q, X), slice(k + 1))


@mistake("knn_predict")
def averages_labels(X, y, Q, k):
    """This averages the labels; they are names, so take the commonest."""
    return vote(y, euclidean(Q, X), slice(k), lambda labels: round(labels.mean()))


@mistake("knn_predict")
def position_of_the_winner(X, y, Q, k):
    """This returns the winner's position among the labels present, not the label itself."""
    return vote(
        y, euclidean(Q, X), slice(k), lambda v: np.unique(v, return_counts=True)[1].argmax()
    )


@mistake("knn_predict")
def manhattan_vote(X, y, Q, k):
    """This adds up absolute differences; Euclidean distance adds up their squares."""
    return vote(y, manhattan(Q, X), slice(k))


@mistake("knn_predict")
def averages_labels_rounding_up(X, y, Q, k):
    """This averages the labels; they are names, so take the commonest."""
    return vote(y, euclidean(Q, X), slice(k), lambda labels: int(labels.mean() + 0.5))


@mistake("knn_predict")
def averages_labels_rounding_down(X, y, Q, k):
    """This averages the labels; they are names, so take the commonest."""
    return vote(y, euclidean(Q, X), slice(k), lambda labels: int(labels.mean()))


@mistake("knn_predict")
def averages_labels_unrounded(X, y, Q, k):
    """This averages the labels; they are names, so take the commonest."""
    return vote(y, euclidean(Q, X), slice(k), lambda labels: labels.mean())


@mistake("linear_classify")
def sign_of_zero(X, w, b):
    """A score of exactly 0 gives 0, which is no class; it must give +1."""
    return np.sign(X @ w + b)


@mistake("linear_classify")
def strict_boundary(X, w, b):
    """A score of exactly 0 gives -1; the boundary belongs to +1."""
    return np.where(X @ w + b > 0, 1, -1)


@mistake("linear_classify")
def zero_and_one(X, w, b):
    """This labels the negative side 0 or False; the two classes are +1 and -1."""
    return (X @ w + b >= 0).astype(int)


@mistake("linear_classify")
def no_bias(X, w, b):
    """This leaves b out of the score."""
    return np.where(X @ w >= 0, 1, -1)


@mistake("linear_classify")
def subtracts_the_bias(X, w, b):
    """This subtracts b, or treats it as a threshold; b is added to the score."""
    return np.where(X @ w - b >= 0, 1, -1)


@mistake("linear_classify")
def returns_scores(X, w, b):
    """These are the scores; turn each into +1 or -1."""
    return X @ w + b


@mistake("linear_classify")
def adds_bias_in_place(X, w, b):
    """This fails when integer arrays meet floats, as adding in place does; build a float array."""
    scores = X @ w
    scores += b
    return np.where(scores >= 0, 1, -1)


def hinge(X, y, w, b, counts=lambda margin: margin < 1):
    """The mean hinge loss and its gradient, with no penalty."""
    margin = y * (X @ w + b)
    dscores = -y * counts(margin) / len(X)
    return np.maximum(0, 1 - margin).mean(), X.T @ dscores, dscores.sum()


def penalized(parts, w, lam):
    loss, dw, db = parts
    return loss + lam * (w @ w), dw + 2 * lam * w, db


@mistake("svm_loss")
def penalty_slope_halved(X, y, w, b, lam):
    """The penalty's part of dw is half its size; the derivative of a square has a factor of 2."""
    loss, dw, db = hinge(X, y, w, b)
    return loss + lam * (w @ w), dw + lam * w, db


@mistake("svm_loss")
def penalty_not_in_gradient(X, y, w, b, lam):
    """The penalty is in the loss but not in dw; it depends on w too."""
    loss, dw, db = hinge(X, y, w, b)
    return loss + lam * (w @ w), dw, db


@mistake("svm_loss")
def penalty_halved(X, y, w, b, lam):
    """This uses half of lam; the penalty here has no factor of one half."""
    return penalized(hinge(X, y, w, b), w, lam / 2)


@mistake("svm_loss")
def penalty_not_squared(X, y, w, b, lam):
    """The loss penalises the length of w; the penalty is on the squared length."""
    loss, dw, db = hinge(X, y, w, b)
    return loss + lam * np.linalg.norm(w), dw + 2 * lam * w, db


@mistake("svm_loss")
def penalizes_the_bias(X, y, w, b, lam):
    """This penalises b as well; only w is penalised."""
    loss, dw, db = penalized(hinge(X, y, w, b), w, lam)
    return loss + lam * b**2, dw, db + 2 * lam * b


@mistake("svm_loss")
def sums_the_hinges(X, y, w, b, lam):
    """This adds up the hinge terms; the loss and its gradient take their mean."""
    return penalized([len(X) * part for part in hinge(X, y, w, b)], w, lam)


@mistake("svm_loss")
def sums_the_gradient(X, y, w, b, lam):
    """The loss is a mean but the gradient is a sum; divide the hinge's gradient by N too."""
    loss, dw, db = hinge(X, y, w, b)
    return penalized((loss, len(X) * dw, len(X) * db), w, lam)


@mistake("svm_loss")
def mean_of_active_rows(X, y, w, b, lam):
    """The gradient averages over only the rows with a hinge term; divide by all N rows."""
    return penalized(hinge(X, y, w, b, lambda m: (m < 1) / (np.mean(m < 1) or 1)), w, lam)


@mistake("svm_loss")
def every_row_pulls(X, y, w, b, lam):
    """Every row adds to this gradient; a row whose hinge term is 0 adds nothing."""
    return penalized(hinge(X, y, w, b, np.ones_like), w, lam)


@mistake("svm_loss")
def only_errors_pull(X, y, w, b, lam):
    """Only misclassified rows add to this gradient; so must right ones inside the margin."""
    return penalized(hinge(X, y, w, b, lambda margin: margin < 0), w, lam)


@mistake("svm_loss")
def hinge_slope_sign(X, y, w, b, lam):
    """The hinge's gradient has the wrong sign; the term falls as y times the score rises."""
    loss, dw, db = hinge(X, y, w, b)
    return penalized((loss, -dw, -db), w, lam)


@mistake("svm_loss")
def bias_slope_sign(X, y, w, b, lam):
    """db has the wrong sign; b is added to the score, so it gets the same minus as w."""
    loss, dw, db = hinge(X, y, w, b)
    return penalized((loss, dw, -db), w, lam)


@mistake("svm_loss")
def integer_slopes(X, y, w, b, lam):
    """With integer weights dw loses its fractions; keep it in a float array."""
    loss, dw, db = penalized(hinge(X, y, w, b), w, lam)
    return loss, dw.astype(w.dtype), db


def rounds(X, centers, steps, middle=None, empty=None, gaps=euclidean, dtype=float):
    centers = centers.astype(dtype)
    for _ in range(steps):
        labels = gaps(X, centers).argmin(axis=1)
        for j in range(len(centers)):
            rows = X[labels == j]
            if len(rows):
                centers[j] = middle(rows) if middle else rows.mean(axis=0)
            elif empty is not None:
                centers[j] = empty
    return centers, gaps(X, centers).argmin(axis=1)


@mistake("kmeans")
def stale_labels(X, centers, steps):
    """The labels are from before the last move; assign the rows once more at the end."""
    return rounds(X, centers, steps)[0], rounds(X, centers, steps - 1)[1]


@mistake("kmeans")
def labels_only_in_the_loop(X, centers, steps):
    """The labels are found only inside the loop; find them again for the final centers."""
    for step in range(steps):
        labels = rounds(X, centers, step)[1]
    return rounds(X, centers, steps)[0], labels


@mistake("kmeans")
def empty_becomes_nan(X, centers, steps):
    """The mean of no rows is NaN; a center with no rows must stay where it is."""
    return rounds(X, centers, steps, empty=np.nan)


@mistake("kmeans")
def empty_goes_to_zero(X, centers, steps):
    """A center with no rows jumps to the origin; it must stay where it is."""
    return rounds(X, centers, steps, empty=0)


@mistake("kmeans")
def integer_centers(X, centers, steps):
    """Integer centers lose the fractions of their means; work on a float copy."""
    return rounds(X, centers, steps, dtype=centers.dtype)


@mistake("kmeans")
def moves_the_given_centers(X, centers, steps):
    """This moves the centers inside the array that it was given; work on a float copy."""
    centers[:], labels = rounds(X, centers, steps, dtype=centers.dtype)
    return centers, labels


@mistake("kmeans")
def one_mean_for_all_columns(X, centers, steps):
    """This averages all of a cluster's entries together; take the mean of each column."""
    return rounds(X, centers, steps, middle=np.mean)


@mistake("kmeans")
def one_round_short(X, centers, steps):
    """This makes one round fewer than steps."""
    return rounds(X, centers, steps - 1)


@mistake("kmeans")
def one_round_over(X, centers, steps):
    """This makes one round more than steps."""
    return rounds(X, centers, steps + 1)


@mistake("kmeans")
def one_round_only(X, centers, steps):
    """This gets no further than one round; each round starts from the centers of the last."""
    return rounds(X, centers, min(steps, 1))


@mistake("kmeans")
def manhattan_clusters(X, centers, steps):
    """This adds up absolute differences; Euclidean distance adds up their squares."""
    return rounds(X, centers, steps, gaps=manhattan)


@mistake("novelty_scores")
def squared_distances(X, Q, k):
    """This averages squared distances; take each square root first."""
    return (np.sort(euclidean(Q, X))[:, :k] ** 2).mean(axis=1)


@mistake("novelty_scores")
def root_taken_last(X, Q, k):
    """This takes the square root after averaging; take each distance's root first."""
    return np.sqrt((np.sort(euclidean(Q, X))[:, :k] ** 2).mean(axis=1))


@mistake("novelty_scores")
def kth_distance(X, Q, k):
    """This is the distance to the k-th neighbour alone; average over all k."""
    return np.sort(euclidean(Q, X))[:, k - 1]


@mistake("novelty_scores")
def sums_distances(X, Q, k):
    """This adds up the k distances; the score is their mean."""
    return np.sort(euclidean(Q, X))[:, :k].sum(axis=1)


@mistake("novelty_scores")
def skips_the_nearest(X, Q, k):
    """This leaves out the nearest row; it counts, even at distance 0."""
    return np.sort(euclidean(Q, X))[:, 1 : k + 1].mean(axis=1)


@mistake("novelty_scores")
def not_sorted(X, Q, k):
    """This uses the first k rows of X; sort by distance to find the nearest."""
    return euclidean(Q, X)[:, :k].mean(axis=1)


@mistake("novelty_scores")
def farthest_rows(X, Q, k):
    """This uses the k farthest rows; the nearest have the smallest distances."""
    return np.sort(euclidean(Q, X))[:, -k:].mean(axis=1)


@mistake("novelty_scores")
def every_row(X, Q, k):
    """This averages over all the rows of X; only the k nearest count."""
    return euclidean(Q, X).mean(axis=1)


@mistake("novelty_scores")
def manhattan_scores(X, Q, k):
    """This adds up absolute differences; Euclidean distance is the root of the summed squares."""
    return np.sort(manhattan(Q, X))[:, :k].mean(axis=1)


@mistake("novelty_scores")
def integer_scores(X, Q, k):
    """With integer data the scores lose their fractions; keep them in a float array."""
    return np.sort(euclidean(Q, X))[:, :k].mean(axis=1).astype(Q.dtype)


def spread(gaps, y, pick=min, limit=None, lowest=0):
    labels = y.copy()
    for _ in range(np.count_nonzero(y < lowest))[:limit]:
        waiting, known = np.flatnonzero(labels < lowest), np.flatnonzero(labels >= lowest)
        _, i, j = pick((gaps[i, j], i, j) for i in waiting for j in known)
        labels[i] = labels[j]
    return labels


@mistake("self_train")
def original_labels_only(X, y):
    """Only the original labels spread here; a newly labelled row must pass its label on."""
    return y[y != -1][euclidean(X, X[y != -1]).argmin(axis=1)]


@mistake("self_train")
def in_row_order(X, y):
    """This labels the rows in the order of X; the closest pair of all must go first."""
    return spread(euclidean(X, X), y, lambda pairs: min(pairs, key=lambda p: (p[1], p[0])))


@mistake("self_train")
def labels_one_row(X, y):
    """This stops after one row; repeat until no row is unlabelled."""
    return spread(euclidean(X, X), y, limit=1)


@mistake("self_train")
def farthest_pair(X, y):
    """This takes the farthest pair each time; it must take the closest."""
    return spread(euclidean(X, X), y, max)


@mistake("self_train")
def zero_is_unlabelled(X, y):
    """This treats 0 as no label; only -1 marks an unlabelled row."""
    return spread(euclidean(X, X), y, lowest=1)


@mistake("self_train")
def manhattan_spread(X, y):
    """This adds up absolute differences; Euclidean distance adds up their squares."""
    return spread(manhattan(X, X), y)


@mistake("self_train")
def writes_into_y(X, y):
    """This writes the new labels into the y that it was given; work on a copy."""
    y[:] = spread(euclidean(X, X), y)
    return y


@mistake("self_train")
def new_labels_only(X, y):
    """This returns only the new labels; the result has a label for every row."""
    return spread(euclidean(X, X), y)[y == -1]


def sweep(worth, R, count=250, best=np.max, choose=np.argmax, dtype=float):
    values = np.zeros(len(R), dtype=dtype)
    for _ in range(count):
        values[:] = best(worth(values), axis=1)
    return values, choose(worth(values), axis=1)


@mistake("value_iteration")
def stops_too_soon(P, R, gamma):
    """The values are near but not near enough; iterate for longer, and do not round."""
    return sweep(lambda values: R + gamma * P @ values, R, count=100)


@mistake("value_iteration")
def one_sweep(P, R, gamma):
    """These values are the best immediate rewards; repeat the update so the future counts."""
    return R.max(axis=1), R.argmax(axis=1)


@mistake("value_iteration")
def discounts_the_reward(P, R, gamma):
    """This discounts the immediate reward too; gamma multiplies only the future value."""
    return sweep(lambda values: gamma * (R + P @ values), R)


@mistake("value_iteration")
def averages_actions(P, R, gamma):
    """This averages over the actions; an optimal value takes the best action."""
    return sweep(lambda values: R + gamma * P @ values, R, best=np.mean)


@mistake("value_iteration")
def worst_action(P, R, gamma):
    """This minimises, as if R held costs; rewards are maximised."""
    return sweep(lambda values: R + gamma * P @ values, R, best=np.min, choose=np.argmin)


@mistake("value_iteration")
def greedy_policy(P, R, gamma):
    """This policy looks at the immediate reward alone; add the discounted future value."""
    return sweep(lambda values: R + gamma * P @ values, R)[0], R.argmax(axis=1)


@mistake("value_iteration")
def value_of_the_same_state(P, R, gamma):
    """This looks ahead to the current state's value; weight the values of the next states."""
    return sweep(lambda values: R + gamma * values[:, None], R)


@mistake("value_iteration")
def transitions_reversed(P, R, gamma):
    """This reads P backwards; its first index is the current state and its last is the next."""
    return sweep(lambda values: R + gamma * P.T @ values, R)


@mistake("value_iteration")
def never_below_zero(P, R, gamma):
    """No value here goes below 0; the best action's worth can be negative."""
    return sweep(lambda values: np.maximum(R + gamma * P @ values, 0), R)


@mistake("value_iteration")
def integer_values(P, R, gamma):
    """With integer rewards the values lose their fractions; keep them in a float array."""
    return sweep(lambda values: R + gamma * P @ values, R, dtype=R.dtype)
