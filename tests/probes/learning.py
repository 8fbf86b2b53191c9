import numpy as np

from autograder.testing import close, gives, student

POINTS = np.random.default_rng(5).uniform(-5, 5, (54, 2)).round(2)
X, Q = POINTS[:14], POINTS[14:]
WHOLE = (10 * POINTS).astype(int)
LABELS = np.array([2, 0, 1, 1, 3, 0, 2, 2, 3, 1, 0, 3, 1, 2])
GUESSES = np.array([2, 1, 1, 3, 3, 1, 0, 2, 3, 1, 0, 0, 3, 2])
SIGNS = np.array([1, -1, 1, 1, -1, 1, 1, -1, 1, 1, -1, 1, 1, -1])
SOME = np.array([-1, -1, 0, -1, -1, -1, 2, -1, -1, -1, -1, 1, -1, -1])
W = np.array([0.35, -0.2])
CREEPING = np.array([[0.0], [1.0], [3.0], [5.0], [7.0], [9.0], [26.0]]), np.array([[0.0], [1.0]])
P = np.array(
    [
        [[0.7, 0.3, 0.0], [0.1, 0.2, 0.7]],
        [[0.5, 0.5, 0.0], [0.0, 0.1, 0.9]],
        [[0.8, 0.0, 0.2], [0.1, 0.0, 0.9]],
    ]
)
R = np.array([[1.0, 0.4], [-0.5, -1.1], [2.0, 5.3]])


# A split is random, so its probes are facts that hold for every fair one, or all but certainly.
def split(rows, n_test, seed):
    number = np.arange(rows)
    data = np.column_stack([number, number + 0.5])
    return student.train_test_split(data, number, n_test, np.random.default_rng(seed))


def sizes(rows, n_test):
    names = {n_test: "test", rows - n_test: "train"}
    if (parts := split(rows, n_test, 0)) is None:
        return None
    return [(np.ndim(p) if len(p) else "empty", names.get(len(p), "other")) for p in parts]


def numbers_in(part):
    return np.asarray(part)[:, 0].tolist()


def keeps_rows_and_labels():
    X_train, X_test, y_train, y_test = split(200, 80, 1)
    rows = numbers_in(X_train) + numbers_in(X_test)
    return sorted(rows) == list(range(200)), rows == [*y_train, *y_test]


def chosen(seed):
    return sorted(numbers_in(split(200, 80, seed)[1]))


def is_a_block(rows):
    return bool(np.count_nonzero(np.diff(rows) != 1) <= 1)


def solved(P, R, gamma):
    """Rounded coarsely, so that only the `close` probe tells how far an answer converged."""
    answer = student.value_iteration(P, R, gamma)
    return None if answer is None else (np.round(answer[0], 1), *answer[1:])


def converged():
    """Is the error of the values small, when a lone state pays 0.1 for ever?"""
    return close(student.value_iteration(np.ones((1, 1, 1)), np.full((1, 1), 0.1), 0.9)[0], [1])


PROBES = {
    "train_test_split": [
        lambda: sizes(200, 80),
        lambda: sizes(5, 0),
        keeps_rows_and_labels,
        lambda: chosen(2) == chosen(2),
        lambda: chosen(2) == chosen(3) == chosen(4),
        lambda: is_a_block(chosen(2)),
    ],
    "accuracy": [
        lambda: student.accuracy(LABELS, GUESSES),
        lambda: student.accuracy(LABELS[:9], GUESSES[:9]),
        lambda: student.accuracy(LABELS[:11] % 2, GUESSES[:11] // 2),
        lambda: student.accuracy(LABELS[:5], GUESSES[:3]),
        lambda: student.accuracy(LABELS[:3], GUESSES[:5]),
        lambda: student.accuracy(LABELS[:5], GUESSES[:1]),
    ],
    "confusion_matrix": [
        lambda: student.confusion_matrix(LABELS, GUESSES, 4),
        lambda: student.confusion_matrix(LABELS % 3, GUESSES % 3, 3),
        lambda: student.confusion_matrix(LABELS % 2, GUESSES // 2, 2),
        lambda: student.confusion_matrix(LABELS, GUESSES, 5),
    ],
    "knn_predict": [
        lambda: student.knn_predict(X, LABELS, Q, 1),
        lambda: student.knn_predict(X, LABELS % 2, Q, 3),
        lambda: student.knn_predict(X, LABELS, Q, 2),
        lambda: student.knn_predict(X, 3 * LABELS + 1, Q, 5),
    ],
    "linear_classify": [
        lambda: student.linear_classify(Q, W, 0.4005),
        lambda: student.linear_classify(Q, -3 * W, -2.7005),
        lambda: student.linear_classify(X, W[::-1].copy(), 0.0005),
        lambda: student.linear_classify(np.array([[1, 2], [0, 1], [3, 3]]), np.array([2, 1]), -4),
        lambda: gives([-1, 1], student.linear_classify, np.array([[1.0], [2.0]]), np.ones(1), -1.5),
        lambda: gives(
            [-1, 1], student.linear_classify, np.array([[1], [2]]), np.ones(1, int), -1.5
        ),
    ],
    "svm_loss": [
        lambda: student.svm_loss(X, SIGNS, W, 0.4005, 0.3),
        lambda: student.svm_loss(Q[:9], SIGNS[:9], -2 * W, -0.7005, 1.5),
        lambda: student.svm_loss(X, -SIGNS, W, 0.2005, 0.0),
        lambda: student.svm_loss(WHOLE[:7], SIGNS[:7], np.array([2, -4]), 6, 1),
    ],
    "kmeans": [
        lambda: student.kmeans(Q, X[:3], 1),
        lambda: student.kmeans(Q, X[3:6], 2),
        lambda: student.kmeans(*CREEPING, 2),
        lambda: student.kmeans(WHOLE[:20], WHOLE[:2], 2),
        lambda: student.kmeans(X, np.array([[-1.5, 2.0], [60.0, 70.0], [2.5, -1.0]]), 1),
        lambda: student.kmeans(X, Q[:2], 0),
    ],
    "novelty_scores": [
        lambda: student.novelty_scores(X, Q[:4], 3),
        lambda: student.novelty_scores(X, Q[4:7], 1),
        lambda: student.novelty_scores(WHOLE[:9], WHOLE[9:12], 4),
        lambda: student.novelty_scores(X, X[:3].copy(), 2),
        lambda: student.novelty_scores(X[:3], Q[:2], 3),
    ],
    "self_train": [
        lambda: student.self_train(X, SOME),
        lambda: student.self_train(Q[:14], SOME),
        lambda: student.self_train(Q[14:28], SOME),
        lambda: student.self_train(Q[26:], SOME),
        lambda: student.self_train(np.array([[0, 0], [5, 5], [-8, 0]]), np.array([-1, 2, 1])),
    ],
    "value_iteration": [
        lambda: solved(P, R, 0.5),
        lambda: solved(P, R[::-1] * 1.7, 0.3),
        lambda: solved(P, R - 7.2, 0.4),
        lambda: solved(P, np.array([[3, 2], [-1, 0], [1, 8]]), 0.45),
        converged,
    ],
}
