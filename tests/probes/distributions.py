import numpy as np

from autograder.testing import close, formula, gives, student

SAMPLES = np.array([6.5, -1.25, 9.0, 2.5, 3.75, 0.5, 7.25])
CDF = formula("1 - np.exp(-np.maximum(x, 0) / 3)")


def curve_probes(function, either_side):
    """Three numbers, then arrays of floats and of integers, one scale either side of mu."""
    return [
        lambda: function(2.3, 1.1, 1.7),
        lambda: function(-0.4, 0.5, 0.6),
        lambda: function(1.5, -2.0, 2.5),
        lambda: gives(either_side, function, np.array([-1.0, 3.0]), 1.0, 2.0),
        lambda: gives(either_side, function, np.array([-1, 3]), 1.0, 2.0),
    ]


PROBES = {
    "bernoulli_pmf": [
        lambda: student.bernoulli_pmf(1, 0.3),
        lambda: student.bernoulli_pmf(0, 0.3),
        lambda: student.bernoulli_pmf(1, 0.85),
        lambda: student.bernoulli_pmf(2, 0.3),
        lambda: student.bernoulli_pmf(-1, 0.85),
    ],
    "binomial_pmf": [
        lambda: student.binomial_pmf(2, 5, 0.3),
        lambda: student.binomial_pmf(4, 6, 0.85),
        lambda: student.binomial_pmf(3, 9, 0.45),
        lambda: gives(0.343, student.binomial_pmf, 3, 3, 0.7),
        lambda: gives(0.343, student.binomial_pmf, 0, 3, 0.3),
        lambda: gives(0, student.binomial_pmf, -2, 3, 0.7),
        lambda: gives(0, student.binomial_pmf, 5, 3, 0.7),
        lambda: (
            gives(1, student.binomial_pmf, 0, 3, 0.0) and gives(1, student.binomial_pmf, 3, 3, 1.0)
        ),
        lambda: gives(0.059388263, student.binomial_pmf, 90, 180, 0.5),
    ],
    "uniform_pdf": [
        lambda: student.uniform_pdf(2.3, 1.5, 4.0),
        lambda: student.uniform_pdf(-0.4, -3.0, 2.0),
        lambda: student.uniform_pdf(4.5, 1.5, 4.0),
        lambda: student.uniform_pdf(0.5, 1.5, 4.0),
        lambda: student.uniform_pdf(1.5, 1.5, 4.0),
        lambda: student.uniform_pdf(4.0, 1.5, 4.0),
        lambda: gives([0, 0.4, 0], student.uniform_pdf, np.array([1.0, 2.0, 5.0]), 1.5, 4.0),
        lambda: gives([0, 0.4, 0], student.uniform_pdf, np.array([1, 2, 5]), 1.5, 4.0),
        lambda: student.uniform_pdf(1.5, 1.5, 1.5),
        lambda: student.uniform_pdf(2.3, 4.0, 1.5),
    ],
    "normal_pdf": [
        *curve_probes(student.normal_pdf, [0.120985362, 0.120985362]),
        lambda: student.normal_pdf(2.3, 1.1, 0.0),
        lambda: student.normal_pdf(2.3, 1.1, -1.7),
    ],
    "normal_cdf": [
        *curve_probes(student.normal_cdf, [0.158655254, 0.841344746]),
        lambda: close(student.normal_cdf(2.5, 0.5, 2.0), 0.8413447460685429, atol=1e-9),
    ],
    "logistic_pdf": [
        *curve_probes(student.logistic_pdf, [0.098305967, 0.098305967]),
        lambda: gives(0, student.logistic_pdf, -1800.0, 1.0, 2.0),
        lambda: gives(0, student.logistic_pdf, 1800.0, 1.0, 2.0),
    ],
    "logistic_cdf": [
        *curve_probes(student.logistic_cdf, [0.268941421, 0.731058579]),
        lambda: gives(0, student.logistic_cdf, -900.0, 0.5, 1.0),
        lambda: gives(1, student.logistic_cdf, 900.0, 0.5, 1.0),
    ],
    "empirical_cdf": [
        lambda: student.empirical_cdf(np.sort(SAMPLES), 1.0),
        lambda: student.empirical_cdf(np.sort(SAMPLES), 7.0),
        lambda: student.empirical_cdf(np.sort(SAMPLES), 3.75),
        lambda: student.empirical_cdf(np.array([1.0, 1.0, 1.0, 4.0, 6.0]), 2.0),
        lambda: gives(2 / 7, student.empirical_cdf, np.sort(SAMPLES)[::-1].copy(), 1.0),
        lambda: gives(
            [5 / 7, 2 / 7], student.empirical_cdf, np.sort(SAMPLES), np.array([7.0, 1.0])
        ),
        lambda: gives([5 / 7, 2 / 7], student.empirical_cdf, np.sort(SAMPLES), np.array([7, 1])),
    ],
    "interval_probability": [
        lambda: student.interval_probability(CDF, 0.5, 2.25),
        lambda: student.interval_probability(CDF, 3.0, 7.5),
        lambda: student.interval_probability(CDF, 1.25, 1.5),
        lambda: gives(0, student.interval_probability, CDF, 1.5, 1.5),
        lambda: student.interval_probability(CDF, 2.25, 0.5),
    ],
}
