import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.testing import as_array, as_parts, cases, expect, raises, require, seeds, student
from tests.support.learning import (
    checked_split,
    decisions,
    expect_best_actions,
    held_out,
    label_pairs,
    labelled,
    linear_model,
    neighbours,
    numbered,
    scattered,
)


class TestTrainTestSplit:
    def test_worked(self):
        """Five rows split into three and two"""
        X = np.array([[1.0, 10.0], [2.0, 20.0], [3.0, 30.0], [4.0, 40.0], [5.0, 50.0]])
        checked_split(X, np.array([1, 2, 3, 4, 5]), 2, seed=0)

    def test_seeds(self):
        """The seed, and nothing else, decides the split"""
        # Two fair splits agree with a chance of 1 / C(40, 20), which is below 1e-11.
        first = held_out(40, 20, seed=1)
        require(held_out(40, 20, seed=1) == first, "the same test rows from the same seed")
        require(held_out(40, 20, seed=2) != first, "other test rows from another seed")

    @given(st.integers(1, 5), st.integers(1, 5), seeds())
    def test_partition(self, n_train, n_test, rng_seed):
        """Every row goes to one part, with its label"""
        checked_split(*numbered(n_train + n_test), n_test, rng_seed)


class TestAccuracy:
    def test_worked(self):
        """Three of four right"""
        expect(student.accuracy(np.array([0, 1, 2, 2]), np.array([0, 1, 0, 2])), 0.75)

    def test_lengths(self):
        """Different lengths raise ValueError"""
        with raises(ValueError):
            student.accuracy(np.array([0, 1, 1]), np.array([0, 1]))

    @given(st.integers(1, 5), st.integers(0, 5))
    def test_share(self, right, wrong):
        """The answer is the share of right predictions"""
        truth = np.arange(right + wrong)
        predicted = np.where(truth < right, truth, truth + 2)
        expect(student.accuracy(truth, predicted), right / (right + wrong))


class TestConfusionMatrix:
    def test_worked(self):
        """Class 0 is twice taken for class 1"""
        truth, predicted = np.array([0, 0, 0, 1, 2]), np.array([0, 1, 1, 1, 2])
        expect(student.confusion_matrix(truth, predicted, 3), [[1, 2, 0], [0, 1, 0], [0, 0, 1]])

    @given(cases(label_pairs, (1, 8), (2, 4)))
    def test_totals(self, case):
        """Rows add up to the true counts, and columns to the predicted counts"""
        truth, predicted, classes = case
        counts = as_array(student.confusion_matrix(*case), (classes, classes))
        expect(counts.sum(axis=1), np.bincount(truth, minlength=classes), what="the row sums")
        want = np.bincount(predicted, minlength=classes)
        expect(counts.sum(axis=0), want, what="the column sums")


class TestKnnPredict:
    def test_worked(self):
        """Three neighbours can outvote the nearest"""
        X = np.array([[0.0, 0.0], [3.0, 0.0], [4.0, 1.0], [9.0, 9.0], [9.0, 7.0]])
        y, Q = np.array([0, 2, 2, 1, 1]), np.array([[1.0, 0.0], [8.0, 9.0]])
        expect(student.knn_predict(X, y, Q, 1), [0, 1])
        expect(student.knn_predict(X, y, Q, 3), [2, 1])

    def test_tie(self):
        """A tied vote goes to the smallest label"""
        X, Q = np.array([[0.0], [10.0]]), np.array([[1.0], [9.0]])
        expect(student.knn_predict(X, np.array([1, 0]), Q, 2), [0, 0])

    @given(cases(scattered, (1, 5), (1, 3), (5, 5)))
    def test_own_label(self, case):
        """With k = 1, each known row gets its own label"""
        X, y = case
        expect(student.knn_predict(X, y, X.copy(), 1), y)


class TestLinearClassify:
    def test_worked(self):
        """Scores of 2, -4 and -0.5"""
        X = np.array([[3.0, 0.0], [0.0, 3.0], [0.5, 0.0]])
        expect(student.linear_classify(X, np.array([1.0, -1.0]), -1.0), [1, -1, -1])

    def test_boundary(self):
        """A score of exactly 0 gives +1"""
        expect(student.linear_classify(np.array([[1.0, 2.0]]), np.array([2.0, 1.0]), -4.0), [1])

    @given(cases(linear_model, (1, 5), (1, 3)))
    def test_flip(self, case):
        """Off the boundary, negating w and b flips every label"""
        X, _, w, b = case
        labels = as_array(student.linear_classify(X, w, b), (len(X),))
        expect(student.linear_classify(X, -w, -b), -labels)


def expect_svm(got, loss, dw, db):
    for part, want, what in zip(as_parts(got, 3), [loss, dw, db], ["the loss", "dw", "db"]):
        expect(part, want, what=what)


