import numpy as np

from autograder.testing import gives, student

PRIOR = np.array([0.2, 0.45, 0.35])
L = np.array([[0.6, 0.15, 0.4], [0.3, 0.7, 0.25], [0.8, 0.5, 0.1]])
TRUTH = np.array([1, 0, 0, 1, 0, 1, 0, 0, 1, 0, 0])
RESULT = np.array([1, 1, 0, 0, 1, 1, 0, 0, 1, 0, 0])
X = np.array([[1.5, 7], [4, -2], [3.25, 0.5], [8, 3], [-1, 6], [2, 2.5], [6.5, 9], [0, -4]])
Y = np.array([1, 2, 0, 1, 0, 2, 1, 2])
GRID = np.array([[a, b] for a in np.arange(-4.1, 5) for b in np.arange(-3.8, 5)])
MEANS = np.array([[-1.0, 0.5], [1.5, -1.0], [0.5, 2.0]])
VARIANCES = np.array([[0.5, 2.5], [4.0, 1.5], [3.0, 0.7]])


def predicts_with(features):
    means, variances = np.outer([0, 3], np.ones(features)), np.full((2, features), 4.0)
    rows, priors = means[::-1].copy(), np.array([0.5, 0.5])
    return gives([1, 0], student.predict_naive_bayes, rows, priors, means, variances)


PROBES = {
    "posterior": [
        lambda: student.posterior(PRIOR, L[0]),
        lambda: student.posterior(PRIOR, L[1]),
        lambda: student.posterior(np.array([0.1, 0.9]), np.array([0.85, 0.3])),
        lambda: gives([0, 1], student.posterior, np.array([0.3, 0.7]), np.array([0.0, 0.4])),
        lambda: student.posterior(np.array([0.3, 0.7]), np.zeros(2)),
        lambda: student.posterior(np.array([0.0, 1.0]), np.array([0.6, 0.0])),
        lambda: gives([0, 1], student.posterior, np.array([0, 1]), np.array([1, 1])),
        lambda: gives([0, 1], student.posterior, np.array([0.0, 1.0]), np.array([1.0, 1.0])),
        lambda: gives([0.25, 0.75], student.posterior, np.full(2, 0.5), np.array([1e-260, 3e-260])),
        lambda: gives([0.25, 0.75], student.posterior, np.full(2, 0.5), np.array([0.1, 0.3])),
    ],
    "sensitivity_specificity": [
        lambda: student.sensitivity_specificity(TRUTH, RESULT),
        lambda: student.sensitivity_specificity(RESULT, TRUTH),
        lambda: student.sensitivity_specificity(TRUTH[:8], 1 - RESULT[:8]),
    ],
    "positive_predictive_value": [
        lambda: student.positive_predictive_value(0.1, 0.8, 0.95),
        lambda: student.positive_predictive_value(0.35, 0.9, 0.6),
        lambda: student.positive_predictive_value(0.02, 0.65, 0.85),
    ],
    "sequential_posterior": [
        lambda: student.sequential_posterior(PRIOR, L),
        lambda: student.sequential_posterior(PRIOR, L[1:]),
        lambda: student.sequential_posterior(np.array([0.1, 0.9]), L[:, :2]),
        lambda: gives(
            [0.25, 0.75],
            student.sequential_posterior,
            np.array([0.1, 0.9]),
            np.array([[0.03, 0.01]] + [[0.01, 0.02], [0.02, 0.01]] * 100),
        ),
    ],
    "gaussian_mle": [
        lambda: student.gaussian_mle(X[:, 0]),
        lambda: student.gaussian_mle(X[:5, 1]),
        lambda: student.gaussian_mle(L[0]),
    ],
    "bernoulli_map": [
        lambda: student.bernoulli_map(TRUTH, 3, 6),
        lambda: student.bernoulli_map(RESULT, 4.5, 1.25),
        lambda: student.bernoulli_map(RESULT[:3], 2, 7),
    ],
    "fit_naive_bayes": [
        lambda: student.fit_naive_bayes(X, Y),
        lambda: student.fit_naive_bayes(X, Y % 2),
        lambda: student.fit_naive_bayes(X[1:, :1], Y[1:]),
        lambda: student.fit_naive_bayes((4 * X).astype(np.int64), Y),
        lambda: gives(
            ([0.4, 0.6], [[3], [500]], [[0], [60000]]),
            student.fit_naive_bayes,
            np.array([[200.0], [3.0], [500.0], [3.0], [800.0]]),
            np.array([1, 0, 1, 0, 1]),
        ),
    ],
    "predict_naive_bayes": [
        lambda: student.predict_naive_bayes(GRID, np.array([0.1, 0.65, 0.25]), MEANS, VARIANCES),
        lambda: student.predict_naive_bayes(GRID, np.array([0.8, 0.2]), MEANS[1:], VARIANCES[1:]),
        lambda: student.predict_naive_bayes(GRID[:9, 1:], PRIOR, MEANS[:, :1], VARIANCES[:, :1]),
        lambda: predicts_with(features=5),
        lambda: predicts_with(features=1000),
    ],
}
