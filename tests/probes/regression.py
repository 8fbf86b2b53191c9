import numpy as np

from autograder.testing import formula, gives, student

X = np.array([0.6, -1.4, 2.7, 1.9, -0.3])
Y = np.array([2.3, -0.8, 4.1, 5.6, 1.7])
Z = np.array([1.1, 2.8, -2.5, 0.4, -1.6])
SLOPE = formula("x**3 / 5 + x - 1")


PROBES = {
    "predict_line": [
        lambda: student.predict_line(X, 1.5, -0.7),
        lambda: student.predict_line(Y, -2.3, 0.4),
        lambda: student.predict_line(Z[:3], 0.6, 3.1),
        lambda: gives([0.75, 1.25], student.predict_line, np.array([1, 2]), 0.5, 0.25),
        lambda: gives([2.25, 4.25], student.predict_line, np.array([1, 2]), 2, 0.25),
    ],
    "mse": [
        lambda: student.mse(Y, X),
        lambda: student.mse(Z, Y),
        lambda: student.mse(X[:3], Z[:3]),
        lambda: student.mse(Y, X[:1]),
        lambda: student.mse(Y, X[:, None]),
    ],
    "mse_gradient": [
        lambda: student.mse_gradient(X, Y, 1.5, -0.7),
        lambda: student.mse_gradient(Z, X, -2.3, 0.4),
        lambda: student.mse_gradient(Y[:3], Z[:3], 0.6, 3.1),
    ],
    "fit_line": [
        lambda: student.fit_line(X, Y),
        lambda: student.fit_line(Y, Z),
        lambda: student.fit_line(Z[:4], X[:4]),
        lambda: gives((0, 2), student.fit_line, X, np.full(5, 2.0)),
        lambda: student.fit_line(np.full(5, 2.0), Y),
    ],
    "gradient_descent": [
        lambda: student.gradient_descent(SLOPE, X[:2], 0.1, 3),
        lambda: student.gradient_descent(SLOPE, Z[3:], 0.05, 4),
        lambda: student.gradient_descent(SLOPE, X[3:], 0.2, 2),
        lambda: gives([0.75], student.gradient_descent, formula("x"), np.array([3]), 0.5, 2),
        lambda: gives([2], student.gradient_descent, formula("-x"), np.array([2.0**-45]), 1.0, 46),
        lambda: gives([0.75], student.gradient_descent, formula("x"), np.array([3.0]), 0.5, 2),
        lambda: gives([2.0**46], student.gradient_descent, formula("-x"), np.array([1.0]), 1.0, 46),
    ],
    "fit_line_descent": [
        lambda: student.fit_line_descent(X, Y, 0.05, 3),
        lambda: student.fit_line_descent(Y, Z, 0.01, 6),
        lambda: student.fit_line_descent(Z[:4], X[:4], 0.03, 2),
    ],
    "least_squares": [
        lambda: student.least_squares(np.column_stack([X, Z]), Y),
        lambda: student.least_squares(np.column_stack([Y, Z]), X),
        lambda: student.least_squares(np.column_stack([X, Y, X * Y]), Z),
    ],
    "fit_polynomial": [
        lambda: student.fit_polynomial(X, Y, 2),
        lambda: student.fit_polynomial(Z, Y, 3),
        lambda: student.fit_polynomial(Z, X, 2),
        lambda: gives([2.58], student.fit_polynomial, X, Y, 0),
    ],
}