class TestSvmLoss:
    X = np.array([[3.0, 1.0], [1.0, 1.0], [1.0, -1.0], [-4.0, 2.0]])
    y = np.array([1, 1, -1, -1])
    w = np.array([0.5, -0.25])

    def test_worked(self):
        """Hinge terms of 0, 0.5, 2 and 0, with no penalty"""
        expect_svm(student.svm_loss(self.X, self.y, self.w, 0.25, 0.0), 0.625, [0, -0.5], 0)

    def test_penalty(self):
        """The same example with lam = 2"""
        expect_svm(student.svm_loss(self.X, self.y, self.w, 0.25, 2.0), 1.25, [2, -1.5], 0)

    @given(cases(linear_model, (1, 5), (1, 3)))
    def test_untrained(self, case):
        """At w = 0 and b = 0, every row has a hinge term of 1"""
        X, y, w, _ = case
        got = student.svm_loss(X, y, np.zeros(len(w)), 0.0, 0.5)
        expect_svm(got, 1, -np.mean(X.T * y, axis=1), -np.mean(y))


def expect_clusters(got, centers, labels):
    got = as_parts(got, 2)
    expect(got[0], centers, what="the centers")
    expect(got[1], labels, what="the labels")


class TestKmeans:
    X = np.array([[0.0], [3.0], [10.0]])

    def test_worked(self):
        """Two rounds on three points"""
        got = student.kmeans(self.X, np.array([[0.0], [4.0]]), 2)
        expect_clusters(got, [[1.5], [10]], [0, 0, 1])

    def test_final_labels(self):
        """After one round, the labels follow the centers that have just moved"""
        got = student.kmeans(self.X, np.array([[0.0], [4.0]]), 1)
        expect_clusters(got, [[0], [6.5]], [0, 0, 1])

    def test_empty(self):
        """A center with no rows stays where it is"""
        got = student.kmeans(self.X, np.array([[99.0], [4.0]]), 1)
        expect_clusters(got, [[99], [13 / 3]], [1, 1, 1])

    @given(cases(labelled, (1, 4), (1, 3)), st.integers(1, 3))
    def test_two_groups(self, case, steps):
        """Two groups that lie far apart get their own means"""
        near, _ = case
        far = (near + 100).round(2)
        got = student.kmeans(np.vstack([near, far]), np.array([near[0], far[0]]), steps)
        expect_clusters(got, [near.mean(axis=0), far.mean(axis=0)], np.repeat([0, 1], len(near)))


class TestNoveltyScores:
    def test_worked(self):
        """The two nearest rows are at 1 and 5, and then at 5 and 10"""
        X = np.array([[0.0, 1.0], [3.0, 4.0], [3.0, 9.0]])
        Q = np.array([[0.0, 0.0], [3.0, 14.0]])
        expect(student.novelty_scores(X, Q, 2), [3, 7.5])

    @given(cases(neighbours, (1, 1), (1, 3), (1, 4), (1, 1)))
    def test_one_row(self, case):
        """With one known row, the score is the distance to it"""
        X, _, Q, _ = case
        expect(student.novelty_scores(X, Q, 1), np.linalg.norm(Q - X, axis=1))


class TestSelfTrain:
    def test_worked(self):
        """Label 0 reaches 5 by way of 2, although 5 is nearer to 9 than to 0"""
        X = np.array([[0.0], [5.0], [2.0], [9.0], [10.0]])
        expect(student.self_train(X, np.array([0, -1, -1, 1, -1])), [0, 0, 0, 1, 1])

    @given(cases(scattered, (2, 5), (1, 3), (1, 3)))
    def test_labels(self, case):
        """Known labels stay, and every other row gets one of them"""
        X, y = case
        labels = as_array(student.self_train(X, y), y.shape)
        known = y != -1
        expect(labels[known], y[known], what="the labels of the rows that had one")
        require(np.isin(labels, y[known]).all(), "one of the known labels on every row")


class TestValueIteration:
    def test_worked(self):
        """It pays to give up a reward of 1 now, to reach the state that pays 3"""
        P = np.array([[[1.0, 0.0], [0.0, 1.0]], [[1.0, 0.0], [0.0, 1.0]]])
        R = np.array([[1.0, 0.0], [0.0, 3.0]])
        values, policy = as_parts(student.value_iteration(P, R, 0.5), 2)
        expect(values, [3, 6], what="the values")
        expect(policy, [1, 1], what="the policy")

    @settings(max_examples=5)
    @given(cases(decisions, (1, 3), (1, 3)))
    def test_equation(self, case):
        """The values satisfy the equation, and the policy reaches its maximum"""
        P, R = case
        values, policy = as_parts(student.value_iteration(P, R, 0.5), 2)
        values = as_array(values, (len(R),), what="the values")
        worth = R + 0.5 * P @ values
        what = "the values, against the equation's right side for those values"
        expect(values, worth.max(axis=1), atol=1e-4, what=what)
        expect_best_actions(policy, worth)
