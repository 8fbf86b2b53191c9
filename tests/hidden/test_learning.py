from itertools import combinations

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from autograder.testing import (
    agree,
    as_array,
    as_parts,
    cases,
    expect,
    raises,
    reference,
    require,
    seeds,
    student,
    varied,
)
from autograder.testing.chance import expect_frequencies
from tests.support.learning import (
    all_different,
    checked_split,
    decisions,
    distances,
    expect_best_actions,
    filled,
    held_out,
    label_pairs,
    labelled,
    linear_model,
    neighbours,
    numbered,
    scattered,
)


def draw_test_rows(rows, n_test, seed, calls):
    """The rows held out by each of many calls; only X_test is checked, to keep this quick."""
    X, y = numbered(rows)
    for call in range(calls):
        answer = student.train_test_split(X, y, n_test, np.random.default_rng([seed, call]))
        X_test = as_array(as_parts(answer, 4)[1], (n_test, 2), what="X_test")
        yield tuple(np.sort(X_test[:, 0]).round().astype(int).tolist())


# A right answer fails by chance with a probability below 3e-10, by the union bound over:
# - two calls of expect_frequencies, at 1e-10 each. In test_positions the rows of one split are
#   drawn without replacement, which can only lower the moment generating function of a count
#   (Hoeffding, 1963, theorem 4). Splits are independent, so Chernoff's bound holds for their sum.
# - two comparisons of splits from different seeds, one here and one in the visible suite. Each
#   pair coincides with a chance of 1 / C(40, 20) < 1e-11.
# Every other check holds for every partition.
class TestTrainTestSplit:
    @varied
    @given(cases(labelled, (4, 12), (2, 4)), st.integers(1, 3), seeds())
    @example(labelled(1, 40, 3), 9, 1)
    def test_generated(self, case, n_test, rng_seed):
        """Generated data is shared out, each row with its label"""
        checked_split(*case, n_test, rng_seed)

    def test_edges(self, seed):
        """Empty parts, integer data and repeated rows"""
        X, y = np.array([[1, 2], [1, 2], [3, 4], [1, 2], [0, 7]]), np.array([4, 4, 0, 1, 4])
        for n_test in range(6):
            checked_split(X, y, n_test, seed)
        checked_split(X[:1], y[:1], 1, seed)

    def test_seeds(self, seed):
        """The seed, and nothing else, decides the split"""
        X, y = numbered(40)
        first = checked_split(X, y, 20, seed)
        again = student.train_test_split(X=X, y=y, n_test=20, rng=np.random.default_rng(seed))
        expect(again, first, what="a second split from the same seed")
        other = held_out(40, 20, seed + 1)
        require(other != sorted(first[1][:, 0].round()), "other test rows from another seed")

    def test_subsets(self, seed):
        """Every set of test rows is equally likely"""
        subsets = {subset: index for index, subset in enumerate(combinations(range(5), 2))}
        draws = [subsets.get(rows, -1) for rows in draw_test_rows(5, 2, seed, calls=300)]
        expect_frequencies(draws, np.full(10, 0.1))

    def test_positions(self, seed):
        """In a large data set, a row's position does not change its chance"""
        rows = np.concatenate(list(draw_test_rows(1000, 250, seed, calls=40)))
        expect_frequencies(rows // 50, np.full(20, 0.05))

    def test_one_column(self, seed):
        """A single feature"""
        checked_split(*labelled(seed, 6, 1), 2, seed)


class TestAccuracy:
    @varied
    @given(cases(label_pairs, (4, 20), (2, 5)))
    @example(label_pairs(1, 17, 4))
    @example(label_pairs(2, 13, 2))
    def test_generated(self, case):
        """Generated labels"""
        agree("accuracy", *case[:2])

    def test_edges(self):
        """Negative labels, all right and all wrong"""
        truth = np.array([-1, 1, 1, -1, 70])
        expect(student.accuracy(truth=truth, predicted=np.array([-1, -1, 1, 1, 7])), 0.4)
        expect(student.accuracy(truth, truth.copy()), 1)
        expect(student.accuracy(truth, -truth), 0)

    def test_lengths(self):
        """Different lengths raise ValueError, whichever is longer"""
        for first, second in [(4, 2), (2, 4), (3, 1), (1, 3)]:
            with raises(ValueError):
                student.accuracy(np.ones(first, dtype=int), np.ones(second, dtype=int))


def every_class(seed, size, classes):
    truth, predicted, _ = label_pairs(seed, size, classes)
    return np.append(truth, np.arange(classes)), np.append(np.arange(classes), predicted), classes


class TestConfusionMatrix:
    @varied
    @given(cases(every_class, (4, 20), (2, 5)))
    @example(every_class(1, 30, 4))
    def test_generated(self, case):
        """Generated labels"""
        agree("confusion_matrix", *case)

    def test_absent(self):
        """Classes that never occur keep their rows and columns"""
        truth, predicted = np.array([1, 3, 3, 1, 1]), np.array([3, 3, 0, 1, 3])
        agree("confusion_matrix", truth=truth, predicted=predicted, classes=6)

    def test_sizes(self):
        """One example of one class, and many examples"""
        expect(student.confusion_matrix(np.array([0]), np.array([0]), 1), [[1]])
        agree("confusion_matrix", *label_pairs(2, 1000, 2))


def odd_vote(seed, rows, columns, queries, half, dtype=float):
    """Two classes and an odd k cannot tie."""
    return neighbours(seed, rows, columns, queries, 2 * half + 1, dtype=dtype)


class TestKnnPredict:
    @varied
    @given(cases(odd_vote, (6, 9), (2, 3), (2, 6), (0, 2)))
    @example(odd_vote(1, 12, 3, 30, 1))
    @example(odd_vote(2, 12, 2, 30, 2))
    def test_generated(self, case):
        """Generated data with two classes"""
        agree("knn_predict", *case)

    @given(cases(neighbours, (5, 9), (1, 3), (1, 4), (2, 6), classes=4))
    @example(neighbours(3, 12, 2, 30, 4, classes=4))
    def test_ties(self, case):
        """Several classes, with tied votes"""
        agree("knn_predict", *case)

    def test_integers(self):
        """Integer data, and labels with gaps between them"""
        X, y, Q, k = odd_vote(4, 8, 2, 12, 1, int)
        agree("knn_predict", X=X, y=np.array([11, 40])[y], Q=Q, k=k)

    def test_ends(self):
        """One neighbour, all the neighbours, and queries that are known rows"""
        X, y = scattered(5, 5, 2, 5)
        expect(student.knn_predict(X, y, X.copy(), 1), y)
        expect(student.knn_predict(X, np.array([0, 2, 2, 1, 2]), X[:1].copy(), 5), [2])
        expect(student.knn_predict(X[:1], np.array([3]), X[1:], 1), [3, 3, 3, 3])


class TestLinearClassify:
    @varied
    @given(cases(linear_model, (4, 10), (2, 4)))
    @example(linear_model(1, 40, 2))
    @example(linear_model(2, 40, 3))
    def test_generated(self, case):
        """Generated data"""
        X, _, w, b = case
        agree("linear_classify", X, w, b)

    def test_integers(self):
        """Integer arguments"""
        X, _, w, b = linear_model(3, 4, 4, int)
        agree("linear_classify", X=X, w=w, b=b)
        expect(student.linear_classify(np.array([[1], [2]]), np.array([1]), -1.5), [-1, 1])

    def test_boundary(self):
        """On the boundary, and close to it"""
        X = np.array([[2, 1], [1, 1], [3, 1], [-1, -1]])
        expect(student.linear_classify(X, np.array([2, -3]), -1), [1, -1, 1, 1])
        expect(student.linear_classify(X, np.zeros(2), 0.0), [1, 1, 1, 1])
        expect(student.linear_classify(np.array([[-1e-3], [1e-3]]), np.ones(1), 0.0), [-1, 1])

    def test_one_row(self, seed):
        """A single example"""
        X, _, w, b = linear_model(seed, 1, 3)
        agree("linear_classify", X, w, b)


class TestSvmLoss:
    @varied
    @given(cases(linear_model, (2, 10), (2, 4)), st.sampled_from([0.05, 0.3, 1.5]))
    @example(linear_model(1, 25, 3), 0.3)
    def test_generated(self, case, lam):
        """Generated data"""
        agree("svm_loss", *case, lam)

    def test_integers(self):
        """Integer arguments"""
        X, y, w, b = linear_model(2, 7, 3, int)
        agree("svm_loss", X=X, y=y, w=w, b=b, lam=2)
        agree("svm_loss", X, y, w, b, 0.35)

    def test_edges(self):
        """No row inside the margin, no penalty, and a single row"""
        X, w = np.array([[4.0, 1.0], [-3.0, -2.0]]), np.array([1.5, 0.5])
        agree("svm_loss", X, np.array([1, -1]), w, 0.25, 0.1)
        agree("svm_loss", X, np.array([-1, -1]), w, 0.25, 0)
        agree("svm_loss", X[:1], np.array([-1]), w, 0.25, 0.1)

    def test_one_column(self, seed):
        """A single feature"""
        agree("svm_loss", *linear_model(seed, 6, 1), 0.3)


def clusters(seed, rows, columns, count, dtype=float):
    """(X, centers) for which k-means settles within 8 rounds, with no tie and no empty cluster."""
    rng = np.random.default_rng(seed)
    while True:
        X, start = filled(rng, (rows, columns), dtype), filled(rng, (count, columns), dtype)
        centers = start
        for _ in range(8):
            gaps = distances(X, centers)
            labels = gaps.argmin(axis=1)
            if not all_different(gaps) or len(set(labels)) < count:
                break
            moved = np.array([X[labels == j].mean(axis=0) for j in range(count)])
            if (moved == centers).all():
                return X, start
            centers = moved


# From this start the boundary creeps to the right, and labels change in each of four rounds.
CREEPING = np.array([[0.0], [1.0], [3.0], [5.0], [7.0], [9.0], [26.0]]), np.array([[0.0], [1.0]])


class TestKmeans:
    @varied
    @given(cases(clusters, (5, 10), (2, 3), (2, 3)))
    @example(clusters(1, 20, 2, 3))
    def test_generated(self, case):
        """Generated data, until the centers settle"""
        agree("kmeans", *case, 8)

    def test_steps(self):
        """Exactly the given number of rounds, from none up"""
        for steps in range(6):
            agree("kmeans", *CREEPING, steps)

    def test_integers(self):
        """Integer data and centers"""
        X, centers = clusters(2, 9, 2, 3, int)
        agree("kmeans", X=X, centers=centers, steps=8)

    def test_empty(self):
        """An empty cluster stays put, and may win rows later"""
        X = np.array([[1.0, 2.0], [2.0, 1.0], [12.0, 11.0]])
        agree("kmeans", X, np.array([[-40.0, 30.0], [11.0, 11.0], [13.0, 14.0]]), 3)
        agree("kmeans", X, np.array([[7.0, -7.0]]), 1)


class TestNoveltyScores:
    @varied
    @given(cases(neighbours, (5, 9), (2, 3), (2, 4), (1, 4)))
    @example(neighbours(1, 8, 3, 4, 3))
    def test_generated(self, case):
        """Generated data"""
        X, _, Q, k = case
        agree("novelty_scores", X, Q, k)

    def test_integers(self):
        """Integer data"""
        X, _, Q, k = neighbours(2, 6, 2, 3, 2, dtype=int)
        agree("novelty_scores", X=X, Q=Q, k=k)

    def test_ends(self):
        """One neighbour, all the neighbours, and queries that are known rows"""
        X, _ = scattered(3, 4, 2, 1)
        for k in range(1, 5):
            agree("novelty_scores", X, X.copy(), k)

    def test_length_one(self, seed):
        """A single feature, and a single query"""
        for columns, queries in [(1, 3), (2, 1)]:
            X, _, Q, k = neighbours(seed, 6, columns, queries, 2)
            agree("novelty_scores", X, Q, k)


class TestSelfTrain:
    @varied
    @given(cases(scattered, (5, 7), (2, 3), (2, 3)))
    @example(scattered(1, 12, 3, 3))
    @example(scattered(2, 12, 2, 4))
    def test_generated(self, case):
        """Generated data"""
        agree("self_train", *case)

    def test_order(self):
        """The closest pair goes first, by Euclidean distance, wherever its rows are"""
        X, y = np.array([[0.0], [11.0], [20.0], [7.0], [2.0]]), np.array([0, -1, 1, -1, -1])
        expect(student.self_train(X, y), [0, 0, 1, 0, 0])
        expect(student.self_train(X[::-1].copy(), y[::-1].copy()), [0, 0, 1, 0, 0])
        X = np.array([[0.0, 0.0], [3.0, 4.0], [-6.0, 0.0]])
        expect(student.self_train(X, np.array([-1, 1, 0])), [1, 1, 0])

    def test_integers(self):
        """Integer data, and labels with gaps between them"""
        X, y = scattered(3, 7, 2, 3, int)
        agree("self_train", X=X, y=np.where(y == -1, -1, 10 * y + 4))

    def test_ends(self):
        """One labelled row, and no unlabelled row"""
        X, y = scattered(4, 4, 2, 4)
        expect(student.self_train(X, y), y)
        expect(student.self_train(X, np.array([-1, -1, 0, -1])), [0, 0, 0, 0])


def check_value_iteration(P, R, gamma):
    values, policy = as_parts(student.value_iteration(P=P, R=R, gamma=gamma), 2)
    want, _ = reference.value_iteration(P, R, gamma)
    expect(values, want, what="the values")
    expect_best_actions(policy, R + gamma * P @ want)


class TestValueIteration:
    @varied
    @settings(max_examples=5)
    @given(cases(decisions, (2, 4), (2, 3)), st.sampled_from([0.2, 0.35, 0.5]))
    @example(decisions(1, 4, 3), 0.45)
    def test_generated(self, case, gamma):
        """Generated problems"""
        check_value_iteration(*case, gamma)

    def test_patient(self):
        """The largest discount, with small, large and negative rewards"""
        P, R = decisions(2, 3, 2)
        for rewards in [np.abs(R) / 50, 20 * R, -1 - np.abs(R)]:
            check_value_iteration(P, rewards, 0.9)

    def test_integers(self):
        """Integer arguments, and a reward that is worth waiting for"""
        check_value_iteration(*decisions(3, 3, 3, int), 0.7)
        P = np.eye(3, dtype=int)[[[0, 1], [0, 2], [0, 2]]]
        check_value_iteration(P, np.array([[2, 0], [1, -1], [0, 9]]), 0.7)

    def test_edges(self):
        """No discounted future, one state or action, and equally good actions"""
        check_value_iteration(*decisions(4, 2, 3), 0)
        check_value_iteration(*decisions(5, 1, 2), 0.5)
        check_value_iteration(*decisions(6, 2, 1), 0.5)
        check_value_iteration(np.full((2, 3, 2), 0.5), np.array([[0, 1, 1], [2, 0, 2]]), 0.5)
